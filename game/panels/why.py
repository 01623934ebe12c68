"""Why this move? The last step of the agent in focus, in its own numbers."""

import math

from pygame import Rect

from engine import Outcome
from engine.doors.insight import Choice, Step
from engine.doors.window import number
from game.state.frame import LaneView
from game.state.window_state import WindowState
from game.ui.canvas import BODY, LABEL, SMALL, STRONG, Style, cut
from game.ui.theme import mix
from game.ui.widgets import Ui

_READABLE_UP_TO = 60  # steps a second
_MOST_CHOICES = 8


def draw_why(ui: Ui, window: WindowState, column: Rect) -> None:
    lane, theme, worker = window.lane, ui.theme, window.worker
    step, explanation = lane.step, lane.explanation
    if lane.fault:
        ui.paragraph(f"It has stopped. {lane.fault}", column, SMALL, theme.bad)
        return
    if worker.playing and (worker.speed > _READABLE_UP_TO or worker.until_settled):
        text = "Too quick to follow. Pause with Space to see the last move."
        ui.paragraph(text, column, SMALL, theme.muted)
        return
    if step is None or explanation is None:
        text = "It has not just moved. Take a step to see its reasons."
        ui.paragraph(text, column, SMALL, theme.muted)
        return
    row = ui.take(column, "top", 24)
    if not lane.is_human:
        word, tint = ("explored", theme.bad) if explanation.explored else ("exploited", theme.good)
        tag = ui.inset(ui.take(row, "right", 72), 0, 2)
        ui.box(tag, mix(theme.panel, tint, 0.15), 10)
        ui.text(word, tag, LABEL, tint, "centre")
    ui.text(_summary(lane, step), row, STRONG)
    top = column.y
    ui.paragraph(explanation.reason, column, BODY)
    column.y = max(column.y, top + 2 * ui.face(BODY).line) + ui.px(4)  # so that the table stays put

    choices = sorted(explanation.choices, key=lambda c: (c.action != step.action, -c.chance))
    if choices:
        _draw_choice_row(ui, ui.take(column, "top", 18), "move", "chance", explanation.value_name)
    for choice in sorted(choices[:_MOST_CHOICES]):
        row, is_taken = ui.take(column, "top", 20), choice.action == step.action
        _draw_choice(ui, lane, row, choice, is_taken, explanation.value_name)
    if len(choices) > _MOST_CHOICES:
        text = f"and {len(choices) - _MOST_CHOICES:,} more"
        ui.text(text, ui.take(column, "top", 20), SMALL, theme.muted)
    ui.take(column, "top", 6)
    for line in explanation.update:
        ui.paragraph(line, column, SMALL)


def _summary(lane: LaneView, step: Step) -> str:
    world = lane.stepped_in
    result = "bump" if step.next_state == step.state else world.name(step.next_state)
    ending = "" if step.outcome == Outcome.ONGOING else f" ({step.outcome.name.casefold()})"
    return f"{world.name(step.state)} → {result}{ending}"


def _draw_choice_row(ui: Ui, row: Rect, move: str, chance: str, value: str) -> None:
    ui.text(move, ui.take(row, "left", 84), SMALL, ui.theme.muted)
    ui.text(value, ui.take(row, "right", 76 if value else 0), SMALL, ui.theme.muted, "right")
    ui.text(chance, row, SMALL, ui.theme.muted, "right")


def _draw_choice(
    ui: Ui, lane: LaneView, row: Rect, choice: Choice, taken: bool, value_name: str
) -> None:
    theme = ui.theme
    ink = theme.ink if taken else theme.muted
    move = lane.stepped_in.action_name(choice.action)
    ui.text(move, ui.take(row, "left", 84), Style(12, taken), ink)
    value = "" if math.isnan(choice.value) else number(choice.value)
    ui.text(value, ui.take(row, "right", 76 if value_name else 0), SMALL, ink, "right")
    percent = "<0.1%" if 0 < choice.chance < 0.001 else f"{choice.chance * 100:.3g}%"
    ui.text(percent, ui.take(row, "right", 50), SMALL, ink, "right")
    bar = ui.inset(row, 0, 6)
    ui.box(bar, theme.control, 3)
    if choice.chance > 0:
        filled = cut(bar, "left", max(round(bar.width * min(choice.chance, 1)), 2))
        ui.box(filled, theme.lane(lane.index) if taken else theme.disabled, 3)
