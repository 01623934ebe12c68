"""What a slide points at: a ring round it, with its label."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import pygame
from pygame import Rect, Vector2

from engine import InputError
from engine.doors.window import Pointer
from game.boards.board import Board
from game.boards.graph import GraphBoard
from game.panels.prose import draw_centred, prose_size
from game.panels.workspace import Workspace
from game.state.frame import grid_of
from game.ui.canvas import Style
from game.ui.widgets import Ui

_LEAST_RING, _WIDEST_LABEL = 22, 320  # points


def draw_pointers(
    space: Workspace, pointers: Sequence[Pointer], focus: int, room: Rect, size: float
) -> None:
    """Labels stay within `room`, in type of this size."""
    ui, boards = space.ui, space.window.screen.boards
    rings: list[tuple[Rect, str]] = []
    for pointer in pointers:
        if pointer.number is not None:
            found = [*_numbers(space, str(pointer.number))]
            rings += [(rect, pointer.label * (rect is found[-1])) for rect in found]
        for board in boards[pointer.agent - 1 if pointer.agent else focus :][:1]:
            with suppress(InputError):  # the class has taken the place away
                if pointer.places and (rect := _on_board(board, pointer)):
                    rings.append((rect, pointer.label))
    for rect, _ in rings:
        _draw_ring(ui, rect)
    taken = [rect for rect, _ in rings]
    for rect, label in rings:
        if label:
            home = next((each.rect for each in boards if each.rect.colliderect(rect)), room)
            taken.append(_draw_label(ui, label, Style(size, True), rect, home, room, taken))


def _numbers(space: Workspace, sought: str) -> Iterator[Rect]:
    def digits(text: str) -> str:
        return text.strip().replace("−", "-").replace(",", "").removeprefix("+").removesuffix(".0")

    for text, rect in space.window.screen.numbers:
        if digits(text) == digits(sought):
            yield space.ui.inset(rect, -2 - rect.height / space.ui.scale / 9, -1)


def _on_board(board: Board[Any], pointer: Pointer) -> Rect | None:
    world, ui = board.world, board.ui
    states = [world.state(place) for place in pointer.places]
    ends = [Vector2(board.centre(state)) for state in states]
    side = max(board.size * (1 if grid_of(world) else 1.25) + ui.px(8), ui.px(_LEAST_RING))
    rect = Rect(0, 0, side, side)
    rect.center = (ends[0] + ends[-1]) / 2
    if pointer.edge and grid_of(world):  # both cells
        rect.inflate_ip(abs(ends[0].x - ends[1].x), abs(ends[0].y - ends[1].y))
    elif pointer.edge and isinstance(board, GraphBoard):
        edge = {*states}
        for place, action in board.labels:
            if {world.dynamics.origin[action], world.heading[action]} == edge:
                rect = ui.inset(place, -7, -7)
        _draw_edge(ui, ends, board.size * 0.7, rect)
    return rect if board.rect.collidepoint(rect.center) else None


def _draw_edge(ui: Ui, ends: Sequence[Vector2], clear: float, ring: Rect) -> None:
    """From each end up to the ring round its cost."""
    for end in ends:
        start = end.move_towards(ring.center, clear)
        if (within := ring.clipline(start, ring.center)) and not ring.collidepoint(start):
            stop = within[0]
            ui.line(ui.theme.panel, (start.x, start.y), stop, ui.px(8))
            ui.line(ui.theme.bad, (start.x, start.y), stop, ui.px(4))


def _draw_ring(ui: Ui, rect: Rect) -> None:
    """With a rim, so that it shows on any ground."""
    width = min(max(rect.height // 12, ui.px(2)), ui.px(4))
    rim, radius = width // 3, 2 * width
    outer = rect.inflate(2 * rim, 2 * rim)
    pygame.draw.rect(ui.surface, ui.theme.panel, outer, width + 2 * rim, radius + rim)
    pygame.draw.rect(ui.surface, ui.theme.bad, rect, width, radius)


def _draw_label(
    ui: Ui, text: str, style: Style, ring: Rect, home: Rect, room: Rect, taken: list[Rect]
) -> Rect:
    width, height = prose_size(ui, text, min(ui.px(_WIDEST_LABEL), room.width // 2), style)
    box, near = ui.inset(Rect(0, 0, width, height), -9, -3), ui.inset(ring, -8)
    sides = {"midtop": near.midbottom, "midbottom": near.midtop}
    sides |= {"midleft": near.midright, "midright": near.midleft}
    places = [box.move_to(**{side: at}).clamp(room) for side, at in sides.items()]
    # Off its board, it would hide a heading or the legend.
    box = min(places, key=lambda each: (each.collidelist(taken) >= 0, not home.contains(each)))
    if leaving := ring.clipline(ring.center, box.center):
        ui.line(ui.theme.bad, leaving[1], box.center, ui.px(3))
    ui.box(box, ui.theme.bad, 8, ui.theme.panel)
    draw_centred(ui, text, ui.inset(box, 9, 0), style, ui.theme.panel)
    return box
