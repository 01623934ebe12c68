"""Choosing what the chart plots, and how smoothly."""

from functools import partial

from engine.doors.window import Gauge
from game.dialogs.frames import Item, menu
from game.state.window_state import WindowState
from game.ui.terms import meaning
from game.ui.widgets import Ui

_SMOOTHINGS = 1, 5, 20, 100


def ask_measure(window: WindowState, ui: Ui) -> None:
    frame, want = window.frame, window.worker.want
    items = [
        Item(
            gauge.title,
            partial(want, gauge=gauge),
            "",
            meaning(gauge.heading),
            gauge is frame.gauge,
        )
        for gauge in Gauge
    ]
    for points in _SMOOTHINGS:
        label = "No smoothing" if points == 1 else f"Smooth over {points}"
        tip = f"Each point is drawn as the mean of the last {points}." * (points > 1)
        items.append(
            Item(label, partial(want, smoothing=points), "now" * (points == frame.smoothing), tip)
        )
    menu(window, ui, "gauge", items)
