"""The [world] table of a scenario file."""

from dataclasses import replace
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta

from engine.compiled import Codes, FloatGrid
from engine.errors import InputError, located
from engine.formats.graphs.numerals import fraction
from engine.formats.mazes.text import read_maze_text, write_maze_text
from engine.mdp.dynamics import TRAP, frozen
from engine.worlds.edit import LOSES_THE_TRIP, Coordinate, Cost, Edit, Place, RuleEdit
from engine.worlds.graph import Graph
from engine.worlds.maze import Maze
from engine.worlds.named import NamedWorld
from engine.worlds.table import Table
from engine.worlds.world import FREE, PIT, REMOVED, WALL, World

_FENCES = ".|_+"  # none, east, south, both


class WorldTable(RuleEdit, frozen=True, kw_only=True):
    base: str | None = None
    format: str | None = None  # these three say how to read a base that is a file
    cost: str | None = None
    legend: dict[str, str | int] | str | None = None
    maze: str | None = None
    edges: list[tuple[Place, Place, Cost]] | None = None
    transitions: list[tuple[int | float | str, ...]] | None = None

    name: str = ""
    start: Place | None = None
    targets: tuple[Place, ...] | None = None
    wall: tuple[Place, ...] = ()
    trap: tuple[Place, ...] = ()
    cut: tuple[tuple[Place, Place], ...] = ()
    stream: int = 0  # whatever its base has

    moves: Literal[4, 8] | None = None
    fences: str | None = None

    directed: bool | None = None
    nodes: tuple[Place, ...] = ()
    positions: tuple[tuple[Place, Coordinate, Coordinate], ...] = ()
    aliases: tuple[tuple[str, Place], ...] = ()
    zones: tuple[Place, ...] = ()
    costs: tuple[tuple[Place, Place, Cost], ...] = ()
    remove: tuple[Place, ...] = ()

    columns: Annotated[int, Meta(ge=1)] | None = None


def build_world(table: WorldTable, base: World | None) -> World:
    """The world that a table describes. `base` is the one that its `base` names."""
    if [table.base, table.maze, table.edges, table.transitions].count(None) != 3:
        raise InputError("give exactly one of base, maze, edges and transitions")
    if base is None:
        _refuse(table, "world without a base", "format", "cost", "legend")
    if base is not None:
        world = base
    elif table.maze is not None:
        with located("maze"):
            world = read_maze_text(table.maze, needs_start=table.start is None and not table.starts)
    elif table.transitions is not None:
        with located("transitions"):
            world = Table.from_transitions(
                map(_with_fraction, table.transitions),
                start=table.start,
                targets=table.targets,
                states=table.nodes,
            )
    else:
        world = _graph(table)
    if isinstance(world, Table):
        _refuse(table, "table", "moves", "fences", "directed", "aliases", "zones")
        if base is not None:
            _refuse(table, "base table", "nodes")
        world = _restated(table, world)
    else:
        _refuse(table, world.noun, "columns")
    if isinstance(world, Maze):
        _refuse(table, "maze", "directed", "nodes", "positions", "aliases", "zones")
        world = replace(world, moves=table.moves or world.moves)
        if table.fences is not None:
            world = replace(world, fences=_read_fences(table.fences, world))
    elif isinstance(world, Graph):
        _refuse(table, "graph", "moves", "fences")
        if base is not None:
            _refuse(table, "base graph", "nodes", "aliases", "zones", "positions")
    world = replace(world, stream=table.stream)
    parts = (
        "wall",
        "trap",
        "costs",
        "cut",
        "remove",
        "targets",
        "start",
        *RuleEdit.__struct_fields__,
    )
    return world.edited(Edit(**{name: getattr(table, name) for name in parts}))


