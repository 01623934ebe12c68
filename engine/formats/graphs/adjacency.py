"""A line for each node, with its neighbours: `a: b c`, `1 2,4 3,9` or `A -> B(4), C(9)`."""

import re

from engine.errors import InputError
from engine.formats.graphs.network import Network
from engine.formats.reading import skipped

_NAME = r"[^\s,;:()]++"
_COST = r"[-+]?[\d.]++(?:[eE][-+]?\d++)?"
_NODE = re.compile(rf"\s*+(?:([^:,;\t]+?)\s*+(?::|->|→)(?=\s|\Z)|({_NAME}))")
_EMPTY = re.compile(r"\s*(#|%|//)|[\s,;]*$")
_ENTRY = re.compile(rf"^\s*{_NAME}(\s*(:|->|→)|\s+{_NAME},\d)")
_EDGE = re.compile(r" - |--|->|→")  # as in A - B: 3
_WEIGHED = re.compile(
    rf"[\s,;]*+(?:\(\s*+({_NAME})\s*+,\s*+({_COST})\s*+\)"
    rf"|({_NAME})(?:[,:]({_COST})|\s*+\(\s*+({_COST})\s*+\)))(?![^\s,;])"
)


def is_adjacency(head: str) -> bool:
    """Whether every line has a colon after its node, or a cost for each of its neighbours."""
    lines = [line for _, line in _lines(head)[1][:100]]
    nodes = [node for line in lines if (node := _NODE.match(line))]
    if not nodes or len(nodes) < len(lines):
        return False
    rests = [node.string[node.end() :] for node in nodes]
    if all(_weighed(rest) is not None and rest[:1] not in (",", ";") for rest in rests):
        # "Route 9,5" may be a name and a number, but no name holds a tab.
        is_plain = all(
            node[1] or "\t" in node.string.strip() or not rest.strip()
            for node, rest in zip(nodes, rests, strict=True)
        )
        heads = [[head for head, _ in _weighed(rest) or ()] for rest in rests]
        tails = {node[1] or node[2] for node in nodes}
        return any(heads) and (is_plain or any(each[1:] or tails & {*each} for each in heads))
    return len(nodes) > 1 and all(n[0].endswith(":") and not _EDGE.search(n[0]) for n in nodes)


def read_adjacency(text: str) -> Network:
    network, is_weighed = Network(), None
    titles, lines = _lines(text)
    network.notes += skipped(titles)
    for number, line in lines:
        if not (node := _NODE.match(line)):
            raise InputError(f"line {number}: expected a node and then its neighbours")
        tail, rest = node[1] or node[2], line[node.end() :]
        network.add_node(tail, {})
        if not rest.strip(" \t,;"):
            continue
        pairs = None if rest[0] in ",;" else _weighed(rest)
        if is_weighed not in (None, is_weighed := bool(pairs)):
            raise InputError(f"line {number}: give a cost for every neighbour, or for none")
        for head, cost in pairs or ():
            network.add_edge(tail, head, {"cost": cost}, number)
        if not pairs:
            heads = re.split(r"[,;\t]" if re.search("[,;]", rest) else r"\s", rest)
            for head in filter(None, map(str.strip, heads)):
                if re.search(r"\s[\d.]+\Z|[():]", head):
                    raise InputError(f"line {number}: write {head[:40]!r} like b(4), with its cost")
                network.add_edge(tail, head, {}, number)
    return network


def _lines(text: str) -> tuple[list[int], list[tuple[int, str]]]:
    """The numbers of the titles, and the lines under them that hold anything."""
    lines = [each for each in enumerate(text.split("\n"), 1) if not _EMPTY.match(each[1])]
    first = next((at for at, (_, line) in enumerate(lines[:4]) if _ENTRY.search(line)), 0)
    # Only among lines of another form can a line of several words be no node with its neighbours.
    is_uniform = all(_ENTRY.search(line) or len(line.split()) < 2 for _, line in lines[first:99])
    titles = [n for n, line in lines[:first] if is_uniform and len(line.split()) > 1]
    return titles, [each for each in lines if each[0] not in titles]


def _weighed(rest: str) -> list[tuple[str, str]] | None:
    pairs, at = [], 0
    while pair := _WEIGHED.match(rest, at):
        pairs.append((pair[1] or pair[3], pair[2] or pair[4] or pair[5]))
        at = pair.end()
    return None if rest[at:].strip(" \t,;") else pairs
