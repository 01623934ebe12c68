"""Model-based interval estimation with an exploration bonus (Strehl and Littman 2008)."""

import math

import numpy as np

from engine.agents.explorers.display import ShownExplorer
from engine.agents.insight import ActionHeat, Namer, overlay
from engine.agents.parameters import parameter
from engine.agents.tabular.learner import term
from engine.compiled import inline


class MbieEb(ShownExplorer):
    name = "mbie-eb"
    title = "MBIE-EB"
    summary = "Plans with a bonus for each move, which shrinks as the move is tried."
    with_rewards = {"beta": 0.5}  # noqa: RUF012

    beta: float = parameter(
        0.1,
        0,
        100,
        "The bonus after one try, in largest rewards, or else in typical costs",
        logarithmic=True,
        adapts=True,
    )

    @inline
    def estimate(self, action: int) -> float:
        if self.counts.tries[action] == 0:
            return self.optimism
        return min(self.uncapped(action), self.optimism)  # or, undiscounted, a bonus could loop

    @inline
    def uncapped(self, action: int) -> float:
        """Q = r + γ Σ p V' + β / √n."""
        expected = self.mean_reward(action) + self.gamma * self.mean_next_value(action)
        return expected + self.bonus(action)

    @inline
    def bonus(self, action: int) -> float:
        return self.beta * self.reward_scale() / math.sqrt(self.counts.tries[action])

    def is_curious_about(self, action: int) -> bool:
        """Whether it is untried, or another move would be better but for their bonuses."""
        tries = self.counts.tries
        if tries[action] == 0:
            return True
        tried = (each for each in self.actions(self.origin[action]) if tries[each])
        plain = {each: self.uncapped(each) - self.bonus(each) for each in tried}
        return bool(
            max(plain.values(), default=-math.inf)
            > plain.get(action, math.inf) + 1e-9 * self.cost_unit
        )

    def curiosity(self, action: int, name: Namer) -> str:
        if self.counts.tries[action] == 0:
            return "has never been tried"
        return f"is the best only by its bonus, {self.bonus(action):.3g}"

    def working(self, action: int) -> list[str]:
        if self.counts.tries[action] == 0:
            return [f"Q = Vmax = {self.optimism:.3g}, the most that any move could be worth"]
        is_capped = self.uncapped(action) > self.optimism
        next_value = self.discounted(self.mean_next_value(action))
        return [
            "Q = r + γ Σ p V' + β / √n" + f", but at most {self.optimism:.3g}" * int(is_capped),
            f"= {self.mean_reward(action):.3g} + {next_value} + {term(self.bonus(action))}",
        ]

    @overlay("Bonus")
    def bonuses(self) -> ActionHeat:
        tries = np.where(self.counts.tries > 0, self.counts.tries, np.inf)
        return self.neutral_heat("bonus", self.beta * self.reward_scale() / tries**0.5)
