"""Editing a maze with the pointer."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

from engine.doors.window import EAST, PUSH, SOUTH, WALL, Cell
from game.boards.layers import is_painted
from game.boards.maze import MazeBoard
from game.boards.tools import (
    PAINTS,
    click_or_drag,
    is_bare,
    is_near,
    link,
    markers,
    pan,
    press_anywhere,
    toggle_ground,
)
from game.dialogs.places import ask_ice, ask_portal, ask_reward, ask_wind, is_ending
from game.ui.input import Drag, Pixel, Press

Fence = tuple[Cell, Cell]


def press_on_maze(board: MazeBoard, press: Press) -> Drag | None:
    window, state = board.window, board.state_at(press.at)
    reach = max(board.size, board.ui.px(16)) * (0.32 if window.editor.tool == "fence" else 0.5)

    def is_pressed(marker: int) -> bool:
        return all(abs(a - b) <= reach for a, b in zip(board.centre(marker), press.at, strict=True))

    marker = next(filter(is_pressed, markers(board, state)), None)
    if drag := press_anywhere(board, press, marker):
        return drag
    if window.editor.tool in PAINTS:
        return _press_with_paint(board, press.at, state)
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
    ends = [
        s for s in (*world.starts, *world.targets) if part != "clear" or not is_painted(world, s)
    ]
    last, done = _cell_at(board, start), {*map(world.place, ends)}

    def needs_paint(cell: Cell) -> bool:
        if cell in done or not _is_inside(board, cell):
            return False
        return part != "clear" or not is_bare(world, world.state(cell)) or bool(window.editor.later)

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


def _press_with_paint(board: MazeBoard, start: Pixel, state: int | None) -> Drag | None:
    window, world, editor = board.window, board.world, board.window.editor
    cell, rules = _cell_at(board, start), world.rules

    def click() -> None:
        if state is None or world.surface[state] == WALL or not board.is_shown(state):
            return
        if editor.tool == "ice" and cell not in rules.ice:
            editor.change(ice=[(*cell, editor.ice_slip)])
        elif editor.tool == "portal" and cell not in rules.portals:
            window.messages.refuse("Drag from this cell to where the portal should lead.")
        else:
            ask = {"ice": ask_ice, "wind": ask_wind, "portal": ask_portal, "reward": ask_reward}
            ask[editor.tool](window, board.ui, world, state)

    def open_portal(other: int) -> None:
        if state is None or is_ending(world, state) or WALL in world.surface[[state, other]]:
            window.messages.refuse("A portal leads from an open cell to any that is not a wall.")
        else:
            reward = rules.portals[cell][2] if cell in rules.portals else rules.step_reward
            editor.change(portals=[(*cell, *world.place(other), reward)])

    def begin(at: Pixel) -> Drag:
        if editor.tool == "portal":
            return pan(board, start) if state is None else link(board, state, open_portal)
        if editor.tool == "wind":
            return _paint_layer(board, cell, "wind", partial(_blown, board, start, at))
        layer, value = (
            ("ice", editor.ice_slip) if editor.tool == "ice" else ("rewards", editor.reward)
        )
        return _paint_layer(board, cell, layer, lambda cell: (value,))

    return click_or_drag(board, start, click, begin)


def _blown(board: MazeBoard, start: Pixel, towards: Pixel, cell: Cell) -> tuple[float, ...]:
    """A cell's wind after a stroke this way: one stronger, if it blew that way already."""
    shift = towards[0] - start[0], towards[1] - start[1]
    axis = int(abs(shift[1]) >= abs(shift[0]))
    way, old = 1 if shift[axis] > 0 else -1, board.world.rules.wind.get(cell, (0, 0))[axis]
    push = way * int(min(max(old * way, 0) + 1, PUSH.high))
    return (0, push) if axis else (push, 0)


def _paint_layer(
    board: MazeBoard, last: Cell, layer: str, values: Callable[[Cell], tuple[float, ...]]
) -> Drag:
    world, add, done = board.world, board.window.editor.stroke(), set[Cell]()

    def move(at: Pixel) -> None:
        nonlocal last
        path = list(line_between(last, _cell_at(board, at)))
        cells, last = [c for c in path if c not in done and _is_inside(board, c)], path[-1]
        done.update(cells)
        add(layer, [(*c, *values(c)) for c in cells if world.surface[world.state(c)] != WALL])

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
