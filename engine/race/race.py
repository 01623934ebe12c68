"""Agents side by side, each in its own copy of the world, on one clock that can go either way."""

import math
from dataclasses import dataclass, field, replace
from time import perf_counter

from engine.race.lane import Lane, Script
from engine.race.revision import condensed
from engine.race.snapshots import Snapshots
from engine.simulation.change import FOREVER
from engine.simulation.scenario import Reached, Scenario
from engine.stride import Stride

MAX_LANES = 4  # that the window and recordings show
_SLICE = 0.006  # seconds of one lane's work between looks at the time
_SNAPSHOT_EVERY = 0.008  # seconds of work


@dataclass
class _Pace:
    stride: Stride = field(default_factory=lambda: Stride(_SLICE, 64, FOREVER))
    unsaved: float = 0.0  # seconds of work since the last snapshot
    snapshot_every: float = _SNAPSHOT_EVERY


class Race:
    """Whatever way it is reached, the state at a step is that of a straight run of the scenario."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.clock = 0  # where the lanes are, or are going
        self.lanes: list[Lane] = []
        self._measures_error = False
        self._snapshots = Snapshots()
        self._scripts: list[Script] = []
        self._paces: list[_Pace] = []
        self.revise(scenario, 0)

    @property
    def progress(self) -> float:
        """How near the lanes are to the clock, from 0 to 1."""
        done = sum(lane.run.clock for lane in self.lanes)
        return done / (self.clock * len(self.lanes)) if self.clock else 1.0

    @property
    def arrived(self) -> bool:
        return all(lane.run.clock == self.clock for lane in self.lanes)

    @property
    def settled(self) -> bool:
        """Whether every agent that can has settled on a route since the last edit."""
        return all(
            lane.history.settled and lane.history.edits == lane.run.walk.edits
            for lane in self.lanes
            if lane.moves_by_itself
        )

    def revise(self, scenario: Scenario, clock: int) -> None:
        """Aim for a step of another scenario, keeping all work that still holds."""
        lanes = range(len(scenario.agents))
        self._aim(scenario, [Script.of(scenario, n, self._measures_error) for n in lanes], clock)

    def measure_error(self, wanted: bool) -> None:
        """Have the lanes note their value error, or not. To begin, they go back to their start."""
        if wanted != self._measures_error:
            self._measures_error = wanted
            self.revise(self.scenario, self.clock)

    def aim(self, clock: int) -> None:
        """Set the clock. `work` then brings the lanes there."""
        self._aim(self.scenario, self._scripts, max(clock, 0))

    def seek(self, clock: int) -> None:
        self.aim(clock)
        self.work()

    def work(self, seconds: float = math.inf) -> bool:
        """Bring the lanes towards the clock for about this long. Return whether they are there."""
        deadline = perf_counter() + seconds
        while not self.arrived:
            for index, (lane, pace) in enumerate(zip(self.lanes, self._paces, strict=True)):
                began, left = perf_counter(), self.clock - lane.run.clock
                if left > 1:
                    clock = lane.run.clock
                    lane.advance(clock + min(left - 1, pace.stride.size), began + _SLICE)
                    pace.stride.note(lane.run.clock - clock, perf_counter() - began)
                if self.clock - lane.run.clock == 1:
                    lane.take_explained_step()
                self._count_work(index, began)
            if perf_counter() > deadline:
                break
        return self.arrived

    def steps_in(self, seconds: float) -> int:
        """About how far the race can go in this time. A lone step would not be timed."""
        return max(int(seconds / sum(_SLICE / pace.stride.size for pace in self._paces)), 2)

    def clock_when(self, finished: int, lanes: list[int] | None = None, by: int = FOREVER) -> int:
        """The step at which the lanes will all have finished this many episodes, or else `by`."""
        clock = self.clock
        for index in range(len(self.lanes)) if lanes is None else lanes:
            lane = self.lanes[index]
            if lane.run.finished < finished and lane.moves_by_itself:
                run = lane.run.copy()
                for _ in run.advance(clock=by, finished=finished):
                    pass
                clock = max(clock, run.clock)
        return clock

    def saved(self) -> Scenario:
        """The scenario with the place reached, ready to be written."""
        self.work()
        finished = tuple(lane.run.finished for lane in self.lanes)
        checksums = tuple(lane.history.checksum for lane in self.lanes)
        met = tuple(tuple(lane.run.met.items()) for lane in self.lanes)
        return replace(
            self.scenario,
            changes=condensed(self.scenario.changes),
            episodes=max(*finished, self.scenario.episodes or 0) or None,
            reached=Reached(self.clock, finished, checksums, met if any(met) else ()),
        )

    def _aim(self, scenario: Scenario, scripts: list[Script], clock: int) -> None:
        lanes, spare = [], self.lanes[:]
        for index, script in enumerate(scripts):
            present = next((lane for lane in spare if lane.leads_to(script, clock)), None)
            if present:
                spare.remove(present)
            after = present.run.clock if present else -1
            kept = (
                self._snapshots.latest(script, after, clock)
                if after + 1 < clock or not present
                else None
            )
            lanes.append(kept or present or Lane(scenario, index))
        if [s.birth for s in scripts] != [s.birth for s in self._scripts]:
            self._paces = [_Pace() for _ in scripts]
        self.scenario, self._scripts, self.lanes, self.clock = scenario, scripts, lanes, clock
        for index, (lane, script) in enumerate(zip(lanes, scripts, strict=True)):
            began = perf_counter()
            lane.follow(script)
            self._count_work(index, began)

    def _count_work(self, index: int, began: float) -> None:
        pace, now = self._paces[index], perf_counter()
        pace.unsaved += now - began
        if pace.unsaved > pace.snapshot_every:
            self._snapshots.keep(self.lanes[index], index, pace.unsaved)
            pace.unsaved = 0.0
            pace.snapshot_every = max(_SNAPSHOT_EVERY, 10 * (perf_counter() - now))
