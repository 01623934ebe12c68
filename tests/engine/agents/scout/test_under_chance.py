"""Scout and freespace where moves slip, costs are noisy, or rewards count."""

from dataclasses import replace

import numpy as np
import pytest

from engine import Edit, Graph, Maze, Run, load_world, paper_maze
from engine.agents.agent import Told
from engine.agents.scout.beliefs import BLOCKED, OPEN
from engine.formats.mazes.text import read_maze_text

pytestmark = pytest.mark.long

BOTH = pytest.mark.parametrize("agent", ["scout", "freespace"])
TWO_WAYS = read_maze_text("S.....G\n.#####.\n.......")


def slippery(number):
    return paper_maze(number).edited(Edit(slip=0.2))


def late_regret(run, episodes=200):
    """An episode's, in the second half, as a share of the optimum."""
    return run.play(episodes)["regret"][episodes // 2 :].mean() / abs(run.world.optimum)


@pytest.mark.parametrize("moves", [4, 8])
def test_its_sides_are_those_that_the_world_slips_to(moves):
    world = replace(Maze.empty(3, 3), moves=moves).edited(Edit(slip=0.5))
    beliefs, branches = Run(world, "scout").agent.beliefs, world.dynamics.branches
    for action in range(4 * moves, 5 * moves):
        sides = world.heading[list(beliefs.sides(action))]
        assert {*sides} == {*branches.successor[branches.action == action][1:]}


def test_a_bump_is_weighed_by_bayes_rule():
    scout = Run(Maze.empty(3, 3), "scout").agent
    scout.slips.slips, scout.slips.tries, up, right, down = 200.0, 1000.0, 16, 17, 18
    scout.slips.note_bump(scout.beliefs, right, 1.0)
    walls = np.indices((2, 2, 2)).reshape(3, -1)  # ahead, and at each side
    joint = np.where(walls, 0.2, 0.8).prod(axis=0) * ([0.8, 0.1, 0.1] @ walls)
    exact = walls @ joint / joint.sum()
    assert scout.slips.wall_chance[[right, up, down]] == pytest.approx(exact)
    assert scout.beliefs.status[right] == BLOCKED != scout.beliefs.status[up]


@pytest.mark.parametrize("slip", [0.05, 0.2, 0.5])
def test_it_learns_the_slip_of_the_whole_maze(slip):
    run = Run(paper_maze(2).edited(Edit(slip=slip)), "scout")
    run.play(150)
    assert run.agent.slips.shared() == pytest.approx(slip, abs=0.04)


def test_its_greedy_policy_arrives_though_its_hopes_lead_into_dead_ends():
    for number in range(1, 21):
        last = Run(slippery(number), "scout").play(100)[-1]
        assert last["greedy_cost"] < 1.5 * last["optimum"], number


def test_sharing_beats_counting_in_slippery_mazes():
    regret = {
        agent: np.sum([Run(slippery(n), agent).play(100)["regret"][10:] for n in range(1, 13)])
        for agent in ("scout", "freespace")
    }
    assert regret["scout"] < 0.8 * regret["freespace"]


@BOTH
@pytest.mark.parametrize(
    "world",
    [
        load_world("russell-norvig"),
        load_world("windy"),
        load_world("deep-sea"),
        load_world("roads:3").edited(Edit(slip=0.3)),
        load_world("roads:3").edited(Edit(noise=3)),
        paper_maze(3, 8, 8).edited(Edit(slip=0.1, discount=0.95)),
    ],
    ids=["rewards", "wind", "table", "slipping graph", "noise", "discount"],
)
def test_it_comes_near_the_best_policy(agent, world):
    most = 0.05 if agent == "scout" else 0.1  # freespace may shun a move for its early bad luck
    assert np.median([late_regret(Run(world, agent, seed=s), 300) for s in range(3)]) < most


def test_it_learns_to_cross_the_frozen_lake_by_slipping():
    assert late_regret(Run(load_world("frozen-lake"), "scout"), 400) < 0.03


@BOTH
def test_it_goes_round_a_wall_that_lands_on_a_slippery_route(agent):
    run = Run(TWO_WAYS.edited(Edit(slip=0.2)), agent)
    run.play(50)
    run.edit(wall=[(4, 1)])
    assert late_regret(run, 40) < 0.05


def test_it_leaves_new_ice_and_comes_back_when_that_has_melted():
    run, patch = Run(TWO_WAYS.edited(Edit(slip=0.1)), "scout"), [(3, 1), (4, 1), (5, 1)]
    run.play(50)
    run.edit(ice=[(*cell, 0.9) for cell in patch])
    assert late_regret(run, 40) < 0.05
    assert any(run.agent.slips.is_ice(run.world.state(cell)) for cell in patch)
    run.edit(clear=patch)
    assert late_regret(run, 400) < 0.05


def test_it_finds_a_door_that_opens_in_a_slippery_maze():
    run = Run(TWO_WAYS.edited(Edit(slip=0.2, wall=((4, 1),))), "scout")
    run.play(30)
    run.edit(clear=[(4, 1)])
    assert late_regret(run, 600) < 0.05


@BOTH
def test_it_tells_a_change_of_cost_from_noise(agent):
    edges = [("s", "a", 5), ("a", "t", 5), ("s", "b", 7), ("b", "t", 7)]
    run = Run(Graph.from_edges(edges, start="s", targets=["t"]).edited(Edit(noise=1)), agent)
    run.play(150)
    assert run.agent.beliefs.costs.surprises == 0
    run.edit(costs=[("a", "t", 15)])
    assert np.median(run.play(8)["regret"]) == 0


def test_it_learns_an_edge_both_ways_only_if_it_is_undirected():
    for directed in False, True:
        edges = [("s", "a", 2), ("a", "s", 2), ("a", "t", 1)][not directed :]
        run = Run(Graph.from_edges(edges, start="s", targets=["t"], directed=directed), "scout")
        run.step()
        back = run.world.action_between(*run.world.numbers(["a", "s"]))
        assert (run.agent.beliefs.status[back] == OPEN) != directed


@BOTH
def test_it_is_not_told_of_an_edit_that_it_does_not_meet(agent):
    field = read_maze_text("S..G#..\n....#..")
    for world in field, field.edited(Edit(slip=0.2)):
        runs = [Run(world, agent) for _ in range(2)]
        for run, edit in zip(runs, [{}, {"ice": [(7, 1, 0.9)], "wall": [(7, 2)]}], strict=True):
            run.play(5)
            run.edit(**edit)
        assert runs[0].play(30)["steps"].tolist() == runs[1].play(30)["steps"].tolist()


@BOTH
def test_it_says_what_it_is_told_and_assumes_no_sure_moves(agent):
    told = {"windy": Told.HEADINGS, "river-swim": Told.LARGEST_REWARD}
    told["russell-norvig"] = Told.HEADINGS | Told.LARGEST_REWARD
    for name, facts in told.items():
        mind = Run(load_world(name), agent).agent
        assert (mind.told, mind.caveat()) == (facts, "")


def test_in_a_sure_world_freespace_is_scout_without_its_tests():
    for world in paper_maze(5), load_world("braided:5"), load_world("roads:5"):
        costs = [Run(world, agent).play(50)["cost"] for agent in ("freespace", "scout:budget=0")]
        assert costs[0].tolist() == costs[1].tolist()


@pytest.mark.parametrize(("name", "least"), [("river-swim", 3e6), ("six-arms", 10e6)])
def test_one_setting_suits_both_classic_problems(name, least):
    runs = (Run(load_world(name), "scout", seed=seed).play(50) for seed in range(30))
    assert np.mean([episodes["return"].sum() for episodes in runs]) > least


def test_it_explains_a_slippery_move_by_the_values_that_it_chose_by():
    run, sums = Run(slippery(1), "scout"), 0
    run.play(30)
    for _ in range(40):
        _, step, why = run.explained_step()
        if "allowing for" in why.reason:
            values = {choice.action: choice.value for choice in why.choices}
            assert values[step.action] == min(values.values())
            assert float(why.update[2][2:]) == pytest.approx(values[step.action], rel=1e-3)
            sums += 1
    assert sums > 20
