"""Routing events to the zones that the last drawing left behind."""

import math
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import pygame
from pygame import Rect

from game.ui.entry import Entry as Entry

Pixel = tuple[int, int]
Action = Callable[[], object]
Turn = Callable[[int], object]  # takes notches of the wheel

TABS = {"Tab": 1, "Shift+Tab": -1}
_COMMANDS_WHILE_WRITING = re.compile(r"Ctrl\+(Enter|[SUP])|.*(F\d+|PgUp|PgDn)")
_SETTLING = 0.7  # seconds in which a change of the screen may itself move the pointer
_ONE_TURN = 1.0  # seconds; after a longer rest of the wheel, a new gesture begins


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
    _parked_at: float = -math.inf
    _button: int = 0

    @property
    def is_parked(self) -> bool:
        return self.rested_at == math.inf and self._parked_at > -math.inf

    def park(self) -> None:
        """Nothing answers the pointer's mere presence until it is moved again."""
        self.rested_at, self._parked_at = math.inf, time.monotonic()

    def zone_at_pointer(self) -> Zone | None:
        return next((z for z in reversed(self.zones) if z.rect.collidepoint(self.pointer)), None)

    def move(self, at: Pixel) -> None:
        self.pointer = at
        if (now := time.monotonic()) - self._parked_at > _SETTLING:
            self.rested_at, self._parked_at = now, -math.inf
        self.turning = None
        if self.drag:
            self.drag.move(at)

    def press(self, at: Pixel, button: int) -> None:
        self.release(self.pointer, self._button)
        self.pointer, self.rested_at = at, math.inf
        self._parked_at = -math.inf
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
        elif entry.is_live and _COMMANDS_WHILE_WRITING.fullmatch(key):
            self.entry = None
            return False
        else:
            entry.press(key)
        return key not in self.keys or key == "Enter"
