"""Play a level with no window, and see whether its marks are sound."""

from collections.abc import Iterator
from pathlib import Path

from engine.compiled import Rng
from engine.errors import InputError
from engine.levels.attempt import Attempt, judged
from engine.levels.catalog import load_level
from engine.levels.expedition import Expedition
from engine.levels.level import Answer, Level
from engine.levels.marks import random_answer
from engine.readable import number

RANDOM_PLAYS = 40
SELDOM = 0.25  # at most this share of them may earn two stars


def check_level(level: Level | str | Path, random_plays: int = RANDOM_PLAYS) -> list[str]:
    """A line for each fault. None is good news.

    Each recorded solution must earn three stars, doing nothing none, and random play seldom two.
    """
    level = level if isinstance(level, Level) else load_level(level)
    if not level.deals[0].marks:
        return ["it has no marks yet: wanderlab check --mark finds them"]
    faults = [
        f"deal {index + 1}: {fault}" if len(level.deals) > 1 else fault
        for index in range(len(level.deals))
        for fault in _faults(level, index)
    ]
    rng = Rng(0, "random play")
    lucky = sum(
        _stars_at_random(level, n % len(level.deals), rng) >= 2 for n in range(random_plays)
    )
    if lucky > SELDOM * random_plays:
        faults.append(f"random play earns two stars {lucky} times in {random_plays}")
    return faults


def _faults(level: Level, index: int) -> Iterator[str]:
    if judged(Attempt(level, index, Answer())).stars:
        yield "doing nothing earns a star"
    try:
        score, stars = judged(Attempt(level, index, level.deals[index].solution or Answer()))
    except InputError as error:
        yield f"the solution breaks a rule: {error}"
    else:
        if stars < 3:
            yield f"the solution scores {number(score)}, which earns {stars} of 3 stars"


def _stars_at_random(level: Level, deal: int, rng: Rng) -> int:
    answer = random_answer(level, rng)
    if level.kind != "explore":
        return judged(Attempt(level, deal, answer)).stars
    expedition = Expedition(level, deal)
    for letter in answer.moves:
        if not expedition.you.is_over:
            expedition.move(letter)
    return level.stars(expedition.you.score, expedition.marks)
