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
Directed = Annotated[
    bool | None,
    typer.Option("--directed/--undirected", help="Whether a graph's edges are one-way."),
]
Agents = Annotated[
    list[str] | None,
    typer.Option("--agent", metavar="SPEC", help="NAME or NAME:key=value,...; may be repeated."),
]
Trust = Annotated[
    bool, typer.Option("--trust", help="Let a scenario run the .py agents that it names.")
]
