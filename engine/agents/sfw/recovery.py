"""How SFW recovers from a change in the world, to which the paper gives one sentence."""

from collections.abc import Sequence

from engine.agents.agent import Agent
from engine.agents.parameters import Setting, choice
from engine.agents.routes import ActionChain
from engine.agents.sfw.explored import ExploredGraph
from engine.compiled import NONE, Counts, inline, per_action, per_state
from engine.mdp.dynamics import TRAP

# The search phases. The paper has only the first; the others keep it going with no route.
OUTSIDE, REVISIT, RETRY_BUMP, RETRY_TRAP = range(4)


class Recovery(Agent):
    planner: int = choice(
        ("matrices", "search"),
        "DIST and NEXT (up to 1,024 states), or a search for each chain",
        is_technical=True,
    )

    graph: ExploredGraph
    chain: ActionChain
    knowledge: int = 1  # rises whenever it learns something
    era: int = 1  # rises whenever what it knew proves wrong

    phase: int = OUTSIDE
    age: int = 0  # in steps
    met_at: Counts = per_state()
    tried_at: Counts = per_action()
    round_began: int = 0  # of checking all that it knows; 0 while it has somewhere to go
    wall_opened_at: int = 0

    def briefed(self) -> None:
        self.graph.shape(self.first, self.origin, matrices=self.planner == 0)

    def tune(self, name: str, setting: Setting, states: Sequence[int] | None) -> None:
        super().tune(name, setting, states)
        self.briefed()

    @inline
    def is_untried(self, action: int) -> bool:
        return bool(self.offered[action] and not self.graph.known[action])

    def next_phase(self) -> None:
        if self.round_began == 0 or self.phase == RETRY_TRAP:
            self.round_began, self.phase = self.age + 1, REVISIT
        else:
            self.phase += 1

    @inline
    def doubts_wall(self, action: int) -> bool:
        since = self.round_began if self.phase == RETRY_BUMP else self.wall_opened_at
        return bool(self.tried_at[action] < since)

    @inline
    def doubts_state(self, state: int) -> bool:
        due_in = RETRY_TRAP if self.graph.ending[state] == TRAP else REVISIT
        return bool(self.phase == due_in and self.met_at[state] < self.round_began)

    def note_news(self, action: int, cost: float, next_state: int) -> None:
        """A move did what the graph does not say."""
        if self.graph.successor[action] == self.origin[action] != next_state:
            self.wall_opened_at = self.age  # so any other wall that it remembers may have too
        self.era += int(self.graph.known[action])
        self.even_costs = self.even_costs and cost == self.cost_unit

    def notice(self, state: int) -> None:
        for action in range(self.first[state], self.first[state + 1]):
            if self.graph.known[action] and not self.offered[action]:
                self.graph.set_edge(action, NONE, 0.0)
        self.review(state)

    @inline
    def meet(self, state: int, ending: int) -> None:
        self.met_at[state] = self.age
        if self.graph.ending[state] != ending:
            self.era += int(self.graph.ending[state] != NONE)
            self.graph.ending[state] = ending
            self.review(state)

    def review(self, state: int) -> None:
        """It has learned something of `state`. Bring SE up to date, and `recover`."""

    def recover(self, state: int, complete: bool) -> None:
        """Drop the plan, and take a state out of SE unless it is still completely explored."""
        self.knowledge += 1
        self.chain.length, self.phase = 0, OUTSIDE
        if self.graph.is_member[state] and not complete:
            self.graph.remove(state)
            self.era += 1
