"""GraphML, streamed through expat, which knows each element's line."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NoReturn
from xml.parsers import expat

from engine.errors import InputError
from engine.formats.graphs.attributes import lowered
from engine.formats.graphs.network import Network, check_edge_count
from engine.worlds.graph import Graph

_YED_LABELS = ("NodeLabel", "EdgeLabel")
_DRAWING = " "  # in place of an attribute's name
_DEFAULTS = {"directed": True, "undirected": False}
_STRUCTURE = frozenset({"id", "source", "target", "directed", "sourceport", "targetport"})
_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"} | {c: f"&#{ord(c)};" for c in "\t\n\r"}
)


def xml_root(data: bytes) -> str:
    """The name of the outermost element, less its prefix."""
    parser, tags = _parser(), []
    parser.StartElementHandler = lambda tag, _: tags.append(_local(tag))
    _parse(parser, data, until=lambda: bool(tags), chunk=1024)
    return tags[0]


def read_graphml(data: bytes) -> Network:
    check_edge_count(data.count(b"<edge "))
    reader = _Reader()
    _parse(reader.parser, data)
    if reader.has_arrowheads:
        reader.network.notes.append("directions from the arrowheads")
    return reader.network


def _parser() -> expat.XMLParserType:
    def refuse(*_: object) -> NoReturn:
        raise InputError(f"line {parser.CurrentLineNumber}: XML entities are not allowed")

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.buffer_text, parser.EntityDeclHandler = True, refuse
    return parser


def _parse(
    parser: expat.XMLParserType,
    data: bytes,
    until: Callable[[], bool] = lambda: False,
    chunk: int = 1 << 20,
) -> None:
    try:
        for start in range(0, len(data), chunk):
            parser.Parse(data[start : start + chunk])
            if until():
                return
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        raise InputError(f"line {error.lineno}: bad XML: {expat.ErrorString(error.code)}") from None
    except InputError:
        raise
    except (ValueError, LookupError):
        raise InputError("line 1: its encoding cannot be read; save the file as UTF-8") from None


@lru_cache(maxsize=256)
def _local(tag: str) -> str:
    return tag.rpartition(" ")[2]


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
        self.directed: list[bool | None] = []  # the default of each open graph
        self.has_arrowheads = False
        self.parser = _parser()
        self.parser.StartElementHandler = self.start_root
        self.parser.EndElementHandler = self.end
        self.parser.CharacterDataHandler = self.text.append

    def refuse(self, cause: str) -> NoReturn:
        raise InputError(f"line {self.parser.CurrentLineNumber}: {cause}")

    def start_root(self, tag: str, _: dict[str, str]) -> None:
        if _local(tag) != "graphml":
            self.refuse(f"this is <{_local(tag)}> XML, and Wanderlab reads GraphML and GEXF")
        self.open.append(({}, {}, 0))
        self.parser.StartElementHandler = self.start

    def start(self, tag: str, given: dict[str, str]) -> None:
        tag = _local(tag)
        if tag == "data":
            self.text.clear()
            self.data_key = given.get("key", "")
        elif tag in ("edge", "node"):
            self.open.append((given, self.defaults[tag].copy(), self.parser.CurrentLineNumber))
        elif tag == "key":
            self.key = given
            self.keys[given.get("id", "")] = given.get("attr.name", given.get("id", ""))
            if "yfiles.type" in given:  # a drawing, whose labels are read apart
                self.keys[given.get("id", "")] = _DRAWING
        elif tag == "graph":
            outer = self.directed[-1] if self.directed else None
            self.directed.append(_DEFAULTS.get(given.get("edgedefault", "").casefold(), outer))
            if len(self.open) == 1:
                if self.network.numbers:
                    self.refuse("a second graph; keep one to a file")
                self.network.directed = self.directed[-1]
            self.open.append((given, self.network.settings, 0))
        elif tag == "hyperedge":
            self.refuse("a hyperedge; an edge must join two nodes")
        elif tag == "default" or tag in _YED_LABELS:
            self.text.clear()
        elif tag == "Geometry":  # yEd
            self.open[-1][1].update(left=given.get("x"), top=given.get("y"))
        elif tag == "Arrows":
            self.follow_arrowheads(
                *(given.get(end, "none") != "none" for end in ("source", "target"))
            )

    def follow_arrowheads(self, at_source: bool, at_target: bool) -> None:
        """yEd calls every graph directed, and shows by these which edges are."""
        edge, self.has_arrowheads = self.open[-1][0], True
        edge["directed"] = str(at_source != at_target).lower()
        if at_source and not at_target and {"source", "target"} <= edge.keys():
            edge["source"], edge["target"] = edge["target"], edge["source"]

    def end(self, tag: str) -> None:
        network, tag = self.network, _local(tag)
        if tag == "data":
            if (key := self.keys.get(self.data_key) or self.data_key) != _DRAWING:
                self.open[-1][1][key] = "".join(self.text)
        elif tag == "edge":
            given, data, line = self.open.pop()
            if "source" not in given or "target" not in given:
                self.refuse("an edge needs a source and a target")
            if len(given) > 2:  # some programs put the weight here
                data = {key: given[key] for key in given if key not in _STRUCTURE} | data
            network.add_edge(given["source"], given["target"], data, line)
            if "directed" in given:
                network.one_way.append(given["directed"] in ("true", "1"))
            elif self.directed and (usual := self.directed[-1]) is not None:
                network.one_way.append(usual)
        elif tag == "node":
            given, data, _ = self.open.pop()
            if "id" not in given:
                self.refuse("a node needs an id")
            network.add_node(given["id"], lowered(data))
        elif tag == "graph":
            self.open.pop()
            self.directed.pop()
            if not self.directed:
                network.settings = lowered(network.settings)
            if len(network.one_way) not in (0, len(network.marks)):
                self.refuse("only some edges have a direction; give the graph an edgedefault")
        elif tag == "default" and self.key:
            for owner, defaults in self.defaults.items():
                if self.key.get("for", "all") in (owner, "all"):
                    defaults[self.keys[self.key.get("id", "")]] = "".join(self.text)
        elif tag in _YED_LABELS:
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
