"""A world laid out as named nodes and weighted edges."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from engine.compiled import Codes, Flags, FloatGrid, Floats, Ints
from engine.errors import InputError
from engine.mdp.chance import Branches
from engine.mdp.dynamics import ONGOING, TARGET, TRAP, Dynamics, frozen
from engine.worlds.edit import MAX_COST, Edit, Place
from engine.worlds.named import NamedWorld
from engine.worlds.positions.layout import lay_out
from engine.worlds.rules import by_state
from engine.worlds.world import COMMON_EDITS, FREE, PIT, REMOVED

MAX_EDGES = 4_000_000


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Graph(NamedWorld):
    """Each way of an edge is an action. A node with no way out is a trap."""

    noun = "graph"
    edits = COMMON_EDITS | {"nodes", "connect", "costs", "remove", "uncertain"}

    tails: Ints
    heads: Ints
    costs: Floats
    live: Flags  # a cut edge keeps its place, so that agents' tables keep theirs
    directed: bool
    zones: Flags  # nodes that may start or end a route but not be crossed
    later_edges: int = 0  # added by edits, so that they have no say in the layout

    @classmethod
    def from_edges(
        cls,
        edges: Iterable[tuple[Place, Place, float]],
        *,
        start: Place,
        targets: Iterable[Place],
        directed: bool = False,
        nodes: Iterable[Place] = (),
        positions: ArrayLike | None = None,
    ) -> Self:
        """`nodes` gives the order of the nodes, and `positions` their x and y in that order."""
        numbers = {name: index for index, name in enumerate(dict.fromkeys(map(str, nodes)))}
        tails, heads, costs = [], [], []
        for edge in edges:
            if len(edge) != 3:
                raise InputError(f"an edge is (from, to, cost), and {edge!r} is not")
            tail, head, cost = edge
            tails.append(numbers.setdefault(str(tail), len(numbers)))
            heads.append(numbers.setdefault(str(head), len(numbers)))
            costs.append(cost)
        graph = cls.from_arrays(list(numbers), tails, heads, costs, directed, positions)
        return graph.with_ends(start, targets)

    @classmethod
    def from_arrays(
        cls,
        names: Sequence[str],
        tails: ArrayLike,
        heads: ArrayLike,
        costs: ArrayLike,
        directed: bool,
        positions: ArrayLike | None = None,
    ) -> Self:
        """A graph that starts at node 0 and has no target. Of parallel edges the cheapest stays."""
        tails, heads = np.asarray(tails, np.int32), np.asarray(heads, np.int32)
        costs = np.asarray(costs, np.float64)
        if not names:
            raise InputError("a graph needs at least one node")
        if len(costs) > MAX_EDGES:
            raise InputError(f"{len(costs):,} edges are past the limit of {MAX_EDGES:,}")
        for edge in np.flatnonzero(~((costs >= 0) & (costs <= MAX_COST)))[:1]:
            _checked_cost(names[tails[edge]], names[heads[edge]], costs[edge])
        if positions is not None:
            positions = frozen(np.array(positions, np.float64))
            if positions.shape != (len(names), 2) or not np.isfinite(positions).all():
                raise InputError("positions need a finite x and y for every node")
        ends = (tails, heads) if directed else (np.minimum(tails, heads), np.maximum(tails, heads))
        pairs = ends[0].astype(np.int64) * len(names) + ends[1]
        _, earliest, group = np.unique(pairs, return_index=True, return_inverse=True)
        cheapest = np.full(len(earliest), np.inf)
        np.minimum.at(cheapest, group, costs)
        kept = np.sort(earliest)
        return cls(
            names=tuple(names),
            tails=frozen(tails[kept]),
            heads=frozen(heads[kept]),
            costs=frozen(cheapest[group[kept]]),
            live=frozen(np.ones(len(kept), np.bool_)),
            directed=directed,
            ground=frozen(np.zeros(len(names), np.int8)),
            zones=frozen(np.zeros(len(names), np.bool_)),
            given_positions=positions,
            start=0,
            targets=(),
        )

    def __repr__(self) -> str:
        return f"<Graph of {(self.surface != REMOVED).sum()} nodes and {self.live.sum()} edges>"

    @cached_property
    def positions(self) -> FloatGrid:
        """Where to draw each node."""
        if self.given_positions is not None:
            return self.given_positions
        count = len(self.tails) - self.later_edges
        return frozen(lay_out(self.states, self.tails[:count], self.heads[:count]))

    @property
    def edge_of(self) -> Ints:
        """For each action, the edge that it crosses."""
        return self._arcs[3]

    @property
    def first(self) -> Ints:
        return self._arcs[0]

    @property
    def heading(self) -> Ints:
        return self._arcs[2]

    @property
    def listed_cost(self) -> Floats:
        return self.costs[self.edge_of]

    @cached_property
    def cost_unit(self) -> float:
        positive = self.costs[self.live & (self.costs > 0)]
        return float(np.median(positive)) if len(positive) else 1.0

    @property
    def even_costs(self) -> bool:
        return bool((self.costs[self.live] == self.cost_unit).all())

    def action_name(self, action: int) -> str:
        return f"to {self.names[self.heading[action]]}"

    def tidied(self) -> Self:
        kept = self.surface != REMOVED
        if kept.all() and self.live.all():
            return replace(self, ground=self.surface)
        number = (np.cumsum(kept) - 1).astype(np.int32)
        edges = self.live & kept[self.tails] & kept[self.heads]

        def exists(at: Place | tuple[Place, Place]) -> bool:
            is_edge = isinstance(at, tuple)
            return bool(edges[self._edge(*at)] if is_edge else kept[self.state(at)])  # type: ignore[misc, arg-type]

        return replace(
            self,
            names=tuple(name for name, keep in zip(self.names, kept, strict=True) if keep),
            tails=frozen(number[self.tails[edges]]),
            heads=frozen(number[self.heads[edges]]),
            costs=frozen(self.costs[edges]),
            live=frozen(self.live[edges]),
            ground=frozen(self.surface[kept]),
            zones=frozen(self.zones[kept]),
            given_positions=frozen(self.positions[kept]),
            later_edges=0,
            rules=self.rules.within(exists),
            aliases={name: int(number[at]) for name, at in self.aliases.items() if kept[at]},
            start=int(number[self.start]),
            targets=tuple(int(number[target]) for target in self.targets),
        )

    @cached_property
    def _arcs(self) -> tuple[Ints, Ints, Ints, Ints]:
        """First, origin, heading and edge. A node's actions keep the order of their edges."""
        edge = np.arange(len(self.tails), dtype=np.int32)
        origin, heading = self.tails, self.heads
        if not self.directed:
            kept = np.column_stack([np.ones(len(edge), np.bool_), origin != heading])
            ends = np.column_stack([origin, heading])
            origin, heading, edge = ends[kept], ends[:, ::-1][kept], edge.repeat(2)[kept.ravel()]
        order = np.argsort(origin, kind="stable")
        origin, heading, edge = origin[order], heading[order], edge[order]
        first = np.searchsorted(origin, np.arange(self.states + 1)).astype(np.int32)
        return frozen(first), frozen(origin), frozen(heading), frozen(edge)

    def _dynamics(self) -> Dynamics:
        first, origin, heading, edge = self._arcs
        targets, traps = list(self.targets), self.surface == PIT
        enterable = ((self.surface == FREE) | traps) & ~self.zones
        enterable[targets] = True
        present = self.live[edge] & enterable[heading]
        ending = np.full(self.states, TRAP, np.int8)
        ending[origin[present]] = ONGOING
        successor = heading
        if self.trap_restarts:
            successor = frozen(np.where(traps[heading], np.int32(self.start), heading))
        else:
            ending[traps] = TRAP
        ending[targets] = TARGET
        cost = frozen(self.listed_cost + self.trap_cost * traps[heading])
        return Dynamics(self.start, first, origin, successor, cost, frozen(present), frozen(ending))

    def _branches(self, plain: Dynamics) -> Branches:
        """A slip takes one of the node's other edges."""
        noise = np.full(len(self.costs), self.rules.noise)
        for ends, (own,) in self.rules.uncertain.items():
            noise[self._edge(*ends)] = own
        actions, present = (
            np.arange(len(plain.origin), dtype=np.int32),
            np.flatnonzero(plain.present),
        )
        first = np.searchsorted(present, plain.first)  # of each node's present actions
        ways = np.diff(first)[plain.origin]
        slip = by_state(self.rules.ice, self.numbers, np.full(self.states, self.rules.slip))
        slip = slip[plain.origin] * (plain.present & (ways > 1))
        moves = Branches(actions, plain.successor, slip, plain.cost, noise[self.edge_of])
        (action, _, slip, _, _), turn = moves.split(np.where(slip > 0, ways, 1))
        made, slipped = action.copy(), turn > 0
        low, count = first[plain.origin[action[slipped]]], ways[action[slipped]]
        rank = np.searchsorted(present, action[slipped]) - low
        made[slipped] = present[low + (rank + turn[slipped]) % count]
        chance = np.where(slipped, slip / np.maximum(ways[action] - 1, 1), 1 - slip)
        return moves.taken(made)._replace(action=action, chance=chance).taken(chance > 0)

    def _edge(self, tail: Place, head: Place) -> int:
        if (action := self.action_between(self.state(tail), self.state(head))) is None:
            raise InputError(f"there is no edge from {tail!r} to {head!r}")
        return int(self.edge_of[action])

    def _with_nodes(self, edit: Edit) -> Self:
        if not edit.nodes:
            return self
        named = dict.fromkeys(str(name) for name, _, _ in edit.nodes)
        unheard = (name for name in named if name not in self._numbers and name not in self.aliases)
        new = {name: state for state, name in enumerate(unheard, self.states)}
        names = self.names + tuple(new)
        ground = np.pad(self.ground, (0, len(new)))
        positions = np.pad(self.positions, ((0, len(new)), (0, 0)))
        for name, x, y in edit.nodes:
            state = new[str(name)] if str(name) in new else self.state(name)
            positions[state] = x, y
            if ground[state] == REMOVED:
                ground[state] = FREE
        zones = frozen(np.pad(self.zones, (0, len(new))))
        if not np.isfinite(positions).all():
            raise InputError("positions need a finite x and y for every node")
        graph = replace(
            self, names=names, ground=ground, zones=zones, given_positions=frozen(positions)
        )
        vars(graph)["_numbers"] = self._numbers | new if new else self._numbers
        return graph

    def _unaffected(self, edit: Edit, result: Self) -> list[str]:
        kept = [] if edit.nodes else ["positions"]
        if result.states == self.states:
            kept.append("_numbers")
            if len(result.tails) == len(self.tails):
                kept.append("_arcs")
            if edit.parts() == ["nodes"] and np.array_equal(result.ground, self.ground):
                kept += ["surface", "dynamics", "chance_dynamics", "optimal", "route", "cost_unit"]
        return kept

    def _edited_layout(self, edit: Edit, ground: Codes) -> dict[str, Any]:
        if not (edit.connect or edit.costs or edit.cut or edit.remove or edit.uncertain):
            return {}
        count, added = len(self.costs), dict[object, int]()
        room = (0, len(edit.connect))
        tails, heads, costs, live = (
            np.pad(array, room) for array in (self.tails, self.heads, self.costs, self.live)
        )

        def edge_between(tail: Place, head: Place, *, add: bool = False) -> int:
            ends = self.state(tail), self.state(head)
            if (action := self.action_between(*ends)) is not None:
                return int(self.edge_of[action])
            key = ends if self.directed else frozenset(ends)
            if key not in added:
                if not add:
                    raise InputError(f"there is no edge from {tail!r} to {head!r}")
                edge = added[key] = count + len(added)
                tails[edge], heads[edge] = ends
            return added[key]

        for tail, head, cost in edit.connect:
            edge = edge_between(tail, head, add=True)
            costs[edge], live[edge] = _checked_cost(tail, head, cost), True
            for end in tails[edge], heads[edge]:
                if ground[end] == REMOVED:
                    ground[end] = FREE
        for tail, head, cost in edit.costs:
            costs[edge_between(tail, head)] = _checked_cost(tail, head, cost)
        for tail, head, _ in edit.uncertain:
            edge_between(tail, head)
        for tail, head in edit.cut:
            live[edge_between(tail, head)] = False
        if removed := self.numbers(edit.remove):
            ground[removed] = REMOVED
            live[np.isin(tails, removed) | np.isin(heads, removed)] = False
        edges: dict[str, Any] = {"costs": costs, "live": live}
        if added:
            edges |= {"tails": tails, "heads": heads}
        own = {name: frozen(array[: count + len(added)]) for name, array in edges.items()}
        return own | {"later_edges": self.later_edges + len(added)}


def _checked_cost(tail: Place, head: Place, cost: float) -> float:
    if not 0 <= cost <= MAX_COST:
        raise InputError(
            f"the edge from {tail!r} to {head!r} costs {cost:g}, "
            f"and a cost must be from 0 to {MAX_COST:g}"
        )
    return cost
