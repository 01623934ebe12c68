"""Finding the lines between the cells in a picture of a maze."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.compiled import Flags, Ints

_FEW_PIXELS, _SMALLEST_PLOT = 50, 200  # along a side


class Lines(NamedTuple):
    """The pixels at which bands begin, and the end of the last."""

    down: Ints
    across: Ints
    is_thin: bool  # every second band is a wall between cells, or a gap in one


def find_lines(dark: Flags, *, is_sharp: bool) -> Lines | None:
    """None if no cells show, as in a photograph."""
    for down, across in zip(_edges(dark, is_sharp), _edges(dark.T, is_sharp), strict=True):
        if _has_thin_walls(down) and _has_thin_walls(across):
            return Lines(down, across, True)
        if (size := _cell_size(down, across)) > (1 if is_sharp else 2):
            return Lines(_spaced(down[-1], size), _spaced(across[-1], size), False)
    # Where a pixel is a cell, most rows differ from the next.
    is_fine = 4 * (len(down) + len(across)) > sum(dark.shape) or max(dark.shape) < _FEW_PIXELS
    return between_all_pixels(dark) if is_sharp and is_fine else None


def between_all_pixels(dark: Flags) -> Lines:
    height, width = dark.shape
    return Lines(_spaced(height, 1), _spaced(width, 1), False)


def _edges(dark: Flags, is_sharp: bool) -> Iterator[Ints]:
    """Where a row differs from the last. Blur adds faint edges, so then fewer and fewer."""
    changes = (dark[1:] != dark[:-1]).sum(axis=1)
    beside, at = np.pad(changes, 1), np.arange(len(changes))
    is_strong = changes > changes.max(initial=0) / 10
    is_peak = (changes > beside[:-2]) & (changes >= beside[2:])
    is_inside = (at > 1) & (at < len(changes) - 2)  # of the frame that a plot may have
    kinds = [changes > 0]
    if not is_sharp:
        kinds += [is_strong, is_strong & is_peak, (changes > 3) & is_peak & is_inside]
    elif min(dark.shape) > _SMALLEST_PLOT:
        kinds.append((changes > 0) & is_inside)
    return (np.concatenate([[0], np.flatnonzero(kind) + 1, [len(dark)]]) for kind in kinds)


def _has_thin_walls(edges: Ints) -> bool:
    bands = np.diff(edges)
    if len(bands) < 5 or len(bands) % 2 == 0:
        return False
    walls, cells = bands[::2], bands[1::2]
    return bool(np.ptp(cells) <= 2 and np.ptp(walls) <= 2 and cells.min() > 1.5 * walls.max())


def _cell_size(down: Ints, across: Ints) -> float:
    """Of the largest square that fits. In a scaled picture an edge may be a pixel out."""
    narrowest = min(np.diff(down).min(), np.diff(across).min())
    if len(down) == len(across) == 2:  # all of one shade
        return 1
    exact = float(np.gcd.reduce(np.append(down, across)))
    if exact < narrowest >= 3:
        longest = max(down[-1], across[-1])
        counts = np.arange(max(longest // (narrowest + 2), 1), longest // narrowest + 2)
        for size in (longest / counts).tolist():
            if _fits(down, size) and _fits(across, size):
                return float(size)
    return exact


def _fits(edges: Ints, size: float) -> bool:
    step = edges[-1] / max(round(edges[-1] / size), 1)
    off = np.abs(edges - step * np.rint(edges / step))
    return bool(abs(step - size) < 0.1 * size and off.max() <= min(1.5, size / 5))


def _spaced(length: int, size: float) -> Ints:
    return np.rint(np.linspace(0, length, max(round(length / size), 1) + 1)).astype(np.int32)
