"""Drawing a maze, with as much detail as the size of its cells allows."""

import functools
import math
from collections.abc import Mapping, Sequence

import numpy as np
import pygame
from pygame import Rect

from engine import Maze
from engine.compiled import FloatGrid
from engine.doors.insight import OUTDATED, ActionHeat, Arrows, Flow, Heat, Marks, Regions, grids
from engine.doors.window import EAST, FREE, MOVES, PIT, SOUTH, WALL, number
from game.boards.action_values import Wedges, has_numbers
from game.boards.board import (
    FLOOR,
    FOG,
    FOGGED_WALL,
    HEAT,
    MUD,
    SEEN_WALL,
    Board,
    mapped,
    palette,
)
from game.boards.heat import HeatScale
from game.boards.maze_layers import (
    draw_amounts,
    draw_endings,
    draw_ground_layers,
    draw_portals,
    tints,
)
from game.boards.raster import draw_many
from game.boards.symbols import pointer, symbol
from game.state.frame import LaneView, Spot
from game.state.window_state import WindowState
from game.ui.canvas import Point, pixel
from game.ui.fonts import Face
from game.ui.input import Pixel
from game.ui.theme import Colour, Theme, mix
from game.ui.widgets import Ui

_DIRECTIONS = np.array(list(MOVES.values()))
_DEGREES = np.degrees(np.arctan2(_DIRECTIONS[:, 1], _DIRECTIONS[:, 0]))
# The cell sizes, in pixels, from which each detail is drawn.
_GRID_FROM, _SYMBOLS_FROM, _ARROWS_FROM = 8, 9, 13
_MOST_SYMBOLS = 4000
_CLEAR_OF_A_NUMBER = np.array([0.3, -0.3])  # from the middle of a cell


