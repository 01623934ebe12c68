"""The ways to a fixed point of Eqs. 3.1 to 3.3 (Achbany et al. 2005, sections 3.2 and 4.2)."""

import numpy as np

from engine.compiled import Compiled, Flags, Floats, entry
from engine.mdp.dynamics import TARGET, Dynamics
from engine.mdp.evaluation import cost_range, policy_values, reaching, refine
from engine.planning.theta import TIE, expectation, softmax_at_entropy

TOLERANCE = 10 * TIE  # a sweep that moves no V by more than this share of it is the last
TOO_LARGE = "the expected cost is too large to compute"
ROUNDS = 1000
_SLIM = 1e-6  # a way out with less chance than this is an artefact of rounding
_LONGEST = 1e-3 / TIE  # past this many times the dearest move, unequal actions begin to tie


class Plan(Compiled):
    """V, P and theta for an excerpt with the admissible actions, on their way to the solution."""

    world: Dynamics
    entropy: Floats  # E, as asked
    least_cost: float  # above 0: what a V near 0 is measured against

    value: Floats
    chance: Floats
    theta: Floats
    outlook: Floats  # C + V(k'), for the actions of one state

    def __init__(self, world: Dynamics, entropy: Floats) -> None:
        self.world, self.entropy = world, entropy
        self.origin, self.discount = world.origin, 1.0
        self.least_cost, self.most_cost = cost_range(world)
        self.value, self.theta = np.zeros(len(entropy) + 1), np.full(len(entropy), np.nan)
        self.chance = np.empty(len(world.cost))
        self.outlook = np.empty(np.diff(world.first).max())

    def sweep(self, update: bool) -> float:
        """Set P by Eq. 3.6 and, to `update`, V by Eq. 3.7. Return the most change, as a share."""
        return _sweep(self, update)

    def by_move(self, by_action: Floats) -> Floats:
        """Chances of actions, as chances of the moves of its `world`."""
        return by_action

    def evaluate(self) -> None:
        """Set V to the value of P."""
        self.value = policy_values(self.world, self.by_move(self.chance), self.discount)

    def iterate_policies(self) -> tuple[int, str]:
        """Evaluate P and improve it, in turn. Return the sweeps made, and any failure.

        V comes in as the cheapest costs. The first P leans towards their routes, so it arrives.
        """
        change, has_free_moves = self.sweep(False), self.world.cost.min(initial=1) <= 0
        for sweeps in range(2, ROUNDS + 1):
            # A residual below the cost of a move cannot make a cycle look cheaper than the way out.
            exact = has_free_moves or change**2 < TOLERANCE
            goal = 0.0 if exact else 0.1 * self.least_cost * min(change, 1)
            if not refine(self.world, self.by_move(self.chance), self.discount, self.value, goal):
                return sweeps - 1, TOO_LARGE
            largest = np.abs(self.value).max()
            nearly_free = has_free_moves or self.least_cost < 100 * TOLERANCE * largest
            change = _sweep_keeping_ways_out(self) if nearly_free else self.sweep(True)
            if exact and change <= TOLERANCE:
                blurred = largest > _LONGEST * self.most_cost and self.chooses()
                return sweeps, TOO_LARGE if blurred else ""
        return ROUNDS, f"not converged after {ROUNDS} sweeps"

    def flaw(self) -> str:
        """Why P is not the optimum although the sweeps have settled, if it is not."""
        return "V settled too low, on a cycle of cost 0" if self.trapped().any() else ""

    def chooses(self) -> bool:
        """Whether P depends on V anywhere, as it does not in a blind walk."""
        return bool((self.entropy < np.log(np.bincount(self.origin))).any())

    def trapped(self) -> Flags:
        """The states from which P, as it stands, does not end, if it has to."""
        if self.discount < 1:
            return np.zeros(len(self.value), np.bool_)
        taken = self.by_move(self.chance * (self.chance > _SLIM)) > 0
        return ~reaching(self.world, taken, self.world.ending == TARGET)


@entry
def _sweep(plan: Plan, update: bool) -> float:
    world, value, change = plan.world, plan.value, 0.0
    for state in range(len(plan.theta)):
        low, high = world.first[state], world.first[state + 1]
        outlook, chance = plan.outlook[: high - low], plan.chance[low:high]
        for index in range(high - low):
            outlook[index] = world.cost[low + index] + value[world.successor[low + index]]
        plan.theta[state] = softmax_at_entropy(
            outlook, plan.entropy[state], plan.theta[state], chance
        )
        expected = expectation(outlook, chance)
        change = max(change, abs(expected - value[state]) / (expected + plan.least_cost))
        if update:
            value[state] = expected
    return change


@entry
def share_among_best(
    world: Dynamics, admissible: Flags, value: Floats, chance: Floats, theta: Floats
) -> None:
    """P at entropy 0 (section 3.3), for a whole world whose V already solves Eq. 3.9."""
    for state in range(len(value)):
        low, high = world.first[state], world.first[state + 1]
        tied_below, ties = value[state] * (1 + TIE), 0.0
        for action in range(low, high):
            best = world.cost[action] + value[world.successor[action]] <= tied_below
            chance[action] = admissible[action] & best
            ties += chance[action]
        theta[state], share = np.inf if ties else np.nan, 1 / max(ties, 1.0)
        for action in range(low, high):
            chance[action] *= share


def start_from_zero(plan: Plan) -> str:
    """Eq. 3.8. Like the function below, it returns why it failed, or nothing."""
    plan.sweep(False)
    return ""


def start_from_policy(plan: Plan) -> str:
    """Eqs. 3.4 and 3.5."""
    plan.sweep(False)
    plan.evaluate()
    if np.isinf(plan.value).any():
        return "Eq. 3.5 diverges: the policy of Eq. 3.4 never arrives"
    return "Eq. 3.5 is too large to compute" if np.isnan(plan.value).any() else ""


def _sweep_keeping_ways_out(plan: Plan) -> float:
    """On a cycle that costs next to nothing, the way out ties with going round.

    Rounding can break that tie the wrong way. The old P then stands wherever it was as good.
    """
    value, chance, theta = plan.value.copy(), plan.chance.copy(), plan.theta.copy()
    change = plan.sweep(True)
    rounding = 100 * TOLERANCE * (np.abs(value) + plan.least_cost)
    trapped = plan.trapped() & (value - plan.value <= rounding)
    np.copyto(plan.chance, chance, where=trapped[plan.origin])
    np.copyto(plan.theta, theta, where=trapped[:-1])
    return change
