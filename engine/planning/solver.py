"""The cheapest policy at a fixed entropy, in a known world (Achbany et al. 2005)."""

from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.compiled import Flags, Floats, Ints
from engine.errors import InputError, unknown
from engine.mdp.chance import ChanceDynamics
from engine.mdp.dynamics import ONGOING, TARGET, frozen
from engine.mdp.evaluation import policy_values
from engine.mdp.excerpt import Excerpt, excerpt
from engine.mdp.optimal import with_endings
from engine.mdp.policies import policy_costs
from engine.planning import iteration
from engine.planning.admissible import (
    Admissible,
    admissible_actions,
    every_action,
    every_open_action,
)
from engine.planning.average import AveragePlan, unending
from engine.planning.branching import BranchingPlan
from engine.planning.discounted import DiscountedPlan
from engine.planning.iteration import TOLERANCE, Plan, share_among_best
from engine.planning.solution import Solution
from engine.worlds.edit import Edit
from engine.worlds.world import World, checked_world, solvable

DIALS = ("origin", "destination")
STARTS = {"from-policy": iteration.start_from_policy, "from-zero": iteration.start_from_zero}
METHODS = ("fastest", *STARTS)
MAX_SWEEPS = 100_000
NO_DIAL = (
    "Dial's procedure needs a world with no chance and no stated rewards: "
    "it keeps the moves that are sure to shorten a cheapest route"
)

ByState = ArrayLike | Mapping[Any, float]
# Told of each of the paper's sweeps in this thread. It may raise an InputError to give up.
SWEEP_WATCHER: ContextVar[Callable[[int], object]] = ContextVar(
    "watcher", default=lambda made: None
)


def solve(
    world: World,
    rate: ByState = 0.0,
    *,
    rates: Mapping[Any, float] | None = None,
    entropy: ByState | None = None,
    discount: float | None = None,
    average: bool = False,
    dial: str | None = None,
    method: str = "fastest",
    sweeps: int = MAX_SWEEPS,
) -> Solution:
    """Solve Eqs. 3.1 to 3.3.

    `rate` is each state's entropy as a share of its maximum (Eq. 2.5), and `entropy` overrides it
    in nats (Eq. 2.4). Each is one number, one for each state, or a mapping from some places.
    `rates` gives some places a rate of their own. `discount` is the world's unless given.
    `dial` is "origin" or "destination", and needs a sure world.
    The paper's methods, "from-policy" (Eqs. 3.4 and 3.5) and "from-zero" (Eq. 3.8), stop after
    `sweeps` at most.

    With `average` it seeks the highest reward per step in the long run, the solution's `gain`.
    Nothing is discounted then, and after an ending the next episode begins at once.
    """
    if method not in METHODS:
        raise unknown("method", method, METHODS)
    if sweeps < 0:
        raise InputError(f"sweeps must be at least 0, not {sweeps}")
    if average:
        given = {"discount": discount is not None, "dial": dial, "method": method != "fastest"}
        if unfit := [name for name in given if given[name]]:
            raise InputError(f"{unfit[0]} does not apply to the average per step")
        return _solve_average(checked_world(world), rate, rates, entropy)
    problem = _posed(world, rate, rates, entropy, discount, dial)
    if method == "fastest":
        return problem.solve_fastest()
    part, plan = problem.planned(np.sort(problem.admissible.order))
    for made, failure, is_last in _steps(plan, method):  # noqa: B007
        if made >= sweeps or is_last:
            break
        SWEEP_WATCHER.get()(made)
    return problem.solution(part, plan, made, failure)


def iterate(
    world: World,
    rate: ByState = 0.0,
    *,
    rates: Mapping[Any, float] | None = None,
    entropy: ByState | None = None,
    discount: float | None = None,
    dial: str | None = None,
    method: str = "from-zero",
) -> Iterator[Solution]:
    """The paper's iteration: its initialisation, then each sweep until it settles or fails."""
    if method not in STARTS:
        raise unknown("method", method, STARTS)
    problem = _posed(world, rate, rates, entropy, discount, dial)
    part, plan = problem.planned(np.sort(problem.admissible.order))
    return (problem.solution(part, plan, *step[:2]) for step in _steps(plan, method))


