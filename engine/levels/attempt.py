"""An attempt at a level, and its file. It holds what was done, and is replayed for its score."""

import re
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta

from engine.disk import write_text
from engine.errors import InputError
from engine.formats.scenario.file import FORMAT, parse_toml, toml_pairs
from engine.levels.expedition import Expedition
from engine.levels.level import Answer, Level
from engine.levels.trial import tried
from engine.simulation.change import checked


class Attempt(NamedTuple):
    level: Level
    deal: int  # an index
    answer: Answer


class Result(NamedTuple):
    score: float
    stars: int


class AttemptFile(Answer, frozen=True, kw_only=True):
    attempt: str  # the level's name, or that of its file
    fingerprint: str
    deal: Annotated[int, Meta(ge=1)] = 1
    format: int = FORMAT

    def at(self, level: Level) -> Attempt:
        if self.fingerprint != level.fingerprint:
            raise InputError(f"it was played by other rules than {self.attempt} has now")
        if self.deal > len(level.deals):
            raise InputError(f"the level has no deal {self.deal}")
        answer = Answer(**{key: getattr(self, key) for key in Answer.__struct_fields__})
        return Attempt(level, self.deal - 1, answer)


def read_attempt(text: str) -> AttemptFile:
    return checked(AttemptFile, parse_toml(text))


def save_attempt(attempt: Attempt, path: Path) -> None:
    level = attempt.level
    name = level.name if re.match(r"(level|daily):", level.name) else Path(level.name).name
    head = {"format": FORMAT, "attempt": name, "fingerprint": level.fingerprint}
    table = head | {"deal": attempt.deal + 1} | msgspec.to_builtins(attempt.answer)
    write_text(path, "\n".join([*toml_pairs(table), ""]))


def walked(attempt: Attempt) -> Expedition:
    if attempt.answer != Answer(moves=attempt.answer.moves):
        raise InputError("this level allows moves, and nothing else")
    expedition = Expedition(attempt.level, attempt.deal)
    for letter in "".join(attempt.answer.moves.upper().split()):
        expedition.move(letter)
    return expedition


def judged(attempt: Attempt) -> Result:
    """An attempt that breaks the level's rules raises InputError."""
    level = attempt.level
    if level.kind == "explore":
        expedition = walked(attempt)
        score, marks = expedition.you.score, expedition.marks
    else:
        score, marks = tried(level, attempt.answer).score, level.deals[0].marks
    return Result(score, level.stars(score, marks))
