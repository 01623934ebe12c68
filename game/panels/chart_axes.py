"""Where on the chart an episode and a cost lie, and the ticks that say so."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from pygame import Rect

from engine.compiled import FloatGrid, Floats
from engine.doors.window import RECENT, number, short
from game.ui.canvas import TINY
from game.ui.widgets import Ui

_LOG_FROM = 12  # the ratio of the dearest episode to the cheapest


class Axes:
    plot: Rect  # set once the room that the labels need is known

    def __init__(self, ui: Ui, last: float, recent: bool, costs: Floats) -> None:
        """Wide enough for the episodes up to `last`, or the `recent` of them, and for `costs`."""
        self._ui, self._recent = ui, recent
        self.first = float(max(last - RECENT, 0)) if recent else 0.0
        self.last = float(last) if recent else _round_up(last)
        costs = costs[np.isfinite(costs) & (costs > 0)]
        low, high = (costs.min(), costs.max()) if len(costs) else (1.0, 10.0)
        self.logarithmic = bool(high > _LOG_FROM * low)
        self._low = low / 1.35 if self.logarithmic else 0.0
        self._high = _round_up(high * 1.05)

    def x(self, episodes: Floats | float) -> Floats:
        pitch = self.plot.width / (self.last - self.first)
        return np.asarray(episodes * pitch + (self.plot.x - self.first * pitch))

    def y(self, costs: Floats | float) -> Floats:
        low, high, plot = self._low, self._high, self.plot
        costs = np.minimum(np.maximum(costs, low), high)
        if self.logarithmic:
            costs, high = np.log(costs / low), math.log(high / low)
        return np.asarray(plot.bottom - costs * (plot.height / high))

    def points(self, episodes: Floats, costs: Floats) -> FloatGrid:
        shown = self.in_view(episodes)
        return np.array([self.x(episodes[shown]), self.y(costs[shown])]).T

    def in_view(self, episodes: Floats) -> slice:
        return slice(episodes.searchsorted(self.first), episodes.searchsorted(self.last, "right"))

    def cost_ticks(self, height: int) -> Iterator[float]:
        most = min(max(height // self._ui.px(18), 2), 10)
        if not self.logarithmic:
            step = _round_up(self._high / most, (1, 2, 5, 10))
            yield from (step * count for count in range(int(self._high / step + 1e-9) + 1))
            return
        decades = range(math.floor(math.log10(self._low)), math.ceil(math.log10(self._high)) + 1)
        span = math.log10(self._high / self._low)
        leads = (1, 2, 5) if span * 3 <= most else (1, 3) if span * 2 <= most else (1,)
        for decade in decades[:: math.ceil(span / most)]:
            ticks = (lead * 10.0**decade for lead in leads)
            yield from (tick for tick in ticks if self._low <= tick <= self._high)

    def draw(self, costs: Sequence[float], foot: Rect) -> None:
        ui, plot, muted = self._ui, self.plot, self._ui.theme.muted
        for cost, y in zip(costs, map(round, self.y(np.array(costs)).tolist()), strict=True):
            ui.fill((plot.x, y, plot.width, 1), ui.theme.rule)
            label = Rect(foot.x, y - ui.px(8), plot.x - foot.x - ui.px(5), ui.px(16))
            ui.text(tick_label(cost), label, TINY, muted, "right")
        ui.fill((plot.x, plot.bottom, plot.width, 1), ui.theme.disabled)
        foot.move_ip(0, ui.px(2))
        name = ui.text("episode", foot, TINY, muted, "right")
        write = "{:,.0f}".format if self._recent or self.last < 1e6 else short
        spacing = max(ui.width(write(self.last), TINY) + ui.px(18), ui.px(56))
        step = _round_up((self.last - self.first) / max(plot.width // spacing, 1), (1, 2, 5, 10))
        for count in range(math.ceil(self.first / step), int(self.last / step) + 1):
            text, x = write(count * step), round(float(self.x(count * step)))
            label = Rect(x - spacing // 2, foot.y, spacing, foot.height)
            ui.fill((x, plot.bottom, 1, ui.px(3)), ui.theme.disabled)
            if x + ui.width(text, TINY) // 2 + ui.px(6) < foot.right - name:
                ui.text(text, label, TINY, muted, "centre")


def _round_up(value: float, leads: Sequence[float] = (1, 1.5, 2, 3, 4, 5, 6, 8, 10)) -> float:
    decade = 10.0 ** math.floor(math.log10(value))
    return next(lead * decade for lead in leads if lead * decade >= value * (1 - 1e-9))


def tick_label(cost: float) -> str:
    return short(cost) if 1000 <= cost < 1e15 else number(cost)
