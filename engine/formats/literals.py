"""Rows that were copied from a program: nested lists, in any language's brackets.

They are rewritten as the lines of a plain file, and never run.
"""

import re

from engine.errors import InputError
from engine.worlds.maze import MAX_CELLS

_MAX_ITEMS = 3 * MAX_CELLS
_STRING = r""""[^"\n]*+"|'[^'\n]*+'"""
_REMARK = r"(?:\#|//).*+"
_NAMED = r"(?:[^\n=\"'#]{1,80}+=\s*+)?+"  # as in maze =, or int maze[5][5] =
_CALL = r"(?:new\ \w++(?:\[\])++\s*+|[A-Za-z_][\w.]*+(?=\())?+"
_OPENING = re.compile(rf"^[ \t]*+{_NAMED}((?:{_CALL}[\[{{(](?:\s|{_REMARK})*+){{1,5}}+)", re.M)
_INNERMOST = re.compile(rf"""[\[{{(]((?:{_STRING}|[^\[\]{{}}()"']++)*+)[\]}})]""")
_NEXT_ROW = re.compile(rf"(?:[\s,;]++|{_REMARK}|list(?=\())*+")
_CLOSING = re.compile(rf"(?:[\s,;]*+(?:{_REMARK}|[\]}})]|dtype=[\w.'\"<|]++))*+[,;]?")
_CELL = re.compile(rf"({_STRING})|{_REMARK}|([^\s,\"']++)")
_BLOCK = re.compile(rf"^[ \t]*+{_NAMED}r?(\"\"\"|'''|`(?!`))\\?(.*?)\1[\w.();]*+", re.M | re.S)
_FIRST_LINES = re.compile(r"(?:.{0,400}\n?){0,12}")


def unwrapped(text: str) -> str | None:
    """Without the assignment and the brackets. None if the text has no such rows.

    A row stays on its line, so that errors can name it, unless several shared that line.
    """
    top = _FIRST_LINES.match(text)
    assert top
    if (opener := re.search("\"\"\"|'''|=\\s*`", top[0])) and (
        block := _BLOCK.match(text, text.rfind("\n", 0, opener.start()) + 1)
    ):
        return text[: block.start()] + block[2] + text[block.end() :]
    if not (opening := _OPENING.search(text, 0, top.end())):
        return None
    brackets = re.sub(_REMARK, lambda remark: " " * len(remark[0]), opening[1])
    at = opening.start(1) + max(map(brackets.rfind, "[{("))
    is_nested = len(re.findall(r"[\[{(]", brackets)) > 1
    if is_nested:
        check_item_count(text)
    groups: list[re.Match[str]] = []
    while group := _INNERMOST.match(text, at):
        groups.append(group)
        at = _skip(_NEXT_ROW, text, group.end())
    if not groups:
        return None
    end = _skip(_CLOSING, text, groups[-1].end())
    shares_a_line = len(groups) > 1 and "\n" not in text[groups[0].end() : groups[1].start()]
    if text[end : end + 80].partition("\n")[0].strip() or (shares_a_line and not is_nested):
        return None  # such as the edge (0, 0) (0, 1) 5
    rows = _of_one_list(groups[0]) if len(groups) == 1 else [(g.start(), g[1]) for g in groups]
    pieces, behind, at = [text[: opening.start()]], 0, opening.start()
    for offset, row in rows:
        behind += text.count("\n", at, offset)
        pieces.append("\n" * behind + _line(row) + "\n")
        behind, at = min(behind, 0) - 1, offset
    return "".join(pieces) + "\n" * (behind + text.count("\n", at, end)) + text[end:]


def check_item_count(text: str) -> None:
    """By the marks alone, so before any object is made."""
    if text.count("[") + text.count("{") > MAX_CELLS or text.count(",") > _MAX_ITEMS:
        raise InputError(f"it is past the limit of {MAX_CELLS:,} lists or {_MAX_ITEMS:,} items")


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at


def _of_one_list(group: re.Match[str]) -> list[tuple[int, str]]:
    """Each string is a row. Without strings, a row ends at a semicolon or with its line."""
    start, content = group.start(1), group[1]
    strings = [(start + cell.start(), cell[1]) for cell in _CELL.finditer(content) if cell[1]]
    if any(len(string) > 3 for _, string in strings):
        return strings
    return [(start + row.start(), row[0]) for row in re.finditer(r"[^;\s][^;\n]*", content)]


def _line(row: str) -> str:
    if not re.search("[\"'#/]", row):
        return ",".join(row.replace(",", " ").split())
    cells = [string[1:-1] or bare for string, bare in _CELL.findall(row) if string or bare]
    if not re.search("[\"']", row):  # then # is a wall, and begins no remark
        cells = row.replace(",", " ").split()
    return ",".join('"{}"'.format(cell.replace('"', '""')) for cell in cells)
