"""Cost, reward or regret per episode, with the optimum, edits, ghosts, and bands over seeds."""

import math
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import pygame.gfxdraw
from pygame import Rect

from engine.compiled import FloatGrid, Floats
from engine.doors.window import RECENT, SEEDS, Gauge, Trace, number
from game.boards.raster import draw_many, draw_shares
from game.panels.chart_axes import Axes, tick_label
from game.panels.workspace import Workspace
from game.state.frame import GhostView
from game.ui.canvas import SMALL, STRONG, TINY, Point, cut
from game.ui.icons import icon
from game.ui.theme import Colour, mix
from game.ui.widgets import Look

_FEWEST_EPISODES = 20
_FAILED = "failed"
_FAILURE_ROW = 11  # points
_SMOOTHED_OVER = 20  # points of a curve, under chance
_RIM = 1.6  # points by which a curve stands out on each side of its twin


class _Failures(NamedTuple):
    episodes: Floats
    shares: Floats
    colour: Colour


class _Curve(NamedTuple):
    points: FloatGrid
    colour: Colour
    width: float  # points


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
        self._is_smoothed = world.has_chance and not self._bands
        unit = abs(world.optimum) if 0 < abs(world.optimum) < math.inf else world.cost_unit
        unit /= 10 if gauge is Gauge.REGRET else 1
        if self._recent:
            last = max(space.window.lane.history.episodes, _FEWEST_EPISODES)
        else:
            ends = [trace.episode[-1] for trace in traces if len(trace.episode)]
            last = max([_FEWEST_EPISODES, *ends, *map(len, means)])
        self._axes = Axes(
            self._ui, last, self._recent, np.concatenate([*values, *means, optima]), unit
        )

    def draw(self) -> None:
        ui, room, axes = self._ui, self._rect.copy(), self._axes
        self._draw_head(room)
        ui.take(room, "top", 8)
        foot = ui.take(room, "bottom", 18)
        failing = self._failing()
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
        if failing:
            self._draw_failures(failing, strips.copy())
        if ui.zone("chart area", Rect(room.topleft, (room.width, room.height + strips.height))):
            self._space.window.screen.after_panels.append(self._draw_hover)

    def _draw_head(self, room: Rect) -> None:
        space, ui, luck = self._space, self._ui, self._space.luck
        row = ui.take(room, "top", 28)
        if not space.window.screen.presenting:
            buttons = {"luck": f"{SEEDS} seeds", "recent": "Latest"}
            for name, is_on in ("luck", luck.bands or luck.running), ("recent", self._recent):
                place = cut(row, "right", ui.width(buttons[name], SMALL) + ui.px(16))
                look: Look = "chosen" if is_on else "filled"
                space.button(name, ui.inset(place, 0, 2), buttons[name], look, style=SMALL)
                ui.take(row, "right", 5)
        self._draw_title(row)
        keys = [("optimum", "dashes")] * self._has_optimum
        keys += [("running mean", "line")] * self._is_smoothed
        keys += [(f"mean of {luck.seeds} seeds, 95%", "band")] * bool(self._bands)
        keys += [("edit", "edit")] * any(lane.edited_in for lane in self._frame.lanes)
        keys += [("ghost", "ghost")] * bool(self._ghosts)
        keys += [(_FAILED, "cross")] * (not space.window.lane.world.is_endless)
        keys += [("log scale", "")] * self._axes.logarithmic
        widths = [ui.width(label, TINY) + ui.px(30 if key else 10) for label, key in keys]
        if sum(widths) > row.width and room.height >= ui.px(130):  # on lines of their own
            places = ui.flow(room, widths, 17, 0)
        else:
            fitting = takewhile(lambda width: width <= row.width, widths)
            places = [cut(row, "left", width) for width in fitting]
        for (label, key), place in zip(keys, places, strict=False):
            if key:
                self._draw_key(key, ui.take(place, "left", 20))
            ui.text(label, place, TINY, ui.theme.muted)

    def _draw_title(self, row: Rect) -> None:
        """Where the world is not sure, a click on it switches between the plain sum and regret."""
        ui, name, world = self._ui, self._frame.gauge.title, self._frame.lanes[0].world
        can_switch = not (world.is_sure or self._space.window.screen.presenting)
        arrow = ui.px(18) if can_switch else 0
        title = ui.first_fitting([f"{name} per episode", name], row.inflate(-arrow, 0), STRONG)
        place, command = (
            cut(row, "left", ui.width(title, STRONG) + arrow),
            self._space.commands["gauge"],
        )
        is_lit = can_switch and ui.zone("gauge", place, click=command.run, tip=command.tip)
        ui.text(title, place, STRONG, ui.theme.accent if is_lit else None)
        if can_switch:
            ui.icon("down", (place.right - ui.px(7), place.centery), ui.theme.muted, 13)
        ui.take(row, "left", 10)

    def _draw_key(self, key: str, rect: Rect) -> None:
        ui, theme, (x, y) = self._ui, self._ui.theme, (rect.x, rect.centery)
        if key == "dashes":
            for left in 0, 9:
                ui.fill((x + round(left * ui.scale), y - 1, ui.px(6), ui.px(1.6)), theme.ink)
        elif key == "cross":
            ui.icon("close", (x + ui.px(10), y), theme.muted, 12)
        elif key == "edit":
            ui.stamp(icon("arrow", ui.px(13), theme.muted, 90), (x + ui.px(10), y))
        elif key == "line":
            ui.fill((x, y - ui.px(1), ui.px(15), ui.px(2.5)), theme.muted)
        else:
            tall = ui.px(8 if key == "band" else 2)
            ui.fill((x, y - tall // 2, ui.px(15), tall), theme.disabled)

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
            if lane.history.width > 1 and not self._recent and not self._bands:
                trace = lane.trace
                self._shade(trace.episode, trace.least, trace.most, theme.lane(lane.index), 36)
        ghosts = [
            _Curve(
                self._axes.points(ghost.trace.episode, ghost.trace.mean), self._faint(ghost), 1.6
            )
            for ghost in self._ghosts
        ]
        own = [self._curve(lane.trace, theme.lane(lane.index)) for lane in lanes]
        means = []
        for index, band in self._bands:
            episodes = np.arange(1.0, len(band.mean) + 1)
            self._shade(episodes, band.low, band.high, theme.lane(index), 70)
            means.append(_Curve(self._axes.points(episodes, band.mean), theme.lane(index), 2.2))
        if self._is_smoothed:
            means = [self._running_mean(lane.trace, theme.lane(lane.index)) for lane in lanes]
        # A calm curve would be lost behind a wild one, and hides little of it.
        self._stroke(ghosts + sorted(own, key=_wildness, reverse=True))
        for lane, curve in zip(lanes, own, strict=True):
            self._draw_crosses(lane.trace, curve)
        self._stroke(means)
        self._draw_optimum()
        for ghost, curve in zip(self._ghosts, ghosts, strict=True):
            if ghost.is_human and len(curve.points):
                ui.icon("person", curve.points[-1].tolist(), theme.muted, 14)
        if len(lanes) > 1:
            self._draw_badges(means if self._is_smoothed else own)

    def _faint(self, ghost: GhostView) -> Colour:
        theme = self._ui.theme
        return mix(theme.panel, theme.muted if ghost.is_human else theme.lane(ghost.lane), 0.38)

    def _curve(self, trace: Trace, colour: Colour) -> _Curve:
        ui, points = self._ui, self._axes.points(trace.episode, trace.mean)
        if self._bands or self._is_smoothed:
            return _Curve(points, mix(ui.theme.panel, colour, 0.45), 1.1)
        return _Curve(
            points, colour, 1.1 if len(points) * ui.px(3) > self._axes.plot.width else 1.7
        )

    def _running_mean(self, trace: Trace, colour: Colour) -> _Curve:
        """Of each point and those just before it. Under chance one episode says little."""
        is_known, ones = np.isfinite(trace.mean), np.ones(_SMOOTHED_OVER)
        episodes, values = trace.episode[is_known], trace.mean[is_known]
        if count := len(values):
            values = np.convolve(values, ones)[:count] / np.arange(1, count + 1).clip(max=len(ones))
        return _Curve(self._axes.points(episodes, values), colour, 2.2)

    def _draw_crosses(self, trace: Trace, curve: _Curve) -> None:
        """On every failure, or on none where they would bury the curve: its strip has them all."""
        ui, points = self._ui, curve.points
        if len(points) <= RECENT:
            size = 8 if len(points) * ui.px(3) > self._axes.plot.width else 12
            failed = self._axes.points(trace.episode, np.where(trace.failed, trace.mean, np.nan))
            ui.scatter(icon("close", ui.px(size), curve.colour, 0, 3.2), failed)

    def _draw_badges(self, curves: Sequence[_Curve]) -> None:
        """At the end of each curve, or as far before it as keeps them apart."""
        size = self._ui.px(14)
        placed: list[Point] = []
        ends = [(*c.points[-1].tolist(), lane) for lane, c in enumerate(curves) if len(c.points)]
        for x, y, lane in sorted(ends, reverse=True):
            way = -1 if x > self._axes.plot.x + len(curves) * size else 1
            while any(math.dist((x, y), other) < size for other in placed):
                x += way
            placed.append((x, y))
            self._ui.badge((x, y), lane, 14)

    def _failing(self) -> list[_Failures]:
        """Under a band, the failures are those of all its seeds."""
        colour = self._ui.theme.lane
        shares = {lane.index: (lane.trace.episode, lane.trace.failed) for lane in self._frame.lanes}
        shares |= {n: (np.arange(1.0, len(band.mean) + 1), band.failed) for n, band in self._bands}
        curves = [(*pair, colour(lane)) for lane, pair in shares.items()]
        curves += [(g.trace.episode, g.trace.failed, self._faint(g)) for g in self._ghosts]
        return [
            _Failures(episodes[shown], failed[shown], shade)
            for episodes, failed, shade in curves
            if np.count_nonzero(failed[shown := self._axes.in_view(episodes)])
        ]

    def _draw_failures(self, failing: Sequence[_Failures], room: Rect) -> None:
        """A strip for each curve, filled to the share of the episodes there that failed."""
        ui, axes, plot = self._ui, self._axes, self._axes.plot
        cut(room, "top", min(ui.px(5), room.height // 4))
        label = Rect(room.x, room.y, plot.x - room.x - ui.px(5), room.height)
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
        known = np.append(lane.trace.optimum, self._frame.gauge.optimum(lane.world))
        optimum = known[np.searchsorted(axes.x(lane.trace.episode + 0.5), xs)]
        xs, ys = xs[np.isfinite(optimum)], axes.y(optimum[np.isfinite(optimum)])
        starts, widths = np.column_stack([xs, ys]), np.full(len(xs), 1.3 * ui.scale)
        draw_many(ui.surface, starts, starts + np.array([ui.px(4), 0]), widths, ui.theme.ink)

    def _stroke(self, curves: Sequence[_Curve]) -> None:
        """In order. Where later ones run along a curve, it is wider, and shows on both sides."""
        ui, scale = self._ui, max(self._ui.scale, 1)  # any thinner, and colours would run together
        curves = [curve for curve in curves if len(curve.points)]
        for index, (points, colour, width) in enumerate(curves):
            if len(points) == 1:
                twins = sum(math.dist(points[0], c.points[0]) < 2 for c in curves[index + 1 :])
                ui.icon("disc", points[0].tolist(), colour, 5 + 3 * _RIM * twins)
                continue
            xs, ys, covers = points[:, 0], points[:, 1], np.zeros(len(points) - 1)
            for later, _, _ in curves[index + 1 :]:
                gaps = np.interp(xs, later[:, 0], later[:, 1], np.inf, np.inf) - ys
                is_near = np.abs(gaps) < scale
                covers += is_near[:-1] & is_near[1:]
            widths = covers * (2 * _RIM * scale) + width * scale
            draw_many(ui.surface, points[:-1], points[1:], widths, colour)

    def _shade(
        self, episodes: Floats, low: Floats, high: Floats, colour: Colour, alpha: int
    ) -> None:
        lower, upper = (self._axes.points(episodes, np.nan_to_num(side)) for side in (low, high))
        if len(lower) > 1:
            at = np.arange(0, len(lower), len(lower) // 160 + 1)
            lower = np.column_stack([lower[at, 0], np.maximum.reduceat(lower[:, 1], at)])
            upper = np.column_stack([upper[at, 0], np.minimum.reduceat(upper[:, 1], at)])
            outline = np.rint(np.vstack([lower, upper[::-1]])).tolist()
            pygame.gfxdraw.filled_polygon(self._ui.surface, outline, (*colour, alpha))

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
                facts.append((f"{lane.index + 1}  {lane.title}", cost))
        if facts:
            ui.fill((round(float(axes.x(episode))), plot.y, 1, plot.height), ui.theme.muted)
            ui.card(f"Episode {episode:,}", facts)


def _wildness(curve: _Curve) -> float:
    """How far it climbs and falls for each pixel that it advances."""
    xs, ys = curve.points[:, 0], curve.points[:, 1]
    return float(np.abs(ys[1:] - ys[:-1]).sum() / (xs[-1] - xs[0])) if len(xs) > 1 else 0.0
