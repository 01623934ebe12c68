"""Dyna-Q+: Dyna-Q whose plans reward moves for having gone untried."""

import math

import numpy as np

from engine.agents.insight import Heat, overlay
from engine.agents.parameters import parameter
from engine.agents.tabular.dyna_q import DynaQ
from engine.agents.tabular.learner import UNSURE
from engine.compiled import Counts, inline, per_action
from engine.mdp.dynamics import ONGOING


class DynaQPlus(DynaQ, alpha=0.7, optimism=0, selection="ucb", epsilon=0, planning=50):
    name = "dyna-q+"
    title = "Dyna-Q+"
    summary = "Dyna-Q with a bonus for moves long untried, so it goes back to check."

    unsure = UNSURE | {"selection": "epsilon-greedy"}

    kappa: float = parameter(
        0.001, 0, 1, "κ: a move untried for τ steps earns κ √τ in plans", logarithmic=True
    )

    age: int = 0  # in steps
    taken_at: Counts = per_action()

    @inline
    def learn(self, state: int, action: int, cost: float, next_state: int, outcome: int) -> None:
        self.age += 1
        self.taken_at[action] = self.age
        self.learn_and_plan(state, action, cost, next_state, outcome)

    @inline
    def plan(self, state: int) -> None:
        action = self.any_action(state)
        tau = self.age - self.taken_at[action]
        bonus = self.kappa * math.sqrt(tau) * self.reward_unit()
        if self.model.knows(action):
            td_target = self.td_target(action)
            # With a full bonus for each, a ring of nearly free moves would pay for ever.
            bonus *= min(1.0, self.length_of(self.model.cost[action]))
        else:  # it imagines that an untried move goes nowhere
            reward, discount = self.reward_and_discount(self.cost_unit, ONGOING)
            td_target = reward + discount * self.max_q[state]
        self.td_update(state, action, td_target + bonus)

    @overlay("Bonus")
    def bonus(self) -> Heat:
        oldest = np.full(len(self.max_q), np.nan)
        moves = self.usable & self.acted_in[self.origin]
        np.fmax.at(oldest, self.origin[moves], self.age - self.taken_at[moves])
        return Heat(
            "largest bonus κ √τ", self.kappa * np.sqrt(oldest) * self.reward_unit(), is_neutral=True
        )
