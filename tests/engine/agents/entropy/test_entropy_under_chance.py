"""Both agents of Achbany et al. in worlds that are not sure."""

import numpy as np
import pytest

from engine import Change, Edit, Maze, Run, Table, evaluate, load_world, paper_graph, solve
from engine.agents.agent import Told

LOSING = Maze.empty(4, 3).edited(Edit(trap=[(2, 2)], slip=0.2, starts=[(1, 1), (3, 1)]))
NOISY = paper_graph().edited(Edit(slip=0.1, noise=0.5))
WORLDS = {"russell-norvig": 0, "book-grid": 0, "frozen-lake": 0, "losing": LOSING, "noisy": NOISY}


def named(name):
    return WORLDS.get(name) or load_world(name)


@pytest.mark.parametrize("name", ["russell-norvig", "losing", "noisy", "deep-sea"])
def test_the_planners_mean_return_is_the_solvers_value(name):
    world = named(name)
    episodes = Run(world, "planner:rate=0.4").play(5000)
    returns, arrivals = episodes["return"], episodes["completed"].mean()
    expected = -solve(world, 0.4).expected_cost * arrivals
    assert returns.mean() == pytest.approx(expected, abs=5 * returns.std() / 5000**0.5)


def test_the_planner_takes_the_worlds_discount_unless_it_is_given_one():
    run = Run(load_world("book-grid"), "planner:rate=0", changes=[Change(episode=9, discount=0.5)])
    assert run.agent.status() == "discounted reward 0.49068" and not run.agent.caveat()
    assert not run.play(50)["regret"].any() and run.agent.discount == 0.5
    assert "is 0.9" in Run(load_world("book-grid"), "planner:discount=1").agent.caveat()
    assert "prunes nothing" in Run(LOSING, "planner:dial=origin").agent.caveat()


@pytest.mark.parametrize("name", WORLDS)
def test_the_online_agent_learns_the_solvers_policy_whatever_its_first_luck(name):
    world = named(name)
    best = solve(world, 0.3)
    for seed in range(5):
        run = Run(world, "entropy:rate=0.3", seed=seed)
        run.step(100_000)
        cost = best.at_start(evaluate(world, run.agent.chance))
        assert cost == pytest.approx(best.expected_cost, rel=0.04)
        assert best.at_start(run.agent.value) == pytest.approx(best.expected_cost, rel=0.1)
    expected = run.agent.crossings().sum()
    assert expected == pytest.approx(best.traffic.sum(), rel=0.25)


def test_the_online_agent_is_told_nothing_of_a_table():
    def first_moves(*rewards):
        rows = [("s", arm, f"end {arm}", 1, reward) for arm, reward in enumerate(rewards)]
        runs = [Run(Table.from_transitions(rows), "entropy:rate=0", seed=s) for s in range(12)]
        assert runs[0].agent.told == Told.NOTHING
        firsts = [run.play(1)["state"][0] for run in runs]
        assert all(run.play(40)["return"][-1] == max(rewards) for run in runs)
        return firsts

    assert first_moves(1, 2, 9) == first_moves(-1, -5, -9)


def test_the_online_agent_leaves_a_free_loop_for_a_dear_way_out():
    rows = [("a", "on", "b", 1, 0), ("b", "on", "a", 1, 0), ("b", "out", "end", 1, -1)]
    run = Run(Table.from_transitions(rows), "entropy:rate=0", max_steps=100_000)
    assert run.play(20)["completed"].all()


@pytest.mark.parametrize("spec", ["planner", "entropy", "entropy:period=5"])
def test_chance_and_a_flaw_come_and_go(spec):
    edits = [
        {"slip": 0.3},
        {"rewards": [(2, 1, 9)]},  # a loop that earns
        {"discount": 0.9},
        {"discount": 1, "slip": 0, "step_reward": 1},
        {"rewards": [(2, 1, 0)], "step_reward": -1},
    ]
    changes = [Change(step=300 * number, **edit) for number, edit in enumerate(edits, 1)]
    run, flawed = Run(Maze.empty(4, 4), spec, changes=changes, max_steps=200), 0
    for _ in range(80):
        for _ in run.advance(clock=run.clock + 20):
            pass
        _, step, why = run.explained_step()
        assert step is None or why.reason
        assert all(overlay.make() for overlay in run.agent.overlays())
        flawed += bool(run.world.flaw)
    assert flawed > 20 and run.world.is_sure
    assert np.median(run.play(200)["steps"][-100:]) < 10
