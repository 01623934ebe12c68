"""Was that luck? The same scenario on many seeds."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.agents.baselines.human import Human
from engine.agents.catalog import parse_spec
from engine.compiled import Floats
from engine.experiments.statistics import FEWEST_SAMPLES, RunningMeans
from engine.mdp.dynamics import TRAP
from engine.race.gauge import Gauge
from engine.simulation.scenario import Scenario

SEEDS = 100


class Band(NamedTuple):
    """The mean of each episode, with its 95% confidence interval, if it has one."""

    mean: Floats
    low: Floats
    high: Floats
    failed: Floats  # the share of the seeds on which it fell, or timed out short of an ending


def rerun(
    scenario: Scenario, episodes: int, seeds: int = SEEDS, gauge: Gauge = Gauge.COST
) -> Iterator[tuple[int, list[Band | None]]]:
    """After each seed, yield how many are done and each agent's band so far; None for a person.

    There are no bands until the seeds are enough for an interval. The seeds count up from the
    scenario's own. Leave the loop to cancel.
    """
    kinds = (parse_spec(agent).kind for agent in scenario.agents)
    lanes = [None if kind is Human else RunningMeans() for kind in kinds]
    failures = np.zeros((len(lanes), episodes))
    for done in range(seeds):
        for lane, costs in enumerate(lanes):
            if costs:
                run = scenario.run(lane, scenario.seed + done)
                for batch in run.advance(finished=episodes):
                    costs.add(gauge.of(batch), run.finished - len(batch))
                    failed = (batch["outcome"] == TRAP) | (batch["completed"] == 0)
                    failures[lane, batch["episode"] - 1] += failed
        ready = lanes if done + 1 >= FEWEST_SAMPLES else []
        shares = failures / (done + 1)
        yield done + 1, [_band(x, shares[n]) if x else None for n, x in enumerate(ready)]


def _band(costs: RunningMeans, failed: Floats) -> Band:
    mean, low, high = costs.intervals()
    # Where there is no interval, the band has no width.
    return Band(mean, np.fmin(low, mean), np.fmax(high, mean), failed[: len(mean)])
