"""What a chart plots."""

from enum import Enum

import numpy as np

from engine.compiled import Floats
from engine.errors import unknown
from engine.mdp.dynamics import TARGET
from engine.simulation.loop import Episodes
from engine.worlds.world import World

SMOOTHING = 20  # points of a running mean, where single episodes say little


class Gauge(Enum):
    """Each has the name that files and flags give it."""

    COST = "cost"
    REWARD = "return"
    REGRET = "regret"
    TOTAL_COST = "total cost"
    TOTAL_REWARD = "total return"
    TOTAL_REGRET = "total regret"
    ARRIVAL = "arrival rate"
    VALUE_ERROR = "value error"

    @classmethod
    def named(cls, typed: str) -> "Gauge":
        words = typed.casefold().replace("_", " ").replace("-", " ").replace("reward", "return")
        try:
            return cls(" ".join(words.split()))
        except ValueError:
            raise unknown("measure", typed, [gauge.value for gauge in cls]) from None

    @property
    def title(self) -> str:
        return self.value.capitalize()

    @property
    def heading(self) -> str:
        """Of its axis."""
        if self is Gauge.ARRIVAL:
            return f"{self.title}, %"
        return self.title if self.is_standing else f"{self.title} per episode"

    @property
    def is_total(self) -> bool:
        return self.value.startswith("total")

    @property
    def is_standing(self) -> bool:
        """Whether it tells of the whole run so far, and not of one episode."""
        return self.is_total or self is Gauge.VALUE_ERROR

    @property
    def each(self) -> "Gauge":
        """What a total adds up; any other gauge is its own."""
        return Gauge(self.value.removeprefix("total "))

    @property
    def is_linear(self) -> bool:
        """Whether it never gets a log scale, which would bend the slope that it is read by."""
        return self.is_standing or self is Gauge.ARRIVAL

    def of(self, episodes: Episodes) -> Floats:
        """A total begins with the first of these. The value error is not in any episode."""
        if self is Gauge.ARRIVAL:
            return np.asarray(100.0 * (episodes["outcome"] == TARGET))
        values = episodes[self.each.value]
        return np.nancumsum(values) if self.is_total else np.asarray(values)

    def optimum(self, world: World) -> float:
        """What a best policy scores in the mean, or NaN if that is no one known number."""
        if self.each in (Gauge.REGRET, Gauge.VALUE_ERROR):
            return 0.0 if np.isfinite(world.optimum) else np.nan
        if self not in (Gauge.COST, Gauge.REWARD) or not sums_to_optimum(world):
            return np.nan
        return world.optimum if self is Gauge.COST else 0.0 - world.optimum

    def smoothing(self, world: World) -> int:
        """The points of its running mean, unless the user says."""
        is_noisy = self is Gauge.ARRIVAL or (world.has_chance and not self.is_standing)
        return SMOOTHING if is_noisy else 1


def gauge_for(world: World) -> Gauge:
    """The plain sum where that can be set against the optimum, and else regret."""
    if not sums_to_optimum(world):
        return Gauge.REGRET
    return Gauge.REWARD if world.states_rewards else Gauge.COST


def running_mean(values: Floats, points: int) -> Floats:
    """Of each value and those just before it. A NaN stays, and counts in no mean."""
    is_known, means = np.isfinite(values), np.full(len(values), np.nan)
    if count := int(is_known.sum()):
        sums = np.convolve(values[is_known], np.ones(min(points, count)))[:count]
        means[is_known] = sums / np.arange(1, count + 1).clip(max=points)
    return means


def sums_to_optimum(world: World) -> bool:
    """Not with a discount or with no ending, nor where even a best policy may lose its trip."""
    if world.is_sure:
        return True
    may_lose_trip = world.has_chance and np.isnan(world.chance_dynamics.worth).any()
    return not (world.rules.discount < 1 or world.is_endless or may_lose_trip)
