"""Finding room for the labels of a graph."""

from collections.abc import Iterable, Sequence

import numpy as np
from pygame import Rect

from engine.compiled import FloatGrid

# Shares of an edge's length by which its label may slide, the least first.
_SLIDES = sorted((step / 28 for step in range(-10, 11)), key=abs)


class Edges:
    """As they are drawn. `nodes` has the tail and the head of each."""

    def __init__(self, starts: FloatGrid, ends: FloatGrid, nodes: np.ndarray) -> None:
        self.lines: list[list[float]] = np.hstack([starts, ends]).tolist()
        self._pairs = np.sort(nodes).tolist()
        boxes = np.hstack([np.minimum(starts, ends) - 1, np.abs(ends - starts) + 3])
        self._boxes = list(map(Rect, boxes.tolist()))

    def cross(self, rect: Rect, own: int) -> bool:
        """Whether any other does. The way back, which runs beside it, does not count."""
        pairs, lines = self._pairs, self.lines
        for other in rect.collidelistall(self._boxes):
            if pairs[other] != pairs[own] and rect.clipline(lines[other]):
                return True
        return False


class LabelRoom:
    """What is still free of a board. A label that finds no place is left to the hover card."""

    def __init__(self, board: Rect, covered: list[Rect], gap: int) -> None:
        self._board, self._taken, self._gap = board, covered, gap

    def take_first(self, size: tuple[int, int], centres: Iterable[Sequence[float]]) -> Rect | None:
        rect = Rect((0, 0), size)
        for x, y in centres:
            rect.center = round(x), round(y)
            if self._is_free(rect):
                return self._take(rect)
        return None

    def take_on_edge(
        self, size: tuple[int, int], edges: Edges, own: int, share: float
    ) -> Rect | None:
        """Near this share of its length, and well clear of other edges or else just clear."""
        x, y, far_x, far_y = edges.lines[own]
        rect, tight, margin = Rect((0, 0), size), None, 4 * self._gap
        for slide in _SLIDES:
            along = share + slide
            rect.center = round(x + (far_x - x) * along), round(y + (far_y - y) * along)
            if not self._is_free(rect):
                continue
            if not edges.cross(rect.inflate(margin, margin), own):
                return self._take(rect)
            # Its corners are round, so an edge may cut those of the rect.
            if not (tight or edges.cross(rect.inflate(-self._gap, -self._gap), own)):
                tight = rect.copy()
        return self._take(tight) if tight else None

    def _is_free(self, rect: Rect) -> bool:
        return rect.collidelist(self._taken) < 0 and self._board.contains(rect)

    def _take(self, rect: Rect) -> Rect:
        self._taken.append(rect.inflate(2 * self._gap, 2 * self._gap))
        return rect
