"""Q-learning as a strong rival: the rule of `ql`, with tuned settings."""

from engine.agents.tabular.learner import TUNED, UNSURE
from engine.agents.tabular.ql import QLearning


class TunedQLearning(QLearning, **TUNED):
    name = "q"
    title = "Tuned Q-learning"
    summary = "Q-learning with settings that suit these worlds."
    unsure = UNSURE
