"""Which level is open, and the way from one to the next."""

import datetime
import math
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from engine import InputError
from engine.doors.play import (
    Answer,
    Attempt,
    Expedition,
    Level,
    campaign,
    is_attempt,
    is_level,
    judged,
    load_attempt,
    load_level,
    walked,
    with_marks,
)
from game.play.state.hats import hat_for
from game.play.state.jobs import make_aside
from game.play.state.progress import Progress
from game.play.state.puzzle import Puzzle, showing
from game.play.state.sitting import Sitting
from game.play.state.walk import Walk
from game.state.background import BackgroundJob, BackgroundJobs
from game.state.messages import Messages
from game.state.worker import Failed
from game.ui.input import Action


class Campaign:
    def __init__(self, reply: Callable[[Action], None]) -> None:
        self.levels, self.progress, self.messages = campaign(), Progress(), Messages()
        self.jobs = BackgroundJobs(reply, self.messages.complain)
        self.sitting: Sitting | None = None  # None on the map
        self.loading: BackgroundJob | None = None
        self.loading_since = math.inf
        unplayed = (n for n, level in enumerate(self.levels) if not self.progress.stars(level))
        self.chosen = next(unplayed, 0)  # on the map

    @property
    def stars(self) -> int:
        return sum(map(self.progress.stars, self.levels))

    @property
    def hat(self) -> str:
        return hat_for(self.stars)

    def number(self, level: Level) -> int | None:
        return self.levels.index(level) + 1 if level in self.levels else None

    def following(self) -> Level | None:
        number = self.sitting and self.number(self.sitting.level)
        return self.levels[number] if number and number < len(self.levels) else None

    def open(self, name: str | Path, failed: Failed | None = None) -> None:
        """A level, or a saved attempt to look at."""

        def sit() -> Sitting:
            if is_attempt(name):
                return self._replay(load_attempt(Path(name), _levels_beside(Path(name))))
            return self._sit(with_marks(load_level(name)))

        self._load(sit, failed)

    def open_daily(self) -> None:
        self.open(f"daily:{datetime.date.today()}")

    def begin(self, level: Level) -> None:
        self._load(lambda: self._sit(level))

    def retry(self) -> None:
        """An explorer who has seen anything of this fog gets another."""
        match sitting := self.sitting:
            case Walk(expedition=last):
                deal = (last.deal + bool(last.moves)) % len(last.level.deals)
                self.sitting = Walk(Expedition(last.level, deal), self._keep)
                self.sitting.shows_hint = sitting.shows_hint
            case Puzzle():
                sitting.clear()

    def show_map(self) -> None:
        self._stop_loading()
        self.sitting = None
        self.progress.read()

    def _sit(self, level: Level) -> Sitting:
        if level.kind != "explore":
            return Puzzle(level, showing(level, Answer()), self.jobs, self._keep)
        deal = self.progress.tries(level) % len(level.deals)
        judged(Attempt(level, deal, Answer(moves="U")))  # compiles both sides before the first move
        return Walk(Expedition(level, deal), self._keep)

    def _replay(self, attempt: Attempt) -> Sitting:
        """It may be somebody else's, so it earns nothing."""
        if attempt.level.kind == "explore":
            walk = Walk(walked(attempt), self._keep)
            walk.conclude()
            return walk
        puzzle = Puzzle(attempt.level, showing(attempt.level, Answer()), self.jobs, self._keep)
        puzzle.answer, puzzle.shown = attempt.answer, showing(attempt.level, attempt.answer)
        puzzle.end(puzzle.shown.trial.score)
        return puzzle

    def _load(self, sit: Callable[[], Sitting], failed: Failed | None = None) -> None:
        def show(made: Sitting | InputError) -> None:
            if job is not self.loading:
                return
            self._stop_loading()
            if isinstance(made, InputError):
                failed(made) if failed else self.messages.complain(str(made))
                return
            self.sitting = made
            self.chosen = (self.number(made.level) or self.chosen + 1) - 1

        self.messages.dismiss()
        self.loading = job = make_aside(self.jobs, sit, show)
        self.loading_since = time.monotonic()

    def _stop_loading(self) -> None:
        self.loading, self.loading_since = None, math.inf

    def _keep(self, sitting: Sitting) -> None:
        if sitting.result:
            before, hat = self.progress.best(sitting.level), self.hat
            try:
                self.progress.keep(sitting.attempt, sitting.result)
            except InputError as error:
                self.messages.complain(f"Your stars are not being kept: {error}")
            sitting.is_record = before not in (None, self.progress.best(sitting.level))
            sitting.has_won_a_hat = self.hat != hat


def _levels_beside(attempt: Path) -> Iterator[Level]:
    for path in filter(is_level, sorted(attempt.parent.glob("*.toml"))):
        with suppress(InputError):
            yield load_level(path)
