"""wanderlab export"""

from pathlib import Path
from typing import Annotated

import typer

from game.cli.bad_input import refusing_bad_input
from game.cli.options import Trust
from game.cli.world_flags import Flags, open_world, with_world_flags


@with_world_flags
def export(
    world: Annotated[
        str, typer.Argument(metavar="WORLD", help="A name, such as perfect:3, or a file.")
    ],
    out: Annotated[
        Path,
        typer.Option(metavar="FILE", help="Ending in .txt, .csv, .tsv, .graphml or .toml."),
    ],
    trust: Trust = False,
    *,
    flags: Flags,
) -> None:
    """Write a world to a file.

    A maze is text, a graph CSV or GraphML, and a table CSV. A .toml file holds any of them.
    """
    with refusing_bad_input():
        from engine import export_world
        from engine.doors.commands import located, solvable

        loaded = open_world(world, flags, trust)
        with located(world):
            solvable(loaded)
        export_world(loaded, out)
