"""wanderlab export"""

from pathlib import Path
from typing import Annotated

import typer

from game.cli.bad_input import refusing_bad_input
from game.cli.options import Directed, Discount, Moves, Slip, Start, Targets, Trust


def export(
    world: Annotated[
        str, typer.Argument(metavar="WORLD", help="A name, such as perfect:3, or a file.")
    ],
    out: Annotated[
        Path,
        typer.Option(metavar="FILE", help="Ending in .txt, .csv, .tsv, .graphml or .toml."),
    ],
    start: Start = None,
    targets: Targets = None,
    moves: Moves = None,
    slip: Slip = None,
    discount: Discount = None,
    directed: Directed = None,
    trust: Trust = False,
) -> None:
    """Write a world to a file.

    A maze is text, a graph CSV or GraphML, and a table CSV. A .toml file holds any of them.
    """
    with refusing_bad_input():
        from engine import export_world, load_world
        from engine.doors.commands import located, solvable

        loaded = load_world(
            world,
            start=start,
            targets=targets,
            moves=moves,
            directed=directed,
            slip=slip,
            discount=discount,
            trust=trust,
        )
        with located(world):
            solvable(loaded)
        export_world(loaded, out)
