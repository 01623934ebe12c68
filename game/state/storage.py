"""What the lab keeps between starts: preferences, copies of recent work, and attempts at levels."""

import os
import secrets
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import platformdirs
import tomli

Side = Annotated[int, msgspec.Meta(ge=1, le=16384)]


class Preferences(msgspec.Struct):
    theme: Literal["light", "dark"] = "light"
    text_scale: Annotated[float, msgspec.Meta(ge=0.75, le=2)] = 1.0
    size: tuple[Side, Side] = 1366, 850


def home() -> Path:
    return Path(os.environ.get("WANDERLAB_HOME") or platformdirs.user_data_dir("wanderlab", False))


def read_preferences() -> Preferences:
    try:
        return msgspec.json.decode((home() / "preferences.json").read_bytes(), type=Preferences)
    except (OSError, msgspec.MsgspecError):
        return Preferences()


def write_preferences(preferences: Preferences) -> None:
    with suppress(OSError):
        home().mkdir(parents=True, exist_ok=True)
        (home() / "preferences.json").write_bytes(msgspec.json.encode(preferences))


def attempts_folder() -> Path:
    return home() / "attempts"


def recent_folder() -> Path:
    return home() / "recent"


def recent_work() -> list[Path]:
    """The newest first."""
    try:
        found = list(recent_folder().glob("[!.]*.toml"))
        return sorted(found, key=lambda path: -path.stat().st_mtime_ns)
    except OSError:
        return []


def title_of_work(path: Path) -> str:
    """From the head of a copy, which may be large."""
    with suppress(OSError, ValueError, KeyError), path.open(encoding="utf-8") as file:
        return str(tomli.loads("".join(islice(file, 2)))["title"])
    return path.stem


def new_work_file() -> Path:
    """A name of its own for each piece of work. The lab never deletes one."""
    return recent_folder() / f"{time.strftime('%Y-%m-%d %H.%M')} {secrets.token_hex(4)}.toml"


def last_look_file() -> Path:
    """For a run that was only watched, of which the latest is enough."""
    return recent_folder() / "last watched.toml"
