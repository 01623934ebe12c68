"""What the league measures in one run."""

import math
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

import numpy as np

from engine.errors import InputError
from engine.mdp.dynamics import TARGET
from engine.simulation.change import FOREVER
from engine.simulation.measures import ends_on_cheapest, recovery_time, stretches
from engine.simulation.scenario import DEFAULT_EPISODES, Scenario
from engine.worlds.world import World


class Ranking(NamedTuple):
    """What the agents in a family are ranked by."""

    total: str  # a field of `Score`
    is_per_arrival: bool = False  # or dying early would win
    sign: int = 1  # -1 where more is better

    @property
    def name(self) -> str:
        return f"{self.total}_per_arrival" if self.is_per_arrival else self.total

    @property
    def title(self) -> str:
        return self.name.replace("_", " ")


WASTE_PER_ARRIVAL, REGRET_PER_ARRIVAL = Ranking("waste", True), Ranking("regret", True)
REGRET, REWARD = Ranking("regret"), Ranking("reward", sign=-1)


class Score(NamedTuple):
    waste: float  # over all episodes
    arrival: float  # the share of episodes that reach a target
    recovery: (
        float  # in episodes: from each change, or in a still world from birth; NaN under chance
    )
    ends_on_cheapest: bool
    arrivals: int
    worst_recovery: float  # that of an agent that never recovers
    regret: float = math.nan  # over all episodes
    reward: float = math.nan  # likewise
    steps: int = 0


def score(
    agent: str, scenario: Scenario, held: set[World] | None = None, most_steps: int = FOREVER
) -> Score:
    """Play a scenario. Runs that share `held` make each edit of the world only once."""
    run, batches = replace(scenario, agents=(agent,)).run(), []
    wanted, run.has_checkpoints = scenario.episodes or DEFAULT_EPISODES, False
    run.evaluate_after(wanted)
    for batch in run.advance(clock=most_steps, finished=wanted):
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
        fmean(recoveries) if run.world.is_sure else math.nan,
        ends_on_cheapest(episodes),
        int(arrived.sum()),
        fmean(map(len, parts)),
        float(episodes["regret"].sum()),
        float(episodes["return"].sum()),
        run.clock,
    )
