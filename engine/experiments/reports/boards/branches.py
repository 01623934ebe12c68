"""The curves that stand for a table's actions, in the units of its positions."""

import functools
import math
from typing import NamedTuple

import numpy as np

from engine.compiled import FloatGrid
from engine.experiments.reports.boards.layers import signed
from engine.mdp.dynamics import Outcome
from engine.readable import number
from engine.worlds.table import Table
from engine.worlds.world import World

_SHARES = np.linspace(0, 1, 25)[:, None]
_CUBIC = np.hstack([math.comb(3, n) * _SHARES**n * (1 - _SHARES) ** (3 - n) for n in range(4)])
# As shares of the spacing of states.
_LOOP, _CLEARANCE = 0.55, 0.25


class Branch(NamedTuple):
    successor: int
    chance: float
    reward: float
    noise: float


class Move(NamedTuple):
    """Actions of one state that turn out alike. With several branches, it forks at a dot."""

    actions: list[int]
    branches: tuple[Branch, ...]
    stem: FloatGrid  # points from the state to the dot, or else to the one successor
    curves: list[FloatGrid]  # from the dot, one for each branch


def branches_of(table: Table, action: int) -> tuple[Branch, ...]:
    """Those that differ in nothing but their chance count as one."""
    moves, chances = table.chance_dynamics, dict[tuple[int, float, float], float]()
    for at in range(*moves.first_branch[action : action + 2]):
        key = moves.next_state.item(at), 0.0 - moves.branch_cost.item(at), moves.noise.item(at)
        chances[key] = chances.get(key, 0.0) + moves.chance.item(at)
    return tuple(Branch(to, chance, *paid) for (to, *paid), chance in chances.items())


@functools.lru_cache(maxsize=2048)
def moves_of(table: Table, state: int, spacing: float) -> list[Move]:
    if table.dynamics.ending[state] != Outcome.ONGOING:
        return []
    alike: dict[tuple[Branch, ...], list[int]] = {}
    for action in range(*table.first[state : state + 2]):
        alike.setdefault(branches_of(table, action), []).append(action)
    towards: dict[int, list[tuple[Branch, ...]]] = {}
    for branches in sorted(alike, key=len):
        away = (each.successor for each in branches if each.successor != state)
        towards.setdefault(next(away, state), []).append(branches)
    pen, loops = _Pen(table.positions, state, spacing, len(towards)), towards.pop(state, [])
    moves = [
        Move(alike[branches], branches, *pen.move(branches, goal, rank))
        for goal, own in towards.items()
        for rank, branches in enumerate(own)
    ]
    for branches, way in zip(loops, pen.free_ways([*towards], len(loops)), strict=True):
        moves.append(Move(alike[branches], branches, *pen.loop(branches, way, len(loops))))
    return moves


def reward_text(branch: Branch) -> str:
    """Empty where there is none."""
    mean = signed(branch.reward)
    return f"{mean} ± {number(branch.noise, 2)}" if branch.noise else mean * bool(branch.reward)


def short_name(world: World, state: int) -> str:
    """A table's state may be described after a colon."""
    return world.name(state).partition(": ")[0] if isinstance(world, Table) else world.name(state)


def at_distance(curve: FloatGrid, distance: float) -> tuple[FloatGrid, FloatGrid]:
    """The point at which it first gets so far from where it begins, and its direction there."""
    gaps = np.hypot(*(curve - curve[0]).T)
    beyond = max(int((gaps >= min(distance, gaps.max())).argmax()), 1)
    way = curve[beyond] - curve[beyond - 1]
    share = (gaps[beyond] - distance) / max(gaps[beyond] - gaps[beyond - 1], 1e-9)
    return curve[beyond] - way * min(max(share, 0), 1), way


def name_of_move(table: Table, move: Move, *, in_full: bool = False) -> str:
    state, count = table.origin[move.actions[0]], len(move.actions)
    others = np.diff(table.first[state : state + 2])[0] - count
    if count > max(others, 2) and not in_full:
        return "others" if others else "any"
    return ", ".join(map(table.action_name, move.actions))


