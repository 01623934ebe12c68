"""The live score of an Outwit or a Coach level, and the player's pieces and sliders."""

import math
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from pygame import Rect, Vector2

from engine.doors.play import MUD_COST, Level, Piece
from engine.doors.window import Told, number
from game.play.pictures.motion import Pose, draw_character, eased
from game.play.pictures.roads import splits_of
from game.play.pictures.sprites import kind_colour
from game.play.screens.parts import (
    FIGURE,
    agent_name,
    draw_bar,
    draw_star,
    figure,
    introduction,
    is_cramped,
)
from game.play.state.puzzle import Puzzle
from game.ui.canvas import LABEL, SMALL, STRONG, TITLE, cut
from game.ui.widgets import Look, Ui

_PIECES: dict[Piece, tuple[str, str, str]] = {  # a name, an icon, and what it does
    "wall": ("Wall", "wall", "Click a cell to wall it up."),
    "trap": ("Trap", "trap", "Click a cell. A fall there ends the trip."),
    "mud": ("Mud", "mud", f"Click a cell to make it cost {MUD_COST}."),
    "door": ("Door", "door", "Click a wall to open it."),
    "star": ("Star", "star", "Click a cell to move the star there."),
    "toll": ("Toll", "plus", "Click a road's cost to add 1."),
}
_GLIDE = 0.35  # seconds
_STOPS = 0.0, 0.3, 0.59, 0.88  # on the meter: doing nothing, and the marks


def draw_puzzle_panel(ui: Ui, puzzle: Puzzle, column: Rect) -> None:
    if not is_cramped(ui):
        _draw_agent(ui, puzzle.level, column)
    _draw_meter(ui, puzzle, column)
    for piece, count in puzzle.level.pieces.items():
        name, icon, tip = _PIECES[piece]
        look: Look = "chosen" if piece == puzzle.piece else "filled"
        left, choose = puzzle.left(piece), partial(setattr, puzzle, "piece", piece)
        label = f"{name}{'s' * (count > 1 and piece != 'mud')}: {left} to place"
        if not left and piece != "toll":
            label = "Click again to move"
        ui.button(
            piece,
            ui.take(column, "top", 26 if is_cramped(ui) else 34),
            choose,
            label,
            icon,
            look,
            tip,
        )
        ui.take(column, "top", 6)
    for split in splits_of(puzzle):
        row, colour = ui.take(column, "top", 20), ui.theme.good if split.is_met else ui.theme.bad
        ui.icon("check" if split.is_met else "close", ui.take(row, "left", 18).center, colour, 14)
        row.width -= ui.text(
            f"{split.share:.0f}%, want {split.wanted:g}%", row, SMALL, align="right"
        )
        ui.text(split.name, row, STRONG)
    for index in range(len(puzzle.level.sliders)):
        _draw_slider(ui, puzzle, column, index)
    ui.take(column, "top", 6)


def how_to_play(puzzle: Puzzle) -> list[str]:
    """The longest first."""
    if not puzzle.piece:
        text = "Move the sliders, or use the arrow keys."
        return [f"{text} Pink shows where the agent spends its steps.", text]
    text = _PIECES[puzzle.piece][2]
    if puzzle.piece == "toll":
        return [f"{text} Or choose a road with ← →, and set its toll with ↑ ↓.", text]
    keys = f"{text} Or use the arrows and Space."
    return [f"{keys} Pink shows where the agent spends its steps.", keys, text]


def _draw_agent(ui: Ui, level: Level, column: Rect) -> None:
    """Who it is, and what it has been through."""
    trips = f"It has {level.episodes:,} trips to make."
    if level.after:
        trips = f"It has had {level.after} trips here, and makes {level.episodes} more."
    text = introduction(level) + f" {trips}" * (Told.TRUTH not in level.agent.kind.told)
    height = ui.height(text, column.width - ui.px(72), SMALL) + ui.px(38)
    box = cut(column, "top", height)
    ui.take(column, "top", 12)
    ui.zone("agent", box, tip=level.agent.kind.summary)
    ui.box(box, ui.theme.control, 12)
    room = ui.inset(box, 11, 9)
    face = Pose(Vector2(ui.take(room, "left", 38).center))
    draw_character(ui, face, ui.px(38), kind_colour(level.kind, ui.theme), hat=None)
    ui.take(room, "left", 10)
    ui.text(agent_name(level), ui.take(room, "top", 19), STRONG)
    ui.paragraph(text, room, SMALL, ui.theme.muted)


