"""What the commands share: the options that describe a world, and how bad input ends."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)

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


def check_outputs(*paths: Path | None) -> None:
    """Call it once the inputs are read, and before the work."""
    from engine import InputError
    from engine.doors.commands import check_writable

    given = [path for path in paths if path is not None]
    for index, path in enumerate(given):
        if path == Path("-"):
            raise InputError("only run --csv can write to standard output; give a file's name")
        if path.resolve() in map(Path.resolve, given[:index]):
            raise InputError(f"{path}: two outputs have this name; choose another")
        check_writable(path)


@contextmanager
def refusing_bad_input() -> Iterator[None]:
    """End with one message and status 2 on bad input, and quietly when a pipe's reader leaves."""
    from engine import InputError
    from engine.doors.commands import sparing_files_in_use

    try:
        with sparing_files_in_use():
            yield
    except InputError as error:
        typer.echo(f"wanderlab: {error}", err=True)
        raise typer.Exit(2) from None
    except OSError as error:
        # Python would try standard output again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno in _CLOSED_PIPE and not error.filename:
            raise typer.Exit from None
        typer.echo(f"wanderlab: {error.filename or 'standard output'}: {error.strerror}", err=True)
        raise typer.Exit(2) from None
