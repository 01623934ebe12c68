"""Drawing a maze, or a table that has a grid. A cell is 1 wide."""

import numpy as np

from engine.agents.insight import ActionHeat, Arrows, Flow, Heat, Regions
from engine.compiled import NONE, FloatGrid
from engine.experiments.reports.boards import grids
from engine.experiments.reports.boards.drawing import SMALLEST_TYPE, Drawing
from engine.experiments.reports.boards.layers import never_entered, painted, signed
from engine.experiments.reports.boards.pen import Pen, boxes, mix
from engine.experiments.reports.boards.picture import Picture
from engine.readable import number
from engine.worlds.maze import EAST, SOUTH, Maze
from engine.worlds.table import Table
from engine.worlds.world import FREE, WALL

# Points of a cell, from which each detail is drawn.
_DETAIL_FROM, _NUMBERS_FROM, _Q_NUMBERS_FROM = 4, 26, 8  # the last is for each wedge


class Cells(Drawing):
    world: Maze | Table

    def __init__(self, pen: Pen, picture: Picture, shape: tuple[int, int]) -> None:
        super().__init__(pen, picture)
        self._shape, self._cell = shape, 1 / pen.point
        self.points, self.size = grids.middles(shape[0], self.world.states), 1.0

    def ways(self, actions: np.ndarray) -> FloatGrid:
        if isinstance(self.world, Maze):
            return np.asarray(grids.DIRECTIONS[actions % self.world.moves])
        return np.asarray(grids.ways_of(self.world)[actions])

    def draw(self) -> None:
        pen, picture, is_detailed = self.pen, self.picture, self._cell >= _DETAIL_FROM
        fills, heat, q = self._ground(), picture.first(Heat), picture.first(ActionHeat)
        wedges = np.full((self.world.states, 4), np.nan)
        if q:
            wedges = grids.by_wedge(self.world, q.values, q.is_cost)
            wedges = np.where(self.can_move[:, None], wedges, np.nan)
            best = (np.fmin if q.is_cost else np.fmax).reduce(wedges, axis=1)
            if not is_detailed:
                fills[~np.isnan(best)] = self.shades(best[~np.isnan(best)])
        self._draw_fills(fills)
        if q and is_detailed:
            self._draw_wedges(wedges)
            fills[~np.isnan(best)] = self.shades(best[~np.isnan(best)])  # which its arrow lies on
        self._draw_lines()
        has_numbers = bool(heat) and self._cell >= _NUMBERS_FROM
        has_q_numbers = bool(q) and self._cell >= _Q_NUMBERS_FROM * wedges.shape[1]
        is_crowded = bool(q or has_numbers or picture.all(Arrows))
        if is_detailed:
            self._draw_layers(is_crowded)
            self._draw_flows()
        reach, size = (
            (0.03, 0.16) if has_q_numbers else (0.39, 0.25) if has_numbers else (0.24, 0.4)
        )
        self.draw_arrows(reach, size, fills)
        self.draw_chains(max(min(0.11, 5 * pen.point), 1.2 * pen.point))
        texts = self._draw_numbers(heat, fills) if heat and has_numbers else {}
        if q and has_q_numbers:
            self._draw_q_numbers(wedges, wedges == best[:, None])
        if is_detailed:
            self.draw_marks(0.42, 0.22 if is_crowded else 0.4, 0.37 * is_crowded)
        self._draw_ends(0.26 if has_q_numbers else 0.42 if is_crowded else 0.7)
        if self._cell >= _NUMBERS_FROM / 2:
            self._draw_amounts(is_crowded)
        self.draw_agent(
            0.26 if has_q_numbers else 0.74,
            text=texts.get(NONE if picture.state is None else picture.state, ""),
        )

    def _ground(self) -> FloatGrid:
        world, theme, fills = self.world, self.theme, self.fills()
        if isinstance(world, Table):
            fills[never_entered(world)] = mix(theme["wall"], theme["fog"], 0.45)
            return fills
        heat = self.picture.first(Heat)
        is_plain = np.isnan(heat.values) if heat else np.ones(world.states, np.bool_)
        mud = is_plain & (world.toll > 1)
        fills[mud] = mix(theme["floor"], theme["mud"], 0.15 + world.toll[mud, None] / 20)
        for layer, share in ("wind", 0.1), ("ice", 0.3):
            states = painted(world, layer).states
            fills[states[is_plain[states]]] = mix(
                fills[states[is_plain[states]]], theme[layer], share
            )
        fills[world.surface == WALL] = theme["wall"]
        if self._cell < _DETAIL_FROM:
            fills[self.traps] = theme["trap"]
        return fills

    def _draw_fills(self, fills: FloatGrid) -> None:
        """Neighbours in a row that are alike make one rectangle."""
        self.pen.fill(boxes((0, 0), self._shape), self.theme["wall"])
        is_first = self.points[:, 0] < 1
        is_first[1:] |= (fills[1:] != fills[:-1]).any(axis=1)
        firsts = np.flatnonzero(is_first)
        sizes = np.column_stack([np.diff(firsts, append=len(fills)), np.ones(len(firsts))])
        self.pen.tile(boxes(self.points[firsts] - 0.5, sizes), fills[firsts])

    def _draw_wedges(self, values: FloatGrid) -> None:
        cells, moves = np.nonzero(~np.isnan(values))
        shapes = self.points[cells, None] + grids.wedges(values.shape[1])[moves]
        self.pen.tile(shapes, self.shades(values[cells, moves]))
        self.pen.lines(shapes[:, :2], self.theme["grid"], min(0.9 * self.pen.point, 0.03))

    def _draw_lines(self) -> None:
        pen, world, (width, height) = self.pen, self.world, self._shape
        if self._cell >= _DETAIL_FROM:
            grid = [[(x, 0), (x, height)] for x in range(1, width)]
            grid += [[(0, y), (width, y)] for y in range(1, height)]
            pen.lines(grid, self.theme["grid"], min(0.75 * pen.point, 0.06))
        if isinstance(world, Maze):
            for side, along in (EAST, (0, -1)), (SOUTH, (-1, 0)):
                corners = self.points[world.fences & side > 0] + 0.5
                pen.lines(np.stack([corners, corners + along], 1), self.theme["wall"], 0.12)
        rim = boxes((0, 0), self._shape)[0]
        pen.lines([[*rim, rim[0]]], self.theme["wall"], 1.5 * pen.point)

    def _draw_layers(self, is_crowded: bool) -> None:
        pen, world, theme, points = self.pen, self.world, self.theme, self.points
        if (regions := self.picture.first(Regions)) and len(regions.labels) > 2:
            pen.symbols("envelope", points[regions.region == 2], 0.5)
        if not isinstance(world, Maze):
            return
        states, winds = painted(world, "wind")
        strengths, faint = (
            np.abs(winds).max(axis=1).clip(max=3),
            mix(theme["floor"], theme["wind"], 0.6),
        )
        for strength in 1, 2, 3:
            own = strengths == strength
            pen.icons(f"wind {strength}", points[states[own]], 1, faint, winds[own], 0.6)
        pen.symbols("ice", points[painted(world, "ice").states] + (-0.32, 0.32), 0.3)
        for state, (column, row, _) in zip(*painted(world, "portals"), strict=True):
            ends = points[[state, world.state((int(column), int(row)))]]
            for name, at in zip(("portal rim", "exit"), ends, strict=True):
                pen.icons(name, at, 0.94, theme["portal"], weight=1)
            if len(path := grids.leap(ends, 1)) > 1:
                pen.lines([path], theme["portal"], 0.035)
                pen.icons("arrow", path[-1], 0.25, theme["portal"], path[-1] - path[-2])
        if self._cell >= _NUMBERS_FROM / 2:
            mud, ink = (
                np.flatnonzero((world.toll > 1) & self.can_move),
                mix(theme["mud"], theme["ink"], 0.6),
            )
            shift, size = (0.33, 0.24) if is_crowded else (0, 0.4)
            pen.write(
                (str(world.toll[each]), points[each] + shift, size, True, ink) for each in mud
            )

    def _draw_flows(self) -> None:
        flows = self.picture.all(Flow)
        for flow in flows:
            widest = 0.4 / len(flows)
            widths = np.sqrt(flow.crossings / max(flow.crossings.max(), 1)) * widest
            actions = np.flatnonzero(widths >= 0.02)
            shift = widest / 2 * (1 if flow.predicted else -1) * (len(flows) > 1)
            starts = self.points[self.origin[actions]] + shift
            ends = self.points[self.world.heading[actions]] + shift
            if isinstance(self.world, Table):
                ends = starts + self.ways(actions) / 2
            colour = self.theme["muted"] if flow.predicted else self.colour
            self.pen.ribbons(starts, ends, widths[actions], colour)

    def _draw_numbers(self, heat: Heat, fills: FloatGrid) -> dict[int, str]:
        pen, room = self.pen, 0.52 if self.picture.all(Arrows) else 0.86
        cells = np.flatnonzero(~np.isnan(heat.values) & (self.world.surface == FREE)).tolist()
        texts = {cell: number(heat.values[cell], 3 if self._cell >= 70 else 2) for cell in cells}
        size = min([0.22, *(room / pen.width(text, 1) for text in texts.values())])
        size = max(size, 0.12)
        pen.write(
            (
                text,
                self.points[at],
                min(size, room / pen.width(text, 1)),
                False,
                pen.ink_on(fills[at]),
            )
            for at, text in texts.items()
        )
        return texts

    def _draw_q_numbers(self, values: FloatGrid, is_best: np.ndarray) -> None:
        pen, count, words = self.pen, values.shape[1], []
        cells, moves = np.nonzero(~np.isnan(values))
        is_bold = is_best & ~is_best.all(axis=1, keepdims=True)
        places, rooms = grids.number_places(count), grids.number_rooms(count)
        for cell, move, shade in zip(cells, moves, self.shades(values[cells, moves]), strict=True):
            bold = bool(is_bold[cell, move])
            for text in grids.spellings(values[cell, move]):
                size = min(0.48 / count, rooms[move] / pen.width(text, 1, bold))
                if size >= max(0.36 / count, SMALLEST_TYPE * pen.point):
                    words.append(
                        (text, self.points[cell] + places[move], size, bold, pen.ink_on(shade))
                    )
                    break
        pen.write(words)

    def _draw_ends(self, flag: float) -> None:
        pen, least = self.pen, 12 * self.pen.point
        starts = [state for state in self.world.starts if state != self.picture.state]
        pen.symbols(
            "start",
            self.points[starts] - (0.49 - flag / 2) * (flag < 0.5),
            max(flag, least * 0.7 * (least > 1)),
        )
        has_numbers = self._cell >= _NUMBERS_FROM / 2
        worthy = painted(self.world, "worth").states if has_numbers else self.traps[:0]
        traps = self.traps if self._cell >= _DETAIL_FROM else self.traps[:0]
        for name, states, size in ("trap", traps, 0.72), ("target", self.targets, max(0.96, least)):
            has_worth = np.isin(states, worthy)
            pen.symbols(name, self.points[states[~has_worth]], size)
            pen.symbols(name, self.points[states[has_worth]] - (0, 0.13), size * 0.76)

    def _draw_amounts(self, is_crowded: bool) -> None:
        pen, theme, world = self.pen, self.theme, self.world

        def tag(state: int, value: float, corner: tuple[int, int], *colours: FloatGrid) -> None:
            size = min(0.17, 0.7 / pen.width(text := signed(value), 1))
            shift = (0.48 - pen.tag_size(text, size) / 2) * corner
            pen.tag(text, self.points[state] + shift, size, *colours)

        is_taken = np.isin(np.arange(world.states), [*world.starts, *self.targets, *self.traps])
        for state, (reward,) in zip(*painted(world, "rewards"), strict=True):
            corner = (1, -1) if is_crowded or is_taken[state] else (0, 0)
            tag(state, reward, corner, theme["good" if reward > 0 else "bad"])
        for state, (*_, reward) in zip(*painted(world, "portals"), strict=True):
            if reward != world.rules.step_reward:
                tag(state, reward, (1, -1), theme["portal"])
        for state, (worth,) in zip(*painted(world, "worth"), strict=True):
            tag(state, worth, (0, 1), theme["panel"], theme["ink"])
