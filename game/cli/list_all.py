"""wanderlab list"""

import typer

from game.cli.bad_input import refusing_bad_input
from game.cli.tables import print_table


def list_all() -> None:
    """List the agents, their parameters, worlds, lessons and levels."""
    with refusing_bad_input():
        _list_agents()
        _list_worlds()
        _list_lessons()
        _list_levels()


def _list_agents() -> None:
    from engine import AGENTS

    typer.secho("Agents: --agent NAME or --agent NAME:key=value,key=value", bold=True)
    for name, kind in AGENTS.items():
        typer.echo(f"\n{typer.style(name, bold=True)}: {kind.summary}")
        typer.echo(f"  Told at birth: {kind.told.describe()}.")
        rows = []
        for key, declared in kind.parameters().items():
            default = str(declared.default).removesuffix(".0")
            condition = " (if {}={})".format(*declared.only_if) if declared.only_if else ""
            rows.append((f"  {key}={default}", declared.range, declared.help + condition))
        if rows:
            print_table((), rows, words=3)


def _list_worlds() -> None:
    from engine.doors.commands import FAMILIES, bundled_scenarios, parse_toml

    rows = [
        (f"  {name}", "x".join(map(str, family.size)), family.summary)
        for name, family in FAMILIES.items()
    ]
    rows.append(("  graph", "14", "The graph of Achbany et al.; it takes no number or size"))
    rows.append(("  gym:ID", "", "A Gymnasium environment with a table P, such as gym:Taxi-v4"))
    title = "\nWorlds: NAME, or a number, a range or a size: maze:25, maze:1-975, maze:3@64x48"
    print_table((), rows, words=3, title=title)
    scenarios = [
        (f"  {name}", parse_toml(file.read_text("utf-8")).get("title", ""))
        for name, file in bundled_scenarios().items()
    ]
    print_table((), scenarios, words=2, title="\nScenarios: use one as a WORLD")


def _list_lessons() -> None:
    from engine.doors.window import bundled_lessons

    rows = [(f"  {name}", lesson.title) for name, lesson in bundled_lessons().items()]
    print_table((), rows, words=2, title="\nLessons: wanderlab NAME")


def _list_levels() -> None:
    from engine.doors.play import campaign

    rows = [(f"  level:{n}", level.kind, level.title) for n, level in enumerate(campaign(), 1)]
    print_table((), rows, words=3, title="\nLevels: wanderlab level:N, or wanderlab daily")
