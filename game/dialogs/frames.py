"""The shells of dialogs: a sheet in the middle of the window, and a menu by its button."""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import pygame
from pygame import Rect

from game.state.window_state import WindowState
from game.ui.canvas import SMALL, TITLE, cut
from game.ui.input import Action
from game.ui.widgets import Ui

_STEPS = {"↓": 1, "PgDn": 1, "↑": -1, "PgUp": -1}  # a clicker has no other keys to reach a row with


class Item(NamedTuple):
    label: str
    action: Action | None
    note: str = ""
    tip: str = ""
    chosen: bool = False


class Cursor:
    """The row that the keys have reached in a scrolling list, or -1. `arrive` hears of a move."""

    def __init__(
        self, name: str, index: int = -1, arrive: Callable[[int], object] = lambda index: None
    ) -> None:
        self.index, self._name, self._arrive, self._has_moved = index, name, arrive, True

    def listen(self, ui: Ui, count: int) -> None:
        def move(by: int) -> None:
            if ui.input.entry and ui.input.entry.keep_on_leaving:  # as a click on the row does
                ui.input.accept()
            self.index = (max(self.index, 0) - 1 if by < 0 else self.index + 1) % count
            self._has_moved = True
            self._arrive(self.index)

        if count:
            ui.input.keys |= {key: functools.partial(move, by) for key, by in _STEPS.items()}

    def is_on(self, ui: Ui, index: int, rect: Rect) -> bool:
        """Call it for each row. The one that was just reached is scrolled into view."""
        if index == self.index and self._has_moved:
            self._has_moved = False
            ui.scrolls[self._name] += rect.y - rect.clamp(ui.surface.get_clip()).y
        return index == self.index


def scroll_by_keys(ui: Ui, name: str) -> None:
    """For a text, which has no rows to choose from."""
    for key, by in _STEPS.items():
        ui.input.keys[key] = functools.partial(ui.scroll, name, -by * (4 if "Pg" in key else 1))


def cover(ui: Ui, window: WindowState) -> None:
    """Keep the pointer from all that is drawn so far. A click there, or Esc, closes the dialog."""
    ui.zone("outside", ui.surface.get_rect(), click=window.close_dialog, solid=True)
    ui.input.keys["Esc"] = window.close_dialog


def sheet(ui: Ui, window: WindowState, title: str, width: float, height: float) -> Rect:
    """Draw an empty dialog of at most this size, and return the room inside it."""
    cover(ui, window)
    ui.surface.blit(_shade(ui.surface.size), (0, 0))
    whole = ui.inset(ui.surface.get_rect(), 10)
    box = Rect(0, 0, min(ui.px(width), whole.width), min(ui.px(height), whole.height))
    box.center = whole.center
    ui.zone("dialog", box, solid=True)
    ui.box(box, ui.theme.panel, 12, ui.theme.rule)
    room = ui.inset(box, 18, 14)
    head = ui.take(room, "top", 32)
    corner = ui.take(head, "right", 32)
    ui.button("close", corner, window.close_dialog, icon="close", tip="Close (Esc)")
    ui.text(title, head, TITLE)
    ui.take(room, "top", 8)
    return room


def buttons(ui: Ui, row: Rect, items: Sequence[Item]) -> None:
    """At the right of `row`, which shrinks. The first is the default, on Enter."""
    for index, item in enumerate(items):
        rect = cut(row, "right", ui.button_width(item.label) + ui.px(8))
        ui.button(item.label, rect, item.action, item.label, look="filled" if index else "primary")
        ui.take(row, "right", 8)
    if items[0].action:
        ui.input.keys["Enter"] = items[0].action


def closing(window: WindowState, action: Action) -> Action:
    def act() -> None:
        window.close_dialog()
        action()

    return act


def ask(window: WindowState, title: str, text: str, *answers: Item) -> None:
    def draw(ui: Ui) -> None:
        height = ui.height(text, ui.px(444)) / ui.scale
        room = sheet(ui, window, title, 480, 124 + height)
        items = [
            item._replace(action=closing(window, item.action or window.close_dialog))
            for item in answers
        ]
        buttons(ui, ui.take(room, "bottom", 32), items)
        scroll_by_keys(ui, "question")
        with ui.scrolling("question", room) as column:
            ui.paragraph(text, column)

    window.open_dialog(draw)


def beside(ui: Ui, anchor: Rect, width: int, height: int) -> Rect:
    """A panel under `anchor`, or wherever it fits."""
    whole = ui.inset(ui.surface.get_rect(), 4)
    size = min(width, whole.width), min(height, whole.height)
    box = Rect((anchor.x, anchor.bottom + ui.px(4)), size)
    box.clamp_ip(whole)
    ui.zone("dialog", box, solid=True)
    ui.box(box, ui.theme.panel, 8, ui.theme.disabled)
    return box


def menu(window: WindowState, ui: Ui, anchor_name: str, items: Sequence[Item]) -> None:
    """Open a list under a zone. The arrow keys and Enter work it too."""
    zones = (zone.rect for zone in ui.input.zones if zone.name == anchor_name)
    anchor = next(zones, Rect(ui.surface.width // 3, ui.px(48), 0, 0))
    cursor = Cursor("menu", next((index for index, item in enumerate(items) if item.chosen), -1))
    ui.scrolls["menu"] = 0

    def draw(ui: Ui) -> None:
        cover(ui, window)
        widest = max(ui.width(item.label) + ui.width(item.note, SMALL) for item in items)
        width = max(widest + ui.px(64), anchor.width)
        box = beside(ui, anchor, width, len(items) * ui.px(28) + 2 * ui.px(5))
        cursor.listen(ui, len(items))
        with ui.scrolling("menu", ui.inset(box, 0, 5), 5) as column:
            for index, item in enumerate(items):
                action = item.action and closing(window, item.action)
                rect = ui.take(column, "top", 28)
                row(ui, rect, item._replace(action=action), cursor.is_on(ui, index, rect))
                if action and index == cursor.index:
                    ui.input.keys["Enter"] = action

    window.open_dialog(draw)


def row(ui: Ui, rect: Rect, item: Item, lit: bool = False, icon: str = "") -> None:
    theme = ui.theme
    hovered = ui.zone(f"item {item.label}", rect, click=item.action, tip=item.tip)
    if (hovered and item.action and rect.collidepoint(ui.input.pointer)) or lit:
        ui.box(rect, theme.control, 5)
    room = ui.inset(rect, 8, 0)
    if icon:
        ui.icon(icon, ui.take(room, "left", 16).center, theme.muted, 16)
        ui.take(room, "left", 8)
    ink = theme.accent if item.chosen else theme.ink if item.action else theme.disabled
    note = cut(room.copy(), "right", room.width * 2 // 3)
    room.width -= ui.text(item.note, note, SMALL, theme.muted, "right") + ui.px(8)
    ui.text(item.label, room, colour=ink)


@functools.lru_cache(maxsize=1)
def _shade(size: tuple[int, int]) -> pygame.Surface:
    shade = pygame.Surface(size, pygame.SRCALPHA)
    shade.fill((10, 14, 20, 120))
    return shade
