"""What the maze's board and the graph's have in common."""

import functools
import math
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Generic, TypeVar

import numpy as np
import pygame
from pygame import Rect

from engine import InputError, Maze, World
from engine.compiled import FloatGrid
from engine.doors.insight import (
    OUTDATED,
    TRUE_ROUTE,
    Chain,
    Fog,
    Heat,
    Marks,
    Regions,
    heat_colours,
)
from engine.doors.window import LAYERS, MOVES, PIT, is_due, split_row
from game.boards.heat import HeatScale
from game.boards.raster import draw_many
from game.boards.symbols import best_pointer, pointer, symbol, token
from game.state.camera import Bounds, View
from game.state.frame import LaneView, Spot
from game.state.window_state import WindowState
from game.ui.canvas import Point
from game.ui.fonts import Face, rendered
from game.ui.icons import icon
from game.ui.input import Pixel
from game.ui.theme import Colour, Theme, mix
from game.ui.widgets import Ui

Layout = TypeVar("Layout", bound=World)
GLIDE = 0.16  # seconds that a slow move takes
_GLIDES_UP_TO = 20  # steps a second
_ROOM_ON_A_DISC = 0.72  # of its width, inside the rim
_QUARTERS = np.arange(4).reshape(4, 1, 1) / 4

# A state's fill is an index into `Board.palette`.
FLOOR, FOG, SEEN_WALL, FOGGED_WALL, REGION, MUD, HEAT = 0, 1, 2, 3, 4, 8, 20


