"""The options that several commands share."""

from typing import Annotated

import typer

Agents = Annotated[
    list[str] | None,
    typer.Option("--agent", metavar="SPEC", help="NAME or NAME:key=value,...; may be repeated."),
]
Trust = Annotated[bool, typer.Option("--trust", help="Run the Python code that a WORLD names.")]
