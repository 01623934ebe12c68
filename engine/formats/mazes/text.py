"""From a grid of symbols to a maze, and our own maze text, of which FrozenLake's is a subset."""

from dataclasses import replace

import numpy as np

from engine.errors import InputError
from engine.formats.choices import Legend
from engine.formats.mazes.grid import Grid, read_grid
from engine.formats.mazes.legend import COSTS, OWN, doubt_about, meanings_in, parsed_legend
from engine.formats.reading import Doubt, Reading, counted, unmarked_ends
from engine.mdp.dynamics import frozen
from engine.worlds.maze import Maze
from engine.worlds.world import FREE, PIT, WALL

_OWN_IN_WORDS = "S start, G target, H trap, # wall, . or F free, 2-9 a cost"
_GROUND = {"wall": WALL, "trap": PIT}


def maze_of_grid(grid: Grid, legend: Legend | None = None) -> Reading[Maze]:
    meanings, guessed = meanings_in(grid, parsed_legend(legend))
    meant = [meanings[symbol] for symbol in grid.symbols]
    cells = grid.cells.ravel()
    starts, targets = (
        np.flatnonzero(np.array([each == end for each in meant])[cells])
        for end in ("start", "target")
    )
    ground = np.array([_GROUND.get(each, FREE) for each in meant], np.int8)[cells]
    toll = np.array([int(each) if each in COSTS else 1 for each in meant], np.int8)[cells]
    height, width = grid.cells.shape
    maze = replace(
        Maze.empty(width, height),
        ground=frozen(ground),
        toll=frozen(toll),
        start=int(starts[0] if len(starts) else (ground == FREE).argmax()),
        targets=tuple(targets.tolist()),
    )
    doubts = unmarked_ends(
        has_start=len(starts) > 0, has_targets=len(targets) > 0, place="COLUMN,ROW"
    )
    if "target" in doubts and meanings.get("F") == "floor" and grid.counts()["F"] == 1:
        doubts["target"] = Doubt("it marks no target", '--target COLUMN,ROW or --legend "F=target"')
    if len(starts) > 1:
        row = starts[1] // width
        place = f"line {grid.lines[row]}" if len(grid.lines) else f"row {row + 1}"
        cause = f"{place}: a second start ({grid.symbols[cells[starts[1]]]})"
        doubts["start"] = Doubt(cause, "--start COLUMN,ROW or a --legend")
    if guessed:
        doubts["legend"] = doubt_about(guessed, meanings, grid)
    notes = ["a cell costs its number to enter" if toll.max() > 1 else "each step costs 1"]
    if len(targets) > 1:
        notes.append(f"any of its {counted(len(targets), 'target')} ends an episode")
    return Reading(maze, doubts, (*notes, *grid.notes), legend=meanings, guessed=tuple(guessed))


def read_maze_text(text: str, *, needs_start: bool = True) -> Maze:
    """In our own symbols and no others, as a scenario holds it."""
    grid = read_grid(text.upper())
    for at, symbol in enumerate(grid.symbols):
        if symbol not in OWN:
            line = grid.lines[int((grid.cells == at).any(axis=1).argmax())]
            raise InputError(f"line {line}: {symbol!r} is not a cell ({_OWN_IN_WORDS})")
    reading = maze_of_grid(grid, OWN)
    if "S" in grid.symbols and "start" in reading.doubts:
        raise InputError(reading.doubts["start"].cause)
    if needs_start and "S" not in grid.symbols:
        raise InputError("the maze has no start (S)")
    return reading.world


def write_maze_text(maze: Maze, *, with_ends: bool = True) -> str:
    """The cells alone: walls between them have no place in this format."""
    cells = np.where(maze.toll > 1, maze.toll + ord("0"), ord(".")).astype(np.uint8)
    cells[maze.ground == WALL], cells[maze.ground == PIT] = ord("#"), ord("H")
    if with_ends:
        cells[list(maze.targets)], cells[maze.start] = ord("G"), ord("S")
    return "".join(f"{row.tobytes().decode()}\n" for row in cells.reshape(-1, maze.width))
