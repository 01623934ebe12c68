"""Value iteration (Sutton and Barto 2018, section 4.4)."""

from typing import Self

from engine.agents.dynamic_programming.display import Display
from engine.agents.insight import Choice
from engine.compiled import inline


class ValueIteration(Display):
    name = "value-iteration"
    title = "Value iteration"
    summary = "Sets each state's value to that of its best move until none changes, and then walks."

    @inline
    def back_up(self, state: int) -> float:
        """V(s) ← the greatest Q(s, a)."""
        return self.set_value(state, self.make_greedy(state))

    def is_done(self) -> bool:
        return self.delta < self.threshold

    def describe_backup(
        self, before: Self, choices: list[Choice], place: str
    ) -> tuple[str, str, list[str]]:
        title = f"Sweep {before.sweeps + 1:,}: back up {place}"
        return (
            title,
            "The best move's Q becomes the new V.",
            [self.new_value(before, place, "max Q")],
        )
