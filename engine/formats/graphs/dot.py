"""Graphviz's DOT language.

pydot needs milliseconds for each edge, and time that doubles with each level of subgraphs.
"""

import html
import re
from functools import lru_cache, partial
from itertools import pairwise, product
from typing import NoReturn

from engine.errors import InputError
from engine.formats.graphs.network import Network, check_edge_count, line_at
from engine.formats.reading import counted

_GAP = r"(?:\s++|(?://|\#).*+|/\*(?s:.*?)\*/)*+"
_QUOTED = r'"(?:[^"\\]++|\\(?s:.))*+"'
_ID = rf"""(?: (?:[\w.]++|[^\s\0-\x7f]|(?<=\d[eE])[-+](?=\d))++ | -[\d.]++
    | {_QUOTED}(?:\s*+\+\s*+{_QUOTED})*+ | <(?:[^<>]++|<[^<>]*+>)*+> )"""
_TOKEN = re.compile(rf"{_GAP} (?: ({_ID}) | (--|->|\S|\Z) )", re.X)
_ATTRIBUTE = re.compile(
    rf"{_GAP} (?: ({_ID}) (?:{_GAP}={_GAP}({_ID}))? {_GAP} [,;]? )?{_GAP}(\])?", re.X
)
HEADING = re.compile(rf"{_GAP} (strict\s+)? (di)?graph\b {_GAP} {_ID}? {_GAP} \{{", re.X | re.I)
_MAX_DEPTH = 100
_FOR_DRAWING = re.compile(
    r"dir|pos|(arrow|font)size|(pen)?width|.*(lp|port|color)|label(angle|dist|font).*|minlen|constraint"
)


def read_dot(text: str) -> Network:
    parser = _Parser(text)
    if parser.invisible:
        parser.network.notes.append(f"left out {counted(parser.invisible, 'invisible edge')}")
    return parser.network


class _Parser:
    def __init__(self, text: str) -> None:
        if not (heading := HEADING.match(text)):
            raise InputError("expected graph { or digraph {")
        self.text, self.offset, self.invisible = text, heading.end(), 0
        self.network = Network(partial(line_at, text))
        self.network.directed = bool(heading[2])
        self.arrow = "->" if heading[2] else "--"
        check_edge_count(text.count(self.arrow))
        self.subgraphs: dict[str, dict[str, None]] = {}
        # In a strict graph, naming an edge again only changes its attributes.
        self.strict = bool(heading[1])
        self.merged: dict[tuple[str, str], tuple[dict[str, str], int]] = {}
        self.advance()
        self.statements({}, 0)
        for ends, (attributes, mark) in self.merged.items():
            self.add_edge(*ends, attributes, mark)
        if self.word or self.sign:
            self.refuse("text after the end of the graph")

    def refuse(self, cause: str) -> NoReturn:
        raise InputError(f"{line_at(self.text, self.offset)}: {cause}")

    def advance(self) -> None:
        """The next token is a `word` (a keyword or an id, as written) or a `sign`."""
        match = _TOKEN.match(self.text, self.offset)
        assert match
        self.word, self.sign = match.groups("")
        self.offset = match.end()

    def name(self) -> str:
        if not (word := self.word):
            self.refuse(f"unexpected {self.sign!r}" if self.sign else "the graph lacks its last }")
        self.advance()
        return _unquoted(word)

    def statements(self, edge_defaults: dict[str, str], depth: int) -> dict[str, None]:
        """Read past the closing brace, and return the nodes named on the way."""
        if depth > _MAX_DEPTH:
            self.refuse(f"subgraphs nest more than {_MAX_DEPTH} deep")
        named: dict[str, None] = {}
        while self.sign != "}":
            if self.sign == ";":
                self.advance()
            elif (keyword := self.word.lower()) in ("graph", "node", "edge"):
                self.advance()
                attributes = self.attributes()
                if keyword == "edge":
                    edge_defaults = edge_defaults | attributes
            else:
                for group in self.statement(edge_defaults, depth):
                    if depth:
                        named |= dict.fromkeys(group)
        self.advance()
        return named

    def statement(self, edge_defaults: dict[str, str], depth: int) -> list[list[str]]:
        network, mark = self.network, self.offset
        groups = [self.nodes(edge_defaults, depth)]
        if self.sign == "=":
            self.advance()
            self.name()
            return []
        while self.sign in ("--", "->"):
            if self.sign != self.arrow:
                self.refuse(f"edges of this graph are written {self.arrow}, not {self.sign}")
            self.advance()
            groups.append(self.nodes(edge_defaults, depth))
        attributes = self.attributes()
        if len(groups) == 1:
            if "label" in attributes:
                attributes["label"] = re.sub(r"\\[Nnlr]", " ", attributes["label"])
            for node in groups[0]:
                network.add_node(node, attributes)
            return groups
        for tails, heads in pairwise(groups):
            check_edge_count(len(network.marks) + len(self.merged) + len(tails) * len(heads))
            for ends in product(tails, heads):
                if not self.strict:
                    self.add_edge(*ends, edge_defaults | attributes, mark)
                    continue
                if not network.directed and ends[::-1] in self.merged:
                    ends = ends[1], ends[0]
                earlier, _ = self.merged.get(ends, (edge_defaults, mark))
                self.merged[ends] = earlier | attributes, mark
        return groups

    def add_edge(self, tail: str, head: str, attributes: dict[str, str], mark: int) -> None:
        """An edge runs the way its arrows point. An invisible one only steers the layout."""
        if "invis" in attributes.get("style", ""):
            self.invisible += 1
            return
        arrows = attributes.get("dir", "forward" if self.network.directed else "none")
        forward = arrows in ("forward", "both") and attributes.get("arrowhead") != "none"
        back = arrows in ("back", "both") and attributes.get("arrowtail") != "none"
        if back and not forward:
            tail, head = head, tail
        data = {key: value for key, value in attributes.items() if not _is_for_drawing(key)}
        self.network.add_edge(tail, head, data, mark)
        self.network.one_way.append(forward != back)

    def nodes(self, edge_defaults: dict[str, str], depth: int) -> list[str]:
        """The nodes of a subgraph, or of a list with commas."""
        if self.sign == "{" or self.word.lower() == "subgraph":
            members: dict[str, None] = {}
            if self.word:
                self.advance()
                members = self.subgraphs.setdefault(self.name(), {}) if self.word else {}
            if self.sign == "{":
                self.advance()
                members |= self.statements(edge_defaults, depth + 1)
            return list(members)
        names = []
        while True:
            names.append(self.name())
            while self.sign == ":":  # a port
                self.advance()
                self.name()
            if self.sign != ",":
                return names
            self.advance()

    def attributes(self) -> dict[str, str]:
        found = {}
        while self.sign == "[":
            match = _ATTRIBUTE.match(self.text, self.offset)
            assert match
            key, value, closing = match.groups()
            self.offset = match.end()
            if key:
                found[_unquoted(key).lower()] = _unquoted(value or "true")
            if closing:
                self.advance()
            elif not key:
                self.refuse("expected name=value or ]")
        return found


@lru_cache(maxsize=256)
def _is_for_drawing(key: str) -> bool:
    return _FOR_DRAWING.fullmatch(key) is not None


def _unquoted(word: str) -> str:
    if word[0] == '"':
        joined = "".join(part[1:-1] for part in re.findall(_QUOTED, word))
        return joined.replace("\\\n", "").replace('\\"', '"')
    if word[0] == "<":
        return html.unescape(re.sub("<[^<>]*>", " ", word[1:-1])).strip()
    return word
