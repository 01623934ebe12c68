"""Text as cached surfaces, in Inter. The signs that it lacks come from matplotlib's fonts."""

import functools
import re
from importlib.util import find_spec
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

import fontpkg_inter
import pygame
import pygame.freetype

from game.ui.theme import Colour

_FILE = fontpkg_inter.ROOT / "files" / "Inter[opsz,wght].ttf"
_REGULAR, _SEMIBOLD = 4 << 16, 6 << 16  # FreeType's way to name a variable font's instances
# Digits of one width keep counters still. Inter has them in its private use area.
_TABULAR = {ord("0") + digit: 0xE071 + digit for digit in range(10)}
_SPARE_FONTS = ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"), ("STIXGeneral.ttf", "STIXGeneralBol.ttf")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
_LONGEST = 2000  # characters; more would never fit


class Face(NamedTuple):
    pixels: int
    bold: bool = False

    @property
    def line(self) -> int:
        return round(self.pixels * 1.4)

    @property
    def baseline(self) -> int:
        """From the top of a line."""
        return round(self.line / 2 + self.pixels * 0.36)


@functools.lru_cache(maxsize=64)
def _font(face: Face) -> pygame.freetype.Font:
    pygame.freetype.init()
    font = pygame.freetype.Font(_FILE, face.pixels, _SEMIBOLD if face.bold else _REGULAR)
    font.origin = True
    return font


@functools.lru_cache(maxsize=32)
def _spare_font(name: str, pixels: int) -> pygame.freetype.Font:
    package = find_spec("matplotlib")  # which is slow to import
    folder = Path(str(package and package.origin)).parent / "mpl-data" / "fonts" / "ttf"
    font = pygame.freetype.Font(folder / name, pixels)
    font.origin = True
    return font


def _font_with(letter: str, face: Face) -> pygame.freetype.Font:
    names = (names[bold] for bold in (face.bold, False) for names in _SPARE_FONTS)
    fonts = chain([_font(face)], (_spare_font(name, face.pixels) for name in names))
    return next((font for font in fonts if font.get_metrics(letter)[0]), _font(face))


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text[:_LONGEST])


@functools.lru_cache(maxsize=16384)
def width_of(text: str, face: Face) -> int:
    return round(sum(_advance(letter, face) for letter in _printable(text)))


@functools.lru_cache(maxsize=8192)
def _advance(letter: str, face: Face) -> float:
    if letter == " ":
        return round(face.pixels * 0.29)
    metrics = _font_with(letter, face).get_metrics(letter.translate(_TABULAR))[0]
    return round(metrics[4]) if metrics else round(face.pixels * 0.66)


@functools.lru_cache(maxsize=8192)
def _glyph(letter: str, face: Face, colour: Colour) -> tuple[pygame.Surface, int, int]:
    image, box = _font_with(letter, face).render(letter.translate(_TABULAR), colour)
    return image, box.left + 1, face.baseline - box.top


@functools.lru_cache(maxsize=2048)
def rendered(text: str, face: Face, colour: Colour) -> pygame.Surface:
    """One line, `face.line` high, with a pixel to spare on each side."""
    image = pygame.Surface((width_of(text, face) + 3, face.line), pygame.SRCALPHA)
    glyphs, x = [], 0.0
    for letter in _printable(text):
        glyph, left, top = _glyph(letter, face, colour)
        glyphs.append((glyph, (x + left, top)))
        x += _advance(letter, face)
    image.fblits(glyphs, pygame.BLEND_RGBA_MAX)
    return image


@functools.lru_cache(maxsize=4096)
def fitted(text: str, face: Face, width: int) -> str:
    """`text`, cut short with an ellipsis if it is wider than `width`."""
    if width_of(text, face) <= width:
        return text
    room = width - width_of("…", face)
    return text[: fitting(text, face, room)].rstrip() + "…" if room >= 0 else ""


@functools.lru_cache(maxsize=1024)
def wrapped(text: str, face: Face, width: int) -> tuple[str, ...]:
    text = " ".join(_printable(text).split())
    starts = line_starts(text, face, width)
    return tuple(text[start:end].rstrip() for start, end in pairwise([*starts, len(text)]))


def line_starts(text: str, face: Face, width: int) -> list[int]:
    """Where each line begins when the text is wrapped."""
    starts = [0]
    while width_of(rest := text[starts[-1] :], face) > width and len(rest) > 1:
        count = max(fitting(rest, face, width), 1)
        space = rest.rfind(" ", 0, count + 1)
        starts.append(starts[-1] + (space + 1 if space > 0 else count))
    return starts


def fitting(text: str, face: Face, width: float) -> int:
    """How many characters fit."""
    total = 0.0
    for count, letter in enumerate(_printable(text)):
        total += _advance(letter, face)
        if total > width:
            return count
    return min(len(text), _LONGEST)
