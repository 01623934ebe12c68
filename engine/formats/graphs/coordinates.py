"""Positions of nodes, from the attributes that files give them."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from engine.compiled import FloatGrid, Floats, Ints
from engine.worlds.positions.layout import fill_in

_DEGREES = (("longitude", "latitude"), ("lon", "lat"), ("lng", "lat"), ("long", "lat"))
_DRAWN = ("left", "top")  # from a drawing program, whose y already runs down
_AXES = (*_DEGREES, ("x", "y"), _DRAWN)
_PAIRS = ("pos", "position", "coords", "coordinates")
POSITION_KEYS = frozenset({*(key for keys in _AXES for key in keys), *_PAIRS})
_FARTHEST = 1e15


def read_positions(
    attributes: Mapping[str, Mapping[int, Any]],
    nodes: int,
    tails: Ints,
    heads: Ints,
    *,
    degrees: bool,
) -> FloatGrid | None:
    """With y down. None unless most nodes have one; the others go beside their neighbours."""
    sources = {keys: [attributes.get(key, {}) for key in keys] for keys in _AXES}
    for key in _PAIRS:
        pairs = {node: _pair(value) for node, value in attributes.get(key, {}).items()}
        sources[key, key] = [{node: pair[axis] for node, pair in pairs.items()} for axis in (0, 1)]
    for keys, axes in sources.items():
        if not all(axes):
            continue
        positions = np.column_stack([_axis(values, nodes) for values in axes])
        known = np.abs(positions).max(axis=1) <= _FARTHEST
        if 2 * known.sum() <= nodes or (nodes > 1 and not np.ptp(positions[known], axis=0).any()):
            continue
        if (degrees or keys in _DEGREES) and np.abs(positions[known, 1]).max() < 90:
            positions[:, 0] *= np.cos(np.radians(positions[known, 1].mean()))
        if keys != _DRAWN:
            positions[:, 1] = 0 - positions[:, 1]
        return fill_in(positions, known, tails, heads)
    return None


def _pair(value: Any) -> list[Any]:
    parts = re.findall(r"[^\s,;()\[\]!]+", value) if isinstance(value, str) else np.ravel(value)
    return [*parts[:2], "", ""]


def _axis(values: Mapping[int, Any], nodes: int) -> Floats:
    axis = np.full(nodes, np.nan)
    axis[list(values)] = list(map(_number, values.values()))
    return axis


def _number(value: Any) -> float:
    try:
        return float(value.replace(",", ".") if isinstance(value, str) else value)
    except (ValueError, TypeError, OverflowError):
        return np.nan
