"""What a fixed policy costs, and where it goes (Achbany et al. 2005, Eqs. 2.2 and 2.3)."""

from dataclasses import replace

import numpy as np

from engine.compiled import Flags, Floats, Ints, entry
from engine.mdp.dynamics import ONGOING, Dynamics
from engine.mdp.excerpt import excerpt
from engine.mdp.linear_system import LinearSystem
from engine.mdp.reach import reach_from_start, reach_to

_ROUNDING = 1e-14  # a residual this small, as a share of its V, is as good as none
_ACCURACY = 1e-9  # so is a correction this small, as a share of the largest V
_REDUCTION = 1e-10  # the most that one correction asks of the residual
_CORRECTIONS = 6


def policy_values(world: Dynamics, chances: Floats, discount: float = 1.0) -> Floats:
    """V of each state: infinite if a walk from it may never end, NaN if it is past computing."""
    ongoing = world.ending == ONGOING
    acting = ongoing & (np.bincount(world.origin, chances, len(ongoing)) > 0)
    taken = (chances > 0) & ongoing[world.origin]
    sized = replace(world, cost=np.abs(world.cost))  # a search needs no cost to be below 0
    reach = reach_to(sized, taken, ~ongoing)
    stuck = ~reach.found if discount == 1 else ongoing & ~acting
    endless = reach_to(sized, taken, stuck).found
    order = np.concatenate([reach.order, np.flatnonzero(~reach.found)], dtype=np.int32)
    part = excerpt(world, order[(acting & ~endless)[order]], taken)
    values = np.zeros(len(part.states) + 1)
    if not refine(part.world, chances[part.actions], discount, values):
        values[:] = np.nan
    return part.by_state(values, np.where(endless, np.inf, 0))


def reaching(world: Dynamics, usable: Flags, ends: Flags) -> Flags:
    """The states with a way to one of `ends`, whatever the signs of the costs."""
    return reach_to(replace(world, cost=np.abs(world.cost)), usable, ends).found


def with_one_start(
    world: Dynamics, chances: Floats, starts: Ints, start_chance: Floats
) -> tuple[Dynamics, Floats]:
    """With a new last state to start in, whose actions lead to the starts for nothing."""
    start, count = len(world.ending), len(starts)
    grown = Dynamics(
        start,
        np.append(world.first, world.first[-1:] + count),
        np.append(world.origin, np.full(count, start, np.int32)),
        np.append(world.successor, starts),
        np.append(world.cost, np.zeros(count)),
        np.append(world.present, np.ones(count, np.bool_)),
        np.append(world.ending, np.int8(ONGOING)),
    )
    return grown, np.append(chances, start_chance)


def cost_range(world: Dynamics) -> tuple[float, float]:
    """The least and the greatest size of a cost that is not 0, or 1 and 1."""
    sizes = np.abs(world.cost)
    most = float(sizes.max(initial=0)) or 1.0
    least = sizes.min(initial=most) or sizes.min(initial=most, where=sizes > 0)
    return float(least), most


def refine(
    world: Dynamics, chances: Floats, discount: float, values: Floats, goal: float = 0.0
) -> bool:
    """Correct an excerpt's `values` until they solve Eq. 2.3, or leave no residual above `goal`."""
    system, (least, most) = LinearSystem(world, chances, discount), cost_range(world)
    residuals, unknown, settled = np.empty(len(values) - 1), values[:-1], False
    floor = 0.0 if world.cost.min(initial=0) >= 0 else -np.inf
    for _ in range(_CORRECTIONS):
        excess = _residuals(world, chances, discount, values, goal, least, most, residuals)
        if excess <= 1:
            return True
        correction = system.solve(residuals, max(0.1 / excess, _REDUCTION))
        np.maximum(unknown + correction, floor, out=unknown)
        if not np.isfinite(largest := np.abs(unknown).max()):
            return False
        settled = bool(np.abs(correction).max() <= _ACCURACY * (largest + least))
    return settled


@entry
def _residuals(
    world: Dynamics,
    chances: Floats,
    discount: float,
    values: Floats,
    goal: float,
    least_cost: float,
    most_cost: float,
    residuals: Floats,
) -> float:
    """Fill `residuals`, and return by what factor the worst is too large."""
    excess = 0.0
    for state in range(len(residuals)):
        total = 0.0
        for action in range(world.first[state], world.first[state + 1]):
            # The difference comes first, so that a large V does not swallow the cost.
            rise = discount * values[world.successor[action]] - values[state]
            total += chances[action] * (world.cost[action] + rise)
        residuals[state] = total
        rounding = min(_ROUNDING * (abs(values[state]) + least_cost), 100 * _ACCURACY * most_cost)
        excess = max(excess, abs(total) / max(goal, rounding))
    return excess


def expected_traffic(world: Dynamics, chances: Floats) -> Floats:
    """Each action's crossings on a walk from the start. All are NaN if the walk may never end."""
    ended, world = world.ending != ONGOING, replace(world, cost=np.abs(world.cost))
    taken = (chances > 0) & ~ended[world.origin]
    visited, reach = reach_from_start(world, taken).found, reach_to(world, taken, ended)
    if (visited & ~reach.found).any():
        return np.full(len(chances), np.nan)
    part = excerpt(world, reach.order[(visited & ~ended)[reach.order]], taken)
    return part.by_action(_crossings(part.world, chances[part.actions]), np.zeros(len(chances)))


def _crossings(world: Dynamics, chances: Floats) -> Floats:
    """The visits to a state are the arrivals there, and one more at the start."""
    system, visits = LinearSystem(world, chances, 1.0), np.zeros(len(world.ending) - 1)
    for _ in range(_CORRECTIONS):
        crossings = visits[world.origin] * chances
        arrivals = np.bincount(world.successor, crossings, len(world.ending)).astype(np.float64)
        arrivals[world.start] += 1
        residuals = arrivals[:-1] - visits
        if (lost := np.abs(residuals).sum()) <= 10 * _ACCURACY:  # of the one walk
            return np.maximum(crossings, 0)
        visits += system.solve(residuals, max(_REDUCTION, 0.01 * _ACCURACY / lost), transposed=True)
    return np.maximum(crossings, 0) if lost < 1e-4 else np.full(len(chances), np.nan)
