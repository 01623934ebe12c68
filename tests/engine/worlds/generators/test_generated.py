"""The numbered families, and the layout of graphs."""

import itertools
import math

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import pdist

from engine import load_world
from engine.worlds.positions.layout import lay_out
from engine.worlds.world import WALL

SIZES = "2", "2x9", "13x3", "16", "41x30"


def passages(world):
    """The free states, joined where a move leads from one to another."""
    graph = nx.Graph()
    graph.add_nodes_from(np.flatnonzero(world.ground != WALL).tolist())
    moves = zip(world.dynamics.origin.tolist(), world.dynamics.successor.tolist(), strict=True)
    graph.add_edges_from((a, b) for a, b in moves if a != b and a in graph)
    return graph


def crossings(positions, edges):
    def side(a, b, c):
        (x, y), (u, v) = positions[b] - positions[a], positions[c] - positions[a]
        return x * v - y * u

    return sum(
        side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0
        for (a, b), (c, d) in itertools.combinations(edges, 2)
    )


def laid_out(graph):
    graph = nx.convert_node_labels_to_integers(graph)
    edges = np.array(graph.edges, np.int32).reshape(-1, 2)
    return lay_out(len(graph), *edges.T), edges


@pytest.mark.parametrize(("number", "size"), list(itertools.product([1, 2, 3], SIZES)))
def test_mazes_keep_their_promises(number, size):
    perfect, braided, rooms = (
        passages(load_world(f"{family}:{number}@{size}"))
        for family in ("perfect", "braided", "rooms")
    )
    assert nx.is_tree(perfect)
    assert nx.is_connected(braided)
    assert min(degree for _, degree in braided.degree) >= 2
    assert nx.is_connected(rooms)


@pytest.mark.parametrize("nodes", [2, 3, 7, 40, 101])
def test_roads_join_all_towns_and_never_cross(nodes):
    for number in 1, 2, 3:
        roads = load_world(f"roads:{number}@{nodes}")
        lengths = np.hypot(*(roads.positions[roads.tails] - roads.positions[roads.heads]).T)
        assert nx.is_connected(passages(roads))
        assert crossings(roads.positions, zip(roads.tails, roads.heads, strict=True)) == 0
        assert ((lengths <= roads.costs + 1e-9) & (roads.costs <= 1.4 * lengths + 1)).all()
        apart = math.dist(*roads.positions[[roads.start, *roads.targets]])
        assert apart > 0.6 * pdist(roads.positions).max()


def test_a_number_always_means_the_same_world():
    names = "perfect:7", "braided:7", "rooms:7", "roads:7", "empty@5x3"
    assert [load_world(name).optimum for name in names] == [140, 26, 66, 117, 6]


@pytest.mark.parametrize(
    "graph", [nx.grid_2d_graph(5, 7), nx.cycle_graph(12), nx.balanced_tree(2, 3), nx.path_graph(9)]
)
def test_a_plain_graph_is_drawn_without_crossings(graph):
    positions, edges = laid_out(graph)
    assert crossings(positions, edges) == 0
    assert np.array_equal(positions, laid_out(graph)[0])


@pytest.mark.parametrize(
    "graph",
    [
        nx.star_graph(150),
        nx.complete_graph(30),
        nx.empty_graph(5),
        nx.gnm_random_graph(200, 120, seed=1),
        nx.MultiDiGraph([(0, 0), (0, 1), (1, 0), (2, 2)]),
    ],
)
def test_nodes_never_overlap(graph):
    assert pdist(laid_out(graph)[0]).min() > 0.45
