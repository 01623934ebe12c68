"""What mazes and graphs have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from engine.compiled import Codes, Floats, Ints
from engine.errors import InputError
from engine.mdp.dynamics import Dynamics, frozen
from engine.mdp.shortest import Route, cheapest_route
from engine.worlds.edit import Edit, Place, as_places

FREE, WALL, PIT, REMOVED = range(4)  # kinds of ground; a pit is the ground of a trap


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class World(ABC):
    """A world is a value: an edit makes a new one, in which every state keeps its number.

    The start and the targets lie on top of the ground. A wall or a trap under one of them has no
    effect until it moves away.
    """

    noun: ClassVar[str]
    edits: ClassVar[frozenset[str]]

    ground: Codes
    start: int
    targets: tuple[int, ...]
    trap_cost: float = 0.0  # paid on top of the move into a trap
    trap_restarts: bool = False  # a trap sends the agent to the start, and the episode goes on
    # Which of a seed's independent streams of random numbers agents draw from here. Numbered
    # worlds each have their own, or one seed's luck would not average out over a range of them.
    stream: int = 0

    def __getstate__(self) -> dict[str, Any]:
        """What is worked out from the fields stays behind."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            vars(self)[name] = frozen(value) if isinstance(value, np.ndarray) else value

    @property
    def states(self) -> int:
        return len(self.ground)

    @property
    def actions(self) -> int:
        return len(self.dynamics.cost)

    @cached_property
    def surface(self) -> Codes:
        """The ground as agents meet it."""
        marked = [self.start, *self.targets]
        if not any(map(self.ground.item, marked)):
            return self.ground
        surface = self.ground.copy()
        surface[marked] = FREE
        return frozen(surface)

    @cached_property
    def dynamics(self) -> Dynamics:
        return self._dynamics()

    @cached_property
    def route(self) -> Route:
        """A cheapest route from the start to a target."""
        return cheapest_route(self.dynamics)

    @property
    def optimum(self) -> float:
        """The cost of a cheapest route, or infinity."""
        return self.route.cost

    @property
    @abstractmethod
    def heading(self) -> Ints:
        """For each action, where it points, whatever is in the way."""

    @property
    @abstractmethod
    def listed_cost(self) -> Floats:
        """For each action, what it costs if nothing is in the way."""

    @property
    @abstractmethod
    def cost_unit(self) -> float:
        """The cost of a typical move, above 0."""

    @property
    @abstractmethod
    def even_costs(self) -> bool:
        """Whether all moves cost the same."""

    @abstractmethod
    def state(self, place: Place) -> int:
        """The number of a cell (a pair, or the text "column,row") or of a node."""

    @abstractmethod
    def place(self, state: int) -> Place:
        """A state as edits name it."""

    @abstractmethod
    def name(self, state: int) -> str:
        """A state as people read it."""

    @abstractmethod
    def action_name(self, action: int) -> str: ...

    @abstractmethod
    def tidied(self) -> Self:
        """The same world without what edits have hidden or removed. States may be renumbered."""

    def edited(self, edit: Edit) -> Self:
        if foreign := [part for part in edit.parts() if part not in self.edits]:
            raise InputError(f"{foreign[0]!r} does not apply to a {self.noun}")
        world = self._with_nodes(edit)
        ground = world.ground.copy()
        for places, kind in (edit.clear, FREE), (edit.wall, WALL), (edit.trap, PIT):
            if places:
                ground[world.numbers(places)] = kind
        own = world._edited_layout(edit, ground)
        if edit.targets is not None:
            own["targets"] = tuple(dict.fromkeys(world.numbers(edit.targets)))
        if edit.start is not None:
            own["start"] = world.state(edit.start)
        result = replace(world, ground=frozen(ground), **own)
        known = vars(self)
        vars(result).update({n: known[n] for n in self._unaffected(edit, result) if n in known})
        return result

    def with_ends(self, start: Place | None = None, targets: Iterable[Place] = ()) -> Self:
        """The world with another start or other targets, which must not be in a wall."""
        if not (targets := as_places("targets", targets)) and start is None:
            return self
        edit = Edit(start=start, targets=targets or None)
        for state in self.numbers([*([] if start is None else [start]), *(edit.targets or ())]):
            if self.surface[state] == WALL:
                raise InputError(f"{self.name(state)} is a wall")
        return self.edited(edit)

    def numbers(self, places: Iterable[Place]) -> list[int]:
        return [self.state(place) for place in places]

    def action_between(self, state: int, other: int) -> int | None:
        """The action of `state` that points at `other`."""
        low, high = self.dynamics.first[state : state + 2]
        found = np.flatnonzero(self.heading[low:high] == other)
        return int(low + found[0]) if len(found) else None

    def _with_nodes(self, edit: Edit) -> Self:
        return self

    def _unaffected(self, edit: Edit, result: Self) -> list[str]:
        """The cached properties that hold for the result of an edit too."""
        return []

    @abstractmethod
    def _dynamics(self) -> Dynamics: ...

    @abstractmethod
    def _edited_layout(self, edit: Edit, ground: Codes) -> dict[str, Any]:
        """The fields that `edit` changes in this layout. It may also write to `ground`."""


def checked_world(world: object) -> World:
    if not isinstance(world, World):
        advice = (
            f"write load_world({world!r})" if isinstance(world, str) else "a scenario's is .world"
        )
        raise InputError(f"this needs a World, not a {type(world).__name__}: {advice}")
    return world


COMMON_EDITS = frozenset({"clear", "wall", "trap", "cut", "targets", "start"})
