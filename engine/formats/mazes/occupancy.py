"""A maze as a grid of numbers, in which 1 is a wall and 0 is free."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError
from engine.formats.choices import Reading
from engine.formats.mazes.text import maze_of_rows
from engine.formats.table import Table, trimmed
from engine.worlds.maze import Maze, check_size

_BIT = re.compile(r"[01](\.0*(e\+00)?)?")
_SYMBOLS = str.maketrans("01", ".#")


def read_occupancy(table: Table) -> Reading[Maze] | None:
    """None unless the table has only 0 and 1, and is unlike an edge list or a graph's matrix."""
    first = table.head[0][1]
    packed = len(first) == 1 and not first[0].strip("01")  # 0110, with no separator
    if not packed and not (len(first) > 3 and all(_BIT.fullmatch(cell) for cell in first)):
        return None
    rows = []
    for line, row in table.rows():
        cells = list(row[0].strip()) if packed else trimmed(row)
        if not all(map(_BIT.fullmatch, set(cells))):
            return None
        rows.append((line, "".join(cell[0] for cell in cells).translate(_SYMBOLS)))
        check_size(len(cells), len(rows))
    if not packed and all(len(row) == len(rows) for _, row in rows):
        walls = np.array([np.frombuffer(row.encode(), np.uint8) for _, row in rows]) == ord("#")
        boxed = walls[0].all() and walls[-1].all()
        if not walls.diagonal().any() or ((walls == walls.T).all() and not boxed):
            return None
    return maze_of_rows(rows)


def maze_of_grid(grid: NDArray[Any]) -> Reading[Maze]:
    """From rows and columns of 0 and 1, or of the symbols of maze text."""
    if grid.ndim != 2:
        raise InputError(f"a maze needs rows and columns, not an array of shape {grid.shape}")
    check_size(grid.shape[1], grid.shape[0])
    if grid.dtype.kind not in "SU":
        if not ((grid == 0) | (grid == 1)).all():
            raise InputError("a maze of numbers has 1 for a wall and 0 for a free cell")
        grid = np.where(grid == 1, "#", ".")
    rows = grid.astype(str).tolist()
    return maze_of_rows([(number, "".join(row).upper()) for number, row in enumerate(rows, 1)])
