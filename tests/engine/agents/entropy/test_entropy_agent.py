import math

import pytest

from engine import Edit, Graph, Maze, Outcome, Run, load, paper_graph, paper_maze
from engine.planning.solver import solve


@pytest.mark.parametrize("period", [0, 100])
@pytest.mark.parametrize("rate", [0.3, 0.9])
def test_it_learns_the_solvers_policy(rate, period):
    run = Run(paper_graph(), f"entropy:rate={rate},period={period}")
    solution = solve(paper_graph(), rate)
    run.play(15_000)
    assert run.agent.value[0] == pytest.approx(solution.expected_cost, rel=1e-3)
    assert run.agent.traffic().crossings == pytest.approx(solution.traffic, abs=1e-2)


@pytest.mark.parametrize(
    ("rate", "low", "high"), [(0, 12, 12), (0.1, 4, 4.6), (0.3, 4.3, 4.7), (0.5, 5, 5.4)]
)
def test_only_an_agent_that_explores_notices_the_drop_in_costs(rate, low, high):
    scenario = load("graph-drop").with_agents([f"entropy:rate={rate},period=100"])
    for seed in range(3):
        assert low <= scenario.run(0, seed).play(15_000)["cost"][-1000:].mean() <= high


def test_it_arrives_on_random_graphs_unless_it_meets_a_dead_end(graphs):
    for graph in filter(lambda graph: graph.optimum < math.inf, graphs):
        for spec in "entropy:rate=0", "entropy:rate=0.3", "entropy:rate=0.3,period=20":
            episodes = Run(graph, spec, max_steps=20_000).play(200)
            assert (episodes["outcome"][-50:] == Outcome.TARGET).mean() > 0.9


def test_it_settles_on_a_shortest_route_in_mazes_and_falls_in_each_trap_once():
    for number in range(1, 31):
        episodes = Run(paper_maze(number), "entropy:rate=0").play(300)
        assert episodes["cost"][-1] == episodes["optimum"][-1]
        assert (episodes["outcome"] == Outcome.TRAP).sum() <= 4


def test_it_leaves_a_cycle_that_costs_nothing():
    edges = [("s", "a", 1), ("a", "b", 0), ("b", "c", 0), ("c", "a", 0), ("c", "t", 5)]
    graph = Graph.from_edges(edges, start="s", targets=["t"])
    assert set(Run(graph, "entropy:rate=0").play(20)["cost"]) == {6}


@pytest.mark.parametrize("barrier", ["wall", "trap"])
def test_it_finds_a_target_that_was_sealed_off_and_opened(barrier):
    door = ((4, 3), (3, 4))
    run = Run(Maze.empty(4, 4).edited(Edit(**{barrier: door})), "entropy", max_steps=2000)
    assert Outcome.TARGET not in run.play(10)["outcome"]
    run.edit(clear=door)
    assert (run.play(100)["outcome"][-20:] == Outcome.TARGET).all()


def test_a_state_can_have_its_own_rate():
    run = Run(paper_graph(), "entropy:rate=0")
    run.tune(at=[1], rate=1)
    run.play(4000)
    assert run.walk.traffic[:4] / 4000 == pytest.approx([0.25] * 4, abs=0.03)
