"""Writing a world to a file that reads back as the same world, in the format of its suffix."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from engine.disk import replacing
from engine.errors import InputError, located
from engine.formats.graphs.edge_table import edge_table_rows
from engine.formats.graphs.graphml import graphml_lines
from engine.formats.mazes.micromouse import write_micromouse_text
from engine.formats.mazes.settings import can_draw_ends, settings_text
from engine.formats.mazes.text import write_maze_text
from engine.formats.scenario.file import write_world
from engine.formats.tables.csv_file import transition_rows
from engine.worlds.graph import Graph
from engine.worlds.maze import Maze
from engine.worlds.table import Table
from engine.worlds.world import PIT, WALL, World, checked_world

SUFFIXES = {  # by `World.noun`
    "maze": (".txt", ".toml"),
    "graph": (".csv", ".tsv", ".graphml", ".toml"),
    "table": (".csv", ".tsv", ".toml"),
}
_OTHERWISE = "export it as a scenario, in .toml"
_NOT_IN_XML = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_IN_TABLE = re.compile(r"\A\s|\s\Z|\A\Z|[\0\r\ud800-\udfff]")


def export_world(world: World, path: str | Path) -> None:
    """Write a maze as .txt, a graph as .csv, .tsv or .graphml, or a table as .csv or .tsv.

    A world that the format cannot hold is refused, and an existing file then stays as it was.
    A .toml file holds any world.
    """
    path, world = Path(path), checked_world(world).tidied()
    suffix = path.suffix.casefold()
    with located(path):
        _check_suffix(world, suffix)
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        _write(world, suffix, file)


def world_as_text(world: World) -> str:
    """In the plainest format that holds it."""
    world, text = world.tidied(), io.StringIO(newline=None)
    for suffix in SUFFIXES[world.noun]:
        with suppress(InputError):
            _check_suffix(world, suffix)
            break
    _write(world, suffix, text)
    return text.getvalue()


def _check_suffix(world: World, suffix: str) -> None:
    if suffix not in SUFFIXES[world.noun]:
        raise InputError(f"a {world.noun} is exported as {' or '.join(SUFFIXES[world.noun])}")
    if isinstance(world, Graph) and suffix != ".toml":
        _check_fit(world, suffix)
    if isinstance(world, Table) and suffix != ".toml":
        for name in filter(_NOT_IN_TABLE.search, [*world.names, *world.action_names]):
            raise InputError(f"a {suffix} file cannot hold the name {name!r}; {_OTHERWISE}")


def _write(world: World, suffix: str, file: TextIO) -> None:
    if suffix == ".toml":
        file.write(write_world(world))
    elif isinstance(world, Maze):
        write = write_micromouse_text if world.fences.any() else write_maze_text
        file.write(write(world, with_ends=can_draw_ends(world)) + settings_text(world))
    elif isinstance(world, Graph):
        _write_graph(world, suffix, file)
    elif isinstance(world, Table):
        _write_rows(transition_rows(world), [*world.names, *world.action_names], suffix, file)


def _write_graph(graph: Graph, suffix: str, file: TextIO) -> None:
    nodes = _node_attributes(graph)
    if suffix == ".graphml":
        file.writelines(graphml_lines(graph, nodes))
    else:
        _write_rows(edge_table_rows(graph, nodes), [*graph.names, *graph.aliases], suffix, file)


def _write_rows(rows: Iterable[Sequence[Any]], names: list[str], suffix: str, file: TextIO) -> None:
    # Some spreadsheets split a .csv at semicolons or tabs too, and would find formulas there.
    split = re.search("[;\t]", "".join(names))
    writer = csv.writer(
        file,
        delimiter="," if suffix == ".csv" else "\t",
        quoting=csv.QUOTE_ALL if split else csv.QUOTE_MINIMAL,
    )
    writer.writerows(rows)


def _check_fit(graph: Graph, suffix: str) -> None:
    table = suffix != ".graphml"
    other = "export it as .graphml, or as a scenario, in .toml" if table else _OTHERWISE
    for key, _ in graph.rules.described():
        raise InputError(f"a {suffix} file cannot hold this graph's {key}; {_OTHERWISE}")
    if table and (graph.trap_cost or graph.trap_restarts):
        raise InputError(f"a table cannot hold what this graph's traps do; {other}")
    unfit = _NOT_IN_TABLE if table else _NOT_IN_XML
    broken = (alias for alias in graph.aliases if alias.splitlines() != [alias])
    for name in (*filter(unfit.search, [*graph.names, *graph.aliases]), *broken):
        raise InputError(f"a {suffix} file cannot hold the name {name!r}; {other}")


def _node_attributes(graph: Graph) -> dict[str, Sequence[Any]]:
    """As the readers know them. In files, y runs up."""
    marked = {
        "start": [graph.start],
        "target": list(graph.targets),
        "wall": np.flatnonzero(graph.ground == WALL).tolist(),
        "trap": np.flatnonzero(graph.ground == PIT).tolist(),
        "zone": np.flatnonzero(graph.zones).tolist(),
    }
    roles = [""] * graph.states
    for role, states in marked.items():
        for state in states:
            roles[state] = f"{roles[state]} {role}".lstrip()
    attributes: dict[str, Sequence[Any]] = {"role": roles}
    if graph.given_positions is not None:
        x, y = graph.given_positions.T
        attributes |= {"x": x.tolist(), "y": (0 - y).tolist()}
    if graph.aliases:
        aliases: list[list[str]] = [[] for _ in graph.names]
        for alias, state in graph.aliases.items():
            aliases[state].append(alias)
        attributes["aliases"] = list(map("\n".join, aliases))
    return attributes
