"""wanderlab run"""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from game.cli.bad_input import check_outputs, refusing_bad_input, warn
from game.cli.options import Agents, Trust
from game.cli.progress import progress_bar
from game.cli.run_summary import Group, print_summary
from game.cli.world_flags import Flags, say_how_read, with_world_flags

if TYPE_CHECKING:
    from engine import Batch
    from engine.doors.commands import LearningCurves, Progress, Result


def _number(metavar: str, help: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(metavar=metavar, help=help)
    return option


@with_world_flags
def run(
    worlds: Annotated[
        list[str],
        typer.Argument(metavar="WORLD", help="maze:25, maze:1-975, graph, a scenario, or a file."),
    ],
    agents: Agents = None,
    episodes: Annotated[int | None, _number("N", "Episodes in each run; usually 100.")] = None,
    seed: Annotated[int | None, _number("S", "The first seed; usually 0.")] = None,
    seeds: Annotated[int, _number("K", "Run the seeds S to S+K-1.")] = 1,
    max_steps: Annotated[
        int | None, _number("N", "Steps before an episode times out; usually 100,000.")
    ] = None,
    jobs: Annotated[int, _number("N", "Threads. The results are the same.")] = 1,
    csv: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write a row for each episode; - is standard output."),
    ] = None,
    plot: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Draw each episode's cost or return, as PNG, SVG or PDF."
        ),
    ] = None,
    trust: Trust = False,
    *,
    flags: Flags,
) -> None:
    """Run agents without a window, and print a summary.

    Each agent runs in each world with each seed. Flags override a scenario's values.
    """
    with refusing_bad_input():
        from engine import Batch
        from engine.doors.commands import Choices, format_of

        choices = Choices(**flags)
        batch = Batch(
            (), agents or (), episodes, seed, seeds, max_steps, choices, jobs, trust=trust
        )
        groups = [_open(world, batch) for world in worlds]
        piped, curves = csv == Path("-"), _curves(groups) if plot else []
        caveats: dict[str, None] = {}
        check_outputs(None if piped else csv, plot)
        if plot:
            format_of(plot)
        sources = [group.typed if group.worlds > 1 else group.scenario for group in groups]
        bar = progress_bar("starting", shown=not (piped and sys.stdout.isatty()))
        pieces = replace(batch, worlds=sources).pieces()
        with _csv_writer(csv) as write, bar as progress, closing(pieces):
            for piece in _counted(pieces, groups, seeds, progress):
                write(piece)
                for each in curves:
                    each.add(piece)
                if piece.caveat:
                    caveats[piece.caveat] = None
        warn(caveats)
        if plot:
            _plot(plot, curves, groups, seeds)
        print_summary(groups, seeds, err=piped)


def _open(typed: str, batch: "Batch") -> Group:
    from engine.doors.commands import Totals, located, replays_alike, solvable, world_range

    ranged = world_range(typed)
    name = str(ranged[0]) if ranged else typed
    scenario = replace(say_how_read(batch.scenario(name)), name=name)
    with located(typed):
        solvable(scenario.world)
    as_saved = not batch.agents and (batch.seed, batch.max_steps) == (None, None)
    if scenario.reached and as_saved and not replays_alike(scenario):
        warn([f"{typed}: its episodes now differ from those that it had when it was saved"])
    return Group(typed, len(ranged) or 1, scenario, [Totals() for _ in scenario.agents])


@contextmanager
def _csv_writer(path: Path | None) -> "Iterator[Callable[[Result], object]]":
    from engine.doors.commands import HEADER, episode_rows, replacing

    if path is None:
        yield lambda piece: None
        return
    with ExitStack() as stack:
        file: BinaryIO = sys.stdout.buffer
        if path != Path("-"):
            file = stack.enter_context(stack.enter_context(replacing(path)).open("wb"))
        file.write(HEADER)
        yield lambda piece: file.write(episode_rows(*piece[:4]))
        file.flush()


def _counted(
    pieces: "Iterator[Result]", groups: list[Group], seeds: int, progress: "Progress"
) -> "Iterator[Result]":
    """The pieces, once they are added to the totals of their groups."""
    runs = [(group, group.worlds * len(group.totals) * seeds) for group in groups]
    whole = sum(count * (group.scenario.episodes or 0) for group, count in runs)
    owners = (group for group, count in runs for _ in range(count))
    group, done = next(owners), 0
    for piece in pieces:
        group.totals[piece.lane].add(piece)
        done += len(piece.episodes)
        progress(done / whole, piece.world)
        yield piece
        if piece.last:
            group = next(owners, group)


def _curves(groups: list[Group]) -> "list[LearningCurves]":
    """Of cost; or, with chance or rewards, of return and of regret."""
    from engine.doors.commands import LearningCurves, stays_sure

    named = groups[0].scenario.agents
    independent = len(groups) == 1 and len(set(named)) == len(named)
    is_sure = all(stays_sure(group.scenario) for group in groups)
    measures = ["cost"] if is_sure else ["return", "regret"]
    return [LearningCurves(independent=independent, measure=each) for each in measures]


def _plot(path: Path, curves: "list[LearningCurves]", groups: list[Group], seeds: int) -> None:
    from engine.doors.commands import returns_add_up, save_chart

    first, *regrets = ([*each.costs()] for each in curves)
    has_optimum = all(returns_add_up(group.scenario) for group in groups)
    optima = [*curves[0].optima()] if has_optimum else []
    title = _chart_title(groups, seeds, any(curve.has_band for curve in first))
    save_chart(
        path, first, optima, curves[0].marks, title, "Return" if regrets else "Cost", *regrets
    )


def _chart_title(groups: list[Group], seeds: int, has_band: bool) -> str:
    first, worlds = groups[0], sum(group.worlds for group in groups)
    name = first.typed if len(groups) == 1 else f"{worlds:,} worlds"
    title = (worlds == 1 and first.scenario.title) or name
    runs = worlds * seeds
    return title + f": mean of {runs:,} runs" * (runs > 1) + ", with 95% interval" * has_band
