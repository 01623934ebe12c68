"""Which edges are one-way: by an attribute that says so, or by being listed both ways."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from engine.compiled import Flags, Floats, Ints
from engine.errors import InputError
from engine.formats.graphs.attributes import ABSENT, title_words

ARROWS = {"->": True, "→": True, "--": False, "-": False, "<->": False, "↔": False}
_KINDS = dict.fromkeys(("directed", "one-way", "oneway", "one way", "unidirectional"), True)
_KINDS |= dict.fromkeys(("undirected", "two-way", "twoway", "two way", "bidirectional"), False)
_KINDS |= {"mutual": False, "both ways": False}
_WAYS = _KINDS | ARROWS | {"forward": True, "one": True, "both": False, "two": False}
_YES = dict.fromkeys(("true", "yes", "1", "y", "t"), True)
_YES |= dict.fromkeys(("false", "no", "0", "n", "f", ""), False)
_NO = {word: not answer for word, answer in _YES.items()}
_BY_TITLE = {
    **dict.fromkeys(("direction", "dir", "way", "thearrows"), _WAYS),
    **dict.fromkeys(("directed", "direct", "oneway"), _KINDS | _YES),
    **dict.fromkeys(("undirected", "twoway", "bidirectional", "bothways"), _KINDS | _NO),
}


def is_about_direction(title: str) -> bool:
    return _key(title) in _BY_TITLE


def direction_words(title: str, sample: Sequence[str]) -> Mapping[str, bool] | None:
    """Whether each word means one-way, if this attribute gives the direction."""
    words = _BY_TITLE.get(_key(title), _KINDS)
    is_titled = is_about_direction(title) or _key(title) == "type"
    known = [cell.casefold() in words for cell in sample]
    return words if any(known) and (is_titled or all(known)) else None


def read_directions(
    cells: Sequence[Any], words: Mapping[str, bool], place: Callable[[int], str]
) -> Flags:
    texts = ["" if cell is ABSENT else str(cell) for cell in cells]
    meanings = {}
    for text in dict.fromkeys(texts):
        if (word := text.strip().casefold()) not in words:
            examples = "true or false" if "true" in words else "one-way or two-way"
            raise InputError(f"{place(texts.index(text))}: write {text[:40]!r} as {examples}")
        meanings[text] = words[word]
    return np.fromiter(map(meanings.__getitem__, texts), np.bool_, len(texts))


def has_way_back(tails: Ints, heads: Ints) -> Flags:
    return np.isin(_pairs(heads, tails), _pairs(tails, heads))


def direction_shown(tails: Ints, heads: Ints, costs: Floats) -> bool | None:
    """A list that has every edge both ways is of one-way edges, which equal costs pair up."""
    there, back = _pairs(tails, heads), _pairs(heads, tails)
    if not np.array_equal(np.sort(there), np.sort(back)):
        return None
    return not np.array_equal(costs[np.lexsort((costs, there))], costs[np.lexsort((costs, back))])


def _pairs(tails: Ints, heads: Ints) -> Any:
    return tails.astype(np.int64) << 32 | heads


def _key(title: str) -> str:
    return "".join(word for word in title_words(title) if word not in ("is", "edge"))
