"""Compiling ahead of need, so that nothing is waited for twice."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numba

from engine import AGENTS, Change, Scenario, World, load, paper_graph
from engine.doors.insight import Views
from engine.doors.window import FAMILIES, Lab
from game.state.storage import home


def compile_in_background() -> "subprocess.Popen[bytes] | None":
    """Once for each install, have another process fill numba's disk cache."""
    with suppress(OSError):
        if _marker().read_text("utf-8") == _install():
            return None
    quiet = subprocess.DEVNULL
    command = [sys.executable, "-m", __name__]
    return subprocess.Popen(
        command, cwd=Path(__file__).parents[2], stdin=quiet, stdout=quiet, stderr=quiet
    )


def _exercise(agent: str, world: World) -> None:
    lab = Lab(Scenario(world, (agent,)))
    lab.aim(10_000)  # far enough for the chart's buckets to merge
    lab.change(Change(costs=(("1", "2", 2.0),)))
    for overlay in Views(lab.race.lanes[0].run).overlays():
        overlay.make()


def _marker() -> Path:
    return home() / "compiled.txt"


def _install() -> str:
    return f"{sys.version} {numba.__version__} {__file__} {Path(__file__).stat().st_mtime}"


def _compile_all() -> None:
    if hasattr(os, "nice"):
        os.nice(15)
    for agent in "entropy", *AGENTS:  # the graph is one click away
        _exercise(agent, paper_graph())
    for family in FAMILIES:
        load(family)
    for agent in AGENTS:  # each is compiled once more for worlds with chance
        _exercise(agent, paper_graph().edited(Change(slip=0.1)))
    home().mkdir(parents=True, exist_ok=True)
    _marker().write_text(_install(), "utf-8")


if __name__ == "__main__":
    _compile_all()
