"""A sure world as the step loop sees it: the same arrays for a maze and for a graph."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from engine.compiled import Codes, Compiled, Flags, Floats, Ints, Rng, inline, kernel

Array = TypeVar("Array", bound=NDArray[Any])
_ROUNDING = 1e-11  # equal costs may have been summed in different orders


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

    @property
    def aim(self) -> Ints:
        return self.successor

    @property
    def outcomes(self) -> Ints:
        return self.successor

    # What the step loop asks of either kind of dynamics: see `ChanceDynamics`.

    @inline
    def is_sure(self) -> bool:
        return True

    @inline
    def start_for(self, draw: float) -> int:
        return self.start

    @inline
    def take(self, action: int, rng: Rng) -> tuple[int, float]:
        return int(self.successor[action]), float(self.cost[action])

    @inline
    def worth_of(self, state: int) -> float:
        return np.nan if self.ending[state] == TRAP else 0.0


@kernel
@inline
def same_cost(one: Any, other: Any) -> Any:
    """Whether costs, or arrays of them, are equal but for rounding. NaN equals nothing."""
    return (one == other) | (abs(one - other) < _ROUNDING * abs(other))


def frozen(array: Array) -> Array:
    """Make `array` read-only, so that worlds and snapshots can share it."""
    array.setflags(write=False)
    return array
