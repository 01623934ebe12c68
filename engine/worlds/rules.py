"""What a world says of chance and rewards. A world that says nothing of them is sure."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, Self

import numpy as np

from engine.compiled import Floats
from engine.errors import InputError, located
from engine.worlds.edit import LAYERS, LOSES_THE_TRIP, MAX_COST, Edit, Place, split_row

Layer = Mapping[Any, tuple[float, ...]]  # by place, or by pair of places


class Limits(NamedTuple):
    low: float
    high: float

    def checked(self, value: object) -> float:
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        if not (is_number and self.low <= value <= self.high):  # type: ignore[operator]
            raise InputError(f"expected a number from {self.low:g} to {self.high:g}, not {value!r}")
        return float(value)  # type: ignore[arg-type]


REWARD, CHANCE, SIZE, PUSH = (
    Limits(-MAX_COST, MAX_COST),
    Limits(0, 1),
    Limits(0, MAX_COST),
    Limits(-99, 99),
)
NUMBERS = {
    "discount": Limits(1e-6, 1),
    "step_reward": REWARD,
    "bump_reward": REWARD,
    "diagonal": SIZE,
    "trap_worth": REWARD,
    "slip": CHANCE,
    "gusts": CHANCE,
    "noise": SIZE,
}
_VALUES = {"rewards": REWARD, "worth": REWARD, "ice": CHANCE, "wind": PUSH, "portals": REWARD}
_NEUTRAL = {"rewards": (0,), "wind": (0, 0)}  # a row of these takes its place off the layer


@dataclass(frozen=True)
class Rules:
    """docs/chance.md says what each means. Layers go by place, so renumbering leaves them be."""

    discount: float = 1.0
    step_reward: float = -1.0
    bump_reward: float | None = None  # else the step reward
    diagonal: float | None = None  # how many steps a diagonal counts as; else √2
    trap_worth: float | None = None  # else a trap loses the trip
    slip: float = 0.0
    gusts: float = 0.0
    noise: float = 0.0

    rewards: Layer = field(default_factory=dict)
    worth: Layer = field(default_factory=dict)
    ice: Layer = field(default_factory=dict)
    wind: Layer = field(default_factory=dict)  # across and down
    portals: Layer = field(default_factory=dict)  # the column and the row of the exit, and a reward
    uncertain: Layer = field(default_factory=dict)  # the noise of an edge's cost
    starts: Layer = field(default_factory=dict)  # the weight of each; none if there is one start

    @property
    def states_rewards(self) -> bool:
        """Whether there is more to the objective than arriving at the least cost."""
        numbers = self.discount, self.step_reward, self.bump_reward, self.trap_worth
        return bool(numbers != (1, -1, None, None) or self.rewards or self.worth or self.portals)

    def edited(self, edit: Edit, named: Callable[[Place], Place]) -> Self:
        """`named` gives the one name of a place, and raises if there is no such place."""
        new: dict[str, Any] = {}
        for name, limits in NUMBERS.items():
            if (value := getattr(edit, name)) is not None:
                with located(name):
                    is_unstated = name == "trap_worth" and value == LOSES_THE_TRIP
                    new[name] = None if is_unstated else limits.checked(value)
        cleared = {*map(named, edit.clear + edit.remove)} if self is not SURE else set()
        for name in LAYERS:
            if (rows := getattr(edit, name)) or cleared:
                layer = {at: own for at, own in getattr(self, name).items() if at not in cleared}
                with located(name):
                    layer |= dict(_read_row(name, row, named) for row in rows)
                gone = _NEUTRAL.get(name, ())
                new[name] = {at: own for at, own in layer.items() if own not in ((), gone)}
        if edit.uncertain:
            with located("uncertain"):
                edges = {(named(a), named(b)): (SIZE.checked(x),) for a, b, x in edit.uncertain}
            kept = {edge: own for edge, own in self.uncertain.items() if edge not in edges}
            is_noisy = new.get("noise", self.noise) > 0  # else a noise of 0 says nothing
            new["uncertain"] = kept | {at: own for at, own in edges.items() if own[0] or is_noisy}
        if edit.start_weights and edit.starts is None:
            raise InputError("start_weights needs starts")
        if edit.starts is not None or edit.start is not None:
            new["starts"] = _starts(edit, named)
        rules = replace(self, **new) if new else self
        return SURE if rules == SURE else rules

    def described(self) -> Iterator[tuple[str, object]]:
        """The keys of an edit that makes these rules."""
        for name in (each.name for each in fields(self)):
            if (own := getattr(self, name)) == getattr(SURE, name):
                continue
            if name == "starts":
                yield name, [*own]
                if len({*own.values()}) > 1:
                    yield "start_weights", [weight for (weight,) in own.values()]
            elif name in NUMBERS:
                yield name, own
            else:
                rows = (
                    ((at,) if isinstance(at, str) else at, values) for at, values in own.items()
                )
                yield (
                    name,
                    [
                        [*at, *(int(x) if x == int(x) and abs(x) < 1e9 else x for x in values)]
                        for at, values in rows
                    ],
                )

    def within(self, exists: Callable[[Any], bool]) -> Self:
        """Without the places and the edges that are gone."""
        names = *LAYERS, "uncertain", "starts"
        layers: dict[str, Any] = {
            name: {at: own for at, own in getattr(self, name).items() if exists(at)}
            for name in names
        }
        return self if self is SURE else replace(self, **layers)


SURE = Rules()


def by_state(layer: Layer, numbers: Callable[[Any], list[int]], elsewhere: Floats) -> Floats:
    """`elsewhere`, with the layer's first value at each of its places."""
    elsewhere[numbers(layer)] = [values[0] for values in layer.values()]
    return elsewhere


def _read_row(
    name: str, row: Sequence[Any], named: Callable[[Place], Place]
) -> tuple[Place, tuple[float, ...]]:
    place, values = split_row(name, row)
    if name == "worth" and values == (LOSES_THE_TRIP,):
        return named(place), ()
    numbers = tuple(map(_VALUES[name].checked, values))
    if name == "portals":
        named(values[:2])
    if name == "wind" and np.any(np.mod(numbers, 1)):
        raise InputError(f"wind pushes by whole cells, and {list(row)} does not")
    return named(place), numbers


def _starts(edit: Edit, named: Callable[[Place], Place]) -> Layer:
    if edit.starts is None:
        return {}
    weights = edit.start_weights or (1.0,) * len(edit.starts)
    if (
        not edit.starts
        or len(weights) != len(edit.starts)
        or not all(0 < w < np.inf for w in weights)
    ):
        raise InputError(
            "starts needs at least one place, and start_weights a number above 0 for each"
        )
    starts: dict[Place, tuple[float, ...]] = {}
    for place, weight in zip(map(named, edit.starts), weights, strict=True):
        starts[place] = (starts.get(place, (0.0,))[0] + weight,)
    return starts if len(starts) > 1 else {}
