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
        take: Callable[[Scenario, "Preview"], object],
        draw: Callable[["Preview", Ui, Rect], object],
        data: bytes | None = None,  # of a text that is in no file
    ) -> None:
        self.window, self.path, self.choices = window, path, choices
        self.reading: Reading[World] | None = None  # the last that succeeded
        self.trouble = ""  # why the present choices give none
        self.has_answers = choices != Choices()
        self.placing = ""  # "start" or "target", which a click on the board sets
        self._take, self._data, self._panel = take, data, partial(draw, self)
        self._is_current = False  # the reading lacks none of the choices, other than places

    @property
    def is_shown(self) -> bool:
        return bool(self.window.question and self.window.question.panel is self._panel)

    @property
    def is_settled(self) -> bool:
        """Symbols need no answer: what they are taken for is in view."""
        return not self.trouble and bool(self.reading and not self.reading.without("legend"))

    def show(self, refuse: Callable[[InputError], object] | None = None) -> None:
        """If the file cannot be read at all, `refuse` hears of it, or else the preview says why."""
        self.window.worker.ask(
            LabJob(
                partial(self._read, self.choices),
                lambda result: self._put_on_board(*result, is_new=True),
                refuse or self._show_trouble,
                OPENING,
            )
        )

    def choose(self, **changes: Any) -> None:
        if "format" in changes:
            changes = dict.fromkeys(_OF_THE_FORMAT) | changes
        # Marking a place needs no second reading, which takes seconds for a large file.
        is_mark = changes.keys() <= {"start", "targets"} and None not in changes.values()
        choices, known = replace(self.choices, **changes), None if self.trouble else self.reading
        self.choices, self.has_answers = choices, True

        def show(result: tuple[Reading[World], Frame]) -> None:
            if self.is_shown and self.choices is choices:
                if "format" in changes:
                    self.window.camera = Camera()
                self._put_on_board(*result)

        def fail(error: InputError) -> None:
            if self.is_shown and self.choices is choices:
                self.trouble = str(error)

        read = partial(self._read, choices, known if is_mark and self._is_current else None)
        self._is_current = self._is_current and is_mark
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

        def take_if_settled() -> None:
            if self.is_shown and self.is_settled and self.reading:
                confirmed = replace(self.reading, doubts={})
                if confirmed.legend:
                    self.choices = replace(self.choices, legend=confirmed.legend)
                self._take(scenario_read(confirmed, self.path), self)

        self.window.after_next_frame(take_if_settled)

    def cancel(self) -> None:
        self.window.ask_for(None)

    def _read(
        self, choices: Choices, known: Reading[World] | None = None
    ) -> tuple[Reading[World], Frame]:
        reading = choices.answering(known) if known else read_path(self.path, choices, self._data)
        return reading, self._frame_of(reading.world)

    def _frame_of(self, world: World) -> Frame:
        lab = Lab(Scenario(world, ("human",), title=self.path.name))
        return make_frame(lab, Wanted({"*": False, "Fog": False}))

    def _put_on_board(
        self, reading: Reading[World] | None, frame: Frame, *, is_new: bool = False
    ) -> None:
        doubts = reading.doubts if reading else {}
        self.reading, self.trouble, self._is_current = reading, "", True
        self.placing = next((end for end in ("start", "target") if end in doubts), "")
        if is_new:
            self.window.ask_for(None)
        self.window.ask_for(Question(self.placing, frame, self._place, self._panel))

    def _show_trouble(self, error: InputError) -> None:
        def show(frame: Frame) -> None:
            self._put_on_board(None, frame, is_new=True)
            self.trouble = str(error)

        self.window.worker.ask(LabJob(partial(self._frame_of, Maze.empty(1, 1)), show))

    def _place(self, state: int) -> None:
        if self.placing:
            self.mark(self.placing, self.window.lane.world.place(state))
