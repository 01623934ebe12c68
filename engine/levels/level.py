"""A level: a lesson's task with a score, and marks that turn the score into stars."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from engine.agents.catalog import Spec, parse_spec
from engine.agents.parameters import Setting
from engine.lessons.claims import Quantity, Scene
from engine.lessons.lesson import Task
from engine.mdp.dynamics import same_cost
from engine.simulation.scenario import Scenario
from engine.worlds.edit import Cell

Kind = Literal["explore", "outwit", "coach"]
Piece = Literal["wall", "trap", "mud", "door", "star", "toll"]
Node = str | int


class Answer(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """All that a player did. The empty one does nothing."""

    moves: str = ""  # each is U, R, D or L
    wall: tuple[Cell, ...] = ()
    trap: tuple[Cell, ...] = ()
    mud: tuple[Cell, ...] = ()
    door: tuple[Cell, ...] = ()  # walls that are taken away
    star: tuple[Cell, ...] = ()  # where it is moved to
    toll: tuple[tuple[Node, Node, Annotated[int, Meta(ge=1, le=1000)]], ...] = ()
    set: dict[str, float | int | str] = {}


class Deal(NamedTuple):
    """One of a level's worlds. A review gives a fog away, so the next try has another."""

    scenario: Scenario
    marks: tuple[float, ...] = ()  # in Explore only the third: the others are to finish and to win
    solution: Answer | None = None
    marked_by: str = ""  # the agent whose play set the third mark, if one did


class Share(NamedTuple):
    """The part of all trips that should cross an edge."""

    tail: Node
    head: Node
    percent: float


@dataclass(frozen=True, kw_only=True, eq=False)
class Level:
    name: str  # which opens it: "level:first-steps", "daily:2030-01-31", or a file's path
    fingerprint: str  # of its rules, so that an attempt is never judged by other ones
    title: str
    kind: Kind
    chapter: str
    task: Task  # the goal in words, and the claims without which a score earns nothing
    hint: str
    shows: str
    score: Quantity
    label: str  # of the score
    aim: Literal["least", "most"]
    deals: tuple[Deal, ...]

    episodes: int  # that are scored
    after: int  # so many come first, and are not. The player's pieces land after them
    steps: int  # that an explorer has in all
    seeds: int
    sees: Literal["fog", "star", "map"]
    warns: bool  # a cell tells an explorer how many traps are next to it
    pieces: Mapping[Piece, int]
    sliders: Mapping[str, tuple[Setting, ...]]
    spot: Cell | None  # a cell that the goal speaks of
    split: tuple[Share, ...]

    @property
    def agent(self) -> Spec:
        """The rival, the victim or the pupil."""
        return parse_spec(self.deals[0].scenario.agents[0])

    def scored(self, scenes: Sequence[Scene]) -> float:
        """The mean over seeds. It is NaN unless the task's claims hold on each."""
        if not all(claim.holds(scene) for scene in scenes for claim in self.task.goal):
            return math.nan
        return math.fsum(map(self.score.value, scenes)) / len(scenes)

    def meets(self, score: float, mark: float) -> bool:
        is_beyond = score < mark if self.aim == "least" else score > mark
        return math.isfinite(score) and bool(is_beyond or same_cost(score, mark))

    def stars(self, score: float, marks: Sequence[float]) -> int:
        return len([*takewhile(lambda mark: self.meets(score, mark), marks)])
