"""Numbered mazes of corridors and rooms. A number means the same maze on every platform."""

from dataclasses import replace

import numpy as np

from engine.compiled import Codes, Rng, entry, inline, kernel
from engine.errors import InputError
from engine.mdp.dynamics import frozen
from engine.worlds.maze import EAST, SOUTH, Maze
from engine.worlds.world import FREE, WALL

_ROOM = 4  # cells across the narrowest room


def perfect_maze(number: int = 1, width: int = 16, height: int = 16) -> Maze:
    """One route between any two cells. As in a contest, from the bottom left to the centre."""
    return _corridors(Rng(number, "perfect"), _field(number, width, height), braided=False)


def braided_maze(number: int = 1, width: int = 16, height: int = 16) -> Maze:
    """Corridors with loops and no dead end."""
    return _corridors(Rng(number, "braided"), _field(number, width, height), braided=True)


def rooms_maze(number: int = 1, width: int = 32, height: int = 32) -> Maze:
    """Rooms joined by doors, from the top left to the bottom right."""
    field = _field(number, width, height)
    ground = np.zeros(field.states, np.int8)
    _divide(Rng(number, "rooms"), ground, width)
    return replace(field, ground=frozen(ground))


def empty_maze(number: int = 1, width: int = 16, height: int = 16) -> Maze:
    return replace(Maze.empty(width, height), stream=number - 1)


def _field(number: int, width: int, height: int) -> Maze:
    if min(width, height) < 2:
        raise InputError("this maze needs at least 2 cells each way")
    return empty_maze(number, width, height)


def _corridors(rng: Rng, field: Maze, *, braided: bool) -> Maze:
    width, height = field.width, field.height
    fences = np.full((height, width), EAST | SOUTH, np.int8)
    fences[:, -1] &= ~EAST
    fences[-1] &= ~SOUTH
    start, centre = (height - 1) * width, (height - 1) // 2 * width + width // 2
    _carve(rng, fences.ravel(), width, start, braided)
    return replace(field, fences=frozen(fences.ravel()), start=start, targets=(centre,))


@entry
def _carve(rng: Rng, fences: Codes, width: int, start: int, braided: bool) -> None:
    """Open fences along a random depth-first walk and then, if braided, at each dead end."""
    cells = len(fences)
    doors, trail = np.zeros(cells, np.int8), np.empty(cells, np.int64)
    trail[0], depth = start, 1
    while depth:
        other = _open_door(rng, fences, doors, width, trail[depth - 1], 0)
        if other < 0:
            depth -= 1
        else:
            trail[depth] = other
            depth += 1
    for cell in range(cells if braided else 0):
        for most in 1, 4:  # a door into another dead end mends two at once
            if doors[cell] == 1:
                _open_door(rng, fences, doors, width, cell, most)


@kernel
@inline
def _open_door(rng: Rng, fences: Codes, doors: Codes, width: int, cell: int, most: int) -> int:
    """Open a fence to a random neighbour with at most `most` doors, and return it, or -1."""
    chosen, chosen_side, seen = -1, 0, 0
    for step, side in (-width, SOUTH), (-1, EAST), (1, EAST), (width, SOUTH):
        other = cell + step
        if other >= 0 and fences[min(cell, other)] & side and doors[other] <= most:
            seen += 1
            if rng.below(seen) == 0:
                chosen, chosen_side = other, side
    if chosen >= 0:
        fences[min(cell, chosen)] &= ~chosen_side
        doors[cell] += 1
        doors[chosen] += 1
    return chosen


@entry
def _divide(rng: Rng, ground: Codes, width: int) -> None:
    """Split halls until they are rooms. Walls lie on odd lines and doors on even ones, so that
    no wall blocks a door."""
    # A hall is its first cell, and the count and stride of its cells along each side.
    halls = [(0, width, 1, len(ground) // width, width)]
    while halls:
        corner, long, along, short, across = halls.pop()
        if long < short:
            long, along, short, across = short, across, long, along
        places = (long - 2 * _ROOM) // 2
        if places < 1:
            continue
        at = _ROOM + 1 + 2 * rng.below(places)
        wall = corner + at * along
        for index in range(short):
            ground[wall + index * across] = WALL
        for _ in range(1 + short // (3 * _ROOM)):
            ground[wall + 2 * rng.below((short + 1) // 2) * across] = FREE
        halls.append((corner, at, along, short, across))
        halls.append((wall + along, long - at - 1, along, short, across))
