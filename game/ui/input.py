"""Routing events to the zones that the last drawing left behind."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from string import ascii_uppercase, digits, punctuation
from typing import NamedTuple

import pygame
from pygame import Rect

Pixel = tuple[int, int]
Action = Callable[[], object]
Turn = Callable[[int], object]  # takes notches of the wheel

_COMMAND = pygame.KMOD_CTRL | pygame.KMOD_META
_LONGEST_ENTRY = 1000
_ONE_TURN = 1.0  # seconds; after a longer rest of the wheel, a new gesture begins
_REPEAT_AFTER, _REPEAT_EVERY = 0.35, 0.045  # seconds


class Press(NamedTuple):
    at: Pixel
    button: int
    shift: bool


class Drag(NamedTuple):
    move: Callable[[Pixel], object]
    drop: Callable[[Pixel], object] = lambda at: None


@dataclass(slots=True)
class Zone:
    """A part of the window that answers. Later zones lie over earlier ones."""

    name: str
    rect: Rect
    click: Action | None = None
    press: Callable[[Press], Drag | None] | None = None
    wheel: Callable[[int], Turn | None] | None = None  # may return what takes the further notches
    tip: str = ""
    solid: bool = False  # the wheel does not reach what is under it
    is_field: bool = False  # Tab stops here


@dataclass
class Entry:
    """Text that is being typed. At first all of it is selected."""

    name: str
    text: str
    accept: Callable[[str], object]
    keep_on_leaving: bool = True  # a click elsewhere accepts it
    selected: bool = True

    def type(self, text: str) -> None:
        self.text = (("" if self.selected else self.text) + text)[:_LONGEST_ENTRY]
        self.selected = False


@dataclass
class Input:
    zones: list[Zone] = field(default_factory=list)
    keys: dict[str, Action] = field(default_factory=dict)  # of an open dialog
    pointer: Pixel = (-1, -1)
    rested_at: float = 0.0
    held: str = ""  # the zone in which the button went down
    drag: Drag | None = None
    entry: Entry | None = None
    shift: bool = False
    turning: Turn | None = None
    _turned_at: float = 0.0
    _button: int = 0

    def zone_at_pointer(self) -> Zone | None:
        return next((z for z in reversed(self.zones) if z.rect.collidepoint(self.pointer)), None)

    def move(self, at: Pixel) -> None:
        self.pointer, self.rested_at = at, time.monotonic()
        self.turning = None
        if self.drag:
            self.drag.move(at)

    def press(self, at: Pixel, button: int) -> None:
        self.release(self.pointer, self._button)
        self.pointer, self.rested_at = at, float("inf")
        self.turning = None
        zone = self.zone_at_pointer()
        if self.entry and self.entry.keep_on_leaving and (not zone or zone.name != self.entry.name):
            self.accept()
        if zone and (zone.press or button == pygame.BUTTON_LEFT):
            self.held, self._button = zone.name, button
            self.drag = zone.press(Press(at, button, self.shift)) if zone.press else None

    def release(self, at: Pixel, button: int) -> None:
        if button != self._button:
            return
        self.pointer = at
        zone, held, drag = self.zone_at_pointer(), self.held, self.drag
        self.let_go()
        if drag:
            drag.drop(at)
        elif zone and zone.name == held and zone.click:
            zone.click()

    def let_go(self) -> None:
        self.held, self.drag, self._button = "", None, 0

    def turn_wheel(self, notches: int) -> None:
        before, self._turned_at = self._turned_at, time.monotonic()
        if self.turning and self._turned_at - before < _ONE_TURN:
            self.turning(notches)
            return
        for zone in reversed(self.zones):
            if zone.rect.collidepoint(self.pointer) and (zone.wheel or zone.solid):
                self.turning = zone.wheel(notches) if zone.wheel else None
                return

    def tab(self, by: int) -> None:
        """Keep what is typed, and go to the next or the previous field that nothing covers."""
        cover = max((index for index, zone in enumerate(self.zones) if zone.solid), default=0)
        fields = [zone for zone in self.zones[cover:] if zone.is_field and zone.rect][::by]
        names = [zone.name for zone in fields]
        if self.entry and self.entry.name in names:
            index = names.index(self.entry.name)
            fields = fields[index + 1 :] + fields[:index]
        self.accept()
        if fields and fields[0].click:
            fields[0].click()

    def accept(self) -> None:
        if entry := self.entry:
            self.entry = None
            entry.accept(entry.text)

    def edit(self, key: str) -> bool:
        """Let the entry have a key. Return whether it wanted it."""
        if not (entry := self.entry) or (key == "Esc" and not entry.keep_on_leaving):
            return False
        if key == "Enter":
            self.accept()
        elif key in TABS and entry.keep_on_leaving:
            return False
        elif key == "Esc":
            self.entry = None
        elif key in ("Backspace", "Del"):
            entry.text, entry.selected = "" if entry.selected else entry.text[:-1], False
        elif key == "Ctrl+V":
            entry.type(pygame.scrap.get_text().strip())
        elif key in ("Ctrl+A", "→", "End"):
            entry.selected = key == "Ctrl+A"
        return key not in self.keys or key == "Enter"


class HeldKey:
    """Repeats a key, at most once a frame. pygame's own repeats pile up during a stall."""

    def __init__(self) -> None:
        self._event: pygame.Event | None = None
        self._due = 0.0

    def press(self, event: pygame.Event, repeats: bool) -> None:
        self._event, self._due = event if repeats else None, time.monotonic() + _REPEAT_AFTER

    def release(self, event: pygame.Event) -> None:
        if self._event and (event.key == self._event.key or event.mod != self._event.mod):
            self._event = None

    def repeat(self, held_at: float) -> str:
        """The key's name, if it was due again at this time, when it was known to be down."""
        if not self._event or held_at < self._due:
            return ""
        self._due = held_at + _REPEAT_EVERY
        return key_name(self._event)


