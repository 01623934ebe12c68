"""Numbered road networks. All geometry is in whole numbers, so it is the same on every platform."""

import math
from dataclasses import replace

import numpy as np

from engine.compiled import IntGrid, Rng, entry, inline, kernel
from engine.errors import InputError
from engine.worlds.graph import Graph

MAX_TOWNS = 1_000_000
_PLOT, _SPREAD = 100, 76  # each town lies somewhere in the first 76×76 of its own square plot
_REACH = 2  # in plots: no edge of the towns' minimum spanning tree is longer
_SIDE_ROAD_SHARE = 0.55
_DETOUR = 0.4  # a road is up to this much longer than the straight line


def road_graph(number: int = 1, nodes: int = 40) -> Graph:
    """Scattered towns, joined by roads that never cross, from the top left to the far corner."""
    if not 2 <= nodes <= MAX_TOWNS:
        raise InputError(f"a road network has from 2 to {MAX_TOWNS:,} nodes")
    towns, roads = _build(Rng(number, "roads"), nodes, math.isqrt(nodes * 3 // 2) + 1)
    names = list(map(str, range(1, nodes + 1)))
    tails, heads, costs = roads.T
    graph = Graph.from_arrays(names, tails, heads, costs, False, towns / 10)
    return replace(graph, targets=(1 + int(towns[1:].sum(axis=1).argmax()),), stream=number - 1)


@entry
def _build(rng: Rng, nodes: int, columns: int) -> tuple[IntGrid, IntGrid]:
    """The towns' x and y, and the roads' ends and costs.

    The relative neighbourhood graph joins all towns. Side roads come from the rest of the Gabriel
    graph, which is planar.
    """
    towns = np.empty((nodes, 2), np.int32)
    for town in range(nodes):
        towns[town, 0] = town % columns * _PLOT + rng.below(_SPREAD)
        towns[town, 1] = town // columns * _PLOT + rng.below(_SPREAD)
    roads, count = np.empty((3 * nodes, 3), np.int32), 0
    near = np.empty((2 * _REACH + 1) ** 2, np.int64)
    for town in range(nodes):
        row, column, found = town // columns, town % columns, 0
        for y in range(max(row - _REACH, 0), row + _REACH + 1):
            for x in range(max(column - _REACH, 0), min(column + _REACH + 1, columns)):
                if town != y * columns + x < nodes:
                    near[found] = y * columns + x
                    found += 1
        for other in near[:found]:
            span = _squared(towns, town, other)
            if other < town or span > (_REACH * _PLOT) ** 2:
                continue
            main, possible = True, True
            for third in near[:found]:
                if third != other:
                    one, two = _squared(towns, town, third), _squared(towns, other, third)
                    main &= max(one, two) >= span
                    possible &= one + two > span
            if main or (possible and rng.uniform() < _SIDE_ROAD_SHARE):
                roads[count, 0], roads[count, 1] = town, other
                roads[count, 2] = math.ceil(math.sqrt(span) * (1 + _DETOUR * rng.uniform()) / 10)
                count += 1
    return towns, roads[:count]


@kernel
@inline
def _squared(towns: IntGrid, town: int, other: int) -> int:
    across, down = towns[town, 0] - towns[other, 0], towns[town, 1] - towns[other, 1]
    return int(across * across + down * down)
