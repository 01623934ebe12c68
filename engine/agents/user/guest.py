"""Runs a user's Python file so that its runs are repeatable and its failures are its own.

This is no sandbox: the file can do whatever the user can.
"""

import copy
import inspect
import io
import random
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, ClassVar, Self

import numpy as np

from engine.agents.user.watchdog import OverdueError, Watchdog
from engine.errors import InputError

CALL_SECONDS = 10.0
IMPORT_SECONDS = 60.0
MODULE = "wanderlab_user_agent"

_TURN = threading.RLock()  # the random modules and sys.stdout belong to the whole process
_WATCHDOG = Watchdog()
_DEFAULT_RNG = np.random.default_rng
_SHARED = ModuleType, io.IOBase


class GuestError(InputError):
    """A failure in a user's file. The message names the file and the line."""


class Guest:
    """A fresh import of a file, with a state of its own for `random` and `numpy.random`."""

    present: ClassVar[tuple["Guest | None", int]] = None, 0  # whose turn it is, in which thread

    def __init__(self, code: CodeType, seed: int | str) -> None:
        self.code, self.file = code, Path(code.co_filename)
        self.module = ModuleType(MODULE)
        self.module.__file__ = code.co_filename
        self.instance: Any = None
        self.bytes = 0  # of its last copy
        self._variables: dict[Any, dict[str, Any]] = {self.module: {}}  # kept between turns
        rng = random.Random(seed)
        numpy_rng = np.random.RandomState(rng.getrandbits(32))
        self._random: tuple[Any, ...] = rng.getstate(), numpy_rng.get_state(), _seeded_rng

    def load(self) -> None:
        """Run the file. It can import the modules that lie beside it, and gets its own of each."""
        folder = str(self.file.parent)
        with self.turn():
            known = set(sys.modules)
            sys.modules[MODULE] = self.module  # dataclasses look their module up
            sys.path.append(folder)
            try:
                self.call(exec, self.code, vars(self.module), seconds=IMPORT_SECONDS)
            finally:
                sys.path.remove(folder)
                new = sys.modules.keys() - known
                own = {name.partition(".")[0] for name in new if self._lies_beside(name)} - known
                for name in new:
                    if name.partition(".")[0] in own:
                        del sys.modules[name]

    def _lies_beside(self, module: str) -> bool:
        """Whether a module's file is in this file's folder, or in a package there."""
        file, folder = getattr(sys.modules[module], "__file__", None), self.file.parent
        package = folder / module.partition(".")[0]
        return file is not None and (Path(file).parent == folder or package in Path(file).parents)

    def adopt(self, instance: object) -> None:
        """Copies will hold `instance` too, and the variables of its class."""
        self.instance = instance
        for kind in type(instance).__mro__:
            if kind.__module__ == MODULE:
                self._variables[kind] = _variables_of(kind)

    def call(self, function: Callable[..., Any], *args: object, seconds: float = 0) -> Any:
        """Call into the file. Any failure but Ctrl-C is raised as a GuestError."""
        if Guest.present != (self, threading.get_ident()):
            with self.turn():
                return self.call(function, *args, seconds=seconds)
        seconds = seconds or CALL_SECONDS
        try:
            return _WATCHDOG.call(seconds, function, *args)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            cause = traceback.format_exception_only(error)[-1].strip()
            if isinstance(error, OverdueError):
                cause = f"it was still here after {seconds:g} seconds"
            raise self.blame(function, cause, error) from error

    def blame(self, function: object, cause: str, error: BaseException | None = None) -> GuestError:
        """Name the last line of the file that `error` came through, or else that of `function`."""
        frames = traceback.walk_tb(error.__traceback__ if error else None)
        lines = [line for frame, line in frames if frame.f_code.co_filename == str(self.file)]
        code = getattr(getattr(function, "func", function), "__code__", None)  # of a partial too
        if not lines and code and code.co_filename == str(self.file):
            lines = [code.co_firstlineno]
        place = f"{self.file.name}, line {lines[-1]}" if lines else self.file.name
        return GuestError(f"{place}: {cause[:300]}")

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Put its state in place for many calls."""
        if Guest.present == (self, threading.get_ident()):
            yield
            return
        with _TURN:
            _WATCHDOG.wake()
            for owner, variables in self._variables.items():
                for name in _variables_of(owner).keys() - variables.keys():
                    delattr(owner, name)
                for name, value in variables.items():
                    setattr(owner, name, value)
            outer, Guest.present = Guest.present, (self, threading.get_ident())
            outer_random = _swap(*self._random)
            sys.stdout = sys.stdout and _Diversion(sys.stdout)
            try:
                yield
            finally:
                if isinstance(sys.stdout, _Diversion):
                    sys.stdout = sys.stdout.stream
                Guest.present, self._random = outer, _swap(*outer_random)
                self._variables = {owner: _variables_of(owner) for owner in self._variables}

    def copy(self) -> Self:
        """An independent twin. Open files and modules that it holds directly are shared."""
        held = [getattr(self.instance, "__dict__", {}), *self._variables.values()]
        shared = [vars(module)["random"].__self__ for module in (random, np.random)]
        shared += [v for each in held for v in each.values() if isinstance(v, _SHARED)]
        memo = {id(value): value for value in shared}
        twin = copy.copy(self)
        try:
            twin.instance, variables = copy.deepcopy((self.instance, held[1:]), memo)
        except Exception as error:
            raise self.blame(None, f"it cannot be copied for rewinding: {error}", error) from error
        twin._variables = dict(zip(self._variables, variables, strict=True))
        # The memo holds containers. The numbers in them take about as much again.
        self.bytes = twin.bytes = 2 * sum(map(sys.getsizeof, memo.values())) + 25_000
        return twin


def _variables_of(owner: object) -> dict[str, Any]:
    """What a module or a class holds besides code: students often keep their tables there."""
    return {
        name: value
        for name, value in vars(owner).items()
        if not name.startswith(("__", "_abc_"))
        and not (inspect.isclass(value) or hasattr(value, "__get__") or inspect.isroutine(value))
    }


def _swap(state: Any, numpy_state: Any, default_rng: Any) -> tuple[Any, ...]:
    was = random.getstate(), np.random.get_state(legacy=False), np.random.default_rng
    random.setstate(state)
    np.random.set_state(numpy_state)
    np.random.default_rng = default_rng
    return was


def _is_guest() -> bool:
    return Guest.present[1] == threading.get_ident()


def _seeded_rng(seed: Any = None) -> np.random.Generator:
    """numpy's default_rng, which a guest would otherwise have seeded by the system."""
    return _DEFAULT_RNG(random.getrandbits(128) if seed is None and _is_guest() else seed)


class _Diversion:
    """Standard output, except that what a guest prints goes to standard error."""

    def __init__(self, stream: Any) -> None:
        self.stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stderr if _is_guest() else self.stream, name)
