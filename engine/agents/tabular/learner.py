"""What all agents with a table of action values share: the table, and ways to choose from it."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar, Self

import numpy as np

from engine.agents.agent import FREE_MOVE, Agent
from engine.agents.insight import Arrows, Choice, Explanation, Heat, Namer, Step, overlay
from engine.agents.parameters import Setting, choice, parameter
from engine.compiled import NONE, Counts, Flags, Floats, Ints, inline, per_action, per_state
from engine.mdp.dynamics import ONGOING, TARGET, TRAP

SELECTIONS = ("epsilon-greedy", "softmax", "ucb")
EPSILON_GREEDY, SOFTMAX, UCB = range(len(SELECTIONS))
REWARDS = ("goal", "cost")
GOAL, COST = range(len(REWARDS))

_LEAST_CURIOSITY = 1e-12  # a temperature must stay above 0


class Learner(Agent):
    """A subclass supplies `learn` and `describe_update`. Equation numbers are Li et al.'s.

    Costs are counted in typical moves, so that one setting suits worlds of any scale.
    """

    defaults: ClassVar[Mapping[str, Setting]] = {}  # a subclass's own, for inherited parameters

    alpha: float = parameter(0.01, 0, 1, "Learning rate", logarithmic=True)
    gamma: float = parameter(0.9, 0.01, 1, "Discount for a move of typical cost")
    reward: int = choice(REWARDS, "goal: +1 at a target, −1 in a trap; cost: minus each cost")
    optimism: float = parameter(0.0, 0, 100, "The Q that a move starts with", logarithmic=True)
    selection: int = choice(SELECTIONS, "How it picks a move")
    epsilon: float = parameter(
        0.1, 0, 1, "Chance of a random move", only_if=("selection", "epsilon-greedy")
    )
    temperature: float = parameter(
        0.001, 1e-9, 1000, "Softmax temperature", logarithmic=True, only_if=("selection", "softmax")
    )
    confidence: float = parameter(
        1.0, 0, 1000, "Weight of the UCB bonus", logarithmic=True, only_if=("selection", "ucb")
    )
    decay: float = parameter(
        0.0, 0, 1, "Share of its exploration lost after each episode", logarithmic=True
    )

    q: Floats = per_action()
    valued: Flags = per_action(False)  # it has been given its first Q
    confirmed: Flags = per_action(False)  # an update has come to that same Q
    usable: Flags = per_action(False)
    curiosity: float = 1.0  # what decay has left of epsilon, temperature or confidence
    dearest: float = 1.0  # of the moves that it has been charged for
    picks: Counts = per_action()  # UCB alone counts these two
    visits: Counts = per_state()
    # Kept by `rank`, so that most steps never scan a state's actions.
    options: Ints = per_state()
    top: Floats = per_state()
    ties: Ints = per_state()
    best: Ints = per_state(NONE, holds_actions=True)

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name, value in vars(cls).get("defaults", {}).items():
            declared = getattr(cls, name)
            setattr(cls, name, replace(declared, default=declared.checked(value)))

    def notice(self, state: int) -> None:
        for action in range(self.first[state], self.first[state + 1]):
            self.usable[action] = self.offered[action]
            if not self.valued[action]:
                self.q[action], self.valued[action] = self.optimism, True
        self.rank(state)

    @inline
    def act(self, state: int) -> int:
        return self.choose(state)

    def end(self, state: int, outcome: int) -> None:
        self.cool()

    @inline
    def greedy(self, state: int) -> int:
        return int(self.best[state])  # Eq. 2

    # Rewards

    @inline
    def discount_for(self, cost: float) -> float:
        """gamma ** cost equals the paper on unit costs, and favours cheap routes."""
        return self.gamma if cost == self.cost_unit else float(self.gamma ** self.length_of(cost))

    @inline
    def reward_for(self, cost: float, outcome: int) -> float:
        if self.reward == COST:
            return -self._charge(cost, outcome)
        if outcome == ONGOING:
            return 0.0
        return self.discount_for(cost) / self.gamma if outcome == TARGET else -1.0

    @inline
    def backed_up(self, cost: float, outcome: int, value_after: float) -> float:
        """The reward for a move, plus the discounted value of what follows it."""
        if outcome != ONGOING:
            return self.reward_for(cost, outcome)
        ahead = self.discount_for(cost) * value_after
        return ahead - self._charge(cost, outcome) if self.reward == COST else ahead

    @inline
    def length_of(self, cost: float) -> float:
        return cost / self.cost_unit if cost > 0 else FREE_MOVE

    def _charge(self, cost: float, outcome: int) -> float:
        """A move's cost. A fall adds more than any route could, or giving up would pay."""
        length = self.length_of(cost)
        self.dearest = max(self.dearest, length)
        if outcome == TRAP:
            length += len(self.top) * self.dearest
        if self.gamma == 1 or length == 1:
            return length
        # Discounted as it is paid: the return then depends on a route's total cost alone.
        return float(1 - self.gamma**length) / (1 - self.gamma)

    # The table

    @inline
    def nudge(self, state: int, action: int, goal: float) -> None:
        """Move Q a share alpha of the way to `goal`."""
        self.set_q(state, action, self.q[action] + self.alpha * (goal - self.q[action]))

    @inline
    def set_q(self, state: int, action: int, value: float) -> None:
        old = self.q[action]
        if self.optimism != 0 and value == self.optimism:  # a 0 is what no reward has reached
            self.confirmed[action] = True
        if value != old:
            self.q[action] = value
            if value > old and self.ties[state] == 1 and action == self.best[state]:
                self.top[state] = value
            else:
                self.rank(state)

    def rank(self, state: int) -> None:
        options, top, ties, best = 0, -np.inf, 0, NONE
        for action in range(self.first[state], self.first[state + 1]):
            if self.usable[action]:
                options += 1
                if self.q[action] > top:
                    top, ties, best = self.q[action], 0, action
                ties += int(self.q[action] == top)
        self.options[state], self.ties[state], self.best[state] = options, ties, best
        self.top[state] = top if options else 0.0

    # Choosing

    @inline
    def choose(self, state: int) -> int:
        if self.selection != EPSILON_GREEDY:
            return self._pick_by_weight(state)
        options, ties = self.options[state], self.ties[state]
        if ties == options or self.rng.uniform() < self.epsilon * self.curiosity:  # Eq. 1
            low = self.first[state]
            if options == self.first[state + 1] - low:
                return int(low + self.rng.below(options))
            return self._pick_among(state, options, -np.inf)
        return (
            int(self.best[state]) if ties == 1 else self._pick_among(state, ties, self.top[state])
        )

    @inline
    def cool(self) -> None:
        """Decay, once an episode."""
        self.curiosity = max(self.curiosity * (1 - self.decay), _LEAST_CURIOSITY)

    def _pick_among(self, state: int, count: int, at_least: float) -> int:
        """At random, one of the `count` usable actions that are worth `at_least`."""
        skip, action = self.rng.below(count), int(self.first[state]) - 1
        while skip >= 0:
            action += 1
            skip -= int(self.usable[action] and self.q[action] >= at_least)
        return action

    def _pick_by_weight(self, state: int) -> int:
        picked, total, peak = NONE, 0.0, self.peak(state)
        for action in range(self.first[state], self.first[state + 1]):
            weight = self.weight(state, action, peak)
            total += weight
            if self.rng.uniform() * total < weight:
                picked = action
        if self.selection == UCB:
            self.visits[state] += 1
            self.picks[picked] += 1
        return picked

    @inline
    def weight(self, state: int, action: int, peak: float) -> float:
        """In proportion to the chance that `choose` gives an action. Pass the state's `peak`."""
        if not self.usable[action]:
            return 0.0
        if self.selection == SOFTMAX:  # Eq. 3, scaled so that it cannot overflow
            return math.exp((self.q[action] - peak) / (self.temperature * self.curiosity))
        if self.selection == UCB:
            return 1.0 if self._upper_bound(state, action) == peak else 0.0
        epsilon = self.epsilon * self.curiosity
        greedily = (1 - epsilon) / self.ties[state] if self.q[action] == peak else 0.0
        return float(epsilon / self.options[state] + greedily)

    @inline
    def peak(self, state: int) -> float:
        """The highest Q of a state, or under UCB the highest bound."""
        peak = float(self.top[state])
        if self.selection == UCB:
            for action in range(self.first[state], self.first[state + 1]):
                if self.usable[action]:
                    peak = max(peak, self._upper_bound(state, action))
        return peak

    def _upper_bound(self, state: int, action: int) -> float:
        if self.picks[action] == 0:
            return np.inf
        doubt = math.sqrt(math.log(self.visits[state]) / self.picks[action])
        return float(self.q[action] + self.confidence * self.curiosity * doubt)

    def chances(self, state: int) -> dict[int, float]:
        """The chance that `choose` gives each offered action."""
        peak = self.peak(state)
        weights = {action: self.weight(state, action, peak) for action in self.actions(state)}
        total = sum(weights.values())
        return {action: weight / total for action, weight in weights.items()}

    # Showing its mind

    def status(self) -> str:
        if self.curiosity == 1:
            return ""
        symbol, first = (("ε", self.epsilon), ("τ", self.temperature), ("c", self.confidence))[
            self.selection
        ]
        return f"{symbol} = {first * self.curiosity:.2g}"

    def learned(self) -> Flags:
        """The states whose highest Q comes from experience, even if it equals the first Q."""
        learned = (self.options > 0) & (self.top != self.optimism)
        learned[self.origin[self.confirmed & self.usable & (self.q == self.optimism)]] = True
        return np.asarray(learned)

    @overlay("Values", "maze", "graph")
    def values(self) -> Heat:
        learned = self.learned()
        values = np.where(learned, self.top, np.nan)
        return Heat("max Q", values, logarithmic=bool((values[learned] > 0).all()))

    @overlay("Policy", "maze", "graph")
    def policy(self) -> Arrows:
        decided = (self.ties < self.options) | self.learned()
        best = self.usable & (self.q == self.top[self.origin]) & decided[self.origin]
        return Arrows("best moves", best.astype(np.float64))

    def explain(self, before: Self, step: Step, name: Namer) -> Explanation:
        state = step.state
        explored = bool(before.q[step.action] < before.top[state])
        if before.selection == UCB and before.picks[step.action] == 0:
            explored, reason = True, "UCB tries every move once, and this one was new."
        elif before.selection == UCB:
            bound = before.peak(state)
            reason = f"It took a move with the highest bound: Q + c √(ln N / n) = {bound:.3g}."
        elif before.options[state] > 1 and before.ties[state] == before.options[state]:
            explored, reason = True, "All moves looked alike, so it picked one at random."
        elif explored:
            reason = "It passed over its best move, to try another."
        else:
            reason = "It took a move with the highest Q."
        choices = [Choice(a, chance, before.q[a]) for a, chance in before.chances(state).items()]
        return Explanation(explored, reason, choices, "Q", self.describe_update(before, step))

    def describe_update(self, before: Self, step: Step) -> list[str]:
        return []

    def seeing(self, state: int, later: Self) -> Self:
        """This copy from before a step, as it was on arriving in `state` and before it learned."""
        own = slice(*self.first[state : state + 2])
        if np.array_equal(self.offered[own], later.offered[own]):
            return self
        twin = self.copy()
        twin.offered[own] = later.offered[own]
        twin.notice(state)
        return twin

    def describe_nudge(
        self, ahead: str, old: float, cost: float, outcome: int, value_after: float
    ) -> list[str]:
        """A `nudge` in real numbers. `ahead` is how the rule writes `value_after`."""
        goal = f"{self.reward_for(cost, outcome):.3g}"
        if outcome == ONGOING:
            goal += f" + {self.discount_for(cost):.3g} × {term(value_after)}"
        new = old + self.alpha * (self.backed_up(cost, outcome, value_after) - old)
        return [
            f"Q ← Q + α (r + γ {ahead} − Q)",
            f"= {old:.3g} + {self.alpha:g} × ({goal} − {term(old)})",
            f"= {new:.3g}",
        ]


def term(number: float) -> str:
    """A number that follows an operator."""
    return f"({number:.3g})" if number < 0 else f"{number:.3g}"
