"""NetworkX's graphs, and the formats that it reads for us: node-link JSON, GEXF and Pajek.

Its readers pass over some things in silence, so each file is first put in a form that has none.
"""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any
from xml.etree import ElementTree

from engine.errors import InputError, located
from engine.formats.graphs.attributes import lowered
from engine.formats.graphs.graphml import xml_root
from engine.formats.graphs.network import Network, check_edge_count, check_node_count

Line = tuple[int, str]  # its number, and its text
_GEXF = "{http://www.gexf.net/1.2draft}"
_VIZ = "{http://www.gexf.net/1.2draft/viz}"
_ENDS = ("source", "target"), ("from", "to"), ("src", "dst"), ("u", "v")


def network_of(graph: Any) -> Network:
    """Each node is named `str(node)`."""
    check_edge_count(graph.number_of_edges())
    names = {node: str(node) for node in graph}
    if len(set(names.values())) < len(names):
        raise InputError("two nodes have the same name as text, as 1 and '1' have")

    def place(edge: int) -> str:
        return "the edge from {!r} to {!r}".format(*next(islice(graph.edges, edge, None)))

    network = Network(place)
    network.directed, network.settings = graph.is_directed(), lowered(graph.graph)
    for node, attributes in graph.nodes(data=True):
        network.add_node(names[node], lowered(attributes))
    for edge, (tail, head, attributes) in enumerate(graph.edges(data=True)):
        given = {str(key): "" if value is None else value for key, value in attributes.items()}
        network.add_edge(names[tail], names[head], given, edge)
    return network


def read_node_link(document: Any) -> Network:
    """Also a bare list of links, and a dictionary that gives the neighbours of each node."""
    document = {"edges": document} if isinstance(document, list) else document
    if isinstance(document.get("graph"), dict) and "nodes" in document["graph"]:
        document = document["graph"]
    keys = [key for key in ("links", "edges") if isinstance(document.get(key), list)]
    if len(keys) > 1:
        raise InputError("it has both links and edges; keep one list of them")
    with _refusing("a graph in JSON"):
        graph = _linked(document, keys[0]) if keys else _of_neighbours(document)
    network = network_of(graph)
    stated = document.get("directed") if keys else None
    network.directed = stated if isinstance(stated, bool) else None
    return network


def _linked(document: dict[str, Any], key: str) -> Any:
    import networkx as nx

    check_edge_count(len(links := document[key]))
    check_node_count(len(document.get("nodes", ())))
    if links and isinstance(links[0], list):
        if any(len(link) not in (2, 3) for link in links):
            raise InputError("an edge in a list must be two nodes, and perhaps a cost")
        links = [dict(zip(("source", "target", "cost"), link, strict=False)) for link in links]
    ends = next((ends for ends in _ENDS if all({*ends} <= link.keys() for link in links)), None)
    if ends is None:
        raise InputError(f"each of its {key} needs a source and a target")
    nodes = [each if isinstance(each, dict) else {"id": each} for each in document.get("nodes", ())]
    tips = [link[end] for link in links for end in ends]
    known = {*map(str, tips)}
    for name in "id", "name", "label", "":  # with none of these, links count nodes from 0
        ids = [node.get(name) if name else at for at, node in enumerate(nodes)]
        if None not in ids and known <= {*map(str, ids)}:
            break
    else:
        if nodes:
            stray = min(known - {str(node.get("id")) for node in nodes})
            raise InputError(f"a link names the node {stray!r}, which is none of its nodes")
    if len({*map(str, ids)}) < len(ids):
        raise InputError(f"two nodes have the same {name}")
    nodes = [
        {"label": node.get("name", node.get("id"))} | node | {"id": _text(each)}
        for node, each in zip(nodes, ids, strict=True)
    ]
    # As a multigraph of one-way edges with no keys, no edge takes the place of another.
    links = [link | {"key": None} | {end: _text(link[end]) for end in ends} for link in links]
    settings = document["graph"] if isinstance(document.get("graph"), dict) else {}
    return nx.node_link_graph(
        {"nodes": nodes, "edges": links, "graph": settings},
        directed=True,
        source=ends[0],
        target=ends[1],
        edges="edges",
    )


def _of_neighbours(document: dict[str, Any]) -> Any:
    """From {"a": {"b": 2}}, {"a": ["b"]} or {"a": [["b", 2]]}."""
    import networkx as nx

    graph = nx.MultiDiGraph()
    graph.add_nodes_from(document)
    for tail, heads in document.items():
        if not isinstance(heads, dict | list) or tail in ("nodes", "elements"):
            raise InputError("this JSON has no nodes and links, and no rows of a maze or a matrix")
        for head in heads.items() if isinstance(heads, dict) else heads:
            if isinstance(head, dict):
                raise InputError(f"the neighbours of {tail!r} must be names, or names with costs")
            name, data = head if isinstance(head, list | tuple) else (head, {})
            given = data if isinstance(data, dict) else {"cost": data}
            graph.add_edges_from([(tail, str(name), given)])
    return graph


