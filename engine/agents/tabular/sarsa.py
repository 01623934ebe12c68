"""Sarsa: learning the value of the policy that it follows, exploration included."""

from typing import Self

from engine.agents.insight import Step
from engine.agents.tabular.learner import TUNED, UNSURE_ON_POLICY, Learner
from engine.compiled import NONE, Growth, inline
from engine.mdp.dynamics import ONGOING, TIMEOUT


class Sarsa(Learner, **TUNED, selection="ucb", confidence=0.1, decay=0.001):
    """The rule needs the next action, so a move is updated once the next has been chosen."""

    name = "sarsa"
    title = "Sarsa"
    summary = "Learns from the move that it really makes next, so it allows for its own slips."
    next_q_symbol = "Q'"
    unsure = UNSURE_ON_POLICY

    pending: int = NONE  # the move that awaits its update
    pending_cost: float = 0.0
    updated: int = NONE  # by the last update: a step that ends an episode makes two
    old_q: float = 0.0
    new_q: float = 0.0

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
    def update(self, outcome: int, next_q: float) -> None:
        """`next_q` is Q(S', A'), of the move that it has chosen next."""
        action, self.pending = self.pending, NONE
        reward, discount = self.reward_and_discount(self.pending_cost, outcome)
        q = self.q[action]
        td_target = reward + discount * next_q
        self.set_q(self.origin[action], action, q + self.next_alpha(action) * (td_target - q))
        self.record(reward, discount, next_q)
        self.updated, self.old_q, self.new_q = action, q, self.q[action]

    def end(self, state: int, outcome: int) -> None:
        if outcome == TIMEOUT:
            self.act(state)  # the move that it would have made completes the last update
        self.forget_episode()
        self.decay_exploration()

    def forget_episode(self) -> None:
        self.pending = NONE

    def grow(self, growth: Growth) -> None:
        super().grow(growth)
        self.pending = growth.action(self.pending)

    def describe_update(self, before: Self, step: Step) -> list[str]:
        lines = self.describe_td_update(self.updated, self.old_q, self.new_q)
        if step.outcome != ONGOING:
            return lines
        if self.pending == NONE:
            return ["Time ran out, so Q' is of the move that it would have made:", *lines]
        if before.pending == NONE:
            return ["It will update this move once it has chosen the next."]
        return ["This choice is Q' for the move before:", *lines]