class _Pen:
    """Curves keep to their right, so that a pair between two states does not overprint."""

    def __init__(self, positions: FloatGrid, state: int, spacing: float, goals: int) -> None:
        self._positions, self._state, self._spacing = positions, state, spacing
        self._here = positions[state]
        # The angle at which a stem leaves, and how far it goes before it forks.
        self._aside, self._fork_at = (0.62, 0.62) if goals <= 3 else (0.3, 0.52)

    def move(
        self, branches: tuple[Branch, ...], goal: int, rank: int
    ) -> tuple[FloatGrid, list[FloatGrid]]:
        """The `rank` counts the moves before it that make for the same state."""
        if len(branches) == 1:
            return self._round_others(self._here, goal, 0.12 + 0.2 * rank), []
        way = _unit(self._positions[goal] - self._here)
        dot = self._here + _turned(way, self._aside + 0.5 * rank) * self._fork_at * self._spacing
        return _bowed(self._here, dot, 0), self._fork(dot, branches, goal)

    def loop(
        self, branches: tuple[Branch, ...], way: FloatGrid, loops: int
    ) -> tuple[FloatGrid, list[FloatGrid]]:
        here, reach = self._here, way * _LOOP * self._spacing
        if len(branches) > 1:
            return _bowed(here, here + reach, 0), self._fork(here + reach, branches, self._state)
        spread = min(0.5, 2.6 / loops)
        out, back = (here + _turned(reach, turn) * 1.2 for turn in (spread, -spread))
        return _CUBIC @ np.array([here, out, back, here]), []

    def free_ways(self, neighbours: list[int], count: int) -> list[FloatGrid]:
        """Directions for loops, in the widest gap between the moves to other states."""
        offsets = self._positions[neighbours] - self._here
        angles = np.sort(np.arctan2(offsets[:, 1], offsets[:, 0]))
        if len(angles):
            gaps = np.diff(angles, append=angles[0] + math.tau)
            turns = angles[gaps.argmax()] + gaps.max() * np.arange(1, count + 1) / (count + 1)
        else:
            turns = math.tau * (np.arange(count) / max(count, 1) - 0.25)
        return [np.array([math.cos(turn), math.sin(turn)]) for turn in turns]

    def _fork(self, dot: FloatGrid, branches: tuple[Branch, ...], goal: int) -> list[FloatGrid]:
        curves = []
        for index, (successor, *_) in enumerate(branches):
            twins = sum(each.successor == successor for each in branches[:index])
            if successor == self._state:
                curves.append(_bowed(dot, self._here, -(0.1 + 0.35 * self._aside) - 0.25 * twins))
            else:
                (x, y), (to_x, to_y) = dot - self._here, self._positions[successor] - self._here
                side = 1 if to_x * y - to_y * x >= 0 else -1  # that on which the dot is
                bow = (0.05 if successor == goal else 0.42) + 0.25 * twins
                curves.append(self._round_others(dot, successor, side * bow))
        return curves

    def _round_others(self, start: FloatGrid, state: int, bow: float) -> FloatGrid:
        """The least bowed curve that runs through no other state, if there is one."""
        end = self._positions[state]
        is_near = np.hypot(*(self._positions - (start + end) / 2).T) < math.dist(start, end)
        is_near[state] = False
        others = self._positions[is_near & (self._positions != start).any(1)][:200]
        tried = [_bowed(start, end, bow + math.copysign(more, bow)) for more in (0, 0.12, 0.25)]
        for curve in tried:
            gaps = np.linalg.norm(curve[:, None] - others, axis=2)
            if gaps.min(initial=math.inf) > _CLEARANCE * self._spacing:
                return curve
        return tried[0]


def _bowed(start: FloatGrid, end: FloatGrid, bow: float) -> FloatGrid:
    """To the right, by about this share of its length."""
    way = end - start
    aside = _turned(way, math.pi / 2) * bow
    return _CUBIC @ np.array([start, start + way / 4 + aside, end - way / 4 + aside, end])


def _turned(vector: FloatGrid, angle: float) -> FloatGrid:
    """Clockwise, as y points down."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([cos * vector[0] - sin * vector[1], sin * vector[0] + cos * vector[1]])


def _unit(vector: FloatGrid) -> FloatGrid:
    return vector / length if (length := math.hypot(*vector)) else np.array([1.0, 0.0])
