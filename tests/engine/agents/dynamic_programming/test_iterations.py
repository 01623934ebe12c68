"""Value and policy iteration, against the books and the exact solution."""

from dataclasses import replace

import numpy as np
import pytest

from engine import Change, Edit, Graph, Maze, Outcome, Run, Scenario, Table, load_world, paper_maze
from engine.formats.mazes.text import read_maze_text
from engine.race.race import Race
from tests.engine.agents.test_contract import CHANCY, WORLDS, random_edits, rule_edits, stepped
from tests.engine.mdp.test_random_mdps import random_rows

pytestmark = pytest.mark.long

BOTH = "value-iteration", "policy-iteration"
both = pytest.mark.parametrize("agent", BOTH)
every_way = pytest.mark.parametrize(
    "agent", [f"{a}:theta=1e-12,update={u}" for a in BOTH for u in ("synchronous", "in-place")]
)


def thought_through(run):
    while run.agent.is_thinking:
        stepped(run, 50)
    return run


def values(run):
    return run.agent.values().values


def check_solved(run, scale=1):
    """Wherever it can stand, it has V*; and it then walks without regret."""
    world, states = run.world, thought_through(run).agent.problem.states
    assert run.agent.has_converged or not len(states)
    assert values(run)[states] == pytest.approx(world.optimal.values[states], abs=1e-7 * scale)
    if np.isfinite(world.optimum):
        run.play(1)  # the episode under way
        assert run.play(3)["regret"].max() <= 1e-6 * scale


def test_the_first_sweeps_are_those_of_cs188():
    """Its exits take a move, so its k is one more than the number of sweeps."""
    run, _ = Run(load_world("book-grid"), "value-iteration"), np.nan
    slides = {
        2: [0, 0, 0.72, _, 0, _, 0, _, 0, 0, 0, 0],
        3: [0, 0.52, 0.78, _, 0, _, 0.43, _, 0, 0, 0, 0],
        4: [0.37, 0.66, 0.83, _, 0, _, 0.51, _, 0, 0, 0.31, 0],
        5: [0.51, 0.72, 0.84, _, 0.27, _, 0.55, _, 0, 0.22, 0.37, 0.13],
        100: [0.64, 0.74, 0.85, _, 0.57, _, 0.57, _, 0.49, 0.43, 0.48, 0.28],
    }
    for k, expected in slides.items():
        run.step(k - 1 - run.clock)
        np.testing.assert_array_equal(values(run).round(2), expected)


def test_the_first_policy_is_evaluated_as_in_sutton_and_bartos_figure_4_1():
    run = Run(read_maze_text("G...\n....\nS...\n...G"), "policy-iteration:evaluation=1000")
    figure = {
        1: [-1, -1, -1, -1, -1, -1, -1],
        2: [-1.75, -2, -2, -1.75, -2, -2, -2],
        3: [-2.4, -2.9, -3, -2.4, -2.9, -3, -2.9],
        10: [-6.1, -8.4, -9, -6.1, -7.7, -8.4, -8.4],
    }
    for k, expected in figure.items():
        run.step(k - run.clock)
        assert values(run)[1:8] == pytest.approx(expected, abs=0.05)
    while not run.agent.is_improving:
        run.step()
    assert values(run)[1:8] == pytest.approx([-14, -20, -22, -14, -18, -20, -20], abs=1e-4)
    run.step()
    assert not run.world.optimal.regret[run.agent.policy > 0].any()  # one improvement is enough


@every_way
def test_it_solves_the_bundled_worlds(agent):
    names = "russell-norvig bridge-grid teleports windy frozen-lake river-swim deep-sea cliff graph"
    for name in names.split():
        run = Run(load_world(name), agent)
        check_solved(run)
        assert not np.isnan(values(run)[run.world.starts]).any() and run.walk.thoughts
        assert run.episodes["completed"].all()


@every_way
@pytest.mark.parametrize("scale", [1e-8, 1, 1e8])
def test_it_solves_random_tables_with_free_loops_and_hopeless_states(agent, scale):
    for seed in range(25):
        table = Table.from_transitions(random_rows(seed, scale))
        run = Run(table.edited(Edit(discount=0.9)), agent, max_steps=2000)
        check_solved(run, scale)
        run.edit(discount=1)
        check_solved(run, scale)


@every_way
@pytest.mark.parametrize("world", [*WORLDS.values(), CHANCY["rewards"], CHANCY["free"]])
def test_it_thinks_on_after_any_edit(agent, world):
    for edits in random_edits, rule_edits:
        run = Run(world, agent, max_steps=200)
        for change in edits(world, 4, count=6):
            stepped(run, 7)
            run.edit(**{part: getattr(change, part) for part in change.parts()})
            check_solved(run)


