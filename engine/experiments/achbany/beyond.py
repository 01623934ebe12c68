"""The claims that the paper does not try out (Achbany et al. 2005, sections 5 and 7)."""

import itertools
from collections.abc import Sequence

import numpy as np

from engine.compiled import Flags, FloatGrid, Floats
from engine.experiments.reports.report import Claim, tally, verdict
from engine.planning.solution import Solution
from engine.planning.solver import solve
from engine.worlds.edit import Edit
from engine.worlds.graph import Graph
from engine.worlds.table import Table

AGREE = 1e-6
_DISCOUNT = 0.9
_RATES = (0.3, 0.6, 0.9)


def discounting(graphs: Sequence[Graph]) -> Claim:
    """Eq. 5.1 beside the problem that section 5 turns it into, which has chance and no discount."""
    errors, shares = np.zeros(3), []
    for whole, rate in itertools.product(graphs, _RATES):
        for case, graph in enumerate((whole, whole.edited(Edit(targets=())))):
            own, moves = solve(graph, rate, discount=_DISCOUNT), graph.sure_dynamics
            converted = solve(_as_table(graph, own.admissible, _DISCOUNT), rate).values
            errors[case] = max(errors[case], np.abs(converted[: graph.states] - own.values).max())
            chain = np.zeros((graph.states, graph.states))
            chain[moves.origin, moves.successor] = _DISCOUNT * own.policy
            cost = np.bincount(moves.origin, _DISCOUNT * own.policy * moves.cost)
            printed = np.linalg.solve(np.eye(graph.states) - chain, cost)  # Eq. 5.2
            shares.append(printed[graph.start] / own.expected_cost)
            chances = _logit(own, printed.astype(np.float64))
            errors[2] = max(errors[2], np.abs(chances - own.policy).max())
    return Claim(
        "Section 5",
        "A discount is a chance of stopping, needs no destination, and gives Eqs. 5.2 and 5.3",
        f"At a discount of {_DISCOUNT:g}, V differs by at most {errors[0]:.1g} from that of the "
        f"problem with a stopping state, and by {errors[1]:.1g} with no destination. Eqs. 5.2 and "
        f"5.3 give the same policy, to {errors[2]:.1g}. But Eq. 5.2 also discounts the first cost: "
        f"its V is {np.mean(shares):.4g} times that of Eq. 5.1",
        verdict(*(errors < AGREE), np.abs(np.log(shares)).max() < AGREE),
        f"Within {AGREE:g}, at 30%, 60% and 90%: both values, the policy, and Eq. 5.2's value.",
    )


def distance(graphs: Sequence[Graph]) -> Claim:
    """The paper does not say how the cost is made symmetric: commute time adds the way back."""
    own, free = (
        np.array([costs(graph, rate) for graph, rate in itertools.product(graphs, _RATES)])
        for costs in (_costs_between, _costs_by_any_move)
    )
    trips, free_trips = own + own.mT, free + free.mT
    pairs = ~np.eye(own.shape[1], dtype=np.bool_)
    uneven = (np.abs(own - own.mT) > AGREE)[:, pairs].mean()
    shortcuts = [_shortcuts(costs) for costs in (own, trips, free_trips)]
    broken = [tally(each) for each in shortcuts]
    commute = 0.0
    for graph in graphs:
        blind = _costs_by_any_move(graph, 1)
        commute = max(commute, np.abs(blind + blind.T - _commute_costs(graph)).max())
    return Claim(
        "Section 7",
        "The optimal cost is a distance between states, which generalises commute time",
        f"Not as it stands: the way back costs something else for {uneven:.1%} of the pairs, and "
        f"the triangle inequality fails for {broken[0]} triples, or for {broken[1]} with the "
        "round trip. If a move may lead back to the start, which section 2.1 forbids, the round "
        f"trip fails it for {broken[2]}, and at 100% is the commute cost to {commute:.1g}",
        verdict(uneven == 0, *(not each.any() for each in shortcuts), commute < AGREE),
        f"Between all nodes of {len(graphs)} of the costings, at 30%, 60% and 90%: the cost is "
        "symmetric, no triangle fails in any of the three readings, and a blind round trip costs "
        "the effective resistance times the cost of all moves.",
    )


def _as_table(graph: Graph, actions: Flags, survival: float = 1.0) -> Table:
    """With these actions alone, each of which goes on with the chance `survival`, or stops."""
    moves, rows = graph.sure_dynamics, []
    for action in np.flatnonzero(actions):
        for successor, chance in (moves.successor[action], survival), ("stop", 1 - survival):
            rows.append((moves.origin[action], action, successor, chance, -moves.cost[action]))
    return Table.from_transitions(rows, states=range(graph.states))


def _logit(solution: Solution, values: Floats) -> Floats:
    """Eq. 5.3 for these values, with a solution's theta."""
    moves, actions = solution.world.sure_dynamics, solution.admissible
    outlook = moves.cost + values[moves.successor]
    least = np.minimum.reduceat(np.where(actions, outlook, np.inf), moves.first[:-1])
    gaps = np.where(actions, outlook - least[moves.origin], 0)
    theta = solution.theta[moves.origin].clip(max=1 / AGREE)
    weights = np.where(actions, np.exp(-theta * gaps), 0)
    return np.asarray(weights / np.bincount(moves.origin, weights).clip(1)[moves.origin])


def _costs_between(graph: Graph, rate: float) -> FloatGrid:
    """From each node to each other, as the paper poses the problem."""
    costs = np.zeros((graph.states, graph.states))
    for start, target in itertools.permutations(range(graph.states), 2):
        trip = graph.with_ends(graph.place(start), [graph.place(target)])
        costs[start, target] = solve(trip, rate).expected_cost
    return costs


def _costs_by_any_move(graph: Graph, rate: float) -> FloatGrid:
    origin = graph.sure_dynamics.origin
    tables = (_as_table(graph, origin != target) for target in range(graph.states))
    return np.column_stack([solve(table, rate).values[: graph.states] for table in tables])


def _commute_costs(graph: Graph) -> FloatGrid:
    """Of a blind walk, from the resistances of a network of unit resistors."""
    moves, links = graph.sure_dynamics, np.zeros((graph.states, graph.states))
    links[moves.origin, moves.successor] = 1
    inverse = np.linalg.pinv(np.diag(links.sum(axis=1)) - links, rcond=1e-9)
    return np.asarray((np.add.outer(*[inverse.diagonal()] * 2) - 2 * inverse) * moves.cost.sum())


def _shortcuts(costs: FloatGrid) -> Flags:
    """For any three states in these tables of costs, whether going by the second is cheaper."""
    a, b, c = np.array([*itertools.permutations(range(costs.shape[1]), 3)]).T
    return np.asarray(costs[:, a, b] + costs[:, b, c] + AGREE < costs[:, a, c]).ravel()
