"""A file's bytes, and each way of looking at them, made when a reader first asks."""

import io
import json
import re
import unicodedata
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from engine.disk import decode
from engine.errors import InputError
from engine.formats.graphs.network import line_at
from engine.formats.literals import check_item_count, unwrapped
from engine.formats.mazes.grid import Grid, read_grid
from engine.formats.mazes.settings import SETTING
from engine.formats.mazes.sketches import with_posts
from engine.formats.reading import listed, shown
from engine.formats.table import Table
from engine.worlds.maze import MAX_CELLS

MAX_LINES = MAX_CELLS + 1000  # for formats with a line to each cell or edge
MAX_PARSED_BYTES = 64 * 2**20  # for formats that are held as objects, which take 30 times as much
HEAD = 65_536  # characters that tell the format
_NUMPY = b"\x93NUMPY"
_JSON = re.compile(r'(?:\s++|//.*+)*+(\{\s*"[^"\n]*"\s*:|\[\s*\{\s*")')
_FENCE = re.compile(r"^```\w*$", re.M)
_EXPORTED = re.compile(
    r"\W?(source\W+target\W+weight\W+type\W+source_role"
    r"|state\W+action\W+next\W+chance\W+reward\W+(noise\W+)?world)"
)


class Source:
    def __init__(self, path: Path, data: bytes) -> None:
        self.path, self.data = path, data
        self.notes: list[str] = []

    @cached_property
    def is_exported(self) -> bool:
        """Whether it is a table of ours, whose names are exact and can look like any format."""
        return bool(_EXPORTED.match(self.data[:200].decode("utf-8-sig", "replace")))

    @cached_property
    def text(self) -> str:
        """A NumPy file gives its rows."""
        if self.data.startswith(_NUMPY):
            return _rows_of_array(self.data)
        text = decode(self.data).replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
        if "\0" in text:
            raise InputError(f"{line_at(text, text.index(chr(0)))}: this is not UTF-8 text")
        if "```" in text[:1000] and not self.is_exported:  # as copied from a chat or a README
            text = _FENCE.sub("", text)
        # Accents are joined to their letters, as keyboards type them.
        return text if self.is_exported else unicodedata.normalize("NFC", text)

    @cached_property
    def head(self) -> str:
        return head_of(self.text)

    @property
    def is_json(self) -> bool:
        """Of objects. Nested lists are rows, like those of any other language."""
        return bool(_JSON.match(self.head))

    @cached_property
    def json(self) -> Any:
        self.check_size()
        check_item_count(self.text)
        try:
            return json.loads(self.text)
        except json.JSONDecodeError as error:
            raise InputError(f"line {error.lineno}: bad JSON: {error.msg}") from None
        except RecursionError:
            raise InputError("its JSON nests too deep") from None
        except ValueError:
            raise InputError("a number in its JSON is too long") from None

    @cached_property
    def key_of_rows(self) -> str | None:
        """In JSON such as {"maze": [[0, 1], [0, 0]], "start": [0, 0]}."""
        if not (self.is_json and isinstance(self.json, dict)):
            return None
        keys = [key for key, value in self.json.items() if _are_rows(value)]
        if len(keys) != 1 or self.json.keys() & {"nodes", "links", "edges"}:
            return None
        # In {"Ayr": ["Oban", "Wick"], "Oban": []} they are neighbours.
        firsts = {row if isinstance(row, str) else str(row[0]) for row in self.json[keys[0]]}
        return None if firsts & self.json.keys() else str(keys[0])

    @cached_property
    def program_rows(self) -> str | None:
        """If they stand in brackets or in a string: the text, with a line to each row instead."""
        if self.text.count("\n") > MAX_LINES:
            raise InputError(f"it is past the limit of {MAX_LINES:,} lines")
        if key := self.key_of_rows:
            unused = listed(shown(other) for other in self.json if other != key)
            self.notes.append(f"rows from {shown(key)}" + f"; not used: {unused}" * bool(unused))
            return unwrapped(json.dumps(self.json[key], ensure_ascii=False))
        return None if self.is_exported else unwrapped(self._without_settings)

    @cached_property
    def _without_settings(self) -> str:
        return SETTING.sub("", self.text) if "=" in self.text else self.text

    @property
    def drawing(self) -> str:
        """For the readers of mazes."""
        return self.program_rows or self._without_settings

    @cached_property
    def posted(self) -> str:
        """For the reader of walls between cells."""
        return with_posts(self.drawing.replace("\xa0", " "))

    @property
    def lines(self) -> str:
        """For the other readers of lines."""
        return self.program_rows or self.text

    @cached_property
    def grid(self) -> Grid:
        return read_grid(self.drawing)

    @cached_property
    def table(self) -> Table:
        return Table(self.lines)

    def check_size(self) -> None:
        if len(self.data) > MAX_PARSED_BYTES:
            raise InputError(f"it is past this format's limit of {MAX_PARSED_BYTES >> 20} MB")


def head_of(text: str) -> str:
    """Whole lines, unless one is very long."""
    return text if len(text) <= HEAD else text[: text.rfind("\n", 0, HEAD) + 1 or HEAD]


def _are_rows(value: Any) -> bool:
    if not (isinstance(value, list) and len(value) > 1 and isinstance(value[0], list | str)):
        return False
    first = value[0]
    return all(type(row) is type(first) and len(row) == len(first) > 2 for row in value)


def _rows_of_array(data: bytes) -> str:
    try:
        array = np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
    except Exception as error:  # its header is Python, whose parsers have errors of many kinds
        if "allow_pickle" in str(error):
            raise InputError("the array holds Python objects, which could run code") from None
        raise InputError("this is no whole NumPy array") from None
    if array.size > MAX_CELLS:
        raise InputError(f"the array is past the limit of {MAX_CELLS:,} entries")
    is_text = array.dtype.kind in "SU"
    if not (array.ndim == 2 or (is_text and array.ndim == 1)) or not array.size:
        raise InputError(
            f"a maze or a graph needs rows and columns, not an array of shape {array.shape}; "
            "from Python, table_from_arrays takes the chances of a table"
        )
    if is_text:
        try:
            return json.dumps(array.astype(str).tolist(), ensure_ascii=False)
        except (ValueError, SystemError):
            raise InputError("the array's text is damaged") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"the array must hold numbers or text, not {array.dtype}")
    if array.dtype.kind == "b" or (np.abs(array).max() < 2**53 and (array == array // 1).all()):
        array = array.astype(np.int64)
    return "\n".join(",".join(map(str, row)) for row in array.tolist())