@both
def test_an_edit_keeps_its_values_and_the_episode_under_way(agent):
    run = Run(load_world("russell-norvig"), agent)
    run.play(1)
    run.step()
    known, walked, first = values(run), (run.state, run.walk.steps, run.walk.cost), run.agent.sweeps
    run.edit(step_reward=-0.0401)
    np.testing.assert_array_equal(values(run), known)
    while run.agent.is_thinking:
        run.step()
    assert (run.state, run.walk.steps, run.walk.cost) == walked
    assert 0 < run.agent.sweeps < first


@both
def test_thoughts_take_the_clock_but_cost_nothing_and_time_nothing_out(agent):
    world = paper_maze(3, 8, 8)
    moves = len(world.route.actions)
    run = Run(world, f"{agent}:pace=backup", max_steps=moves)
    (episode,) = run.play(1)
    assert (episode["steps"], episode["waste"], episode["outcome"]) == (moves, 0, Outcome.TARGET)
    assert run.clock - moves == run.agent.sweeps * len(run.agent.problem.states) > 100


@both
def test_a_race_does_not_count_thinking_as_stalling(agent):
    race = Race(Scenario(paper_maze(3, 8, 8), (f"{agent}:pace=backup",)))
    race.seek(clock := race.clock_when(2))
    mud = Change(step=clock + 1, mud=((4, 4, 3),))
    race.revise(replace(race.scenario, changes=(mud,)), clock + 40)
    race.work()
    (lane,) = race.lanes
    assert lane.explanation.thought
    assert lane.history.waste_per_arrival(lane.run.world, race.clock) == 0


@every_way
def test_a_sweep_is_its_backups_one_by_one(agent):
    world = load_world("discount-grid")
    by_sweep, by_backup = Run(world, agent), Run(world, f"{agent},pace=backup")
    for _ in range(25):
        by_sweep.step()
        by_backup.step(len(by_backup.agent.problem.states))
        np.testing.assert_array_equal(values(by_sweep), values(by_backup))
        assert by_sweep.agent.status() == by_backup.agent.status()


@every_way
@pytest.mark.parametrize("pace", ["sweep", "backup"])
@pytest.mark.parametrize("name", ["book-grid", "river-swim", "frozen-lake", "cliff"])
def test_the_sums_that_it_spells_out_are_those_that_it_made(agent, pace, name):
    run = Run(load_world(name), f"{agent},pace={pace}")
    for _ in range(12):
        is_mean = agent.startswith("policy")
        if is_mean and run.agent.is_improving:
            break
        _, step, why = run.explained_step()
        assert step is None and why.thought
        for choice in why.choices:
            written = choice.working.translate(str.maketrans("×−", "*-", ","))
            assert eval(written) == pytest.approx(choice.value, rel=5e-3, abs=2e-3)
        mean, best = sum(c.chance * c.value for c in why.choices), max(c.value for c in why.choices)
        assert values(run)[run.agent.focus] == pytest.approx(mean if is_mean else best)


@both
def test_where_all_moves_are_free_it_walks_straight_to_the_target(agent):
    world = Maze.empty(12, 9).edited(Edit(step_reward=0))
    run = Run(world.edited(Edit(worth=((world.place(world.targets[0]), 1),))), agent)
    assert run.play(1)["steps"] == len(Maze.empty(12, 9).route.actions)
    run.edit(worth=((world.place(world.targets[0]), -1),))  # a bump would keep the old values up
    check_solved(run)
    assert run.episodes["completed"].all()


@both
def test_with_no_route_or_no_best_policy_it_still_finishes_episodes(agent):
    run = Run(read_maze_text("S.#G"), agent, max_steps=20)
    assert (run.play(3)["outcome"] == Outcome.TIMEOUT).all()
    run = Run(CHANCY["flaw"], agent, max_steps=20)
    assert len(stepped(run, 60)) == 3


@both
def test_it_walks_at_its_limit_and_thinks_on_if_that_is_raised(agent):
    edges = [("s", "a", 0.01), ("s", "g", 10)]  # circling looks cheaper for 1,000 sweeps
    run = Run(Graph.from_edges(edges, start="s", targets=["g"]), f"{agent}:limit=5", max_steps=9)
    run.play(1)
    assert run.agent.status() == "stopped after 5 sweeps"
    run.tune(pace="backup")
    assert not run.agent.is_thinking
    run.tune(limit=10_000)
    check_solved(run)


@both
def test_a_lower_theta_sets_it_thinking_again(agent):
    run = thought_through(Run(load_world("russell-norvig"), f"{agent}:theta=0.1"))
    run.tune(theta=1e-12)
    check_solved(run)


def test_long_thinking_comes_back_to_python_so_that_it_can_be_interrupted():
    run = Run(Maze.empty(200, 200), "value-iteration")
    next(run.advance(finished=1))
    assert 0 < run.clock < 10
