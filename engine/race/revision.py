"""Ways to rewrite a scenario's list of changes. What is scheduled outlasts them all."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from msgspec import structs

from engine.agents.catalog import parse_spec
from engine.errors import InputError
from engine.simulation.change import Change
from engine.simulation.scenario import Scenario
from engine.simulation.timing import additions, completed, due_at, world_after
from engine.worlds.edit import LAYERS, WHOLES
from engine.worlds.graph import Graph
from engine.worlds.world import World

_ADDING_UP = {"wall", "trap", "clear", "mud", "cut", "join", *LAYERS}


def without(scenario: Scenario, dropped: Sequence[Change]) -> Scenario:
    """Without some changes, and any others that name a node or an edge which only those add."""
    gone = set(map(id, dropped))
    kept = [change for change in scenario.changes if id(change) not in gone]
    if additions(dropped):
        kept = _fitting(scenario.world, kept)
    return replace(scenario, changes=tuple(kept), reached=None)


def from_the_top(scenario: Scenario) -> Scenario:
    """A fresh start, in the world and with the settings that the live changes made."""
    world, specs = scenario.world, [parse_spec(agent) for agent in scenario.agents]
    kept = [change for change in scenario.changes if not change.live]
    for change in sorted((c for c in condensed(scenario.changes) if c.live), key=due_at):
        needed = [other for other in additions(kept) if completed(change, world, [other]) != change]
        if needed and change.parts():  # it is an edit of what is scheduled, so it follows that
            last = needed[-1]
            kept.append(structs.replace(change, episode=last.episode, step=last.step, live=False))
            continue
        world = world.edited(change) if change.parts() else world
        if change.at is not None:
            kept.append(Change(step=1, agent=change.agent, set=change.set, at=change.at, live=True))
            continue
        for index, spec in enumerate(specs):
            if change.agent in (None, index + 1):
                own = {name: to for name, to in change.set.items() if name in spec.settings}
                specs[index] = spec.updated(own)
    if world is not scenario.world and len(_fitting(tidy := world.tidied(), kept)) == len(kept):
        world = tidy
    agents = tuple(spec.text() for spec in specs)
    return replace(scenario, world=world, agents=agents, changes=condensed(kept), reached=None)


def condensed(changes: Sequence[Change]) -> tuple[Change, ...]:
    """The same changes, with each live stroke or drag that happened at one time made into one."""
    if any(not change.live for change in additions(changes)):
        return tuple(changes)  # any part of a drag may have brought a node forward
    result: list[Change] = []
    for change in changes:
        result[-1:] = joined(result[-1:], change) if change.live else [*result[-1:], change]
    return tuple(result)


def joined(changes: list[Change], later: Change) -> list[Change]:
    """With one more change, which becomes a part of the last if it goes on with its stroke."""
    merged = _merged(changes[-1], later) if changes else None
    return [*changes[:-1], merged] if merged else [*changes, later]


def _merged(earlier: Change, later: Change) -> Change | None:
    def frame(change: Change) -> object:
        return change.moment, change.live, change.agent, change.at, change.parts(), [*change.set]

    parts = later.parts()
    if frame(earlier) != frame(later) or earlier.move or len(parts) + bool(later.set) != 1:
        return None
    if later.set or parts[0] in WHOLES:
        return later
    if parts[0] in _ADDING_UP:
        items = getattr(earlier, parts[0]) + getattr(later, parts[0])
        return structs.replace(later, **{parts[0]: items})
    if parts[0] == "costs" and [c[:2] for c in earlier.costs] == [c[:2] for c in later.costs]:
        return later
    return None


def _fitting(world: World, changes: list[Change]) -> list[Change]:
    """The changes that name nothing which is gone."""
    if not isinstance(world, Graph):
        return changes
    sound, others = [], additions(changes)
    for change in changes:
        with suppress(InputError):
            world_after(world, change, others)
            sound.append(change)
    return sound if len(sound) == len(changes) else _fitting(world, sound)
