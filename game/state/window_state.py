"""What the user is looking at, with the parts that act on it."""

import math
import time
from collections.abc import Callable
from typing import NamedTuple

from pygame import Rect

from engine import Scenario
from game.state.background import BackgroundJobs
from game.state.camera import Camera
from game.state.editor import Editor
from game.state.frame import Frame, LaneView, Spot
from game.state.messages import Messages
from game.state.playback import Playback
from game.state.screen import Screen
from game.state.storage import Preferences
from game.state.sweeping import Sweeping
from game.state.worker import LabJob, Worker
from game.ui.input import Action, Input
from game.ui.widgets import Ui


class Question(NamedTuple):
    """How is this file to be read? Its world is shown in place of the race."""

    missing: str  # "start" or "target", if a click on the board is to set one
    frame: Frame
    answer: Callable[[int], object]
    panel: Callable[[Ui, Rect], object]  # takes its place off the room


class WindowState:
    def __init__(self, input: Input, preferences: Preferences) -> None:
        self._input, self.preferences = input, preferences
        self.messages, self.screen = Messages(), Screen()
        self.worker = Worker(self.messages.complain)
        self.background = BackgroundJobs(self.worker.reply, self.messages.complain)
        self.sweeping = Sweeping(self.background)
        self.editor, self.playback = Editor(self.worker), Playback(self.worker)

        self.frame: Frame  # the one being drawn; none before the first is made
        self.camera = Camera()
        self.focus = 0  # a lane
        self.selected: int | None = None  # a state
        self.spot: Spot | None = None  # under the pointer
        self.dialog: Callable[[Ui], None] | None = None
        self.question: Question | None = None
        self.stepped_at = -math.inf  # when a single step was first shown
        self.caught_up_at = time.monotonic()  # when the lanes were last at the clock
        self.unchecked: Scenario | None = None  # opened, and not yet compared with its checksums

    @property
    def lane(self) -> LaneView:
        return self.frame.lanes[min(self.focus, len(self.frame.lanes) - 1)]

    def open_dialog(self, draw: Callable[[Ui], None]) -> None:
        self.dialog, self._input.entry = draw, None

    def close_dialog(self) -> None:
        self.dialog = self._input.entry = None

    def ask_for(self, question: Question | None) -> None:
        if not (question and self.question):
            self.leave_world()
        self.question, self.messages.notice = question, None
        self.take_frame()
        self.playback.play(False)

    def take_frame(self) -> bool:
        """Move on to the newest frame. Return whether there is one yet."""
        frame = self.question.frame if self.question else self.worker.frame
        old = getattr(self, "frame", None)
        if not self.worker.has_jobs and frame is self.worker.frame:
            self.editor.awaited = {}
        if frame is None or frame is old:
            return frame is not None
        self.frame = frame
        if old is None or frame.clock != old.clock:
            is_step = old is not None and frame.clock == old.clock + 1
            self.stepped_at = time.monotonic() if is_step else -math.inf
        if frame.progress == 1:
            self.caught_up_at = frame.made_at
            if frame.scenario is self.unchecked:
                self._check_replay(frame)
        if self.selected is not None and self.selected >= self.lane.world.states:
            self.selected = None
        return True

    def _check_replay(self, frame: Frame) -> None:
        reached, self.unchecked = frame.scenario.reached, None
        if any(lane.fault for lane in frame.lanes):
            return
        checksums = tuple(lane.history.checksum for lane in frame.lanes)
        if reached and reached.step == frame.clock and reached.checksums != checksums:
            self.messages.complain("These episodes differ from those that the file was saved with.")

    def leave_world(self) -> None:
        self.camera = Camera()
        self.sweeping.begin(None)
        self.selected = self.question = None
        self.editor.later = self.editor.carried = self.editor.linking = None

    def select(self, state: int | None) -> None:
        self.selected = None if state == self.selected else state

    def after_next_frame(self, action: Action) -> None:
        """Act once what has been asked so far is on the boards."""
        self.worker.ask(LabJob(lambda: None, lambda _: action()))

    def show(self, name: str, on: bool) -> None:
        overlays = {key: value for key, value in self.worker.wanted.overlays.items() if key != name}
        if not on and any(each.name == name and each.fills for each in self.lane.toggles):
            overlays |= {each.name: False for each in self.lane.toggles if each.fills}
        self.worker.want(overlays=overlays | {name: on})
