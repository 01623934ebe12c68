"""Was that luck? The same scenario on many seeds."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.agents.baselines.human import Human
from engine.agents.catalog import parse_spec
from engine.compiled import Floats
from engine.experiments.series import measured
from engine.experiments.statistics import FEWEST_SAMPLES, RunningMeans
from engine.race.gauge import Gauge, running_mean
from engine.simulation.scenario import Scenario

SEEDS = 100


class Band(NamedTuple):
    """The mean of each episode, with its 95% confidence interval, if it has one."""

    episode: Floats
    mean: Floats
    low: Floats
    high: Floats
    failed: Floats  # the share of the seeds on which it fell, or timed out short of an ending

    def smoothed(self, points: int) -> "Band":
        mean, low, high = (running_mean(each, points) for each in (self.mean, self.low, self.high))
        return self._replace(mean=mean, low=low, high=high)


def rerun(
    scenario: Scenario, episodes: int, seeds: int = SEEDS, gauge: Gauge = Gauge.COST
) -> Iterator[tuple[int, list[Band | None]]]:
    """After each seed, yield how many are done and each agent's band so far; None for a person.

    There are no bands until the seeds are enough for an interval. The seeds count up from the
    scenario's own. Leave the loop to cancel.
    """
    kinds = (parse_spec(agent).kind for agent in scenario.agents)
    lanes = [None if kind is Human else RunningMeans() for kind in kinds]
    failures = [RunningMeans() for _ in lanes]
    numbers = np.empty(0)
    for done in range(seeds):
        for lane, scores in enumerate(lanes):
            if scores:
                series = measured(scenario.run(lane, scenario.seed + done), gauge, episodes)
                scores.add(series.values)
                failures[lane].add(series.failed)
                numbers = max(numbers, series.episode, key=len)
        ready = zip(lanes, failures, strict=True) if done + 1 >= FEWEST_SAMPLES else ()
        yield done + 1, [_band(numbers, x, failed.means) if x else None for x, failed in ready]


def _band(numbers: Floats, scores: RunningMeans, failed: Floats) -> Band:
    mean, low, high = scores.intervals()
    # Where there is no interval, the band has no width.
    return Band(numbers[: len(mean)], mean, np.fmin(low, mean), np.fmax(high, mean), failed)