class Board(ABC, Generic[Layout]):
    """One agent's world in one drawing."""

    view: View
    bounds: Bounds
    size: float  # of a state, in pixels

    def __init__(
        self, ui: Ui, window: WindowState, lane: LaneView, world: Layout, rect: Rect
    ) -> None:
        self.ui, self.window, self.lane, self.world, self.rect = ui, window, lane, world, rect
        self.theme, self.colour = ui.theme, ui.theme.lane(lane.index)
        fog = lane.first(Fog)
        self.hidden = fog.hidden if fog else None
        self.blind = fog is not None and lane.tried is not None  # the fog hides all
        self.shows_start = not window.question or window.question.missing != "start"

    @abstractmethod
    def draw(self, scales: Mapping[str, HeatScale]) -> None: ...

    @abstractmethod
    def centres(self, states: Sequence[int] | np.ndarray) -> FloatGrid: ...

    @abstractmethod
    def spot_at(self, at: Pixel) -> Spot | None: ...

    @abstractmethod
    def outline(self, state: int, colour: Colour) -> None: ...

    def centre(self, state: int) -> Point:
        x, y = self.centres([state])[0].tolist()
        return x, y

    def state_at(self, at: Pixel) -> int | None:
        return spot.state if (spot := self.spot_at(at)) else None

    def shares_at(self, at: Point) -> Point:
        (x, y), (left, top, width, height) = self.view.to_world(at), self.bounds
        return (x - left) / width, (y - top) / height

    def is_shown(self, state: int) -> bool:
        return not (self.blind and self.hidden is not None and self.hidden[state])

    def fills(self, states: np.ndarray | slice, scales: Mapping[str, HeatScale]) -> np.ndarray:
        """The fill of these states, by what the agent has seen and thinks of them."""
        fills = np.zeros(len(self.world.ground[states]), np.uint8)
        if self.hidden is not None:
            fills[self.hidden[states]] = FOG
        if regions := self.lane.first(Regions):
            region = regions.region[states]
            np.copyto(fills, REGION + region.view(np.uint8), where=region >= 0)
        if heat := self.lane.first(Heat):
            values = heat.values[states]
            np.copyto(fills, HEAT + scales[heat.label].shades(values), where=~np.isnan(values))
        return fills

    def draw_chains(self, width: float) -> None:
        for chain in self.lane.all(Chain):
            if len(chain.actions) == 0 or (self.blind and chain.label == TRUE_ROUTE):
                continue
            actions = np.asarray(chain.actions)
            first = self.world.dynamics.origin[actions[:1]]
            points = self.centres(np.concatenate([first, self.world.heading[actions]]))
            colour = self.theme.muted if chain.label == TRUE_ROUTE else self.colour
            if chain.label == TRUE_ROUTE and self.size >= 9:  # dotted
                dots = (points[:-1] + _QUARTERS * (points[1:] - points[:-1])).reshape(-1, 2)
                self.ui.scatter(icon("disc", max(round(width), 2), colour), dots)
                continue
            cap = unit(points[1:] - points[:-1]) * width / 2  # so that corners are filled
            widths = np.full(len(actions), width)
            draw_many(self.ui.surface, points[:-1] - cap, points[1:], widths, colour)
            across, down = cap[-1].tolist()
            head = pointer(round(width * 5), colour, math.degrees(math.atan2(down, across)))
            self.ui.stamp(head, points[-1].tolist())

    def stamp_best_moves(self, tips: FloatGrid, ways: FloatGrid, size: float) -> None:
        """The agent's own arrows go on top, so that they lie inside these where it is right."""
        turns = np.rint(np.degrees(np.arctan2(ways[:, 1], ways[:, 0])) / 5).astype(int) * 5
        for turn in np.unique(turns).tolist():
            self.ui.scatter(best_pointer(round(size), self.theme, turn), tips[turns == turn])

    def mark(self, marks: Marks, size: int) -> pygame.Surface:
        return mark_image(marks, size, self.theme)

    def agent_position(self) -> Point:
        """On its way from the state before, while a slow move lasts."""
        window, step = self.window, self.lane.step
        here = self.centre(self.lane.state)
        seconds = min(GLIDE, 1 / window.worker.speed) if window.worker.playing else GLIDE
        elapsed = time.monotonic() - window.stepped_at
        share = elapsed / seconds if seconds * _GLIDES_UP_TO >= 1 else 1
        if step is None or share >= 1:
            return here
        eased = share * (2 - share)
        if (route := self.route_of_step()) is not None:
            at = eased * (len(route) - 1)
            x, y = (float(np.interp(at, range(len(route)), along)) for along in route.T)
            return x, y
        world, start = self.lane.stepped_in, pygame.Vector2(self.centre(step.state))
        end, aim = self.centre(step.next_state), self.aim_of(step.action)
        if world.trap_restarts and world.surface[world.heading[step.action]] == PIT:
            end = end if step.slipped else aim  # it falls in before it is sent back
        if end == self.centre(step.state):  # a bump: out and back
            x, y = start.lerp(aim, 0.25 * (1 - abs(2 * share - 1)))
        elif missed := self.missed():  # it sets out as it meant to, and veers off
            bend = start.lerp(missed, 0.6)
            x, y = start.lerp(bend, eased).lerp(bend.lerp(end, eased), eased)
        else:
            x, y = start.lerp(end, eased)
        return x, y

    def route_of_step(self) -> FloatGrid | None:
        """The points by which the last step went, if it is not drawn straight."""
        return None

    def aim_of(self, action: int) -> Point:
        """Where a move of the last step's world points, whatever is in the way."""
        world = self.lane.stepped_in
        if isinstance(world, Maze):  # it may point out of the maze
            x, y = self.centre(action // world.moves)
            across, down = [*MOVES.values()][action % world.moves]
            return x + across * self.size, y + down * self.size
        return self.centre(world.heading[action])

    def missed(self) -> Point | None:
        """Where the last step would have gone, if it slipped."""
        step, world = self.lane.step, self.lane.stepped_in
        if step is None or not self.lane.shows_slip:
            return None
        aim = world.dynamics.aim[step.action]
        is_plain = aim == step.state or self.blind or world.trap_restarts
        return self.aim_of(step.action) if is_plain else self.centre(aim)

    def ink_on(self, fill: int) -> Colour:
        return self.theme.ink_on(palette(self.theme)[fill])

    def draw_agent(self, size: float, shift: Point = (0, 0), text: str = "") -> None:
        """It bears its number, or else the `text` that it would hide."""
        if self.window.question:
            return
        label = str(self.lane.index + 1) if len(self.window.frame.lanes) > 1 and not text else ""
        image = token(max(round(size), self.ui.px(11)), self.colour, self.theme.panel, label)
        x, y = self.agent_position()
        self.ui.stamp(image, (x + shift[0], y + shift[1]))
        if text:
            face = Face(min(round(size * 0.28), self.ui.px(20)), True)
            while face.pixels > 1 and self.ui.width(text, face) > size * _ROOM_ON_A_DISC:
                face = Face(face.pixels - 1, True)
            self.write(text, (x + shift[0], y + shift[1]), face, self.theme.panel)

    def ring(self, state: int, size: float, colour: Colour) -> None:
        self.ui.stamp(icon("ring", max(round(size), 8), colour, 0, 1.6), self.centre(state))

    def draw_scheduled(self) -> None:
        """A clock wherever a change is still to come."""
        world, size = self.world, max(round(min(self.size * 0.7, self.ui.px(22))), 6)
        frame = self.window.frame
        for change in (change for changes in frame.scheduled.values() for change in changes):
            if is_due(change, frame.clock, self.lane.history.episodes):
                continue
            places = [*change.wall, *change.trap, *change.clear, *(change.targets or ())]
            places += [*change.remove, *((column, row) for column, row, _ in change.mud)]
            places += change.starts or ([] if change.start is None else [change.start])
            places += [split_row(name, row)[0] for name in LAYERS for row in getattr(change, name)]
            pairs = [*change.cut, *change.join, *(edge[:2] for edge in change.uncertain)]
            try:
                centres = self.centres(world.numbers(places[:2000]))
                between = [self.centres(world.numbers(pair)).mean(0) for pair in pairs[:200]]
            except InputError:  # it names a node that is not there yet
                continue
            centres = np.vstack([centres, *between])
            dial = mix(self.theme.panel, self.theme.accent, 0.15)
            self.ui.scatter(icon("disc", size, dial), centres)
            self.ui.scatter(icon("clock", size, self.theme.accent), centres)

    def write(self, text: str, centre: Point, face: Face, colour: Colour) -> None:
        self.ui.stamp(rendered(text, face, colour), (centre[0] + 0.5, centre[1]))


def unit(vectors: FloatGrid) -> FloatGrid:
    return np.asarray(vectors / np.maximum(np.hypot(*vectors.T), 1e-9)[:, None])


def mark_image(marks: Marks, size: int, theme: Theme) -> pygame.Surface:
    if marks.label == OUTDATED:
        return symbol("stale", size, theme)
    if marks.ruled_out:
        return icon("close", size, theme.ink, 0, 3.2)
    return icon("disc", max(round(size * 0.6), 4), mix(theme.accent, theme.ink, 0.2))


@functools.cache
def palette(theme: Theme) -> list[Colour]:
    ramps = heat_colours(theme.floor, theme.heat_strength).astype(int).tolist()
    colours = [theme.floor] * HEAT + [(red, green, blue) for red, green, blue in ramps]
    colours[FOG], colours[SEEN_WALL] = theme.fog, theme.wall
    colours[FOGGED_WALL] = mix(theme.wall, theme.fog, 0.45)
    colours[REGION : REGION + 3] = theme.regions
    colours[MUD : MUD + 10] = [mix(theme.floor, theme.mud, 0.15 + cost / 20) for cost in range(10)]
    return colours


@functools.lru_cache(maxsize=4)
def mapped(theme: Theme, masks: tuple[int, ...]) -> np.ndarray:
    """The palette as the pixels of a surface with these colour masks."""
    weights = np.array([mask & -mask for mask in masks], np.uint32)
    return np.asarray(np.array(palette(theme), np.uint32) @ weights)
