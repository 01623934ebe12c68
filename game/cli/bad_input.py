"""How a command ends on bad input."""

import errno
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)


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


def warn(warnings: Iterable[str]) -> None:
    for warning in filter(None, dict.fromkeys(warnings)):
        typer.echo(f"wanderlab: warning: {warning}", err=True)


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
