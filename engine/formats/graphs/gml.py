"""GML: nested lists of keys and values.

NetworkX's reader refuses the parallel edges of many published files, and forgets line numbers.
"""

import html
import re
from functools import partial
from typing import Any

from engine.errors import InputError
from engine.formats.graphs.network import Network, check_edge_count, line_at

_PAIR = re.compile(
    r"""(?:\s++|\#.*+)*+ (?: ([A-Za-z_][\w.]*+) \s*+ (?: (\[) | "([^"]*+)" | ([^\s\[\]"]++) )
    | (\]) | (\S) | \Z )""",
    re.X,
)
_MAX_DEPTH = 100
_ARROWS = "arrow heads"  # no key has a space
HEADING = re.compile(r'(?:\s++|#.*+|(?!graph\b)\w++[ \t]++(?:"[^"]*+"|[\d.]++))*+graph\s*\[', re.I)


def read_gml(text: str) -> Network:
    check_edge_count(text.count("edge ["))
    place = partial(line_at, text)
    network = Network(place)
    values: dict[str, Any] = {}
    enclosing: list[tuple[str, dict[str, Any], int]] = []  # the key, its owner and its offset
    declared = set()
    drawn: dict[int, bool] = {}  # whether an edge is one-way, where its arrowheads say
    for match in _PAIR.finditer(text):
        key, opening, quoted, bare, closing, stray = match.groups()
        if bare:
            values[key.lower()] = bare
        elif quoted is not None:
            values[key.lower()] = html.unescape(quoted)
        elif opening:
            if len(enclosing) == _MAX_DEPTH:
                raise InputError(f"{place(match.end())}: lists nest more than {_MAX_DEPTH} deep")
            enclosing.append((key.lower(), values, match.end()))
            values = {}
        elif closing and enclosing:
            key, owner, offset = enclosing.pop()
            if key == "edge" and len(enclosing) == 1:
                if "source" not in values or "target" not in values:
                    raise InputError(f"{place(offset)}: an edge needs a source and a target")
                ends = [values.pop("source"), values.pop("target")]
                if arrows := values.pop(_ARROWS, None):
                    drawn[len(network.marks)] = arrows[0] != arrows[1]
                    ends = ends[::-1] if arrows == (True, False) else ends
                network.add_edge(ends[0], ends[1], values, offset)
            elif key == "node" and len(enclosing) == 1:
                if "id" not in values or values["id"] in declared:
                    raise InputError(f"{place(offset)}: a node needs an id of its own")
                declared.add(values["id"])
                network.add_node(values["id"], values)
            elif key == "graph" and not enclosing:
                if network.directed is not None:
                    raise InputError(f"{place(offset)}: a second graph; keep one to a file")
                network.settings = values
                network.directed = values.get("directed", "0").casefold() in ("1", "true")
            elif key == "graphics" and enclosing and enclosing[-1][0] == "edge":
                owner[_ARROWS] = _arrowheads(values, by_yed="yFiles" in text[:100])
            elif key == "graphics" and "x" in values:
                owner.update(left=values["x"], top=values.get("y"))
            values = owner
        elif closing or stray:
            raise InputError(f"{place(match.end())}: expected a key and its value, as GML has them")
    if enclosing:
        raise InputError(f"{place(enclosing[-1][2])}: this [ is never closed")
    for name in (name for name in network.numbers if name not in declared):
        edge = network.ends.index(network.numbers[name]) // 2
        raise InputError(f"{place(network.marks[edge])}: no node has the id {name}")
    if drawn:
        usual = bool(network.directed)
        network.one_way = [drawn.get(edge, usual) for edge in range(len(network.marks))]
        network.notes.append("directions from the arrowheads")
    return network


def _arrowheads(graphics: dict[str, Any], *, by_yed: bool) -> tuple[bool, bool] | None:
    """Whether the source and the target have one. yEd names only those that are there."""
    if arrow := graphics.get("arrow"):
        return arrow in ("first", "both"), arrow in ("last", "both")
    source, target = graphics.get("sourcearrow"), graphics.get("targetarrow")
    if not (by_yed or source or target):
        return None
    return source not in (None, "none"), target not in (None, "none")
