"""wanderlab reproduce"""

import textwrap
from pathlib import Path
from typing import Annotated

import typer

from game.cli.bad_input import refusing_bad_input
from game.cli.progress import progress_bar
from game.cli.tables import print_table

PAPERS = ("achbany", "li")


def reproduce(
    paper: Annotated[str, typer.Argument(metavar="achbany|li", help="The paper's first author.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")],
) -> None:
    """Rerun a paper's experiments, and judge its claims.

    Writes CSV, figures and report.html.
    """
    with refusing_bad_input():
        from engine.doors.studies import made_folder, reproduce_achbany, reproduce_li, unknown

        if paper.casefold() not in PAPERS:
            raise unknown("paper", paper, PAPERS)
        made_folder(out)
        with progress_bar("starting") as progress:
            is_li = paper.casefold() == "li"
            report = reproduce_li(progress) if is_li else reproduce_achbany(progress)
            page = report.write(out)
        rows = [(claim.verdict, claim.statement) for claim in report.claims]
        print_table((), rows, words=2, title=report.title)
        typer.echo(f"\n{textwrap.fill(report.summary, 100)}")
        typer.echo(f"\nThe report is {page}")
