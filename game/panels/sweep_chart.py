"""A measure against the parameter that is swept, with a mark where each agent stands now."""

import math
from functools import partial

import numpy as np
from pygame import Rect

from engine.compiled import Floats
from engine.doors.window import Axis, Gauge, Sweep, number
from game.dialogs.sweep import ask_range
from game.panels.chart_axes import Axes, tick_label
from game.panels.chart_parts import (
    Curve,
    draw_badges,
    draw_dashes,
    draw_keys,
    draw_title,
    shade,
    stroke,
)
from game.panels.workspace import Workspace
from game.ui.canvas import SMALL, TINY, cut
from game.ui.widgets import Ui


class _Axes(Axes):
    def __init__(self, ui: Ui, axis: Axis, values: Floats, unit: float, gauge: Gauge) -> None:
        super().__init__(ui, 1, False, values, unit, gauge)
        self._axis, margin = axis, 0.03 if axis.is_even else 0.5 / len(axis.values)
        self.first, self.last = -margin, 1 + margin

    def draw_foot(self, foot: Rect) -> None:
        ui, axis, muted = self._ui, self._axis, self._ui.theme.muted
        xs, texts = self.x(axis.places).tolist(), [*map(_written, axis.values)]
        widest = max(ui.width(text, TINY) for text in texts) + ui.px(10)
        pitch = min(np.diff(xs).tolist(), default=widest)
        spans = (n for n in range(1, len(xs)) if n * pitch >= widest and (len(xs) - 1) % n == 0)
        stride = 1 if isinstance(axis.values[0], str) else next(spans, 1)
        row = ui.take(foot, "top", 16)
        for x, text in zip(xs[::stride], texts[::stride], strict=True):
            ui.fill((round(x), self.plot.bottom, 1, ui.px(3)), ui.theme.disabled)
            width = round(stride * pitch)
            ui.text(text, Rect(x - width / 2, row.y, width, row.height), TINY, muted, "centre")
        name = Rect(self.plot.x, foot.y, self.plot.width, foot.height)
        ui.text(axis.label, name, SMALL, align="centre")


def draw_sweep(space: Workspace, room: Rect, axis: Axis) -> None:
    ui, window, found = space.ui, space.window, space.window.sweeping.found
    _draw_head(space, room, axis)
    if not (found and found.seeds):
        text = "Sweeping…" if space.window.sweeping.running else "The sweep has stopped."
        ui.text(text, room, SMALL, ui.theme.muted, "centre")
        return
    axis, lanes, world = found.axes[0], window.frame.lanes, window.lane.world
    means, lows, highs = found.intervals
    unit = abs(world.optimum) if 0 < abs(world.optimum) < math.inf else world.cost_unit
    axes = _Axes(ui, axis, np.append([lows, highs], found.optima), unit, found.gauge)
    ui.take(room, "top", 8)
    foot = ui.take(room, "bottom", 34)
    ticks = list(axes.value_ticks(room.height))
    widths = (ui.width(tick_label(tick), TINY) for tick in ticks)
    cut(room, "left", max([ui.px(24), *widths]) + ui.px(6))
    ui.take(room, "right", 10)
    axes.plot = room
    if min(room.size) < 8 or len(means) != len(lanes):
        return
    axes.draw(ticks, foot)
    with ui.clipped(ui.inset(room, -8, -8)):
        curves = []
        for lane, mean, low, high in zip(lanes, means, lows, highs, strict=True):
            colour = ui.theme.lane(lane.index)
            shade(ui, axes.points(axis.places, low), axes.points(axis.places, high), colour, 70)
            curves.append(Curve(axes.points(axis.places, mean), colour, 2.2))
        stroke(ui, curves)
        xs = np.arange(room.x, room.right - ui.px(5), ui.px(9), dtype=np.float64)
        draw_dashes(ui, xs, np.interp(xs, axes.x(axis.places), axes.y(found.optima)))
        for lane, (points, colour, _) in zip(lanes, curves, strict=True):
            for point in points.tolist() if len(points) * ui.px(8) < room.width else ():
                ui.icon("disc", point, colour, 6)
            place = axis.place_of(axis.value_in(lane.world, lane.spec.settings))
            if place is not None and len(points):
                x = float(axes.x(place))
                at = x, float(np.interp(x, points[:, 0], points[:, 1]))
                ui.icon("disc", at, ui.theme.ink, 15)
                ui.icon("disc", at, ui.theme.panel, 12)
                ui.icon("disc", at, colour, 8)
        if len(lanes) > 1:
            draw_badges(ui, room, curves)
    if ui.zone("chart area", room):
        window.screen.after_panels.append(partial(_draw_hover, space, axes, found))


def _draw_head(space: Workspace, room: Rect, axis: Axis) -> None:
    ui, sweeping, gauge = space.ui, space.window.sweeping, space.window.frame.gauge
    row, found = ui.take(room, "top", 28), sweeping.found
    if not space.window.screen.presenting:
        place, tip = ui.inset(ui.take(row, "right", 26), 0, 2), "Back to the episodes"
        ui.button(
            "end sweep", place, partial(sweeping.begin, None), icon="close", look="filled", tip=tip
        )
        ui.take(row, "right", 5)
        place = ui.inset(cut(row, "right", ui.width("Range", SMALL) + ui.px(16)), 0, 2)
        ask, tip = partial(ask_range, space.window, ui, axis), "Type the values and the episodes"
        ui.button("sweep range", place, ask, "Range", look="filled", tip=tip, style=SMALL)
    titles = [f"{name} against {axis.label}" for name in (gauge.heading, gauge.title)]
    draw_title(space, row, [*titles, gauge.title])
    if found:
        keys = [("optimum", "dashes")] * bool(np.isfinite(found.optima).any())
        keys += [("now", "ring"), (f"mean of {found.seeds} seeds, 95%", "band"), (found.span, "")]
        draw_keys(ui, keys, row, room)


def _draw_hover(space: Workspace, axes: Axes, found: Sweep) -> None:
    ui, axis = space.ui, found.axes[0]
    xs = axes.x(axis.places)
    point = int(np.abs(xs - ui.input.pointer[0]).argmin())
    facts = []
    for lane in space.window.frame.lanes:
        mean, low, high = found.intervals[:, lane.index, point].tolist()
        interval = f" ({number(low, 2)} to {number(high, 2)})" * (low < high)
        facts.append((f"{lane.index + 1}  {lane.title}", number(mean, 2) + interval))
    ui.fill((round(xs[point]), axes.plot.y, 1, axes.plot.height), ui.theme.muted)
    ui.card(f"{axis.label} {_written(axis.values[point])}", facts)


def _written(value: float | str) -> str:
    return value if isinstance(value, str) else number(value)
