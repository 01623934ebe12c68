"""The ceiling of every comparison: an agent that sees the true world."""

from typing import Self

import numpy as np

from engine.agents.agent import Told
from engine.agents.baselines.random_walk import RandomWalk
from engine.agents.insight import Arrows, Choice, Explanation, Heat, Namer, Step, overlay
from engine.compiled import NONE, Floats, Ints, inline
from engine.mdp.dynamics import frozen
from engine.mdp.reach import reach_to_targets
from engine.worlds.world import World


class Oracle(RandomWalk):
    name = "oracle"
    title = "Oracle"
    summary = "Sees the whole world and every change, and always takes a best move."
    told = Told.TRUTH

    onward: Ints  # per state: the first move of a cheapest route
    to_go: Floats

    def reveal(self, world: World) -> None:
        if world.is_sure:  # where it heads for a target even if a trap is the quicker way home
            to_go, onward, _ = reach_to_targets(world.sure_dynamics)
            self._costs = world.dynamics.cost + to_go[world.dynamics.aim]
        else:
            to_go, onward = world.optimal.to_go, world.optimal.policy
            self._costs = world.optimal.action_cost
        self.onward, self.to_go, self._costs = frozen(onward), frozen(to_go), frozen(self._costs)

    @inline
    def act(self, state: int) -> int:
        action = self.greedy(state)
        return self.wander(state) if action == NONE else action

    @inline
    def greedy(self, state: int) -> int:
        return int(self.onward[state])

    @overlay("Values", "maze", "graph")
    def values(self) -> Heat:
        to_go = np.where(np.isfinite(self.to_go), self.to_go, np.nan)
        if self.objective.states_rewards:
            return Heat("true value V*", 0.0 - to_go)
        return Heat("true cost to go", to_go, is_cost=True)

    @overlay("Policy", "graph")
    def policy(self) -> Arrows:
        weights = np.zeros(len(self.origin))
        weights[self.onward[self.onward != NONE]] = 1
        return Arrows("best moves" if self.objective.is_stated else "cheapest moves", weights)

    def explain(self, before: Self, step: Step, name: Namer) -> Explanation:
        if before.greedy(step.state) == NONE:
            reason = "No target can be reached from here, so it moved at random."
            if self.objective.is_stated:
                reason = "No policy is best from here, so it moved at random."
            return super().explain(before, step, name)._replace(reason=reason)
        reason, value_name, sign = "It took a cheapest route.", "cost to go", 1
        if self.objective.states_rewards:
            reason, value_name, sign = "It took a move of the highest value.", "value", -1
        elif self.objective.has_chance:
            reason = "It took a move of the least expected cost."
        choices = [
            Choice(a, float(a == step.action), 0.0 + sign * before._costs[a])
            for a in before.actions(step.state)
        ]
        ahead = 0.0 + sign * before.to_go[step.next_state]
        update = [f"{value_name.capitalize()} from {name(step.next_state)}: {ahead:.4g}"]
        return Explanation(False, reason, choices, value_name, update)
