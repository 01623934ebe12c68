"""What the engine raises when it is given something that it cannot use."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

_MOST_COMPARED = 20_000  # names; difflib is slow on a million


class InputError(ValueError):
    """Bad input. The message is written for the user: it names the place and the cause."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place`, such as a file's name, before the message of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        error.args = (f"{place}: {error}",)
        raise


def unknown(kind: str, word: str, known: Iterable[str]) -> InputError:
    """The error for a name that does not exist, with the names that may have been meant."""
    names = {name.casefold(): name for name in known}
    key = word.casefold()
    likely = [*names]
    if len(likely) > _MOST_COMPARED:  # a slip of the finger leaves one end as it should be
        likely = [name for name in likely if name[:3] == key[:3] or name[-3:] == key[-3:]]
        likely = [name for name in likely if abs(len(name) - len(key)) <= 1][:_MOST_COMPARED]
    if near := [key] if key in names else get_close_matches(key, likely, n=3):
        hint = f"; did you mean {' or '.join(repr(names[name]) for name in near)}?"
    elif 0 < len(names) <= 24:
        hint = f"; choose from {', '.join(names.values())}"
    else:
        hint = ""
    return InputError(f"unknown {kind} {word!r}{hint}")
