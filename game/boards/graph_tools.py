"""Editing a graph with the pointer."""

import itertools
import math

import numpy as np
import pygame

from engine import Graph
from engine.doors.window import PIT
from game.boards.graph import GraphBoard
from game.boards.layers import is_painted
from game.boards.tools import is_near, link, markers, pan, press_anywhere, toggle_ground
from game.dialogs.cost import ask_cost, edges_like, noise_of, noise_rows
from game.dialogs.places import ask_ice, ask_reward, ask_worth, is_ending
from game.state.window_state import WindowState
from game.ui.input import Drag, Pixel, Press, Turn


def press_on_graph(board: GraphBoard, press: Press) -> Drag | None:
    window, world, spot = board.window, board.world, board.spot_at(press.at)
    badges = [*((target, 1) for target in world.targets), *((start, -1) for start in world.starts)]
    reach = board.badge_size / 2
    pressed = (s for s, side in badges if math.dist(board.badge_at(s, side), press.at) <= reach)
    marker = next(pressed, None)
    if marker is None and spot and spot.state is not None and world.surface[spot.state] == PIT:
        is_on_sign = math.dist(board.trap_signs([spot.state])[0], press.at) <= reach
        marker = spot.state if is_on_sign or window.editor.tool == "trap" else None
    if drag := press_anywhere(board, press, marker if marker in markers(board, marker) else None):
        return drag
    if (state := spot.state if spot and marker is None else marker) is not None:
        return _press_on_node(board, state, press.at)
    if spot and spot.action is not None:
        edge = int(world.edge_of[spot.action])
        if window.editor.tool != "erase":
            return _drag_cost(board, edge, press)
        ends = edges_like(world, edge, False)
        if noise_of(world, edge) > world.rules.noise:
            window.editor.change(uncertain=noise_rows(world, ends, world.rules.noise))
        else:
            window.editor.change(cut=ends)
        return None
    if window.editor.tool == "node":
        added = (str(node[0]) for change in window.frame.scenario.changes for node in change.nodes)
        taken = {*world.names, *world.aliases, *added}  # some may be still to come
        name = next(str(n) for n in itertools.count(world.states + 1) if str(n) not in taken)
        window.editor.change(nodes=[(name, *_rounded(board, press.at))])
        return None
    return pan(board, press.at, lambda: window.select(None))


def turn_cost(window: WindowState, graph: Graph, edge: int, alike: bool) -> Turn:
    """It keeps its own count, since notches may come faster than frames show them."""
    cost, edges = float(graph.costs[edge]), edges_like(graph, edge, alike)
    gesture = window.editor.gesture()

    def turn(notches: int) -> None:
        nonlocal cost
        cost = _nudged(graph, cost, notches)
        window.editor.change(gesture, costs=[(*ends, cost) for ends in edges])

    return turn


def _nudged(graph: Graph, cost: float, notches: int) -> float:
    notch = 10 ** math.floor(math.log10(graph.cost_unit))
    return max(float(f"{cost + notches * notch:.12g}"), 0.0)


def _drag_cost(board: GraphBoard, edge: int, press: Press) -> Drag:
    window, graph, gesture = board.window, board.world, board.window.editor.gesture()
    cost = first = float(graph.costs[edge])
    edges, has_moved = edges_like(graph, edge, press.shift), False

    def move(at: Pixel) -> None:
        nonlocal cost, has_moved
        has_moved = has_moved or not is_near(board, press.at, at)
        new = _nudged(graph, first, int((press.at[1] - at[1]) / board.ui.px(12)))
        if new != cost:
            cost = new
            window.editor.change(gesture, costs=[(*ends, cost) for ends in edges])

    return Drag(move, lambda at: None if has_moved else ask_cost(window, board.ui, graph, edge))


def _press_on_node(board: GraphBoard, state: int, start: Pixel) -> Drag | None:
    window, world = board.window, board.world
    name = world.names[state]
    if window.editor.tool in ("ice", "reward"):
        ask = ask_ice if window.editor.tool == "ice" else ask_reward
        return Drag(
            lambda at: None,
            lambda at: board.is_shown(state) and ask(window, board.ui, world, state),
        )
    if window.editor.tool == "erase" and is_painted(world, state):
        window.editor.change(clear=[name])
    elif window.editor.tool == "erase" and state in (*world.starts, *world.targets):
        window.messages.refuse("Move the start or the target off this node first.")
    elif window.editor.tool == "erase":
        window.editor.change(remove=[name])
    elif window.editor.tool in ("wall", "trap"):
        window.editor.change(None, **{toggle_ground(board, state, window.editor.tool): [name]})
    elif window.editor.tool == "edge":
        cost = world.cost_unit
        return link(
            board, state, lambda to: window.editor.change(connect=[(name, world.names[to], cost)])
        )
    else:
        return _carry_node(board, state, start)
    return None


def _carry_node(board: GraphBoard, state: int, start: Pixel) -> Drag:
    window, grip = board.window, pygame.Vector2(board.centre(state)) - start

    def place(at: Pixel) -> tuple[float, float]:
        x, y = np.clip(np.array(grip + at), board.rect.topleft, board.rect.bottomright).tolist()
        return _rounded(board, (x, y))

    def move(at: Pixel) -> None:
        if window.editor.carried or not is_near(board, start, at):
            window.editor.carried = state, place(at)

    def drop(at: Pixel) -> None:
        if not window.editor.carried:
            window.select(state)
            if is_ending(board.world, state) and board.is_shown(state):
                ask_worth(window, board.ui, board.world, state)
            return
        window.editor.change(nodes=[(board.world.names[state], *place(at))])
        window.after_next_frame(lambda: setattr(window.editor, "carried", None))

    return Drag(move, drop)


def _rounded(board: GraphBoard, at: tuple[float, float]) -> tuple[float, float]:
    """A place in the world, with no more digits than a pixel deserves."""
    digits = math.ceil(math.log10(board.view.scale)) + 1
    x, y = board.view.to_world(at)
    return round(x, digits), round(y, digits)
