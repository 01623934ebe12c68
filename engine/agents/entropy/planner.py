"""Optimal exploration at a fixed entropy, solved in a known world (Achbany et al. 2005)."""

import math
from typing import Self

import numpy as np

from engine.agents.agent import Told
from engine.agents.entropy.logit import LogitAgent
from engine.agents.insight import Explanation, Marks, Namer, Overlay, Step, overlay
from engine.agents.parameters import choice, parameter
from engine.compiled import NONE, Flags, Floats, Ints, inline, per_state
from engine.mdp.dynamics import frozen
from engine.mdp.reach import reach_to_targets
from engine.planning.solution import Solution
from engine.planning.solver import DIALS, MAX_SWEEPS, METHODS, STARTS, solve
from engine.worlds.world import World


class Planner(LogitAgent):
    name = "planner"
    title = "Planner"
    summary = "The cheapest policy at a fixed entropy, solved at once (Achbany et al. 2005)."
    told = Told.TRUTH

    discount: float = parameter(1.0, 0.01, 1, "What a cost counts, one step later (Eq. 5.1)")
    dial: int = choice(("off", *DIALS), "Keep only Dial's efficient moves, by distance from this")
    method: int = choice(METHODS, "Or the paper's sweeps, from Eqs. 3.4 and 3.5 or from Eq. 3.8")
    sweeps: int = parameter(
        1000,
        0,
        MAX_SWEEPS,
        "Stop the paper's iteration after this many sweeps",
        logarithmic=True,
        only_if=("method", "|".join(STARTS)),
    )

    solution: Solution
    way_out: Ints = per_state(NONE, holds_actions=True)  # the first move of a cheapest route

    def reveal(self, world: World) -> None:
        """Solve from nothing, so that the policy depends on the present world alone."""
        self.solution = solution = solve(
            world,
            np.where(np.isnan(self.own_rate), self.rate, self.own_rate),
            discount=self.discount,
            dial=(None, *DIALS)[self.dial],
            method=METHODS[self.method],
            sweeps=self.sweeps,
        )
        self.value, self.theta, self.chance = solution.values, solution.theta, solution.policy
        self.way_out = frozen(reach_to_targets(world.sure_dynamics).via)

    @inline
    def act(self, state: int) -> int:
        action = self.draw(state)
        if action == NONE:  # an edit has left it where no action is admissible
            action = int(self.way_out[state])
        return self.random_action(state) if action == NONE else action

    def greedy(self, state: int) -> int:
        """The likeliest action. A tie goes to a cheapest route, which a free cycle cannot hold."""
        best = int(self.way_out[state])
        most = 0.0 if best == NONE else self.chance[best]
        for action in range(self.first[state], self.first[state + 1]):
            if self.chance[action] > most:
                best, most = action, self.chance[action]
        return best

    def status(self) -> str:
        solution = self.solution
        if solution.failure:
            return solution.failure
        if math.isinf(solution.expected_cost):
            return "no route"
        kind = "expected" if self.discount == 1 else "discounted"
        settled = f", settled at sweep {solution.sweeps:,}" if self.method else ""
        return f"{kind} cost {solution.expected_cost:,.5g}{settled}"

    def choosing(self) -> Flags:
        return ~np.isnan(self.theta)

    def crossings(self) -> Floats:
        return self.solution.traffic

    def overlays(self) -> list[Overlay]:
        """The paper's sweeps are watched in the values."""
        return [
            each._replace(shown_on=("maze", "graph"))
            if self.method and each.name == "Values"
            else each
            for each in super().overlays()
            if self.dial or each.name != "Pruned"
        ]

    @overlay("Pruned", "maze", "graph")
    def pruned(self) -> Marks:
        none = np.zeros(len(self.value), np.bool_)
        return Marks("pruned by Dial's rule", self.solution.pruned, none, ruled_out=True)

    def explain(self, before: Self, step: Step, name: Namer) -> Explanation:
        state, world = step.state, self.solution.world.sure_dynamics
        if math.isnan(self.theta[state]):
            if self.way_out[state] == NONE:
                return Explanation(True, "No target can be reached, so it moves at random.")
            return Explanation(False, "No move is admissible here, so it takes a cheapest route.")
        own = slice(*self.first[state : state + 2])
        outlook = world.cost[own] + self.discount * self.value[world.successor[own]]
        outlook[~self.solution.admissible[own]] = np.inf
        rule = "Σ P (C + V')" if self.discount == 1 else f"Σ P (C + {self.discount:g} V')"
        so_far = f", {self.solution.failure}" if self.solution.failure else ""
        update = f"V({name(state)}) = {rule} = {self.value[state]:.4g}{so_far}"
        return self.explain_draw(step, self.chance[own], outlook, self.theta[state], update)
