"""Which formats a file may be in. Most announce themselves; the others go by their shape."""

import re
from collections import Counter
from contextlib import suppress
from itertools import chain

from engine.errors import InputError
from engine.formats.choices import Choices
from engine.formats.graphs import dimacs, dot, edge_dicts, gml, tntp
from engine.formats.graphs.adjacency import is_adjacency
from engine.formats.graphs.directions import ARROWS
from engine.formats.graphs.edge_columns import named_ends
from engine.formats.graphs.graphml import xml_root
from engine.formats.graphs.matrix import matrix_layout
from engine.formats.mazes import micromouse, moving_ai, openings
from engine.formats.mazes.grid import Grid
from engine.formats.mazes.rows import Row, is_number, symbol_of, written_rows
from engine.formats.source import HEAD, Source, head_of
from engine.formats.table import SAMPLE_ROWS
from engine.formats.tables.columns import by_content, by_header

_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM.{4}\0{4}|RIFF.{4}WEBP|P[1-6]\s+(#[^\n]*\s+)*\d+\s+\d+\s",
    re.S,
)
_XML = re.compile(
    rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*<(\?xml|!--|!DOCTYPE|[\w:]+(\s+[\w:]+=|/?>\s*(<|$)))",
    re.I,
)
_PAJEK = re.compile(r"(?:\s++|%.*+)*+\*(vertices|network)\b", re.I)
_FOREIGN = {
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "a workbook or an archive; save it as CSV, or unpack it",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ": "a compressed file; unpack it first",
    rb"%PDF-|II\*\0|MM\0\*": "a PDF or a TIFF; save the maze as a PNG",
    rb"\x80[\x02-\x05]": "a pickle, which could run code; save it as .npy, CSV or JSON",
    rb"%%MatrixMarket": "a Matrix Market file, which Wanderlab does not read",
    rb"version 1(\.0)?\s+\d+\s+\S+\.map\s": "a Moving AI list of problems; open its .map file",
    rb"(?i)node\s+x\s+y\s*;": "a TNTP list of positions; open the _net file beside it",
}
_FIRST_ROWS = re.compile(rf"[\s,;]*+(?:.*+\n?){{0,{SAMPLE_ROWS}}}")
_CELL = re.compile(r"[\s(\[]*\d+\s*[,; ]\s*\d+[\s)\]]*")
_IN_OWN_SYMBOLS = re.compile(r"[ SGH#.]+|[SGHF#.\d]+", re.I)
_FEW_CODES = 8
_MOSTLY = 0.6  # of a maze is wall and floor


def formats_of(source: Source, choices: Choices) -> list[str]:
    """One, or else all that it may be, with the likeliest first."""
    if name := _announced(source):
        return [name]
    head = head_of(source.drawing)
    if micromouse.POSTS.search(head_of(source.posted)):
        return ["micromouse"]
    if edge_dicts.EDGE.search(head):
        return ["edge-dicts"]
    sample = _FIRST_ROWS.match(head)
    assert sample
    rows, is_maze = written_rows(sample[0]).rows, _says_maze(choices)
    if isinstance(rows[0][1], str):  # no separator stands between its characters
        return ["grid" if _is_drawn([str(row) for _, row in rows]) else _table_format(source)]
    cells = Counter(map(symbol_of, chain.from_iterable(row for _, row in rows)))
    if _has_header(source):
        return [_table_format(source)]
    if all(map(is_number, cells)):
        return _of_numbers(source, rows, cells, is_maze)
    return ["grid" if _are_symbols(rows, cells, is_maze) else _table_format(source)]


def _announced(source: Source) -> str | None:
    start = source.data[:HEAD]
    if micromouse.is_micromouse_binary(source.data):
        return "micromouse-binary"
    if _PICTURE.match(start):
        return "picture"
    for signature, what in _FOREIGN.items():
        if re.match(signature, start.removeprefix(b"\xef\xbb\xbf")):
            raise InputError(f"this is {what}")
    if _XML.match(start[:1000].replace(b"\0", b"")):
        return "gexf" if xml_root(source.data) == "gexf" else "graphml"
    if source.is_exported:
        return "transitions" if by_header(source.table.head[:1]) else "edges"
    if source.is_json:
        return None if source.key_of_rows else "json"
    tests = {
        "dot": dot.HEADING.match,
        "gml": gml.HEADING.match,
        "pajek": _PAJEK.match,
        "dimacs": dimacs.PROBLEM.match,
        "tntp": tntp.METADATA.search,
        "moving-ai": moving_ai.KIND.search,
        "openings": openings.HEADER.search,
    }
    return next((name for name, test in tests.items() if test(source.head)), None)


def _says_maze(choices: Choices) -> bool | None:
    """Whether the user's choices suit a maze or a graph. None if they suit both."""
    if choices.directed is not None or choices.cost is not None:
        return False
    if choices.legend or choices.moves:
        return True
    targets = choices.targets or ()
    for place in choices.start, *([targets] if isinstance(targets, str) else targets):
        if place is not None:
            return isinstance(place, tuple | list) or bool(_CELL.fullmatch(str(place)))
    return None


