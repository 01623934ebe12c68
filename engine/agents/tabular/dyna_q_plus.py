"""Dyna-Q+: Dyna-Q whose plans reward moves for having gone untried."""

import math
from typing import ClassVar

import numpy as np

from engine.agents.insight import Heat, overlay
from engine.agents.parameters import parameter
from engine.agents.tabular.dyna_q import DynaQ
from engine.compiled import NONE, Counts, inline, per_action
from engine.mdp.dynamics import ONGOING


class DynaQPlus(DynaQ):
    name = "dyna-q+"
    title = "Dyna-Q+"
    summary = "Dyna-Q with a bonus for moves long untried, so it goes back to check."
    defaults: ClassVar = {
        "alpha": 0.7,
        "optimism": 0,
        "selection": "ucb",
        "epsilon": 0,
        "planning": 50,
    }

    kappa: float = parameter(
        0.001, 0, 1, "κ: a move untried for τ steps earns κ √τ in plans", logarithmic=True
    )

    age: int = 0  # in steps
    taken_at: Counts = per_action()

    @inline
    def note_taken(self, action: int) -> None:
        self.age += 1
        self.taken_at[action] = self.age

    @inline
    def replay(self, state: int) -> None:
        action = self.any_action(state)
        bonus = self.kappa * math.sqrt(self.age - self.taken_at[action])
        if self.leads_to[action] == NONE:  # it imagines that an untried move goes nowhere
            goal = self.backed_up(self.cost_unit, ONGOING, self.top[state])
        else:
            goal = self.foreseen(action)
            # With a full bonus for each, a ring of nearly free moves would pay for ever.
            bonus *= min(1.0, self.length_of(self.known_cost[action]))
        self.nudge(state, action, goal + bonus)

    @overlay("Bonus")
    def bonus(self) -> Heat:
        oldest = np.full(len(self.top), np.nan)
        moves = self.usable & self.acted_in[self.origin]
        np.fmax.at(oldest, self.origin[moves], self.age - self.taken_at[moves])
        return Heat("largest bonus κ √τ", self.kappa * np.sqrt(oldest), is_neutral=True)
