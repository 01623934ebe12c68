"""Graphs of the DIMACS challenges: one-way arcs `a 1 2 7`, or two-way edges `e 1 2`."""

import re

from engine.errors import InputError
from engine.formats.graphs.network import Network, check_edge_count, check_node_count

PROBLEM = re.compile(
    r"(?:\s++|c\b.*+)*+p[ \t]+([a-z]+)[ \t]+(\d{1,18})[ \t]+(\d{1,18})[ \t]*$", re.M
)
_LETTERS = {"sp": "a", "edge": "e", "edges": "e", "col": "e"}


def read_dimacs(text: str) -> Network:
    if not (problem := PROBLEM.match(text)):
        raise InputError("expected a line such as p sp 3 5, with the counts of nodes and arcs")
    first, nodes, edges = problem[0].count("\n") + 1, int(problem[2]), int(problem[3])
    if not (letter := _LETTERS.get(problem[1])):
        raise InputError(
            f"line {first}: Wanderlab reads DIMACS problems of kind sp or edge, not {problem[1]}"
        )
    check_node_count(nodes)
    check_edge_count(edges)
    network = Network()
    network.directed = letter == "a"
    network.numbers = {str(node + 1): node for node in range(nodes)}
    for number, line in enumerate(text[problem.end() :].split("\n"), first):
        if not (fields := line.split()) or fields[0] == "c":
            continue
        if fields[0] != letter or len(fields) not in (3, 4):
            raise InputError(f"line {number}: expected {letter}, two nodes and perhaps a cost")
        try:
            network.add_edge(
                fields[1], fields[2], {"length": fields[3]} if fields[3:] else {}, number
            )
        except KeyError as error:
            raise InputError(f"line {number}: {error} is no node from 1 to {nodes:,}") from None
    counts = [edges] if network.directed else [edges, edges / 2, edges * 2]  # some count both ways
    if len(network.marks) not in counts:
        raise InputError(
            f"line {first}: it promises {edges:,} edges, and has {len(network.marks):,}"
        )
    return network
