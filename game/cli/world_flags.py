"""The flags of every command that takes a WORLD, and the line that says how it was read."""

import functools
import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from engine import Scenario, World

Flags = dict[str, Any]  # those that were given, as keywords of `load`


def _flag(kind: Any, metavar: str | None, help: str, *names: str) -> Any:
    return Annotated[kind | None, typer.Option(*names, metavar=metavar, help=help)]


_FLAGS = {
    "start": _flag(str, "STATE", "Where to start: column,row in a maze, or a node's name."),
    "targets": _flag(list[str], "STATE", "A target; may be repeated.", "--target"),
    "moves": _flag(int, "4|8", "Moves from each cell of a maze."),
    "slip": _flag(float, "P", "The chance that a move goes astray."),
    "discount": _flag(float, "D", "The world's discount for each step, up to 1."),
    "directed": _flag(
        bool, None, "Whether a graph's edges are one-way.", "--directed/--undirected"
    ),
    "format": _flag(str, "NAME", "How to read the file, such as grid, edges or matrix."),
    "cost": _flag(str, "NAME", "The column or attribute with the costs of edges, or none."),
    "legend": _flag(list[str], "SYMBOL=MEANING", "What a maze's symbols mean: X=wall,o=floor."),
}


def with_world_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Put them in place of the command's parameter `flags`, less any that it has itself."""
    own = inspect.signature(command).parameters
    shared = [name for name in _FLAGS if name not in own]

    @functools.wraps(command)
    def gathering(**given: Any) -> None:
        flags = {name: value for name in shared if (value := given.pop(name)) is not None}
        command(**given, flags=flags)

    keyword = inspect.Parameter.KEYWORD_ONLY
    added = [inspect.Parameter(n, keyword, default=None, annotation=_FLAGS[n]) for n in shared]
    parameters = [*(each for each in own.values() if each.name != "flags"), *added]
    gathering.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    gathering.__annotations__ = {each.name: each.annotation for each in parameters}
    return gathering


def say_how_read(scenario: "Scenario") -> "Scenario":
    if scenario.read_as:
        typer.echo(f"wanderlab: {scenario.read_as}", err=True)
    return scenario


def open_world(world: str, flags: Flags, trust: bool) -> "World":
    from engine.doors.commands import Choices, open_world

    return say_how_read(open_world(world, Choices(**flags), trust=trust)).world
