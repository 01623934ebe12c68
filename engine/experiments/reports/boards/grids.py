"""The geometry of worlds that are drawn as cells. The window and the figures share it."""

import functools
import math

import numpy as np

from engine.compiled import FloatGrid, Floats
from engine.mdp.dynamics import ONGOING
from engine.readable import number
from engine.worlds.maze import MOVES, Maze
from engine.worlds.table import Table
from engine.worlds.world import World

DIRECTIONS = np.array([*MOVES.values()], np.float64)  # x to the right, and y down
_UNITS = DIRECTIONS / np.hypot(*DIRECTIONS.T)[:, None]


def grid_of(world: World) -> tuple[int, int] | None:
    """Its columns and rows, if it is drawn as a maze."""
    if isinstance(world, Maze):
        return world.width, world.height
    if isinstance(world, Table) and world.columns:
        return world.columns, -(-world.states // world.columns)
    return None


@functools.lru_cache(maxsize=4)
def middles(columns: int, states: int) -> FloatGrid:
    """Of each cell, where a cell is 1 wide."""
    row, column = np.divmod(np.arange(states), columns)
    return np.asarray(np.column_stack([column, row]) + 0.5)


@functools.lru_cache(maxsize=4)
def ways_of(table: Table) -> FloatGrid:
    """Each action's direction: that of its name, or else that in which it moves in the mean."""
    action, successor, chance, _, _ = table.branches
    at = middles(table.columns, table.states)
    shifts = (at[successor] - at[table.origin[action]]).T
    means = np.column_stack([np.bincount(action, chance * shift) for shift in shifts])
    ways: FloatGrid = means / np.maximum(np.hypot(*means.T), 1e-9)[:, None]
    names = np.array(table.action_names)
    for name, way in MOVES.items():
        ways[names == name] = way
    return ways


def wedge_at(across: Floats, down: Floats, count: int) -> np.ndarray:
    """Of a cell's 4 or 8 wedges, the one that lies this way from its middle."""
    nearness = [across * x + down * y for x, y in _UNITS[:count]]
    return np.asarray(np.argmax(nearness, axis=0))


def by_wedge(world: Maze | Table, values: Floats, is_cost: bool) -> FloatGrid:
    """For each state a row, with the value of the move in each direction: the best, if several."""
    values = np.where(world.dynamics.ending[world.dynamics.origin] == ONGOING, values, np.nan)
    if isinstance(world, Maze):
        return values.reshape(-1, world.moves)
    ways, found = ways_of(world), np.full((world.states, 4), np.nan)
    moving = np.flatnonzero(ways.any(axis=1))
    places = world.origin[moving], wedge_at(ways[moving, 0], ways[moving, 1], 4)
    (np.fmin if is_cost else np.fmax).at(found, places, values[moving])
    return found


def wedges(count: int) -> FloatGrid:
    """The corners of each, from the middle of a cell that is 1 wide."""
    turns = np.arctan2(_UNITS[:count, 1], _UNITS[:count, 0])[:, None]
    turns = turns + np.array([-1, 0, 1]) * np.pi / count
    rim = np.stack([np.cos(turns), np.sin(turns)], axis=-1)
    rim /= 2 * np.abs(rim).max(axis=-1, keepdims=True)
    return np.concatenate([np.zeros((count, 1, 2)), rim], axis=1)


def number_places(count: int) -> FloatGrid:
    """Where each wedge bears its number, from the middle of a cell."""
    return np.asarray(DIRECTIONS[:count] * (0.31, 0.36))


def number_rooms(count: int) -> Floats:
    """How wide each of those may be."""
    return np.where(DIRECTIONS[:count, 0] == 0, 0.56 if count == 4 else 0.3, 0.35)


def leap(ends: FloatGrid, cell: float) -> FloatGrid:
    """A bowed path between the rims of two cells, from a portal to its exit."""
    (start, end), along = ends, np.linspace(0, 1, 33)[:, None]
    length = max(math.dist(start, end), 1e-9)
    bow = (start + end) / 2 + (end - start)[::-1] * (1, -1) * min(cell / length, 0.45)
    path = (1 - along) ** 2 * start + 2 * along * (1 - along) * bow + along**2 * end
    clearance = np.minimum(np.hypot(*(path - start).T), np.hypot(*(path - end).T))
    return np.asarray(path[clearance > cell * 0.42])


def spellings(value: float) -> list[str]:
    """Ever shorter ways to write a number in a small place."""
    texts = [number(value, 2)]
    if 0.01 <= abs(value) < 1:
        texts += [f"{value:.{digits}f}".replace("0.", ".", 1) for digits in (2, 1)]
        texts = [text for text in texts if text.strip("-.0")]
    elif 1 <= abs(value) < 1000:
        texts += [f"{value:.1f}", f"{value:.0f}"]
    elif value:
        texts += [f"{value:.0e}".replace("e-0", "e-").replace("e+0", "e")]
    return [text.replace("-", "−") for text in texts]
