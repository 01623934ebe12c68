"""Telling a maze, graph or table file by its content, and handing it to its reader."""

import re
import unicodedata
from pathlib import Path

from engine.disk import decode
from engine.errors import InputError
from engine.formats.choices import Choices, OpenQuestionError, Reading
from engine.formats.graphs import dot, edge_dicts, tntp
from engine.formats.graphs.edge_table import read_edge_table
from engine.formats.graphs.gml import read_gml
from engine.formats.graphs.graphml import read_graphml
from engine.formats.graphs.matrix import read_matrix
from engine.formats.graphs.network import line_at
from engine.formats.mazes import micromouse, moving_ai
from engine.formats.mazes.occupancy import read_occupancy
from engine.formats.mazes.settings import SETTING, with_settings
from engine.formats.mazes.text import is_maze_text, maze_of_rows, maze_rows
from engine.formats.table import Table
from engine.formats.tables.columns import by_content, by_header
from engine.formats.tables.csv_file import read_transitions
from engine.worlds.maze import MAX_CELLS
from engine.worlds.world import World

__all__ = ["Choices", "OpenQuestionError", "read_world"]

MAX_LINES = MAX_CELLS + 1000  # for formats with a line to each cell or edge
_HEAD = 65_536  # characters that tell the format
_XML = re.compile(r"\s*<(\?xml|!--|!DOCTYPE|[\w:]+(\s+[\w:]+=|>\s*<))", re.I)
_GML = re.compile(r'(?:\s++|#.*+|(?!graph\b)\w++[ \t]++(?:"[^"]*+"|[\d.]++))*+graph\s*\[', re.I)
_EXPORTED = re.compile(
    r"\W?(source\W+target\W+weight\W+type\W+source_role"
    r"|state\W+action\W+next\W+chance\W+reward\W+(noise\W+)?world)"
)
_FOREIGN = {
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "a workbook or an archive; save it as CSV, or unpack it",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ": "a compressed file; unpack it first",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|%PDF-": "a picture or a PDF, which Wanderlab does not read",
    rb"\x93NUMPY": "a NumPy file; from Python, pass it to maze_from_array, graph_from_matrix "
    "or table_from_arrays",
    rb'\s*(\{\s*"|\[\s*\{)': "JSON, which Wanderlab does not read; use CSV or GraphML",
    rb"(?i)\s*\*(vertices|network)\b": "a Pajek network, which Wanderlab does not read",
    rb"%%MatrixMarket": "a Matrix Market file, which Wanderlab does not read",
    rb"(c\b.*\n)*+p (sp|edge|max) \d": "a DIMACS graph, which Wanderlab does not read",
    rb"version 1(\.0)?\s+\d+\s+\S+\.map\s": "a Moving AI list of problems; open its .map file",
    rb"(?i)node\s+x\s+y\s*;": "a TNTP list of positions; open the _net file beside it",
}


def read_world(path: Path, data: bytes, choices: Choices) -> World:
    return choices.settle(_read(path, data, choices.directed))


def _read(path: Path, data: bytes, directed: bool | None) -> Reading[World]:
    if not data or data.isspace():
        raise InputError("the file is empty")
    if micromouse.is_micromouse_binary(data):
        return micromouse.read_micromouse_binary(data)
    for signature, what in _FOREIGN.items():
        if re.match(signature, data[:_HEAD].removeprefix(b"\xef\xbb\xbf")):
            raise InputError(f"this is {what}")
    text = decode(data).replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    if "\0" in text:
        raise InputError(f"{line_at(text, text.index(chr(0)))}: this is not UTF-8 text")
    if _XML.match(text):
        return read_graphml(text).reading(directed)
    if _EXPORTED.match(text):  # its names are exact, and can look like any other format
        _check_length(text)
        if columns := by_header((table := Table(text)).head[:1]):
            return read_transitions(table, *columns)
        return read_edge_table(table).reading(directed)
    text = unicodedata.normalize("NFC", text)  # accents, as keyboards type them
    head = _head(text)
    if dot.HEADING.match(head):
        return dot.read_dot(text).reading(directed)
    if _GML.match(head):
        return read_gml(text).reading(directed)
    _check_length(text)
    if tntp.METADATA.search(head):
        return tntp.read_tntp(text, path).reading(directed)
    if moving_ai.KIND.search(head):
        return moving_ai.read_moving_ai(text)
    picture = (SETTING.sub("", text) if "=" in text else text).replace("\xa0", " ")
    if micromouse.POSTS.search(_head(picture)):
        return with_settings(micromouse.read_micromouse_text(picture), text)
    if micromouse.is_micromouse_num(head):
        return micromouse.read_micromouse_num(text)
    if is_maze_text(_head(picture)):
        return with_settings(maze_of_rows(maze_rows(picture)), text)
    if edge_dicts.EDGE.search(head):
        return edge_dicts.read_edge_dicts(text).reading(directed)
    table = Table(text)
    if columns := by_header(table.head):
        return read_transitions(table, *columns)
    if directed is None and (maze := read_occupancy(table)):
        return maze
    if columns := by_content(table.head):
        return read_transitions(table, *columns)
    return (read_matrix(table) or read_edge_table(table)).reading(directed)


def _head(text: str) -> str:
    return text[: text.find("\n", _HEAD) + 1 or None]


def _check_length(text: str) -> None:
    if text.count("\n") > MAX_LINES:
        raise InputError(f"it is past the limit of {MAX_LINES:,} lines")
