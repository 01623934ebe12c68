"""The worlds of the two papers."""

import numpy as np

from engine.compiled import Codes, Ints, Rng, entry, inline, keeps_gil, kernel
from engine.errors import InputError
from engine.mdp.dynamics import frozen
from engine.worlds.graph import Graph
from engine.worlds.maze import Maze, blank, check_size
from engine.worlds.world import FREE, PIT, WALL

PAPER_MAZES = 975
_OBSTACLE_SHARE = 46 / 256
_REACHED = -1  # stands for FREE during a search
_TRIES = 30  # a long thin maze is never solvable by luck

# The text of Achbany et al., section 6, gives the outer edges. The inner ones are ours.
OUTER_EDGES = ((1, 2), (2, 6), (6, 12), (12, 13), (1, 5), (5, 9), (9, 10), (10, 14), (14, 13))
INNER_EDGES = (
    *((1, 3), (1, 4), (2, 3), (3, 4), (4, 5), (3, 7), (3, 8), (4, 7), (4, 8)),
    *((6, 7), (7, 8), (8, 9), (7, 11), (8, 11), (10, 11), (11, 12), (11, 14), (11, 13)),
)
_POSITIONS = (
    *((0, 50), (20, 8), (27, 35), (27, 65), (20, 92), (56, 0), (66, 30)),
    *((60, 70), (52, 100), (86, 100), (96, 52), (100, 8), (136, 45), (120, 86)),
)


def paper_graph(outer: float = 1.0, inner: float = 2.0) -> Graph:
    """The 14 nodes of Achbany et al., with one cost on the rim and another inside it."""
    edges = [(*edge, outer) for edge in OUTER_EDGES] + [(*edge, inner) for edge in INNER_EDGES]
    return Graph.from_edges(edges, start=1, targets=[13], nodes=range(1, 15), positions=_POSITIONS)


def paper_maze(number: int = 1, width: int = 16, height: int = 16) -> Maze:
    """A solvable maze as in Li et al., section 5.1. Other sizes keep its proportions.

    A number means the same maze on every platform and in every release.
    """
    if min(width, height) < 4:
        raise InputError("a numbered maze needs at least 4 cells each way")
    check_size(width, height)
    target = height // 2 * width + width // 2
    ground = np.zeros(width * height, np.int8)
    if min(width, height) >= 8:
        for row in height // 4 - 1, 3 * height // 4 - 1:
            for column in width // 4 - 1, 3 * width // 4 - 1:
                ground[row * width + column] = PIT
    obstacles = round(_OBSTACLE_SHARE * width * height)
    queue = np.empty(len(ground), np.int32)
    _scatter_walls(Rng(number, "maze"), ground, queue, width, target, obstacles)
    fences, toll = blank(len(ground))
    return Maze(
        width=width,
        ground=frozen(ground),
        toll=toll,
        fences=fences,
        start=0,
        targets=(target,),
        stream=number - 1,
    )


@entry
@keeps_gil
def _scatter_walls(
    rng: Rng, ground: Codes, queue: Ints, width: int, target: int, obstacles: int
) -> None:
    """Place the obstacles at random, again and again until cell 0 is joined to the target."""
    cells = len(ground)
    for tries in range(_TRIES + 1):
        for cell in range(cells):
            if ground[cell] == WALL:
                ground[cell] = FREE
        placed = 0
        while placed < obstacles:
            cell = rng.below(cells)
            if tries == _TRIES and _is_on_lane(cell, width, target):
                continue
            if ground[cell] == FREE and cell != 0 and cell != target:
                ground[cell] = WALL
                placed += 1
        if _is_joined(ground, queue, width, target):
            return


@kernel
@inline
def _is_joined(ground: Codes, queue: Ints, width: int, target: int) -> bool:
    queue[0], ground[0], count, index = 0, _REACHED, 1, 0
    while index < count and ground[target] == FREE:
        cell = queue[index]
        index += 1
        left = cell - 1 if cell % width else cell
        right = cell + 1 if (cell + 1) % width else cell
        for other in cell - width, left, right, cell + width:
            if 0 <= other < len(ground) and ground[other] == FREE:
                ground[other], queue[count] = _REACHED, other
                count += 1
    joined = ground[target] == _REACHED
    for index in range(count):
        ground[queue[index]] = FREE
    return bool(joined)


@kernel
def _is_on_lane(cell: int, width: int, target: int) -> bool:
    """Along the top row, then down to the target."""
    return cell <= target % width or (cell < target and cell % width == target % width)
