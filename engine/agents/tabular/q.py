"""Q-learning as a strong rival: the rule of `ql`, with tuned settings."""

from typing import ClassVar

from engine.agents.tabular.ql import QLearning


class TunedQLearning(QLearning):
    name = "q"
    title = "Tuned Q-learning"
    summary = "Q-learning with settings that suit these worlds."
    defaults: ClassVar = {"alpha": 1, "gamma": 1, "reward": "cost", "epsilon": 0.01}
