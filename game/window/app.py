"""The event loop."""

import gc
import math
import sys
import time
from functools import cached_property, partial
from pathlib import Path

import msgspec
import pygame

from engine import Graph, InputError, Table
from game.boards.board import GLIDE
from game.boards.raster import compile_raster
from game.boards.tools import walk
from game.dialogs.cost import ask_cost
from game.panels.workspace import Workspace
from game.play.play import Play
from game.state.storage import Preferences, write_preferences
from game.state.window_state import WindowState
from game.state.worker import COMPILING, LabJob
from game.ui.input import TABS, Action, Pixel
from game.ui.keyboard import HeldKey, key_name
from game.ui.theme import load_theme
from game.ui.widgets import TIP_DELAY, Ui
from game.window.display import draw_splash, scale_for
from game.window.layout import draw
from game.window.recording import record_window

_FRAME = 1 / 60
_KEYS_IN_A_QUESTION = "Esc", "+", "=", "-", "F", "Ctrl+O", "Ctrl+N", "Ctrl+V", "?"
_MOVES = {"↑": "up", "→": "right", "↓": "down", "←": "left"}
_REPEATING = {*_MOVES, *".,<>[]+=-", "Ctrl+Z", "Ctrl+Y", "Ctrl+Shift+Z"}
_REPEATING_IN_A_DIALOG = {"↑", "↓", "PgUp", "PgDn"}


def favour_frames() -> None:
    """Set the interpreter up so that neither a thread nor the collector makes a frame late."""
    sys.setswitchinterval(0.0005)
    gc.freeze()
    gc.set_threshold(700, 10, 300)  # short pauses often, and a long one very seldom


