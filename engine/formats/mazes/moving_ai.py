"""Moving AI benchmark maps. Their published lengths use 8 moves, which is the default."""

import re
from dataclasses import replace

from engine.errors import InputError
from engine.formats.choices import Legend
from engine.formats.mazes.grid import grid_of_rows
from engine.formats.mazes.legend import parsed_legend
from engine.formats.mazes.text import maze_of_grid
from engine.formats.reading import Reading
from engine.worlds.maze import Maze, check_size

KIND = re.compile(r"^[ \t]*type[ \t]+(\S+)\s+(?=(?:height|width)\b)", re.M | re.I)
_SIZE = re.compile(r"(?:(?:height\s+(\d{1,9})|width\s+(\d{1,9}))\s+){2}map[ \t]*$", re.M | re.I)
_TERRAIN = ".GS@OTW"
_LEGEND = dict.fromkeys(".GS", "floor") | dict.fromkeys("@OTW", "wall")


def read_moving_ai(text: str, legend: Legend | None = None) -> Reading[Maze]:
    if not (kind := KIND.search(text)):
        raise InputError("expected the lines type octile, height N, width N and map")
    line = text.count("\n", 0, kind.start()) + 1
    if kind[1].casefold() != "octile":
        raise InputError(f"line {line}: Wanderlab reads maps of type octile, not {kind[1]}")
    size = _SIZE.match(text, kind.end())
    if not size or not all(size.groups()):
        raise InputError(f"line {line + 1}: expected the lines height N, width N and map")
    height, width = map(int, size.groups())
    check_size(width, height)
    line = text.count("\n", 0, size.end()) + 1
    lines = enumerate(text[size.end() :].upper().split("\n"), line)
    rows = [(number, row) for number, written in lines if (row := written.strip())]
    for number, row in rows:
        if strange := row.strip(_TERRAIN):
            raise InputError(f"line {number}: {strange[0]!r} is none of the terrains {_TERRAIN}")
        if len(row) != width:
            raise InputError(f"line {number}: {len(row)} cells, where the width is {width}")
    if len(rows) != height:
        last = rows[-1][0] if rows else line
        raise InputError(f"line {last}: {len(rows)} rows, where the height is {height}")
    reading = maze_of_grid(grid_of_rows(rows), _LEGEND | parsed_legend(legend))
    return replace(reading, world=replace(reading.world, moves=8))
