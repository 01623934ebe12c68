"""Editing a maze with the pointer."""

from collections.abc import Iterator
from itertools import pairwise

from engine.doors.window import EAST, FREE, SOUTH, Cell
from game.boards.maze import MazeBoard
from game.boards.tools import is_near, pan, press_anywhere, toggle_ground
from game.ui.input import Drag, Pixel, Press

Fence = tuple[Cell, Cell]


def press_on_maze(board: MazeBoard, press: Press) -> Drag | None:
    window, world, state = board.window, board.world, board.state_at(press.at)
    reach = max(board.size, board.ui.px(16)) * (0.32 if window.editor.tool == "fence" else 0.5)

    def is_pressed(marker: int) -> bool:
        return all(abs(a - b) <= reach for a, b in zip(board.centre(marker), press.at, strict=True))

    marker = next(filter(is_pressed, (*world.targets, world.start)), None)
    if drag := press_anywhere(board, press, marker):
        return drag
    if window.editor.tool == "fence":
        return _build_fences(board, press.at)
    if window.editor.tool in ("wall", "trap", "mud", "erase"):
        part = "clear" if window.editor.tool == "erase" else window.editor.tool
        return _paint(board, press.at, part if state is None else toggle_ground(board, state, part))
    return pan(board, press.at, lambda: window.select(state))


def line_between(start: Cell, end: Cell) -> Iterator[Cell]:
    """From `start` to `end` by steps along the axes, so that a stroke has no diagonal gaps."""
    (x, y), across, down = start, abs(end[0] - start[0]), abs(end[1] - start[1])
    yield start
    while (x, y) != end:
        if (1 + 2 * abs(x - start[0])) * down < (1 + 2 * abs(y - start[1])) * across:
            x += 1 if end[0] > x else -1
        else:
            y += 1 if end[1] > y else -1
        yield x, y


def _paint(board: MazeBoard, start: Pixel, part: str) -> Drag:
    window, world, add = board.window, board.world, board.window.editor.stroke()
    last, done = _cell_at(board, start), {world.place(s) for s in (world.start, *world.targets)}

    def needs_paint(cell: Cell) -> bool:
        if cell in done or not _is_inside(board, cell):
            return False
        state = world.state(cell)
        is_bare = world.surface[state] == FREE and world.toll[state] <= 1
        return part != "clear" or not is_bare or bool(window.editor.later)

    def move(at: Pixel) -> None:
        nonlocal last
        path = list(line_between(last, _cell_at(board, at)))
        cells, last = list(filter(needs_paint, path)), path[-1]
        done.update(cells)
        add(part, [(*cell, window.editor.mud_cost) for cell in cells] if part == "mud" else cells)
        if window.editor.tool == "erase":
            touched = [*pairwise(path), *([_nearest_fence(board, at)] if at == start else [])]
            add("join", [fence for fence in touched if _stands(board, fence)])

    move(start)
    return Drag(move)


def _build_fences(board: MazeBoard, start: Pixel) -> Drag:
    """A click builds or removes the nearest thin wall. A drag follows the grid lines."""
    add = board.window.editor.stroke()
    nearest, last = _nearest_fence(board, start), _corner_at(board, start)
    part, has_moved = "join" if _stands(board, nearest) else "cut", False

    def make(fences: list[Fence]) -> None:
        add(part, [fence for fence in fences if all(_is_inside(board, cell) for cell in fence)])

    def move(at: Pixel) -> None:
        nonlocal last, has_moved
        if not is_near(board, start, at):
            path = list(line_between(last, _corner_at(board, at)))
            last, has_moved = path[-1], has_moved or len(path) > 1
            make([_fence_along(*sorted(pair)) for pair in pairwise(path)])

    return Drag(move, lambda at: None if has_moved else make([nearest]))


def _cell_at(board: MazeBoard, at: Pixel) -> Cell:
    column, row = board.cell_at(at)
    return column + 1, row + 1


def _corner_at(board: MazeBoard, at: Pixel) -> Cell:
    """The nearest crossing of grid lines, named after the cell above it on the left."""
    x, y = board.view.to_world(at)
    return round(x), round(y)


def _fence_along(corner: Cell, next_corner: Cell) -> Fence:
    column, row = next_corner
    return next_corner, (column + 1, row) if corner[0] == column else (column, row + 1)


def _nearest_fence(board: MazeBoard, at: Pixel) -> Fence:
    (x, y), (column, row) = board.view.to_world(at), _cell_at(board, at)
    if abs(x - round(x)) < abs(y - round(y)):
        return (round(x), row), (round(x) + 1, row)
    return (column, round(y)), (column, round(y) + 1)


def _is_inside(board: MazeBoard, cell: Cell) -> bool:
    return 1 <= cell[0] <= board.world.width and 1 <= cell[1] <= board.world.height


def _stands(board: MazeBoard, fence: Fence) -> bool:
    if not all(_is_inside(board, cell) for cell in fence):
        return False
    side = EAST if fence[0][1] == fence[1][1] else SOUTH
    return bool(board.world.fences[board.world.state(min(fence))] & side)
