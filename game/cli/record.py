"""wanderlab record"""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from game.cli.bad_input import check_outputs, refusing_bad_input, warn
from game.cli.options import Agents, Trust
from game.cli.progress import progress_bar
from game.cli.world_flags import Flags, say_how_read, with_world_flags

_EPISODES = 30
_SMALLEST, _LARGEST = (400, 240), (3840, 2160)


@with_world_flags
def record(
    world: Annotated[str, typer.Argument(metavar="WORLD", help="A world, a scenario or a file.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .png, .gif, .svg or .pdf.")],
    agents: Agents = None,
    episodes: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            help=f"Until every agent has finished so many; {_EPISODES} unless the scenario says.",
        ),
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="S", min=0)] = None,
    only: Annotated[
        Literal["board", "chart"] | None,
        typer.Option(
            help="That alone, without the window. An SVG or a PDF is of the board unless you say."
        ),
    ] = None,
    show: Annotated[
        list[str] | None,
        typer.Option(
            metavar="OVERLAY", help="Such as 'Q values', in place of the usual ones. Repeat it."
        ),
    ] = None,
    chart: Annotated[
        str | None, typer.Option(metavar="MEASURE", help="What to plot, such as 'total regret'.")
    ] = None,
    smooth: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="The points of a running mean.")
    ] = None,
    size: Annotated[
        str | None, typer.Option(metavar="WxH", help="In pixels: 1280x720, or what suits a board.")
    ] = None,
    theme: Literal["light", "dark"] = "light",
    trust: Trust = False,
    *,
    flags: Flags,
) -> None:
    """Write a picture or an animation of a race, with no display."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    from engine import InputError, load
    from engine.doors.commands import located, solvable
    from engine.doors.insight import Views, chosen_overlays, snug_size
    from engine.doors.window import MAX_LANES, Gauge, Race, agent_file, figures
    from game.actions.figures import Paper
    from game.state.frame import Wanted
    from game.window import recording

    with refusing_bad_input(), progress_bar("Recording") as progress:
        only = only or ("board" if out.suffix.casefold() in (".svg", ".pdf") else None)
        if only:
            figures.format_of(out)
        least, most = ((side, side) for side in figures.SIDES) if only else (_SMALLEST, _LARGEST)
        pixels = None if size is None else _pixels(size, least, most)
        gauge = None if chart is None else Gauge.named(chart)
        scenario = say_how_read(load(world, **flags, trust=trust))
        with located(world):
            solvable(scenario.world)
        scenario = scenario.with_agents(agents) if agents else scenario
        scenario = scenario if seed is None else replace(scenario, seed=seed, reached=None)
        if len(scenario.agents) > MAX_LANES:
            raise InputError(f"a recording shows up to {MAX_LANES} agents")
        check_outputs(out)
        race = Race(scenario)
        warn(lane.run.agent.caveat() for lane in race.lanes)
        if scenario.reached and not episodes:
            clock = scenario.reached.step
        else:
            episodes = episodes or scenario.episodes or _EPISODES
            clock = race.clock_when(episodes)
        for flaw in filter(None, (lane.run.world.flaw for lane in race.lanes)):
            raise InputError(f"{world}: {flaw}")  # a timed change has made it so
        if any(map(agent_file, scenario.agents)):
            race.seek(clock + 1)
            for fault in filter(None, (lane.run.agent.fault for lane in race.lanes)):
                raise InputError(fault)
        scenario = replace(scenario, episodes=episodes, reached=None)
        offered = (each.name for lane in race.lanes for each in Views(lane.run).overlays())
        wanted = Wanted(chosen_overlays(show, offered), gauge=gauge, smoothing=smooth)
        usual = snug_size(scenario.world, len(race.lanes)) if only == "board" else recording.SIZE
        job = scenario, clock, Paper(out, pixels or usual, theme), wanted
        for share in recording.record_figure(*job, only) if only else recording.record(*job):
            progress(share, "Recording")


def _pixels(size: str, least: tuple[int, int], most: tuple[int, int]) -> tuple[int, int]:
    from engine import InputError

    match = re.fullmatch(r"(\d{1,5})[x×](\d{1,5})", size.strip().casefold())
    pixels = (int(match[1]), int(match[2])) if match else (0, 0)
    if not all(low <= side <= high for low, side, high in zip(least, pixels, most, strict=True)):
        raise InputError("--size {}: write a size from {}x{} to {}x{}".format(size, *least, *most))
    return pixels
