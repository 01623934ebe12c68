"""What all the explorers show: their values, counts and plan, and the sum behind a move."""

from typing import ClassVar, Self

import numpy as np

from engine.agents.explorers.explorer import Explorer
from engine.agents.insight import (
    ActionHeat,
    Arrows,
    Chain,
    Choice,
    Explanation,
    Heat,
    Namer,
    Step,
    overlay,
)
from engine.agents.tabular.learner import term
from engine.compiled import NONE, Flags, Floats
from engine.mdp.dynamics import ONGOING

_LONGEST_PLAN = 300


class ShownExplorer(Explorer):
    """A subclass says which moves it is curious about, and why, and spells out its `estimate`."""

    value_label: ClassVar[str] = "hopeful value"

    def is_curious_about(self, action: int) -> bool:
        """Whether it is drawn to the move by what it does not know."""
        raise NotImplementedError

    def curiosity(self, action: int, name: Namer) -> str:
        """Why, as the end of a sentence that begins with the move."""
        raise NotImplementedError

    def working(self, action: int) -> list[str]:
        """How `estimate` comes to its number: the rule, and then the sum if there is one."""
        raise NotImplementedError

    def explain(self, before: Self, step: Step, name: Namer) -> Explanation:
        state, best = step.state, before.max_q[step.state]
        choices = [
            Choice(action, (before.q[action] == best) / before.ties[state], before.q[action])
            for action in before.actions(state)
        ]
        plan = before.plan_from(step.action)
        explored = before.is_curious_about(last := plan[-1])
        if best <= before.despair():
            explored, reason = True, "It knows of no way to an ending, so it moves at random."
        elif not explored:
            reason = "It took a move with the highest Q, by what it has counted."
        elif len(plan) == 1:
            reason = f"This move {before.curiosity(last, name)}."
        else:
            reason = f"It heads for {name(self.origin[last])}, where a move "
            reason += f"{before.curiosity(last, name)}."
        working = before.working(step.action)
        if len(working) > 1:
            working.append(f"= {before.uncapped(step.action):.3g}")
        return Explanation(explored, reason, choices, "Q", [*working, self._tally(step, name)])

    def uncapped(self, action: int) -> float:
        return self.estimate(action)

    def _tally(self, step: Step, name: Namer) -> str:
        counts, tries = self.counts, self.counts.tries[step.action]
        met = (b for b in self.branches(step.action) if counts.successor[b] == step.next_state)
        there = f"{sum(counts.count[b] for b in met):,.4g} of {tries:,.4g}"
        return f"Tries that ended in {name(step.next_state)}: now {there}."

    def discounted(self, next_value: float) -> str:
        return f"{self.gamma:.3g} × {term(next_value)}"

    def branches(self, action: int) -> list[int]:
        found, branch = [], self.counts.first_out[action]
        while branch != NONE:
            found.append(int(branch))
            branch = self.counts.next_out[branch]
        return found

    def plan_from(self, action: int) -> list[int]:
        """The moves that it means to make if each goes the likeliest way on, until one is new."""
        counts, plan = self.counts, dict[int, None]()
        while action != NONE and action not in plan and len(plan) < _LONGEST_PLAN:
            plan[action] = None
            onward = [
                b for b in self.branches(action) if counts.successor[b] != self.origin[action]
            ]
            if not onward or self.is_curious_about(action):
                break
            ahead = counts.successor[max(onward, key=counts.count.__getitem__)]
            action = int(self.best[ahead]) if counts.ending[ahead] == ONGOING else NONE
        return [*plan]

    def open_moves(self) -> Flags:
        """The moves of the states in which it has had a choice."""
        return np.asarray(self.usable & (self.counts.ending[self.origin] == ONGOING))

    def neutral_heat(self, label: str, by_action: Floats) -> ActionHeat:
        """Of a number that spans powers of ten, where it is above 0."""
        shown = np.where(self.open_moves() & (by_action > 0), by_action, np.nan)
        return ActionHeat(label, shown, logarithmic=True, is_neutral=True)

    def learned(self) -> Flags:
        return np.asarray((self.options > 0) & (self.counts.ending == ONGOING))

    @overlay("Values", "maze", "graph")
    def values(self) -> Heat:
        return Heat(self.value_label, np.where(self.learned(), self.max_q, np.nan))

    @overlay("Policy", "maze", "graph")
    def policy(self) -> Arrows:
        best = self.open_moves() & (self.q == self.max_q[self.origin])
        return Arrows("best moves", best.astype(np.float64))

    @overlay("Counts")
    def tries(self) -> ActionHeat:
        return self.neutral_heat("tries", self.counts.tries)

    @overlay("Plan")
    def plan_ahead(self) -> Chain:
        action = NONE if self.here == NONE else int(self.best[self.here])
        return Chain("the moves that it means to make", self.plan_from(action))
