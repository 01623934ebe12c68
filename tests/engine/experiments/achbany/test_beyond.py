import numpy as np

from engine import Graph, paper_graph
from engine.experiments.achbany import beyond
from engine.experiments.reports.report import Verdict


def test_eq_5_2_has_the_policy_of_eq_5_1_but_not_its_value():
    claim = beyond.discounting([paper_graph()])
    assert claim.verdict == Verdict.PARTLY and "its V is 0.9 times that" in claim.measured


def test_the_cost_is_a_distance_only_where_the_way_back_costs_the_same():
    def ring(*costs):
        edges = [(node, (node + 1) % len(costs), cost) for node, cost in enumerate(costs)]
        return Graph.from_edges(edges, start=0, targets=[1])

    assert beyond.distance([ring(1, 1, 1)]).verdict == Verdict.HOLDS
    assert beyond.distance([paper_graph()]).verdict == Verdict.PARTLY


def test_a_cheaper_way_round_is_found():
    assert beyond._shortcuts(np.array([[[0, 1, 3], [1, 0, 1], [2, 1, 0]]])).sum() == 1
