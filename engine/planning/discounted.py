"""The ways to a fixed point under a discount (Achbany et al. 2005, section 5)."""

import math
from dataclasses import replace

import numpy as np

from engine.compiled import Flags, Floats, Ints
from engine.mdp.dynamics import TARGET, Dynamics
from engine.mdp.linear_system import LinearSystem
from engine.mdp.reach import reach_from_start, reach_to
from engine.planning.gains import Gains, correct, linearise, sweep_gains
from engine.planning.iteration import ROUNDS, TOLERANCE, TOO_LARGE, Plan
from engine.planning.theta import TIE

BLURRED = "at this discount, rounding hides which moves are best"
_FAR = -7  # a log pull; nearer than this V is precise enough, and the baseline is 0
_LONGEST = 1e-4 / TOLERANCE  # in dearest moves; past it a V that has settled may be far off
_ROUNDING = 2e-15  # a residual this small is as good as none
_CORRECTIONS = 100
_LEAK = 1 - 1e-13  # or a cycle whose way out is rounded away would have no solution
_STEEPEST = 1e10  # a greater correction has gone astray


class DiscountedPlan(Plan):
    """It works on the gains, and `value` follows them."""

    def __init__(self, world: Dynamics, entropy: Floats, discount: float) -> None:
        super().__init__(world, entropy)
        self.discount = discount
        counted = replace(world, cost=np.ones(len(world.cost)))
        self.moves = reach_to(counted, world.present, world.ending == TARGET).distance
        # What an arrival counts from there, or with no route, what the far side of the world does.
        self.log_pull = self.moves.clip(max=len(entropy)) * math.log2(discount)
        self.cheapest = np.append(np.minimum.reduceat(world.cost, world.first[:-2]), 0)
        self.gains = Gains(world, discount, np.where(self.log_pull < _FAR, self.cheapest, 0))
        self.order = np.arange(len(entropy), dtype=np.int32)

    def sweep(self, update: bool) -> float:
        before, change = self.value, self._sweep(self.order, choose=True, update=update)
        self._follow_gains()
        settled = np.abs(self.value - before) <= TOLERANCE * (self.value + self.least_cost)
        if update and change > TOLERANCE and settled.all():
            self._forget_unearned()  # it would shrink for ever, and never by a smaller share
        return change

    def evaluate(self) -> None:
        solved = self._evaluate(0.0)
        self._follow_gains()
        if not solved:
            self.value[:] = np.nan

    def iterate_policies(self) -> tuple[int, str]:
        super().sweep(False)  # the first P leans towards the cheapest routes
        self.gains.gain.forget(np.ones(len(self.value), np.bool_))
        change = 1.0
        for sweeps in range(2, ROUNDS + 1):
            exact = change**2 < TOLERANCE
            if not self._evaluate(0.0 if exact else 1e-4 * change):
                return sweeps - 1, TOO_LARGE
            if sweeps > 2 and not exact:  # the best policy may also lead away from the targets
                self._sweep(self.order[::-1].copy(), choose=True, update=True)
            change = self._sweep(self.order, choose=True, update=True)
            if exact and change <= TOLERANCE:
                self._follow_gains()
                return sweeps, self.flaw()
        self._follow_gains()
        return ROUNDS, f"not converged after {ROUNDS} sweeps"

    def flaw(self) -> str:
        """Uneven costs can drown what an arrival gains. Then a tie may be none."""
        if self.value.max() > _LONGEST * self.most_cost:
            return TOO_LARGE
        world, taken = self.world, self.chance > 0
        starts, moves = world.first[:-2], self.moves[world.successor]
        nearest = np.minimum.reduceat(np.where(taken, moves, np.inf), starts)
        unequal = np.logical_or.reduceat(taken & (moves > nearest[world.origin]), starts)
        ties = np.bincount(world.origin, taken, len(starts))
        forced = np.isinf(self.gains.guess[:-1]) & (self.entropy + 1e-9 < np.log(ties.clip(1)))
        pull = self.log_pull + np.log2(self.cheapest.clip(self.least_cost))
        drowned = pull < self.gains.gain.power + math.log2(TIE)
        doubtful = unequal & forced & drowned[:-1]
        blurred = doubtful.any() and (doubtful & reach_from_start(world, taken).found[:-1]).any()
        return BLURRED if blurred else ""

    def _sweep(self, order: Ints, *, choose: bool, update: bool) -> float:
        return sweep_gains(self.gains, order, self.entropy, self.chance, self.theta, choose, update)

    def _follow_gains(self) -> None:
        self.value = np.maximum(self.gains.baseline - self.gains.gain.rounded(), 0)

    def _forget_unearned(self) -> Ints:
        """Clear the gain where P never meets a bonus. Return the other states, the surest first."""
        world, taken = self.world, self.chance > 0
        earning: Flags = np.zeros(len(self.value), np.bool_)
        earning[world.origin[taken & (self.gains.bonus.size > 0)]] = True
        fading = -np.log(np.where(taken, self.chance, 1).clip(max=1)) - math.log(self.discount)
        reach = reach_to(replace(world, cost=fading), taken, earning)
        self.gains.gain.forget(~reach.found)
        return reach.order

    def _evaluate(self, goal: float) -> bool:
        """Solve for P's gains: from the last ones if they are close enough, or else from 0."""
        order = self._forget_unearned()
        if self._newton(order, goal, patient=False):
            return True
        self.gains.gain.forget(np.ones(len(self.value), np.bool_))
        return self._newton(order, goal, patient=True)

    def _newton(self, order: Ints, goal: float, *, patient: bool) -> bool:
        """Newton's method on the log sizes, where each step is a chain. It is safe from below."""
        self._sweep(order, choose=False, update=True)
        goal, residual = max(goal, _ROUNDING), np.inf
        for _ in range(_CORRECTIONS):
            weights, errors = np.zeros(len(self.chance)), np.zeros((2, len(self.order)))
            linearise(self.gains, self.chance, weights, *errors)
            last, residual = residual, np.abs(errors).max(initial=0)
            if residual <= goal or last / 2 < residual < TIE:
                return True
            if residual > last and not patient:
                break
            chain = LinearSystem(self.world, weights, _LEAK)
            reduction = 1e-8 if patient else min(max(residual, 0.1 * goal / residual), 1e-3)
            rise, shift = (chain.solve(error, reduction) for error in errors)
            if not (np.abs([rise, shift]) < _STEEPEST).all():
                break
            correct(self.gains.gain, rise, shift)
        return False
