"""The attributes of edges, whatever the format calls them: columns, keys or data."""

import re
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

import numpy as np

ABSENT = np.float64(1)  # in place of an attribute that an edge lacks; as a cost, it is 1
_SAMPLE = 100


def title_words(title: str) -> list[str]:
    """The words of FromNodeId or "Distance (km)", in lower case. "Node 1" is one word."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title).casefold()
    return re.findall(r"[^\W_]+", re.sub(r"node[ _](?=\d)", "node", spaced))


def sample_of(cells: Iterable[Any]) -> list[str]:
    """The first that hold anything."""
    texts = (str(cell).strip() for cell in cells if cell is not ABSENT)
    return list(islice(filter(None, texts), _SAMPLE))


def called(title: str) -> str:
    """In quotes, unless it is our own name for a column that has none."""
    return title if re.fullmatch(r"column \d+|the (cells|arrows)", title) else repr(title[:40])


def lowered(attributes: Mapping[Any, Any]) -> dict[str, Any]:
    return {str(key).lower(): value for key, value in attributes.items() if value is not None}
