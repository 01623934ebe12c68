"""The league's families of worlds. A world and its changes depend on its number alone."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec import structs

from engine.compiled import NONE, Rng
from engine.experiments.league.scores import (
    REGRET,
    REGRET_PER_ARRIVAL,
    REWARD,
    WASTE_PER_ARRIVAL,
    Ranking,
)
from engine.formats.loading import load
from engine.mdp.policies import policy_costs
from engine.simulation.change import Change
from engine.simulation.scenario import Scenario
from engine.worlds.edit import Cell, Edit
from engine.worlds.generators.deep_sea import deep_sea
from engine.worlds.generators.labyrinths import braided_maze
from engine.worlds.generators.papers import paper_maze
from engine.worlds.generators.roads import road_graph
from engine.worlds.graph import Graph
from engine.worlds.maze import Maze
from engine.worlds.world import FREE

FIRST_TUNING_NUMBER = 1_000_001  # the league stays below it
MAX_STEPS = 10_000  # in an episode
_STILL_EPISODES, _CHANGING_EPISODES = 100, 300
_LEAST_DETOUR = 1.25  # how much longer a barrier must make the cheapest route
_BARRIER_TRIES, _SPARE_MAZES = 200, 10**9
_DRIFT_EVERY, _DRIFT_STEP, _DRIFT_MEMORY = 10, 0.3, 0.9
_SLIP, _SLIP_OFF_ICE, _SLIP_ON_ICE = 0.2, 0.1, 0.8
_ICE_TRIES, _ICE_REACH = 10, 2  # a patch is a square, so many cells each way from its middle
_LEAST_DELAY, _MOST_DELAY = 0.1, 0.4  # the deviation of a travel time, as a share of its mean
_SEA_DEPTHS, _DIVES = (10, 15, 20, 25, 30), 1000
_STRETCHES, _STRETCH = 50, 100  # Strehl and Littman's 5,000 steps


class LeagueFamily(NamedTuple):
    title: str
    changing: bool
    build: Callable[[int], Scenario]
    ranking: Ranking = WASTE_PER_ARRIVAL
    max_steps: int = MAX_STEPS

    def scenario(self, number: int) -> Scenario:
        """The number also seeds the agents."""
        title = f"{self.title} {number}"
        return replace(self.build(number), seed=number, title=title, max_steps=self.max_steps)


def _still(number: int) -> Scenario:
    return Scenario(paper_maze(number), episodes=_STILL_EPISODES)


def _contest(number: int) -> Scenario:
    return Scenario(braided_maze(number), episodes=_STILL_EPISODES)


def _blocked(number: int) -> Scenario:
    rng = Rng(number, "blocked")
    maze, barrier, _ = _barred_maze(rng, number)
    return _changed_once(maze, Change(episode=_some_time(rng), wall=barrier))


def _shortcut(number: int) -> Scenario:
    rng = Rng(number, "shortcut")
    maze, barrier, door = _barred_maze(rng, number)
    barred = maze.edited(Edit(wall=barrier))
    return _changed_once(barred, Change(episode=_some_time(rng), clear=(door,)))


def _moved(number: int) -> Scenario:
    rng, maze = Rng(number, "moved"), paper_maze(number)
    while True:
        state = rng.below(maze.states)
        if maze.ground[state] == FREE and state not in (maze.start, *maze.targets):
            change = Change(episode=_some_time(rng), targets=(maze.place(state),))
            if len(maze.edited(change).route.actions):
                return _changed_once(maze, change)


def _drop(number: int) -> Scenario:
    """Achbany et al.'s second experiment, but for the trip on which the costs drop."""
    paper = load("graph-drop")
    episode = _some_time(Rng(number, "drop"), paper.episodes or _CHANGING_EPISODES)
    return replace(paper, changes=(structs.replace(paper.changes[0], episode=episode),))


def _drift(number: int) -> Scenario:
    """Each road's cost wanders by itself, and is pulled back towards its first value."""
    rng, graph = Rng(number, "drift"), road_graph(number)
    ends = _ends_of_roads(graph)
    factors, changes = [1.0] * len(ends), []
    for episode in range(1 + _DRIFT_EVERY, _CHANGING_EPISODES, _DRIFT_EVERY):
        factors = [
            (1 + _DRIFT_MEMORY * (factor - 1)) * (1 + _DRIFT_STEP * (2 * rng.uniform() - 1))
            for factor in factors
        ]
        costs = zip(ends, graph.costs.tolist(), factors, strict=True)
        drifted = tuple((a, b, round(cost * factor, 2)) for (a, b), cost, factor in costs)
        changes.append(Change(episode=episode, costs=drifted))
    return Scenario(graph, episodes=_CHANGING_EPISODES, changes=tuple(changes))


def _slippery(number: int) -> Scenario:
    return Scenario(paper_maze(number).edited(Edit(slip=_SLIP)), episodes=_STILL_EPISODES)


def _ice(number: int) -> Scenario:
    """The maze slips a little from the first, or agents would be told that chance has begun."""
    rng = Rng(number, "ice")
    while True:
        maze = paper_maze(number).edited(Edit(slip=_SLIP_OFF_ICE))
        for _ in range(_ICE_TRIES):
            change = Change(episode=_some_time(rng), ice=_patch_of_ice(rng, maze))
            iced = maze.edited(change)
            if _cost_of_old_policy(maze, iced) >= _LEAST_DETOUR * iced.optimum:
                return _changed_once(maze, change)
        number += _SPARE_MAZES


