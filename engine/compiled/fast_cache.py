"""The disk cache of fast.py: quick to load, and checked file by file."""

import hashlib
import pickle
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys

from engine.compiled.cache import remove_outdated
from engine.compiled.sources import short_hash

_CHECKSUM_BYTES = hashlib.sha256().digest_size


class Cache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, None)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first import all of its compiler, which takes longer than the rest of a start.
        rtsys.initialize(context)
        with suppress(Exception):  # what cannot be loaded is compiled afresh
            return self._load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # a full disk costs only time
            remove_outdated(Path(self.cache_path), self._py_func.__qualname__)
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
        return Path(self._cache_path, self._index_name).with_suffix(f".{short_hash(key)}.nbc")
