"""Scout: optimistic planning on a learned map, with old beliefs tested when that should pay."""

from collections.abc import Sequence

import numpy as np

from engine.agents.agent import Told
from engine.agents.parameters import Setting, parameter, switch
from engine.agents.routes import GreedyRoute
from engine.agents.scout.beliefs import BLOCKED, OPEN, PREMIUM
from engine.agents.scout.display import HOMING, SEARCHING, TESTING, Display
from engine.agents.scout.routes import FRESH_GROUND, TRAPS
from engine.compiled import NONE, Flags, Floats, Ints, inline, per_action
from engine.mdp.dynamics import ONGOING, TARGET, TIMEOUT
from engine.mdp.shortest import search_to_target
from engine.worlds.graph import Graph
from engine.worlds.world import World

_NEARBY = 1024  # states; between tests it looks no further for the next
_STATES_A_STEP = 8  # in a large world it weighs its doubts no more often than its steps pay for


class Scout(Display):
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

    start: int = NONE
    setting_out: bool = False
    dare: int = FRESH_GROUND
    lost: bool = True  # it has searched since it last reached a target
    next_weighing: int = 0

    route: GreedyRoute
    proven_cost: Floats = per_action()
    proven_open: Flags = per_action(False)
    refreshed: int = 0  # old beliefs that it has tested

    def prepare(self, layout: str) -> None:
        self.beliefs.on_grid, self.beliefs.cost_unit = layout == "maze", self.cost_unit
        self.in_table = layout == "table"

    def brief(self, world: World, known: Ints) -> None:
        self.told = Told.HEADINGS  # to hold them for the switch; unread while that is off
        self.directed = isinstance(world, Graph) and world.directed
        super().brief(world, known)

    def briefed(self) -> None:
        heading = self.heading if self.headings and not self.in_table else None
        self.told = Told.NOTHING if heading is None else Told.HEADINGS
        self.beliefs.one_way = heading is not None and self.directed
        self.beliefs.shape(self.first, self.origin, heading, self.offered)
        self.navigator.chain.length = self.next_weighing = 0
        self.purpose, self.doubts.action = HOMING, NONE

    def tune(self, name: str, setting: Setting, states: Sequence[int] | None) -> None:
        super().tune(name, setting, states)
        self.next_weighing = 0
        if name == "headings":
            self.briefed()

    # Choosing

    @inline
    def act(self, state: int) -> int:
        navigator, beliefs = self.navigator, self.beliefs
        if navigator.chain.length == 0 or beliefs.bad_news or beliefs.good_news:
            self._plan(state)
        return navigator.chain.take()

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
            self.searched_with = self.dare
        elif setting_out and self._weigh(state) and self._choose_test(state, len(beliefs.ending)):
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
                    self.dare = FRESH_GROUND  # but not what is behind it, or it would end up here
                    navigator.chain.end_with(self.random_action(state))
                    return
                beliefs.now += 1
                self.searching_since, self.dare = beliefs.now, FRESH_GROUND
        for action in range(self.first[state], self.first[state + 1]):  # no move leads anywhere
            if self.offered[action]:
                navigator.chain.end_with(action)

    def _weigh(self, start: int) -> bool:
        """Weigh its doubts, if that is due and the planned route holds nothing left to try."""
        navigator, beliefs = self.navigator, self.beliefs
        if beliefs.now < self.next_weighing or self.doubts.credit <= 0:
            return False
        for index in range(navigator.chain.length):
            if beliefs.status[navigator.chain.actions[index]] != OPEN:
                return False
        doubts = self.doubts
        doubts.suspicion, doubts.swing, doubts.luck = self.suspicion, self.swing, self.luck
        doubts.weigh(beliefs, start, navigator.estimate[start])
        return True

    def _choose_test(self, state: int, reach: int) -> bool:
        now, pause = self.beliefs.now, 0.0
        if reach > _NEARBY:
            pause = reach / (_STATES_A_STEP * self.navigator.chain.length)
        found = self.doubts.choose(self.beliefs, self.navigator, state, reach)
        if not found and state == self.start:
            pause = max(pause, min(self.doubts.rest, now / 8))
        self.next_weighing = max(self.next_weighing, now + int(pause))
        return found

    # Learning

    def notice(self, state: int) -> None:
        self.beliefs.look_around(state, self.offered)

    def begin(self, state: int) -> None:
        self.start, self.setting_out, self.navigator.chain.length = state, True, 0
        self.beliefs.meet(state, ONGOING)

    @inline
    def learn(self, state: int, action: int, cost: float, next_state: int, outcome: int) -> None:
        beliefs = self.beliefs
        surprises = beliefs.ground.surprises + beliefs.costs.surprises
        if beliefs.status[action] != OPEN and beliefs.status[action] != BLOCKED:
            self.dare = self.dare if next_state == state else FRESH_GROUND
        self.refreshed += int(beliefs.tried_at[action] < beliefs.now - 1)
        beliefs.cross(action, max(cost, 0.0), next_state)  # its searches have no room for a reward
        beliefs.meet(next_state, outcome)
        if beliefs.ground.surprises + beliefs.costs.surprises != surprises:
            soon = beliefs.now + len(beliefs.ending) // _NEARBY
            self.next_weighing = min(self.next_weighing, soon)

    def end(self, state: int, outcome: int) -> None:
        beliefs = self.beliefs
        if outcome != TIMEOUT:
            beliefs.meet(state, outcome)
        if outcome == TARGET:
            self.lost = False
            if self.navigator.estimate[self.start] < np.inf:
                self.doubts.credit += self.budget * self.navigator.estimate[self.start]
        beliefs.now += 1
        self.navigator.chain.length = 0

    @inline
    def greedy(self, state: int) -> int:
        if self.route.version[state] != self.beliefs.news + self.refreshed:
            self._prove_route(state)
        return int(self.route.action[state])

    def _prove_route(self, source: int) -> None:
        """Find the cheapest route among the moves that it has made; of several, the freshest."""
        beliefs, frontier = self.beliefs, self.navigator.frontier
        version, cost = beliefs.news + self.refreshed, self.proven_cost
        for action in range(len(cost)):
            staleness = max(0.0, 1 - (beliefs.tried_at[action] + 1) / max(beliefs.now, 1))
            cost[action] = beliefs.cost[action] + PREMIUM * self.cost_unit * staleness
            self.proven_open[action] = self.offered[action] and beliefs.status[action] == OPEN
        target = search_to_target(
            frontier, source, self.first, beliefs.aim, cost, self.proven_open, beliefs.ending
        )
        self.route.keep(frontier, self.origin, source, target, version)
