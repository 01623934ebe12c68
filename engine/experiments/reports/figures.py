"""One style for every figure. It uses neither pyplot nor rcParams, so any thread may draw."""

import io
import re
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.compiled import Floats
from engine.disk import replacing
from engine.errors import InputError
from engine.experiments.reports.palette import COLOURS, FAINT, INK, MUTED, colour

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FORMATS = ("png", "svg", "pdf")
SIDES = 100, 10_000  # the pixels that a figure may have, across or down
_USUAL_INCHES, _LEAST_DPI = (9, 5), 80
OPTIMUM: dict[str, Any] = {"color": INK, "linestyle": "--", "linewidth": 1.3}
_MAX_POINTS = 1500  # more than a chart has pixels for
_UNPRINTABLE = re.compile("[\0-\t\v-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Curve(NamedTuple):
    """A line on a chart, maybe with a band round it."""

    label: str
    x: ArrayLike
    y: ArrayLike
    lane: int  # picks its colour
    low: ArrayLike | None = None
    high: ArrayLike | None = None
    ghost: bool = False  # a future that was left behind
    failed: ArrayLike | None = None  # the share of episodes that did not arrive

    @property
    def has_band(self) -> bool:
        return self.low is not None and bool(np.isfinite(_thinned(self.low)).any())


def printable(text: str) -> str:
    """With a mark in place of each character that SVG or HTML cannot hold."""
    return _UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def new_figure(
    title: str = "", rows: int = 1, columns: int = 1, size: tuple[float, float] = (9, 5), **how: Any
) -> "tuple[Figure, list[Axes]]":
    """A figure and its panels, row by row. `how` goes to `subplots`, as in sharey=True."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=size, layout="constrained", facecolor="white")
    if title:
        wrapped = textwrap.fill(title, int(7.6 * size[0]))
        figure.suptitle(wrapped, fontsize=15, fontweight="bold", color=INK)
    panels = list(figure.subplots(rows, columns, squeeze=False, **how).flat)
    for axes in panels:
        axes.set_prop_cycle(color=COLOURS)
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[:].set_color(MUTED)
        axes.tick_params(which="both", color=MUTED, labelcolor=INK, labelsize=11)
        axes.grid(color=FAINT)
        axes.set_axisbelow(True)
    return figure, panels


def label(axes: "Axes", x: str = "", y: str = "", title: str = "") -> None:
    axes.set_xlabel(x, fontsize=12.5, color=INK)
    axes.set_ylabel(y, fontsize=12.5, color=INK)
    axes.set_title(title, fontsize=12.5, color=INK)


def legend(figure: "Figure", columns: int = 4, **style: Any) -> None:
    """One legend under the panels, where it hides no data. A label that repeats stands once."""
    listed = (axes.get_legend_handles_labels() for axes in figure.axes)
    handles = {name: drawn for pair in listed for drawn, name in zip(*pair, strict=True)}
    if handles:
        style |= {"frameon": False, "fontsize": 11.5, "labelcolor": INK}
        figure.legend(handles.values(), handles, loc="outside lower center", ncols=columns, **style)


def draw_curve(axes: "Axes", curve: Curve, **style: Any) -> None:
    """A long curve is drawn as the means of blocks of its points."""
    x, y = _thinned(curve.x), _thinned(curve.y)
    look: dict[str, Any] = {"color": colour(curve.lane), "linewidth": 2 if len(x) <= 300 else 1.1}
    if len(x) == 1:
        look["marker"] = "o"
    if curve.ghost:
        look |= {"alpha": 0.3, "linewidth": 0.8}
    elif curve.lane >= len(COLOURS):
        look["linestyle"] = "-."
    name = curve.label.replace("_", " _", curve.label.startswith("_"))  # else it would be hidden
    axes.plot(x, y, label=name, **(look | style))
    if curve.has_band and curve.low is not None and curve.high is not None:
        low, high = _thinned(curve.low), _thinned(curve.high)
        axes.fill_between(x, low, high, color=colour(curve.lane), alpha=0.2, linewidth=0)


def draw_curves(axes: "Axes", curves: Sequence[Curve], **style: Any) -> None:
    """A curve that later ones would hide is wider, and shows on both sides of them."""
    points = [np.array([_thinned(curve.x), _thinned(curve.y)]) for curve in curves]
    every = np.concatenate([[], *(y[np.isfinite(y)] for _, y in points)])
    near = 0.002 * np.ptp(every) if len(every) else 0
    for index, (curve, (x, y)) in enumerate(zip(curves, points, strict=True)):
        later = (
            points[n]
            for n in range(index + 1, len(curves))
            if points[n].size and not curves[n].ghost
        )
        gaps = (np.abs(np.interp(x, other[0], other[1], np.inf, np.inf) - y) for other in later)
        covers = (
            sum(np.mean(gap <= near) > 0.5 for gap in gaps) if len(x) and not curve.ghost else 0
        )
        is_bold = covers or (not curve.ghost and any(each.ghost for each in curves))
        draw_curve(axes, curve, **style, **({"linewidth": 2 + 2.6 * covers} if is_bold else {}))


def legend_columns(figure: "Figure", curves: Sequence[Curve]) -> int:
    widest = max((len(curve.label) for curve in curves), default=0)
    return min(5, max(1, int(8.9 * figure.get_figwidth()) // (widest + 8)))


def chart(
    curves: Sequence[Curve],
    optimum: Sequence[Curve] = (),
    marks: Sequence[tuple[int, float]] = (),
    title: str = "",
    quantity: str = "Cost",
    regrets: Sequence[Curve] = (),
    *,
    heading: str = "",
    inches: tuple[float, float] | None = None,
    is_linear: bool = False,
) -> "Figure":
    """A quantity by episode, with the true optimum, and a mark where each lane met an edit.

    Any `regrets` get a panel below. So do failures, since an episode that fails may be cheap.
    A `heading` names the axis in place of the quantity.
    """
    from matplotlib.ticker import MaxNLocator

    failures = [
        Curve("", curve.x, 100 * np.asarray(curve.failed), curve.lane)
        for curve in curves
        if curve.failed is not None
    ]
    fails = any(np.any(curve.y) for curve in failures)
    has_regret = any(np.isfinite(curve.y).any() for curve in regrets)
    shown = [(heading or f"{quantity} of the episode", curves, 4)]
    shown += [("Regret", regrets, 3)] * has_regret + [("Failed, %", failures, 1)] * fails
    heights = [height for *_, height in shown]
    figure, panels = new_figure(
        title, len(shown), 1, inches or (9, 1 + sum(heights)), sharex=True, height_ratios=heights
    )
    longest = max((np.size(curve.x) for curve in curves), default=0)
    blocks = f" (means of {_block(longest):,} episodes)" if longest > _MAX_POINTS else ""
    for axes, (name, own, _) in zip(panels, shown, strict=True):
        label(axes, f"Episode{blocks}" if axes is panels[-1] else "", name)
        if own is failures:  # which are alike wherever nothing fails
            for curve in own:
                draw_curve(axes, curve, linewidth=1.1)
        else:
            draw_curves(axes, own)
    axes = panels[0]
    for curve in optimum:
        line = {**OPTIMUM, "drawstyle": "default" if is_linear else "steps-mid"}
        draw_curve(axes, curve._replace(label=curve.label or "optimum"), **line)
    for episode in {episode for _, episode in marks}:
        lanes = {lane for lane, at in marks if at == episode}
        shade = colour(lanes.pop()) if len(lanes) == 1 else MUTED
        axes.axvline(episode, color=shade, linestyle=":", linewidth=1.2)
    if marks:
        axes.plot([], [], color=MUTED, linestyle=":", linewidth=1.2, label="change")
    scale_axis(axes, [*curves, *optimum], is_linear)
    if has_regret:
        scale_axis(panels[1], regrets)
    if fails:
        panels[-1].set_ylim(-5, 105)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    legend(figure, legend_columns(figure, curves))
    return figure


def save_chart(
    path: str | Path,
    curves: Sequence[Curve],
    optimum: Sequence[Curve] = (),
    marks: Sequence[tuple[int, float]] = (),
    title: str = "",
    quantity: str = "Cost",
    regrets: Sequence[Curve] = (),
) -> None:
    """Write `chart` as PNG, SVG or PDF, by the suffix."""
    save_figure(chart(curves, optimum, marks, title, quantity, regrets), Path(path))


def save_figure(figure: "Figure", path: Path, pixels: tuple[int, int] | None = None) -> None:
    """In the format of the suffix. A PDF has no pixels, and takes their proportions."""
    kind, dpi = format_of(path), 160.0
    if pixels:
        dpi = pixels[0] / inches_for(pixels)[0]
        across, down = ((side + 0.01) / dpi for side in pixels)  # a PNG's are rounded down
        figure.set_size_inches(across, down)
    image = rendered(figure, kind, dpi)
    if pixels and kind == "svg":
        size = b'width="%dpx" height="%dpx"' % pixels
        image = re.sub(rb'width="[\d.]+pt" height="[\d.]+pt"', size, image, count=1)
    with replacing(path) as draft:
        draft.write_bytes(image)


def inches_for(pixels: tuple[int, int]) -> tuple[float, float]:
    """A larger figure is the same one in finer detail. In a small one the type stays legible."""
    if not all(SIDES[0] <= side <= SIDES[1] for side in pixels):
        raise InputError("a figure has from {:,} to {:,} pixels each way".format(*SIDES))
    dpi = min(side / inches for side, inches in zip(pixels, _USUAL_INCHES, strict=True))
    dpi = max(dpi, min(_LEAST_DPI, pixels[0] / 4.5, pixels[1] / 3))
    return pixels[0] / dpi, pixels[1] / dpi


def recolour(figure: "Figure", ink: str, muted: str, faint: str, ground: str) -> None:
    """Give a figure these colours in place of its own, and keep those of its curves."""
    from matplotlib.colors import same_color
    from matplotlib.lines import Line2D
    from matplotlib.text import Text

    figure.set_facecolor(ground)
    for axes in figure.axes:
        axes.set_facecolor(ground)
        axes.spines[:].set_color(muted)
        axes.tick_params(which="both", color=muted, labelcolor=ink, grid_color=faint)
    for part in figure.findobj():
        if isinstance(part, Text | Line2D) and same_color(part.get_color(), INK):
            part.set_color(ink)


def format_of(path: Path) -> str:
    if (kind := path.suffix[1:].casefold()) not in FORMATS:
        raise InputError(f"{path}: a figure's name must end in .png, .svg or .pdf")
    return kind


def rendered(figure: "Figure", kind: str, dpi: float = 160) -> bytes:
    """All text is drawn as it stands: a dollar sign in a name starts no formula."""
    from matplotlib.text import Text
    from matplotlib.ticker import (
        LogFormatterSciNotation,
        LogLocator,
        NullFormatter,
        SymmetricalLogLocator,
    )

    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        if isinstance(axis.get_major_formatter(), LogFormatterSciNotation):
            low, high = sorted(axis.get_view_interval())
            if high < 0:
                axis.set_major_locator(SymmetricalLogLocator(axis.get_transform(), (1, 2, 5)))
            elif high < 2000 * low:
                axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axis.set_major_formatter(lambda x, _: f"{x:,.10g}".replace("-", "−"))
            axis.set_minor_formatter(NullFormatter())
    for text in figure.findobj(Text):
        text.set_parse_math(False)
        text.set_text(printable(text.get_text()))
    image = io.BytesIO()
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind, {})
    figure.savefig(image, format=kind, dpi=dpi, metadata=undated)
    figure.set_layout_engine("none")  # it is laid out, which took half the time
    return image.getvalue()


def scale_axis(axes: "Axes", curves: Sequence[Curve], is_linear: bool = False) -> None:
    """Logarithmic where the values span that much; else from 0, unless that would hide some."""
    values = np.concatenate([[], *(_thinned(curve.y) for curve in curves)])
    values = values[np.isfinite(values)]
    if len(values) and not is_linear and 0 < 20 * values.min() < values.max():
        axes.set_yscale("log")
        axes.set_ylim(bottom=0.8 * values.min())
    elif len(values) and not is_linear and values.min() < 20 * values.max() < 0:
        axes.set_yscale("symlog", linthresh=-0.8 * values.max())  # returns that are all costs
        axes.set_ylim(1.25 * values.min(), 0.8 * values.max())
    elif (values >= 0).all():
        axes.set_ylim(bottom=-0.02 * axes.get_ylim()[1] if 0 in values else 0)  # a line at 0 shows


def _block(points: int) -> int:
    return -(-points // _MAX_POINTS)


def _thinned(values: ArrayLike) -> Floats:
    points = np.asarray(values, np.float64)
    if len(points) <= _MAX_POINTS:
        return points
    starts = np.arange(0, len(points), _block(len(points)))
    return np.asarray(np.add.reduceat(points, starts) / np.diff(starts, append=len(points)))
