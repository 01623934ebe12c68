"""A world laid out as a grid of cells."""

import functools
import math
import re
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from engine.compiled import Codes, Flags, Floats, IntGrid, Ints, entry, inline, keeps_gil, kernel
from engine.errors import InputError
from engine.mdp.chance import Branches
from engine.mdp.dynamics import TARGET, TRAP, Dynamics, frozen
from engine.worlds.edit import Cell, Edit, Place
from engine.worlds.rules import by_state
from engine.worlds.world import COMMON_EDITS, FREE, PIT, WALL, World

MAX_CELLS = 2048 * 2048
EAST, SOUTH = 1, 2  # the bits of `Maze.fences`
MOVES = {
    "up": (0, -1),
    "right": (1, 0),
    "down": (0, 1),
    "left": (-1, 0),
    "up-right": (1, -1),
    "down-right": (1, 1),
    "down-left": (-1, 1),
    "up-left": (-1, -1),
}
_LENGTHS = np.array([math.sqrt(across**2 + down**2) for across, down in MOVES.values()])
_SIDES = {  # for each move: itself, and its two neighbours on the compass
    4: np.array([range(4), [3, 0, 1, 2], [1, 2, 3, 0]]).T,
    8: np.array([range(8), [7, 4, 5, 6, 0, 1, 2, 3], [4, 5, 6, 7, 1, 2, 3, 0]]).T,
}


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Maze(World):
    """Cells are numbered along the rows from 0. Every cell has every move; a blocked one bumps."""

    noun = "maze"
    edits = COMMON_EDITS | {
        "mud",
        "join",
        "step_reward",
        "bump_reward",
        "diagonal",
        "wind",
        "gusts",
        "portals",
    }

    width: int
    toll: Codes  # what entering each cell costs, 1 to 9
    fences: Codes  # walls between cells: EAST and SOUTH bits for each cell
    moves: int = 4

    @classmethod
    def empty(cls, width: int, height: int) -> Self:
        """An open field, from the top left to the bottom right."""
        check_size(width, height)
        zeros, ones = blank(width * height)
        last = width * height - 1
        return cls(width=width, ground=zeros, toll=ones, fences=zeros, start=0, targets=(last,))

    def __post_init__(self) -> None:
        if self.moves not in (4, 8):
            raise InputError(f"a maze has 4 or 8 moves, not {self.moves}")

    def __repr__(self) -> str:
        return f"<Maze of {self.width}×{self.height} cells>"

    @property
    def height(self) -> int:
        return self.states // self.width

    @property
    def first(self) -> Ints:
        return _grid(self.width, self.height, self.moves)[0]

    @property
    def heading(self) -> Ints:
        return _grid(self.width, self.height, self.moves)[2]

    @property
    def listed_cost(self) -> Floats:
        tolls = np.where(self.heading == self.dynamics.origin, 1, self.toll[self.heading])
        return np.asarray(
            tolls * np.tile(self._lengths, self.states) * (0.0 - self.rules.step_reward)
        )

    @property
    def _lengths(self) -> Floats:
        """Of each move, in steps."""
        lengths, diagonal = _LENGTHS[: self.moves], self.rules.diagonal
        return lengths if diagonal is None else np.where(lengths > 1, diagonal, 1)

    @property
    def cost_unit(self) -> float:
        return abs(self.rules.step_reward) or 1.0

    @property
    def even_costs(self) -> bool:
        return self.moves == 4 and self.toll.max() == 1

    def state(self, place: Place) -> int:
        if not (isinstance(place, tuple) and [*map(type, place)] == [int, int]):
            text = ",".join(map(str, place)) if isinstance(place, tuple | list) else str(place)
            match = re.fullmatch(r"[\s(\[]*(-?\d{1,9})\s*[,; ]\s*(-?\d{1,9})[\s)\]]*", text)
            if not match:
                raise InputError(f"{place!r} is not a cell: write column,row, such as 3,1")
            place = int(match[1]), int(match[2])
        column, row = place
        if not (1 <= column <= self.width and 1 <= row <= self.height):
            raise InputError(
                f"cell {column},{row} is outside the maze, "
                f"which runs from 1,1 to {self.width},{self.height}"
            )
        return (row - 1) * self.width + column - 1

    def place(self, state: int) -> Cell:
        row, column = divmod(int(state), self.width)
        return column + 1, row + 1

    def name(self, state: int) -> str:
        return "{},{}".format(*self.place(state))

    def action_name(self, action: int) -> str:
        return list(MOVES)[action % self.moves]

    def tidied(self) -> Self:
        return replace(self, ground=self.surface)

    def _dynamics(self) -> Dynamics:
        first, origin, heading, present = _grid(self.width, self.height, self.moves)
        restart = self.start if self.trap_restarts else -1
        successor, cost = np.empty(len(heading), np.int32), np.empty(len(heading))
        ending = np.empty(self.states, np.int8)
        moves = Dynamics(self.start, first, origin, successor, cost, present, ending)
        _resolve_moves(
            moves, self.surface, self.toll, self.fences, heading, float(self.trap_cost), restart
        )
        for target in self.targets:
            ending[target] = TARGET
        for array in successor, cost, ending:
            frozen(array)
        return moves

    def _branches(self, plain: Dynamics) -> Branches:
        rules, moves = self.rules, self.moves
        slip = by_state(rules.ice, self.numbers, np.full(self.states, rules.slip))
        slip[self.numbers(rules.portals)] = 0
        chance = np.column_stack([1 - slip, slip / 2, slip / 2]).repeat(moves, axis=0)
        action, side = np.nonzero(chance)
        origin, move = plain.origin[action], _SIDES[moves][action % moves, side]
        # Until its cost is known, each branch holds the move that is really made.
        branches = Branches(
            action.astype(np.int32),
            plain.successor[origin * moves + move],
            chance[action, side],
            move.astype(np.float64),
            np.full(len(action), rules.noise),
        )
        if rules.wind:
            branches = self._blown(plain, branches)
        origin, successor = plain.origin[branches.action], branches.successor
        bump_reward = rules.step_reward if rules.bump_reward is None else rules.bump_reward
        reward = np.where(
            successor == origin, bump_reward, rules.step_reward * self.toll[successor].astype(float)
        )
        cost = 0.0 - reward * self._lengths[branches.cost.astype(int)]
        for place, (column, row, prize) in rules.portals.items():
            own = slice(*np.searchsorted(origin, self.state(place) + np.arange(2)))
            exit_ = self.state((int(column), int(row)))
            successor[own], cost[own] = (
                origin[own] if self.surface[exit_] == WALL else exit_,
                0.0 - prize,
            )
        return branches._replace(cost=cost)

    def _blown(self, plain: Dynamics, branches: Branches) -> Branches:
        """The wind of the cell that a move leaves is added to it, a cell more or less in a gust."""
        gusts, wind = self.rules.gusts, np.zeros((self.states, 2), np.int32)
        wind[self.numbers(self.rules.wind)] = [*self.rules.wind.values()]
        is_windy = np.asarray(wind.any(axis=1))
        branches, gust = branches.split(np.where(is_windy[plain.origin[branches.action]], 3, 1))
        origin = plain.origin[branches.action]
        chance = branches.chance * np.where(gust, gusts / 2, 1 - gusts * is_windy[origin])
        push = wind[origin] + np.sign(wind[origin]) * np.array([0, -1, 1])[gust, None]
        shift = (push + np.array([*MOVES.values()])[branches.cost.astype(int)]).astype(np.int32)
        windy = np.flatnonzero(is_windy[origin])
        branches.successor[windy] = _carried(plain, self.moves, origin[windy], shift[windy])
        return branches._replace(chance=chance).taken(chance > 0)

    def _edited_layout(self, edit: Edit, ground: Codes) -> dict[str, Any]:
        toll, fences = self.toll.copy(), self.fences.copy()
        toll[self.numbers(edit.clear + edit.wall + edit.trap)] = 1
        for column, row, cost in edit.mud:
            if cost not in range(1, 10):
                raise InputError(f"mud costs a whole number from 1 to 9, not {cost}")
            state = self.state((column, row))
            ground[state], toll[state] = FREE, cost
        for pair in edit.join:
            state, side = self._fence(pair)
            fences[state] &= ~side
        for pair in edit.cut:
            state, side = self._fence(pair)
            fences[state] |= side
        return {"toll": frozen(toll), "fences": frozen(fences)}

    def _fence(self, pair: tuple[Place, Place]) -> tuple[int, int]:
        low, high = sorted(self.numbers(pair))
        if high - low == self.width:
            return low, SOUTH
        if high - low == 1 and high % self.width:
            return low, EAST
        raise InputError(f"cells {self.name(low)} and {self.name(high)} are not side by side")


