"""One go at a level."""

import math
import time
from abc import ABC, abstractmethod

from engine import Scenario
from engine.doors.play import Attempt, Level, Result


class Sitting(ABC):
    def __init__(self, level: Level) -> None:
        self.level = level
        self.shows_hint = False
        self.result: Result | None = None
        self.ended_at = math.inf  # when the result is first shown
        self.is_record = False  # it is better than any before it
        self.has_won_a_hat = False

    @property
    def shows_result(self) -> bool:
        return time.monotonic() >= self.ended_at

    @property
    @abstractmethod
    def attempt(self) -> Attempt: ...

    @property
    @abstractmethod
    def marks(self) -> tuple[float, ...]: ...

    @abstractmethod
    def scenario(self) -> Scenario:
        """The run, for the lab."""

    def end(self, score: float, delay: float = 0) -> None:
        self.result = Result(score, self.level.stars(score, self.marks))
        self.ended_at = time.monotonic() + delay
