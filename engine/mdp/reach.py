"""Cheapest costs between a set of states and all the others, over chosen actions."""

from typing import NamedTuple

import numpy as np

from engine.compiled import NONE, Flags, Floats, IntGrid, Ints, entry, kernel
from engine.mdp.dynamics import ONGOING, TARGET, Dynamics
from engine.mdp.frontier import Frontier


class Reach(NamedTuple):
    distance: Floats  # infinite where there is no route
    via: Ints  # the action that joins each state to the tree of cheapest routes
    order: Ints  # the states that have a route, nearest first

    @property
    def found(self) -> Flags:
        return self.distance < np.inf


def reach_to(world: Dynamics, usable: Flags, ends: Flags) -> Reach:
    """From each state to the nearest of `ends`."""
    return _reach(world, usable, ends, True)


def reach_to_targets(world: Dynamics) -> Reach:
    """By any move that is open."""
    usable = world.present & (world.ending == ONGOING)[world.origin]
    return reach_to(world, usable, world.ending == TARGET)


def reach_from_start(world: Dynamics, usable: Flags) -> Reach:
    return _reach(world, usable, np.arange(len(world.ending)) == world.start, False)


def _reach(world: Dynamics, usable: Flags, sources: Flags, backwards: bool) -> Reach:
    frontier, ends = Frontier(len(world.ending), 0), np.flatnonzero(sources).astype(np.int32)
    order = _search(world, frontier, np.array(usable), ends, backwards)
    return Reach(frontier.distance, frontier.via, order)


@entry
def _search(
    world: Dynamics, frontier: Frontier, usable: Flags, sources: Ints, backwards: bool
) -> Ints:
    first, links = _links(world, usable, backwards)
    distance, order, count = frontier.distance, np.empty(len(world.ending), np.int32), 0
    frontier.clear()
    for source in sources:
        frontier.offer(source, 0.0, NONE)
    while frontier.waiting:
        state = order[count] = frontier.settle()
        count += 1
        for link in range(first[state], first[state + 1]):
            other, action = links[link, 0], links[link, 1]
            if distance[state] < distance[other]:
                frontier.offer(other, distance[state] + world.cost[action], action)
    return order[:count]


@kernel
def _links(world: Dynamics, usable: Flags, backwards: bool) -> tuple[Ints, IntGrid]:
    """The far end and the number of each usable action, grouped by its near end."""
    near = world.successor if backwards else world.origin
    far = world.origin if backwards else world.successor
    first = np.zeros(len(world.ending) + 1, np.int32)
    for action in range(len(usable)):
        first[near[action]] += usable[action]
    for state in range(len(world.ending)):
        first[state + 1] += first[state]
    links = np.empty((first[-1], 2), np.int32)
    for action in range(len(usable) - 1, -1, -1):
        if usable[action]:
            place = first[near[action]] = first[near[action]] - 1
            links[place, 0], links[place, 1] = far[action], action
    return first, links
