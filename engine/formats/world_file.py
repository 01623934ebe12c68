"""The formats of mazes, graphs and tables, each with its reader."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from engine.errors import InputError, unknown
from engine.formats.choices import Choices, settled
from engine.formats.detection import formats_of
from engine.formats.graphs import tntp, via_networkx
from engine.formats.graphs.adjacency import read_adjacency
from engine.formats.graphs.dimacs import read_dimacs
from engine.formats.graphs.dot import read_dot
from engine.formats.graphs.edge_dicts import read_edge_dicts
from engine.formats.graphs.edge_table import read_edge_table
from engine.formats.graphs.gml import read_gml
from engine.formats.graphs.graphml import read_graphml
from engine.formats.graphs.matrix import read_matrix
from engine.formats.graphs.network import Network
from engine.formats.mazes import micromouse
from engine.formats.mazes.moving_ai import read_moving_ai
from engine.formats.mazes.openings import read_openings
from engine.formats.mazes.settings import with_settings
from engine.formats.mazes.text import maze_of_grid
from engine.formats.reading import Doubt, Reading, listed
from engine.formats.source import Source
from engine.formats.tables.columns import USUAL, by_content, by_header
from engine.formats.tables.csv_file import read_transitions
from engine.worlds.world import World


class Format(NamedTuple):
    title: str
    read: Callable[[Source, Choices], Reading[World] | Network]


def _grid(source: Source, choices: Choices) -> Reading[World]:
    reading = maze_of_grid(source.grid, choices.legend)
    return with_settings(reading, source.text, in_program=source.program_rows is not None)


def _micromouse(source: Source, choices: Choices) -> Reading[World]:
    return with_settings(
        micromouse.read_micromouse_text(source.posted, choices.legend), source.text
    )


def _picture(source: Source, choices: Choices) -> Reading[World]:
    from engine.formats.mazes.picture import read_picture  # Pillow is slow to import

    return read_picture(source.data, choices.legend)


def _gexf(source: Source, _: Choices) -> Network:
    source.check_size()
    return via_networkx.read_gexf(source.data)


def _pajek(source: Source, _: Choices) -> Network:
    source.check_size()
    return via_networkx.read_pajek(source.text)


def _tntp(source: Source, choices: Choices) -> Reading[World]:
    network = tntp.read_tntp(source.lines, source.path)
    return network.reading(replace(choices, cost=choices.cost or tntp.COST))


def _transitions(source: Source, _: Choices) -> Reading[World]:
    head = source.table.head
    bare = 0, {role: at for at, role in enumerate(USUAL)}
    return read_transitions(source.table, *(by_header(head) or by_content(head) or bare))


FORMATS = {
    "grid": Format("a grid", _grid),
    "picture": Format("a picture", _picture),
    "micromouse": Format("a micromouse drawing", _micromouse),
    "micromouse-num": Format(
        "a micromouse num file", lambda s, _: micromouse.read_micromouse_num(s.lines)
    ),
    "micromouse-binary": Format(
        "a binary micromouse maze", lambda s, _: micromouse.read_micromouse_binary(s.data)
    ),
    "openings": Format("a table of openings", lambda s, _: read_openings(s.table)),
    "moving-ai": Format("a Moving AI map", lambda s, c: read_moving_ai(s.lines, c.legend)),
    "edges": Format("an edge list", lambda s, c: read_edge_table(s.table, c.cost)),
    "counted-edges": Format(
        "a counted edge list", lambda s, c: read_edge_table(s.table, c.cost, counted=True)
    ),
    "edge-dicts": Format("a NetworkX edge list", lambda s, _: read_edge_dicts(s.lines)),
    "adjacency": Format("an adjacency list", lambda s, _: read_adjacency(s.lines)),
    "matrix": Format("a matrix", lambda s, _: read_matrix(s.table)),
    "graphml": Format("GraphML", lambda s, _: read_graphml(s.data)),
    "gml": Format("GML", lambda s, _: read_gml(s.text)),
    "dot": Format("DOT", lambda s, _: read_dot(s.text)),
    "gexf": Format("GEXF", _gexf),
    "pajek": Format("a Pajek network", _pajek),
    "json": Format("a JSON graph", lambda s, _: via_networkx.read_node_link(s.json)),
    "dimacs": Format("a DIMACS graph", lambda s, _: read_dimacs(s.lines)),
    "tntp": Format("a TNTP network", _tntp),
    "transitions": Format("a table of transitions", _transitions),
}
_SPELLED_OUT = {"grid": "the cells of a maze", "matrix": "a matrix of the costs between nodes"}
_BY_SHAPE = "grid", "edges", "adjacency", "matrix", "micromouse-num"


def read_world(path: Path, data: bytes, choices: Choices) -> World:
    return settled(read_file(path, data, choices))


def read_file(path: Path, data: bytes, choices: Choices) -> Reading[World]:
    """With the choices applied. What they leave open is in its doubts, and raises nothing."""
    if not data or data.isspace():
        raise InputError("the file is empty")
    source = Source(path, data)
    if choices.format is None:
        name, *others = formats_of(source, choices)
    elif (name := choices.format.strip().casefold()) in FORMATS:
        others = []
    else:
        raise InputError(f"--format: {unknown('format', choices.format, FORMATS)}")
    title, read = FORMATS[name]
    try:
        found = read(source, choices)
        reading = found.reading(choices) if isinstance(found, Network) else found
    except InputError as error:
        if choices.format or name not in _BY_SHAPE or re.search("--|past the limit", str(error)):
            raise
        raise InputError(f"{error} (read as {title}; --format names another)") from None
    doubts = dict(reading.doubts)
    if others:
        kinds = (_SPELLED_OUT.get(each, FORMATS[each].title) for each in (name, *others))
        cause = f"its numbers may be {listed(kinds, 'or')}"
        doubts["format"] = Doubt(
            cause, listed((f"--format {each}" for each in (name, *others)), "or")
        )
    notes = (*reading.notes, *source.notes)
    reading = replace(reading, format=name, title=title, doubts=doubts, notes=notes)
    if choices.legend and not reading.legend:
        raise InputError(f"--legend applies to the symbols of a maze ({reading.summary})")
    if choices.cost is not None and reading.world.noun != "graph":
        raise InputError(f"--cost applies to graphs only ({reading.summary})")
    return choices.answering(reading)
