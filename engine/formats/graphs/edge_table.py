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
from engine.formats.graphs import edge_checks
from engine.formats.graphs.edge_columns import Columns, find_columns, find_header, named_ends
from engine.formats.graphs.network import Network, check_edge_count
from engine.formats.reading import shown, skipped
from engine.formats.table import Row, Table, escaped, trimmed, unescaped
from engine.worlds.graph import Graph

_BATCH = 256  # rows; so few die before the garbage collector looks at them


def read_edge_table(table: Table, cost: str | None, *, counted: bool = False) -> Network:
    """If it is `counted`, its first row holds the numbers of nodes and edges."""
    head = table.head[counted:]
    if not head:
        raise InputError(f"line {table.head[0][0]}: there are no edges under the counts")
    above, header = find_header(head)
    sample = head[above:]
    if not sample:
        raise InputError(f"line {head[-1][0]}: there are no edges under the header")
    columns = find_columns(header, sample, cost)
    width = max(len(header), mode(len(row) for _, row in reversed(sample)))
    network = Network()
    network.semicolons, network.by_place = table.separator == ";", columns.by_place
    rows = table.rows(sample[0][0])
    while batch := list(islice(rows, _BATCH)):
        _add(network, columns, _even(batch, width, header))
        check_edge_count(len(network.marks))
    network.notes += skipped(line for line, _ in table.head[: counted + above - bool(header)])
    if not named_ends(header):
        edge_checks.check_titles(network, head[:above])
        edge_checks.doubt_sections(network)
        if header:
            ends = (shown(header[at]) for at in (columns.tail, columns.head))
            network.notes.append("edges run from {} to {}".format(*ends))
    if counted:
        edge_checks.check_counts(network, table.head[0])
    elif not header:
        edge_checks.doubt_counts(network, sample[0])
    if not header and width == 2 and not counted:
        edge_checks.check_bare_pairs(network, sample)
    if columns.direction is None:  # so no program wrote it
        edge_checks.check_spelling(network)
    _restore_nodes(network)
    if "role" not in network.nodes:  # so we did not write it
        _merge_whole_numbers(network)
    return network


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
                    "a cell that holds the separator needs quotes, "
                    "and a list of each node's neighbours needs --format adjacency"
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
    if columns.tail < (columns.direction or 0) < columns.head:  # as in A - B: 3
        heads = [head.removesuffix(":") for head in heads]
    attributes = {title: list(cells[at]) for title, at in columns.attributes.items()}
    costs = attributes.get("weight")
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
    for title, column in attributes.items():
        network.attributes[title] += column
    for end, key, at in columns.nodes:
        network.nodes[key].update(filter(itemgetter(1), zip(ends[end::2], cells[at], strict=True)))


def _merge_whole_numbers(network: Network) -> None:
    """pandas writes 2 as 2.0 in a column that has gaps, and as 2 in the column beside it."""
    names = list(network.numbers)
    if ".0" not in "".join(names):
        return
    twins = {
        name: name[:-2] for name in names if name[-2:] == ".0" and name[:-2] in network.numbers
    }
    if not (twins and all(re.fullmatch(r"-?\d+(\.0)?", name) for name in names)):
        return
    kept = [name for name in names if name not in twins]
    network.numbers = dict(zip(kept, range(len(kept)), strict=True))
    _renumber(network, [network.numbers[twins.get(name, name)] for name in names])
    network.nodes["aliases"] |= {network.numbers[whole]: name for name, whole in twins.items()}
    network.notes.append("took {} and {} for one node".format(*next(iter(twins.items()))))


def _renumber(network: Network, new: list[int]) -> None:
    network.ends = array("i", map(new.__getitem__, network.ends))
    for key, values in network.nodes.items():
        network.nodes[key] = {new[node]: value for node, value in values.items()}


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
        network.numbers = {names[node]: at for at, node in enumerate(order)}
        _renumber(network, np.argsort(order).tolist())
