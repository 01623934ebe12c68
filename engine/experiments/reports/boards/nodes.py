"""Drawing a graph, or a table as a diagram, in the units of its positions."""

import math
from collections.abc import Iterable

import numpy as np

from engine.agents.insight import ActionHeat, Flow, Heat, Regions
from engine.compiled import FloatGrid
from engine.experiments.reports.boards.branches import (
    Move,
    at_distance,
    moves_of,
    name_of_move,
    reward_text,
    short_name,
)
from engine.experiments.reports.boards.drawing import SMALLEST_TYPE, Drawing
from engine.experiments.reports.boards.layers import own_noises, painted, percent, signed
from engine.experiments.reports.boards.pen import Colour, Pen, mix, unit
from engine.experiments.reports.boards.picture import Picture
from engine.experiments.reports.boards.survey import survey
from engine.readable import number
from engine.worlds.graph import Graph
from engine.worlds.table import Table
from engine.worlds.world import REMOVED, WALL

_MOST_LABELLED = 500  # edges or branches
_ALONG = np.array([0, -1, 1, -2, 2, -3, 3])  # the places that a label tries, from the best one


def extent(world: Graph | Table) -> tuple[FloatGrid, FloatGrid]:
    """The top left corner of all that is drawn, and its size."""
    points = world.positions[world.surface != REMOVED]
    spacing = survey(points)[1]
    curves = [each for move in _moves(world, spacing) for each in (move.stem, *move.curves)]
    low, high = points.min(0) - 0.45 * spacing, points.max(0) + 0.45 * spacing
    points = np.vstack(
        [low, high, *(each + by * spacing for each in curves for by in (-0.15, 0.15))]
    )
    return points.min(0), np.ptp(points, axis=0)


