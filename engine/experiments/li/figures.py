"""Figs. 4 to 15 of Li et al. (2019)."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from engine.agents.sfw.agent import SFW
from engine.compiled import Floats
from engine.experiments.batch import Batch
from engine.experiments.li.runs import EPISODES, greedy_route
from engine.experiments.reports.figures import Curve, chart, draw_curve, label, legend, new_figure
from engine.experiments.reports.palette import MARKERS, PURPLE, colour
from engine.experiments.reports.pictures import draw_maze
from engine.experiments.statistics import RunningMeans
from engine.experiments.summary import LearningCurves
from engine.simulation.loop import Episodes
from engine.simulation.run import Run
from engine.simulation.scenario import Scenario
from engine.worlds.generators.papers import paper_maze
from engine.worlds.maze import Maze

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SAMPLE = (25, 36, 159, 256, 377, 512, 666, 908)
SEEDS = 100
_EXPLORED = "#B7E4D3"


def sample_mazes() -> "Figure":
    """Fig. 4."""
    figure, panels = new_figure("Eight of the 975 mazes", 2, 4, (11, 6.6))
    for axes, number in zip(panels, SAMPLE, strict=True):
        maze = paper_maze(number)
        route = [maze.start, *maze.sure_dynamics.successor[maze.route.actions]]
        draw_maze(axes, maze, route, title=f"Maze {number}: {maze.optimum:g} steps")
    legend(figure, 5)
    return figure


def by_episode(
    title: str, y: str, scenario: Scenario, of: Callable[[Episodes], Floats]
) -> "Figure":
    """Figs. 5 to 8: one run of each agent, as in the paper, and the mean of many."""
    figure, (single, many) = new_figure(title, 1, 2, (11, 4.8), sharey=True)
    x = np.arange(1, EPISODES + 1)
    runs = [of(result.episodes) for result in Batch(scenario, seeds=SEEDS)]
    for lane, agent in enumerate(scenario.agents):
        rows = runs[lane * SEEDS : (lane + 1) * SEEDS]
        middle, low, high = RunningMeans(rows).intervals()
        draw_curve(single, Curve(agent, x, rows[0], lane), linewidth=1.5)
        draw_curve(many, Curve(agent, x, middle, lane, low, high))
    single.set_yscale("log")
    label(single, "Episode", y, f"One run (seed {scenario.seed})")
    label(many, "Episode", "", f"Mean of {SEEDS} seeds, with 95% interval")
    legend(figure)
    return figure


def by_maze(
    title: str, y: str, series: Mapping[str, tuple[int, Floats]], *, logarithmic: bool = False
) -> "Figure":
    """Figs. 9 to 13: a point for each maze, and their distribution. A series has its lane."""
    from matplotlib.ticker import MaxNLocator

    figure, (points, spread) = new_figure(title, 1, 2, (11, 4.8), sharey=True, width_ratios=(4, 1))
    every = np.concatenate([values for _, values in series.values()])
    low, high = np.nanmin(every), np.nanmax(every)
    whole = np.arange(low - 1, high + 2, 2)  # routes on a grid differ by even numbers
    bins = np.geomspace(low, high, 50) if logarithmic else whole
    for rank, (name, (lane, values)) in enumerate(series.items()):
        mazes, shade = np.arange(1, len(values) + 1), colour(lane)
        # Whole numbers would hide each other, so each series is set a little apart.
        shift = 0 if logarithmic else 0.012 * (high - low) * (len(series) - 1 - 2 * rank)
        shown = values + shift * (high - low < 30)
        points.plot(mazes, shown, MARKERS[lane], color=shade, ms=3.6, mew=0, alpha=0.8, label=name)
        counts, _ = np.histogram(values, bins)
        spread.stairs(counts, bins, orientation="horizontal", color=shade, fill=True, alpha=0.25)
        spread.stairs(counts, bins, orientation="horizontal", color=shade, linewidth=1.5)
    if logarithmic:
        points.set_yscale("log")
    else:
        points.yaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 10]))
    label(points, "Maze", y)
    label(spread, "Mazes")
    legend(figure, markerscale=2.2)
    return figure


def snapshots(scenario: Scenario, after: Sequence[int], columns: int = 4) -> "Figure":
    """Figs. 14 and 15: SFW's explored set and route after each of these episodes."""
    rows = -(-len(after) // columns)
    figure, panels = new_figure(scenario.title, rows, columns, (11, 11 / columns * rows + 1.4))
    run, pending = Run(scenario.world, seed=scenario.seed), list(scenario.changes)
    for axes, episode in zip(panels, after, strict=True):
        while pending and (pending[0].episode or 0) <= episode:
            run.play((pending[0].episode or 0) - 1 - run.finished)
            run.schedule([pending.pop(0)])  # not sooner, or the picture before would show it
        run.play(episode - run.finished)
        assert isinstance(run.world, Maze) and isinstance(run.agent, SFW)
        added = run.world.ground != scenario.world.ground
        shaded = {
            "explored (SE)": (_EXPLORED, run.agent.graph.is_member),
            "new wall": (PURPLE, added),
        }
        heading = f"After episode {episode}: {run.episodes['steps'][-1]:,} steps"
        draw_maze(axes, run.world, greedy_route(run), shaded, heading)
    legend(figure, 7)
    return figure


def learning_curves(scenario: Scenario, seeds: int = 1, title: str = "") -> "Figure":
    curves = LearningCurves()
    for result in Batch(scenario, seeds=seeds):
        curves.add(result)
    return chart([*curves.costs()], [*curves.optima()], curves.marks, title or scenario.title)
