"""Saving the scenario, and exporting episodes, charts, pictures and worlds."""

import io
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame

from engine import InputError, export_world, save
from engine.doors.insight import snug_size
from engine.doors.window import Lab, export_episodes, figures, replacing, save_lesson
from game.actions.figures import Paper, save_boards, save_chart
from game.dialogs.browser import Browser
from game.dialogs.form import ask_texts
from game.dialogs.frames import Item, menu
from game.state.author import Author
from game.state.background import Work, in_one_go
from game.state.luck import Luck
from game.state.own_lessons import file_stem
from game.state.teacher import Teacher
from game.state.window_state import WindowState
from game.ui.widgets import Ui

Pixels = tuple[int, int]
_CHART = 1600, 900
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
        self._sizes: dict[tuple[str, Pixels], Pixels] = {}  # as last typed, for each usual one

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
            ("Screenshot", ".png", self._screenshot),
            ("Slide", ".png", self._record),
            ("Animation", ".gif", self._record),
            *((noun.title(), suffix, self._world) for suffix in _WORLD_FILES[noun]),
        ]
        items = [
            Item(f"{what} ({suffix[1:].upper()})", partial(self._export, what, suffix, write))
            for what, suffix, write in kinds
        ]
        menu(self._window, self._ui, "export", [*self._figures(), *items])

    def _figures(self) -> list[Item]:
        lane, count = self._window.lane, len(self._window.frame.lanes)
        writers: list[tuple[str, Pixels, Callable[[Pixels, Path], Work]]] = [
            (
                "Board",
                snug_size(lane.world),
                partial(self._boards, slice(lane.index, lane.index + 1)),
            ),
            ("Boards", snug_size(lane.world, count), partial(self._boards, slice(None))),
            ("Chart", _CHART, self._chart),
        ]
        # A drawn board would give away what the fog hides from a person who plays.
        offered = {"Board": lane.tried is None, "Boards": lane.tried is None, "Chart": True}
        return [
            Item(
                f"{what}…",
                partial(self._ask_size, what, usual, write) if offered[what] else None,
                "PNG, SVG, PDF",
            )
            for what, usual, write in writers
            if what != "Boards" or count > 1
        ]

    def _ask_size(self, what: str, usual: Pixels, write: Callable[[Pixels, Path], Work]) -> None:
        def take(suffix: str, *typed: str) -> None:
            pixels = self._sizes[what, usual] = _pixels(*typed)
            self._export(what, suffix, partial(write, pixels))

        width, height = self._sizes.get((what, usual), usual)
        fields = {"Width": str(width), "Height": str(height)}
        answers = {kind.upper(): partial(take, f".{kind}") for kind in figures.FORMATS}
        note = "In pixels. SVG and PDF are drawn as shapes, and stay sharp at any size."
        ask_texts(self._window, self._ui, f"Export the {what.casefold()}", fields, answers, note)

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

    def _boards(self, lanes: slice, pixels: Pixels, path: Path) -> Work:
        paper = Paper(path, pixels, self._window.preferences.theme)
        return in_one_go(save_boards, self._window.frame.lanes[lanes], paper)

    def _chart(self, pixels: Pixels, path: Path) -> Work:
        window, luck, swept = self._window, self._luck, self._window.sweeping.found
        smoothing = window.worker.wanted.smoothing or 1
        bands = [band and band.smoothed(smoothing) for band in luck.bands]
        paper = Paper(path, pixels, window.preferences.theme)
        return in_one_go(
            save_chart,
            window.frame,
            paper,
            bands,
            luck.seeds,
            swept if swept and swept.seeds else None,
        )


def _pixels(*typed: str) -> Pixels:
    sides = [text.replace(",", "").strip().casefold().removesuffix("px").strip() for text in typed]
    across, down = (int(side) if side.isdecimal() and len(side) < 9 else 0 for side in sides)
    figures.inches_for((across, down))  # which refuses a bad size
    return across, down


def save_png(image: pygame.Surface, path: Path) -> None:
    if path.suffix.casefold() != ".png":
        raise InputError(f"{path}: a picture's name must end in .png")
    encoded = io.BytesIO()
    pygame.image.save(image, encoded, "png")
    with replacing(path) as draft:
        draft.write_bytes(encoded.getvalue())
