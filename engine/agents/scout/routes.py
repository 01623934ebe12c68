"""Routes on a learned map: to a target, to ground not yet searched, and to anywhere."""

import numpy as np

from engine.agents.routes import ActionChain
from engine.agents.scout.beliefs import ABSENT, BLOCKED, OPEN, SURE_ENOUGH, Beliefs
from engine.compiled import NONE, Floats, Memory, Rng, inline, kernel, per_state
from engine.mdp.dynamics import TARGET
from engine.mdp.frontier import Frontier

# What a search for a target is willing to try. Each includes those before it.
FRESH_GROUND, BUMPED_GROUND, WALLS, TRAPS = range(4)
_DEPTH_FIRST = 1 + 1e-7  # or A* would flood all the routes that are equally cheap
_SECOND_LOOK = 3.0  # in moves: what it reckons for each vain try of a wall that may be misread
_SHORT_SEARCH = 1024  # states


@kernel
def survey(frontier: Frontier, beliefs: Beliefs, price: Floats, bound: float) -> None:
    """Find what it costs to reach a target from each state, up to `bound`.

    A move that points it knows not where is taken to reach one.
    """
    frontier.clear()
    for state in range(len(beliefs.ending)):
        if beliefs.is_goal(state):
            frontier.offer(state, 0.0, NONE)
    if not beliefs.has_headings:
        for action in range(len(price)):
            if beliefs.aim[action] == NONE:
                frontier.offer(beliefs.origin[action], price[action], action)
    while True:
        state = frontier.settle()
        if state == NONE or frontier.distance[state] > bound:
            return
        distance, action = frontier.distance[state], beliefs.predecessors.first[state]
        while action != NONE:
            frontier.offer(beliefs.origin[action], distance + price[action], action)
            action = beliefs.predecessors.next[action]


class Navigator(Memory):
    """It holds the plan. A whole survey is rare: after a setback, Adaptive A* mends the plan.

    See Koenig and Likhachev (2005). Each search raises the estimates of the states it has seen.
    """

    estimate: Floats = per_state(np.inf)  # of the cost to a target; never too high
    surveyed_news: int = 0
    searched: int = 0  # the states that long searches have reached since the survey
    chain: ActionChain
    frontier: Frontier
    spent: Floats = per_state()

    def survey(self, beliefs: Beliefs) -> None:
        survey(self.frontier, beliefs, beliefs.price, np.inf)
        for state in range(len(self.estimate)):
            self.estimate[state] = self.frontier.distance[state]
        self.frontier.clear()
        self.surveyed_news, beliefs.good_news, self.searched = beliefs.news, False, 0

    @inline
    def beyond(self, aim: int) -> float:
        return 0.0 if aim == NONE else float(self.estimate[aim])

    def plan_to_target(self, beliefs: Beliefs, source: int) -> bool:
        """Plan a cheapest route on the hopeful map, if there is one."""
        if self.searched > len(self.estimate):  # a survey would have paid
            self.survey(beliefs)
        if self.estimate[source] == np.inf:
            return False
        frontier, spent = self.frontier, self.spent
        frontier.clear()
        frontier.offer(source, 0.0, NONE)
        spent[source], last, total = 0.0, NONE, np.inf
        while True:
            state = frontier.settle()
            if state == NONE or frontier.distance[state] >= total:
                break
            for action in range(beliefs.first[state], beliefs.first[state + 1]):
                aim, so_far = beliefs.aim[action], spent[state] + beliefs.price[action]
                if aim == NONE or beliefs.is_goal(aim):
                    if so_far < total:
                        last, total = action, so_far
                elif frontier.distance[aim] == np.inf or so_far < spent[aim]:
                    spent[aim] = so_far
                    frontier.offer(aim, so_far + self.estimate[aim] * _DEPTH_FIRST, action)
        self.searched += max(frontier.reached_count - _SHORT_SEARCH, 0)
        for index in range(frontier.reached_count):
            state = frontier.reached[index]
            self.estimate[state] = max(self.estimate[state], total - spent[state])
        if last != NONE:
            self.follow(beliefs, int(beliefs.origin[last]), last)
        return last != NONE

    def plan_search(self, beliefs: Beliefs, source: int, since: int, dare: int, rng: Rng) -> bool:
        """Plan a walk to the nearest place that it has not been in `since` then, if any."""
        frontier, unit = self.frontier, beliefs.cost_unit
        frontier.clear()
        frontier.offer(source, 0.0, NONE)
        last, least, ties = NONE, np.inf, 0
        while True:
            state = frontier.settle()
            if state == NONE or frontier.distance[state] >= least:
                break
            for action in range(beliefs.first[state], beliefs.first[state + 1]):
                cost = beliefs.cost[action] if beliefs.status[action] == OPEN else unit
                total = frontier.distance[state] + cost
                promise = self._promise(beliefs, action, since, dare)
                if promise > 0:
                    total += _SECOND_LOOK * unit * (1 / promise - 1)
                    if total <= least:
                        ties = ties + 1 if total == least else 1
                        least = total
                        if rng.below(ties) == 0:
                            last = action
                elif (
                    beliefs.price[action] < np.inf and beliefs.met_at[beliefs.aim[action]] >= since
                ):
                    frontier.offer(beliefs.aim[action], total, action)
        if last != NONE:
            self.follow(beliefs, int(beliefs.origin[last]), last)
        return last != NONE

    @inline
    def _promise(self, beliefs: Beliefs, action: int, since: int, dare: int) -> float:
        """The chance that a move leads to ground still to be searched, as far as it dares."""
        if self._leads_to_search(beliefs, action, since, dare):
            return 1.0
        aim = beliefs.aim[action]
        if aim == NONE or beliefs.is_trap(aim):
            return 0.0
        misread = beliefs.misread[action] if beliefs.status[action] == BLOCKED else 0.0
        if self.estimate[aim] < np.inf:  # which is as good as searching everywhere
            misread = min(misread * len(self.estimate), 1.0)
        elif beliefs.met_at[aim] >= since:
            return 0.0
        elif beliefs.price[action] < np.inf:
            misread = beliefs.misread_cell[aim]
        return float(misread) if misread > SURE_ENOUGH else 0.0

    @inline
    def _leads_to_search(self, beliefs: Beliefs, action: int, since: int, dare: int) -> bool:
        aim = beliefs.aim[action]
        if beliefs.status[action] == ABSENT or aim == beliefs.origin[action]:
            return False
        unsearched = aim == NONE or beliefs.met_at[aim] < since
        if beliefs.price[action] < np.inf:
            if aim == NONE or beliefs.ending[aim] == TARGET:
                return True
            walled = beliefs.bumped[aim] and not beliefs.thin_walls
            return bool(unsearched and (dare >= BUMPED_GROUND or not walled))
        if not unsearched or beliefs.tried_at[action] >= since:
            return False
        if beliefs.is_trap(aim):
            return dare >= TRAPS
        # A wall with a known target behind it comes first.
        return bool(dare >= WALLS or (aim != NONE and self.estimate[aim] < np.inf))

    def follow(self, beliefs: Beliefs, state: int, last: int) -> None:
        """Plan the route to `state` that `frontier` holds, and then the action `last`, if any."""
        self.chain.end_with(last)
        while self.frontier.via[state] != NONE:
            self.chain.prepend(self.frontier.via[state])
            state = int(beliefs.origin[self.frontier.via[state]])
