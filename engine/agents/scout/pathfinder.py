"""What scout and freespace share: a hopeful map, and the way to find and follow a route on it."""

import numpy as np

from engine.agents.agent import Told
from engine.agents.routes import GreedyRoute
from engine.agents.scout.beliefs import BLOCKED, OPEN, PREMIUM, SURE_ENOUGH
from engine.agents.scout.routes import FRESH_GROUND, TRAPS, Navigator, survey
from engine.agents.scout.weigher import Weigher
from engine.compiled import NONE, Flags, Floats, Ints, inline, per_action
from engine.mdp.dynamics import ONGOING, TARGET, TIMEOUT, TRAP
from engine.mdp.shortest import search_to_target
from engine.worlds.graph import Graph
from engine.worlds.world import World

HOMING, SEARCHING, TESTING = range(3)
_REVIEW = 100  # in moves: the loss that it expects from a misread wall before it looks again


class Pathfinder(Weigher):
    """It walks planned routes, and weighs each move by its values where a route will not do."""

    told = Told.HEADINGS | Told.LARGEST_REWARD

    navigator: Navigator
    here: int = NONE
    purpose: int = HOMING
    setting_out: bool = False
    lost: bool = True  # it has searched since it last reached a target
    searching_since: int = 0
    dare: int = FRESH_GROUND
    searched_with: int = FRESH_GROUND  # what the planned search dares
    next_review: int = 0
    is_two_way: bool = False  # its headings are those of an undirected graph

    route: GreedyRoute
    proven_cost: Floats = per_action()
    proven_open: Flags = per_action(False)
    refreshed: int = 0  # old beliefs that it has tested

    def prepare(self, layout: str) -> None:
        self.beliefs.on_grid, self.beliefs.cost_unit = layout == "maze", self.cost_unit

    def brief(self, world: World, known: Ints) -> None:
        self.told = self.may_know = Pathfinder.told.within(world)
        self.directed = isinstance(world, Graph) and world.directed
        super().brief(world, known)

    def briefed(self) -> None:
        self.told = self.may_know if self.takes_headings() else self.may_know & ~Told.HEADINGS
        has_headings, beliefs = Told.HEADINGS in self.told, self.beliefs
        beliefs.one_way = has_headings and self.directed
        self.is_two_way = has_headings and not (self.directed or beliefs.on_grid)
        beliefs.shape(self.first, self.origin, self.heading if has_headings else None, self.offered)
        self.navigator.chain.length, self.purpose, self.has_values = 0, HOMING, False

    def takes_headings(self) -> bool:
        return True

    # Choosing

    @inline
    def act(self, state: int) -> int:
        if self.is_off_map:
            return self.best_move(state)
        chain, beliefs = self.navigator.chain, self.beliefs
        if chain.length == 0 or beliefs.bad_news or beliefs.good_news:
            self._plan(state)
        return self._weigh_or_follow(state) if self.is_slippery else chain.take()

    def _weigh_or_follow(self, state: int) -> int:
        """A route says nothing of where a slip would land it, so it goes home by its values."""
        if self.purpose == HOMING and self.navigator.estimate[state] == np.inf:
            self._plan(state)
        return self.best_move(state) if self.purpose == HOMING else self.navigator.chain.take()

    def _plan(self, state: int) -> None:
        navigator, beliefs = self.navigator, self.beliefs
        setting_out, self.setting_out, beliefs.bad_news = self.setting_out, False, False
        if beliefs.good_news or (setting_out and navigator.surveyed_news != beliefs.news):
            navigator.survey(beliefs)
            self.dare = FRESH_GROUND
        if self.purpose == TESTING and not setting_out and self.plan_next_test(state):
            return
        if not navigator.plan_to_target(beliefs, state):
            self._search(state)
            self.searched_with, self.has_values = self.dare, False
        else:
            self.purpose = TESTING if setting_out and self.plan_first_test(state) else HOMING

    def plan_first_test(self, start: int) -> bool:
        """It has a route. Return whether it has planned a detour instead."""
        return False

    def plan_next_test(self, state: int) -> bool:
        return False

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
                if beliefs.one_way and navigator.frontier.distance[self.values.start] == np.inf:
                    self.dare = FRESH_GROUND  # but not what is behind it, or it would end up here
                    navigator.chain.end_with(self.random_action(state))
                    return
                beliefs.now += 1
                self.searching_since, self.dare = beliefs.now, FRESH_GROUND
        for action in range(self.first[state], self.first[state + 1]):  # no move leads anywhere
            if self.offered[action]:
                navigator.chain.end_with(action)

    @inline
    def least_to_go(self, state: int) -> float:
        return float(self.navigator.estimate[state])

    # Learning

    def notice(self, state: int) -> None:
        self.beliefs.look_around(state, self.offered)
        self.values.mark(state)

    def begin(self, state: int) -> None:
        self.values.start, self.setting_out, self.navigator.chain.length = state, True, 0
        self.here = state
        self.beliefs.meet(state, ONGOING)

    @inline
    def learn(self, state: int, action: int, cost: float, next_state: int, outcome: int) -> None:
        beliefs = self.beliefs
        if beliefs.status[action] != OPEN and beliefs.status[action] != BLOCKED:
            self.dare = self.dare if next_state == state else FRESH_GROUND
        self.refreshed += int(beliefs.tried_at[action] < beliefs.now - 1)
        if self.objective.is_stated:
            self._learn_by_objective(action, cost, next_state, outcome)
        else:
            self._map(action, cost, next_state, outcome)
        beliefs.meet(next_state, outcome)
        self.here = next_state

    def _learn_by_objective(self, action: int, cost: float, next_state: int, outcome: int) -> None:
        beliefs, cost = self.beliefs, self.objective.move_cost(cost, outcome)
        is_new_cost = beliefs.status[action] == OPEN and cost != beliefs.cost[action]
        is_surprise = next_state != beliefs.aim[action] or is_new_cost
        self.is_counting |= is_surprise and (self.objective.has_chance or self.objective.has_wind)
        if not self.is_counting:
            self._map(action, cost, next_state, outcome)
            self.meet_worth(next_state, outcome)
            return
        made, state = self._move_made(action, next_state), int(self.origin[action])
        self.count(action, cost, next_state, outcome, made == NONE)
        if next_state != beliefs.aim[action] and self.purpose != HOMING:
            self.navigator.chain.length = 0
        if made == NONE:
            return
        if next_state == state:
            self.note_bump(action, cost)
        else:
            self.is_slippery |= made != action
            self.note_move(action, made, cost, outcome)

    def _move_made(self, action: int, next_state: int) -> int:
        """The move that points where it has landed, or NONE if no slip or bump explains that."""
        beliefs, state = self.beliefs, self.origin[action]
        if not beliefs.has_headings:
            return NONE
        if next_state in (state, beliefs.aim[action]):
            return action
        for other in range(self.first[state], self.first[state + 1]):
            if beliefs.aim[other] == next_state and beliefs.is_side(action, other):
                return other if self.objective.has_chance else NONE
        return NONE

    def note_bump(self, action: int, cost: float) -> None:
        """Under chance: it has stayed where it was."""

    def note_move(self, action: int, made: int, cost: float, outcome: int) -> None:
        """Under chance: it chose `action`, and went where `made` points."""

    def map_open(self, action: int, cost: float, outcome: int) -> None:
        """Under chance, put on the map a move that has gone where it points."""
        beliefs, edge = self.beliefs, self.edge_of(action)
        has_changed = self.costs.note(edge, cost)
        beliefs.retract(action, SURE_ENOUGH)
        if not has_changed:
            beliefs.reestimate(action, max(self.hoped_cost(edge), 0.0))
        self._map(action, self.hoped_cost(edge), int(beliefs.aim[action]), outcome)

    @inline
    def edge_of(self, action: int) -> int:
        """Under which action it keeps the cost of this one."""
        is_shared = self.is_two_way and not self.is_off_map
        back = self.beliefs.move_back(action) if is_shared else NONE
        return action if back == NONE else min(action, back)

    @inline
    def hoped_cost(self, edge: int) -> float:
        return float(self.costs.mean[edge])

    @inline
    def _map(self, action: int, cost: float, next_state: int, outcome: int) -> None:
        beliefs = self.beliefs
        beliefs.cross(action, max(cost, 0.0), next_state)  # a route has no room for a reward
        if self.is_two_way and outcome != TRAP and beliefs.status[action] == OPEN:
            back = beliefs.move_back(action)
            if back != NONE and not self.is_off_map:
                beliefs.mirror(action, back)

    def end(self, state: int, outcome: int) -> None:
        beliefs = self.beliefs
        if outcome != TIMEOUT:
            beliefs.meet(state, outcome)
        self.lost = self.lost and outcome != TARGET
        if self.is_counting:
            self.sum_up(outcome)
            if not self.lost and beliefs.now >= self.next_review:
                self.next_review = beliefs.now + 1 + beliefs.now // 4
                self._review_walls()
                self.review_ice()
        self.reflect(outcome)
        beliefs.now += 1
        self.navigator.chain.length = 0

    def _review_walls(self) -> None:
        """The longer it lives, the surer it must be that a wall in its way was not just slips."""
        beliefs, values, unit = self.beliefs, self.values, self.cost_unit
        for action in range(len(beliefs.aim)):
            if beliefs.misread[action] and beliefs.status[action] == BLOCKED:
                gain = values.of(self.origin[action]) - unit - values.of(beliefs.aim[action])
                if gain > 0:
                    beliefs.retract(action, _REVIEW * unit / (gain * (beliefs.now + 1)))

    def review_ice(self) -> None:
        """It comes ever more seldom, as the review of walls does."""

    def reflect(self, outcome: int) -> None:
        """An episode is over."""

    @inline
    def greedy(self, state: int) -> int:
        if self.is_off_map:
            return self.surest_move(state)
        if self.is_slippery:
            return self._proven_move(state)
        if self.route.version[state] != self.beliefs.news + self.refreshed:
            self._prove_route(state)
        return int(self.route.action[state])

    def _proven_move(self, source: int) -> int:
        """Its best move, unless its best moves lead on to a guess: that may be a dead end."""
        beliefs, state = self.beliefs, source
        for _ in range(len(self.is_odd)):
            action = self.surest_move(state)
            if action == NONE:
                break
            state = int(beliefs.aim[action])
            if beliefs.status[action] == BLOCKED or beliefs.ending[state] != ONGOING:
                return self.surest_move(source)
        if self.route.version[source] != beliefs.news + self.refreshed:
            self._prove_all_routes()
        return int(self.route.action[source])

    def _prove_all_routes(self) -> None:
        beliefs, frontier, cost = self.beliefs, self.navigator.frontier, self.proven_cost
        for action in range(len(cost)):
            cost[action] = beliefs.price[action] if beliefs.status[action] == OPEN else np.inf
        survey(frontier, beliefs, cost, np.inf)
        for state in range(len(self.is_odd)):
            self.route.action[state] = frontier.via[state]
            self.route.version[state] = beliefs.news + self.refreshed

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
