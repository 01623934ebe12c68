"""Where every graph reader gathers its nodes and edges, and what their attributes mean."""

import itertools
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from engine.compiled import Flags, Floats, Ints
from engine.errors import InputError
from engine.formats.choices import Reading
from engine.formats.graphs.coordinates import POSITION_KEYS, read_positions
from engine.formats.graphs.numerals import is_numeral, read_costs
from engine.mdp.dynamics import frozen
from engine.worlds.edit import MAX_COST
from engine.worlds.graph import MAX_EDGES, Graph
from engine.worlds.world import PIT, WALL

# The cost is the first of these that every edge has, or else the first that any has.
COST_KEYS = ("cost", "weight", "length", "distance", "value", "time", "label")
_ABSENT = np.float64(1)  # told from a written 1 by its identity
NODE_KEYS = frozenset({"label", "name", "role", "aliases", *POSITION_KEYS})


def check_edge_count(count: int) -> None:
    if count > MAX_EDGES:
        raise InputError(f"it is past the limit of {MAX_EDGES:,} edges")


def line_at(text: str, offset: int) -> str:
    number = text.count("\n", 0, offset) + 1
    return f"line {number}"


class Network:
    """Each edge has a mark, such as its line, which `place` turns into words for an error."""

    def __init__(self, place: Callable[[int], str] = "line {}".format) -> None:
        self.place = place
        self.numbers: dict[str, int] = defaultdict(itertools.count().__next__)
        self.ends, self.marks = array("i"), array("i")  # tail, head, tail, head...
        self.costs: dict[str, list[Any]] = defaultdict(list)
        self.one_way: list[bool] = []  # for each edge, if the file says
        self.nodes: dict[str, dict[int, Any]] = defaultdict(dict)  # by attribute and node
        self.settings: dict[str, Any] = {}  # attributes of the whole graph
        self.directed: bool | None = None  # counts where no edge says otherwise
        self.semicolons = False

    def add_node(self, name: str, attributes: Mapping[str, Any]) -> None:
        """Keys of attributes are in lower case, here and for edges."""
        node = self.numbers[name]
        for key, value in attributes.items():
            if key in NODE_KEYS:
                self.nodes[key][node] = value

    def add_edge(self, tail: str, head: str, attributes: Mapping[str, Any], mark: int) -> None:
        edge = len(self.marks)
        if edge >= MAX_EDGES:
            check_edge_count(edge + 1)
        self.ends.append(self.numbers[tail])
        self.ends.append(self.numbers[head])
        self.marks.append(mark)
        for key in attributes:
            if key in COST_KEYS:
                column = self.costs[key]
                if len(column) < edge:
                    column += [_ABSENT] * (edge - len(column))
                column.append(attributes[key])

    def reading(self, directed: bool | None = None) -> Reading[Graph]:
        """`directed` is the user's word, which overrides the file's."""
        if not self.numbers:
            raise InputError("the graph has no nodes")
        costs = self._costs()
        usable = np.isfinite(costs)
        tails, heads = np.array(self.ends, np.int32).reshape(-1, 2)[usable].T
        costs = costs[usable]
        stated = any(self.one_way) if self.one_way else self.directed
        if stated and self.one_way and directed is not False:
            back = ~np.array(self.one_way)[usable]
            tails, heads = np.append(tails, heads[back]), np.append(heads, tails[back])
            costs = np.append(costs, costs[back])
        if directed is None:
            directed = _direction_shown(tails, heads, costs) if stated is None else stated
        names, aliases = self._names()
        degrees = "4326" in str(self.settings.get("crs"))  # as OSMnx marks its x and y
        positions = read_positions(self.nodes, len(names), tails, heads, degrees=degrees)
        graph = Graph.from_arrays(names, tails, heads, costs, directed is not False, positions)
        starts, targets = (np.flatnonzero(self._role(role)) for role in ("start", "target"))
        if len(starts) > 1:
            raise InputError(f"both {names[starts[0]]!r} and {names[starts[1]]!r} are the start")
        ground = np.select([self._role("wall"), self._role("trap")], [WALL, PIT]).astype(np.int8)
        graph = replace(
            graph,
            start=int(starts[0]) if len(starts) else 0,
            targets=tuple(targets.tolist()),
            ground=frozen(ground),
            zones=frozen(self._role("zone")),
            aliases=aliases,
            trap_cost=_checked([self.settings.get("trap_cost", 0)], lambda _: "trap_cost")[
                0
            ].item(),
            trap_restarts=str(self.settings.get("trap_restarts")).casefold() in ("true", "1"),
        )
        if graph.trap_cost == np.inf:
            raise InputError("trap_cost must be finite")
        return Reading(graph, len(starts) > 0, len(targets) > 0, directed is not None)

    def _costs(self) -> Floats:
        columns = {key: self.costs[key] for key in COST_KEYS if key in self.costs}
        labels = columns.pop("label", [])
        if any(is_numeral(label) for label in labels if label is not _ABSENT):  # else, captions
            columns["label"] = [_ABSENT if label == "" else label for label in labels]
        complete = (
            column
            for column in columns.values()
            if len(column) == len(self.marks) and not any(cell is _ABSENT for cell in column)
        )
        cells = next(iter(columns.values()), [])
        if len(columns) > 1:
            cells = next(complete, cells)
        costs = _checked(cells, lambda edge: self.place(self.marks[edge]), self.semicolons)
        return np.pad(costs, (0, len(self.marks) - len(costs)), constant_values=1)

    def _role(self, role: str) -> Flags:
        flags = np.zeros(len(self.numbers), np.bool_)
        roles = self.nodes["role"].items()
        flags[[at for at, words in roles if words and role in str(words).casefold().split()]] = True
        return flags

    def _names(self) -> tuple[list[str], dict[str, int]]:
        """A node goes by its label, if that is its own, and answers to its id too."""
        names = list(self.numbers)
        aliases = {
            alias: node
            for node, text in self.nodes["aliases"].items()
            for alias in str(text).splitlines()
        }
        given = self.nodes["label"] or self.nodes["name"]
        labels = {node: " ".join(str(label).split()) for node, label in given.items()}
        uses = Counter(labels.values())
        renamed = names.copy()
        for node, label in labels.items():
            if label and label != names[node]:
                renamed[node] = label if uses[label] == 1 else f"{label} ({names[node]})"
        if labels and len(set(renamed)) == len(names):
            aliases |= {old: node for node, old in enumerate(names) if old != renamed[node]}
            names = renamed
        return names, aliases


def _checked(cells: list[Any], place: Callable[[int], str], semicolons: bool = False) -> Floats:
    """An infinite cost stands for no edge."""
    costs = read_costs(cells, place, semicolons=semicolons)
    for at in np.flatnonzero(~((costs >= 0) & (costs <= MAX_COST))).tolist():
        if costs[at] == np.inf and not any(map(str.isdigit, str(cells[at]))):
            continue
        cause = "negative" if costs[at] < 0 else "too large" if costs[at] > 0 else "not a number"
        raise InputError(f"{place(at)}: the cost {str(cells[at]).strip()[:40]!r} is {cause}")
    return costs


def _direction_shown(tails: Ints, heads: Ints, costs: Floats) -> bool | None:
    """A list that has every edge both ways is of one-way edges, which equal costs pair up."""
    there, back = tails.astype(np.int64) << 32 | heads, heads.astype(np.int64) << 32 | tails
    if not np.array_equal(np.sort(there), np.sort(back)):
        return None
    return not np.array_equal(costs[np.lexsort((costs, there))], costs[np.lexsort((costs, back))])
