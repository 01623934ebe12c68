"""Naming compiled entry points on disk.

numba's cache misses edits to callees in other files, and mixes up classes of one name. It names
its files after the function, so here the name carries the classes and a hash of all the sources.
"""

from pathlib import Path
from types import FunctionType
from typing import Any

import numba

from engine.compiled.sources import Source, short_hash


def renamed(function: Any, sources: list[Source], back_end: str) -> FunctionType:
    """A twin called FAMILY.HASH. An edit of the sources changes only the hash."""
    home = short_hash([back_end, numba.config.BOUNDSCHECK, *(source.file for source in sources)])
    family = "-".join([*(source.name for source in sources), home[:6]])
    twin = FunctionType(function.__code__, function.__globals__, None, function.__defaults__)
    twin.__kwdefaults__ = function.__kwdefaults__
    twin.__qualname__ = f"{family}.{short_hash([sources, numba.__version__])}"
    return twin


def remove_outdated(folder: Path, name: str) -> None:
    for old in folder.glob(f"*.{name.partition('.')[0]}.*.nb?"):
        if name not in old.name:
            old.unlink(missing_ok=True)
