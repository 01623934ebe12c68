"""Drawing in a theme, at a scale."""

import functools
import itertools
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple, cast

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect

from game.ui.fonts import Face, fitted, rendered, width_of, wrapped
from game.ui.icons import corners, icon
from game.ui.theme import Colour, Theme

Point = tuple[float, float]
Align = Literal["left", "centre", "right"]
_LARGE_AREA = 1000  # pixels
_NUMBER = re.compile(r"(?<![\w.,])[−+-]?\d(?:[\d,]*\d)?(?:\.\d+)?%?")


class Style(NamedTuple):
    size: float
    bold: bool = False


TINY, SMALL, BODY = Style(11), Style(12), Style(13)
LABEL, STRONG, TITLE = Style(11, True), Style(13, True), Style(17, True)


class Canvas:
    """Plain numbers are sizes in points, which `px` turns into pixels. Rects are in pixels."""

    def __init__(self, surface: pygame.Surface, theme: Theme, scale: float) -> None:
        self.surface, self.theme, self.scale = surface, theme, scale
        self._numbers: list[tuple[str, Rect]] | None = None

    def px(self, points: float) -> int:
        return round(points * self.scale) or 1

    def face(self, style: Style | Face) -> Face:
        return style if isinstance(style, Face) else _face(style, self.scale)

    def width(self, text: str, style: Style | Face = BODY) -> int:
        return width_of(text, self.face(style))

    def inset(self, rect: Rect, across: float, down: float | None = None) -> Rect:
        down = across if down is None else down
        return rect.inflate(-2 * round(across * self.scale), -2 * round(down * self.scale))

    def take(self, rect: Rect, side: str, points: float) -> Rect:
        return cut(rect, side, self.px(points))

    @contextmanager
    def clipped(self, rect: Rect) -> Iterator[None]:
        outer = self.surface.get_clip()
        self.surface.set_clip(rect.clip(outer))
        try:
            yield
        finally:
            self.surface.set_clip(outer)

    @contextmanager
    def zoomed(self, by: float) -> Iterator[None]:
        outer = self.scale
        self.scale = outer if by == 1 else math.floor(outer * by * 20) / 20
        try:
            yield
        finally:
            self.scale = outer

    @contextmanager
    def noting_numbers(self, found: list[tuple[str, Rect]] | None) -> Iterator[None]:
        """Meanwhile, add each number that `text` writes to `found`, with its place."""
        outer, self._numbers = self._numbers, found
        try:
            yield
        finally:
            self._numbers = outer

    def fill(self, rect: Rect | tuple[int, int, int, int], colour: Colour) -> None:
        # Surface.fill misplaces a rect that starts off the surface, and is slow on a large one.
        x, y, width, height = area = self.surface.get_clip().clip(rect)
        if width * height < _LARGE_AREA:
            self.surface.fill(colour, area)
        else:
            pixels_of(self.surface)[y : y + height, x : x + width] = pixel(self.surface, colour)

    def box(
        self, rect: Rect, fill: Colour, radius: float = 6, border: Colour | None = None
    ) -> None:
        if border:
            self.box(rect, border, radius)
            rect, radius = rect.inflate(-2 * self.px(1), -2 * self.px(1)), radius - 1
        x, y, width, height = rect
        r = min(self.px(radius), width // 2, height // 2)
        if r < 0:
            return
        self.fill((x + r, y, width - 2 * r, height), fill)
        self.fill((x, y + r, r, height - 2 * r), fill)
        self.fill((x + width - r, y + r, r, height - 2 * r), fill)
        if r:
            right, bottom = x + width - r, y + height - r
            places = (x, y), (right, y), (x, bottom), (right, bottom)
            self.surface.fblits(zip(corners(r, fill), places, strict=True))

    def rule(self, rect: Rect, side: str) -> None:
        """A hairline along one side."""
        self.fill(cut(rect.copy(), side, self.px(1)), self.theme.rule)

    def line(self, colour: Colour, start: Point, end: Point, width: float) -> None:
        pygame.draw.aaline(self.surface, colour, start, end, max(round(width), 1))

    def stamp(self, image: pygame.Surface, centre: Point) -> None:
        self.surface.blit(image, corner(image, centre))

    def scatter(self, image: pygame.Surface, centres: NDArray[np.float64]) -> None:
        if len(centres):
            corners = np.floor(centres - ((image.width - 1) / 2, (image.height - 1) / 2)).tolist()
            self.surface.fblits(zip(itertools.repeat(image), corners))

    def icon(self, name: str, centre: Point, colour: Colour, size: float = 18) -> None:
        self.stamp(icon(name, self.px(size), colour), centre)

    def text(
        self,
        text: str,
        rect: Rect,
        style: Style | Face = BODY,
        colour: Colour | None = None,
        align: Align = "left",
    ) -> int:
        """One line, centred in the height of `rect` and cut to its width. Return its width."""
        face = self.face(style)
        text = fitted(text, face, rect.width)
        image = rendered(text, face, colour or self.theme.ink)
        width = image.width - 3
        spare = 0 if align == "left" else (rect.width - width) // (2 if align == "centre" else 1)
        self.surface.blit(image, (rect.x + spare - 1, rect.y + (rect.height - image.height) // 2))
        if self._numbers is not None:
            for match in _NUMBER.finditer(text):
                left = rect.x + spare + width_of(text[: match.start()], face)
                place = Rect(
                    left, rect.centery - face.line // 2, width_of(match[0], face), face.line
                )
                if self.surface.get_clip().contains(place):
                    self._numbers.append((match[0], place))
        return width

    def first_fitting(self, texts: Sequence[str], rect: Rect, style: Style = BODY) -> str:
        """Or else the last."""
        return next((text for text in texts if self.width(text, style) <= rect.width), texts[-1])

    def lines(self, text: str, width: int, style: Style = BODY) -> tuple[str, ...]:
        return wrapped(text, self.face(style), width)

    def height(self, text: str, width: int, style: Style = BODY) -> int:
        return len(self.lines(text, width, style)) * self.face(style).line

    def paragraph(
        self, text: str, room: Rect, style: Style = BODY, colour: Colour | None = None
    ) -> None:
        """Wrapped text, taken off the top of `room`."""
        for line in self.lines(text, room.width, style):
            self.text(line, cut(room, "top", self.face(style).line), style, colour)


def cut(rect: Rect, side: str, pixels: int) -> Rect:
    """Take a strip off one side of `rect`, which shrinks, and return the strip."""
    x, y, width, height = rect
    if side == "top":
        rect.update(x, y + pixels, width, height - pixels)
        return Rect(x, y, width, pixels)
    if side == "left":
        rect.update(x + pixels, y, width - pixels, height)
        return Rect(x, y, pixels, height)
    if side == "bottom":
        rect.height -= pixels
        return Rect(x, rect.bottom, width, pixels)
    rect.width -= pixels
    return Rect(rect.right, y, pixels, height)


def pixels_of(surface: pygame.Surface) -> NDArray[np.uint32]:
    """By row and column. The surface is locked for as long as the array lives."""
    return np.frombuffer(cast(bytes, surface.get_buffer()), np.uint32).reshape(surface.height, -1)


def pixel(surface: pygame.Surface, colour: Colour) -> int:
    return surface.map_rgb(colour) & 0xFFFFFFFF


def corner(image: pygame.Surface, centre: Point) -> tuple[int, int]:
    """Where to put an image so that it is centred."""
    return round(centre[0] - image.width / 2), round(centre[1] - image.height / 2)


@functools.lru_cache(maxsize=64)
def _face(style: Style, scale: float) -> Face:
    return Face(round(style.size * scale), style.bold)
