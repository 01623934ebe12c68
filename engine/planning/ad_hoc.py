"""The usual ways to explore, tuned to an entropy so that they can be set beside the optimum."""

from typing import NamedTuple

import numpy as np

from engine.compiled import Floats
from engine.planning.solver import evaluate, max_entropy, solve
from engine.planning.theta import entropy_by_state
from engine.worlds.world import World

_HALVINGS = 32


class Comparison(NamedTuple):
    """Expected costs from the start."""

    ad_hoc: float  # infinite if it may never arrive, NaN if it is too large to compute
    optimal: float  # with the same entropy in every state


def softmax_policy(world: World, rate: float) -> Floats:
    """Softmax on immediate costs (Eq. 3.4). Ties can hold a state's entropy above `rate`."""
    return solve(world, rate, method="from-zero", sweeps=0).policy


def epsilon_greedy_policy(world: World, rate: float) -> Floats:
    """The best policy, but for a chance of a random move that gives each state `rate`."""
    greedy, origin = solve(world), world.dynamics.origin
    most = max_entropy(world, greedy.admissible)
    towards_uniform = greedy.admissible * np.exp(-most)[origin] - greedy.policy
    epsilon = np.zeros(world.states)
    for halving in range(1, _HALVINGS):
        trial = epsilon + 0.5**halving
        chances = greedy.policy + trial[origin] * towards_uniform
        too_sure = entropy_by_state(chances, origin, world.states) < rate * most
        epsilon = np.where(too_sure, trial, epsilon)
    return np.asarray(greedy.policy + epsilon[origin] * towards_uniform)


def compare(world: World, policy: Floats) -> Comparison:
    """The cost of a policy over the admissible actions, and the least cost at its entropy."""
    entropy = entropy_by_state(policy, world.dynamics.origin, world.states)
    optimal = solve(world, entropy=entropy)
    return Comparison(optimal.at_start(evaluate(world, policy)), optimal.expected_cost)
