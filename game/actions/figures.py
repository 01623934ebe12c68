"""A frame's boards or its chart, as a figure in a file of any size."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.doors.insight import Picture, board_figure
from engine.doors.window import Band, Curve, Gauge, Sweep, figures, running_mean, sweep_chart
from game.boards.heat import heat_scales
from game.state.frame import Frame, LaneView
from game.ui.theme import load_theme


class Paper(NamedTuple):
    path: Path
    pixels: tuple[int, int]
    theme: str


def save_boards(lanes: Sequence[LaneView], paper: Paper) -> None:
    """One board alone has no title."""
    pictures = [
        Picture(
            lane.world,
            lane.layers,
            lane.state,
            _label(lane, lane.telling) if len(lanes) > 1 else "",
            lane.index,
            next(iter(scales.values()), None),
        )
        for lane, scales in zip(lanes, heat_scales(lanes), strict=True)
    ]
    figure = board_figure(pictures, figures.inches_for(paper.pixels), paper.theme)
    figures.save_figure(figure, paper.path, paper.pixels)


def save_chart(
    frame: Frame,
    paper: Paper,
    bands: Sequence[Band | None] = (),
    seeds: int = 0,
    swept: Sweep | None = None,
) -> None:
    inches = figures.inches_for(paper.pixels)
    title = frame.scenario.title if inches[1] >= 4 else ""
    if swept:
        figure = sweep_chart(swept, [_label(x, x.telling) for x in frame.lanes], title, inches)
    else:
        lanes, gauge = frame.lanes, frame.gauge
        best = (Curve("optimum", x.trace.episode, x.trace.optimum, x.index) for x in lanes)
        figure = figures.chart(
            _curves(frame, bands, seeds),
            [curve for curve in best if np.isfinite(curve.y).any()],
            [(lane.index, float(episode)) for lane in lanes for episode in lane.edited_in],
            title,
            heading=gauge.heading,
            inches=inches,
            is_linear=gauge.is_linear,
        )
    if paper.theme != "light":
        theme = load_theme(paper.theme)
        colours = theme.ink, theme.muted, theme.rule, theme.panel
        figures.recolour(figure, *(f"#{bytes(colour).hex()}" for colour in colours))
    figures.save_figure(figure, paper.path, paper.pixels)


def _curves(frame: Frame, bands: Sequence[Band | None], seeds: int) -> list[Curve]:
    """The faint ones first."""
    points, is_rate = frame.smoothing, frame.gauge is Gauge.ARRIVAL
    faint = [
        Curve("ghost", g.trace.episode, running_mean(g.trace.mean, points), g.lane, ghost=True)
        for g in frame.ghosts
    ]
    curves = []
    for lane in frame.lanes:
        label, trace = _label(lane, lane.settings), lane.trace
        each = Curve("", trace.episode, trace.mean, lane.index, ghost=True)
        if lane.index < len(bands) and (band := bands[lane.index]):
            faint += [each._replace(label="this seed")] * (not is_rate)
            label += f", mean of {seeds} seeds"
            curve = Curve(label, band.episode, band.mean, lane.index, band.low, band.high)
            curves.append(curve._replace(failed=None if is_rate else band.failed))
        elif np.isfinite(trace.mean).any():
            faint += [each._replace(label="unsmoothed")] * (points > 1 and not is_rate)
            curve = Curve(label, trace.episode, running_mean(trace.mean, points), lane.index)
            curves.append(curve._replace(failed=None if is_rate else trace.failed))
    return faint + curves


def _label(lane: LaneView, settings: str) -> str:
    return f"{lane.title}, {settings}" if settings else lane.title
