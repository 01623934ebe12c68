"""wanderlab reproduce"""

import importlib
import textwrap
from pathlib import Path
from typing import Annotated

import typer

from game.cli.options import refusing_bad_input
from game.cli.progress import progress_bar
from game.cli.tables import print_table

PAPERS = ("achbany", "li")  # each a folder of engine.experiments


def reproduce(
    paper: Annotated[str, typer.Argument(metavar="achbany|li", help="The paper's first author.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")],
) -> None:
    """Rerun a paper's experiments, and judge its claims.

    Writes CSV, figures and report.html.
    """
    with refusing_bad_input():
        from engine.errors import unknown
        from engine.experiments.reports.report import made_folder

        if paper.casefold() not in PAPERS:
            raise unknown("paper", paper, PAPERS)
        made_folder(out)
        with progress_bar("starting") as progress:
            experiments = importlib.import_module(
                f"engine.experiments.{paper.casefold()}.reproduce"
            )
            report = experiments.reproduce(progress)
            page = report.write(out)
        rows = [(claim.verdict, claim.statement) for claim in report.claims]
        print_table((), rows, words=2, title=report.title)
        typer.echo(f"\n{textwrap.fill(report.summary, 100)}")
        typer.echo(f"\nThe report is {page}")
