"""What mazes and graphs have in common."""

import functools
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from engine.compiled import NONE, Codes, Floats, Ints
from engine.errors import InputError, located
from engine.mdp.chance import AnyDynamics, Branches, ChanceDynamics
from engine.mdp.dynamics import ONGOING, TRAP, Dynamics, frozen
from engine.mdp.optimal import Optimal, best_policy, can_arrive, shortest_routes
from engine.mdp.shortest import Route, cheapest_route
from engine.worlds.edit import Edit, Place, as_places
from engine.worlds.rules import SIZE, SURE, Rules, by_state

FREE, WALL, PIT, REMOVED = range(4)  # kinds of ground; a pit is the ground of a trap

_Value = TypeVar("_Value")


class cached_property(functools.cached_property[_Value]):  # noqa: N801
    """Without Python 3.11's lock, which all worlds would share.

    A sure world's `optimal` needs its `route`, and under chance it is the other way round. Two
    threads that each solved one kind would wait for each other for ever.
    """

    def __set_name__(self, owner: type, name: str) -> None:
        super().__set_name__(owner, name)
        self.lock = nullcontext()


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
    rules: Rules = SURE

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
        return len(self.dynamics.origin)

    @cached_property
    def surface(self) -> Codes:
        """The ground as agents meet it."""
        marked = [*self.starts, *self.targets]
        if not any(map(self.ground.item, marked)):
            return self.ground
        surface = self.ground.copy()
        surface[marked] = FREE
        return frozen(surface)

    @property
    def starts(self) -> list[int]:
        return self.numbers(self.rules.starts) if self.rules.starts else [self.start]

    @cached_property
    def is_sure(self) -> bool:
        """Whether it says nothing of chance or rewards."""
        return self.rules is SURE or self.rules == SURE

    @property
    def states_rewards(self) -> bool:
        return not self.is_sure and self.rules.states_rewards

    @property
    def has_chance(self) -> bool:
        """Whether some move can turn out in more than one way."""
        return not self.is_sure and self.chance_dynamics.has_chance

    @property
    def is_endless(self) -> bool:
        """Whether it has no ending, so that each episode goes on from the last."""
        return not self.is_sure and self.chance_dynamics.is_endless

    @cached_property
    def dynamics(self) -> AnyDynamics:
        return self._dynamics() if self.is_sure else self.chance_dynamics

    @property
    def sure_dynamics(self) -> Dynamics:
        """For code that needs each move to have one successor and one cost."""
        if not isinstance(dynamics := self.dynamics, Dynamics):
            raise InputError("this needs a world with no chance and no stated rewards")
        return dynamics

    @cached_property
    def chance_dynamics(self) -> ChanceDynamics:
        """Of any world: in a sure one, each action has one branch."""
        rules, states = self.rules, self.states
        plain = replace(self, trap_cost=0.0, trap_restarts=False)._dynamics()
        branches, is_pit = self._branches(plain), self.surface == PIT
        entered = branches.successor != plain.origin[branches.action]
        reward = by_state(rules.rewards, self.numbers, np.zeros(states)) - self.trap_cost * is_pit
        branches = branches._replace(cost=branches.cost - entered * reward[branches.successor])

        starts, ending = np.array(self.starts, np.int32), plain.ending.copy()
        weights = np.array([*rules.starts.values()] or [(1.0,)]).ravel()
        start_chance = weights / weights.sum()
        if self.trap_restarts:
            branches = branches.restarted(is_pit[branches.successor], starts, start_chance)
            ending[plain.origin[plain.present & is_pit[plain.origin]]] = ONGOING
        trap_worth = np.nan if rules.trap_worth is None else rules.trap_worth
        worth = by_state(rules.worth, self.numbers, np.where(ending == TRAP, trap_worth, 0.0))
        worth[ending == ONGOING] = 0

        first_branch = np.searchsorted(branches.action, np.arange(len(plain.origin) + 1))
        per_state = plain.first, plain.origin, plain.present, frozen(ending), frozen(worth)
        per_branch = frozen(first_branch.astype(np.int32)), *branches[1:]
        return ChanceDynamics(
            self.start, *per_state, rules.discount, starts, start_chance, *per_branch
        )

    @cached_property
    def optimal(self) -> Optimal:
        """V*, Q* and a best policy."""
        if self.is_sure:
            return shortest_routes(self.sure_dynamics, self.optimum)
        return best_policy(self.chance_dynamics)

    @cached_property
    def route(self) -> Route:
        """A cheapest route from the start; under chance, where the best policy aims to go."""
        if self.is_sure:
            return cheapest_route(self.sure_dynamics)
        actions: dict[int, None] = {}
        state, policy = self.start, self.optimal.policy
        while (action := int(policy[state])) != NONE and action not in actions:
            actions[action], state = None, self.dynamics.aim[action]
        return Route(self.optimal.cost, np.array([*actions], np.int32))

    @property
    def optimum(self) -> float:
        """The least expected cost from the start: infinite with no route, NaN with a `flaw`."""
        return self.route.cost

    @cached_property
    def is_cut_off(self) -> bool:
        """Whether no route leads to a target. With stated rewards the optimum does not tell."""
        if self.is_sure:
            return math.isinf(self.optimum)
        return bool(self.targets) and not can_arrive(self.chance_dynamics)

    @property
    def flaw(self) -> str:
        """Why the world has no best policy, if that is so."""
        if self.is_sure or not math.isnan(self.optimum):
            return ""
        if self.optimal.earning == NONE:
            return "the expected cost is too large to compute"
        place = self.name(self.optimal.earning)
        return (
            f"a loop through {place} earns for ever; lower its rewards, or set a discount below 1"
        )

    @property
    @abstractmethod
    def first(self) -> Ints:
        """State s owns the actions from first[s] up to first[s + 1]."""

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
        own["rules"] = world.rules.edited(edit, lambda place: world.place(world.state(place)))
        if edit.start is not None or edit.starts:
            own["start"] = world.state(edit.starts[0] if edit.starts else edit.start)  # type: ignore[arg-type]
        if edit.trap_cost is not None:
            with located("trap_cost"):
                own["trap_cost"] = SIZE.checked(edit.trap_cost)
        if edit.trap_restarts is not None:
            own["trap_restarts"] = edit.trap_restarts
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
        low, high = self.first[state : state + 2]
        found = np.flatnonzero(self.heading[low:high] == other)
        return int(low + found[0]) if len(found) else None

    def _with_nodes(self, edit: Edit) -> Self:
        return self

    def _unaffected(self, edit: Edit, result: Self) -> list[str]:
        """The cached properties that hold for the result of an edit too."""
        return []

    @abstractmethod
    def _dynamics(self) -> Dynamics:
        """The moves as they would be with none of the `rules`."""

    @abstractmethod
    def _branches(self, plain: Dynamics) -> Branches:
        """What the rules of this layout make of those moves, where no trap costs or restarts."""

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


def solvable(world: object) -> World:
    """The world, if it has a best policy."""
    if flaw := (world := checked_world(world)).flaw:
        raise InputError(flaw)
    return world


COMMON_EDITS = frozenset(
    {"clear", "wall", "trap", "cut", "targets", "start", "trap_cost", "trap_restarts"}
    | {
        "discount",
        "trap_worth",
        "slip",
        "noise",
        "rewards",
        "worth",
        "ice",
        "starts",
        "start_weights",
    }
)
