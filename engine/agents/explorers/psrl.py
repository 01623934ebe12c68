"""Posterior sampling (Strens 2000; Osband, Russo and Van Roy 2013, Algorithm PSRL)."""

import math

import numpy as np

from engine.agents.explorers.display import ShownExplorer
from engine.agents.insight import ActionHeat, Arrows, Namer, overlay
from engine.agents.model import Predecessors
from engine.agents.parameters import parameter
from engine.compiled import NONE, Floats, Ints, Rng, inline, kernel, per_action
from engine.worlds.world import World

_WORTH_SHOWING = 0.01  # the chance of a leap


class Psrl(ShownExplorer):
    """It draws a world from its posterior, and acts as is best in that one.

    A move's chances are Dirichlet: its counts, and `prior` imagined tries. Those *leap* to one
    state drawn at random, for a random reward, so a draw takes no longer in a world of many states.
    """

    name = "psrl"
    title = "Posterior sampling"
    summary = "Draws one world that fits its counts, and does what is best there."
    value_label = "value in the drawn world"
    with_costs = {"prior": 1e-4, "period": 20}  # noqa: RUF012
    with_rewards = {"prior": 0.3, "period": 100}  # noqa: RUF012

    prior: float = parameter(
        1e-6, 1e-6, 100, "How many tries its prior counts as", logarithmic=True, adapts=True
    )
    period: int = parameter(
        1000, 1, 100_000, "The most steps between draws", logarithmic=True, adapts=True
    )

    # The drawn world.
    chance: Floats = np.empty(0)  # of each branch
    reward: Floats = per_action()
    leap_chance: Floats = per_action(1)
    leap_to: Ints = per_action(NONE)  # NONE for a state that it has never met
    leaps: Predecessors
    drawn_at: Floats = per_action(-1)  # the move's tries by then
    age: int = 0  # in steps

    def make_room(self, world: World) -> None:
        super().make_room(world)
        used = self.chance[: self.counts.branches]
        self.chance = np.pad(used, (0, len(self.counts.count) - len(used)))

    def notice(self, state: int) -> None:
        self.look_around(state)
        for action in range(self.first[state], self.first[state + 1]):
            if self.drawn_at[action] < 0:
                self.draw_move(action)

    def begin(self, state: int) -> None:
        self.draw_world()
        self.set_out(state)

    def learn(self, state: int, action: int, cost: float, next_state: int, outcome: int) -> None:
        """A false hope could keep it in one place, so a move is redrawn when its count doubles.

        That, and the limit on a draw's age, are after Ouyang et al. (2017).
        """
        tries, branches = self.counts.tries[action], self.counts.branches
        self.count(action, cost, next_state, outcome)
        is_news = self.counts.branches > branches or self.counts.tries[action] == 1
        self.age += 1
        if self.age >= self.period:
            self.draw_world()
        elif is_news or tries + 1 >= 2 * self.drawn_at[action]:
            self.draw_move(action)
        self.replan(next_state)

    def draw_world(self) -> None:
        self.age, self.is_outdated = 0, True
        for index in range(self.visited.count):
            state = self.visited.members[index]
            for action in range(self.first[state], self.first[state + 1]):
                self.draw_move(action)

    def draw_move(self, action: int) -> None:
        counts, rng, tries = self.counts, self.rng, self.counts.tries[action]
        leap = gamma_variate(rng, self.prior)
        total, branch = leap, counts.first_out[action]
        while branch != NONE:
            self.chance[branch] = gamma_variate(rng, counts.count[branch])
            total += self.chance[branch]
            branch = counts.next_out[branch]
        leap, branch = leap / total if total > 0 else 1.0, counts.first_out[action]
        while total > 0 and branch != NONE:
            self.chance[branch] /= total
            branch = counts.next_out[branch]

        reward = self.mean_reward(action)
        if counts.variance[action] > 0:
            reward += math.sqrt(counts.variance[action] / max(tries, 1.0)) * rng.normal()
        imagined = self.largest_reward - rng.uniform() * self.reward_scale()
        self.reward[action] = (1 - leap) * reward + leap * imagined

        landing = rng.below(len(self.value))
        landing = landing if self.visited.holds[landing] else NONE
        self.leaps.move(action, self.leap_to[action], landing)
        self.leap_chance[action], self.leap_to[action], self.drawn_at[action] = leap, landing, tries

    @inline
    def estimate(self, action: int) -> float:
        return min(self.uncapped(action), self.optimism)

    @inline
    def uncapped(self, action: int) -> float:
        return float(self.reward[action] + self.gamma * self.drawn_next_value(action))

    @inline
    def drawn_next_value(self, action: int) -> float:
        landing = self.leap_to[action]
        leap = self.leap_chance[action] * (self.unmet() if landing == NONE else self.value[landing])
        return float(leap + self.counts.weighted(action, self.chance, self.value))

    @inline
    def unmet(self) -> float:
        """The value of a state that it has never met. Undiscounted, no reward comes for ever."""
        return self.optimism if self.objective.discount < 1 else self.largest_reward

    @inline
    def queue_predecessors(self, state: int) -> None:
        self.queue_counted_predecessors(state)
        action = self.leaps.first[state]
        while action != NONE:
            self.queue.add(self.origin[action])
            action = self.leaps.next[action]

    def is_curious_about(self, action: int) -> bool:
        """Whether it is untried, or its counts alone would favour another move."""
        tries = self.counts.tries
        tried = (each for each in self.actions(self.origin[action]) if tries[each])
        plain = {a: self.mean_reward(a) + self.gamma * self.mean_next_value(a) for a in tried}
        return action not in plain or max(plain.values()) > plain[action] + 1e-3 * self.cost_unit

    def curiosity(self, action: int, name: Namer) -> str:
        leap, landing = self.leap_chance[action], self.leap_to[action]
        if leap < _WORTH_SHOWING:
            return "is the best in the world that it drew, though not by its counts"
        there = "somewhere new" if landing == NONE else f"to {name(landing)}"
        return f"leads {there} with chance {leap:.0%}, in the world that it drew"

    def working(self, action: int) -> list[str]:
        next_value = self.discounted(self.drawn_next_value(action))
        return [
            "Q = r + γ Σ p V', with r and p as drawn",
            f"= {self.reward[action]:.3g} + {next_value}",
        ]

    @overlay("Drawn world")
    def drawn_leaps(self) -> Arrows:
        is_shown = self.open_moves() & (self.leap_chance >= _WORTH_SHOWING)
        return Arrows("drawn chance of a result never seen", self.leap_chance * is_shown)

    @overlay("Uncertainty")
    def uncertainty(self) -> ActionHeat:
        """The standard deviation of r + γ V' under the posterior, were V' fixed."""
        counts, met = self.counts, slice(self.counts.branches)
        weight = counts.tries + self.prior
        ahead = self.gamma * self.value[counts.successor[met]]
        anywhere = self.gamma * np.where(self.visited.holds, self.value, self.unmet())
        mean, square = (
            np.bincount(counts.action[met], counts.count[met] * ahead**power, len(weight)) / weight
            + self.prior / weight * np.mean(anywhere**power)
            for power in (1, 2)
        )
        variance = np.maximum(square - mean**2, 0) / (weight + 1)
        variance += counts.variance / np.maximum(counts.tries, 1)
        return self.neutral_heat("uncertainty", np.sqrt(variance))


@kernel
def gamma_variate(rng: Rng, shape: float) -> float:
    """Marsaglia and Tsang (2000). Such numbers, divided by their sum, are a Dirichlet draw."""
    if shape <= 0:
        return 0.0
    boost = 1.0
    if shape < 1:
        boost, shape = rng.uniform() ** (1 / shape), shape + 1
    d = shape - 1 / 3
    c = 1 / math.sqrt(9 * d)
    while True:
        x, u = rng.normal(), 1 - rng.uniform()
        root = 1 + c * x
        v, square = root * root * root, x * x
        is_surely_in = u < 1 - 0.0331 * square * square
        if v > 0 and (is_surely_in or math.log(u) < square / 2 + d * (1 - v + math.log(v))):
            return boost * d * v
