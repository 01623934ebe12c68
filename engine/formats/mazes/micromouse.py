"""Mazes whose walls lie between cells, as in micromouse contests: text, numbers and bytes."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError
from engine.formats.choices import Legend
from engine.formats.mazes.grid import grid_of_rows
from engine.formats.mazes.text import maze_of_grid, write_maze_text
from engine.formats.reading import Reading, skipped, unmarked_ends
from engine.mdp.dynamics import frozen
from engine.worlds.maze import EAST, SOUTH, Maze, check_size

POSTS = re.compile(r"^( *+)(?=.*-)([oO+])(-{1,3}| {1,3})\2(?:[- ]{1,3}+\2)*+[ \t]*+$", re.M)
_CELL = re.compile(r"\s*+(\d{1,9})\s++(\d{1,9})\s++([01])\s++([01])\s++([01])\s++([01])\s*+")
_BINARY_SIDES = {16 * 16: 16, 32 * 32: 32}


def read_micromouse_text(text: str, legend: Legend | None = None) -> Reading[Maze]:
    if not (top := POSTS.search(text)):
        raise InputError("no line is a row of posts, such as +---+---+")
    indent, post, pitch = len(top[1]), top[2], len(top[3]) + 1
    length, first = len(top[0].strip()), text.count("\n", 0, top.start()) + 1
    lines = [(n, line[indent:]) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    drawn = [n for n, line in lines if line.lstrip().startswith(("|", f"{post}-", f"{post}  "))]
    inside = range(min([first, *drawn[:1]]), max([first, *drawn[-1:]]) + 1)
    notes = skipped(n for n, _ in lines if n not in inside)
    # An editor trims a row whose last wall is open.
    lines = [
        (n, line.ljust(length) if len(line.rstrip()) % pitch == 1 else line)
        for n, line in lines
        if n in inside
    ]
    check_size(length // pitch, max(len(lines) // 2, 1))
    for index, (number, line) in enumerate(lines):
        if not len(line.rstrip()) <= length <= len(line) or length % pitch != 1:
            raise InputError(
                f"line {number}: {len(line.rstrip())} characters, where the top has {length}"
            )
        if line.startswith(post) == bool(index % 2):
            raise InputError(
                f"line {number}: expected a row of {'cells' if index % 2 else 'posts'}"
            )
    if len(lines) < 3 or len(lines) % 2 == 0:
        raise InputError(f"line {lines[-1][0]}: the maze ends without its last row of posts")
    picture = "".join(line[:length] for _, line in lines).encode("utf-32-le", "replace")
    marks = np.frombuffer(picture, np.uint32).reshape(len(lines), length)
    inked = marks != ord(" ")
    insides = marks[1::2, :-1].reshape(len(lines) // 2, -1, pitch)[:, :, 1:]
    for row in np.flatnonzero(((insides != ord(" ")).sum(axis=2) > 1).any(axis=1))[:1]:
        raise InputError(f"line {lines[2 * row + 1][0]}: a cell holds more than one mark")
    rows = [
        (number, row.tobytes().decode("utf-32-le"))
        for (number, _), row in zip(lines[1::2], insides.max(axis=2), strict=True)
    ]
    cells = maze_of_grid(grid_of_rows(rows)._replace(notes=notes), legend)
    east, south = inked[1::2, pitch::pitch], inked[2::2, pitch // 2 :: pitch]
    outside = np.append(marks[1::2, [0, -1]], marks[[0, -1], pitch // 2 :: pitch])
    if np.isin(outside, [ord("|"), ord("-")]).all() and not (cells.guessed or "F" in cells.legend):
        return _contest(cells, east, south)
    # With a way in and a way out, or marks of its own, it is no contest's.
    notes = (*cells.notes, *["closed the gaps in its outer wall"] * (ord(" ") in outside))
    return replace(cells, world=fenced(cells.world, east, south), notes=notes)


def write_micromouse_text(maze: Maze, *, with_ends: bool = True) -> str:
    """Our own symbols for walls, traps and costs stand in the cells, like S and G."""
    cells = write_maze_text(maze, with_ends=with_ends).replace("\n", "").replace(".", " ")
    fences = maze.fences.reshape(maze.height, maze.width)
    marks = np.full((2 * maze.height + 1, 4 * maze.width + 2), ord(" "), np.uint8)
    marks[1::2, 2::4] = np.frombuffer(cells.encode(), np.uint8).reshape(fences.shape)
    marks[1::2, 4::4][fences & EAST > 0] = marks[1::2, [0, -2]] = ord("|")
    for offset in 1, 2, 3:
        marks[2::2, offset:-1:4][fences & SOUTH > 0] = ord("-")
    marks[[0, -1]] = ord("-")
    marks[::2, ::4], marks[:, -1] = ord("o"), ord("\n")
    return marks.tobytes().decode()


def is_micromouse_num(head: str) -> bool:
    """A table of six columns of 0 and 1 may look alike, but it repeats its first two."""
    cells = [_CELL.fullmatch(line) for line in head.split("\n")[:12] if line.strip()]
    places = [cell.group(1, 2) for cell in cells if cell]
    are_different = len(set(places)) >= len(places) - (len(places) > 5)
    return 2 * len(places) > len(cells) and are_different


def read_micromouse_num(text: str) -> Reading[Maze]:
    cells: dict[tuple[int, int], int] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if cell := _CELL.fullmatch(line):
            x, y, north, east, south, west = map(int, cell.groups())
            if (x, y) in cells:
                raise InputError(f"line {number}: a second line for the cell {x} {y}")
            cells[x, y] = north | east << 1 | south << 2 | west << 3
        elif line.strip() and (cells or line.lstrip()[0].isdigit()):
            raise InputError(f"line {number}: expected X Y N E S W, with 0 or 1 for each wall")
    if not cells:
        raise InputError("no line has X Y N E S W, with 0 or 1 for each wall")
    width, height = (max(axis) + 1 for axis in zip(*cells, strict=True))
    check_size(width, height)
    try:
        walls = [cells[x, y] for x in range(width) for y in range(height)]
    except KeyError as error:
        raise InputError("no line gives the cell {} {}".format(*error.args[0])) from None
    return _from_wall_bits(np.reshape(walls, (width, height)))


def is_micromouse_binary(data: bytes) -> bool:
    """Some tools use the high bits; then the outer walls must be there, to tell it from text."""
    if not (side := _BINARY_SIDES.get(len(data))):
        return False
    walled = all(cell & 8 for cell in data[:side]) and all(cell & 4 for cell in data[::side])
    return max(data) < 16 or (walled and not data.isascii())


def read_micromouse_binary(data: bytes) -> Reading[Maze]:
    if len(data) not in _BINARY_SIDES:
        raise InputError(f"a binary maze has 256 or 1,024 bytes, not {len(data):,}")
    return _from_wall_bits(np.frombuffer(data, np.uint8).reshape(_BINARY_SIDES[len(data)], -1))


def _from_wall_bits(columns: NDArray[Any]) -> Reading[Maze]:
    """From N=1, E=2, S=4 and W=8, by x and by y upwards. A wall needs the word of one side."""
    walls = columns.T[::-1]
    east = (walls & 2) | (np.roll(walls, -1, axis=1) & 8)
    south = (walls & 4) | (np.roll(walls, -1, axis=0) & 1)
    doubts = unmarked_ends(has_start=False, has_targets=False, place="COLUMN,ROW")
    cells = Reading(Maze.empty(*columns.shape), doubts, ("each step costs 1",))
    return _contest(cells, east > 0, south > 0)


def fenced(maze: Maze, east: NDArray[np.bool_], south: NDArray[np.bool_]) -> Maze:
    """With walls on these sides of its cells. The outer wall goes without saying."""
    east[:, -1] = south[-1] = False
    return replace(maze, fences=frozen((east * EAST + south * SOUTH).astype(np.int8).ravel()))


def _contest(
    cells: Reading[Maze], east: NDArray[np.bool_], south: NDArray[np.bool_]
) -> Reading[Maze]:
    """Unless marked, the start is at the bottom left and the targets are in the centre."""
    height, width = east.shape
    rows, columns = ({(side - 1) // 2, side // 2} for side in east.shape)
    centre = tuple(sorted(row * width + column for row in rows for column in columns))
    maze, doubts, usual = fenced(cells.world, east, south), dict(cells.doubts), []
    if "start" in doubts and "start" not in cells.legend.values():
        maze = replace(maze, start=(height - 1) * width)
        usual.append("starts at the bottom left")
        del doubts["start"]
    if doubts.pop("target", None):
        maze = replace(maze, targets=centre)
        usual.append("ends in the centre")
    notes = [f"unless told otherwise, it {' and '.join(usual)}"] if usual else []
    return replace(cells, world=maze, doubts=doubts, notes=(*cells.notes, *notes))
