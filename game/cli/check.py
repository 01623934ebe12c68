"""wanderlab check"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from game.cli.bad_input import check_outputs, refusing_bad_input
from game.cli.tables import print_table

if TYPE_CHECKING:
    from engine.doors.play import Level


class Row(NamedTuple):
    attempt: str
    level: str = ""
    deal: int | None = None
    score: float | None = None
    stars: int | None = None
    refused: str = ""


def check(
    what: Annotated[
        list[str],
        typer.Argument(
            metavar="WHAT...",
            help="level:3, lesson:4, levels for all, or a file or a folder of attempts.",
        ),
    ],
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the attempts' scores here.")
    ] = None,
    mark: Annotated[
        bool,
        typer.Option("--mark", help="First find each level's marks, and write them into its file."),
    ] = False,
) -> None:
    """Check levels and lessons, or replay attempts for their true scores.

    It exits with 0 only if all hold.
    """
    with refusing_bad_input():
        from engine import check_lesson
        from engine.doors.play import check_level, is_level, load_level, names_a_level
        from engine.doors.window import is_lesson

        names = [*dict.fromkeys(_spelled_out(what))]
        check_outputs(csv)
        # What a class hands in is never taken for a level: the teacher names those.
        asked = [name for name in names if isinstance(name, str)]
        levels = {name: load_level(name) for name in asked if is_level(name)}
        lessons = [name for name in asked if name not in levels and is_lesson(name)]
        attempts = [Path(name) for name in names if name not in (*levels, *lessons)]
        _refuse_missing(attempts)
        all_hold = True
        for name in *levels, *lessons:
            if mark and name in levels:
                levels[name] = _marked(levels[name])
            faults = check_level(levels[name]) if name in levels else check_lesson(name)
            all_hold = all_hold and not faults
            typer.echo("\n".join(f"{name}: {fault}" for fault in faults or ["it holds"]))
        own = [level for name, level in levels.items() if not names_a_level(name)]
        rows = [_replayed(path, own) for path in attempts]
        _report(rows, csv)
    if not all_hold or any(row.refused for row in rows):
        raise typer.Exit(1)


def _spelled_out(what: Sequence[str]) -> Iterator[str | Path]:
    """A folder stands for the TOML files in it, which are given as paths."""
    from engine import InputError
    from engine.doors.play import is_level, level_files

    for name in what:
        if Path(name).is_dir():
            files = (path for path in Path(name).rglob("[!.]*") if path.suffix.lower() == ".toml")
            if not (found := sorted(path for path in files if not is_level(path))):
                raise InputError(f"{name}: this folder holds no attempts")
            yield from found
        else:
            yield from level_files() if name.strip().casefold() == "levels" else [name]


def _refuse_missing(paths: Sequence[Path]) -> None:
    from engine import InputError

    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: there is no such file, level or lesson")


def _marked(level: "Level") -> "Level":
    from engine import InputError
    from engine.doors.commands import located
    from engine.doors.play import level_files, rewrite_marks

    with located(level.name):
        if level.name.startswith("daily:"):
            raise InputError("a daily level has no file, and finds its own marks")
        return rewrite_marks(level, level_files().get(level.name) or Path(level.name))


def _replayed(path: Path, levels: Sequence["Level"]) -> Row:
    from engine import InputError
    from engine.doors.play import judged, load_attempt

    row = Row(str(path))
    try:
        attempt = load_attempt(path, levels)
        row = Row(str(path), attempt.level.name, attempt.deal + 1)
        score, stars = judged(attempt)
    except InputError as error:
        return row._replace(refused=str(error))
    return row._replace(score=round(score, 4) if abs(score) < float("inf") else None, stars=stars)


def _report(rows: Sequence[Row], csv: Path | None) -> None:
    from engine.doors.play import write_table

    def shown(cell: object) -> str:
        text = "–" if cell is None else f"{cell:g}" if isinstance(cell, float) else str(cell)
        return "".join(filter(str.isprintable, text))

    if rows:
        lines = ([*map(shown, row[:-1])] for row in rows)
        print_table(Row._fields[:-1], lines, words=2)
    for row in rows:
        if row.refused:
            typer.echo(f"{shown(row.attempt)}: refused: {shown(row.refused)}", err=True)
    if csv:
        write_table(csv, Row._fields, rows)
