"""Typing an edge's cost, and how uncertain that is."""

import functools
from typing import Any

import numpy as np

from engine import Graph
from engine.doors.insight import own_noises
from engine.doors.window import SIZE, number
from game.dialogs.numbers import Answer, Field, ask_numbers
from game.state.window_state import WindowState
from game.ui.widgets import Ui

_MOST_ALIKE = 2000


def edges_like(graph: Graph, edge: int, alike: bool) -> list[tuple[str, str]]:
    """The ends of an edge, or of all that cost the same."""
    same = np.flatnonzero(graph.live & (graph.costs == graph.costs[edge])) if alike else [edge]
    edges = same if len(same) <= _MOST_ALIKE else [edge]
    return [(graph.names[graph.tails[each]], graph.names[graph.heads[each]]) for each in edges]


def edge_name(graph: Graph, edge: int) -> str:
    return f" {'→' if graph.directed else '–'} ".join(edges_like(graph, edge, False)[0])


@functools.lru_cache(maxsize=4)
def noise_of(graph: Graph, edge: int) -> float:
    return own_noises(graph).get(edge, graph.rules.noise)


def noise_rows(graph: Graph, edges: list[tuple[str, str]], noise: float) -> list[Any]:
    """A two-way edge may have been given its noise from either end."""
    given = {} if graph.directed else graph.rules.uncertain
    return [(*way, noise) for e in edges for way in (e, e[::-1]) if way is e or way in given]


def ask_cost(window: WindowState, ui: Ui, graph: Graph, edge: int, typed: str = "") -> None:
    old, old_noise = float(graph.costs[edge]), noise_of(graph, edge)

    def take(edges: list[tuple[str, str]], cost: float, noise: float | None) -> None:
        parts: dict[str, Any] = {}
        if (noise or 0) != old_noise:
            parts["uncertain"] = noise_rows(graph, edges, noise or 0)
        if cost != old or not parts:
            parts["costs"] = [(*ends, cost) for ends in edges]
        window.editor.change(None, **parts)

    one, alike = edges_like(graph, edge, False), edges_like(graph, edge, True)
    answers = [Answer("set", "This edge", "Enter", functools.partial(take, one))]
    if len(alike) > 1:
        label = f"All {len(alike)} edges that cost {number(old)}"
        answers.append(Answer("set alike", label, "Shift+Enter", functools.partial(take, alike)))
    fields = [Field("cost", old, SIZE), Field("uncertainty", old_noise, SIZE, may_be_empty=True)]
    note = "The uncertainty is the cost's standard deviation from one crossing to the next."
    ask_numbers(window, ui, f"Edge {edge_name(graph, edge)}", fields, answers, note, typed)
