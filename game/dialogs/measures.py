"""Choosing what the chart plots, and how smoothly."""

from functools import partial

from engine.doors.window import Gauge
from game.dialogs.frames import Item, menu
from game.state.window_state import WindowState
from game.ui.widgets import Ui

_TIPS = {
    Gauge.COST: "What the moves of each episode cost.",
    Gauge.REWARD: "The sum of each episode's rewards, with no discount. A cost counts below 0.",
    Gauge.REGRET: "What each episode's moves gave up against the best ones. It has no luck in it.",
    Gauge.TOTAL_COST: "The cost of all episodes so far.",
    Gauge.TOTAL_REWARD: "The rewards of all episodes so far.",
    Gauge.TOTAL_REGRET: "The regret of all episodes so far. It goes flat once all moves are best.",
    Gauge.ARRIVAL: "The share of episodes that reach a target.",
    Gauge.VALUE_ERROR: "How far its values are from the true ones: the root mean square of V − V* "
    "over all states. A value that it lacks counts as 0.",
}
_SMOOTHINGS = 1, 5, 20, 100


def ask_measure(window: WindowState, ui: Ui) -> None:
    frame, want = window.frame, window.worker.want
    items = [
        Item(gauge.title, partial(want, gauge=gauge), "", tip, gauge is frame.gauge)
        for gauge, tip in _TIPS.items()
    ]
    for points in _SMOOTHINGS:
        label = "No smoothing" if points == 1 else f"Smooth over {points}"
        tip = f"Each point is drawn as the mean of the last {points}." * (points > 1)
        items.append(
            Item(label, partial(want, smoothing=points), "now" * (points == frame.smoothing), tip)
        )
    menu(window, ui, "gauge", items)
