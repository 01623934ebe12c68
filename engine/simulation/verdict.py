"""A step as the true world judges it: how much was the choice, and how much was luck."""

import math
from typing import NamedTuple

from engine.agents.insight import Step
from engine.mdp.dynamics import ONGOING
from engine.worlds.world import World

_ROUNDING = 1e-9


class Verdict(NamedTuple):
    regrets: dict[int, float]  # of each move that there was
    chance: float  # that the move would lead where it did
    luck: float  # its reward and the true value of where it led, less the Q* of the move


def judged(world: World, step: Step) -> Verdict | None:
    """None where there is no best move to judge by."""
    optimal, dynamics = world.optimal, world.dynamics
    if not math.isfinite(optimal.to_go[step.state]):
        return None
    actions = range(*dynamics.first[step.state : step.state + 2])
    regrets = {each: float(optimal.regret[each]) for each in actions if dynamics.present[each]}
    if step.action not in regrets:
        return None
    if not world.has_chance:
        return Verdict(regrets, 1.0, 0.0)
    dynamics = world.chance_dynamics
    own = slice(*dynamics.first_branch[step.action : step.action + 2])
    chance = float(dynamics.chance[own] @ (dynamics.next_state[own] == step.next_state))
    # The step's cost holds the stated worth of an ending already.
    goes_on = step.outcome == ONGOING or math.isnan(dynamics.worth[step.next_state])
    ahead = dynamics.discount * float(optimal.to_go[step.next_state]) if goes_on else 0.0
    luck = float(optimal.action_cost[step.action]) - step.cost - ahead
    is_real = math.isfinite(luck) and abs(luck) > _ROUNDING * (abs(step.cost) + abs(ahead))
    return Verdict(regrets, chance, luck if is_real else 0.0)
