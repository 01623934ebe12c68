"""CSV that is safe to open in a spreadsheet."""

import csv
import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from engine.disk import replacing

_FORMULA = re.compile(r"[\t\r]|\s*(?![-+]?\d+(\.\d+)?\Z)[-+=@]")


def as_text(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would take for a formula. -5 stays as it is."""
    return f"'{text}" if _FORMULA.match(text) else text


def write_table(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Write a whole CSV file, or none of it. Text stays text; None and NaN are empty."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_cell, header))
        writer.writerows(map(_cell, row) for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, str):
        return as_text(value)
    return None if isinstance(value, float) and math.isnan(value) else value
