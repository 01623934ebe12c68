"""Finding a level's marks by real play: agents in the fog, or a search among the answers."""

import functools
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from engine.agents.agent import Told
from engine.agents.catalog import AGENTS
from engine.compiled import Rng
from engine.disk import decode, write_text
from engine.errors import InputError
from engine.levels.expedition import LETTERS, Expedition, Explorer
from engine.levels.file import with_pars
from engine.levels.level import Answer, Deal, Level, Piece
from engine.levels.rules import board_of, change_of, why_not
from engine.levels.trial import tried
from engine.levels.wayfarer import TEMPERS, Temper, wander
from engine.simulation.scenario import Scenario
from engine.worlds.graph import Graph
from engine.worlds.world import World

Expert = str | Temper  # an agent, or a way to play with what the player knows
EXPERTS: list[Expert] = ["scout", "oracle", *TEMPERS]
SEEDS = 15
_MOST_TRIED, _SAMPLE, _CLIMBS = 1500, 200, 6
_SHARES = 0.25, 0.6, 0.93  # of the way from doing nothing to the best answer, for each star

Choice = tuple[str, object]  # a piece and its place, or a slider and its setting


def marked(level: Level, experts: Sequence[Expert] = EXPERTS) -> Level:
    """The level with fresh marks and solutions."""
    if level.kind == "explore":
        deals = tuple(_explored(level, deal.scenario, experts) for deal in level.deals)
    else:
        deals = (_searched(level),)
    return replace(level, deals=deals)


def rewrite_marks(level: Level, path: Path) -> Level:
    level = marked(level)
    write_text(path, with_pars(decode(path.read_bytes()), level, level.deals))
    return level


def random_answer(level: Level, rng: Rng) -> Answer:
    """One that uses all its means, and keeps the rules. Moves may run on past the end."""
    if level.kind == "explore":
        return Answer(moves="".join(LETTERS[rng.below(4)] for _ in range(level.steps)))
    slots = _slots(level)
    for _ in range(1000):
        answer = _answer([slot[rng.below(len(slot))] for slot in slots])
        if _is_allowed(level, answer):
            return answer
    return Answer()


def _explored(level: Level, scenario: Scenario, experts: Sequence[Expert]) -> Deal:
    """The rival plays its median seed. The mark is the median of the best expert."""

    def ranked(runs: Sequence[Explorer], share: float) -> Explorer:
        return sorted(runs, key=lambda run: run.score)[int(share * len(runs))]

    def played(agent: str, seeds: Iterable[int]) -> list[Explorer]:
        seeded = (replace(scenario, agents=(agent,), seed=seed) for seed in seeds)
        return [Explorer(level, each).played_out() for each in seeded]

    def runs_of(expert: Expert, seeds: range) -> list[Explorer]:
        if isinstance(expert, Temper):
            return [wander(Expedition(dealt, 0), expert, Rng(n)).you for n in seeds]
        # Under chance, the moves of one seed make no sense on another.
        return played(expert, [seed] if scenario.world.has_chance else seeds)

    def has_a_chance(expert: Expert) -> bool:
        if isinstance(expert, str):
            return level.sees == "map" or Told.TRUTH not in AGENTS[expert].told
        opens = any(change.clear for change in scenario.changes)
        pays = level.after or len(scenario.world.targets) > 1
        return bool((opens or not expert.knocks) and (pays or not expert.curious_for))

    rivals = played(scenario.agents[0], range(SEEDS))
    seed = rivals.index(rival := ranked(rivals, 0.5))
    dealt = replace(level, deals=(Deal(replace(scenario, seed=seed)),))
    expert, *others = filter(has_a_chance, experts)
    if others:
        heats = {each: ranked(runs_of(each, range(SEEDS)), 0.5) for each in (expert, *others)}
        expert = min(heats, key=lambda each: heats[each].score)
    runs = runs_of(expert, range(SEEDS, 3 * SEEDS))  # fresh seeds, since it may have won by luck
    ladder = [ranked(runs, share) for share in (0.5, 0.25, 0)]
    run = next((run for run in ladder if run.score < rival.score), ladder[-1])
    if math.isinf(run.score):
        raise InputError(f"nobody finishes within {level.steps} steps")
    moves = "".join(LETTERS[step.action % 4] for step in run.steps)
    mark, by = _rounded(run.score, math.ceil), expert if isinstance(expert, str) else ""
    return Deal(dealt.deals[0].scenario, (mark,), Answer(moves=moves), by)


