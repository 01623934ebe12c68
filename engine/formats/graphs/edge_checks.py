"""Signs that a table was not meant as it was read, once all its rows are taken for edges."""

import re

import numpy as np

from engine.errors import InputError
from engine.formats.graphs.network import Network
from engine.formats.graphs.numerals import is_numeral
from engine.formats.reading import Doubt
from engine.formats.table import Row

_FEW_SLIPS = 3


def check_titles(network: Network, above: list[Row]) -> None:
    """Was a row that was taken for a title or a header an edge?"""
    for line, row in above:
        names_a_node = len(row) > 1 and (row[0] in network.numbers or row[1] in network.numbers)
        if names_a_node and not _are_counts(row, len(network.numbers), len(network.marks)):
            raise InputError(f"line {line}: the cost in {', '.join(row)[:80]!r} is no number")


def check_counts(network: Network, first: Row) -> None:
    line, row = first
    if not _are_counts(row, len(network.numbers), len(network.marks)):
        raise InputError(
            f"line {line}: {' '.join(row)[:80]!r} does not count the {len(network.numbers):,} "
            f"nodes and {len(network.marks):,} edges under it"
        )


def doubt_counts(network: Network, first: Row) -> None:
    """The first edge may be the counts of nodes and edges, as programming contests give them."""
    (line, row), edges = first, len(network.marks) - 1
    if row[1:2] == [str(edges)] and _are_counts(row, len(np.unique(network.ends[2:])), edges):
        network.doubts["format"] = Doubt(
            f"line {line}: {' '.join(row)[:80]!r} may be an edge, or count the nodes and edges",
            "--format edges for an edge, or --format counted-edges",
        )


def _are_counts(row: list[str], nodes: int, edges: int) -> bool:
    """There may be nodes that no edge meets, and more numbers, such as a start."""
    if len(row) < 2 or not all(cell.isdecimal() and len(cell) < 19 for cell in row):
        return False
    return int(row[0]) >= nodes and int(row[1]) == edges > 0


def doubt_sections(network: Network) -> None:
    """Rows of a name and numbers, with rows of two names under them or above them."""
    names, heads = list(network.numbers), network.ends[1::2]
    if not heads or is_numeral(names[heads[0]]) == is_numeral(names[heads[-1]]):
        return
    is_number = np.array([*map(is_numeral, names)])
    (turns,) = np.nonzero(np.diff(is_number[heads]))
    if len(turns) == 1 and not is_number[network.ends[::2]].any():
        before, after = network.marks[turns[0] : turns[0] + 2]
        if after > before + 1 or 0 < turns[0] < len(heads) - 2:
            network.doubts["format"] = Doubt(
                f"line {after}: a second section seems to begin, so one of them may list nodes",
                "a file with only the edges, or --format edges if every row is one",
            )


def check_spelling(network: Network) -> None:
    """Names that differ only in case are a slip if there are few, and one stands only once."""
    names = list(network.numbers)
    if not 0 < len(names) - len({*map(str.casefold, names)}) <= _FEW_SLIPS:
        return
    folded = {name.casefold(): name for name in names}
    for name in names:
        if (other := folded[name.casefold()]) != name:
            for node in network.numbers[other], network.numbers[name]:
                if network.ends.count(node) == 1:
                    raise InputError(
                        f"line {network.marks[network.ends.index(node) // 2]}: {name!r} and "
                        f"{other!r} differ only in case. Spell them alike, or rename one"
                    )


def check_bare_pairs(network: Network, sample: list[Row]) -> None:
    """Two columns with no header that we know: refuse those that may mean something else."""
    (line, first), rows = sample[0], [row for _, row in sample]
    if all(re.search(r"\w[-–>→]+\w", row[0]) and is_numeral(row[-1]) for row in rows):
        raise InputError(
            f"line {line}: {first[0]!r} may be two nodes. Give each a column of its own, "
            "or if it is one, put the header from,to above it"
        )
    is_lone = network.ends.count(0) == network.ends.count(1) == 1
    if is_lone and len(network.numbers) < len(network.ends) and not all(map(is_numeral, first)):
        raise InputError(
            f"line {line}: no other edge meets {', '.join(first)[:80]!r}. If it is a header, "
            "write from,to in its place; if it is an edge, put that header above it"
        )
