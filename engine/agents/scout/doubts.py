"""Which old belief is worth a detour to test. docs/scout.md derives the rule."""

import math

import numpy as np

from engine.agents.scout.beliefs import ABSENT, BLOCKED, Beliefs
from engine.agents.scout.routes import Navigator, survey
from engine.compiled import NONE, Floats, Memory, inline, per_action
from engine.mdp.dynamics import TARGET
from engine.mdp.frontier import Frontier

# What is doubted.
WALL, PIT, EDGE, COST, NO_TARGET = range(5)
_LEAST_DETOUR = 0.1  # in typical costs, so that no test counts as free
_SECOND_WALL = 2.0  # in routes: the toll for hoping that a wall, freshly tested, has gone as well
_SECOND_TARGET = 0.1  # the chance that there is a target besides those that it knows


class Doubts(Memory):
    """`weigh` what each belief would save if wrong, and then `choose` among them."""

    suspicion: float = 1.0
    swing: float = 1.0
    luck: float = 1.0

    route_cost: float = np.inf
    hope: Floats = per_action()  # the price of each move, had things changed for the better
    outward: Frontier
    homeward: Frontier
    credit: float = 0.0
    worry: float = 0.0  # what it expects that outdated costs have lost it, less its tests of them
    weighed_at: int = 0
    unworried: int = 0  # the episodes that are not yet in `worry`
    rest: float = 0.0  # the episodes until some test will be worth making, as last reckoned

    # The test that was last reckoned: after `choose`, the chosen one.
    action: int = NONE
    kind: int = WALL
    age: int = 0
    chance: float = 0.0
    gain: float = 0.0
    detour: float = 0.0
    merit: float = 0.0
    credit_left: float = 0.0
    worry_met: float = 0.0
    is_paid: bool = False

    def weigh(self, beliefs: Beliefs, start: int, route_cost: float) -> None:
        """Find the costs from the start, and to a target, if all went as well as it might."""
        self.route_cost = route_cost
        self.unworried, self.weighed_at = beliefs.now - self.weighed_at, beliefs.now
        for action in range(len(self.hope)):
            self.hope[action] = self._hope_for(beliefs, action)
        survey(self.homeward, beliefs, self.hope, route_cost)
        outward = self.outward
        outward.clear()
        outward.offer(start, 0.0, NONE)
        while True:
            state = outward.settle()
            if state == NONE or outward.distance[state] >= route_cost:
                return
            for action in range(beliefs.first[state], beliefs.first[state + 1]):
                if beliefs.aim[action] != NONE:
                    distance = outward.distance[state] + self.hope[action]
                    outward.offer(beliefs.aim[action], distance, action)

    def choose(self, beliefs: Beliefs, navigator: Navigator, source: int, reach: int) -> bool:
        """Plan the best test among the nearest `reach` states, if one is due and affordable."""
        frontier, direct = navigator.frontier, navigator.estimate[source]
        frontier.clear()
        frontier.offer(source, 0.0, NONE)
        best, most, self.rest, self.is_paid = NONE, 1.0, np.inf, False
        likeliest_fall, its_merit, its_detour, loss = NONE, 0.0, 0.0, 0.0
        for _ in range(reach):
            state = frontier.settle()
            if state == NONE:
                break
            distance = frontier.distance[state]
            if distance + navigator.estimate[state] - direct > self.credit:
                continue
            for action in range(beliefs.first[state], beliefs.first[state + 1]):
                aim = beliefs.aim[action]
                if aim != NONE and beliefs.is_walkable(aim):
                    frontier.offer(aim, distance + beliefs.price[action], action)
                if not self.assess(beliefs, action):
                    continue
                merit = self._merit(beliefs, navigator, action, distance - direct)
                loss += self.chance * self.gain * (self.kind == COST)
                if self.detour <= self.credit:
                    self.rest = min(self.rest, self.age * (1 / math.sqrt(merit) - 1))
                    if merit > most:
                        best, most = action, merit
                    if self.kind == COST and merit > its_merit:
                        likeliest_fall, its_merit, its_detour = action, merit, self.detour
        is_worried = self._is_worried(loss, its_detour if likeliest_fall != NONE else np.inf)
        if best == NONE and not is_worried:
            return False
        self._set_out(beliefs, navigator, likeliest_fall if best == NONE else best, direct)
        return True

    def _is_worried(self, loss: float, detour: float) -> bool:
        """Costs change together, so evenly spaced tests are best: it pools what each may lose."""
        episodes, self.unworried = self.unworried, 0
        self.worry += loss * episodes
        if loss > 0:
            self.rest = min(self.rest, (detour - self.worry) / loss)
        return episodes > 0 and self.worry >= detour

    def _set_out(self, beliefs: Beliefs, navigator: Navigator, action: int, direct: float) -> None:
        state = int(beliefs.origin[action])
        self.assess(beliefs, action)
        lead = navigator.frontier.distance[state] - direct
        self.action, self.merit = action, self._merit(beliefs, navigator, action, lead)
        self.credit = self.credit_left = self.credit - self.detour
        self.is_paid, self.worry_met = True, self.worry
        if self.kind == COST:
            self.worry = min(max(self.worry - self.detour, 0.0), self.detour)
        navigator.follow(beliefs, state, NONE if self.kind == EDGE else action)

    def paid_in_vain(self, beliefs: Beliefs) -> float:
        """What it has paid for a test that it has not yet made."""
        return self.detour if self.is_paid and self._age(beliefs, self.action) > 0 else 0.0

    def assess(self, beliefs: Beliefs, action: int) -> bool:
        """Set `kind`, `age`, `chance` and `gain`. Return whether there is anything to gain."""
        aim, price = beliefs.aim[action], beliefs.price[action]
        if aim == beliefs.origin[action]:
            return False
        slack = self.route_cost - self.outward.distance[beliefs.origin[action]]
        onward = 0.0 if aim == NONE else self.homeward.distance[aim]
        self.age = self._age(beliefs, action)
        tested_at = beliefs.now - self.age
        if price == np.inf:
            self.kind = WALL
            if beliefs.status[action] == ABSENT:
                self.kind = EDGE
            elif beliefs.is_trap(aim):
                self.kind = PIT
            self.chance = beliefs.ground.chance(self.suspicion, tested_at, beliefs.now)
            if beliefs.status[action] == BLOCKED:
                self.chance = min(1.0, self.chance + beliefs.misread[action])
            self.gain = slack - beliefs.untried_cost() - onward
        else:
            self.kind = COST
            self.chance = self.luck * beliefs.costs.chance(self.suspicion, tested_at, beliefs.now)
            self.gain = min(slack - self.hope[action] - onward, price - self.hope[action])
            if aim != NONE and beliefs.ending[aim] != TARGET and not beliefs.bumped[aim]:
                self._assess_as_target(beliefs, aim, slack - price)
        return self.age > 1 and self.chance > 0 and self.gain > 1e-6 * self.route_cost

    @inline
    def _assess_as_target(self, beliefs: Beliefs, state: int, gain: float) -> None:
        """Another target may lie nearer: at most one, and it could be anywhere."""
        age, chance = beliefs.now - max(beliefs.met_at[state], 0), _SECOND_TARGET
        if beliefs.ending[state] != NONE:
            chance *= min(1.0, beliefs.ground.rate(self.suspicion) * age)
        chance /= len(beliefs.ending)
        if gain > 0 and chance * gain * age > self.chance * self.gain * self.age:
            self.kind, self.age, self.chance, self.gain = NO_TARGET, age, chance, gain

    def _merit(self, beliefs: Beliefs, navigator: Navigator, action: int, lead: float) -> float:
        """Set `detour`, the loss if the belief holds. A test is due when this is over 1."""
        if self.kind == PIT:  # the whole trip is lost
            rest = beliefs.cost_unit + 2 * self.route_cost
        elif beliefs.status[action] == BLOCKED:
            rest = beliefs.cost[action] + navigator.estimate[beliefs.successor[action]]
        elif self.kind in (WALL, EDGE):
            rest = navigator.estimate[beliefs.origin[action]]
            rest += beliefs.cost_unit * (self.kind == WALL)
        else:
            rest = beliefs.price[action] + navigator.beyond(beliefs.aim[action])
        self.detour = max(lead + rest, _LEAST_DETOUR * beliefs.cost_unit)
        return self.chance * self.gain * self.age / (2 * self.detour)

    @inline
    def _age(self, beliefs: Beliefs, action: int) -> int:
        if beliefs.status[action] == ABSENT:
            return int(beliefs.now - beliefs.met_at[beliefs.origin[action]])
        if beliefs.is_trap(beliefs.aim[action]):
            tested = max(beliefs.met_at[beliefs.aim[action]], beliefs.tried_at[action])
            return int(beliefs.now - tested)
        return int(beliefs.now - beliefs.tried_at[action])

    @inline
    def _hope_for(self, beliefs: Beliefs, action: int) -> float:
        price, age = beliefs.price[action], self._age(beliefs, action)
        if age <= 1:
            return float(price)
        if price == np.inf:
            freshness = math.sqrt(1 - age / (beliefs.now + 1))
            return beliefs.untried_cost() + _SECOND_WALL * self.route_cost * freshness
        changes = max(1.0, beliefs.costs.rate(self.suspicion) * age)
        # Until it has met a change of cost, it thinks a fall of any size possible.
        met = 1 + beliefs.costs.surprises
        squared = (1 + self.swing**2 * beliefs.squared_falls) / met
        fallen = price * (1 - math.sqrt(changes * squared))
        if beliefs.tried_at[action] < beliefs.costs.stirred_at:  # it may have fallen with the rest
            fallen -= price * max(beliefs.falls, 0.0) / met
        return float(max(fallen, min(price, beliefs.least_cost())))
