"""Drawing a table as a graph: a move with several results forks, and each branch has its chance."""

import functools
import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from pygame import Rect

from engine import Table
from engine.compiled import FloatGrid
from engine.doors.insight import (
    TRUE_ROUTE,
    ActionHeat,
    Branch,
    Chain,
    Flow,
    Move,
    at_distance,
    moves_of,
    name_of_move,
    percent,
    reward_text,
    short_name,
)
from game.boards.action_values import draw_move_labels
from game.boards.board import palette, unit
from game.boards.heat import HeatScale
from game.boards.labels import LabelRoom
from game.boards.raster import draw_many
from game.boards.symbols import node, pointer, tag
from game.boards.table import TableBoard
from game.state.camera import Bounds, Camera
from game.state.frame import LaneView, Spot
from game.state.window_state import WindowState
from game.ui.canvas import Point
from game.ui.fonts import Face, fitted
from game.ui.icons import icon
from game.ui.input import Pixel
from game.ui.theme import Colour, mix
from game.ui.widgets import Ui

_MOST_CURVES, _MOST_LINES, _MOST_DISCS = 500, 50_000, 3500
_CURVES_FROM, _LABELS_FROM = 22, 56  # points between neighbouring states
_A_DIAGRAM, _MOST_STRETCH = 80, 1.7  # so few states are no map, and may be drawn wider
_ALONG = [12, 10, 14, 8, 16, 6, 18]  # the points of a curve at which a label may stand


