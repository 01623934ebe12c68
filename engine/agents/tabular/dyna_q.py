"""Dyna-Q: Q-learning from each real move, and from remembered ones between moves."""

from typing import ClassVar, Self

from engine.agents.insight import Arrows, Step, overlay
from engine.agents.parameters import parameter
from engine.agents.tabular.ql import QLearning
from engine.compiled import NONE, Codes, Flags, Floats, Ints, inline, per_action, per_state


class ModelLearner(QLearning):
    """Q-learning with a model: what each action did when it was last taken."""

    planning: int = parameter(50, 0, 1000, "Planning updates after each move", logarithmic=True)

    leads_to: Ints = per_action(NONE)
    known_cost: Floats = per_action()
    known_outcome: Codes = per_action()
    planned: int = 0  # updates, after the last move

    @inline
    def remember(self, action: int, cost: float, next_state: int, outcome: int) -> None:
        self.leads_to[action], self.known_cost[action] = next_state, cost
        self.known_outcome[action] = outcome

    @inline
    def foreseen(self, action: int) -> float:
        """r + γ max Q', by the model."""
        after = self.top[self.leads_to[action]]
        return self.backed_up(self.known_cost[action], self.known_outcome[action], after)

    @overlay("Model")
    def model(self) -> Arrows:
        moves = self.usable & (self.leads_to != NONE) & (self.leads_to != self.origin)
        return Arrows("moves known to lead on", moves.astype(float))

    def describe_update(self, before: Self, step: Step) -> list[str]:
        planning = f"Then planning, ×{self.planned}, left it at {self.q[step.action]:.3g}"
        return [*super().describe_update(before, step), planning]


class DynaQ(ModelLearner):
    name = "dyna-q"
    title = "Dyna-Q"
    summary = "Q-learning that also replays remembered moves, picked at random."
    defaults: ClassVar = {
        "alpha": 1,
        "gamma": 1,
        "reward": "cost",
        "optimism": 1,
        "epsilon": 0.01,
        "planning": 100,
    }

    acted_in: Flags = per_state(False)
    known_states: Ints = per_state()
    known_count: int = 0

    @inline
    def learn(self, state: int, action: int, cost: float, next_state: int, outcome: int) -> None:
        self.update(state, action, cost, next_state, outcome)
        self.remember(action, cost, next_state, outcome)
        if not self.acted_in[state]:
            self.acted_in[state], self.known_states[self.known_count] = True, state
            self.known_count += 1
        self.note_taken(action)
        for _ in range(self.planning):
            self.replay(self.known_states[self.rng.below(self.known_count)])
        self.planned = self.planning

    @inline
    def note_taken(self, action: int) -> None:
        """For Dyna-Q+."""

    @inline
    def replay(self, state: int) -> None:
        action = self.any_action(state)
        while self.leads_to[action] == NONE:
            action = self.any_action(state)
        self.nudge(state, action, self.foreseen(action))

    @inline
    def any_action(self, state: int) -> int:
        return int(self.first[state] + self.rng.below(self.first[state + 1] - self.first[state]))
