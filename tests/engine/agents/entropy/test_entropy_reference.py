"""The solver and the online agent beside the plain reference of the paper's iteration."""

import random

import pytest

from engine import Graph, Run
from engine.planning.solver import METHODS, solve
from tests.references.entropy_iteration import expected_costs


@pytest.mark.parametrize("rate", [0, 0.3, 0.6, 0.9])
@pytest.mark.parametrize("seed", range(3))
def test_they_reach_the_expected_costs_of_the_reference(seed, rate):
    draw = random.Random(seed)
    costs = {
        state: {to: draw.uniform(1, 5) for to in {state + 1, *draw.sample(range(9), 3)} - {state}}
        for state in range(8)
    }
    edges = [(state, to, cost) for state in costs for to, cost in costs[state].items()]
    graph = Graph.from_edges(edges, start=0, targets=[8], directed=True)
    expected = expected_costs(costs, 0, 8, rate)[0]
    for method in METHODS if rate else ["fastest", "from-zero"]:  # Eq. 3.5 may diverge at 0
        assert solve(graph, rate, method=method).expected_cost == pytest.approx(expected, rel=1e-6)
    run = Run(graph, f"entropy:rate={rate}")
    run.play(5000)
    assert run.agent.value[graph.start] == pytest.approx(expected, rel=1e-3)
