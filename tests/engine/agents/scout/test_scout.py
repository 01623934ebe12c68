import random
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from scipy.sparse.csgraph import csgraph_from_dense, dijkstra

from engine import Batch, Edit, Graph, Maze, Outcome, Run, load, load_world, paper_maze
from engine.agents.agent import Told
from engine.simulation.measures import ends_on_cheapest

BOTH = pytest.mark.parametrize("scout", ["scout:headings=yes", "scout:headings=no"])


def random_graph(seed, scale=1.0):
    """One-way edges, some free, and dead ends; with networkx's cheapest cost."""
    dice = random.Random(seed)
    while True:
        pairs = {(dice.randrange(14), dice.randrange(14)) for _ in range(40)} | {(0, 1), (12, 13)}
        edges = [(a, b, scale * dice.choice([0, 0.5, 1.7, 3, 9.1])) for a, b in sorted(pairs)]
        network = nx.DiGraph()
        network.add_weighted_edges_from(edges)
        if nx.has_path(network, 0, 13):
            nodes = {"nodes": range(14), "positions": np.zeros((14, 2))}
            graph = Graph.from_edges(edges, start=0, targets=[13], directed=True, **nodes)
            return graph, nx.dijkstra_path_length(network, 0, 13)


def barred_field():
    """A wall across row 3, open only at the far right."""
    wall = tuple((column, 3) for column in range(1, 8))
    return Maze.empty(8, 5).edited(Edit(wall=wall, targets=((1, 5),)))


@BOTH
@pytest.mark.parametrize("family", ["maze", "braided", "perfect", "roads"])
def test_it_settles_on_a_cheapest_route(scout, family):
    for number in range(1, 16):
        last = Run(load_world(f"{family}:{number}"), f"{scout},budget=0").play(60)[-1]
        assert last["waste"] == 0
        assert last["greedy_cost"] == last["optimum"]


@pytest.mark.parametrize("scale", [1e-8, 1, 1e8])
@BOTH
def test_it_settles_on_networkx_route_at_any_scale(scout, scale):
    for seed in range(25):
        graph, cheapest = random_graph(seed, scale)
        found = Run(graph, scout, seed=seed).play(400)["greedy_cost"][-1]
        assert found == pytest.approx(cheapest, abs=1e-6 * scale)


@BOTH
def test_it_finds_the_cheaper_target_though_there_is_no_way_back_from_it(scout):
    edges = [("S", "A", 1), ("A", "dear", 100), ("S", "B", 1), ("B", "C", 1), ("C", "cheap", 1)]
    graph = Graph.from_edges(edges, start="S", targets=["dear", "cheap"], directed=True)
    for seed in range(20):
        assert (Run(graph, scout, seed=seed).play(10)["cost"][2:] == 3).all()


def one_way_graphs(costs, targets):
    """Each with scipy's cheapest cost to every node, as long as no target is in the way."""
    for seed in range(100):
        dice = np.random.default_rng(seed)
        size = int(dice.integers(6, 25))
        matrix = np.where(
            dice.random((size, size)) < 2 / size, dice.choice(costs, (size, size)), -1
        )
        tails, heads = np.nonzero(matrix >= 0)
        distance = dijkstra(csgraph_from_dense(matrix, null_value=-1), indices=0)
        ends = dice.choice(np.arange(1, size), targets, replace=False)
        if distance[ends].min() < np.inf:
            names = list(map(str, range(size)))
            graph = Graph.from_arrays(names, tails, heads, matrix[tails, heads], True)
            yield graph.with_ends(0, ends.tolist()), distance


@BOTH
@pytest.mark.parametrize("targets", [1, 3])
@pytest.mark.parametrize("costs", [[1.0], [0.0, 1, 1, 1, 100], np.linspace(0.1, 10, 50)])
def test_it_settles_on_scipys_route_in_one_way_graphs(scout, costs, targets):
    for graph, distance in one_way_graphs(costs, targets):
        found = Run(graph, scout, max_steps=100).play(200)["greedy_cost"][-1]
        assert found == pytest.approx(distance[list(graph.targets)].min())


def test_a_dead_end_does_not_keep_it_from_a_target_that_has_moved():
    for graph, distance in one_way_graphs([1.0, 2, 5], 1):
        run = Run(graph, "scout", max_steps=100)
        run.play(50)
        run.edit(targets=[str(farthest := np.nan_to_num(distance, posinf=0).argmax())])
        assert run.play(100)["greedy_cost"][-1] == distance[farthest]


@pytest.mark.parametrize("moves", [4, 8])
def test_it_settles_among_mud_walls_fences_and_cliffs(moves):
    for seed in range(1, 21):
        dice = random.Random(seed)
        cells = [(dice.randint(2, 9), dice.randint(1, 10)) for _ in range(24)]
        edit = Edit(
            mud=tuple((*cell, dice.randint(2, 9)) for cell in cells[:16]),
            cut=tuple(((x, y), (x + 1, y)) for x, y in cells[16:]),
        )
        maze = replace(paper_maze(seed, 10, 10), moves=moves, trap_restarts=seed % 2 == 0)
        if (maze := maze.edited(edit)).optimum < np.inf:
            assert ends_on_cheapest(Run(maze, "scout:budget=0").play(60))


