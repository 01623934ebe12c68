"""The command line, one command to a file.

Commands import the engine when they run, not before, so that --help answers at once.
"""

import atexit
import gc
import io
import signal
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from game import __version__
from game.cli.check import check
from game.cli.export import export
from game.cli.league import league
from game.cli.list_all import list_all
from game.cli.record import record
from game.cli.reproduce import reproduce
from game.cli.run import run
from game.cli.solve import solve
from game.cli.window import window

COMMANDS: dict[str, Callable[..., None]] = {
    "window": window,
    "run": run,
    "solve": solve,
    "reproduce": reproduce,
    "league": league,
    "record": record,
    "export": export,
    "check": check,
    "list": list_all,
}


class _WindowByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        return super().parse_args(ctx, args if _is_command(args) else ["window", *args])


app = typer.Typer(
    cls=_WindowByDefault,
    help="A lab for exploration in reinforcement learning. With no command, it opens the window.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _name, _command in COMMANDS.items():
    app.command(_name)(_command)


@app.callback(invoke_without_command=True)
def _show_version(
    wanted: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if wanted:
        typer.echo(f"wanderlab {__version__}")
        raise typer.Exit


def _is_command(arguments: list[str]) -> bool:
    """A word with another after it is no WORLD, so it is meant as one too."""
    first, second = [*arguments, "", ""][:2]
    is_mistyped = first.isalpha() and second and not second.startswith("-")
    return bool(first in (*COMMANDS, "-h", "--help", "--version") or is_mistyped)


def _end_tidily(number: int, frame: object) -> None:
    """Unwind as for Ctrl-C, which removes drafts, and then die of the signal."""
    signal.signal(number, signal.SIG_DFL)
    atexit.register(signal.raise_signal, number)
    raise KeyboardInterrupt


def main(arguments: list[str] | None = None) -> None:
    """Given none, typer reads the arguments, and on Windows expands * and ~ as a shell would."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # on Windows a pipe's own encoding lacks a Ł
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    for each in signal.Signals:
        if each.name in ("SIGTERM", "SIGHUP") and signal.getsignal(each) == signal.SIG_DFL:
            signal.signal(each, _end_tidily)
    # Collecting numba's many objects takes a fifth of a short command, for no gain.
    gc.set_threshold(150_000)
    atexit.register(gc.freeze)
    app(arguments, prog_name="wanderlab")
