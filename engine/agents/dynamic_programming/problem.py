"""A world as the sweeps need it, so that they end whatever its rules are."""

import copy

import numpy as np

from engine.compiled import NONE, Compiled, Flags, Floats, Ints, inline
from engine.mdp.chance import ChanceDynamics
from engine.mdp.dynamics import ONGOING, TARGET, frozen
from engine.mdp.evaluation import reaching
from engine.mdp.frontier import Frontier
from engine.worlds.world import FREE, World

_ROUNDING = 1e-12
_CANCELLED = 1e-14  # of the size of its terms: a smaller sum is 0
_FAR = 1e11  # steps: further than any way to a target


class Problem(Compiled):
    """Of the exact solution it takes only what the books assume: which values exist, and a floor.

    A state from which no policy ends is left out, as its value would fall for ever.
    """

    world: ChanceDynamics
    usable: Flags  # per action: it has a value
    states: Ints  # those that a sweep backs up, in order
    lost: Ints  # the traps that are worth what the start is

    def __init__(self, world: World) -> None:
        self.world = dynamics = copy.copy(world.chance_dynamics)
        self._best = world.optimal
        self.usable = frozen(np.isfinite(self._best.action_cost))
        self.lost = frozen(np.flatnonzero(np.isnan(dynamics.worth)).astype(np.int32))
        action, successor, *_ = dynamics.branches
        is_open = world.surface == FREE
        is_open[successor[self.usable[action] & (successor != dynamics.origin[action])]] = True
        is_open &= (dynamics.ending == ONGOING) & np.isfinite(self._best.to_go)
        self._given = np.where(dynamics.ending == ONGOING, np.nan, dynamics.worth)
        if dynamics.discount == 1 and (resting := is_open & (self._best.to_go == 0)).any():
            flat = dynamics.flattened.world  # with no ending in reach, it may idle at no cost
            resting &= ~reaching(flat, flat.present, dynamics.ending != ONGOING)
            self._given[resting], is_open[resting] = 0, False
        self.states = frozen(np.flatnonzero(is_open).astype(np.int32))
        largest = np.abs([*_extremes(dynamics.branch_cost), *_extremes(self._given)]).max()
        self.unit = min(float(largest), 1.0) or 1.0  # or tiny rewards would all count as none

    def first_values(self, earlier: Floats) -> Floats:
        """What it thought before an edit, or else 0. NaN for a state that is left out."""
        value = self._given.copy()
        value[self.states] = np.nan_to_num(earlier[self.states])
        return value

    def floor(self, value: Floats, negligible: float) -> float:
        """A number below all values, if it must start from there; else NaN.

        Undiscounted, a loop that costs nothing keeps up a guess that is too high for ever.
        """
        world, true = self.world, self._best.values[self.states]
        action, successor, chance, cost, _ = world.branches
        ends = (world.ending != ONGOING) & ~np.isnan(world.worth)
        costs = np.bincount(action, np.where(ends[successor], np.inf, chance * cost))
        may_idle = world.discount == 1 and (costs[self.usable] <= negligible).any()
        if may_idle and (value[self.states] > true + _ROUNDING * np.abs(true)).any():
            return float(self.unit * (np.floor(true.min() / self.unit) - 1))
        return np.nan

    @inline
    def action_value(self, action: int, value: Floats) -> float:
        """Q(s, a): the sum over s' of p(s'|s, a) × (r + γ V(s'))."""
        world, total, size = self.world, 0.0, 0.0
        for branch in range(world.first_branch[action], world.first_branch[action + 1]):
            ahead = world.discount * value[world.next_state[branch]]
            total += world.chance[branch] * (ahead - world.branch_cost[branch])
            size += world.chance[branch] * abs(ahead)
        return 0.0 if abs(total) < _CANCELLED * size else total

    def price_lost_trips(self, value: Floats) -> None:
        world, start = self.world, 0.0
        for index in range(len(world.starts)):
            start += world.start_chance[index] * value[world.starts[index]]
        for trap in self.lost:
            value[trap] = start

    def find_ways_out(self, policy: Floats, ways: Frontier) -> None:
        """Of a policy's moves, put in `ways.via` those that lead soonest to an ending.

        Where loops are free, walking into a wall is as good as any move, and never arrives.
        """
        world = self.world
        newest = np.full(len(world.ending), NONE, np.int32)  # of the branches into each state
        older, owner = np.empty_like(world.next_state), np.empty_like(world.next_state)
        for action in range(len(policy)):
            if policy[action] > 0:
                for branch in range(world.first_branch[action], world.first_branch[action + 1]):
                    older[branch], owner[branch] = newest[world.next_state[branch]], action
                    newest[world.next_state[branch]] = branch
        ways.clear()
        for state in range(len(world.ending)):
            if world.ending[state] != ONGOING:
                rank = int(world.ending[state] != TARGET) + int(np.isnan(world.worth[state]))
                ways.offer(state, rank * _FAR, NONE)
        while ways.waiting:
            state = ways.settle()
            branch = int(newest[state])
            while branch != NONE:
                distance = ways.distance[state] + 1 / world.chance[branch]
                ways.offer(world.origin[owner[branch]], distance, owner[branch])
                branch = int(older[branch])


def _extremes(numbers: Floats) -> tuple[float, float]:
    return np.nanmin(numbers, initial=0), np.nanmax(numbers, initial=0)
