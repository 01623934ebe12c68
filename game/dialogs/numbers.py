"""Typing a few numbers beside the pointer."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from pygame import Rect

from engine import InputError
from engine.doors.window import MAX_COST, Limits, number
from game.dialogs.frames import beside, cover
from game.state.window_state import WindowState
from game.ui.canvas import SMALL, STRONG
from game.ui.input import TABS, Entry
from game.ui.widgets import Ui

_WIDTH, _MARGIN, _ROW = 264, 12, 34  # points


class Field(NamedTuple):
    name: str
    value: float | None
    limits: Limits
    may_be_empty: bool = False

    @property
    def text(self) -> str:
        return "" if self.value is None else f"{self.value + 0.0:.12g}"

    def read(self, text: str) -> float | None:
        """A comma is a decimal mark, and a fraction such as 2/3 is a number too."""
        if self.may_be_empty and not text.strip():
            return None
        above, is_fraction, below = text.replace("−", "-").replace(",", ".").partition("/")
        try:
            value = float(above) / (float(below) if is_fraction else 1)
        except (ValueError, ZeroDivisionError):
            value = math.nan
        low, high = self.limits
        if low <= value <= high:
            return value
        end = "up" if high == MAX_COST else f"to {number(high)}"
        span = "" if low == -MAX_COST else f" from {number(low)} {end}"
        raise InputError(f"The {self.name} must be a number{span}, and {text!r} is not.")


class Answer(NamedTuple):
    name: str
    label: str
    key: str
    take: Callable[..., object]  # the value of each field


def ask_numbers(
    window: WindowState,
    ui: Ui,
    title: str,
    fields: Sequence[Field],
    answers: Sequence[Answer],
    note: str = "",
    typed: str = "",
) -> None:
    """Enter gives the first answer. What was `typed` already begins the first field."""
    anchor = Rect(ui.input.pointer, (1, ui.px(8)))

    def give(answer: Answer) -> None:
        window.close_dialog()
        try:
            pairs = zip(fields, entries, strict=True)
            answer.take(*(f.value if e.text == f.text else f.read(e.text) for f, e in pairs))
        except InputError as error:
            window.messages.complain(str(error))

    def tab(by: int) -> None:
        index = next((n for n, each in enumerate(entries) if each is ui.input.entry), 0)
        ui.input.entry = entries[(index + by) % len(entries)]
        ui.input.entry.select_all()

    def draw(ui: Ui) -> None:
        cover(ui, window)
        height = ui.px(44 + _ROW * (len(fields) + len(answers)))
        height += (
            ui.height(note, ui.px(_WIDTH) - 2 * ui.px(_MARGIN), SMALL) + ui.px(6) if note else 0
        )
        room = ui.inset(beside(ui, anchor, ui.px(_WIDTH), height), _MARGIN, 8)
        ui.text(title, ui.take(room, "top", 28), STRONG)
        for entry in entries:
            row = ui.inset(ui.take(room, "top", _ROW), 0, 2)
            ui.field(entry.name, ui.take(row, "right", 96), entry.text, entry.accept, own=entry)
            ui.text(entry.name, row)
        if note:
            ui.take(room, "top", 2)
            ui.paragraph(note, room, SMALL, ui.theme.muted)
            ui.take(room, "top", 4)
        for answer in answers:
            place, action = ui.inset(ui.take(room, "top", _ROW), 0, 2), partial(give, answer)
            is_first = answer is answers[0]
            ui.button(
                answer.name,
                place,
                action,
                answer.label,
                "",
                "primary" if is_first else "filled",
                answer.key,
            )
            ui.input.keys[answer.key] = action
        ui.input.keys |= {key: partial(tab, by) for key, by in TABS.items()}

    entries = [
        Entry(each.name, each.text, lambda _: give(answers[0]), keep_on_leaving=False)
        for each in fields
    ]
    if typed:
        entries[0].type(typed)
    window.open_dialog(draw)
    ui.input.entry = entries[0]
