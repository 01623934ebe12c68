"""V* and Q*, as costs: by Dijkstra's algorithm in a sure world, and else by policy iteration.

Undiscounted, a policy counts only if it is sure to end, so a free loop tempts nobody. The iteration
starts from such a policy and changes an action only for a better one. It can then stop ending only
by finding a loop that earns, which has no value.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.compiled import NONE, Flags, Floats, Ints, entry
from engine.mdp.chance import ChanceDynamics, Flattened
from engine.mdp.dynamics import ONGOING, TARGET, TRAP, Dynamics, frozen
from engine.mdp.evaluation import policy_values
from engine.mdp.reach import reach_to, reach_to_targets

_TIE = 1e-11  # of the size of its terms: a smaller gain is rounding
_NOISE = 1e-13  # of the largest value: what a linear solve may be off by
_SWEEPS = 40  # between two evaluations
_ROUNDS = 2000


@dataclass(frozen=True, eq=False)
class Optimal:
    """Costs are infinite where no policy ends. All are NaN if the world has a `flaw`."""

    to_go: Floats  # per state
    action_cost: Floats  # per action: of taking it, and then the best ones
    policy: Ints  # per state: a best action, or NONE
    cost: float  # from the start
    origin: Ints
    earning: int = NONE  # a state on a loop that earns for ever

    @property
    def values(self) -> Floats:
        """V*."""
        return 0.0 - self.to_go

    @property
    def q(self) -> Floats:
        """Q*."""
        return 0.0 - self.action_cost

    @cached_property
    def regret(self) -> Floats:
        """V*(s) - Q*(s, a) for each action: exactly 0 for the best ones."""
        here = self.to_go[self.origin]
        finite = np.abs(self.to_go[np.isfinite(self.to_go)])
        with np.errstate(invalid="ignore"):
            excess = self.action_cost - here
            is_best = excess <= 2 * (_TIE * np.abs(here) + _NOISE * finite.max(initial=0))
        is_best[self.policy[self.policy != NONE]] = True
        return frozen(np.where(is_best, 0.0, excess))


def shortest_routes(world: Dynamics, optimum: float) -> Optimal:
    """A trap loses the trip, so from far away a fall can be the quickest way on."""
    home = reach_to_targets(world)
    usable = world.present & (world.ending == ONGOING)[world.origin]
    fall = reach_to(world, usable, world.ending == TRAP)
    falls = (fall.distance + optimum < home.distance) | (world.ending == TRAP)
    to_go = np.where(falls, fall.distance + optimum, home.distance)
    action_cost = np.where(usable, world.cost + to_go[world.successor], np.inf)
    return Optimal(to_go, action_cost, np.where(falls, fall.via, home.via), optimum, world.origin)


def best_policy(world: ChanceDynamics) -> Optimal:
    flat, ended = world.flattened, world.ending != ONGOING
    usable = world.present & ~ended[world.origin]
    if world.discount < 1:
        resting, safe = np.zeros(len(usable), np.bool_), usable
        policy = _towards(flat, safe, ended)
        policy = np.where(policy == NONE, _first(world, safe), policy)
    else:
        resting = _resting(world, usable)
        ends = ended | (_first(world, resting) != NONE)
        safe = _sure_to_end(flat, usable, ends)
        policy = _towards(flat, safe, ends)
    is_doomed = ~ended & (policy == NONE) & (_first(world, resting) == NONE)
    to_go, earning = _iterate(world, safe, policy)
    if earning == NONE and is_doomed.any() and (world.cost[usable] < 0).any():
        _, earning = _iterate(world, usable, np.full(len(policy), NONE, np.int32))
    to_go[is_doomed] = np.inf
    if earning != NONE:
        to_go[:], policy[:] = np.nan, NONE
    else:
        policy = np.where(policy == NONE, _first(world, resting), policy)
    ahead = flat.expected(to_go[flat.world.successor], len(usable))
    action_cost = np.where(usable, world.cost + world.discount * ahead, np.inf)
    to_go = with_endings(world, to_go)
    return Optimal(to_go, action_cost, policy, world.at_start(to_go), world.origin, earning)


def can_arrive(world: ChanceDynamics) -> bool:
    """Whether some luck and some policy lead to a target, from every start."""
    flat, usable = world.flattened, world.present & (world.ending == ONGOING)[world.origin]
    found = reach_to(_unit(flat), usable[flat.action], world.ending == TARGET).found
    return bool(found[world.starts].all())


def with_endings(world: ChanceDynamics, to_go: Floats) -> Floats:
    """Costs to go, with what each ending itself is worth."""
    to_go = np.where(world.ending == ONGOING, to_go, 0.0 - world.worth)
    lost = np.isnan(world.worth)
    to_go[lost] = np.inf  # a start that is such a trap never gets anywhere
    to_go[lost] = world.at_start(to_go)
    return to_go


def _first(world: ChanceDynamics, actions: Flags) -> Ints:
    """For each state, the first of these actions, or NONE."""
    first, found = np.full(len(world.ending), NONE, np.int32), np.flatnonzero(actions)[::-1]
    first[world.origin[found]] = found
    return first


def _leaving(flat: Flattened, actions: Flags, states: Flags) -> Flags:
    """Those of the actions that may lead out of the states."""
    ways_out = np.bincount(flat.action, ~states[flat.world.successor], len(actions))
    return np.asarray(actions & (ways_out > 0))


def _resting(world: ChanceDynamics, usable: Flags) -> Flags:
    """Where no ending can be reached, the actions that can go on for ever at no cost."""
    flat = world.flattened
    hopeless = ~reach_to(_unit(flat), usable[flat.action], world.ending != ONGOING).found
    free: Flags = usable & hopeless[world.origin] & (world.cost == 0)
    while (leaving := _leaving(flat, free, _first(world, free) != NONE)).any():
        free &= ~leaving
    return free


def _sure_to_end(flat: Flattened, usable: Flags, ends: Flags) -> Flags:
    """The actions after which some policy still ends with probability 1."""
    while (
        risky := _leaving(flat, usable, reach_to(_unit(flat), usable[flat.action], ends).found)
    ).any():
        usable = usable & ~risky
    return usable


def _unit(flat: Flattened) -> Dynamics:
    """For searches: a branch is as long as it is unlikely."""
    return replace(flat.world, cost=1 / flat.chance)


def _towards(flat: Flattened, usable: Flags, ends: Flags) -> Ints:
    """A policy that may come nearer to an end with each move, and to a target if it can."""
    world, branches = _unit(flat), usable[flat.action]
    via = reach_to(world, branches, world.ending == TARGET).via
    via = np.where(via == NONE, reach_to(world, branches, ends).via, via)
    return np.append(flat.action, np.int32(NONE))[via]


def _iterate(world: ChanceDynamics, usable: Flags, policy: Ints) -> tuple[Floats, int]:
    """Improve `policy`, in which NONE stops at no cost. Return its costs, and any earning state."""
    flat = world.flattened
    first_branch = np.searchsorted(flat.action, np.arange(len(usable) + 1)).astype(np.int32)
    order = reach_to(_unit(flat), usable[flat.action], policy == NONE).order
    order = np.append(order, np.setdiff1d(np.arange(len(policy), dtype=np.int32), order))
    for _ in range(_ROUNDS):
        to_go = policy_values(*_following(flat, policy), world.discount)
        before, improved = policy.copy(), to_go.copy()
        tables = flat.world, flat.chance, first_branch, world.first, usable, order
        _improve(*tables, world.discount, _NOISE * np.abs(to_go).max(), improved, policy)
        if world.discount == 1 and (policy != before).any():
            followed, chances = _following(flat, policy)
            stuck = ~reach_to(_unit(flat), chances > 0, followed.ending != ONGOING).found
            if stuck.any() and (earning := _earner(world, policy, chances > 0, stuck)) != NONE:
                return to_go, earning
            policy[stuck] = before[stuck]  # rounding had made a free loop look better
        if (policy == before).all():
            return to_go, NONE
    return np.full(len(policy), np.nan), NONE


def _following(flat: Flattened, policy: Ints) -> tuple[Dynamics, Floats]:
    ending = np.where(policy == NONE, TARGET, ONGOING).astype(np.int8)
    chances = np.where(policy[flat.world.origin] == flat.action, flat.chance, 0.0)
    return replace(flat.world, ending=ending), chances


def _earner(world: ChanceDynamics, policy: Ints, taken: Flags, stuck: Flags) -> int:
    """A state that the policy returns to for ever, and earns in, or NONE."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    tails, heads = world.flattened.world.origin[taken], world.flattened.world.successor[taken]
    links = coo_array((np.ones(len(tails)), (tails, heads)), shape=(len(stuck),) * 2)
    _, loop = connected_components(links, connection="strong")
    closed = stuck & ~np.isin(loop, loop[tails[loop[tails] != loop[heads]]])
    earnings = np.where(closed, -world.cost[policy], 0)
    return int(earnings.argmax()) if earnings.max() > 0 else NONE


@entry
def _improve(
    flat: Dynamics,
    chance: Floats,
    first_branch: Ints,
    first: Ints,
    usable: Flags,
    order: Ints,
    discount: float,
    noise: float,
    to_go: Floats,
    policy: Ints,
) -> None:
    """Sweep in place, for as long as that finds clearly better actions."""
    for _ in range(_SWEEPS):
        switched = False
        for state in order:
            held, kept, best, least, margin = int(policy[state]), 0.0, NONE, np.inf, 0.0
            for action in range(first[state], first[state + 1]):
                if usable[action]:
                    cost, size = 0.0, 0.0
                    for branch in range(first_branch[action], first_branch[action + 1]):
                        ahead = discount * to_go[flat.successor[branch]]
                        cost += chance[branch] * (flat.cost[branch] + ahead)
                        size += chance[branch] * (abs(flat.cost[branch]) + abs(ahead))
                    kept = cost if action == held else kept
                    if cost < least:
                        best, least, margin = action, cost, _TIE * size + noise
            if least < kept - margin:
                policy[state], kept, switched = best, least, True
            to_go[state] = kept
        if not switched:
            return
