import itertools
import math

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import softmax
from scipy.stats import entropy

from engine import Graph, InputError, Maze, load_world, paper_graph, paper_maze
from engine.planning.solver import METHODS, iterate, solve

RATES = (0, 0.1, 0.3, 0.6, 0.9, 1)
REFERENCE = {  # outer cost, inner cost, discount: from an independent implementation
    (1, 2, 1): (4, 4.179753, 4.833115, 6.791124, 13.367346, 46.206158),
    (3, 1, 1): (4, 4.099431, 4.457769, 5.781964, 11.991049, 40.011223),
    (1, 2, 0.9): (3.439, None, 3.985276, 5.236552, 8.482002, 14.021580),
}


def admissible_network(graph):
    """Section 2.1, with networkx. Return the network and each node's distance to a target."""
    network = nx.DiGraph() if graph.directed else nx.Graph()
    network.add_nodes_from(range(graph.states))
    network.add_weighted_edges_from(zip(graph.tails, graph.heads, graph.costs, strict=True))
    network = nx.DiGraph(network)
    network.remove_edges_from([*network.in_edges(graph.start), *network.out_edges(graph.targets)])
    distance = nx.multi_source_dijkstra_path_length(network.reverse(), set(graph.targets))
    return network.subgraph(distance), distance


def by_state(graph, numbers):
    return [numbers.get(state, math.inf) for state in range(graph.states)]


def least_expectation(costs, asked):
    gaps = np.array(costs) - min(costs)
    gaps[gaps < 1e-11 * min(costs)] = 0
    if asked <= math.log((gaps == 0).sum()):
        return min(costs)
    log_theta = brentq(lambda x: entropy(softmax(-math.exp(x) * gaps)) - asked, -40, 60)
    return softmax(-math.exp(log_theta) * gaps) @ costs


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("outer", "inner", "discount"), REFERENCE)
def test_the_papers_graph(outer, inner, discount, method):
    for rate, expected in zip(RATES, REFERENCE[outer, inner, discount], strict=True):
        solution = solve(paper_graph(outer, inner), rate, discount=discount, method=method)
        assert solution.converged
        assert expected is None or solution.expected_cost == pytest.approx(expected, abs=1e-6)


def test_rate_0_is_dijkstra(graphs):
    for graph in graphs:
        solution, (_, distance) = solve(graph), admissible_network(graph)
        assert solution.values == pytest.approx(by_state(graph, distance))
        assert solution.shortest_cost == pytest.approx(solution.expected_cost)
        assert solution.arrives == (graph.start in distance) == bool(solution.route)


def test_rate_1_is_the_first_passage_cost_of_a_random_walk(graphs):
    for graph in graphs:
        network, _ = admissible_network(graph)
        moves = nx.to_numpy_array(network, weight=None)
        chances = moves / np.maximum(moves.sum(1), 1)[:, None]
        step = (chances * nx.to_numpy_array(network)).sum(1)
        costs = dict(zip(network, np.linalg.solve(np.eye(len(step)) - chances, step), strict=True))
        assert solve(graph, 1).values == pytest.approx(by_state(graph, costs), abs=1e-9)


def test_values_solve_the_optimality_equations(graphs):
    for graph in graphs[:12]:
        solution, (network, _) = solve(graph, 0.45), admissible_network(graph)
        for state, edges in network.adjacency():
            if costs := [edge["weight"] + solution.values[to] for to, edge in edges.items()]:
                least = least_expectation(costs, 0.45 * math.log(len(costs)))
                assert solution.values[state] == pytest.approx(least, abs=1e-8)


def test_cost_never_falls_as_the_rate_rises_and_the_policy_arrives(graphs):
    for graph in graphs:
        solutions = [solve(graph, rate) for rate in RATES]
        for lower, higher in itertools.pairwise(solutions):
            assert higher.converged
            assert higher.arrives == math.isfinite(graph.optimum)
            assert (higher.values >= lower.values - 1e-9).all()


