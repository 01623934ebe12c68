"""Numbers as colours. Yellow is always the better end, and what has no better end is rose."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.agents.insight import AnyHeat
from engine.compiled import FloatGrid, Floats
from engine.readable import number

SHADES = 112  # of each ramp
_VIRIDIS = "440154 472d7b 3b528b 2c728e 21918c 28ae80 5ec962 addc30 fde725"
_ROSE = 214, 64, 132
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
    has_values: bool = True

    @property
    def ramp(self) -> range:
        """Its indices into `heat_colours`, from worse to better or else from less to more."""
        return range(SHADES, 2 * SHADES) if self.is_neutral else range(SHADES)

    @property
    def ends(self) -> tuple[str, str]:
        """What to write on each side of its ramp; the second is empty if it needs no ramp."""
        if self.low == self.high:
            return f"all {number(self.low, 2)}" if self.has_values else "none yet", ""
        low = "≤" * self.has_lower + number(self.low, 2)
        high = "≥" * self.has_higher + number(self.high, 2)
        return (high, low) if self.is_cost else (low, high)

    def shades(self, values: Floats) -> NDArray[np.uint8]:
        """For each value an index into `heat_colours`; that of `low` for NaN."""
        low, high = self.low, self.high
        values = np.fmin(np.fmax(values, low), high)
        if self.logarithmic:
            values, low, high = np.log(values), math.log(low), math.log(high)
        worst, best = (high, low) if self.is_cost else (low, high)
        alike = 1.0 if self.is_cost and low == 0 else 0.5  # no cost at all is the best
        shares = (values - worst) / (best - worst) if high > low else np.full(len(values), alike)
        return (shares * (SHADES - 1)).astype(np.uint8) + np.uint8(self.ramp.start)


def shared_scale(heats: Sequence[AnyHeat]) -> HeatScale:
    values = np.concatenate([heat.values for heat in heats])
    logarithmic = all(heat.logarithmic for heat in heats)
    has_zeros = logarithmic and bool((values <= 0).any())
    values = values[np.isfinite(values) & ((values > 0) | (not logarithmic))]
    kind = heats[0].is_cost, heats[0].is_neutral
    if not len(values):
        return HeatScale(0, 0, False, *kind, has_values=False)
    least, most = float(values.min()), float(values.max())
    low, high = _fences(values, logarithmic)
    low, high = (max(low, least), min(high, most)) if low < high else (least, most)
    return HeatScale(low, high, logarithmic, *kind, least < low or has_zeros, most > high)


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


def heat_colours(floor: Sequence[int], strength: float) -> FloatGrid:
    """Red, green and blue from 0 to 255, where so much of the colour covers the `floor`."""
    anchors = np.array([list(bytes.fromhex(code)) for code in _VIRIDIS.split()])
    at, known = np.linspace(0, 1, SHADES), np.linspace(0, 1, len(anchors))
    ranked = np.column_stack([np.interp(at, known, channel) for channel in anchors.T])
    base = np.array(floor, np.float64)
    rose = base + (_ROSE - base) * (0.1 + 0.7 * at[:, None])
    return np.rint(np.vstack([base + (ranked - base) * strength, rose]))
