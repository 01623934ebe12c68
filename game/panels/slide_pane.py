"""Beside a slide's boards, in large type: the reasons for a move, or a task's sliders."""

from collections.abc import Callable, Sequence

from pygame import Rect

from game.panels.parameters import draw_parameters
from game.panels.side import draw_side
from game.panels.why import draw_why
from game.panels.workspace import Workspace
from game.panels.world import draw_dials
from game.ui.canvas import LABEL, Style, cut

_COLUMN, _REASONS = 250, 210  # points that the reasons need across and down, in the usual type
_MOST_ZOOM = 1.6


def draw_reasons(space: Workspace, rect: Rect) -> None:
    """The update is the largest: beside the rest where the pane is wide, and else under it."""
    ui, window = space.ui, space.window
    ui.box(rect, ui.theme.panel, 10, ui.theme.rule)
    room = ui.inset(rect, 2, 8)
    lane, worker = window.lane, window.worker
    is_legible = not (worker.playing and worker.speed > 60) and not lane.fault
    update = lane.explanation.update if lane.explanation and is_legible else ()
    if room.width > 2 * room.height and room.width > ui.px(2.4 * _COLUMN):
        sums = ui.inset(cut(room, "right", room.width * 58 // 100), 18, 0)
        ui.rule(sums.move(-ui.px(14), 0), "left")
    else:
        sums = ui.inset(cut(room, "bottom", room.height * 3 // 10), 12, 0)
    _draw_update(space, sums, update)
    _zoomed(space, "reasons", room, lambda column: draw_why(ui, window, column, with_update=False))


def _draw_update(space: Workspace, room: Rect, lines: Sequence[str]) -> None:
    ui = space.ui
    for style in map(Style, range(28 if room.width > ui.px(600) else 22, 9, -2)):
        height = sum(ui.height(line, room.width, style) for line in lines)
        is_whole = all(ui.width(line, style) <= room.width for line in lines)
        if height <= room.height and (is_whole or style.size <= 16):
            break
    with ui.clipped(room):
        cut(room, "top", max(room.height - height, 0) // 2)
        for line in lines:
            ui.paragraph(line, room, style)


def _zoomed(space: Workspace, name: str, room: Rect, draw: Callable[[Rect], None]) -> None:
    """As large as fits the longest that it has been on this slide, so that it does not flicker."""
    ui, teacher = space.ui, space.teacher
    key = name, teacher.index, room.size
    tall = teacher.pane_heights.get(key, _REASONS * 0.8)
    zoom = min(room.width / ui.px(_COLUMN), room.height / ui.px(tall), _MOST_ZOOM)
    with ui.zoomed(max(zoom - 0.03, 0.9)), ui.scrolling(name, room, 10) as column:
        top = column.y
        draw(column)
        if (drawn := (column.y - top) / ui.scale) > tall:
            teacher.pane_heights[key], space.window.screen.redraw = drawn, True


def draw_sliders(space: Workspace, room: Rect, names: Sequence[str]) -> None:
    """Take their place off `room`, and leave the rest to the chart."""
    ui, window = space.ui, space.window
    is_wide = room.width > 2 * room.height + ui.px(100)
    width = room.width * 2 // 5 if is_wide else room.width
    with ui.zoomed(min(max(width / ui.px(_COLUMN + 30), 1), 1.4)):
        tall = ui.px(36 + 28 * len(names) + 20 * ("step_reward" in names))
        rect = cut(room, "left", width) if is_wide else cut(room, "top", min(tall, room.height))
        ui.take(room, "left" if is_wide else "top", 6)
        ui.box(rect, ui.theme.panel, 10, ui.theme.accent)
        with ui.scrolling("sliders", ui.inset(rect, 2, 5), 10) as column:
            lane, row = window.lane, ui.take(column, "top", 22)
            is_own = any(name in lane.spec.settings for name in names)
            if is_own and len(window.frame.lanes) > 1:
                ui.badge(ui.take(row, "left", 16).center, lane.index, 16)
                ui.take(row, "left", 6)
            ui.text(lane.title.upper() if is_own else "WORLD", row, LABEL, ui.theme.muted)
            draw_parameters(ui, window, lane, column, only=names)
            draw_dials(space, column, [name for name in names if name not in lane.spec.settings])


def draw_controls(space: Workspace, rect: Rect) -> None:
    """For a task that does not say which it needs."""
    space.ui.box(rect, space.ui.theme.panel, 10, space.ui.theme.rule)
    with space.ui.clipped(space.ui.inset(rect, 8, 2)):
        draw_side(space, rect)