def read_gexf(data: bytes) -> Network:
    import networkx as nx

    xml_root(data)  # which refuses entities
    with _refusing("GEXF"):
        root = ElementTree.fromstring(data)
        for element in root.iter():  # each version, or none, has its own namespace
            name = element.tag.rpartition("}")[2]
            element.tag = (_VIZ if name == "position" else _GEXF) + name
        if len(graphs := root.findall(f"{_GEXF}graph")) != 1:
            raise InputError("it needs one graph, and no more")
        if any(len(graphs[0].findall(_GEXF + part)) > 1 for part in ("nodes", "edges")):
            raise InputError("its nodes and its edges must each stand in one list")
        for attribute in root.iter(f"{_GEXF}attribute"):  # even NetworkX declares 0.5 an integer
            attribute.set("type", "string")
        usual = graphs[0].get("defaultedgetype", "undirected")
        graphs[0].set("defaultedgetype", "directed")
        one_way = []
        for number, edge in enumerate(root.iter(f"{_GEXF}edge")):
            one_way.append(edge.attrib.pop("type", usual) == "directed")
            edge.set("id", str(number))
        graph = nx.read_gexf(io.BytesIO(ElementTree.tostring(root)), version="1.2draft")
    if graph.number_of_edges() != len(one_way):
        raise InputError("its nodes and its edges must each stand in one list")
    for _, attributes in graph.nodes(data=True):
        attributes.update(attributes.pop("viz", {}).get("position", {}))
    order = [int(attributes.pop("id")) for *_, attributes in graph.edges(data=True)]
    for *_, attributes in graph.edges(data=True):
        attributes.update(graph.graph["edge_default"] | attributes)
    network = network_of(graph)
    network.directed, network.one_way = usual == "directed", [one_way[edge] for edge in order]
    return network


def read_pajek(text: str) -> Network:
    """A section at a time, since NetworkX lets the first list of edges swallow those after it."""
    network = Network()
    for (number, heading), lines in _sections(text):
        kind, *counts = heading.casefold().split()
        if kind == "*vertices" and counts and counts[0].isdecimal() and not network.numbers:
            check_node_count(count := int(counts[0][:18]))
            first = 0 if lines and lines[0][1].split()[0] == "0" else 1
            network.numbers = {str(first + vertex): vertex for vertex in range(count)}
            for number, line in lines:
                _add_vertex(network, line, number)
        elif kind in ("*arcs", "*edges", "*arcslist", "*edgeslist"):
            _add_edges(network, kind, lines)
        elif kind != "*network" or network.numbers or lines:
            raise InputError(f"line {number}: expected one *Vertices N, and then *Arcs or *Edges")
    return network


def _sections(text: str) -> list[tuple[Line, list[Line]]]:
    sections: list[tuple[Line, list[Line]]] = []
    for number, written in enumerate(text.split("\n"), 1):
        if (line := written.strip()) and not line.startswith("%"):
            if line.startswith("*") or not sections:
                sections.append(((number, line), []))
            else:
                sections[-1][1].append((number, line))
    return sections


def _add_vertex(network: Network, line: str, number: int) -> None:
    import networkx as nx

    with located(f"line {number}"), _refusing("a vertex of Pajek"):
        # NetworkX wants a label, and reads a position only if something follows it.
        padded = f"{line} {line}" if line.isdecimal() else f"{line} ellipse"
        ((label, given),) = nx.parse_pajek(["*vertices 1", padded]).nodes(data=True)
        if given["id"] not in network.numbers:
            raise InputError(f"{given['id']!r} is none of the {len(network.numbers):,} vertices")
    place = {"left": given["x"], "top": given["y"]} if "x" in given else {}
    network.add_node(given["id"], {"label": label, **place})


def _add_edges(network: Network, kind: str, lines: list[Line]) -> None:
    import networkx as nx

    edges = []
    for number, line in lines:
        tail, *rest = line.split()
        if kind.endswith("list"):
            edges += [f"{tail} {head} 1 line {number}" for head in rest]
        elif not rest or (
            rest[1:] and not re.fullmatch(r"[-+]?[\d.]*\d\.?([eE][-+]?\d+)?", rest[1])
        ):
            raise InputError(f"line {number}: expected two vertices, and perhaps a number")
        else:
            edges.append(f"{tail} {rest[0]} {rest[1] if rest[1:] else 1} line {number}")
    check_edge_count(len(network.marks) + len(edges))
    with _refusing("Pajek"):
        graph = nx.parse_pajek(["*vertices 0", "*arcs", *edges])
    for tail, head, given in graph.edges(data=True):
        number = int(given.pop("line"))
        for end in (end for end in (tail, head) if end not in network.numbers):
            raise InputError(
                f"line {number}: {end!r} is none of the {len(network.numbers):,} vertices"
            )
        network.add_edge(tail, head, {"weight": given.get("weight", "")}, number)
        network.one_way.append(kind.startswith("*arcs"))


@contextmanager
def _refusing(what: str) -> Iterator[None]:
    """NetworkX meets a malformed file with whatever error comes first."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"this is not {what} as NetworkX reads it: {str(error)[:200]}") from None


def _text(name: Any) -> str:
    return str(tuple(name) if isinstance(name, list) else name)
