"""R-max (Brafman and Tennenholtz 2002), as Strehl, Li and Littman (2009) write it: Algorithm 1."""

import numpy as np

from engine.agents.explorers.display import ShownExplorer
from engine.agents.insight import Marks, Namer, overlay
from engine.agents.parameters import parameter
from engine.compiled import inline


class RMax(ShownExplorer):
    """The paper stops counting a move once it is known. This goes on, which can only help."""

    name = "r-max"
    title = "R-max"
    summary = "Takes each move to be the best there could be, until it has tried it m times."
    with_rewards = {"m": 8}  # noqa: RUF012

    m: int = parameter(1, 1, 1000, "Tries that make a move known", logarithmic=True, adapts=True)

    @inline
    def estimate(self, action: int) -> float:
        if not self.is_known(action):
            return self.optimism
        return self.mean_reward(action) + self.gamma * self.mean_next_value(action)

    @inline
    def is_known(self, action: int) -> bool:
        """A count that is fading is rounded."""
        return bool(self.counts.tries[action] > self.m - 0.5)

    def is_curious_about(self, action: int) -> bool:
        return not self.is_known(action)

    def curiosity(self, action: int, name: Namer) -> str:
        return f"is not yet known: it has had {self.counts.tries[action]:.3g} of its {self.m} tries"

    def working(self, action: int) -> list[str]:
        if not self.is_known(action):
            return [f"Q = Vmax = {self.optimism:.3g}, the most that any move could be worth"]
        next_value = self.discounted(self.mean_next_value(action))
        return ["Q = r + γ Σ p V'", f"= {self.mean_reward(action):.3g} + {next_value}"]

    @overlay("Unknown moves", "maze", "graph")
    def unknown(self) -> Marks:
        moves = self.open_moves() & (self.counts.tries <= self.m - 0.5)
        return Marks("tried fewer than m times", moves, np.zeros(len(self.value), np.bool_))
