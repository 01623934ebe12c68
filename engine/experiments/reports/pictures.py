"""Mazes and graphs, drawn on the panels of a figure."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.compiled import Flags, Floats
from engine.experiments.reports.figures import BLUE, INK, MUTED, VERMILION, YELLOW
from engine.worlds.graph import Graph
from engine.worlds.maze import EAST, SOUTH, Maze
from engine.worlds.world import PIT, REMOVED, WALL

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_WALL, _MUD, _EDGE = "#7B8494", "#B08968", "#C4C9D2"


def draw_maze(
    axes: "Axes",
    maze: Maze,
    route: Sequence[int] = (),
    shaded: Mapping[str, tuple[str, Flags]] | None = None,
    title: str = "",
) -> None:
    """`route` lists states. `shaded` gives, by label, a colour and the cells to paint with it."""
    from matplotlib.collections import LineCollection
    from matplotlib.colors import to_rgb

    def places(states: Any) -> tuple[Any, Any]:
        rows, columns = np.divmod(np.asarray(states, np.int64), maze.width)
        return columns + 1, rows + 1

    image = 1 - (maze.toll[:, None] - 1) / 8 * (1 - np.array(to_rgb(_MUD)))
    for name, (shade, cells) in {"wall": (_WALL, maze.surface == WALL), **(shaded or {})}.items():
        if cells.any():
            image[cells] = to_rgb(shade)
            axes.plot([], [], "s", color=shade, markersize=10, label=name)
    extent = 0.5, maze.width + 0.5, maze.height + 0.5, 0.5
    axes.imshow(image.reshape(-1, maze.width, 3), extent=extent, interpolation="nearest")
    for side, across in (EAST, 0), (SOUTH, 1):
        corners = np.column_stack(places(np.flatnonzero(maze.fences & side))) + 0.5
        ends = np.stack([corners, corners - (across, 1 - across)], axis=1)
        axes.add_collection(LineCollection(list(ends), color=INK, linewidth=1.5), autolim=False)
    if len(route):
        axes.plot(*places(route), color=BLUE, linewidth=2.4, label="route")
    for name, states, marker, shade, size in (
        ("trap", np.flatnonzero(maze.surface == PIT), "X", INK, 9),
        ("start", [maze.start], "o", VERMILION, 8),
        ("target", maze.targets, "*", YELLOW, 14),
    ):
        if len(states):
            look: dict[str, Any] = {"color": shade, "ms": size, "mec": INK, "mew": 0.7}
            axes.plot(*places(states), marker, label=name, clip_on=False, zorder=3, **look)
    axes.set(xticks=[], yticks=[], xlim=extent[:2], ylim=extent[2:])
    axes.spines[:].set_visible(True)
    axes.set_title(title, fontsize=12, color=INK)


def draw_graph(
    axes: "Axes",
    graph: Graph,
    traffic: Floats | None = None,
    *,
    costs: bool = True,
    widest: float | None = None,
    title: str = "",
) -> None:
    """`traffic` is for each action. An edge with `widest` of it, by default the most, is widest."""
    from matplotlib.collections import LineCollection

    at, live = graph.positions, graph.live
    ends = np.stack([at[graph.tails], at[graph.heads]], axis=1)[live]
    axes.add_collection(LineCollection(list(ends), color=_EDGE, linewidth=1.2))
    if traffic is not None:
        load = np.bincount(graph.edge_of, traffic, len(live))[live]
        widths = 11 * load / (widest or load.max(initial=0) or 1)
        axes.add_collection(LineCollection(list(ends), color=BLUE, linewidths=widths))
    centred: dict[str, Any] = {"ha": "center", "va": "center_baseline"}
    for (tail, head), cost in zip(ends, graph.costs[live], strict=True):
        if graph.directed:
            arrow = {"arrowstyle": "-|>", "color": MUTED, "linewidth": 0}
            axes.annotate("", tail + 0.8 * (head - tail), tail, arrowprops=arrow)
        if costs:  # off centre, where diagonals do not cross
            paper = {"boxstyle": "round,pad=0.15", "color": "white"}
            x, y = tail + 0.62 * (head - tail)
            axes.text(x, y, f"{cost:g}", color=MUTED, fontsize=10, bbox=paper, **centred)
    fills = {graph.start: VERMILION} | dict.fromkeys(graph.targets, YELLOW)
    for state in map(int, np.flatnonzero(graph.surface != REMOVED)):
        fill = fills.get(state, {WALL: _WALL, PIT: INK}.get(graph.surface[state], "white"))
        role = "start" if state == graph.start else "target" if state in fills else None
        x, y = at[state]
        axes.plot(x, y, "o", color=fill, markersize=21, mec=INK, zorder=4, label=role)
        ink = INK if fill in ("white", YELLOW) else "white"
        axes.text(x, y, graph.names[state], color=ink, fontsize=10.5, zorder=5, **centred)
    axes.margins(0.07)
    axes.set_aspect("equal")
    axes.invert_yaxis()
    axes.set_axis_off()
    axes.set_title(title, fontsize=12.5, color=INK)
