"""The window itself, which is on screen before the engine has even been imported."""

import os
import time
from importlib import metadata

import pygame
from pygame import Rect

from game.state.storage import Preferences
from game.ui.canvas import BODY, Canvas, Style
from game.ui.icons import icon

_MIN_SIZE = 1024, 640
_COMFORTABLE = 1500, 900  # points; a larger window shows the same, larger
_SMALLEST = 512, 320  # points that the layout needs
_BARS = 8, 56  # points kept free on each side, for the frame, the title bar and a task bar


class NoWindowError(Exception):
    """The message says why, and what to do."""


def open_window(preferences: Preferences) -> pygame.Window:
    if not getattr(pygame, "IS_CE", False) or any(metadata.distributions(name="pygame")):
        raise NoWindowError(
            "the package pygame is installed, and it breaks pygame-ce, which the window needs. "
            "Run pip uninstall pygame pygame-ce, and then pip install pygame-ce"
        )
    os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")  # sizes are in points, as on a Mac
    os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
    os.environ.setdefault("SDL_VIDEO_X11_WMCLASS", "wanderlab")
    try:
        pygame.display.init()
    except pygame.error as error:
        raise NoWindowError(f"cannot open a window: {error}") from None
    is_unseen = pygame.display.get_driver() in ("offscreen", "dummy")
    if is_unseen and "SDL_VIDEODRIVER" not in os.environ:
        raise NoWindowError("there is no display for a window; run, solve and record need none")
    window = _window_on_screen(preferences.size)
    window.set_icon(icon("logo", 64, (0, 114, 178), 0, 2.6))
    return window


def _window_on_screen(size: tuple[int, int]) -> pygame.Window:
    """Of this size if there is room. Or else maximised, since only the system knows its bars."""
    wanted, centred = Rect((0, 0), tuple(map(max, size, _MIN_SIZE))), pygame.WINDOWPOS_CENTERED
    window = pygame.Window(
        "Wanderlab", wanted.size, centred, resizable=True, allow_high_dpi=True, hidden=True
    )
    # pygame gives the desktop's size in pixels on Windows. The middle of it is in points.
    middle = Rect(window.position, window.size).center
    sides = zip(middle, pygame.display.get_desktop_sizes()[0], _BARS, strict=True)
    width, height = (min(2 * half, whole) - 2 * bar for half, whole, bar in sides)
    window.minimum_size = min(_MIN_SIZE[0], width), min(_MIN_SIZE[1], height)
    window.size = min(wanted.width, width), min(wanted.height, height)
    window.position = centred
    window.show()
    if wanted.width > width or wanted.height > height:
        window.maximize()
    return window


def scale_for(window: pygame.Window, text_scale: float) -> float:
    """Pixels to a point."""
    width, height = window.get_surface().size
    density = width / window.size[0]
    usual = max(min(width / _COMFORTABLE[0], height / _COMFORTABLE[1]), density)
    return round(min(usual * text_scale, width / _SMALLEST[0], height / _SMALLEST[1]) * 20) / 20


def draw_splash(canvas: Canvas, doing: str) -> None:
    theme, window = canvas.theme, canvas.surface.get_rect()
    canvas.fill(window, theme.backdrop)
    room = Rect(0, window.centery - canvas.px(80), window.width, window.height)
    canvas.icon("logo", canvas.take(room, "top", 64).center, theme.accent, 56)
    canvas.text("Wanderlab", canvas.take(room, "top", 44), Style(26, True), align="centre")
    canvas.text(doing, canvas.take(room, "top", 26), BODY, theme.muted, "centre")
    x, y = canvas.take(room, "top", 30).center
    for dot in range(3):
        colour = theme.accent if int(time.monotonic() * 4) % 3 == dot else theme.disabled
        canvas.icon("disc", (x + (dot - 1) * canvas.px(14), y), colour, 7)
