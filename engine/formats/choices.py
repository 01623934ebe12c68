"""What a file says of a world, what the user says, and what is then still open."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Generic, Literal, NamedTuple, TypeVar, cast

from engine.errors import InputError
from engine.worlds.edit import Edit, Place
from engine.worlds.graph import Graph
from engine.worlds.maze import Maze
from engine.worlds.table import Table
from engine.worlds.world import World

Question = Literal["direction", "start", "target"]
Kind = TypeVar("Kind", bound=World, covariant=True)
Same = TypeVar("Same", bound=World)


class Reading(NamedTuple, Generic[Kind]):
    """A world, with stand-ins for the parts that its file leaves open."""

    world: Kind
    has_start: bool
    has_targets: bool
    has_direction: bool = True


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

    def settle(self, reading: Reading[Same]) -> Same:
        """The world, or an OpenQuestionError: about direction first, then start, then target."""
        world = self.applied_to(reading.world)
        place = "COLUMN,ROW" if isinstance(world, Maze) else "NODE"
        flags: dict[Question, str] = {}
        if not reading.has_direction and self.directed is None:
            flags["direction"] = "--directed or --undirected"
        if not reading.has_start and self.start is None:
            flags["start"] = f"--start {place}"
        if not reading.has_targets and self.targets is None:
            flags["target"] = f"--target {place}"
        if not flags:
            return cast(Same, world)
        missing = next(iter(flags))
        cause = (
            "it does not say whether its edges are one-way"
            if missing == "direction"
            else f"it marks no {missing}"
        )
        raise OpenQuestionError(f"{cause}; give {', and '.join(flags.values())}", missing, world)


def _redirected(graph: Graph, directed: bool) -> Graph:
    """Without direction, the two ways between two nodes become one edge."""
    edges = graph.tails[graph.live], graph.heads[graph.live], graph.costs[graph.live]
    new = Graph.from_arrays(graph.names, *edges, directed)
    return replace(
        graph, tails=new.tails, heads=new.heads, costs=new.costs, live=new.live, directed=directed
    )
