"""A table with a row for each edge, with or without a header."""

import re
from array import array
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from operator import itemgetter
from statistics import mode
from typing import Any

import numpy as np

from engine.errors import InputError
from engine.formats.graphs.edge_columns import Columns, find_columns, find_header, named_ends
from engine.formats.graphs.network import Network, check_edge_count
from engine.formats.graphs.numerals import is_numeral
from engine.formats.table import Row, Table, escaped, trimmed, unescaped
from engine.worlds.graph import Graph

_FEW_SLIPS = 3
_BATCH = 256  # rows; so few die before the garbage collector looks at them


def read_edge_table(table: Table) -> Network:
    skipped, header = find_header(table.head)
    sample = table.head[skipped:]
    if not sample:
        raise InputError(f"line {table.head[-1][0]}: there are no edges under the header")
    columns = find_columns(header, sample)
    width = max(len(header), mode(len(row) for _, row in reversed(sample)))
    network = Network()
    network.semicolons = table.separator == ";"
    rows = table.rows(sample[0][0])
    while batch := list(islice(rows, _BATCH)):
        _add(network, columns, _even(batch, width, header))
        check_edge_count(len(network.marks))
    if not named_ends(header):
        for line, row in table.head[:skipped]:  # taken for a title or a header: was it an edge?
            if len(row) > 1 and (row[0] in network.numbers or row[1] in network.numbers):
                raise InputError(f"line {line}: the cost in {', '.join(row)[:80]!r} is no number")
    if not header and width == 2:
        _check_bare_pairs(network, sample)
    if not columns.one_way:  # so no program wrote it
        _check_spelling(network)
    _restore_nodes(network)
    return network


def _check_spelling(network: Network) -> None:
    """Names that differ only in case are a slip if there are few, and one stands only once."""
    names = list(network.numbers)
    folded = {name.casefold(): name for name in names}
    if len(names) - len(folded) > _FEW_SLIPS:
        return
    for name in names:
        if (other := folded[name.casefold()]) != name:
            for node in network.numbers[other], network.numbers[name]:
                if network.ends.count(node) == 1:
                    raise InputError(
                        f"line {network.marks[network.ends.index(node) // 2]}: {name!r} and "
                        f"{other!r} differ only in case. Spell them alike, or rename one"
                    )


def _check_bare_pairs(network: Network, sample: list[Row]) -> None:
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


def edge_table_rows(graph: Graph, nodes: Mapping[str, Sequence[Any]]) -> Iterator[Sequence[Any]]:
    """A header and the edges, each with the attributes of its ends. A lone node has no target."""
    ends = np.column_stack([graph.tails, graph.heads]).ravel()
    linked, first = np.unique(ends, return_index=True)
    lone = np.setdiff1d(np.arange(graph.states), linked)
    if (np.diff(np.append(linked[first.argsort()], lone)) < 0).any():
        nodes = {**nodes, "order": range(1, graph.states + 1)}
    yield ["source", "target", "weight", "type"] + [
        f"{end}_{key}" for key in nodes for end in ("source", "target")
    ]
    tails = np.append(graph.tails, lone)
    heads = np.append(graph.heads, np.full(len(lone), -1))
    columns = []
    for values in graph.names, *nodes.values():
        cells = np.array(
            [*(escaped(v) if isinstance(v, str) else str(v) for v in values), ""], object
        )
        columns += [cells[tails].tolist(), cells[heads].tolist()]
    costs = [repr(cost).removesuffix(".0") for cost in graph.costs.tolist()] + [""] * len(lone)
    kinds = ["directed" if graph.directed else "undirected"] * len(tails)
    yield from zip(*columns[:2], costs, kinds, *columns[2:], strict=True)


def _even(batch: list[Row], width: int, header: list[str]) -> list[Row]:
    """The rows at one width, less repeats of the header, as in files that were joined."""
    even = []
    for line, row in batch:
        if len(row) != width:
            row = trimmed(row)
            if len(row) > width:
                raise InputError(
                    f"line {line}: {len(row)} cells, where other rows have {width}; "
                    "a cell that holds the separator needs quotes"
                )
            row += [""] * (width - len(row))
        if not (header and row[0] == header[0] and trimmed(row) == header):
            even.append((line, row))
    return even


def _add(network: Network, columns: Columns, batch: list[Row]) -> None:
    if not batch:
        return
    lines, rows = zip(*batch, strict=True)
    cells = list(zip(*rows, strict=True))
    tails, heads = (list(map(str.strip, cells[at])) for at in (columns.tail, columns.head))
    if columns.one_way and columns.tail < columns.one_way[0] < columns.head:  # as in A - B: 3
        heads = [head.removesuffix(":") for head in heads]
    costs = list(cells[columns.cost]) if columns.cost is not None else []
    if not (all(tails) and all(heads)):
        for at, line in enumerate(lines):
            if tails[at] and not heads[at] and columns.nodes and costs and not costs[at]:
                heads[at], costs[at] = tails[at], "inf"  # a lone node, as we write it
            elif not (tails[at] and heads[at]):
                raise InputError(f"line {line}: an edge needs two nodes")
    ends = list(
        map(network.numbers.__getitem__, chain.from_iterable(zip(tails, heads, strict=True)))
    )
    network.ends.extend(ends)
    network.marks.extend(lines)
    network.costs["cost"] += costs
    for end, key, at in columns.nodes:
        network.nodes[key].update(filter(itemgetter(1), zip(ends[end::2], cells[at], strict=True)))
    if columns.one_way:
        at, words = columns.one_way
        for cell in (meanings := dict.fromkeys(cells[at], False)):
            if (word := cell.strip().casefold()) not in words:
                line = lines[cells[at].index(cell)]
                raise InputError(f"line {line}: {cell!r} is none of {', '.join(words)}")
            meanings[cell] = words[word]
        network.one_way += map(meanings.__getitem__, cells[at])


def _restore_nodes(network: Network) -> None:
    """Undo what the writer did to the nodes' names and order."""
    names = list(network.numbers)
    if "'" in "".join(names) and len(plain := dict.fromkeys(map(unescaped, names))) == len(names):
        names = list(plain)
        network.numbers = dict(zip(names, range(len(names)), strict=True))
    network.nodes["aliases"] = {
        at: unescaped(text) for at, text in network.nodes["aliases"].items()
    }
    ranks = network.nodes.pop("order", {})
    if len(ranks) == len(names) and all(
        rank.isdecimal() and len(rank) < 10 for rank in ranks.values()
    ):
        order = sorted(ranks, key=lambda node: int(ranks[node]))
        new = np.argsort(order).tolist()
        network.numbers = {names[node]: at for at, node in enumerate(order)}
        network.ends = array("i", map(new.__getitem__, network.ends))
        for key, values in network.nodes.items():
            network.nodes[key] = {new[node]: value for node, value in values.items()}
