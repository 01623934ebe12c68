"""One agent's place in a race: its run, the summary of its episodes, and its last step."""

import copy
import math
from bisect import bisect_right
from time import perf_counter
from typing import NamedTuple, Self

import numpy as np

from engine.agents.baselines.human import Human
from engine.agents.catalog import parse_spec
from engine.agents.insight import Explanation, Step
from engine.race.history import History
from engine.simulation.change import FOREVER, Change
from engine.simulation.errors import next_measured, value_error
from engine.simulation.loop import Episodes
from engine.simulation.scenario import Scenario
from engine.simulation.timing import due_at
from engine.worlds.world import World


class Script(NamedTuple):
    """All that decides a lane's run."""

    birth: object  # the world, the agent, the seed and the step limit
    by_episode: list[Change]
    by_step: list[Change]
    measures_error: bool = False  # which takes time, and changes no episode

    @classmethod
    def of(cls, scenario: Scenario, index: int, measures_error: bool = False) -> Self:
        spec = parse_spec(scenario.agents[index])
        birth = scenario.world, spec, scenario.seed, scenario.max_steps
        changes = sorted(scenario.changes_for(index), key=due_at)
        by_episode = [change for change in changes if change.episode is not None]
        by_step = [change for change in changes if change.episode is None]
        return cls(birth, by_episode, by_step, measures_error)


class Lane:
    def __init__(self, scenario: Scenario, index: int) -> None:
        self.script = Script.of(scenario, index)
        self.run = scenario.run(index)
        self.history = History()
        self.edited_in: tuple[int, ...] = ()  # the finished episodes that met an edit
        self.step: Step | None = None
        self.explanation: Explanation | None = None
        self.stepped_in = self.run.world  # an edit since may have renumbered the actions
        self.explained = True  # whether those three are of the last step

    @property
    def moves_by_itself(self) -> bool:
        return not (isinstance(self.run.agent, Human) or self.run.agent.fault)

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.run, twin.history = self.run.copy(), self.history.copy()
        return twin

    def leads_to(self, script: Script, clock: int) -> bool:
        """Whether a run of `script` passes through this lane's present, on its way to `clock`."""
        run = self.run
        if script.birth != self.script.birth or run.clock + (not self.explained) > clock:
            return False
        if script is self.script:
            return True
        if script.measures_error and not self.script.measures_error and run.finished:
            return False
        by_episode, by_step = self._applied()
        return (
            script.by_episode[: bisect_right(script.by_episode, run.finished, key=due_at)]
            == by_episode
            and script.by_step[: len(by_step)] == by_step
            and all(due_at(c) >= run.clock for c in script.by_step[len(by_step) :][:1])
        )

    def follow(self, script: Script) -> None:
        """Go on by another script, to which this lane leads."""
        if script is not self.script:
            by_episode, by_step = self._applied()
            self.script = script
            self.run.schedule(script.by_episode[len(by_episode) :] + script.by_step[len(by_step) :])

    def advance(self, clock: int, deadline: float = math.inf) -> None:
        """It stops short if thoughts or measurements, which can be slow, pass the deadline."""
        self.explained, thoughts = False, self.run.walk.thoughts
        while self.run.clock < clock:
            world, measures = self.run.world, self.script.measures_error
            finished = next_measured(self.run.finished) if measures else FOREVER
            for episodes in self.run.advance(clock=clock, finished=finished):
                self._note(episodes, world)
                world = self.run.world
                if (measures or self.run.walk.thoughts > thoughts) and perf_counter() > deadline:
                    return
            if self.run.finished < finished:
                return

    def take_explained_step(self) -> None:
        self.stepped_in = self.run.world
        episodes, self.step, self.explanation = self.run.explained_step()
        self.explained = True
        self._note(episodes, self.stepped_in)

    def _applied(self) -> tuple[list[Change], list[Change]]:
        _, by_episode, by_step, _ = self.script
        return (
            by_episode[: bisect_right(by_episode, self.run.finished, key=due_at)],
            by_step[: bisect_right(by_step, self.run.clock, key=due_at)],
        )

    def _note(self, episodes: Episodes, world: World) -> None:
        self.history.excuse(self.run.walk.thoughts)
        if len(episodes):
            self.history.enter(world)
            if episodes["edits"][-1] != self.history.edits:
                edited = np.diff(episodes["edits"], prepend=self.history.edits) != 0
                self.edited_in += tuple(episodes["episode"][edited].tolist())
            self.history.add(episodes)
            run = self.run
            if self.script.measures_error and next_measured(run.finished - 1) == run.finished:
                ended_in = world if world.states == run.world.states else run.world
                self.history.errors += ((run.finished, value_error(run.agent, ended_in)),)
