"""A solved policy, and what follows from it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.compiled import Flags, Floats
from engine.mdp.dynamics import TARGET
from engine.mdp.evaluation import expected_traffic
from engine.mdp.reach import reach_from_start, reach_to
from engine.planning.theta import entropy_by_state
from engine.worlds.edit import Place
from engine.worlds.world import World


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """Arrays are numbered as the world numbers its states and its actions."""

    world: World
    values: Floats  # V of each state; infinite where it has no admissible action
    policy: Floats  # P of each action
    theta: Floats  # of each state; infinite where it takes only its best actions
    admissible: Flags  # for each action
    pruned: Flags  # for each action: Dial's procedure took it away
    sweeps: int
    failure: str  # why this is not the optimum, if it is not

    def __repr__(self) -> str:
        return f"<Solution: {self.failure or f'expected cost {self.expected_cost:.7g}'}>"

    @property
    def converged(self) -> bool:
        return not self.failure

    @property
    def expected_cost(self) -> float:
        """V of the start."""
        return float(self.values[self.world.start])

    @property
    def shortest_cost(self) -> float:
        """The cost of a cheapest route, or infinity."""
        return self.world.optimum

    @property
    def route(self) -> list[Place]:
        """The states of a cheapest route, from the start to a target; none if there is none."""
        world = self.world
        if math.isinf(world.optimum):
            return []
        return list(
            map(world.place, [world.start, *world.sure_dynamics.successor[world.route.actions]])
        )

    @cached_property
    def entropy(self) -> Floats:
        """Of each state, as achieved: tied best actions can hold it above what was asked."""
        return entropy_by_state(self.policy, self.world.sure_dynamics.origin, self.world.states)

    @cached_property
    def traffic(self) -> Floats:
        """Each action's expected crossings on one trip. All are NaN if a trip may never end."""
        return expected_traffic(self.world.sure_dynamics, self.policy)

    @cached_property
    def arrives(self) -> bool:
        """Whether a trip from the start reaches a target with probability 1."""
        world, taken = self.world.sure_dynamics, self.policy > 0
        leads_there = reach_to(world, taken, world.ending == TARGET).found
        return bool(leads_there[reach_from_start(world, taken).order].all())

    def value(self, place: Place) -> float:
        return float(self.values[self.world.state(place)])

    def chances(self, place: Place) -> dict[Place, float]:
        """The chance that the move from `place` points at each of its neighbours."""
        world, state = self.world, self.world.state(place)
        chances: dict[Place, float] = {}
        low, high = world.sure_dynamics.first[state : state + 2]
        for action in low + np.flatnonzero(self.admissible[low:high]):
            neighbour = world.place(world.heading[action])
            chances[neighbour] = chances.get(neighbour, 0) + float(self.policy[action])
        return chances
