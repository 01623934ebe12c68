"""Sarsa(λ): each error also corrects the moves that led up to it."""

from typing import Self

import numpy as np

from engine.agents.insight import Arrows, Step, overlay
from engine.agents.parameters import parameter
from engine.agents.tabular.sarsa import Sarsa
from engine.compiled import NONE, Floats, Growth, Ints

# These keep a step's work from growing with the world.
FAINTEST_TRACE = 1e-3
MOST_TRACES = 256


class SarsaLambda(Sarsa, decay=0):
    """Replacing traces: a move's trace becomes 1, and those of its state's other moves 0."""

    name = "sarsa-lambda"
    title = "Sarsa(λ)"
    summary = "Sarsa with eligibility traces: each surprise also corrects the moves before it."

    trace: float = parameter(0.3, 0, 1, "λ: the share of a trace that outlasts a move")

    traced: Ints  # actions, oldest first
    eligibility: Floats  # of each of those, for the next update
    trace_count: int = 0
    corrected: int = 0  # earlier moves, by the last update

    def prepare(self, layout: str) -> None:
        self.traced, self.eligibility = np.zeros(MOST_TRACES, np.int32), np.zeros(MOST_TRACES)

    def update(self, outcome: int, next_q: float) -> None:
        action, self.pending = self.pending, NONE
        reward, discount = self.reward_and_discount(self.pending_cost, outcome)
        state, q = self.origin[action], self.q[action]
        td_error = reward + discount * next_q - q
        kept, fading = 0, discount * self.trace
        for index in range(int(self.trace_count == MOST_TRACES), self.trace_count):
            earlier, eligibility = self.traced[index], self.eligibility[index]
            if eligibility >= FAINTEST_TRACE and self.origin[earlier] != state:
                change = self.alpha_of(earlier) * td_error * eligibility
                self.set_q(self.origin[earlier], earlier, self.q[earlier] + change)
                self.traced[kept], self.eligibility[kept] = earlier, eligibility * fading
                kept += 1
        self.set_q(state, action, q + self.next_alpha(action) * td_error)  # its eligibility is 1
        self.traced[kept], self.eligibility[kept] = action, fading
        self.trace_count, self.corrected = kept + 1, kept
        self.record(reward, discount, next_q)
        self.updated, self.old_q, self.new_q = action, q, self.q[action]

    def forget_episode(self) -> None:
        self.pending, self.trace_count = NONE, 0

    def grow(self, growth: Growth) -> None:
        super().grow(growth)
        self.traced[: self.trace_count] = growth.renumbered[self.traced[: self.trace_count]]

    @overlay("Traces")
    def traces(self) -> Arrows:
        weights = np.zeros(len(self.q))
        weights[self.traced[: self.trace_count]] = self.eligibility[: self.trace_count]
        return Arrows("eligibility", weights)

    def describe_update(self, before: Self, step: Step) -> list[str]:
        lines = super().describe_update(before, step)
        if before.pending != NONE and self.corrected:
            lines.append(f"Earlier moves corrected by their traces: {self.corrected}")
        return lines
