"""Keeping compiled entry points on disk.

numba's cache misses edits to callees in other files, and mixes up classes of one name. It names
its files after the function, so here the name carries the classes and a hash of all the sources.
"""

import hashlib
import pickle
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys

from engine.compiled.kernels import EntryCompiler
from engine.compiled.sources import Source, short_hash

_CHECKSUM_BYTES = hashlib.sha256().digest_size


def dispatcher(function: FunctionType, sources: list[Source]) -> Any:
    """Compile `function` on its first call, or load what was compiled from the same sources."""
    files = [source.file for source in sources]
    family = "-".join([*(source.name for source in sources), short_hash(files)[:4]])
    renamed = FunctionType(function.__code__, function.__globals__, None, function.__defaults__)
    renamed.__kwdefaults__ = function.__kwdefaults__
    renamed.__qualname__ = f"{family}.{short_hash([sources, numba.__version__])}"
    compiled = numba.njit(
        renamed,
        nogil=not hasattr(function, "keeps_gil"),
        error_model="numpy",
        no_cfunc_wrapper=True,
        pipeline_class=EntryCompiler,
    )
    if all(files):
        with suppress(RuntimeError):  # no folder can be written to
            compiled._cache = _Cache(renamed)
    return compiled


class _Cache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: FunctionType) -> None:
        super().__init__(function)
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, None)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first import all of its compiler, which takes longer than the rest of a start.
        rtsys.initialize(context)
        with suppress(Exception):  # what cannot be loaded is compiled afresh
            return self._load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        name = self._py_func.__qualname__
        with suppress(OSError):  # a full disk costs only time
            for old in Path(self.cache_path).glob(f"*.{name.partition('.')[0]}.*.nb[ci]"):
                if name not in old.name:
                    old.unlink(missing_ok=True)
            self._save_overload(signature, compiled)


class _CheckedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """A file for each signature, with a checksum, since damaged machine code would crash."""

    def load(self, key: object) -> Any:
        stored = self._path(key).read_bytes()
        checksum, data = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        return pickle.loads(data) if hashlib.sha256(data).digest() == checksum else None

    def save(self, key: object, compiled: object) -> None:
        data = self._dump(compiled)
        with self._open_for_write(self._path(key)) as file:
            file.write(hashlib.sha256(data).digest() + data)

    def _path(self, key: object) -> Path:
        variant = short_hash([key, numba.config.BOUNDSCHECK])
        return Path(self._cache_path, self._index_name).with_suffix(f".{variant}.nbc")
