"""Where on the chart an episode and a value lie, and the ticks that say so."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from pygame import Rect

from engine.compiled import FloatGrid, Floats
from engine.doors.window import RECENT, Gauge, number, short
from game.ui.canvas import TINY
from game.ui.terms import explain
from game.ui.widgets import Ui

_LOG_FROM = 12  # the ratio of the dearest episode to the cheapest
_ENDS = 1, 1.1, 1.5, 2, 3, 4, 5, 6, 8, 10  # with which the values' axis may end
_AS_GOOD_AS_0 = 1e-9  # of the unit


class Axes:
    plot: Rect  # set once the room that the labels need is known

    def __init__(
        self, ui: Ui, last: float, recent: bool, values: Floats, unit: float, gauge: Gauge
    ) -> None:
        """Wide enough for the episodes up to `last`, or the `recent` of them, and for `values`.

        A log scale that has to pass through 0 is straight for values well below the `unit`.
        """
        self._ui, self._recent = ui, recent
        self.first = float(max(last - RECENT, 0)) if recent else 0.0
        self.last = float(last) if recent else _round_up(last)
        values = values[np.isfinite(values)]
        low, high = (values.min(), values.max()) if values.any() else (0.0, unit)
        is_positive = low > unit * _AS_GOOD_AS_0
        is_wide = max(high, -low) > _LOG_FROM * (low if is_positive else unit)
        self.logarithmic = bool(is_wide and not gauge.is_linear)
        self._knee = 0.0 if is_positive else 10.0 ** round(math.log10(unit))
        self._high = _round_up(high * 1.05, _ENDS) if high > 0 else 0.0
        self._low = -_round_up(low * -1.05, _ENDS) if low < 0 else 0.0
        if gauge is Gauge.ARRIVAL:
            self._high = 104.0
        if self.logarithmic and is_positive:
            self._low = low / 1.35

    def x(self, episodes: Floats | float) -> Floats:
        pitch = self.plot.width / (self.last - self.first)
        return np.asarray(episodes * pitch + (self.plot.x - self.first * pitch))

    def y(self, values: Floats | float) -> Floats:
        return np.asarray(self.plot.bottom - self._share(values) * self.plot.height)

    def _share(self, values: Floats | float) -> Floats:
        """Of the height."""
        ends, values = np.array([self._low, self._high]), np.clip(values, self._low, self._high)
        if self.logarithmic and self._knee:
            ends, values = (
                np.arcsinh(ends * (2 / self._knee)),
                np.arcsinh(values * (2 / self._knee)),
            )
        elif self.logarithmic:
            ends, values = np.log(ends), np.log(values)
        return np.asarray((values - ends[0]) / (ends[1] - ends[0]))

    def points(self, episodes: Floats, values: Floats) -> FloatGrid:
        """Of those in view that have a value."""
        shown = self.in_view(episodes)
        points = np.array([self.x(episodes[shown]), self.y(values[shown])]).T
        return np.asarray(points[~np.isnan(values[shown])])

    def in_view(self, episodes: Floats) -> slice:
        return slice(episodes.searchsorted(self.first), episodes.searchsorted(self.last, "right"))

    def value_ticks(self, height: int) -> Iterator[float]:
        most = min(max(height // self._ui.px(18), 2), 10)
        if not self.logarithmic:
            step = _round_up((self._high - self._low) / most, (1, 2, 5, 10))
            counts = range(int(self._low / step - 1e-9), int(self._high / step + 1e-9) + 1)
            yield from (step * count for count in counts)
            return
        if self._knee:
            yield from self._ticks_through_zero(self._ui.px(15) / max(height, 1))
            return
        decades = range(math.floor(math.log10(self._low)), math.ceil(math.log10(self._high)) + 1)
        span = math.log10(self._high / self._low)
        leads = (1, 2, 5) if span * 3 <= most else (1, 3) if span * 2 <= most else (1,)
        for decade in decades[:: math.ceil(span / most)]:
            ticks = (lead * 10.0**decade for lead in leads)
            yield from (tick for tick in ticks if self._low <= tick <= self._high)

    def _ticks_through_zero(self, gap: float) -> Iterator[float]:
        """Powers of ten, outwards from 0, that are at least this share of the height apart."""
        yield 0.0
        for end in self._low, self._high:
            last, tick = 0.0, math.copysign(self._knee, end)
            while abs(tick) <= abs(end):
                if abs(self._share(tick) - self._share(last)) >= gap:
                    yield (last := tick)
                tick *= 10

    def draw(self, values: Sequence[float], foot: Rect) -> None:
        ui, plot, muted = self._ui, self.plot, self._ui.theme.muted
        for value, y in zip(values, map(round, self.y(np.array(values)).tolist()), strict=True):
            ui.fill((plot.x, y, plot.width, 1), ui.theme.rule)
            label = Rect(foot.x, y - ui.px(8), plot.x - foot.x - ui.px(5), ui.px(16))
            ui.text(tick_label(value), label, TINY, muted, "right")
        ui.fill((plot.x, plot.bottom, plot.width, 1), ui.theme.disabled)
        self.draw_foot(foot.move(0, ui.px(2)))

    def draw_foot(self, foot: Rect) -> None:
        ui, plot, muted = self._ui, self.plot, self._ui.theme.muted
        name = ui.text("episode", foot, TINY, muted, "right")
        explain(ui, "episode", Rect(foot.right - name, foot.y, name, foot.height))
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


def tick_label(value: float) -> str:
    return "−" * (value < 0) + short(abs(value)) if 1000 <= abs(value) < 1e15 else number(value)
