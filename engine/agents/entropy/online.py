"""Optimal exploration at a fixed entropy, learned online (Achbany et al. 2005, section 6)."""

import math
from typing import Self

import numpy as np

from engine.agents.agent import FREE_MOVE, Told
from engine.agents.counts import CountModel
from engine.agents.entropy.logit import LogitAgent
from engine.agents.insight import Explanation, Namer, Step
from engine.agents.model import Model
from engine.agents.parameters import parameter
from engine.compiled import NONE, Flags, Floats, Ints, inline, per_action, per_state
from engine.mdp.dynamics import ONGOING, TARGET, TIMEOUT, TRAP, Dynamics, frozen
from engine.mdp.evaluation import expected_traffic
from engine.mdp.frontier import Frontier
from engine.planning.theta import expectation, softmax_at_entropy
from engine.worlds.world import World

_LONG_TRIP = 4  # steps for each state of the world
_FREE_SHARE = 1e-3  # of V, for a move that pays 0: or a free loop would keep any error for ever
_MAX_FORECAST = 4096  # actions: the traffic of a larger world takes longer than a frame


class EntropyAgent(LogitAgent):
    name = "entropy"
    title = "Entropy"
    summary = "The cheapest policy at a fixed entropy, learned on the way (Achbany et al. 2005)."
    told = Told.HEADINGS | Told.FIRST_COSTS

    period: int = parameter(
        0, 0, 10_000, "Trips between updates; 0 updates on each visit", logarithmic=True
    )
    memory: int = parameter(
        1000,
        1,
        1_000_000,
        "Under chance, older tries of a move than this many fade",
        logarithmic=True,
    )

    model: Model  # until it has tried a move in a sure world, what it was told of it
    counts: CountModel  # what moves have done while the world was not sure
    is_told: bool = True  # anything of a move that it has not tried
    starts: Ints = frozen(np.empty(0, np.int32))  # which give a lost trip its worth
    start_chance: Floats = frozen(np.empty(0))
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

    def restate(self, world: World) -> None:
        if world.is_sure and self.objective.is_stated:  # and so no cost is below 0 any more
            self.counts = CountModel(world.states, world.actions)
            self.value, self.model.cost = self.value.clip(0), self.model.cost.clip(0)
            self.theta.fill(np.nan)
        super().restate(world)
        self.is_told = Told.HEADINGS in self.told
        if not world.is_sure:
            self.counts.make_room(world)
            self.counts.memory = float(self.memory if world.has_chance else 1)
            self.starts = world.chance_dynamics.starts
            self.start_chance = world.chance_dynamics.start_chance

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
        if self.objective.is_stated:
            return self._look_ahead_by_counts(state)
        admissible = 0
        for action in range(self.first[state], self.first[state + 1]):
            self.outlook[action] = np.inf
            if self.offered[action] and (anything_goes or self._is_admissible(action)):
                self.outlook[action] = self._outlook_of(action)
                admissible += 1
        return admissible

    def _look_ahead_by_counts(self, state: int) -> int:
        """Every action is admissible. One with fewer than √N of its state's N tries may have been
        unlucky, and Eq. 3.6 would never draw it again: so only a part of its lag is believed.
        """
        admissible, best, total = 0, np.inf, 0.0
        for action in range(self.first[state], self.first[state + 1]):
            self.outlook[action] = self._expected(action) if self.offered[action] else np.inf
            best, total = min(best, self.outlook[action]), total + self.counts.tries[action]
        for action in range(self.first[state], self.first[state + 1]):
            admissible += int(self.offered[action])
            tries = max(self.counts.tries[action], 1.0)
            if self.offered[action] and self.outlook[action] == np.inf:
                self.outlook[action] = min(best, 0.0)  # hopeful, as Eq. 3.8 is
            elif self.offered[action] and self.objective.has_chance and tries * tries < total:
                self.outlook[action] = best + (self.outlook[action] - best) * tries * tries / total
        return admissible

    def _expected(self, action: int) -> float:
        """C + discount Σ p V(k'), by its counts, or else as it was told; infinite if it was not."""
        counts, total = self.counts, 0.0
        branch = counts.first_out[action]
        if branch == NONE:
            told = self._backed_up(self.model.cost[action], self.model.successor[action])
            return told if self.is_told else np.inf
        while branch != NONE:
            outlook = self._backed_up(counts.cost[branch], counts.successor[branch])
            total, branch = total + counts.chance(branch) * outlook, counts.next_out[branch]
        return total

    def _backed_up(self, cost: float, state: int) -> float:
        is_lost = self.counts.ending[state] == TRAP and math.isnan(self.counts.worth[state])
        ahead = self._start_value() if is_lost else float(self.value[state])
        if cost == 0 and not self.objective.states_rewards:
            cost = FREE_MOVE * self.cost_unit
        elif cost == 0 and self.objective.discount == 1:
            cost = _FREE_SHARE * (abs(ahead) + FREE_MOVE * self.cost_unit)
        return cost + self.objective.discount * ahead

    def _start_value(self) -> float:
        if not self.objective.is_stated:
            return float(self.value[self.start])
        value = 0.0
        for index in range(len(self.starts)):
            value += self.start_chance[index] * self.value[self.starts[index]]
        return value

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
        self.model.ending[next_state] = outcome
        self.trip_steps += 1
        if self.objective.is_stated:
            self._count(state, action, cost, next_state, outcome)
            return
        if self.model.successor[action] != next_state or outcome == TRAP:
            self.theta[state] = np.nan  # a frozen policy would bump or fall for a whole period
        self.model.record(action, cost, next_state)
        if outcome == ONGOING and self.trip_steps % (_LONG_TRIP * len(self.value)) == 0:
            self.stranded = not self._has_prospects(next_state)

    def _count(self, state: int, action: int, cost: float, next_state: int, outcome: int) -> None:
        known, cost = self.counts.branches, self.objective.move_cost(cost, outcome)
        self.counts.record(action, cost, next_state, outcome, self.objective.worth)
        if self.counts.branches > known:
            self.theta[state] = np.nan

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
            self.value[state] = 0.0 if outcome == TARGET else self._start_value()
            if self.objective.is_stated and not self.objective.loses_trip:
                self.value[state] = 0.0 - self.objective.worth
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
        best, least, is_stated = NONE, np.inf, self.objective.is_stated
        for action in range(self.first[state], self.first[state + 1]):
            if self.offered[action] and (is_stated or self._is_admissible(action)):
                outlook = self._expected(action) if is_stated else self._outlook_of(action)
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
        counts, met = self.counts, slice(self.counts.branches)
        untried = np.flatnonzero(counts.tries == 0)
        action = np.concatenate([counts.action[met], untried], dtype=np.int32)
        successor = np.append(counts.successor[met], self.model.successor[untried])
        odds = np.append(
            counts.count[met] / counts.tries[counts.action[met]], np.ones(len(untried))
        )
        order = np.argsort(action, kind="stable")
        action, first = action[order], np.searchsorted(action[order], self.first).astype(np.int32)
        moves = self.origin[action], successor[order], self.first_cost[action], self.offered[action]
        believed = Dynamics(self.start, first, *moves, ending)
        crossings = expected_traffic(believed, self.chance[action] * odds[order])
        return np.bincount(action, crossings, len(self.chance)).astype(np.float64)

    def explain(self, before: Self, step: Step, name: Namer) -> Explanation:
        state, chance, outlook = step.state, self.chance, self.outlook
        if not self.visited[state]:  # the step ended a period
            chance, outlook = self.drawn_chance, self.drawn_outlook
        own, old = slice(*self.first[state : state + 2]), before.value[state]
        rule = self.rule(self.objective.discount)
        update = f"V({name(state)}) ← {rule} = {self.drawn_value:.4g}, from {old:.4g}"
        if not before._updates_now():
            update = f"V({name(state)}) = {old:.4g}, updated every {self.period} trips"
        return before.explain_draw(step, chance[own], outlook[own], self.drawn_theta, update)
