"""Positions for a graph that came without any."""

import math

import numpy as np

from engine.compiled import Flags, FloatGrid, Ints, Rng
from engine.worlds.positions.stress import place_components

_WORK = 150_000_000  # pulls of one node on another, which take about a second
_MARGIN = 1.0  # between components
_ASPECT = 1.5
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_FILL_ROUNDS = 20


def lay_out(nodes: int, tails: Ints, heads: Ints) -> FloatGrid:
    """The same graph gives the same picture. Components stand in rows."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    proper = tails != heads
    ends = np.append(tails[proper], heads[proper]), np.append(heads[proper], tails[proper])
    links = csr_array((np.ones(len(ends[0]), np.float32), ends), shape=(nodes, nodes))
    _, component = connected_components(links, directed=False)
    order = np.argsort(component, kind="stable")
    links = links[order][:, order]
    sizes = np.bincount(component)
    bounds = np.append(0, sizes.cumsum()).astype(np.int32)
    pivots = min(max(math.isqrt(_WORK // nodes), 10), 300)
    rounds = min(max(_WORK // (nodes * pivots + links.nnz), 8), 150)
    arcs = links.indptr.astype(np.int32), links.indices.astype(np.int32)
    placed = place_components(Rng(0, "layout"), bounds, *arcs, pivots, rounds)
    low = np.minimum.reduceat(placed, bounds[:-1])
    boxes = np.maximum.reduceat(placed, bounds[:-1]) - low + _MARGIN
    positions = np.empty((nodes, 2))
    positions[order] = placed + (_shelved(boxes) - low).repeat(sizes, axis=0)
    return positions


def _shelved(boxes: FloatGrid) -> FloatGrid:
    """The top left corners of boxes packed in rows, the tallest first."""
    width = max(boxes[:, 0].max(), math.sqrt(_ASPECT * boxes.prod(axis=1).sum()))
    order = np.argsort(-boxes[:, 1], kind="stable")
    x = y = below = 0.0
    corners = []
    for across, down in zip(*boxes[order].T.tolist(), strict=True):
        if x + across > width:
            x, y = 0.0, below
        corners.append((x, y))
        x, below = x + across, max(below, y + down)
    return np.array(corners)[order.argsort()]


def fill_in(positions: FloatGrid, known: Flags, tails: Ints, heads: Ints) -> FloatGrid:
    """Put each node whose position is not known beside those of its neighbours."""
    if known.all():
        return positions
    positions, known = np.where(known[:, None], positions, 0.0), known.copy()
    low, span = positions[known].min(axis=0), np.ptp(positions[known], axis=0)
    step = 0.3 * span.max() / np.sqrt(len(known))
    turns = np.arange(len(known)) * _GOLDEN_ANGLE
    aside = step * np.column_stack([np.cos(turns), np.sin(turns)])
    origins, ends = np.append(tails, heads), np.append(heads, tails)
    for _ in range(_FILL_ROUNDS):
        origins, ends = origins[~known[ends]], ends[~known[ends]]
        leads = known[origins]
        np.add.at(positions, ends[leads], positions[origins[leads]])
        placed, counts = np.unique(ends[leads], return_counts=True)
        positions[placed] = positions[placed] / counts[:, None] + aside[placed]
        known[placed] = True
    rest = np.flatnonzero(~known)  # in rows under the map
    rows, columns = np.divmod(np.arange(len(rest)), int(span[0] / step) + 1)
    positions[rest] = low + np.column_stack([columns * step, span[1] + (rows + 2) * step])
    return positions
