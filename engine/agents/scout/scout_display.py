"""What scout shows of its doubts and its slips, and the parts of its mind that hold them."""

import copy
from typing import Self

import numpy as np

from engine.agents.insight import Heat, Marks, Namer, Step, overlay
from engine.agents.scout.beliefs import UNTRIED, Beliefs
from engine.agents.scout.display import Display
from engine.agents.scout.doubts import COST, EDGE, NO_TARGET, PIT, WALL, Doubts
from engine.agents.scout.pathfinder import SEARCHING
from engine.agents.scout.slips import Slips
from engine.compiled import NONE, Flags, Floats, entry, per_action
from engine.mdp.dynamics import ONGOING

_TESTS = {
    WALL: "the wall between {} and {} has gone",
    PIT: "{1} is still a trap",
    EDGE: "there is an edge from {} to {}",
    COST: "the move from {} to {} has become cheaper",
    NO_TARGET: "there is a nearer target at {1}",
}


class ScoutDisplay(Display):
    doubts: Doubts
    slips: Slips
    if_firm: Floats = per_action()  # each move's cost to come, as of its state's last backup
    if_slipped: Floats = per_action()

    def goes_by_slips(self, state: int) -> bool:
        """Whether its headings and its chance of a slip account for a state's moves."""
        return self.beliefs.has_headings and not self.is_odd[state]

    @overlay("Doubts", "maze", "graph")
    def doubted(self) -> Marks:
        actions, states = np.zeros_like(self.offered), np.zeros_like(self.is_odd)
        if self.purpose != SEARCHING and not self.is_off_map:
            _mark_doubts(self.beliefs, copy.copy(self.doubts), actions)
        return Marks("could shorten its route", actions, states)

    @overlay("Slips")
    def slip_chances(self) -> Heat:
        slips = self.slips
        chance = np.where(slips.ice_odds > 1, slips.own_slips / slips.own_tries, slips.shared())
        is_known = (self.beliefs.ending == ONGOING) & ~self.is_odd
        shown = np.where(is_known, chance * self.is_slippery, np.nan)
        return Heat("its chance of a slip", shown, is_neutral=True)

    def describe_test(self, name: Namer) -> tuple[str, list[str]]:
        test, aim = self.doubts, self.beliefs.aim[self.doubts.action]
        here, there = name(self.origin[test.action]), "beyond" if aim == NONE else name(aim)
        lines = [
            "chance × gain × age ÷ (2 × detour) > 1",
            f"{test.chance:.2g} × {test.gain:.3g} × {test.age} ÷ (2 × {test.detour:.3g})"
            f" = {test.merit:.3g}",
        ]
        if test.merit <= 1:
            lines = [
                "expected loss from all its old costs ≥ detour",
                f"{test.worry_met:.3g} ≥ {test.detour:.3g}",
            ]
        reason = f"It goes to see whether {_TESTS[test.kind].format(here, there)}."
        return reason, [*lines, f"Budget left: {test.credit_left:.3g}"]

    def describe_value(self, before: Self, action: int, sign: int) -> tuple[str, list[str]]:
        state = self.origin[action]
        if not before.goes_by_slips(state):
            return super().describe_value(before, action, sign)
        if not before.is_slippery:
            return "It takes the move that does best on its map.", []
        slip = before.slips.chance(state)
        firm, slipped, q = (
            f"{0.0 + sign * each[action]:.4g}"
            for each in (self.if_firm, self.if_slipped, self.values.q)
        )
        where = " on this ice" if before.slips.is_ice(state) else ""
        return f"It takes the best move, allowing for a {slip:.0%} chance of a slip{where}.", [
            "(1 − slip) × ahead + slip × aside",
            f"= {1 - slip:.3g} × {firm} + {slip:.3g} × {slipped}",
            f"= {q}",
        ]

    def describe_count(self, before: Self, step: Step, name: Namer) -> list[str]:
        state, action = step.state, step.action
        if not self.goes_by_slips(state):
            return super().describe_count(before, step, name)
        lines = []
        if step.next_state == state:
            old, new = (each.slips.wall(each.beliefs, action) for each in (before, self))
            lines = [f"A bump. The chance of a wall ahead: {old:.2g} → {new:.2g}."]
            lines += self.describe_wall(before, action)
        if self.is_slippery and self.slips.is_ice(state) and not before.slips.is_ice(state):
            lines.append(f"{name(state)} is not like the other states: it gets a slip of its own.")
        elif self.is_slippery:
            old, new = before.slips.chance(state), self.slips.chance(state)
            lines.append(f"The chance of a slip: {old:.4g} → {new:.4g}.")
        elif step.next_state != state:
            edge = self.edge_of(action)
            mean, tries = self.costs.mean[edge], self.costs.tries[edge]
            lines.append(f"Its mean cost is now {mean:.4g}, from {tries:g} counted.")
        return lines


@entry
def _mark_doubts(beliefs: Beliefs, doubts: Doubts, marks: Flags) -> None:
    for action in range(len(marks)):
        if beliefs.status[action] != UNTRIED or beliefs.price[action] == np.inf:
            marks[action] = doubts.assess(beliefs, action) and doubts.kind != NO_TARGET
