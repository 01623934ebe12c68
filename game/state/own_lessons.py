"""The user's own lessons: their folder, and noticing when a file changes."""

import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from engine import InputError
from engine.doors.window import decode, made_folder, parse_toml, read_bytes, write_text
from game.state.storage import home

_LOOK_EVERY = 0.5  # seconds


class Listed(NamedTuple):
    path: Path
    title: str
    summary: str


def lessons_folder() -> Path:
    return home() / "lessons"


def own_lessons() -> list[Listed]:
    """The newest first. One that cannot be read is listed with the reason."""
    listed = []
    for path in sorted(_files(lessons_folder()), key=lambda path: _stamp(path) or (), reverse=True):
        try:
            table = parse_toml(decode(read_bytes(path)))
        except InputError as error:
            table = {"summary": f"It cannot be opened: {error}"}
        title, summary = table.get("title") or path.stem, table.get("summary") or path.name
        listed.append(Listed(path, str(title), str(summary)))
    return listed


def _files(folder: Path) -> list[Path]:
    with suppress(OSError):
        found = (path for path in folder.iterdir() if path.suffix.casefold() == ".toml")
        return [path for path in found if not path.name.startswith(".") and path.is_file()]
    return []


def file_stem(title: str) -> str:
    spaced = "".join(letter if letter.isalnum() else " " for letter in title.replace("'", ""))
    return "-".join(spaced.split()).casefold()[:40] or "wanderlab"


class OwnFile:
    """Where a draft is kept. Only the worker's thread writes it."""

    def __init__(self, path: Path | None = None) -> None:
        """With no path, it takes a name of its own when it is first written."""
        self.path, self._is_named = path, path is not None
        self.text: str | None = None  # as it was last written

    def write(self, text: str, title: str) -> Path | None:
        """If the file held what somebody else wrote, return the copy that now has that."""
        made_folder(lessons_folder())
        self.path, copy = self.path or _free_path(file_stem(title), ".toml"), None
        if self.path.exists() and (old := self.read()) not in (self.text, text):
            write_text(copy := _free_path(self.path.stem, ".bak"), old)
        write_text(self.path, text)
        self.text = text
        return copy

    def read(self) -> str:
        return decode(read_bytes(self.path)) if self.path else ""

    def name_after(self, title: str) -> None:
        """Unless it had its name before the editor opened it."""
        if self.path and not self._is_named and self.path.stem != file_stem(title):
            with suppress(OSError):
                self.path = self.path.rename(_free_path(file_stem(title), ".toml", self.path))


def _free_path(stem: str, suffix: str, own: Path | None = None) -> Path:
    paths = (lessons_folder() / f"{stem}{f'-{n}' * (n > 1)}{suffix}" for n in count(1))
    return next(path for path in paths if path == own or not path.exists())


class FileWatch:
    """Of a file, or of the lessons in a folder."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._stamps, self._looked_at = self._look(), time.monotonic()

    def has_changed(self) -> bool:
        """Since it last said so. A file that is gone has not: an editor may be replacing it."""
        if time.monotonic() - self._looked_at < _LOOK_EVERY:
            return False
        before, self._looked_at = self._stamps, time.monotonic()
        self._stamps = self._look() or before
        return self._stamps != before

    def _look(self) -> dict[Path, tuple[int, int]]:
        return {path: stamp for path in (self.path, *_files(self.path)) if (stamp := _stamp(path))}


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
