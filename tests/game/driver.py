"""A user at the real event loop: posts pygame events, and turns the loop until all is drawn."""

import os
import time

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")

import pygame

from game.state.storage import Preferences
from game.window.app import App

_KEYS = {
    "Space": pygame.K_SPACE,
    "Enter": pygame.K_RETURN,
    "Esc": pygame.K_ESCAPE,
    "Tab": pygame.K_TAB,
    "Backspace": pygame.K_BACKSPACE,
    "Del": pygame.K_DELETE,
    "Home": pygame.K_HOME,
    "End": pygame.K_END,
    "PgUp": pygame.K_PAGEUP,
    "PgDn": pygame.K_PAGEDOWN,
    "←": pygame.K_LEFT,
    "→": pygame.K_RIGHT,
    "↑": pygame.K_UP,
    "↓": pygame.K_DOWN,
    **{f"F{number}": getattr(pygame, f"K_F{number}") for number in range(1, 13)},
}
_MODIFIERS = {"Ctrl+": pygame.KMOD_LCTRL, "Alt+": pygame.KMOD_LALT, "Shift+": pygame.KMOD_LSHIFT}


class Driver:
    def __init__(self, world=None, agents=(), size=(1366, 850), **preferences):
        pygame.display.init()
        pygame.event.clear()
        self.display = pygame.Window("Wanderlab", size, resizable=True)
        self.app = App(self.display, Preferences(**preferences))
        self.window, self.space, self.ui = self.app.window, self.app.space, self.app.ui
        self.space.opening.begin(world, agents, {}, self.app.give_up)
        self.until(lambda: hasattr(self.window, "frame"))
        self.pause()

    @property
    def frame(self):
        return self.window.frame

    def close(self):
        self.app.close()
        self.display.destroy()

    def until(self, condition, seconds=240):
        """The limit only ends a test that would hang; the first call may have to compile."""
        deadline = time.monotonic() + seconds
        while True:
            self.app.turn()
            if condition():
                return
            assert time.monotonic() < deadline, "the window never got there"
            time.sleep(0.001)

    def settle(self):
        """Until a paused lab has done and drawn all that was asked."""
        worker = self.window.worker
        self.until(
            lambda: worker.idle and not worker.news.is_set() and not self.window.background.running
        )
        self.app.turn()

    def pause(self):
        self.until(lambda: not self.window.worker.has_jobs)
        if self.window.worker.playing:
            self.key("Space")
        self.settle()

    def run_to(self, clock):
        self.window.playback.seek(clock)
        self.settle()

    def post(self, kind, **fields):
        pygame.event.post(pygame.Event(kind, **fields))

    def post_key(self, name, release=True):
        mod = 0
        for prefix, flag in _MODIFIERS.items():
            if name.startswith(prefix) and name != prefix:
                name, mod = name.removeprefix(prefix), mod | flag
        typed = "" if name in _KEYS else name if mod & pygame.KMOD_SHIFT else name.lower()
        key = _KEYS.get(name) or ord(name.lower())
        self.post(pygame.KEYDOWN, key=key, scancode=0, mod=mod, unicode=typed)
        if typed and not mod & (pygame.KMOD_CTRL | pygame.KMOD_ALT):
            self.post(pygame.TEXTINPUT, text=typed)
        if release:
            self.post(pygame.KEYUP, key=key, mod=mod)

    def key(self, *names):
        for name in names:
            self.post_key(name)
            self.app.turn()

    def type(self, text):
        for letter in text:
            self.post(pygame.KEYDOWN, key=0, mod=0, unicode=letter)
            self.post(pygame.TEXTINPUT, text=letter)
            self.post(pygame.KEYUP, key=0, mod=0)
        self.app.turn()

    def post_drag(self, *points, button=1):
        points = [(round(x), round(y)) for x, y in points]
        self.post(pygame.MOUSEMOTION, pos=points[0])
        self.post(pygame.MOUSEBUTTONDOWN, pos=points[0], button=button)
        for point in points[1:]:
            self.post(pygame.MOUSEMOTION, pos=point)
        self.post(pygame.MOUSEBUTTONUP, pos=points[-1], button=button)

    def drag(self, *points, button=1):
        self.post_drag(*points, button=button)
        self.app.turn()

    def point(self, at):
        self.post(pygame.MOUSEMOTION, pos=(round(at[0]), round(at[1])))
        self.app.turn()

    def wheel(self, at, notches):
        self.point(at)
        self.post(pygame.MOUSEWHEEL, x=0, y=notches)
        self.app.turn()

    def drop(self, path):
        self.post(pygame.DROPFILE, file=str(path))
        self.app.turn()

    def zone(self, name):
        return next(zone for zone in reversed(self.ui.input.zones) if zone.name == name)

    def click(self, name):
        self.drag(self.zone(name).rect.center)

    def at(self, place, lane=0):
        """The pixel of a cell or a node."""
        board = self.window.screen.boards[lane]
        return board.centre(board.world.state(place))

    def label(self, tail, head):
        """The pixel of an edge's cost."""
        board = self.window.screen.boards[0]
        graph = board.world
        edge = graph.edge_of[graph.action_between(graph.state(tail), graph.state(head))]
        return next(rect.center for rect, action in board.labels if graph.edge_of[action] == edge)

    def choose_file(self, key, path):
        self.key(key)
        self.type(str(path))
        self.key("Enter")
