"""Cutting the text of a maze into rows and cells, however they are separated."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from engine.errors import InputError
from engine.formats.reading import skipped
from engine.worlds.maze import check_size

Line = tuple[int, str]  # its number, and its text
Row = tuple[int, Sequence[str]]  # the number of its line, and its cells

_SAMPLE = 100  # lines that show how all are written
_SIZES = re.compile(r"\s*([1-9]\d{0,3}|0)(?:[\s,;x×]+(\d{1,4}))?[\s,;]*")
_QUOTED = re.compile(r"""\s*(["'])((?:(?!\1).)+?)(?:\\n)?\1[\s,;+]*""")
_NUMBER = re.compile(r"[-+]?\d+(\.\d*)?(e[-+]?\d+)?", re.I)
_SPACED = re.compile(r"(?:-?\d++(?:\.\d++)?|\S)(?: (?:-?\d++(?:\.\d++)?|\S))++")
_STATEMENT = re.compile(r"\s*([A-Za-z_][\w, ]{0,40}=[^=]|[A-Za-z]{3,}[\s:]+\d+[\s,;]*$)")
_BARRED = re.compile(r"\s*(\| )?[^\s|]++( \| [^\s|]++)++( \|)?\s*")
_ODD_BLANK = re.compile(r"[^\S \t\n]")
_FILLING = " \t,;"  # all that an empty row may hold
_SYNONYMS = {"true": "1", "false": "0", "": " "}


class Written(NamedTuple):
    rows: list[Row]  # the cells of a row with no separator are a string
    sizes: list[Line]  # lines of one or two numbers above the rows
    notes: tuple[str, ...]


def written_rows(text: str) -> Written:
    """The rows, which may yet differ in length, less the titles and sizes around them."""
    text = _ODD_BLANK.sub(" ", text).replace("\ufe0f", "")  # which follows many an emoji
    lines = [*enumerate(text.split("\n"), 1)]
    full = [each for each in lines if each[1].strip(_FILLING)]
    if not full:
        raise InputError("the maze is empty")
    is_words = _test_for_words([line for _, line in full[:_SAMPLE]])
    first, last = 0, len(full) - 1
    while first < last and is_words(full[last][1]):
        last -= 1
    sizes: list[Line] = []
    usual = full[(first + last + 1) // 2][1]
    while first < last:
        if len(sizes) < 4 and _is_sizes(full[first][1], usual, full[last][1]):
            sizes.append(full[first])
        elif not is_words(full[first][1]):
            break
        first += 1
    while sizes and first < last and _is_sizes(full[last][1], full[first][1], usual):
        last -= 1  # such as a start, which is asked for
    low = full[first - 1][0] if first else 0
    high = full[last + 1][0] if last + 1 < len(full) else lines[-1][0] + 1
    rows = _cut([each for each in lines if low < each[0] < high and each[1]])
    rows, headings = _without_headings(rows)
    left_out = skipped(number for number, _ in full[:first] + full[last + 1 :])
    return Written(rows, sizes, (*left_out, *headings))


def symbol_of(cell: str) -> str:
    """One spelling for 1, 1.0, '1' and True."""
    cell = cell.strip()
    if len(cell) > 1 and cell[0] == cell[-1] in "'\"":
        cell = cell[1:-1].strip()
    if _NUMBER.fullmatch(cell):
        return f"{float(cell) + 0.0:.15g}"
    return _SYNONYMS.get(cell.casefold(), cell)


def is_number(symbol: str) -> bool:
    return _NUMBER.fullmatch(symbol) is not None


def _test_for_words(sample: list[str]) -> Callable[[str], bool]:
    """Words have several letters that the rows lack, which marks such as A and B do not."""
    middle = sample[len(sample) // 2]
    alike = [line for line in sample if len(line) == len(middle)]  # titles may outnumber few rows
    common = _common_marks(sample) | _common_marks(alike if len(alike) > 2 else [])

    def is_words(line: str) -> bool:
        marks = re.sub(r"[\s,;]", "", line[:400])
        letters = {*"".join(re.findall(r"[^\W\d_]{3,}", line[:400]))} - common - {*"SGHFsghf"}
        usual = sum(mark in common for mark in marks)
        is_as_long = len(line) == len(middle) or _count_cells(line) == _count_cells(middle) > 2
        fits = 2 * usual >= len(marks) or (usual > 1 and is_as_long)
        return (len(letters) > 2 and not fits) or bool(_STATEMENT.match(line))

    return is_words


def _common_marks(lines: list[str]) -> set[str]:
    uses = Counter(mark for line in lines for mark in set(line))
    return {mark for mark, count in uses.items() if 2 * count > len(lines)} - {*_FILLING}


def _count_cells(line: str) -> int:
    return len(re.findall(r"[^,;\t]+" if re.search("[,;\t]", line) else r"\S+", line))


def _is_sizes(line: str, *rows: str) -> bool:
    """Whether it is one or two numbers, and unlike some row in that."""

    def shape(text: str) -> int | None:
        match = _SIZES.fullmatch(text)
        if match and match[2]:
            return 0
        return len(text.strip()) if len(text.split()) == 1 and "," not in text else None

    return bool(_SIZES.fullmatch(line)) and all(shape(row) != shape(line) for row in rows)


def _cut(lines: list[Line]) -> list[Row]:
    full = [(number, line) for number, line in lines if line.strip(_FILLING)]
    if all(_QUOTED.fullmatch(line) for _, line in full[:_SAMPLE]):
        full = lines = [(n, m[2] if (m := _QUOTED.fullmatch(line)) else line) for n, line in full]
        if not all(_SPACED.fullmatch(line) and line.strip(_FILLING) for _, line in full):
            return [*full]
    sample = [line for _, line in full[:_SAMPLE]]
    if all(_BARRED.fullmatch(line) for line in sample):
        return [(number, line.strip(" |").split(" | ")) for number, line in full]
    for separator in ",;\t":
        if 2 * sum(separator in line.strip(_FILLING) for line in sample) > len(sample) or (
            all(line.count(separator) == sample[0].count(separator) > 1 for line in sample)
        ):
            return _separated(lines, separator)
    full = [(number, line.rstrip(_FILLING)) for number, line in full]
    words = [line.split() for _, line in full[:_SAMPLE]]
    check_size(min(map(len, words)) or 1, len(full))
    if 2 * sum(len(each) == len(words[0]) > 1 for each in words) > len(words):
        symbols = [symbol_of(word) for each in words for word in each[:_SAMPLE]]
        is_aligned = "0" in symbols and 2 * sum(map(is_number, symbols)) > len(symbols)
        if is_aligned or all(_SPACED.fullmatch(line.strip()) for _, line in full[:_SAMPLE]):
            return [(number, line.split()) for number, line in full]
    return _drawn(full, lines)


def _separated(lines: list[Line], separator: str) -> list[Row]:
    """Empty rows and columns are left out, unless an empty cell is how this maze writes floor."""
    full = [line for _, line in lines if line.strip(_FILLING)]
    check_size(full[0].strip(_FILLING).count(separator) + 1, len(full))
    try:
        rows = [
            (number, next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
            if '"' in line
            else (number, line.split(separator))
            for number, line in lines
            if separator in line or line.strip()
        ]
    except csv.Error:
        raise InputError("a cell is too long for a maze") from None
    spans = [(number, row, _filled(row)) for number, row in rows]
    if not any(span for _, _, span in spans):
        raise InputError("the maze is empty")
    left = min(span.start for _, _, span in spans if span)
    right = max(span.stop for _, _, span in spans if span)
    if all(all(map(str.strip, row[left:right])) for _, row, span in spans if span):
        return [(number, row[left:right]) for number, row, span in spans if span]
    return [*rows]


def _filled(row: list[str]) -> range:
    first = next((at for at, cell in enumerate(row) if cell.strip()), 0)
    end = next((at for at in range(len(row), 0, -1) if row[at - 1].strip()), 0)
    return range(first, end)


def _drawn(full: list[Line], lines: list[Line]) -> list[Row]:
    """A character to a cell. Where floor is blank, editors will have trimmed the rows' ends."""
    bare = [(number, line.strip()) for number, line in full]
    inside = "".join(line for _, line in bare)
    indent = min(len(line) - len(line.lstrip()) for _, line in full)
    width = max(len(line) for _, line in full)
    is_spaced = width - indent > 6 and not any(line[indent + 1 :: 2].strip() for _, line in full)
    is_even = len({len(line) for _, line in bare}) == 1
    is_walled = len({line[0] + line[-1] for _, line in bare}) == 1
    has_other_floor = inside.count(".") > inside.count(" ") or (
        " " not in inside and len({*inside.upper()} - {*"SG"}) > 1
    )
    if not is_spaced and (has_other_floor or (is_even and (" " not in inside or is_walled))):
        return [*bare]
    check_size((width - indent) // (1 + is_spaced), len(full))
    blank = [each for each in lines if not each[1].strip(" ") and len(each[1]) >= width]
    inner = sorted(full + [each for each in blank if full[0][0] < each[0] < full[-1][0]])
    padding = 0 if has_other_floor else width
    return [(n, line[:width].ljust(padding)[indent :: 1 + is_spaced]) for n, line in inner]


def _without_headings(rows: list[Row]) -> tuple[list[Row], tuple[str, ...]]:
    """Less the numbers that pandas and spreadsheets put over the columns and before the rows."""
    if len(rows) < 2 or isinstance(top := rows[0][1], str) or len(top) < 4:
        return rows, ()
    is_indexed = not top[0].strip() and _counts([row[0] for _, row in rows[1:]])
    if not _counts(top[is_indexed:]):
        return rows, ()
    note = f"took line {rows[0][0]}{' and the first column' * is_indexed} for headings"
    return [(number, row[is_indexed:]) for number, row in rows[1:]], (note,)


def _counts(cells: Sequence[str]) -> bool:
    first = int(cells[0].strip() == "1")
    return all(cell.strip() == str(at) for at, cell in enumerate(cells, first))
