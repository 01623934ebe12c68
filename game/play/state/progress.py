"""The player's stars. Each finished attempt is a file of its own, whose name holds its result.

No file is ever rewritten, so neither a crash nor a second window can lose one, and one that is
damaged costs nothing.
"""

import datetime
import os
import re
import secrets
import time
from collections import defaultdict
from contextlib import suppress

from engine.doors.play import Attempt, Level, Result, names_a_level, save_attempt
from engine.doors.window import made_folder
from game.state.storage import attempts_folder

_NAME = re.compile(r"(\S+) \d{20} ([0-3]) stars (-?\d+\.\d+|inf|nan) \w+\.toml")


class Progress:
    def __init__(self) -> None:
        self._results: dict[str, list[Result]] = {}
        self._unkept: list[tuple[str, Result]] = []  # that could not be written
        self.read()

    def read(self) -> None:
        """Another window may have added some."""
        names = []
        with suppress(OSError):
            names = sorted(os.listdir(attempts_folder()))  # noqa: PTH208 (names are enough)
        self._results = defaultdict(list)
        for match in filter(None, map(_NAME.fullmatch, names)):
            self._results[match[1]].append(Result(float(match[3]), int(match[2])))
        for key, result in self._unkept:
            self._results[key].append(result)

    def keep(self, attempt: Attempt, result: Result) -> None:
        """If that fails it raises, and the result still counts until the window closes."""
        key = _key(attempt.level)
        name = f"{key} {time.time_ns():020} {result.stars} stars {result.score:.2f}"
        self._unkept.append((key, result))
        try:
            save_attempt(attempt, made_folder(attempts_folder()) / f"{name} {_token()}.toml")
            self._unkept.pop()
        finally:
            self.read()

    def tries(self, level: Level) -> int:
        return len(self._results[_key(level)])

    def best(self, level: Level) -> Result | None:
        if level.name.startswith("daily:"):
            return self.of_day(datetime.date.fromisoformat(level.name.partition(":")[2]))
        sign = 1 if level.aim == "most" else -1
        earned = (result for result in self._results[_key(level)] if result.stars)
        return max(earned, key=lambda each: (each.stars, sign * each.score), default=None)

    def stars(self, level: Level) -> int:
        return best.stars if (best := self.best(level)) else 0

    def of_day(self, day: datetime.date) -> Result | None:
        """The first finish: after it, the review has given the maze away."""
        return next(iter(self._results[f"daily-{day}"]), None)

    def streak(self, today: datetime.date) -> int:
        """Days in a row with a star. Today may be yet to come."""
        a_day, days = datetime.timedelta(1), 0
        day = today if self.of_day(today) else today - a_day
        while (result := self.of_day(day - days * a_day)) and result.stars:
            days += 1
        return days


def _key(level: Level) -> str:
    return level.name.replace(":", "-") if names_a_level(level.name) else f"own-{level.fingerprint}"


def _token() -> str:
    return secrets.token_hex(3)
