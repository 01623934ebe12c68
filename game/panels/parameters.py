"""A control for each parameter that an agent declares."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from pygame import Rect

from engine import InputError
from engine.doors.window import Axis, Parameter, Setting, number
from game.dialogs.frames import Item, menu
from game.dialogs.sweep import toggle_sweep
from game.state.frame import LaneView
from game.state.window_state import WindowState
from game.ui.canvas import SMALL
from game.ui.widgets import Ui

_PLAIN = "plain settings"  # a view that is open at first; to fold it is to see all settings


def draw_parameters(
    ui: Ui, window: WindowState, lane: LaneView, column: Rect, only: Sequence[str] = ()
) -> None:
    listed = lane.parameters
    plain = [name for name, each in listed.items() if not each.is_technical]
    is_open = _PLAIN in window.screen.folded
    for name in [name for name in listed if name in only] if only else listed if is_open else plain:
        declared = listed[name]
        _draw(ui, window, lane, ui.take(column, "top", 28), declared, None)
        if declared.by_state and window.selected is not None:
            _draw(ui, window, lane, ui.take(column, "top", 28), declared, window.selected)
        elif declared.by_state and not (only or window.screen.presenting):
            hint = f"Click a state with Point to give it its own {name}."
            ui.paragraph(hint, column, SMALL, ui.theme.muted)
            ui.take(column, "top", 2)
    if len(plain) < len(listed) and not only:
        row, tip = ui.take(column, "top", 22), "Settings in the terms of its paper"
        fold = partial(window.screen.folded.symmetric_difference_update, {_PLAIN})
        ink = ui.theme.ink if ui.zone("technical", row, click=fold, tip=tip) else ui.theme.muted
        ui.icon("up" if is_open else "step", ui.take(row, "left", 10).center, ink, 11)
        ui.text("Fewer settings" if is_open else "More settings", ui.inset(row, 6, 0), SMALL, ink)


def _draw(
    ui: Ui, window: WindowState, lane: LaneView, row: Rect, declared: Parameter, state: int | None
) -> None:
    name, value = declared.name, lane.spec.settings[declared.name]
    label, at = name, None
    if state is not None:
        label, at = f"at {lane.world.name(state)}", [lane.world.place(state)]
        value = lane.own_settings.get((name, state), value)
    value = window.editor.awaited.get((lane.index, name, state), value)

    def set_to(new: Setting, gesture: int | None = None) -> None:
        try:
            new = window.editor.awaited[lane.index, name, state] = declared.checked(new)
            window.editor.change(gesture, agent=lane.index + 1, set={name: new}, at=at)
        except InputError as error:
            window.messages.complain(str(error))

    words = ui.take(row, "left", 86)
    tip = declared.help + ("" if declared.choices else f". From {declared.range}.")
    if state is None:
        draw_name(ui, window, f"{label} name", words, Axis(name), tip)
    else:
        ui.zone(f"{label} name", words, tip=tip)
        ui.text(label, words, colour=ui.theme.accent)
    if isinstance(value, str):
        items = [
            Item(word, partial(set_to, word), chosen=word == value) for word in declared.choices
        ]
        ui.dropdown(label, ui.inset(row, 0, 2), value, partial(menu, window, ui, label, items), tip)
        return
    field = ui.inset(ui.take(row, "right", 58), 0, 2)
    ui.field(
        f"{label} value", field, number(value), lambda text: set_to(_plain(text, declared)), tip
    )
    if declared.whole:
        for icon, by in ("plus", 1), ("minus", -1):
            is_allowed = declared.low <= value + by <= declared.high
            nudge = partial(set_to, value + by) if is_allowed else None
            place = ui.inset(ui.take(row, "right", 20), 0, 4)
            ui.button(f"{label} {icon}", place, nudge, icon=icon)

    def begin() -> Callable[[float], None]:
        last, gesture = value, window.editor.gesture()

        def slide(share: float) -> None:
            nonlocal last
            if (new := _value_at(declared, share)) != last:
                last = new
                set_to(new, gesture)

        return slide

    ui.slider(label, row, _share_of(declared, value), begin, ui.theme.lane(lane.index), tip)


def draw_name(ui: Ui, window: WindowState, zone: str, rect: Rect, axis: Axis, tip: str) -> None:
    """A click on a parameter's name sweeps it."""
    is_swept = bool(window.sweeping.axis and window.sweeping.axis.name == axis.name)
    offer = "Click to end the sweep." if is_swept else "Click to chart its effect (Shift+K)."
    tip, click = f"{tip.removesuffix('.')}. {offer}", partial(toggle_sweep, window, axis.name)
    is_lit = ui.zone(zone, rect, click=click, tip=tip) or is_swept
    width = ui.text(axis.label, rect, colour=ui.theme.accent if is_lit else None)
    if width + ui.px(17) <= rect.width:
        ink = ui.theme.accent if is_lit else ui.theme.disabled
        ui.icon("chart", (rect.x + width + ui.px(11), rect.centery), ink, 12)


def _plain(text: str, declared: Parameter) -> str:
    """A comma groups a whole number's digits, and is otherwise a decimal mark."""
    return text.replace("−", "-").replace(",", "" if declared.whole else ".")


def _log_floor(declared: Parameter) -> float:
    """Where a logarithmic slider begins; left of that lies the lowest value itself."""
    if declared.low > 0:
        return declared.low
    return 1 if declared.whole else min(declared.high * 1e-4, 0.01)


def _share_of(declared: Parameter, value: float) -> float:
    if not declared.logarithmic:
        return (value - declared.low) / ((declared.high - declared.low) or 1)
    floor = _log_floor(declared)
    if value < floor:
        return 0
    return 0.03 + 0.97 * math.log(value / floor) / math.log(declared.high / floor)


def _value_at(declared: Parameter, share: float) -> float:
    low, high = declared.low, declared.high
    if declared.logarithmic:
        floor = _log_floor(declared)
        value = floor * (high / floor) ** ((share - 0.03) / 0.97) if share > 0.015 else low
        value = float(f"{value:.2g}")
    else:
        value = round(low + share * (high - low), 2 - math.ceil(math.log10((high - low) or 1)))
    value = min(max(value, low), high)
    return round(value) if declared.whole else value
