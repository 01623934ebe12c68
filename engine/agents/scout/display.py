"""What an agent with a hopeful map shows of its mind."""

from typing import Self

import numpy as np

from engine.agents.insight import (
    ActionHeat,
    Arrows,
    Chain,
    Choice,
    Explanation,
    Heat,
    Namer,
    Regions,
    Step,
    overlay,
)
from engine.agents.scout.beliefs import BLOCKED, OPEN, Beliefs
from engine.agents.scout.pathfinder import HOMING, SEARCHING, Pathfinder
from engine.agents.scout.routes import BUMPED_GROUND, FRESH_GROUND, TRAPS, WALLS, survey
from engine.compiled import NONE, Floats, entry
from engine.mdp.dynamics import ONGOING
from engine.mdp.frontier import Frontier

_SEARCHES = {
    FRESH_GROUND: "the nearest ground still to be searched",
    BUMPED_GROUND: "for another way into the cells that it bumped into",
    WALLS: "by trying the walls again",
    TRAPS: "by trying the traps again",
}


class Display(Pathfinder):
    def status(self) -> str:
        return "" if self.is_off_map else ("", "searching", "re-checking")[self.purpose]

    @property
    def goes_by_values(self) -> bool:
        return self.is_off_map or (self.is_slippery and self.purpose == HOMING)

    @overlay("Values", "graph")
    def hoped_values(self) -> Heat:
        to_go = self._to_go()
        to_go[to_go == np.inf] = np.nan
        if self.objective.states_rewards:
            return Heat("hoped value", 0.0 - to_go)
        return Heat("hoped cost to a target", to_go, is_cost=True)

    @overlay("Explored", "maze", "graph")
    def explored(self) -> Regions:
        region = np.where(self.beliefs.ending == ONGOING, 1, NONE).astype(np.int8)
        if self.is_off_map:
            region[(region == 1) & ~self.is_explored] = 0
        elif self.purpose == SEARCHING:
            region[(region == 1) & (self.beliefs.met_at < self.searching_since)] = 0
        return Regions(("to search again", "explored"), region)

    @overlay("Plan", "maze", "graph")
    def plan(self) -> Chain:
        if self.goes_by_values:
            return Chain("planned chain", self._best_chain())
        return Chain("planned chain", [] if self.beliefs.bad_news else self.navigator.chain.ahead())

    @overlay("Policy")
    def policy(self) -> Arrows:
        beliefs, q = self.beliefs, self.values.q
        if not (self.has_values and (self.is_off_map or self.is_slippery)):
            q = beliefs.price + np.where(beliefs.aim == NONE, 0, self._to_go()[beliefs.aim])
        least = np.full(len(beliefs.ending), np.inf)
        np.minimum.at(least, self.origin, q)
        is_met = beliefs.ending[self.origin] == ONGOING
        return Arrows("best move", 1.0 * (is_met & (q < np.inf) & (q == least[self.origin])))

    @overlay("Counts")
    def counted(self) -> ActionHeat:
        tries = np.where(self.tally.tries > 0, self.tally.tries, np.nan)
        return ActionHeat("tries counted under chance", tries, logarithmic=True, is_neutral=True)

    def _to_go(self) -> Floats:
        if self.has_values and (self.is_off_map or self.is_slippery):
            return np.where(self.values.loses_trip, np.inf, self.values.to_go)
        if self.is_off_map:
            return np.full(len(self.is_odd), self.hope())
        frontier = Frontier(len(self.is_odd), 0)
        _survey(frontier, self.beliefs)
        return frontier.distance

    def _best_chain(self) -> list[int]:
        """Its best moves from where it stands, for as long as each goes where it points."""
        beliefs, state, chain = self.beliefs, self.here, dict[int, int]()
        while self.has_values and state != NONE and state not in chain:
            low, high = self.first[state : state + 2]
            if low == high or not beliefs.is_walkable(state):
                break
            chain[state] = action = int(low + self.values.q[low:high].argmin())
            is_vouched_for = not (self.is_odd[state] or beliefs.is_blocked(action))
            state = int(beliefs.aim[action]) if is_vouched_for else NONE
        return [*chain.values()]

    def explain(self, before: Self, step: Step, name: Namer) -> Explanation:
        if before.is_off_map or (before.is_slippery and self.purpose == HOMING):
            why = self._explain_values(before, step)
        else:
            why = self._explain_route(before, step, name)
        if self.is_counting:
            news = self.describe_count(before, step, name)
        else:
            news = before.beliefs.describe_news(step, name)
        return why._replace(update=[*why.update, *news])

    def _explain_route(self, before: Self, step: Step, name: Namer) -> Explanation:
        beliefs, navigator = before.beliefs, self.navigator
        chain, actions = navigator.chain.from_taken(step.action), before.actions(step.state)
        if self.purpose == SEARCHING:
            reason = f"It knows no route, and searches {_SEARCHES[self.searched_with]}."
            line = f"Moves to go: {len(chain)}. States met: {(beliefs.ending != NONE).sum()}."
            choices = [Choice(action, float(action == step.action)) for action in actions]
            return Explanation(True, reason, choices, update=[line])
        choices = [
            Choice(a, float(a == step.action), beliefs.price[a] + navigator.beyond(beliefs.aim[a]))
            for a in actions
        ]
        if self.purpose != HOMING:
            reason, lines = self.describe_test(name)
            return Explanation(True, reason, choices, "hoped cost", lines)
        untried, cost = int((beliefs.status[chain] != OPEN).sum()), beliefs.price[chain].sum()
        reason = "It follows the cheapest route on its map"
        reason += ", hoping that the untried moves are open and cheap." if untried else "."
        line = f"Moves to go: {len(chain)}, {untried} untried, for a cost of {cost:.4g}."
        return Explanation(untried > 0, reason, choices, "hoped cost", [line])

    def _explain_values(self, before: Self, step: Step) -> Explanation:
        sign, value_name = (
            (-1, "hoped value") if self.objective.states_rewards else (1, "hoped cost")
        )
        choices = [
            Choice(a, float(a == step.action), 0.0 + sign * self.values.q[a])
            for a in before.actions(step.state)
        ]
        if before.is_unexplored(step.action):
            reason = "It has yet to explore this move, and hopes for the best that it could be."
            return Explanation(True, reason, choices, value_name)
        reason, lines = self.describe_value(before, step.action, sign)
        is_new = not before.is_tried[step.action] and before.beliefs.status[step.action] != OPEN
        return Explanation(bool(is_new), reason, choices, value_name, lines)

    def describe_value(self, before: Self, action: int, sign: int) -> tuple[str, list[str]]:
        """Why the move that it took has its value. `sign` is -1 to give rewards for costs."""
        weight, cost = before.imagined(action)
        line = f"Tries counted: {before.tally.tries[action]:.3g}."
        if weight:
            line += f" Imagined: {weight:.2g}, at {0.0 + sign * cost:.4g} each."
        return "It takes the move that does best on average, by its counts.", [line]

    def describe_count(self, before: Self, step: Step, name: Namer) -> list[str]:
        """What a step has taught it, under chance or off the map."""
        tally, action = self.tally, step.action
        own = (tally.action[: tally.branches] == action) & (
            tally.successor[: tally.branches] == step.next_state
        )
        count, tries = tally.count[: tally.branches][own].sum(), tally.tries[action]
        result = (
            "stayed put" if step.next_state == step.state else f"led to {name(step.next_state)}"
        )
        lines = [f"This move has now {result} in {count:.3g} of {tries:.3g} counted tries."]
        if tries < before.tally.tries[action] / 2:
            lines.append("Its chances have changed, so the older tries are dropped.")
        return lines + self.describe_wall(before, action)

    def describe_wall(self, before: Self, action: int) -> list[str]:
        is_new = self.beliefs.status[action] == BLOCKED != before.beliefs.status[action]
        is_edge = self.beliefs.aim[action] == self.origin[action]
        return ["It puts a wall on its map."] if is_new and not is_edge else []

    def describe_test(self, name: Namer) -> tuple[str, list[str]]:
        raise NotImplementedError


@entry
def _survey(frontier: Frontier, beliefs: Beliefs) -> None:
    survey(frontier, beliefs, beliefs.price, np.inf)
