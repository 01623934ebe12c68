"""From a level, as users name it, to the level."""

import datetime
import functools
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from engine.disk import decode, read_bytes
from engine.errors import InputError, located, unknown
from engine.levels.attempt import Attempt, read_attempt
from engine.levels.daily import daily_level
from engine.levels.file import level_files, read_level, with_routes
from engine.levels.level import Deal, Level
from engine.levels.marks import marked

_NAME = re.compile(r"\s*(level:|daily\s*$|daily:)", re.I)
_LEVEL = re.compile(rb"^[ \t]*kind *= *[\"']", re.M)
_ATTEMPT = re.compile(rb"^(\xef\xbb\xbf)?[ \t]*attempt *= *[\"']", re.M)
_LARGEST = 1 << 20  # bytes
_FOUND: dict[str, tuple[Deal, ...]] = {}  # by fingerprint


@functools.cache
def campaign() -> tuple[Level, ...]:
    return tuple(map(_bundled, level_files()))


def names_a_level(name: str | Path) -> bool:
    """Whether it is "level:" and a number or a name, "daily", or "daily:" and a date."""
    return isinstance(name, str) and bool(_NAME.match(name))


def is_level(name: str | Path) -> bool:
    """Whether `load_level` is the way to open it. It may still have a mistake."""
    return names_a_level(name) or bool(_LEVEL.search(_head(name).removeprefix(b"\xef\xbb\xbf")))


def is_attempt(name: str | Path) -> bool:
    return bool(_ATTEMPT.search(_head(name)))


def load_level(name: str | Path) -> Level:
    with located(name):
        if not names_a_level(name):
            path = Path(name)
            text = decode(read_bytes(path))
            return with_routes(read_level(text, str(path.resolve()), path.parent))
        family, _, which = "".join(str(name).casefold().split()).partition(":")
        if family == "daily":
            return daily_level(_date(which))
        names = [*level_files()]
        if which.isdecimal() or not which:
            if not 1 <= int(which[:9] or 0) <= len(names):
                raise InputError(f"the levels are level:1 to level:{len(names)}")
            return _bundled(names[int(which) - 1])
        if f"level:{which}" not in names:
            raise unknown("level", f"level:{which}", names)
        return _bundled(f"level:{which}")


def load_attempt(path: Path, levels: Iterable[Level] = ()) -> Attempt:
    """Its level is a bundled one, or one of `levels`. It never says where to read one from."""
    file = read_attempt(decode(read_bytes(path)))
    if names_a_level(file.attempt):
        return file.at(load_level(file.attempt))
    for level in levels:
        if level.fingerprint == file.fingerprint:
            return file.at(with_marks(level))
    raise InputError(f"it needs its level, {file.attempt}, with the rules that it was played by")


def with_marks(level: Level) -> Level:
    """If its file has none, they are found by play."""
    if level.deals[0].marks:
        return level
    if level.fingerprint not in _FOUND:
        _FOUND[level.fingerprint] = marked(level).deals
    return replace(level, deals=_FOUND[level.fingerprint])


@functools.cache
def _bundled(name: str) -> Level:
    return read_level(level_files()[name].read_text("utf-8"), name)


def _date(text: str) -> datetime.date:
    try:
        return datetime.date.fromisoformat(text) if text else datetime.date.today()
    except ValueError:
        raise InputError("write the date as year-month-day, such as daily:2030-01-31") from None


def _head(name: str | Path) -> bytes:
    """All of a TOML file that is small enough to be a level."""
    try:
        path = Path(name)
        is_small = path.suffix.casefold() == ".toml" and path.stat().st_size <= _LARGEST
        return read_bytes(path) if is_small and path.is_file() else b""
    except (OSError, ValueError):
        return b""
