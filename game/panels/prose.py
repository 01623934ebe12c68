"""A slide's words laid out in lines, with their bold and their formulas."""

import functools
import re
from typing import NamedTuple

import numpy as np
import pygame
from pygame import Rect

from engine import InputError
from engine.doors.window import Span, spans, typeset
from game.ui.canvas import Canvas, Style, cut
from game.ui.fonts import Face, rendered, width_of, wrapped
from game.ui.theme import Colour

_FORMULA_SIZE = 0.96  # of the text's: its letters are a little larger
_BREAK = r"(?<![=×])( )(?![=×])"  # a sum stays on one line


class _Piece(NamedTuple):
    span: Span
    width: int
    above: int  # the baseline
    below: int


Line = list[_Piece]


def prose_size(ui: Canvas, text: str, width: int, style: Style) -> tuple[int, int]:
    return _size(text, ui.face(style), width)


def draw_prose(
    ui: Canvas, text: str, room: Rect, style: Style, colour: Colour | None = None
) -> None:
    """Take its place off the top of `room`."""
    image = _image(text, ui.face(style), room.width, colour or ui.theme.ink)
    ui.surface.blit(image, cut(room, "top", image.height).move(-1, 0))


def draw_centred(ui: Canvas, text: str, rect: Rect, style: Style, colour: Colour) -> None:
    """In the middle of the height of `rect`."""
    top = rect.centery - prose_size(ui, text, rect.width, style)[1] // 2
    draw_prose(ui, text, Rect(rect.x, top, rect.width, rect.height), style, colour)


@functools.lru_cache(maxsize=8192)
def _size(text: str, face: Face, width: int) -> tuple[int, int]:
    lines = _lines(text, face, width)
    return max(map(_width, lines)), sum(sum(_reach(line, face)) for line in lines)


@functools.lru_cache(maxsize=64)
def _image(text: str, face: Face, width: int, colour: Colour) -> pygame.Surface:
    across, down = _size(text, face, width)
    image, y = pygame.Surface((across + 3, down), pygame.SRCALPHA), 0
    for line in _lines(text, face, width):
        x, (above, below) = 0, _reach(line, face)
        for span, advance, own_above, _ in line:
            if span.is_formula:
                part = _formula_image(span.text, face, colour)
            else:
                part = rendered(span.text, _face_of(span, face), colour)
            image.blit(part, (x, y + above - own_above), special_flags=pygame.BLEND_RGBA_MAX)
            x += advance
        y += above + below
    return image


def _lines(text: str, face: Face, width: int) -> list[Line]:
    lines: list[Line] = [[]]
    space = _piece(Span(" "), face)
    for word in _words(text, face, width):
        if lines[-1] and _width([*lines[-1], space, *word]) > width:
            lines.append([])
        lines[-1] += [space, *word] if lines[-1] else word
    return lines


def _words(text: str, face: Face, width: int) -> list[Line]:
    """What stands between spaces. A word that is longer than a line is broken."""
    words: list[Line] = [[]]
    for span in spans(text):
        own = _face_of(span, face)
        for part in [span.text] if span.is_formula else re.split(_BREAK, span.text):
            is_whole = span.is_formula or width_of(part, own) <= width
            parts = [part] if is_whole else wrapped(part, own, width)
            for index, each in enumerate(parts):
                if index or part == " ":
                    words.append([])
                if each not in ("", " "):
                    words[-1].append(_piece(span._replace(text=each), face))
    return [word for word in words if word]


def _piece(span: Span, face: Face) -> _Piece:
    if span.is_formula:
        try:
            ink, depth = typeset(span.text, round(face.pixels * _FORMULA_SIZE))
        except InputError:  # it is still being typed
            return _piece(Span(f"${span.text}$", span.is_bold), face)
        return _Piece(span, ink.shape[1], len(ink) - depth, depth)
    width = width_of(span.text, _face_of(span, face))
    return _Piece(span, width, face.baseline, face.line - face.baseline)


def _formula_image(formula: str, face: Face, colour: Colour) -> pygame.Surface:
    ink = typeset(formula, round(face.pixels * _FORMULA_SIZE)).ink
    pixels = np.dstack([np.full((*ink.shape, 3), colour, np.uint8), ink])
    return pygame.image.frombytes(pixels.tobytes(), (ink.shape[1], len(ink)), "RGBA")


def _face_of(span: Span, face: Face) -> Face:
    return Face(face.pixels, face.bold or span.is_bold)


def _width(line: Line) -> int:
    return sum(piece.width for piece in line)


def _reach(line: Line, face: Face) -> tuple[int, int]:
    """Above the baseline, and below it."""
    pieces = [*line, _piece(Span(" "), face)]
    return max(piece.above for piece in pieces), max(piece.below for piece in pieces)
