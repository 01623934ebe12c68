"""Our maze text, of which FrozenLake's is a subset: one character to a cell."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.errors import InputError
from engine.formats.choices import Reading
from engine.mdp.dynamics import frozen
from engine.worlds.maze import Maze
from engine.worlds.world import FREE, PIT, WALL

SYMBOLS = "SGH#.F123456789"
_LEGEND = "S start, G target, H trap, # wall, . or F free, 2-9 a cost"
_PACKING = " \t\xa0\"',;[]"  # around the rows of a Python list or a spreadsheet
_SPACED = re.compile(r"[^\s,;](?:(?:[,;\t] ?| )[^\s,;])++")
_LISTED = re.compile(r"(?<=[SFHG]{2})['\"], ?['\"](?=[SFHG]{2})")  # FrozenLake's, on one line
_WITHOUT_CELLS = str.maketrans(dict.fromkeys(f"{SYMBOLS}0 "))


def read_maze_text(text: str, *, needs_start: bool = True) -> Maze:
    reading = maze_of_rows(maze_rows(text))
    if needs_start and not reading.has_start:
        raise InputError("the maze has no start (S)")
    return reading.world


def is_maze_text(head: str) -> bool:
    """Whether these lines look like a maze, perhaps a faulty one, and not like a table."""
    rows = _written_rows(head)[:100]
    if not any(row.strip("01") for _, row in rows):  # a grid of numbers, if anything
        return False
    spaced = all(_SPACED.fullmatch(row) for _, row in rows)
    cells = [row for _, row in maze_rows(head)[:100]]
    if spaced:  # S,G,5 is an edge
        marks = set("".join(cells))
        wide = len(cells[0]) > 3 and bool(marks & set("SG"))
        return all(map(_is_drawn, cells)) and (wide or bool(marks & set("#.")))
    whole = [re.fullmatch(r"[^\s,;|]+|#[^\t,;]*#|[ SGH#.]+", row) for _, row in rows]
    return 2 * sum(map(bool, whole)) > len(rows) and any(map(_is_drawn, cells))


def maze_rows(text: str) -> list[tuple[int, str]]:
    """The symbols of each row, with the number of its line."""
    rows = _written_rows(text)
    if all(_SPACED.fullmatch(row) for _, row in rows):
        return [(number, re.sub(r"[\s,;]", "", row)) for number, row in rows]
    return [(number, row.replace(" ", ".")) for number, row in rows]


def maze_of_rows(rows: Sequence[tuple[int, str]]) -> Reading[Maze]:
    """From rows of symbols, each with the number of its line."""
    if not rows:
        raise InputError("the maze is empty")
    width = len(rows[0][1])
    field = Maze.empty(width, len(rows))
    for number, row in rows:
        if strange := row.strip(SYMBOLS):
            raise InputError(f"line {number}: {strange[0]!r} is not a cell ({_LEGEND})")
        if len(row) != width:
            raise InputError(f"line {number}: {len(row)} cells, where the first row has {width}")
    cells = np.frombuffer("".join(row for _, row in rows).encode(), np.uint8)
    starts, targets = (np.flatnonzero(cells == ord(symbol)).tolist() for symbol in "SG")
    if len(starts) > 1:
        raise InputError(f"line {rows[starts[1] // width][0]}: a second start (S)")
    ground = np.select([cells == ord("#"), cells == ord("H")], [WALL, PIT]).astype(np.int8)
    toll = np.where((cells > ord("0")) & (cells <= ord("9")), cells - ord("0"), 1).astype(np.int8)
    maze = replace(
        field,
        ground=frozen(ground),
        toll=frozen(toll),
        start=starts[0] if starts else int((ground == FREE).argmax()),
        targets=tuple(targets),
    )
    return Reading(maze, bool(starts), bool(targets))


def write_maze_text(maze: Maze, *, with_ends: bool = True) -> str:
    """The cells alone: walls between them have no place in this format."""
    cells = np.where(maze.toll > 1, maze.toll + ord("0"), ord(".")).astype(np.uint8)
    cells[maze.ground == WALL], cells[maze.ground == PIT] = ord("#"), ord("H")
    if with_ends:
        cells[list(maze.targets)], cells[maze.start] = ord("G"), ord("S")
    return "".join(f"{row.tobytes().decode()}\n" for row in cells.reshape(-1, maze.width))


def _written_rows(text: str) -> list[tuple[int, str]]:
    """The lines that are not empty, from below the title."""
    lines = enumerate(text.upper().splitlines(), 1)
    parts = ((number, part) for number, line in lines for part in _LISTED.split(line))
    rows = [(number, row) for number, part in parts if (row := part.strip(_PACKING))]
    for index, (_, row) in enumerate(rows[:10]):
        if not _is_title(row):
            return rows[index:]
    return rows


def _is_drawn(row: str) -> bool:
    return 2 * len(row.translate(_WITHOUT_CELLS)) < len(row)


def _is_title(row: str) -> bool:
    """Words have several letters that no cell has, which a slip of the hand does not."""
    return len({mark for mark in row.translate(_WITHOUT_CELLS) if mark.isalpha()}) > 2
