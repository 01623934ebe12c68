"""The legend under drawn boards. Its sizes are multiples of that of its type."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from engine.agents.insight import (
    ActionHeat,
    Arrows,
    Chain,
    Flow,
    Focus,
    Fog,
    Heat,
    Layer,
    Marks,
    Regions,
)
from engine.compiled import NONE, FloatGrid
from engine.experiments.reports.boards.drawing import draw_mark
from engine.experiments.reports.boards.heat import SHADES, HeatScale, heat_colours
from engine.experiments.reports.boards.pen import Colour, Pen, boxes, mix
from engine.experiments.reports.boards.picture import Picture
from engine.simulation.views import TRUE_MOVES, TRUE_ROUTE
from engine.worlds.maze import Maze
from engine.worlds.world import PIT

ROW = 1.8
_KEY, _RAMP, _GAP = 1.3, 6, 1.4


class _Entry(NamedTuple):
    label: str
    draw_key: Callable[[FloatGrid], None]  # round this point
    key_width: float = _KEY


class Legend:
    def __init__(self, pen: Pen, pictures: Sequence[Picture], size: float) -> None:
        self._pen, self._size, self._pictures = pen, size, pictures
        entries = [*self._of_world(pictures[0])]
        entries += [e for own in pictures for layer in own.layers for e in self._of(layer, own)]
        self._entries = [*{entry.label: entry for entry in entries}.values()]

    def rows(self, width: float) -> list[list[_Entry]]:
        rows: list[list[_Entry]] = [[]]
        for entry in self._entries:
            if rows[-1] and self._width([*rows[-1], entry]) > width:
                rows.append([])
            rows[-1].append(entry)
        return rows

    def draw(self, middle: float, top: float, width: float) -> None:
        pen, size = self._pen, self._size
        for index, row in enumerate(self.rows(width)):
            x, y = middle - self._width(row) / 2, top + (index + 0.5) * ROW * size
            for entry in row:
                key, words = entry.key_width * size, pen.width(entry.label, size)
                is_ramp = entry.key_width != _KEY  # which follows its label
                entry.draw_key(np.array([x + (words + 0.4 * size) * is_ramp + key / 2, y]))
                at = x + (key + 0.4 * size) * (not is_ramp) + words / 2, y
                pen.text(entry.label, at, size, pen.theme["muted"])
                x += self._width([entry]) + _GAP * size

    def _width(self, row: Sequence[_Entry]) -> float:
        widths = (self._pen.width(each.label, 1) + each.key_width + 0.4 + _GAP for each in row)
        return (sum(widths) - _GAP) * self._size

    def _of_world(self, picture: Picture) -> Iterator[_Entry]:
        world, theme = picture.world, self._pen.theme
        present = {
            "start": True,
            "target": world.targets,
            "trap": PIT in world.surface,
            "ice": world.rules.ice,
        }
        yield from (self._symbol(name, name) for name, is_there in present.items() if is_there)
        if isinstance(world, Maze) and world.toll.max() > 1:
            yield self._swatch("mud, with its cost", mix(theme["floor"], theme["mud"], 0.4))
        if world.rules.wind:
            yield self._icon("wind, with a barb for each cell", "wind 2", theme["wind"])
        if world.rules.portals:
            yield self._icon("portal", "portal rim", theme["portal"])
            yield self._icon("its exit", "exit", theme["portal"])

    def _of(self, layer: Layer, picture: Picture) -> Iterator[_Entry]:
        """Nothing for what is not on the board."""
        pen, theme = self._pen, self._pen.theme
        own = (
            theme["lanes"][picture.lane % len(theme["lanes"])]
            if len(self._pictures) == 1
            else theme["ink"]
        )
        match layer:
            case Heat() | ActionHeat() if picture.scale:
                yield self._ramp(layer.label, picture.scale)
            case Regions():
                yield from map(self._swatch, layer.labels, theme["regions"])
            case Fog() if layer.hidden.any():
                yield self._swatch(layer.label, theme["fog"])
            case Arrows() if layer.label == TRUE_MOVES:
                yield self._symbol(layer.label, "best move")
            case Arrows():
                yield self._icon(layer.label, "arrow", theme["ink"])
            case Marks() if layer.actions.any() or layer.states.any():
                yield _Entry(layer.label, partial(draw_mark, pen, layer, size=_KEY * self._size))
            case Focus() if layer.state != NONE:
                yield self._icon(layer.label, "ring", own)
            case Flow():
                yield self._icon(
                    layer.label, "minus", theme["muted"] if layer.predicted else own, 8
                )
            case Chain() if layer.label == TRUE_ROUTE:
                dots, size = np.outer([-0.45, 0, 0.45], (self._size, 0)), 0.3 * self._size
                yield _Entry(layer.label, lambda at: pen.discs(at + dots, size, theme["muted"]))
            case Chain() if len(layer.actions):
                yield self._icon(layer.label, "minus", own, 4)

    def _symbol(self, label: str, name: str) -> _Entry:
        return _Entry(label, partial(self._pen.symbols, name, size=_KEY * self._size))

    def _icon(self, label: str, name: str, colour: Colour, weight: float = 1.6) -> _Entry:
        size = _KEY * self._size
        return _Entry(label, lambda at: self._pen.icons(name, at, size, colour, weight=weight))

    def _swatch(self, label: str, colour: Colour) -> _Entry:
        def draw(at: FloatGrid) -> None:
            for size, fill in (1.15, self._pen.theme["disabled"]), (1.0, colour):
                self._pen.fill(boxes(at - size * self._size / 2, [size * self._size] * 2), fill)

        return _Entry(label, draw)

    def _ramp(self, label: str, scale: HeatScale) -> _Entry:
        """It names its boards, if others have the same label on another scale."""
        pen, size, (left, right) = self._pen, self._size, scale.ends
        alike = [each for each in self._pictures if each.heat and each.heat.label == label]
        if any(each.scale != scale for each in alike):
            label += f" ({', '.join(str(each.lane + 1) for each in alike if each.scale == scale)})"
        if not right:
            return _Entry(f"{label}: {left}", lambda at: None, 0)
        right += " better" * (not scale.is_neutral)
        before, after = pen.width(left, 1) + 0.7, pen.width(right, 1) + 0.3
        width = before + _RAMP + after

        def draw(at: FloatGrid) -> None:
            x, y = at - (width / 2 * size, 0)
            pen.text(left, (x + (before / 2 + 0.05) * size, y), size, pen.theme["muted"])
            pen.text(right, (x + (width - after / 2 + 0.15) * size, y), size, pen.theme["muted"])
            xs = x + (before + np.arange(SHADES) * _RAMP / SHADES) * size
            corners = np.column_stack([xs, np.full(SHADES, y - 0.4 * size)])
            colours = heat_colours(pen.theme["floor"], pen.theme["heat_strength"])[scale.ramp]
            pen.tile(boxes(corners, (1.5 * _RAMP / SHADES * size, 0.8 * size)), colours)

        return _Entry(label, draw, width)
