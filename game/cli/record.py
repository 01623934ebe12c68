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
    out: Annotated[Path, typer.Option(metavar="FILE.png|FILE.gif", help="Where to write.")],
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
    size: Annotated[str, typer.Option(metavar="WxH", help="In pixels.")] = "1280x720",
    theme: Literal["light", "dark"] = "light",
    trust: Trust = False,
    *,
    flags: Flags,
) -> None:
    """Write a picture or an animation of a race, with no display."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    from engine import InputError, load
    from engine.doors.commands import located, solvable
    from engine.doors.window import MAX_LANES, Race, agent_file
    from game.window import recording

    with refusing_bad_input(), progress_bar("Recording") as progress:
        match = re.fullmatch(r"(\d{1,5})[x×](\d{1,5})", size.strip().casefold())
        pixels = (int(match[1]), int(match[2])) if match else (0, 0)
        if not all(
            low <= side <= high for low, side, high in zip(_SMALLEST, pixels, _LARGEST, strict=True)
        ):
            limits = "from {}x{} to {}x{}".format(*_SMALLEST, *_LARGEST)
            raise InputError(f"--size {size}: write a size {limits}")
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
        for share in recording.record(scenario, clock, out, pixels, theme):
            progress(share, "Recording")