TABS = {"Tab": 1, "Shift+Tab": -1}
_KEY_NAMES = {
    pygame.K_SPACE: "Space",
    pygame.K_RETURN: "Enter",
    pygame.K_KP_ENTER: "Enter",
    pygame.K_ESCAPE: "Esc",
    pygame.K_TAB: "Tab",
    pygame.K_BACKSPACE: "Backspace",
    pygame.K_DELETE: "Del",
    pygame.K_HOME: "Home",
    pygame.K_END: "End",
    pygame.K_PAGEUP: "PgUp",
    pygame.K_PAGEDOWN: "PgDn",
    pygame.K_LEFT: "←",
    pygame.K_RIGHT: "→",
    pygame.K_UP: "↑",
    pygame.K_DOWN: "↓",
    **{getattr(pygame, f"K_F{number}"): f"F{number}" for number in range(1, 13)},
}
# By scancode, what an American keyboard has there: alone, and with Shift.
_PLACES = {
    **{getattr(pygame, f"KSCAN_{each}"): (each, f"Shift+{each}") for each in ascii_uppercase},
    **{getattr(pygame, f"KSCAN_{each}"): (each, each) for each in digits},
    pygame.KSCAN_LEFTBRACKET: ("[", "{"),
    pygame.KSCAN_RIGHTBRACKET: ("]", "}"),
    pygame.KSCAN_COMMA: (",", "<"),
    pygame.KSCAN_PERIOD: (".", ">"),
}
_TYPED_WITH_OPTION = "[", "]", "<", ">"  # on many of a Mac's layouts


def key_name(event: pygame.Event) -> str:
    """A key as the command table spells it: "W", "?", "Space", "Shift+A", "Ctrl+Z", "Alt+1"."""
    typed: str = event.unicode
    shift = bool(event.mod & pygame.KMOD_SHIFT)
    command, alt = event.mod & _COMMAND, event.mod & pygame.KMOD_LALT
    is_sign = len(typed) == 1 and typed in punctuation + digits
    # A sign goes by what it types, since keyboards put signs in different places.
    if is_sign and (not alt or typed in _TYPED_WITH_OPTION):
        name, alt = typed, 0
        command = command and not event.mod & pygame.KMOD_RALT  # Windows sends AltGr with Ctrl
    elif event.key in _KEY_NAMES or 32 < event.key < 127:
        name = "Shift+" * shift + (_KEY_NAMES.get(event.key) or chr(event.key).upper())
    elif event.key > 127 and event.scancode in _PLACES:  # a letter of another alphabet
        name = _PLACES[event.scancode][shift]
    else:
        return ""
    if command and name == "6":  # AZERTY's minus, which SDL names by its digit
        name = "-"
    return "Ctrl+" * bool(command) + "Alt+" * bool(alt) + name
