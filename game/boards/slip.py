"""A slip: where the agent aimed, and where it went."""

import math
from typing import Any

import numpy as np

from game.boards.board import Board, unit
from game.boards.raster import draw_many
from game.boards.symbols import pointer, tag
from game.ui.canvas import LABEL
from game.ui.icons import icon

_SHOWN_UP_TO = 15  # steps a second: any quicker, and it would only flicker
_DASHES = np.array([0.3, 0.42, 0.5, 0.62, 0.7, 0.82])[:, None]  # shares of the way


def draw_slip(board: Board[Any]) -> None:
    """A dashed arrow for the aim, and a solid one for the move that came of it."""
    ui, worker, step = board.ui, board.window.worker, board.lane.step
    is_quick = worker.playing and (worker.speed > _SHOWN_UP_TO or worker.until_settled)
    if step is None or is_quick or board.window.question or (aim := board.missed()) is None:
        return
    start, end = board.centres([step.state, step.next_state])
    width = min(max(board.size * 0.05, 1.5), ui.px(4))
    way = np.subtract(aim, start)
    dashes = start + _DASHES * way
    strokes = [(dashes[::2], dashes[1::2], ui.theme.ink)]
    if step.next_state != step.state:
        rim = unit((end - start)[None]) * board.size * 0.5
        strokes.append((start[None], end - rim, ui.theme.bad))
    for starts, ends, colour in strokes:
        across, down = (ends[-1] - starts[-1]).tolist()
        turn, tip = math.degrees(math.atan2(down, across)), ends[-1].tolist()
        for ink, rim_width in (ui.theme.panel, ui.px(2)), (colour, 0):  # to show on any ground
            draw_many(ui.surface, starts, ends, np.full(len(starts), width + rim_width), ink)
            ui.stamp(pointer(round(width * 5) + 3 * rim_width, ink, turn), tip)
    if step.next_state != step.state:
        ui.stamp(icon("disc", round(width * 2.6), ui.theme.bad), start.tolist())
    if board.size >= ui.px(30):
        face = ui.face(LABEL)
        size = ui.width("slipped", face) + ui.px(10), ui.px(18)
        # On the side of the cell that neither arrow takes.
        goes_up = min(way[1], end[1] - start[1]) < -board.size / 4
        down = board.size * (0.36 if goes_up else -0.36)
        image = tag("slipped", size, face, ui.theme.bad, ui.theme, ui.scale)
        ui.stamp(image, (start[0], start[1] + down))
