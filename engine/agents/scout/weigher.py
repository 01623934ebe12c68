"""Choosing by expected cost, on a model of counts in which the unknown is hoped to be good."""

import numpy as np

from engine.agents.agent import Agent
from engine.agents.scout.beliefs import ABSENT, BLOCKED, OPEN, Beliefs
from engine.agents.scout.costs import Costs
from engine.agents.scout.tally import Tally
from engine.agents.scout.values import Values
from engine.compiled import NONE, Flags, inline, per_action, per_state
from engine.mdp.dynamics import ONGOING, TARGET, TIMEOUT
from engine.worlds.world import World

_FREE_MOVE = 0.002  # in typical costs: the charge for a cost of 0, or circling would lose nothing
_TOLERANCE, _TOLERANCE_ON_MAP = 0.001, 0.003  # likewise: a smaller change is not passed on
_NEARLY = 0.99  # so that it does not leave a sure best reward for the mere hope of one
_ROUND_COST = 4  # what a round of exploring loses, in steps for each one that it takes
_BACKUPS_A_STEP, _SAVED_SWEEPS = 32, 40


class Weigher(Agent):
    """On the map, the aim is to arrive. Off it, each unexplored move may pay the largest reward."""

    beliefs: Beliefs
    tally: Tally
    costs: Costs
    values: Values

    is_counting: bool = False  # chance has surprised it, or it is off the map
    is_slippery: bool = False  # it has slipped
    is_off_map: bool = False  # rewards count, or a move has gone where no slip would take it
    has_odd_states: bool = False
    is_odd: Flags = per_state(False)  # only the counts tell what its moves do

    is_explored: Flags = per_state(False)  # it has left the state, or ended there, in this round
    is_tried: Flags = per_action(False)  # in this round
    idle_steps: int = 0  # since it last reached a target, or began a round
    has_arrived: bool = False
    round_steps: int = 0
    exploring_steps: int = 0  # of those, up to the last first try

    best_reward: float = 0.0  # of a move: as told, or as met if that is more
    best_return: float = 0.0
    episode_return: float = 0.0
    bump_cost: float = 0.0
    bumps: int = 0

    has_values: bool = False
    backups: int = 0  # that it may still make
    sweep_at: int = 0
    lowest: float = 0.0  # of the values, in the last sweep
    lowest_so_far: float = 0.0

    def restate(self, world: World) -> None:
        objective = self.objective
        was = self.is_off_map, objective.discount
        super().restate(world)
        self.tally.make_room(world)
        if not objective.is_stated:
            self.is_counting = self.is_slippery = self.has_odd_states = False
        self.is_off_map = objective.states_rewards or self.has_odd_states
        self.is_counting |= self.is_off_map
        self.has_values &= was == (self.is_off_map, objective.discount)
        self.best_reward = max(self.best_reward, self.largest_reward)

    # Learning

    def count(self, action: int, cost: float, next_state: int, outcome: int, is_odd: bool) -> None:
        tally, state, objective = self.tally, int(self.origin[action]), self.objective
        tally.memory = self.memory_of_results() if objective.has_chance else 1.0
        tally.weigh(state, action, next_state)
        tally.record(action, cost, next_state, outcome, objective.worth)
        self.meet_worth(next_state, outcome)
        if is_odd and not self.is_off_map:
            self.has_values = False
        if is_odd:
            self.is_odd[state] = self.has_odd_states = self.is_off_map = True
            if tally.next_out[tally.first_out[action]] == NONE:  # else its cost goes by its result
                self.costs.note(action, cost)
        elif next_state == state:
            self.bumps += 1
            self.bump_cost += (cost - self.bump_cost) / min(self.bumps, 100)
        reward = -cost if objective.loses_trip else objective.discount * objective.worth - cost
        self.episode_return += reward
        self.best_reward = max(self.best_reward, reward)
        self.round_steps, self.idle_steps = self.round_steps + 1, self.idle_steps + 1
        if self.is_unexplored(action):
            self.exploring_steps = self.round_steps
        self.is_explored[state] = self.is_tried[action] = True
        self.values.mark(state)

    def meet_worth(self, state: int, ending: int) -> None:
        self.tally.worth[state] = self.objective.worth
        self.is_explored[state] |= ending != ONGOING
        if ending != ONGOING or self.beliefs.ending[state] != ONGOING:
            self.values.mark(state)

    def sum_up(self, outcome: int) -> None:
        """An episode is over. If it is stuck, or can afford to, it begins a round of exploring."""
        if outcome != TIMEOUT:
            self.best_return = max(self.best_return, self.episode_return)
        if outcome == TARGET:
            self.has_arrived, self.idle_steps = True, 0
        self.episode_return, effort = 0.0, _ROUND_COST * max(self.exploring_steps, 1)
        must_arrive = self.has_arrived or self.objective.discount == 1
        is_stuck = outcome == TIMEOUT and must_arrive and self.idle_steps > effort
        if self.is_off_map and (is_stuck or self.exploring_share() * self.round_steps > effort):
            self.is_explored[:] = False
            self.is_tried[:] = False
            self.round_steps = self.exploring_steps = self.idle_steps = 0
            self.has_values = False

    def exploring_share(self) -> float:
        """Off the map: the share of its steps that it will spend on exploring everything anew."""
        return 0.0

    def memory_of_results(self) -> float:
        return 1000.0

    # Choosing

    def best_move(self, state: int) -> int:
        self._update_values(state)
        q, best, least, ties = self.values.q, NONE, np.inf, 0
        for action in range(self.first[state], self.first[state + 1]):
            if self.offered[action] and q[action] <= least:
                ties = ties + 1 if q[action] == least else 1
                least = q[action]
                if ties == 1 or self.rng.below(ties) == 0:
                    best = action
        return best

    def surest_move(self, state: int) -> int:
        """The best by its values of the moves that it has explored; NONE if that is a guess."""
        q, best, least = self.values.q, NONE, np.inf
        for action in range(self.first[state], self.first[state + 1]):
            if self.offered[action] and q[action] < least and not self.is_unexplored(action):
                best, least = action, q[action]
        if best == NONE or self.is_odd[state] or self.beliefs.status[best] in (OPEN, BLOCKED):
            return best
        return NONE

    def _update_values(self, here: int) -> None:
        values, states = self.values, len(self.is_odd)
        if not self.has_values:
            self._guess_values()
        self.backups = min(self.backups + _BACKUPS_A_STEP, _SAVED_SWEEPS * max(states, 256))
        self._sweep_on()
        self._back_up(here)
        if values.waiting:
            while values.waiting and self.backups > 0:
                self._back_up(values.take())
                self.backups -= 1
            self._back_up(here)

    def _guess_values(self) -> None:
        values, hope = self.values, self.hope()
        for state in range(len(self.is_odd)):
            least = hope if self.is_off_map else self.least_to_go(state) * self.stretch()
            values.to_go[state] = least if least < np.inf else 0.0
        values.mark_all()
        self.has_values, self.backups = True, _SAVED_SWEEPS * max(len(self.is_odd), 256)
        self.lowest = self.lowest_so_far = hope

    def _sweep_on(self) -> None:
        """What all states share, such as the chance of a slip, reaches each of them in turn."""
        self.sweep_at += 1
        if self.sweep_at >= len(self.is_odd):
            self.sweep_at, self.lowest, self.lowest_so_far = 0, self.lowest_so_far, np.inf
        self._back_up(self.sweep_at)
        self.lowest_so_far = min(self.lowest_so_far, self.values.of(self.sweep_at))

    def _back_up(self, state: int) -> None:
        values, beliefs, ending = self.values, self.beliefs, self.beliefs.ending[state]
        old, loses_trip, new = values.of(state), False, 0.0
        if self.is_off_map and not self.is_explored[state]:
            values.q[self.first[state] : self.first[state + 1]] = new = self.hope()
        elif ending not in (NONE, ONGOING):
            worth = self.tally.worth[state] if self.is_off_map else np.nan
            loses_trip = ending != TARGET and np.isnan(worth)
            new = 0.0 if np.isnan(worth) else -worth
        elif self.is_off_map:
            new = self.rate(state)
            loses_trip = new == np.inf
        elif not beliefs.is_goal(state):
            new = max(self.rate(state), self.least_to_go(state))
            loses_trip = new == np.inf
        values.loses_trip[state] = loses_trip
        if not loses_trip:
            values.to_go[state] = new
        tolerance = _TOLERANCE if self.is_off_map else _TOLERANCE_ON_MAP
        if abs(values.of(state) - old) > tolerance * self.cost_unit:
            self._mark_predecessors(state)

    @inline
    def _mark_predecessors(self, state: int) -> None:
        values, predecessors, tally = self.values, self.beliefs.predecessors, self.tally
        values.mark(state)
        action = predecessors.first[state]
        while action != NONE:
            values.mark(self.origin[action])
            action = predecessors.next[action]
        branch = tally.first_in[state] if self.is_off_map else NONE
        while branch != NONE:
            values.mark(self.origin[tally.action[branch]])
            branch = tally.next_in[branch]

    def rate(self, state: int) -> float:
        """Work out the expected cost of each of a state's moves, and return the least."""
        return self.rate_by_counts(state)

    def rate_by_counts(self, state: int) -> float:
        tally, values, discount, least = self.tally, self.values, self.objective.discount, np.inf
        for action in range(self.first[state], self.first[state + 1]):
            weight, total = self.imagined(action)
            total, branch, stays = weight * total, tally.first_out[action], 0.0
            while branch != NONE:
                count, successor = tally.count[branch], tally.successor[branch]
                total += count * self.charge(tally.cost[branch])
                if successor == state:  # it would try again, so the value is that of leaving
                    stays = discount * count
                else:
                    total += count * discount * values.of(successor)
                branch = tally.next_out[branch]
            leaves = weight + tally.tries[action] - stays
            q = total / leaves - self.bonus(action) if leaves > 1e-9 else np.inf
            least = min(least, self.settle_on(action, q))
        return least

    @inline
    def settle_on(self, action: int, q: float) -> float:
        """Keep a move's expected cost, unless the move is missing or unexplored."""
        if self.beliefs.status[action] == ABSENT:
            q = np.inf
        elif self.is_unexplored(action):
            q = self.hope()
        self.values.q[action] = q
        return q

    def imagined(self, action: int) -> tuple[float, float]:
        """How many tries it imagines besides those that it has counted, and the cost of each."""
        return 0.0, 0.0

    def bonus(self, action: int) -> float:
        return 0.0

    @inline
    def is_unexplored(self, action: int) -> bool:
        """Whether a move is one that its headings cannot vouch for, and it has yet to try."""
        if not self.is_off_map or self.is_tried[action]:
            return False
        state = self.origin[action]
        is_unknown = self.is_odd[state] or not self.is_explored[state]
        return bool(is_unknown or self.beliefs.status[action] == BLOCKED)

    @inline
    def as_mapped(self, action: int) -> float:
        """The cost to come if a move does not slip."""
        beliefs, state = self.beliefs, self.origin[action]
        aim, discount = beliefs.aim[action], self.objective.discount
        untried = 0.0 if self.objective.states_rewards else beliefs.untried_cost()
        if aim == state or beliefs.is_blocked(action):
            cost, aim = self.bump_cost if self.bumps else untried, state
        elif beliefs.status[action] != OPEN:
            cost = untried
        elif beliefs.cost[action] > 0:
            cost = beliefs.cost[action]
        else:
            cost = min(self.costs.mean[action], 0.0) if self.is_off_map else 0.0
        return self.charge(cost) + discount * self.values.of(aim)

    @inline
    def charge(self, cost: float) -> float:
        return _FREE_MOVE * self.cost_unit if cost == 0 else cost

    @inline
    def hope(self) -> float:
        """The least that the unexplored could cost."""
        discount = self.objective.discount
        if discount < 1:
            return -_NEARLY * self.best_reward / (1 - discount)
        return -self.best_reward - self.best_return

    @inline
    def windfall(self) -> float:
        """The cost of a result that pays the largest reward, and leads to the best state."""
        discount = self.objective.discount
        return -self.best_reward + (discount * self.lowest if discount < 1 else 0.0)

    def least_to_go(self, state: int) -> float:
        """On the map: the cost of the cheapest route, if it never slipped."""
        return 0.0

    def stretch(self) -> float:
        """How much longer than the cheapest route it guesses that a trip is."""
        return 1.0
