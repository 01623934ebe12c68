import math
import random
from dataclasses import replace

import numpy as np
import pytest

from engine import Edit, Outcome, Run, paper_graph, paper_maze
from engine.agents.sfw.agent import SFW
from engine.compiled import NONE
from engine.formats.mazes.text import read_maze_text
from engine.worlds.world import WALL

both_planners = pytest.mark.parametrize("agent", ["sfw", "sfw:planner=search"])


def assert_settles(run, episodes=150):
    last = run.play(episodes)[-3:]
    assert (last["outcome"] == Outcome.TARGET).all()
    assert np.allclose([last["cost"], last["greedy_cost"]], run.world.optimum, 1e-9, 0)


def test_it_agrees_with_an_independent_implementation_on_the_numbered_mazes():
    runs = np.array([Run(paper_maze(number)).play(100) for number in range(1, 976)])
    assert (runs["cost"][:, -1] == runs["optimum"][:, -1]).all()
    assert runs["steps"].sum(1).mean() == pytest.approx(2206, rel=0.02)
    assert (runs["outcome"] == Outcome.TRAP).sum(1).mean() == pytest.approx(9.6, rel=0.05)


@both_planners
def test_it_ends_on_the_cheapest_route_of_any_costing(agent):
    graph, draw = paper_graph(), np.random.default_rng(0)
    for seed in range(300):
        costs = draw.uniform(0, 10, len(graph.costs)) * 10.0 ** draw.integers(-8, 9)
        assert_settles(Run(replace(graph, costs=costs), agent, seed=seed))


@both_planners
def test_it_copes_with_free_edges_loops_and_dead_ends(agent, random_graph):
    solvable = [world for world in map(random_graph, range(300)) if world.optimum < math.inf]
    assert len(solvable) > 150
    for world in solvable:
        assert_settles(Run(world, agent))


@both_planners
def test_it_copes_with_mud_diagonals_and_cliffs(agent):
    for number in range(1, 41):
        draw = random.Random(number)
        mud = [(draw.randint(1, 16), draw.randint(1, 16), draw.randint(2, 9)) for _ in range(40)]
        world = replace(
            paper_maze(number), moves=draw.choice([4, 8]), trap_cost=9.0, trap_restarts=number > 20
        )
        assert_settles(Run(world.edited(Edit(mud=mud)), agent))


@both_planners
def test_it_settles_again_after_walls_are_added_and_the_target_moves(agent):
    settled = 0
    for number in range(1, 301):
        draw, run = random.Random(number), Run(paper_maze(number), agent, seed=number)
        for _ in range(3):
            run.step(draw.choice([30, 400, 3000]))
            world = run.world
            route = world.dynamics.successor[world.route.actions[:-1]].tolist()
            walls = draw.sample(route, min(len(route), 2)) + draw.sample(range(1, 256), 3)
            target = draw.choice(np.flatnonzero(world.ground != WALL).tolist())
            edit = {"wall": [world.place(s) for s in walls if s not in (*world.targets, target)]}
            if draw.random() < 0.7:
                edit["targets"] = [world.place(target)]
            if world.edited(Edit(**edit)).optimum < math.inf:
                run.edit(**edit)
        settled += bool(run.applied)
        assert_settles(run, 300)
    assert settled > 280


@both_planners
@pytest.mark.parametrize("seal", ["wall", "trap"])
def test_it_finds_a_target_that_was_sealed_and_opened_again(agent, seal):
    ring = [(8, 9), (10, 9), (9, 8), (9, 10)]
    for number in range(1, 41):
        run = Run(paper_maze(number), agent, max_steps=3000)
        was_open = [cell for cell in ring if run.world.ground[run.world.state(cell)] != WALL]
        run.play(30)
        run.edit(**{seal: was_open})
        assert Outcome.TARGET not in run.step(5000 + 97 * number)["outcome"]
        run.edit(clear=was_open)
        assert (run.play(200)["outcome"][-5:] == Outcome.TARGET).all()


def test_what_it_keeps_to_save_time_changes_no_move(random_graph, monkeypatch):
    def history(seed):
        draw = random.Random(seed)
        run = Run(random_graph(seed) if seed % 3 else paper_maze(seed + 1, 5, 5), max_steps=80)
        for _ in range(12):
            run.step(draw.choice([3, 30, 90]))
            a, b = (run.world.place(draw.randrange(run.world.states)) for _ in range(2))
            edits = [{part: [a]} for part in ("wall", "trap", "clear", "targets")] + [{"start": a}]
            run.edit(**draw.choice(edits + [{"connect": [(a, b, 1)]}] * (seed % 3)))
        return run.episodes[["steps", "cost", "outcome", "seen"]].tolist()

    def decide_afresh(agent, state, decide=SFW._decide):
        agent.kept_from, agent.era = NONE, agent.era + 1
        decide(agent, state)

    kept = [history(seed) for seed in range(60)]
    monkeypatch.setattr(SFW, "compiled", False)
    monkeypatch.setattr(SFW, "_decide", decide_afresh)
    with np.errstate(all="ignore"):
        assert [history(seed) for seed in range(60)] == kept


def test_it_misses_a_shortcut_while_it_has_a_route():
    run = Run(read_maze_text("S#G\n..."))
    run.play(20)
    run.edit(clear=[(2, 1)])
    assert run.play(20)[["cost", "optimum"]][-1].tolist() == (4, 2)


def test_a_world_too_large_for_the_matrices_takes_linear_memory():
    run = Run(paper_maze(1, 96, 96))
    assert_settles(run, 400)
    assert run.agent.size() < 400 * run.world.states


def test_each_explanation_gives_the_move_taken_a_chance():
    run = Run(paper_maze(5, 8, 8))
    reasons = set()
    for clock in range(900):
        if clock == 500:
            run.edit(targets=[(2, 1)])
        _, step, explanation = run.explained_step()
        if step:
            chances = {choice.action: choice.chance for choice in explanation.choices}
            assert chances[step.action] > 0 and sum(chances.values()) == pytest.approx(1)
            reasons.add(explanation.source[-16:])
    assert reasons >= {f"Table 1, line {line}" for line in ("06", "12", "19")}
