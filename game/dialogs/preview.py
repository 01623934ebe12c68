"""The panel beside a file's preview, where the choices of how to read it can be changed."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from pygame import Rect

from engine import Graph, Maze, World
from engine.doors.window import MEANINGS, NO_COST, Question, Reading, format_titles
from game.dialogs.frames import Cursor, Item, buttons, menu
from game.state.preview import Preview
from game.ui.canvas import SMALL, STRONG, TITLE, cut
from game.ui.input import TABS, Action, Entry
from game.ui.widgets import Ui

_WIDTH, _LABEL, _ROW = 340, 72, 28  # points
_ENDS: tuple[Question, ...] = "start", "target"
_SCROLL = "preview"


class _Choice(NamedTuple):
    name: str
    label: str
    options: Sequence[tuple[str, Action]]
    chosen: str  # the label of an option, or empty
    doubt: str = ""


class PreviewPanel:
    """Call it to draw. It takes its place off the right of `room`, or all of it if it must."""

    def __init__(self) -> None:
        self._cursor = Cursor(_SCROLL)
        self._first_open = ""  # the row that was last scrolled into view, for being in doubt

    def __call__(self, preview: Preview, ui: Ui, room: Rect) -> None:
        rect = cut(room, "right", min(ui.px(_WIDTH), room.width * 11 // 20))
        ui.fill(rect, ui.theme.panel)
        ui.rule(rect, "left")
        inside = ui.inset(rect, 0, 8)
        ui.text(preview.path.name, ui.inset(ui.take(inside, "top", 28), 14, 0), TITLE)
        foot = ui.inset(ui.take(inside, "bottom", 32), 14, 0)
        keys = dict(ui.input.keys)
        accept = Item("Open", preview.take if preview.is_settled else None)
        buttons(ui, foot, [accept, Item("Cancel", preview.cancel)])
        questions = preview.reading.questions if preview.reading else []
        for question in [each for each in questions if each != "legend"][:1]:
            needs = ui.first_fitting([f"Needs a {question}", f"{_capital(question)}?"], foot, SMALL)
            ui.text(needs, foot, SMALL, ui.theme.bad)
        choices = [*_choices(preview)]
        self._listen(ui, preview, choices)
        with ui.scrolling(_SCROLL, ui.inset(inside, 0, 6), 14) as column:
            self._draw_rows(ui, preview, choices, column)
        if preview.window.dialog:  # a menu has the keys
            ui.input.keys = keys
        if not preview.reading:
            ui.fill(room, ui.theme.backdrop)
            ui.text("Nothing to show", room, colour=ui.theme.muted, align="centre")
            room.width = 0

    def _listen(self, ui: Ui, preview: Preview, choices: list[_Choice]) -> None:
        ui.input.keys |= dict.fromkeys(TABS, partial(_to_other_field, ui, preview))
        ui.input.keys["Enter"] = preview.take
        if ui.input.entry:
            return
        self._cursor.listen(ui, len(choices))
        for choice in choices[self._cursor.index :][:1] if self._cursor.index >= 0 else ():
            labels = [label for label, _ in choice.options]
            at = labels.index(choice.chosen) if choice.chosen in labels else None
            ui.input.keys["→"] = choice.options[0 if at is None else (at + 1) % len(labels)][1]
            ui.input.keys["←"] = choice.options[(at or 0) - 1][1]
            ui.input.keys["Space"] = partial(_open_menu, ui, preview, choice)

    def _draw_rows(self, ui: Ui, preview: Preview, choices: list[_Choice], column: Rect) -> None:
        reading = preview.reading
        if preview.trouble:
            ui.paragraph(_sentence(preview.trouble), column, SMALL, ui.theme.bad)
        elif reading:
            ui.paragraph(_sentence(reading.summary), column, STRONG)
        sought: dict[str, Rect] = {}
        for index, choice in enumerate(choices):
            row = _labelled(ui, column, choice.label, is_open=bool(choice.doubt))
            if self._cursor.is_on(ui, index, row):
                ui.box(ui.inset(row, -2), ui.theme.panel, 8, ui.theme.accent)
            _draw_choice(ui, preview, choice, row)
            if choice.doubt:
                ui.take(column, "top", 3)
                ui.paragraph(_sentence(choice.doubt), column, SMALL, ui.theme.bad)
                sought[choice.name] = row.move_to(height=column.y - row.y)
        if not reading:
            return
        for end in _ENDS:
            top = column.y
            _draw_end(ui, preview, reading, end, column)
            place = column.move_to(y=top, height=column.y - top)
            if ui.input.entry and ui.input.entry.name == f"{end} field":
                sought = {end: place} | sought
            elif end in reading.doubts:
                sought[end] = place
        ui.take(column, "top", 10)
        for note in reading.notes:
            ui.paragraph(_sentence(note), column, SMALL, ui.theme.muted)
        self._bring_into_view(ui, preview, sought)

    def _bring_into_view(self, ui: Ui, preview: Preview, sought: dict[str, Rect]) -> None:
        """In a small window the next question may be far down, and trouble is at the top."""
        name = preview.trouble or next(iter(sought), "")
        if name != self._first_open:
            self._first_open, preview.window.screen.redraw = name, True
            if preview.trouble:
                ui.scrolls[_SCROLL] = 0
            elif rect := sought.get(name):
                ui.scrolls[_SCROLL] += rect.y - rect.clamp(ui.surface.get_clip()).y


def _choices(preview: Preview) -> Iterator[_Choice]:
    reading, titles = preview.reading, format_titles()
    doubts = {key: doubt.cause for key, doubt in reading.doubts.items()} if reading else {}

    def choice(key: str, label: str, names: dict[Any, str], value: Any, question: Any) -> _Choice:
        options = [(names[each], partial(preview.choose, **{key: each})) for each in names]
        doubt = doubts.get(question, "")
        return _Choice(key, label, options, "" if doubt else names.get(value, ""), doubt)

    names = {
        name: _capital(title.removeprefix("a ").removeprefix("an "))
        for name, title in titles.items()
    }
    used = preview.choices.format or (reading.format if reading else "")
    yield choice("format", "Read as", names, used.strip().casefold(), "format")
    if not reading:
        return
    world = reading.world
    if isinstance(world, Graph):
        ways = {False: "Both ways", True: "One way"}
        yield choice("directed", "Edges", ways, world.directed, "direction")
        costs = {name: name for name in reading.costs} | {NO_COST: "1 for every edge"}
        yield choice("cost", "Cost", costs, reading.cost or NO_COST, "cost")
    if isinstance(world, Maze):
        yield choice("moves", "Moves", {4: "4", 8: "8"}, world.moves, None)
    meanings = {each: f"Costs {each}" if each.isdigit() else _capital(each) for each in MEANINGS}
    for symbol in sorted(reading.legend):
        options = [
            (meanings[each], partial(preview.set_meaning, symbol, each)) for each in meanings
        ]
        chosen = meanings.get(reading.legend[symbol], "Floor")
        label = _symbol_label(symbol)
        doubt = "a guess; change it if it is wrong" if symbol in reading.guessed else ""
        yield _Choice(f"symbol {symbol}", label, options, chosen, doubt)


def _labelled(ui: Ui, column: Rect, label: str, *, is_open: bool) -> Rect:
    """The rest of a new row."""
    ui.take(column, "top", 7)
    row = ui.take(column, "top", _ROW)
    ui.text(label, ui.take(row, "left", _LABEL), colour=ui.theme.bad if is_open else ui.theme.ink)
    return row


def _draw_choice(ui: Ui, preview: Preview, choice: _Choice, row: Rect) -> None:
    if choice.name not in ("directed", "moves"):
        open_menu = partial(_open_menu, ui, preview, choice)
        ui.dropdown(choice.name, row, choice.chosen or "Choose", open_menu)
        return
    width = (row.width - ui.px(4)) // 2
    for side, (label, action) in zip(("left", "right"), choice.options, strict=True):
        is_chosen = label == choice.chosen
        ui.button(
            label, cut(row, side, width), action, label, look="chosen" if is_chosen else "filled"
        )


def _open_menu(ui: Ui, preview: Preview, choice: _Choice) -> None:
    items = [Item(label, action, chosen=label == choice.chosen) for label, action in choice.options]
    menu(preview.window, ui, choice.name, items)


def _entry(preview: Preview, reading: Reading[World], end: Question) -> Entry:
    world = reading.world
    states = () if end in reading.doubts else [world.start] if end == "start" else world.targets
    text = world.name(states[0]) if len(states) == 1 else f"{len(states):,} of them" * bool(states)

    def accept(typed: str) -> None:
        if typed != text:
            preview.mark(end, typed.strip() or None)

    return Entry(f"{end} field", text, accept)


def _to_other_field(ui: Ui, preview: Preview) -> None:
    """Even if it is scrolled out of sight."""
    is_on_start = ui.input.entry and ui.input.entry.name == "start field"
    ui.input.accept()
    if preview.reading:
        ui.input.entry = _entry(preview, preview.reading, "target" if is_on_start else "start")


def _draw_end(
    ui: Ui, preview: Preview, reading: Reading[World], end: Question, column: Rect
) -> None:
    """A field for the start or the target, and a button that lets a click on the board set it."""
    world, doubt, entry = reading.world, reading.doubts.get(end), _entry(preview, reading, end)
    row = _labelled(ui, column, _capital(end), is_open=bool(doubt))
    is_placing = preview.placing == end
    pick = partial(setattr, preview, "placing", "" if is_placing else end)
    tip = f"Click the {end} on the board"
    place = ui.take(row, "right", 32)
    ui.button(
        f"pick {end}",
        place,
        pick,
        icon="pointer",
        look="chosen" if is_placing else "filled",
        tip=tip,
    )
    ui.take(row, "right", 4)
    ui.field(entry.name, row, entry.text, entry.accept, align="left")
    if is_placing:
        ui.take(column, "top", 3)
        how = "column,row" if isinstance(world, Maze) else "its name"
        advice = (
            f"{_sentence(doubt.cause) + ' ' if doubt else ''}Click one on the board, or type {how}."
        )
        ui.paragraph(advice, column, SMALL, ui.theme.bad if doubt else ui.theme.muted)


def _symbol_label(symbol: str) -> str:
    """The font has few of the signs that mazes are drawn with."""
    if symbol == " ":
        return "space"
    return f"“{symbol}”" if ord(max(symbol)) < 0x250 else f"U+{ord(symbol[0]):X}"


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _sentence(text: str) -> str:
    return _capital(text).rstrip(".") + "."
