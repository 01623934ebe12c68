"""Scout: optimistic planning on a learned map, with old beliefs tested when that should pay."""

import copy
from collections.abc import Sequence
from typing import Self

import numpy as np

from engine.agents.agent import Agent, Told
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
from engine.agents.parameters import Setting, parameter, switch
from engine.agents.scout.beliefs import BLOCKED, OPEN, PREMIUM, UNTRIED, Beliefs
from engine.agents.scout.doubts import COST, EDGE, NO_TARGET, PIT, WALL, Doubts
from engine.agents.scout.routes import BUMPED_GROUND, FRESH_GROUND, TRAPS, WALLS, Navigator, survey
from engine.compiled import NONE, Counts, Flags, Floats, Ints, entry, inline, per_action, per_state
from engine.mdp.dynamics import ONGOING, TARGET, TIMEOUT
from engine.mdp.frontier import Frontier
from engine.mdp.shortest import search_to_target
from engine.worlds.graph import Graph
from engine.worlds.world import World

HOMING, SEARCHING, TESTING = range(3)
_NEARBY = 1024  # states; between tests it looks no further for the next
_STATES_A_STEP = 8  # in a large world it weighs its doubts no more often than its steps pay for


class Scout(Agent):
    name = "scout"
    title = "Scout"
    summary = "Plans hopefully on the map it learns, and re-checks what could shorten its route."
    told = Told.HEADINGS

    budget: float = parameter(
        0.02, 0, 1, "The most it spends on re-checks, as a share of its route"
    )
    suspicion: float = parameter(
        2.0, 0, 1000, "Changes that it reckons with before it has met any", logarithmic=True
    )
    headings: int = switch(True, "Whether it is told where each move points")
    swing: float = parameter(
        0.55, 0, 10, "The fall in a cost that it hopes for, in typical changes"
    )
    luck: float = parameter(0.03, 0, 1, "The chance that a change of cost is such a fall")

    beliefs: Beliefs
    navigator: Navigator
    doubts: Doubts

    purpose: int = HOMING
    start: int = NONE
    setting_out: bool = False
    searching_since: int = 0
    dare: int = FRESH_GROUND
    lost: bool = True  # it has searched since it last reached a target
    next_weighing: int = 0

    proven: Ints = per_state(NONE, holds_actions=True)  # the greedy route
    proven_news: Counts = per_state()
    proven_cost: Floats = per_action()
    proven_open: Flags = per_action(False)
    refreshed: int = 0  # old beliefs that it has tested

    def prepare(self, layout: str) -> None:
        self.beliefs.on_grid, self.beliefs.cost_unit = layout == "maze", self.cost_unit
        self.told = Told.HEADINGS if self.headings else Told.NOTHING

    def brief(self, world: World, known: Ints) -> None:
        self.heading = world.heading  # held for the switch; unread while that is off
        self.directed = isinstance(world, Graph) and world.directed
        super().brief(world, known)

    def briefed(self) -> None:
        heading = self.heading if self.headings else None
        self.beliefs.one_way = bool(self.headings) and self.directed
        self.beliefs.shape(self.first, self.origin, heading, self.offered)
        self.navigator.chain_length = self.next_weighing = 0
        self.purpose, self.doubts.action = HOMING, NONE

    def tune(self, name: str, setting: Setting, states: Sequence[int] | None) -> None:
        super().tune(name, setting, states)
        self.next_weighing = 0
        if name == "headings":
            self.told = Told.HEADINGS if self.headings else Told.NOTHING
            self.briefed()

    # Choosing

    @inline
    def act(self, state: int) -> int:
        navigator, beliefs = self.navigator, self.beliefs
        if navigator.chain_length == 0 or beliefs.bad_news or beliefs.good_news:
            self._plan(state)
        navigator.chain_length -= 1
        return int(navigator.chain[navigator.chain_length])

    def _plan(self, state: int) -> None:
        navigator, beliefs = self.navigator, self.beliefs
        setting_out, self.setting_out, beliefs.bad_news = self.setting_out, False, False
        if beliefs.good_news or (setting_out and navigator.surveyed_news != beliefs.news):
            navigator.survey(beliefs)
            self.dare = FRESH_GROUND
        going_on = self.purpose == TESTING and not setting_out
        if going_on and navigator.estimate[state] < np.inf and self._choose_test(state, _NEARBY):
            return
        if not navigator.plan_to_target(beliefs, state):
            self._search(state)
        elif setting_out and self._weigh(state) and self._choose_test(state, len(self.proven)):
            self.purpose = TESTING
        else:
            self.purpose = HOMING

    def _search(self, state: int) -> None:
        """With no route in sight, comb the world: new ground first, then walls, then traps."""
        navigator, beliefs = self.navigator, self.beliefs
        if not self.lost:
            self.lost, self.searching_since, self.dare = True, beliefs.now, FRESH_GROUND
        if self.purpose != SEARCHING:
            navigator.survey(beliefs)  # to see which walls stand before a target
        self.purpose = SEARCHING
        for _ in range(2 * (TRAPS + 1)):
            if navigator.plan_search(beliefs, state, self.searching_since, self.dare, self.rng):
                return
            self.dare += 1
            if self.dare > TRAPS:  # all was in vain, so all is in doubt again
                if beliefs.one_way and navigator.frontier.distance[self.start] == np.inf:
                    self._stray(state)  # but not what lies behind it, or it would end up here again
                    return
                beliefs.now += 1
                self.searching_since, self.dare = beliefs.now, FRESH_GROUND
        navigator.chain_length = 1  # no move leads anywhere
        for action in range(self.first[state], self.first[state + 1]):
            if self.offered[action]:
                navigator.chain[0] = action

    def _stray(self, state: int) -> None:
        """Plan one move, at random."""
        self.navigator.chain_length, self.dare, count = 1, FRESH_GROUND, 0
        for action in range(self.first[state], self.first[state + 1]):
            count += int(self.offered[action])
            if self.offered[action] and self.rng.below(count) == 0:
                self.navigator.chain[0] = action

    def _weigh(self, start: int) -> bool:
        """Weigh its doubts, if that is due and the planned route holds nothing left to try."""
        navigator, beliefs = self.navigator, self.beliefs
        if beliefs.now < self.next_weighing or self.doubts.credit <= 0:
            return False
        for index in range(navigator.chain_length):
            if beliefs.status[navigator.chain[index]] != OPEN:
                return False
        doubts = self.doubts
        doubts.suspicion, doubts.swing, doubts.luck = self.suspicion, self.swing, self.luck
        doubts.weigh(beliefs, start, navigator.estimate[start])
        return True

    def _choose_test(self, state: int, reach: int) -> bool:
        now, pause = self.beliefs.now, 0.0
        if reach > _NEARBY:
            pause = reach / (_STATES_A_STEP * self.navigator.chain_length)
        found = self.doubts.choose(self.beliefs, self.navigator, state, reach)
        if not found and state == self.start:
            pause = max(pause, min(self.doubts.rest, now / 8))
        self.next_weighing = max(self.next_weighing, now + int(pause))
        return found

    # Learning

    def notice(self, state: int) -> None:
        self.beliefs.look_around(state, self.offered)

    def begin(self, state: int) -> None:
        self.start, self.setting_out, self.navigator.chain_length = state, True, 0
        self.beliefs.meet(state, ONGOING)

    @inline
    def learn(self, state: int, action: int, cost: float, next_state: int, outcome: int) -> None:
        beliefs = self.beliefs
        surprises = beliefs.ground.surprises + beliefs.costs.surprises
        if beliefs.status[action] != OPEN and beliefs.status[action] != BLOCKED:
            self.dare = self.dare if next_state == state else FRESH_GROUND
        self.refreshed += int(beliefs.tried_at[action] < beliefs.now - 1)
        beliefs.cross(action, cost, next_state)
        beliefs.meet(next_state, outcome)
        if beliefs.ground.surprises + beliefs.costs.surprises != surprises:
            self.next_weighing = min(self.next_weighing, beliefs.now + len(self.proven) // _NEARBY)

    def end(self, state: int, outcome: int) -> None:
        beliefs = self.beliefs
        if outcome != TIMEOUT:
            beliefs.meet(state, outcome)
        if outcome == TARGET:
            self.lost = False
            if self.navigator.estimate[self.start] < np.inf:
                self.doubts.credit += self.budget * self.navigator.estimate[self.start]
        beliefs.now += 1
        self.navigator.chain_length = 0

    @inline
    def greedy(self, state: int) -> int:
        if self.proven_news[state] != self.beliefs.news + self.refreshed:
            self._prove_route(state)
        return int(self.proven[state])

    def _prove_route(self, source: int) -> None:
        """Find the cheapest route among the moves that it has made; of several, the freshest."""
        beliefs, frontier = self.beliefs, self.navigator.frontier
        news, cost = beliefs.news + self.refreshed, self.proven_cost
        for action in range(len(cost)):
            staleness = max(0.0, 1 - (beliefs.tried_at[action] + 1) / max(beliefs.now, 1))
            cost[action] = beliefs.paid[action] + PREMIUM * self.cost_unit * staleness
            self.proven_open[action] = self.offered[action] and beliefs.status[action] == OPEN
        state = search_to_target(
            frontier, source, self.first, beliefs.aim, cost, self.proven_open, beliefs.ending
        )
        self.proven[source], self.proven_news[source] = NONE, news
        while state != NONE and state != source:
            action = frontier.via[state]
            state = int(self.origin[action])
            self.proven[state], self.proven_news[state] = action, news

    # What it shows

    def status(self) -> str:
        return ("", "searching", "re-checking")[self.purpose]

    @overlay("Values", "graph")
    def values(self) -> Heat:
        frontier = Frontier(len(self.proven), 0)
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
        length = 0 if self.beliefs.bad_news else self.navigator.chain_length
        return Chain("planned chain", self.navigator.chain[:length][::-1].tolist())

    @overlay("Doubts", "maze", "graph")
    def doubted(self) -> Marks:
        actions = np.zeros(len(self.origin), np.bool_)
        if self.purpose != SEARCHING:
            _mark_doubts(self.beliefs, copy.copy(self.doubts), actions)
        return Marks("could shorten its route", actions, np.zeros(len(self.proven), np.bool_))

    def explain(self, before: Self, step: Step, name: Namer) -> Explanation:
        twin = before.copy()  # a surprise may have changed its mind, so let a twin choose again
        _choose_again(twin, step.state)
        chain = [step.action, *twin.plan().actions]
        beliefs, navigator = twin.beliefs, twin.navigator
        choices = [
            Choice(a, float(a == step.action), beliefs.price[a] + navigator.beyond(beliefs.aim[a]))
            for a in before.actions(step.state)
        ]
        untried = int((beliefs.status[chain] != OPEN).sum())
        if twin.purpose == SEARCHING:
            choices = [Choice(choice.action, choice.chance) for choice in choices]
            reason = f"It knows no route, and searches {_SEARCHES[twin.dare]}."
            lines = [f"Moves to go: {len(chain)}. States met: {(beliefs.ending != NONE).sum()}."]
        elif twin.purpose == TESTING:
            reason, lines = twin._describe_test(name)
        else:
            reason = "It follows the cheapest route on its map"
            reason += ", hoping that the untried moves are open and cheap." if untried else "."
            cost = beliefs.price[chain].sum()
            lines = [f"Moves to go: {len(chain)}, {untried} untried, for a cost of {cost:.4g}."]
        lines.append(_describe_news(before.beliefs, step, name))
        explored = twin.purpose != HOMING or untried > 0
        value_name = "" if twin.purpose == SEARCHING else "hoped cost"
        return Explanation(explored, reason, choices, value_name, lines)

    def _describe_test(self, name: Namer) -> tuple[str, list[str]]:
        test, aim = self.doubts, self.beliefs.aim[self.doubts.action]
        here, there = name(self.origin[test.action]), "beyond" if aim == NONE else name(aim)
        merit = test.chance * test.gain * test.age / (2 * test.detour)
        return f"It goes to see whether {_TESTS[test.kind].format(here, there)}.", [
            "chance × gain × age ÷ (2 × detour) > 1",
            f"{test.chance:.2g} × {test.gain:.3g} × {test.age} ÷ (2 × {test.detour:.3g})"
            f" = {merit:.3g}",
            f"Budget left: {test.credit:.3g}",
        ]


@entry
def _choose_again(scout: Scout, state: int) -> None:
    scout.act(state)


@entry
def _survey(frontier: Frontier, beliefs: Beliefs) -> None:
    survey(frontier, beliefs, beliefs.price, np.inf)


@entry
def _mark_doubts(beliefs: Beliefs, doubts: Doubts, marks: Flags) -> None:
    for action in range(len(marks)):
        if beliefs.status[action] != UNTRIED or beliefs.price[action] == np.inf:
            marks[action] = doubts.assess(beliefs, action) and doubts.kind != NO_TARGET


def _describe_news(old: Beliefs, step: Step, name: Namer) -> str:
    action, there = step.action, name(step.next_state)
    result = "bumps" if step.next_state == step.state else f"leads to {there}"
    if old.ending[step.next_state] not in (NONE, step.outcome):
        return f"{there} is not what it was."
    if old.landing[action] == NONE:
        return f"New in its map: this move {result}, for {step.cost:g}."
    if old.landing[action] != step.next_state:
        return f"Its map was wrong: this move now {result}."
    if old.paid[action] != step.cost:
        return f"It now costs {step.cost:g}, not {old.paid[action]:g}."
    return "Nothing new: its map was right."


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
