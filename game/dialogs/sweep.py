"""Choosing a parameter to sweep, and its values."""

from functools import partial

from engine import InputError
from engine.doors.window import Axis, world_axes
from game.dialogs.form import ask_texts
from game.dialogs.frames import Item, menu
from game.state.window_state import WindowState
from game.ui.widgets import Ui

_MOST_EPISODES = 1_000_000


def toggle_sweep(window: WindowState, name: str) -> None:
    axis, screen = window.sweeping.axis, window.screen
    if axis and axis.name == name:
        window.sweeping.begin(None)
        return
    window.sweeping.begin(Axis(name))
    screen.hidden_pages.discard("chart")
    screen.page = "chart" if "chart" in screen.crowded_out else "boards"


def ask_parameter(window: WindowState, ui: Ui) -> None:
    lane, swept = window.lane, window.sweeping.axis
    axes = [(Axis(name), lane.title) for name in lane.parameters]
    axes += [(axis, "the world") for axis in world_axes(lane.world)]
    items = [
        Item(
            axis.label,
            partial(toggle_sweep, window, axis.name),
            owner,
            chosen=bool(swept and swept.name == axis.name),
        )
        for axis, owner in axes
    ]
    menu(window, ui, "gauge", items)


def ask_range(window: WindowState, ui: Ui, axis: Axis) -> None:
    scenario = window.frame.scenario

    def take(values: str, episodes: str) -> None:
        count = episodes.replace(",", "").strip()
        if not (count.isdecimal() and len(count) < 9 and 0 < int(count) <= _MOST_EPISODES):
            raise InputError(f"The episodes are a whole number from 1 to {_MOST_EPISODES:,}.")
        window.sweeping.begin(Axis.parse(f"{axis.name}={values}").checked(scenario), int(count))

    fields = {"Values": axis.written, "Episodes": str(window.sweeping.episodes_in(scenario))}
    note = "List the values, as in 0.1,0.5,1. Or give the first, the last and how many: 0:1:11."
    ask_texts(window, ui, f"Sweep {axis.label}", fields, {"Sweep": take}, note)
