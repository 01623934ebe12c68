"""A person in the race. Their moves arrive as timed changes."""

from typing import Self

from engine.agents.agent import Agent
from engine.agents.insight import Explanation, Namer, Step
from engine.compiled import NONE, Flags, Growth, per_action


class Human(Agent):
    name = "human"
    title = "You"
    summary = "You, in the fog, with the arrow keys or by clicking a neighbour."

    wish: int = NONE
    bumped: Flags = per_action(False)  # the move has left the person where they stood

    def grow(self, growth: Growth) -> None:
        super().grow(growth)
        self.wish = growth.action(self.wish)

    def act(self, state: int) -> int:
        action, self.wish = self.wish, NONE
        return action if action != NONE and self.offered[action] else NONE

    def learn(self, state: int, action: int, cost: float, next_state: int, outcome: int) -> None:
        self.bumped[action] = self.bumped[action] or next_state == state

    def end(self, state: int, outcome: int) -> None:
        self.wish = NONE

    def explain(self, before: Self, step: Step, name: Namer) -> Explanation:
        return Explanation(False, "Only you know.")
