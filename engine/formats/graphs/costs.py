"""Which attribute of the edges is their cost. The rule is the same in every format."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from engine.compiled import Floats
from engine.errors import InputError, unknown
from engine.formats.graphs.attributes import ABSENT, called, sample_of, title_words
from engine.formats.graphs.numerals import is_amount, read_costs
from engine.formats.reading import Doubt, listed
from engine.worlds.edit import MAX_COST

NO_COST = "none"  # as --cost has it: every edge costs 1

_COSTS = "cost weight length distance value time dist km miles minutes duration price"
_COSTS += " costs weights hours seconds metres meters mins traveltime fare"
_LAST_RESORTS = ("label", "len")  # these are also written for the sake of a drawing
_NO_COSTS = "speed velocity kph kmh mph limit per capacity bandwidth lanes flow volume count"
_NO_COSTS += " probability prob chance reward score rating similarity sign direction"
_NO_COSTS += " start end departure arrival x y lat lon"
_DATES = {"year", "date", "timestamp"}
_IDS = {"id", "osmid", "index", "key", "no", "nr", "row", "unnamed", "color", "colour"}


class CostChoice(NamedTuple):
    name: str  # empty if every edge costs 1
    others: list[str]  # that hold numbers too
    doubt: Doubt | None = None


def rank(title: str) -> tuple[int, int, int] | None:
    """How surely this names a cost: the lower the surer. None if it does not."""
    words = title_words(title)
    if len(words) == 1 and words[0] in _LAST_RESORTS:
        return 2, _LAST_RESORTS.index(words[0]), 1
    places = [at for at, word in enumerate(_COSTS.split()) if word in words]
    if not places or _is_something_else(title):
        return None
    return int(len(words) > 1), places[0], len(words)


def is_id(title: str) -> bool:
    words = {*title_words(title)}
    return rank(title) is None and bool(words & _IDS or words <= {"edge", "0"})


def is_date(title: str) -> bool:
    return rank(title) is None and not _DATES.isdisjoint(title_words(title))


def named(wanted: str, titles: Sequence[str]) -> str | None:
    """The title that --cost means. A column without one goes by its number."""
    for key in wanted, f"column {wanted}":
        for title in sorted(titles, key=key.__ne__):
            if title.casefold() == key.strip().casefold():
                return title
    return None


def choose_cost(
    columns: Mapping[str, Sequence[Any]], edges: int, wanted: str | None, by_place: str = ""
) -> CostChoice:
    """`by_place` is the only column of a table besides the two nodes, if there is such a one."""
    samples = {title: sample_of(cells) for title, cells in columns.items()}
    amounts = {title: sum(map(is_amount, sample)) for title, sample in samples.items()}
    numeric = [t for t in samples if 2 * amounts[t] >= len(samples[t]) > 0 and not is_id(t)]
    ranks = {title: place for title in columns if (place := rank(title))}
    # "cost" must hold costs, but "cost centre" may hold anything, and a label a caption.
    likely = [title for title in ranks if ranks[title][0] == 0 or amounts[title]]
    likely.sort(key=ranks.__getitem__)
    unclear = [t for t in samples if t in numeric or (samples[t] and ranks.get(t, [0])[0] == 1)]
    doubt = None
    if wanted is not None:
        name = named(wanted, [*columns]) or ""
        if not name and wanted.casefold() != NO_COST:
            offered = dict.fromkeys([*likely, *numeric, NO_COST])
            raise InputError(f"--cost: {unknown('attribute', wanted, offered)}")
    elif likely:
        complete = (title for title in likely if _is_complete(columns[title], edges))
        name = next(complete, likely[0]) if len(likely) > 1 else likely[0]
    elif by_place and not _is_something_else(by_place):
        name = by_place
    else:
        name, unclear = "", [title for title in unclear if not is_date(title)]
        if unclear:
            example = unclear[0].removeprefix("column ")
            doubt = Doubt(
                f"it does not say whether the cost is {listed(map(called, unclear), 'or')}",
                f'--cost with one, as in --cost "{example}", or --cost none for 1 an edge',
            )
    others = dict.fromkeys([*likely, *numeric, *unclear])
    return CostChoice(name, [title for title in others if title != name], doubt)


def checked_costs(
    cells: Sequence[Any], place: Callable[[int], str], semicolons: bool = False
) -> Floats:
    """An infinite cost stands for no edge."""
    costs = read_costs(cells, place, semicolons=semicolons)
    for at in np.flatnonzero(~((costs >= 0) & (costs <= MAX_COST))).tolist():
        if costs[at] == np.inf and not any(map(str.isdigit, str(cells[at]))):
            continue
        cause = "negative" if costs[at] < 0 else "too large" if costs[at] > 0 else "not a number"
        raise InputError(f"{place(at)}: the cost {str(cells[at]).strip()[:40]!r} is {cause}")
    return costs


def _is_something_else(title: str) -> bool:
    """Such as "speed (km/h)" and "start time"."""
    words = {*title_words(title)}
    is_rate = re.search(r"\b(k?m|mi|miles)\s*/\s*[hs]", title, re.I)
    return bool(is_rate or words.intersection(_NO_COSTS.split())) and "cost" not in words


def _is_complete(cells: Sequence[Any], edges: int) -> bool:
    return len(cells) == edges and not any(cell is ABSENT for cell in cells)