def _carried(plain: Dynamics, moves: int, cells: Ints, shifts: IntGrid) -> Ints:
    """Where cells end up when shifted across and then down, as far as the walls let them."""
    for shift, forwards, back in (shifts[:, 0], 1, 3), (shifts[:, 1], 2, 0):
        for step in range(np.abs(shift).max(initial=0)):
            onward = plain.successor[cells * moves + np.where(shift > 0, forwards, back)]
            cells = np.where(np.abs(shift) > step, onward, cells)
    return cells


def check_size(width: int, height: int) -> None:
    if width < 1 or height < 1:
        raise InputError("a maze needs at least one cell")
    if width * height > MAX_CELLS:
        raise InputError(f"{width}×{height} is past the limit of {MAX_CELLS:,} cells (2048×2048)")


@functools.lru_cache(maxsize=4)
def blank(cells: int) -> tuple[Codes, Codes]:
    """Zeros and ones, which mazes of one size share."""
    return frozen(np.zeros(cells, np.int8)), frozen(np.ones(cells, np.int8))


@functools.lru_cache(maxsize=4)
def _grid(width: int, height: int, moves: int) -> tuple[Ints, Ints, Ints, Flags]:
    """What all mazes of one shape share: first, origin, heading and present."""
    cells = np.arange(width * height, dtype=np.int32)
    rows, columns = np.divmod(cells, width)
    heading = np.empty((len(cells), moves), np.int32)
    for move, (across, down) in enumerate(list(MOVES.values())[:moves]):
        column, row = columns + across, rows + down
        inside = (column >= 0) & (column < width) & (row >= 0) & (row < height)
        heading[:, move] = np.where(inside, row * width + column, cells)
    first = np.arange(0, heading.size + 1, moves, dtype=np.int32)
    present = np.ones(heading.size, np.bool_)
    return frozen(first), frozen(cells.repeat(moves)), frozen(heading.ravel()), frozen(present)


