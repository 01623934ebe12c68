"""Optimal exploration at a fixed entropy, solved in a known world (Achbany et al. 2005)."""

import math
from collections.abc import Mapping
from typing import Self

import numpy as np

from engine.agents.agent import Told
from engine.agents.entropy.logit import LogitAgent
from engine.agents.insight import Explanation, Marks, Namer, Overlay, Step, overlay
from engine.agents.parameters import Setting, choice, parameter
from engine.compiled import NONE, Flags, Floats, Ints, inline, per_state
from engine.mdp.dynamics import ONGOING, frozen
from engine.mdp.reach import reach_to_targets
from engine.planning.solution import Solution
from engine.planning.solver import DIALS, MAX_SWEEPS, METHODS, NO_DIAL, STARTS, discounted, solve
from engine.worlds.world import World


class Planner(LogitAgent):
    name = "planner"
    title = "Planner"
    summary = "The cheapest policy at a fixed entropy, solved at once (Achbany et al. 2005)."
    told = Told.TRUTH

    discount: float = parameter(
        1.0, 0.01, 1, "What a cost counts, one step later (Eq. 5.1)", adapts=True
    )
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
    turned: bool = True

    @classmethod
    def defaults_in(cls, world: World, given: Mapping[str, Setting]) -> dict[str, Setting]:
        return {"discount": world.rules.discount}

    def reveal(self, world: World) -> None:
        """Solve from nothing, so that the policy depends on the present world alone."""
        world, _ = discounted(world, self.discount)
        if world.flaw:
            self.solution = Solution.impossible(world)
        else:
            self.solution = solve(
                world,
                np.where(np.isnan(self.own_rate), self.rate, self.own_rate),
                discount=self.discount,
                dial=None if self.objective.is_stated else (None, *DIALS)[self.dial],
                method=METHODS[self.method],
                sweeps=self.sweeps,
            )
        solution = self.solution
        self.value, self.theta, self.chance = solution.values, solution.theta, solution.policy
        best = reach_to_targets(world.sure_dynamics).via if world.is_sure else world.optimal.policy
        self.way_out, self.turned = frozen(best), True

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

    def has_turned(self) -> bool:
        turned, self.turned = self.turned, False
        return turned

    def status(self) -> str:
        solution = self.solution
        if solution.failure:
            return solution.failure
        if math.isinf(solution.expected_cost):
            return "no route"
        kind = "expected" if self.discount == 1 else "discounted"
        settled = f", settled at sweep {solution.sweeps:,}" if self.method else ""
        if self.objective.states_rewards:
            return f"{kind} reward {0.0 - solution.expected_cost:,.5g}{settled}"
        return f"{kind} cost {solution.expected_cost:,.5g}{settled}"

    def caveat(self) -> str:
        if self.objective.is_stated and self.dial:
            return f"{NO_DIAL}. Here it prunes nothing."
        if self.objective.is_stated and self.discount != self.objective.discount:
            own = self.objective.discount
            return f"It plans for a discount of {self.discount:g}, and this world's is {own:g}."
        return ""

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
        state = step.state
        if math.isnan(self.theta[state]):
            if flaw := self.solution.world.flaw:
                return Explanation(True, f"It moves at random: {flaw}.")
            if self.way_out[state] == NONE:
                return Explanation(True, "No target can be reached, so it moves at random.")
            return Explanation(False, "No move is admissible here, so it takes a cheapest route.")
        own = slice(*self.first[state : state + 2])
        outlook = self.solution.world.dynamics.cost[own] + self.discount * self._ahead(own)
        outlook[~self.solution.admissible[own]] = np.inf
        so_far = f", {self.solution.failure}" if self.solution.failure else ""
        update = f"V({name(state)}) = {self.rule(self.discount)} = {self.value[state]:.4g}{so_far}"
        return self.explain_draw(step, self.chance[own], outlook, self.theta[state], update)

    def _ahead(self, actions: slice) -> Floats:
        """The V that follows each. An ending's worth is in the action's cost."""
        if (world := self.solution.world).is_sure:
            return self.value[world.sure_dynamics.successor[actions]]
        flat = world.chance_dynamics.flattened
        value = np.where(flat.world.ending == ONGOING, self.value, 0)
        return flat.expected(value[flat.world.successor], world.actions)[actions]
