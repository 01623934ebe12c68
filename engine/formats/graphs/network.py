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
from engine.formats.choices import Choices
from engine.formats.graphs import directions
from engine.formats.graphs.attributes import ABSENT, called, sample_of
from engine.formats.graphs.coordinates import POSITION_KEYS, read_positions
from engine.formats.graphs.costs import checked_costs, choose_cost
from engine.formats.graphs.numerals import is_clock
from engine.formats.reading import Doubt, Question, Reading, counted, listed, shown, unmarked_ends
from engine.mdp.dynamics import frozen
from engine.worlds.graph import MAX_EDGES, Graph
from engine.worlds.world import PIT, WALL

NODE_KEYS = frozenset({"label", "name", "role", "aliases", *POSITION_KEYS})
_MAX_ATTRIBUTES = 1000
_EITHER_WAY = "--directed or --undirected"


def check_node_count(count: int) -> None:
    """For files that state it. In others, the limit on edges bounds it."""
    if count > MAX_EDGES:
        raise InputError(f"it is past the limit of {MAX_EDGES:,} nodes")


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
        self.attributes: dict[str, list[Any]] = defaultdict(list)  # of the edges, in their order
        self.by_place = ""  # the attribute that stands where a table has its costs
        self.one_way: list[bool] = []  # for each edge, if the file says
        self.nodes: dict[str, dict[int, Any]] = defaultdict(dict)  # by attribute and node
        self.settings: dict[str, Any] = {}  # attributes of the whole graph
        self.directed: bool | None = None  # counts where no edge says otherwise
        self.semicolons = False
        self.notes: list[str] = []
        self.doubts: dict[Question, Doubt] = {}

    def add_node(self, name: str, attributes: Mapping[str, Any]) -> None:
        """The keys of a node's attributes are in lower case."""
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
        for key, value in attributes.items():
            column = self.attributes[key]
            if len(column) < edge:
                if len(self.attributes) > _MAX_ATTRIBUTES:
                    raise InputError(f"it is past the limit of {_MAX_ATTRIBUTES:,} attributes")
                column += [ABSENT] * (edge - len(column))
            column.append(value)

    def reading(self, choices: Choices) -> Reading[Graph]:
        """The user's word on the cost and the direction overrides the file's. Call it once."""
        if not self.numbers:
            raise InputError("the graph has no nodes")
        tails, heads = np.array(self.ends, np.int32).reshape(-1, 2).T
        one_way = self._one_way(tails, heads, choices.directed)
        costs, cost, offered = self._costs(choices.cost)
        usable = np.isfinite(costs)
        tails, heads, costs = tails[usable], heads[usable], costs[usable]
        stated = self.directed if one_way is None else bool(one_way.any())
        if stated and one_way is not None and choices.directed is not False:
            if (back := ~one_way[usable]).any():
                self.notes.append(f"{counted(back.sum(), 'two-way edge')} counted once each way")
            tails, heads = np.append(tails, heads[back]), np.append(heads, tails[back])
            costs = np.append(costs, costs[back])
        directed = self._direction(choices.directed, stated, tails, heads, costs)
        graph = self._graph(tails, heads, costs, directed)
        if repeats := len(costs) - len(graph.costs):
            self.notes.append(f"merged {counted(repeats, 'repeated edge')}, keeping the cheapest")
        has_start, has_targets = self._role("start").any(), bool(graph.targets)
        ends = unmarked_ends(has_start=bool(has_start), has_targets=has_targets, place="NODE")
        return Reading(graph, self.doubts | ends, tuple(self.notes), cost=cost, costs=offered)

    def _where(self, edge: int) -> str:
        return self.place(self.marks[edge])

    def _one_way(self, tails: Ints, heads: Ints, told: bool | None) -> Flags | None:
        """For each edge, as the format or an attribute has it. That attribute is then removed."""
        stated = np.array(self.one_way) if self.one_way else None
        if stated is None and self.directed is not None:
            stated = np.full(len(tails), self.directed) if len(tails) else None
        for title, cells in self.attributes.items():
            if words := directions.direction_words(title, sample_of(cells)):
                break
        else:
            return stated
        del self.attributes[title]
        if told is False or (stated is not None and directions.has_way_back(tails, heads).all()):
            return stated
        cells += [ABSENT] * (len(tails) - len(cells))
        try:
            marked = directions.read_directions(cells, words, self._where)
        except InputError as error:
            if stated is None:
                raise InputError(f"{error}, or give --undirected") from None
            self.notes.append(f"could not read a direction from {shown(title)}")
            return stated
        if stated is not None:
            is_paired = stated & directions.has_way_back(tails, heads)
            if not (differs := (marked != stated) & ~is_paired).any():
                return stated
            cause = f"{self._where(int(differs.argmax()))}: {shown(title)} contradicts the graph"
            self.doubts["direction"] = Doubt(
                f"{cause}'s own direction", f"--directed to follow {shown(title)}, or --undirected"
            )
            marked |= is_paired
        self.notes.append(f"directions from {called(title)}")
        return marked

    def _direction(
        self, told: bool | None, stated: bool | None, tails: Ints, heads: Ints, costs: Floats
    ) -> bool:
        if told is not None:
            if stated not in (None, told):
                self.notes.append(
                    f"overruled the file, whose edges are {'one' if stated else 'two'}-way"
                )
            return told
        if stated is not None:
            return stated
        if (directed := directions.direction_shown(tails, heads, costs)) is None:
            cause = "it does not say whether its edges are one-way"
            self.doubts["direction"] = Doubt(cause, _EITHER_WAY)
            return True
        self.notes.append("every edge is listed both ways")
        return directed

    def _costs(self, wanted: str | None) -> tuple[Floats, str, tuple[str, ...]]:
        """The costs, the attribute that gave them, and all that might."""
        edges = len(self.marks)
        name, others, doubt = choose_cost(self.attributes, edges, wanted, self.by_place)
        cells = self.attributes[name] if name else []
        if name.casefold() == "label":
            cells = [ABSENT if cell == "" else cell for cell in cells]
        try:
            costs = checked_costs(cells, self._where, self.semicolons)
        except InputError as error:
            choice = listed([*map(shown, others), "none"], "or")
            flag = f"another --cost ({choice})" if others else "--cost none for 1 an edge"
            doubt, name, others = Doubt(str(error), flag), "", [name, *others]
            costs, cells = np.empty(0), []
        if doubt:
            self.doubts["cost"] = doubt
        notes = [f"costs from {called(name)}" if name else "every edge costs 1"]
        if cells and is_clock(cells[0]):
            notes[0] += ", where 1:00 is 60"
        ones = np.flatnonzero(costs == ABSENT).tolist()
        if name and (lacking := edges - len(cells) + sum(cells[at] is ABSENT for at in ones)):
            notes[0] += f", and 1 for the {counted(lacking, 'edge')} without it"
        unused = [*others, *filter(directions.is_about_direction, self.attributes)]
        if unused := [*dict.fromkeys(each for each in unused if each != name)]:
            notes.append(f"not used: {listed(map(called, unused))}")
        self.notes[:0] = notes
        offered = tuple(title for title in self.attributes if title in (name, *others))
        return np.pad(costs, (0, edges - len(costs)), constant_values=1), name, offered

    def _graph(self, tails: Ints, heads: Ints, costs: Floats, directed: bool) -> Graph:
        names, aliases = self._names()
        degrees = "4326" in str(self.settings.get("crs"))  # as OSMnx marks its x and y
        positions = read_positions(self.nodes, len(names), tails, heads, degrees=degrees)
        graph = Graph.from_arrays(names, tails, heads, costs, directed, positions)
        starts, targets = (np.flatnonzero(self._role(role)) for role in ("start", "target"))
        if len(starts) > 1:
            raise InputError(f"both {names[starts[0]]!r} and {names[starts[1]]!r} are the start")
        ground = np.select([self._role("wall"), self._role("trap")], [WALL, PIT]).astype(np.int8)
        (trap_cost,) = checked_costs([self.settings.get("trap_cost", 0)], lambda _: "trap_cost")
        if trap_cost == np.inf:
            raise InputError("trap_cost must be finite")
        return replace(
            graph,
            start=int(starts[0]) if len(starts) else 0,
            targets=tuple(targets.tolist()),
            ground=frozen(ground),
            zones=frozen(self._role("zone")),
            aliases=aliases,
            trap_cost=float(trap_cost),
            trap_restarts=str(self.settings.get("trap_restarts")).casefold() in ("true", "1"),
        )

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
