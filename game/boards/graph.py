"""Drawing a graph, with as much detail as the room between its nodes allows."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from pygame import Rect

from engine import Graph
from engine.compiled import FloatGrid
from engine.doors.insight import (
    OUTDATED,
    ActionHeat,
    Flow,
    Heat,
    Marks,
    Regions,
    own_noises,
    signed,
)
from engine.doors.window import FREE, PIT, REMOVED, WALL, number
from game.boards.action_values import draw_move_labels
from game.boards.board import FLOOR, FOG, HEAT, SEEN_WALL, Board, palette, unit
from game.boards.heat import HeatScale
from game.boards.labels import Edges, LabelRoom
from game.boards.layers import shown
from game.boards.raster import draw_many
from game.boards.symbols import amount, gem, node, pointer, symbol, tag, token
from game.state.camera import Camera
from game.state.frame import LaneView, Spot
from game.state.window_state import WindowState
from game.ui.canvas import SMALL, Point
from game.ui.fonts import Face, fitted
from game.ui.icons import icon
from game.ui.input import Pixel
from game.ui.theme import Colour, mix
from game.ui.widgets import Ui

_MOST_LABELLED_EDGES, _MOST_DISCS = 260, 3500
_LONGEST_INNER_NAME = 3
_INNER_TYPE = 0.42  # of a node's size
_SMALLEST_TYPE = 8  # pixels
_A_DIAGRAM, _MOST_STRETCH = 30, 1.6  # so few nodes are no map, and may be drawn wider


class Label(NamedTuple):
    rect: Rect
    action: int


class GraphBoard(Board[Graph]):
    def __init__(
        self, ui: Ui, window: WindowState, lane: LaneView, world: Graph, rect: Rect
    ) -> None:
        super().__init__(ui, window, lane, world, rect)
        camera = window.camera
        self.bounds = camera.bounds_of(world)
        room = rect.inflate([-2 * min(ui.px(40), min(rect.size) // 8)] * 2)
        stretch = _MOST_STRETCH if world.states <= _A_DIAGRAM else 1
        self.view = camera.view(room, self.bounds, ui.px(600) / camera.spacing, stretch=stretch)
        spacing = camera.spacing * self.view.scale * self.view.stretch**0.5
        self.size = min(max(0.42 * spacing, 2.0), ui.px(40))
        self.points = self.view.to_pixels(world.positions)
        if (carried := window.editor.carried) and carried[0] < world.states:
            self.points[carried[0]] = self.view.to_pixels(carried[1])
        self.labels: list[Label] = []

        x, y = self.points.T
        near = rect.inflate(self.size, self.size)
        # The sides that a node is beyond. An edge with both ends beyond one is out of sight.
        beyond = (x < near.left) + 2 * (x > near.right) + 4 * (y < near.top) + 8 * (y > near.bottom)
        exists = world.surface != REMOVED
        in_sight = world.live & (beyond[world.tails] & beyond[world.heads] == 0)
        if self.blind and self.hidden is not None:
            is_seen_from_head = ~self.hidden[world.heads] & (not world.directed)
            in_sight &= ~self.hidden[world.tails] | is_seen_from_head
            exists &= ~self.hidden
            exists[world.tails[in_sight]] = exists[world.heads[in_sight]] = True
        self.nodes, self.edges = np.flatnonzero(exists & (beyond == 0)), np.flatnonzero(in_sight)
        self.is_detailed = len(self.edges) <= _MOST_LABELLED_EDGES and self.size >= 9

    def centres(self, states: Sequence[int] | np.ndarray) -> FloatGrid:
        return np.asarray(self.points[np.asarray(states, int)])

    def spot_at(self, at: Pixel) -> Spot | None:
        if len(self.nodes):
            distances = np.hypot(*(self.points[self.nodes] - at).T)
            if distances.min() <= max(self.size / 2 + 2, self.ui.px(6)):
                return Spot(self.lane.index, int(self.nodes[distances.argmin()]))
        for label in self.labels:
            if label.rect.collidepoint(at):
                return Spot(self.lane.index, action=label.action)
        if not len(self.edges) or self.size < 4:
            return None
        starts, ends = self._ends_of(self.edges)
        along = ends - starts
        shares = ((at - starts) * along).sum(1) / np.maximum((along**2).sum(1), 1e-9)
        distances = np.hypot(*(starts + shares.clip(0, 1)[:, None] * along - at).T)
        if distances.min() > self.ui.px(6):
            return None
        return Spot(self.lane.index, action=self._action_of(self.edges[distances.argmin()]))

    def badge_at(self, state: int, side: int) -> Point:
        """Where a node's start flag (-1) or target star (1) sits."""
        x, y = self.centre(state)
        reach = self.size * 0.56 if self.size >= 12 else 0
        return x + side * reach, y - reach

    def trap_signs(self, states: Sequence[int] | np.ndarray) -> FloatGrid:
        return self.centres(states) + (self.size * 0.42 if round(self.size) >= 18 else 0)

    @property
    def badge_size(self) -> int:
        return max(round(self.size * 0.72), min(self.ui.px(17), min(self.rect.size) // 10), 6)

    def outline(self, state: int, colour: Colour) -> None:
        self.ring(state, self.size + self.ui.px(10), colour)

    def draw(self, scales: Mapping[str, HeatScale]) -> None:
        starts, ends = self._ends_of(self.edges)
        thickness = min(max(self.size / 18, 0.7 if self.size > 2 else 0.4), self.ui.px(1.6))
        draw_many(self.ui.surface, starts, ends, np.full(len(starts), thickness), self.theme.edge)
        self._draw_believed_edges()
        self._draw_flows(starts, ends)
        self._draw_uncertain_edges()
        self.draw_chains(max(self.size * 0.12, 2))
        if self.is_detailed:
            self._draw_arrowheads(starts, ends)
        fills = self._draw_nodes(scales)
        self._draw_ice()
        room = None
        if self.is_detailed:
            room = LabelRoom(self.rect, self._covered(), self.ui.px(2))
        self._draw_amounts(room)
        if self.is_detailed and self.lane.first(ActionHeat):
            self._draw_action_values(scales, room)
        if room:
            # Then a name has the first claim on the room, then a cost, and then a node's number.
            is_short = np.array([self._bears_name(state) for state in self.nodes.tolist()], bool)
            self._draw_names(self.nodes[~is_short], fills[~is_short], room)
            self._draw_costs(starts, ends, room)
            self._draw_names(self.nodes[is_short], fills[is_short], room)
        if (linking := self.window.editor.linking) and linking[0] < self.world.states:
            state, tip = linking[0], self.view.to_pixels(linking[1]).tolist()
            self.ui.line(self.theme.accent, self.centre(state), tip, self.ui.px(2))
        self._draw_marks()
        self._draw_ends()
        self.draw_scheduled()
        aside = self.size * 0.42 if self.size >= 12 else 0
        self.draw_agent(self.size * 0.56, (-aside, aside))

    def _action_of(self, edge: int) -> int:
        return self.world.action_between(self.world.tails[edge], self.world.heads[edge]) or 0

    def _ends_of(self, edges: np.ndarray) -> tuple[FloatGrid, FloatGrid]:
        """One-way edges keep to their right, so that a pair does not overprint."""
        starts, ends = self.points[self.world.tails[edges]], self.points[self.world.heads[edges]]
        if not self.world.directed or self.size < 9:
            return starts, ends
        shift = unit(ends - starts)[:, ::-1] * (-1, 1) * self.size * 0.17
        return starts + shift, ends + shift

    def _known_edges(self) -> np.ndarray:
        """A person who plays learns what an edge costs by crossing it."""
        world, tried = self.world, self.lane.tried
        if not self.blind or tried is None:
            return world.live
        return np.bincount(world.edge_of, tried, len(world.tails)) > 0

    def _draw_uncertain_edges(self) -> None:
        """A wave runs along each."""
        if not (noisy := [edge for edge, noise in own_noises(self.world).items() if noise]):
            return
        edges = np.intersect1d(noisy, self.edges[self._known_edges()[self.edges]])
        height = max(self.size * 0.13, 2)
        for start, end in zip(*self._ends_of(edges[:_MOST_LABELLED_EDGES]), strict=True):
            waves = min(max(round(math.dist(start, end) / (5 * height)), 1), 200)
            shares = np.linspace(0, 1, 10 * waves + 1)[:, None]
            aside = unit(np.array([end - start]))[:, ::-1] * (-1, 1) * height
            path = start + shares * (end - start) + np.sin(shares * waves * math.tau) * aside
            widths = np.full(len(path) - 1, max(height * 0.4, 1))
            draw_many(self.ui.surface, path[:-1], path[1:], widths, self.theme.portal)

    def _draw_ice(self) -> None:
        """A frosty rim, and a snowflake where a target has its star."""
        for state in (
            shown(self, "ice").states[:_MOST_DISCS].tolist() if self.world.rules.ice else ()
        ):
            self.ui.stamp(icon("ring", round(self.size * 1.2), self.theme.ice), self.centre(state))
            self.ui.stamp(symbol("ice", self.badge_size, self.theme), self.badge_at(state, 1))

    def _draw_amounts(self, room: LabelRoom | None) -> None:
        """Rewards and worths. A reward that finds no room for its number leaves a sign."""
        theme, size, pixels = self.theme, self.size, self._face(13).pixels
        for layer in () if self.world.is_sure else ("worth", "rewards"):
            states, values = shown(self, layer)
            centres = self.points[states[:_MOST_DISCS]].tolist()
            for (x, y), (value,) in zip(centres, values.tolist(), strict=False):
                colour = None if layer == "worth" else theme.good if value > 0 else theme.bad
                image = amount(signed(value), pixels, colour, theme)
                places = _around(x, y, (size + image.width) / 2 + 3, (size + image.height) / 2 + 3)
                if room and (rect := room.take_first(image.size, places)):
                    self.ui.surface.blit(image, rect)
                elif colour:
                    self.ui.stamp(
                        gem(max(round(size * 0.5), 9), value > 0, theme), (x, y - size / 2)
                    )

    def _draw_action_values(self, scales: Mapping[str, HeatScale], room: LabelRoom | None) -> None:
        moves = self.world.dynamics
        actions = np.flatnonzero(moves.present & np.isin(moves.origin, self.nodes))
        ways = unit(self.points[self.world.heading[actions]] - self.points[moves.origin[actions]])
        draw_move_labels(self, scales, actions, ways, room)

    def _draw_believed_edges(self) -> None:
        """Faintly, those that are gone without the agent's knowing."""
        for marks in self.lane.all(Marks):
            if marks.label == OUTDATED:
                edges = self.world.edge_of[marks.actions]
                starts, ends = self._ends_of(edges[~self.world.live[edges]])
                draw_many(self.ui.surface, starts, ends, np.ones(len(starts)), self.theme.rule)

    def _draw_flows(self, starts: FloatGrid, ends: FloatGrid) -> None:
        world, flows = self.world, self.lane.all(Flow)
        by_edge = [np.bincount(world.edge_of, f.crossings, len(world.tails)) for f in flows]
        most = max([1.0, *(each.max(initial=0) for each in by_edge)])
        widest = max(self.size * (0.24 if world.directed else 0.44), self.ui.px(5))
        widest /= math.sqrt(len(flows) or 1)
        for flow, crossings in zip(flows, by_edge, strict=True):
            widths = (crossings[self.edges] / most) ** 0.75 * widest
            used = widths >= 0.35
            shift = unit(ends[used] - starts[used])[:, ::-1] * (-1, 1) * widths[used, None] / 2
            shift *= (1 if flow.predicted else -1) * (len(flows) > 1)
            predicted = mix(self.theme.muted, self.theme.floor, 0.25 * self.is_detailed)
            colour = predicted if flow.predicted else self.colour
            tails, heads = starts[used] + shift, ends[used] + shift
            draw_many(self.ui.surface, tails, heads, widths[used], colour)

    def _draw_arrowheads(self, starts: FloatGrid, ends: FloatGrid) -> None:
        world, size = self.world, self.size
        if world.directed:
            units = unit(ends - starts)
            for tip, way in zip((ends - units * size * 0.62).tolist(), units.tolist(), strict=True):
                self.ui.stamp(pointer(round(size * 0.42), self.theme.muted, _degrees(way)), tip)
        origin = world.dynamics.origin
        if best := self.lane.arrows(true=True):
            actions = np.flatnonzero((best.weights > 0) & np.isin(origin, self.nodes))
            units = unit(self.points[world.heading[actions]] - self.points[origin[actions]])
            self.stamp_best_moves(
                self.points[origin[actions]] + units * size * 0.74, units, size * 0.85
            )
        if arrows := self.lane.arrows(true=False):
            actions = np.flatnonzero((arrows.weights > 0.04) & np.isin(origin, self.nodes))
            units = unit(self.points[world.heading[actions]] - self.points[origin[actions]])
            tips = self.points[origin[actions]] + units * size * 0.74
            for weight, tip, way in zip(
                arrows.weights[actions], tips.tolist(), units.tolist(), strict=True
            ):
                head = round(size * (0.2 + 0.36 * min(weight, 1) ** 0.5) * (0.7 if best else 1))
                self.ui.stamp(pointer(head, self.theme.ink, _degrees(way)), tip)

    def _draw_nodes(self, scales: Mapping[str, HeatScale]) -> np.ndarray:
        """Return their fills."""
        nodes, theme, size = self.nodes, self.theme, round(self.size)
        fills = self.fills(nodes, scales)
        surface = np.where((fills == FOG) & self.blind, FREE, self.world.surface[nodes])
        fills[surface == WALL] = SEEN_WALL
        colours = palette(theme)
        if len(nodes) > _MOST_DISCS or size < 5:  # dots, and only where there is something to show
            fills[fills >= HEAT] = HEAT + (fills[fills >= HEAT] - HEAT) // 16 * 16
            plain = FLOOR if self.hidden is None else FOG
            for fill in np.unique(fills[fills != plain]).tolist():
                dots, half = self.points[nodes[fills == fill]], np.array([self.size / 2, 0])
                colour = theme.muted if fill == FLOOR else mix(colours[fill], theme.ink, 0.2)
                widths = np.full(len(dots), self.size + 1)
                draw_many(self.ui.surface, dots - half, dots + half - (1, 0), widths, colour)
        else:
            for fill in np.unique(fills).tolist():
                disc = node(size, colours[fill], theme.muted)
                self.ui.scatter(disc, self.points[nodes[fills == fill]])
        if (regions := self.lane.first(Regions)) and size >= 9:
            envelope = self.points[nodes[regions.region[nodes] == 2]]
            self.ui.scatter(symbol("envelope", size + 2, theme), envelope)
        traps = self.trap_signs(nodes[surface == PIT])
        self.ui.scatter(symbol("trap", max(round(size * 0.56), 9), theme), traps[:_MOST_DISCS])
        return fills

    def _covered(self) -> list[Rect]:
        """By the nodes, and by the signs beside them."""
        discs = [(centre, self.size) for centre in self.points[self.nodes].tolist()]
        targets = np.intersect1d(self.world.targets, self.nodes, assume_unique=True).tolist()
        targets += shown(self, "ice").states.tolist() if self.world.rules.ice else []
        ends = [*((start, -1) for start in self.world.starts), *((target, 1) for target in targets)]
        discs += [(self.badge_at(*end), self.badge_size * 0.8) for end in ends]
        traps = self.trap_signs(self.nodes[self.world.surface[self.nodes] == PIT])
        discs += [(centre, self.size * 0.5) for centre in traps.tolist()]
        return [Rect(x - size / 2, y - size / 2, size, size) for (x, y), size in discs]

    def _bears_name(self, state: int) -> bool:
        is_legible = round(self.size * _INNER_TYPE) >= _SMALLEST_TYPE
        return is_legible and len(self.world.names[state]) <= _LONGEST_INNER_NAME

    def _draw_names(self, nodes: np.ndarray, fills: np.ndarray, room: LabelRoom) -> None:
        ui, world, size = self.ui, self.world, self.size
        heat, own = self.lane.first(Heat), {state for _, state in self.lane.own_settings}
        inner = Face(round(size * _INNER_TYPE), True)
        for state, fill in zip(nodes.tolist(), fills.tolist(), strict=True):
            name, (x, y) = world.names[state], self.points[state].tolist()
            is_inside = self._bears_name(state)
            if is_inside:
                self.write(name, (x, y), inner, self.theme.ink_on(palette(self.theme)[fill]))
            words = [] if is_inside else [fitted(name, ui.face(SMALL), ui.px(130))]
            if heat and size >= ui.px(22) and not math.isnan(heat.values[state]):
                words.append(number(heat.values[state], 2))
            if state in own:
                settings = self.lane.own_settings.items()
                words += [f"{key} {value}" for (key, at), value in settings if at == state]
            if words:
                text, down = " · ".join(words), size / 2 + ui.px(9)
                across = (size + ui.width(text, SMALL)) / 2 + ui.px(5)
                face = self._face(12)
                box = ui.width(text, face) + round(face.pixels * 0.4), face.line
                if rect := room.take_first(box, _around(x, y, across, down)):
                    self._label(text, rect, face, None)

    def _draw_costs(self, starts: FloatGrid, ends: FloatGrid, room: LabelRoom) -> None:
        world, ui, spot = self.world, self.ui, self.window.spot
        known, noises = self._known_edges(), own_noises(world)
        action = spot.action if spot else None
        lit = world.edge_of[action] if action is not None and action < world.actions else None
        nodes = np.column_stack([world.tails[self.edges], world.heads[self.edges]])
        lines, lengths = Edges(starts, ends, nodes), np.hypot(*(ends - starts).T)
        usual, share = self._face(14), 0.36 if world.directed else 0.5
        smaller = (round(usual.pixels * part) for part in (0.8, 0.65, 0.5))
        faces = [usual, *(Face(pixels) for pixels in smaller if pixels >= _SMALLEST_TYPE)]
        order = lengths.argsort(kind="stable")  # the shortest have the fewest places
        for index in order[lengths[order] > self.size + 1.5 * faces[-1].pixels].tolist():
            edge = self.edges[index]
            spread = f" ± {number(noises[edge])}" if noises.get(edge) else ""
            text = number(world.costs[edge], 4) + spread if known[edge] else "?"
            border = self.theme.accent if edge == lit else self.theme.edge
            for face in faces:
                box = ui.width(text, face) + round(face.pixels * 0.8), round(face.pixels * 1.3)
                if rect := room.take_on_edge(box, lines, index, share):
                    self._label(text, rect, face, border)
                    self.labels.append(Label(rect, self._action_of(edge)))
                    break

    def _face(self, largest: float) -> Face:
        return Face(round(min(max(self.size * 0.38, self.ui.px(10)), self.ui.px(largest))))

    def _label(self, text: str, rect: Rect, face: Face, border: Colour | None) -> None:
        self.ui.surface.blit(tag(text, rect.size, face, border, self.theme, self.ui.scale), rect)

    def _draw_marks(self) -> None:
        world, size = self.world, max(round(self.size * 0.44), 7)
        for marks in self.lane.all(Marks):
            image, actions = self.mark(marks, size), np.flatnonzero(marks.actions)[:_MOST_DISCS]
            starts = self.points[world.dynamics.origin[actions]]
            along = self.points[world.heading[actions]] - starts
            reach = np.minimum(np.hypot(*along.T) * 0.3, self.size * 0.85)[:, None]
            places = starts + unit(along) * reach
            if marks.label == OUTDATED:  # wrong both ways: once for the edge, by its cost
                edges = world.edge_of[actions]
                ways = np.bincount(edges, minlength=len(world.tails)) + world.directed
                for rect, action in self.labels:
                    if ways[edge := world.edge_of[action]] == 2:
                        places[edges == edge] = np.add(rect.topright, size / 6)
            self.ui.scatter(image, places)
            self.ui.scatter(image, self.points[marks.states] + self.size * 0.42)

    def _draw_ends(self) -> None:
        world, theme, size = self.world, self.theme, self.badge_size
        for start in filter(self.is_shown, world.starts if self.shows_start else ()):
            at = self.badge_at(start, -1)
            self.ui.stamp(token(size, theme.panel, theme.ink, ""), at)
            self.ui.stamp(symbol("start", round(size * 0.6), theme), at)
        for target in world.targets:
            if self.is_shown(target):
                self.ui.stamp(symbol("target", round(size * 1.15), theme), self.badge_at(target, 1))


def graph_aspect(camera: Camera, graph: Graph) -> float:
    """How much wider than high it looks best."""
    _, _, width, height = camera.bounds_of(graph)
    return width / height * (1.25 if graph.states <= _A_DIAGRAM and width > height else 1)


def _around(x: float, y: float, across: float, down: float) -> list[Point]:
    """Places for a node's label, the best first."""
    places = [(x, y + down), (x, y - down), (x + across, y), (x - across, y)]
    return places + [(x + a * across / 2, y + d * down) for d in (1, -1) for a in (1, -1)]


def _degrees(vector: Sequence[float]) -> float:
    return math.degrees(math.atan2(vector[1], vector[0]))
