"""What the drawing of cells and that of nodes have in common."""

from abc import ABC, abstractmethod

import numpy as np

from engine.agents.insight import Chain, Focus, Fog, Heat, Marks, Regions
from engine.compiled import NONE, FloatGrid, Floats
from engine.experiments.reports.boards.heat import heat_colours, shared_scale
from engine.experiments.reports.boards.pen import Pen, mix
from engine.experiments.reports.boards.picture import Picture
from engine.mdp.dynamics import ONGOING, TARGET, TRAP
from engine.simulation.last_seen import OUTDATED
from engine.simulation.views import TRUE_ROUTE
from engine.worlds.world import FREE, PIT

SMALLEST_TYPE = 4.5  # points


class Drawing(ABC):
    points: FloatGrid  # of each state
    size: float  # of one

    def __init__(self, pen: Pen, picture: Picture) -> None:
        self.pen, self.picture, self.theme = pen, picture, pen.theme
        self.world = world = picture.world
        self.colour = pen.theme["lanes"][picture.lane % len(pen.theme["lanes"])]
        self.scale = picture.scale or (shared_scale([picture.heat]) if picture.heat else None)
        self.origin, ending = world.dynamics.origin, world.dynamics.ending
        self.can_move = (world.surface == FREE) & (ending == ONGOING)
        is_table = world.noun == "table"
        self.traps = np.flatnonzero((world.surface == PIT) | (is_table & (ending == TRAP)))
        self.targets = np.flatnonzero(ending == TARGET)

    @abstractmethod
    def draw(self) -> None: ...

    @abstractmethod
    def ways(self, actions: np.ndarray) -> FloatGrid:
        """The direction in which each leaves its state."""

    def shades(self, values: Floats) -> FloatGrid:
        assert self.scale
        colours = heat_colours(self.theme["floor"], self.theme["heat_strength"])
        return np.asarray(colours[self.scale.shades(values)])

    def fills(self) -> FloatGrid:
        """The colour of each state, by what the agent has seen and thinks of it."""
        fills = np.tile(self.theme["floor"], (self.world.states, 1))
        if fog := self.picture.first(Fog):
            fills[fog.hidden] = self.theme["fog"]
        if regions := self.picture.first(Regions):
            inside = regions.region >= 0
            fills[inside] = self.theme["regions"][regions.region[inside]]
        if heat := self.picture.first(Heat):
            is_known = ~np.isnan(heat.values)
            fills[is_known] = self.shades(heat.values[is_known])
        return fills

    def draw_arrows(self, reach: float, size: float, fills: FloatGrid | None = None) -> None:
        """The agent's own lie inside the true ones, where it is right."""
        pen, best = self.pen, self.picture.arrows(true=True)
        if size < 2 * pen.point:
            return
        if best:
            actions = np.flatnonzero(best.weights)
            ways = self.ways(actions)
            pen.symbols(
                "best move", self.points[self.origin[actions]] + ways * reach, size * 1.3, ways
            )
        if own := self.picture.arrows(true=False):
            actions = np.flatnonzero((own.weights >= 0.04) & self.can_move[self.origin])
            shares = 0.2 + 0.8 * np.sqrt(own.weights[actions].clip(max=1))
            grounds = np.tile(self.theme["floor"], (len(actions), 1))
            grounds = grounds if fills is None else fills[self.origin[actions]]
            if best:
                is_best = best.weights[actions] > 0
                shares[is_best], grounds[is_best] = (
                    shares[is_best].clip(max=0.6),
                    self.theme["target"],
                )
            distinct, which = np.unique(grounds, axis=0, return_inverse=True)
            inks = np.array([*map(pen.ink_on, distinct)]).reshape(-1, 3)[which.ravel()]
            ways = self.ways(actions)
            tips = self.points[self.origin[actions]] + ways * reach
            for ink in np.unique(inks, axis=0):
                at = (inks == ink).all(axis=1)
                pen.icons("arrow", tips[at], size * shares[at], ink, ways[at])

    def draw_chains(self, width: float) -> None:
        for chain in self.picture.all(Chain):
            if len(actions := np.asarray(chain.actions, int)):
                path = self.points[np.append(self.origin[actions[0]], self.world.heading[actions])]
                if chain.label == TRUE_ROUTE:
                    dots = path[:-1] + np.arange(4).reshape(4, 1, 1) / 4 * np.diff(path, axis=0)
                    self.pen.discs(dots, width, self.theme["muted"])
                else:
                    self.pen.lines([path], self.colour, width)
                    self.pen.icons("arrow", path[-1], 5 * width, self.colour, path[-1] - path[-2])

    def draw_marks(self, reach: float, size: float, shift: float = 0) -> None:
        for marks in self.picture.all(Marks):
            actions = np.flatnonzero(marks.actions & ~marks.states[self.world.heading])
            between = self.points[self.origin[actions]] + self.ways(actions) * reach
            draw_mark(
                self.pen, marks, np.vstack([between, self.points[marks.states] + shift]), size
            )
        if (focus := self.picture.first(Focus)) and focus.state != NONE:
            self.pen.icons("ring", self.points[focus.state], self.size * 1.2, self.colour)

    def draw_agent(self, size: float, shift: FloatGrid | float = 0, text: str = "") -> None:
        """It bears the `text` that it would hide."""
        if (state := self.picture.state) is not None:
            pen, at, size = self.pen, self.points[state] + shift, max(size, 7 * self.pen.point)
            pen.discs(at, size, self.theme["panel"])
            pen.discs(at, size * 0.82, self.colour)
            if text:
                type_size = min(0.28, 0.7 / pen.width(text, 1, True)) * size
                pen.write([(text, at, type_size, True, self.theme["panel"])])


def draw_mark(pen: Pen, marks: Marks, centres: FloatGrid, size: float) -> None:
    if marks.label == OUTDATED:
        pen.symbols("stale", centres, size)
    elif marks.ruled_out:
        pen.icons("close", centres, size, pen.theme["ink"], weight=3.2)
    else:
        pen.discs(centres, size * 0.6, mix(pen.theme["accent"], pen.theme["ink"], 0.2))
