"""A table with a row for each cell, which says which of its sides are open, as pyamaze saves."""

import re
from dataclasses import replace

import numpy as np

from engine.errors import InputError
from engine.formats.mazes.micromouse import fenced
from engine.formats.mazes.rows import symbol_of
from engine.formats.reading import Reading, unmarked_ends
from engine.formats.table import Table, trimmed
from engine.worlds.maze import Maze, check_size

HEADER = re.compile(r"^\W*cell(\W+[EWNS]){4}\W*$", re.I | re.M)
_ROW = re.compile(r"\(? *([1-9]\d{0,8})\D+([1-9]\d{0,8}) *\)?((?: [01]){4})")


def read_openings(table: Table) -> Reading[Maze]:
    """A cell is (row, column), from 1. The outer wall shows whether 1 is an opening or a wall."""
    headers = [each for each in table.head if HEADER.fullmatch(" ".join(each[1]))]
    if not headers:
        raise InputError("no line is the header cell,E,W,N,S")
    top, header = headers[0]
    cells: dict[tuple[int, int], list[str]] = {}
    for line, row in table.rows(top + 1):
        if not (match := _ROW.fullmatch(" ".join(map(symbol_of, trimmed(row))))):
            raise InputError(f"line {line}: expected (row, column), and 0 or 1 for each side")
        cells[int(match[1]), int(match[2])] = match[3].split()
    if not cells:
        raise InputError(f"line {top}: there are no cells under the header")
    height, width = map(max, zip(*cells, strict=True))
    check_size(width, height)
    try:
        bits = [cells[row + 1, column + 1] for row, column in np.ndindex(height, width)]
    except KeyError as error:
        raise InputError(f"no line gives the cell {error.args[0]}") from None
    ones = np.moveaxis(np.reshape(bits, (height, width, 4)) == "1", 2, 0)
    side = dict(zip("".join(header[-4:]).upper(), ones, strict=True))
    if len(side) < 4:
        raise InputError(f"line {top}: the header needs each of E, W, N and S")
    is_wall = bool(np.append(side["N"][0], side["W"][:, 0]).mean() > 0.5)
    east, south = side["E"] == is_wall, side["S"] == is_wall
    if (side["E"][:, :-1] != side["W"][:, 1:]).any() or (side["S"][:-1] != side["N"][1:]).any():
        raise InputError("its cells disagree on the walls between them; is a cell (row, column)?")
    maze = fenced(replace(Maze.empty(width, height), targets=()), east, south)
    doubts = unmarked_ends(has_start=False, has_targets=False, place="COLUMN,ROW")
    notes = f"1 is {'a wall' if is_wall else 'an opening'}", "each step costs 1"
    return Reading(maze, doubts, notes)
