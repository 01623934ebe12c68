"""What R-max, MBIE-EB and PSRL share: they count each move's results, replan, and act greedily."""

import math
from collections.abc import Mapping, Sequence
from typing import ClassVar

from engine.agents.agent import Told
from engine.agents.explorers.planner import CountPlanner
from engine.agents.parameters import Parameter, Setting, parameter, parameters_of
from engine.compiled import Ints, inline
from engine.mdp.dynamics import ONGOING, TRAP
from engine.worlds.world import World

# Undiscounted, hope would have no bound where moves pay, and a free loop would keep it for ever.
PAYING_GAMMA = 0.99
_FORGETS_AT = 0.9  # it forgets in lumps, since it must then plan afresh


class Explorer(CountPlanner):
    told = Told.LARGEST_REWARD
    # Its defaults under chance: where moves only cost, and where some pay.
    with_costs: ClassVar[Mapping[str, Setting]] = {}
    with_rewards: ClassVar[Mapping[str, Setting]] = {}

    forget: float = parameter(
        0.0, 0, 1, "Share of all its counts that it forgets at each step", logarithmic=True
    )
    memory: int = parameter(
        10_000, 1, 100_000, "How many tries of a move it counts", logarithmic=True
    )

    optimism: float = 0.0  # Vmax: the value of the largest reward at every step
    kept: float = 1.0  # what will be left of its counts when it next forgets
    is_outdated: bool = True  # all its values are

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        """Those of its own rule come first."""
        shared = parameters_of(Explorer)
        return dict(sorted(super().parameters().items(), key=lambda item: item[0] in shared))

    @classmethod
    def defaults_in(cls, world: World, given: Mapping[str, Setting]) -> dict[str, Setting]:
        pays = world.states_rewards and (world.chance_dynamics.flattened.world.cost < 0).any()
        gamma = PAYING_GAMMA if pays and world.rules.discount == 1 else world.rules.discount
        own = cls.with_rewards if pays else cls.with_costs
        return {"gamma": gamma, **(own if world.has_chance else {})}

    def brief(self, world: World, known: Ints) -> None:
        super().brief(world, known)
        self.make_room(world)

    def restate(self, world: World) -> None:
        super().restate(world)
        self.make_room(world)
        self.is_outdated = True

    def make_room(self, world: World) -> None:
        self.counts.make_room(world)

    def tune(self, name: str, setting: Setting, states: Sequence[int] | None) -> None:
        super().tune(name, setting, states)
        self.is_outdated = True

    @inline
    def reward_scale(self) -> float:
        return self.largest_reward if self.largest_reward > 0 else self.cost_unit

    def notice(self, state: int) -> None:
        for action in range(self.first[state], self.first[state + 1]):
            self.usable[action] = self.offered[action]
        self.visited.add(state)
        self.queue.add(state)

    look_around = notice  # for PSRL, since compiled code has no super()

    def begin(self, state: int) -> None:
        if state != self.start or self.counts.ending[state] != ONGOING:
            self.start, self.counts.ending[state] = state, ONGOING
            self.queue.add(state)
            self.queue_all(self.lost_trips)
        self.replan(state)

    set_out = begin

    @inline
    def act(self, state: int) -> int:
        """A move with the highest Q. Ties are broken at random."""
        action, ties = int(self.best[state]), self.ties[state]
        skip = self.rng.below(ties) if ties > 1 else 0
        while skip > 0:
            action += 1
            skip -= int(self.usable[action] and self.q[action] == self.max_q[state])
        return action

    def learn(self, state: int, action: int, cost: float, next_state: int, outcome: int) -> None:
        self.count(action, cost, next_state, outcome)
        self.replan(next_state)

    def count(self, action: int, cost: float, next_state: int, outcome: int) -> None:
        counts, objective = self.counts, self.objective
        worth = objective.worth if objective.is_stated else math.nan if outcome == TRAP else 0.0
        if objective.states_rewards and -cost > self.largest_reward:  # by an edit, or by noise
            self.largest_reward, self.is_outdated = -cost, True
        cost = objective.move_cost(cost, outcome)
        if not objective.has_chance and not counts.foretells(action, cost, next_state):
            counts.forget(action)  # the world has changed, for it cannot have been luck
        if outcome != ONGOING or counts.ending[next_state] != ONGOING:
            self.queue.add(next_state)
        if math.isnan(worth):
            self.lost_trips.add(next_state)
        counts.memory = self.memory
        counts.record(action, cost, next_state, outcome, worth)
        self.dearest = max(self.dearest, cost)
        self.queue.add(self.origin[action])
        self.kept *= 1 - self.forget

    def replan(self, here: int) -> None:
        if self.kept < _FORGETS_AT:
            for index in range(self.visited.count):
                state = self.visited.members[index]
                for action in range(self.first[state], self.first[state + 1]):
                    self.counts.fade(action, self.kept)
            self.kept, self.is_outdated = 1.0, True
        if self.is_outdated:
            self.is_outdated = False
            self.optimism = self.largest_reward / (1 - self.gamma if self.gamma < 1 else 1.0)
            self.queue_all(self.visited)
        self.plan(here)
