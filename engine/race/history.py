"""A summary of a run's episodes that stays the same size however many there are."""

import copy
import math
from typing import Any, NamedTuple, Self

import numpy as np

from engine.compiled import FloatGrid, Floats, entry
from engine.mdp.dynamics import TARGET, TRAP
from engine.race.gauge import Gauge, sums_to_optimum
from engine.simulation.greedy import next_checkpoint
from engine.simulation.loop import Episodes
from engine.simulation.measures import Settling, waste_per_arrival
from engine.simulation.scenario import Scenario
from engine.worlds.world import World

BUCKETS, RECENT = 1024, 200
_COUNT, _FAILED, _ARRIVED, _COST, _REGRET = 0, 1, 2, 3, 6
# These are as at a bucket's last episode.
_OPTIMUM, _TOTAL_COST, _TOTAL_REGRET, _TOTAL_OPTIMUM, _COLUMNS = range(9, 14)
_LEAST, _MOST = 1, 2  # columns after the sum of the costs, and after that of the regrets
_PATIENCE = 20  # steps for each state, after which an episode under chance counts as stalled
_STEADY_EPISODES = 20


class Trace(NamedTuple):
    """Points of a chart. Each stands for one episode, or for a bucket of them."""

    episode: Floats
    mean: Floats
    least: Floats
    most: Floats
    optimum: Floats  # of the last in the bucket; NaN where there was none to compare with
    failed: Floats  # the share that fell, or timed out short of an ending


