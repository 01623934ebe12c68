"""A CSV file with a row for each transition.

A column headed `world` holds all else, in the words of a scenario: a `key = value` to a cell.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from operator import itemgetter
from typing import Any

import tomli

from engine.errors import InputError
from engine.formats.graphs.numerals import fraction, read_costs
from engine.formats.reading import Reading, counted, listed, shown, skipped
from engine.formats.scenario.file import toml_value
from engine.formats.scenario.world_table import WorldTable, build_world, describe_world
from engine.formats.table import Row, escaped, trimmed, unescaped
from engine.formats.table import Table as Sheet
from engine.formats.tables.columns import USUAL, Columns, by_header, chance_in
from engine.formats.tables.endings import Transition, with_ending_states
from engine.simulation.change import checked
from engine.worlds.table import Table, check_size
from engine.worlds.world import World

_ITEMS_IN_A_CELL = 50  # a longer list goes on in the next
_ANSWERS = dict.fromkeys(("true", "yes", "1", "1.0"), True)
_ANSWERS |= dict.fromkeys(("false", "no", "0", "0.0", ""), False)
_DISCOUNT = re.compile(r"\b(?:discount(?: factor)?|gamma|γ)[\s=:,;\"]+(\d*[.,/]?\d+%?)", re.I)


def read_transitions(sheet: Sheet, above: int, columns: Columns) -> Reading[World]:
    """It starts in the state of the first row, unless it says otherwise."""
    header = sheet.head[above - 1][1] if above else []
    if above == len(sheet.head):
        raise InputError(f"line {sheet.head[-1][0]}: there are no transitions under the header")
    first_line = sheet.head[above][0]
    check_size(sheet.text.count("\n") + 1 - first_line)
    titles = "\n".join(sheet.text.split("\n", first_line - 1)[:-1])
    settings: dict[str, Any] = {}
    if found := _DISCOUNT.search(titles):
        settings["discount"] = chance_in(found[1])

    lines: list[int] = []
    kept: list[list[str]] = []
    of_a_move = itemgetter(*(at for role, at in columns.items() if role in (*USUAL[1:], "cost")))
    lone: dict[str, int] = {}  # endings that have a row with nothing else in it
    for line, row in _even(sheet.rows(first_line), header, max(columns.values()) + 1):
        if "world" in columns and (setting := row[columns["world"]]):
            _take_setting(settings, setting, line)
        if "discount" in columns and (setting := row[columns["discount"]]):
            _take_setting(settings, f"discount = {chance_in(setting) or setting}", line)
        if any(of_a_move(row)):
            lines.append(line)
            kept.append(row)
        elif name := row[columns["state"]]:
            lone[unescaped(name)] = line
    cells = {role: [row[at] for row in kept] for role, at in columns.items()}
    rows = _transitions(cells, lines, semicolons=sheet.separator == ";")
    if "start" not in settings and rows:
        settings["start"] = rows[0][0]
    if "nodes" not in settings:
        settings["nodes"] = _in_order(rows)
        _check_endings(rows, lines, lone)
    if "done" in columns:
        ends = [_answer(cell, line) for cell, line in zip(cells["done"], lines, strict=True)]
        starts = [settings.get("start"), *(checked(WorldTable, settings).starts or ())]
        rows, _ = with_ending_states(rows, ends, map(str, starts))
    world = build_world(checked(WorldTable, settings | {"transitions": rows}), None)
    role = "reward" if "reward" in columns else "cost"
    is_headed = by_header(sheet.head) is not None
    column = shown(header[columns[role]]) if is_headed else f"column {columns[role] + 1}"
    notes = [counted(len(rows), "transition"), f"{role}s from {column}"]
    if unused := [title for at, title in enumerate(header) if title and at not in columns.values()]:
        notes.append(f"not used: {listed(map(shown, unused))}")
    if world.rules.discount < 1:
        notes.append(f"its discount is {world.rules.discount:g}")
    titled = (line for line, _ in sheet.head[: above - is_headed] if not found)
    return Reading(world, notes=(*notes, *skipped(titled)))


def transition_rows(table: Table) -> Iterator[Sequence[object]]:
    """A header, and the rows from which `read_transitions` makes the table again."""
    described = describe_world(table)
    rows: list[Any] = [(*row, 0.0)[:6] for row in described.pop("transitions")]
    width = 5 + any(row[5] for row in rows)
    settings = [
        f"{key} = {toml_value(part)}"
        for key, value in described.items()
        if value is not None and (value != [] or key == "targets")
        for part in _in_parts(value)
    ]
    yield [*(*USUAL, "noise")[:width], "world"]
    for row, setting in zip_longest(rows, settings):
        names = map(escaped, row[:3]) if row else [""] * width
        numbers = (repr(number).removesuffix(".0") for number in (row or ())[3:width])
        yield [*names, *numbers, setting or ""]


def _even(rows: Iterator[Row], header: list[str], width: int) -> Iterator[Row]:
    """The rows at one width, less repeats of the header, as in files that were joined."""
    width = max(width, len(header))
    for line, row in rows:
        if len(row := trimmed(row)) > width:
            raise InputError(
                f"line {line}: {len(row)} cells, where other rows have {width}; "
                "a cell that holds the separator needs quotes"
            )
        if row != header:
            yield line, row + [""] * (width - len(row))


def _take_setting(settings: dict[str, Any], cell: str, line: int) -> None:
    try:
        given = tomli.loads(cell)
    except (ValueError, RecursionError):
        raise InputError(f"line {line}: write {cell[:40]!r} like discount = 0.9") from None
    for key, value in given.items():
        if isinstance(value, list) and isinstance(settings.get(key), list):
            settings[key] += value
        elif settings.setdefault(key, value) != value:
            raise InputError(f"line {line}: {key} has another value above")


def _transitions(
    cells: dict[str, list[str]], lines: list[int], *, semicolons: bool
) -> list[Transition]:
    def numbers(role: str, texts: list[str]) -> list[float]:
        fractions = {at: fraction(text) for at, text in enumerate(texts) if "/" in text}
        plain = [at for at in range(len(texts)) if fractions.get(at) is None]
        values = read_costs(
            [texts[at] for at in plain],
            lambda at: f"line {lines[plain[at]]}",
            semicolons=semicolons,
            noun=role,
        )
        rest = iter(values.tolist())
        return [next(rest) if (x := fractions.get(at)) is None else x for at in range(len(texts))]

    count, names = len(lines), []
    for role in USUAL[:3]:
        texts = cells.get(role, ["go"] * count)
        if "" in texts:
            raise InputError(f"line {lines[texts.index('')]}: the {role} is missing")
        names.append(map(unescaped, texts))
    texts, chances = cells.get("chance", ["1"] * count), {}
    for text in dict.fromkeys(texts):
        if (chance := chance_in(text)) is None:
            raise InputError(
                f"line {lines[texts.index(text)]}: "
                f"write the chance {text[:40]!r} like 0.25, 25% or 1/4"
            )
        chances[text] = chance
    role, sign = ("reward", 1) if "reward" in cells else ("cost", -1)
    rewards = (sign * number for number in numbers(role, cells[role]))
    noise = numbers("noise", [text or "0" for text in cells.get("noise", ())]) or [0.0] * count
    return list(zip(*names, map(chances.__getitem__, texts), rewards, noise, strict=True))


def _in_order(rows: list[Transition]) -> list[str]:
    """The states by their numbers, if that is what their names are; else as they first act."""
    names = [*dict.fromkeys([row[0] for row in rows] + [row[2] for row in rows])]
    return sorted(names, key=int) if all(re.fullmatch(r"\d{1,9}", n) for n in names) else names


def _check_endings(rows: list[Transition], lines: list[int], lone: dict[str, int]) -> None:
    """A state with no moves is an ending, so a slip in a name would make one in silence."""

    def folded(name: str) -> str:
        return re.sub(r"\.0+$|\s", "", name.casefold())

    acting, entered = {row[0] for row in rows}, {row[2] for row in rows}
    spelled = {folded(name): name for name in acting}
    for name in sorted(entered - acting):
        if other := spelled.get(folded(name)):
            line = lines[[row[2] for row in rows].index(name)]
            raise InputError(
                f"line {line}: {name!r} has no moves, and {other!r} has. "
                "Spell them alike, or rename one"
            )
    for name, line in lone.items():
        if name not in entered:
            raise InputError(f"line {line}: {name[:40]!r} is no transition, and no ending")


def _answer(cell: str, line: int) -> bool:
    if (answer := _ANSWERS.get(cell.casefold())) is None:
        raise InputError(f"line {line}: whether it ends is true or false, not {cell[:40]!r}")
    return answer


def _in_parts(value: object) -> list[object]:
    if not isinstance(value, list | tuple) or not value:
        return [value]
    return [value[at : at + _ITEMS_IN_A_CELL] for at in range(0, len(value), _ITEMS_IN_A_CELL)]
