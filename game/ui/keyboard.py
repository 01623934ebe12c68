"""Naming the keys of any keyboard, and repeating one that is held."""

import time
from string import ascii_uppercase, digits, punctuation

import pygame

_COMMAND = pygame.KMOD_CTRL | pygame.KMOD_META
_REPEAT_AFTER, _REPEAT_EVERY = 0.35, 0.045  # seconds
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


class HeldKey:
    """Repeats a key, at most once a frame. pygame's own repeats pile up during a stall."""

    def __init__(self, after: float = _REPEAT_AFTER, every: float = _REPEAT_EVERY) -> None:
        self._after, self._every = after, every
        self._event: pygame.Event | None = None
        self._due = 0.0

    def press(self, event: pygame.Event, repeats: bool) -> None:
        self._event, self._due = event if repeats else None, time.monotonic() + self._after

    def release(self, event: pygame.Event) -> None:
        if self._event and (event.key == self._event.key or event.mod != self._event.mod):
            self.forget()

    def forget(self) -> None:
        self._event = None

    def repeat(self, held_at: float) -> str:
        """The key's name, if it was due again at this time, when it was known to be down."""
        if not self._event or held_at < self._due:
            return ""
        self._due = held_at + self._every
        return key_name(self._event)
