"""A slip: where the agent aimed, and where it went."""

import math
from typing import Any

import numpy as np

from game.boards.board import Board, unit
from game.boards.raster import draw_many
from game.boards.symbols import pointer, tag
from game.ui.fonts import Face

_SHOWN_UP_TO = 15  # steps a second: any quicker, and it would only flicker
_DASHES = np.array([0, 0.2, 0.36, 0.56, 0.72, 1])[:, None]  # shares of the arrow


def draw_slip(board: Board[Any]) -> None:
    """A dashed arrow for the aim, and a solid one for the move that came of it."""
    ui, worker, step = board.ui, board.window.worker, board.lane.step
    is_quick = worker.playing and (worker.speed > _SHOWN_UP_TO or worker.until_settled)
    if step is None or is_quick or board.window.question or (aim := board.missed()) is None:
        return
    start, end = board.centres([step.state, step.next_state])
    width = min(max(board.size * 0.05, 1.5), ui.px(4))
    way, world = np.subtract(aim, start), board.lane.stepped_in
    is_blocked = world.dynamics.aim[step.action] == step.state and not board.blind
    near = 0.34 if step.next_state == step.state else 0  # clear of the agent
    dashes = start + (near + _DASHES * ((0.44 if is_blocked else 0.75) - near)) * way
    strokes = [(dashes[::2], dashes[1::2], ui.theme.ink)]
    if step.next_state != step.state:
        rim = unit((end - start)[None]) * board.size * 0.46
        strokes.append((start[None], end - rim, ui.theme.bad))
    for starts, ends, colour in strokes:
        across, down = (ends[-1] - starts[-1]).tolist()
        turn, tip = math.degrees(math.atan2(down, across)), ends[-1].tolist()
        for ink, rim_width in (ui.theme.panel, ui.px(2)), (colour, 0):  # to show on any ground
            draw_many(ui.surface, starts, ends, np.full(len(starts), width + rim_width), ink)
            ui.stamp(pointer(round(width * 5) + 3 * rim_width, ink, turn), tip)
    if board.size >= ui.px(30):  # where it stood; if it is still there, clear of it and of the aim
        face = Face(round(min(max(board.size * 0.15, ui.px(10)), ui.px(16))), True)
        size = max(ui.width("slip", face) + face.pixels, round(board.size * 0.52)), face.line + 4
        down = board.size * (0.38 if way[1] < 0 else -0.38) * (step.next_state == step.state)
        image = tag("slip", size, face, ui.theme.bad, ui.theme, ui.scale)
        ui.surface.blit(image, image.get_rect(center=(start[0], start[1] + down)).clamp(board.rect))
