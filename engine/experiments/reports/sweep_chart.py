"""A measure against a parameter that was swept."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from engine.experiments.reports import figures
from engine.experiments.reports.figures import Curve
from engine.experiments.sweep import Sweep
from engine.readable import number

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def sweep_chart(
    found: Sweep, labels: Sequence[str], title: str = "", inches: tuple[float, float] = (9, 5)
) -> "Figure":
    """Of a sweep with one axis: a curve for each agent, with its 95% interval."""
    (axis,), gauge = found.axes, found.gauge
    figure, (axes,) = figures.new_figure(title, size=inches)
    x = np.array(axis.values, np.float64) if axis.is_even else axis.places
    curves = [
        Curve(label, x, mean, lane, low, high)
        for lane, (label, mean, low, high) in enumerate(zip(labels, *found.intervals, strict=True))
    ]
    figures.draw_curves(axes, curves, marker="o", markersize=4)
    if np.isfinite(found.optima).any():
        figures.draw_curve(axes, best := Curve("optimum", x, found.optima, 0), **figures.OPTIMUM)
        curves.append(best)
    if not axis.is_even:
        axes.set_xticks(
            x, [each if isinstance(each, str) else number(each) for each in axis.values]
        )
    figures.scale_axis(axes, curves, gauge.is_linear)
    figures.label(axes, f"{axis.label} (mean of {found.seeds} seeds, {found.span})", gauge.heading)
    figures.legend(figure, figures.legend_columns(figure, curves))
    return figure
