"""Under a discount, states far from a target are told apart."""

import math
from decimal import Decimal, localcontext

import numpy as np
import pytest
from scipy.optimize import brentq

from engine import Edit, Graph, Maze, Run, load_world, paper_maze
from engine.planning.solver import METHODS, solve


def logit(gaps, rate):
    """Eqs. 3.1 and 3.3, by plain root finding."""
    asked, ties = rate * math.log(len(gaps)), gaps.count(0)
    if asked <= math.log(ties) + 1e-12:
        return [(gap == 0) / ties for gap in gaps]

    def chances(log_theta):
        weights = [math.exp(-math.exp(log_theta) * gap) for gap in gaps]
        return [weight / sum(weights) for weight in weights]

    def excess(log_theta):
        return -sum(p * math.log(p) for p in chances(log_theta) if p) - asked

    return chances(brentq(excess, -30, 300, xtol=1e-13))


def to_200_digits(solution, rate, discount):
    """Eq. 5.3, swept until what is left of its start is below 1e-130."""
    world, policy = solution.world.dynamics, np.zeros(len(solution.policy))
    values = [Decimal(0)] * len(world.ending)
    with localcontext(prec=200):
        for _ in range(round(-130 / math.log10(discount))):
            for state in np.unique(world.origin[solution.admissible]):
                own = np.flatnonzero(solution.admissible & (world.origin == state))
                ahead = [values[world.successor[action]] * Decimal(discount) for action in own]
                costs = [Decimal(world.cost[a]) + v for a, v in zip(own, ahead, strict=True)]
                gaps = [cost - min(costs) for cost in costs]
                policy[own] = logit([float(gap) * (gap > 1e-110) for gap in gaps], rate)
                values[state] = min(costs) + sum(
                    Decimal(chance) * gap for chance, gap in zip(policy[own], gaps, strict=True)
                )
    return np.array(values, float), policy


def with_mud(maze, cells):
    return maze.edited(Edit(mud=tuple((*cell, 3) for cell in cells)))


WORLDS = {
    "perfect": load_world("perfect:1@5x5"),
    "open": Maze.empty(7, 3),
    "walls": paper_maze(2, 6, 6),
    "some mud": with_mud(Maze.empty(9, 2), [(3, 1), (7, 2)]),
    "half mud": with_mud(Maze.empty(12, 2), [(x, y) for x in range(1, 10) for y in (1, 2)]),
}


@pytest.mark.parametrize("rate", [0, 0.3, 0.8])
@pytest.mark.parametrize("world", WORLDS.values(), ids=WORLDS)
def test_every_method_finds_the_policy_of_exact_arithmetic(world, rate):
    solutions = [solve(world, rate, discount=0.001, method=method) for method in METHODS]
    values, policy = to_200_digits(solutions[0], rate, 0.001)
    for solution in solutions:
        assert solution.converged
        assert solution.policy == pytest.approx(policy, abs=1e-6)
        assert np.nan_to_num(solution.values, posinf=0) == pytest.approx(values, rel=1e-9)


@pytest.mark.parametrize("rate", [0, 0.5])
def test_random_graphs_have_the_values_of_exact_arithmetic(graphs, rate):
    for graph in graphs[:10]:
        solution = solve(graph, rate, discount=0.001)
        values, _ = to_200_digits(solution, rate, 0.001)
        assert solution.converged
        assert np.nan_to_num(solution.values, posinf=0) == pytest.approx(values, rel=1e-9)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("discount", [0.9, 0.1])
def test_at_rate_0_a_long_route_is_walked_straight(method, discount):
    world = load_world("perfect:1@32x32")
    solution = solve(world, discount=discount, method=method)
    assert solution.converged
    assert solution.traffic.sum() == pytest.approx(world.optimum)


@pytest.mark.parametrize("discount", [1e-200, 0.5, 1 - 1e-12])
def test_on_even_costs_no_discount_changes_the_policy_at_rate_0(discount):
    world = load_world("braided:1@96x96")
    solution = solve(world, discount=discount)
    assert solution.converged
    assert solution.policy == pytest.approx(solve(world).policy)


def test_where_the_discount_underflows_the_policy_still_leans_towards_the_target():
    """Along a corridor, entropy alone sets the two chances. Only their order is in question."""
    corridor = Maze.empty(3000, 1)
    solution = solve(corridor, 0.5, discount=0.5)
    assert solution.converged
    assert solution.policy == pytest.approx(solve(corridor, 0.5).policy)


def test_a_discount_near_1_with_no_target_gives_the_cheapest_cycle():
    edges = [("s", "a", 1), ("a", "b", 1), ("b", "a", 3), ("a", "c", 2.5), ("c", "a", 1.499)]
    graph = Graph.from_edges(edges, start="s", targets=[], directed=True)
    solution = solve(graph, discount=1 - 1e-6)
    assert solution.chances("a") == {"b": 0, "c": 1}
    assert solution.expected_cost == pytest.approx(3.999e6 / 2, rel=1e-5)
    assert "too large" in solve(graph, discount=1 - 1e-9).failure


def test_the_planner_agent_walks_a_cheapest_route():
    episodes = Run(load_world("perfect:1@32x32"), "planner:rate=0,discount=0.9").play(3)
    assert (episodes["waste"] == 0).all()


@pytest.mark.parametrize("method", METHODS)
def test_a_tie_that_rounding_made_is_not_called_converged(method):
    """Both ways cost 1, 2, 1, 2 and so on, and one is twice as long."""
    edges = []
    for way, length in ("a", 60), ("b", 120):
        nodes = ["s", *(f"{way}{index}" for index in range(length)), "t"]
        edges += [(*nodes[index : index + 2], 1 + index % 2) for index in range(length + 1)]
    graph = Graph.from_edges(edges, start="s", targets=["t"], directed=True)
    assert "rounding" in solve(graph, discount=0.3, method=method).failure
    assert solve(graph, discount=0.9, method=method).chances("s") == {"a0": 1, "b0": 0}