def test_each_state_has_its_own_entropy_unless_its_best_actions_tie(graphs):
    dice = np.random.default_rng(0)
    for graph in graphs:
        rates = dice.choice([0, 0.2, 0.5, 0.8, 1], graph.states)
        solution, (network, _) = solve(graph, rates), admissible_network(graph)
        assert solution.arrives == math.isfinite(graph.optimum)
        for state, edges in network.adjacency():
            costs = np.array([edge["weight"] + solution.values[to] for to, edge in edges.items()])
            if len(costs):
                ties = (costs <= costs.min() + 1e-9).sum()
                asked, achieved = rates[state] * math.log(len(costs)), solution.entropy[state]
                assert asked - 1e-9 <= achieved <= max(asked, math.log(ties)) + 1e-9


@pytest.mark.parametrize("scale", [1e-8, 1e-3, 1e8])
@pytest.mark.parametrize("costs", ["real", "tied", "free"])
def test_values_scale_with_the_costs(sparse_graph, costs, scale):
    for seed, rate in itertools.product(range(20), (0, 0.3, 0.9)):
        plain, scaled = (solve(sparse_graph(seed, costs, factor), rate) for factor in (1, scale))
        assert scaled.converged
        assert scaled.values / scale == pytest.approx(plain.values, rel=1e-8, abs=1e-10)


def test_values_never_rise_from_the_first_initialisation(graphs):
    checked = 0
    for graph in graphs:
        steps = list(itertools.islice(iterate(graph, 0.6, method="from-policy"), 30))
        assert [step.sweeps for step in steps] == list(range(len(steps)))
        for before, after in itertools.pairwise(steps):
            assert (after.values <= before.values * (1 + 1e-9) + 1e-12).all()
            checked += 1
    assert checked > 100


def test_the_papers_iteration_agrees_or_says_that_it_failed(graphs):
    agreed = 0
    for graph, method, rate in itertools.product(graphs, METHODS[1:], (0, 0.4)):
        if (solution := solve(graph, rate, method=method, sweeps=2000)).converged:
            assert solution.values == pytest.approx(solve(graph, rate).values, rel=1e-7, abs=1e-8)
            agreed += 1
    assert agreed > 50


def test_the_limits_of_the_two_initialisations():
    edges = [("s", "a", 1), ("a", "b", 0), ("a", "t", 5)]
    graph = Graph.from_edges(edges, start="s", targets=["t"])
    assert "never arrives" in solve(graph, method="from-policy").failure
    assert "too low" in solve(graph, method="from-zero").failure
    assert (solve(graph).expected_cost, solve(graph).arrives) == (6, True)


def test_a_sweep_limit_gives_that_step_of_the_iteration():
    steps = list(iterate(paper_graph(), 0.3))
    assert not steps[0].values.any()
    assert [step.converged for step in steps] == [False] * (len(steps) - 1) + [True]
    stopped = solve(paper_graph(), 0.3, method="from-zero", sweeps=3)
    assert stopped.failure == "not converged after 3 sweeps"
    assert (stopped.values == steps[3].values).all()
    assert (stopped.policy == steps[3].policy).all()


def test_a_cost_past_computing_is_reported():
    """At a high rate, most moves undo all progress: the cost grows exponentially."""
    edges = [(node, node + 1, 1) for node in range(60)]
    edges += [(node, back, 1) for node in range(5, 60) for back in range(1, 5)]
    graph = Graph.from_edges(edges, start=0, targets=[60], directed=True)
    assert "too large" in solve(graph, 0.95).failure
    assert solve(graph, 0.05).converged


def test_rates_and_entropies_by_place():
    edges = [("s", "t", 1), ("s", "a", 1), ("a", "t", 2)]
    graph = Graph.from_edges(edges, start="s", targets=["t"])
    asked = entropy([0.75, 0.25])
    for how in {"entropy": {"s": asked}}, {"rates": {"s": asked / math.log(2)}}, {"entropy": asked}:
        assert solve(graph, **how).chances("s") == pytest.approx({"t": 0.75, "a": 0.25})
        assert solve(graph, **how).value("s") == pytest.approx(1.5)


