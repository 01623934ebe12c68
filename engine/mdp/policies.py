"""What any policy costs in a world with chance, and how often it arrives.

A policy is a chance for each action. A state whose actions have none has no policy.
"""

from dataclasses import replace

import numpy as np

from engine.compiled import Flags, Floats
from engine.mdp.chance import ChanceDynamics
from engine.mdp.dynamics import ONGOING, TARGET, Dynamics
from engine.mdp.evaluation import policy_values
from engine.mdp.optimal import Optimal, with_endings
from engine.mdp.reach import reach_to


def policy_costs(world: ChanceDynamics, policy: Floats, optimal: Optimal) -> Floats:
    """The expected cost from each state: infinite if a walk may never end, NaN past computing.

    Circling for ever at no cost counts as 0, unless that would beat the `optimal` way to end.
    """
    flat = world.flattened
    graph, chances = flat.world, policy[flat.action] * flat.chance
    if world.discount == 1:
        acts = np.bincount(world.origin, policy, len(world.ending)) > 0
        matters = (world.ending != ONGOING) | ~acts | (optimal.to_go > 0)
        matters[world.origin[(policy > 0) & (world.cost != 0)]] = True
        graph = _ending_unless_it_reaches(graph, chances, matters)
    return with_endings(world, policy_values(graph, chances, world.discount))


def arrival_chances(world: ChanceDynamics, policy: Floats) -> Floats:
    """From each state, the chance that an episode with no time-out ends at a target."""
    flat, is_target = world.flatten(world.branches), world.ending == TARGET
    chances = policy[flat.action] * flat.chance * (world.ending == ONGOING)[flat.world.origin]
    graph = replace(flat.world, cost=is_target[world.next_state].astype(np.float64))
    graph = _ending_unless_it_reaches(graph, chances, is_target)
    return np.where(is_target, 1.0, policy_values(graph, chances).clip(max=1))


def _ending_unless_it_reaches(graph: Dynamics, chances: Floats, states: Flags) -> Dynamics:
    reaches = reach_to(replace(graph, cost=np.ones(len(chances))), chances > 0, states).found
    return replace(graph, ending=np.where(reaches, graph.ending, np.int8(TARGET)))
