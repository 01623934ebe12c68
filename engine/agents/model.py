"""What an agent remembers of the world: what each move did, and which moves lead to a state."""

from engine.agents.insight import Namer, Step
from engine.compiled import NONE, Codes, Floats, Ints, Memory, inline, per_action, per_state


class Model(Memory):
    """What each move did when it was last tried, and what was last met in each state."""

    successor: Ints = per_action(NONE)
    cost: Floats = per_action()
    ending: Codes = per_state(NONE)

    @inline
    def knows(self, action: int) -> bool:
        return bool(self.successor[action] != NONE)

    @inline
    def record(self, action: int, cost: float, successor: int) -> None:
        self.successor[action], self.cost[action] = successor, cost

    def describe_news(self, step: Step, name: Namer) -> list[str]:
        """What a step has to teach the model, which has not yet recorded it."""
        action, there, lines = step.action, name(step.next_state), []
        cost = max(step.cost, 0.0)  # as a map of routes holds it
        result = "bumps" if step.next_state == step.state else f"leads to {there}"
        if not self.knows(action):
            lines.append(f"New in its map: this move {result}, for {cost:g}.")
        elif self.successor[action] != step.next_state:
            lines.append(f"Its map was wrong: this move now {result}.")
        elif self.cost[action] != cost:
            lines.append(f"It now costs {cost:g}, not {self.cost[action]:g}.")
        if self.ending[step.next_state] not in (NONE, step.outcome):
            lines.append(f"{there} is not what it was.")
        return lines or ["Nothing new: its map was right."]


class Predecessors(Memory):
    """For each state, a linked list of the actions that lead there, the newest first."""

    first: Ints = per_state(NONE, holds_actions=True)
    next: Ints = per_action(NONE, holds_actions=True)

    def move(self, action: int, old: int, new: int) -> None:
        """Take an action from the list of `old` to the front of that of `new`. Each may be NONE."""
        if old != NONE and self.first[old] == action:
            self.first[old] = self.next[action]
        elif old != NONE:
            before = self.first[old]
            while self.next[before] != action:
                before = self.next[before]
            self.next[before] = self.next[action]
        if new != NONE:
            self.next[action], self.first[new] = self.first[new], action
