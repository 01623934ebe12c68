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


def read_gml(text: str) -> Network:
    check_edge_count(text.count("edge ["))
    place = partial(line_at, text)
    network = Network(place)
    values: dict[str, Any] = {}
    enclosing: list[tuple[str, dict[str, Any], int]] = []  # the key, its owner and its offset
    declared = set()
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
                network.add_edge(values["source"], values["target"], values, offset)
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
    return network
