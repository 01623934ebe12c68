"""Means and proportions with 95% confidence intervals.

Costs are skewed: a rare run is very dear, and a sample that lacks one looks both cheap and sure.
So each bound is Student's, as if there were one more sample, as far out on that side as any seen.
There is no interval, and the bounds are NaN, where the samples are too few or all the same.
"""

import math
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.compiled import Floats

FEWEST_SAMPLES = 20
_TAIL = 0.025
_NEAR = 10  # places either way in a row, whose extremes show what might have happened at this one
_ROUNDING = 1e-12


class Estimate(NamedTuple):
    """Format it as a number, such as f"{estimate:.1f}", to get "3.2 (2.9 to 3.5)"."""

    mean: float
    low: float
    high: float
    samples: int

    def __format__(self, spec: str) -> str:
        spec = spec or ".4g"
        if math.isnan(self.mean):
            return "none"
        if not self.low < self.high:
            return format(self.mean, spec)
        return f"{self.mean:{spec}} ({self.low:{spec}} to {self.high:{spec}})"


def mean(samples: ArrayLike, possible: Sequence[float] = ()) -> Estimate:
    """Of independent samples. If one is NaN or None there is no mean: no failure is left out.

    The interval also allows for the `possible` extremes, though no sample came near them.
    """
    values = np.asarray(samples, np.float64).ravel()
    if not (count := len(values)) or not np.isfinite(values).all():
        return Estimate(sum(values.tolist()) if count else math.nan, math.nan, math.nan, count)
    centre = values.mean(keepdims=True)
    every = np.append(values, possible)
    extremes = every.min(keepdims=True), every.max(keepdims=True)
    low, high = _bounds(np.array([count]), centre, count * values.var(keepdims=True), *extremes)
    return Estimate(centre.item(), low.item(), high.item(), count)


def paired_difference(
    first: ArrayLike, second: ArrayLike, possible: Sequence[float] = ()
) -> Estimate:
    """The mean of first less second, where the two share their worlds and seeds."""
    with np.errstate(invalid="ignore"):  # two infinities have no difference
        return mean(np.asarray(first, np.float64) - np.asarray(second, np.float64), possible)


def ratio_samples(ratio: float, above: Floats, below: Floats) -> Floats:
    """Samples whose mean is `ratio`, that of the two sums, and which vary as it does."""
    if not math.isfinite(ratio):
        return np.full(len(above), ratio)
    return np.asarray(ratio + (above - ratio * below) / below.mean())


def proportion(flags: ArrayLike) -> Estimate:
    """The share that is true, with Clopper and Pearson's interval, which covers at any share."""
    from scipy.special import betaincinv

    values = np.asarray(flags, np.bool_).ravel()
    if not (count := len(values)):
        return mean([])
    true = int(values.sum())
    low = betaincinv(true, count - true + 1, _TAIL) if true else 0
    high = betaincinv(true + 1, count - true, 1 - _TAIL) if true < count else 1
    return Estimate(true / count, float(low), float(high), count)


class RunningMeans:
    """A mean for each place in a row, over rows that come one at a time (Welford's method)."""

    def __init__(self, rows: Iterable[ArrayLike] = ()) -> None:
        self._table = np.zeros((5, 0))  # counts, means, summed squares, least and most
        self._length = 0
        for row in rows:
            self.add(row)

    @classmethod
    def of_groups(cls, groups: Collection["RunningMeans"]) -> "RunningMeans":
        """The mean of all their rows, with each group counted as one sample."""
        rows, sums, samples = np.zeros((3, max(group._length for group in groups)))
        tables = [group._table[:2, : group._length] for group in groups]
        for counts, means in tables:
            rows[: len(counts)] += counts
            sums[: len(counts)] += counts * means
            samples[: len(counts)] += 1
        pooled = cls()
        for counts, means in tables:
            overall, size = (sums / rows)[: len(counts)], (rows / samples)[: len(counts)]
            pooled.add(overall + (means - overall) * counts / size)
        return pooled

    @property
    def means(self) -> Floats:
        return self._table[1, : self._length].copy()

    def add(self, row: ArrayLike, first: int = 0) -> None:
        """Take in values for the places from `first` on. Rows may differ in length."""
        values = np.asarray(row, np.float64)
        self._length = max(self._length, first + len(values))
        if self._length > self._table.shape[1]:
            fresh = np.repeat([[0], [0], [0], [np.inf], [-np.inf]], self._length, axis=1)
            self._table = np.hstack([self._table, fresh])
        counts, means, squares, least, most = self._table[:, first : first + len(values)]
        counts += 1
        surprise = values - means
        means += surprise / counts
        squares += surprise * (values - means)
        np.minimum(least, values, out=least)
        np.maximum(most, values, out=most)

    def intervals(self) -> tuple[Floats, Floats, Floats]:
        """The means, and the low and high bounds."""
        return self.means, *_bounds(*self._table[:, : self._length])


def _bounds(
    counts: Floats, means: Floats, squares: Floats, least: Floats, most: Floats
) -> tuple[Floats, Floats]:
    if not (counts >= FEWEST_SAMPLES).any():
        return np.full(len(means), np.nan), np.full(len(means), np.nan)
    from scipy.ndimage import maximum_filter1d
    from scipy.special import stdtrit

    def nearby(values: Floats) -> Floats:
        return np.asarray(maximum_filter1d(values, 2 * _NEAR + 1))

    def margin(farthest: Floats) -> Floats:
        variance = (squares + farthest**2 * counts / (counts + 1)) / counts
        return np.asarray(farthest / (counts + 1) + quantile * np.sqrt(variance / (counts + 1)))

    distinct, which = np.unique(counts, return_inverse=True)  # the quantile is slow
    quantile = stdtrit(distinct, 1 - _TAIL)[which]
    low = np.maximum(means - margin(nearby(means - least)), -nearby(-least))
    high = np.minimum(means + margin(nearby(most - means)), nearby(most))
    exists = (counts >= FEWEST_SAMPLES) & (high - low > _ROUNDING * np.abs(means))
    return np.where(exists, low, np.nan), np.where(exists, high, np.nan)