def test_it_finds_the_shortcut_that_sfw_misses():
    scenario = load("shortcut")
    sfw, scout = (scenario.run(lane).play(scenario.episodes) for lane in (0, 1))
    assert sfw["greedy_cost"][-1] == 25
    assert scout["greedy_cost"][-1] == scout["optimum"][-1] == 7


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (Edit(), {"clear": [(1, 3)]}),
        (Edit(trap=((1, 3),)), {"clear": [(1, 3)]}),
        (Edit(mud=((1, 3, 9), (1, 4, 9), (2, 4, 9), (2, 5, 9))), {"clear": [(1, 3)]}),
        (Edit(clear=((1, 3),), cut=(((1, 3), (1, 4)),)), {"join": [((1, 3), (1, 4))]}),
        (Edit(wall=((1, 2), (2, 2))), {"clear": [(1, 2), (1, 3)]}),
        (Edit(), {"targets": [(1, 5), (1, 2)]}),
    ],
    ids=["wall", "trap", "mud", "fence", "two walls", "second target"],
)
def test_it_finds_each_kind_of_good_news(before, after):
    run = Run(barred_field().edited(before), "scout")
    old = run.play(30)["optimum"][-1]
    run.edit(**after)
    assert run.world.optimum < old
    assert ends_on_cheapest(run.play(3000))


def test_its_greedy_route_is_the_one_it_walks_after_a_wall_lands_on_it():
    for number in range(1, 101):
        run = Run(maze := paper_maze(number), "scout:budget=0")
        run.play(20)
        before = run.walk.traffic.copy()
        run.play(1)
        walked = maze.dynamics.origin[run.walk.traffic > before]
        run.edit(wall=[maze.place(walked[len(walked) // 2])])
        if run.world.optimum < np.inf:
            assert ends_on_cheapest(run.play(30))


def test_it_finds_a_new_edge_off_its_route():
    edges = [("s", "a", 5), ("a", "t", 5), ("s", "b", 1), ("b", "c", 1)]
    run = Run(Graph.from_edges(edges, start="s", targets=["t"]), "scout")
    run.play(20)
    run.edit(connect=[("c", "t", 1)])
    assert run.play(300)["greedy_cost"][-1] == 3


@pytest.mark.parametrize("budget", [0, 0.02, 0.1])
def test_rechecks_stay_within_the_budget(budget):
    run = Run(barred_field(), f"scout:budget={budget},suspicion=1000")
    run.play(20)
    waste = run.play(500)["waste"].sum()
    assert 0.5 * budget * 18 * 500 <= waste <= budget * 18 * 520


def test_it_checks_less_and_less_in_a_still_world():
    waste = Run(barred_field(), "scout").play(8000)["waste"]
    assert 0 < waste[7000:].sum() < waste[20:1020].sum() / 2


@BOTH
def test_it_finds_a_target_that_was_sealed(scout):
    run = Run(Maze.empty(5, 5).edited(Edit(wall=((4, 5), (5, 4)))), scout, max_steps=300)
    assert (run.play(3)["outcome"] == Outcome.TIMEOUT).all()
    run.edit(clear=[(4, 5)])
    assert run.play(10)["greedy_cost"][-1] == 8


@BOTH
def test_it_takes_only_present_edges_and_arrives_whatever_is_edited(scout):
    for seed in range(40):
        dice, (graph, _) = random.Random(seed), random_graph(seed)
        run = Run(replace(graph, trap_restarts=seed % 4 == 0), scout, seed=seed, max_steps=200)
        for turn in range(12):
            a, b = dice.sample(run.world.names, 2)
            edge = dice.randrange(len(run.world.tails))
            ends = [run.world.names[end[edge]] for end in (run.world.tails, run.world.heads)]
            edits = [{"cut": [ends]}, {"connect": [(a, b, dice.random())]}, {"targets": [a]}]
            edits += [{"trap": [a]}, {"clear": [a]}, {"wall": [a]}, {"remove": [a]}]
            edits += [{"nodes": [(f"n{turn}", 0, 0)], "connect": [(a, f"n{turn}", 1)]}]
            run.edit(**dice.choice(edits))
            run.step(dice.randint(1, 40))
            assert not run.walk.traffic[~run.world.dynamics.present].any()
        if run.world.optimum < np.inf:
            assert (run.play(60)["outcome"][-10:] == Outcome.TARGET).any()


def test_it_knows_nothing_of_what_it_has_not_met():
    maze, scouts = paper_maze(3), []
    for world in maze, maze.edited(Edit(wall=((15, 15),), trap=((14, 2),), targets=((16, 1),))):
        scouts.append(run := Run(world, "scout"))
        run.step(12)
    assert (scouts[0].walk.traffic == scouts[1].walk.traffic).all()
    assert scouts[0].agent.told == Told.HEADINGS
    assert Run(maze, "scout:headings=no").agent.told == Told.NOTHING


def test_explaining_and_overlays_change_nothing_and_show_a_real_test():
    scenario = load("shortcut")
    run, lines = scenario.run(1), []
    while run.finished < 60:
        if run.clock % 50 == 0:
            for overlay in run.agent.overlays():
                overlay.make()
        _, step, why = run.explained_step()
        assert [choice.action for choice in why.choices if choice.chance] == [step.action]
        if "has gone" in why.reason:
            lines.append(why.update[1])
    twin = scenario.run(1)
    twin.play(60)
    assert (twin.walk.traffic == run.walk.traffic).all()
    assert lines
    for line in lines:
        chance, _, gain, _, age, _, _, _, detour, _, merit = line.replace(")", "").split()
        worked = float(chance) * float(gain) * int(age) / (2 * float(detour))
        assert 1 <= float(merit) == pytest.approx(worked, rel=0.06)


def test_in_all_still_mazes_it_ends_on_a_shortest_route_for_a_quarter_of_sfws_waste():
    waste = {"scout": 0, "sfw": 0}
    for run in Batch("maze:1-975", list(waste)):
        waste[run.agent] += run.episodes["waste"].sum()
        assert ends_on_cheapest(run.episodes), (run.world, run.agent)
    assert waste["scout"] <= waste["sfw"] / 4
