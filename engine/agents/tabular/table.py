"""The table of action values, Q, and the best of them in each state."""

import numpy as np

from engine.agents.agent import Agent
from engine.agents.insight import ActionHeat, Arrows, Heat, overlay
from engine.compiled import NONE, Flags, Floats, Ints, inline, per_action, per_state


class QTable(Agent):
    optimism: float  # the first Q: a parameter of `Rewards`, whose scale it shares

    q: Floats = per_action()
    valued: Flags = per_action(False)  # it has been given its first Q
    confirmed: Flags = per_action(False)  # an update has come to that same Q
    usable: Flags = per_action(False)
    # Kept by `rank`, so that most steps never scan a state's actions.
    options: Ints = per_state()  # how many actions are usable
    max_q: Floats = per_state()
    ties: Ints = per_state()  # how many of them are worth max Q
    best: Ints = per_state(NONE, holds_actions=True)
    turned: bool = True  # some state's best has changed

    def notice(self, state: int) -> None:
        for action in range(self.first[state], self.first[state + 1]):
            self.usable[action] = self.offered[action]
            if not self.valued[action]:
                self.q[action], self.valued[action] = self.optimism, True
        self.rank(state)

    @inline
    def greedy(self, state: int) -> int:
        return int(self.best[state])  # Li et al., Eq. 2

    def has_turned(self) -> bool:
        turned, self.turned = self.turned, False
        return turned

    @inline
    def set_q(self, state: int, action: int, value: float) -> None:
        old = self.q[action]
        if self.optimism != 0 and value == self.optimism:  # a 0 is what no reward has reached
            self.confirmed[action] = True
        if value != old:
            self.q[action] = value
            if value > old and self.ties[state] == 1 and action == self.best[state]:
                self.max_q[state] = value
            else:
                self.rank(state)

    @inline
    def rank(self, state: int) -> None:
        """Find the best of a state's usable actions."""
        options, max_q, ties, best = 0, -np.inf, 0, NONE
        for action in range(self.first[state], self.first[state + 1]):
            if self.usable[action]:
                options += 1
                if self.q[action] > max_q:
                    max_q, ties, best = self.q[action], 0, action
                ties += int(self.q[action] == max_q)
        self.turned |= best != self.best[state]
        self.options[state], self.ties[state], self.best[state] = options, ties, best
        self.max_q[state] = max_q if options else 0.0

    def learned(self) -> Flags:
        """The states whose highest Q comes from experience, even if it equals the first Q."""
        learned = (self.options > 0) & (self.max_q != self.optimism)
        learned[self.origin[self.confirmed & self.usable & (self.q == self.optimism)]] = True
        return np.asarray(learned)

    @overlay("Values", "maze", "graph")
    def values(self) -> Heat:
        learned = self.learned()
        values = np.where(learned, self.max_q, np.nan)
        return Heat("max Q", values, logarithmic=bool((values[learned] > 0).all()))

    @overlay("Policy", "maze", "graph")
    def policy(self) -> Arrows:
        decided = (self.ties < self.options) | self.learned()
        best = self.usable & (self.q == self.max_q[self.origin]) & decided[self.origin]
        return Arrows("best moves", best.astype(np.float64))

    @overlay("Q values")
    def action_values(self) -> ActionHeat:
        tried = self.q[self.usable & (self.q != 0)]
        is_positive = bool(len(tried) and (tried > 0).all() and tried.max() > 100 * tried.min())
        return ActionHeat("Q", np.where(self.usable, self.q, np.nan), logarithmic=is_positive)
