"""Expected Sarsa: Sarsa with the next move averaged out."""

from typing import ClassVar, Self

from engine.agents.insight import Step
from engine.agents.tabular.learner import Learner
from engine.compiled import inline
from engine.mdp.dynamics import ONGOING


class ExpectedSarsa(Learner):
    name = "expected-sarsa"
    title = "Expected Sarsa"
    summary = "Learns from the average of the moves that it might make next."
    defaults: ClassVar = {"alpha": 1, "gamma": 1, "reward": "cost", "epsilon": 0.01}

    last_expected: float = 0.0

    @inline
    def learn(self, state: int, action: int, cost: float, next_state: int, outcome: int) -> None:
        self.last_expected = self.expected_q(next_state) if outcome == ONGOING else 0.0
        self.nudge(state, action, self.backed_up(cost, outcome, self.last_expected))

    @inline
    def expected_q(self, state: int) -> float:
        total, weights, peak = 0.0, 0.0, self.peak(state)
        for action in range(self.first[state], self.first[state + 1]):
            weight = self.weight(state, action, peak)
            total += weight * self.q[action]
            weights += weight
        return total / weights

    def describe_update(self, before: Self, step: Step) -> list[str]:
        old = before.q[step.action]
        return self.describe_nudge("Σ π Q'", old, step.cost, step.outcome, self.last_expected)
