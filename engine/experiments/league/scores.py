"""What the league measures in one run."""

from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

import numpy as np

from engine.errors import InputError
from engine.mdp.dynamics import TARGET
from engine.simulation.measures import ends_on_cheapest, recovery_time, stretches
from engine.simulation.scenario import DEFAULT_EPISODES, Scenario
from engine.worlds.world import World


class Score(NamedTuple):
    waste: float  # over all episodes
    arrival: float  # the share of episodes that reach a target
    recovery: float  # in episodes: from each change, or in a still world from birth
    ends_on_cheapest: bool
    arrivals: int
    worst_recovery: float  # that of an agent that never recovers


def score(agent: str, scenario: Scenario, held: set[World] | None = None) -> Score:
    """Play a scenario. Runs that share `held` make each edit of the world only once."""
    run, batches = replace(scenario, agents=(agent,)).run(), []
    wanted = scenario.episodes or DEFAULT_EPISODES
    for batch in run.advance(finished=wanted):
        batches.append(batch)
        if held is not None:
            held.add(run.world)
    if run.agent.fault or run.finished < wanted:
        raise InputError(run.agent.fault or f"it stopped acting in episode {run.finished + 1}")
    episodes = np.concatenate(batches)
    parts = stretches(episodes)
    parts = parts[1:] or parts
    # An agent that does not recover is charged all the episodes that it had.
    recoveries = [recovery_time(part) or len(part) for part in parts]
    arrived = episodes["outcome"] == TARGET
    return Score(
        float(episodes["waste"].sum()),
        float(arrived.mean()),
        fmean(recoveries),
        ends_on_cheapest(episodes),
        int(arrived.sum()),
        fmean(map(len, parts)),
    )
