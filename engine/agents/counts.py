"""What an agent learns of a world with chance: how often each move has turned out each way."""

import numpy as np

from engine.compiled import NONE, Codes, Floats, Growth, Ints, Memory, inline, per_action, per_state
from engine.worlds.world import World


class CountModel(Memory):
    """A branch is an action and a state that it has led to. Each is on two linked lists.

    Call `make_room` from `Agent.restate`, since compiled code cannot lengthen an array.
    """

    memory: float = np.inf  # the most that an action's tries add up to: older ones then fade

    tries: Floats = per_action()
    first_out: Ints = per_action(NONE)  # of its branches
    first_in: Ints = per_state(NONE)  # of the branches that lead there
    ending: Codes = per_state(NONE)  # as last met
    worth: Floats = per_state()  # likewise; NaN for a trap that loses the trip

    branches: int = 0
    action: Ints
    successor: Ints
    count: Floats
    cost: Floats  # the mean, without the worth of an ending
    next_out: Ints
    next_in: Ints

    def __init__(self, states: int, actions: int) -> None:
        super().__init__(states, actions)
        self.action = self.successor = self.next_out = self.next_in = np.empty(0, np.int32)
        self.count = self.cost = np.empty(0)

    def make_room(self, world: World) -> None:
        """For all that this world can add to the branches that it has met."""
        room = len(world.chance_dynamics.chance)
        for name in "action", "successor", "count", "cost", "next_out", "next_in":
            setattr(self, name, np.pad(getattr(self, name)[: self.branches], (0, room)))

    def record(self, action: int, cost: float, successor: int, ending: int, worth: float) -> None:
        """`cost` is the move's own: see `Objective.move_cost`."""
        if self.tries[action] + 1 > self.memory:
            self._fade(action, (self.memory - 1) / self.tries[action])
        branch = self._branch(action, successor)
        self.tries[action] += 1
        self.count[branch] += 1
        self.cost[branch] += (cost - self.cost[branch]) / self.count[branch]
        self.ending[successor], self.worth[successor] = ending, worth

    @inline
    def chance(self, branch: int) -> float:
        return float(self.count[branch] / self.tries[self.action[branch]])

    def _branch(self, action: int, successor: int) -> int:
        branch = int(self.first_out[action])
        while branch != NONE and self.successor[branch] != successor:
            branch = int(self.next_out[branch])
        if branch == NONE:
            branch, self.branches = self.branches, self.branches + 1
            self.action[branch], self.successor[branch] = action, successor
            self.next_out[branch], self.first_out[action] = self.first_out[action], branch
            self.next_in[branch], self.first_in[successor] = self.first_in[successor], branch
        return branch

    def _fade(self, action: int, share: float) -> None:
        self.tries[action] *= share
        branch = self.first_out[action]
        while branch != NONE:
            self.count[branch] *= share
            branch = self.next_out[branch]

    def grow(self, growth: Growth) -> None:
        super().grow(growth)
        self.action[: self.branches] = growth.renumbered[self.action[: self.branches]]
