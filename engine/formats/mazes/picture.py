"""A picture of a maze, as a grid whose symbols are the names of colours."""

import io
import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from engine.compiled import Flags
from engine.errors import InputError
from engine.formats.choices import Legend
from engine.formats.mazes.grid import Grid
from engine.formats.mazes.micromouse import fenced
from engine.formats.mazes.ruling import between_all_pixels, find_lines
from engine.formats.mazes.text import maze_of_grid
from engine.formats.reading import Doubt, Reading
from engine.mdp.dynamics import frozen
from engine.worlds.maze import Maze, check_size
from engine.worlds.world import WALL

MAX_PIXELS = 25_000_000
_FORMATS = "PNG", "GIF", "JPEG", "BMP", "PPM", "WEBP"  # Pillow hands some others to programs
_COLOURS = "black", "grey", "white", "red", "yellow", "green", "cyan", "blue", "magenta"
_FEW_COLOURS = 8  # a picture with more has been scaled or compressed
_PAPER = 200  # of 255: no channel of paper is weaker
_VIVID = 64  # of 255, between a colour's strongest and weakest channel


def read_picture(data: bytes, legend: Legend | None) -> Reading[Maze]:
    whole = _pixels(data)
    pixels = _without_margin(whole)
    dark = _dark(pixels)
    is_sharp = Image.fromarray(pixels).getcolors(_FEW_COLOURS) is not None
    lines = find_lines(dark, is_sharp=is_sharp)
    down, across, is_thin = lines or between_all_pixels(dark)
    rows, columns = ((borders[:-1] + borders[1:]) // 2 for borders in (down, across))
    check_size(len(columns) // (1 + is_thin), len(rows) // (1 + is_thin))
    size = (across[-1] - across[1]) / (len(columns) // 2) if is_thin else across[-1] / len(columns)
    notes = [f"a cell is {size:.3g}×{size:.3g} pixels"]
    notes += ["left out the margin"] * (pixels is not whole)
    grid = _named(pixels[np.ix_(rows, columns)], dark[np.ix_(rows, columns)])
    reading = maze_of_grid(grid._replace(notes=tuple(notes)), legend)
    if not lines:
        doubt = Doubt(
            "no grid of cells shows in the picture",
            "a sharper one of the maze alone, or --format picture to make each pixel a cell",
        )
        return replace(reading, doubts={**reading.doubts, "format": doubt})
    return _between_cells(reading) if is_thin else reading


def _pixels(data: bytes) -> NDArray[np.uint8]:
    """Red, green and blue, on white paper."""
    limit = InputError(f"the picture is past the limit of {MAX_PIXELS:,} pixels")
    try:
        with warnings.catch_warnings(action="ignore"):
            image: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
            if image.width * image.height > MAX_PIXELS:
                raise limit
            if image.mode.startswith(("I", "F")):  # more than 8 bits, which Pillow would clip
                values = np.asarray(image, np.float32)
                image = Image.fromarray((values * (255 / max(values.max(), 1))).astype(np.uint8))
            if image.has_transparency_data:
                paper = Image.new("RGBA", image.size, "white")
                image = Image.alpha_composite(paper, image.convert("RGBA"))
            return np.asarray(image.convert("RGB"))
    except Image.DecompressionBombError:
        raise limit from None
    except InputError:
        raise
    except (OSError, ValueError, SyntaxError):
        raise InputError(f"this is no whole picture in {', '.join(_FORMATS)}") from None


def _dark(pixels: NDArray[np.uint8]) -> Flags:
    """By the strongest channel, so that a red mark is no wall; unless the walls have a colour."""
    red, green, blue = np.moveaxis(pixels, 2, 0)
    for pick in np.maximum, np.minimum:
        level = pick(pick(red, green), blue)
        low, high = int(level.min()), int(level.max())
        if high - low >= _VIVID:
            return np.asarray(level < (low + high) / 2)
    return np.full(level.shape, low < 128)


def _without_margin(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Up to the outer wall, if paper lies around that. Agents would take it for a way round."""
    red, green, blue = np.moveaxis(pixels, 2, 0)
    ink = np.minimum(np.minimum(red, green), blue) < _PAPER
    if not ink.any() or ink[[0, -1]].any() or ink[:, [0, -1]].any():
        return pixels
    # A title and the marks on an axis have far less ink than a wall.
    rows, columns = (np.flatnonzero(sums > sums.max() / 2) for sums in (ink.sum(1), ink.sum(0)))
    frame = slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
    inside = ink[frame]
    sides = inside[0], inside[-1], inside[:, 0], inside[:, -1]
    is_walled = all(side.mean() > 0.7 for side in sides) and min(inside.shape) > 2
    is_all = inside.sum() > 0.8 * ink.sum() and (pixels[frame] != pixels[frame][0, 0]).any()
    return pixels[frame] if is_walled and is_all else pixels


def _named(pixels: NDArray[np.uint8], dark: Flags) -> Grid:
    hue, _, _ = np.moveaxis(np.asarray(Image.fromarray(pixels).convert("HSV")), 2, 0)
    strongest = pixels.max(axis=2)
    is_grey = np.abs(strongest.astype(np.int16) - 128) < 56
    shade = np.where(is_grey, 1, 2 * ~dark)
    if not (shade == 0).any():  # the walls are grey
        shade[dark] = 0
    codes: Any = np.where(np.ptp(pixels, axis=2) < _VIVID, shade, 3 + np.rint(hue / 42.5) % 6)
    found, cells = np.unique(codes.astype(np.uint8), return_inverse=True)
    return Grid([_COLOURS[code] for code in found], cells.reshape(dark.shape))


def _between_cells(reading: Reading[Maze]) -> Reading[Maze]:
    """From a maze in which every second row and column stands for the lines between cells."""
    whole = reading.world
    ground, toll = (each.reshape(-1, whole.width) for each in (whole.ground, whole.toll))
    height, width = whole.height // 2, whole.width // 2

    def cell(state: int) -> int:
        row, column = divmod(state, whole.width)
        return min(row // 2, height - 1) * width + min(column // 2, width - 1)

    maze = replace(
        Maze.empty(width, height),
        ground=frozen(ground[1::2, 1::2].ravel()),
        toll=frozen(toll[1::2, 1::2].ravel()),
        start=cell(whole.start),
        targets=tuple(dict.fromkeys(map(cell, whole.targets))),
    )
    maze = fenced(maze, ground[1::2, 2::2] == WALL, ground[2::2, 1::2] == WALL)
    return replace(reading, world=maze, notes=("walls lie between cells", *reading.notes))
