"""What a board shows, as data."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

from engine.agents.insight import ActionHeat, AnyHeat, Arrows, Heat, Layer
from engine.experiments.reports.boards.heat import HeatScale
from engine.simulation.run import Run
from engine.simulation.views import TRUE_MOVES, Views, chosen_overlays
from engine.worlds.world import World

Kind = TypeVar("Kind")


class Layered:
    layers: Sequence[Layer]

    @property
    def heat(self) -> AnyHeat | None:
        return self.first(Heat) or self.first(ActionHeat)

    def all(self, kind: type[Kind]) -> list[Kind]:
        return [layer for layer in self.layers if isinstance(layer, kind)]

    def first(self, kind: type[Kind]) -> Kind | None:
        return next(iter(self.all(kind)), None)

    def arrows(self, *, true: bool) -> Arrows | None:
        """The world's best moves, or else the agent's own."""
        return next((each for each in self.all(Arrows) if (each.label == TRUE_MOVES) == true), None)


@dataclass(frozen=True)
class Picture(Layered):
    world: World
    layers: Sequence[Layer] = ()
    state: int | None = None  # where the agent stands
    title: str = ""
    lane: int = 0  # picks the agent's colour
    scale: HeatScale | None = None  # of its heat, if other boards share it

    @classmethod
    def of(cls, run: Run, show: Sequence[str] | None = None) -> Self:
        """With the overlays of these names, or else with those that the window shows at first."""
        views = Views(run)
        chosen = chosen_overlays(show, (each.name for each in views.overlays()))
        return cls(run.world, [each.make() for each in views.shown(chosen)], run.state)
