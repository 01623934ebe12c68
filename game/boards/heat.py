"""Numbers as colours. Yellow is always the better end, and what has no better end is rose."""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.compiled import Floats
from engine.doors.insight import Heat
from game.state.frame import LaneView
from game.ui.theme import Colour, Theme, mix

SHADES = 112  # of each ramp
_VIRIDIS = "440154 472d7b 3b528b 2c728e 21918c 28ae80 5ec962 addc30 fde725"
_ROSE = 214, 64, 132
_UNIT_OF_A_VALUE = "reward", "gamma"  # the settings that say what a value measures
_SAMPLE = 1000  # values, from which the quartiles are taken
_FENCE = 2  # an outlier is so many interquartile ranges beyond a quartile


class HeatScale(NamedTuple):
    low: float
    high: float
    logarithmic: bool = False
    is_cost: bool = False
    is_neutral: bool = False
    has_lower: bool = False  # outliers, which take the colour of the end
    has_higher: bool = False

    @property
    def ramp(self) -> range:
        """Its indices into `heat_colours`, from worse to better or else from less to more."""
        return range(SHADES, 2 * SHADES) if self.is_neutral else range(SHADES)

    def shades(self, values: Floats) -> NDArray[np.uint8]:
        """For each value an index into `heat_colours`; that of `low` for NaN."""
        low, high = self.low, self.high
        values = np.fmin(np.fmax(values, low), high)
        if self.logarithmic:
            values, low, high = np.log(values), math.log(low), math.log(high)
        worst, best = (high, low) if self.is_cost else (low, high)
        shares = (values - worst) / (best - worst) if high > low else np.full(len(values), 0.5)
        return (shares * (SHADES - 1)).astype(np.uint8) + np.uint8(self.ramp.start)


def heat_scales(lanes: Sequence[LaneView]) -> list[dict[str, HeatScale]]:
    """For each board, by label. Boards that measure the same thing share one scale."""
    found: dict[tuple[object, ...], dict[int, Heat]] = {}
    for lane in lanes:
        for heat in lane.all(Heat):
            unit = () if heat.is_neutral else map(lane.spec.settings.get, _UNIT_OF_A_VALUE)
            found.setdefault((heat.label, *unit), {})[lane.index] = heat
    scales: list[dict[str, HeatScale]] = [{} for _ in lanes]
    for alike in found.values():
        scale = shared_scale(list(alike.values()))
        for index, heat in alike.items():
            scales[index][heat.label] = scale
    return scales


def shared_scale(heats: Sequence[Heat]) -> HeatScale:
    values = np.concatenate([heat.values for heat in heats])
    logarithmic = all(heat.logarithmic for heat in heats)
    values = values[np.isfinite(values) & ((values > 0) | (not logarithmic))]
    kind = heats[0].is_cost, heats[0].is_neutral
    if not len(values):
        return HeatScale(0, 0, False, *kind)
    least, most = float(values.min()), float(values.max())
    low, high = _fences(values, logarithmic)
    low, high = (max(low, least), min(high, most)) if low < high else (least, most)
    return HeatScale(low, high, logarithmic, *kind, least < low, most > high)


def _fences(values: Floats, logarithmic: bool) -> tuple[float, float]:
    """Tukey's, but they shut out no more than one value, or a tenth of them, at either end."""
    if len(values) < 4:
        return -math.inf, math.inf
    if len(values) > _SAMPLE:
        values = values[np.arange(_SAMPLE) * len(values) // _SAMPLE]
    ordered, quarter, tenth = np.sort(values), len(values) // 4, max(len(values) // 10, 1)
    first, lower, upper, last = ordered[[tenth, quarter, ~quarter, ~tenth]].tolist()
    if logarithmic:
        factor = math.prod([upper / lower] * _FENCE)  # a power could raise OverflowError
        return min(lower / factor, first), max(upper * factor, last)
    reach = _FENCE * (upper - lower)
    return min(lower - reach, first), max(upper + reach, last)


@functools.cache
def heat_colours(theme: Theme) -> list[Colour]:
    anchors = np.array([list(bytes.fromhex(code)) for code in _VIRIDIS.split()])
    at, known = np.linspace(0, 1, SHADES), np.linspace(0, 1, len(anchors))
    ramp = np.column_stack([np.interp(at, known, channel) for channel in anchors.T])
    ranked = [mix(theme.floor, tuple(colour), theme.heat_strength) for colour in ramp.tolist()]
    return ranked + [mix(theme.floor, _ROSE, 0.1 + 0.7 * share) for share in at.tolist()]
