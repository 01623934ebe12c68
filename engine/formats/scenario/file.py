"""The scenario file: TOML, for people to write and for the window to save."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import msgspec
import tomli
from msgspec import Meta, Struct

from engine.agents.baselines.human import Human
from engine.agents.catalog import Spec, agent_file, named_from, parse_spec
from engine.disk import write_text
from engine.errors import InputError, located, unknown
from engine.formats.scenario.world_table import WorldTable, build_world, describe_world
from engine.simulation.change import FOREVER, Change, Count, checked, plain, whole
from engine.simulation.run import Run, default_max_steps
from engine.simulation.scenario import Reached, Scenario
from engine.simulation.timing import additions, due_at, in_order, is_due, order_matters, world_after
from engine.worlds.graph import Graph
from engine.worlds.maze import MOVES
from engine.worlds.table import Table
from engine.worlds.world import World

FORMAT = 2
Positive = Annotated[int, Meta(ge=1, le=FOREVER)]


class _File(Struct):
    world: dict[str, Any]
    format: int = FORMAT
    title: str | None = None
    seed: Count | None = None
    episodes: Positive | None = None
    max_steps: Positive | None = None
    agents: Annotated[tuple[str, ...], Meta(min_length=1)] | None = None
    changes: tuple[dict[str, Any], ...] = ()
    reached: dict[str, Any] | None = None


def scenario_in(world: World, title: str = "", name: str = "") -> Scenario:
    """With the agent that suits it: the usual one assumes sure moves, and few tables have them."""
    return Scenario(
        world, ("q",) if isinstance(world, Table) else Scenario.agents, title=title, name=name
    )


def parse_toml(text: str) -> dict[str, Any]:
    """A table of a format that this release reads."""
    if not text.strip():
        raise InputError("the file is empty")
    try:
        table = tomli.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
    except (tomli.TOMLDecodeError, RecursionError, ValueError) as error:
        raise InputError(f"not valid TOML: {error}") from None
    if isinstance(version := table.get("format"), int) and not 1 <= version <= FORMAT:
        advice = "update Wanderlab to open it" if version > FORMAT else "there is no such format"
        raise InputError(f"it has format {version}, and this release reads {FORMAT}: {advice}")
    return table


def read_scenario(
    table: Mapping[str, Any],
    load_base: Callable[[WorldTable], Scenario],
    admit: Callable[[Sequence[str]], list[str]] | None,
) -> Scenario:
    """What the file leaves out comes from its base, whose changes also hold.

    `admit` sees the SPECs before any is read, since reading one may run a Python file. With none,
    all that concerns agents is left out.
    """
    file = checked(_File, table)
    agents = admit(file.agents or ()) if admit else []
    with located("[world]"):
        described = checked(WorldTable, file.world)
        base = None if described.base is None else load_base(described)
        world = build_world(described, base.world if base else None)
    scenario = replace(base.as_script(), world=world) if base else scenario_in(world)
    if agents:
        if file.reached is not None:  # it was saved, with every default spelled out
            specs = map(parse_spec, agents)  # of which format 1 could leave none to the world
            agents = [(spec.loosened() if file.format == 1 else spec).text() for spec in specs]
        scenario = scenario.with_agents(agents)
    changes = []
    for number, change in enumerate(file.changes, 1):
        with located(f"change {number}"):
            changes.append(checked(Change, change))
    if not admit:
        changes = [change.edit_only() for change in changes]
    check_changes(scenario, changes, after=scenario.changes)
    given = {key: getattr(file, key) for key in ("title", "seed", "episodes", "max_steps")}
    if file.reached is not None:
        with located("[reached]"):
            reached = checked(Reached, file.reached)
            lanes = len(file.agents or scenario.agents)
            if {len(reached.episodes), len(reached.checksums)} != {lanes}:
                raise InputError("it needs a count of episodes and a checksum for each agent")
        given["reached"] = reached
        if file.format == 1:
            changes = [_from_format_1(change, reached.step) for change in changes]
    return replace(
        scenario,
        name=described.name or scenario.name,
        changes=(*scenario.changes, *changes),
        **{key: value for key, value in given.items() if value is not None},
    )


def _from_format_1(change: Change, clock: int) -> Change:
    """It marked no change as live. What is yet to come counts as scheduled, so that it stays."""
    is_live = change.episode is None and (is_due(change, clock, 0) or change.move is not None)
    return msgspec.structs.replace(change, live=is_live)


def without_code(table: dict[str, Any]) -> dict[str, Any]:
    """The table less its agents in Python files, and what is for them alone."""
    file = checked(_File, table)
    kept = [number for number, agent in enumerate(file.agents or (), 1) if not agent_file(agent)]
    if not file.agents or len(kept) == len(file.agents):
        return table
    changes = []
    for change in file.changes:
        if (agent := change.get("agent")) in kept:
            change = change | {"agent": kept.index(agent) + 1}
        elif agent is not None:
            change = {key: change[key] for key in change.keys() - {"agent", "set", "at", "move"}}
        changes.append(change)
    reached = {
        key: [x for number, x in enumerate(each, 1) if number in kept]
        if isinstance(each, list)
        else each
        for key, each in (file.reached or {}).items()
    }
    agents = [file.agents[number - 1] for number in kept]
    return table | {
        "agents": agents or None,
        "changes": changes,
        "reached": reached if kept and reached else None,
    }


def check_changes(
    scenario: Scenario, changes: Sequence[Change], after: Sequence[Change] = ()
) -> None:
    """Try each change now, so that none fails in the middle of a run. `after` are its base's."""
    specs = [parse_spec(agent) for agent in scenario.agents]
    named = [("a change of its base", change) for change in after]
    named += [(f"change {number}", change) for number, change in enumerate(changes, 1)]
    for name, change in named[len(after) :]:
        with located(name):
            if (change.episode is None) == (change.step is None):
                raise InputError("give either episode or step, to say when it happens")
            if change.live and change.step is None:
                raise InputError("a live change is timed by step")
            if (change.agent or 0) > len(specs):
                raise InputError(f"there is no agent {change.agent}")
            concerned = specs if change.agent is None else [specs[change.agent - 1]]
            for key, value in change.set.items():
                for spec in [s for s in concerned if key in s.settings] or concerned:
                    spec.updated({key: value}, by_state=change.at is not None)
            if change.move is not None:
                _check_move(change.move, concerned, scenario.world)
    world, others = scenario.world, additions(change for _, change in named)
    for name, change in named:
        with located(name):
            world = world_after(world, change, others)


