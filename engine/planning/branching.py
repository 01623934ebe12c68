"""The ways to a fixed point where moves have branches, and costs have either sign."""

import math
from dataclasses import replace

import numpy as np

from engine.compiled import Flags, Floats, Ints, entry, kernel
from engine.mdp.chance import Flattened
from engine.mdp.evaluation import policy_values
from engine.mdp.excerpt import Excerpt, excerpt
from engine.planning.discounted import BLURRED
from engine.planning.iteration import ROUNDS, TOLERANCE, Plan
from engine.planning.theta import TIE, expectation, softmax_at_entropy

UNSETTLED = "the sweeps move V too slowly to reach the optimum"
_AGREEMENT = 1e-6  # between a settled V and the value of its P, as a share
_FAINT = 1e-7  # of the largest V: a linear solve leaves too few digits of less
_TINY = 1e-290


class BranchingPlan(Plan):
    """Its `world` has a move for each branch. P is still a chance for each action."""

    discount: float
    first: Ints  # of each state's actions
    first_branch: Ints  # of each action's branches
    odds: Floats  # of each branch
    size: Floats  # of the terms of each `outlook`, which bounds its rounding

    def __init__(
        self, flat: Flattened, order: Ints, admissible: Flags, entropy: Floats, discount: float
    ) -> None:
        branches = excerpt(flat.world, order, admissible[flat.action])
        super().__init__(branches.world, entropy.take(order))
        owner = flat.action[branches.actions]
        is_first = np.diff(owner, prepend=-1) != 0
        self.part = Excerpt(branches.world, order, owner[is_first])
        self.discount, self.odds = discount, flat.chance[branches.actions]
        self.action, self.origin = is_first.cumsum() - 1, self.world.origin[is_first]
        self.first_branch = np.flatnonzero(np.append(is_first, True)).astype(np.int32)
        self.first = np.searchsorted(self.first_branch, self.world.first).astype(np.int32)
        self.chance, self.size = np.zeros(len(self.origin)), np.empty(len(self.outlook))

    def sweep(self, update: bool) -> float:
        return _sweep(self, update)

    def by_move(self, by_action: Floats) -> Floats:
        return np.asarray(by_action[self.action] * self.odds)

    def flaw(self) -> str:
        """Rare branches can make every sweep's change small while V is still far off."""
        if flaw := super().flaw():
            return flaw
        exact = policy_values(self.world, self.by_move(self.chance), self.discount)
        scale = np.abs(self.value).max() + self.least_cost
        return "" if np.abs(exact - self.value).max() <= _AGREEMENT * scale else UNSETTLED

    def sharpen(self) -> tuple[int, str]:
        """Tell moves apart where the discount has all but wiped out what lies ahead.

        There a solved V is the usual cost, paid for ever, but for rounding. Sweeps of what it
        differs by keep every digit. Return how many were made, and any failure.
        """
        world, discount, own = self.world, self.discount, self.value[:-1]
        if discount ** len(own) > _FAINT or not self.chooses():
            return 0, ""
        usual = float(np.quantile(world.cost, 0.5, method="nearest"))
        baseline = usual / (1 - discount)
        faint = np.abs(own - baseline) < _FAINT * np.abs(own).max()
        if not faint.any():
            return 0, ""
        spared = discount * baseline * (world.successor == len(own))
        self.world, self.least_cost = replace(world, cost=world.cost - usual - spared), _TINY
        own[:] = np.where(faint, 0, own - baseline)
        settled = (made for made in range(1, 10 * ROUNDS) if self.sweep(True) <= TOLERANCE)
        sweeps = next(settled, 0)
        is_lost = not sweeps or ((own != 0) & (np.abs(own) < _TINY)).any()
        own += baseline
        self.world = world
        return sweeps or 10 * ROUNDS, BLURRED if is_lost else ""

    def look(self, state: int, value: Floats, paid: float) -> int:
        """Set `outlook` to Q, with costs counted `paid` times. Return the number of actions."""
        world, low = self.world, self.first[state]
        for action in range(low, self.first[state + 1]):
            total = size = 0.0
            for branch in range(self.first_branch[action], self.first_branch[action + 1]):
                cost, ahead = paid * world.cost[branch], value[world.successor[branch]]
                total += self.odds[branch] * (cost + self.discount * ahead)
                size += self.odds[branch] * (abs(cost) + self.discount * abs(ahead))
            self.outlook[action - low], self.size[action - low] = total, size
        return int(self.first[state + 1] - low)


@kernel
def level_ties(outlook: Floats, size: Floats, share: float) -> int:
    """Make equal the best outlooks, which differ only by rounding. Return how many they are."""
    best, ties = 0, 0
    for index in range(len(outlook)):
        best = index if outlook[index] < outlook[best] else best
    for index in range(len(outlook)):
        if outlook[index] - outlook[best] <= share * max(size[index], size[best]):
            outlook[index], ties = outlook[best], ties + 1
    return ties


@entry
def _sweep(plan: BranchingPlan, update: bool) -> float:
    value, change = plan.value, 0.0
    for state in range(len(plan.theta)):
        count = plan.look(state, value, 1.0)
        outlook, chance = plan.outlook[:count], plan.chance[plan.first[state] :][:count]
        level_ties(outlook, plan.size, TIE)
        plan.theta[state] = softmax_at_entropy(
            outlook, plan.entropy[state], plan.theta[state], chance
        )
        expected, size = expectation(outlook, chance), expectation(plan.size[:count], chance)
        change = max(change, math.fabs(expected - value[state]) / (size + plan.least_cost))
        if update:
            value[state] = expected
    return change
