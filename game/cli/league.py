"""wanderlab league"""

import os
import re
import textwrap
from pathlib import Path
from typing import Annotated

import typer

from game.cli.bad_input import refusing_bad_input
from game.cli.progress import progress_bar
from game.cli.tables import print_table


def league(
    agents: Annotated[
        list[str] | None,
        typer.Option(
            "--agent", metavar="SPEC", help="An agent, or a folder of .py files; may be repeated."
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write CSV, a figure and report.html here.")
    ] = None,
    families: Annotated[
        list[str] | None,
        typer.Option(
            "--family",
            metavar="NAME",
            help="sure (still, contest, blocked, shortcut, moved, drop, drift), chance (slippery, "
            "ice, delays), classic (river-swim, six-arms) or deep-sea; may be repeated.",
        ),
    ] = None,
    worlds: Annotated[int, typer.Option(metavar="N", help="Worlds of each family.")] = 20,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", help="Runs at a time; else one for each core.")
    ] = None,
    time_limit: Annotated[
        float, typer.Option(metavar="SECONDS", help="For each run of an agent in a .py file.")
    ] = 60,
) -> None:
    """Rank agents on still and changing worlds, with chance and without.

    Without --agent, the built-in learners play.
    """
    with refusing_bad_input():
        from engine.doors.studies import LEAGUE_FAMILIES, league_report, made_folder, play_league

        if out:
            made_folder(out)
        with progress_bar("starting") as progress:
            result = play_league(
                agents or (),
                families=families or (),
                worlds=worlds,
                jobs=min(os.cpu_count() or 1, 16) if jobs is None else jobs,
                time_limit=time_limit,
                progress=progress,
            )
        for family in result.families:
            if rows := league_report.table(result, family):
                header = league_report.header(family)
                header = tuple(re.sub("(ends|per) ", "\\1\n", each) for each in header)
                print_table(header, rows, words=2, title=LEAGUE_FAMILIES[family].title)
                typer.echo()
        if result.scores:
            for note in league_report.KEY, *league_report.notes(result):
                typer.echo(textwrap.fill(note, 100))
        for path, reason in result.left_out.items():
            typer.echo(f"wanderlab: {path} was not played: {reason}", err=True)
        for agent, fault in result.faults.items():
            typer.echo(f"wanderlab: {agent} failed in {fault}", err=True)
        if out:
            typer.echo(f"\nThe report is {league_report.report(result).write(out)}")
        if not result.scores:
            raise typer.Exit(2)
