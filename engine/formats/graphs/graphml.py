"""GraphML, streamed through expat, which knows each element's line."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NoReturn
from xml.parsers import expat

from engine.errors import InputError
from engine.formats.graphs.network import Network, check_edge_count
from engine.worlds.graph import Graph

_CHUNK = 1 << 20
_YED_LABELS = (":NodeLabel", ":EdgeLabel")
_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"} | {c: f"&#{ord(c)};" for c in "\t\n\r"}
)


def read_graphml(text: str) -> Network:
    check_edge_count(text.count("<edge "))
    reader = _Reader()
    try:
        for start in range(0, len(text), _CHUNK):
            reader.parser.Parse(text[start : start + _CHUNK])
        reader.parser.Parse("", True)
    except expat.ExpatError as error:
        raise InputError(f"line {error.lineno}: bad XML: {expat.ErrorString(error.code)}") from None
    return reader.network


class _Reader:
    def __init__(self) -> None:
        self.network = Network()
        self.keys: dict[str, str] = {}  # the attribute's name for each id
        self.defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
        self.key: dict[str, str] = {}  # the one being declared
        self.data_key = ""
        self.text: list[str] = []
        # The open graphs, nodes and edges, each with its XML attributes, its data and its line.
        self.open: list[tuple[dict[str, str], dict[str, Any], int]] = []
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self.start_root
        self.parser.EndElementHandler = self.end
        self.parser.CharacterDataHandler = self.text.append
        self.parser.EntityDeclHandler = lambda *_: self.refuse("XML entities are not allowed")

    def refuse(self, cause: str) -> NoReturn:
        raise InputError(f"line {self.parser.CurrentLineNumber}: {cause}")

    def start_root(self, tag: str, _: dict[str, str]) -> None:
        if tag != "graphml":
            self.refuse(f"this is <{tag}> XML, and the only XML that Wanderlab reads is GraphML")
        self.open.append(({}, {}, 0))
        self.parser.StartElementHandler = self.start

    def start(self, tag: str, given: dict[str, str]) -> None:
        if tag == "data":
            self.text.clear()
            self.data_key = given.get("key", "")
        elif tag in ("edge", "node"):
            self.open.append((given, self.defaults[tag].copy(), self.parser.CurrentLineNumber))
        elif tag == "key":
            self.key = given
            self.keys[given.get("id", "")] = given.get("attr.name", given.get("id", "")).casefold()
        elif tag == "graph":
            if len(self.open) == 1:
                if self.network.numbers:
                    self.refuse("a second graph; keep one to a file")
                direction = given.get("edgedefault", "").casefold()
                self.network.directed = {"directed": True, "undirected": False}.get(direction)
            self.open.append((given, self.network.settings, 0))
        elif tag == "hyperedge":
            self.refuse("a hyperedge; an edge must join two nodes")
        elif tag == "default" or tag.endswith(_YED_LABELS):
            self.text.clear()
        elif tag.endswith(":Geometry"):  # yEd
            self.open[-1][1].update(left=given.get("x"), top=given.get("y"))

    def end(self, tag: str) -> None:
        network = self.network
        if tag == "data":
            key = self.keys.get(self.data_key) or self.data_key.casefold()
            self.open[-1][1][key] = "".join(self.text)
        elif tag == "edge":
            given, data, line = self.open.pop()
            if "source" not in given or "target" not in given:
                self.refuse("an edge needs a source and a target")
            network.add_edge(given["source"], given["target"], data, line)
            if "directed" in given:
                network.one_way.append(given["directed"] in ("true", "1"))
            elif network.directed is not None:
                network.one_way.append(network.directed)
        elif tag == "node":
            given, data, _ = self.open.pop()
            if "id" not in given:
                self.refuse("a node needs an id")
            network.add_node(given["id"], data)
        elif tag == "graph":
            self.open.pop()
            if len(network.one_way) not in (0, len(network.marks)):
                self.refuse("only some edges have a direction; give the graph an edgedefault")
        elif tag == "default" and self.key:
            for owner, defaults in self.defaults.items():
                if self.key.get("for", "all") in (owner, "all"):
                    defaults[self.keys[self.key.get("id", "")]] = "".join(self.text)
        elif tag.endswith(_YED_LABELS):
            self.open[-1][1].setdefault("label", "".join(self.text).strip())


def graphml_lines(graph: Graph, nodes: Mapping[str, Sequence[Any]]) -> Iterator[str]:
    """`nodes` holds, for each attribute, a number or a text for each node."""
    names = [name.translate(_ESCAPES) for name in graph.names]
    keys = [("edge", "weight", "double")]
    keys += [("node", key, "double" if key in ("x", "y") else "string") for key in nodes]
    settings = ""
    if graph.trap_cost or graph.trap_restarts:
        keys += [("graph", "trap_cost", "double"), ("graph", "trap_restarts", "boolean")]
        settings = _data("trap_cost", graph.trap_cost)
        settings += _data("trap_restarts", str(graph.trap_restarts).lower())
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, key, kind in keys:
        yield f'<key id="{key}" for="{owner}" attr.name="{key}" attr.type="{kind}"/>\n'
    yield f'<graph edgedefault="{"" if graph.directed else "un"}directed">{settings}\n'
    for name, *values in zip(names, *nodes.values(), strict=True):
        yield f'<node id="{name}">{"".join(map(_data, nodes, values))}</node>\n'
    edges = zip(graph.tails.tolist(), graph.heads.tolist(), graph.costs.tolist(), strict=True)
    for tail, head, cost in edges:
        ends = f'source="{names[tail]}" target="{names[head]}"'
        yield f"<edge {ends}>{_data('weight', cost)}</edge>\n"
    yield "</graph>\n</graphml>\n"


def _data(key: str, value: object) -> str:
    text = value.translate(_ESCAPES) if isinstance(value, str) else str(value)
    return text and f'<data key="{key}">{text}</data>'
