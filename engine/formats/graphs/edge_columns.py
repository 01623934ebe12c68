"""Which row of an edge table is its header, and what each column holds."""

from collections.abc import Container, Sequence
from statistics import mode
from typing import NamedTuple

from engine.errors import InputError
from engine.formats.graphs import costs
from engine.formats.graphs.attributes import title_words
from engine.formats.graphs.directions import ARROWS, direction_words, is_about_direction
from engine.formats.graphs.network import NODE_KEYS
from engine.formats.graphs.numerals import is_amount, is_numeral
from engine.formats.table import Row

_END_WORDS = (
    ("source", "from", "src", "origin", "tail", "start", "init", "node1", "u"),
    ("target", "to", "dst", "destination", "dest", "head", "end", "term", "node2", "v"),
)
_NODE_WORDS = (NODE_KEYS - {"name", "label"}) | {"order"}  # as in source_x


class Columns(NamedTuple):
    tail: int
    head: int
    attributes: dict[str, int]  # the columns that may give a cost or a direction, by their titles
    by_place: str  # the one of those that can be nothing but the cost
    direction: int | None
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
    elif width > 2 and rows[first][1][1] not in ARROWS:
        first += 1
    above = rows[first - 1][1] if first else []
    return first, above if len(above) >= width and not any(map(is_numeral, above)) else []


def named_ends(header: list[str]) -> tuple[int, int] | None:
    others = {*_NODE_WORDS, "time", "date"}
    taken = [at for at, title in enumerate(header) if others.intersection(title_words(title))]
    tail = _named(header, _END_WORDS[0], taken)
    head = _named(header, _END_WORDS[1], [tail, *taken])
    return None if tail is None or head is None or any(map(is_numeral, header)) else (tail, head)


def find_columns(header: list[str], sample: list[Row], cost: str | None) -> Columns:
    """`cost` is the title or the number of a column, if the user has named one."""
    width = len(header) or mode(len(row) for _, row in reversed(sample))
    cells = [[row[at] for _, row in sample if at < len(row) and row[at]] for at in range(width)]
    numeric = [2 * sum(map(is_amount, column)) >= len(column) > 0 for column in cells]
    titles, ends = _titles(header, cells), named_ends(header)
    nodes = [
        (end, key, at)
        for end, end_words in enumerate(_END_WORDS if ends else ())
        for at, words in enumerate(map(set, map(title_words, header)))
        for key in words & _NODE_WORDS
        if len(words) == 2 and words.intersection(end_words)
    ]
    taken = {*(ends or ()), *(at for _, _, at in nodes)}
    # Under a header, a first column without a title is an index.
    rest = [at for at in range(width) if at not in taken and (at or not header or header[0])]
    direction = next((at for at in rest if direction_words(titles[at], cells[at])), None)
    free = [at for at in rest if at != direction and cells[at]]
    free = [at for at in free if not (costs.is_id(titles[at]) or costs.is_date(titles[at]))]
    if not ends:
        wanted = costs.named(cost or "", titles)
        others = [at for at in free if titles[at] != wanted]
        others = [at for at in others if not (numeric[at] and costs.rank(titles[at]))]
        worded = [at for at in others if not numeric[at]]
        if len(pair := worded if len(worded) > 1 else others) < 2:
            raise InputError(f"line {sample[0][0]}: head the ends of an edge source and target")
        ends = pair[0], pair[1]
    free = [at for at in free if at not in ends]
    numbers = [at for at in free if numeric[at]] or ([] if named_ends(header) else free[:1])

    def may_matter(at: int) -> bool:
        is_named = costs.rank(titles[at]) or is_about_direction(titles[at])
        has_numbers = any(map(is_amount, cells[at])) or not cells[at]  # they may come further down
        return bool(at in (direction, *numbers) or is_named or has_numbers)

    attributes = {titles[at]: at for at in rest if at not in ends and may_matter(at)}
    by_place = titles[numbers[0]] if len(numbers) == 1 else ""
    return Columns(*ends, attributes, by_place, direction, nodes)


def _titles(header: list[str], cells: list[list[str]]) -> list[str]:
    """One of its own for each column."""
    titles = [f"column {at + 1}" for at in range(len(cells))]
    if not header and len(cells) > 2 and any(cell in ARROWS for cell in cells[1]):
        titles[1] = "the arrows"
    seen = set()
    for at, title in enumerate(header):
        if title:
            titles[at] = f"{title} ({at + 1})" if title in seen else title
            seen.add(title)
    return titles


def _recurs(row: list[str], below: list[Row]) -> bool:
    return any(other != row and set(row).intersection(other) for _, other in below)


def _named(header: list[str], wanted: Sequence[str], taken: Container[int | None]) -> int | None:
    """The column that bears the earliest of the wanted words, alone if possible."""
    found = [
        (len(words) > 1, rank, len(words), column)
        for column, words in enumerate(map(title_words, header))
        for rank, word in enumerate(wanted)
        if word in words and column not in taken
    ]
    return min(found)[-1] if found else None
