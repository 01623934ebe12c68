"""An agent to copy and change. Race it with: wanderlab run maze:1-20 --agent my_agent.py"""

import random
from collections import Counter, defaultdict

from engine import parameter


class MyAgent:
    """Q-learning on costs: it takes the move that it expects to be cheapest."""

    # Each of these is a slider in the window, and a setting: my_agent.py:epsilon=0.2
    alpha = parameter(0.02, 0, 1, "The least learning rate")
    epsilon = parameter(0.1, 0, 1, "Chance of a random move")

    def __init__(self) -> None:
        # to_go[state][action] is the cost that it expects. A reward is a negative cost.
        self.to_go: dict[int, dict[int, float]] = defaultdict(dict)
        self.tries: Counter[tuple[int, int]] = Counter()
        self.start: int | None = None

    def act(self, state: int, actions: list[int]) -> int:
        """Return one of `actions`. This is the only method that an agent must have."""
        self.to_go[state] = {action: self.to_go[state].get(action, 0) for action in actions}
        random.shuffle(actions)  # to break ties; the lab seeds `random` and `numpy.random` for you
        return actions[0] if random.random() < self.epsilon else self.greedy(state, actions)

    def learn(
        self,
        state: int,
        action: int,
        cost: float,
        next_state: int,
        outcome: str,
        *,  # the rest are optional: it is given those that it names
        discount: float,
        loses_trip: bool,
    ) -> None:
        """Called after each move. `outcome` is "target", "trap", or "" if the episode goes on."""
        if self.start is None:
            self.start = state
        ahead = 0 if outcome else self.value(next_state)  # `cost` holds what an ending is worth
        if loses_trip:  # but this trap has no stated worth: the trip must be made again
            ahead = self.value(self.start)
        self.tries[state, action] += 1
        rate = max(self.alpha, 30 / (29 + self.tries[state, action]))  # so that luck averages out
        self.to_go[state][action] += rate * (cost + discount * ahead - self.to_go[state][action])

    def end(self, outcome: str) -> None:
        """Called after each episode."""
        self.start = None

    def greedy(self, state: int, actions: list[int]) -> int:
        """The move without exploring. It gives the Policy overlay and the greedy_cost column."""
        return min(actions, key=lambda action: self.to_go[state].get(action, 0))

    def value(self, state: int) -> float:
        """A number for the Values overlay."""
        return min(self.to_go[state].values(), default=0)

    def explain(self, state: int, action: int) -> str:
        """Text for the inspector, after a move."""
        return f"It now expects that move to cost {self.to_go[state][action]:.3g} in all."
