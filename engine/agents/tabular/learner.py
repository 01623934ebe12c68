"""A table, rewards and a way to choose: all that a learner needs but its rule."""

from dataclasses import replace
from typing import ClassVar, Self

from engine.agents.insight import Explanation, Namer, Step
from engine.agents.parameters import Setting
from engine.agents.tabular.rewards import Rewards
from engine.agents.tabular.selection import Selection
from engine.agents.tabular.table import QTable
from engine.compiled import inline

# The defaults that suit most rules in these worlds.
TUNED: dict[str, Setting] = {"alpha": 1, "gamma": 1, "reward": "cost", "epsilon": 0.01}


class Learner(Selection, Rewards, QTable):  # parameters are listed from the last base to the first
    """A subclass supplies `learn`, which calls `record` so that the update can be explained."""

    next_q_symbol: ClassVar[str]  # how its rule writes the value of what follows a move

    last_reward: float = 0.0
    last_discount: float = 0.0
    last_next_q: float = 0.0

    def __init_subclass__(cls, **defaults: Setting) -> None:
        """A subclass gives inherited parameters its own defaults, as keywords after its base."""
        super().__init_subclass__()
        for name, value in defaults.items():
            declared = getattr(cls, name)
            setattr(cls, name, replace(declared, default=declared.checked(value)))

    @inline
    def record(self, reward: float, discount: float, next_q: float) -> None:
        self.last_reward, self.last_discount, self.last_next_q = reward, discount, next_q

    def explain(self, before: Self, step: Step, name: Namer) -> Explanation:
        explanation = before.explain_choice(step.state, step.action)
        return explanation._replace(update=self.describe_update(before, step))

    def describe_update(self, before: Self, step: Step) -> list[str]:
        return self.describe_td_update(before.q[step.action], self.q[step.action])

    def describe_td_update(self, old_q: float, new_q: float) -> list[str]:
        td_target = f"{self.last_reward:.3g}"
        if self.last_discount:
            td_target += f" + {self.last_discount:.3g} × {term(self.last_next_q)}"
        return [
            f"Q ← Q + α (r + γ {self.next_q_symbol} − Q)",
            f"= {old_q:.3g} + {self.alpha:g} × ({td_target} − {term(old_q)})",
            f"= {new_q:.3g}",
        ]


def term(number: float) -> str:
    """A number that follows an operator."""
    return f"({number:.3g})" if number < 0 else f"{number:.3g}"
