"""What a graph and a table have in common: their states have names, and no places of their own."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from engine.compiled import FloatGrid
from engine.errors import unknown
from engine.worlds.edit import Place
from engine.worlds.world import World


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class NamedWorld(World):
    names: tuple[str, ...]
    aliases: Mapping[str, int] = field(default_factory=dict)  # other names of states
    given_positions: FloatGrid | None = None  # x to the right and y down, in any unit

    def state(self, place: Place) -> int:
        name = str(place)
        if (state := self._numbers.get(name, self.aliases.get(name))) is None:
            kind = "node" if self.noun == "graph" else "state"
            raise unknown(kind, name, [*self.names, *self.aliases])
        return state

    def place(self, state: int) -> str:
        return self.names[state]

    def name(self, state: int) -> str:
        return self.names[state]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return dict(zip(self.names, range(len(self.names)), strict=True))
