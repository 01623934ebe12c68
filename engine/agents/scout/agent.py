"""Scout: optimistic planning on a learned map, with old beliefs tested when that should pay."""

import math
from collections.abc import Sequence

import numpy as np

from engine.agents.parameters import Setting, parameter, switch
from engine.agents.scout.beliefs import ABSENT, OPEN
from engine.agents.scout.scout_display import ScoutDisplay
from engine.compiled import NONE, inline
from engine.mdp.dynamics import TARGET

_NEARBY = 64  # states; between tests it looks no further for the next
_LARGE = 1024  # states; in a larger world it takes two steps for each before it weighs doubts again


class Scout(ScoutDisplay):
    name = "scout"
    title = "Scout"
    summary = "Plans hopefully on the map it learns, and re-checks what could shorten its route."

    budget: float = parameter(
        0.02, 0, 1, "The most it spends on re-checks, as a share of its route"
    )
    suspicion: float = parameter(
        2.0, 0, 1000, "Changes that it reckons with before it has met any", logarithmic=True
    )
    headings: int = switch(True, "Whether it is told where each move points")
    swing: float = parameter(
        0.35, 0, 10, "The fall in a cost that it hopes for, in typical changes"
    )
    luck: float = parameter(0.04, 0, 1, "The chance that a change of cost is such a fall")
    optimism: float = parameter(0.5, 0, 10, "Standard errors that it takes off a noisy cost")
    hopes: float = parameter(
        0.15, 0, 100, "Tries of a move that it imagines went as well as can be"
    )
    persistence: float = parameter(1.0, 0, 100, "How fast those grow while a state eludes it")

    next_weighing: int = 0
    weighed_surprises: float = 0.0

    def takes_headings(self) -> bool:
        return bool(self.headings)

    def briefed(self) -> None:
        super().briefed()
        self.next_weighing, self.doubts.action = 0, NONE

    def tune(self, name: str, setting: Setting, states: Sequence[int] | None) -> None:
        super().tune(name, setting, states)
        self.next_weighing = 0
        if name == "headings":
            self.briefed()

    # Chance

    def note_bump(self, action: int, cost: float) -> None:
        if self.objective.has_chance:
            self.slips.note_bump(self.beliefs, action, cost)
        else:
            self.beliefs.bump(action, cost, 0.0)

    def note_move(self, action: int, made: int, cost: float, outcome: int) -> None:
        self.slips.note(
            self.beliefs, self.origin[action], 1.0 * (made == action), 1.0 * (made != action)
        )
        self.slips.wall_chance[made] = NONE
        self.map_open(made, cost, outcome)

    def rate(self, state: int) -> float:
        if not self.goes_by_slips(state):
            return self.rate_by_counts(state)
        self._look_ahead(state)
        slip, least = self.slips.chance(state) if self.is_slippery else 0.0, np.inf
        for action in range(self.first[state], self.first[state + 1]):
            q = (1 - slip) * self.if_firm[action] + slip * self.if_slipped[action]
            least = min(least, self.settle_on(action, q))
        return least

    @inline
    def _look_ahead(self, state: int) -> None:
        """A slip makes one of the two moves beside the chosen one; in a graph, any other move."""
        beliefs, firm, total, ways = self.beliefs, self.if_firm, 0.0, 0
        for action in range(self.first[state], self.first[state + 1]):
            firm[action] = self.as_mapped(action)
            if beliefs.status[action] != ABSENT:
                total, ways = total + firm[action], ways + 1
        for action in range(self.first[state], self.first[state + 1]):
            if beliefs.on_grid:
                left, right = beliefs.sides(action)
                self.if_slipped[action] = (firm[left] + firm[right]) / 2
            else:
                self.if_slipped[action] = (total - firm[action]) / (ways - 1) if ways > 1 else total

    @inline
    def imagined(self, action: int) -> tuple[float, float]:
        """While a state is unexplored, some move may lead there: likeliest one that has varied."""
        if not self.objective.has_chance:
            return 0.0, 0.0
        weight = self.hopes
        if self.objective.discount == 1:
            weight *= max(1.0, math.log(self.beliefs.now + 1) / 2)
        if self.lowest <= self.hope():
            horizons = self.round_steps * (1 - self.objective.discount)  # the age of its search
            novelty = self.tally.novelty(self.origin[action])
            weight = max(weight, self.persistence * (math.sqrt(1 + horizons) - 1) * novelty)
        return weight, self.windfall()

    @inline
    def bonus(self, action: int) -> float:
        return self.optimism * self.costs.error(action)

    @inline
    def hoped_cost(self, edge: int) -> float:
        return float(self.costs.mean[edge]) - self.bonus(edge)

    def stretch(self) -> float:
        return 1 / (1 - min(self.slips.shared(), 0.5))

    def exploring_share(self) -> float:
        return self.budget

    # Doubts

    def plan_first_test(self, start: int) -> bool:
        return self._weigh(start) and self._choose_test(start, len(self.beliefs.ending))

    def plan_next_test(self, state: int) -> bool:
        """If a slip has kept it from a test, what it paid goes towards the next that it plans."""
        doubts, credit = self.doubts, self.doubts.credit
        doubts.credit += doubts.paid_in_vain(self.beliefs) if self.is_slippery else 0.0
        found = self.navigator.estimate[state] < np.inf and self._choose_test(state, _NEARBY)
        doubts.credit = doubts.credit_left = min(doubts.credit, credit)
        return bool(found)

    def _weigh(self, start: int) -> bool:
        """Weigh its doubts, if that is due and the planned route holds nothing left to try."""
        navigator, beliefs = self.navigator, self.beliefs
        if beliefs.now < self.next_weighing or self.doubts.credit <= 0:
            return False
        for index in range(0 if self.is_slippery else navigator.chain.length):
            if beliefs.status[navigator.chain.actions[index]] != OPEN:
                return False
        doubts = self.doubts
        doubts.suspicion, doubts.swing, doubts.luck = self.suspicion, self.swing, self.luck
        doubts.weigh(beliefs, start, navigator.estimate[start])
        return True

    def _choose_test(self, state: int, reach: int) -> bool:
        now, pause = self.beliefs.now, 0.0
        if reach > _LARGE:
            pause = 2 * reach / self.navigator.chain.length
        found = self.doubts.choose(self.beliefs, self.navigator, state, reach)
        if not found and state == self.values.start:
            pause = max(pause, min(self.doubts.rest, now / 8))
        self.next_weighing = max(self.next_weighing, now + int(pause))
        return found

    def reflect(self, outcome: int) -> None:
        beliefs, route_cost = self.beliefs, self.navigator.estimate[self.values.start]
        if outcome == TARGET and route_cost < np.inf:
            self.doubts.credit += self.budget * route_cost
        surprises = beliefs.ground.surprises + beliefs.costs.surprises
        if surprises != self.weighed_surprises:
            soon = beliefs.now + len(beliefs.ending) // _LARGE
            self.next_weighing, self.weighed_surprises = min(self.next_weighing, soon), surprises

    def review_ice(self) -> None:
        """Ice that it has kept off for half its life may have melted."""
        for state in range(len(self.is_odd)):
            if 2 * self.beliefs.met_at[state] < self.beliefs.now:
                self.slips.thaw(state)
