"""The league: every agent on the same worlds with the same seeds, ranked in each family."""

import itertools
import math
import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.agents.agent import Told
from engine.agents.catalog import agent_file
from engine.compiled import Floats
from engine.errors import InputError, unknown
from engine.experiments.batch import MAX_JOBS
from engine.experiments.league.child import scores_from_child
from engine.experiments.league.entrants import entrants
from engine.experiments.league.families import FIRST_TUNING_NUMBER, GROUPS, LEAGUE_FAMILIES
from engine.experiments.league.field import usual_field
from engine.experiments.league.scores import (
    REGRET_PER_ARRIVAL,
    REWARD,
    WASTE_PER_ARRIVAL,
    Score,
    score,
)
from engine.experiments.reports.report import Progress, unwatched
from engine.experiments.statistics import (
    FEWEST_SAMPLES,
    Estimate,
    mean,
    paired_difference,
    ratio_samples,
)
from engine.simulation.measures import waste_per_arrival
from engine.simulation.run import Run
from engine.worlds.edit import Edit
from engine.worlds.maze import Maze
from engine.worlds.world import World


class Standing(NamedTuple):
    """An agent in a family: each measure, and its paired difference from the leader's."""

    agent: str
    means: dict[str, Estimate]
    differences: dict[str, Estimate]
    leads: bool


@dataclass(frozen=True)
class League:
    families: tuple[str, ...]
    worlds: int  # of each family, numbered from 1
    scores: dict[tuple[str, str], list[Score]]  # by family and agent, if it finished the family
    faults: dict[str, str]  # by agent
    told: dict[str, Told]  # by agent
    left_out: dict[str, str]  # the files and folders that were not played, and why

    def samples(self, family: str, agent: str) -> dict[str, Floats]:
        """Each measure, with a sample for each world."""
        return _samples(self.scores[family, agent])

    def standings(self, family: str) -> list[Standing]:
        """The best first. The leader is the first that has a score and is not told the truth."""
        ranking = LEAGUE_FAMILIES[family].ranking
        samples = {agent: self.samples(of, agent) for of, agent in self.scores if of == family}
        means = {agent: _means(own) for agent, own in samples.items()}
        ranked = sorted(samples, key=lambda agent: ranking.sign * means[agent][ranking.name].mean)
        arriving = (agent for agent in ranked if means[agent][ranking.name].mean < math.inf)
        leader = min(arriving, key=lambda agent: Told.TRUTH in self.told[agent], default=None)
        leaders = samples[leader] if leader else {}
        return [
            Standing(agent, means[agent], _differences(samples[agent], leaders), agent == leader)
            for agent in ranked
        ]


def _samples(scores: list[Score]) -> dict[str, Floats]:
    columns = dict(zip(Score._fields, np.array(scores, np.float64).T, strict=True))
    for ranking in WASTE_PER_ARRIVAL, REGRET_PER_ARRIVAL:
        totals, arrivals = columns[ranking.total], columns["arrivals"]
        overall = waste_per_arrival(totals.sum(), arrivals.sum())
        columns[ranking.name] = ratio_samples(overall, totals, arrivals)
    return columns


def _means(samples: dict[str, Floats]) -> dict[str, Estimate]:
    # A run that never recovers is rare, and may outweigh all the others.
    possible = {"recovery": (1, samples["worst_recovery"].max())}
    means = {name: mean(values, possible.get(name, ())) for name, values in samples.items()}
    return {
        name: each._replace(low=0.0) if each.low < 0 and name != REWARD.name else each
        for name, each in means.items()
    }


def _differences(own: dict[str, Floats], leaders: dict[str, Floats]) -> dict[str, Estimate]:
    widest = 0 if own is leaders else own["worst_recovery"].max() - 1
    possible = {"recovery": (-widest, widest)}
    return {
        name: paired_difference(values, leaders.get(name, math.nan), possible.get(name, ()))
        for name, values in own.items()
    }


def play_league(
    agents: Iterable[str] = (),
    *,
    families: Iterable[str] = (),
    worlds: int = FEWEST_SAMPLES,
    jobs: int = 1,
    time_limit: float = 60,
    progress: Progress = unwatched,
) -> League:
    """A user's agent runs in a child process, with `time_limit` seconds for each run."""
    entered = entrants(agents)
    chosen = _families(families)
    fields = {family: entered.specs or usual_field(family) for family in chosen}
    field = list(dict.fromkeys(itertools.chain(*fields.values())))
    for name, value, most in ("worlds", worlds, FIRST_TUNING_NUMBER - 1), ("jobs", jobs, MAX_JOBS):
        if not 1 <= value <= most:
            raise InputError(f"{name} must be from 1 to {most:,}, not {value}")
    if not time_limit > 0:
        raise InputError(f"the time limit must be above 0, not {time_limit:g}")
    built_in = [agent for agent in field if not agent_file(agent)]
    told = dict.fromkeys(field, Told.NOTHING)
    told |= {agent: told_at_most(agent) for agent in built_in}
    fixtures = list(itertools.product(chosen, range(1, worlds + 1)))
    played: dict[tuple[str, int, str], Score] = {}
    faults: dict[str, str] = {}
    stop, queue, doing = threading.Event(), iter(fixtures if built_in else ()), [""]

    def play_built_in() -> None:
        for family, number in queue:  # the threads share it
            held: set[World] = set()
            scenario, doing[0] = LEAGUE_FAMILIES[family].scenario(number), family
            for agent in filter(built_in.__contains__, fields[family]):
                if stop.is_set():
                    return
                played[family, number, agent] = score(agent, scenario, held)

    def play_own(agent: str) -> None:
        results = scores_from_child(agent, chosen, worlds, time_limit, stop)
        for family, number in fixtures:
            try:
                played[family, number, agent], doing[0] = next(results), agent
            except InputError as error:
                faults[agent] = f"{LEAGUE_FAMILIES[family].title} {number}: {error}"
                return
        next(results, None)

    with ThreadPoolExecutor(jobs) as threads:
        pending = {threads.submit(play_own, agent) for agent in field if agent_file(agent)}
        pending |= {threads.submit(play_built_in) for _ in range(jobs)}
        try:
            while pending:
                done, pending = wait(pending, timeout=0.1)
                for future in done:
                    future.result()
                progress(len(played) / (worlds * sum(map(len, fields.values()))), doing[0])
        finally:
            stop.set()
            threads.shutdown(cancel_futures=True)
    scores = {
        (family, agent): [played[family, number, agent] for number in range(1, worlds + 1)]
        for family in chosen
        for agent in field
        if (family, worlds, agent) in played
    }
    faults = {agent: faults[agent] for agent in field if agent in faults}
    return League(chosen, worlds, scores, faults, told, entered.left_out)


def told_at_most(agent: str) -> Told:
    """In a maze that states rewards, where there is most to tell. See `Told.within`."""
    return Run(Maze.empty(2, 1).edited(Edit(discount=0.9)), agent).agent.told


def _families(names: Iterable[str]) -> tuple[str, ...]:
    typed = [name.strip().casefold() for name in names] or ["all"]
    for name in typed:
        if name not in LEAGUE_FAMILIES and name not in GROUPS:
            raise unknown("family", name, [*LEAGUE_FAMILIES, *GROUPS])
    return tuple(dict.fromkeys(family for name in typed for family in GROUPS.get(name, (name,))))
