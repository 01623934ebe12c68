"""The least cost per step in the long run, at a fixed entropy: Howard's policy iteration.

A world may have several parts that a policy never leaves, each with a mean cost of its own. So an
action is judged first by the mean cost that it leads to, and only then by Q = c + sum of p h.
"""

import math
from typing import Any

import numpy as np

from engine.compiled import Flags, Floats, Ints, entry
from engine.mdp.chance import ChanceDynamics, Flattened
from engine.mdp.dynamics import ONGOING
from engine.planning.branching import BranchingPlan, level_ties
from engine.planning.iteration import ROUNDS, TOLERANCE
from engine.planning.theta import TIE, expectation, softmax_at_entropy

TOO_SLOW = "the long run takes too many steps to compute"
# As if a walk stopped with this chance. It keeps h within bounds where a part of the world is all
# but cut off, and the corrections take its effect away everywhere else.
_LEAK = 1e-9
_CORRECTIONS = 4
_NEGLIGIBLE = 1e-14  # a way out whose chance tends to 0 has to get there, for a part to be closed
_LONGEST = 1e7  # in dearest moves; a greater h hides the mean cost in its rounding


def unending(world: ChanceDynamics) -> Flattened:
    """An ending pays its worth, if it has one, and the next episode begins at once."""
    branches, ended = world.branches, (world.ending != ONGOING)[world.next_state]
    branches = branches._replace(cost=branches.cost - np.nan_to_num(world.worth[world.next_state]))
    return world.flatten(branches.restarted(ended, world.starts, world.start_chance))


class AveragePlan(BranchingPlan):
    """Its `value` is h."""

    mean: Floats  # the cost per step in the long run, from each state
    bulk: Floats  # the same with no signs, which bounds its rounding
    prospect: Floats  # the mean cost after each action of one state

    def __init__(self, flat: Flattened, order: Ints, admissible: Flags, entropy: Floats) -> None:
        super().__init__(flat, order, admissible, entropy, 1.0)
        self.mean, self.bulk = np.full(len(self.value), np.inf), np.zeros(len(self.value))
        self.prospect = np.empty(len(self.outlook))
        self.chance = 1 / np.diff(self.first)[self.origin]

    def sweep(self, update: bool) -> float:
        return _improve(self)

    def iterate_policies(self) -> tuple[int, str]:
        """It ends with a P that a sweep has chosen, and that the next cannot better."""
        last = np.inf
        for sweeps in range(1, ROUNDS + 1):
            is_exact = self._evaluate()
            chance, theta, change = self.chance.copy(), self.theta.copy(), self.sweep(False)
            stands = (np.abs(self.chance - chance) <= TIE * chance).all()
            if sweeps > 1 and (max(change, last) <= TOLERANCE or stands):
                self.chance, self.theta = chance, theta
                is_exact &= np.abs(self.value).max() <= _LONGEST * self.most_cost
                return sweeps, "" if is_exact and change <= 100 * TOLERANCE else TOO_SLOW
            last = change
        return ROUNDS, f"not converged after {ROUNDS} sweeps"

    def _evaluate(self) -> bool:
        """Solve mean + h = c + P h, and mean = P mean. False if rounding has won."""
        from scipy.sparse import coo_array, diags_array
        from scipy.sparse.csgraph import connected_components

        world, size, chances = self.world, len(self.theta), self.by_move(self.chance)
        moves = (chances > 0) & (world.origin != world.successor)
        tails, heads = world.origin[moves], world.successor[moves]
        links = coo_array((chances[moves], (tails, heads)), shape=(size, size)).tocsr()
        flow = (diags_array(links.sum(axis=1)) - links).tocsr()  # I - P
        _, part = connected_components(links, connection="strong")
        passing = np.isin(part, part[tails[part[tails] != part[heads]]])
        staying, leaving = np.flatnonzero(~passing), np.flatnonzero(passing)
        cost = np.bincount(world.origin, chances * world.cost, size)
        unsigned = np.bincount(world.origin, chances * np.abs(world.cost), size)

        # In a closed part one state keeps its h, and the mean cost is the unknown in its place.
        _, anchors, own = np.unique(part[staying], return_index=True, return_inverse=True)
        anchor, count = anchors[own], len(staying)
        is_free = (anchor != np.arange(count)).astype(np.float64)
        within = flow[staying][:, staying]
        border = coo_array((np.ones(count), (np.arange(count), anchor)), shape=(count, count))
        closed = _System(within @ diags_array(is_free) + border, is_free)
        means = np.ones((size, 3))  # the last column finds how much of a walk is accounted for
        means[staying, :2] = closed.solved(np.column_stack([cost, unsigned])[staying])[anchor]
        onward, inflow = flow[leaving][:, leaving], links[leaving][:, staying]
        if np.ptp(means[staying, 0]) <= TIE * means[staying, 1].min():
            means[leaving] = means[staying[0]]
        else:
            means[leaving] = _System(onward, onward.diagonal()).solved(inflow @ means[staying])
        is_exact = bool(np.abs(means[:, 2] - 1).max() < 1e-7)
        mean, self.bulk[:-1] = means[:, :2].T / means[:, 2].clip(1e-300)

        # While the mean costs stand, h goes on from where it was: then no policy comes round again.
        h = self.value[:-1]
        if (mean < self.mean[:-1] - 100 * TOLERANCE * self.bulk[:-1]).any():
            h[:] = 0
        h[staying] += is_free * closed.solved((cost - mean - flow @ h)[staying])
        excess = (cost - mean)[leaving] + inflow @ h[staying]
        h[leaving] = _System(onward, np.ones(len(leaving))).solved(excess)
        self.mean[:-1] = mean
        return is_exact


