"""Which part of a world the boards show. All boards of a race share one camera."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pygame import Rect

from engine import Graph, Table
from engine.compiled import FloatGrid
from engine.doors.insight import survey
from engine.doors.window import REMOVED
from game.ui.canvas import Point

Bounds = tuple[float, float, float, float]  # left, top, width, height


class View(NamedTuple):
    """World coordinates to pixels."""

    scale: float
    x: float
    y: float
    stretch: float = 1.0  # of x

    def to_world(self, at: Point) -> Point:
        return (at[0] - self.x) / self.scale / self.stretch, (at[1] - self.y) / self.scale

    def to_pixels(self, points: ArrayLike) -> FloatGrid:
        return np.asarray(np.multiply(points, (self.scale * self.stretch, self.scale)) + self[1:3])


class Camera:
    def __init__(self) -> None:
        self.zoom = 1.0  # 1 shows all
        self.centre = 0.5, 0.5  # as shares of the bounds
        self._bounds: Bounds | None = None
        self.spacing = 1.0  # between neighbouring nodes
        self.max_zoom = 1.0

    def bounds_of(self, graph: Graph | Table) -> Bounds:
        """As they were when it was first shown, so that moving a node does not move the view."""
        if self._bounds is None:
            self._bounds, self.spacing = survey(graph.positions[graph.surface != REMOVED])
        return self._bounds

    def view(
        self, rect: Rect, bounds: Bounds, closest: float, *, whole: bool = False, stretch: float = 1
    ) -> View:
        """`closest` is the greatest scale; with `whole`, a large scale is a whole number.

        To fill a wide board, x may be stretched by up to `stretch`.
        """
        left, top, width, height = bounds
        fit = min(rect.width / width, rect.height / height)
        self.max_zoom = max(closest / fit, 2.0)
        scale, stretch = fit * self.zoom, min(rect.width / width / fit, stretch)
        if whole and scale >= 6:
            scale = int(scale)
        across = rect.x + rect.width / 2 - (left + self.centre[0] * width) * scale * stretch
        down = rect.y + rect.height / 2 - (top + self.centre[1] * height) * scale
        return View(scale, round(across), round(down), stretch)

    def pan(self, across: float, down: float) -> None:
        """Move the middle of the board by shares of the bounds."""
        reach = 0.5 * (1 - 1 / self.zoom) + 0.25 * min(self.zoom - 1, 1) / self.zoom
        wanted = self.centre[0] + across, self.centre[1] + down
        x, y = (min(max(at, 0.5 - reach), 0.5 + reach) for at in wanted)
        self.centre = x, y

    def zoom_by(self, factor: float, about: Point | None = None) -> None:
        """Zoom, keeping still the point that is at these shares of the bounds."""
        old, self.zoom = self.zoom, min(max(self.zoom * factor, 1.0), self.max_zoom)
        (x, y), pull = about or self.centre, 1 - old / self.zoom
        self.pan((x - self.centre[0]) * pull, (y - self.centre[1]) * pull)
