"""How each agent is doing."""

import math
from functools import partial

from pygame import Rect

from engine.doors.window import number, short
from game.panels.workspace import Workspace
from game.state.frame import Frame, LaneView
from game.ui.canvas import LABEL, SMALL, cut

_ROW, _NAME = 22, 96
_COLUMNS = {  # each with its width
    "Last": (44, "The cost of the last episode."),
    "Route": (50, "The cost of the route that it would take without exploring; green if cheapest."),
    "Waste": (52, "All cost beyond the optimum. A failed episode wastes cost plus optimum."),
    "Per arrival": (82, "Waste for each arrival: least is best. Dying and stalling add to it."),
    "Recovery": (70, "Episodes from the last edit to a cheapest route."),
}
WIDTH = _NAME + 84 + sum(width for width, _ in _COLUMNS.values())  # points


def height(lanes: int) -> int:
    """In points."""
    return 28 + _ROW * lanes


def draw_scoreboard(space: Workspace, rect: Rect) -> None:
    ui, window, room = space.ui, space.window, rect.copy()
    head, columns = ui.take(room, "top", 28), dict(reversed(_COLUMNS.items()))
    longest = max(ui.width(lane.telling or lane.title, SMALL) for lane in window.frame.lanes)
    needed = min(longest + ui.px(24), ui.px(_NAME))
    if not any(lane.edited_in for lane in window.frame.lanes):
        del columns["Recovery"]
    for title in "Last", "Route", "Recovery", "Waste":  # these give way in a narrow panel
        if needed + ui.px(sum(width for width, _ in columns.values())) > rect.width:
            columns.pop(title, None)
    for title, (width, tip) in columns.items():
        place = ui.take(head, "right", width)
        ui.zone(f"column {title}", place, tip=tip)
        ui.text(title.upper(), place, LABEL, ui.theme.muted, "right")
    for lane in window.frame.lanes:
        row, cells = ui.take(room, "top", _ROW), _cells(lane, window.frame)
        ui.rule(row, "top")
        ui.zone(f"score {lane.index}", row, click=partial(setattr, window, "focus", lane.index))
        for title, (width, _) in columns.items():
            ink = ui.theme.good if title == "Route" and _recovery(lane) else None
            ui.text(cells[title], ui.take(row, "right", width), SMALL, ink, "right")
        ui.badge(ui.take(row, "left", 16).center, lane.index, 15)
        cut(row, "left", ui.px(6))
        names = [lane.title, lane.spec.kind.name]
        if lane.telling:
            names[:0] = lane.telling, lane.telling.partition(", ")[0]
        ui.text(ui.first_fitting([*names, lane.title], row, SMALL), row, SMALL)


def _recovery(lane: LaneView) -> int | None:
    is_current = lane.history.episodes + 1 not in lane.edited_in[-1:]
    return lane.history.recovery() if is_current else None


def _cells(lane: LaneView, frame: Frame) -> dict[str, str]:
    history, recovery = lane.history, _recovery(lane)
    recovered = "not yet" if recovery is None else f"{short(recovery)} ep."
    clock = frame.clock if frame.progress == 1 else history.clock + lane.steps
    score = history.waste_per_arrival(lane.world, clock)
    per_arrival = _brief(score) if score < math.inf else "none yet"
    return {
        "Last": _brief(history.last_cost),
        "Route": _brief(history.greedy_cost),
        "Waste": _brief(history.waste) if history.waste or history.arrivals else "–",
        "Per arrival": "stopped" if lane.fault else per_arrival,
        "Recovery": "–" if lane.fault or lane.is_human else recovered,
    }


def _brief(value: float) -> str:
    return short(value) if 1e4 <= value < 1e15 else number(value, 2)
