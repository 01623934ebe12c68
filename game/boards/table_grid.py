"""Drawing a table whose states are the cells of a grid, as a maze."""

import math
from collections.abc import Mapping

import numpy as np
import pygame
from pygame import Rect

from engine import Table
from engine.compiled import FloatGrid
from engine.doors.insight import ActionHeat, Flow, grids, never_entered
from game.boards.action_values import Wedges, has_numbers
from game.boards.board import FOG, FOGGED_WALL, SEEN_WALL, palette
from game.boards.heat import HeatScale
from game.boards.raster import draw_many
from game.boards.table import TableBoard
from game.state.frame import LaneView, Spot
from game.state.window_state import WindowState
from game.ui.canvas import Point
from game.ui.fonts import Face
from game.ui.input import Pixel
from game.ui.theme import Colour
from game.ui.widgets import Ui

_GRID_FROM, _NUMBERS_FROM = 8, 46  # pixels and points of a cell


class GridBoard(TableBoard):
    def __init__(
        self, ui: Ui, window: WindowState, lane: LaneView, world: Table, rect: Rect
    ) -> None:
        super().__init__(ui, window, lane, world, rect)
        self.bounds = 0, 0, world.columns, -(-world.states // world.columns)
        self.view = window.camera.view(rect.inflate(-4, -4), self.bounds, ui.px(120), whole=True)
        self.size, self.points = (
            self.view.scale,
            self.view.to_pixels(grids.middles(world.columns, world.states)),
        )
        self.states = self.in_view(self.size / 2)
        self._has_numbers = self.size >= ui.px(_NUMBERS_FROM)
        self._has_q_numbers = bool(lane.first(ActionHeat)) and has_numbers(self, 4)

    def spot_at(self, at: Pixel) -> Spot | None:
        column, row = map(math.floor, self.view.to_world(at))
        state = row * self.world.columns + column
        is_there = 0 <= column < self.world.columns and 0 <= state < self.world.states
        return Spot(self.lane.index, state) if is_there and self.rect.collidepoint(at) else None

    def outline(self, state: int, colour: Colour) -> None:
        row, column = divmod(state, self.world.columns)
        cell = self._area(column, row, 1, 1)
        pygame.draw.rect(self.ui.surface, colour, cell.inflate(3, 3), self.ui.px(2))

    def anchors(self, actions: np.ndarray) -> tuple[FloatGrid, FloatGrid]:
        ways = grids.ways_of(self.world)[actions]
        reach = self.size * (0.03 if self._has_q_numbers else 0.39 if self._has_numbers else 0.25)
        return self.points[self.world.origin[actions]] + ways * reach, ways

    def badge(self, state: int, side: int) -> tuple[Point, float]:
        x, y = self.centre(state)
        if side > 0:
            return (x, y), self.size * 0.96
        shift, share = (0.36, 0.35) if self._has_q_numbers else (0.3, 0.56)
        return (x - shift * self.size, y - shift * self.size), self.size * share

    def aim_of(self, action: int) -> Point:
        x, y = (
            self.points[self.world.origin[action]] + grids.ways_of(self.world)[action] * self.size
        )
        return x, y

    def draw(self, scales: Mapping[str, HeatScale]) -> None:
        fills = self.fills(slice(None), scales)
        if not self.blind:
            fills[never := never_entered(self.world)] = FOGGED_WALL
            self.states = self.states[~never[self.states]]
        q = self.lane.first(ActionHeat)
        wedges = q and Wedges(self, q, scales[q.label])
        self._draw_cells(fills, wedges)
        self._draw_flows()
        if wedges:
            wedges.draw_numbers()
        if self._has_numbers:
            face = Face(round(min(self.size * 0.2, self.ui.px(20))))
            for state in self.states[fills[self.states] != FOG].tolist():
                if text := self.value_text(state):
                    fitting = Face(min(face.pixels, round(self.size * 0.88 / len(text))))
                    self.write(text, self.centre(state), fitting, self.ink_on(fills[state]))
        self.draw_arrows(
            self.size * (0.26 if self._has_q_numbers else 0.32 if self._has_numbers else 0.47),
            fills,
        )
        self.draw_chains(min(max(self.size * 0.11, 2), self.ui.px(6)))
        self.draw_marks()
        self.draw_ends()
        self.draw_worths()
        self.draw_scheduled()
        text = self.value_text(self.lane.state) if self._has_numbers else ""
        self.draw_agent(self.size * (0.26 if self._has_q_numbers else 0.6), text=text)

    def _area(self, left: float, top: float, width: int, height: int) -> Rect:
        corners = self.view.to_pixels([(left, top), (left + width, top + height)]).round()
        return Rect(corners[0].tolist(), np.maximum(corners[1] - corners[0], 1).tolist())

    def _draw_cells(self, fills: np.ndarray, wedges: Wedges | None) -> None:
        ui, (_, _, width, height) = self.ui, map(int, self.bounds)
        cells = np.pad(fills, (0, width * height - len(fills)), constant_values=SEEN_WALL)
        (left, top), (right, bottom) = map(
            self.view.to_world, (self.rect.topleft, self.rect.bottomright)
        )
        left, top = max(int(left), 0), max(int(top), 0)
        shown = cells.reshape(height, width)[top : math.ceil(bottom), left : math.ceil(right)].T
        if not shown.size:
            return
        area = self._area(left, top, *shown.shape)
        image = pygame.surfarray.make_surface(np.array(palette(self.theme), np.uint8)[shown])
        ui.surface.blit(pygame.transform.scale(image, area.size), area)
        if wedges:
            wedges.draw_colours()
        if self.size >= _GRID_FROM:
            for column in range(1, len(shown)):
                ui.fill(
                    (round(area.x + column * self.size), area.y, 1, area.height), self.theme.grid
                )
            for row in range(1, shown.shape[1]):
                ui.fill((area.x, round(area.y + row * self.size), area.width, 1), self.theme.grid)
        rim = self._area(0, 0, width, height).inflate(4, 4).clip(self.rect.inflate(8, 8))
        pygame.draw.rect(ui.surface, self.theme.wall, rim, 2)

    def _draw_flows(self) -> None:
        for flow in self.lane.all(Flow):
            widths = np.sqrt(flow.crossings / max(flow.crossings.max(), 1)) * self.size * 0.3
            actions = self.actions_in_view(widths >= 0.8)
            starts = self.points[self.world.origin[actions]]
            ends = starts + grids.ways_of(self.world)[actions] * self.size / 2
            colour = self.theme.muted if flow.predicted else self.colour
            draw_many(self.ui.surface, starts, ends, widths[actions], colour)
