"""Value iteration on a model of counts, kept up to date as the counts change."""

import math

from engine.agents.agent import FREE_MOVE
from engine.agents.counts import CountModel
from engine.agents.explorers.states import StateList, StateQueue
from engine.agents.parameters import parameter
from engine.agents.tabular.table import QTable
from engine.compiled import NONE, Floats, inline, per_state
from engine.mdp.dynamics import ONGOING

_TOLERANCE, _SURE_TOLERANCE = 1e-3, 1e-6  # in typical costs: a smaller change is not passed on
_SAVED_SWEEPS = 1000  # the most planning that it can save up
_BAD_LUCK = 100  # how much longer than the longest route a trip under chance may take


class CountPlanner(QTable):
    """A subclass supplies `estimate`, the Q of a move. It backs up only what has changed."""

    gamma: float = parameter(1.0, 0.01, 1, "Discount for each step", adapts=True)
    planning: int = parameter(
        500, 1, 100_000, "The most backups for a move, on average", logarithmic=True
    )

    counts: CountModel
    value: Floats = per_state()  # V, as its predecessors last heard of it
    visited: StateList
    lost_trips: StateList  # the traps that are worth what the start is
    queue: StateQueue  # the states that need a backup
    start: int = NONE
    here: int = NONE
    dearest: float = 0.0  # of the moves that it has made
    credit: int = 0  # the backups that it may still make

    def estimate(self, action: int) -> float:
        raise NotImplementedError

    @inline
    def mean_reward(self, action: int) -> float:
        cost = self.counts.mean_cost[action]
        return float(-FREE_MOVE * self.cost_unit if cost == 0 and self.gamma == 1 else 0.0 - cost)

    @inline
    def mean_next_value(self, action: int) -> float:
        """Σ p V', where p is how often the move has led to each state."""
        counts = self.counts
        return float(counts.weighted(action, counts.count, self.value) / counts.tries[action])

    def plan(self, here: int) -> None:
        """Until the values settle or its credit is spent. Q is then fresh where it stands."""
        saved = min(self.credit, _SAVED_SWEEPS * self.visited.count)
        self.here, self.credit = here, saved + self.planning
        while self.queue.head != NONE and self.credit > 0:
            self.credit -= 1
            self.back_up(self.queue.take())
        if self.queue.holds[here]:
            self.back_up(here)

    def back_up(self, state: int) -> None:
        if self.counts.ending[state] <= ONGOING:
            despair = self.despair()
            for action in range(self.first[state], self.first[state + 1]):
                self.q[action] = max(self.estimate(action), despair)
            self.rank(state)
            value = self.max_q[state]
        else:
            worth = self.counts.worth[state]
            value = self.value[self.start] if math.isnan(worth) else worth
        tolerance = _TOLERANCE if self.objective.has_chance else _SURE_TOLERANCE
        if abs(value - self.value[state]) > tolerance * self.cost_unit:
            self.value[state] = value
            self.queue_predecessors(state)

    @inline
    def despair(self) -> float:
        """Undiscounted, with no way out, values would fall for ever. Here all moves tie."""
        if self.gamma < 1:
            return -math.inf
        longest = len(self.value) * max(self.dearest, self.cost_unit)
        return -longest * (_BAD_LUCK if self.objective.has_chance else 1)

    @inline
    def queue_predecessors(self, state: int) -> None:
        branch = self.counts.first_in[state]
        while branch != NONE:
            self.queue.add(self.origin[self.counts.action[branch]])
            branch = self.counts.next_in[branch]
        if state == self.start:
            self.queue_all(self.lost_trips)

    queue_counted_predecessors = queue_predecessors  # since compiled code has no super()

    def queue_all(self, states: StateList) -> None:
        """The latest first, since values flow back towards the start."""
        for index in range(states.count - 1, -1, -1):
            self.queue.add(states.members[index])
