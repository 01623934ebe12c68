"""What an agent learns of a world with chance: how often each move has turned out each way."""

import numpy as np

from engine.compiled import NONE, Codes, Floats, Growth, Ints, Memory, inline, per_action, per_state
from engine.worlds.world import World


class CountModel(Memory):
    """A branch is an action and a state that it has led to. Each is on two linked lists.

    Call `make_room` from `Agent.restate`, since compiled code cannot lengthen an array. The
    edits of a sure world need no more room if the agent calls `forget` for a move that has changed.
    """

    memory: float = np.inf  # the most that an action's tries add up to: older ones then fade

    tries: Floats = per_action()
    mean_cost: Floats = per_action()  # without the worth of an ending
    variance: Floats = per_action()  # of that cost
    first_out: Ints = per_action(NONE)  # of its branches
    first_in: Ints = per_state(NONE)  # of the branches that lead there
    ending: Codes = per_state(NONE)  # as last met
    worth: Floats = per_state()  # likewise; NaN for a trap that loses the trip

    branches: int = 0
    spare: int = NONE  # a forgotten branch, whose `next_out` is another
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
        room = world.actions if world.is_sure else len(world.chance_dynamics.chance)
        for name in "action", "successor", "count", "cost", "next_out", "next_in":
            setattr(self, name, np.pad(getattr(self, name)[: self.branches], (0, room)))

    def record(self, action: int, cost: float, successor: int, ending: int, worth: float) -> None:
        """`cost` is the move's own: see `Objective.move_cost`."""
        if self.tries[action] + 1 > self.memory:
            self.fade(action, (self.memory - 1) / self.tries[action])
        branch = self._branch(action, successor)
        self.tries[action] += 1
        self.count[branch] += 1
        self.cost[branch] += (cost - self.cost[branch]) / self.count[branch]
        surprise, share = cost - self.mean_cost[action], 1 / self.tries[action]
        self.mean_cost[action] = cost if share == 1 else self.mean_cost[action] + share * surprise
        self.variance[action] = (1 - share) * (self.variance[action] + share * surprise * surprise)
        self.ending[successor], self.worth[successor] = ending, worth

    @inline
    def chance(self, branch: int) -> float:
        return float(self.count[branch] / self.tries[self.action[branch]])

    @inline
    def weighted(self, action: int, by_branch: Floats, by_state: Floats) -> float:
        """The sum, over an action's branches, of a weight times the value of the successor."""
        total, branch = 0.0, self.first_out[action]
        while branch != NONE:
            total += by_branch[branch] * by_state[self.successor[branch]]
            branch = self.next_out[branch]
        return total

    def foretells(self, action: int, cost: float, successor: int) -> bool:
        """Whether this is the one result that the move has had."""
        branch = self.first_out[action]
        if branch == NONE or self.next_out[branch] != NONE:
            return False
        return bool(self.successor[branch] == successor and self.mean_cost[action] == cost)

    def forget(self, action: int) -> None:
        """Make a move untried again, and free its branches."""
        self.tries[action] = 0
        while self.first_out[action] != NONE:
            branch = self.first_out[action]
            before = self.first_in[self.successor[branch]]
            if before == branch:
                self.first_in[self.successor[branch]] = self.next_in[branch]
            else:
                while self.next_in[before] != branch:
                    before = self.next_in[before]
                self.next_in[before] = self.next_in[branch]
            self.first_out[action], self.count[branch] = self.next_out[branch], 0
            self.next_out[branch], self.spare = self.spare, branch

    def _branch(self, action: int, successor: int) -> int:
        branch = int(self.first_out[action])
        while branch != NONE and self.successor[branch] != successor:
            branch = int(self.next_out[branch])
        if branch == NONE:
            if self.spare == NONE:
                branch, self.branches = self.branches, self.branches + 1
            else:
                branch, self.spare = self.spare, self.next_out[self.spare]
            self.action[branch], self.successor[branch] = action, successor
            self.next_out[branch], self.first_out[action] = self.first_out[action], branch
            self.next_in[branch], self.first_in[successor] = self.first_in[successor], branch
        return branch

    def fade(self, action: int, share: float) -> None:
        self.tries[action] *= share
        branch = self.first_out[action]
        while branch != NONE:
            self.count[branch] *= share
            branch = self.next_out[branch]

    def grow(self, growth: Growth) -> None:
        super().grow(growth)
        self.action[: self.branches] = growth.renumbered[self.action[: self.branches]]