def world_reached(scenario: Scenario, first_run: Callable[[], Run | None]) -> World:
    """The first agent's world as it was when the file was saved, or else at the first step.

    Where the file does not say in what order that agent met the changes, `first_run` shows it.
    """
    reached = scenario.reached or Reached(0, (0,), ())
    due = [
        c for c in scenario.changes if c.parts() and is_due(c, reached.step, reached.episodes[0])
    ]
    met = {1: 0} | dict(reached.met[0] if reached.met else ())
    unknown_episodes = {due_at(c) + 1 for c in due if c.episode is not None} - met.keys()
    if unknown_episodes and order_matters(due):
        if (run := first_run()) is None:
            raise InputError(
                "only its agent's Python code can tell in what order its changes came; "
                "open it in the window, and save it again"
            )
        for _ in run.advance(clock=reached.step, finished=max(unknown_episodes) - 1):
            pass
        met = dict.fromkeys(unknown_episodes, reached.step) | met | run.met
    world, others = scenario.world, additions(scenario.changes)
    for change in in_order(due, met):
        world = world_after(world, change, others)
    return world.tidied() if due else world


def _check_move(move: str, agents: Sequence[Spec], world: World) -> None:
    if not any(spec.kind is Human for spec in agents):
        raise InputError("only the agent human takes a move")
    if isinstance(world, Graph):
        if not move.startswith("to "):
            raise InputError(f"write the move {move!r} as 'to NODE'")
    elif isinstance(world, Table):
        if move not in world.action_names:
            raise unknown("move", move, world.action_names)
    elif move not in MOVES:
        raise unknown("move", move, MOVES)


def write_scenario(scenario: Scenario, folder: Path | None = None, within: str = "") -> str:
    """The text of a file that stands alone: it holds the world, and every parameter.

    Agents' files within `folder` are named from there, so that the folder can be moved.
    `within` goes before the name of each table.
    """
    world = scenario.world
    if isinstance(world, Graph) and (world.later_edges or any(c.nodes for c in scenario.changes)):
        world = replace(world, given_positions=world.positions)  # no other layout would do
    agents = [parse_spec(agent).text(with_defaults=True) for agent in scenario.agents]
    if folder is not None:
        agents = [named_from(agent, folder) for agent in agents]
    head = {
        "format": FORMAT,
        "title": scenario.title or None,
        "seed": scenario.seed,
        "episodes": scenario.episodes,
        "max_steps": scenario.max_steps or default_max_steps(scenario.world),
        "agents": agents,
    }
    lines = [*toml_pairs(head)]
    if scenario.reached:
        reached = msgspec.structs.asdict(scenario.reached) | {"met": scenario.reached.met or None}
        lines += ["", f"[{within}reached]", *toml_pairs(reached)]
    described = {"name": scenario.name or None, **describe_world(world)}
    lines += ["", f"[{within}world]", *toml_pairs(described)]
    for change in scenario.changes:
        table = msgspec.to_builtins(change, enc_hook=plain)
        if change.episode is None:
            table["step"] = change.step or 1
        when = {key: table.pop(key, None) for key in ("episode", "step", "live", "agent")}
        lines += ["", f"[[{within}changes]]", *toml_pairs(when | table)]
    return "\n".join(lines) + "\n"


def write_world(world: World) -> str:
    """The text of a scenario that holds a world, and nothing else."""
    return "\n".join([f"format = {FORMAT}", "", "[world]", *toml_pairs(describe_world(world)), ""])


def save(scenario: Scenario, path: str | Path) -> None:
    """Write a scenario file. If that fails, any file that was there stays whole."""
    if not isinstance(scenario, Scenario):
        raise InputError("save takes a Scenario: write Scenario(world), or use export_world")
    whole("seed", scenario.seed)
    if any(None not in (change.episode, change.step) for change in scenario.changes):
        raise InputError("give a change either episode or step, to say when it happens")
    write_text(Path(path), write_scenario(scenario, Path(path).parent))


def toml_pairs(table: Mapping[str, Any]) -> Iterator[str]:
    # TOML writers give every number of a list a line of its own. JSON's values are TOML's too.
    for key, value in table.items():
        if key in ("maze", "fences"):
            yield f'{key} = """\n{value}"""'
        elif key in ("edges", "positions", "transitions"):
            yield "\n".join([f"{key} = [", *(f"  {toml_value(row)}," for row in value), "]"])
        elif isinstance(value, dict):
            pairs = (f"{_key(name)} = {toml_value(setting)}" for name, setting in value.items())
            yield f"{key} = {{ {', '.join(pairs)} }}"
        elif value is not None:
            yield f"{key} = {toml_value(value)}"


_ENCODER = json.JSONEncoder(ensure_ascii=False, default=plain)


def _key(name: str) -> str:
    return name if re.fullmatch(r"[\w-]+", name, re.ASCII) else toml_value(name)


def toml_value(value: object) -> str:
    return _ENCODER.encode(value).replace("\x7f", "\\u007f")