class _System:
    """Sparse equations that may be all but singular."""

    def __init__(self, matrix: Any, leaking: Floats) -> None:
        from scipy.sparse import diags_array
        from scipy.sparse.linalg import splu

        self.matrix = matrix
        self.factors = splu((matrix + diags_array(_LEAK * leaking)).tocsc())

    def solved(self, right: Any) -> Any:
        found = np.zeros(right.shape)
        for _ in range(_CORRECTIONS):
            found += self.factors.solve(right - self.matrix @ found)
        return found


@entry
def _improve(plan: AveragePlan) -> float:
    """Set P. Return how far the mean costs and h are from the optimum's equations, as a share."""
    change = 0.0
    for state in range(len(plan.theta)):
        count = plan.look(state, plan.mean, 0.0)
        outlook, prospect = plan.outlook[:count], plan.prospect[:count]
        chance, entropy = plan.chance[plan.first[state] :][:count], plan.entropy[state]
        for index in range(count):
            prospect[index] = outlook[index]
        plan.look(state, plan.bulk, 0.0)
        ties, least = level_ties(prospect, plan.size, TIE), np.inf
        for index in range(count):
            least = min(least, prospect[index])
        is_forced = entropy > math.log(ties) + TIE  # to risk a dearer part of the world
        if not is_forced:
            plan.look(state, plan.value, 1.0)
            for index in range(count):
                outlook[index] = outlook[index] if prospect[index] == least else np.inf
            level_ties(outlook, plan.size, TIE)
        plan.theta[state] = softmax_at_entropy(
            prospect if is_forced else outlook, entropy, plan.theta[state], chance
        )
        for index in range(count):
            if chance[index] < _NEGLIGIBLE and not is_forced:
                chance[index] = 0
        gap = abs(expectation(prospect, chance) - plan.mean[state])
        change = max(change, gap / (plan.bulk[state] + plan.least_cost))
        if not is_forced:
            gap = abs(expectation(outlook, chance) - plan.mean[state] - plan.value[state])
            size = expectation(plan.size[:count], chance) + plan.bulk[state] + plan.least_cost
            change = max(change, gap / size)
    return change
