"""Sarsa(λ): each error also corrects the moves that led up to it."""

from typing import ClassVar, Self

import numpy as np

from engine.agents.insight import Arrows, Step, overlay
from engine.agents.parameters import parameter
from engine.agents.tabular.sarsa import Sarsa
from engine.compiled import NONE, Floats, Growth, Ints

# These keep a step's work from growing with the world.
FAINTEST_TRACE = 1e-3
MOST_TRACES = 256


class SarsaLambda(Sarsa):
    """Replacing traces: a move's trace becomes 1, and those of its state's other moves 0."""

    name = "sarsa-lambda"
    title = "Sarsa(λ)"
    summary = "Sarsa with eligibility traces: each surprise also corrects the moves before it."
    defaults: ClassVar = {"decay": 0}

    trace: float = parameter(0.3, 0, 1, "λ: the share of a trace that outlasts a move")

    traced: Ints  # actions, oldest first
    eligibility: Floats  # of each of those, for the next update
    trace_count: int = 0
    corrected: int = 0  # earlier moves, by the last update

    def prepare(self, layout: str) -> None:
        self.traced, self.eligibility = np.zeros(MOST_TRACES, np.int32), np.zeros(MOST_TRACES)

    def credit(self, action: int, goal: float) -> None:
        state, correction = self.origin[action], self.alpha * (goal - self.q[action])
        fading = self.trace * self.discount_for(self.pending_cost)
        kept = 0
        for index in range(int(self.trace_count == MOST_TRACES), self.trace_count):
            earlier, share = self.traced[index], self.eligibility[index]
            if share >= FAINTEST_TRACE and self.origin[earlier] != state:
                self.set_q(self.origin[earlier], earlier, self.q[earlier] + share * correction)
                self.traced[kept], self.eligibility[kept] = earlier, share * fading
                kept += 1
        self.nudge(state, action, goal)
        self.traced[kept], self.eligibility[kept] = action, fading
        self.trace_count, self.corrected = kept + 1, kept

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
        if before.trace_count and self.corrected:
            lines.append(f"Earlier moves corrected by their traces: {self.corrected}")
        return lines