def describe_world(world: World) -> dict[str, Any]:
    """A table from which `build_world` makes this world again."""
    table: dict[str, Any] = {"stream": int(world.stream)} if world.stream else {}
    if world.trap_cost or world.trap_restarts:
        table |= {"trap_cost": world.trap_cost, "trap_restarts": world.trap_restarts}
    table |= world.rules.described()
    ends = {"start": world.place(world.start), "targets": [world.place(t) for t in world.targets]}
    if isinstance(world, Maze):
        marked = [*world.starts, *world.targets]
        plain = (world.ground[marked] == FREE).all() and (world.toll[marked] == 1).all()
        drawn = bool(plain) and world.start not in world.targets
        table |= {"moves": world.moves} | ({} if drawn else ends)
        table["maze"] = write_maze_text(world, with_ends=drawn)
        if world.fences.any():
            symbols = np.frombuffer(_FENCES.encode(), np.uint8)[world.fences]
            rows = symbols.reshape(-1, world.width)
            table["fences"] = "".join(f"{row.tobytes().decode()}\n" for row in rows)
    elif isinstance(world, Graph):
        names = np.array(world.names, object)
        table |= {"directed": world.directed, **ends, "nodes": world.names}
        kinds = {"wall": WALL, "trap": PIT, "remove": REMOVED}
        marks = {key: world.ground == kind for key, kind in kinds.items()} | {"zones": world.zones}
        table |= {key: names[flags].tolist() for key, flags in marks.items() if flags.any()}
        columns = names[world.tails].tolist(), names[world.heads].tolist(), world.costs.tolist()
        table["edges"] = list(zip(*columns, strict=True))
        if not world.live.all():
            table["cut"] = [table["edges"][edge][:2] for edge in np.flatnonzero(~world.live)]
        if world.aliases:
            table["aliases"] = [(alias, world.names[at]) for alias, at in world.aliases.items()]
    elif isinstance(world, Table):
        table |= {**ends, "nodes": world.names, "columns": world.columns or None}
        is_trap = (world.ground == PIT) | (world.chance_dynamics.ending == TRAP)
        table["trap"] = [world.names[state] for state in np.flatnonzero(is_trap)]
        table["transitions"] = world.transitions
    if isinstance(world, NamedWorld) and world.given_positions is not None:
        table["positions"] = list(zip(world.names, *world.given_positions.T.tolist(), strict=True))
    return table


def _with_fraction(row: tuple[Any, ...]) -> tuple[Any, ...]:
    """TOML has no number for a third, so a chance may be "1/3"."""
    chance = fraction(row[3]) if len(row) > 3 and isinstance(row[3], str) else None
    return row if chance is None else (*row[:3], chance, *row[4:])


def _restated(table: WorldTable, world: Table) -> Table:
    """With the file's picture. An ending that the file calls a trap follows the rule for traps."""
    worthless = [name for name, worth in world.rules.worth.items() if worth == (0,)]
    traps = table.trap if table.trap_worth is None else worthless
    world = world.edited(Edit(worth=tuple((name, LOSES_THE_TRIP) for name in traps)))
    if table.trap and table.targets is None:
        trapped = set(world.numbers(table.trap))
        world = replace(world, targets=tuple(t for t in world.targets if t not in trapped))
    if (table.columns or 0) > world.states:
        raise InputError(f"columns: {table.columns:,} are more than its {world.states:,} states")
    if table.positions:
        world = replace(world, columns=0, given_positions=_positions(table, world))
    return replace(world, columns=table.columns or world.columns)


def _graph(table: WorldTable) -> Graph:
    if table.start is None and not table.starts:
        raise InputError("a graph needs a start")
    if table.targets is None:
        raise InputError("a graph needs targets")
    graph = Graph.from_edges(
        table.edges or (),
        start=(table.starts or ())[0] if table.start is None else table.start,
        targets=table.targets,
        directed=bool(table.directed),
        nodes=table.nodes,
    )
    zones = np.zeros(graph.states, np.bool_)
    zones[graph.numbers(table.zones)] = True
    aliases = {alias: graph.state(name) for alias, name in table.aliases}
    positions = _positions(table, graph)
    return replace(graph, zones=frozen(zones), given_positions=positions, aliases=aliases)


def _positions(table: WorldTable, world: NamedWorld) -> FloatGrid | None:
    if not table.positions:
        return None
    positions = np.full((world.states, 2), np.nan)
    for name, x, y in table.positions:
        positions[world.state(name)] = x, y
    for state in np.flatnonzero(np.isnan(positions[:, 0]))[:1]:
        raise InputError(f"positions: none is given for {world.names[state]!r}")
    return frozen(positions)


def _read_fences(text: str, maze: Maze) -> Codes:
    rows = text.split()
    if [len(row) for row in rows] != [maze.width] * maze.height or "".join(rows).strip(_FENCES):
        raise InputError(f"fences: expected one of {' '.join(_FENCES)} for each cell of the maze")
    codes = "".join(rows).encode().translate(bytes.maketrans(_FENCES.encode(), bytes(range(4))))
    return np.frombuffer(codes, np.int8)


def _refuse(table: WorldTable, noun: str, *keys: str) -> None:
    for key in keys:
        if getattr(table, key) not in (None, ()):
            raise InputError(f"{key!r} does not apply to a {noun}")
