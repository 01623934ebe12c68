"""What a learner makes of a move's cost and outcome: the reward r and the discount γ."""

from engine.agents.agent import FREE_MOVE, Agent
from engine.agents.parameters import choice, parameter
from engine.compiled import inline
from engine.mdp.dynamics import ONGOING, TARGET, TRAP

REWARDS = ("goal", "cost")
GOAL, COST = range(len(REWARDS))


class Rewards(Agent):
    """Costs are counted in typical moves, so that one setting suits worlds of any scale."""

    gamma: float = parameter(0.9, 0.01, 1, "Discount for a move of typical cost")
    reward: int = choice(REWARDS, "goal: +1 at a target, −1 in a trap; cost: minus each cost")
    optimism: float = parameter(0.0, 0, 100, "The Q that a move starts with", logarithmic=True)

    dearest: float = 1.0  # of the moves that it has been charged for

    @inline
    def reward_and_discount(self, cost: float, outcome: int) -> tuple[float, float]:
        """Nothing follows an ending, so its discount is 0, and no rule needs a case for it."""
        if outcome == ONGOING:
            reward = -self._charge(cost, outcome) if self.reward == COST else 0.0
            return reward, self._discount(cost)
        if self.reward == COST:
            return -self._charge(cost, outcome), 0.0
        return self._discount(cost) / self.gamma if outcome == TARGET else -1.0, 0.0

    @inline
    def length_of(self, cost: float) -> float:
        return cost / self.cost_unit if cost > 0 else FREE_MOVE

    @inline
    def _discount(self, cost: float) -> float:
        """gamma ** cost is the usual discount on unit costs, and favours cheap routes."""
        return self.gamma if cost == self.cost_unit else float(self.gamma ** self.length_of(cost))

    def _charge(self, cost: float, outcome: int) -> float:
        """A move's cost. A fall adds more than any route could, or giving up would pay."""
        length = self.length_of(cost)
        self.dearest = max(self.dearest, length)
        if outcome == TRAP:
            length += (len(self.first) - 1) * self.dearest
        if self.gamma == 1 or length == 1:
            return length
        # Discounted as it is paid: the return then depends on a route's total cost alone.
        return float(1 - self.gamma**length) / (1 - self.gamma)
