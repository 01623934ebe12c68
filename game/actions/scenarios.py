"""Going to another scenario: a new one, one with other agents, or one that was undone."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from engine import InputError, Scenario
from engine.doors.window import MAX_LANES, Human, Lab, alike, reread
from game.state.editor import default_tool
from game.state.window_state import WindowState
from game.state.worker import COMPILING, OPENING, Failed, LabJob
from game.ui.input import Action


class Scenarios:
    def __init__(self, window: WindowState) -> None:
        self._window, self._worker = window, window.worker

    def open(
        self,
        make: Callable[[], Scenario],
        then: Action,
        failed: Failed | None = None,
        *,
        playing: bool | None = None,
    ) -> None:
        """Go to the scenario that `make` returns, in the worker's thread.

        Unless `playing` says, it runs if it was not saved in mid-run. It always waits for a person.
        """
        window, worker = self._window, self._worker

        def open_it() -> Scenario:
            scenario = make()
            if len(scenario.agents) > MAX_LANES:
                trouble = f"Only the first {MAX_LANES} agents are shown."
                worker.reply(partial(window.messages.complain, trouble))
                scenario = scenario.with_agents(scenario.agents[:MAX_LANES])
            if scenario.reached and scenario.episodes == max(scenario.reached.episodes):
                scenario = replace(scenario, episodes=None)  # where it was saved, not where to stop
            worker.autosave.armed |= worker.has_lab
            worker.open(scenario)
            window.unchecked, worker.until_settled = scenario, False
            runs = scenario.reached is None if playing is None else playing
            worker.playing, worker.stop_at = runs and not _has_person(worker.lab), None
            if scenario.episodes and not scenario.reached:  # an experiment takes half a minute
                steps = scenario.episodes * max(len(scenario.world.route.actions), 1)
                worker.speed = max(steps / 20, 30.0)
            return scenario

        def opened(scenario: Scenario) -> None:
            window.leave_world()
            window.focus, window.editor.tool = 0, default_tool(scenario)
            window.messages.heard = frozenset()
            if not scenario.world.is_sure:
                window.screen.folded.discard("world")
            then()

        worker.ask(LabJob(open_it, opened, failed, OPENING))

    def restart(self, agents: Sequence[str] | None = None, seed: int | None = None) -> None:
        self._worker.stop_at, self._worker.until_settled = None, False
        self._worker.do(lambda lab: lab.restart(agents, seed), doing=COMPILING)

    def set_agent(self, index: int, spec: str | None) -> None:
        """Replace, add or (with None) remove an agent. All start afresh."""

        def change(lab: Lab) -> None:
            agents = lab.fresh_agents
            reread(spec or "")
            agents[index : index + 1] = [spec] if spec else []
            if 0 < len(agents) <= MAX_LANES:
                lab.restart(agents)
            self._window.playback.play(not _has_person(lab))

        self._window.focus = index if spec else 0
        if spec == "human":
            self._window.editor.tool = "pointer"
        self._worker.do(change, doing=COMPILING)

    def make_alike(self, *, by_the_book: bool) -> None:
        """Give all the settings of the agent in focus, or the textbook's. All start afresh."""
        model, say = self._window.lane.index, self._window.messages.say

        def change(lab: Lab) -> None:
            world = lab.race.lanes[model].run.world
            lab.restart(alike(lab.fresh_agents, world, model, by_the_book=by_the_book))
            self._window.playback.play(not _has_person(lab))

        whose = "the textbook's settings" if by_the_book else f"the settings of agent {model + 1}"
        done = f"All start afresh with {whose}, so only their rules differ."
        self._worker.do(change, then=lambda _: say(done), doing=COMPILING)

    def rename(self, typed: str) -> None:
        if not (title := " ".join(typed.split())):
            raise InputError("Type a name.")
        if title != self._window.frame.scenario.title:
            self._worker.do(lambda lab: lab.rename(title))

    def reload_agents(self) -> None:
        def reload(lab: Lab) -> None:
            for agent in lab.scenario.agents:
                reread(agent)
            lab.restart()

        say = self._window.messages.say
        self._worker.do(reload, then=lambda _: say("Read the agents' files again."))

    def undo(self) -> None:
        self._revisit(Lab.undo)

    def redo(self) -> None:
        self._revisit(Lab.redo)

    def _revisit(self, go: Callable[[Lab], None]) -> None:
        def revisit(lab: Lab) -> bool:
            title = lab.scenario.title
            self._worker.playing = False
            go(lab)
            return lab.scenario.title != title

        self._worker.do(revisit, then=lambda moved: self._window.leave_world() if moved else None)


def _has_person(lab: Lab) -> bool:
    return any(isinstance(lane.run.agent, Human) for lane in lab.race.lanes)
