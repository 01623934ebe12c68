"""Optimal exploration at a fixed entropy, learned online (Achbany et al. 2005, section 6)."""

import math
from typing import Self

import numpy as np

from engine.agents.agent import FREE_MOVE, Told
from engine.agents.entropy.logit import LogitAgent
from engine.agents.insight import Explanation, Namer, Step
from engine.agents.model import Model
from engine.agents.parameters import parameter
from engine.compiled import NONE, Flags, Floats, inline, per_action, per_state
from engine.mdp.dynamics import ONGOING, TARGET, TIMEOUT, TRAP, Dynamics
from engine.mdp.evaluation import expected_traffic
from engine.mdp.frontier import Frontier
from engine.planning.theta import expectation, softmax_at_entropy

_LONG_TRIP = 4  # steps for each state of the world
_MAX_FORECAST = 4096  # actions: the traffic of a larger world takes longer than a frame


class EntropyAgent(LogitAgent):
    name = "entropy"
    title = "Entropy"
    summary = "The cheapest policy at a fixed entropy, learned on the way (Achbany et al. 2005)."
    told = Told.HEADINGS | Told.FIRST_COSTS

    period: int = parameter(
        0, 0, 10_000, "Trips between updates; 0 updates on each visit", logarithmic=True
    )

    model: Model  # until it has tried a move, what it was told of it
    outlook: Floats = per_action(np.inf)  # C + V(k'), as it was when P was set
    visited: Flags = per_state(False)  # since the last periodic update
    trips: int = 0

    start: int = NONE
    may_reenter_start: bool = False
    stranded: bool = False  # it sees no way on but through the start or a known trap
    trip_steps: int = 0
    frontier: Frontier

    # What the last draw used, for its explanation: `learn` and `end` may replace the originals.
    drawn_in: int = 0
    drawn_theta: float = np.nan
    drawn_value: float = 0.0
    drawn_chance: Floats = per_action()  # these two are kept only as a period ends
    drawn_outlook: Floats = per_action()

    def prepare(self, layout: str) -> None:
        self.may_reenter_start = layout == "maze"  # where the start is often the only way round

    def briefed(self) -> None:
        new = self.model.successor == NONE
        self.model.successor[new], self.model.cost[new] = self.heading[new], self.first_cost[new]

    def notice(self, state: int) -> None:
        self.theta[state] = np.nan  # so that P is set afresh

    def begin(self, state: int) -> None:
        self.start, self.model.ending[state] = state, ONGOING
        self.stranded, self.trip_steps = False, 0

    @inline
    def act(self, state: int) -> int:
        if self._updates_now():
            self._update(state)
        elif math.isnan(self.theta[state]):
            self._set_policy(state)
        self.visited[state], self.drawn_in = True, state
        self.drawn_theta, self.drawn_value = self.theta[state], self.value[state]
        return self.draw(state)

    @inline
    def _updates_now(self) -> bool:
        """A frozen policy can circle for ever, so a very long trip updates as it goes."""
        return self.period == 0 or self.trip_steps >= _LONG_TRIP * len(self.value)

    def _set_policy(self, state: int) -> None:
        """Eq. 3.6, with theta from Eq. 3.3. While V is still 0 this is Eq. 3.8."""
        low, high = self.first[state], self.first[state + 1]
        admissible = self._look_ahead(state, self.stranded) or self._look_ahead(state, True)
        if admissible:
            entropy = self.rate_at(state) * math.log(admissible)
            self.theta[state] = softmax_at_entropy(
                self.outlook[low:high], entropy, self.theta[state], self.chance[low:high]
            )

    def _update(self, state: int) -> None:
        """Eqs. 3.6 and 3.7."""
        self._set_policy(state)
        low, high = self.first[state], self.first[state + 1]
        self.value[state] = expectation(self.outlook[low:high], self.chance[low:high])

    def _look_ahead(self, state: int, anything_goes: bool) -> int:
        """Set `outlook` for the admissible actions of a state, and count them."""
        admissible = 0
        for action in range(self.first[state], self.first[state + 1]):
            self.outlook[action] = np.inf
            if self.offered[action] and (anything_goes or self._is_admissible(action)):
                self.outlook[action] = self._outlook_of(action)
                admissible += 1
        return admissible

    @inline
    def _outlook_of(self, action: int) -> float:
        cost = self.model.cost[action] or FREE_MOVE * self.cost_unit
        return float(cost + self.value[self.model.successor[action]])

    @inline
    def _is_admissible(self, action: int) -> bool:
        """Section 2.1: no action leads back to the start. Nor does one lead into a known trap."""
        state = self.model.successor[action]
        is_trap = self.model.ending[state] == TRAP
        return not is_trap and (self.may_reenter_start or bool(state != self.start))

    @inline
    def learn(self, state: int, action: int, cost: float, next_state: int, outcome: int) -> None:
        if self.model.successor[action] != next_state or outcome == TRAP:
            self.theta[state] = np.nan  # a frozen policy would bump or fall for a whole period
        self.model.record(action, cost, next_state)
        self.model.ending[next_state] = outcome
        self.trip_steps += 1
        if outcome == ONGOING and self.trip_steps % (_LONG_TRIP * len(self.value)) == 0:
            self.stranded = not self._has_prospects(next_state)

    def _has_prospects(self, source: int) -> bool:
        """Whether admissible actions lead to a known target, or to a state that it has not met."""
        self.frontier.clear()
        self.frontier.offer(source, 0.0, NONE)
        while True:
            state = self.frontier.settle()
            if state == NONE or self.model.ending[state] != ONGOING:
                return state != NONE
            for action in range(self.first[state], self.first[state + 1]):
                if self.offered[action] and self._is_admissible(action):
                    self.frontier.offer(self.model.successor[action], 0.0, action)

    def end(self, state: int, outcome: int) -> None:
        if outcome != TIMEOUT:
            self.model.ending[state] = outcome
            # A fall means starting over, so that is what a trap is worth.
            self.value[state] = 0.0 if outcome == TARGET else self.value[self.start]
        self.trips += 1
        self.stranded = False
        if self.period > 0 and self.trips % self.period == 0:
            for action in range(self.first[self.drawn_in], self.first[self.drawn_in + 1]):
                self.drawn_chance[action] = self.chance[action]
                self.drawn_outlook[action] = self.outlook[action]
            for other in range(len(self.value) - 1, -1, -1):
                if self.visited[other] and self.model.ending[other] == ONGOING:
                    self._update(other)
                self.visited[other] = False

    def greedy(self, state: int) -> int:
        best, least = NONE, np.inf
        for action in range(self.first[state], self.first[state + 1]):
            if self.offered[action] and self._is_admissible(action):
                outlook = self._outlook_of(action)
                if outlook < least:
                    best, least = action, outlook
        return best

    def choosing(self) -> Flags:
        return np.asarray(self.model.ending == ONGOING)

    def crossings(self) -> Floats:
        """By its present policy on its own map, as far as the first state without a policy."""
        if self.start == NONE or len(self.chance) > _MAX_FORECAST:
            return np.full(len(self.chance), np.nan)
        acts = np.bincount(self.origin, self.chance, len(self.value)) > 0
        ending = np.where(self.choosing() & acts, ONGOING, TARGET).astype(np.int8)
        successor = self.model.successor
        believed = Dynamics(
            self.start, self.first, self.origin, successor, self.first_cost, self.offered, ending
        )
        return expected_traffic(believed, self.chance)

    def explain(self, before: Self, step: Step, name: Namer) -> Explanation:
        state, chance, outlook = step.state, self.chance, self.outlook
        if not self.visited[state]:  # the step ended a period
            chance, outlook = self.drawn_chance, self.drawn_outlook
        own, old = slice(*self.first[state : state + 2]), before.value[state]
        update = f"V({name(state)}) ← Σ P (C + V') = {self.drawn_value:.4g}, from {old:.4g}"
        if not before._updates_now():
            update = f"V({name(state)}) = {old:.4g}, updated every {self.period} trips"
        return before.explain_draw(step, chance[own], outlook[own], self.drawn_theta, update)
