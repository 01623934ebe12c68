"""What both iterations show of their minds, with each backup spelled out in numbers."""

import math
from typing import Self

import numpy as np

from engine.agents.dynamic_programming.sweeper import BACKUP, IN_PLACE, Sweeper
from engine.agents.insight import (
    ActionHeat,
    Arrows,
    Choice,
    Explanation,
    Focus,
    Heat,
    Namer,
    Step,
    overlay,
)
from engine.compiled import NONE, Floats
from engine.mdp.chance import ChanceDynamics
from engine.mdp.dynamics import ONGOING
from engine.readable import number

_MOST_TERMS = 6


class Display(Sweeper):
    def status(self) -> str:
        if not len(self.problem.states):
            return "no values to work out"
        if not self.is_thinking:
            verb = "converged in" if self.has_converged else "stopped after"
            return f"{verb} {self.sweeps:,} sweep{'s' * (self.sweeps != 1)}"
        sweep = self.sweeps + (self.cursor > 0)
        return "about to think" if self.focus == NONE else self.progress(sweep)

    def progress(self, sweep: int) -> str:
        return f"sweep {sweep:,}, largest change {number(self.delta)}"

    @overlay("Values", "maze", "graph")
    def values(self) -> Heat:
        return Heat("value V", np.where(self.problem.world.ending == ONGOING, self.value, np.nan))

    @overlay("Change")
    def changes(self) -> Heat:
        return Heat("change in the last sweep", self.change.copy(), is_neutral=True)

    @overlay("Policy", "maze", "graph")
    def arrows(self) -> Arrows:
        return Arrows("its policy", self.policy.copy())

    @overlay("Backup", "maze", "graph")
    def backed_up(self) -> Focus:
        label = "just backed up" if self.pace == BACKUP else "changed most"
        return Focus(label, self.focus if self.is_thinking else NONE)

    @overlay("Q values")
    def action_values(self) -> ActionHeat:
        """One step of look-ahead from its values."""
        world = self.problem.world
        action, successor, chance, cost, _ = world.branches
        backups = chance * (world.discount * self.value[successor] - cost)
        q = np.bincount(action, backups, len(self.origin))
        return ActionHeat("Q", np.where(self.problem.usable, q, np.nan))

    def explain(self, before: Self, step: Step, name: Namer) -> Explanation:
        if before.greedy(step.state) == NONE:
            actions = before.actions(step.state)
            reason = "No policy is best from here, so it moved at random."
            return Explanation(True, reason, [Choice(a, 1 / len(actions)) for a in actions])
        choices = [
            Choice(a, float(a == step.action), before.q(a)) for a in before.actions(step.state)
        ]
        reason = "It has done its thinking, and takes a move of the highest Q."
        return Explanation(False, reason, choices, "Q")

    def explain_thought(self, before: Self, name: Namer) -> Explanation:
        state, problem = self.focus, self.problem
        read = before.last_value  # the values as the backup of that state found them
        if self.update == IN_PLACE:
            swept = problem.states[problem.states < state]
            read = before.value.copy()
            read[swept] = self.value[swept]
        choices = [
            Choice(a, self.policy[a], problem.action_value(a, read), _sum(problem.world, a, read))
            for a in range(self.first[state], self.first[state + 1])
            if problem.usable[a]
        ]
        title, reason, lines = self.describe_backup(before, choices, name(state))
        reason += f" Q is the reward plus the {'discounted ' * (problem.world.discount < 1)}next V"
        reason += ", in the mean." if self.objective.has_chance else "."
        if self.pace != BACKUP and self.change[state] > 0:
            lines.append(f"Of the {len(problem.states):,} states, this one changed most.")
        if before.sweeps == 0 and not math.isnan(self.floor):
            lines.append(
                f"Every value began at {number(self.floor)}: a free loop keeps a high guess up."
            )
        if not self.is_thinking:
            lines.append(
                f"No change reached θ = {number(self.threshold)}: from here on it walks."
                if self.has_converged
                else "That was the last sweep that it is allowed: from here on it walks."
            )
        return Explanation(False, reason, choices, "Q", lines, title)

    def describe_backup(
        self, before: Self, choices: list[Choice], place: str
    ) -> tuple[str, str, list[str]]:
        """A title, the rule in words, and what came of it."""
        raise NotImplementedError

    def new_value(self, before: Self, place: str, formula: str) -> str:
        old, new = before.value[self.focus], self.value[self.focus]
        return f"V({place}) ← {formula} = {number(new)} (it was {number(old)})"


def weighted(weights: list[float], terms: list[str]) -> str:
    products = [
        term if weight == 1 else f"{number(weight)}×{term}"
        for weight, term in zip(weights[:_MOST_TERMS], terms, strict=False)
    ]
    return " + ".join(products + ["…"] * (len(weights) > _MOST_TERMS))


def factor(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)


def _sum(world: ChanceDynamics, action: int, value: Floats) -> str:
    """Q in numbers. A reward that all branches share is written once, in front."""
    own = slice(world.first_branch[action], world.first_branch[action + 1])
    chances, rewards = world.chance[own].tolist(), 0.0 - world.branch_cost[own]
    ahead = [factor(each) for each in value[world.next_state[own][:_MOST_TERMS]]]
    discount = "" if world.discount == 1 else f"{world.discount:g}×"
    if (rewards != rewards[0]).any():
        terms = [f"({number(r)} + {discount}{v})" for r, v in zip(rewards, ahead, strict=False)]
        return weighted(chances, terms)
    mean = weighted(chances, ahead)
    mean = f"({mean})" if discount and len(chances) > 1 else mean
    return f"{number(rewards[0])} + {discount}{mean}"