@entry
@keeps_gil
def _resolve_moves(
    world: Dynamics,
    surface: Codes,
    toll: Codes,
    fences: Codes,
    heading: Ints,
    trap_cost: float,
    restart: int,
) -> None:
    moves = len(heading) // len(surface)
    successor, cost, ending = world.successor, world.cost, world.ending
    for cell in range(len(surface)):
        ending[cell] = TRAP if surface[cell] == PIT and restart < 0 else 0
        for move in range(moves):
            action = cell * moves + move
            goal = int(heading[action])
            if move < 4:
                passable = _is_open(surface, fences, cell, goal, move & 1 == 1)
            else:  # a diagonal needs both ways round the corner
                side = cell + (1 if move < 6 else -1)
                other_side = cell + goal - side
                passable = (
                    goal != cell
                    and _is_open(surface, fences, cell, side, True)
                    and _is_open(surface, fences, side, goal, False)
                    and _is_open(surface, fences, cell, other_side, False)
                    and _is_open(surface, fences, other_side, goal, True)
                )
            # Walls fall at random, so arithmetic is quicker here than a branch.
            successor[action] = cell + (goal - cell) * passable
            cost[action] = _LENGTHS[move] * (1 + (toll[goal] - 1) * passable)
            if surface[goal] == PIT and passable:
                cost[action] += trap_cost
                if restart >= 0:
                    successor[action] = restart


@kernel
@inline
def _is_open(surface: Codes, fences: Codes, cell: int, goal: int, across: bool) -> bool:
    fenced = fences[cell if cell < goal else goal] & (EAST if across else SOUTH)
    return bool((goal != cell) & (surface[goal] != WALL) & (fenced == 0))
