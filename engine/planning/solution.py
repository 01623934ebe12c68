"""A solved policy, and what follows from it."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from engine.compiled import Flags, Floats
from engine.mdp.dynamics import ONGOING, TARGET, Dynamics, frozen
from engine.mdp.evaluation import expected_traffic, with_one_start
from engine.mdp.policies import arrival_chances
from engine.mdp.reach import reach_from_start, reach_to
from engine.planning.theta import entropy_by_state
from engine.worlds.edit import Place
from engine.worlds.table import Table
from engine.worlds.world import World


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """Arrays are numbered as the world numbers its states and its actions."""

    world: World
    values: Floats  # V of each state, as a cost; infinite where it has no admissible action
    policy: Floats  # P of each action
    theta: Floats  # of each state; infinite where it takes only its best actions
    admissible: Flags  # for each action
    pruned: Flags  # for each action: Dial's procedure took it away
    sweeps: int
    failure: str  # why this is not the optimum, if it is not
    # The reward per step in the long run, if that was sought. `values` are then h: what starting
    # from each state costs more than starting from the start.
    gain: float | None = None

    @classmethod
    def impossible(cls, world: World) -> Self:
        """No policy at all, for a world with a `flaw`."""
        unknown, none = frozen(np.full(world.states, np.nan)), frozen(np.zeros(world.actions, bool))
        return cls(
            world, unknown, frozen(np.zeros(world.actions)), unknown, none, none, 0, world.flaw
        )

    def __repr__(self) -> str:
        cost = f"expected cost {self.expected_cost:.7g}"
        result = cost if self.gain is None else f"gain {self.gain:.7g}"
        return f"<Solution: {self.failure or result}>"

    @property
    def converged(self) -> bool:
        return not self.failure

    @property
    def expected_cost(self) -> float:
        """V of the start, or its mean over several. The expected reward is its negative.

        A solution for the average per step has a `gain` instead, and this is NaN.
        """
        return self.at_start(self.values) if self.gain is None else math.nan

    @property
    def shortest_cost(self) -> float:
        """The least expected cost, that of a cheapest route in a sure world; or infinity."""
        return self.world.optimum if self.gain is None else math.nan

    @property
    def route(self) -> list[Place]:
        """The states of a cheapest route, from the start to a target; none if there is none.

        Under chance they are where the best moves aim, until that ends or repeats.
        """
        world = self.world
        if not math.isfinite(self.shortest_cost):
            return []
        return list(map(world.place, [world.start, *world.dynamics.aim[world.route.actions]]))

    @cached_property
    def entropy(self) -> Floats:
        """Of each state, as achieved: tied best actions can hold it above what was asked."""
        return entropy_by_state(self.policy, self.world.dynamics.origin, self.world.states)

    @cached_property
    def traffic(self) -> Floats:
        """Each action's expected crossings on one trip. All are NaN if a trip may never end."""
        crossings = expected_traffic(*self._walk)
        if self.world.is_sure:
            return crossings
        first_branch = self.world.chance_dynamics.first_branch
        return np.asarray(np.add.reduceat(crossings, first_branch)[:-1])

    @cached_property
    def arrives(self) -> bool:
        """Whether a trip from the start reaches a target with probability 1."""
        world, taken = self._walk[0], self._walk[1] > 0
        leads_there = reach_to(world, taken, world.ending == TARGET).found
        return bool(leads_there[reach_from_start(world, taken).order].all())

    @cached_property
    def arrival(self) -> float:
        """The chance that one trip, with no time-out, ends at a target."""
        if self.arrives:
            return 1.0
        return self.at_start(arrival_chances(self.world.chance_dynamics, self.policy))

    @cached_property
    def _walk(self) -> tuple[Dynamics, Floats]:
        """One trip, as a sure world with a move for each branch, and the chance of each move."""
        if isinstance(world := self.world.dynamics, Dynamics):
            return world, self.policy
        graph, action, odds = world.flatten(world.branches)
        chances = self.policy[action] * odds * (world.ending == ONGOING)[graph.origin]
        graph = replace(graph, cost=np.ones(len(odds)))
        return with_one_start(graph, chances, world.starts, world.start_chance)

    def at_start(self, by_state: Floats) -> float:
        """The mean over the world's starts."""
        world = self.world.dynamics
        if isinstance(world, Dynamics):
            return float(by_state[world.start])
        return world.at_start(by_state)

    def value(self, place: Place) -> float:
        return float(self.values[self.world.state(place)])

    def chances(self, place: Place) -> dict[Place, float]:
        """The chance that the move from `place` points at each of its neighbours.

        A table's actions point nowhere, so there it is the chance of each action, by its name.
        """
        world, state = self.world, self.world.state(place)
        chances: dict[Place, float] = {}
        low, high = world.first[state : state + 2]
        for action in low + np.flatnonzero(self.admissible[low:high]):
            is_named = isinstance(world, Table)
            key = world.action_name(action) if is_named else world.place(world.heading[action])
            chances[key] = chances.get(key, 0) + float(self.policy[action])
        return chances
