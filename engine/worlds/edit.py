"""An edit of a world, in the words of the scenario file."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from msgspec import Meta, Struct, structs

from engine.errors import InputError

MAX_COST = 1e100  # sums of costs stay finite
_NOTHING = ()

Cell = tuple[int, int]  # column, row: from 1, from the top left
Place = Cell | str | int  # a cell, or a node's name; a number stands for the name that spells it
Cost = Annotated[float, Meta(ge=0, le=MAX_COST)]
Coordinate = Annotated[float, Meta(ge=-1e15, le=1e15)]


Rows = tuple[tuple[int | float | str | Cell, ...], ...]  # each a place, and then its values

LAYERS = {"rewards": 1, "worth": 1, "ice": 1, "wind": 2, "portals": 3}  # the values in a row
LOSES_THE_TRIP = "start"  # in place of a worth


class RuleEdit(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """The keys for traps, chance and rewards, which a world's table and a change both have."""

    trap_cost: Cost | None = None
    trap_restarts: bool | None = None

    discount: float | None = None
    step_reward: float | None = None
    bump_reward: float | None = None
    diagonal: float | None = None
    trap_worth: float | str | None = None
    slip: float | None = None
    gusts: float | None = None
    noise: float | None = None

    rewards: Rows = ()
    worth: Rows = ()
    ice: Rows = ()
    wind: Rows = ()
    portals: Rows = ()
    uncertain: tuple[tuple[Place, Place, Cost], ...] = ()  # the noise of an edge's cost
    starts: tuple[Place, ...] | None = None
    start_weights: tuple[float, ...] = ()


class Edit(RuleEdit, frozen=True, kw_only=True):
    """The parts apply in the order in which they stand here, and then those of `RuleEdit`."""

    nodes: tuple[tuple[Place, Coordinate, Coordinate], ...] = ()  # add a node at x, y, or move it
    clear: tuple[Place, ...] = ()
    wall: tuple[Place, ...] = ()
    trap: tuple[Place, ...] = ()
    mud: tuple[tuple[int, int, Annotated[int, Meta(ge=1, le=9)]], ...] = ()  # column, row, cost
    join: tuple[tuple[Place, Place], ...] = ()  # take away the wall between two cells
    connect: tuple[tuple[Place, Place, Cost], ...] = ()  # add an edge
    costs: tuple[tuple[Place, Place, Cost], ...] = ()
    cut: tuple[tuple[Place, Place], ...] = ()  # remove an edge, or put a wall between two cells
    remove: tuple[Place, ...] = ()  # remove a node with its edges
    targets: tuple[Place, ...] | None = None
    start: Place | None = None

    def __post_init__(self) -> None:
        for name, value in zip(Edit.__struct_fields__, structs.astuple(self), strict=False):
            if value is not None and value is not _NOTHING:
                is_list = name not in WHOLES or name in ("targets", "starts")
                tidy = as_places(name, value) if is_list else as_tuples(value)
                structs.force_setattr(self, name, tidy)

    def parts(self) -> list[str]:
        """The names of the parts that are set."""
        return [
            name
            for name, value in zip(Edit.__struct_fields__, structs.astuple(self), strict=False)
            if value is not None and (value != () or name in ("targets", "starts"))
        ]


# The parts that replace what there was, wherever that is.
WHOLES = frozenset(each.name for each in structs.fields(Edit) if each.default is None)


def split_row(layer: str, row: Sequence[Any]) -> tuple[Place, tuple[Any, ...]]:
    """A row's place, which may be written as a column and a row, and its values."""
    count = LAYERS[layer]
    if not isinstance(row, tuple | list) or len(row) - count not in (1, 2):
        raise InputError(f"expected a place and {count} number{'s' * (count > 1)}, not {row!r}")
    return row[0] if len(row) == count + 1 else (row[0], row[1]), tuple(row[-count:])


def as_places(name: str, places: object) -> tuple[Any, ...]:
    """Text is refused, or "13" would be the nodes 1 and 3."""
    if not isinstance(found := as_tuples(places), tuple):
        raise InputError(f"{name} is a list of places: write [{places!r}]")
    return found


def as_tuples(value: object) -> object:
    """People write lists, sets and arrays, but an edit must be a value."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, str | int | float) or not isinstance(value, Iterable):
        return value
    return tuple(map(as_tuples, value))
