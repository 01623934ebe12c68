"""What the user is looking at, and what they can do to the lab."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal, NamedTuple

from engine import Change, Maze, Scenario
from engine.doors.window import MAX_LANES, Human, Lab, Setting, checked, reread
from game.state.autosave import Autosave
from game.state.background import BackgroundJobs
from game.state.camera import Camera
from game.state.frame import Frame, LaneView, Spot
from game.state.storage import Preferences
from game.state.worker import COMPILING, OPENING, Failed, Job, Worker
from game.ui.canvas import Point
from game.ui.input import Action, Input
from game.ui.widgets import Ui

Page = Literal["boards", "side", "chart"]


class Notice(NamedTuple):
    text: str
    is_trouble: bool = False
    offer: tuple[str, Action] | None = None
    until: float = math.inf


class Question(NamedTuple):
    """A file that is being opened needs a state. Its world is shown in place of the race."""

    missing: str  # "start" or "target"
    frame: Frame
    answer: Callable[[int], object]


class Desk:
    def __init__(
        self, input: Input, preferences: Preferences, autosave: Autosave | None = None
    ) -> None:
        self._input = input
        self.preferences, self.autosave = preferences, autosave or Autosave()
        self.worker = Worker(self.complain, autosave)
        self.background = BackgroundJobs(self.worker.reply, self.complain)
        self.frame: Frame  # the one being drawn; none before the first is made

        self.camera = Camera()
        self.tool, self.mud_cost = "wall", 5
        self.focus = 0
        self.selected: int | None = None  # a state
        self.spot: Spot | None = None  # under the pointer
        self.later: int | None = None  # edits are scheduled for this episode
        self.question: Question | None = None
        self.carried: tuple[int, Point] | None = None  # a node that is being dragged
        self.linking: tuple[int, Point] | None = None  # an edge that is being drawn
        self.stepped_at = -math.inf  # when a single step was first shown
        self.caught_up_at = time.monotonic()  # when the lanes were last at the clock

        self.notice: Notice | None = None
        self.dialog: Callable[[Ui], None] | None = None
        self.page: Page = "boards"  # in a window too small for all three
        self.hidden_pages: set[Page] = set()
        self.crowded_out: set[Page] = set()
        self.boards: list[Any] = []  # as they were last drawn
        self.after_panels: list[Action] = []  # what is drawn over all else
        self.after_drawing: list[Action] = []
        self.redraw = False  # the last drawing asks for another
        self.presenting = False
        self.folded: set[str] = set()
        self.awaited: dict[tuple[int, str, int | None], Setting] = {}  # by lane, name and state

        self._gesture = self._done_gesture = 0
        self._unchecked: Scenario | None = None  # opened, and not yet compared with its checksums

    @property
    def lane(self) -> LaneView:
        return self.frame.lanes[min(self.focus, len(self.frame.lanes) - 1)]

    def take_offer(self) -> None:
        notice, self.notice = self.notice, None
        if notice and notice.offer:
            notice.offer[1]()

    def say(self, text: str, offer: tuple[str, Action] | None = None) -> None:
        self.notice = Notice(text, False, offer, time.monotonic() + (30 if offer else 6))

    def complain(self, text: str, offer: tuple[str, Action] | None = None) -> None:
        self.notice = Notice(text, True, offer)

    def refuse(self, text: str) -> None:
        self.notice = Notice(text, True, None, time.monotonic() + 6)

    def dismiss(self) -> None:
        self.notice = None

    def open_dialog(self, draw: Callable[[Ui], None]) -> None:
        self.dialog, self._input.entry = draw, None

    def close_dialog(self) -> None:
        self.dialog = self._input.entry = None

    def ask_for(self, question: Question | None) -> None:
        if not (question and self.question):
            self.leave_world()
        self.question, self.notice = question, None
        self.take_frame()
        self.play(False)

    def take_frame(self) -> bool:
        """Move on to the newest frame. Return whether there is one yet."""
        frame = self.question.frame if self.question else self.worker.frame
        old = getattr(self, "frame", None)
        if not self.worker.has_jobs and frame is self.worker.frame:
            self.awaited = {}
        if frame is None or frame is old:
            return frame is not None
        self.frame = frame
        if old is None or frame.clock != old.clock:
            is_step = old is not None and frame.clock == old.clock + 1
            self.stepped_at = time.monotonic() if is_step else -math.inf
        if frame.progress == 1:
            self.caught_up_at = frame.made_at
            if frame.scenario is self._unchecked:
                self._check_replay(frame)
        if self.selected is not None and self.selected >= self.lane.world.states:
            self.selected = None
        return True

    def _check_replay(self, frame: Frame) -> None:
        reached, self._unchecked = frame.scenario.reached, None
        if any(lane.fault for lane in frame.lanes):
            return
        checksums = tuple(lane.history.checksum for lane in frame.lanes)
        if reached and reached.step == frame.clock and reached.checksums != checksums:
            self.complain("These episodes differ from those that the file was saved with.")

    def do(self, work: Callable[[Lab], Any], **job: Any) -> None:
        """Have the worker do something to the lab."""
        self.autosave.armed = True
        self.worker.ask(Job(lambda: work(self.worker.lab), **job))

    # Scenarios and agents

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
        worker = self.worker

        def open_it() -> Scenario:
            scenario = make()
            if len(scenario.agents) > MAX_LANES:
                worker.reply(
                    partial(self.complain, f"Only the first {MAX_LANES} agents are shown.")
                )
                scenario = scenario.with_agents(scenario.agents[:MAX_LANES])
            if scenario.reached and scenario.episodes == max(scenario.reached.episodes):
                scenario = replace(scenario, episodes=None)  # where it was saved, not where to stop
            self.autosave.armed |= worker.has_lab
            worker.open(scenario)
            self._unchecked, worker.until_settled = scenario, False
            runs = scenario.reached is None if playing is None else playing
            worker.playing, worker.stop_at = runs and not has_person(worker.lab), None
            if scenario.episodes and not scenario.reached:  # an experiment takes half a minute
                steps = scenario.episodes * max(len(scenario.world.route.actions), 1)
                worker.speed = max(steps / 20, 30.0)
            return scenario

        def opened(scenario: Scenario) -> None:
            self.leave_world()
            self.focus, self.tool = 0, default_tool(scenario)
            then()

        worker.ask(Job(open_it, opened, failed, OPENING))

    def restart(self, agents: Sequence[str] | None = None, seed: int | None = None) -> None:
        self.worker.stop_at, self.worker.until_settled = None, False
        self.do(lambda lab: lab.restart(agents, seed), doing=COMPILING)

    def agent_texts(self) -> list[str]:
        return [lane.spec.text() for lane in self.frame.lanes]

    def set_agent(self, index: int, spec: str | None) -> None:
        """Replace, add or (with None) remove an agent. All start afresh."""

        def change(lab: Lab) -> None:
            agents = lab.fresh_agents
            reread(spec or "")
            agents[index : index + 1] = [spec] if spec else []
            if 0 < len(agents) <= MAX_LANES:
                lab.restart(agents)
            self.play(not has_person(lab))

        self.focus = index if spec else 0
        if spec == "human":
            self.tool = "pointer"
        self.do(change, doing=COMPILING)

    def reload_agents(self) -> None:
        def reload(lab: Lab) -> None:
            for agent in lab.scenario.agents:
                reread(agent)
            lab.restart()

        self.do(reload, then=lambda _: self.say("Read the agents' files again."))

    def undo(self) -> None:
        self._revisit(Lab.undo)

    def redo(self) -> None:
        self._revisit(Lab.redo)

    def _revisit(self, go: Callable[[Lab], None]) -> None:
        def revisit(lab: Lab) -> bool:
            title = lab.scenario.title
            self.worker.playing = False
            go(lab)
            return lab.scenario.title != title

        self.do(revisit, then=lambda moved: self.leave_world() if moved else None)

    def leave_world(self) -> None:
        self.camera = Camera()
        self.selected = self.later = self.question = None
        self.carried = self.linking = None

    def select(self, state: int | None) -> None:
        self.selected = None if state == self.selected else state

    def after_next_frame(self, action: Action) -> None:
        """Act once what has been asked so far is on the boards."""
        self.worker.ask(Job(lambda: None, lambda _: action()))

    # Changes

    def gesture(self) -> int:
        """A mark for changes that undo together."""
        self._gesture += 1
        return self._gesture

    def change(self, gesture: int | None = None, **parts: Any) -> None:
        """Make a change. A later one of the same gesture may take its place while it waits."""
        self._change(gesture or self.gesture(), lambda: parts)

    def stroke(self) -> Callable[[str, Iterable[Any]], None]:
        """A function that adds items to parts of one edit. Those that pile up go in together."""
        gesture, waiting = self.gesture(), deque[tuple[str, Any]]()

        def collect() -> dict[str, Any]:
            parts: dict[str, Any] = {}
            while waiting:
                part, item = waiting.popleft()
                parts.setdefault(part, []).append(item)
            return parts

        def add(part: str, items: Iterable[Any]) -> None:
            waiting.extend((part, item) for item in items)
            if waiting:
                self._change(gesture, collect)

        return add

    def _change(self, gesture: int, collect: Callable[[], dict[str, Any]]) -> None:
        later = self.later

        def apply(lab: Lab) -> None:
            if parts := collect():
                episode = None if "set" in parts else later
                change = checked(Change, {**parts, "episode": episode})
                lab.change(change, continuing=gesture == self._done_gesture)
                self._done_gesture = gesture

        self.do(apply, supersedes=f"change {gesture}")

    def unschedule(self, moment: str) -> None:
        self.do(lambda lab: lab.unschedule(moment))

    def move(self, action_name: str) -> None:
        self.do(lambda lab: lab.move(action_name))

    def show(self, name: str, on: bool) -> None:
        overlays = {key: value for key, value in self.worker.wanted.overlays.items() if key != name}
        if not on and any(each.name == name and each.fills for each in self.lane.toggles):
            overlays |= {each.name: False for each in self.lane.toggles if each.fills}
        self.worker.want(overlays=overlays | {name: on})

    # Time

    def play(self, playing: bool = True, *, until_settled: bool = False) -> None:
        self.worker.until_settled, self.worker.playing = until_settled, playing
        self.worker.refresh()

    def set_speed(self, speed: float) -> None:
        self.worker.speed = speed
        self.worker.refresh()

    def step(self, steps: int) -> None:
        self.play(False)
        self.do(lambda lab: lab.aim(lab.race.clock + steps))

    def seek(self, clock: int) -> None:
        self.play(False)
        self.do(lambda lab: lab.aim(clock), supersedes="seek")

    def finish_episode(self) -> None:
        def finish(lab: Lab) -> None:
            race = lab.race
            race.work()
            lane = min(self.focus, len(race.lanes) - 1)
            lab.aim(race.clock_when(race.lanes[lane].run.finished + 1, [lane]))

        self.play(False)
        self.do(finish)


def has_person(lab: Lab) -> bool:
    return any(isinstance(lane.run.agent, Human) for lane in lab.race.lanes)


def default_tool(scenario: Scenario) -> str:
    world = scenario.world
    if not isinstance(world, Maze) or "human" in scenario.agents:
        return "pointer"
    return "fence" if world.fences.any() else "wall"
