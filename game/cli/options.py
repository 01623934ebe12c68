"""The options that several commands share."""

from typing import Annotated

import typer

Start = Annotated[
    str | None,
    typer.Option(metavar="STATE", help="Where to start: column,row in a maze, or a node's name."),
]
Targets = Annotated[
    list[str] | None, typer.Option("--target", metavar="STATE", help="A target; may be repeated.")
]
Moves = Annotated[int | None, typer.Option(metavar="4|8", help="Moves from each cell of a maze.")]
Slip = Annotated[
    float | None, typer.Option(metavar="P", help="The chance that a move goes astray.")
]
Discount = Annotated[
    float | None, typer.Option(metavar="D", help="The world's discount for each step, up to 1.")
]
Directed = Annotated[
    bool | None,
    typer.Option("--directed/--undirected", help="Whether a graph's edges are one-way."),
]
Agents = Annotated[
    list[str] | None,
    typer.Option("--agent", metavar="SPEC", help="NAME or NAME:key=value,...; may be repeated."),
]
Trust = Annotated[bool, typer.Option("--trust", help="Run the Python code that a WORLD names.")]
