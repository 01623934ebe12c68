"""The bundled examples, each with a picture of its world."""

import functools
import threading
from collections.abc import Callable
from functools import partial
from itertools import takewhile
from typing import NamedTuple

import pygame
from pygame import Rect

from engine import load
from engine.doors.insight import thumbnail
from engine.doors.window import bundled_scenarios, parse_toml
from game.dialogs.frames import Cursor, closing, sheet
from game.state.window_state import WindowState
from game.ui.canvas import LABEL, SMALL, cut
from game.ui.theme import ASSETS
from game.ui.widgets import Ui

_CARD, _GAP, _TITLE_LINES = 172, 8, 3  # points, at least
_PICTURE = 520, 320  # pixels; it is shrunk to fit


class Example(NamedTuple):
    name: str
    title: str
    about: str  # the comment that its file begins with


@functools.cache
def shelves() -> dict[str, list[Example]]:
    """By heading. What assets/gallery.toml does not list comes last."""
    examples = {}
    for name, file in bundled_scenarios().items():
        text = file.read_text("utf-8")
        head = takewhile(lambda line: line.startswith("#"), text.splitlines())
        comment = " ".join(line.lstrip("# ") for line in head)
        examples[name] = Example(name, str(parse_toml(text).get("title", name)), comment)
    listed = parse_toml((ASSETS / "gallery.toml").read_text("utf-8"))
    found = {heading: [*map(examples.pop, names)] for heading, names in listed.items()}
    return found | ({"More": [*examples.values()]} if examples else {})


class _Thumbnails:
    """Drawn once for each theme, in a thread of their own."""

    def __init__(self, theme: str) -> None:
        self.ready: dict[str, pygame.Surface] = {}
        self.arrived: Callable[[], object] = lambda: None
        threading.Thread(target=self._draw, args=(theme,), daemon=True).start()

    def _draw(self, theme: str) -> None:
        for name in (each.name for shelf in shelves().values() for each in shelf):
            pixels = thumbnail(load(bundled_scenarios()[name]).world, _PICTURE, theme)
            self.ready[name] = pygame.image.frombytes(pixels.tobytes(), pixels.shape[1::-1], "RGBA")
            self.arrived()


_thumbnails = functools.cache(_Thumbnails)
_shrunk = functools.lru_cache(maxsize=64)(pygame.transform.smoothscale)


def show_gallery(window: WindowState, take: Callable[[str], object]) -> None:
    examples = [each for shelf in shelves().values() for each in shelf]
    cursor, thumbnails = Cursor("gallery"), _thumbnails(window.preferences.theme)
    thumbnails.arrived = window.worker.news.set

    def draw(ui: Ui) -> None:
        room = sheet(ui, window, "Examples", 1180, 900)
        cursor.listen(ui, len(examples))
        ui.input.keys |= {"→": ui.input.keys["↓"], "←": ui.input.keys["↑"]}
        with ui.scrolling("gallery", ui.inset(room, -10, 0), 10) as column:
            count, gap = max(column.width // ui.px(_CARD), 1), ui.px(_GAP)
            width = (column.width + gap) // count - gap
            for heading, shelf in shelves().items():
                ui.text(heading.upper(), ui.take(column, "top", 26), LABEL, ui.theme.muted)
                for first in range(0, len(shelf), count):
                    draw_row(ui, column, shelf[first : first + count], width)

    def draw_row(ui: Ui, column: Rect, shown: list[Example], width: int) -> None:
        inner = width - 2 * ui.px(7)
        lines = max(len(ui.lines(each.title, inner, SMALL)) for each in shown)
        words, tall = (
            min(lines, _TITLE_LINES) * ui.face(SMALL).line,
            inner * _PICTURE[1] // _PICTURE[0],
        )
        row = cut(column, "top", tall + words + ui.px(18))
        ui.take(column, "top", _GAP)
        for example in shown:
            card, choose = cut(row, "left", width), closing(window, partial(take, example.name))
            ui.take(row, "left", _GAP)
            if is_reached := cursor.is_on(ui, examples.index(example), card):
                ui.input.keys["Enter"] = choose
            tip = f"{example.about} On the command line: {example.name}"
            is_lit = ui.zone(f"example {example.name}", card, click=choose, tip=tip) or is_reached
            if card.colliderect(ui.surface.get_clip()):
                ui.box(card, ui.theme.panel, 8, ui.theme.accent if is_lit else ui.theme.rule)
                place = cut(card := ui.inset(card, 7), "top", tall)
                if image := thumbnails.ready.get(example.name):
                    ui.surface.blit(_shrunk(image, place.size), place)
                else:
                    ui.box(place, ui.theme.control)
                ui.take(card, "top", 4)
                with ui.clipped(card):
                    ui.paragraph(example.title, card, SMALL, ui.theme.accent if is_lit else None)

    window.open_dialog(draw)
