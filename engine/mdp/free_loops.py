"""Whether an agent can go round for ever at no cost."""

import numpy as np

from engine.mdp.chance import ChanceDynamics
from engine.mdp.dynamics import ONGOING


def has_free_loop(world: ChanceDynamics) -> bool:
    """Whether, undiscounted, some moves that cost nothing lead only to more of them."""
    if world.discount < 1:
        return False
    flat, action, _ = world.flattened
    is_free = world.present & (world.cost == 0) & (world.ending[world.origin] == ONGOING)
    while is_free.any():
        can_stay = np.bincount(world.origin[is_free], minlength=len(world.ending)) > 0
        leaving = action[is_free[action] & ~can_stay[flat.successor]]
        if not len(leaving):
            return True
        is_free[leaving] = False
    return False
