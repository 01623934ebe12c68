"""SFW: exploration that converges to exploitation (Li et al. 2019, Tables 1 and 2)."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from engine.agents.agent import Agent, Told
from engine.agents.insight import Chain, Choice, Explanation, Namer, Regions, Step, overlay
from engine.agents.parameters import Setting, choice
from engine.agents.sfw.explored import ExploredGraph
from engine.compiled import NONE, Codes, Counts, Ints, inline, per_action, per_state
from engine.mdp.dynamics import ONGOING, TARGET, TRAP
from engine.mdp.shortest import search_to_target

# What it is looking for. The paper has only the first; the others keep it going with no route.
OUTSIDE, REVISIT, RETRY_BUMP, RETRY_TRAP = range(4)
# The lines of Table 1 that return a move.
TO_TARGET, UNTRIED, EXIT, CHAIN = 2, 6, 12, 19


class SFW(Agent):
    name = "sfw"
    title = "SFW"
    summary = (
        "Maps the world, and plans by Floyd-Warshall to the nearest edge of its map (Li 2019)."
    )
    told = Told.EVENNESS

    planner: int = choice(
        ("matrices", "search"), "DIST and NEXT (up to 1,024 states), or a search for each chain"
    )

    graph: ExploredGraph
    ending: Codes = per_state(NONE)  # what it met there last
    untried: Ints = per_state()
    chain: Ints = per_state(NONE, holds_actions=True)  # the planned actions, last first
    chain_length: int = 0
    line: int = 0
    # The last chain to the envelope holds for as long as nothing new is learned.
    kept_from: int = NONE
    kept_to: int = NONE
    kept_length: int = 0

    # A member with no exit has left the envelope (SEE). Only a surprise can bring it back.
    era: int = 1  # rises with each surprise
    inner_in: Counts = per_state()

    age: int = 0  # in steps
    met_at: Counts = per_state()
    tried_at: Counts = per_action()
    errand: int = OUTSIDE
    round_began: int = 0  # of checking all that it knows; 0 while it has somewhere to go
    wall_opened_at: int = 0

    knowledge: int = 1  # rises whenever it learns something
    homeward: Ints = per_state(NONE, holds_actions=True)
    homeward_knowledge: Counts = per_state()
    walked: Ints = per_state(NONE, holds_actions=True)  # the move last taken from each state
    episode_start: int = NONE
    routine_knowledge: int = 0  # as the episode began; 0 once it has bumped

    def briefed(self) -> None:
        self.graph.shape(self.first, self.origin, matrices=self.planner == 0)

    def tune(self, name: str, setting: Setting, states: Sequence[int] | None) -> None:
        super().tune(name, setting, states)
        self.briefed()

    # Table 1

    @inline
    def act(self, state: int) -> int:
        if self.chain_length == 0:
            self._decide(state)
        self.chain_length -= 1
        return int(self.chain[self.chain_length])

    def _decide(self, state: int) -> None:
        self.chain_length = 1
        # With uneven costs the known move to the target may be dearer than a way round.
        to_target = self._move_to_target(state) if self.even_costs else NONE
        if to_target != NONE:
            self.line, self.chain[0] = TO_TARGET, to_target
        elif not self.graph.is_member[state]:
            self.line, self.chain[0] = UNTRIED, self._untried_move(state)
        else:
            if state != self.kept_from:
                self._plan_chain(state)
            self.line = EXIT if self.kept_to == state else CHAIN
            self.chain[0], self.chain_length = self._pick_exit(self.kept_to), self.kept_length
            if self.errand != OUTSIDE or self.graph.head[self.chain[0]] == self.kept_to:
                self.kept_from = NONE  # this exit is one only until it is taken

    def _plan_chain(self, source: int) -> None:
        while True:
            state = self._nearest_exit(source)
            if state != NONE:
                break
            self._next_errand()
        self.kept_from, self.kept_to, self.kept_length = source, state, 1
        while state != source:
            action = self.chain[self.kept_length] = self.graph.last_action_to(state)
            self.kept_length += 1
            state = int(self.origin[action])

    def _move_to_target(self, state: int) -> int:
        for action in range(self.first[state], self.first[state + 1]):
            if self._reaches_target(action):
                return action
        return NONE

    def _untried_move(self, state: int) -> int:
        skip, action = self.rng.below(self.untried[state]), int(self.first[state]) - 1
        while skip >= 0:
            action += 1
            skip -= int(self.offered[action] and not self.graph.known[action])
        return action

    @inline
    def _nearest_exit(self, state: int) -> int:
        """Eq. 4, with the exit's own cost added. Of two as near, one to a target wins."""
        nearest, least = NONE, np.inf
        self.graph.look_from(state)
        while True:
            member = self.graph.next_within(least)
            if member == NONE:
                return nearest
            if self.errand == OUTSIDE:
                if self.inner_in[member] == self.era:
                    continue
                self.inner_in[member] = self.era
            for action in range(self.first[member], self.first[member + 1]):
                if self._is_exit(action):
                    self.inner_in[member] = 0
                    total = self.graph.distance_to(member) + self.graph.cost[action]
                    if total < least or (total == least and self._reaches_target(action)):
                        nearest, least = member, total

    def _pick_exit(self, state: int) -> int:
        """Lines 12 and 17: at random among the cheapest exits."""
        picked, least, ties = NONE, np.inf, 0
        for action in range(self.first[state], self.first[state + 1]):
            if self._is_exit(action) and self.graph.cost[action] <= least:
                if self.graph.cost[action] < least:
                    picked, least, ties = action, self.graph.cost[action], 0
                ties += 1
                if self._reaches_target(action) or (
                    not self._reaches_target(picked) and self.rng.below(ties) == 0
                ):
                    picked = action
        return picked

    @inline
    def _reaches_target(self, action: int) -> bool:
        return bool(self.graph.known[action] and self.ending[self.graph.head[action]] == TARGET)

    @inline
    def _is_exit(self, action: int) -> bool:
        head = self.graph.head[action]
        if head == NONE:
            return False
        if head == self.origin[action]:
            doubted = self.round_began if self.errand == RETRY_BUMP else self.wall_opened_at
            return bool(self.tried_at[action] < doubted)
        if self.ending[head] == TRAP:
            return bool(self.errand == RETRY_TRAP and self.met_at[head] < self.round_began)
        if self.graph.is_member[head]:
            return bool(self.errand == REVISIT and self.met_at[head] < self.round_began)
        return True

    def _next_errand(self) -> None:
        if self.round_began == 0 or self.errand == RETRY_TRAP:
            self.round_began, self.errand = self.age + 1, REVISIT
        else:
            self.errand += 1

    # Table 2

    @inline
    def learn(self, state: int, action: int, cost: float, next_state: int, outcome: int) -> None:
        self.age += 1
        self.tried_at[action], self.walked[state] = self.age, action
        if next_state == state:
            self.routine_knowledge = 0
        if self.graph.head[action] != next_state or self.graph.cost[action] != cost:
            self._learn_edge(state, action, cost, next_state)
        self._meet(next_state, outcome)

    def _learn_edge(self, state: int, action: int, cost: float, next_state: int) -> None:
        if self.graph.head[action] == state and next_state != state:
            self.wall_opened_at = self.age  # so any other wall that it remembers may have too
        self.era += int(self.graph.known[action])
        self.untried[state] -= int(not self.graph.known[action])
        self.even_costs = self.even_costs and cost == self.cost_unit
        self.graph.set_edge(action, next_state, cost)
        self._review(state)

    def notice(self, state: int) -> None:
        self.untried[state] = 0
        for action in range(self.first[state], self.first[state + 1]):
            if self.offered[action]:
                self.untried[state] += int(not self.graph.known[action])
            elif self.graph.known[action]:
                self.graph.set_edge(action, NONE, 0.0)
        self._review(state)

    def begin(self, state: int) -> None:
        self.chain_length, self.errand = 0, OUTSIDE
        self._meet(state, ONGOING)
        self.episode_start, self.routine_knowledge = state, self.knowledge

    def end(self, state: int, outcome: int) -> None:
        self.chain_length = 0
        if outcome in (TARGET, TRAP):
            self._meet(state, outcome)
        if outcome == TARGET:
            self.round_began = 0
            if self.routine_knowledge == self.knowledge:
                self._keep_walked_route(state)

    @inline
    def _meet(self, state: int, ending: int) -> None:
        self.met_at[state] = self.age
        if self.ending[state] != ending:
            self.era += int(self.ending[state] != NONE)
            self.ending[state] = ending
            self._review(state)

    def _review(self, state: int) -> None:
        """It has learned something of `state`: drop the plan, and bring SE up to date."""
        self.knowledge += 1
        self.chain_length, self.errand, self.kept_from = 0, OUTSIDE, NONE
        complete = self.untried[state] == 0 and self.ending[state] == ONGOING
        if complete and not self.graph.is_member[state]:
            self.graph.add(state)
        elif self.graph.is_member[state] and not complete:
            self.graph.remove(state)
            self.era += 1

    @inline
    def greedy(self, state: int) -> int:
        if self.homeward_knowledge[state] != self.knowledge:
            self._plan_homeward(state)
        return int(self.homeward[state])

    def _keep_walked_route(self, target: int) -> None:
        """It learned nothing, so it will walk this way again. An equal route may be out of date."""
        state = self.episode_start
        while state != target:
            self._point_homeward(self.walked[state])
            state = int(self.graph.head[self.walked[state]])

    def _plan_homeward(self, source: int) -> None:
        graph = self.graph
        state = search_to_target(
            graph.frontier, source, self.first, graph.head, graph.cost, graph.known, self.ending
        )
        self.homeward[source], self.homeward_knowledge[source] = NONE, self.knowledge
        while state != NONE and state != source:
            action = graph.frontier.via[state]
            self._point_homeward(action)
            state = int(self.origin[action])

    @inline
    def _point_homeward(self, action: int) -> None:
        state = self.origin[action]
        self.homeward[state], self.homeward_knowledge[state] = action, self.knowledge

    # What it shows

    @overlay("Explored", "maze", "graph")
    def explored(self) -> Regions:
        graph = self.graph
        leaves = graph.known & ~graph.is_member[graph.head] & (self.ending[graph.head] != TRAP)
        region = np.where(self.ending == ONGOING, 0, NONE).astype(np.int8)
        region[graph.is_member] = 1
        region[self.origin[leaves & graph.is_member[self.origin]]] = 2
        return Regions(("partly explored", "explored (SE)", "envelope (SEE)"), region)

    @overlay("Plan", "maze", "graph")
    def plan(self) -> Chain:
        return Chain("planned chain", self.chain[: self.chain_length][::-1].tolist())

    def explain(self, before: Self, step: Step, name: Namer) -> Explanation:
        # A surprise has wiped the plan by now, so let a twin choose again.
        twin = before.copy()
        twin.act(step.state)
        chain = [step.action, *twin.plan().actions]
        options = [step.action]
        if twin.line == UNTRIED:
            options = [a for a in before.actions(step.state) if not before.graph.known[a]]
        elif twin.line == EXIT and not twin._reaches_target(step.action):
            costs = twin.graph.cost
            exits = filter(twin._is_exit, before.actions(step.state))
            options = [action for action in exits if costs[action] == costs[step.action]]
        choices = [Choice(a, (a in options) / len(options)) for a in before.actions(step.state)]
        update = self._describe_update(before, step, name)
        if twin.line == CHAIN:
            stops = [name(twin.graph.head[action]) for action in chain]
            shown = stops if len(stops) <= 5 else [*stops[:3], "…", stops[-1]]
            update.insert(0, f"Chain of {len(chain)}: {' → '.join(shown)}")
        goal = twin.graph.head[chain[-1]]
        homeward = goal != NONE and (
            twin.ending[goal] == TARGET or (twin.even_costs and twin._move_to_target(goal) != NONE)
        )
        reason = _LINES[twin.line] if twin.errand == OUTSIDE else _ERRANDS[twin.errand]
        return Explanation(not homeward, reason, choices, "", update)

    def _describe_update(self, before: Self, step: Step, name: Namer) -> list[str]:
        here, there = name(step.state), name(step.next_state)
        result = "bumps" if step.next_state == step.state else f"leads to {there}"
        lines = []
        if not before.graph.known[step.action]:
            lines.append(f"New in its map: this move {result}.")
        elif before.graph.head[step.action] != step.next_state:
            lines.append(f"Its map was wrong: this move now {result}.")
        elif before.graph.cost[step.action] != step.cost:
            lines.append(f"It now costs {step.cost:g}, not {before.graph.cost[step.action]:g}.")
        if self.graph.is_member[step.state] and not before.graph.is_member[step.state]:
            lines.append(f"{here} joins SE, which now holds {self.graph.count}.")
        if before.ending[step.next_state] not in (NONE, self.ending[step.next_state]):
            lines.append(f"{there} is not what it was.")
        return lines or ["Nothing new: its map was right."]


_LINES = {
    TO_TARGET: "It knows that this move reaches the target (Table 1, line 02).",
    UNTRIED: "Some moves here are untried, so it tries one (Table 1, line 06).",
    EXIT: "It is on the envelope, and steps out of SE, the explored states (Table 1, line 12).",
    CHAIN: "It follows the shortest chain out of SE, the explored states (Table 1, line 19).",
}
_ERRANDS = {
    REVISIT: "No route, and nothing left to explore: it walks the known states again.",
    RETRY_BUMP: "No route, and no target in the known states: it retries the walls.",
    RETRY_TRAP: "No route, and the walls still stand: it retries the traps.",
}