class MazeBoard(Board[Maze]):
    def __init__(
        self, ui: Ui, window: WindowState, lane: LaneView, world: Maze, rect: Rect
    ) -> None:
        super().__init__(ui, window, lane, world, rect)
        self.bounds = 0, 0, world.width, world.height
        self.view = window.camera.view(rect.inflate(-4, -4), self.bounds, ui.px(120), whole=True)
        self.size, self._corner = self.view.scale, np.array(self.view[1:3], np.float64)
        (left, top), (right, bottom) = map(self.view.to_world, (rect.topleft, rect.bottomright))
        self.columns = range(max(int(left), 0), min(math.ceil(right), world.width))
        self.rows = range(max(int(top), 0), min(math.ceil(bottom), world.height))
        self.area = self._rect_of(self.columns, self.rows)

    def centres(self, states: Sequence[int] | np.ndarray) -> FloatGrid:
        centres = grids.middles(self.world.width, self.world.states).take(
            np.asarray(states, int), 0
        )
        centres *= self.size
        centres += self._corner
        return centres

    def centre(self, state: int) -> Point:
        row, column = divmod(int(state), self.world.width)
        return self.view.x + (column + 0.5) * self.size, self.view.y + (row + 0.5) * self.size

    def cell_at(self, at: Pixel) -> tuple[int, int]:
        """From 0; it may be outside the maze."""
        x, y = self.view.to_world(at)
        return math.floor(x), math.floor(y)

    def spot_at(self, at: Pixel) -> Spot | None:
        column, row = self.cell_at(at)
        if column in self.columns and row in self.rows and self.rect.collidepoint(at):
            return Spot(self.lane.index, row * self.world.width + column)
        return None

    def draw(self, scales: Mapping[str, HeatScale]) -> None:
        if not (self.columns and self.rows):
            return
        stride = max(int(1 / self.size), 1)
        rows, columns = self.rows[::stride], self.columns[::stride]
        self.cells = _cells(rows, columns, self.world.width)
        self._draw_ground(scales, (len(columns), len(rows)))
        q = self.lane.first(ActionHeat)
        if wedges := q and Wedges(self, q, scales[q.label]):
            wedges.draw_colours()
        self._has_q_numbers = bool(q) and has_numbers(self, self.world.moves)
        self._draw_lines()
        is_crowded = bool(
            q or self._written_heat() or (self.size >= _ARROWS_FROM and self.lane.all(Arrows))
        )
        has_layers = self.size >= _SYMBOLS_FROM and not self.world.is_sure
        if has_layers:
            draw_ground_layers(self, is_crowded)
        if self.world.rules.portals or self.window.editor.linking:
            draw_portals(self)
        if self.size >= _SYMBOLS_FROM:
            self._draw_flows()
            self._draw_cell_symbols(scales)
        if self.size >= _ARROWS_FROM:
            self._draw_arrows()
        self.draw_chains(min(max(self.size * 0.11, 2), self.ui.px(6)))
        if wedges:
            wedges.draw_numbers()
        self._draw_marks()
        self._draw_ends(is_crowded)
        if has_layers:
            draw_amounts(self, is_crowded)
        self.draw_scheduled()
        self.draw_agent(
            self.size * (0.26 if self._has_q_numbers else 0.74),
            text=self._value_text(self.lane.state),
        )

    def outline(self, state: int, colour: Colour) -> None:
        row, column = divmod(state, self.world.width)
        cell = self._rect_of(range(column, column + 1), range(row, row + 1))
        pygame.draw.rect(self.ui.surface, colour, cell.inflate(3, 3), self.ui.px(2))

    def _rect_of(self, columns: range, rows: range) -> Rect:
        left, right = (round(self.view.x + c * self.size) for c in (columns.start, columns.stop))
        top, bottom = (round(self.view.y + r * self.size) for r in (rows.start, rows.stop))
        return Rect(left, top, max(right - left, 1), max(bottom - top, 1))

    def _draw_ground(self, scales: Mapping[str, HeatScale], shape: tuple[int, int]) -> None:
        world, cells = self.world, self.cells
        fills, toll = self.fills(cells, scales), world.toll[cells]
        walls, unseen = world.surface[cells] == WALL, fills == FOG
        if self.blind and self.lane.bumped is not None:
            felt = np.zeros(world.states, np.bool_)
            felt[world.heading[self.lane.bumped & (self._fenced() == 0)]] = True
            walls &= felt[cells]
        is_muddy = (toll > 1) & (fills < HEAT) & ~(unseen & self.blind)
        np.copyto(fills, MUD + toll.view(np.uint8), where=is_muddy)
        fills[walls], self._fills = SEEN_WALL, fills
        if self.size < _SYMBOLS_FROM and not self.blind:
            fills[world.surface[cells] == PIT] = FOGGED_WALL
        pixels = mapped(self.theme, self.ui.surface.get_masks()[:3])[fills]
        for states, colour, share in (
            [] if world.is_sure else tints(self, self.size >= _SYMBOLS_FROM)
        ):
            is_tinted = np.isin(cells, states)
            for fill in FLOOR, FOG:
                tint = mix(palette(self.theme)[fill], colour, share)
                pixels[is_tinted & (fills == fill)] = pixel(self.ui.surface, tint)
        image = pygame.Surface(shape, 0, self.ui.surface)
        pygame.surfarray.blit_array(image, pixels.reshape(shape[::-1]).T)
        if self.rect.contains(self.area) and self.ui.surface.get_rect().contains(self.area):
            pygame.transform.scale(image, self.area.size, self.ui.surface.subsurface(self.area))
        else:
            self.ui.surface.blit(pygame.transform.scale(image, self.area.size), self.area)

    def _fenced(self) -> np.ndarray:
        """For each action, whether a wall between cells is in its way."""
        world = self.world
        origin, heading = world.dynamics.origin, world.heading
        side = np.where(np.abs(heading - origin) == world.width, SOUTH, EAST)
        return np.asarray(world.fences[np.minimum(origin, heading)] & side * (origin != heading))

    def _draw_lines(self) -> None:
        ui, area, world = self.ui, self.area, self.world
        if self.size >= _GRID_FROM:
            fill, colour = ui.surface.fill, self.theme.grid
            x, y, width, height = area.clip(self.rect)
            for column in self.columns[1:]:
                fill(colour, (self.view.x + column * self.size, y, 1, height))
            for row in self.rows[1:]:
                fill(colour, (x, self.view.y + row * self.size, width, 1))
        if world.fences.any():
            shown = world.fences
            if self.blind and self.lane.bumped is not None:
                sides, shown = self._fenced() * self.lane.bumped, np.zeros_like(world.fences)
                ends = np.minimum(world.dynamics.origin, world.heading)
                np.bitwise_or.at(shown, ends[sides > 0], sides[sides > 0].astype(np.int8))
            grid = shown.reshape(-1, world.width)[self.rows.start : self.rows.stop]
            grid = grid[:, self.columns.start : self.columns.stop]
            image = _fence_image(grid.tobytes(), grid.shape, self.size, area.size, self.theme.wall)
            ui.surface.blit(image, area)
        whole = self._rect_of(range(world.width), range(world.height))
        rim = whole.inflate(4, 4).clip(self.rect.inflate(8, 8))
        pygame.draw.rect(ui.surface, self.theme.wall, rim, 2)

    def _visible(self, flags: np.ndarray) -> np.ndarray:
        """The cells in view that are flagged, and that the fog does not hide."""
        cells = self.cells[flags[self.cells]]
        if self.blind and self.hidden is not None:
            cells = cells[~self.hidden[cells]]
        return np.asarray(cells[:_MOST_SYMBOLS])

    def _written_heat(self) -> Heat | None:
        return self.lane.first(Heat) if self.size >= self.ui.px(46) else None

    def _value_text(self, cell: int) -> str:
        heat = self._written_heat()
        if not heat or math.isnan(value := heat.values[cell]):
            return ""
        return number(value, 1 if abs(value) < 0.01 else 3 if self.size >= self.ui.px(90) else 2)

    def _draw_cell_symbols(self, scales: Mapping[str, HeatScale]) -> None:
        world, theme, size = self.world, self.theme, self.size
        draw_endings(self, "trap", self._visible(world.surface == PIT), size * 0.72)
        if (regions := self.lane.first(Regions)) and len(regions.labels) > 2:
            envelope = self.centres(self._visible(regions.region == 2))
            self.ui.scatter(symbol("envelope", round(size * 0.5), theme), envelope)
        if heat := self._written_heat():
            pixels, letters = min(size * 0.22, self.ui.px(20)), 4.4 if self.lane.all(Arrows) else 7
            letters -= 0.8 * bool(self.lane.arrows(true=True))  # those are larger
            cells = self._visible(~np.isnan(heat.values) & (world.surface == FREE))
            centres, fills = self.centres(cells).tolist(), self.fills(cells, scales).tolist()
            for cell, centre, fill in zip(cells, centres, fills, strict=True):
                text = self._value_text(cell)
                face = Face(round(min(pixels, size * 0.22 * letters / len(text))))
                self.write(text, centre, face, theme.ink_on(palette(theme)[fill]))
        if size >= _ARROWS_FROM:
            is_aside = bool(heat or self.lane.all(Arrows) or self._has_q_numbers)
            face = Face(max(round(size * (0.24 if is_aside else 0.4)), 9), True)
            mud = self._visible(world.toll > 1)
            centres = self.centres(mud) + size * 0.33 * is_aside
            for cost, centre in zip(world.toll[mud].tolist(), centres.tolist(), strict=True):
                self.write(str(cost), centre, face, mix(theme.mud, theme.ink, 0.6))

    def _draw_arrows(self) -> None:
        reach = 0.39 if self.size >= self.ui.px(46) else 0.24
        span = 0.64 - reach
        if self._has_q_numbers:  # those take the rim
            reach, span = 0.03, 0.18
        if best := self.lane.arrows(true=True):
            cells, moves = np.nonzero(best.weights.reshape(-1, self.world.moves)[self.cells])
            tips = self.centres(self.cells[cells]) + _DIRECTIONS[moves] * (self.size * reach)
            self.stamp_best_moves(tips, _DIRECTIONS[moves], self.size * (span + 0.07))
        if not (arrows := self.lane.arrows(true=False)):
            return
        weights = arrows.weights.reshape(-1, self.world.moves)[self.cells]
        cells, moves = np.nonzero((weights >= 0.04) & (self._fills != SEEN_WALL)[:, None])
        levels = np.rint(np.sqrt(np.minimum(weights[cells, moves], 1)) * 4).astype(int)
        inks = _hides_ink(self.theme)[self._fills[cells]]
        if best:  # small enough to lie inside those, and in an ink that shows there
            is_best = best.weights[self.cells[cells] * self.world.moves + moves] > 0
            levels[is_best] = levels[is_best].clip(max=2)
            inks[is_best] = self.theme.ink_on(self.theme.target) != self.theme.ink
        sizes = tuple(round(self.size * span * (level + 1) / 5) for level in range(5))
        images = _arrows(sizes, self.theme)[inks, moves, levels]
        centres = self.centres(self.cells[cells]) + _DIRECTIONS[moves] * (self.size * reach)
        corners = np.floor(centres - (np.array(sizes)[levels, None] - 1) / 2).tolist()
        self.ui.surface.fblits(zip(images.tolist(), corners, strict=True))

    def _draw_flows(self) -> None:
        flows, world = self.lane.all(Flow), self.world
        for flow in flows:
            crossings = flow.crossings.reshape(-1, world.moves)[self.cells]
            widest = self.size * 0.4 / len(flows)
            widths = np.minimum(np.sqrt(crossings / max(crossings.max(), 1)), 1) * widest
            cells, moves = np.nonzero(widths >= 0.8)
            colour = self.theme.muted if flow.predicted else self.colour
            shift = (widest / 2) * (1 if flow.predicted else -1) * (len(flows) > 1)
            states = self.cells[cells]
            starts = self.centres(states) + shift
            ends = self.centres(world.heading[states * world.moves + moves]) + shift
            draw_many(self.ui.surface, starts, ends, widths[cells, moves], colour)

    def _draw_marks(self) -> None:
        """They make way for the optimal moves, which a slider turns as it makes all stale."""
        world, is_aside = self.world, bool(self.lane.arrows(true=True)) or self._has_q_numbers
        size = max(round(self.size * (0.2 if is_aside else 0.5)), 7)
        for marks in self.lane.all(Marks):
            actions, states = np.flatnonzero(marks.actions), np.flatnonzero(marks.states)
            if not (len(actions) or len(states)):
                continue
            actions = actions[~marks.states[world.heading[actions]]][:_MOST_SYMBOLS]
            ways = _DIRECTIONS[actions % world.moves]
            reach = 0.5 if marks.label == OUTDATED else 0.36
            if is_aside:
                ways, reach = ways + ways[:, ::-1] * (-0.5, 0.5), 0.41
            between = self.centres(world.dynamics.origin[actions]) + ways * (reach * self.size)
            self.ui.scatter(self.mark(marks, max(round(size * 0.75), 7 * is_aside)), between)
            centres = self.centres(states := states[:_MOST_SYMBOLS])
            is_muddy = world.toll[states] > 1
            centres[is_muddy] += _CLEAR_OF_A_NUMBER * self.size
            centres[~is_muddy] += 0.37 * self.size * is_aside
            self.ui.scatter(self.mark(marks, size), centres)

    def _agent_is_on(self, state: int) -> bool:
        return not self.window.question and self.agent_position() == self.centre(state)

    def _draw_ends(self, is_crowded: bool) -> None:
        size = max(self.size, self.ui.px(16))
        share, shift = (0.42, 0.3 * size) if is_crowded else (0.7, 0.0)
        if self._has_q_numbers:
            share, shift = 0.26, 0.36 * size
        for start in self.world.starts[:_MOST_SYMBOLS] if self.shows_start else ():
            if self.is_shown(start) and not self._agent_is_on(start):
                x, y = self.centre(start)
                flag = symbol("start", round(size * share), self.theme)
                self.ui.stamp(flag, (x - shift, y - shift))
        targets = [target for target in self.world.targets if self.is_shown(target)]
        draw_endings(self, "target", np.array(targets, int), size * 0.96)


