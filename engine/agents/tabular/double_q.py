"""Double Q-learning (van Hasselt 2010, Algorithm 1; Sutton and Barto, Eq. 6.10)."""

from typing import Self

import numpy as np

from engine.agents.insight import Heat, Step, overlay
from engine.agents.tabular.learner import TUNED, UNSURE, Learner
from engine.compiled import NONE, Counts, Floats, inline, per_action
from engine.worlds.world import World


class DoubleQ(Learner, **TUNED | {"alpha": 0.8}, optimism=1):
    """One table picks the best next move, and the other says what it is worth.

    So a move that was merely lucky in one table is not overrated. It acts on their mean, `q`.
    With an alpha of 1 the tables would only swap their errors.
    """

    name = "double-q"
    title = "Double Q-learning"
    summary = "Keeps two tables, so that a lucky estimate is not taken for the best."
    next_q_symbol = "Q'"
    unsure = UNSURE

    q1: Floats = per_action()
    q2: Floats = per_action()
    updates1: Counts = per_action()
    updates2: Counts = per_action()
    is_first: bool = True  # the table that it last updated

    @inline
    def learn(self, state: int, action: int, cost: float, next_state: int, outcome: int) -> None:
        self.is_first = self.rng.below(2) == 0
        own, other = (self.q1, self.q2) if self.is_first else (self.q2, self.q1)
        best = self._argmax(own, next_state)
        next_q = 0.0 if best == NONE else other[best]
        reward, discount = self.reward_and_discount(cost, outcome)
        self.record(reward, discount, next_q)
        own[action] += self._own_alpha(action) * (reward + discount * next_q - own[action])
        self.set_q(state, action, (own[action] + other[action]) / 2)

    @inline
    def _argmax(self, table: Floats, state: int) -> int:
        """Ties are broken at random."""
        best, most, ties = NONE, -np.inf, 0
        for action in range(self.first[state], self.first[state + 1]):
            if self.usable[action] and table[action] >= most:
                ties = ties + 1 if table[action] == most else 1
                if ties == 1 or self.rng.below(ties) == 0:
                    best, most = action, table[action]
        return best

    @inline
    def _own_alpha(self, action: int) -> float:
        """Each table counts its own updates."""
        updates = self.updates1 if self.is_first else self.updates2
        self.updates[action] = updates[action]
        alpha = self.next_alpha(action)
        updates[action] = self.updates[action]
        return alpha

    notice_for_the_mean = Learner.notice

    def notice(self, state: int) -> None:
        for action in range(self.first[state], self.first[state + 1]):
            if not self.valued[action]:
                self.q1[action] = self.q2[action] = self.optimism
        self.notice_for_the_mean(state)

    def restate(self, world: World) -> None:
        unit = self.reward_unit()
        super().restate(world)
        for table in self.q1, self.q2:
            table *= self.reward_unit() / unit

    @overlay("Disagreement")
    def disagreement(self) -> Heat:
        gaps = np.where(self.best != NONE, np.abs(self.q1 - self.q2)[self.best], np.nan)
        return Heat("|Q1 − Q2| of its best move", gaps, is_neutral=True)

    def describe_update(self, before: Self, step: Step) -> list[str]:
        own, other = ("Q1", "Q2") if self.is_first else ("Q2", "Q1")
        old, new = (getattr(agent, own.lower())[step.action] for agent in (before, self))
        _, *sums = self.describe_td_update(step.action, old, new)
        return [
            f"A coin picked {own}. It acts on the mean of the two.",
            f"{own} ← {own} + α (r + γ {other}'(argmax {own}') − {own})",
            *sums,
        ]
