"""Typing an edge's cost."""

import math

import numpy as np
from pygame import Rect

from engine import Graph
from engine.doors.window import MAX_COST, number
from game.dialogs.frames import beside, cover
from game.state.window_state import WindowState
from game.ui.canvas import STRONG
from game.ui.input import Entry
from game.ui.widgets import Ui

_MOST_ALIKE = 2000


def edges_like(graph: Graph, edge: int, alike: bool) -> list[tuple[str, str]]:
    """The ends of an edge, or of all that cost the same."""
    same = np.flatnonzero(graph.live & (graph.costs == graph.costs[edge])) if alike else [edge]
    edges = same if len(same) <= _MOST_ALIKE else [edge]
    return [(graph.names[graph.tails[each]], graph.names[graph.heads[each]]) for each in edges]


def edge_name(graph: Graph, edge: int) -> str:
    return f" {'→' if graph.directed else '–'} ".join(edges_like(graph, edge, False)[0])


def ask_cost(window: WindowState, ui: Ui, graph: Graph, edge: int, typed: str = "") -> None:
    anchor, old = Rect(ui.input.pointer, (1, ui.px(8))), float(graph.costs[edge])
    alike = edges_like(graph, edge, True)

    def set_cost(edges: list[tuple[str, str]]) -> None:
        window.close_dialog()
        try:
            cost = float(entry.text.replace(",", "."))
        except ValueError:
            cost = math.nan
        if 0 <= cost <= MAX_COST:
            window.editor.change(costs=[(*ends, cost) for ends in edges])
        else:
            window.messages.complain(f"A cost is a number from 0 up, and {entry.text!r} is not.")

    def set_one(_: str = "") -> None:
        set_cost(edges_like(graph, edge, False))

    def draw(ui: Ui) -> None:
        cover(ui, window)
        room = ui.inset(beside(ui, anchor, ui.px(250), ui.px(84 + 36 * (len(alike) > 1))), 12, 8)
        ui.text(f"Cost of {edge_name(graph, edge)}", ui.take(room, "top", 28), STRONG)
        row = ui.take(room, "top", 32)
        place = ui.take(row, "right", 96)
        ui.button("set", place, set_one, "This edge", look="primary", tip="Enter")
        ui.take(row, "right", 8)
        ui.field("cost", row, entry.text, set_one)
        if len(alike) > 1:
            ui.take(room, "top", 6)
            label = f"All {len(alike)} edges that cost {number(old)}"
            place, action = ui.take(room, "top", 30), lambda: set_cost(alike)
            ui.button("set alike", place, action, label, look="filled", tip="Shift+Enter")
            ui.input.keys["Shift+Enter"] = action

    text = typed or f"{old:.12g}"
    entry = Entry("cost", text, set_one, keep_on_leaving=False, selected=not typed)
    window.open_dialog(draw)
    ui.input.entry = entry
