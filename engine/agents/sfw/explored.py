"""The completely explored graph of Li et al. (2019), with its shortest paths (section 4.1)."""

import numpy as np

from engine.agents.model import Model, Predecessors
from engine.compiled import NONE, Flags, FloatGrid, IntGrid, Ints, inline, per_action, per_state
from engine.mdp.dynamics import TARGET
from engine.mdp.frontier import Frontier

# DIST and NEXT are quadratic. Past these sizes each question is answered by a search instead.
MATRIX_STATES, MATRIX_ACTIONS = 1024, 16384
_FARTHEST = np.finfo(np.float64).max
_CLEARLY_LESS = 1 - 1e-12  # rounding must not send NEXT round a cycle of zero cost


class ExploredGraph(Model):
    """The known edges (GU), and the cheapest chains that stay among the members (SE).

    To read it, `look_from` a member, and take the others from `next_within`.
    """

    first: Ints
    origin: Ints
    known: Flags = per_action(False)
    is_member: Flags = per_state(False)
    members: Ints = per_state()
    slot: Ints = per_state()  # a member's place in `members`, and its row and column
    slots: Ints  # 0, 1, 2, ...
    count: int = 0
    frontier: Frontier
    predecessors: Predecessors

    has_matrices: bool = False
    dist: FloatGrid  # DIST
    last: IntGrid  # NEXT, as the last action of the chain: each row is a tree
    is_stale: Flags = per_state(False)  # a row that is worked out afresh when it is next needed
    gainers: Ints = per_state()
    onward: Ints = per_action()  # the slots of a new member's successors
    row: int = NONE  # of the source
    cursor: int = 0

    def shape(self, first: Ints, origin: Ints, matrices: bool) -> None:
        """Take the actions of a new or grown world."""
        self.first, self.origin = first, origin
        states = len(first) - 1
        self.has_matrices = matrices and states <= MATRIX_STATES and len(origin) <= MATRIX_ACTIONS
        # With rows of 2**n bytes, a whole column would compete for a few lines of the CPU's cache.
        size = (states, (states + 15) // 32 * 32 + 16) if self.has_matrices else (0, 0)
        self.dist, self.last = np.empty(size), np.empty(size, np.int32)
        self.slots = np.arange(size[0], dtype=np.int32)
        self.is_stale.fill(True)

    def set_edge(self, action: int, successor: int, cost: float) -> None:
        """Note where an action leads now, or NONE if it is gone."""
        tail, old = self.origin[action], self.successor[action]
        self.predecessors.move(action, old, successor)
        self.record(action, cost, successor)
        self.known[action] = successor != NONE
        if self.has_matrices and self.is_member[tail]:
            reached = self._slot_reached(action)
            was_inside = old != NONE and self.is_member[old]
            for row in range(self.count):
                dist = self.dist[row]
                used = was_inside and self.last[row, self.slot[old]] == action
                if used or (reached != NONE and dist[self.slot[tail]] + cost < dist[reached]):
                    self.is_stale[row] = True

    def add(self, new: int) -> None:
        """Make a state a member."""
        if self.has_matrices:
            self._add_row(new)
            self._add_column(new)
        self.is_member[new], self.members[self.count], self.slot[new] = True, new, self.count
        self.count += 1

    def remove(self, old: int) -> None:
        """End a state's membership."""
        self.is_member[old] = False
        self.count -= 1
        moved = self.members[self.slot[old]] = self.members[self.count]
        self.slot[moved] = self.slot[old]
        for row in range(self.count if self.has_matrices else 0):
            self.is_stale[row] = True

    @inline
    def reaches_target(self, action: int) -> bool:
        return bool(self.known[action] and self.ending[self.successor[action]] == TARGET)

    def move_to_target(self, state: int) -> int:
        for action in range(self.first[state], self.first[state + 1]):
            if self.reaches_target(action):
                return action
        return NONE

    def look_from(self, source: int) -> None:
        self.row, self.cursor = self.slot[source], self.count
        if self.has_matrices:
            self._refresh(self.row)
        else:
            self._search_from(source)

    @inline
    def next_within(self, bound: float) -> int:
        """Another member that the source reaches for at most `bound`, or NONE."""
        if not self.has_matrices:
            state = self._search_on()
            return state if state != NONE and self.frontier.distance[state] <= bound else NONE
        while self.cursor:  # the newest first, which tend to be nearest
            self.cursor -= 1
            if self.dist[self.row][self.cursor] <= min(bound, _FARTHEST):
                return int(self.members[self.cursor])
        return NONE

    @inline
    def distance_to(self, member: int) -> float:
        if self.has_matrices:
            return float(self.dist[self.row, self.slot[member]])
        return float(self.frontier.distance[member])

    @inline
    def last_action_to(self, member: int) -> int:
        if self.has_matrices:
            return int(self.last[self.row, self.slot[member]])
        return int(self.frontier.via[member])

    @inline
    def _joins_members(self, action: int) -> bool:
        state = self.successor[action]
        return bool(state != NONE and state != self.origin[action] and self.is_member[state])

    @inline
    def _slot_reached(self, action: int) -> int:
        return int(self.slot[self.successor[action]]) if self._joins_members(action) else NONE

    @inline
    def _add_row(self, new: int) -> None:
        """Eqs. 8 to 10, with the edge's cost in place of their 1."""
        count = self.count
        dist, last = self.dist[count], self.last[count]
        for column in range(len(dist)):
            dist[column] = np.inf
        dist[count], self.is_stale[count] = 0.0, False
        for action in range(self.first[new], self.first[new + 1]):
            successor, cost = self._slot_reached(action), self.cost[action]
            if successor != NONE and cost < dist[successor] * _CLEARLY_LESS:
                self._refresh(successor)
                self._shorten_row(count, successor, cost, self.slots[:count])
                last[successor] = action

    @inline
    def _add_column(self, new: int) -> None:
        action = self.predecessors.first[new]
        while action != NONE:
            if self.is_member[self.origin[action]]:
                self._refresh(self.slot[self.origin[action]])
            action = self.predecessors.next[action]
        action = self.predecessors.first[new]
        while action != NONE:
            if self.is_member[self.origin[action]]:
                self._add_way_in(new, action)
            action = self.predecessors.next[action]

    @inline
    def _add_way_in(self, new: int, action: int) -> None:
        """Eqs. 5 to 7 for the new column, and Eqs. 11 and 12 for each row that it serves."""
        count, dist, last = self.count, self.dist, self.last
        tail, cost = self.slot[self.origin[action]], self.cost[action]
        # A chain can gain only if it does from `tail` on, and up to a successor of `new`.
        gainers = self._gaining(tail, cost, self.slots[:count], self.gainers)
        successors = self._gaining(tail, cost, self._successors(new), self.onward)
        for row in range(count):
            to_new = dist[row][tail] + cost
            if to_new < dist[row][count] * _CLEARLY_LESS:
                dist[row][count], last[row][count] = to_new, action
                for successor in successors:
                    if to_new + dist[count][successor] < dist[row][successor] * _CLEARLY_LESS:
                        self._shorten_row(row, count, to_new, gainers)
                        break

    @inline
    def _successors(self, state: int) -> Ints:
        found = 0
        for action in range(self.first[state], self.first[state + 1]):
            self.onward[found] = self._slot_reached(action)
            found += int(self.onward[found] != NONE)
        return self.onward[:found]

    @inline
    def _gaining(self, row: int, to_new: float, columns: Ints, kept: Ints) -> Ints:
        """Those of `columns` that are nearer through the new member. They are put in `kept`."""
        from_new, direct, found = self.dist[self.count], self.dist[row], 0
        for index in range(len(columns)):
            column = kept[found] = columns[index]
            found += int(to_new + from_new[column] < direct[column])
        return kept[:found]

    @inline
    def _shorten_row(self, row: int, relay: int, to_relay: float, columns: Ints) -> None:
        dist, last = self.dist[row], self.last[row]
        relay_dist, relay_last = self.dist[relay], self.last[relay]
        for index in range(len(columns)):
            column = columns[index]
            through = to_relay + relay_dist[column]
            if through < dist[column] * _CLEARLY_LESS:
                dist[column], last[column] = through, relay_last[column]

    def _refresh(self, row: int) -> None:
        if not self.is_stale[row]:
            return
        self.is_stale[row] = False
        self._search_from(self.members[row])
        while self._search_on() != NONE:
            pass
        for column in range(self.count, len(self.dist[row])):
            self.dist[row, column] = np.inf
        for column in range(self.count):
            self.dist[row, column] = self.frontier.distance[self.members[column]]
            self.last[row, column] = self.frontier.via[self.members[column]]

    def _search_from(self, source: int) -> None:
        self.frontier.clear()
        self.frontier.offer(source, 0.0, NONE)

    @inline
    def _search_on(self) -> int:
        state = self.frontier.settle()
        if state != NONE:
            so_far = self.frontier.distance[state]
            for action in range(self.first[state], self.first[state + 1]):
                if self._joins_members(action):
                    self.frontier.offer(self.successor[action], so_far + self.cost[action], action)
        return state
