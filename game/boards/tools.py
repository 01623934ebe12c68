"""The tools, and what the pointer does on any board."""

from collections.abc import Callable
from typing import Any, NamedTuple

import pygame

from engine import Graph, Maze, World
from engine.doors.window import MOVES, PIT, WALL
from game.boards.board import Board, unit
from game.state.frame import LaneView
from game.state.window_state import WindowState
from game.ui.input import Drag, Pixel, Press


class Tool(NamedTuple):
    name: str
    label: str
    key: str
    icon: str
    on_maze: str  # how to use it there; empty where it has no use
    on_graph: str


_ON_START = "Click where episodes should start."
_ON_TARGETS = "Click to move the target; Shift+click to add or remove one."
TOOLS = (
    Tool(
        "pointer", "Point", "V", "pointer",
        "Click a cell to select it, drag to pan, and turn the wheel to zoom.",
        "Click an edge's cost to type a new one, or drag it up and down. Nodes can be dragged.",
    ),
    Tool(
        "wall", "Wall", "W", "wall",
        "Drag across the route to build a wall, or drag the star to move the target.",
        "Click a node to close it, and again to open it.",
    ),
    Tool("fence", "Fence", "B", "fence", "Drag along the grid lines to build thin walls.", ""),
    Tool("node", "Node", "N", "node", "", "Click an empty place to add a node."),
    Tool("edge", "Edge", "L", "edge", "", "Drag from one node to another to link them."),
    Tool(
        "trap", "Trap", "T", "trap",
        "Click or drag to dig traps. A fall ends the episode.",
        "Click a node to make it a trap, and again to undo that.",
    ),
    Tool("mud", "Mud", "M", "mud", "Drag to lay costly cells. Keys 2 to 9 set the cost.", ""),
    Tool(
        "erase", "Erase", "E", "erase",
        "Drag to clear walls, traps and mud.",
        "Click a node or an edge to remove it.",
    ),
    Tool("start", "Start", "S", "start", _ON_START, _ON_START),
    Tool("target", "Target", "G", "outline", _ON_TARGETS, _ON_TARGETS),
)  # fmt: skip


def tools_for(world: World) -> list[Tool]:
    return [tool for tool in TOOLS if hint(tool, world)]


def hint(tool: Tool, world: World) -> str:
    return tool.on_maze if isinstance(world, Maze) else tool.on_graph


def walk(window: WindowState, human: LaneView, way: str) -> None:
    """An arrow key. On a graph it takes the edge that points most nearly that way."""
    world, moves = human.world, human.world.dynamics
    if not isinstance(world, Graph):
        window.editor.move(way)
        return
    actions = [a for a in range(*moves.first[human.state : human.state + 2]) if moves.present[a]]
    ways = unit(world.positions[world.heading[actions]] - world.positions[human.state])
    if len(likeness := ways @ MOVES[way]) and likeness.max() > 0.2:
        window.editor.move(world.action_name(actions[likeness.argmax()]))


def press_anywhere(board: Board[Any], press: Press, marker: int | None) -> Drag | None:
    """What does not depend on the layout. `marker` is the start or target that was pressed."""
    window, world, state = board.window, board.world, board.state_at(press.at)
    if press.button != pygame.BUTTON_LEFT:
        return pan(board, press.at)
    window.focus = board.lane.index
    if question := window.question:
        return pan(board, press.at, None if state is None else lambda: question.answer(state))
    if board.lane.is_human and state is not None and window.editor.tool == "pointer":
        action = world.action_between(board.lane.state, state)
        if action is not None:
            window.editor.move(world.action_name(action))
            return _NOTHING
    if window.editor.tool == "target" and press.shift and state is not None:
        targets = {*world.targets} ^ {state}
        window.editor.change(targets=[world.place(target) for target in sorted(targets)])
        return _NOTHING
    if marker is not None and board.is_shown(marker):
        return _carry(board, "target" if marker in world.targets else "start", marker)
    if window.editor.tool in ("start", "target") and state is not None:
        drag = _carry(board, window.editor.tool, None)
        drag.move(press.at)
        return drag
    return None


_NOTHING = Drag(lambda at: None)


def pan(board: Board[Any], start: Pixel, click: Callable[[], object] | None = None) -> Drag:
    """Drag the view. If the pointer hardly moves, it is a click."""
    last = start

    def move(at: Pixel) -> None:
        nonlocal last
        (x, y), (new_x, new_y) = board.shares_at(last), board.shares_at(at)
        board.window.camera.pan(x - new_x, y - new_y)
        last = at

    return Drag(move, lambda at: click() if click and is_near(board, start, at) else None)


def is_near(board: Board[Any], one: Pixel, other: Pixel) -> bool:
    return pygame.Vector2(one).distance_to(other) <= board.ui.px(4)


def toggle_ground(board: Board[Any], state: int, part: str) -> str:
    """The part of an edit that a tool makes here: "clear", if the state is that already."""
    return "clear" if board.world.surface[state] == {"wall": WALL, "trap": PIT}.get(part) else part


def _carry(board: Board[Any], what: str, origin: int | None) -> Drag:
    """Move the start or a target. With no `origin`, the target replaces all others."""
    window, world, gesture, last = board.window, board.world, board.window.editor.gesture(), origin
    others = [] if origin is None else [target for target in world.targets if target != origin]
    occupied = {*others, world.start} if what == "target" else {*world.targets}

    def move(at: Pixel) -> None:
        nonlocal last
        state = board.state_at(at)
        if state is None or state == last or state in occupied or world.surface[state] == WALL:
            return
        last = state
        if what == "start":
            window.editor.change(gesture, start=world.place(state))
        else:
            window.editor.change(gesture, targets=[world.place(each) for each in (*others, state)])

    return Drag(move)
