"""The tools, and what the pointer does on any board."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import pygame

from engine import Graph, Maze, World
from engine.doors.window import FREE, LOSES_THE_TRIP, MOVES, PIT, WALL
from game.boards.board import Board, unit
from game.boards.layers import is_painted
from game.dialogs.places import ask_worth, is_ending
from game.state.editor import layer_row, own_value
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
    on_table: str = ""


_ON_START = "Click where episodes should start; Shift+click to add or remove a start."
_ON_TARGETS = "Click to move the target; Shift+click to add or remove one."
TOOLS = (
    Tool(
        "pointer", "Point", "V", "pointer",
        "Click a cell to select it, or a star or a trap to type its worth. Drag to pan.",
        "Click an edge to type its cost and uncertainty, or drag it up and down. Nodes drag too.",
        "Click a state to select it, drag to pan, and turn the wheel to zoom.",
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
        "Click or drag to dig traps. Click a trap to type its worth.",
        "Click a node to make it a trap, and again to type its worth.",
    ),
    Tool("mud", "Mud", "M", "mud", "Drag to lay costly cells. Keys 2 to 9 set the cost.", ""),
    Tool(
        "ice", "Ice", "Z", "ice",
        "Drag to lay ice, on which moves slip. Click ice to type its slip.",
        "Click a node to type the chance that a move from it takes another edge.",
    ),
    Tool(
        "wind", "Wind", "Y", "wind",
        "Drag the way that the wind blows, and again to make it stronger. Click to type it.", "",
    ),
    Tool(
        "portal", "Portal", "J", "portal",
        "Drag from a cell to where it should lead. Click a portal to type its reward.", "",
    ),
    Tool(
        "reward", "Reward", "X", "reward",
        "Click a cell to type a reward for entering it. Drag to paint that reward on others.",
        "Click a node to type a reward for entering it.",
    ),
    Tool(
        "erase", "Erase", "E", "erase",
        "Drag to clear walls, traps and all that was painted.",
        "Click a node or an edge to clear what is painted on it, or else to remove it.",
    ),
    Tool("start", "Start", "S", "start", _ON_START, _ON_START, _ON_START),
    Tool("target", "Target", "G", "outline", _ON_TARGETS, _ON_TARGETS),
)  # fmt: skip
PAINTS = "ice", "wind", "portal", "reward"  # these paint under the start, and do not carry it


def tools_for(world: World) -> list[Tool]:
    return [tool for tool in TOOLS if hint(tool, world)]


def hint(tool: Tool, world: World) -> str:
    if isinstance(world, Maze):
        return tool.on_maze
    return tool.on_graph if isinstance(world, Graph) else tool.on_table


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


def markers(board: Board[Any], state: int | None) -> list[int]:
    """What the tool in hand can carry. Of the traps, only the one at this `state`."""
    world, tool = board.world, board.window.editor.tool
    found = [*world.targets, *(() if tool in PAINTS else world.starts)]
    if state is not None and world.surface[state] == PIT and tool in ("pointer", "trap"):
        found.append(state)
    return [*filter(board.is_shown, found)]


def press_anywhere(board: Board[Any], press: Press, marker: int | None) -> Drag | None:
    """What does not depend on the layout. `marker` is the start, target or trap pressed."""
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
    tool = window.editor.tool
    if tool in ("start", "target") and press.shift and state is not None:
        (_toggle_start if tool == "start" else _toggle_target)(board, state)
        return _NOTHING
    if marker is not None and board.is_shown(marker):
        what = (
            "target" if marker in world.targets else "start" if marker in world.starts else "trap"
        )
        click = partial(_click_marker, board, marker)
        return click_or_drag(board, press.at, click, lambda at: _carry(board, what, marker))
    if tool in ("start", "target") and state is not None:
        drag = _carry(board, tool, None)
        drag.move(press.at)
        return drag
    return None


def click_or_drag(
    board: Board[Any], start: Pixel, click: Callable[[], object], begin: Callable[[Pixel], Drag]
) -> Drag:
    """The drag begins once the pointer has left the state that was pressed."""
    drag: Drag | None = None
    state = board.state_at(start)

    def move(at: Pixel) -> None:
        nonlocal drag
        if not (
            drag or is_near(board, start, at) or (state is not None and board.state_at(at) == state)
        ):
            drag = begin(at)
        if drag:
            drag.move(at)

    return Drag(move, lambda at: drag.drop(at) if drag else click())


def link(board: Board[Any], state: int, join: Callable[[int], object]) -> Drag:
    """Draw a line from a state, and `join` the other one at which it is dropped."""
    editor = board.window.editor

    def move(at: Pixel) -> None:
        editor.linking = state, board.view.to_world(at)

    def drop(at: Pixel) -> None:
        editor.linking, other = None, board.state_at(at)
        if other is not None and other != state:
            join(other)

    return Drag(move, drop)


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


def _click_marker(board: Board[Any], state: int) -> None:
    window, world = board.window, board.world
    if window.editor.tool != "erase":
        if is_ending(world, state):
            ask_worth(window, board.ui, world, state)
    elif is_painted(world, state) or window.editor.later:
        window.editor.change(clear=[world.place(state)])
    elif state in world.starts and len(world.starts) > 1:
        _toggle_start(board, state)


def _toggle_target(board: Board[Any], state: int) -> None:
    world = board.world
    parts: dict[str, Any] = {"targets": [*map(world.place, sorted({*world.targets} ^ {state}))]}
    if state in world.targets and own_value(world, "worth", state) is not None:
        parts["worth"] = [layer_row(world, state, LOSES_THE_TRIP)]
    board.window.editor.change(None, **parts)


def _toggle_start(board: Board[Any], state: int) -> None:
    world, weights = board.world, _start_weights(board.world)
    if weights.pop(state, None) is None:
        if state in world.targets or world.surface[state] == WALL:
            return
        weights[state] = min(weights.values())
    if weights:
        board.window.editor.change(None, **_starting(world, weights))
    else:
        board.window.messages.refuse("A world needs a start: add another first.")


def _start_weights(world: World) -> dict[int, float]:
    return {state: own_value(world, "starts", state) or 1.0 for state in world.starts}


def _starting(world: World, weights: dict[int, float]) -> dict[str, Any]:
    places = [*map(world.place, weights)]
    if len(places) == 1:
        return {"start": places[0]}
    is_even = len({*weights.values()}) == 1
    return {"starts": places} | ({} if is_even else {"start_weights": [*weights.values()]})


def _carry(board: Board[Any], what: str, origin: int | None) -> Drag:
    """Move a start, a target or a trap. With no `origin`, it replaces all the others of its kind.

    Each change says all that the drag has done so far, since it may take the place of the last.
    """
    editor, world, gesture = board.window.editor, board.world, board.window.editor.gesture()
    kind = {"start": world.starts, "target": world.targets}.get(what, [origin])
    leaving = [*kind] if origin is None else [origin]
    occupied = {*world.starts, *world.targets} - {*leaving}
    visited, last, parts = dict.fromkeys(leaving), origin, dict[str, Any]()

    def fits(state: int) -> bool:
        if state in occupied or world.surface[state] == WALL:
            return False
        if what == "target" and state not in leaving and world.surface[state] == PIT:
            return own_value(world, "worth", state) is None  # a place has room for one worth
        return what != "trap" or state == origin or is_bare(world, state)

    def moved_to(state: int) -> dict[str, Any]:
        if what == "start":
            weights = {state: 1.0} if origin is None else _start_weights(world)
            return _starting(world, {state if s == origin else s: w for s, w in weights.items()})
        amounts = _carried_amounts(world, leaving, [*visited], state)
        if what == "trap":
            return {"clear": [*map(world.place, visited)], "trap": [world.place(state)], **amounts}
        staying = [target for target in world.targets if target not in leaving]
        return {"targets": [*map(world.place, (*staying, state))], **amounts}

    def is_held_back() -> bool:
        """Scheduled changes of several parts would pile up, one for each place on the way."""
        return bool(editor.later) and len(parts) > 1

    def move(at: Pixel) -> None:
        nonlocal last, parts
        if (state := board.state_at(at)) is not None and state != last and fits(state):
            last, parts = state, moved_to(state)
            if not is_held_back():
                visited[state] = None
                editor.change(gesture, **parts)

    return Drag(move, lambda at: editor.change(gesture, **parts) if is_held_back() else None)


def is_bare(world: World, state: int) -> bool:
    is_muddy = isinstance(world, Maze) and world.toll[state] > 1
    return world.surface[state] == FREE and not is_muddy and not is_painted(world, state)


def _carried_amounts(
    world: World, leaving: list[int], visited: list[int], to: int
) -> dict[str, Any]:
    """An ending takes its worth and its reward along. The places on its way get theirs back."""
    parts = {}
    for layer, nothing in ("worth", LOSES_THE_TRIP), ("rewards", 0):
        carried = [own for s in leaving if (own := own_value(world, layer, s)) is not None]
        if carried:
            values = {s: None if s in leaving else own_value(world, layer, s) for s in visited}
            values[to] = own_value(world, layer, to) if to in leaving else carried[0]
            parts[layer] = [
                layer_row(world, s, nothing if v is None else v) for s, v in values.items()
            ]
    return parts
