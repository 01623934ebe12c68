"""Some states and actions of a world, renumbered so that a sweep reads memory from end to end."""

from typing import NamedTuple

import numpy as np

from engine.compiled import Flags, Floats, Ints, entry
from engine.mdp.dynamics import TARGET, Dynamics


class Excerpt(NamedTuple):
    """Its last state, a target, stands for all those that were left out."""

    world: Dynamics
    states: Ints  # the numbers that its states, but for the last, have in the whole world
    actions: Ints

    def by_state(self, values: Floats, whole: Floats) -> Floats:
        """Write a number for each of its states into an array for the whole world."""
        whole.put(self.states, values[: len(self.states)])
        return whole

    def by_action(self, values: Floats, whole: Floats) -> Floats:
        whole.put(self.actions, values)
        return whole


def excerpt(world: Dynamics, states: Ints, usable: Flags) -> Excerpt:
    """These states, in this order, with their usable actions."""
    size, room = len(states), int(np.count_nonzero(usable))
    rank = np.full(len(world.ending), size, np.int32)
    rank.put(states, np.arange(size, dtype=np.int32))
    ending = np.zeros(size + 1, np.int8)
    ending[size] = TARGET
    origin, successor, actions = np.empty((3, room), np.int32)
    first, cost, present = np.zeros(size + 2, np.int32), np.empty(room), np.ones(room, np.bool_)
    part = Dynamics(int(rank[world.start]), first, origin, successor, cost, present, ending)
    _copy_actions(world, part, states, usable, rank, actions)
    used = slice(first[-1])
    arrays = origin[used], successor[used], cost[used], present[used]
    return Excerpt(Dynamics(part.start, first, *arrays, ending), states, actions[used])


@entry
def _copy_actions(
    world: Dynamics, part: Dynamics, states: Ints, usable: Flags, rank: Ints, actions: Ints
) -> None:
    # Both passes read the whole world in its own order, which is the slower side to scatter.
    for action in range(len(usable)):
        if usable[action] and rank[world.origin[action]] < len(states):
            part.first[rank[world.origin[action]] + 1] += 1
    for row in range(len(states) + 1):
        part.first[row + 1] += part.first[row]
    for state in range(len(rank)):
        row = rank[state]
        place = part.first[row]
        for action in range(world.first[state], world.first[state + 1]):
            if usable[action] and row < len(states):
                part.origin[place], part.successor[place] = row, rank[world.successor[action]]
                part.cost[place], actions[place] = world.cost[action], action
                place += 1
