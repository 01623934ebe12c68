"""The rows of a CSV, TSV or space-separated table, whatever it holds."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import compress, islice

from engine.errors import InputError
from engine.formats.safe_csv import as_text

Row = tuple[int, list[str]]  # the number of its line, and its cells

SAMPLE_ROWS = 100
_MAX_COLUMNS = 10_000
_TOO_WIDE = f"the table is past the limit of {_MAX_COLUMNS:,} columns"
_SEPARATORS = "\t;|,"  # a later one may stand in the cells of an earlier one, as in 1,5
_COMMENT = re.compile(r"[#%](\s|$)|//")


class Table:
    """`head` holds the first rows, trimmed. Empty rows and comments are left out."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.separator = _separator(text[:200_000])
        if text[:1_000_000].partition("\n")[0].count(self.separator) > 10 * _MAX_COLUMNS:
            raise InputError(_TOO_WIDE)
        self.head = [(line, trimmed(row)) for line, row in islice(self.rows(), SAMPLE_ROWS)]
        if not self.head:
            raise InputError("it holds no maze and no edges")
        if max(len(row) for _, row in self.head) > _MAX_COLUMNS:
            raise InputError(_TOO_WIDE)

    def rows(self, first_line: int = 1) -> Iterator[Row]:
        return _rows(self.text, self.separator, first_line)


def trimmed(row: list[str]) -> list[str]:
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def escaped(name: str) -> str:
    """A name that no spreadsheet runs as a formula, and that `unescaped` turns back."""
    return f"'{name}" if _needs_escape(name) else name


def unescaped(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _needs_escape(cell) else cell


def _needs_escape(name: str) -> bool:
    bare = name.lstrip("'")
    return as_text(bare) != bare or bare.startswith(("#", "%", "//"))


def _rows(text: str, separator: str, first_line: int) -> Iterator[Row]:
    if separator == " ":
        text = re.sub(r"^[ \t]*[#%].*| #.*", "", text, flags=re.M).replace("\t", " ")
    reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if line >= first_line and row and (row[0][:1].isalnum() or _has_content(row)):
                yield line, row
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(f"line {line}: a cell is too long; is a quote left open?") from None


def _has_content(row: list[str]) -> bool:
    comment = _COMMENT.match(row[0]) or (len(row) == 1 and row[0].startswith(("#", "```")))
    if all(re.fullmatch(r"\s*(:?---+:?\s*)?", cell) for cell in row):  # empty, or a rule
        return False
    return not comment


def _lines(text: str) -> Iterator[str]:
    """A piece at a time, since a StringIO takes four bytes for each character."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + 65_536) + 1 or len(text)
        yield from io.StringIO(text[start:end])
        start = end


def _separator(sample: str) -> str:
    """The one that splits the most rows alike. Spaces count last, since names hold them too."""
    scores = {separator: _evenness(sample, separator) for separator in _SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    mixed_blanks = best == "\t" and scores[best] < _evenness(sample, " ") == 1
    return " " if mixed_blanks or not scores[best] else best


def _evenness(sample: str, separator: str) -> float:
    """1 if all rows split into equally many cells, and 0 if too few split at all."""
    try:
        rows = [row for _, row in islice(_rows(sample, separator, 1), SAMPLE_ROWS)]
    except InputError:
        return 0
    split = [sum(bool(cell.strip()) for cell in row) > 1 for row in rows]
    if not any(split) or 2 * sum(split) < len(rows) - split.index(True):
        return 0
    widths = Counter(
        len(trimmed(row) if separator == " " else row) for row in compress(rows, split)
    )
    return (sum(split) + max(widths.values())) / (2 * len(rows))
