"""What a learner makes of a move's cost and outcome: the reward r and the discount γ."""

import math

import numpy as np

from engine.agents.agent import FREE_MOVE
from engine.agents.parameters import choice, parameter
from engine.agents.tabular.table import QTable
from engine.compiled import Floats, Ints, inline, usually
from engine.mdp.dynamics import ONGOING, TARGET, TRAP, frozen
from engine.mdp.free_loops import can_earn, has_free_loop
from engine.worlds.world import World

REWARDS = ("goal", "cost")
GOAL, COST = range(len(REWARDS))


class Rewards(QTable):
    """In a sure world costs are counted in typical moves, so that one setting suits any scale.

    In any other, `cost` is the world's own objective, in its own units.
    """

    gamma: float = parameter(
        0.9,
        0.01,
        1,
        "Discount for a move of typical cost",
        adapts=True,
    )
    reward: int = choice(
        REWARDS, "goal: +1 at a target, −1 in a trap; cost: the world's own rewards", adapts=True
    )
    optimism: float = parameter(0.0, 0, 1e6, "The Q that a move starts with", logarithmic=True)

    dearest: float = 1.0  # of the moves that it has been charged for
    free_move: float = 0.0  # its charge for a cost of 0, where the world is not sure
    starts: Ints = frozen(np.empty(0, np.int32))  # which give a lost trip its worth
    start_chance: Floats = frozen(np.empty(0))

    def restate(self, world: World) -> None:
        unit = self.reward_unit()
        super().restate(world)
        if (scale := self.reward_unit() / unit) != 1:
            self.q *= scale
            self.max_q *= scale
        if not world.is_sure:
            dynamics = world.chance_dynamics
            self.starts, self.start_chance = dynamics.starts, dynamics.start_chance
            would_circle = not can_earn(dynamics) and has_free_loop(dynamics)
            self.free_move = FREE_MOVE * self.cost_unit if would_circle else 0.0

    @inline
    def reward_unit(self) -> float:
        """What a typical move costs, as its table counts."""
        return self.cost_unit if self.objective.is_stated and self.reward == COST else 1.0

    @inline
    def reward_and_discount(self, cost: float, outcome: int) -> tuple[float, float]:
        """Nothing follows an ending, so its discount is 0, and no rule needs a case for it."""
        if self.objective.is_stated:
            return self._appraise_last_move(cost, outcome)
        if self.reward == GOAL:
            return self._for_a_goal(cost, outcome)
        discount = self._discount(cost) if usually(outcome == ONGOING) else 0.0
        return -self._charge(cost, outcome), discount

    def _appraise_last_move(self, cost: float, outcome: int) -> tuple[float, float]:
        return self.appraise(self.objective.move_cost(cost, outcome), outcome, self.objective.worth)

    def appraise(self, cost: float, outcome: int, worth: float) -> tuple[float, float]:
        """The same where the world is not sure, from a move's own cost and an ending's worth."""
        if self.reward == GOAL:
            return self._for_a_goal(
                self.cost_unit if self.objective.states_rewards else cost, outcome
            )
        if cost == 0:
            cost = self.free_move
        if outcome == ONGOING:
            return 0.0 - cost, self.gamma
        return self.gamma * (self._start_value() if math.isnan(worth) else worth) - cost, 0.0

    def _start_value(self) -> float:
        value = 0.0
        for index in range(len(self.starts)):
            value += self.start_chance[index] * self.max_q[self.starts[index]]
        return value

    @inline
    def _for_a_goal(self, cost: float, outcome: int) -> tuple[float, float]:
        if usually(outcome == ONGOING):
            return 0.0, self._discount(cost)
        return self._discount(cost) / self.gamma if outcome == TARGET else -1.0, 0.0

    @inline
    def length_of(self, cost: float) -> float:
        return cost / self.cost_unit if cost > 0 else FREE_MOVE

    @inline
    def _discount(self, cost: float) -> float:
        """gamma ** cost is the usual discount on unit costs, and favours cheap routes."""
        if usually(cost == self.cost_unit):
            return self.gamma
        return float(self.gamma ** self.length_of(cost))

    @inline
    def _charge(self, cost: float, outcome: int) -> float:
        """A move's cost. A fall adds more than any route could, or giving up would pay."""
        if usually(cost == self.cost_unit) and usually(outcome != TRAP):
            return 1.0
        length = self.length_of(cost)
        self.dearest = max(self.dearest, length)
        if outcome == TRAP:
            length += (len(self.first) - 1) * self.dearest
        if self.gamma == 1 or length == 1:
            return length
        # Discounted as it is paid: the return then depends on a route's total cost alone.
        return float(1 - self.gamma**length) / (1 - self.gamma)

    def caveat(self) -> str:
        if self.reward == GOAL and self.objective.states_rewards:
            return "With reward=goal it seeks any target, and ignores this world's rewards."
        return ""
