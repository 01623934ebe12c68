"""What an agent's greedy policy costs in a world that is not sure.

That takes a linear solve, so it is worked out only at checkpoints.
"""

import inspect
import math

import numpy as np

from engine.agents.agent import Agent, Told
from engine.compiled import NONE, Flags, Floats, entry
from engine.mdp.chance import ChanceDynamics
from engine.mdp.dynamics import ONGOING
from engine.mdp.policies import policy_costs
from engine.worlds.world import World

_ACCURACY = 1e-9


def next_checkpoint(finished: int) -> int:
    """The next of the episodes 1, 2, ... 10, 20, ... 100, 200, ..."""
    unit: int = 10 ** (len(str(finished)) - 1)
    return (finished // unit + 1) * unit


def greedy_policy_cost(agent: Agent, world: World, seen: Flags) -> float:
    """From the start, or NaN if it may never end. Where it has no idea, it moves at random."""
    dynamics, policy = world.chance_dynamics, np.zeros(world.actions)
    asked = np.ones_like(seen) if Told.TRUTH in agent.told else seen
    fill = _fill_policy if agent.compiled else agent.hosted(inspect.unwrap(_fill_policy))
    if not fill(agent, dynamics, asked, policy):
        return math.nan
    costs = policy_costs(dynamics, policy, world.optimal)
    cost, scale = dynamics.at_start(costs), np.abs(costs[np.isfinite(costs)]).max(initial=0)
    if abs(cost - world.optimum) <= _ACCURACY * abs(world.optimum) + _ACCURACY**1.5 * scale:
        return world.optimum
    return cost if math.isfinite(cost) else math.nan


@entry
def _fill_policy(agent: Agent, world: ChanceDynamics, asked: Flags, policy: Floats) -> bool:
    """In the states that the policy reaches. Return whether the agent had a choice in any."""
    is_reached, waiting = np.zeros(len(asked), np.bool_), np.empty(len(asked), np.int32)
    count, has_chosen = 0, False
    for start in world.starts:
        is_reached[start], waiting[count] = True, start
        count += 1
    while count:
        count -= 1
        state = int(waiting[count])
        if world.ending[state] != ONGOING:
            continue
        chosen = agent.greedy(state) if asked[state] else NONE
        chosen = chosen if chosen != NONE and world.present[chosen] else NONE
        has_chosen, options = has_chosen or chosen != NONE, 0
        for action in range(world.first[state], world.first[state + 1]):
            options += int(world.present[action])
        for action in range(world.first[state], world.first[state + 1]):
            if action == chosen or (chosen == NONE and world.present[action]):
                policy[action] = 1.0 if action == chosen else 1 / options
                for branch in range(world.first_branch[action], world.first_branch[action + 1]):
                    ahead = world.next_state[branch]
                    if not is_reached[ahead]:
                        is_reached[ahead], waiting[count] = True, ahead
                        count += 1
    return has_chosen
