"""What a chart plots of each episode."""

from enum import Enum

import numpy as np

from engine.compiled import Floats
from engine.simulation.loop import Episodes
from engine.worlds.world import World


class Gauge(Enum):
    """Each has the name of its field in an episode."""

    COST = "cost"
    REWARD = "return"
    REGRET = "regret"

    @property
    def title(self) -> str:
        return self.name.capitalize()

    def of(self, episodes: Episodes) -> Floats:
        return np.asarray(episodes[self.value])

    def optimum(self, world: World) -> float:
        """What a best policy scores in the mean, or NaN if the optimum does not say."""
        if self is Gauge.REGRET:
            return 0.0 if np.isfinite(world.optimum) else np.nan
        if not sums_to_optimum(world):
            return np.nan
        return world.optimum if self is Gauge.COST else 0.0 - world.optimum


def gauge_for(world: World, *, other: bool = False) -> Gauge:
    """The plain sum where that can be set against the optimum, and else regret; or the `other`."""
    if sums_to_optimum(world) == (other and not world.is_sure):
        return Gauge.REGRET
    return Gauge.REWARD if world.states_rewards else Gauge.COST


def sums_to_optimum(world: World) -> bool:
    """Not with a discount or with no ending, nor where even a best policy may lose its trip."""
    if world.is_sure:
        return True
    may_lose_trip = world.has_chance and np.isnan(world.chance_dynamics.worth).any()
    return not (world.rules.discount < 1 or world.is_endless or may_lose_trip)
