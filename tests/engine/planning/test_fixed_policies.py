import math

import numpy as np
import pytest

from engine import Graph, InputError, paper_graph, paper_maze
from engine.mdp import linear_system as chain
from engine.planning.ad_hoc import compare, epsilon_greedy_policy, softmax_policy
from engine.planning.solver import evaluate, solve
from engine.planning.theta import entropy_by_state

LOOP = Graph.from_edges(  # its actions are numbered in this order
    [("s", "a", 1), ("a", "s", 2), ("a", "t", 3), ("a", "u", 5)],
    start="s",
    targets=["t", "u"],
    directed=True,
)


def test_a_value_worked_by_hand():
    # V(a) = (2 + 1 + V(a)) / 2 + 3 / 4 + 5 / 4
    assert evaluate(LOOP, [1, 0.5, 0.25, 0.25]) == pytest.approx([8, 7, 0, 0])


def test_a_policy_that_never_arrives_is_finite_only_if_discounted():
    assert list(evaluate(LOOP, [1, 1, 0, 0])) == [math.inf, math.inf, 0, 0]
    assert evaluate(LOOP, [1, 1, 0, 0], discount=0.5)[0] == pytest.approx(2 / 0.75)


@pytest.mark.parametrize("policy", [[1, 1], [1, 0.5, 0.2, 0], [1, 2, -1, 0], [1, math.nan, 0, 0]])
def test_what_is_no_policy(policy):
    with pytest.raises(InputError):
        evaluate(LOOP, policy)


@pytest.mark.parametrize("stalled", [False, True])
def test_values_and_traffic_equal_the_fundamental_matrix(graphs, stalled, monkeypatch):
    if stalled:
        monkeypatch.setattr(chain, "_bicgstab", lambda *_: False)
    for graph in filter(lambda graph: graph.optimum < math.inf, graphs[:20]):
        solution, world = solve(graph, 0.7), graph.dynamics
        moves = np.zeros((graph.states, graph.states))
        np.add.at(moves, (world.origin, world.successor), solution.policy)
        visits = np.linalg.inv(np.eye(graph.states) - moves)[graph.start]
        assert solution.traffic == pytest.approx(visits[world.origin] * solution.policy, abs=1e-7)
        assert solution.traffic @ world.cost == pytest.approx(solution.expected_cost, abs=1e-7)
        routed = np.isfinite(solution.values)
        assert evaluate(graph, solution.policy)[routed] == pytest.approx(solution.values[routed])


def test_traffic_in_a_large_maze_accounts_for_the_cost():
    solution = solve(paper_maze(3, 96, 64), 0.95)
    assert solution.traffic.sum() == pytest.approx(solution.expected_cost)


def test_epsilon_greedy_has_the_entropy_asked():
    graph = paper_graph(1, 2.3)
    chances = epsilon_greedy_policy(graph, 0.6)
    entropy = entropy_by_state(chances, graph.dynamics.origin, graph.states)
    assert entropy[graph.start] == pytest.approx(0.6 * math.log(4))
    to_2, *others = chances[:4]
    assert to_2 > others[0] == pytest.approx(others[1]) == pytest.approx(others[2])


@pytest.mark.parametrize("rival", [softmax_policy, epsilon_greedy_policy])
def test_no_ad_hoc_policy_beats_the_optimum_at_its_own_entropy(graphs, rival):
    costs = [compare(graph, rival(graph, 0.5)) for graph in graphs[:20]]
    assert not any(ad_hoc < optimal - 1e-8 for ad_hoc, optimal in costs)
    assert any(ad_hoc > 1.01 * optimal for ad_hoc, optimal in costs)
