"""Boards on matplotlib axes, as the window would draw them. matplotlib loads on first use."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from engine.compiled import FloatGrid
from engine.experiments.reports.boards.grids import grid_of
from engine.experiments.reports.boards.heat import shared_scale
from engine.experiments.reports.boards.picture import Picture
from engine.worlds.graph import Graph
from engine.worlds.table import Table
from engine.worlds.world import World

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_TYPE, _TITLE, _GAP = 9.5, 22, 12  # points
_LEAST_LEGEND = 220  # points that the axes must be wide for one


def draw_boards(axes: "Axes", pictures: Sequence[Picture], theme: str = "light") -> None:
    """Side by side, over one legend, with as much detail as the size of the axes allows.

    The axes' units are those of the first board: in a maze, cells from its top left corner.
    """
    from engine.experiments.reports.boards.cells import Cells
    from engine.experiments.reports.boards.legend import ROW, Legend
    from engine.experiments.reports.boards.nodes import Nodes
    from engine.experiments.reports.boards.pen import Pen

    pictures = [
        replace(each, scale=shared_scale([each.heat])) if each.heat and not each.scale else each
        for each in pictures
    ]
    box, pixel = axes.get_window_extent(), 72 / axes.figure.dpi
    width, height = box.width * pixel, box.height * pixel
    rows = len(Legend(Pen(axes, theme, 1), pictures, _TYPE).rows(width))
    foot = (rows * ROW + 0.5) * _TYPE
    foot *= width >= _LEAST_LEGEND and foot < height / 3
    corner, size = _extent(pictures)
    head = _TITLE * any(each.title for each in pictures)

    def scale(columns: int) -> float:
        """Points for a unit."""
        counts = np.array([columns, math.ceil(len(pictures) / columns)])
        room = (np.array([width, height - foot]) + _GAP) / counts - (_GAP, _GAP + head)
        return float((room / size).min())

    columns = max(range(1, len(pictures) + 1), key=scale)
    point = 1 / max(scale(columns), 1 / size.max())
    pitch = size + np.array([_GAP, _GAP + head]) * point
    for index, picture in enumerate(pictures):
        pen = Pen(axes, theme, point, pitch * divmod(index, columns)[::-1])
        shape = grid_of(picture.world)
        drawing = Cells(pen, picture, shape) if shape else Nodes(pen, picture)
        drawing.draw()
        if picture.title:
            type_size = min(11 * point, size[0] / pen.width(picture.title, 1, True))
            at = corner + np.array([size[0] / 2, -_TITLE * point / 2])
            ink = drawing.colour if len(pictures) > 1 else pen.theme["ink"]
            pen.write([(picture.title, at, type_size, True, ink)])
    right, bottom = corner + pitch * (columns - 1, (len(pictures) - 1) // columns) + size
    middle = (corner[0] + right) / 2
    if foot:
        legend = Legend(Pen(axes, theme, point), pictures, _TYPE * point)
        legend.draw(middle, bottom + _TYPE * point / 2, width * point * (1 + 1e-9))
    axes.set_xlim(middle - width * point / 2, middle + width * point / 2)
    axes.set_ylim(bottom + foot * point, corner[1] - head * point)
    axes.set_aspect("equal")
    axes.set_axis_off()


def board_figure(
    pictures: Sequence[Picture], inches: tuple[float, float], theme: str = "light"
) -> "Figure":
    from matplotlib.figure import Figure

    from engine.experiments.reports.boards.pen import colours_of

    figure = Figure(inches, facecolor=tuple(colours_of(theme)["panel"] / 255))
    across, down = (0.02 * min(inches) / side for side in inches)
    draw_boards(figure.add_axes((across, down, 1 - 2 * across, 1 - 2 * down)), pictures, theme)
    return figure


def snug_size(world: World, boards: int = 1, longest: int = 1600) -> tuple[int, int]:
    """Pixels across and down that leave little room to spare round so many boards."""
    columns, rows = grid_of(world) or _extent([Picture(world)])[1]
    across = 1 if columns > 2 * rows else 2 if boards == 4 else boards
    ratio = rows * math.ceil(boards / across) / (columns * across)
    tall = min(max(ratio + 0.09 + 0.04 * (boards > 1) * math.ceil(boards / across), 0.25), 1.6)
    width = longest / max(tall, 1)
    return int(round(width, -1)), int(round(width * tall, -1))


def _extent(pictures: Sequence[Picture]) -> tuple[FloatGrid, FloatGrid]:
    """The corner and the size of a box that would hold any one of them."""
    from engine.experiments.reports.boards.nodes import extent

    corners = []
    for world in {each.world for each in pictures}:
        if shape := grid_of(world):
            corners += [np.zeros(2), np.array(shape, np.float64)]
        elif isinstance(world, Graph | Table):
            corner, size = extent(world)
            corners += [corner, corner + size]
    return np.min(corners, axis=0), np.ptp(corners, axis=0)
