"""The result card: the stars, the scores, and what the level showed."""

import math
import time

from pygame import Rect, Vector2

from engine.doors.window import Told, parse_spec
from game.play.controls import Controls
from game.play.pictures.motion import Pose, draw_character, popped
from game.play.pictures.sprites import glow, kind_colour
from game.play.screens.parts import (
    HEADLINE,
    agent_name,
    draw_bar,
    draw_note,
    draw_star,
    figure,
    is_cramped,
)
from game.play.state.campaign import Campaign
from game.play.state.puzzle import Puzzle
from game.play.state.sitting import Sitting
from game.play.state.walk import Walk
from game.ui.canvas import BODY, LABEL, SMALL, STRONG, TITLE, cut
from game.ui.theme import mix
from game.ui.widgets import Look, Ui

STARS_LAND = 1.2  # seconds
_KNEW = {
    Told.NOTHING: "knew nothing, not even the grid",
    Told.EVENNESS: "knew only whether there is mud",
    Told.HEADINGS: "knew only the grid",
}


def draw_result(
    ui: Ui, campaign: Campaign, sitting: Sitting, controls: Controls, room: Rect
) -> None:
    assert sitting.result
    theme, level, (score, stars), is_small = ui.theme, sitting.level, sitting.result, is_cramped(ui)
    _draw_buttons(ui, campaign, controls, room, stars)
    with ui.scrolling("result", room, 10 if is_small else 18) as column:
        _draw_prize(ui, ui.take(column, "top", 46 if is_small else 96), stars, sitting.ended_at)
        headline = _headline(sitting, score, stars)
        style = HEADLINE if ui.width(headline, HEADLINE) < column.width and not is_small else STRONG
        ui.text(headline, ui.take(column, "top", 20 if is_small else 32), style, align="centre")
        for line in filter(None, ui.lines(_next_step(sitting, stars), column.width, SMALL)):
            ui.text(line, ui.take(column, "top", 17), SMALL, theme.muted, "centre")
        ui.take(column, "top", 4)
        if sitting.has_won_a_hat:
            _draw_hat(ui, ui.take(column, "top", 50), campaign.hat)
        _draw_scores(ui, sitting, score, column)
        if level.shows and stars >= (1 if isinstance(sitting, Walk) else 2):
            draw_note(ui, column, "What it showed", level.shows, kind_colour(level.kind, theme))
        elif level.hint:
            draw_note(ui, column, "Hint", level.hint, theme.target)
        if isinstance(sitting, Walk):
            ui.paragraph(_who_knew_what(sitting), column, SMALL, theme.muted)
        ui.take(column, "top", 8)


def _draw_prize(ui: Ui, rect: Rect, stars: int, since: float) -> None:
    size = rect.height * 0.62
    for index in range(3):
        at = (
            rect.centerx + (index - 1) * size * 1.12,
            rect.centery + size * (0.2 - 0.2 * (index == 1)),
        )
        large = size * (1.2 if index == 1 else 1)
        draw_star(ui, at, large, False)
        if index < stars and (share := (time.monotonic() - since - 0.15 - 0.25 * index) / 0.3) > 0:
            ui.stamp(glow(round(large * 1.4), ui.theme.target), at)
            draw_star(ui, at, 2 * round(large * popped(share) / 2), True)


def _draw_hat(ui: Ui, box: Rect, hat: str) -> None:
    ui.box(box, mix(ui.theme.panel, ui.theme.target, 0.22), 10)
    face = Vector2(ui.take(box, "left", 48).center) + Vector2(0, ui.px(5))
    draw_character(ui, Pose(face, mood="glad"), ui.px(28), ui.theme.accent, hat)
    ui.text(ui.first_fitting([f"You have won a {hat}!", f"A {hat}!"], box, STRONG), box, STRONG)


def _headline(sitting: Sitting, score: float, stars: int) -> str:
    if not isinstance(sitting, Walk):
        best = "Outwitted!" if sitting.level.kind == "outwit" else "A star pupil!"
        return ("Not yet", "On the right track", "Well done!", best)[stars]
    name, rivals = agent_name(sitting.level), sitting.expedition.rival.score
    if not stars:
        return "Not this time" if sitting.expedition.you.has_finished else "Out of steps"
    if math.isclose(score, 0, abs_tol=1e-9):
        return "A perfect run!"
    if not sitting.level.meets(score, rivals):
        return f"{name} wins this one"
    return f"A tie with {name}" if math.isclose(score, rivals) else f"You beat {name}!"