def _patch_of_ice(rng: Rng, maze: Maze) -> tuple[tuple[int, int, float], ...]:
    route = maze.dynamics.origin[maze.route.actions].tolist()
    column, row = maze.place(route[rng.below(len(route))])
    cells = (maze.place(state) for state in np.flatnonzero(maze.ground == FREE).tolist())
    near = ((x, y) for x, y in cells if max(abs(x - column), abs(y - row)) <= _ICE_REACH)
    return tuple((x, y, _SLIP_ON_ICE) for x, y in near)


def _cost_of_old_policy(old: Maze, new: Maze) -> float:
    best, policy = old.optimal.policy, np.zeros(old.actions)
    policy[best[best != NONE]] = 1
    return new.chance_dynamics.at_start(policy_costs(new.chance_dynamics, policy, new.optimal))


def _delays(number: int) -> Scenario:
    rng, graph = Rng(number, "delays"), road_graph(number)
    uncertain = tuple(
        (a, b, round(cost * (_LEAST_DELAY + (_MOST_DELAY - _LEAST_DELAY) * rng.uniform()), 2))
        for (a, b), cost in zip(_ends_of_roads(graph), graph.costs.tolist(), strict=True)
    )
    return Scenario(graph.edited(Edit(uncertain=uncertain)), episodes=_STILL_EPISODES)


def _deep_sea(number: int) -> Scenario:
    return Scenario(deep_sea(number, _SEA_DEPTHS[(number - 1) % len(_SEA_DEPTHS)]), episodes=_DIVES)


def _classic(name: str, number: int) -> Scenario:
    """There is one such world, so its runs differ by their seeds alone."""
    return replace(load(name), episodes=_STRETCHES)


def _ends_of_roads(graph: Graph) -> list[tuple[str, str]]:
    return [(graph.name(a), graph.name(b)) for a, b in zip(graph.tails, graph.heads, strict=True)]


def _some_time(rng: Rng, episodes: int = _CHANGING_EPISODES) -> int:
    """An episode in the middle third, so that no agent can count on it."""
    third = episodes // 3
    return third + 1 + rng.below(third)


def _changed_once(maze: Maze, change: Change) -> Scenario:
    return Scenario(maze, episodes=_CHANGING_EPISODES, changes=(change,))


def _barred_maze(rng: Rng, number: int) -> tuple[Maze, tuple[Cell, ...], Cell]:
    """The maze of this number; or, if no barrier fits it, one that no other number uses."""
    while True:
        maze = paper_maze(number)
        if found := _barrier(rng, maze):
            return maze, *found
        number += _SPARE_MAZES


def _barrier(rng: Rng, maze: Maze) -> tuple[tuple[Cell, ...], Cell] | None:
    """A wall that leaves only a long way round, and a cell of it that a cheapest route crosses.

    As in Sutton and Barto's blocking and shortcut mazes, it runs straight in from one side.
    """
    route = [maze.place(state) for state in maze.sure_dynamics.successor[maze.route.actions]]
    for _ in range(_BARRIER_TRIES):
        line, length, upright = 2 + rng.below(14), 2 + rng.below(14), rng.below(2)
        along = range(1, length + 1) if rng.below(2) else range(17 - length, 17)
        cells = [(line, index) if upright else (index, line) for index in along]
        barrier = tuple(cell for cell in cells if maze.ground[maze.state(cell)] == FREE)
        doors = [cell for cell in barrier if cell in route]
        if doors and route[-1] not in barrier:
            barred, door = maze.edited(Edit(wall=barrier)), doors[rng.below(len(doors))]
            reopened = barred.edited(Edit(clear=(door,)))
            if _LEAST_DETOUR * reopened.optimum <= barred.optimum < float("inf"):
                return barrier, door
    return None


LEAGUE_FAMILIES = {
    "still": LeagueFamily("Still mazes", False, _still),
    "contest": LeagueFamily("Contest mazes", False, _contest),
    "blocked": LeagueFamily("Blocked route", True, _blocked),
    "shortcut": LeagueFamily("Opened shortcut", True, _shortcut),
    "moved": LeagueFamily("Moved target", True, _moved),
    "drop": LeagueFamily("Cost drop", True, _drop),
    "drift": LeagueFamily("Drifting costs", True, _drift),
    "slippery": LeagueFamily("Slippery mazes", False, _slippery, REGRET_PER_ARRIVAL),
    "ice": LeagueFamily("Ice that appears", True, _ice, REGRET_PER_ARRIVAL),
    "delays": LeagueFamily("Uncertain times", False, _delays, REGRET_PER_ARRIVAL),
    "deep-sea": LeagueFamily("Deep sea", False, _deep_sea, REGRET),
    "river-swim": LeagueFamily(
        "RiverSwim", False, partial(_classic, "river-swim"), REWARD, _STRETCH
    ),
    "six-arms": LeagueFamily("SixArms", False, partial(_classic, "six-arms"), REWARD, _STRETCH),
}
GROUPS = {
    "sure": ("still", "contest", "blocked", "shortcut", "moved", "drop", "drift"),
    "chance": ("slippery", "ice", "delays"),
    "classic": ("river-swim", "six-arms"),
    "all": tuple(LEAGUE_FAMILIES),
}
