"""The live score of an Explore level. It shows no waste, which would give the best route away."""

import math
import time
from collections import Counter
from collections.abc import Sequence

from pygame import Rect, Vector2

from engine.doors.play import Footstep
from game.play.pictures.motion import Pose, draw_character, draw_word
from game.play.pictures.sprites import Mood
from game.play.screens.parts import (
    HEADLINE,
    agent_name,
    draw_bar,
    draw_stars,
    figure,
    introduction,
    is_cramped,
)
from game.play.state.walk import Walk
from game.ui.canvas import BODY, SMALL, STRONG, TITLE, cut
from game.ui.icons import icon
from game.ui.widgets import Ui

_MOODS: dict[str, Mood] = {"step": "calm", "bump": "hurt", "fall": "hurt", "arrival": "glad"}
_CRIES = {"fall": "It fell!", "arrival": "It has a star!"}


def draw_race(ui: Ui, walk: Walk, column: Rect) -> None:
    expedition, theme, level = walk.expedition, ui.theme, walk.level
    taken = len(expedition.moves)
    for is_agent in False, True:
        _draw_racer(ui, column, walk, is_agent)
    if not is_cramped(ui):
        text = f"{introduction(level)} You see its board at the end."
        ui.paragraph(text, column, SMALL, theme.muted)
        ui.take(column, "top", 8)
    left, row = level.steps - taken, ui.take(column, "top", 20)
    colour = theme.bad if left < level.steps / 5 else theme.muted
    ui.text("Steps left", row, SMALL, colour)
    ui.text(str(left), row, SMALL, colour, "right")
    draw_bar(ui, ui.take(column, "top", 6), left / level.steps, colour)
    ui.take(column, "top", 12)
    goals = "Finish", f"Beat {agent_name(level)}", _third_goal(walk)
    for stars, goal in enumerate(goals, 1):
        row = ui.take(column, "top", 24)
        draw_stars(ui, ui.take(row, "left", 48).center, ui.px(15), stars)
        ui.text(goal, ui.inset(row, 4, 0).move(ui.px(4), 0), SMALL if is_cramped(ui) else BODY)
    ui.take(column, "top", 12)


def _so_far(walk: Walk, steps: Sequence[Footstep]) -> tuple[float, str]:
    level = walk.level
    scored = [step for step in steps if step.episode >= level.after]
    if level.sees == "map" and level.score.text == "regretted":
        return math.fsum(step.regret for step in scored), level.label
    cost = math.fsum(step.cost for step in scored)
    return (-cost, "earned") if walk.expedition.you.world.states_rewards else (cost, "spent")


def _third_goal(walk: Walk) -> str:
    mark, word = walk.tally(walk.marks[-1])
    if word == "earned":
        return f"Earn {figure(mark)} or more"
    verb = "Spend" if word == "spent" else word.capitalize()
    return f"{verb} {figure(mark)} or less" if mark else f"No {word} at all"


def _draw_racer(ui: Ui, column: Rect, walk: Walk, is_agent: bool) -> None:
    theme, expedition, level, is_small = ui.theme, walk.expedition, walk.level, is_cramped(ui)
    steps = (expedition.rival if is_agent else expedition.you).steps[: len(expedition.moves)]
    colour = theme.portal if is_agent else theme.accent
    box = ui.take(column, "top", 46 if is_small else 82)
    ui.take(column, "top", 4 if is_small else 8)
    ui.box(box, theme.control, 12)
    room = ui.inset(box, *((8, 4) if is_small else (12, 9)))
    events = Counter(step.event for step in steps)
    trips, done = level.after + level.episodes, events["arrival"]
    if not is_small:
        is_news = steps and (done == trips or time.monotonic() - walk.moved_at[-1] < 0.7)
        face = Pose(Vector2(ui.take(room, "left", 38).center))
        face = face._replace(mood=_MOODS[steps[-1].event]) if is_news else face
        draw_character(ui, face, ui.px(38), colour, None if is_agent else "")
        ui.take(room, "left", 10)
        news = [f"trip {done + 1} of {trips}" if done < trips else "finished"]
        news += [f"{n} {e}{'s' * (n > 1)}" for e in ("bump", "fall") if (n := events[e])]
        ui.text(" · ".join(news), ui.take(room, "bottom", 18), SMALL, theme.muted)
    amount, word = _so_far(walk, steps)
    numbers = room.copy()
    ui.text(word, ui.take(numbers, "bottom", 16), SMALL, theme.muted, "right")
    width = ui.text(figure(amount), numbers, TITLE if is_small else HEADLINE, colour, "right")
    room.width -= max(width, ui.width(word, SMALL)) + ui.px(4)
    name = f"{'' if is_small else 'Rival: '}{agent_name(level)}" if is_agent else "You"
    ui.text(name, cut(room, "top", room.height // 2), STRONG)
    size = min(ui.px(19), room.width // trips)
    for trip in range(trips):
        centre = cut(room, "left", size).center
        ink = theme.muted if trip < level.after else colour
        ui.stamp(icon("disc" if trip < done else "ring", size * 5 // 6, ink), centre)
        if trip < done:
            ui.stamp(icon("check", size * 2 // 3, theme.panel, 0, 3.4), centre)
    is_now = is_agent and steps and len(steps) == len(expedition.moves)
    if is_now and (cry := _CRIES.get(steps[-1].event)):
        age = (time.monotonic() - walk.moved_at[-1]) * 0.7
        draw_word(ui, cry, Vector2(box.center), age, colour, box)
