"""Tens of thousands of smooth lines in a frame, which is more than pygame can be asked for."""

import numpy as np
import pygame
from numpy.typing import NDArray

from engine.compiled import FloatGrid, Floats, entry, inline, keeps_gil, kernel
from game.ui.canvas import pixel, pixels_of
from game.ui.theme import Colour


def draw_many(
    surface: pygame.Surface, starts: FloatGrid, ends: FloatGrid, widths: Floats, colour: Colour
) -> None:
    if not len(widths):
        return
    clip = surface.get_clip()
    lines = np.empty((len(widths), 5))
    lines[:, :2], lines[:, 2:4], lines[:, 4] = starts, ends, widths
    _draw(pixels_of(surface), lines, pixel(surface, colour), *clip.topleft, *clip.bottomright)


def draw_shares(
    surface: pygame.Surface, rect: pygame.Rect, middles: Floats, shares: Floats, colour: Colour
) -> None:
    """Bars side by side that fill `rect` up to their shares. Any share above 0 shows.

    Those within one pixel make one bar, of their mean.
    """
    clip, lines = surface.get_clip(), np.empty((len(shares), 5))
    count = _lay_bars(lines, middles, shares, rect.left, rect.top, rect.right, rect.bottom)
    ink = pixel(surface, colour)
    _draw(pixels_of(surface), lines[:count], ink, *clip.topleft, *clip.bottomright)


def compile_raster() -> None:
    origin = np.zeros((1, 2))
    draw_many(pygame.Surface((1, 1), depth=32), origin, origin, np.ones(1), (0, 0, 0))
    _lay_bars(np.empty((1, 5)), np.ones(1), np.ones(1), 0, 0, 1, 1)


@entry
@keeps_gil
def _lay_bars(
    lines: FloatGrid, middles: Floats, shares: Floats, left: int, top: int, right: int, bottom: int
) -> int:
    """As level lines for `_draw`. Return how many."""
    count, total, merged, tall = 0, 0.0, 0, bottom - top
    for index in range(len(shares)):
        total, merged = total + shares[index], merged + 1
        is_last = index == len(shares) - 1
        end = max(right, left + 1) if is_last else int((middles[index] + middles[index + 1]) / 2)
        if end > left:
            if total > 0:
                height = max(int(tall * total / merged + 0.5), (tall + 3) // 4)
                line = lines[count]
                line[0], line[2], line[4] = left, max(end - 1, left + 1), height
                line[1] = line[3] = bottom - height / 2
                count += 1
            left, total, merged = end, 0.0, 0
    return count


@entry
@keeps_gil
def _draw(
    grid: NDArray[np.uint32],
    lines: FloatGrid,
    colour: int,
    left: int,
    top: int,
    right: int,
    bottom: int,
) -> None:
    """Each row of `lines` is x, y, x, y and a width."""
    pixels, pitch = grid.ravel(), grid.shape[1]
    for index in range(len(lines)):
        x0, y0, x1, y1, width = lines[index]
        if not abs(x0) + abs(y0) + abs(x1) + abs(y1) + width < 1e15:  # nothing checks the bounds
            continue
        steep = abs(y1 - y0) > abs(x1 - x0)
        first, last, low, high = (top, bottom, left, right) if steep else (left, right, top, bottom)
        if steep:
            x0, y0, x1, y1 = y0, x0, y1, x1
        if x1 < x0:
            x0, y0, x1, y1 = x1, y1, x0, y0
        slope = (y1 - y0) / (x1 - x0) if x1 > x0 else 0.0
        half = width / 2 * (1 + slope * slope) ** 0.5
        for along in range(int(max(x0, first)), int(min(x1 + 1, last))):
            middle = y0 + slope * (min(max(along + 0.5, x0), x1) - x0)
            near, far = max(middle - half, low), min(middle + half, high)
            if near >= far:
                continue
            begin, end = int(near), min(int(far), high - 1)
            stride, base = (1, along * pitch) if steep else (pitch, along)
            for across in range(begin + 1, end):
                pixels[base + across * stride] = colour
            _blend(pixels, base + begin * stride, colour, min(begin + 1, far) - near)
            if end > begin:
                _blend(pixels, base + end * stride, colour, far - end)


@kernel
@inline
def _blend(pixels: NDArray[np.uint32], at: int, new: int, share: float) -> None:
    """Two channels at a time, whatever their order."""
    old, cover = int(pixels[at]), int(256 * share)
    even = (old & 0xFF00FF) * (256 - cover) + (new & 0xFF00FF) * cover
    odd = (old >> 8 & 0xFF00FF) * (256 - cover) + (new >> 8 & 0xFF00FF) * cover
    pixels[at] = (even >> 8 & 0xFF00FF) | (odd & 0xFF00FF00)
