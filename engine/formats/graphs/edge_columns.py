"""Which row of an edge table is its header, and what each column holds."""

import re
from collections.abc import Container, Sequence
from itertools import chain
from statistics import mode
from typing import NamedTuple

from engine.errors import InputError
from engine.formats.graphs.network import COST_KEYS, NODE_KEYS
from engine.formats.graphs.numerals import is_numeral
from engine.formats.table import Row

_END_WORDS = (
    ("source", "from", "src", "origin", "tail", "start", "init", "node1", "u"),
    ("target", "to", "dst", "destination", "dest", "head", "end", "term", "node2", "v"),
)
_COST_WORDS = (*COST_KEYS[:-1], "dist", "km", "miles", "minutes", "duration", "price")
_NEVER_COSTS = {"id", "index", "key", "no", "nr", "row", "unnamed", "year", "date", "timestamp"}
_NODE_WORDS = (NODE_KEYS - {"name", "label"}) | {"order"}  # as in source_x
_KINDS = {"directed": True, "undirected": False, "mutual": False}
_ANSWERS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_ARROWS = {"->": True, "→": True, "--": False, "-": False, "<->": False}
_ONE_WAY = {"type": _KINDS, "direction": _KINDS, "directed": _ANSWERS, "oneway": _ANSWERS}


class Columns(NamedTuple):
    tail: int
    head: int
    cost: int | None
    one_way: tuple[int, dict[str, bool]] | None  # the column, and what its words mean
    nodes: list[tuple[int, str, int]]  # of an attribute of a node: which end, its key, its column


def find_header(rows: list[Row]) -> tuple[int, list[str]]:
    """How many rows stand above the first edge, and the header, if one of them is that."""
    width = mode(len(row) for _, row in reversed(rows))
    if width < 2:
        line = next(line for line, row in rows if len(row) < 2)
        raise InputError(f"line {line}: this is no maze or graph in a format that Wanderlab reads")
    wide = [at for at, (_, row) in enumerate(rows) if len(row) >= width]
    for at in wide[:5]:
        row = rows[at][1]
        # In a table of two columns, "u,v" may be an edge like the others.
        if named_ends(row) and (len(row) > 2 or not _recurs(row, rows[at + 1 :])):
            return at + 1, row
    # A header in other words has no number, and a table's edges have one or need no header.
    first = next(at for at in wide if len(rows[at][1]) == width)
    numbered = [at for at in wide if at >= first and any(map(is_numeral, rows[at][1]))]
    only_numbers = all(is_numeral(cell) for _, row in rows[first + 1 :] for cell in row)
    if numbered and (width > 2 or (only_numbers and not _recurs(rows[first][1], rows))):
        first = numbered[0]
    elif width > 2 and rows[first][1][1] not in _ARROWS:
        first += 1
    above = rows[first - 1][1] if first else []
    return first, above if len(above) >= width and not any(map(is_numeral, above)) else []


def named_ends(header: list[str]) -> tuple[int, int] | None:
    others = {*_NODE_WORDS, "time", "date"}
    taken = [at for at, title in enumerate(header) if others.intersection(title_words(title))]
    tail = _named(header, _END_WORDS[0], taken)
    head = _named(header, _END_WORDS[1], [tail, *taken])
    return None if tail is None or head is None or any(map(is_numeral, header)) else (tail, head)


def find_columns(header: list[str], sample: list[Row]) -> Columns:
    width = len(header) or mode(len(row) for _, row in reversed(sample))
    cells = [[row[at] for _, row in sample if at < len(row) and row[at]] for at in range(width)]
    numeric = [2 * sum(map(is_numeral, column)) >= len(column) > 0 for column in cells]
    titles = [set(title_words(title)) for title in header] or [{"column"}] * width
    ends = named_ends(header)
    nodes = [
        (end, key, at)
        for end, end_words in enumerate(_END_WORDS if ends else ())
        for at, words in enumerate(titles)
        for key in words & _NODE_WORDS
        if len(words) == 2 and words.intersection(end_words)
    ]
    taken = [*(ends or ()), *(at for _, _, at in nodes)]
    one_way = None
    for at, title in enumerate(header or [""] * width):
        meanings = _ONE_WAY.get(
            "".join(title_words(title)), _ARROWS if at == 1 and not header else {}
        )
        if any(cell.casefold() in meanings for cell in cells[at]):
            one_way = at, meanings
            taken.append(at)
    remarks = [  # such as "cost centre" and "start time"
        at
        for at, words in enumerate(titles)
        if (len(words) > 1 and not numeric[at]) or words.intersection(chain(*_END_WORDS))
    ]
    cost = _named(header, _COST_WORDS, taken + remarks)
    free = [
        at
        for at in range(width)
        if at not in (*taken, cost) and cells[at] and titles[at] - {*_NEVER_COSTS, "edge", "0"}
    ]
    if not ends:
        worded = [at for at in free if not numeric[at]]
        if len(pair := worded if len(worded) > 1 else free) < 2:
            raise InputError(f"line {sample[0][0]}: head the ends of an edge source and target")
        ends = pair[0], pair[1]
    if cost is None:
        free = [at for at in free if at not in ends and not titles[at] & _NEVER_COSTS]
        candidates = [at for at in free if numeric[at]]
        if len(candidates) > 1:
            listed = (repr(header[at]) if header else f"column {at + 1}" for at in candidates[:4])
            raise InputError(
                f"line {sample[0][0]}: the cost may be {' or '.join(listed)}; "
                "head the columns source, target and cost"
            )
        cost = next(iter(candidates or ([] if named_ends(header) else free)), None)
    return Columns(*ends, cost, one_way, nodes)


def _recurs(row: list[str], below: list[Row]) -> bool:
    return any(other != row and set(row).intersection(other) for _, other in below)


def title_words(title: str) -> list[str]:
    """The words of FromNodeId or "Distance (km)", in lower case. "Node 1" is one word."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title).casefold()
    return re.findall(r"[^\W_]+", re.sub(r"node[ _](?=\d)", "node", spaced))


def _named(header: list[str], wanted: Sequence[str], taken: Container[int | None]) -> int | None:
    """The column that bears the earliest of the wanted words, alone if possible."""
    found = [
        (len(words) > 1, rank, len(words), column)
        for column, words in enumerate(map(title_words, header))
        for rank, word in enumerate(wanted)
        if word in words and column not in taken
    ]
    return min(found)[-1] if found else None
