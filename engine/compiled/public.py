"""Compiling through numba's public API alone, for a release that fast.py was not tested on."""

import functools
import hashlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba import extending

from engine.compiled.cache import remove_outdated
from engine.compiled.structs import Struct, fields, get_field

Function = Callable[..., Any]


def declare(name: Function, function: Function) -> None:
    """Have compiled code run `function` where it calls `name`."""
    _overload(function, extending.overload, name)


def _overload(function: Function, register: Function, *what: object) -> None:
    options = {"error_model": "numpy", "forceinline": hasattr(function, "inline")}
    register(*what, jit_options=options)(functools.wraps(function)(lambda *_, **__: function))


@functools.cache
def _declare_members(struct: Struct) -> None:
    for name, method in inspect.getmembers(struct.cls, inspect.isfunction):
        _overload(method, extending.overload_method, type(struct), name)
    for name, kind in fields(struct.cls).items():
        _overload(_getter(name, kind), extending.overload_attribute, type(struct), name)
        if isinstance(kind, Struct):
            _declare_members(kind)


def _getter(name: str, kind: Any) -> Function:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return get_field(context, builder, signature.args[0], args[0], name)

    read = extending.intrinsic(lambda _, struct: (kind(struct), emit))
    return lambda struct: read(struct)


def dispatcher(function: Function, structs: list[Struct], cached: bool, **options: bool) -> Any:
    """Compile `function` on its first call, or load it if its files are as they were written."""
    for struct in structs:
        _declare_members(struct)
    with suppress(RuntimeError, OSError):  # no folder can be written to
        if cached:
            return _checked(numba.njit(function, cache=True, error_model="numpy", **options))
    return numba.njit(function, error_model="numpy", **options)


def _checked(compiled: Any) -> Function:
    """Keep a checksum beside numba's files, since damaged machine code would crash."""
    folder, name = Path(compiled.stats.cache_path), compiled.py_func.__qualname__
    seal, pattern = folder / f"checksum.{name}.nbs", f"*.{name}-*.nb[ci]"

    def checksum() -> bytes:
        return hashlib.sha256(b"".join(map(Path.read_bytes, sorted(folder.glob(pattern))))).digest()

    if not seal.exists() or seal.read_bytes() != checksum():
        for file in folder.glob(pattern):
            file.unlink(missing_ok=True)

    def call(*args: object, **keywords: object) -> Any:
        known = len(compiled.overloads)
        try:
            return compiled(*args, **keywords)
        except OSError:  # it is compiled, though not saved: a full disk costs only time
            return compiled(*args, **keywords)
        finally:
            if len(compiled.overloads) > known and compiled.stats.cache_misses:
                with suppress(OSError):
                    remove_outdated(folder, name)
                    seal.write_bytes(checksum())

    return call
