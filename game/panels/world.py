"""The controls of what holds all over the world: chance, rewards and traps."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from pygame import Rect

from engine import InputError, World
from engine.doors.window import LOSES_THE_TRIP, NUMBERS, SIZE, Axis, world_axes
from game.dialogs.numbers import Field
from game.panels.parameters import draw_name
from game.panels.workspace import Workspace
from game.ui.canvas import SMALL
from game.ui.input import Entry

_TENFOLD = (10, 12, 14, 16, 18, 20, 25, 30, 35, 40, 45, 50, 60, 70, 80, 90)
# Finer towards 0, where the best policy changes most often.
_PENALTIES = [-each / unit for unit in (1000, 100) for each in _TENFOLD]
_PENALTIES += [-each / 10 for each in _TENFOLD[:8]]
_CHANCES = (0, 0.01, 0.02, *(n / 20 for n in range(1, 21)))
_SIZES = (0, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100)


class Dial(NamedTuple):
    name: str  # of the part of an edit
    tip: str
    stops: tuple[float, ...] = ()  # of its slider, if it has one
    unstated: str = ""  # what no value means

    @property
    def label(self) -> str:
        return self.name.replace("_", " ")


_MAIN = (
    Dial("slip", "The chance that a move goes astray, except on ice, which has its own.", _CHANCES),
    Dial("gusts", "The chance that the wind is a cell stronger or weaker.", _CHANCES),
    Dial(
        "discount",
        "What a reward is worth for each step that it lies ahead.",
        (*(n / 10 for n in range(1, 8)), 0.75, 0.8, 0.85, *(n / 100 for n in range(90, 101))),
    ),
    Dial(
        "step_reward",
        "The reward of a plain move. Below 0 it is a cost.",
        (*_PENALTIES[::-1], 0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1),
    ),
)
_MORE = (
    Dial("noise", "The standard deviation of each move's cost or reward.", _SIZES),
    Dial("bump_reward", "The reward of a move into a wall.", unstated="as a step"),
    Dial("trap_cost", "Paid on top of a move into a trap.", _SIZES),
    Dial(
        "trap_worth",
        "The value of each trap that has none of its own. Leave it empty, and a fall is worth "
        "what the start is.",
        unstated="loses the trip",
    ),
)
_WIDE_FROM = 30  # stops: a slider with so many gets a row of its own


def draw_world(space: Workspace, column: Rect) -> None:
    ui, window = space.ui, space.window
    world, folded = window.lane.world, window.screen.folded
    values = {dial: _value(space, dial.name) for dial in _MAIN + _MORE if _applies(dial, world)}
    restarts = _value(space, "trap_restarts")

    def draw(column: Rect) -> None:
        for dial in filter(values.__contains__, _MAIN):
            _draw_dial(space, column, dial, values[dial])
        row, is_open = ui.take(column, "top", 24), "traps" not in folded
        fold = partial(folded.symmetric_difference_update, {"traps"})
        ink = (
            ui.theme.ink
            if ui.zone("traps heading", row, click=fold, tip="More of the world's settings")
            else ui.theme.muted
        )
        ui.icon("down" if is_open else "step", ui.take(row, "left", 10).center, ink, 11)
        ui.text("Noise and traps", ui.inset(row, 6, 0), SMALL, ink)
        if is_open:
            for dial in filter(values.__contains__, _MORE):
                _draw_dial(space, column, dial, values[dial])
            row, command = ui.take(column, "top", 28), space.commands["trap restarts"]
            ui.text("a fall", ui.take(row, "left", 86))
            label = "leads to the start" if restarts else "ends the episode"
            ui.button(
                "trap restarts", ui.inset(row, 0, 2), command.run, label, "", "filled", command.tip
            )

    if window.screen.typing_world:
        window.screen.typing_world, dial = False, next(iter(values))
        text = _text(values[dial])
        accept = partial(_type, space, dial)
        ui.input.entry = Entry(f"world {dial.label} value", text, lambda t: t == text or accept(t))
    ui.steady("world", column, (values, restarts, "traps" in folded, window.sweeping.axis), draw)


def draw_dials(space: Workspace, column: Rect, names: Sequence[str]) -> None:
    """Only these."""
    for dial in _MAIN + _MORE:
        if dial.name in names and _applies(dial, space.window.lane.world):
            _draw_dial(space, column, dial, _value(space, dial.name))


def _applies(dial: Dial, world: World) -> bool:
    is_idle = dial.name == "gusts" and not (world.rules.wind or world.rules.gusts)
    return dial.name in world.edits and not is_idle


def _value(space: Workspace, name: str) -> Any:
    value = space.window.editor.setting(space.window.frame, space.window.lane.world, name)
    return None if value == LOSES_THE_TRIP else value


def _text(value: float | None) -> str:
    return "" if value is None else f"{value + 0.0:.4g}".replace("-", "−")


def _type(space: Workspace, dial: Dial, text: str) -> None:
    field = Field(dial.label, None, NUMBERS.get(dial.name, SIZE), dial.name == "trap_worth")
    try:
        value = field.read(text)
        space.window.editor.set_world(dial.name, LOSES_THE_TRIP if value is None else value)
    except InputError as error:
        space.window.messages.complain(str(error))


def _draw_dial(space: Workspace, column: Rect, dial: Dial, value: float | None) -> None:
    ui, editor, name, stops = space.ui, space.window.editor, f"world {dial.label}", dial.stops
    row, tip = ui.take(column, "top", 28), f"{dial.tip} ({space.commands['world'].keys[0]})"
    words = ui.take(row, "left", 86)
    if (axis := Axis(f"world.{dial.name}")) in world_axes(space.window.lane.world):
        draw_name(ui, space.window, f"{name} name", words, axis, tip)
    else:
        ui.zone(f"{name} name", words, tip=tip)
        ui.text(dial.label, words)
    field = ui.inset(ui.take(row, "right", 58), 0, 2)
    ui.field(f"{name} value", field, _text(value), partial(_type, space, dial), tip)
    if value is None:
        ui.text(dial.unstated, ui.inset(row, 8, 0), SMALL, ui.theme.muted, "right")
    if value is None or not stops:
        return

    def begin() -> Callable[[float], None]:
        last, gesture = value, editor.gesture()

        def slide(share: float) -> None:
            nonlocal last
            if (new := stops[round(share * (len(stops) - 1))]) != last:
                last = new
                editor.set_world(dial.name, new, gesture)

        return slide

    track = ui.take(column, "top", 20) if len(stops) >= _WIDE_FROM else row
    share = float(np.interp(value, stops, np.linspace(0, 1, len(stops))))
    ui.slider(name, track, share, begin, tip=tip)
