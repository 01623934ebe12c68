"""Numbered deep seas, after bsuite (Osband et al.): one way in 2 ** depth finds the treasure."""

from dataclasses import replace

import numpy as np

from engine.compiled import Rng
from engine.errors import InputError
from engine.mdp.dynamics import frozen
from engine.worlds.table import Table

MAX_DEPTH = 200
_EFFORT = 0.01  # what going right costs, over a whole dive


def deep_sea(number: int = 1, depth: int = 10) -> Table:
    """Each move sinks by a row. The number decides, for each cell, whether a or b goes right."""
    if not 2 <= depth <= MAX_DEPTH:
        raise InputError(f"a deep sea is from 2 to {MAX_DEPTH} deep")
    rng, rows = Rng(number, "deep sea"), []
    cells = [(column, row) for row in range(1, depth + 1) for column in range(1, row + 1)]
    for column, row in cells:
        left = f"{max(column - 1, 1)},{row + 1}" if row < depth else "seabed"
        right = f"{column + 1},{row + 1}" if row < depth else "seabed"
        moves = [(left, 0.0), (right, -_EFFORT / depth)]
        if column == depth:
            moves[1] = "treasure", 1 - _EFFORT / depth
        for action, (ahead, reward) in zip("ab", moves[:: -1 if rng.below(2) else 1], strict=True):
            rows.append((f"{column},{row}", action, ahead, 1, reward))
    names = [*(f"{column},{row}" for column, row in cells), "seabed", "treasure"]
    positions = np.array([*cells, (depth / 2, depth + 2), (depth, depth + 2)], np.float64)
    table = Table.from_transitions(rows, targets=["treasure"], states=names)
    return replace(table, given_positions=frozen(positions), stream=number - 1)
