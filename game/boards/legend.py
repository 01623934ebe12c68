"""What the boards' colours and marks mean."""

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import pygame
from pygame import Rect

from engine import Maze, World
from engine.doors.insight import (
    SHADES,
    TRUE_MOVES,
    TRUE_ROUTE,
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
    painted,
)
from engine.doors.window import PIT
from game.boards.board import HEAT, MUD, mark_image, palette
from game.boards.heat import HeatScale
from game.boards.symbols import amount, best_pointer, gem, pointer, symbol
from game.state.window_state import WindowState
from game.ui.canvas import SMALL, cut
from game.ui.icons import icon
from game.ui.terms import explain, plain
from game.ui.theme import Colour
from game.ui.widgets import Ui

_ROW, _GAP, _KEY, _RAMP, _BETTER = 20, 14, 20, 150, 42  # points


class Entry(NamedTuple):
    label: str
    draw_key: Callable[[Rect], None]
    key_width: float = _KEY
    term: str = ""  # by which it is explained, if not by its label


class _Entries(NamedTuple):
    entries: list[Entry]
    widths: tuple[int, ...]


class Legend:
    def __init__(
        self,
        ui: Ui,
        window: WindowState,
        scales: Sequence[Mapping[str, HeatScale]],
        *,
        in_plain_words: bool = True,
    ) -> None:
        self._in_plain_words = in_plain_words
        self._ui, self._scales, lanes = ui, scales, window.frame.lanes
        self._colours = [ui.theme.lane(lane.index) for lane in lanes]
        # A tool's entry comes with the tool, so that the boards do not move in mid-stroke.
        world = window.lane.world
        entries = [Entry("start", partial(self._symbol, "start"))]
        if world.targets or window.editor.tool == "target" or window.question:
            entries.append(Entry("target", partial(self._symbol, "target")))
        if window.editor.tool == "trap" or PIT in world.ground:
            entries.append(Entry("trap", partial(self._symbol, "trap")))
        if window.editor.tool == "mud" or (isinstance(world, Maze) and world.toll.max() > 1):
            mud = palette(ui.theme)[MUD + 5]
            entries.append(Entry("mud, with its cost", partial(self._swatch, mud, False)))
        entries += self._layers(world, window.editor.tool)
        if window.editor.later:
            clock = icon("clock", ui.px(15), ui.theme.accent)
            entries.append(Entry("to come", partial(self._stamp, clock)))
        self._common, self._focus = entries, window.lane.index
        self._own = [
            [each for layer in lane.layers for each in self._entries(layer, lane.index)]
            for lane in lanes
        ]
        self._all = self._measured(*chain(*self._own))

    def height(self, room: Rect) -> int:
        """The same whichever agent is in focus."""
        rows = max(len(_rows(each.widths, room.width)) for each in self._choices(room))
        return rows * self._ui.px(_ROW)

    def draw(self, room: Rect, top: int) -> None:
        choices = self._choices(room)
        shown = choices[min(self._focus, len(choices) - 1)]
        ranges = [scale.ends for own in self._scales for scale in own.values()]
        looks = [entry.label for entry in shown.entries], ranges, self._colours, self._focus
        rect = Rect(room.x, top, room.width, room.height)
        self._ui.steady("legend", rect, looks, partial(self._draw, shown))

    def _choices(self, room: Rect) -> list[_Entries]:
        """One legend for all the boards, or where that would crowd them, one for each."""
        rows = len(_rows(self._all.widths, room.width))
        if len(self._own) == 1 or rows <= max(2, room.height / 8 / self._ui.px(_ROW)):
            return [self._all]
        return [
            self._measured(Entry("has:", partial(self._badge, lane)), *own)
            for lane, own in enumerate(self._own)
        ]

    def _measured(self, *own: Entry) -> _Entries:
        ui, entries = self._ui, list({each.label: each for each in (*self._common, *own)}.values())
        widths = (ui.px(e.key_width + _GAP) + ui.width(e.label, SMALL) + 2 for e in entries)
        return _Entries(entries, tuple(widths))

    def _draw(self, shown: _Entries, room: Rect) -> None:
        ui, (entries, widths) = self._ui, shown
        for indices in _rows(widths, room.width):
            row = ui.take(room, "top", _ROW)
            cut(row, "left", (row.width - sum(widths[i] for i in indices) + ui.px(_GAP)) // 2)
            for index in indices:
                entry, place = entries[index], cut(row, "left", widths[index])
                side = "left" if entry.key_width == _KEY else "right"
                ui.take(place, "right", _GAP)
                explain(ui, entry.term or entry.label, place)
                entry.draw_key(ui.take(place, side, entry.key_width))
                ui.text(entry.label, place, SMALL, ui.theme.muted)

    def _layers(self, world: World, tool: str) -> Iterator[Entry]:
        ui, theme, rules, size = self._ui, self._ui.theme, world.rules, self._ui.px(15)
        keys = []
        if not world.is_sure and len(painted(world, "worth").states):
            keys.append(("worth", amount("1", ui.px(10), None, theme)))
        if rules.rewards or tool == "reward":
            keys.append(("reward", gem(size, True, theme)))
        if any(reward < 0 for (reward,) in rules.rewards.values()):
            keys.append(("penalty", gem(size, False, theme)))
        if rules.ice or tool == "ice":
            keys.append(("ice", symbol("ice", ui.px(17), theme)))
        if rules.wind or tool == "wind":
            label = "wind, with a barb for each cell"
            keys.append((label, icon("wind 2", ui.px(18), theme.wind, 0, 1.4)))
        if rules.portals or tool == "portal":
            keys.append(("portal", icon("portal rim", size, theme.portal)))
            keys.append(("its exit", icon("exit", size, theme.portal)))
        if any(noise for (noise,) in rules.uncertain.values()):
            keys.append(("uncertain cost", icon("wave", size, theme.portal)))
        return (Entry(label, partial(self._stamp, image)) for label, image in keys)

    def _entries(self, layer: Layer, lane: int) -> Iterator[Entry]:
        ui, theme = self._ui, self._ui.theme
        match layer:
            case Heat() | ActionHeat():
                yield self._heat(layer.label, self._scales[lane][layer.label])
            case Regions():
                for index, label in enumerate(layer.labels[:3]):
                    swatch = partial(self._swatch, theme.regions[index], index == 2)
                    yield Entry(plain(label) if self._in_plain_words else label, swatch, term=label)
            case Fog():
                yield Entry(layer.label, partial(self._swatch, theme.fog, False))
            case Arrows() if layer.label == TRUE_MOVES:
                yield Entry(layer.label, partial(self._stamp, best_pointer(ui.px(18), theme, 0)))
            case Arrows():
                yield Entry(layer.label, partial(self._stamp, pointer(ui.px(14), theme.ink, 0)))
            case Marks():
                yield Entry(layer.label, partial(self._stamp, mark_image(layer, ui.px(15), theme)))
            case Focus():
                yield Entry(
                    layer.label,
                    lambda rect: ui.box(self._key(rect), theme.panel, 2, theme.lane(lane)),
                )
            case Flow():
                colours = [theme.muted] if layer.predicted else self._colours
                yield Entry(layer.label, partial(self._bar, colours, 6))
            case Chain() if layer.label == TRUE_ROUTE:
                yield Entry(layer.label, self._dots)
            case Chain():
                yield Entry(layer.label, partial(self._bar, self._colours, 3))

    def _heat(self, label: str, scale: HeatScale) -> Entry:
        """It names its agents, if others have the same label on another scale."""
        uses = {n: own[label] is scale for n, own in enumerate(self._scales, 1) if label in own}
        if not all(uses.values()):
            label += f" ({', '.join(str(n) for n in uses if uses[n])})"
        return Entry(label, partial(self._ramp, scale), _RAMP + _BETTER * (not scale.is_neutral))

    def _key(self, rect: Rect, height: float = 14) -> Rect:
        key = Rect(rect.x, 0, self._ui.px(14), self._ui.px(height))
        key.centery = rect.centery
        return key

    def _stamp(self, image: pygame.Surface, rect: Rect) -> None:
        self._ui.stamp(image, self._key(rect).center)

    def _badge(self, lane: int, rect: Rect) -> None:
        self._ui.badge(self._key(rect).center, lane, 15)

    def _symbol(self, name: str, rect: Rect) -> None:
        self._stamp(symbol(name, self._ui.px(17 if name == "target" else 14), self._ui.theme), rect)

    def _swatch(self, colour: Colour, ringed: bool, rect: Rect) -> None:
        ui = self._ui
        ui.box(self._key(rect), colour, 3, ui.theme.disabled)
        if ringed:
            self._stamp(symbol("envelope", ui.px(9), ui.theme), rect)

    def _bar(self, colours: Sequence[Colour], thickness: float, rect: Rect) -> None:
        bar = self._key(rect, thickness)
        for colour in colours:
            self._ui.fill(cut(bar, "left", self._ui.px(15 / len(colours))), colour)

    def _dots(self, rect: Rect) -> None:
        key = self._key(rect)
        for x in key.left + key.width / 7, key.centerx, key.right - key.width / 7:
            self._ui.icon("disc", (x, key.centery), self._ui.theme.muted, 3.5)

    def _ramp(self, scale: HeatScale, rect: Rect) -> None:
        ui, colours = self._ui, palette(self._ui.theme)[HEAT:]
        ui.take(rect, "left", 6)
        left, right = scale.ends
        if right and not scale.is_neutral:
            ui.text("better", ui.take(rect, "right", _BETTER), SMALL, ui.theme.muted, "right")
        cut(rect, "left", ui.text(left, rect, SMALL, ui.theme.muted))
        if right:
            rect.width -= ui.text(right, rect, SMALL, ui.theme.muted, "right")
            bar = ui.inset(rect, 4, 5)
            for x in range(0, bar.width, 2):
                shade = scale.ramp[x * SHADES // bar.width]
                ui.fill((bar.x + x, bar.y, 2, bar.height), colours[shade])


@functools.lru_cache(maxsize=32)
def _rows(widths: tuple[int, ...], width: int) -> list[list[int]]:
    """The indices of the entries in each row."""
    rows: list[list[int]] = [[]]
    for index, own in enumerate(widths):
        if rows[-1] and own + sum(widths[other] for other in rows[-1]) > width:
            rows.append([])
        rows[-1].append(index)
    return rows
