"""A world as its file was read: what was taken for what, and what is still open."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import Generic, Literal, NamedTuple, TypeVar, get_args

from engine.worlds.graph import Graph
from engine.worlds.maze import Maze
from engine.worlds.world import World

Question = Literal["format", "legend", "cost", "direction", "start", "target"]  # as they are asked
Kind = TypeVar("Kind", bound=World, covariant=True)
_MOST_LISTED = 6


class Doubt(NamedTuple):
    cause: str
    flag: str  # that settles it, with what to put after it


@dataclass(frozen=True)
class Reading(Generic[Kind]):
    """`world` has a stand-in for each part that is in doubt."""

    world: Kind
    doubts: Mapping[Question, Doubt] = field(default_factory=dict)
    notes: tuple[str, ...] = ()  # such as where the costs came from, and what was left out
    format: str = ""  # as --format names it
    title: str = ""  # of the format
    legend: Mapping[str, str] = field(default_factory=dict)  # a meaning for each symbol found
    guessed: tuple[str, ...] = ()  # the symbols whose meanings are in doubt
    cost: str = ""  # the attribute that gave the costs
    costs: tuple[str, ...] = ()  # all that --cost may name

    @property
    def questions(self) -> list[Question]:
        return [question for question in get_args(Question) if question in self.doubts]

    def without(self, *questions: Question | None) -> dict[Question, Doubt]:
        return {each: doubt for each, doubt in self.doubts.items() if each not in questions}

    @property
    def summary(self) -> str:
        """What it was read as, and how large it is."""
        world = self.world
        if isinstance(world, Maze):
            size = f"{world.width}×{world.height} cells with {world.moves} moves"
        elif isinstance(world, Graph):
            way = "" if "direction" in self.doubts else "one-way " if world.directed else "two-way "
            size = f"{counted(world.states, 'node')} and {counted(len(world.costs), f'{way}edge')}"
        else:
            size = counted(world.states, "state")
        return f"read as {self.title} of {size}"

    @property
    def meanings(self) -> str:
        """Of the symbols that are in no doubt."""
        return ", ".join(
            f"{shown(symbol)} {'costs ' * meaning.isdigit()}{meaning}"
            for symbol, meaning in self.legend.items()
            if meaning != symbol and symbol not in self.guessed
        )

    @property
    def account(self) -> str:
        """All of how it was read, in one line."""
        return "; ".join(filter(None, [self.summary, self.meanings, *self.notes]))


def unmarked_ends(*, has_start: bool, has_targets: bool, place: str) -> dict[Question, Doubt]:
    marked: dict[Question, bool] = {"start": has_start, "target": has_targets}
    return {
        end: Doubt(f"it marks no {end}", f"--{end} {place}") for end in marked if not marked[end]
    }


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shown(symbol: str) -> str:
    return "space" if symbol == " " else repr(symbol[:40])


def listed(words: Iterable[str], last: str = "and") -> str:
    words = list(words)
    if len(words) > _MOST_LISTED:
        words[_MOST_LISTED - 1 :] = [f"{len(words) - _MOST_LISTED + 1:,} more"]
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def skipped(lines: Iterable[int]) -> tuple[str, ...]:
    """A note on the lines that were taken for titles and the like, if there are any."""
    lines = sorted(set(lines))
    runs = [[*run] for _, run in groupby(enumerate(lines), lambda each: each[1] - each[0])]
    spans = [f"{run[0][1]}" + f"-{run[-1][1]}" * (len(run) > 1) for run in runs]
    return (f"skipped line{'s' * (len(lines) > 1)} {listed(spans)}",) if lines else ()
