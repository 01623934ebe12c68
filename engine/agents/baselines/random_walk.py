"""The floor of every comparison."""

from typing import Self

import numpy as np

from engine.agents.agent import Agent
from engine.agents.insight import Arrows, Choice, Explanation, Namer, Step, overlay
from engine.compiled import inline


class RandomWalk(Agent):
    name = "random"
    title = "Random walk"
    summary = "Picks every move at random, and learns nothing."

    @inline
    def act(self, state: int) -> int:
        return self.wander(state)

    @inline
    def wander(self, state: int) -> int:
        low, high = self.first[state], self.first[state + 1]
        while True:
            action = int(low + self.rng.below(high - low))
            if self.offered[action]:
                return action

    @overlay("Policy")
    def policy(self) -> Arrows:
        options = np.bincount(self.origin, self.offered)[self.origin]
        return Arrows("chance of a move", self.offered / np.maximum(options, 1))

    def explain(self, before: Self, step: Step, name: Namer) -> Explanation:
        actions = before.actions(step.state)
        choices = [Choice(action, 1 / len(actions)) for action in actions]
        return Explanation(True, "It picked a move at random.", choices)