class Nodes(Drawing):
    world: Graph | Table

    def __init__(self, pen: Pen, picture: Picture) -> None:
        super().__init__(pen, picture)
        self.points, self._nodes = (
            self.world.positions,
            np.flatnonzero(self.world.surface != REMOVED),
        )
        spacing = survey(self.points[self._nodes])[1]
        self._moves = _moves(self.world, spacing)
        self._move_of = {action: move for move in self._moves for action in move.actions}
        self.size = max(
            min((0.28 if self._moves else 0.42) * spacing, 34 * pen.point), 1.5 * pen.point
        )
        self._type = min(self.size * (0.26 if self._moves else 0.36), 11 * pen.point)
        self._taken = np.hstack(
            [self.points[self._nodes], np.full((len(self._nodes), 2), self.size)]
        )

    def ways(self, actions: np.ndarray) -> FloatGrid:
        starts = self.points[self.origin[actions]]
        ways = self.points[self.world.heading[actions]] - starts
        for index, action in enumerate(actions.tolist() if self._moves else ()):
            if move := self._move_of.get(action):
                ways[index] = at_distance(move.stem, self.size * 0.72)[0] - starts[index]
        return unit(ways)

    def draw(self) -> None:
        pen, size = self.pen, self.size
        lines = self._draw_curves() if self._moves else self._draw_edges()
        self.draw_chains(max(size * 0.12, 1.2 * pen.point))
        fills = self._draw_nodes()
        self.draw_arrows(size * 0.74, size * (0.4 if self._moves else 0.55))
        self._draw_signs()
        if self._type >= SMALLEST_TYPE * pen.point and (
            self._moves or 0 < len(lines) <= _MOST_LABELLED
        ):
            self._label_nodes(fills)
            self._label_action_values()
            if isinstance(self.world, Table):
                self._label_moves(self.world)
            else:
                self._label_edges(self.world, lines)
        self.draw_marks(size * 0.85, size * 0.44, size * 0.42)
        self.draw_agent(size * 0.56, np.array([-0.42, 0.42]) * size)

    def _draw_edges(self) -> FloatGrid:
        """Return the ends of each edge of a graph."""
        world, pen, size = self.world, self.pen, self.size
        width = min(max(size / 18, 0.3 * pen.point), 1.3 * pen.point)
        if isinstance(world, Table):
            pairs = np.column_stack([world.origin[world.branches.action], world.branches.successor])
            pen.lines(self.points[np.unique(pairs, axis=0)], self.theme["edge"], width)
            return np.empty((0, 2, 2))
        lines = self.points[np.column_stack([world.tails, world.heads])]
        ways = unit(lines[:, 1] - lines[:, 0])
        aside = ways[:, ::-1] * (-1, 1)
        lines += aside[:, None] * size * 0.17 * world.directed  # so that a pair does not overprint
        pen.lines(lines[world.live], self.theme["edge"], width)
        flows = self.picture.all(Flow)
        by_edge = [np.bincount(world.edge_of, flow.crossings, len(lines)) for flow in flows]
        most = max([1.0, *(each.max(initial=0) for each in by_edge)])
        for flow, crossings in zip(flows, by_edge, strict=True):
            widest = max(size * (0.24 if world.directed else 0.44), 4 * pen.point)
            widths = (crossings / most) ** 0.75 * widest / math.sqrt(len(flows))
            shift = aside * widths[:, None] / 2 * (1 if flow.predicted else -1) * (len(flows) > 1)
            used = world.live & (widths > 0.2 * pen.point)
            starts, ends = ((lines[:, end] + shift)[used] for end in (0, 1))
            pen.ribbons(
                starts, ends, widths[used], self.theme["muted"] if flow.predicted else self.colour
            )
        if world.directed and size >= 6 * pen.point:
            tips = lines[:, 1] - ways * size * 0.62
            pen.icons("arrow", tips[world.live], size * 0.42, self.theme["muted"], ways[world.live])
        return np.asarray(lines)

    def _draw_curves(self) -> FloatGrid:
        pen, size, moves, theme = self.pen, self.size, self._moves, self.theme
        ink, width = mix(theme["edge"], theme["muted"], 0.5), min(size / 22, 1.3 * pen.point)
        pen.lines([curve for move in moves for curve in move.curves], theme["edge"], width)
        pen.lines([move.stem for move in moves], ink, width)
        for flow in self.picture.all(Flow):
            widths = (flow.crossings / max(flow.crossings.max(), 1)) ** 0.75 * size * 0.2
            colour = theme["muted"] if flow.predicted else mix(theme["panel"], self.colour, 0.55)
            for move in (move for move in moves if widths[move.actions].max() > width):
                pen.lines([move.stem], colour, widths[move.actions].max())
        ends = [at_distance(c[::-1], size * 0.6) for m in moves for c in m.curves or [m.stem]]
        pen.icons("arrow", [tip for tip, _ in ends], size * 0.34, ink, [-way for _, way in ends])
        dots = np.array([move.stem[-1] for move in moves if move.curves]).reshape(-1, 2)
        pen.discs(dots, size * 0.2, theme["ink"])
        self._cover(dots, size * 0.2)
        return np.empty((0, 2, 2))

    def _draw_nodes(self) -> FloatGrid:
        pen, fills, nodes = self.pen, self.fills(), self._nodes
        fills[self.world.surface == WALL] = self.theme["wall"]
        pen.discs(self.points[nodes], self.size, self.theme["muted"])
        for fill in np.unique(fills[nodes], axis=0):
            pen.discs(
                self.points[nodes[(fills[nodes] == fill).all(axis=1)]], self.size * 0.92, fill
            )
        if regions := self.picture.first(Regions):
            pen.symbols("envelope", self.points[regions.region == 2], self.size * 1.05)
        return fills

    def _draw_signs(self) -> None:
        pen, reach = self.pen, self.size * 0.56
        size = max(self.size * 0.72, 10 * pen.point)
        starts = self.points[self.world.starts] - reach
        size_of_flag = size if len(starts) == 1 else self.size * 0.72
        pen.discs(starts, size_of_flag, self.theme["ink"])
        pen.discs(starts, size_of_flag * 0.84, self.theme["panel"])
        for name, centres, own in (
            ("start", starts, size_of_flag * 0.6),
            ("trap", self.points[self.traps] + reach * 0.75, self.size * 0.56),
            ("ice", self.points[painted(self.world, "ice").states] + (reach, -reach), size),
            ("target", self.points[self.targets] + (reach, -reach), size * 1.15),
        ):
            pen.symbols(name, centres, own)
            self._cover(centres, own)

    def _label_nodes(self, fills: FloatGrid) -> None:
        pen, theme, heat = self.pen, self.theme, self.picture.first(Heat)
        for state in self._nodes.tolist():
            name = short_name(self.world, state)[:30]
            size = min(0.42, 0.78 / pen.width(name, 1, True)) * self.size
            is_inside = size >= 0.75 * self._type
            if is_inside:
                pen.write([(name, self.points[state], size, True, pen.ink_on(fills[state]))])
            words = [] if is_inside else [name]
            if heat and not math.isnan(heat.values[state]):
                words.append(number(heat.values[state], 2))
            self._beside(self.points[state], self.size, " · ".join(words), theme["panel"])
        for layer in "worth", "rewards":
            for state, (value,) in zip(*painted(self.world, layer), strict=True):
                paid = [theme["good" if value > 0 else "bad"]]
                colours = [theme["panel"], theme["ink"]] if layer == "worth" else paid
                self._beside(self.points[state], self.size, signed(value), *colours)

    def _label_action_values(self) -> None:
        if not (q := self.picture.first(ActionHeat)):
            return
        actions = np.flatnonzero(
            ~np.isnan(q.values) & self.world.dynamics.present & self.can_move[self.origin]
        )
        if self._moves:
            actions = np.intersect1d(actions, [move.actions[0] for move in self._moves])
        for action, way, shade in zip(
            actions, self.ways(actions), self.shades(q.values[actions]), strict=True
        ):
            text, start = number(q.values[action], 2), self.points[self.origin[action]]
            least = self.size * 0.95 + np.abs(way) @ self.pen.tag_size(text, self._type) / 2
            if not self._label(
                text, start + np.outer(least + np.arange(8) * self._type / 2, way), shade
            ):
                self.pen.discs(start + way * self.size * 0.62, self.size * 0.3, shade)

    def _label_edges(self, graph: Graph, lines: FloatGrid) -> None:
        noises, shares = own_noises(graph), (0.36 if graph.directed else 0.5) + _ALONG * 0.08
        for edge in np.flatnonzero(graph.live).tolist():
            spread = f" ± {number(noises[edge])}" if noises.get(edge) else ""
            places = lines[edge, 0] + np.outer(shares, lines[edge, 1] - lines[edge, 0])
            self._label(
                number(graph.costs[edge], 4) + spread,
                places,
                self.theme["panel"],
                self.theme["edge"],
            )

    def _label_moves(self, table: Table) -> None:
        along, paper = 12 + 2 * _ALONG, self.theme["panel"]
        for move in self._moves:
            paid = "" if move.curves else reward_text(move.branches[0])
            text = f"{name_of_move(table, move)[:30]} {paid}"
            if move.curves:
                self._beside(move.stem[-1], self.size * 0.2, text, paper, self.theme["edge"])
            else:
                self._label(text, move.stem[along], paper, self.theme["edge"])
        for move in self._moves:
            for branch, curve in zip(move.branches, move.curves, strict=False):
                self._label(f"{percent(branch.chance)} {reward_text(branch)}", curve[along], paper)

    def _beside(self, point: FloatGrid, size: float, text: str, *colours: Colour) -> None:
        if text:
            ways = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)])
            reach = (size + self.pen.tag_size(text, self._type)) * 0.53
            self._label(text, point + ways * reach, *colours)

    def _label(self, text: str, places: Iterable[FloatGrid], *colours: Colour) -> bool:
        """At the first place that is free. Return whether there was one."""
        box = self.pen.tag_size(text, self._type)
        for at in places:
            if not (np.abs(self._taken[:, :2] - at) < (self._taken[:, 2:] + box) / 2).all(1).any():
                self.pen.tag(text, at, self._type, *colours)
                self._taken = np.vstack([self._taken, [*at, *box]])
                return True
        return False

    def _cover(self, centres: FloatGrid, size: float) -> None:
        self._taken = np.vstack([self._taken, np.hstack([centres, np.full_like(centres, size)])])


def _moves(world: Graph | Table, spacing: float) -> list[Move]:
    """The curves of a table that is small enough for them."""
    if isinstance(world, Graph) or len(world.branches.action) > _MOST_LABELLED:
        return []
    return [move for state in range(world.states) for move in moves_of(world, state, spacing)]
