"""Policy iteration (Sutton and Barto 2018, section 4.3), from the random policy of their 4.1."""

from typing import Self

import numpy as np

from engine.agents.dynamic_programming.display import Display, factor, weighted
from engine.agents.dynamic_programming.sweeper import difference
from engine.agents.insight import Choice
from engine.agents.parameters import parameter
from engine.compiled import inline
from engine.readable import number


class PolicyIteration(Display):
    name = "policy-iteration"
    title = "Policy iteration"
    summary = "Evaluates and improves its policy in turn until that is stable, and then walks."

    evaluation: int = parameter(
        20, 1, 100_000, "The most sweeps that it spends on evaluating a policy", logarithmic=True
    )

    is_improving: bool = False
    is_evaluated: bool = False  # to within theta
    evaluated_for: int = 0  # sweeps
    policies: int = 1  # since the last edit

    @inline
    def back_up(self, state: int) -> float:
        value = 0.0
        for action in range(self.first[state], self.first[state + 1]):
            if self.policy[action] > 0:
                value += self.policy[action] * self.q(action)
        if self.is_improving:  # π(s) ← the best actions. A switch between equals is no change.
            return difference(value, self.make_greedy(state))
        return self.set_value(state, value)  # V(s) ← the sum of π(a|s) Q(s, a)

    def is_done(self) -> bool:
        is_still = self.delta < self.threshold
        if self.is_improving:
            self.is_improving, self.evaluated_for = False, 0
            self.policies += int(not is_still)
            return is_still and self.is_evaluated
        self.is_evaluated, self.evaluated_for = is_still, self.evaluated_for + 1
        self.is_improving = is_still or self.evaluated_for >= self.evaluation
        return False

    def take_in_edit(self) -> None:
        """Where it has no policy, it begins with every move as likely."""
        super().take_in_edit()
        origin, problem = self.origin, self.problem
        is_open = problem.usable & np.isin(origin, problem.states)
        self.policy[is_open & (np.bincount(origin, self.policy)[origin] == 0)] = 1
        self.policy[is_open] /= np.bincount(origin, self.policy)[origin[is_open]]
        self.is_improving, self.evaluated_for, self.policies = False, 0, 1

    def progress(self, sweep: int) -> str:
        improved = self.is_improving if self.cursor else self.evaluated_for == 0
        doing = "improving" if improved else "evaluating"
        return f"{doing}: sweep {sweep:,}, Δ {number(self.delta, 2)}"

    def describe_backup(
        self, before: Self, choices: list[Choice], place: str
    ) -> tuple[str, str, list[str]]:
        held = [each for each in choices if before.policy[each.action] > 0]
        chances = [before.policy[each.action] for each in held]
        if before.is_improving:
            old, best = np.dot(chances, [c.value for c in held]), max(c.value for c in choices)
            result = (
                f"Its old moves were worth {number(old)}, and the best is worth {number(best)}."
            )
            if self.change[self.focus] < self.threshold:
                result = "The policy was the best here already."
            title = f"Improve policy {before.policies:,} at {place}"
            return title, "The move with the best Q becomes the policy.", [result]
        formula = weighted(chances, [factor(each.value) for each in held])
        title = f"Evaluate policy {before.policies:,} at {place}"
        line = self.new_value(before, place, formula if len(held) > 1 else "its Q")
        return title, "The mean Q of the policy's moves becomes the new V.", [line]