def _draw_meter(ui: Ui, puzzle: Puzzle, column: Rect) -> None:
    """The score, on its way past the three marks."""
    theme, level, score = ui.theme, puzzle.level, puzzle.shown.trial.score
    colour, is_small = kind_colour(level.kind, theme), is_cramped(ui)
    head = ui.take(column, "top", 18)
    title = f"its {level.label}, average of {level.seeds} runs" if level.seeds > 1 else level.label
    title = ui.first_fitting([title.upper(), level.label.upper()], head, LABEL)
    ui.text(title, head, LABEL, theme.muted)
    row = ui.take(column, "top", 26 if is_small else 42)
    tip = f"The mean of {level.seeds} runs, so that luck plays little part." * (level.seeds > 1)
    tip += " Waste is all that is paid beyond the cheapest route." * (level.label == "waste")
    ui.zone("score", row, tip=tip.strip())
    ink = colour if puzzle.is_scored else theme.disabled
    cut(row, "left", ui.text(figure(score), row, TITLE if is_small else FIGURE, ink) + ui.px(6))
    wish = "make it big" if level.aim == "most" else "make it small"
    ui.text(wish if math.isfinite(score) else "goal not met yet", row, SMALL, theme.muted, "right")
    meter = ui.take(column, "top", 48 if is_small else 56)
    track = Rect(meter.x, meter.y + ui.px(10), meter.width, ui.px(10))
    was, now = (_share(puzzle, each) for each in (puzzle.earlier_score, score))
    glide = eased((time.monotonic() - puzzle.shown.since) / _GLIDE)
    draw_bar(ui, track, was + (now - was) * glide, colour)
    for index, mark in enumerate(puzzle.marks):
        x = track.x + track.width * _STOPS[index + 1]
        ui.icon("disc", (x, track.centery), theme.panel, 28)
        draw_star(ui, (x, track.centery), ui.px(24), level.meets(score, mark))
        words = Rect(0, track.bottom + ui.px(9), ui.px(70), ui.px(16)).move_to(centerx=x)
        ui.text(figure(mark), words, SMALL, theme.muted, "centre")


def _share(puzzle: Puzzle, score: float) -> float:
    if not math.isfinite(score):
        return 0.0
    sign = 1 if puzzle.level.aim == "most" else -1
    one, two, three = (sign * mark for mark in puzzle.marks)
    idle = sign * puzzle.idle.trial.score
    scores = idle if idle < one else one - abs(one) - 1, one, two, three
    return 1.0 if sign * score >= three else float(np.interp(sign * score, scores, _STOPS))


def _draw_slider(ui: Ui, puzzle: Puzzle, column: Rect, index: int) -> None:
    theme, level = ui.theme, puzzle.level
    key, notches = [*level.sliders.items()][index]
    help = level.agent.kind.parameters()[key].help
    words = 0 if is_cramped(ui) else ui.height(help, column.width - 2 * ui.px(10), SMALL)
    box = cut(column, "top", ui.px(46 if is_cramped(ui) else 55) + words)
    ui.take(column, "top", 6)
    is_lit = puzzle.shows_cursor and puzzle.cursor == index
    ui.box(box, theme.panel, 10, theme.good if is_lit else theme.rule)
    room = ui.inset(box, 10, 4 if is_cramped(ui) else 7)
    row, setting = ui.take(room, "top", 19), puzzle.setting(key)
    ui.text(key, row, STRONG)
    ui.text(
        setting if isinstance(setting, str) else number(setting), row, STRONG, theme.good, "right"
    )
    if not is_cramped(ui):
        ui.paragraph(help, room, SMALL, theme.muted)
    ui.zone(f"{key} name", box, tip=help)

    def begin() -> Callable[[float], None]:
        puzzle.shows_cursor = False
        return lambda share: puzzle.set_notch(index, round(share * (len(notches) - 1)))

    track = ui.inset(room, 8, 0)
    for notch in range(len(notches)):
        x = track.x + track.width * notch / (len(notches) - 1)
        ui.icon("disc", (x, room.centery), theme.hover, 9)
    ui.slider(key, room, puzzle.notch(index) / (len(notches) - 1), begin, theme.good, help)