class History(Settling):
    """Buckets of episodes, which merge in pairs when they run out, and the latest one by one."""

    buckets: FloatGrid
    width: int = 1
    finer: tuple[FloatGrid, ...] = ()  # the buckets as they were before each merge
    recent: FloatGrid  # a ring of buckets of one
    arrivals: int = 0
    completed: int = 0  # as the episodes say; in a sure world, the arrivals
    waste: float = 0.0
    regret: float = 0.0
    cost: float = 0.0
    least_cost: float = 0.0  # the sum of the optima; NaN once one could not be compared with
    errors: tuple[tuple[int, float], ...] = ()  # the value error after some episodes, if asked for
    last_cost: float = math.nan
    hash: int = 0
    clock: int = 0  # when the last episode ended
    trying_since: int = (
        0  # the clock after the last episode that was completed, or that had no route
    )
    earlier_waste: float = 0.0  # by then
    earlier_regret: float = 0.0
    thoughts: int = 0
    is_sure: bool = True  # the world of the latest episodes
    is_summed: bool = True  # there, the cost of an episode can be set against the optimum

    def __init__(self) -> None:
        self.buckets, self.recent = (np.zeros((rows, _COLUMNS)) for rows in (BUCKETS, RECENT))

    def enter(self, world: World) -> None:
        """The episodes that are added next ended in this world."""
        self.is_sure, self.is_summed = world.is_sure, sums_to_optimum(world)

    def excuse(self, thoughts: int) -> None:
        """It has had this many thoughts in all. To think is not to stall."""
        self.trying_since, self.thoughts = self.trying_since + thoughts - self.thoughts, thoughts

    def add(self, episodes: Episodes) -> Self:
        while len(episodes) > (room := BUCKETS * self.width - self.episodes):
            _add(self, episodes[:room])
            self.finer += (self.buckets.copy(),)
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
        if not self.is_sure and self.episodes < next_checkpoint(self.steady_since):
            return False  # the greedy policy has not been evaluated again
        return math.isfinite(self.greedy_cost) and steady_for >= _STEADY_EPISODES

    def waste_per_arrival(self, world: World, clock: int, regret: float = 0.0) -> float:
        """At this step of a race, in which an agent that stalls or stops finishes no episodes.

        So each step since its last arrival, beyond those of a cheapest route, wastes at least a
        typical move. Under chance a good episode may be long, and a move free. There each long
        while counts as a failure, on top of the `regret` of the episode under way. And there waste
        would have luck in it, so regret takes its place.
        """
        waiting, waste = clock - self.trying_since, self.waste if world.is_sure else self.regret
        failures = 0 if world.is_endless else waiting // (_PATIENCE * world.states)
        if math.isfinite(world.optimum) and world.is_sure:
            stalling = (waiting - len(world.route.actions)) * world.cost_unit
            waste = max(waste, self.earlier_waste + stalling)
        elif math.isfinite(world.optimum) and failures:
            stalling = failures * (abs(world.optimum) or world.cost_unit)
            waste = max(waste, self.earlier_regret + stalling) + regret
        return waste_per_arrival(waste, self.completed)

    def trace(
        self, gauge: Gauge = Gauge.COST, *, recent: bool = False, last: int | None = None
    ) -> Trace:
        """Of all episodes, the `recent` ones, or those up to the `last`."""
        if gauge is Gauge.VALUE_ERROR:
            episodes, errors = np.array(self.errors, np.float64).reshape(-1, 2).T
            shown = episodes <= (math.inf if recent else last or math.inf)
            errors, zeros = errors[shown], np.zeros(np.count_nonzero(shown))
            return Trace(episodes[shown], errors, errors, errors, zeros, zeros)
        if recent:
            numbers = np.arange(max(self.episodes - RECENT, 0), self.episodes)
            return _trace(gauge, self.recent[numbers % RECENT], (numbers + 1).astype(np.float64))
        rows, width = self.buckets[: -(-self.episodes // self.width)], self.width
        if last is not None and (merges := ((last - 1) // BUCKETS).bit_length()) < len(self.finer):
            rows, width = self.finer[merges], 1 << merges
        within = rows[:, _COUNT] if gauge.is_total else (rows[:, _COUNT] + 1) / 2
        episodes = np.arange(len(rows)) * width + within
        shown = episodes <= (last or math.inf)
        return _trace(gauge, rows[shown], episodes[shown])

    def _chart(self, episode: Any) -> None:
        completed, cost = episode["completed"] != 0, episode["cost"]
        ring, bucket = (
            self.recent[self.episodes % RECENT],
            self.buckets[self.episodes // self.width],
        )
        ring[_COUNT], ring[_FAILED] = 1, episode["outcome"] == TRAP or not completed
        ring[_OPTIMUM] = episode["optimum"] if self.is_summed else np.nan
        for column in range(_MOST + 1):
            ring[_COST + column], ring[_REGRET + column] = cost, episode["regret"]
        self.cost, self.least_cost = self.cost + cost, self.least_cost + ring[_OPTIMUM]
        if not math.isnan(episode["regret"]):
            self.regret += episode["regret"]
        ring[_ARRIVED], ring[_TOTAL_COST] = episode["outcome"] == TARGET, self.cost
        ring[_TOTAL_REGRET], ring[_TOTAL_OPTIMUM] = self.regret, self.least_cost
        self._pour(ring, bucket)
        self.note(episode)
        self.arrivals += int(episode["outcome"] == TARGET)
        self.completed += int(completed)
        self.last_cost = cost
        if not math.isnan(episode["waste"]):
            self.waste += episode["waste"]
        self.clock = episode["clock"]
        if completed or math.isnan(episode["waste"]):
            self.trying_since, self.earlier_waste = self.clock, self.waste
            self.earlier_regret = self.regret
        for word in episode["steps"], episode["outcome"], int(np.float64(cost).view(np.int64)):
            self.hash = (self.hash ^ word ^ (self.hash >> 29)) * 0x100000001B3

    def _pour(self, source: Floats, bucket: Floats) -> None:
        if bucket[_COUNT] == 0:
            for column in range(_COLUMNS):
                bucket[column] = source[column]
            return
        for column in _COUNT, _FAILED, _ARRIVED, _COST, _REGRET:
            bucket[column] += source[column]
        for column in _COST, _REGRET:
            bucket[column + _LEAST] = min(bucket[column + _LEAST], source[column + _LEAST])
            bucket[column + _MOST] = max(bucket[column + _MOST], source[column + _MOST])
        for column in range(_OPTIMUM, _COLUMNS):
            bucket[column] = source[column]


def _trace(gauge: Gauge, rows: FloatGrid, episodes: Floats) -> Trace:
    count, is_regret = rows[:, _COUNT], gauge.each is Gauge.REGRET
    if gauge is Gauge.ARRIVAL:
        mean = least = most = 100 * rows[:, _ARRIVED] / count
        optimum = np.full(len(rows), np.nan)
    elif gauge.is_total:
        mean = least = most = rows[:, _TOTAL_REGRET if is_regret else _TOTAL_COST].copy()
        optimum = rows[:, _TOTAL_OPTIMUM].copy()
    else:
        first = _REGRET if is_regret else _COST
        total, least, most = rows[:, first : first + _MOST + 1].T
        mean, optimum = total / count, rows[:, _OPTIMUM]
    if is_regret:
        optimum = np.where(np.isnan(mean), np.nan, 0.0)
    elif gauge.each is Gauge.REWARD:
        mean, least, most, optimum = 0.0 - mean, 0.0 - most, 0.0 - least, 0.0 - optimum
    return Trace(episodes, mean, least, most, optimum, rows[:, _FAILED] / count)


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
