import random

import networkx as nx
import numpy as np
import pytest

from engine import Graph, Outcome


@pytest.fixture
def true_cost():
    """The cheapest cost from the start to a target, by networkx."""

    def cost(world):
        moves, graph = world.dynamics, nx.MultiDiGraph()
        graph.add_nodes_from(range(world.states))
        for action in np.flatnonzero(
            moves.present & (moves.ending[moves.origin] == Outcome.ONGOING)
        ):
            graph.add_edge(moves.origin[action], moves.successor[action], weight=moves.cost[action])
        lengths = nx.single_source_dijkstra_path_length(graph, world.start)
        return min((lengths.get(target, np.inf) for target in world.targets), default=np.inf)

    return cost


@pytest.fixture
def random_graph():
    """A graph with loops, dead ends and, unless said, edges of no cost."""

    def make(seed, nodes=12, costs=(0, 0, 0.1, 0.2, 0.3, 1, 2.5, 7)):
        draw = random.Random(seed)
        edges = [
            (draw.randrange(nodes), draw.randrange(nodes), draw.choice(costs))
            for _ in range(draw.randint(nodes, 3 * nodes))
        ]
        return Graph.from_edges(
            edges, start=0, targets=[nodes - 1], directed=seed % 2 == 0, nodes=range(nodes)
        )

    return make


COSTS = {
    "real": lambda dice, count: dice.uniform(0.1, 5, count),
    "tied": lambda dice, count: dice.integers(1, 4, count),
    "free": lambda dice, count: dice.uniform(0, 5, count) * (dice.random(count) < 0.5),
}


def _sparse_graph(seed, costs="real", scale=1.0):
    """Sparse enough for dead ends, loops and targets that cannot be reached."""
    dice = np.random.default_rng(seed)
    nodes = int(dice.integers(3, 16))
    count = int(dice.integers(nodes, 4 * nodes))
    tails, heads = dice.integers(0, nodes, (2, count))
    names = [str(node) for node in range(nodes)]
    graph = Graph.from_arrays(names, tails, heads, scale * COSTS[costs](dice, count), seed % 2 == 0)
    return graph.with_ends(0, dice.integers(1, nodes, dice.integers(1, 3)).tolist())


@pytest.fixture
def sparse_graph():
    return _sparse_graph


@pytest.fixture(params=COSTS)
def graphs(request):
    return [_sparse_graph(seed, request.param) for seed in range(40)]
