"""Drawing a number for each move: as wedges of a cell, or as labels round a node."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np
from pygame import Rect

from engine import Outcome
from engine.compiled import FloatGrid
from engine.doors.insight import ActionHeat, grids
from engine.doors.window import FREE
from game.boards.board import HEAT, Board, mapped, palette
from game.boards.heat import HeatScale
from game.boards.labels import LabelRoom
from game.boards.raster import draw_many
from game.boards.symbols import node, shaded_tag
from game.ui.canvas import pixels_of
from game.ui.fonts import Face, width_of

_LINES_FROM = 14  # pixels of a cell
_NUMBERS_FROM = {4: 44, 8: 64}  # points of a cell, by its wedges
_MOST_LABELS = 600


def has_numbers(board: Board[Any], wedges: int) -> bool:
    return board.size >= board.ui.px(_NUMBERS_FROM[wedges])


class Wedges:
    """Of the cells in view. Each wedge has the colour and the number of the move that way."""

    def __init__(self, board: Board[Any], heat: ActionHeat, scale: HeatScale) -> None:
        self._board, (_, _, columns, rows) = board, map(int, board.bounds)
        view, size = board.view, board.size
        whole = Rect(view.x, view.y, columns * size, rows * size)
        self._area = area = whole.clip(board.rect).clip(board.ui.surface.get_clip())
        offset = area.x - whole.x, area.y - whole.y
        values = grids.by_wedge(board.world, heat.values, heat.is_cost)
        self._count = values.shape[1]
        cells, self._middles, self._owners = _owners(offset, area.size, size, columns, self._count)
        cells = np.minimum(cells, len(values) - 1)  # a table's last row may be short
        is_shown = board.world.surface[cells] == FREE
        if board.blind and board.hidden is not None:
            is_shown &= ~board.hidden[cells]
        self._cells, self._values = cells, np.where(is_shown[:, None], values[cells], np.nan)
        self._fills = HEAT + scale.shades(self._values.ravel())

    def draw_colours(self) -> None:
        board, (x, y, width, height) = self._board, self._area
        is_known, surface = ~np.isnan(self._values), board.ui.surface
        colours = mapped(board.theme, surface.get_masks()[:3])[self._fills]
        pixels = pixels_of(surface)[y : y + height, x : x + width]
        grounds = np.repeat(pixels[self._middles].ravel(), self._count)
        pixels[:] = np.where(is_known.ravel(), colours, grounds).take(self._owners)
        del pixels  # which locks the surface
        if board.size >= _LINES_FROM:
            corners = grids.wedges(self._count)[:, 1] * board.size
            centres = board.centres(self._cells[is_known.any(axis=1)])
            starts = np.repeat(centres, self._count, axis=0)
            ends = (centres[:, None] + corners).reshape(-1, 2)
            draw_many(surface, starts, ends, np.ones(len(starts)), board.theme.grid)

    def draw_numbers(self) -> None:
        """Those of a cell's best moves are bold."""
        board, values, size = self._board, self._values, self._board.size
        if not has_numbers(board, self._count):
            return
        pixels = round(min(max(size * 0.54 / self._count, board.ui.px(9)), board.ui.px(17)))
        places = grids.number_places(self._count) * size
        rooms = grids.number_rooms(self._count) * size
        gains = -values if board.lane.heat and board.lane.heat.is_cost else values
        is_best = gains == np.fmax.reduce(gains, axis=1)[:, None]
        is_best &= ~is_best.all(axis=1, keepdims=True)
        rows, moves = np.nonzero(~np.isnan(values))
        centres = (board.centres(self._cells[rows]) + places[moves]).tolist()
        fills = self._fills.reshape(values.shape)[rows, moves].tolist()
        numbers = values[rows, moves].tolist(), is_best[rows, moves].tolist(), rooms[moves].tolist()
        for centre, fill, value, bold, room in zip(centres, fills, *numbers, strict=True):
            text, face = _fitting(value, Face(pixels, bold), room)
            board.write(text, centre, face, board.ink_on(fill))


def draw_move_labels(
    board: Board[Any],
    scales: Mapping[str, HeatScale],
    actions: np.ndarray,
    ways: FloatGrid,
    room: LabelRoom | None,
) -> None:
    """By each node, on the way that each of these moves goes. With no room, a dot of its colour."""
    if not (heat := board.lane.first(ActionHeat)):
        return
    ui, size, colours = board.ui, board.size, palette(board.theme)
    moves = board.world.dynamics
    is_known = ~np.isnan(heat.values[actions]) & (
        moves.ending[moves.origin[actions]] == Outcome.ONGOING
    )
    actions, ways = actions[is_known][:_MOST_LABELS], ways[is_known][:_MOST_LABELS]
    values = heat.values[actions]
    fills = (HEAT + scales[heat.label].shades(values)).tolist()
    starts = board.centres(moves.origin[actions])
    face = Face(round(min(max(size * 0.3, ui.px(9)), ui.px(13))), True)
    for value, fill, start, way in zip(values.tolist(), fills, starts, ways, strict=True):
        image = shaded_tag(grids.spellings(value)[0], face.pixels, colours[fill], board.theme)
        least = size * 0.95 + np.abs(way) @ image.size / 2
        places = (start + way * (least + by * face.pixels / 2) for by in range(8))
        if room and size >= ui.px(20) and (rect := room.take_first(image.size, places)):
            ui.surface.blit(image, rect)
        else:
            dot = node(max(round(size * 0.3), 6), colours[fill], board.theme.muted)
            ui.stamp(dot, (start + way * size * 0.62).tolist())


@functools.lru_cache(maxsize=4096)
def _fitting(value: float, face: Face, room: float) -> tuple[str, Face]:
    """The most digits that fit, in a type that may be a little smaller; or no text."""
    faces = [Face(round(face.pixels * share), face.bold) for share in (1, 0.9, 0.8)]
    tries = ((text, each) for text in grids.spellings(value) for each in faces if each.pixels >= 8)
    return next((each for each in tries if width_of(*each) <= room), ("", face))


@functools.lru_cache(maxsize=2)
def _owners(
    offset: tuple[int, int], pixels: tuple[int, int], size: float, columns: int, count: int
) -> tuple[np.ndarray, tuple[np.ndarray, ...], np.ndarray]:
    """The cells in view, a pixel amid each, and for each pixel its wedge among all of theirs."""
    (across, x, lefts, left), (down, y, tops, top) = (
        _along(start, length, size) for start, length in zip(offset, pixels, strict=True)
    )
    wedge = grids.wedge_at(lefts[None], tops[:, None], count)[top][:, left]
    owners = np.add.outer(y * len(across), x) * count + wedge
    middles = [np.cumsum(counts) - (counts + 1) // 2 for counts in map(np.bincount, (y, x))]
    return np.add.outer(down * columns, across).ravel(), np.ix_(*middles), owners


def _along(start: int, length: int, size: float) -> tuple[np.ndarray, ...]:
    """The lines of cells, and the places within a cell, each with every pixel's index into it."""
    cell, part = np.divmod((np.arange(length) + start + 0.5) / size, 1)
    lines = np.unique(cell.astype(np.intp), return_inverse=True)
    return *lines, *np.unique(np.round(part - 0.5, 3), return_inverse=True)
