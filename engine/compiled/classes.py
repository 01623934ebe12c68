"""The glue that lets numba compile ordinary classes, and keep the result on disk.

An instance of `Compiled` enters compiled code as a struct of its annotated fields. Its arrays
are shared, and its numbers are written back when the call returns. The same methods also run as
plain Python.
"""

import functools
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import numba

from engine.compiled.cache import renamed
from engine.compiled.sources import source_of
from engine.compiled.structs import struct_of

# Add a release once the tests pass with it listed here.
_TESTED = ("0.62.", "0.63.", "0.64.", "0.65.", "0.66.", "0.67.", "0.68.")
if numba.__version__.startswith(_TESTED):
    from engine.compiled.fast import declare, dispatcher
else:
    from engine.compiled.public import declare, dispatcher

P = ParamSpec("P")
R = TypeVar("R")


class Compiled:
    """A class whose fields and methods compiled code can use.

    Fields are those annotated as int, float, bool, one of the types in arrays.py, or another
    `Compiled` class (exactly that class, and an instance that nothing else in the call holds).
    """

    def __init_subclass__(cls) -> None:
        cls._numba_type_, cls._source_ = struct_of(cls), source_of(cls)  # type: ignore[attr-defined]


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Let compiled code call `function`. Called from Python, it stays plain Python."""
    declare(function, function)
    return function


def inline(function: Callable[P, R]) -> Callable[P, R]:
    """Have a kernel or method that runs on every step compiled into its callers.

    In it, index from the end only by a written number: fast.py raises IndexError for a variable.
    """
    vars(function)["inline"] = True
    return function


def _hint(*odds: int) -> Callable[[bool], bool]:
    def hint(condition: bool) -> bool:
        return condition

    vars(hint)["odds"] = odds
    return kernel(inline(hint))


# Put round the test of an `if` under @inline, these say which case to lay out as the fast one.
usually, rarely = _hint(20, 1), _hint(1, 20)


def keeps_gil(function: Callable[P, R]) -> Callable[P, R]:
    """Have an entry keep the GIL. After a few microseconds, taking it back costs more than that."""
    vars(function)["keeps_gil"] = True
    return function


def entry(function: Callable[P, R]) -> Callable[P, R]:
    """Run `function` compiled, from Python too."""
    source = source_of(function)

    @functools.cache
    def compiled_for(*classes: Any) -> Any:
        sources = [source, *(cls._source_ for cls in classes)]
        twin = renamed(function, sources, dispatcher.__module__)
        structs, cached = [cls._numba_type_ for cls in classes], all(each.file for each in sources)
        return dispatcher(twin, structs, cached, nogil=not hasattr(function, "keeps_gil"))

    @functools.wraps(function)
    def call(*args: P.args, **keywords: P.kwargs) -> R:
        given = (*args, *keywords.values()) if keywords else args
        classes: list[Any] = [type(arg) for arg in given if isinstance(arg, Compiled)]
        result: R = compiled_for(*classes)(*args, **keywords)
        return result

    declare(call, function)
    return call
