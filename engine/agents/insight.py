"""What an agent offers to show of its mind. It is all data: the window decides how it looks."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple, TypeVar, cast

from engine.compiled import Codes, Flags, Floats
from engine.mdp.dynamics import Outcome


class Heat(NamedTuple):
    """A number for each state; NaN where there is none."""

    label: str
    values: Floats
    logarithmic: bool = False
    is_cost: bool = False  # so less is better
    is_neutral: bool = False  # so neither end is better, as with a count of visits


class ActionHeat(NamedTuple):
    """As `Heat`, with a number for each action."""

    label: str
    values: Floats
    logarithmic: bool = False
    is_cost: bool = False
    is_neutral: bool = False


class Regions(NamedTuple):
    """For each state, the index of its label, or NONE. Up to three labels."""

    labels: tuple[str, ...]
    region: Codes


class Arrows(NamedTuple):
    """For each action a weight, from 0 (no arrow) to 1."""

    label: str
    weights: Floats


class Chain(NamedTuple):
    """Actions to take one after another."""

    label: str
    actions: Sequence[int]


class Flow(NamedTuple):
    """For each action, its crossings per episode."""

    label: str
    crossings: Floats
    predicted: bool = False


class Marks(NamedTuple):
    """Actions and states to point out."""

    label: str
    actions: Flags
    states: Flags
    ruled_out: bool = False  # so they are crossed out


class Focus(NamedTuple):
    """The one state that it is thinking of, or NONE."""

    label: str
    state: int


class Fog(NamedTuple):
    """The states that the agent has never stepped into."""

    label: str
    hidden: Flags


AnyHeat = Heat | ActionHeat
Layer = Heat | ActionHeat | Regions | Arrows | Chain | Flow | Marks | Focus | Fog
Method = TypeVar("Method", bound=Callable[[Any], Layer])


class Overlay(NamedTuple):
    """A layer on offer. `make` returns arrays of its own, which later steps leave alone."""

    name: str
    kind: type
    make: Callable[[], Layer]
    shown_on: tuple[str, ...]  # "maze", "graph": where it is on until the user says otherwise


def overlay(name: str, *shown_on: str) -> Callable[[Method], Method]:
    """Offer the layer that a method returns. Its return annotation gives the kind."""

    def mark(method: Method) -> Method:
        vars(method)["overlay"] = name, shown_on
        return method

    return mark


def overlays_of(owner: object) -> list[Overlay]:
    return [
        Overlay(
            item.overlay[0], item.__annotations__["return"], partial(item, owner), item.overlay[1]
        )
        for item in _overlay_methods(cast(type, type(owner)))
    ]


@lru_cache(maxsize=64)
def _overlay_methods(cls: type) -> list[Any]:
    members = {key: item for base in cls.__mro__[::-1] for key, item in vars(base).items()}
    return [item for item in members.values() if hasattr(item, "overlay")]


class Step(NamedTuple):
    """One experience."""

    state: int
    action: int
    cost: float
    next_state: int
    outcome: Outcome
    slipped: bool = False  # chance took it elsewhere than the move aims


class Choice(NamedTuple):
    action: int
    chance: float
    value: float = math.nan
    working: str = ""  # the sum that gives the value


class Explanation(NamedTuple):
    """Why an agent made its last move, and what it learned from it."""

    explored: bool
    reason: str
    choices: Sequence[Choice] = ()
    value_name: str = ""  # what the choices' values are
    update: Sequence[str] = ()  # a few short lines, in real numbers
    thought: str = ""  # a title, if it thought and did not move
    source: str = ""  # where its paper gives this rule, for those who ask


Namer = Callable[[int], str]  # a state's name
