"""A table with a row and a column for each node, whose cells are the costs of edges."""

import functools
import re
import unicodedata
from typing import NamedTuple

import numpy as np

from engine.errors import InputError
from engine.formats.graphs.edge_columns import named_ends
from engine.formats.graphs.network import Network, check_edge_count
from engine.formats.graphs.numerals import is_numeral
from engine.formats.reading import skipped
from engine.formats.table import SAMPLE_ROWS, Row, Table, trimmed

ENTRIES = "the cells"
_NO_EDGE = re.compile(
    r"|[-−]?0*[.,]?0+(e[-+]?0+)?|[-−]1([.,]0*)?(e\+0+)?|[-–—x∞]|inf|nan|n/?a", re.I
)


class Layout(NamedTuple):
    first_line: int  # of the costs
    names: list[str]
    titles: int  # rows above the matrix
    labelled: bool  # each row begins with its node


def matrix_layout(table: Table) -> Layout | None:
    """None if the table does not look like a matrix. Without names, nodes are numbered from 0."""
    for index, (line, top) in enumerate(table.head[:10]):
        body = table.head[index + 1 :]
        if names := _column_names(top, body):
            return Layout(line + 1, names, index, labelled=True)
        size = max((len(row) for _, row in body), default=0)
        counting = top in (_numbers(0, size), _numbers(1, size))  # as pandas heads its columns
        if counting and len(body) in (size, SAMPLE_ROWS - index - 1) and _is_square(body, size):
            return Layout(line + 1, top, index, labelled=False)
        if len(top) < 3 <= size and {*top} == {str(size)}:  # a line of counts
            continue
        if all(map(_is_entry, top)):
            size = max(size, len(top))
            if _is_square(table.head[index:], size):
                return Layout(line, _numbers(0, size), index, labelled=False)
            break
        if len(top) >= size:  # no title, then
            named = len(set(top)) == len(top) and not any(map(_is_entry, top))
            if named and not named_ends(top) and _is_square(body, len(top)):
                return Layout(line + 1, top, index, labelled=False)
            if not body or not _column_names(body[0][1], body[1:]):
                break
    return None


def matrix_direction(network: Network) -> bool | None:
    """One-way edges on both sides of the diagonal settle it. A triangle alone leaves it open."""
    tails, heads = np.array(network.ends).reshape(-1, 2).T
    symmetric = np.array_equal(
        np.sort(tails << np.int64(32) | heads), np.sort(heads << np.int64(32) | tails)
    )
    return True if (tails < heads).any() and (tails > heads).any() and not symmetric else None


def _numbers(first: int, count: int) -> list[str]:
    return list(map(str, range(first, first + count)))


@functools.lru_cache(maxsize=256)
def _is_gap(cell: str) -> bool:
    return _NO_EDGE.fullmatch(unicodedata.normalize("NFKC", cell).strip()) is not None


def _is_entry(cell: str) -> bool:
    return cell.casefold() != "x" and (_is_gap(cell) or is_numeral(cell))


def _column_names(top: list[str], body: list[Row]) -> list[str] | None:
    """The names in `top`, if they are also those that begin the rows."""
    labels = {row[0].casefold() for _, row in body}
    names = top if top[0] and top[0].casefold() in labels else top[1:]  # R writes no corner
    shared = len(labels & {name.casefold() for name in names})
    entries = [_is_gap(cell) or is_numeral(cell) for _, row in body[:5] for cell in row[1:]]
    counting = top == _numbers(0, len(top)) and [row[0] for _, row in body[:4]] == top[1:5]
    if len(names) < 4:  # as narrow as an edge list
        fits = shared == len(names) == len(body) > 1 and all(entries) and not is_numeral(top[0])
    else:
        fits = 2 * shared > max(len(labels), min(len(names), SAMPLE_ROWS))
        fits &= 2 * sum(entries) >= len(entries) and 2 * len(labels) > len(body)
        fits &= len(set(names)) * 2 > len(names) and (not is_numeral(top[0]) or counting)
    return names if fits else None


def _is_square(rows: list[Row], size: int) -> bool:
    """Whether bare numbers are a matrix. A short edge list is square too, but has a diagonal."""
    if size > 5:
        return 0 < len(rows) < 2 * size and all(map(_is_entry, rows[0][1]))
    if size < 3 or len(rows) != size:
        return False
    diagonal = [row[at] for at, (_, row) in enumerate(rows) if at < len(row)]
    numeric = all(_is_entry(cell) for _, row in rows for cell in row)
    return numeric and (all(map(_is_gap, diagonal)) or (set(diagonal) <= {"0", "1"} and size > 3))


def read_matrix(table: Table) -> Network:
    size = max(len(row) for _, row in table.head)
    bare = Layout(table.head[0][0], _numbers(0, size), 0, labelled=False)
    first_line, names, titles, labelled = matrix_layout(table) or bare
    network = Network()
    network.semicolons = table.separator == ";"
    for column, name in enumerate(names):
        if not name or network.numbers[name] != column:
            raise InputError(f"line {first_line - 1}: each column needs a name of its own")
    numbers = {name.casefold(): at for at, name in enumerate(names)} | network.numbers
    done: set[int] = set()
    line = first_line
    for line, row in table.rows(first_line):
        cells, tail = trimmed(row), len(done)
        if labelled:
            label = cells.pop(0)
            tail = numbers.get(label, numbers.get(label.casefold(), -1))
            if tail < 0 or tail in done:
                cause = "has a second row" if tail in done else "names no column of the matrix"
                raise InputError(f"line {line}: {label!r} {cause}")
        if tail == len(names):
            raise InputError(f"line {line}: a matrix of {tail} columns has {tail} rows, not more")
        given = len(row) - labelled
        if len(cells) > len(names) or (given < len(names) and given not in (tail, tail + 1)):
            raise InputError(f"line {line}: {given} costs, where the matrix has {len(names)} nodes")
        done.add(tail)
        heads = [head for head, cell in enumerate(cells) if not _is_gap(cell)]
        check_edge_count(len(network.marks) + len(heads))
        network.ends.extend([end for head in heads for end in (tail, head)])
        network.marks.extend([line] * len(heads))
        network.attributes[ENTRIES] += [cells[head] for head in heads]
    if len(done) < len(names):
        lacking = next(name for at, name in enumerate(names) if at not in done)
        raise InputError(f"line {line}: the matrix ends without a row for {lacking!r}")
    network.directed, network.by_place = matrix_direction(network), ENTRIES
    network.notes += skipped(line for line, _ in table.head[:titles])
    return network
