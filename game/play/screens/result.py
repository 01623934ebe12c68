"""The result card: the stars, the scores, and what the level showed."""

import math
import time

from pygame import Rect, Vector2

from engine.doors.window import parse_spec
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
from game.play.state.sitting import Sitting
from game.play.state.walk import Walk
from game.ui.canvas import BODY, LABEL, SMALL, STRONG, TITLE, cut
from game.ui.theme import Colour, mix
from game.ui.widgets import Look, Ui

STARS_LAND = 1.2  # seconds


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
        title = f"{level.label}: {'more' if level.aim == 'most' else 'less'} is better"
        ui.heading(column, ui.first_fitting([title.upper(), level.label], column, LABEL))
        rows = _scores(ui, sitting, score)
        longest = max((abs(each) for _, each, _ in rows if math.isfinite(each)), default=0) or 1
        for name, each, colour in rows:
            row = ui.take(column, "top", 24)
            ui.text(name, ui.take(row, "left", 92), STRONG if name == "You" else BODY)
            ui.text(figure(each), ui.take(row, "right", 48), STRONG, align="right")
            draw_bar(ui, ui.inset(row, 0, 7), each / longest if math.isfinite(each) else 0, colour)
        ui.take(column, "top", 12)
        if level.shows and stars:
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
        return ("Not yet", "A start", "Well done!", best)[stars]
    name, rivals = agent_name(sitting.level), sitting.expedition.rival.score
    if not stars:
        return "Not this time" if sitting.expedition.you.has_finished else "Out of steps"
    if math.isclose(score, 0, abs_tol=1e-9):
        return "A perfect run!"
    if not sitting.level.meets(score, rivals):
        return f"{name} wins this one"
    return f"A tie with {name}" if math.isclose(score, rivals) else f"You beat {name}!"


def _next_step(sitting: Sitting, stars: int) -> str:
    level, words = sitting.level, ["Your best so far."] * sitting.is_record
    if stars < len(sitting.marks) and math.isfinite(mark := sitting.marks[stars]):
        more = "more" if level.aim == "most" else "less"
        words.append(f"The next star is at {figure(mark)} or {more}.")
    return " ".join(words)


def _scores(ui: Ui, sitting: Sitting, score: float) -> list[tuple[str, float, Colour]]:
    theme = ui.theme
    rows = [("You", score, theme.accent)]
    if isinstance(sitting, Walk):
        rows.append((agent_name(sitting.level), sitting.expedition.rival.score, theme.portal))
    return [*rows, ("Three stars", sitting.marks[-1], theme.target)]


def _who_knew_what(walk: Walk) -> str:
    expedition, level = walk.expedition, walk.level
    text = ""
    if level.score.text == "wasted" and not expedition.you.world.states_rewards:
        text = f"With no fog, these trips would cost {figure(expedition.least_cost)}. "
    seen = {"fog": "the grid", "star": "the grid and the star", "map": "the whole map"}[level.sees]
    text += f"You saw {seen}. {agent_name(level)} was told {level.agent.kind.told.describe()}."
    if expert := level.deals[expedition.deal].marked_by:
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
    controls.button(
        "next", ui.take(foot, "bottom", 40), onward, "primary" if stars else "filled", TITLE
    )
    ui.take(foot, "bottom", 8)
    width = (foot.width - 2 * ui.px(6)) // 3
    for name, label in ("retry", "Retry"), ("lab", "In lab"), ("save", "Save"):
        look: Look = "primary" if name == "retry" and not stars else "filled"
        controls.button(name, cut(foot, "left", width), label, look)
        ui.take(foot, "left", 6)
