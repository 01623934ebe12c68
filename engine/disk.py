"""Reading and writing whole files, with errors that name the file and the cause."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from engine.errors import InputError

MAX_BYTES = 512 * 2**20
_in_use: list[set[Path]] = []  # a set for each `sparing_files_in_use` that is under way


@contextmanager
def sparing_files_in_use() -> Iterator[None]:
    """Meanwhile, refuse to replace any file that has been read or written meanwhile."""
    _in_use.append(set())
    try:
        yield
    finally:
        _in_use.pop()


def check_writable(path: Path) -> None:
    """Refuse now what would fail, or do harm, after a long job."""
    if path.is_dir() or not path.parent.is_dir():
        cause = "it is a folder" if path.is_dir() else "its folder does not exist"
        raise InputError(f"{path}: cannot write it: {cause}")
    if not path.is_file():
        return
    if not os.access(path, os.W_OK):  # renaming a draft over it would succeed
        raise InputError(f"{path}: cannot write it: it is read-only")
    # Names that differ may be one file, as where letter case does not count.
    if any(used.exists() and used.samefile(path) for files in _in_use for used in files):
        raise InputError(f"{path}: this command already uses that file; choose another name")


def _note_use(path: Path) -> None:
    for files in _in_use:
        files.add(path.resolve())


def portable(path: str) -> str:
    """A path that stands in a file, which may have been written on Windows."""
    return path.replace("\\", "/")


def read_bytes(path: Path) -> bytes:
    try:
        if (size := path.stat().st_size) > MAX_BYTES:
            raise InputError(f"the file is past the limit of {MAX_BYTES >> 20} MB")
        _note_use(path)
        with path.open("rb") as file:
            return file.read(size if path.is_file() else MAX_BYTES)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from None


def decode(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"line {line}: this is not UTF-8 text; save the file as UTF-8 (in Excel: CSV UTF-8)"
        ) from None


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="replace", newline="\n")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write. It takes the place of `path` only once it is whole and on disk."""
    try:
        if path.exists() and not path.is_file() and not path.is_dir():  # a pipe or a device
            yield path
            return
        check_writable(path)
        _note_use(final := path.resolve())
        draft = final.with_name(f".{final.stem[:64]}.{secrets.token_hex(4)}{path.suffix}")
        try:
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            if final.is_file():
                shutil.copymode(final, draft)
            draft.replace(final)
        finally:
            with suppress(OSError):
                draft.unlink()
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}") from None
