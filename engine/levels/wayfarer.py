"""A plain way to play an Explore level, knowing just what the player knows.

Agents are not told where the star is, which trips are free, or how many are left. A person may be,
so the search for the third mark also plays this way, in each of a few tempers.
"""

import functools
import heapq
import itertools
from collections.abc import Callable
from typing import NamedTuple

from engine.compiled import Rng
from engine.levels.expedition import LETTERS, Expedition
from engine.worlds.world import FREE, WALL


class Temper(NamedTuple):
    gloom: int  # what it reckons that an unseen cell costs, once it has made a trip
    curious_for: int  # trips on which it sees all that it can before it takes a star
    knocks: bool  # on a wall beside it, once a trip, if that would be a good shortcut


_NO_HOPE = 99  # as on its last two trips, which could not repay a find
TEMPERS = [Temper(*each) for each in itertools.product((1, 2, _NO_HOPE), (0, 1, 3), (False, True))]
_GOOD_SHORTCUT, _DREAD = 4, 5  # in steps


def wander(expedition: Expedition, temper: Temper, rng: Rng) -> Expedition:
    """Play to the end. `rng` breaks ties."""
    you, memory, level = expedition.you, expedition.memory, expedition.level
    searched = set(memory)
    knocked: set[tuple[int, int]] = set()
    while not you.is_over:
        trip, here, stars = you.lane.run.finished, expedition.state, expedition.known_stars()
        around = expedition.around(here)
        unseen = _NO_HOPE if trip >= level.after + level.episodes - 2 else temper.gloom
        unseen = unseen if trip > max(level.after - 1, 0) else 1
        to_go: dict[int, float] = {}
        if trip < temper.curious_for or not stars:
            fresh = set(range(you.world.states)) - searched - {*stars}
            to_go = _to_go(expedition, dict.fromkeys(fresh, 0.0), 1)
        if here not in to_go:
            to_go = _to_go(expedition, {star: -expedition.worth(star) for star in stars}, unseen)
        price = _pricing(expedition, unseen)
        costs = [price(cell) + to_go.get(cell, 1e9) + 1e9 * (cell == here) for cell in around]
        for move, cell in enumerate(around if temper.knocks and trip else ()):
            if (
                cell in memory
                and memory[cell].surface[cell] == WALL
                and (trip, cell) not in knocked
            ):
                beyond = min(to_go.get(other, 1e9) for other in expedition.around(cell))
                if beyond + 2 + _GOOD_SHORTCUT <= to_go.get(here, 0):
                    costs[move] = -1e9
        best = [move for move in range(4) if costs[move] == min(costs)]
        step = expedition.move(LETTERS[best[rng.below(len(best))]])
        if step.met in stars and step.event != "arrival":  # it has moved, and may be anywhere
            searched = {cell for cell, world in memory.items() if world.surface[cell] != FREE}
        searched |= {step.state, step.met}
        knocked.add((trip, step.met))
    return expedition


def _pricing(expedition: Expedition, unseen: int) -> Callable[[int], float]:
    @functools.cache
    def price(cell: int) -> float:
        if not (world := expedition.memory.get(cell)):
            return unseen + _DREAD * expedition.is_suspect(cell)
        return int(world.toll[cell]) if world.surface[cell] == FREE else 1e9

    return price


def _to_go(expedition: Expedition, goals: dict[int, float], unseen: int) -> dict[int, float]:
    """Dijkstra's algorithm, backwards. No way leads through a star."""
    heading, price = expedition.you.world.heading.tolist(), _pricing(expedition, unseen)
    closed = set(expedition.known_stars()) - goals.keys()
    to_go: dict[int, float] = {}
    frontier = sorted((cost, cell) for cell, cost in goals.items())
    while frontier:
        cost, cell = heapq.heappop(frontier)
        if cell not in to_go and cell not in closed and price(cell) < 1e9:
            to_go[cell] = cost
            for other in heading[4 * cell : 4 * cell + 4]:
                if other not in goals:
                    heapq.heappush(frontier, (cost + price(cell), other))
    return to_go