def evaluate(world: World, policy: ArrayLike, *, discount: float | None = None) -> Floats:
    """Eq. 2.3: V of each state, given each action's chance.

    In a sure world a trap ends a walk as a target does; elsewhere it has the worth that the world
    gives it. V is infinite where a walk may never end.
    """
    world, discount = discounted(world, discount)
    dynamics, chances = solvable(world).dynamics, np.array(policy, np.float64)
    if chances.shape != (world.actions,) or not (chances >= 0).all():
        raise InputError(f"a policy is a chance for each of the world's {world.actions} actions")
    for action in np.flatnonzero((chances > 0) & ~dynamics.present)[:1]:
        place = world.name(dynamics.origin[action])
        raise InputError(f"the edge from {place} {world.action_name(int(action))} is closed")
    totals = np.bincount(dynamics.origin, chances, world.states)
    for state in np.flatnonzero((totals > 0) & (np.abs(totals - 1) > 1e-6))[:1]:
        raise InputError(f"the chances at {world.name(int(state))} add up to {totals[state]:g}")
    chances /= np.where(totals > 0, totals, 1)[dynamics.origin]
    if isinstance(dynamics, ChanceDynamics):
        return policy_costs(dynamics, chances, world.optimal)
    return policy_values(dynamics, chances, discount)


def _steps(plan: Plan, method: str) -> Iterator[tuple[int, str, bool]]:
    """Advance `plan`. Yield the sweeps made, why it is not the optimum, and whether that is all."""
    if failure := STARTS[method](plan):
        yield 0, failure, True
        return
    sweeps, change = 0, np.inf
    while change > TOLERANCE:
        yield sweeps, f"not converged after {sweeps:,} sweep{'s' * (sweeps != 1)}", False
        sweeps, change = sweeps + 1, plan.sweep(True)
    yield sweeps, plan.flaw(), True


def _solve_average(
    world: World, rate: ByState, rates: Mapping[Any, float] | None, entropy: ByState | None
) -> Solution:
    dynamics, admissible = world.chance_dynamics, every_open_action(world)
    for start in np.setdiff1d(dynamics.starts, admissible.order)[:1]:
        raise InputError(f"there is no average per step: no move leaves {world.name(int(start))}")
    problem = _BranchingProblem(world, admissible, 1.0, rate, rates, entropy)
    plan = AveragePlan(unending(dynamics), admissible.order, admissible.actions, problem.entropy)
    outcome, starts = plan.iterate_policies(), np.searchsorted(admissible.order, dynamics.starts)
    plan.value -= plan.value[starts] @ dynamics.start_chance
    gain = 0.0 - float(plan.mean[starts] @ dynamics.start_chance)
    return replace(problem.solution(plan.part, plan, *outcome), gain=gain)


def _posed(
    world: World,
    rate: ByState,
    rates: Mapping[Any, float] | None,
    entropy: ByState | None,
    discount: float | None,
    dial: str | None,
) -> "_Problem":
    if dial is not None and dial not in DIALS:
        raise unknown("order for Dial's procedure", dial, DIALS)
    world, discount = discounted(world, discount)
    if solvable(world).is_sure:
        admissible = admissible_actions(world, dial, discount < 1)
        return _Problem(world, admissible, discount, rate, rates, entropy)
    if dial:
        raise InputError(NO_DIAL)
    return _BranchingProblem(world, every_action(world), discount, rate, rates, entropy)


