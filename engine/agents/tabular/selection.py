"""Choosing a move from the table: ε-greedy, softmax or UCB. Equation numbers are Li et al.'s."""

import math

import numpy as np

from engine.agents.insight import Choice, Explanation
from engine.agents.parameters import choice, parameter
from engine.agents.tabular.table import QTable
from engine.compiled import NONE, Counts, inline, per_action, per_state, rarely, usually

SELECTIONS = ("epsilon-greedy", "softmax", "ucb")
EPSILON_GREEDY, SOFTMAX, UCB = range(len(SELECTIONS))

_LEAST_EXPLORATION = 1e-12  # a temperature must stay above 0


class Selection(QTable):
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

    exploration: float = 1.0  # what decay has left of epsilon, temperature or confidence
    picks: Counts = per_action()  # UCB alone counts these two
    visits: Counts = per_state()

    @inline
    def choose(self, state: int) -> int:
        if rarely(self.selection != EPSILON_GREEDY):
            return self._pick_by_weight(state)
        options, ties = self.options[state], self.ties[state]
        if ties == options or self.rng.uniform() < self.epsilon * self.exploration:  # Eq. 1
            low = self.first[state]
            if usually(options == self.first[state + 1] - low):
                return int(low + self.rng.below(options))
            return self._pick_among(state, options, -np.inf)
        if ties == 1:
            return int(self.best[state])
        return self._pick_among(state, ties, self.max_q[state])

    act = choose

    def decay_exploration(self) -> None:
        self.exploration = max(self.exploration * (1 - self.decay), _LEAST_EXPLORATION)

    def end(self, state: int, outcome: int) -> None:
        self.decay_exploration()

    @inline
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
            return math.exp((self.q[action] - peak) / (self.temperature * self.exploration))
        if self.selection == UCB:
            return 1.0 if self._upper_bound(state, action) == peak else 0.0
        epsilon = self.epsilon * self.exploration
        greedily = (1 - epsilon) / self.ties[state] if self.q[action] == peak else 0.0
        return float(epsilon / self.options[state] + greedily)

    @inline
    def peak(self, state: int) -> float:
        """The highest Q of a state, or under UCB the highest bound."""
        peak = float(self.max_q[state])
        if self.selection == UCB:
            for action in range(self.first[state], self.first[state + 1]):
                if self.usable[action]:
                    peak = max(peak, self._upper_bound(state, action))
        return peak

    def _upper_bound(self, state: int, action: int) -> float:
        if self.picks[action] == 0:
            return np.inf
        doubt = math.sqrt(math.log(self.visits[state]) / self.picks[action])
        return float(self.q[action] + self.confidence * self.exploration * doubt)

    def chances(self, state: int) -> dict[int, float]:
        """The chance that `choose` gives each offered action."""
        peak = self.peak(state)
        weights = {action: self.weight(state, action, peak) for action in self.actions(state)}
        total = sum(weights.values())
        return {action: weight / total for action, weight in weights.items()}

    def status(self) -> str:
        if self.exploration == 1:
            return ""
        first = (self.epsilon, self.temperature, self.confidence)[self.selection]
        return f"{'ετc'[self.selection]} = {first * self.exploration:.2g}"

    def explain_choice(self, state: int, action: int) -> Explanation:
        """Why it would take `action`, with the table as it stands."""
        explored = bool(self.q[action] < self.max_q[state])
        if self.selection == UCB and self.picks[action] == 0:
            explored, reason = True, "UCB tries every move once, and this one was new."
        elif self.selection == UCB:
            bound = self.peak(state)
            reason = f"It took a move with the highest bound: Q + c √(ln N / n) = {bound:.3g}."
        elif self.options[state] > 1 and self.ties[state] == self.options[state]:
            explored, reason = True, "All moves looked alike, so it picked one at random."
        elif explored:
            reason = "It passed over its best move, to try another."
        else:
            reason = "It took a move with the highest Q."
        choices = [Choice(a, chance, self.q[a]) for a, chance in self.chances(state).items()]
        return Explanation(explored, reason, choices, "Q")
