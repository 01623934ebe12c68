"""A scenario at each value of some parameters, on many seeds."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.agents.baselines.human import Human
from engine.agents.catalog import parse_spec
from engine.agents.parameters import Setting
from engine.compiled import Floats
from engine.errors import InputError
from engine.experiments import statistics
from engine.experiments.series import measured
from engine.race.gauge import Gauge
from engine.simulation.scenario import DEFAULT_EPISODES, Scenario
from engine.simulation.variation import Axis, varied

MAX_POINTS = 10_000


@dataclass(frozen=True, eq=False)
class Sweep:
    """A run's score is its mean per episode, or for a total or an error its last value."""

    axes: tuple[Axis, ...]
    gauge: Gauge
    episodes: int
    scores: np.ndarray  # by agent, point and finished seed; NaN where a run gave none
    optima: Floats  # what a best policy scores at each point, or NaN

    @property
    def points(self) -> list[dict[str, Setting]]:
        """Every combination of values. The last axis changes fastest."""
        names = [axis.name for axis in self.axes]
        combinations = itertools.product(*(axis.values for axis in self.axes))
        return [dict(zip(names, values, strict=True)) for values in combinations]

    @property
    def seeds(self) -> int:
        return int(self.scores.shape[2])

    @property
    def span(self) -> str:
        return f"{'after' if self.gauge.is_standing else 'over'} {self.episodes:,} episodes"

    @cached_property
    def intervals(self) -> np.ndarray:
        """The means, lows and highs, by agent and point. With no interval, all are the mean."""
        estimates = [self.estimates(lane) for lane in range(len(self.scores))]
        mean, low, high, _ = np.moveaxis(np.array(estimates, np.float64), -1, 0)
        return np.array([mean, np.fmin(low, mean), np.fmax(high, mean)])

    def estimates(self, lane: int) -> list[statistics.Estimate]:
        """For each point, an agent's mean over the seeds, with its 95% interval."""
        return [statistics.mean(row) for row in self.scores[lane]]


def sweep(
    scenario: Scenario,
    axes: Sequence[Axis],
    gauge: Gauge = Gauge.COST,
    episodes: int | None = None,
    seeds: int = statistics.FEWEST_SAMPLES,
) -> Iterator[tuple[float, Sweep]]:
    """After each run, yield the share that is done and the seeds that are finished.

    Every point has the same seeds, which count up from the scenario's. Leave the loop to cancel.
    """
    axes = tuple(axis.checked(scenario) for axis in axes)
    if len({axis.name for axis in axes}) < len(axes):
        raise InputError("a sweep names each parameter once")
    if (count := math.prod(len(axis.values) for axis in axes)) > MAX_POINTS:
        raise InputError(f"a sweep takes up to {MAX_POINTS:,} combinations, and not {count:,}")
    episodes = episodes or scenario.episodes or DEFAULT_EPISODES
    scores = np.full((len(scenario.agents), count, seeds), np.nan)
    found = Sweep(axes, gauge, episodes, scores[..., :0], np.empty(0))
    variants = [varied(scenario, point) for point in found.points]
    found = replace(found, optima=np.array([_optimum(each, gauge, episodes) for each in variants]))
    lanes = [n for n, agent in enumerate(scenario.agents) if parse_spec(agent).kind is not Human]
    trials = list(itertools.product(lanes, range(count)))
    for seed in range(seeds):
        known: dict[object, float] = {}  # an agent that lacks the parameter plays once
        for done, (lane, point) in enumerate(trials, 1):
            variant = variants[point]
            if (key := (lane, variant.agents[lane], variant.world)) not in known:
                known[key] = _score(variant, lane, scenario.seed + seed, gauge, episodes)
            scores[lane, point, seed] = known[key]
            if done == len(trials):
                found = replace(found, scores=scores[..., : seed + 1])
            yield (seed + done / len(trials)) / seeds, found


def _score(scenario: Scenario, lane: int, seed: int, gauge: Gauge, episodes: int) -> float:
    if scenario.world.flaw:
        return math.nan
    run = scenario.run(lane, seed)
    values = measured(run, gauge, episodes).values
    if run.agent.fault:
        raise InputError(run.agent.fault)
    values = values[~np.isnan(values)]
    if run.finished < episodes or not len(values):
        return math.nan
    return float(values[-1] if gauge.is_standing else values.mean())


def _optimum(scenario: Scenario, gauge: Gauge, episodes: int) -> float:
    each = gauge.each.optimum(scenario.world)
    if each and any(change.parts() for change in scenario.changes):
        return math.nan  # it changes in mid-run
    return each * episodes if gauge.is_total else each
