"""Sarsa: learning the value of the policy that it follows, exploration included."""

from typing import ClassVar, Self

from engine.agents.insight import Step
from engine.agents.tabular.learner import Learner
from engine.compiled import NONE, Growth, inline
from engine.mdp.dynamics import ONGOING, TIMEOUT


class Sarsa(Learner):
    """The rule needs the next action, so a move is updated once the next has been chosen."""

    name = "sarsa"
    title = "Sarsa"
    summary = "Learns from the move that it really makes next, so it allows for its own slips."
    defaults: ClassVar = {
        "alpha": 1,
        "gamma": 1,
        "reward": "cost",
        "selection": "ucb",
        "epsilon": 0.01,
        "confidence": 0.1,
        "decay": 0.001,
    }

    pending: int = NONE  # the move that awaits its update
    pending_cost: float = 0.0

    @inline
    def act(self, state: int) -> int:
        action = self.choose(state)
        if self.pending != NONE:
            self.update(ONGOING, self.q[action])
        return action

    @inline
    def learn(self, state: int, action: int, cost: float, next_state: int, outcome: int) -> None:
        self.pending, self.pending_cost = action, cost
        if outcome != ONGOING:
            self.update(outcome, 0.0)

    @inline
    def update(self, outcome: int, value_after: float) -> None:
        action, self.pending = self.pending, NONE
        self.credit(action, self.backed_up(self.pending_cost, outcome, value_after))

    @inline
    def credit(self, action: int, goal: float) -> None:
        self.nudge(self.origin[action], action, goal)

    def end(self, state: int, outcome: int) -> None:
        if outcome == TIMEOUT:
            self.act(state)  # the move that it would have made completes the last update
        self.forget_episode()
        self.cool()

    def forget_episode(self) -> None:
        self.pending = NONE

    def grow(self, growth: Growth) -> None:
        super().grow(growth)
        self.pending = growth.action(self.pending)

    def describe_update(self, before: Self, step: Step) -> list[str]:
        if step.outcome != ONGOING:
            twin = before.copy()
            twin.act(step.state)  # with a trace, the update of the move before may reach this one
            return self.describe_nudge("Q'", twin.q[step.action], step.cost, step.outcome, 0.0)
        if before.pending == NONE:
            return ["It will update this move once it has chosen the next."]
        old, after = before.q[before.pending], before.q[step.action]
        lines = self.describe_nudge("Q'", old, before.pending_cost, ONGOING, after)
        return ["This choice is Q' for the move before:", *lines]
