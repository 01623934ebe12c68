"""NetworkX's edge lists with data: a b {'weight': 3}. Those without it are plain tables."""

import re

from engine.errors import InputError
from engine.formats.graphs.network import Network
from engine.formats.reading import skipped

_NAME = r"(\([^()\n]*+\)|[^\s,;{]++)"
_DELIMITED = r"([^\t,;{\n]++)[\t,;]"
EDGE = re.compile(
    rf"^ *+(?:{_NAME}[ \t]++{_NAME}[ \t]*+|{_DELIMITED}{_DELIMITED} *+)"
    r"\{([^\n]*)\}[ \t]*+(?:#.*)?$",
    re.M,
)
_BARE = re.compile(rf"\s*+{_NAME}\s++{_NAME}\s*+(?:#.*)?")
_ITEM = re.compile(r"""['"]([^'"]*+)['"]\s*+:\s*+(?:np\.\w++\()?['"]?([^,'")]*+)""")


def read_edge_dicts(text: str) -> Network:
    network, titles = Network(), []
    for number, line in enumerate(text.split("\n"), 1):
        if line.lstrip()[:1] in ("", "#"):
            continue
        if match := EDGE.match(line):
            tail, head = match[1] or match[3].strip(), match[2] or match[4].strip()
            attributes = dict(_ITEM.findall(match[5]))
            if not attributes and match[5].strip():
                raise InputError(f"line {number}: write the data like {{'weight': 3}}")
            network.add_edge(tail, head, attributes, number)
        elif match := _BARE.fullmatch(line):
            network.add_edge(match[1], match[2], {}, number)
        elif network.marks or "{" in line or "}" in line:  # anything else is a title
            raise InputError(f"line {number}: expected an edge such as a b {{'weight': 3}}")
        else:
            titles.append(number)
    network.notes += skipped(titles)
    return network
