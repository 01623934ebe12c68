"""True cheapest routes."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.compiled import NONE, Codes, Flags, Floats, Ints, entry, inline, keeps_gil, kernel
from engine.mdp.dynamics import ONGOING, TARGET, TRAP, Dynamics
from engine.mdp.frontier import Frontier


class Route(NamedTuple):
    """A cheapest route from the start. Where there is none, its cost is infinite."""

    cost: float
    actions: Ints


def cheapest_route(world: Dynamics) -> Route:
    frontier = Frontier(len(world.ending), 0)
    cost, length = _cheapest_route(world, frontier)
    return Route(cost, frontier.heap[:length][::-1].copy())


def cost_to_go(world: Dynamics, state: int, optimum: float) -> float:
    """From one state: to a target, or else into a trap and on from the start."""
    frontier = Frontier(len(world.ending), 0)
    cost, _ = _cheapest_route(replace(world, start=state), frontier)
    return min(cost, frontier.distance.min(initial=np.inf, where=world.ending == TRAP) + optimum)


@entry
@keeps_gil
def _cheapest_route(world: Dynamics, frontier: Frontier) -> tuple[float, int]:
    """The cost and the length of a route, whose actions it leaves in the heap, last first."""
    target = search_to_target(
        frontier, world.start, world.first, world.successor, world.cost, world.present, world.ending
    )
    if target == NONE:
        return np.inf, 0
    length, state = 0, target
    while state != world.start:
        action = frontier.heap[length] = frontier.via[state]
        length, state = length + 1, int(world.origin[action])
    return frontier.distance[target], length


@kernel
@inline
def search_to_target(
    frontier: Frontier,
    source: int,
    first: Ints,
    successor: Ints,
    cost: Floats,
    usable: Flags,
    ending: Codes,
) -> int:
    """The target nearest to `source` on a true or a believed map, or NONE.

    The route stays in `frontier`.
    """
    frontier.clear()
    frontier.offer(source, 0.0, NONE)
    while True:
        state = frontier.settle()
        if state == NONE or ending[state] == TARGET:
            return state
        if ending[state] == ONGOING:
            distance = frontier.distance[state]
            for action in range(first[state], first[state + 1]):
                if usable[action]:
                    frontier.offer(successor[action], distance + cost[action], action)