def _is_drawn(lines: list[str]) -> bool:
    """Whether lines of characters are a picture, perhaps a faulty one, and not words."""
    if 2 * sum(bool(_IN_OWN_SYMBOLS.fullmatch(line)) for line in lines) > len(lines):
        return True
    marks, words = Counter("".join(lines)), [line.split() for line in lines]
    share = sum(count for _, count in marks.most_common(3)) / marks.total()
    is_plain = share >= (_MOSTLY if len(marks) <= _FEW_CODES else 0.8)
    bars = {line.strip("|").count("|") for line in lines}
    has_columns = len(bars) == 1 and bars != {0}
    has_names = len(marks) > 4 and all(
        len(each) == len(words[0]) > 1 and each[0][-1].isalnum() and each[-1][-1].isalnum()
        for each in words
    )
    has_numbers = " " in marks and sum(map(str.isdigit, marks)) > 4
    return is_plain and not (has_columns or has_names or has_numbers or marks.keys() & {*",;:"})


def _has_header(source: Source) -> bool:
    """That of an edge list, of transitions, or of a matrix with names."""
    try:
        head = source.table.head
    except InputError:  # every row may begin with a #
        return False
    if by_header(head) or any(named_ends(row) for _, row in head[:5] if len(row) > 1):
        return True
    layout = matrix_layout(source.table)
    if layout and not all(map(is_number, layout.names)):
        return len({*layout.names} - {*"SG#."}) == len(layout.names) or layout.labelled
    words = {cell for cell in head[0][1] if len(cell) > 2 and cell[0].isalpha()}
    return len(words) == len(head[0][1]) == len(head[-1][1]) > 2


def _are_symbols(rows: list[Row], cells: Counter[str], is_maze: bool | None) -> bool:
    """Whether separated cells are a maze's. S,G,5 is an edge, and so is a - b."""
    width = max(len(row) for _, row in rows)
    if sum(count for cell, count in cells.items() if len(cell) > 2) > cells.total() / 10:
        return False
    if cells.keys() & {*"#."} or is_maze:
        return True
    if width < 5 and all(len(row) > 2 and row[0] != row[1] in ARROWS for _, row in rows):
        return False
    if cells["S"] == 1 and cells.keys() <= {*"SGHF01"} and width > 2 and len(rows) > 1:
        return is_maze is None or width > 3
    is_own = cells.keys() <= {*"SGHFsghf0123456789"} and bool(cells.keys() & {*"SGsg"})
    return width > 3 and (is_own or (_is_coded(cells) and is_maze is None))


def _is_coded(cells: Counter[str]) -> bool:
    usual = sum(count for _, count in cells.most_common(2))
    return len(cells) <= _FEW_CODES and usual >= _MOSTLY * cells.total()


def _of_numbers(
    source: Source, rows: list[Row], cells: Counter[str], is_maze: bool | None
) -> list[str]:
    """Bare numbers may be a maze, a matrix, a list of edges or transitions."""
    if micromouse.is_micromouse_num(source.head):
        return ["micromouse-num", "grid"] if len(rows) <= 4 else ["micromouse-num"]
    if is_maze:
        return ["grid"]
    are_bits = cells.keys() <= {*"01"}
    if not _is_coded(cells) or len(rows[0][1]) < 4:
        return [_table_format(source)]
    with suppress(InputError):  # which the reader will name
        if len({*source.grid.cells.shape}) == 1:
            return _of_a_square(source.grid, are_bits, is_maze)
    with suppress(InputError):
        if not are_bits and by_content(source.table.head):
            return ["grid", "transitions"]
    return ["grid" if is_maze is None else _table_format(source)]


def _of_a_square(grid: Grid, are_bits: bool, is_maze: bool | None) -> list[str]:
    """A graph's matrix has no edge from a node to itself, and a maze often has a wall around it."""
    is_hollow = {grid.symbols[at] for at in grid.cells.diagonal()} == {"0"}
    rim = grid.rim()
    is_walled = any(count >= 0.8 * rim.total() for symbol, count in rim.items() if symbol != "0")
    is_symmetric = bool((grid.cells == grid.cells.T).all())
    if is_maze is False:
        return ["grid", "matrix"] if is_walled and not is_hollow else ["matrix"]
    if is_hollow or (is_symmetric and not is_walled):
        return ["matrix", "grid"] if are_bits and not is_symmetric else ["matrix"]
    return ["grid"] if are_bits or is_walled else ["grid", "matrix"]


def _table_format(source: Source) -> str:
    if is_adjacency(head_of(source.lines)):
        return "adjacency"
    if by_header(source.table.head) or by_content(source.table.head):
        return "transitions"
    return "matrix" if matrix_layout(source.table) else "edges"
