"""How far an update moves Q: the step size α."""

from engine.agents.agent import Agent
from engine.agents.parameters import choice, parameter
from engine.compiled import Counts, inline, per_action, usually

STEP_SIZES = ("constant", "1/n", "h/n")
CONSTANT, ONE_OVER_N, H_OVER_N = range(len(STEP_SIZES))


class StepSize(Agent):
    """1/n averages all targets alike, the first wild ones too. h/n soon forgets those."""

    step_size: int = choice(STEP_SIZES, "For a move's nth update: alpha, 1/n, or h / (h + n − 1)")
    alpha: float = parameter(
        0.01, 0, 1, "Learning rate", logarithmic=True, only_if=("step_size", "constant")
    )
    horizon: int = parameter(
        30,
        1,
        1000,
        "h: about how many updates stay large",
        logarithmic=True,
        only_if=("step_size", "h/n"),
    )

    updates: Counts = per_action()  # n. A constant step size counts none

    @inline
    def next_alpha(self, action: int) -> float:
        """Count an update of an action, and return its step size."""
        if usually(self.step_size == CONSTANT):
            return self.alpha
        return self._counted(action)

    def _counted(self, action: int) -> float:
        self.updates[action] += 1
        return self.alpha_of(action)

    @inline
    def alpha_of(self, action: int) -> float:
        """The step size of an action's latest update."""
        if self.step_size == CONSTANT:
            return self.alpha
        h = self.horizon if self.step_size == H_OVER_N else 1
        return float(h / (h + max(self.updates[action] - 1, 0)))