@pytest.mark.parametrize("dial", ["origin", "destination"])
def test_the_backward_pass_equals_iteration_on_the_same_acyclic_graph(graphs, dial):
    for graph in filter(lambda graph: graph.optimum < math.inf, graphs):
        solution, world = solve(graph, 0.5, dial=dial), graph.dynamics
        kept = (part[solution.admissible] for part in (world.origin, world.successor, world.cost))
        edges = list(zip(*kept, strict=True))
        assert nx.is_directed_acyclic_graph(nx.DiGraph(edge[:2] for edge in edges))
        acyclic = Graph.from_edges(
            edges, start=0, targets=graph.targets, directed=True, nodes=graph.names
        )
        assert solution.values == pytest.approx(solve(acyclic, 0.5, method="from-zero").values)
        assert (solution.sweeps, solution.arrives) == (1, True)
        assert solve(graph, dial=dial).expected_cost == pytest.approx(graph.optimum)
        assert ((solution.admissible ^ solution.pruned) == solve(graph).admissible).all()


def test_dials_two_orders_keep_different_edges():
    edges = [("s", "t", 2), ("s", "a", 1), ("a", "t", 5), ("s", "b", 5), ("b", "t", 1)]
    graph = Graph.from_edges(edges, start="s", targets=["t"])
    assert solve(graph, 1, dial="origin").chances("s") == {"t": 0.5, "a": 0.5}
    assert solve(graph, 1, dial="destination").chances("s") == {"t": 0.5, "b": 0.5}


def test_discounting_needs_no_target():
    graph = Graph.from_edges([("a", "b", 1), ("b", "a", 3)], start="a", targets=[], directed=True)
    solution = solve(graph, 0.3, discount=0.5)
    assert solution.expected_cost == pytest.approx((1 + 0.5 * 3) / (1 - 0.25))
    assert (solution.shortest_cost, solution.arrives) == (math.inf, False)
    assert np.isnan(solution.traffic).all()
    assert solve(graph, 0.3).expected_cost == math.inf


def test_discounted_methods_agree(graphs):
    for graph, rate in itertools.product(graphs, (0, 0.5)):
        fastest, swept = (solve(graph, rate, discount=0.8, method=m) for m in METHODS[::2])
        assert fastest.converged
        assert math.isfinite(fastest.expected_cost)
        assert fastest.values == pytest.approx(swept.values, abs=1e-8)


@pytest.mark.parametrize("name", ["maze:7", "perfect:2", "rooms:3", "roads:4"])
@pytest.mark.parametrize("rate", [0.3, 0.9])
def test_larger_worlds(name, rate):
    world = load_world(name)
    assert solve(world, rate).values == pytest.approx(solve(world, rate, method="from-zero").values)


def test_in_a_maze_no_action_bumps_falls_or_goes_home():
    maze = paper_maze(1)
    taken, world = solve(maze, 1).policy > 0, maze.dynamics
    arrivals = world.successor[taken]
    assert (arrivals != world.origin[taken]).all()
    assert (arrivals != maze.start).all()
    assert not maze.surface[arrivals].any()


def test_a_start_that_is_a_target():
    solution = solve(Maze.empty(1, 1), 0.5)
    assert (solution.expected_cost, solution.route, solution.arrives) == (0, [(1, 1)], True)
    assert not solution.traffic.any()


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ({"rate": 30}, "rate must be from 0 to 1, not 30"),
        ({"rate": math.nan}, "rate must be from 0 to 1"),
        ({"rate": [0.1, 0.2]}, "one for each state"),
        ({"rates": {"15": 0.2}}, "unknown node '15'"),
        ({"entropy": -1}, "entropy must be at least 0"),
        ({"discount": 0}, "discount must be above 0"),
        ({"dial": "orign"}, "did you mean 'origin'"),
        ({"method": "paper"}, "unknown method"),
    ],
)
def test_bad_input(how, message):
    with pytest.raises(InputError, match=message):
        solve(paper_graph(), **how)
