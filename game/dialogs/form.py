"""A few texts to type. A mistake keeps the form open, with all that was typed."""

from collections.abc import Callable, Mapping
from functools import partial

from engine import InputError
from game.dialogs.frames import Item, buttons, sheet
from game.state.window_state import WindowState
from game.ui.canvas import SMALL
from game.ui.entry import Entry
from game.ui.input import TABS
from game.ui.widgets import Ui

_WIDTH, _ROW, _LABEL = 440, 34, 84  # points


def ask_texts(
    window: WindowState,
    ui: Ui,
    title: str,
    fields: Mapping[str, str],
    answers: Mapping[str, Callable[..., object]],
    note: str = "",
) -> None:
    """Each answer is a button, and takes the text of every field. Enter gives the first."""
    trouble = ""

    def give(answer: Callable[..., object]) -> None:
        nonlocal trouble
        window.close_dialog()
        try:
            answer(*(entry.text for entry in entries))
        except InputError as error:
            trouble = str(error)
            show()

    def tab(by: int) -> None:
        index = next((n for n, each in enumerate(entries) if each is ui.input.entry), 0)
        ui.input.entry = entries[(index + by) % len(entries)]
        ui.input.entry.select_all()

    def draw(ui: Ui) -> None:
        words = trouble or note
        tall = ui.height(words, ui.px(_WIDTH - 36), SMALL) / ui.scale + 8 if words else 0
        room = sheet(ui, window, title, _WIDTH, 110 + _ROW * len(entries) + tall)
        items = [Item(label, partial(give, answer)) for label, answer in answers.items()]
        buttons(ui, ui.take(room, "bottom", 32), items)
        for entry in entries:
            row = ui.inset(ui.take(room, "top", _ROW), 0, 2)
            ui.text(entry.name, ui.take(row, "left", _LABEL))
            ui.field(entry.name, row, entry.text, entry.accept, align="left", own=entry)
        ui.take(room, "top", 4)
        with ui.clipped(room):
            ui.paragraph(words, room, SMALL, ui.theme.bad if trouble else ui.theme.muted)
        ui.input.keys |= {key: partial(tab, by) for key, by in TABS.items()}

    def show() -> None:
        window.open_dialog(draw)
        ui.input.entry = entries[0]

    first = next(iter(answers.values()))
    entries = [
        Entry(*each, lambda _: give(first), keep_on_leaving=False) for each in fields.items()
    ]
    show()
