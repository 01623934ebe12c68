"""How each agent is doing."""

from functools import partial
from typing import NamedTuple

from pygame import Rect

from engine import World
from engine.doors.window import number, short
from game.panels.chart_axes import tick_label
from game.panels.workspace import Workspace
from game.state.frame import Frame, LaneView
from game.ui.canvas import LABEL, SMALL, cut

_ROW, _NAME = 22, 96


class _Column(NamedTuple):
    width: int
    tip: str
    title: str = ""  # if not its key


_COLUMNS = {
    "Last": _Column(44, "The cost of the last episode."),
    "Route": _Column(
        50, "The cost of the route that it would take without exploring; green if cheapest."
    ),
    "Waste": _Column(52, "All cost beyond the optimum. A failed episode wastes cost plus optimum."),
    "Per arrival": _Column(
        82, "Waste for each arrival: least is best. Dying and stalling add to it."
    ),
    "Recovery": _Column(70, "Episodes from the last edit to a cheapest route."),
}
_REGRET = "What all its moves gave up against the best ones. It has no luck in it."
_UNDER_CHANCE = {
    "Last": _Column(50, _COLUMNS["Last"].tip),
    "Route": _Column(56, "The expected cost if it stopped exploring; green if least.", "Policy"),
    "Regret": _Column(58, _REGRET),
    "Per arrival": _Column(
        76, "Regret for each completed episode: least is best. Stalling adds to it.", "Regret/ep."
    ),
    "Recovery": _Column(70, "Episodes from the last edit to a best policy."),
}
_WITH_REWARDS = {
    "Last": _Column(50, "The reward of the last episode."),
    "Route": _Column(48, "The expected reward if it stopped exploring; green if highest.", "Value"),
}
_ORDER = "Last", "Route", "Regret", "Waste", "Per arrival", "Recovery"
WIDTH = _NAME + 84 + sum(column.width for column in _COLUMNS.values())  # points


def _columns_for(world: World) -> dict[str, _Column]:
    """From right to left."""
    columns = _COLUMNS | (_UNDER_CHANCE if not world.is_sure else {})
    columns |= _WITH_REWARDS if world.states_rewards else {}
    if not world.is_sure:  # there, waste has luck in it
        del columns["Waste"]
    return {key: columns[key] for key in _ORDER[::-1] if key in columns}


def height(lanes: int) -> int:
    """In points."""
    return 28 + _ROW * lanes


def draw_scoreboard(space: Workspace, rect: Rect) -> None:
    ui, window, room = space.ui, space.window, rect.copy()
    head, columns = ui.take(room, "top", 28), _columns_for(window.lane.world)
    longest = max(ui.width(lane.telling or lane.title, SMALL) for lane in window.frame.lanes)
    needed = min(longest + ui.px(24), ui.px(_NAME))
    if not any(lane.edited_in for lane in window.frame.lanes):
        del columns["Recovery"]
    spare = ("Last", "Route", "Recovery", "Waste")  # these give way in a narrow panel
    for key in spare if window.lane.world.is_sure else ("Last", "Recovery", "Regret", "Route"):
        if needed + ui.px(sum(column.width for column in columns.values())) > rect.width:
            columns.pop(key, None)
    for key, (width, tip, title) in columns.items():
        place = ui.take(head, "right", width)
        ui.zone(f"column {key}", place, tip=tip)
        ui.text((title or key).upper(), place, LABEL, ui.theme.muted, "right")
    for lane in window.frame.lanes:
        row, cells = ui.take(room, "top", _ROW), _cells(lane, window.frame)
        ui.rule(row, "top")
        ui.zone(f"score {lane.index}", row, click=partial(setattr, window, "focus", lane.index))
        for key, column in columns.items():
            ink = ui.theme.good if key == "Route" and _recovery(lane) else None
            ui.text(cells[key], ui.take(row, "right", column.width), SMALL, ink, "right")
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
    score = history.waste_per_arrival(lane.world, clock, lane.regret)
    sign = -1 if lane.world.states_rewards else 1
    per_arrival = _brief(score) if history.completed else "none yet"
    return {
        "Last": _brief(sign * history.last_cost),
        "Route": _brief(sign * history.greedy_cost),
        "Regret": _brief(history.regret) if history.episodes else "–",
        "Waste": _brief(history.waste) if history.waste or history.completed else "–",
        "Per arrival": "stopped" if lane.fault else per_arrival,
        "Recovery": "–" if lane.fault or lane.is_human else recovered,
    }


def _brief(value: float) -> str:
    return tick_label(value) if abs(value) >= 1e4 else number(value, 2)
