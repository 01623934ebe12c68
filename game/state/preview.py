"""A file that is being opened: how it is read, and the user's choices about that."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from pygame import Rect

from engine import InputError, Maze, Scenario, World
from engine.doors.window import Choices, Lab, Reading, parsed_legend, read_path, scenario_read
from game.state.camera import Camera
from game.state.frame import Frame, Wanted, make_frame
from game.state.window_state import Question, WindowState
from game.state.worker import OPENING, LabJob
from game.ui.widgets import Ui

_OF_THE_FORMAT = "cost", "legend", "directed", "moves", "start", "targets"


class Preview:
    """Its world stands on the board in place of the race, which stays as it is until `take`."""

    def __init__(
        self,
        window: WindowState,
        path: Path,
        choices: Choices,
        take: Callable[[Callable[[], Scenario], "Preview"], object],
        draw: Callable[["Preview", Ui, Rect], object],
        data: bytes | None = None,  # of a text that is in no file
    ) -> None:
        self.window, self.path, self.choices = window, path, choices
        self.reading: Reading[World] | None = None
        self.trouble = ""  # why there is none
        self.has_answers = choices != Choices()
        self.placing = ""  # "start" or "target", which a click on the board sets
        self._take, self._data, self._panel = take, data, partial(draw, self)
        self._tried, self._failures = choices, 0  # the choices that gave the reading

    @property
    def is_shown(self) -> bool:
        return bool(self.window.question and self.window.question.panel is self._panel)

    @property
    def is_settled(self) -> bool:
        """Symbols need no answer: what they are taken for is in view."""
        return bool(self.reading and not self.reading.without("legend"))

    def show(self, refuse: Callable[[InputError], object] | None = None) -> None:
        """If the file cannot be read at all, `refuse` hears of it, or else the preview says why."""
        self.window.worker.ask(
            LabJob(
                self._read,
                lambda result: self._put_on_board(*result, is_new=True),
                refuse or self._show_trouble,
                OPENING,
            )
        )

    def choose(self, **changes: Any) -> None:
        """A choice that fails is taken back, unless it is the format: then there is no reading."""
        if "format" in changes:
            changes = dict.fromkeys(_OF_THE_FORMAT) | changes
        # Marking a place needs no second reading, which takes seconds for a large file.
        is_mark = changes.keys() <= {"start", "targets"} and None not in changes.values()
        known = self.reading if is_mark and self.choices is self._tried else None
        self.choices = choices = replace(self.choices, **changes)
        self.has_answers = True

        def read() -> tuple[Reading[World], Frame]:
            reading = known or read_path(self.path, choices, self._data)
            # The choices must also suit the guesses, since Open confirms those.
            sure = choices.answering(replace(reading, doubts=reading.without("legend")))
            doubts = reading.without(*(reading.doubts.keys() - sure.doubts.keys() - {"legend"}))
            return replace(sure, doubts=doubts), self._frame_of(sure.world)

        def show(result: tuple[Reading[World], Frame]) -> None:
            if self.is_shown and self.choices is choices:
                if "format" in changes:
                    self.window.camera = Camera()
                self._put_on_board(*result)

        def fail(error: InputError) -> None:
            if self.is_shown and self.choices is choices:
                self._failures += 1
                cause = str(error).partition(" (read as")[0]
                if "format" in changes:
                    self.reading, self.trouble = None, cause
                else:
                    self.choices = self._tried
                    self.window.messages.refuse(cause)

        self.window.worker.ask(LabJob(read, show, fail, OPENING))

    def mark(self, end: str, place: object) -> None:
        """Set the "start" or the "target". With None, it is the file's own again."""
        self.choose(**({"start": place} if end == "start" else {"targets": place and [place]}))

    def set_meaning(self, symbol: str, meaning: str) -> None:
        legend = parsed_legend(self.choices.legend)
        if meaning == "start" and self.reading:  # there is only one
            legend |= {each: "floor" for each, was in self.reading.legend.items() if was == meaning}
        legend[symbol] = meaning
        unmarked = {"start": {"start": None}, "target": {"targets": None}}.get(meaning, {})
        self.choose(legend=legend, **unmarked)

    def take(self) -> None:
        """Once the choices that were made so far have been tried."""

        failures = self._failures

        def take_if_settled() -> None:
            if self.is_shown and self.is_settled and self.reading and failures == self._failures:
                sure = replace(self.reading, doubts={}, guessed=())
                self.choices = choices = replace(self.choices, legend=sure.legend or None)
                self._take(lambda: scenario_read(choices.answering(sure), self.path), self)

        self.window.after_next_frame(take_if_settled)

    def cancel(self) -> None:
        self.window.ask_for(None)

    def _read(self) -> tuple[Reading[World], Frame]:
        reading = read_path(self.path, self.choices, self._data)
        return reading, self._frame_of(reading.world)

    def _frame_of(self, world: World) -> Frame:
        lab = Lab(Scenario(world, ("human",), title=self.path.name))
        return make_frame(lab, Wanted({"*": False, "Fog": False}))

    def _put_on_board(
        self, reading: Reading[World] | None, frame: Frame, *, is_new: bool = False
    ) -> None:
        doubts = reading.doubts if reading else {}
        self.reading, self.trouble, self._tried = reading, "", self.choices
        self.placing = next((end for end in ("start", "target") if end in doubts), "")
        if is_new:
            self.window.ask_for(None)
        self.window.ask_for(Question(self.placing, frame, self._place, self._panel))

    def _show_trouble(self, error: InputError) -> None:
        def show(frame: Frame) -> None:
            self._put_on_board(None, frame, is_new=True)
            self.trouble = str(error).partition(" (read as")[0]

        self.window.worker.ask(LabJob(partial(self._frame_of, Maze.empty(1, 1)), show))

    def _place(self, state: int) -> None:
        if self.placing:
            self.mark(self.placing, self.window.lane.world.place(state))
