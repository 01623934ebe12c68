"""The user's own lessons: their folder, and noticing when a file changes."""

import time
from pathlib import Path

_LOOK_EVERY = 0.5  # seconds


class FileWatch:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._stamp, self._looked_at = _stamp(path), time.monotonic()

    def has_changed(self) -> bool:
        """Since it last said so. A file that is gone has not: an editor may be replacing it."""
        if time.monotonic() - self._looked_at < _LOOK_EVERY:
            return False
        before, self._looked_at = self._stamp, time.monotonic()
        self._stamp = _stamp(self.path) or before
        return self._stamp != before


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
