"""Q-learning with a memory for obstacles and traps (Li et al. 2019, section 5.1)."""

from typing import Self

from engine.agents.insight import Step
from engine.agents.tabular.ql import QLearning
from engine.compiled import inline
from engine.mdp.dynamics import TRAP


class QLearningWithMemory(QLearning):
    name = "qlm"
    title = "Q-learning with memory"
    summary = "Q-learning that never repeats a move that bumped or fell (Li et al. 2019)."

    @inline
    def learn(self, state: int, action: int, cost: float, next_state: int, outcome: int) -> None:
        self.q_learning_update(state, action, cost, next_state, outcome)
        if next_state == state or outcome == TRAP:
            self.usable[action] = False
            self.rank(state)
            if self.options[state] == 0:  # walled in: it can only try them all again
                self.notice(state)

    def caveat(self) -> str:
        if self.objective.has_chance:
            return "It assumes sure moves, so one unlucky bump or fall rules a good move out."
        if self.objective.states_rewards:
            return "It assumes that bumps and traps never pay, and rules them out."
        return ""

    def describe_update(self, before: Self, step: Step) -> list[str]:
        ruled_out = [] if self.usable[step.action] else ["This move is now ruled out."]
        return super().describe_update(before, step) + ruled_out
