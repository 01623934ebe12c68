"""What SFW shows of its mind."""

from typing import Self

import numpy as np

from engine.agents.insight import Chain, Choice, Explanation, Namer, Regions, Step, overlay
from engine.agents.routes import route_caveat
from engine.agents.sfw.caches import Caches
from engine.agents.sfw.recovery import OUTSIDE, RETRY_BUMP, RETRY_TRAP, REVISIT
from engine.compiled import NONE, Flags, per_action
from engine.mdp.dynamics import ONGOING, TARGET, TRAP

_LINES = {
    2: "It knows that this move reaches the target.",
    6: "Some moves here are untried, so it tries one.",
    12: "It is at the edge of what it has fully explored, and steps out.",
    19: "It follows the shortest way out of what it has fully explored.",
}
_PHASES = {
    REVISIT: "No route, and nothing left to explore: it walks the known states again.",
    RETRY_BUMP: "No route, and no target in the known states: it retries the walls.",
    RETRY_TRAP: "No route, and the walls still stand: it retries the traps.",
}


class Display(Caches):
    # The last decision, as it was made.
    line: int = 0  # of Table 1
    decided_in: int = OUTSIDE  # a search phase
    was_exit: Flags = per_action(False)

    def caveat(self) -> str:
        return route_caveat(self.title, self.objective)

    @overlay("Explored", "maze", "graph")
    def explored(self) -> Regions:
        graph = self.graph
        leaves = graph.known & (~graph.is_member & (graph.ending != TRAP))[graph.successor]
        region = np.where(graph.ending == ONGOING, 0, NONE).astype(np.int8)
        region[graph.is_member] = 1
        region[self.origin[leaves & graph.is_member[self.origin]]] = 2
        return Regions(("partly explored", "explored (SE)", "envelope (SEE)"), region)

    @overlay("Plan", "maze", "graph")
    def plan(self) -> Chain:
        return Chain("planned chain", self.chain.ahead())

    def explain(self, before: Self, step: Step, name: Namer) -> Explanation:
        graph, chain = before.graph, self.chain.from_taken(step.action)
        actions, options = before.actions(step.state), [step.action]
        if self.line == 6:
            options = list(filter(before.is_untried, actions))
        elif self.line == 12 and not graph.reaches_target(step.action):
            least = graph.cost[step.action]
            options = [a for a in actions if self.was_exit[a] and graph.cost[a] == least]
        choices = [Choice(a, (a in options) / len(options)) for a in actions]
        update = graph.describe_news(step, name)
        if self.graph.is_member[step.state] and not graph.is_member[step.state]:
            update.append(f"{name(step.state)} is fully explored: that makes {self.graph.count}.")
        if self.line == 19:
            stops = [name(graph.successor[action]) for action in chain]
            shown = stops if len(stops) <= 5 else [*stops[:3], "…", stops[-1]]
            update.insert(0, f"Chain of {len(chain)}: {' → '.join(shown)}")
        end = graph.successor[chain[-1]]
        homeward = end != NONE and (
            graph.ending[end] == TARGET or (before.even_costs and graph.move_to_target(end) != NONE)
        )
        reason = _PHASES.get(self.decided_in, _LINES[self.line])
        source = (
            "" if self.decided_in in _PHASES else f"Li et al. 2019, Table 1, line {self.line:02}"
        )
        return Explanation(not homeward, reason, choices, "", update, source=source)
