"""Saving the scenario, and exporting episodes, charts, pictures and worlds."""

import io
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pygame

from engine import InputError, export_world, save
from engine.doors.window import Curve, Lab, export_episodes, replacing, save_chart, save_lesson
from game.dialogs.browser import Browser
from game.dialogs.frames import Item, menu
from game.state.author import Author
from game.state.background import Work, in_one_go
from game.state.luck import Luck
from game.state.own_lessons import file_stem
from game.state.teacher import Teacher
from game.state.window_state import WindowState
from game.ui.widgets import Ui

_WORLD_FILES = {"maze": [".txt"], "graph": [".csv", ".graphml"], "table": [".csv"]}


class Saving:
    def __init__(
        self,
        ui: Ui,
        window: WindowState,
        luck: Luck,
        teacher: Teacher,
        author: Author,
        record: Callable[[Path], Work],
    ) -> None:
        self._teacher, self._author = teacher, author
        self._ui, self._window, self._luck, self._record = ui, window, luck, record

    def save(self) -> None:
        def write(path: Path) -> None:
            lesson, slide = self._teacher.lesson, self._teacher.index

            def keep(lab: Lab) -> None:
                work = lab.race.saved()
                save_lesson(lesson, slide, work, path) if lesson else save(work, path)

            self._window.worker.do(keep, then=lambda _: self._done(path), doing="Saving")

        if self._author.is_open and (draft := self._author.draft).slides:
            name = f"{file_stem(draft.title)}.toml"
            Browser(self._window, self._ui, "Save a copy of the lesson", self._author.save_as, name)
            return
        self._ask(f"Save the {'lesson' if self._teacher.lesson else 'scenario'}", ".toml", write)

    def export(self) -> None:
        noun = self._window.lane.world.noun
        kinds: list[tuple[str, str, Callable[[Path], Work]]] = [
            ("Episodes", ".csv", self._episodes),
            ("Chart", ".png", self._chart),
            ("Chart", ".svg", self._chart),
            ("Screenshot", ".png", self._screenshot),
            ("Slide", ".png", self._record),
            ("Animation", ".gif", self._record),
            *((noun.title(), suffix, self._world) for suffix in _WORLD_FILES[noun]),
        ]
        items = [
            Item(f"{what} ({suffix[1:].upper()})", partial(self._export, what, suffix, write))
            for what, suffix, write in kinds
        ]
        menu(self._window, self._ui, "export", items)

    def _export(self, what: str, suffix: str, write: Callable[[Path], Work]) -> None:
        def start(path: Path) -> None:
            def begin() -> None:
                done = partial(self._done, path)
                self._window.background.start(f"Writing {path.name}", write(path), done)

            self._window.screen.after_drawing.append(begin)  # or a screenshot would show the dialog

        self._ask(f"Export the {what.casefold()}", f"-{what.casefold()}{suffix}", start)

    def _ask(self, title: str, ending: str, write: Callable[[Path], None]) -> None:
        name = file_stem(self._window.frame.scenario.title) + ending
        Browser(self._window, self._ui, title, write, name)

    def _done(self, path: Path) -> None:
        self._window.messages.say(f"Wrote {path}")

    # Each of these takes what it needs at once, and leaves the writing to a background job.

    def _episodes(self, path: Path) -> Work:
        return export_episodes(path, self._window.frame.scenario, self._window.frame.clock)

    def _world(self, path: Path) -> Work:
        return in_one_go(export_world, self._window.lane.world.tidied(), path)

    def _screenshot(self, path: Path) -> Work:
        return in_one_go(save_png, self._ui.surface.copy(), path)

    def _chart(self, path: Path) -> Work:
        frame, bands = self._window.frame, self._luck.bands
        curves = [
            Curve("ghost", g.trace.episode, g.trace.mean, g.lane, ghost=True) for g in frame.ghosts
        ]
        for lane in frame.lanes:
            label, trace = f"{lane.title} {lane.settings}".strip(), lane.trace
            if lane.index < len(bands) and (band := bands[lane.index]):
                curves.append(Curve("this seed", trace.episode, trace.mean, lane.index, ghost=True))
                label += f", mean of {self._luck.seeds} seeds"
                mean = Curve(label, band.episode, band.mean, lane.index, band.low, band.high)
                curves.append(mean._replace(failed=band.failed))
            else:
                own = Curve(label, trace.episode, trace.mean, lane.index, failed=trace.failed)
                curves.append(own)
        optimum = [Curve("optimum", x.trace.episode, x.trace.optimum, x.index) for x in frame.lanes]
        optimum = [curve for curve in optimum if np.isfinite(curve.y).any()]
        marks = [(lane.index, float(episode)) for lane in frame.lanes for episode in lane.edited_in]
        titles = frame.scenario.title, frame.gauge.title
        return in_one_go(save_chart, path, curves, optimum, marks, *titles)


def save_png(image: pygame.Surface, path: Path) -> None:
    if path.suffix.casefold() != ".png":
        raise InputError(f"{path}: a picture's name must end in .png")
    encoded = io.BytesIO()
    pygame.image.save(image, encoded, "png")
    with replacing(path) as draft:
        draft.write_bytes(encoded.getvalue())
