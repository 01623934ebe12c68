"""A small picture of a world, to choose it by."""

import numpy as np
from numpy.typing import NDArray

from engine.experiments.reports.boards.figure import board_figure
from engine.experiments.reports.boards.picture import Picture
from engine.simulation.views import true_values
from engine.worlds.world import World

_INCHES = 2.6  # across: too few for a legend


def thumbnail(world: World, pixels: tuple[int, int], theme: str) -> NDArray[np.uint8]:
    """By row, column and RGBA. The world is coloured by its true values."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    inches = _INCHES, _INCHES * pixels[1] / pixels[0]
    figure = board_figure([Picture(world, [true_values(world)])], inches, theme)
    figure.set_dpi(pixels[0] / _INCHES)
    canvas = FigureCanvasAgg(figure)
    figure.draw(canvas.get_renderer())  # type: ignore[no-untyped-call]
    return np.array(canvas.buffer_rgba())  # type: ignore[no-untyped-call]
