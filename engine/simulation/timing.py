"""When changes happen: the one rule that runs, the window and saved files all follow.

A change is due once an agent has taken the steps, or finished the episodes, that come before it.
Those due at one moment happen in their own order, the ones timed by episode first. Which of a step
and an episode comes sooner depends on the agent, so a change may name a node or an edge that
another has yet to add. It then adds that itself, and so fits in any order.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from msgspec import structs

from engine.errors import InputError
from engine.simulation.change import Change
from engine.worlds.edit import WHOLES, Place
from engine.worlds.graph import Graph
from engine.worlds.world import World


def due_at(change: Change) -> int:
    """The episodes finished, or else the clock, at which a change applies."""
    return max((change.episode or change.step or 1) - 1, 0)


def is_due(change: Change, clock: int, finished: int) -> bool:
    """Whether an agent has met the change, after so many steps and episodes."""
    return due_at(change) <= (clock if change.episode is None else finished)


def in_order(changes: Iterable[Change], met: Mapping[int, int]) -> list[Change]:
    """The changes as one agent met them. `met` has the clock at which each episode's were due."""

    def moment(change: Change) -> tuple[int, bool, int]:
        due = due_at(change)
        return (due, True, 0) if change.episode is None else (met.get(due + 1, 0), False, due)

    return sorted(changes, key=moment)


def order_matters(changes: Sequence[Change]) -> bool:
    """Whether the world that they leave could depend on how steps and episodes fall together."""
    by_step, by_episode = set[object](), set[object]()
    for change in changes:
        touched = by_step if change.episode is None else by_episode
        wholes = {part.removesuffix("s") for part in WHOLES.intersection(change.parts())}
        touched.update(map(str, change.places()), wholes)
    return not by_step.isdisjoint(by_episode)


def completed(change: Change, world: World, others: Sequence[Change]) -> Change:
    """The change, with the nodes and edges that it needs, which `world` lacks and `others` add."""
    if not (others and isinstance(world, Graph)):
        return change

    def ends(edge: Sequence[object]) -> object:
        names = str(edge[0]), str(edge[1])
        return names if world.directed else frozenset(names)

    pairs = [*(edge[:2] for edge in change.costs + change.uncertain), *change.cut]
    own = {ends(edge) for edge in change.connect}
    lacking = [ends(pair) for pair in pairs if ends(pair) not in own and not _has(world, *pair)]
    absent = {str(place) for place in change.places() if not _has(world, place)}
    absent -= {str(node[0]) for node in change.nodes}
    if not (lacking or absent):
        return change
    edges = {ends(edge): edge for other in others[::-1] for edge in other.connect}
    nodes = {str(node[0]): node for other in others[::-1] for node in other.nodes}
    return structs.replace(
        change,
        nodes=(*(nodes[name] for name in sorted(absent & nodes.keys())), *change.nodes),
        connect=(*(edges[key] for key in lacking if key in edges), *change.connect),
    )


def world_after(world: World, change: Change, others: Sequence[Change] = ()) -> World:
    """Make one change, which may need what `others` add. Raise if it does not fit."""
    change = completed(change, world, others)
    world = world.edited(change) if change.parts() else world
    world.numbers(change.at or ())
    return world


def additions(changes: Iterable[Change]) -> list[Change]:
    """The changes that may add a node or an edge. Of two that add the same, the first counts."""
    adding = (change for change in changes if change.nodes or change.connect)
    return sorted(adding, key=lambda change: (change.episode is None, due_at(change)))


def _has(graph: Graph, *places: Place) -> bool:
    """A node, or the edge between two."""
    with suppress(InputError):
        states = graph.numbers(places)
        return len(states) == 1 or graph.action_between(*states) is not None
    return False
