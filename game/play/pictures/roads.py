"""A graph with tolls on its edges, and the traffic that follows from them."""

import math
import time
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import pygame
from pygame import Rect, Vector2

from engine import Graph, World
from game.boards.symbols import node, pointer, symbol
from game.play.pictures.motion import LINGERS, draw_word
from game.play.state.puzzle import Puzzle
from game.ui.canvas import LABEL, STRONG
from game.ui.fonts import Face, rendered
from game.ui.icons import icon
from game.ui.input import Press
from game.ui.theme import mix
from game.ui.widgets import Ui

_DRIVING = 6.0  # seconds for which cars run after a change
_CLOSE = 2  # points of per cent


class Split(NamedTuple):
    """The traffic on an edge for which the level asks a share."""

    name: str
    edge: int
    share: float
    wanted: float

    @property
    def is_met(self) -> bool:
        return abs(self.share - self.wanted) <= _CLOSE


def draw_plan(ui: Ui, graph: World, rect: Rect) -> None:
    """A small picture, with no traffic."""
    assert isinstance(graph, Graph)
    points = [(x, y) for x, y in _node_centres(graph, ui.inset(rect, 20, 14))]
    for tail, head in zip(graph.tails, graph.heads, strict=True):
        ui.line(mix(ui.theme.panel, ui.theme.portal, 0.4), points[tail], points[head], ui.px(4))
    for point in points:
        ui.stamp(node(ui.px(20), ui.theme.panel, ui.theme.ink), point)


def _node_centres(graph: Graph, rect: Rect) -> list[Vector2]:
    low, high = graph.positions.min(0), graph.positions.max(0)
    shares = (graph.positions - low) / (high - low).clip(1e-9)
    return [Vector2(rect.x + x * rect.width, rect.y + y * rect.height) for x, y in shares.tolist()]


def draw_roads(ui: Ui, puzzle: Puzzle, rect: Rect) -> bool:
    """Return whether it is still moving."""
    theme, graph, now = ui.theme, puzzle.board, time.monotonic()
    assert isinstance(graph, Graph)
    rect = Rect(0, 0, rect.width, min(rect.height, rect.width * 3 // 4)).move_to(center=rect.center)
    ui.box(rect, theme.panel, 16, theme.rule)
    size = min(ui.px(46), rect.height // 9)
    points = _node_centres(graph, rect.inflate(-2 * size, -2 * size - ui.px(16)))
    traffic, age = puzzle.shown.trial.traffic, now - puzzle.shown.since
    for action in range(graph.actions):
        start, end = points[graph.dynamics.origin[action]], points[graph.heading[action]]
        _draw_road(ui, start, end, size, float(traffic[action]), min(age, _DRIVING))
    for state, (x, y) in enumerate(points):
        ui.stamp(node(size, theme.panel, theme.ink), (x, y))
        ui.stamp(rendered(graph.name(state)[:3], Face(size * 2 // 5, True), theme.ink), (x, y))
        if state in (graph.start, *graph.targets):
            mark = symbol("start" if state == graph.start else "target", size * 3 // 5, theme)
            ui.stamp(mark, (x + size * 0.1, y - size * 0.85))
    for edge, (tail, head) in enumerate(zip(graph.tails, graph.heads, strict=True)):
        at = points[tail].lerp(points[head], 0.52)
        _draw_sign(ui, puzzle, graph, edge, at, has_room=rect.height >= ui.px(380))
        if edge == puzzle.cursor:
            refused_at = at
    refused_for = (now - puzzle.refused_at) / 5
    draw_word(ui, puzzle.refusal, refused_at, refused_for, theme.bad, rect)
    return age < _DRIVING or refused_for < LINGERS or not puzzle.is_scored


def _draw_road(ui: Ui, start: Vector2, end: Vector2, size: int, share: float, age: float) -> None:
    if start == end:
        return
    theme, way, share = ui.theme, (end - start).normalize(), min(share, 1)
    width, tip = size * (0.05 + 0.45 * share), end - way * size * 0.72
    colour, side = mix(theme.panel, theme.portal, 0.4), way.rotate(90) * width / 2
    corners = [start + side, tip + side, tip - side, start - side]
    pygame.draw.polygon(ui.surface, colour, corners)
    pygame.draw.aalines(ui.surface, colour, True, corners)
    head = pointer(round(size * 0.5 + width * 1.3), colour, math.degrees(math.atan2(way.y, way.x)))
    ui.stamp(head, (tip.x, tip.y))
    for car in range(cars := round(12 * share)):
        x, y = start.lerp(tip, (car / cars + age * 0.3) % 1)
        ui.stamp(icon("disc", max(round(size * 0.16), 3), theme.portal), (x, y))


def _draw_sign(
    ui: Ui, puzzle: Puzzle, graph: Graph, edge: int, at: Vector2, has_room: bool
) -> None:
    """The cost, which a click raises, and under it the share that is asked for."""
    theme, toll, name = ui.theme, puzzle.toll_on(edge), "{} to {}".format(*puzzle.ends_of(edge))
    text = f"{graph.costs[edge]:g}" + f" + {toll}" * bool(toll)
    sign = Rect(0, 0, ui.width(text, STRONG) + ui.px(18), ui.px(24)).move_to(center=at)

    def press(press: Press) -> None:
        puzzle.shows_cursor = False
        puzzle.change_toll(edge, 1 if press.button == pygame.BUTTON_LEFT else -1)

    is_lit = puzzle.shows_cursor and puzzle.cursor == edge
    if not puzzle.result and (ui.zone(name, ui.inset(sign, -6), press=press) or is_lit):
        ui.box(ui.inset(sign, -3), theme.ink, 10)
    ui.box(sign, theme.accent if toll else theme.panel, 8, theme.accent if toll else theme.muted)
    ui.text(text, sign, STRONG, theme.on_accent if toll else theme.ink, "centre")
    if toll and not puzzle.result:
        less = ui.inset(Rect(sign.right + ui.px(4), sign.y, sign.height, sign.height), 2)
        lower = partial(puzzle.change_toll, edge, -1)
        ui.button(f"less {name}", less, lower, icon="minus", look="filled", tip="Take one back")
    for split in splits_of(puzzle):
        if split.edge == edge and has_room:
            text = f"now {split.share:.0f}% · want {split.wanted:g}%"
            label = Rect(0, 0, ui.width(text, LABEL) + ui.px(12), ui.px(18))
            label.midtop = sign.centerx, sign.bottom + ui.px(3)
            ui.box(label, theme.good if split.is_met else theme.bad, 9)
            ui.text(text, label, LABEL, theme.panel, "centre")


def splits_of(puzzle: Puzzle) -> Iterator[Split]:
    graph = puzzle.board
    for tail, head, wanted in puzzle.level.split:
        action = graph.action_between(graph.state(tail), graph.state(head))
        if action is not None and isinstance(graph, Graph):
            share = 100 * float(puzzle.shown.trial.traffic[action])
            yield Split(f"{tail} → {head}", int(graph.edge_of[action]), share, wanted)
