"""A level: its goal over its board, and beside them the live score or the result."""

import time

from pygame import Rect

from engine import Maze
from game.play.controls import Controls
from game.play.pictures.boards import draw_fog_board, draw_puzzle_board
from game.play.pictures.learning_curve import draw_learning_curve
from game.play.pictures.motion import draw_confetti
from game.play.pictures.roads import draw_roads
from game.play.screens.parts import HEADLINE, LEAD, draw_kind, draw_note, is_cramped
from game.play.screens.puzzle_panel import draw_puzzle_panel, how_to_play
from game.play.screens.race_panel import draw_race
from game.play.screens.result import STARS_LAND, draw_result
from game.play.screens.review import draw_review
from game.play.state.campaign import Campaign
from game.play.state.puzzle import Puzzle
from game.play.state.sitting import Sitting
from game.play.state.walk import Walk
from game.ui.canvas import SMALL, STRONG, TITLE, cut
from game.ui.widgets import Look, Ui


def draw_level(
    ui: Ui, campaign: Campaign, sitting: Sitting, controls: Controls, room: Rect
) -> bool:
    """Return whether it is still moving."""
    whole, is_small = room.copy(), is_cramped(ui)
    side = ui.take(room, "right", 196 if is_small else 312)
    ui.fill(side, ui.theme.panel)
    ui.rule(side, "left")
    room = ui.inset(room, *((8, 5) if is_small else (20, 12)))
    _draw_goal(ui, campaign, sitting, controls, room)
    is_moving = _draw_board(ui, sitting, room, campaign.hat)
    if not (sitting.result and sitting.shows_result):
        ui.scrolls["result"] = 0
        _draw_panel(ui, sitting, controls, side)
        return is_moving or bool(sitting.result)
    draw_result(ui, campaign, sitting, controls, side)
    age = time.monotonic() - sitting.ended_at
    whole.width -= side.width  # so that no confetti falls over the result
    with ui.clipped(whole):
        is_falling = sitting.result.stars == 3 and draw_confetti(ui, whole, age - 0.6)
    return is_moving or is_falling or age < STARS_LAND


def _draw_goal(
    ui: Ui, campaign: Campaign, sitting: Sitting, controls: Controls, room: Rect
) -> None:
    level, is_small = sitting.level, is_cramped(ui)
    row = ui.take(room, "top", 24 if is_small else 36)
    back = ui.inset(ui.take(row, "left", 26 if is_small else 76), 0, 0 if is_small else 2)
    ui.box(back, ui.theme.panel, 6, ui.theme.rule)
    ui.button("map", back, campaign.show_map, "Map" * (not is_small), "back", "plain", "Back (Esc)")
    ui.take(row, "left", 8 if is_small else 14)
    title = f"{number}. {level.title}" if (number := campaign.number(level)) else level.title
    if level.name.startswith("daily:"):
        title = f"{level.name.partition(':')[2]}: {title}"
    words = row.inflate(-ui.px(100) * (not is_small), 0).move_to(x=row.x)
    cut(row, "left", ui.text(title, words, STRONG if is_small else HEADLINE) + ui.px(12))
    if not is_small:
        draw_kind(ui, row, level.kind)
        if isinstance(sitting, Walk) and len(level.deals) > 1:
            text = f"maze {sitting.expedition.deal + 1} of {len(level.deals)}"
            texts = [f"{text}: each try deals the next", text]
            text = ui.first_fitting(texts, ui.inset(row, 8, 0), SMALL)
            ui.text(text, row, SMALL, ui.theme.muted, "right")
        ui.take(room, "top", 6)
    if not (is_small and sitting.shows_result):
        style = SMALL if is_small else LEAD
        lines = ui.lines(level.task.text, room.width, style)
        for line in *lines[:2], *filter(None, [" ".join(lines[2:])]):
            ui.text(line, cut(room, "top", ui.face(style).line), style)
    ui.take(room, "top", 4 if is_small else 12)


def _draw_board(ui: Ui, sitting: Sitting, room: Rect, hat: str) -> bool:
    if isinstance(sitting, Walk) and sitting.shows_result:
        return draw_review(ui, sitting, room)
    if not is_cramped(ui):
        foot = ui.take(room, "bottom", 30).move(0, ui.px(6))
        texts = how_to_play(sitting) if isinstance(sitting, Puzzle) else _how_to_walk(sitting)
        if not sitting.result:
            ui.text(ui.first_fitting(texts, foot), foot, colour=ui.theme.muted, align="centre")
    if isinstance(sitting, Walk):
        return draw_fog_board(ui, sitting, room, hat) or bool(sitting.planned)
    assert isinstance(sitting, Puzzle)
    if sitting.level.sliders:
        if not isinstance(sitting.board, Maze):
            draw_learning_curve(ui, sitting, room)
            return not sitting.is_scored
        if not is_cramped(ui):
            draw_learning_curve(ui, sitting, cut(room, "bottom", room.height * 3 // 8))
            ui.take(room, "bottom", 12)
    return (draw_puzzle_board if isinstance(sitting.board, Maze) else draw_roads)(ui, sitting, room)


def _how_to_walk(walk: Sitting) -> list[str]:
    text = "Walk with the arrow keys, or click a cell."
    if isinstance(walk, Walk) and walk.expedition.way_to_star():
        return [f"{text} Space, or a click on the star, walks the best route that you know.", text]
    if walk.level.warns:
        return [f"{text} A number counts the traps beside its cell.", text]
    return [f"{text} A step or a bump costs 1, and mud costs more.", text]


def _draw_panel(ui: Ui, sitting: Sitting, controls: Controls, room: Rect) -> None:
    is_small, is_puzzle = is_cramped(ui), isinstance(sitting, Puzzle)
    foot = ui.take(room, "bottom", 42 if is_small else 108)
    foot = ui.inset(foot, *((8, 6) if is_small else (18, 14)))
    main, label = ("finish", "Finish") if is_puzzle else ("home", "Walk my best route")
    if is_small:
        for name in "hint", "retry":
            controls.button(name, ui.take(foot, "left", 30))
            ui.take(foot, "left", 4)
        controls.button(main, foot, label if is_puzzle else "Best route", "primary")
    else:
        controls.button(main, ui.take(foot, "bottom", 40), label, "primary", TITLE)
        ui.take(foot, "bottom", 8)
        look: Look = "chosen" if sitting.shows_hint else "filled"
        controls.button("hint", cut(foot, "left", (foot.width - ui.px(6)) // 2), "Hint", look)
        ui.take(foot, "left", 6)
        controls.button("retry", foot, "Start again")
    with ui.scrolling("play panel", room, 10 if is_small else 18) as column:
        ui.take(column, "top", 8 if is_small else 16)
        if sitting.shows_hint and is_small:
            draw_note(ui, column, "Hint", sitting.level.hint or "There is none.", ui.theme.target)
        if isinstance(sitting, Puzzle):
            draw_puzzle_panel(ui, sitting, column)
        elif isinstance(sitting, Walk):
            draw_race(ui, sitting, column)
        if sitting.shows_hint and not is_small:
            draw_note(ui, column, "Hint", sitting.level.hint or "There is none.", ui.theme.target)
