"""A world with chance or stated rewards, as the step loop and the solvers see it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from engine.compiled import Codes, Compiled, Flags, Floats, Ints, Rng, inline, kernel
from engine.errors import InputError
from engine.mdp.dynamics import ONGOING, TARGET, Dynamics, frozen

MAX_BRANCHES = 60_000_000


class Branches(NamedTuple):
    """The ways in which actions can turn out, in the order of their actions.

    The first branch of each action is the one that it aims at.
    """

    action: Ints
    successor: Ints
    chance: Floats
    cost: Floats  # minus the reward
    noise: Floats  # the standard deviation of that

    def taken(self, which: NDArray[Any]) -> Self:
        return self._replace(**{name: each[which] for name, each in self._asdict().items()})

    def split(self, counts: Ints) -> tuple[Self, Ints]:
        """With so many copies of each branch, and the number of each copy among its own."""
        if (total := int(counts.sum(dtype=np.int64))) > MAX_BRANCHES:
            raise InputError(
                f"{total:,} ways for moves to turn out are past the limit of {MAX_BRANCHES:,}"
            )
        source = np.arange(len(counts), dtype=np.int32).repeat(counts)
        return self.taken(source), (np.arange(total) - (counts.cumsum() - counts)[source]).astype(
            np.int32
        )

    def restarted(self, which: Flags, starts: Ints, chances: Floats) -> Self:
        """With `which` of them leading to the starts instead."""
        counts = np.where(which, len(starts), 1).astype(np.int32)
        branches, copy = self.split(counts)
        moved = which.repeat(counts)
        branches.successor[moved] = starts[copy[moved]]
        branches.chance[moved] *= chances[copy[moved]]
        return branches


class Flattened(NamedTuple):
    """A sure world with an action for each branch, on which the tools for sure worlds work."""

    world: Dynamics
    action: Ints  # of each branch
    chance: Floats

    def expected(self, by_branch: Floats, actions: int) -> Floats:
        """For each action."""
        return np.bincount(self.action, self.chance * by_branch, actions).astype(np.float64)


@dataclass(eq=False)
class ChanceDynamics(Compiled):
    """States own actions as in `Dynamics`. Action a owns the branches from first_branch[a] on.

    It has no `successor`, so that code which needs sure moves fails here and is never wrong.
    """

    start: int  # the first of the starts
    first: Ints
    origin: Ints
    present: Flags
    ending: Codes
    worth: Floats  # per state: of an ending; NaN for a trap that loses the trip; else 0
    discount: float
    starts: Ints
    start_chance: Floats

    first_branch: Ints
    next_state: Ints
    chance: Floats
    branch_cost: Floats
    noise: Floats

    @property
    def branches(self) -> Branches:
        action = np.arange(len(self.origin), dtype=np.int32).repeat(np.diff(self.first_branch))
        return Branches(action, self.next_state, self.chance, self.branch_cost, self.noise)

    @cached_property
    def flattened(self) -> Flattened:
        """For planning: a cost holds its ending's worth, and a lost trip leads to the starts."""
        is_lost = np.isnan(self.worth[self.next_state])
        branches = self.branches.restarted(is_lost, self.starts, self.start_chance)
        worth = np.nan_to_num(self.worth[branches.successor])
        return self.flatten(branches._replace(cost=branches.cost - self.discount * worth))

    def flatten(self, branches: Branches) -> Flattened:
        action, successor, chance, cost, _ = branches
        first = np.searchsorted(action, self.first).astype(np.int32)
        arrays = first, self.origin[action], successor, cost, self.present[action], self.ending
        return Flattened(Dynamics(self.start, *arrays), action, chance)

    @cached_property
    def cost(self) -> Floats:
        """What each action is expected to cost, less the discounted worth of where it ends."""
        return frozen(self.flattened.expected(self.flattened.world.cost, len(self.origin)))

    @cached_property
    def aim(self) -> Ints:
        """For each action, where it leads if all goes as it was meant."""
        return frozen(self.next_state[self.first_branch[:-1]])

    @cached_property
    def outcomes(self) -> Ints:
        """For each action, a number that changes when the states that it leads to do."""
        action, successor, chance, _, _ = self.branches
        mix = np.bincount(action, chance * np.sqrt(successor + 2.0), len(self.origin))
        code = (-2 - mix * 2**20 % 1 * 2**20).astype(np.int32)
        return frozen(np.where(np.diff(self.first_branch) == 1, self.aim, code))

    @cached_property
    def has_chance(self) -> bool:
        """Whether some move can turn out in more than one way."""
        return len(self.chance) > len(self.origin) or bool(self.noise.any())

    @cached_property
    def is_endless(self) -> bool:
        return bool((self.ending == ONGOING).all())

    @cached_property
    def has_targets(self) -> bool:
        return bool((self.ending == TARGET).any())

    def at_start(self, by_state: Floats) -> float:
        """The mean over the starts."""
        return float(by_state[self.starts] @ self.start_chance)

    # What the step loop asks of either kind of dynamics.

    @inline
    def is_sure(self) -> bool:
        return False

    @inline
    def start_for(self, draw: float) -> int:
        return int(self.starts[_picked(self.start_chance, 0, len(self.starts), draw)])

    @inline
    def take(self, action: int, rng: Rng) -> tuple[int, float]:
        """Where the action leads this time, and what it costs."""
        branch, beyond = int(self.first_branch[action]), int(self.first_branch[action + 1])
        if beyond - branch > 1:
            branch = _picked(self.chance, branch, beyond, rng.uniform())
        cost = float(self.branch_cost[branch])
        if self.noise[branch] > 0:
            cost += self.noise[branch] * rng.normal()
        return int(self.next_state[branch]), cost

    @inline
    def worth_of(self, state: int) -> float:
        return float(self.worth[state])


AnyDynamics = Dynamics | ChanceDynamics


@kernel
@inline
def _picked(chances: Floats, low: int, high: int, draw: float) -> int:
    while low < high - 1 and draw >= chances[low]:
        low, draw = low + 1, draw - chances[low]
    return low