@functools.lru_cache(maxsize=2)
def _cells(rows: range, columns: range, width: int) -> np.ndarray:
    return np.asarray(np.add.outer(np.array(rows) * width, columns)).ravel()


@functools.cache
def _hides_ink(theme: Theme) -> np.ndarray:
    """For each fill, 1 if the ink does not show on it, and else 0."""
    return np.array([theme.ink_on(colour) != theme.ink for colour in palette(theme)], int)


@functools.lru_cache(maxsize=8)
def _arrows(sizes: tuple[int, ...], theme: Theme) -> np.ndarray:
    """By ink, move and size."""
    inks = mix(theme.ink, theme.floor, 0.15), theme.panel
    images = (pointer(size, ink, turn) for ink in inks for turn in _DEGREES for size in sizes)
    return np.fromiter(images, object).reshape(2, len(_DEGREES), -1)


@functools.lru_cache(maxsize=8)
def _fence_image(
    sides: bytes, shape: tuple[int, int], size: float, pixels: tuple[int, int], colour: Colour
) -> pygame.Surface:
    """Worked out pixel by pixel, which takes as long for a million walls as for ten."""
    grid = np.frombuffer(sides, np.int8).reshape(shape)
    half = max(round(size * 0.12), 1) / 2

    def along(length: int, cells: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each pixel: the cell a little before it and after it, and whether those differ."""
        at = np.arange(length) + 0.5
        before, after = (((at + d) / size).astype(int).clip(0, cells - 1) for d in (-half, half))
        return before, after, before != after

    left, right, upright = along(pixels[0], shape[1])
    above, below, level = along(pixels[1], shape[0])
    east, south = (grid & EAST) > 0, (grid & SOUTH) > 0
    mask = np.zeros(pixels[::-1], np.uint8)
    mask[:, upright] = (east[above] | east[below])[:, left[upright]]
    crossing = south[above[level]]
    mask[level] |= crossing[:, left] | crossing[:, right]
    image = pygame.image.frombytes(mask.tobytes(), pixels, "P")
    image.set_palette([(255, 0, 255), colour])
    image.set_colorkey(0, pygame.RLEACCEL)
    return image
