"""Numbered worlds, named FAMILY[:NUMBER][@SIZE], such as maze:25 or maze:3@32x24."""

import re
from collections.abc import Callable
from typing import NamedTuple

from engine.errors import InputError
from engine.worlds.generators.bandits import bandit
from engine.worlds.generators.deep_sea import deep_sea
from engine.worlds.generators.labyrinths import braided_maze, empty_maze, perfect_maze, rooms_maze
from engine.worlds.generators.papers import paper_maze
from engine.worlds.generators.roads import road_graph
from engine.worlds.world import World

MAX_RANGE = 1_000_000


class Family(NamedTuple):
    title: str
    summary: str
    size: tuple[int, ...]  # the usual one: a number for each of the `sides`
    make: Callable[..., World]  # from the number and the size
    sides: tuple[str, ...] = ("Width", "Height")


FAMILIES = {
    "maze": Family(
        "Maze", "Random obstacles and four traps, as in Li et al.", (16, 16), paper_maze
    ),
    "perfect": Family(
        "Perfect maze", "Walls between cells, and one route to each", (16, 16), perfect_maze
    ),
    "braided": Family(
        "Braided maze", "Walls between cells, with loops and no dead end", (16, 16), braided_maze
    ),
    "rooms": Family("Rooms", "Rooms joined by narrow doors", (32, 32), rooms_maze),
    "roads": Family(
        "Roads", "A random road network, whose costs are lengths", (40,), road_graph, ("Nodes",)
    ),
    "empty": Family("Empty maze", "An open field to draw on", (16, 16), empty_maze),
    "bandit": Family(
        "Bandit", "Arms of unknown worth, and one pull an episode", (10,), bandit, ("Arms",)
    ),
    "sea": Family("Deep sea", "One way down finds the treasure", (10,), deep_sea, ("Depth",)),
}
_NAME = re.compile(r"(\w+)(?::(\d{1,18})(?:-(\d{1,18}))?)?(?:@(\d{1,9}(?:[x×]\d{1,9})?))?")


class Member(NamedTuple):
    family: str
    number: int
    size: tuple[int, ...]

    def __str__(self) -> str:
        usual = self.size == FAMILIES[self.family].size
        return f"{self.family}:{self.number}" + (
            "" if usual else "@" + "x".join(map(str, self.size))
        )

    @property
    def title(self) -> str:
        return f"{FAMILIES[self.family].title} {self.number}"

    def make(self) -> World:
        return FAMILIES[self.family].make(self.number, *self.size)


def members(name: str) -> list[Member]:
    """The worlds that a name such as maze:1-975 stands for; none if it is not of a family."""
    match = _NAME.fullmatch(name.strip().casefold())
    if not match or match[1] not in FAMILIES:
        if (family := re.split("[:@]", name.casefold())[0]) in FAMILIES:
            raise InputError(f"{name}: write {family}:25, {family}:1-100 or {family}:25@32")
        return []
    usual = FAMILIES[match[1]].size
    low, high = int(match[2] or 1), int(match[3] or match[2] or 1)
    if not 1 <= low <= high < low + MAX_RANGE:
        raise InputError(f"{name}: numbers run upwards from 1, at most {MAX_RANGE:,} at a time")
    size = tuple(map(int, re.split("[x×]", match[4]))) if match[4] else usual
    if len(size) > len(usual):
        side = FAMILIES[match[1]].sides[0].lower()
        raise InputError(f"{name}: the size is one number, its {side}")
    size *= len(usual) // len(size)
    return [Member(match[1], number, size) for number in range(low, high + 1)]
