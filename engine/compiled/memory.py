"""Tables with an entry for each state or action, which grow when a graph does."""

import copy
import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from engine.compiled.arrays import Ints
from engine.compiled.classes import Compiled
from engine.compiled.structs import Struct, fields

NONE = -1  # in place of a state or an action


class Growth(NamedTuple):
    """How a world grew. States keep their numbers; action `a` is now `renumbered[a]`."""

    states: int
    actions: int
    renumbered: Ints

    def action(self, old: int) -> int:
        """The new number of an action, or NONE for NONE."""
        return NONE if old == NONE else int(self.renumbered[old])


@dataclass(frozen=True)
class _Table:
    per_action: bool
    fill: float
    holds_actions: bool


def per_state(fill: float = 0, *, holds_actions: bool = False) -> Any:
    """Declare an array with an entry for each state."""
    return _Table(False, fill, holds_actions)


def per_action(fill: float = 0, *, holds_actions: bool = False) -> Any:
    """Declare an array with an entry for each action."""
    return _Table(True, fill, holds_actions)


class Memory(Compiled):
    """Allocates, grows and copies its declared tables, and those of its `Memory` fields."""

    def __init__(self, states: int, actions: int) -> None:
        own = vars(self)
        tables, parts = _members(type(self))
        for name, table, dtype in tables:
            array = own[name] = np.zeros(actions if table.per_action else states, dtype)
            if table.fill:
                array.fill(table.fill)
        for name, part in parts:
            own[name] = part(states, actions)

    def grow(self, growth: Growth) -> None:
        """Make room for new states and actions. Extend it to renumber any other action held."""
        tables, parts = _members(type(self))
        for name, table, dtype in tables:
            old = getattr(self, name)
            new = np.full(growth.actions if table.per_action else growth.states, table.fill, dtype)
            new[growth.renumbered if table.per_action else slice(len(old))] = old
            if table.holds_actions and len(growth.renumbered):
                new[new >= 0] = growth.renumbered[new[new >= 0]]
            setattr(self, name, new)
        for name, _ in parts:
            getattr(self, name).grow(growth)

    def copy(self) -> Self:
        """An independent twin. Read-only arrays, which belong to a world, are shared."""
        twin = copy.copy(self)
        for name, value in vars(self).items():
            if isinstance(value, Memory) or _is_own_array(value):
                setattr(twin, name, value.copy())
            elif isinstance(value, Compiled):
                setattr(twin, name, copy.copy(value))
        return twin

    def size(self) -> int:
        """The bytes that a copy takes."""
        values = vars(self).values()
        own: int = sum(value.nbytes for value in values if _is_own_array(value))
        return own + sum(value.size() for value in values if isinstance(value, Memory))


def _is_own_array(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.flags.writeable


def _find_members(cls: type) -> tuple[list[tuple[str, _Table, Any]], list[tuple[str, Any]]]:
    """Its tables, each with its dtype, and its `Memory` fields, each with its class."""
    tables, parts = [], []
    for name, kind in fields(cls).items():
        if isinstance(table := getattr(cls, name, None), _Table):
            tables.append((name, table, np.dtype(str(kind.dtype))))
        elif isinstance(kind, Struct) and issubclass(kind.cls, Memory):
            parts.append((name, kind.cls))
    return tables, parts


_members: Callable[[type], Any] = functools.cache(_find_members)
