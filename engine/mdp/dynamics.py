"""A world as the step loop sees it: the same arrays for a maze and for a graph."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any, TypeVar

from numpy.typing import NDArray

from engine.compiled import Codes, Compiled, Flags, Floats, Ints

Array = TypeVar("Array", bound=NDArray[Any])


class Outcome(IntEnum):
    """How a step leaves the episode."""

    ONGOING = 0
    TARGET = 1
    TRAP = 2
    TIMEOUT = 3


ONGOING, TARGET, TRAP, TIMEOUT = map(int, Outcome)  # plain numbers, for compiled code


@dataclass(eq=False)
class Dynamics(Compiled):
    """Actions are numbered across the world: state s owns first[s] up to first[s + 1]."""

    start: int
    first: Ints
    origin: Ints  # per action: the state that owns it
    successor: Ints  # per action: where it leads; a bump leads to its origin
    cost: Floats  # per action
    present: Flags  # per action: false for an edge that is cut or closed
    ending: Codes  # per state: the outcome of arriving there


def frozen(array: Array) -> Array:
    """Make `array` read-only, so that worlds and snapshots can share it."""
    array.setflags(write=False)
    return array
