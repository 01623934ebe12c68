"""A summary of a run's episodes that stays the same size however many there are."""

import copy
import math
from typing import Any, NamedTuple, Self

import numpy as np

from engine.compiled import FloatGrid, Floats, entry
from engine.mdp.dynamics import TARGET
from engine.simulation.loop import Episodes
from engine.simulation.measures import Settling, waste_per_arrival
from engine.simulation.scenario import Scenario
from engine.worlds.world import World

BUCKETS, RECENT = 1024, 200
_COUNT, _COST, _LEAST, _MOST, _OPTIMUM, _FAILED = _COLUMNS = range(6)
_STEADY_EPISODES = 20


class Trace(NamedTuple):
    """Points of a chart. Each stands for one episode, or for a bucket of them."""

    episode: Floats
    cost: Floats  # the mean
    least: Floats
    most: Floats
    optimum: Floats  # of the last in the bucket; NaN where there was no route
    failed: Floats  # the share that did not arrive


class History(Settling):
    """Buckets of episodes, which merge in pairs when they run out, and the latest one by one."""

    buckets: FloatGrid
    width: int = 1
    finer: tuple[Trace, ...] = ()  # the trace as it was before each merge
    recent: FloatGrid  # a ring of buckets of one
    arrivals: int = 0
    waste: float = 0.0
    last_cost: float = math.nan
    hash: int = 0
    clock: int = 0  # when the last episode ended
    trying_since: int = 0  # the clock after the last episode that arrived, or that had no route
    earlier_waste: float = 0.0  # by then

    def __init__(self) -> None:
        self.buckets, self.recent = (np.zeros((rows, len(_COLUMNS))) for rows in (BUCKETS, RECENT))

    def add(self, episodes: Episodes) -> Self:
        while len(episodes) > (room := BUCKETS * self.width - self.episodes):
            _add(self, episodes[:room])
            self.finer += (self.trace(),)
            _merge_pairs(self)
            episodes = episodes[room:]
        _add(self, episodes)
        return self

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.buckets, twin.recent = self.buckets.copy(), self.recent.copy()
        return twin

    @property
    def checksum(self) -> str:
        """Of every episode's steps, cost and outcome, in order."""
        return f"{self.hash % 2**64:016x}"

    @property
    def settled(self) -> bool:
        """Whether the greedy route arrives, and has kept its cost for a good while."""
        steady_for = self.episodes - self.steady_since
        return math.isfinite(self.greedy_cost) and steady_for >= _STEADY_EPISODES

    def waste_per_arrival(self, world: World, clock: int) -> float:
        """At this step of a race, in which an agent that stalls or stops finishes no episodes.

        So each step since its last arrival, beyond those of a cheapest route, wastes at least a
        typical move.
        """
        overdue = clock - self.trying_since - len(world.route.actions)
        stalling = overdue * world.cost_unit if math.isfinite(world.optimum) else 0
        return waste_per_arrival(max(self.waste, self.earlier_waste + stalling), self.arrivals)

    def trace(self, *, recent: bool = False, last: int | None = None) -> Trace:
        """Of all episodes, the `recent` ones, or those up to the `last`."""
        if last is not None and not recent:
            covering = self.finer[((last - 1) // BUCKETS).bit_length() :]
            trace = covering[0] if covering else self.trace()
            return Trace(*(part[trace.episode <= last] for part in trace))
        if recent:
            numbers = np.arange(max(self.episodes - RECENT, 0), self.episodes)
            rows, middle = self.recent[numbers % RECENT], numbers + 1.0
        else:
            rows = self.buckets[: -(-self.episodes // self.width)].copy()
            middle = np.arange(len(rows)) * self.width + (rows[:, _COUNT] + 1) / 2
        count, cost, least, most, optimum, failed = rows.T
        return Trace(middle.astype(np.float64), cost / count, least, most, optimum, failed / count)

    def _chart(self, episode: Any) -> None:
        arrived, cost = episode["outcome"] == TARGET, episode["cost"]
        ring = self.recent[self.episodes % RECENT]
        ring[_COUNT], ring[_OPTIMUM], ring[_FAILED] = 1, episode["optimum"], not arrived
        ring[_COST] = ring[_LEAST] = ring[_MOST] = cost
        self._pour(ring, self.buckets[self.episodes // self.width])
        self.note(episode)
        self.arrivals += int(arrived)
        self.last_cost = cost
        if not math.isnan(episode["waste"]):
            self.waste += episode["waste"]
        self.clock = episode["clock"]
        if arrived or math.isnan(episode["waste"]):
            self.trying_since, self.earlier_waste = self.clock, self.waste
        for word in episode["steps"], episode["outcome"], int(np.float64(cost).view(np.int64)):
            self.hash = (self.hash ^ word ^ (self.hash >> 29)) * 0x100000001B3

    def _pour(self, source: Floats, bucket: Floats) -> None:
        if bucket[_COUNT] == 0:
            bucket[_COST], bucket[_FAILED], bucket[_LEAST], bucket[_MOST] = 0, 0, np.inf, 0
        for column in _COUNT, _COST, _FAILED:
            bucket[column] += source[column]
        bucket[_LEAST] = min(bucket[_LEAST], source[_LEAST])
        bucket[_MOST] = max(bucket[_MOST], source[_MOST])
        bucket[_OPTIMUM] = source[_OPTIMUM]


@entry
def _merge_pairs(history: History) -> None:
    for index in range(1, BUCKETS):
        history._pour(history.buckets[index], history.buckets[index // 2])
        history.buckets[index, _COUNT] = 0
    history.width *= 2


@entry
def _add(history: History, episodes: Episodes) -> None:
    for episode in episodes:
        history._chart(episode)


def replays_alike(scenario: Scenario) -> bool:
    """Whether a saved scenario still gives the episodes that it had when it was saved."""
    if (reached := scenario.reached) is None:
        return True
    histories = [History() for _ in scenario.agents]
    for lane, history in enumerate(histories):
        for episodes in scenario.run(lane).advance(clock=reached.step):
            history.add(episodes)
    return tuple(history.checksum for history in histories) == reached.checksums
