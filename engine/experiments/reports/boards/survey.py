"""How far a graph's nodes spread, and how close they lie."""

import numpy as np

from engine.compiled import FloatGrid

Bounds = tuple[float, float, float, float]  # left, top, width, height


def survey(positions: FloatGrid) -> tuple[Bounds, float]:
    """The bounds of the nodes, and the usual distance from one to its nearest neighbour."""
    low, extent = positions.min(0), np.ptp(positions, axis=0)
    sample = positions[:: max(len(positions) // 48, 1)]
    gaps = [np.hypot(*(positions - each).T) for each in sample]
    nearest = [each[each > 0].min() for each in gaps if each.any()]
    close, usual = np.percentile(nearest or [1.0], [10, 50]).tolist()
    spacing = min(usual, max(3 * close, usual / 2))  # so that few nodes overlap
    width, height = np.maximum(extent, 3 * spacing).tolist()
    left, top = (low + (extent - (width, height)) / 2).tolist()
    return (left, top, width, height), spacing
