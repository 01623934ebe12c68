"""wanderlab export"""

from pathlib import Path
from typing import Annotated

import typer

from game.cli.bad_input import refusing_bad_input
from game.cli.options import Directed, Moves, Start, Targets


def export(
    world: Annotated[
        str, typer.Argument(metavar="WORLD", help="A name, such as perfect:3, or a file.")
    ],
    out: Annotated[
        Path,
        typer.Option(metavar="FILE", help="A maze's .txt, or a graph's .csv, .tsv or .graphml."),
    ],
    start: Start = None,
    targets: Targets = None,
    moves: Moves = None,
    directed: Directed = None,
) -> None:
    """Write a maze as text, or a graph as CSV or GraphML."""
    with refusing_bad_input():
        from engine import export_world, load_world

        loaded = load_world(world, start=start, targets=targets, moves=moves, directed=directed)
        export_world(loaded, out)
