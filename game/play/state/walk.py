"""A go at an Explore level: the player's moves, as they are made and as they are reviewed."""

import math
import time
from collections.abc import Callable

from engine import Scenario
from engine.doors.play import LETTERS, Attempt, Expedition, Explorer, Footstep
from game.play.state.sitting import Sitting

PACE = 0.1  # seconds between the steps of a held key, or of a walk to a cell
_LAST_STEP = 0.9  # seconds for it to be seen, before the review


class Walk(Sitting):
    def __init__(self, expedition: Expedition, on_end: Callable[[Sitting], None]) -> None:
        super().__init__(expedition.level)
        self.expedition, self._on_end = expedition, on_end
        self.moved_at: list[float] = [-math.inf] * len(expedition.moves)
        self.met_at: dict[int, float] = {}  # when each cell came out of the fog
        self.surprise = ""  # what the last move showed to have changed
        self.balked = 0, -math.inf  # the last move that was not made, and when
        self.planned = ""  # moves that are still to be made
        self.trip, self.trip_shown_at = 0, math.inf  # under review

    @property
    def attempt(self) -> Attempt:
        return Attempt(self.level, self.expedition.deal, self.expedition.answer)

    @property
    def marks(self) -> tuple[float, ...]:
        return self.expedition.marks

    def scenario(self) -> Scenario:
        return self.expedition.scenario()

    @property
    def last_step(self) -> Footstep | None:
        return next(reversed(self.expedition.you.steps), None)

    @property
    def was_halted(self) -> bool:
        """Whether the last move should make the player stop and think."""
        step = self.last_step
        if step and self.met_at.get(step.met) == self.moved_at[-1]:  # it was in the fog
            world = self.expedition.memory[step.met]
            if world.toll[step.met] > 1 or self.expedition.warning(step.met):
                return True
        return bool(step and (step.event != "step" or step.slipped or self.surprise))

    def move(self, letter: str) -> None:
        """One that is sure to bump for nothing is not made, since a key is soon pressed twice."""
        self.planned = ""
        if self.expedition.is_futile(letter):
            self.balked = LETTERS.index(letter), time.monotonic()
        else:
            self._move(letter)

    def walk_to(self, cell: int) -> None:
        self._set_out(self.expedition.way_to(cell, through_fog=True))

    def walk_to_star(self) -> None:
        self._set_out(self.expedition.way_to_star())

    def tick(self) -> None:
        if self.planned and time.monotonic() >= self.moved_at[-1] + PACE:
            self._set_out(self.planned)

    def review(self, trip: int) -> None:
        self.trip, self.trip_shown_at = trip % self.trips_begun, time.monotonic()

    @property
    def trips_begun(self) -> int:
        return self.last_step.episode + 1 if self.last_step else 1

    def tally(self, score: float) -> tuple[float, str]:
        """A score as the player counts it on the way, and the word for that."""
        level, expedition = self.level, self.expedition
        if level.score.text != "wasted":
            return score, level.label
        cost = score + expedition.least_cost
        return (-cost, "earned") if expedition.you.world.states_rewards else (cost, "spent")

    def lost_on(self, explorer: Explorer, trip: int) -> float:
        return math.fsum(step.regret for step in explorer.trip(trip))

    def conclude(self, delay: float = 0) -> None:
        you = self.expedition.you
        self.end(you.score, delay)
        scored = range(min(self.level.after, self.trips_begun - 1), self.trips_begun)
        self.trip = max(scored, key=lambda trip: self.lost_on(you, trip))
        self.trip_shown_at = self.ended_at

    def _set_out(self, moves: str) -> None:
        if moves:
            self._move(moves[0])
        self.planned = "" if self.was_halted or self.result else moves[1:]

    def _move(self, letter: str) -> None:
        if self.result:
            return
        expedition, now = self.expedition, time.monotonic()
        known = dict(expedition.memory)
        step = expedition.move(letter)
        self.moved_at.append(now)
        self.met_at |= dict.fromkeys(expedition.memory.keys() - known.keys(), now)
        cell, self.surprise = step.met, ""
        if (was := known.get(cell)) and was is not (world := expedition.memory[cell]):
            if cell in was.targets and cell not in world.targets:
                self.surprise = "Gone!"
            elif (was.surface[cell], was.toll[cell]) != (world.surface[cell], world.toll[cell]):
                self.surprise = "That is new!"
        if expedition.you.is_over:
            self.conclude(_LAST_STEP)
            self._on_end(self)
