"""A table, rewards and a way to choose: all that a learner needs but its rule."""

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar, Self

from engine.agents.insight import Explanation, Namer, Step
from engine.agents.parameters import Setting
from engine.agents.tabular.rewards import Rewards
from engine.agents.tabular.selection import Selection
from engine.agents.tabular.step_size import StepSize
from engine.compiled import inline
from engine.mdp.free_loops import has_free_loop
from engine.worlds.world import World

# The defaults that suit most rules in these worlds.
TUNED: dict[str, Setting] = {"alpha": 1, "gamma": 1, "reward": "cost", "epsilon": 0.01}
# And where the world is not sure.
UNSURE: dict[str, Setting] = {"reward": "cost", "step_size": "h/n", "epsilon": 0.2, "optimism": 0.0}
UNSURE_ON_POLICY: dict[str, Setting] = {**UNSURE, "selection": "epsilon-greedy", "decay": 0.001}
# Undiscounted, a free loop is worth as much as the way out of it, and keeps any error for ever.
FREE_LOOP_GAMMA = 0.999


class Learner(Selection, Rewards, StepSize):  # parameters are listed from the last base back
    """A subclass supplies `learn`, which calls `record` so that the update can be explained."""

    next_q_symbol: ClassVar[str]  # how its rule writes the value of what follows a move
    unsure: ClassVar[Mapping[str, Setting]] = {}  # its defaults where the world is not sure

    last_reward: float = 0.0
    last_discount: float = 0.0
    last_next_q: float = 0.0

    def __init_subclass__(cls, **defaults: Setting) -> None:
        """A subclass gives inherited parameters its own defaults, as keywords after its base."""
        super().__init_subclass__()
        for name, value in defaults.items():
            declared = getattr(cls, name)
            setattr(cls, name, replace(declared, default=declared.checked(value)))
        for name in cls.unsure:
            declared = getattr(cls, name)
            if declared.default != cls.unsure[name]:
                setattr(cls, name, replace(declared, adapts=True))
        if "step_size" in cls.unsure:  # so that an alpha counts as given, whatever its value
            cls.alpha = replace(cls.alpha, adapts=True)  # type: ignore[type-var]

    @classmethod
    def defaults_in(cls, world: World, given: Mapping[str, Setting]) -> dict[str, Setting]:
        own = dict(cls.unsure)
        if world.states_rewards:
            own["reward"] = "cost"
        if not world.has_chance:
            own.pop("step_size", None)
        if given.get("reward", own.get("reward")) == "cost":
            is_free = world.states_rewards and has_free_loop(world.chance_dynamics)
            own["gamma"] = FREE_LOOP_GAMMA if is_free else world.rules.discount
        return own

    @inline
    def record(self, reward: float, discount: float, next_q: float) -> None:
        self.last_reward, self.last_discount, self.last_next_q = reward, discount, next_q

    def explain(self, before: Self, step: Step, name: Namer) -> Explanation:
        explanation = before.explain_choice(step.state, step.action)
        return explanation._replace(update=self.describe_update(before, step))

    def describe_update(self, before: Self, step: Step) -> list[str]:
        return self.describe_td_update(step.action, before.q[step.action], self.q[step.action])

    def describe_td_update(self, action: int, old_q: float, new_q: float) -> list[str]:
        td_target = f"{self.last_reward:.3g}"
        if self.last_discount:
            td_target += f" + {self.last_discount:.3g} × {term(self.last_next_q)}"
        return [
            f"Q ← Q + α (r + γ {self.next_q_symbol} − Q)",
            f"= {old_q:.3g} + {self.alpha_of(action):.3g} × ({td_target} − {term(old_q)})",
            f"= {new_q:.3g}",
        ]


def term(number: float) -> str:
    """A number that follows an operator."""
    return f"({number:.3g})" if number < 0 else f"{number:.3g}"
