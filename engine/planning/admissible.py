"""The actions among which the planner chooses (Achbany et al. 2005, sections 2.1 and 4.1)."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.compiled import NONE, Flags, Floats, Ints, entry
from engine.mdp.dynamics import ONGOING, TARGET, Dynamics
from engine.mdp.evaluation import reaching
from engine.mdp.reach import Reach, reach_from_start, reach_to
from engine.planning.theta import TIE
from engine.worlds.maze import Maze
from engine.worlds.world import FREE, WALL, World


class Admissible(NamedTuple):
    actions: Flags
    order: Ints  # the states that have any, nearest to a target first
    distance: Floats  # to a target, over these actions; 0 where the problem has none
    pruned: Flags  # the actions that Dial's procedure took away
    routed: bool  # the start can reach a target
    acyclic: bool  # every action leads to a target or to a state earlier in `order`


def admissible_actions(world: World, dial: str | None, discounted: bool) -> Admissible:
    """None bumps, or leads to the start, into a trap, or to a state cut off from the targets.

    A discounted problem needs no target. If it can reach none, every action is admissible.
    """
    dynamics, standing = world.sure_dynamics, world.surface == FREE
    onward = _onward(dynamics, standing, isinstance(world, Maze))
    actions, reach = _without_dead_ends(dynamics, onward)
    order, pruned = reach.order, np.zeros(world.actions, np.bool_)
    routed = bool(reach.distance[world.start] < np.inf)
    if discounted and not routed:
        standing &= dynamics.ending == ONGOING
        actions = dynamics.present & standing[dynamics.origin]
        order = np.flatnonzero(standing).astype(np.int32)
        return Admissible(actions, order, np.zeros(world.states), pruned, routed, False)
    if dial and routed:
        ranking = reach_from_start(dynamics, actions) if dial == "origin" else reach
        order = ranking.order[::-1] if dial == "origin" else ranking.order
        efficient, reach = _without_dead_ends(
            dynamics, _efficient(dynamics, actions, ranking, dial)
        )
        actions, pruned, order = efficient, actions & ~efficient, order[reach.found[order]]
    order = order[dynamics.ending.take(order) == ONGOING]
    return Admissible(actions, order, reach.distance, pruned, routed, bool(dial and routed))


def every_action(world: World) -> Admissible:
    """Where a world is not sure: all but those after which the cost may have no end.

    States where the best policy circles for ever at no cost keep only such actions. V is 0 there,
    so `order` leaves them out.
    """
    dynamics, optimal = world.chance_dynamics, world.optimal
    flat, ended = dynamics.flattened, dynamics.ending != ONGOING
    actions = np.isfinite(optimal.action_cost) & (world.surface != WALL)[dynamics.origin]
    resting = np.zeros(world.states, np.bool_)
    if dynamics.discount == 1:
        best = optimal.policy[dynamics.origin] == np.arange(world.actions)
        eventful = ended | (optimal.policy == NONE)
        eventful[dynamics.origin[best & (dynamics.cost != 0)]] = True
        resting = ~reaching(flat.world, best[flat.action], eventful)
        leaves = np.bincount(flat.action, ~resting[flat.world.successor], world.actions) > 0
        actions &= ~(resting[dynamics.origin] & (leaves | (dynamics.cost != 0)))
    choosing = (np.bincount(dynamics.origin, actions, world.states) > 0) & ~resting
    reach = reach_to(replace(flat.world, cost=1 / flat.chance), actions[flat.action], ~choosing)
    order = np.concatenate([reach.order, np.flatnonzero(~reach.found)], dtype=np.int32)
    pruned = np.zeros(world.actions, np.bool_)
    return Admissible(actions, order[choosing[order]], optimal.to_go, pruned, True, False)


def every_open_action(world: World) -> Admissible:
    """For the average per step, which every policy has."""
    dynamics = world.chance_dynamics
    standing = (dynamics.ending == ONGOING) & (world.surface != WALL)
    actions = dynamics.present & standing[dynamics.origin]
    order, pruned = np.unique(dynamics.origin[actions]), np.zeros(world.actions, np.bool_)
    return Admissible(actions, order, np.zeros(world.states), pruned, True, False)


@entry
def _onward(world: Dynamics, standing: Flags, loops_are_bumps: bool) -> Flags:
    onward = np.empty(len(world.cost), np.bool_)
    for action in range(len(onward)):
        state, next_state = world.origin[action], world.successor[action]
        onward[action] = (
            world.present[action]
            & standing[state]
            & (world.ending[state] == ONGOING)
            & (next_state != world.start)
            & ((next_state != state) | (not loops_are_bumps))
        )
    return onward


def _without_dead_ends(world: Dynamics, actions: Flags) -> tuple[Flags, Reach]:
    reach = reach_to(world, actions, world.ending == TARGET)
    return _leading_to(world, actions, reach.found), reach


@entry
def _leading_to(world: Dynamics, actions: Flags, states: Flags) -> Flags:
    kept = np.empty(len(actions), np.bool_)
    for action in range(len(actions)):
        kept[action] = actions[action] & states[world.successor[action]]
    return kept


def _efficient(world: Dynamics, actions: Flags, ranking: Reach, dial: str) -> Flags:
    """Dial's rule: an action must lead away from the origin, or towards the destination."""
    before, after = ranking.distance[world.origin], ranking.distance[world.successor]
    nearer, farther = (before, after) if dial == "origin" else (after, before)
    efficient = actions & (nearer * (1 + TIE) < farther)
    # The strict inequality cuts moves of cost 0. Those of the cheapest routes stay.
    efficient[ranking.via[ranking.via != NONE]] = True
    return efficient
