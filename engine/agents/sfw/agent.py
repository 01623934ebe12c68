"""SFW: exploration that converges to exploitation (Li et al. 2019, Tables 1 and 2).

The numbers in comments are the lines of the tables. What the paper lacks is in the base classes.
"""

import numpy as np

from engine.agents.agent import Told
from engine.agents.sfw.display import Display
from engine.compiled import NONE, inline
from engine.mdp.dynamics import ONGOING, TRAP


class SFW(Display):
    name = "sfw"
    title = "Map-maker (SFW)"
    summary = "Draws a map as it walks, and heads for the nearest edge of that map."
    told = Told.EVENNESS

    @inline
    def act(self, state: int) -> int:
        if self.chain.length == 0:
            self._decide(state)
        return self.chain.take()

    def _decide(self, state: int) -> None:
        """Table 1. Line 08 never applies, as a state with no untried move is in SE."""
        # With uneven costs the known move to the target may be dearer than a way round.
        to_target = self.graph.move_to_target(state) if self.even_costs else NONE
        if to_target != NONE:  # 01
            self.line = 2
            self.chain.end_with(to_target)
        elif not self.graph.is_member[state]:  # 03
            self.line = 6
            self.chain.end_with(self._untried_move(state))
        else:
            envelope_state = self.recall_chain(state)
            if envelope_state == NONE:
                envelope_state = self._plan_chain(state)
            self.line = 12 if envelope_state == state else 19  # 10
            self.chain.actions[0] = self._pick_exit(envelope_state)  # 18
            self.keep_chain(state, envelope_state)
        self.decided_in = self.phase

    def _untried_move(self, state: int) -> int:
        """04 to 06."""
        skip, action = self.rng.below(self._count_untried(state)), int(self.first[state]) - 1
        while skip >= 0:
            action += 1
            skip -= int(self.is_untried(action))
        return action

    def _plan_chain(self, source: int) -> int:
        """14 and 15. Return the state on the envelope (SEE) that the chain leads to."""
        nearest = self._nearest_on_envelope(source)
        while nearest == NONE:
            self.next_phase()
            nearest = self._nearest_on_envelope(source)
        self.chain.length, state = 1, nearest  # with room for the exit
        while state != source:
            action = self.graph.last_action_to(state)
            self.chain.prepend(action)
            state = int(self.origin[action])
        return nearest

    def _nearest_on_envelope(self, source: int) -> int:
        """Eq. 4, with the exit's own cost added. Of two as near, one to a target wins."""
        graph, nearest, least = self.graph, NONE, np.inf
        graph.look_from(source)
        while True:
            member = graph.next_within(least)
            if member == NONE:
                return nearest
            if not self.is_inner(member):
                has_exit = False
                for action in range(self.first[member], self.first[member + 1]):
                    if self._is_exit(action):
                        has_exit, total = True, graph.distance_to(member) + graph.cost[action]
                        if total < least or (total == least and graph.reaches_target(action)):
                            nearest, least = member, total
                self.note_exits(member, has_exit)

    @inline
    def _is_exit(self, action: int) -> bool:
        """11 and 16. A known wall or trap is no way out of SE."""
        graph, successor = self.graph, self.graph.successor[action]
        if successor == NONE:
            return False
        if successor == self.origin[action]:
            return self.doubts_wall(action)
        if graph.ending[successor] == TRAP or graph.is_member[successor]:
            return self.doubts_state(successor)
        return True

    def _pick_exit(self, state: int) -> int:
        """12 and 17: at random among the cheapest exits."""
        graph, picked, least, ties = self.graph, NONE, np.inf, 0
        for action in range(self.first[state], self.first[state + 1]):
            self.was_exit[action] = self._is_exit(action)
            if self.was_exit[action] and graph.cost[action] <= least:
                if graph.cost[action] < least:
                    picked, least, ties = action, graph.cost[action], 0
                ties += 1
                if graph.reaches_target(action) or (
                    not graph.reaches_target(picked) and self.rng.below(ties) == 0
                ):
                    picked = action
        return picked

    @inline
    def learn(self, state: int, action: int, cost: float, next_state: int, outcome: int) -> None:
        """Table 2."""
        cost = max(cost, 0.0)  # shortest paths have no room for a reward
        self.note_move(state, action, next_state)
        if self.graph.successor[action] != next_state or self.graph.cost[action] != cost:  # 05
            self.note_news(action, cost, next_state)
            self.graph.set_edge(action, next_state, cost)  # 06
            self.review(state)
        self.meet(next_state, outcome)

    def review(self, state: int) -> None:
        """07 to 10. Line 11 needs no work, as `_is_exit` defines the envelope."""
        complete = self._count_untried(state) == 0 and self.graph.ending[state] == ONGOING  # 07
        if complete and not self.graph.is_member[state]:  # 08
            self.graph.add(state)  # 09 and 10
        self.recover(state, complete)

    @inline
    def _count_untried(self, state: int) -> int:
        count = 0
        for action in range(self.first[state], self.first[state + 1]):
            count += int(self.is_untried(action))
        return count
