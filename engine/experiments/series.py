"""One run, measured by any gauge."""

from typing import NamedTuple

import numpy as np

from engine.compiled import Floats
from engine.mdp.dynamics import TRAP
from engine.race.gauge import Gauge
from engine.simulation.errors import next_measured, value_error
from engine.simulation.run import Run


class Series(NamedTuple):
    episode: Floats
    values: Floats
    failed: Floats  # 1 where it fell, or timed out short of an ending


def measured(run: Run, gauge: Gauge, episodes: int) -> Series:
    """Play a fresh run. It may stop short. The value error is taken after some episodes only."""
    if gauge is Gauge.VALUE_ERROR:
        return _errors(run, episodes)
    values, failed = [np.empty(0)], [np.empty(0)]
    for batch in run.advance(finished=episodes):
        values.append(gauge.each.of(batch).copy())
        failed.append((batch["outcome"] == TRAP) | (batch["completed"] == 0))
    each = np.concatenate(values)
    numbers = np.arange(1.0, len(each) + 1)
    return Series(numbers, np.nancumsum(each) if gauge.is_total else each, np.concatenate(failed))


def _errors(run: Run, episodes: int) -> Series:
    found = []
    while (due := min(next_measured(run.finished), episodes)) > run.finished:
        world = run.world
        for _ in run.advance(finished=due):
            world = run.world if run.finished < due else world
        if run.finished < due:
            break
        ended_in = world if world.states == run.world.states else run.world
        found.append((due, value_error(run.agent, ended_in)))
    numbers, errors = np.array(found, np.float64).reshape(-1, 2).T
    return Series(numbers, errors, np.zeros(len(found)))