class DiagramBoard(TableBoard):
    def __init__(
        self, ui: Ui, window: WindowState, lane: LaneView, world: Table, rect: Rect
    ) -> None:
        super().__init__(ui, window, lane, world, rect)
        camera, self.bounds = window.camera, diagram_bounds(window.camera, world)
        room = rect.inflate([-2 * min(ui.px(30), min(rect.size) // 10)] * 2)
        stretch = _MOST_STRETCH if world.states <= _A_DIAGRAM else 1
        self.view = camera.view(room, self.bounds, ui.px(400) / camera.spacing, stretch=stretch)
        self._spacing = camera.spacing * self.view.scale * self.view.stretch**0.5
        self.size = min(max(0.42 * self._spacing, 3), ui.px(12) + 0.17 * self._spacing, ui.px(56))
        self.points = self.view.to_pixels(world.positions)
        self.states = self.in_view(self.size / 2)
        self._labels: list[tuple[Rect, int]] = []
        self._moves = self._curved_moves()
        self._move_of = {action: move for move in self._moves for action in move.actions}

    def _curved_moves(self) -> list[Move]:
        """In pixels. None where they would be too small or too many: lines stand in for them."""
        world, near = self.world, self.in_view(1.5 * self._spacing)
        first_branch = world.chance_dynamics.first_branch
        count = np.diff(first_branch[world.first])[near].sum()
        if self._spacing < self.ui.px(_CURVES_FROM) or count > _MOST_CURVES:
            return []
        pixels, spacing = self.view.to_pixels, self.window.camera.spacing
        return [
            move._replace(stem=pixels(move.stem), curves=[*map(pixels, move.curves)])
            for state in near.tolist()
            for move in moves_of(world, state, spacing)
            if not self.blind or self.lane.tried is None or self.lane.tried[move.actions].any()
        ]

    def spot_at(self, at: Pixel) -> Spot | None:
        if len(self.states):
            distances = np.hypot(*(self.points[self.states] - at).T)
            if distances.min() <= max(self.size / 2 + 2, self.ui.px(6)):
                return Spot(self.lane.index, int(self.states[distances.argmin()]))
        labelled = (action for rect, action in self._labels if rect.collidepoint(at))
        near = (
            move.actions[0]
            for move in self._moves
            if np.hypot(*(np.vstack([move.stem, *move.curves]) - at).T).min() <= self.ui.px(7)
        )
        action = next(labelled, next(near, None))
        return None if action is None else Spot(self.lane.index, action=action)

    def outline(self, state: int, colour: Colour) -> None:
        self.ring(state, self.size * 1.25 + self.ui.px(4), colour)

    def anchors(self, actions: np.ndarray) -> tuple[FloatGrid, FloatGrid]:
        starts = self.points[self.world.origin[actions]]
        ways = self.points[self.world.heading[actions]] - starts
        for index, action in enumerate(actions.tolist() if self._moves else ()):
            if move := self._move_of.get(action):
                ways[index] = at_distance(move.stem, self.size * 0.72)[0] - starts[index]
        return starts + unit(ways) * self.size * 0.72, unit(ways)

    def badge(self, state: int, side: int) -> tuple[Point, float]:
        (x, y), reach = self.centre(state), self.size * 0.5 if self.size >= self.ui.px(24) else 0
        return (x + side * reach, y - reach), self.size * (0.62 if reach else 1.1)

    def route_of_step(self) -> FloatGrid | None:
        step = self.lane.step
        if step is None or not (move := self._move_of.get(step.action)):
            return None
        own = [n for n, each in enumerate(move.branches) if each.successor == step.next_state]
        if not (own and move.curves):
            return move.stem if own else None
        taken = min(own, key=lambda n: abs(move.branches[n].reward + step.cost))
        return np.vstack([move.stem, move.curves[taken]])

    def draw(self, scales: Mapping[str, HeatScale]) -> None:
        width = min(max(self.size / 22, 0.6), self.ui.px(1.6))
        self._draw_curves(width) if self._moves else self._draw_lines(width)
        self._draw_overlays_of_moves(width)
        worker = self.window.worker
        if (
            not (worker.playing and worker.speed > 15)
            and (taken := self.route_of_step()) is not None
        ):
            self._stroke([taken], 2.2 * width, self.colour)
        self._draw_heads()
        fills = self.fills(slice(None), scales)
        self._draw_nodes(fills)
        if len(self.states) <= _MOST_CURVES and self.size >= self.ui.px(15):
            self._draw_words(fills, scales)
        self.draw_arrows(min(self.size * 0.7, self.ui.px(28)))
        self.draw_marks()
        self.draw_ends()
        self.draw_worths()
        self.draw_scheduled()
        aside = self.size * 0.4 if self.size >= self.ui.px(24) else 0
        self.draw_agent(self.size * (0.52 if aside else 0.9), (-aside, aside))

    def _stroke(self, curves: Sequence[FloatGrid], width: float, colour: Colour) -> None:
        if curves:
            starts, ends = (
                np.vstack([c[part] for c in curves]) for part in (np.s_[:-1], np.s_[1:])
            )
            draw_many(self.ui.surface, starts, ends, np.full(len(starts), width), colour)

    def _draw_lines(self, width: float) -> None:
        world, is_shown = self.world, np.zeros(self.world.states, np.bool_)
        is_shown[self.states] = True
        action, heads, *_ = world.branches
        tails = world.origin[action]
        drawn = (is_shown[tails] | is_shown[heads]) & (tails != heads)
        if self.blind and self.lane.tried is not None:
            drawn &= is_shown[tails] & is_shown[heads] & self.lane.tried[action]
        starts, ends = (self.points[each[drawn][:_MOST_LINES]] for each in (tails, heads))
        draw_many(self.ui.surface, starts, ends, np.full(len(starts), width), self.theme.edge)

    def _ways_on(self, move: Move) -> Iterator[tuple[Branch, FloatGrid]]:
        """Its branches that the fog does not hide, each with its curve."""
        for branch, curve in zip(move.branches, move.curves or [move.stem], strict=True):
            if self.is_shown(branch.successor):
                yield branch, curve

    def _draw_curves(self, width: float) -> None:
        forked = [move for move in self._moves if move.curves]
        branches = [curve for move in forked for _, curve in self._ways_on(move)]
        self._stroke(branches, width, self.theme.edge)
        self._stroke([move.stem for move in self._moves], width, self._stem_colour)
        spot = self.window.spot
        action = spot.action if spot and spot.lane == self.lane.index else None
        if action is not None and (lit := self._move_of.get(action)):
            curves = [lit.stem, *(curve for _, curve in self._ways_on(lit))]
            self._stroke(curves, 1.8 * width, self.theme.ink)

    @property
    def _stem_colour(self) -> Colour:
        return mix(self.theme.edge, self.theme.muted, 0.5)

    def _draw_overlays_of_moves(self, width: float) -> None:
        if not self._moves:
            self.draw_chains(2)
        for flow in self.lane.all(Flow):
            most, colour = max(flow.crossings.max(), 1), self.colour
            colour = self.theme.muted if flow.predicted else mix(self.theme.panel, colour, 0.55)
            widths = (flow.crossings / most) ** 0.75 * max(self.size * 0.2, 3)
            if not self._moves:
                used = self.actions_in_view(widths >= 0.35)
                ends = self.points[self.world.origin[used]], self.points[self.world.heading[used]]
                draw_many(self.ui.surface, *ends, widths[used], colour)
            for move in self._moves:
                if (own := widths[move.actions].max()) > width:
                    self._stroke([move.stem], own, colour)
        for chain in self.lane.all(Chain):
            stems = [self._move_of[a].stem for a in chain.actions if a in self._move_of]
            self._stroke(
                stems, 2.5 * width, self.theme.muted if chain.label == TRUE_ROUTE else self.colour
            )

    def _draw_heads(self) -> None:
        ui, head = self.ui, min(round(self.size * 0.42), self.ui.px(14))
        for move in self._moves:
            for _, curve in self._ways_on(move):
                tip, (across, down) = at_distance(curve[::-1], self.size / 2 + head * 0.28)
                turn = math.degrees(math.atan2(-down, -across))
                ui.stamp(pointer(head, self._stem_colour, turn), tip.tolist())
            if move.curves:
                ui.stamp(icon("disc", round(head * 0.7), self.theme.ink), move.stem[-1].tolist())

    def _draw_nodes(self, fills: np.ndarray) -> None:
        states, colours = self.states[: _MOST_DISCS * 6], palette(self.theme)
        for fill in np.unique(fills[states]).tolist():
            disc = node(round(self.size), colours[fill], self.theme.muted)
            self.ui.scatter(disc, self.points[states[fills[states] == fill]])

    def _draw_words(self, fills: np.ndarray, scales: Mapping[str, HeatScale]) -> None:
        """A name has the first claim on the room, then a move, a branch and a state's number."""
        ui, size, states = self.ui, self.size, self.states.tolist()
        covered = [Rect(x - size / 2, y - size / 2, size, size) for x, y in self.points[states]]
        dots = (move.stem[-1].tolist() for move in self._moves if move.curves)
        covered += [Rect(x - 4, y - 4, 8, 8) for x, y in dots]
        if self.lane.arrows(true=True) or self.lane.arrows(true=False):
            tips, _ = self.anchors(np.array([move.actions[0] for move in self._moves], int))
            covered += [Rect(x - size / 6, y - size / 6, size / 3, size / 3) for x, y in tips]
        room, outside = LabelRoom(self.rect, covered, ui.px(1)), {}
        actions = np.array([move.actions[0] for move in self._moves], int)
        if self.lane.first(ActionHeat):
            draw_move_labels(self, scales, actions, self.anchors(actions)[1], room)
        face = Face(round(min(max(self._spacing * 0.085, ui.px(10)), ui.px(13))))
        for state in states:
            name = short_name(self.world, state)
            fitting = min(size * 0.42, 10 * size * 0.8 / max(ui.width(name, Face(10, True)), 1))
            if fitting >= ui.px(8):
                self.write(
                    name, self.centre(state), Face(int(fitting), True), self.ink_on(fills[state])
                )
            else:
                outside[state] = fitted(name, face, ui.px(130))
        if self._spacing >= ui.px(_LABELS_FROM + min(len(states), 40)):  # many need more room
            bold = Face(face.pixels, True)
            for state, name in outside.items():
                self._beside(
                    state, " · ".join(filter(None, (name, self.value_text(state)))), bold, room
                )
            self._label_moves(face, room)
            for state in (state for state in states if state not in outside):
                self._beside(state, self.value_text(state), bold, room)

    def _label_moves(self, face: Face, room: LabelRoom) -> None:
        """The chance of getting somewhere comes first: that of staying is the rest."""
        forks = [
            (branch.successor == self.world.origin[move.actions[0]], move, branch, curve)
            for move in (() if self.blind else self._moves)
            for branch, curve in zip(move.branches, move.curves, strict=False)
        ]

        def label_branches(staying: bool) -> None:
            for stays, move, branch, curve in forks:
                if stays == staying:
                    text = f"{percent(branch.chance)}  {reward_text(branch)}".strip()
                    order = [7, *_ALONG] if stays else _ALONG  # clear of all else that comes in
                    places = [*curve[order].tolist(), *self._around(curve[_ALONG[0]], text, face)]
                    self._label(text, face, places, room, move.actions[0])

        label_branches(staying=False)
        for move in sorted(self._moves, key=lambda move: not move.curves):
            paid = "" if move.curves or self.blind else reward_text(move.branches[0])
            name = name_of_move(self.world, move, in_full=self.blind)
            text = f"{fitted(name, face, self.ui.px(130))}  {paid}".strip()
            along = move.stem[_ALONG].tolist()
            around = self._around(
                move.stem[-1 if move.curves else _ALONG[0]], text, face, move.stem[0]
            )
            places = around + along if move.curves else along + around
            self._label(text, face, places, room, move.actions[0], self.theme.edge)
        label_branches(staying=True)

    def _around(
        self, point: FloatGrid, text: str, face: Face, away_from: FloatGrid | None = None
    ) -> list[list[float]]:
        """Places for a label beside a point."""
        (x, y), across = point.tolist(), (self.ui.width(text, face) + face.line) / 2 + self.ui.px(4)
        down = face.line * (-1 if away_from is not None and y < away_from[1] else 1)
        return [[x, y + down], [x + across, y], [x - across, y], [x, y - down]]

    def _beside(self, state: int, text: str, face: Face, room: LabelRoom) -> None:
        (x, y), down = self.centre(state), (self.size + face.line) / 2 + 3
        across = (self.size + self.ui.width(text, face)) / 2 + self.ui.px(7)
        places = [(x, y - down), (x, y + down), (x + across, y), (x - across, y)]
        places += [(x + a * across, y + d * down) for d in (-1, 1) for a in (1, -1)]
        if text:
            self._label(text, face, places, room, None)

    def _label(
        self,
        text: str,
        face: Face,
        places: Sequence[Sequence[float]],
        room: LabelRoom,
        action: int | None,
        border: Colour | None = None,
    ) -> None:
        padding = 0.8 if border else 0.3
        box = self.ui.width(text, face) + round(face.pixels * padding), round(face.pixels * 1.3)
        if rect := room.take_first(box, places):
            self.ui.surface.blit(tag(text, box, face, border, self.theme, self.ui.scale), rect)
            if action is not None:
                self._labels.append((rect, action))


def diagram_bounds(camera: Camera, table: Table) -> Bounds:
    camera.bounds_of(table)  # which measures the spacing
    return _bounds(table, camera.spacing)


@functools.lru_cache(maxsize=8)
def _bounds(table: Table, spacing: float) -> Bounds:
    """Of the states, and in a diagram of the curves too."""
    is_diagram = len(table.branches.action) <= _MOST_CURVES
    moves = (
        m for state in range(table.states * is_diagram) for m in moves_of(table, state, spacing)
    )
    points = np.vstack([table.positions, *(c for move in moves for c in (move.stem, *move.curves))])
    margin = spacing * (0.12 if is_diagram else 0.6)
    (left, top), (width, height) = points.min(0) - margin, np.ptp(points, axis=0) + 2 * margin
    return left, top, width, height