def _searched(level: Level) -> Deal:
    sign = 1 if level.aim == "most" else -1
    slots, rng = _slots(level), Rng(0, "marks")

    @functools.cache
    def merit(choices: tuple[Choice, ...]) -> float:
        with suppress(InputError):
            if math.isfinite(score := tried(level, _answer(choices)).score):
                return sign * score
        return -math.inf

    def tidy(choices: Sequence[Choice]) -> tuple[Choice, ...]:
        return tuple(sorted(choices, key=repr))

    def climbed(choices: list[Choice]) -> list[Choice]:
        """Change one choice at a time, for as long as that helps."""
        while True:
            before = merit(tidy(choices))
            for index, slot in enumerate(slots):
                others = [[*choices[:index], each, *choices[index + 1 :]] for each in slot]
                choices = max([choices, *others], key=lambda each: merit(tidy(each)))
            if merit(tidy(choices)) <= before:
                return choices

    draws = ([slot[rng.below(len(slot))] for slot in slots] for _ in range(20 * _SAMPLE))
    allowed = (choices for choices in draws if _is_allowed(level, _answer(choices)))
    sample = sorted(itertools.islice(allowed, _SAMPLE), key=lambda each: -merit(tidy(each)))
    if is_small := math.prod(map(len, slots)) <= _MOST_TRIED:
        found = [*map(tidy, itertools.product(*slots))]
    else:
        found = [tidy(climbed(choices)) for choices in sample[:_CLIMBS]]
    best, idle = max(found, key=merit, default=()), merit(())
    if merit(best) <= idle:
        raise InputError("the search finds nothing that is better than doing nothing")
    merits = sorted({merit(tidy(choices)) for choices in sample} | {merit(best)})
    # Five random answers in six do no better, or nine in ten where there are many to choose from.
    lucky = merit(tidy(sample[len(sample) // (6 if is_small else 10)]))
    idle = idle if math.isfinite(idle) else min(filter(math.isfinite, merits))
    one, two, three = (sign * _between(level, sign * idle, sign * merit(best), s) for s in _SHARES)
    above = next((each for each in merits if each > lucky), merit(best))
    two = max(two, (lucky + above) / 2 if math.isfinite(lucky) else above)
    three = max(three, (two + merit(best)) / 2)
    marks = tuple(sign * _rounded(mark, math.floor) for mark in (one, two, three))
    return Deal(level.deals[0].scenario, marks, _answer(best))


def _between(level: Level, idle: float, best: float, share: float) -> float:
    """A pupil's waste falls by factors, so its marks are spaced by factors too."""
    if level.kind == "coach" and best > 0:
        return float(idle * (best / idle) ** share)
    return idle + share * (best - idle)


def _rounded(mark: float, way: Callable[[float], int]) -> float:
    """To three digits, and to no more than one decimal."""
    places = 2 - math.floor(math.log10(max(abs(mark), 10)))
    return round(way(round(mark * 10.0**places, 6)) / 10.0**places, 1) + 0.0


def _slots(level: Level) -> list[list[Choice]]:
    """For each piece or slider, all that can be done with it."""
    world = board_of(level)
    slots: list[list[Choice]] = [
        [(key, notch) for notch in notches] for key, notches in level.sliders.items()
    ]
    for piece, count in level.pieces.items():
        slots += [[("", None), *((piece, at) for at in _places(level, world, piece))]] * count
    return slots


def _places(level: Level, world: World, piece: Piece) -> Iterator[object]:
    if isinstance(world, Graph):
        return zip(map(world.name, world.tails), map(world.name, world.heads), strict=True)
    cells = (world.place(state) for state in range(world.states))
    return (c for c in cells if isinstance(c, tuple) and not why_not(level, world, piece, c))


def _answer(choices: Sequence[Choice]) -> Answer:
    parts: dict[str, list[object]] = {}
    for key, value in choices:
        parts.setdefault(key, []).append(value)
    parts.pop("", None)
    edges = parts.pop("toll", [])
    tolls = tuple((*edge, edges.count(edge)) for edge in dict.fromkeys(edges))  # type: ignore[misc]
    cells = {key: tuple(parts.pop(key)) for key in [*parts] if key in Answer.__struct_fields__}
    settings = {key: values[0] for key, values in parts.items()}
    return Answer(toll=tolls, set=settings, **cells)  # type: ignore[arg-type]


def _is_allowed(level: Level, answer: Answer) -> bool:
    try:
        change_of(level, answer)
    except InputError:
        return False
    return True
