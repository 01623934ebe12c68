"""What the user says of a world, and the question to ask if that leaves something open."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar, cast

from engine.errors import InputError
from engine.formats.reading import Question, Reading
from engine.worlds.edit import Edit, Place
from engine.worlds.graph import Graph
from engine.worlds.maze import Maze
from engine.worlds.table import Table
from engine.worlds.world import World

Legend = Mapping[Any, str | int] | str | Sequence[str]  # {"X": "wall"}, or "X=wall,o=floor"
Same = TypeVar("Same", bound=World)


class OpenQuestionError(InputError):
    """The file leaves something open. `world` is what it does say, to show while asking."""

    def __init__(self, message: str, missing: Question, world: World) -> None:
        super().__init__(message)
        self.missing, self.world = missing, world

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (str(self), self.missing, self.world)


@dataclass(frozen=True)
class Choices:
    """What the user says of a world. It overrides the file, and settles what that leaves open."""

    start: Place | None = None
    targets: Sequence[Place] | None = None  # empty for none, on purpose
    moves: int | None = None
    directed: bool | None = None
    slip: float | None = None
    discount: float | None = None
    # These are for the readers, and mean nothing to a world that is already made.
    format: str | None = None
    cost: str | None = None
    legend: Legend | None = None

    def applied_to(self, world: World) -> World:
        if self.moves is not None:
            if not isinstance(world, Maze):
                raise InputError("--moves applies to mazes only")
            if self.moves != world.moves:
                world = replace(world, moves=self.moves)
        if self.directed is not None:
            if not isinstance(world, Graph):
                raise InputError("--directed and --undirected apply to graphs only")
            if self.directed != world.directed:
                world = _redirected(world, self.directed)
        if self.slip is not None and self.slip != world.rules.slip:
            world = world.edited(Edit(slip=self.slip))
        if self.discount is not None and self.discount != world.rules.discount:
            world = world.edited(Edit(discount=self.discount))
        if isinstance(world, Table) and self.targets is not None:
            world = world.with_endings(None, self.targets)
        world = world.with_ends(self.start, () if self.targets is None else self.targets)
        if self.targets is not None and not len(self.targets) and world.targets:
            world = replace(world, targets=())
        return world

    def refuse_those_for_files(self) -> None:
        for name in "format", "cost", "legend":
            if getattr(self, name) is not None:
                raise InputError(f"--{name} applies only to the file of a maze or a graph")

    def answering(self, reading: Reading[Same]) -> Reading[Same]:
        """With these choices applied, and less the doubts that they settle."""
        given: dict[Question, object] = {
            "format": self.format,
            "direction": self.directed,
            "start": self.start,
            "target": self.targets,
        }
        doubts = reading.without(*(each for each in given if given[each] is not None))
        try:
            world = self.applied_to(reading.world)
        except InputError as error:
            if doubts.keys() & {"format", "legend", "cost"}:  # the stand-in may be what is wrong
                return replace(reading, doubts=doubts)
            raise InputError(f"{error} ({reading.account})" if reading.title else error) from None
        return replace(reading, world=cast(Same, world), doubts=doubts)

    def settle(self, reading: Reading[Same]) -> Same:
        return settled(self.answering(reading))


def settled(reading: Reading[Same]) -> Same:
    """The world, or an OpenQuestionError about the first thing that is in doubt."""
    if not (questions := reading.questions):
        return reading.world
    first = questions[0]
    cause = reading.doubts[first].cause
    if first in ("format", "legend"):  # the other questions depend on these
        questions = [first]
    if reading.title and first != "format":
        cause = "; ".join(filter(None, [reading.summary, reading.meanings, f"but {cause}"]))
    flags = ", and ".join(reading.doubts[question].flag for question in questions)
    raise OpenQuestionError(f"{cause}; give {flags}", first, reading.world)


def _redirected(graph: Graph, directed: bool) -> Graph:
    """Without direction, the two ways between two nodes become one edge."""
    edges = graph.tails[graph.live], graph.heads[graph.live], graph.costs[graph.live]
    new = Graph.from_arrays(graph.names, *edges, directed)
    return replace(
        graph, tails=new.tails, heads=new.heads, costs=new.costs, live=new.live, directed=directed
    )