def _tally(sitting: Sitting, score: float) -> tuple[float, str]:
    """In the terms in which it was shown during play."""
    return sitting.tally(score) if isinstance(sitting, Walk) else (score, sitting.level.label)


def _better(sitting: Sitting) -> str:
    return "more" if sitting.level.aim == "most" or _tally(sitting, 0)[1] == "earned" else "less"


def _next_step(sitting: Sitting, stars: int) -> str:
    words = ["Your best so far."] * sitting.is_record
    if stars < len(sitting.marks) and math.isfinite(mark := sitting.marks[stars]):
        words += [f"The next star is at {figure(_tally(sitting, mark)[0])} or {_better(sitting)}."]
    elif isinstance(sitting, Puzzle) and (tries := len(sitting.tries)):
        words += [f"Found in {tries} tries." if tries > 1 else "Found at the first try!"]
    if isinstance(sitting, Walk) and stars < 3 and len(sitting.level.deals) > 1:
        words += ["A retry deals a new maze."]
    return " ".join(words)


def _draw_scores(ui: Ui, sitting: Sitting, score: float, column: Rect) -> None:
    """Of a cost, the part that nobody could avoid is grey, and the waste is in colour."""
    theme, (least, word) = ui.theme, _tally(sitting, 0)
    rows = [("Your result", score, theme.accent)]
    if isinstance(sitting, Walk):
        rivals = agent_name(sitting.level), sitting.expedition.rival.score, theme.portal
        rows = [("You", score, theme.accent), rivals]
    rows.append(("Three stars", sitting.marks[-1], theme.target))
    rows = [(name, _tally(sitting, each)[0], colour) for name, each, colour in rows]
    title = f"{word}: {_better(sitting)} is better".upper()
    ui.heading(column, ui.first_fitting([title, word], column, LABEL))
    longest = max((abs(each) for _, each, _ in rows if math.isfinite(each)), default=0) or 1
    for index, (name, each, colour) in enumerate(rows):
        row = ui.take(column, "top", 24)
        ui.text(name, ui.take(row, "left", 88), BODY if index else STRONG)
        ui.text(figure(each), ui.take(row, "right", 44), STRONG, align="right")
        if math.isfinite(each):
            grey = least / longest if word == "spent" else 0
            draw_bar(ui, ui.inset(row, 0, 7), each / longest, colour, grey)
    if word in ("spent", "earned") and isinstance(sitting, Walk) and math.isfinite(score):
        text = f"With no fog it would be {figure(least)}, so you wasted {figure(score)}."
        ui.paragraph(text, column, SMALL, theme.muted)
    ui.take(column, "top", 12)


def _who_knew_what(walk: Walk) -> str:
    level, told = walk.level, walk.expedition.rival.lane.run.agent.told
    seen = {"fog": "the grid", "star": "the grid and the star", "map": "the whole map"}[level.sees]
    knew = _KNEW.get(told, f"was told {told.describe()}")
    text = f"You saw {seen}{', and had warnings' * level.warns}. {agent_name(level)} {knew}."
    if expert := level.deals[walk.expedition.deal].marked_by:
        text += f" The third mark was set by {parse_spec(expert).kind.title}."
    return text


def _draw_buttons(ui: Ui, campaign: Campaign, controls: Controls, room: Rect, stars: int) -> None:
    is_small = is_cramped(ui)
    foot = ui.inset(
        ui.take(room, "bottom", 42 if is_small else 108), *((8, 6) if is_small else (18, 14))
    )
    onward = "Next level" if campaign.following() else "To the map"
    if is_small:
        for name in "retry", "lab", "save":
            controls.button(name, ui.take(foot, "left", 30))
            ui.take(foot, "left", 4)
        controls.button(
            "next", foot, onward.split()[-1 if onward[0] == "T" else 0].title(), "primary"
        )
        return
    controls.button("next", ui.take(foot, "bottom", 40), onward, "primary", TITLE)
    ui.take(foot, "bottom", 8)
    width = (foot.width - 2 * ui.px(6)) // 3
    for name, label in ("retry", "Retry"), ("lab", "In lab"), ("save", "Save"):
        look: Look = "chosen" if name == "retry" and stars < 3 else "filled"
        controls.button(name, cut(foot, "left", width), label, look)
        ui.take(foot, "left", 6)