class App:
    def __init__(self, display: pygame.Window, preferences: Preferences) -> None:
        self.display, self.running = display, True
        self.ui = Ui(display.get_surface(), load_theme(preferences.theme), 1.0)
        self.window = WindowState(self.ui.input, preferences)
        self.space = Workspace(self.ui, self.window, record_window)
        self._kept_preferences = msgspec.structs.replace(preferences)
        self._is_ready = self._is_full = self._swallow_text = False
        self._drawn_at = self._active_at = -math.inf
        self._stale, self._labs_held_key = True, HeldKey()
        self.refusal: InputError | None = None  # of what the command line named
        self.window.worker.ask(LabJob(compile_raster, doing=COMPILING))
        self.window.worker.start()

    @cached_property
    def play(self) -> Play:
        return Play(self.space)

    @property
    def _held_key(self) -> HeldKey:
        return self.play.held_key if self.window.screen.in_play else self._labs_held_key

    def run(self) -> None:
        try:
            while self.running:
                self.turn()
                self.wait()
        finally:
            self.close()

    def give_up(self, error: InputError) -> None:
        self.refusal, self.running = error, False

    def close(self) -> None:
        self.window.sweeping.begin(None)
        self.window.worker.close()
        write_preferences(self.window.preferences)

    def turn(self) -> None:
        """Answer what has happened, and draw if anything has changed."""
        worker = self.window.worker
        if worker.crash:
            raise worker.crash
        now = time.monotonic()
        for event in pygame.event.get():
            self._active_at, self._stale = time.monotonic(), True
            self._handle(event)
        if key := self._held_key.repeat(now):
            self._active_at, self._stale = now, True
            self._press_key(key)
        with worker.held_back():
            is_drawn = self._catch_up()
        if is_drawn:
            self.display.flip()

    def _catch_up(self) -> bool:
        """Take in the worker's news, and draw if anything has changed. Return whether it had."""
        window, worker = self.window, self.window.worker
        if worker.news.is_set():
            worker.news.clear()
            self._stale = True
        self._is_ready = window.take_frame()
        while worker.replies:
            worker.replies.popleft()()
            self._is_ready = window.take_frame()
        self.space.teacher.watch()
        self.space.author.watch()
        if is_due := self._stale or self._is_moving():
            self._draw()
        return is_due

    def wait(self) -> None:
        rest = self._drawn_at + _FRAME - time.monotonic()
        if rest > 0:
            time.sleep(rest)
        else:  # nothing was drawn, or the drawing was slow
            is_awake = time.monotonic() - self._active_at < 2 or self._is_moving()
            self.window.worker.news.wait(0.004 if is_awake else _FRAME)

    def _is_moving(self) -> bool:
        """Whether the picture changes with time alone."""
        window, now = self.window, time.monotonic()
        rested_at = self.ui.input.rested_at
        notice, busy_for = window.messages.notice, now - window.worker.busy_since
        due = [rested_at + 0.2, rested_at + TIP_DELAY, notice.until if notice else 0]
        is_waiting = window.background.running or busy_for > 0.1 or not self._is_ready
        return (
            window.screen.redraw
            or self._drawn_at < window.stepped_at + GLIDE
            or any(self._drawn_at < moment < now for moment in due)
            or bool(is_waiting and now - self._drawn_at > 0.08)
        )

    def _draw_at_once(self) -> None:
        """The next event may be meant for what the last one opened."""
        with self.window.worker.held_back():
            self._draw()
        self._stale = True  # it is not on the screen yet

    def _draw(self) -> None:
        ui, window, display = self.ui, self.window, self.display
        preferences, notice = window.preferences, window.messages.notice
        self._drawn_at, self._stale = time.monotonic(), False
        if window.screen.presenting != self._is_full:
            self._is_full = window.screen.presenting
            display.set_fullscreen(True) if window.screen.presenting else display.set_windowed()
            ui.input.park()
        if not window.screen.presenting:
            preferences.size = display.size
        if preferences != self._kept_preferences:
            self._kept_preferences = msgspec.structs.replace(preferences)
            write_preferences(preferences)
        ui.surface, ui.theme = display.get_surface(), load_theme(preferences.theme)
        text_scale = preferences.text_scale
        if window.screen.presenting:  # larger, unless it is so large already
            text_scale = max(text_scale, min(1.35 * text_scale, 1.5))
        ui.scale = scale_for(display, text_scale)
        if not self._is_ready:
            draw_splash(ui, notice.text if notice else window.worker.doing)
            return
        self.space.teacher.follow()
        if display.title != (title := f"{_one_line(window.frame.scenario.title)} - Wanderlab"):
            display.title = title
        self.play.draw() if window.screen.in_play else draw(self.space)

    def _handle(self, event: pygame.Event) -> None:
        input = self.ui.input
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.running = False
        if event.type == pygame.KEYUP:
            self._held_key.release(event)
        if not self._is_ready:
            return
        input.shift = bool(pygame.key.get_mods() & pygame.KMOD_SHIFT)
        match event.type:
            case pygame.MOUSEMOTION:
                input.move(self._pixel(event.pos))
            case pygame.MOUSEBUTTONDOWN if event.button <= pygame.BUTTON_RIGHT:
                input.press(self._pixel(event.pos), event.button)
            case pygame.MOUSEBUTTONUP:
                input.release(self._pixel(event.pos), event.button)
                self._draw_at_once()
            case pygame.MOUSEWHEEL:
                # SDL adds a trackpad's fractions up to whole notches. pygame drops the events
                # in between, so precise_y would tell of only a part of the distance.
                if notches := event.y or (event.x if input.shift else 0):
                    input.turn_wheel(notches)
            case pygame.WINDOWLEAVE if not input.drag:
                input.move((-1, -1))
            case pygame.KEYDOWN:
                key = key_name(event)
                self._held_key.press(event, self._repeats(key))
                self._press_key(key)
            case pygame.TEXTINPUT if input.entry and not self._swallow_text:
                input.entry.type(event.text)
            case pygame.DROPFILE:
                self.window.close_dialog()
                self.space.opening.open(Path(event.file))

    def _pixel(self, position: Pixel) -> Pixel:
        """On a dense screen the pointer's coordinates are coarser than the pixels."""
        density = self.ui.surface.width / self.display.size[0]
        return round(position[0] * density), round(position[1] * density)

    def _repeats(self, key: str) -> bool:
        """Whether holding the key goes further. Holding a switch would only make it flicker."""
        if self.ui.input.entry and key.endswith(("Backspace", "Del", "←", "→")):
            return True
        if self.window.screen.in_play and not self.window.dialog:
            return key in _MOVES
        return key in (_REPEATING_IN_A_DIALOG if self.window.dialog else _REPEATING)

    def _press_key(self, key: str) -> None:
        input, entry, dialog = self.ui.input, self.ui.input.entry, self.window.dialog
        self._swallow_text = not entry  # the key that opens a field is not typed into it
        input.turning = None
        if input.edit(key) and key != "Enter":
            return
        if entry and key == "Enter":  # the field has had it; in a form, so has the button
            if entry.keep_on_leaving and key in input.keys:
                input.keys[key]()
        elif key in TABS and (entry or dialog) and key not in input.keys:
            input.tab(TABS[key])
        elif action := input.keys.get(key) if dialog else self._action_for(key):
            action()
        else:
            return
        self._draw_at_once()

    def _action_for(self, key: str) -> Action | None:
        window, teacher, ui = self.window, self.space.teacher, self.ui
        if window.screen.in_play:
            return self.play.action_for(key)
        if window.question and key not in _KEYS_IN_A_QUESTION:
            return ui.input.keys.get(key)
        if key in _MOVES and (human := window.frame.human):
            return partial(walk, window, human, _MOVES[key])
        if key[:-1] == "Alt+" and key[-1] in "123456789":
            for toggle in window.lane.toggles[int(key[-1]) - 1 :][:1]:
                return partial(window.show, toggle.name, not toggle.on)
        if len(key) == 1 and key in "0123456789":
            spot, slide = window.spot, teacher.slide
            if (
                spot
                and spot.action is not None
                and isinstance(graph := window.screen.boards[spot.lane].world, Graph)
            ):
                return partial(ask_cost, window, ui, graph, int(graph.edge_of[spot.action]), key)
            if slide and 0 < int(key) <= len(slide.options):
                return partial(teacher.guess, int(key) - 1)
            if (human := window.frame.human) and isinstance(human.world, Table):
                for name in human.moves[int(key) - 1 : int(key)]:
                    return partial(window.editor.move, name)
            if window.editor.tool == "mud" and int(key) > 1:
                return partial(setattr, window.editor, "mud_cost", int(key))
        return self.space.commands.for_key(key)


def _one_line(text: str) -> str:
    return "".join(filter(str.isprintable, text[:100])) or "Untitled"
