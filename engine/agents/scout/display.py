"""What scout shows of its mind, and the parts of its mind that this reads."""

import copy
from typing import Self

import numpy as np

from engine.agents.agent import Agent
from engine.agents.insight import (
    Chain,
    Choice,
    Explanation,
    Heat,
    Marks,
    Namer,
    Regions,
    Step,
    overlay,
)
from engine.agents.routes import route_caveat
from engine.agents.scout.beliefs import OPEN, UNTRIED, Beliefs
from engine.agents.scout.doubts import COST, EDGE, NO_TARGET, PIT, WALL, Doubts
from engine.agents.scout.routes import BUMPED_GROUND, FRESH_GROUND, TRAPS, WALLS, Navigator, survey
from engine.compiled import NONE, Flags, entry
from engine.mdp.dynamics import ONGOING
from engine.mdp.frontier import Frontier

HOMING, SEARCHING, TESTING = range(3)
_SEARCHES = {
    FRESH_GROUND: "the nearest ground still to be searched",
    BUMPED_GROUND: "for another way into the cells that it bumped into",
    WALLS: "by trying the walls again",
    TRAPS: "by trying the traps again",
}
_TESTS = {
    WALL: "the wall between {} and {} has gone",
    PIT: "{1} is still a trap",
    EDGE: "there is an edge from {} to {}",
    COST: "the move from {} to {} has become cheaper",
    NO_TARGET: "there is a nearer target at {1}",
}


class Display(Agent):
    beliefs: Beliefs
    navigator: Navigator
    doubts: Doubts

    purpose: int = HOMING
    searching_since: int = 0
    searched_with: int = FRESH_GROUND  # what the planned search dares

    def status(self) -> str:
        return ("", "searching", "re-checking")[self.purpose]

    def caveat(self) -> str:
        return route_caveat(self.title, self.objective, by_headings=self.beliefs.has_headings)

    @overlay("Values", "graph")
    def values(self) -> Heat:
        frontier = Frontier(len(self.beliefs.ending), 0)
        _survey(frontier, self.beliefs)
        estimate = frontier.distance
        return Heat(
            "hoped cost to a target", np.where(estimate < np.inf, estimate, np.nan), is_cost=True
        )

    @overlay("Explored", "maze", "graph")
    def explored(self) -> Regions:
        region = np.where(self.beliefs.ending == ONGOING, 1, NONE).astype(np.int8)
        if self.purpose == SEARCHING:
            region[(region == 1) & (self.beliefs.met_at < self.searching_since)] = 0
        return Regions(("to search again", "explored"), region)

    @overlay("Plan", "maze", "graph")
    def plan(self) -> Chain:
        return Chain("planned chain", [] if self.beliefs.bad_news else self.navigator.chain.ahead())

    @overlay("Doubts", "maze", "graph")
    def doubted(self) -> Marks:
        actions, states = np.zeros_like(self.offered), np.zeros_like(self.beliefs.bumped)
        if self.purpose != SEARCHING:
            _mark_doubts(self.beliefs, copy.copy(self.doubts), actions)
        return Marks("could shorten its route", actions, states)

    def explain(self, before: Self, step: Step, name: Namer) -> Explanation:
        beliefs, navigator = before.beliefs, self.navigator
        chain = navigator.chain.from_taken(step.action)
        choices = [
            Choice(a, float(a == step.action), beliefs.price[a] + navigator.beyond(beliefs.aim[a]))
            for a in before.actions(step.state)
        ]
        untried = int((beliefs.status[chain] != OPEN).sum())
        if self.purpose == SEARCHING:
            choices = [Choice(choice.action, choice.chance) for choice in choices]
            reason = f"It knows no route, and searches {_SEARCHES[self.searched_with]}."
            lines = [f"Moves to go: {len(chain)}. States met: {(beliefs.ending != NONE).sum()}."]
        elif self.purpose == TESTING:
            reason, lines = self._describe_test(name)
        else:
            reason = "It follows the cheapest route on its map"
            reason += ", hoping that the untried moves are open and cheap." if untried else "."
            cost = beliefs.price[chain].sum()
            lines = [f"Moves to go: {len(chain)}, {untried} untried, for a cost of {cost:.4g}."]
        lines += beliefs.describe_news(step, name)
        explored = self.purpose != HOMING or untried > 0
        value_name = "" if self.purpose == SEARCHING else "hoped cost"
        return Explanation(explored, reason, choices, value_name, lines)

    def _describe_test(self, name: Namer) -> tuple[str, list[str]]:
        test, aim = self.doubts, self.beliefs.aim[self.doubts.action]
        here, there = name(self.origin[test.action]), "beyond" if aim == NONE else name(aim)
        return f"It goes to see whether {_TESTS[test.kind].format(here, there)}.", [
            "chance × gain × age ÷ (2 × detour) > 1",
            f"{test.chance:.2g} × {test.gain:.3g} × {test.age} ÷ (2 × {test.detour:.3g})"
            f" = {test.merit:.3g}",
            f"Budget left: {test.credit_left:.3g}",
        ]


@entry
def _survey(frontier: Frontier, beliefs: Beliefs) -> None:
    survey(frontier, beliefs, beliefs.price, np.inf)


@entry
def _mark_doubts(beliefs: Beliefs, doubts: Doubts, marks: Flags) -> None:
    for action in range(len(marks)):
        if beliefs.status[action] != UNTRIED or beliefs.price[action] == np.inf:
            marks[action] = doubts.assess(beliefs, action) and doubts.kind != NO_TARGET
