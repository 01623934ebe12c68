"""What the two drawings of a table have in common, and what the pointer and the keys do there."""

import math
from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from engine import Outcome, Table
from engine.compiled import Flags, FloatGrid
from engine.doors.insight import (
    Heat,
    Marks,
    branches_of,
    percent,
    reward_text,
    short_name,
    signed,
)
from engine.doors.window import PIT, number
from game.boards.board import Board
from game.boards.layers import shown
from game.boards.symbols import amount, pointer, symbol
from game.boards.tools import pan, press_anywhere
from game.ui.canvas import Point
from game.ui.input import Drag, Pixel, Press

_MOST_SYMBOLS = 3500
_ARROWS_FROM = 11  # pixels of a state


class TableBoard(Board[Table]):
    points: FloatGrid  # of every state
    states: np.ndarray  # those in view, that the fog does not hide

    @abstractmethod
    def anchors(self, actions: np.ndarray) -> tuple[FloatGrid, FloatGrid]:
        """For each action, where its arrow goes and which way that points."""

    @abstractmethod
    def badge(self, state: int, side: int) -> tuple[Point, float]:
        """The place and the size of the mark of a start (-1) or of an ending (1)."""

    def centres(self, states: Sequence[int] | np.ndarray) -> FloatGrid:
        return np.asarray(self.points[np.asarray(states, int)])

    def in_view(self, margin: float) -> np.ndarray:
        (x, y), near = self.points.T, self.rect.inflate(2 * margin, 2 * margin)
        is_shown = (x >= near.left) & (x <= near.right) & (y >= near.top) & (y <= near.bottom)
        if self.blind and self.hidden is not None:
            is_shown &= ~self.hidden
        return np.flatnonzero(is_shown)

    def actions_in_view(self, which: Flags) -> np.ndarray:
        world, is_shown = self.world, np.zeros(self.world.states, np.bool_)
        is_shown[self.states] = True
        is_shown &= world.dynamics.ending == Outcome.ONGOING
        return np.flatnonzero(which & is_shown[world.origin])[:_MOST_SYMBOLS]

    def value_text(self, state: int) -> str:
        heat = self.lane.first(Heat)
        return "" if not heat or math.isnan(value := heat.values[state]) else number(value, 2)

    def draw_arrows(self, size: float, fills: np.ndarray | None = None) -> None:
        """With the `fills` of all states, each arrow takes an ink that shows on its own."""
        if self.size < _ARROWS_FROM:
            return
        if best := self.lane.arrows(true=True):
            self.stamp_best_moves(*self.anchors(self.actions_in_view(best.weights > 0)), size)
        if arrows := self.lane.arrows(true=False):
            actions = self.actions_in_view(arrows.weights > 0.04)
            for action, tip, (across, down) in zip(actions, *self.anchors(actions), strict=True):
                share = 0.3 + 0.45 * min(arrows.weights[action], 1) ** 0.5
                is_inside = best and best.weights[action]
                head = round(size * (min(share, 0.46) if is_inside else share))
                ink = self.ink_on(0 if fills is None else fills[self.world.origin[action]])
                ink = self.theme.ink_on(self.theme.target) if is_inside else ink
                turn = math.degrees(math.atan2(down, across))
                self.ui.stamp(pointer(head, ink, turn), tip.tolist())

    def draw_marks(self) -> None:
        size = max(min(round(self.size * 0.4), self.ui.px(18)), 7)
        for marks in self.lane.all(Marks):
            image, (tips, ways) = (
                self.mark(marks, size),
                self.anchors(self.actions_in_view(marks.actions)),
            )
            self.ui.scatter(image, tips + ways * size)
            self.ui.scatter(image, self.points[self.states[marks.states[self.states]]] + size)

    def marked(self) -> list[tuple[str, int]]:
        """The starts and the endings in view, each with the name of its symbol."""
        world, states = self.world, self.states
        ending = np.where(world.surface[states] == PIT, Outcome.TRAP, world.dynamics.ending[states])
        kinds = {
            "start": np.intersect1d(states, world.starts if self.shows_start else ()),
            "trap": states[ending == Outcome.TRAP],
            "target": states[ending == Outcome.TARGET],
        }
        return [(name, int(s)) for name, own in kinds.items() for s in own[:_MOST_SYMBOLS]]

    def draw_ends(self) -> None:
        for name, state in self.marked():
            at, size = self.badge(state, -1 if name == "start" else 1)
            if name != "start" or size >= 8 or len(self.world.starts) == 1:
                share = 1 if name == "target" else 0.75
                self.ui.stamp(symbol(name, max(round(size * share), 7), self.theme), at)

    def draw_worths(self) -> None:
        states, worths = shown(self, "worth")
        pixels = round(min(max(self.size * 0.19, self.ui.px(10)), self.ui.px(18)))
        for state, (worth,) in (
            zip(states, worths.tolist(), strict=True) if self.size >= self.ui.px(30) else ()
        ):
            image, ((x, y), size) = (
                amount(signed(worth), pixels, None, self.theme),
                self.badge(state, 1),
            )
            self.ui.stamp(image, (x, y + max(size - image.height, size * 0.7) / 2))

    def marker_at(self, at: Pixel) -> int | None:
        """The start or the target whose symbol is there. Several starts move only by the tool."""
        for name, state in self.marked()[::-1]:
            centre, size = self.badge(state, -1 if name == "start" else 1)
            can_move = name == "target" or (name == "start" and len(self.world.starts) == 1)
            if can_move and math.dist(centre, at) <= size / 2:
                return state
        return None


def press_on_table(board: TableBoard, press: Press) -> Drag | None:
    window, state = board.window, board.state_at(press.at)
    if drag := press_anywhere(board, press, board.marker_at(press.at)):
        return drag
    spot, lane = board.spot_at(press.at), board.lane
    action = spot.action if spot and lane.is_human else None
    if action is not None and board.world.origin[action] == lane.state:
        return pan(board, press.at, lambda: window.editor.move(board.world.action_name(action)))
    return pan(board, press.at, lambda: window.select(state))


def move_facts(table: Table, state: int) -> list[tuple[str, str]]:
    """For a hover card: where each action leads, in a line."""
    goes_on = table.dynamics.ending[state] == Outcome.ONGOING
    facts = []
    for action in range(*table.first[state : state + 2])[: 8 * goes_on]:
        branches = branches_of(table, action)
        ways = [
            f"{percent(each.chance)} " * (each.chance < 1)
            + f"to {short_name(table, each.successor)}"
            + f" ({reward_text(each)})" * bool(reward_text(each))
            for each in branches[:3]
        ]
        facts.append((table.action_name(action), ", ".join(ways + ["…"] * (len(branches) > 3))))
    return facts


def branch_facts(table: Table, action: int) -> list[tuple[str, str]]:
    """For a hover card."""
    branches = branches_of(table, action)
    facts = [
        (
            f"to {table.name(each.successor)}",
            f"{percent(each.chance)}, reward {reward_text(each) or 0}",
        )
        for each in branches[:10]
    ]
    return facts + [(f"and {len(branches) - 10:,} more", "")] * (len(branches) > 10)
