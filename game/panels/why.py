"""Why this move? The last step of the agent in focus, in its own numbers."""

import math
from collections.abc import Sequence

from pygame import Rect

from engine import Outcome, Table
from engine.doors.insight import Choice, Explanation, Step, Verdict, percent, short_name, signed
from engine.doors.window import number
from game.panels.thought import draw_thought
from game.state.frame import LaneView
from game.state.window_state import WindowState
from game.ui.canvas import BODY, LABEL, SMALL, STRONG, Style, cut
from game.ui.terms import explain
from game.ui.theme import Colour, mix
from game.ui.widgets import Ui

_READABLE_UP_TO = 60  # steps a second
_MOST_CHOICES = 8
_TIPS = (
    "Regret is what a move gives up against a best one, V* − Q*. The agent is not told it.",
    "Luck is how much better the move turned out than it does in the mean, by the true values.",
)


def draw_why(ui: Ui, window: WindowState, column: Rect, *, with_update: bool = True) -> None:
    lane, theme, worker = window.lane, ui.theme, window.worker
    step, explanation = lane.step, lane.explanation
    if lane.fault:
        ui.paragraph(f"It has stopped. {lane.fault}", column, SMALL, theme.bad)
        return
    if worker.playing and (worker.speed > _READABLE_UP_TO or worker.until_settled):
        text = "Too quick to follow. Pause with Space to see the last move."
        ui.paragraph(text, column, SMALL, theme.muted)
        return
    if explanation is None:
        text = "It has not just moved. Take a step to see its reasons."
        ui.paragraph(text, column, SMALL, theme.muted)
        return
    explanation = explanation if with_update else explanation._replace(update=())
    if step is None:
        draw_thought(ui, lane, column, explanation)
        return
    row = ui.take(column, "top", 24)
    if not lane.is_human:
        word, tint = ("explored", theme.bad) if explanation.explored else ("exploited", theme.good)
        tag = ui.inset(ui.take(row, "right", 72), 0, 2)
        ui.box(tag, mix(theme.panel, tint, 0.15), 10)
        explain(ui, f"move {word}", tag)
        ui.text(word, tag, LABEL, tint, "centre")
    elif lane.stepped_in.states_rewards:  # a person is told what an agent would be
        cut(row, "right", ui.text(f"reward {signed(0.0 - step.cost)}", row, STRONG, align="right"))
    ui.text(_summary(lane, step), row, STRONG)
    if lane.verdict:
        _draw_verdict(ui, lane, column, step, lane.verdict)
    top = column.y
    ui.paragraph(explanation.reason, column, BODY)
    if explanation.source:
        ui.zone("source", Rect(column.x, top, column.width, column.y - top), tip=explanation.source)
    column.y = max(column.y, top + 2 * ui.face(BODY).line) + ui.px(4)  # so that the table stays put

    _draw_choices(ui, lane, column, step.action, explanation)
    ui.take(column, "top", 6)
    for line in explanation.update:
        ui.paragraph(line, column, SMALL)


def _summary(lane: LaneView, step: Step) -> str:
    world = lane.stepped_in
    result = short_name(world, step.next_state)
    if step.next_state == step.state:
        result = "stays" if isinstance(world, Table) else "bump"
    ending = "" if step.outcome == Outcome.ONGOING else f" ({step.outcome.name.casefold()})"
    return f"{short_name(world, step.state)} → {result}{ending}"


def _draw_verdict(ui: Ui, lane: LaneView, column: Rect, step: Step, verdict: Verdict) -> None:
    """The choice and the luck, each on a line of its own."""
    theme, regret = ui.theme, verdict.regrets[step.action]
    lines: list[tuple[str, str, Colour]] = [
        ("Good move", "none is better", theme.good)
        if regret == 0
        else ("Bad move", f"regret {number(regret)}", theme.bad)
    ]
    if lane.stepped_in.has_chance:
        odds = f"{percent(verdict.chance)} {'slip' if lane.shows_slip else 'chance'}"
        details = [signed(verdict.luck)] * bool(verdict.luck)
        details += [odds] * (verdict.chance < 1 - 1e-9)
        word, tint = ("Good luck", theme.good) if verdict.luck > 0 else ("Bad luck", theme.bad)
        word, tint = (word, tint) if verdict.luck else ("No luck", theme.muted)
        lines.append((word, " · ".join(details) if verdict.luck else "good or bad", tint))
    for (word, detail, tint), tip in zip(lines, _TIPS, strict=False):
        row = ui.take(column, "top", 19)
        ui.zone(f"verdict {word}", row.copy(), tip=tip)
        ui.text(word, ui.take(row, "left", 78), Style(12, True), tint)
        ui.text(detail, row, SMALL, theme.muted)
    ui.take(column, "top", 4)


def _draw_choices(
    ui: Ui, lane: LaneView, column: Rect, taken: int, explanation: Explanation
) -> None:
    """The agent's chance and value for each move, and the regret that only the lab knows."""
    regrets, theme = lane.verdict.regrets if lane.verdict else {}, ui.theme
    unlisted = 0.0 if explanation.choices else math.nan
    choices = {action: Choice(action, unlisted) for action in regrets}
    choices |= {choice.action: choice for choice in explanation.choices}
    ranked = sorted(
        choices.values(),
        key=lambda c: (c.action != taken, regrets.get(c.action) != 0, -c.chance),
    )
    value_name = explanation.value_name if explanation.choices else ""
    titles = (
        "chance" * any(c.chance >= 0 for c in explanation.choices),
        value_name,
        "regret" * bool(regrets),
    )
    widths = [
        max(ui.width(title, SMALL) + ui.px(8), ui.px(least)) if title else 0
        for title, least in zip(titles, (48, 58, 54), strict=True)
    ]

    def write(row: Rect, move: str, cells: Sequence[str], style: Style, ink: Colour) -> None:
        for text, width in zip(cells[::-1], widths[::-1], strict=True):
            if width:
                ui.text(text, cut(row, "right", width), style, ink, "right")
        ui.text(move, ui.inset(row, 3, 0), style, ink)

    if ranked:
        write((head := ui.take(column, "top", 18)).copy(), "move", titles, SMALL, theme.muted)
        for title, width in zip(titles[::-1], widths[::-1], strict=True):
            explain(ui, title, cut(head, "right", width))
        explain(ui, "move", head)
    for action, chance, value, _ in sorted(ranked[:_MOST_CHOICES]):
        row, is_taken = ui.take(column, "top", 20), action == taken
        if chance > 0:  # a bar behind the move and its chance
            bar = ui.inset(row, 0, 1)
            bar.width = max(round((bar.width - sum(widths[1:]) + ui.px(4)) * min(chance, 1)), 2)
            tint = mix(theme.panel, theme.lane(lane.index), 0.25) if is_taken else theme.control
            ui.box(bar, tint, 3)
        numbers = value, regrets.get(action, math.nan)
        cells = percent(chance), *("" if math.isnan(x) else number(x) for x in numbers)
        ink = theme.ink if is_taken else theme.muted
        write(row, lane.stepped_in.action_name(action), cells, Style(12, is_taken), ink)
    if len(ranked) > _MOST_CHOICES:
        text = f"and {len(ranked) - _MOST_CHOICES:,} more"
        ui.text(text, ui.take(column, "top", 20), SMALL, theme.muted)
