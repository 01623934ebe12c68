"""What is kept of a batch as it streams past: totals, and mean learning curves."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from engine.experiments.batch import Result
from engine.experiments.reports.figures import Curve
from engine.experiments.statistics import RunningMeans
from engine.mdp.dynamics import TARGET, TRAP
from engine.simulation.measures import Settling, waste_per_arrival
from engine.simulation.scenario import Scenario
from engine.worlds.edit import RuleEdit


def stays_sure(scenario: Scenario) -> bool:
    """Whether its world says nothing of chance or rewards, before or after any change."""
    rules = {*RuleEdit.__struct_fields__} - {"trap_cost", "trap_restarts"}
    return scenario.world.is_sure and all(rules.isdisjoint(c.parts()) for c in scenario.changes)


def returns_add_up(scenario: Scenario) -> bool:
    """Whether the best policy's mean `return` is known to be the value of the start."""
    world = scenario.world
    if stays_sure(scenario):
        return True
    if world.rules.discount < 1 or world.is_endless or any(c.parts() for c in scenario.changes):
        return False
    return not np.isnan(world.chance_dynamics.worth).any()  # else a lost trip is left out


@dataclass
class Totals:
    """Sums over runs. `add` takes the stretches of each run in order."""

    runs: int = 0
    episodes: int = 0
    steps: int = 0
    arrivals: int = 0
    traps: int = 0
    completed: int = 0  # episodes that neither timed out nor lost the trip
    reward: float = 0.0  # the plain sum
    regret: float = 0.0  # of the episodes that had a route
    waste: float = 0.0  # of the episodes that had a route
    routeless: int = 0  # the other episodes
    forgone: float = 0.0  # the waste of the episodes not played, as if each had failed at no cost
    routes: int = 0  # runs whose final greedy route reaches a target
    route_cost: float = 0.0  # NaN unless they all do
    convergence: int = 0  # a run with no such route counts the episode after its last
    cheapest: int = 0
    _run: Settling = field(default_factory=Settling)  # the one under way

    @property
    def waste_per_arrival(self) -> float:
        return waste_per_arrival(self.waste + self.forgone, self.completed)

    @property
    def regret_per_completed(self) -> float:
        """Regret alone would favour an agent that gives up at once."""
        return waste_per_arrival(self.regret, self.completed)

    def add(self, piece: Result) -> None:
        episodes = piece.episodes
        outcomes = np.bincount(episodes["outcome"], minlength=TRAP + 1).tolist()
        routed = episodes["waste"][~np.isnan(episodes["waste"])]
        self.episodes += len(episodes)
        self.steps += int(episodes["steps"].sum())
        self.arrivals += outcomes[TARGET]
        self.traps += outcomes[TRAP]
        self.completed += int(episodes["completed"].sum())
        self.reward += float(episodes["return"].sum())
        self.regret += float(np.nansum(episodes["regret"][~np.isnan(episodes["optimum"])]))
        self.waste += float(routed.sum())
        self.routeless += len(episodes) - len(routed)
        run = self._run.add(episodes)
        if not piece.last:
            return
        self.runs, self._run = self.runs + 1, Settling()
        if piece.optimum is not None and math.isfinite(piece.optimum):
            self.forgone += piece.unplayed * abs(piece.optimum)
        self.routes += run.convergence is not None
        self.route_cost += run.greedy_cost
        self.convergence += run.convergence or run.episodes + piece.unplayed + 1
        self.cheapest += run.recovery(piece.optimum) is not None


class LearningCurves:
    """Each agent's cost by episode, or another `measure`, as the mean over its runs.

    Runs with one seed and one stream share their luck, so together they are one sample. Unless
    all are known to be `independent`, that takes a row of memory for each sample.
    """

    def __init__(self, *, independent: bool = False, measure: str = "cost") -> None:
        self._independent, self._measure = independent, measure
        self._costs: dict[str, dict[object, RunningMeans]] = {}  # by agent, and by sample
        self._failures: dict[str, RunningMeans] = defaultdict(RunningMeans)
        self._optima: dict[str, RunningMeans] = defaultdict(RunningMeans)
        self._edits: dict[str, int] = defaultdict(int)
        self.marks: list[tuple[int, float]] = []  # where each agent first met each edit

    def add(self, piece: Result) -> None:
        agent, episodes = piece.agent, piece.episodes
        if not len(episodes):
            return
        first, edits = int(episodes["episode"][0]), episodes["edits"]
        samples = self._costs.setdefault(agent, defaultdict(RunningMeans))
        sample = None if self._independent else (piece.stream, piece.seed)
        samples[sample].add(episodes[self._measure], first - 1)
        self._failures[agent].add(episodes["completed"] == 0, first - 1)
        sign = -1 if self._measure == "return" else 1
        self._optima[agent].add(sign * episodes["optimum"], first - 1)
        while self._edits[agent] < edits[-1]:
            index = int(edits.searchsorted(self._edits[agent], "right"))
            self.marks.append((list(self._costs).index(agent), first + index - 0.5))
            self._edits[agent] = int(edits[index])

    def costs(self) -> Iterator[Curve]:
        """With 95% confidence bands, where the samples are enough."""
        for lane, (agent, samples) in enumerate(self._costs.items()):
            costs = samples[None] if self._independent else RunningMeans.of_groups(samples.values())
            mean, low, high = costs.intervals()
            x, failed = np.arange(1, len(mean) + 1), self._failures[agent].means
            yield Curve(agent, x, mean, lane, low, high, failed=failed)

    def optima(self) -> Iterator[Curve]:
        for lane, optima in enumerate(self._optima.values()):
            mean = optima.means
            yield Curve("optimum", np.arange(1, len(mean) + 1), mean, lane)
