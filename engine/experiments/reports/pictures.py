"""The papers' mazes and graph, drawn on the panels of a figure."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.compiled import Flags, Floats
from engine.experiments.reports.palette import BLUE, INK, MUTED, VERMILION, YELLOW
from engine.worlds.graph import Graph
from engine.worlds.maze import Maze
from engine.worlds.world import PIT, WALL

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_WALL, _EDGE = "#7B8494", "#C4C9D2"


def draw_maze(
    axes: "Axes",
    maze: Maze,
    route: Sequence[int] = (),
    shaded: Mapping[str, tuple[str, Flags]] | None = None,
    title: str = "",
) -> None:
    """`route` lists states. `shaded` gives, by label, a colour and the cells to paint with it."""
    from matplotlib.colors import to_rgb

    def places(states: Any) -> tuple[Any, Any]:
        rows, columns = np.divmod(np.asarray(states, np.int64), maze.width)
        return columns + 1, rows + 1

    image = np.ones((maze.states, 3))
    for name, (shade, cells) in {"wall": (_WALL, maze.surface == WALL), **(shaded or {})}.items():
        if cells.any():
            image[cells] = to_rgb(shade)
            axes.plot([], [], "s", color=shade, markersize=10, label=name)
    extent = 0.5, maze.width + 0.5, maze.height + 0.5, 0.5
    axes.imshow(image.reshape(-1, maze.width, 3), extent=extent, interpolation="nearest")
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


def draw_graph(axes: "Axes", graph: Graph, widths: Floats | None = None, title: str = "") -> None:
    """Each edge shows its cost, or else is drawn as wide as `widths` says."""
    from matplotlib.collections import LineCollection

    at = graph.positions
    ends = np.stack([at[graph.tails], at[graph.heads]], axis=1)
    axes.add_collection(LineCollection(list(ends), color=_EDGE, linewidth=1.2))
    centred: dict[str, Any] = {"ha": "center", "va": "center_baseline"}
    if widths is None:
        paper = {"boxstyle": "round,pad=0.15", "color": "white"}
        for (tail, head), cost in zip(ends, graph.costs, strict=True):
            x, y = tail + 0.62 * (head - tail)  # off centre, where diagonals do not cross
            axes.text(x, y, f"{cost:g}", color=MUTED, fontsize=10, bbox=paper, **centred)
    else:
        axes.add_collection(LineCollection(list(ends), color=BLUE, linewidths=widths))
    roles = {graph.start: ("start", VERMILION)} | dict.fromkeys(graph.targets, ("target", YELLOW))
    for state, (x, y) in enumerate(at):
        role, fill = roles.get(state, (None, "white"))
        axes.plot(x, y, "o", color=fill, markersize=21, mec=INK, zorder=4, label=role)
        ink = "white" if role == "start" else INK
        axes.text(x, y, graph.names[state], color=ink, fontsize=10.5, zorder=5, **centred)
    axes.margins(0.07)
    axes.set_aspect("equal")
    axes.invert_yaxis()
    axes.set_axis_off()
    axes.set_title(title, fontsize=12.5, color=INK)
