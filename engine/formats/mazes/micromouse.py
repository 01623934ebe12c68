"""Micromouse contest mazes, whose walls lie between cells: as text, as numbers and as bytes."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError
from engine.formats.choices import Reading
from engine.formats.mazes.text import maze_of_rows, write_maze_text
from engine.mdp.dynamics import frozen
from engine.worlds.maze import EAST, SOUTH, Maze, check_size

POSTS = re.compile(r"^( *+)(?=.*-)([oO+])(-{1,3}| {1,3})\2(?:[- ]{1,3}+\2)*+[ \t]*+$", re.M)
_CELL = re.compile(r"\s*+(\d{1,9})\s++(\d{1,9})\s++([01])\s++([01])\s++([01])\s++([01])\s*+")
_BINARY_SIDES = {16 * 16: 16, 32 * 32: 32}


def read_micromouse_text(text: str) -> Reading[Maze]:
    top = POSTS.search(text)
    assert top
    indent, post, pitch = len(top[1]), top[2], len(top[3]) + 1
    length, first = len(top[0].strip()), text.count("\n", 0, top.start()) + 1
    lines = [(n, line[indent:]) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    drawn = [n for n, line in lines if line.lstrip().startswith(("|", f"{post}-", f"{post}  "))]
    lines = [
        (n, line) for n, line in lines if min([first, *drawn[:1]]) <= n <= max([first, *drawn[-1:]])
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
    picture = "".join(line[:length] for _, line in lines).encode("ascii", "replace").upper()
    marks = np.frombuffer(picture, np.uint8).reshape(len(lines), length)
    inked = marks != ord(" ")
    insides = marks[1::2, :-1].reshape(len(lines) // 2, -1, pitch)[:, :, 1:]
    for row in np.flatnonzero(((insides != ord(" ")).sum(axis=2) > 1).any(axis=1))[:1]:
        raise InputError(f"line {lines[2 * row + 1][0]}: a cell holds more than one mark")
    symbols = insides.max(axis=2)
    cells = maze_of_rows(
        [
            (number, row.tobytes().decode().replace(" ", "."))
            for (number, _), row in zip(lines[1::2], symbols, strict=True)
        ]
    )
    return _contest(cells, inked[1::2, pitch::pitch], inked[2::2, pitch // 2 :: pitch])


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
    return 2 * len(places) > len(cells) and len(set(places)) >= min(len(places), 5)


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
    return _from_wall_bits(np.frombuffer(data, np.uint8).reshape(_BINARY_SIDES[len(data)], -1))


def _from_wall_bits(columns: NDArray[Any]) -> Reading[Maze]:
    """From N=1, E=2, S=4 and W=8, by x and by y upwards. A wall needs the word of one side."""
    walls = columns.T[::-1]
    east = (walls & 2) | (np.roll(walls, -1, axis=1) & 8)
    south = (walls & 4) | (np.roll(walls, -1, axis=0) & 1)
    return _contest(Reading(Maze.empty(*columns.shape), False, False), east > 0, south > 0)


def _contest(
    cells: Reading[Maze], east: NDArray[np.bool_], south: NDArray[np.bool_]
) -> Reading[Maze]:
    """Unless marked, the start is at the bottom left and the targets are in the centre."""
    height, width = east.shape
    east[:, -1] = south[-1] = False
    rows, columns = ({(side - 1) // 2, side // 2} for side in east.shape)
    centre = tuple(sorted(row * width + column for row in rows for column in columns))
    maze = replace(
        cells.world,
        fences=frozen((east * EAST + south * SOUTH).astype(np.int8).ravel()),
        start=cells.world.start if cells.has_start else (height - 1) * width,
        targets=cells.world.targets if cells.has_targets else centre,
    )
    return Reading(maze, True, True)
