"""A grid of symbols, whatever they may mean."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError
from engine.formats.mazes.rows import Row, symbol_of, written_rows
from engine.formats.reading import counted
from engine.worlds.maze import check_size

_MAX_SYMBOLS = 64


class Grid(NamedTuple):
    symbols: list[str]
    cells: NDArray[Any]  # by row and column, an index into `symbols`
    lines: Sequence[int] = ()  # of each row, in a text
    notes: tuple[str, ...] = ()

    def counts(self) -> dict[str, int]:
        found = np.bincount(self.cells.ravel(), minlength=len(self.symbols)).tolist()
        return dict(zip(self.symbols, found, strict=True))

    def rim(self) -> Counter[str]:
        sides = self.cells[0], self.cells[-1], self.cells[:, 0], self.cells[:, -1]
        return Counter(self.symbols[at] for at in np.concatenate(sides).tolist())


def read_grid(text: str) -> Grid:
    rows, sizes, notes = written_rows(text)
    grid = grid_of_rows(rows)
    height, width = grid.cells.shape
    stated = [[*map(int, re.findall(r"\d+", line))] for _, line in sizes]
    stated.append([numbers[0] for numbers in stated if len(numbers) == 1])
    cells = sorted([height, width])
    fitting = cells, [side // 2 for side in cells], [*{*cells}]  # some count only the junctions
    if sizes and not any(sorted(numbers) in fitting for numbers in stated):
        raise InputError(
            f"line {sizes[0][0]}: {sizes[0][1].strip()!r} is neither a row nor the size of the "
            f"maze under it, which has {counted(height, 'row')} of {width}"
        )
    return grid._replace(notes=notes)


def grid_of_rows(rows: Sequence[Row]) -> Grid:
    width = len(rows[0][1])
    check_size(width, len(rows))
    for number, row in rows:
        if len(row) != width:
            raise InputError(
                f"line {number}: {counted(len(row), 'cell')}, where the first row has {width}"
            )
    if all(isinstance(row, str) for _, row in rows):
        joined = "".join(str(row) for _, row in rows).encode("utf-32-le", "replace")
        codes = np.frombuffer(joined, np.uint32)
        written = {chr(code): code for code in np.flatnonzero(np.bincount(codes)).tolist()}
    else:
        written = defaultdict(itertools.count().__next__)
        cells = itertools.chain.from_iterable(row for _, row in rows)
        codes = np.fromiter(map(written.__getitem__, cells), np.uint32, width * len(rows))
    return _grid(written, codes.reshape(-1, width), [number for number, _ in rows])


def grid_of_array(array: NDArray[Any]) -> Grid:
    if array.ndim != 2:
        raise InputError(f"a maze needs rows and columns, not an array of shape {array.shape}")
    check_size(array.shape[1], array.shape[0])
    found, codes = np.unique(
        array if array.dtype.kind in "biuf" else array.astype(str), return_inverse=True
    )
    return _grid({str(cell): at for at, cell in enumerate(found)}, codes.reshape(array.shape))


def _grid(written: dict[str, int], codes: NDArray[Any], lines: Sequence[int] = ()) -> Grid:
    """`written` has the code of each cell as it is spelled, which may be in several ways."""
    symbols: dict[str, int] = {}
    index = np.zeros(max(written.values()) + 1, np.uint8)
    for cell, code in written.items():
        index[code] = symbols.setdefault(symbol_of(cell), len(symbols))
        if len(symbols) > _MAX_SYMBOLS:
            raise InputError(f"a maze has at most {_MAX_SYMBOLS} different symbols")
    return Grid([*symbols], index[codes], lines)
