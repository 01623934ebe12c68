"""Freespace: untried moves lead where they point, and tried ones do what they have been seen to."""

from engine.agents.parameters import parameter
from engine.agents.scout.beliefs import OPEN
from engine.agents.scout.display import Display
from engine.compiled import Counts, inline, per_action

_STRAY_BUMP = 0.15  # about the chance that an open move ends in a bump, beside a wall


class Freespace(Display):
    name = "freespace"
    title = "Freespace"
    summary = "Takes untried moves to lead where they point, counts what happens, and replans."

    prior: float = parameter(
        3.0, 0.01, 1000, "Tries that it imagines went where a move points", logarithmic=True
    )
    hopes: float = parameter(0.3, 0, 100, "Where a route will not do: that went as well as can be")
    patience: int = parameter(2, 1, 100, "Under chance, the bumps in a row that show a wall")
    trust: int = parameter(20, 1, 1000, "The same, for a move that has been open", logarithmic=True)
    memory: float = parameter(
        1000.0, 2, 1e6, "The most tries of a move that it counts", logarithmic=True
    )

    bumps_in_a_row: Counts = per_action()

    def note_bump(self, action: int, cost: float) -> None:
        bumps = self.bumps_in_a_row[action] = self.bumps_in_a_row[action] + 1
        if not self.objective.has_chance:
            self.beliefs.bump(action, cost, 0.0)
        elif bumps >= (self.trust if self.beliefs.status[action] == OPEN else self.patience):
            self.beliefs.bump(action, cost, _STRAY_BUMP**bumps)

    def note_move(self, action: int, made: int, cost: float, outcome: int) -> None:
        if made == action:
            self.bumps_in_a_row[action] = 0
            self.map_open(action, cost, outcome)

    @inline
    def imagined(self, action: int) -> tuple[float, float]:
        has_chance = self.objective.has_chance
        if self.tally.tries[action] and not has_chance:
            return 0.0, 0.0
        if self.is_odd[self.origin[action]] or not self.beliefs.has_headings:
            return self.hopes, self.windfall()
        hopes = self.hopes if self.is_off_map and has_chance else 0.0
        weight = self.prior + hopes
        return weight, (self.prior * self.as_mapped(action) + hopes * self.windfall()) / weight

    def memory_of_results(self) -> float:
        return self.memory
