"""Worlds from Python's own mazes and graphs: NumPy arrays and NetworkX graphs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.errors import InputError
from engine.formats.choices import Choices, Legend
from engine.formats.graphs.matrix import ENTRIES, matrix_direction
from engine.formats.graphs.network import Network, check_edge_count
from engine.formats.mazes.grid import grid_of_array
from engine.formats.mazes.text import maze_of_grid
from engine.worlds.edit import Place
from engine.worlds.graph import Graph
from engine.worlds.maze import Maze


def maze_from_array(
    cells: ArrayLike,
    *,
    start: Place | None = None,
    targets: Sequence[Place] | None = None,
    moves: int = 4,
    legend: Legend | None = None,
) -> Maze:
    """From rows in which 1 or True is a wall, or rows of symbols such as FrozenLake's `desc`.

    `legend` explains other symbols. As everywhere, a cell is (column, row) and counts from 1.
    """
    grid = _array(cells)
    if grid.ndim == 1 and grid.dtype.kind in "SU":
        grid = _array([list(row) for row in grid.astype(str)])
    return Choices(start, targets, moves).settle(maze_of_grid(grid_of_array(grid), legend))


def graph_from_matrix(
    costs: Any,
    *,
    start: Place | None = None,
    targets: Sequence[Place] | None = None,
    names: Sequence[object] | None = None,
    directed: bool | None = None,
) -> Graph:
    """From a square array, dense or sparse, in which 0, -1, NaN and infinity mean no edge.

    Unless they have `names`, nodes are numbered from 0.
    """
    sparse = hasattr(costs, "tocoo")
    matrix = costs.tocoo() if sparse else _array(costs)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or matrix.dtype.kind not in "biuf":
        raise InputError("a graph's matrix must be square, and hold numbers")
    size = matrix.shape[0]
    values = matrix.data if sparse else matrix
    present = (values != 0) & (values != -1) & (values < np.inf)
    check_edge_count(int(present.sum()))
    tails, heads = (matrix.row[present], matrix.col[present]) if sparse else np.nonzero(present)
    network = Network(lambda edge: f"at [{tails[edge]}, {heads[edge]}]")
    for name in range(size) if names is None else names:
        network.add_node(str(name), {})
    if len(network.numbers) != size or (names is not None and len(names) != size):
        raise InputError(f"the matrix needs {size} different names")
    network.ends.frombytes(np.column_stack([tails, heads]).astype(np.intc).tobytes())
    network.marks.extend(range(len(tails)))
    network.attributes[ENTRIES], network.by_place = values[present].tolist(), ENTRIES
    network.directed = matrix_direction(network)
    choices = Choices(start, targets, directed=directed)
    return choices.settle(network.reading(choices))


def graph_from_networkx(
    graph: Any,
    *,
    start: Any = None,
    targets: Sequence[Any] | None = None,
    cost: str | None = None,
) -> Graph:
    """Each node is named `str(node)`. `cost` names the edges' attribute, if it is no usual one."""
    from engine.formats.graphs.via_networkx import network_of

    network = network_of(graph)
    if cost is not None and (lacking := [e for *e, c in graph.edges(data=cost) if c is None]):
        raise InputError("the edge from {!r} to {!r} has no {!r}".format(*lacking[0], cost))
    network.nodes["label"] = network.nodes["name"] = {}
    choices = Choices(
        None if start is None else str(start),
        targets if targets is None or isinstance(targets, str) else list(map(str, targets)),
        cost=None if cost is None else str(cost),
    )
    return choices.settle(network.reading(choices))


def _array(rows: ArrayLike) -> Any:
    try:
        return np.asarray(rows)
    except ValueError:
        raise InputError("the rows differ in length") from None
