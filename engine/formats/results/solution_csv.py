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
        "actions": np.bincount(
            world.sure_dynamics.origin[solution.admissible], minlength=world.states
        ),
        "entropy": np.where(np.isnan(theta), np.nan, solution.entropy),
        "rate": solution.entropy / np.where(most > 0, most, np.nan),
        "theta": theta,
    }
    states = np.flatnonzero(world.surface == FREE)
    cells = (column[states].tolist() for column in columns.values())
    names = map(world.name, states.tolist())
    write_table(path, ("state", *columns), zip(names, *cells, strict=True))


def write_edges(path: Path, solution: Solution) -> None:
    """Every admissible move, and those that Dial's procedure pruned."""
    world, dynamics = solution.world, solution.world.sure_dynamics
    actions = np.flatnonzero(solution.admissible | solution.pruned)
    names = list(map(world.name, range(world.states)))
    ends = (map(names.__getitem__, end[actions]) for end in (dynamics.origin, dynamics.successor))
    numbers = dynamics.cost, solution.policy, solution.traffic, solution.pruned.astype(np.int8)
    rows = zip(*ends, *(column[actions].tolist() for column in numbers), strict=True)
    write_table(path, ("from", "to", "cost", "chance", "traffic", "pruned"), rows)
