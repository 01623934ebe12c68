"""What the two agents of Achbany et al. 2005 share: a policy by Eq. 3.1, and how it is shown."""

import math
from collections.abc import Sequence

import numpy as np

from engine.agents.agent import Agent
from engine.agents.insight import Arrows, Choice, Explanation, Flow, Heat, Step, overlay
from engine.agents.parameters import Setting, parameter
from engine.compiled import NONE, Flags, Floats, inline, per_action, per_state
from engine.planning.theta import entropy_by_state


class LogitAgent(Agent):
    rate: float = parameter(0.3, 0, 1, "Entropy as a share of its maximum (Eq. 2.5)", by_state=True)

    own_rate: Floats = per_state(np.nan)
    value: Floats = per_state()  # V
    theta: Floats = per_state(np.nan)
    chance: Floats = per_action()  # P

    def tune(self, name: str, setting: Setting, states: Sequence[int] | None) -> None:
        if states is None:
            super().tune(name, setting, states)
        else:
            self.own_rate[list(states)] = setting

    @inline
    def rate_at(self, state: int) -> float:
        return self.rate if math.isnan(self.own_rate[state]) else float(self.own_rate[state])

    @inline
    def draw(self, state: int) -> int:
        """An action by P, or NONE if the state has no policy."""
        picked, remaining = NONE, self.rng.uniform()
        for action in range(self.first[state], self.first[state + 1]):
            if remaining >= 0 and self.chance[action] > 0:
                picked, remaining = action, remaining - self.chance[action]
        return picked

    def rule(self, discount: float) -> str:
        """Eq. 3.2, as it reads in this world."""
        ahead = "Σ p V'" if self.objective.has_chance else "V'"
        return f"Σ P (C + {ahead})" if discount == 1 else f"Σ P (C + {discount:g} {ahead})"

    def choosing(self) -> Flags:
        """The states for which it has a policy."""
        raise NotImplementedError

    def crossings(self) -> Floats:
        """How often it expects to take each action on a trip; NaN if it cannot tell."""
        raise NotImplementedError

    @overlay("Values", "maze")
    def values(self) -> Heat:
        shown = self.choosing() & np.isfinite(self.value)
        value = np.where(shown, self.value, np.nan)
        if self.objective.states_rewards:
            return Heat("expected reward −V", 0.0 - value)
        return Heat("expected cost V", value, is_cost=True)

    @overlay("Policy", "maze")
    def policy(self) -> Arrows:
        return Arrows("chance of a move", self.chance * self.choosing()[self.origin])

    @overlay("Entropy")
    def entropies(self) -> Heat:
        entropy = entropy_by_state(self.chance, self.origin, len(self.value))
        return Heat("entropy", np.where(self.choosing(), entropy, np.nan), is_neutral=True)

    @overlay("Theta")
    def thetas(self) -> Heat:
        theta = np.where(self.choosing(), self.theta, np.nan)
        return Heat("theta", theta, logarithmic=True, is_neutral=True)

    @overlay("Expected traffic", "graph")
    def traffic(self) -> Flow:
        return Flow("expected crossings a trip", np.nan_to_num(self.crossings()), predicted=True)

    def explain_draw(
        self, step: Step, chance: Floats, outlook: Floats, theta: float, update: str
    ) -> Explanation:
        """Account for a draw by the P (`chance`) and C + V' (`outlook`) of the state's actions."""
        state, low = step.state, self.first[step.state]
        choices = [Choice(a, chance[a - low], outlook[a - low]) for a in self.actions(state)]
        explored = bool(chance[step.action - low] < max(c.chance for c in choices) * (1 - 1e-9))
        entropy = sum(-c.chance * math.log(c.chance) for c in choices if c.chance > 0)
        shown = f"{theta:.3g}".replace("inf", "∞")
        reason = f"It drew {'a dearer' if explored else 'a cheapest'} move, by Eq. 3.6."
        lines = [f"rate {self.rate_at(state):g}:  entropy {entropy:.3f},  θ = {shown}", update]
        return Explanation(explored, reason, choices, "C + V'", lines)
