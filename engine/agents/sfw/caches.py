"""What SFW keeps to save time: its last chain, the states off the envelope, its greedy route."""

from engine.agents.routes import GreedyRoute
from engine.agents.sfw.recovery import OUTSIDE, Recovery
from engine.compiled import NONE, Counts, Ints, inline, per_state
from engine.mdp.dynamics import ONGOING, TARGET, TRAP
from engine.mdp.shortest import search_to_target


class Caches(Recovery):
    # The last chain to the envelope holds for as long as nothing new is learned.
    kept_from: int = NONE
    kept_to: int = NONE
    kept_length: int = 0
    kept_knowledge: int = 0

    inner_in: Counts = per_state()  # an era in which a member had no exit, and so can gain none

    route: GreedyRoute
    walked: Ints = per_state(NONE, holds_actions=True)  # the move last taken from each state
    routed_knowledge: int = NONE  # when `has_turned` was last asked, unless the route is newer
    episode_start: int = NONE
    routine_knowledge: int = 0  # as the episode began; 0 once it has bumped

    def keep_chain(self, source: int, end: int) -> None:
        self.kept_from, self.kept_to, self.kept_length = source, end, self.chain.length
        # A doubt is an exit only until it is tested.
        doubt = self.phase != OUTSIDE or self.graph.successor[self.chain.actions[0]] == end
        self.kept_knowledge = 0 if doubt else self.knowledge

    def recall_chain(self, source: int) -> int:
        """Plan the kept chain again and return where it leads, or NONE if it does not serve."""
        self.chain.length = self.kept_length
        serves = source == self.kept_from and self.kept_knowledge == self.knowledge
        return self.kept_to if serves else NONE

    @inline
    def is_inner(self, member: int) -> bool:
        return bool(self.phase == OUTSIDE and self.inner_in[member] == self.era)

    @inline
    def note_exits(self, member: int, has_exit: bool) -> None:
        if has_exit or self.phase == OUTSIDE:
            self.inner_in[member] = 0 if has_exit else self.era

    def begin(self, state: int) -> None:
        self.chain.length, self.phase = 0, OUTSIDE
        self.meet(state, ONGOING)
        self.episode_start, self.routine_knowledge = state, self.knowledge

    @inline
    def note_move(self, state: int, action: int, next_state: int) -> None:
        self.age += 1
        self.tried_at[action], self.walked[state] = self.age, action
        if next_state == state:
            self.routine_knowledge = 0

    def end(self, state: int, outcome: int) -> None:
        self.chain.length = 0
        if outcome in (TARGET, TRAP):
            self.meet(state, outcome)
        if outcome == TARGET:
            self.round_began = 0
            if self.routine_knowledge == self.knowledge:
                self._keep_walked_route(state)

    def _keep_walked_route(self, target: int) -> None:
        """It learned nothing, so it will walk this way again. An equal route may be out of date."""
        state = self.episode_start
        while state != target:
            if self.route.action[state] != self.walked[state]:
                self.routed_knowledge = NONE
            self.route.action[state], self.route.version[state] = self.walked[state], self.knowledge
            state = int(self.graph.successor[self.walked[state]])

    @inline
    def greedy(self, state: int) -> int:
        if self.route.version[state] != self.knowledge:
            self._find_route(state)
        return int(self.route.action[state])

    def has_turned(self) -> bool:
        turned, self.routed_knowledge = self.routed_knowledge != self.knowledge, self.knowledge
        return turned

    def _find_route(self, source: int) -> None:
        graph, frontier = self.graph, self.graph.frontier
        target = search_to_target(
            frontier, source, self.first, graph.successor, graph.cost, graph.known, graph.ending
        )
        self.route.keep(frontier, self.origin, source, target, self.knowledge)
