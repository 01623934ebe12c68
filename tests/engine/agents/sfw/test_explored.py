"""DIST and NEXT, and the search that stands in for them, against scipy."""

import random

import numpy as np
import pytest
from scipy.sparse.csgraph import csgraph_from_dense, floyd_warshall

from engine.agents.sfw.explored import ExploredGraph
from engine.compiled import NONE
from engine.mdp.frontier import Frontier

STATES, DEGREE = 9, 3
FIRST = np.arange(0, STATES * DEGREE + 1, DEGREE, dtype=np.int32)
ORIGIN = np.arange(STATES, dtype=np.int32).repeat(DEGREE)


def all_pairs(edges, members):
    weights = np.full((STATES, STATES), np.inf)
    for action, (head, cost) in edges.items():
        if {head, ORIGIN[action]} <= members:
            weights[ORIGIN[action], head] = min(weights[ORIGIN[action], head], cost)
    return floyd_warshall(csgraph_from_dense(weights, null_value=np.inf))


def chain_costs(graph, edges, members, source):
    """What each planned chain really costs, having checked it against DIST."""
    costs = np.full(STATES, np.inf)
    graph.look_from(source)
    while (member := graph.next_within(np.inf)) != NONE:
        state, chain = member, []
        while state != source:
            action = graph.last_action_to(state)
            assert edges[action][0] == state and state in members and action not in chain
            state, chain = ORIGIN[action], [*chain, action]
        costs[member] = sum(edges[action][1] for action in chain)
        assert abs(costs[member] - graph.distance_to(member)) <= 1e-9 * costs[member]
    return costs


@pytest.mark.parametrize("matrices", [True, False])
@pytest.mark.parametrize("costs", [(1,), (0, 1), (0, 0, 0.1, 0.2, 0.3, 0.7), (1e-8, 3e-8, 1e8)])
def test_chains_stay_cheapest_through_additions_and_removals(matrices, costs):
    for seed in range(25):
        draw, graph = random.Random(seed), ExploredGraph(STATES, len(ORIGIN))
        graph.shape(FIRST, ORIGIN, matrices)
        edges, members = {}, set()
        for turn in range(110):
            state, action = draw.randrange(STATES), draw.randrange(len(ORIGIN))
            if turn < 40 or draw.random() < 0.2:
                edges[action] = state, draw.choice(costs)
                graph.set_edge(action, *edges[action])
            elif draw.random() < 0.05:
                edges.pop(action, None)
                graph.set_edge(action, NONE, 0.0)
            elif state not in members:
                members.add(state)
                graph.add(state)
            elif draw.random() < 0.4:
                members.remove(state)
                graph.remove(state)
            if members:  # looking repairs a row, so most are left alone
                source = draw.choice(sorted(members))
                expected = all_pairs(edges, members)[source]
                assert np.allclose(chain_costs(graph, edges, members, source), expected, 1e-9, 0)


def test_a_frontier_settles_the_nearest_whether_or_not_offers_come_in_order():
    frontier, draw = Frontier(30, 0), random.Random(0)
    for spread in [0, 1, 5] * 30:
        frontier.clear()
        waiting, settled, now = {}, set(), 0
        for _ in range(40):
            for state in draw.sample(range(30), 2):
                distance = now + 1 + draw.randint(0, spread)
                frontier.offer(state, distance, NONE)
                if state not in settled:
                    waiting[state] = min(waiting.get(state, np.inf), distance)
            state = frontier.settle()
            assert (state == NONE) == (not waiting)
            if waiting:
                now = min(waiting.values())
                assert waiting.pop(state) == now == frontier.distance[state]
                settled.add(state)
