"""What the chart of episodes and that of a sweep have in common."""

import math
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import pygame.gfxdraw
from pygame import Rect

from engine.compiled import FloatGrid, Floats
from game.boards.raster import draw_many
from game.panels.workspace import Workspace
from game.ui.canvas import STRONG, TINY, Point, cut
from game.ui.icons import icon
from game.ui.terms import explain, meaning
from game.ui.theme import Colour
from game.ui.widgets import Ui

_RIM = 1.6  # points by which a curve stands out on each side of its twin


class Curve(NamedTuple):
    points: FloatGrid
    colour: Colour
    width: float  # points


def draw_title(space: Workspace, row: Rect, titles: Sequence[str]) -> None:
    """The first that fits, off the left of `row`. A click on it offers the other measures."""
    ui, command = space.ui, space.commands["gauge"]
    can_switch = not space.window.screen.presenting
    arrow = ui.px(18) if can_switch else 0
    title = ui.first_fitting(titles, row.inflate(-arrow, 0), STRONG)
    place = cut(row, "left", min(ui.width(title, STRONG) + arrow, row.width))
    tip = f"{meaning(space.window.frame.gauge.heading)} {command.tip}"
    is_lit = can_switch and ui.zone("gauge", place, click=command.run, tip=tip)
    words = Rect(place.topleft, (place.width - arrow, place.height))
    ui.text(title, words, STRONG, ui.theme.accent if is_lit else None)
    if can_switch:
        ui.icon("down", (place.right - ui.px(7), place.centery), ui.theme.muted, 13)
    ui.take(row, "left", 10)


def draw_keys(ui: Ui, keys: Sequence[tuple[str, str]], row: Rect, room: Rect) -> None:
    """Labels with their marks: in the rest of the title's `row`, or else off the top of `room`."""
    widths = [ui.width(label, TINY) + ui.px(30 if key else 10) for label, key in keys]
    if sum(widths) > row.width and room.height >= ui.px(130):  # on lines of their own
        places = ui.flow(room, widths, 17, 0)
    else:
        fitting = takewhile(lambda width: width <= row.width, widths)
        places = [cut(row, "left", width) for width in fitting]
    for (label, key), place in zip(keys, places, strict=False):
        explain(ui, "band" if key == "band" else label, place)
        if key:
            _draw_key(ui, key, ui.take(place, "left", 20))
        ui.text(label, place, TINY, ui.theme.muted)


def _draw_key(ui: Ui, key: str, rect: Rect) -> None:
    theme, (x, y) = ui.theme, (rect.x, rect.centery)
    if key == "dashes":
        for left in 0, 9:
            ui.fill((x + round(left * ui.scale), y - 1, ui.px(6), ui.px(1.6)), theme.ink)
    elif key == "cross":
        ui.icon("close", (x + ui.px(10), y), theme.muted, 12)
    elif key == "edit":
        ui.stamp(icon("arrow", ui.px(13), theme.muted, 90), (x + ui.px(10), y))
    elif key == "ring":
        ui.icon("ring", (x + ui.px(10), y), theme.ink, 12)
        ui.icon("disc", (x + ui.px(10), y), theme.muted, 6)
    elif key == "line":
        ui.fill((x, y - ui.px(1), ui.px(15), ui.px(2.5)), theme.muted)
    else:
        tall = ui.px(8 if key == "band" else 2)
        ui.fill((x, y - tall // 2, ui.px(15), tall), theme.disabled)


def draw_badges(ui: Ui, plot: Rect, curves: Sequence[Curve]) -> None:
    """At the end of each curve, or as far before it as keeps them apart."""
    size = ui.px(14)
    placed: list[Point] = []
    ends = [(*c.points[-1].tolist(), lane) for lane, c in enumerate(curves) if len(c.points)]
    for x, y, lane in sorted(ends, reverse=True):
        way = -1 if x > plot.x + len(curves) * size else 1
        while any(math.dist((x, y), other) < size for other in placed):
            x += way
        placed.append((x, y))
        ui.badge((x, y), lane, 14)


def stroke(ui: Ui, curves: Sequence[Curve]) -> None:
    """In order. Where later ones run along a curve, it is wider, and shows on both sides."""
    scale = max(ui.scale, 1)  # any thinner, and colours would run together
    curves = [curve for curve in curves if len(curve.points)]
    for index, (points, colour, width) in enumerate(curves):
        if len(points) == 1:
            twins = sum(math.dist(points[0], c.points[0]) < 2 for c in curves[index + 1 :])
            ui.icon("disc", points[0].tolist(), colour, 5 + 3 * _RIM * twins)
            continue
        xs, ys, covers = points[:, 0], points[:, 1], np.zeros(len(points) - 1)
        for later, _, _ in curves[index + 1 :]:
            gaps = np.interp(xs, later[:, 0], later[:, 1], np.inf, np.inf) - ys
            is_near = np.abs(gaps) < scale
            covers += is_near[:-1] & is_near[1:]
        widths = covers * (2 * _RIM * scale) + width * scale
        draw_many(ui.surface, points[:-1], points[1:], widths, colour)


def draw_dashes(ui: Ui, xs: Floats, ys: Floats) -> None:
    """A dash from each point towards the next. There is none where y is NaN."""
    slopes = np.nan_to_num(np.diff(ys, append=ys[-1:]) / np.diff(xs, append=xs[-1:] + 1))
    slopes[np.roll(slopes, 1) == 0] = 0  # a step has no slope
    starts, widths = np.column_stack([xs, ys]), np.full(len(xs), 1.3 * ui.scale)
    ends = starts + ui.px(4) * np.column_stack([np.ones(len(xs)), slopes])
    draw_many(ui.surface, starts, ends, widths, ui.theme.ink)


def shade(ui: Ui, lower: FloatGrid, upper: FloatGrid, colour: Colour, alpha: int) -> None:
    if len(lower) > 1:
        at = np.arange(0, len(lower), len(lower) // 160 + 1)
        lower = np.column_stack([lower[at, 0], np.maximum.reduceat(lower[:, 1], at)])
        upper = np.column_stack([upper[at, 0], np.minimum.reduceat(upper[:, 1], at)])
        outline = np.rint(np.vstack([lower, upper[::-1]])).tolist()
        pygame.gfxdraw.filled_polygon(ui.surface, outline, (*colour, alpha))
