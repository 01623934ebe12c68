"""Q-learning, as Li et al. (2019) run it: the defaults are their Table 4."""

from typing import Self

from engine.agents.insight import Step
from engine.agents.tabular.learner import Learner
from engine.compiled import inline


class QLearning(Learner):
    name = "ql"
    title = "Q-learning"
    summary = "Q-learning with the settings of Li et al. (2019)."

    @inline
    def learn(self, state: int, action: int, cost: float, next_state: int, outcome: int) -> None:
        self.update(state, action, cost, next_state, outcome)

    @inline
    def update(self, state: int, action: int, cost: float, next_state: int, outcome: int) -> None:
        self.nudge(state, action, self.backed_up(cost, outcome, self.top[next_state]))

    def describe_update(self, before: Self, step: Step) -> list[str]:
        after = before.seeing(step.next_state, self).top[step.next_state]
        return self.describe_nudge("max Q'", before.q[step.action], step.cost, step.outcome, after)
