"""A measure by episode, with the optimum, edits, ghosts, and bands over seeds."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pygame import Rect

from engine.compiled import Floats
from engine.doors.window import RECENT, SEEDS, Gauge, Trace, number, running_mean
from game.boards.raster import draw_many, draw_shares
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
from game.panels.sweep_chart import draw_sweep
from game.panels.workspace import Workspace
from game.state.frame import GhostView
from game.ui.canvas import SMALL, STRONG, TINY, cut
from game.ui.icons import icon
from game.ui.terms import explain
from game.ui.theme import Colour, mix
from game.ui.widgets import Look

_FEWEST_EPISODES = 20
_FAILED = "failed"
_FAILURE_ROW = 11  # points


class _Failures(NamedTuple):
    episodes: Floats
    shares: Floats
    colour: Colour


class Chart:
    def __init__(self, space: Workspace, rect: Rect) -> None:
        self._space, self._ui, self._frame = space, space.ui, space.window.frame
        self._rect, self._recent = rect, space.window.worker.wanted.recent
        self._ghosts = () if self._recent else self._frame.ghosts
        self._bands = [(lane, band) for lane, band in enumerate(space.luck.bands) if band]
        traces = [lane.trace for lane in self._frame.lanes] + [each.trace for each in self._ghosts]
        means = [band.mean for _, band in self._bands]
        values = [part for trace in traces for part in (trace.least, trace.most, trace.optimum)]
        gauge, world = self._frame.gauge, space.window.lane.world
        optima = [gauge.optimum(lane.world) for lane in self._frame.lanes]
        self._has_optimum = any(np.isfinite(each).any() for each in (optima, traces[0].optimum))
        self._is_smoothed = self._frame.smoothing > 1 and not self._bands
        # Single arrivals would only jump between the top and the bottom.
        self._shows_each = not (gauge is Gauge.ARRIVAL and (self._is_smoothed or self._bands))
        if gauge is Gauge.ARRIVAL:
            values.append(np.array([0.0, 100.0]))
        self._marks_failures = not gauge.is_linear
        unit = abs(world.optimum) if 0 < abs(world.optimum) < math.inf else world.cost_unit
        unit /= 10 if gauge in (Gauge.REGRET, Gauge.VALUE_ERROR) else 1
        if self._recent:
            last = max(space.window.lane.history.episodes, _FEWEST_EPISODES)
        else:
            ends = [trace.episode[-1] for trace in traces if len(trace.episode)]
            last = max(
                [
                    _FEWEST_EPISODES,
                    *ends,
                    *(b.episode[-1] for _, b in self._bands if len(b.episode)),
                ]
            )
        self._axes = Axes(
            self._ui, last, self._recent, np.concatenate([*values, *means, optima]), unit, gauge
        )

    def draw(self) -> None:
        ui, room, axes = self._ui, self._rect.copy(), self._axes
        sweeping = self._space.window.sweeping
        if not (ui.input.held or self._space.window.worker.has_jobs):
            sweeping.follow(self._frame)
        if sweeping.axis:
            draw_sweep(self._space, room, sweeping.axis)
            return
        self._draw_head(room)
        ui.take(room, "top", 8)
        foot = ui.take(room, "bottom", 18)
        failing = [] if self._frame.gauge is Gauge.ARRIVAL else self._failing()
        tall = min(ui.px(_FAILURE_ROW) * len(failing) + ui.px(5), room.height // 3)
        strips = cut(room, "bottom", tall if failing else 0)
        ticks = list(axes.value_ticks(room.height))
        labels = [*map(tick_label, ticks), _FAILED * bool(failing)]
        cut(room, "left", max(ui.px(24), *(ui.width(each, TINY) for each in labels)) + ui.px(6))
        ui.take(room, "right", 10)
        axes.plot = room
        if min(room.size) < 8:
            return
        axes.draw(ticks, foot)
        with ui.clipped(ui.inset(room, -8, -8)):
            self._draw_edits()
            self._draw_lines()
        if self._frame.gauge is Gauge.VALUE_ERROR:
            self._name_those_without_values()
        if failing:
            self._draw_failures(failing, strips.copy())
        if ui.zone("chart area", Rect(room.topleft, (room.width, room.height + strips.height))):
            self._space.window.screen.after_panels.append(self._draw_hover)

    def _draw_head(self, room: Rect) -> None:
        space, ui, luck = self._space, self._ui, self._space.luck
        row = ui.take(room, "top", 28)
        if not space.window.screen.presenting:
            buttons = {"luck": f"{SEEDS} seeds", "recent": "Latest"}
            widths = [ui.width(label, SMALL) + ui.px(21) for label in buttons.values()]
            needed = ui.width(self._frame.gauge.title, STRONG) + ui.px(20) + sum(widths)
            bar = row if needed <= row.width else ui.take(room, "top", 26)
            for name, is_on in ("luck", luck.bands or luck.running), ("recent", self._recent):
                place = cut(bar, "right", ui.width(buttons[name], SMALL) + ui.px(16))
                look: Look = "chosen" if is_on else "filled"
                space.button(name, ui.inset(place, 0, 2), buttons[name], look, style=SMALL)
                ui.take(bar, "right", 5)
        draw_title(space, row, [self._frame.gauge.heading, self._frame.gauge.title])
        keys = [("optimum", "dashes")] * self._has_optimum
        keys += [("running mean", "line")] * self._is_smoothed
        keys += [(f"mean of {luck.seeds} seeds, 95%", "band")] * bool(self._bands)
        keys += [("edit", "edit")] * any(lane.edited_in for lane in self._frame.lanes)
        keys += [("ghost", "ghost")] * any(len(ghost.trace.episode) for ghost in self._ghosts)
        keys += [(_FAILED, "cross")] * (
            self._marks_failures and not space.window.lane.world.is_endless
        )
        keys += [("log scale", "")] * self._axes.logarithmic
        draw_keys(ui, keys, row, room)

    def _draw_edits(self) -> None:
        ui, axes, plot = self._ui, self._axes, self._axes.plot
        for lane in (lane for lane in self._frame.lanes if lane.edited_in):
            colour, episodes = ui.theme.lane(lane.index), np.array(lane.edited_in, np.float64)
            episodes = episodes[(episodes >= axes.first) & (episodes <= axes.last + 1)]
            xs = np.unique(axes.x(episodes - 0.5).astype(int)) + 0.5
            tops, bottoms = (np.array([xs, np.full(len(xs), y)]).T for y in (plot.y, plot.bottom))
            faint = mix(ui.theme.panel, colour, 0.45)
            draw_many(ui.surface, tops, bottoms, np.ones(len(xs)), faint)
            ui.scatter(icon("arrow", ui.px(13), colour, 90), tops - (0, ui.px(2)))

    def _draw_lines(self) -> None:
        ui, theme, lanes = self._ui, self._ui.theme, self._frame.lanes
        for lane in lanes:
            if lane.history.width > 1 and self._shows_each and not (self._recent or self._bands):
                trace = lane.trace
                self._shade(trace.episode, trace.least, trace.most, theme.lane(lane.index), 36)
        ghosts = [
            self._running_mean(ghost.trace, self._faint(ghost))._replace(width=1.6)
            for ghost in self._ghosts
        ]
        own = [self._curve(lane.trace, theme.lane(lane.index)) for lane in lanes]
        means = []
        for index, band in self._bands:
            band = band.smoothed(self._space.window.worker.wanted.smoothing or 1)
            self._shade(band.episode, band.low, band.high, theme.lane(index), 70)
            means.append(Curve(self._axes.points(band.episode, band.mean), theme.lane(index), 2.2))
        if self._is_smoothed:
            means = [self._running_mean(lane.trace, theme.lane(lane.index)) for lane in lanes]
        # A calm curve would be lost behind a wild one, and hides little of it.
        stroke(ui, ghosts + sorted(own * self._shows_each, key=_wildness, reverse=True))
        for lane, curve in zip(lanes, own, strict=True) if self._marks_failures else ():
            self._draw_crosses(lane.trace, curve)
        stroke(ui, means)
        self._draw_optimum()
        for ghost, curve in zip(self._ghosts, ghosts, strict=True):
            if ghost.is_human and len(curve.points):
                ui.icon("person", curve.points[-1].tolist(), theme.muted, 14)
        if len(lanes) > 1:
            draw_badges(ui, self._axes.plot, means if self._is_smoothed else own)

    def _faint(self, ghost: GhostView) -> Colour:
        theme = self._ui.theme
        return mix(theme.panel, theme.muted if ghost.is_human else theme.lane(ghost.lane), 0.38)

    def _curve(self, trace: Trace, colour: Colour) -> Curve:
        ui, points = self._ui, self._axes.points(trace.episode, trace.mean)
        if self._bands or self._is_smoothed:
            return Curve(points, mix(ui.theme.panel, colour, 0.45), 1.1)
        return Curve(points, colour, 1.1 if len(points) * ui.px(3) > self._axes.plot.width else 1.7)

    def _running_mean(self, trace: Trace, colour: Colour) -> Curve:
        means = running_mean(trace.mean, self._frame.smoothing)
        return Curve(self._axes.points(trace.episode, means), colour, 2.2)

    def _draw_crosses(self, trace: Trace, curve: Curve) -> None:
        """On every failure, or on none where they would bury the curve: its strip has them all."""
        ui, points = self._ui, curve.points
        if len(points) <= RECENT:
            size = 8 if len(points) * ui.px(3) > self._axes.plot.width else 12
            failed = self._axes.points(trace.episode, np.where(trace.failed, trace.mean, np.nan))
            ui.scatter(icon("close", ui.px(size), curve.colour, 0, 3.2), failed)

    def _failing(self) -> list[_Failures]:
        """Under a band, the failures are those of all its seeds."""
        colour = self._ui.theme.lane
        shares = {lane.index: (lane.trace.episode, lane.trace.failed) for lane in self._frame.lanes}
        shares |= {n: (band.episode, band.failed) for n, band in self._bands}
        curves = [(*pair, colour(lane)) for lane, pair in shares.items()]
        curves += [(g.trace.episode, g.trace.failed, self._faint(g)) for g in self._ghosts]
        return [
            _Failures(episodes[shown], failed[shown], ink)
            for episodes, failed, ink in curves
            if np.count_nonzero(failed[shown := self._axes.in_view(episodes)])
        ]

    def _draw_failures(self, failing: Sequence[_Failures], room: Rect) -> None:
        """A strip for each curve, filled to the share of the episodes there that failed."""
        ui, axes, plot = self._ui, self._axes, self._axes.plot
        cut(room, "top", min(ui.px(5), room.height // 4))
        label = Rect(room.x, room.y, plot.x - room.x - ui.px(5), room.height)
        explain(ui, _FAILED, label)
        ui.text(_FAILED, label, TINY, ui.theme.muted, "right")
        pitch = max(room.height // len(failing), 2)
        tall = pitch - max(pitch // 5, 1)
        for episodes, shares, colour in failing:
            xs = axes.x(episodes)
            half = (xs[1] - xs[0] if len(xs) > 1 else plot.width / (axes.last - axes.first)) / 2
            left, right = max(int(xs[0] - half), plot.x), min(int(xs[-1] + half), plot.right)
            strip = Rect(left, cut(room, "top", pitch).y, right - left, tall)
            ui.fill(strip, ui.theme.control)
            draw_shares(ui.surface, strip, xs, shares, colour)

    def _draw_optimum(self) -> None:
        """Each agent meets an edit in another episode, so where they differ it is the focus's."""
        ui, lane, axes = self._ui, self._space.window.lane, self._axes
        xs = np.arange(axes.plot.x, axes.plot.right - ui.px(5), ui.px(9), dtype=np.float64)
        if self._frame.gauge in (Gauge.TOTAL_COST, Gauge.TOTAL_REWARD):
            self._draw_rising_optimum(xs)
            return
        known = np.append(lane.trace.optimum, self._frame.gauge.optimum(lane.world))
        optimum = known[np.searchsorted(axes.x(lane.trace.episode + 0.5), xs)]
        draw_dashes(ui, xs, axes.y(optimum))

    def _draw_rising_optimum(self, xs: Floats) -> None:
        axes, trace = self._axes, self._space.window.lane.trace
        if len(trace.episode):
            ys = np.interp(xs, axes.x(trace.episode), axes.y(trace.optimum), np.nan, np.nan)
            draw_dashes(self._ui, xs, ys)

    def _name_those_without_values(self) -> None:
        lanes, ui = self._frame.lanes, self._ui
        without = [x.title for x in lanes if all(each.name != "Value error" for each in x.toggles)]
        if without:
            text = f"No values to set against the true ones: {', '.join(without)}."
            ui.paragraph(text, ui.inset(self._axes.plot, 10, 4), SMALL, ui.theme.muted)

    def _shade(
        self, episodes: Floats, low: Floats, high: Floats, colour: Colour, alpha: int
    ) -> None:
        lower, upper = (self._axes.points(episodes, np.nan_to_num(side)) for side in (low, high))
        shade(self._ui, lower, upper, colour, alpha)

    def _draw_hover(self) -> None:
        ui, axes, plot = self._ui, self._axes, self._axes.plot
        share = (ui.input.pointer[0] - plot.x) / plot.width
        first, last = axes.first, axes.last
        episode, facts = max(round(first + share * (last - first)), 1), []
        for lane in self._frame.lanes:
            charted, history = lane.trace.episode, lane.history
            if len(charted) and charted[0] - 1 - history.width < episode <= history.episodes:
                nearest = np.abs(lane.trace.episode - episode).argmin()
                cost, failed = number(lane.trace.mean[nearest]), lane.trace.failed[nearest]
                if failed:
                    cost += ", failed" if failed == 1 else f", {number(100 * failed, 2)}% failed"
                if self._is_smoothed:
                    mean = running_mean(lane.trace.mean, self._frame.smoothing)[nearest]
                    cost += f" (mean {number(mean)})"
                facts.append((f"{lane.index + 1}  {lane.title}", cost))
        if facts:
            ui.fill((round(float(axes.x(episode))), plot.y, 1, plot.height), ui.theme.muted)
            ui.card(f"Episode {episode:,}", facts)


def _wildness(curve: Curve) -> float:
    """How far it climbs and falls for each pixel that it advances."""
    xs, ys = curve.points[:, 0], curve.points[:, 1]
    return float(np.abs(ys[1:] - ys[:-1]).sum() / (xs[-1] - xs[0])) if len(xs) > 1 else 0.0
