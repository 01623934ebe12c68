"""A solved policy as CSV: a row for each state, or for each move."""

from pathlib import Path

import numpy as np

from engine.formats.safe_csv import write_table
from engine.planning.solution import Solution
from engine.planning.solver import max_entropy
from engine.worlds.world import FREE


def write_states(path: Path, solution: Solution) -> None:
    """Every open state. What a state has not, such as a value without a route, is empty."""
    world, theta = solution.world, solution.theta
    most = max_entropy(world, solution.admissible)
    columns = {
        "value": np.where(np.isfinite(solution.values), solution.values, np.nan),
        "actions": np.bincount(world.dynamics.origin[solution.admissible], minlength=world.states),
        "entropy": np.where(np.isnan(theta), np.nan, solution.entropy),
        "rate": solution.entropy / np.where(most > 0, most, np.nan),
        "theta": theta,
    }
    states = np.flatnonzero(world.surface == FREE)
    cells = (column[states].tolist() for column in columns.values())
    names = map(world.name, states.tolist())
    write_table(path, ("state", *columns), zip(names, *cells, strict=True))


def write_edges(path: Path, solution: Solution) -> None:
    """Every admissible move, and those that Dial's procedure pruned.

    Where a world is not sure, several actions may aim at one state, so a last column names them.
    """
    world, dynamics = solution.world, solution.world.dynamics
    actions = np.flatnonzero(solution.admissible | solution.pruned)
    names = list(map(world.name, range(world.states)))
    ends = (map(names.__getitem__, end[actions]) for end in (dynamics.origin, dynamics.aim))
    numbers = dynamics.cost, solution.policy, solution.traffic, solution.pruned.astype(np.int8)
    named = {} if world.is_sure else {"action": map(world.action_name, actions.tolist())}
    rows = zip(*ends, *(each[actions].tolist() for each in numbers), *named.values(), strict=True)
    write_table(path, ("from", "to", "cost", "chance", "traffic", "pruned", *named), rows)
