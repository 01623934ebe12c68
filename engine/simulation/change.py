"""Anything that happens to a run from outside, and when."""

import re
from collections.abc import Mapping
from numbers import Real
from typing import Annotated, Self, TypeVar

import msgspec
from msgspec import Meta

from engine.errors import InputError, unknown
from engine.worlds.edit import LAYERS, Edit, Place, as_places, split_row

FOREVER = 2**62  # more than any count of steps or episodes
Count = Annotated[int, Meta(ge=0, le=FOREVER)]
Shape = TypeVar("Shape", bound=msgspec.Struct)


class Change(Edit, frozen=True, kw_only=True):
    """An edit of the world, new values of parameters, or a person's move."""

    episode: Count | None = None  # before this episode of each agent
    step: Count | None = None  # or before this step, counted from 1 across episodes
    agent: Annotated[int, Meta(ge=1)] | None = None  # whom `set` and `move` are for; None for all
    set: dict[str, float | int | bool | str] = {}  # noqa: RUF012 (msgspec copies it)
    at: tuple[Place, ...] | None = None  # the states for which `set` holds
    move: str | None = None  # an action's name
    live: bool = False  # a person made it as the run went; any other change is scheduled

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.at is not None:
            msgspec.structs.force_setattr(self, "at", as_places("at", self.at))

    def edit_only(self) -> Self:
        return msgspec.structs.replace(self, agent=None, set={}, at=None, move=None)

    def places(self) -> list[Place]:
        """The cells or nodes that it names."""
        return [
            *(*self.clear, *self.wall, *self.trap, *self.remove, *(self.targets or ())),
            *(() if self.start is None else (self.start,)),
            *(node[0] for node in self.nodes),
            *(cell[:2] for cell in self.mud),
            *(end for edge in self.connect + self.costs + self.uncertain for end in edge[:2]),
            *(end for pair in self.join + self.cut for end in pair),
            *(split_row(layer, row)[0] for layer in LAYERS for row in getattr(self, layer)),
            *(*(self.starts or ()), *(self.at or ())),
        ]

    @property
    def moment(self) -> str:
        """What it comes before, in words."""
        return f"step {self.step or 1}" if self.episode is None else f"episode {self.episode}"

    @property
    def alters_world(self) -> bool:
        """Moving a node about the picture does not count."""
        return self.parts() not in ([], ["nodes"])


def whole(name: str, number: float, least: int = 0, most: int = FOREVER) -> int:
    """A count that a user gave, who may have written 1e6."""
    if not isinstance(number, int | Real) or number != number // 1:
        raise InputError(f"{name} must be a whole number, not {number!r}")
    if not least <= number <= most:
        bound = f"at least {least}" if number < least else f"at most {most:,}"
        raise InputError(f"{name} must be {bound}, not {number}")
    return int(number)


def checked(shape: type[Shape], given: Mapping[str, object]) -> Shape:
    """Build a `shape` from what a user wrote, or say in their terms what is wrong with it."""
    for key in given:
        if key not in shape.__struct_fields__:
            raise unknown("key", key, shape.__struct_fields__)
    try:
        return msgspec.convert(msgspec.to_builtins(given, enc_hook=plain), shape)
    except msgspec.ValidationError as error:
        cause, _, path = str(error).replace("`", "").partition(" - at $.")
        path = re.sub(r"\[(\d+)\]", lambda index: f", item {int(index[1]) + 1}", path)
        for term, word in _WORDS.items():
            cause = re.sub(rf"\b{term}\b", word, cause)
        cause = cause.replace(" | null", "").replace(" | ", " or ")
        raise InputError(f"{path}: {cause}".removeprefix(": ")) from None


_WORDS = {
    "Expected": "expected",
    "Object missing required field": "missing the key",
    "array": "a list",
    "object": "a table",
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "bool": "true or false",
}


def plain(value: object) -> object:
    """numpy's numbers and arrays as Python's own."""
    return value.tolist() if hasattr(value, "tolist") else repr(value)
