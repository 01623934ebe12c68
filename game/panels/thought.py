"""A step in which the agent thought and did not move: each move's sum, in real numbers."""

from pygame import Rect

from engine.doors.insight import Explanation
from engine.doors.window import number
from game.state.frame import LaneView
from game.ui.canvas import BODY, SMALL, STRONG, Style, cut
from game.ui.theme import mix
from game.ui.widgets import Ui

_MOST_CHOICES = 8


def draw_thought(ui: Ui, lane: LaneView, column: Rect, thought: Explanation) -> None:
    theme = ui.theme
    ui.text(thought.thought, ui.take(column, "top", 24), STRONG)
    top = column.y
    ui.paragraph(thought.reason, column, BODY)
    column.y = max(column.y, top + 2 * ui.face(BODY).line) + ui.px(4)  # so that the sums stay put
    ranked = sorted(thought.choices, key=lambda choice: -choice.value)
    for action, chance, value, working in sorted(ranked[:_MOST_CHOICES]):
        row, ink = ui.take(column, "top", 19), theme.ink if chance else theme.muted
        if chance:
            ui.box(ui.inset(row, 0, 1), mix(theme.panel, theme.lane(lane.index), 0.25), 3)
        row, style = ui.inset(row, 3, 0), Style(12, bool(chance))
        row.width -= ui.text(f"{thought.value_name} = {number(value)}", row, style, ink, "right")
        ui.text(lane.stepped_in.action_name(action), row, style, ink)
        for line in ui.lines(working, column.width - ui.px(6), SMALL):
            ui.text(line, ui.inset(cut(column, "top", ui.face(SMALL).line), 3, 0), SMALL, ink)
        ui.take(column, "top", 3)
    if len(ranked) > _MOST_CHOICES:
        text = f"and {len(ranked) - _MOST_CHOICES:,} more"
        ui.text(text, ui.take(column, "top", 20), SMALL, theme.muted)
    ui.take(column, "top", 3)
    for line in thought.update:
        ui.paragraph(line, column, SMALL)
