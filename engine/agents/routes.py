"""The routes that an agent with a map holds: the one it is walking, and its greedy one."""

from engine.agents.agent import Objective
from engine.compiled import NONE, Counts, Ints, Memory, inline, per_state
from engine.mdp.frontier import Frontier


def route_caveat(title: str, objective: Objective) -> str:
    """What is wrong with planning a cheapest route on a map of each move's last result."""
    assumed = [
        *["each move has one result"] * objective.has_chance,
        *["only the cheapest route to a target counts"] * objective.states_rewards,
    ]
    return f"{title} assumes that {' and that '.join(assumed)}: not so here." if assumed else ""


class ActionChain(Memory):
    """The planned actions. They are planned from the last to the first, and kept in that order."""

    actions: Ints = per_state(NONE, holds_actions=True)
    length: int = 0

    @inline
    def end_with(self, action: int) -> None:
        """Begin a new plan with its last action. With NONE the plan is empty."""
        self.actions[0], self.length = action, int(action != NONE)

    @inline
    def prepend(self, action: int) -> None:
        self.actions[self.length] = action
        self.length += 1

    @inline
    def take(self) -> int:
        self.length -= 1
        return int(self.actions[self.length])

    def ahead(self) -> list[int]:
        return list(self.actions[: self.length][::-1].tolist())

    def from_taken(self, action: int) -> list[int]:
        """The action last taken and those that were to follow, even if the plan was dropped."""
        actions: list[int] = self.actions.tolist()
        return actions[actions.index(action) :: -1]


class GreedyRoute(Memory):
    """The move towards a target from each state. It holds for one version of the agent's map."""

    action: Ints = per_state(NONE, holds_actions=True)
    version: Counts = per_state()

    def keep(self, found: Frontier, origin: Ints, source: int, target: int, version: int) -> None:
        """Keep the route that a search has found, or that it found none."""
        self.action[source], self.version[source], state = NONE, version, target
        while state != NONE and state != source:
            action = found.via[state]
            state = int(origin[action])
            self.action[state], self.version[state] = action, version
