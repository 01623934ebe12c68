"""What is painted on a world, and how its numbers are written."""

import functools
from typing import NamedTuple

import numpy as np

from engine.compiled import Flags, FloatGrid
from engine.mdp.dynamics import Outcome
from engine.readable import number
from engine.worlds.edit import LAYERS
from engine.worlds.graph import Graph
from engine.worlds.table import Table
from engine.worlds.world import PIT, REMOVED, WALL, World


class Painted(NamedTuple):
    states: np.ndarray
    values: FloatGrid  # a row for each

    def where(self, flags: np.ndarray) -> "Painted":
        return Painted(self.states[flags], self.values[flags])


@functools.lru_cache(maxsize=20)
def painted(world: World, layer: str) -> Painted:
    """Only where it has an effect: not under a wall, and a worth only on an ending."""
    own = getattr(world.rules, layer)
    states = np.array(world.numbers(own), int)
    values = np.array([*own.values()], np.float64).reshape(-1, LAYERS[layer])
    if layer != "worth":
        return Painted(states, values).where(~np.isin(world.surface[states], (WALL, REMOVED)))
    is_target = np.isin(states, world.targets)
    states, values = states[is_target], values[is_target]
    if world.is_sure or world.trap_restarts:
        return Painted(states, values)
    traps = np.flatnonzero(world.surface == PIT)
    worths = world.chance_dynamics.worth[traps, None]
    both = Painted(np.concatenate([states, traps]), np.concatenate([values, worths]))
    return both.where(~np.isnan(both.values[:, 0]))


def signed(value: float) -> str:
    return f"+{number(value)}" if value > 0 else number(value)


def percent(chance: float) -> str:
    return f"{number(100 * chance, 2)}%"


@functools.lru_cache(maxsize=4)
def never_entered(table: Table) -> Flags:
    """The cells that no move from another leads to, such as a cliff that sends the agent back."""
    action, successor, *_ = table.branches
    never = np.asarray(table.dynamics.ending == Outcome.ONGOING)
    never[successor[successor != table.origin[action]]] = never[table.starts] = False
    return never


def own_noises(graph: Graph) -> dict[int, float]:
    """By edge, of those that have one."""
    return {
        int(graph.edge_of[graph.action_between(*graph.numbers(ends))]): noise
        for ends, (noise,) in graph.rules.uncertain.items()
    }