class _Problem:
    """A checked question, as a plan over the admissible actions, and the way back to the world."""

    def __init__(
        self,
        world: World,
        admissible: Admissible,
        discount: float,
        rate: ByState,
        rates: Mapping[Any, float] | None,
        entropy: ByState | None,
    ) -> None:
        asked = np.zeros(world.states)
        for given in rate, rates or {}:
            _assign(world, asked, given, "rate", 1)
        self.world, self.admissible, self.discount = world, admissible, discount
        if asked.any() or entropy is not None:
            most = max_entropy(world, admissible.actions)
            asked *= most
            _assign(world, asked, {} if entropy is None else entropy, "entropy", np.inf)
            asked = np.minimum(asked, most)
        self.entropy = asked

    def planned(self, order: Ints) -> tuple[Excerpt, Plan]:
        """A plan that sweeps the states in this order."""
        part = excerpt(self.world.sure_dynamics, order, self.admissible.actions)
        if self.discount < 1:
            return part, DiscountedPlan(part.world, self.entropy.take(order), self.discount)
        return part, Plan(part.world, self.entropy.take(order))

    def solve_fastest(self) -> Solution:
        world, admissible = self.world, self.admissible
        if self.discount == 1 and not self.entropy.any():
            chance, theta = np.empty(world.actions), np.empty(world.states)
            share_among_best(
                world.sure_dynamics, admissible.actions, admissible.distance, chance, theta
            )
            return self._solution(admissible.distance, chance, theta, 1, "")
        part, plan = self.planned(admissible.order)
        plan.value[:-1] = admissible.distance.take(part.states)
        if admissible.acyclic:
            plan.sweep(True)  # Eq. 4.1
            return self.solution(part, plan, 1, plan.flaw() if self.discount < 1 else "")
        return self.solution(part, plan, *plan.iterate_policies())

    def solution(self, part: Excerpt, plan: Plan, sweeps: int, failure: str) -> Solution:
        world, ending = self.world, self.world.sure_dynamics.ending
        aimless = self.discount < 1 and not self.admissible.routed
        ends = ending != ONGOING if aimless else ending == TARGET
        return self._solution(
            part.by_state(plan.value, np.where(ends, 0, np.inf)),
            part.by_action(plan.chance, np.zeros(world.actions)),
            part.by_state(plan.theta, np.full(world.states, np.nan)),
            sweeps,
            failure,
        )

    def _solution(
        self, value: Floats, chance: Floats, theta: Floats, sweeps: int, failure: str
    ) -> Solution:
        marks = frozen(self.admissible.actions), frozen(self.admissible.pruned)
        tables = frozen(value), frozen(chance), frozen(theta)
        return Solution(self.world, *tables, *marks, sweeps, failure)


class _BranchingProblem(_Problem):
    """In a world that is not sure."""

    def planned(self, order: Ints) -> tuple[Excerpt, BranchingPlan]:
        flat, actions = self.world.chance_dynamics.flattened, self.admissible.actions
        plan = BranchingPlan(flat, order, actions, self.entropy, self.discount)
        return plan.part, plan

    def solve_fastest(self) -> Solution:
        optimal, explores = self.world.optimal, self.entropy.any()
        part, plan = self.planned(self.admissible.order)
        plan.value[:-1] = optimal.to_go.take(part.states)
        sweeps, failure = plan.iterate_policies() if explores else (0, "")
        more, failure = (0, failure) if failure else plan.sharpen()
        if explores or more:
            return self.solution(part, plan, sweeps + more, failure)
        best = self._shared(self.admissible.actions & (optimal.regret == 0))
        return self._solution(optimal.to_go.copy(), *best, 1, "")

    def solution(self, part: Excerpt, plan: Plan, sweeps: int, failure: str) -> Solution:
        chance, theta = self._shared(self.admissible.actions)  # stays where it rests for ever
        value = part.by_state(plan.value, np.where(np.isnan(theta), np.inf, 0))
        return self._solution(
            with_endings(self.world.chance_dynamics, value),
            part.by_action(plan.chance, chance),
            part.by_state(plan.theta, theta),
            sweeps,
            failure,
        )

    def _shared(self, actions: Flags) -> tuple[Floats, Floats]:
        """P and theta, where these actions tie."""
        origin = self.world.dynamics.origin
        ties = np.bincount(origin, actions, self.world.states)
        return actions / ties.clip(1)[origin], np.where(ties > 0, np.inf, np.nan)


def max_entropy(world: World, admissible: Flags) -> Floats:
    """log n_k."""
    counts = np.bincount(world.dynamics.origin[admissible], minlength=world.states)
    return np.log(np.maximum(counts, 1), dtype=np.float64)


def _assign(world: World, table: Floats, given: ByState, name: str, highest: float) -> None:
    states = world.numbers(given) if isinstance(given, Mapping) else slice(None)
    try:
        numbers = np.asarray(list(given.values()) if isinstance(given, Mapping) else given, float)
        table[states] = numbers
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a number, or one for each state") from None
    for number in numbers[~((numbers >= 0) & (numbers <= highest))][:1]:
        limits = "from 0 to 1" if highest == 1 else "at least 0"
        raise InputError(f"{name} must be {limits}, not {number:g}")


def discounted(world: World, discount: float | None) -> tuple[World, float]:
    """The world to solve, and its discount. A sure world stays sure, as in section 5."""
    own = checked_world(world).rules.discount
    discount = own if discount is None else discount
    if not 0 < discount <= 1:
        raise InputError(f"discount must be above 0 and at most 1, not {discount:g}")
    if not world.is_sure and discount != own:
        world = world.edited(Edit(discount=float(discount)))
    return world, float(discount)
