"""Breaks into a call that does not return, in whichever thread it runs."""

import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Callable
from typing import Any

_TICK = 0.1  # seconds
_DEBUGGERS = ("bdb", "_pydevd")


class OverdueError(BaseException):
    """Not an Exception, so that `except Exception` in an endless loop does not swallow it."""


class Watchdog:
    """It watches one call at a time. A call that is blocked outside Python ends when it wakes."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._watched: list[float] | None = None  # the thread, its patience, and seconds waited
        self._patrol: threading.Thread | None = None

    def wake(self) -> None:
        if not (self._patrol and self._patrol.is_alive()):  # a fork leaves threads behind
            self._patrol = threading.Thread(target=self._keep_watch, name="watchdog", daemon=True)
            self._patrol.start()

    def call(self, seconds: float, function: Callable[..., Any], *args: object) -> Any:
        """Raise OverdueError from inside `function` if it takes longer than `seconds`."""
        outer, watched = self._watched, [threading.get_ident(), seconds, 0.0]
        try:
            self._watched = watched
            return function(*args)
        finally:
            self._watched = outer
            if watched[2] >= seconds:  # the error may be on its way: it must not land later
                with self._lock:
                    time.sleep(0)

    def _keep_watch(self) -> None:
        while True:
            time.sleep(_TICK)  # counting ticks leaves out the time that a laptop sleeps
            with self._lock:
                if (watched := self._watched) is None or _is_debugged(int(watched[0])):
                    continue
                watched[2] += _TICK
                if watched[2] >= watched[1] and watched is self._watched:
                    thread, error = ctypes.c_ulong(int(watched[0])), ctypes.py_object(OverdueError)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, error)


def _is_debugged(thread: int) -> bool:
    innermost = sys._current_frames().get(thread)
    frames = traceback.walk_stack(innermost) if innermost else ()
    return any(str(frame.f_globals.get("__name__")).startswith(_DEBUGGERS) for frame, _ in frames)
