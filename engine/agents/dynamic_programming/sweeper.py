"""What both iterations do: sweep the states a thought at a time, and then walk the policy."""

import math

import numpy as np

from engine.agents.agent import Agent, Told
from engine.agents.dynamic_programming.problem import Problem
from engine.agents.parameters import choice, parameter
from engine.compiled import NONE, Floats, inline, kernel, per_action, per_state
from engine.mdp.frontier import Frontier
from engine.worlds.world import World

SWEEP, BACKUP = range(2)
SYNCHRONOUS, IN_PLACE = range(2)
_TIE, _ROUNDING = 1e-11, 1e-14  # as shares of a value


class Sweeper(Agent):
    told = Told.TRUTH

    pace: int = choice(("sweep", "backup"), "What it thinks in one step: all states, or one")
    update: int = choice(
        ("synchronous", "in-place"), "Whether a backup reads the last sweep's values, or the newest"
    )
    theta: float = parameter(
        1e-6, 1e-12, 1, "It stops when a sweep changes no value by this much", logarithmic=True
    )
    limit: int = parameter(
        50_000, 1, 10_000_000, "Sweeps after which it walks, converged or not", logarithmic=True
    )

    problem: Problem
    value: Floats = per_state(np.nan)  # V
    last_value: Floats = per_state()  # as the last sweep left it
    change: Floats = per_state(np.nan)  # in each state's last backup
    policy: Floats = per_action()  # π(a|s)
    ways: Frontier

    threshold: float = 0.0  # theta, or less where all rewards are small
    is_thinking: bool = False
    has_converged: bool = False
    sweeps: int = 0  # finished, since the last edit
    cursor: int = 0  # the states of this sweep that it has backed up
    delta: float = 0.0  # their largest change
    focus: int = NONE  # the state that changed most in the last thought
    floor: float = np.nan  # what all values were set to at the last edit, if anything

    _world: World | None = None

    def back_up(self, state: int) -> float:
        """Return how much that changed."""
        return 0.0

    def is_done(self) -> bool:
        """After each sweep."""
        return True

    def think(self) -> int:
        if not self.is_thinking:
            return 0
        states, begin = self.problem.states, self.cursor
        self.cursor = len(states) if self.pace == SWEEP else begin + 1
        largest = -1.0
        for index in range(begin, self.cursor):
            change = self.change[states[index]] = self.back_up(states[index])
            if change > largest:
                largest, self.focus = change, states[index]
        self.delta = max(largest, self.delta if begin else 0.0)
        backups = self.cursor - begin
        if self.cursor == len(states):
            self.cursor, self.sweeps = 0, self.sweeps + 1
            self._keep_values()
            self.has_converged = self.is_done()
            if self.has_converged or self.sweeps >= self.limit:
                self._conclude()
        return backups

    @inline
    def q(self, action: int) -> float:
        value = self.value if self.update == IN_PLACE else self.last_value
        return self.problem.action_value(action, value)

    @inline
    def set_value(self, state: int, value: float) -> float:
        change, self.value[state] = difference(self.value[state], value), value
        return change

    @inline
    def make_greedy(self, state: int) -> float:
        """Share the state's policy among its best actions, and return their Q."""
        policy, best, ties = self.policy, -np.inf, 0
        low, high = self.first[state], self.first[state + 1]
        for action in range(low, high):
            policy[action] = self.q(action) if self.problem.usable[action] else -np.inf
            best = max(best, policy[action])
        least = best - _TIE * abs(best)
        for action in range(low, high):
            ties += int(policy[action] >= least)
        for action in range(low, high):
            policy[action] = 1 / ties if policy[action] >= least else 0.0
        return best

    def _keep_values(self) -> None:
        self.problem.price_lost_trips(self.value)
        for state in range(len(self.value)):
            self.last_value[state] = self.value[state]

    def _conclude(self) -> None:
        self.is_thinking = False
        for state in self.problem.states:
            self.make_greedy(state)
        self.problem.find_ways_out(self.policy, self.ways)

    def reveal(self, world: World) -> None:
        if world is not self._world:
            self._world, self.problem = world, Problem(world)
            self.take_in_edit()
        # A lower theta or a higher limit sets it thinking again too.
        earlier, self.threshold = self.threshold, self.theta * self.problem.unit
        self.has_converged = self.has_converged and self.threshold >= earlier
        may_think = len(self.problem.states) > 0 and self.sweeps < self.limit
        self.is_thinking = self.is_thinking or (may_think and not self.has_converged)

    def take_in_edit(self) -> None:
        """It thinks on from the values that it has."""
        problem = self.problem
        self.value = problem.first_values(self.value)
        self.floor = problem.floor(self.value, self.theta * problem.unit)
        if not math.isnan(self.floor):
            self.value[problem.states] = self.floor
        problem.price_lost_trips(self.value)
        self.last_value = self.value.copy()
        self.policy *= problem.usable & np.isin(self.origin, problem.states)
        self.change.fill(np.nan)
        self.ways = Frontier(len(self.value), 0)
        self.sweeps, self.cursor, self.focus = 0, 0, NONE
        self.is_thinking = self.has_converged = False

    @inline
    def act(self, state: int) -> int:
        action = self.greedy(state)
        return self.random_action(state) if action == NONE else action

    @inline
    def greedy(self, state: int) -> int:
        action = int(self.ways.via[state])
        return self._look_ahead(state) if action == NONE else action

    def _look_ahead(self, state: int) -> int:
        """For a state with no way to an ending, or one that it has left out, such as a new wall."""
        picked, best = NONE, -np.inf
        for action in range(self.first[state], self.first[state + 1]):
            if self.problem.usable[action] and self.q(action) > best:
                picked, best = action, self.q(action)
        return picked


@kernel
@inline
def difference(one: float, other: float) -> float:
    """0 if it is only rounding, which may never die down."""
    gap = abs(one - other)
    return gap if gap > _ROUNDING * abs(other) else 0.0
