"""A scenario at other values of a parameter: its agents', or its world's."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from msgspec import structs

from engine.agents.catalog import parse_spec
from engine.agents.parameters import Parameter, Setting
from engine.compiled import Floats
from engine.errors import InputError, unknown
from engine.simulation.change import Change
from engine.simulation.scenario import Scenario
from engine.worlds.rules import NUMBERS, SIZE
from engine.worlds.world import PIT, World

MAX_VALUES = 201
OF_THE_WORLD = "world."  # before a name, where an agent has a parameter of that name too
_USUAL_COUNT = 11
_USUAL_RANGES = {
    "slip": (0, 0.5),
    "gusts": (0, 1),
    "discount": (0.5, 1),
    "step_reward": (-2, -0.02),
    "noise": (0, 2),
    "trap_cost": (0, 100),
}


class Axis(NamedTuple):
    """A parameter, and the values to try. With none, it stands for the usual ones."""

    name: str
    values: tuple[Setting, ...] = ()

    @classmethod
    def parse(cls, text: str) -> "Axis":
        """Read "alpha=0.1,0.5", or "epsilon=0:0.3:7" for 7 even values, or a name alone."""
        name, equals, rest = (part.strip() for part in text.replace("−", "-").partition("="))
        if not name or (equals and not rest.strip(", ")):
            raise InputError(f"write {text!r} as NAME=A,B,C or as NAME=FIRST:LAST:COUNT")
        words = [word.strip() for word in rest.split(",") if word.strip()]
        values = _evenly(rest) if ":" in rest else [*map(_number_or_word, words)]
        if len(values) > MAX_VALUES:
            raise InputError(f"a sweep takes up to {MAX_VALUES} values of a parameter")
        return cls(name, tuple(values))

    def __str__(self) -> str:
        return f"{self.name}={self.written}" if self.values else self.name

    @property
    def written(self) -> str:
        """Its values, as `parse` reads them."""
        texts = [each if isinstance(each, str) else f"{each:.12g}" for each in self.values]
        if len(texts) > 3 and self.is_even:
            return f"{texts[0]}:{texts[-1]}:{len(texts)}"
        return ",".join(texts)

    @property
    def is_even(self) -> bool:
        if any(isinstance(each, str) for each in self.values):
            return False
        gaps = np.diff(np.array(self.values, np.float64))
        return bool(len(gaps) and np.allclose(gaps, gaps[0], rtol=1e-9, atol=0))

    @property
    def label(self) -> str:
        return self.name.removeprefix(OF_THE_WORLD).replace("_", " ")

    @property
    def places(self) -> Floats:
        """Of its values along a chart, from 0 to 1. Uneven ones stand at even gaps."""
        return np.linspace(0, 1, len(self.values)) if len(self.values) > 1 else np.array([0.5])

    def place_of(self, value: Setting | None) -> float | None:
        """None if it lies outside."""
        if value in self.values:
            return float(self.places[self.values.index(value)])
        if value is None or isinstance(value, str):
            return None
        place = np.interp(value, np.array(self.values, np.float64), self.places, np.nan, np.nan)
        return None if np.isnan(place) else float(place)

    def checked(self, scenario: Scenario) -> "Axis":
        """With valid values in order, and with the prefix if it is the world's."""
        kinds = [parse_spec(agent).kind for agent in scenario.agents]
        declared = {name: each for kind in kinds for name, each in kind.parameters().items()}
        declared |= _of_world(scenario.world)
        spelling = {name.removeprefix(OF_THE_WORLD).casefold(): name for name in [*declared][::-1]}
        spelling |= {name.casefold(): name for name in declared}
        if (name := spelling.get(self.name.casefold())) is None:
            known = {name.removeprefix(OF_THE_WORLD) for name in declared}
            raise unknown("parameter", self.name, sorted(known))
        own = [kind.parameters()[name] for kind in kinds if name in kind.parameters()]
        own = own or [declared[name]]
        values = self.values or _usual(own[0], name)
        for each in own:
            values = tuple(map(each.checked, values))
        return Axis(name, tuple(dict.fromkeys(values) if own[0].choices else sorted({*values})))

    def value_in(self, world: World, settings: Mapping[str, Setting]) -> Setting | None:
        """What it is at present, in a world or for an agent."""
        if (name := self.name.removeprefix(OF_THE_WORLD)) == self.name:
            return settings.get(name)
        value: float | None = getattr(world.rules if hasattr(world.rules, name) else world, name)
        return value


def varied(scenario: Scenario, settings: Mapping[str, Setting]) -> Scenario:
    """With these values all along, by the names of checked axes. An agent takes those it has."""
    agents = []
    for spec in map(parse_spec, scenario.agents):
        own = {name: to for name, to in settings.items() if name in spec.settings}
        needs = (spec.kind.parameters()[name].only_if for name in own)
        # A value of epsilon would do nothing to an agent that does not choose by it.
        implied = {need[0]: need[1] for need in needs if need and "|" not in need[1]}
        agents.append(spec.updated(implied | own).text())
    rules = {n.removeprefix(OF_THE_WORLD): to for n, to in settings.items() if "." in n}
    world = scenario.world.edited(Change(**rules)) if rules else scenario.world  # type: ignore[arg-type]
    changes = changes_without(scenario, *settings)
    return replace(scenario, world=world, agents=tuple(agents), changes=changes, reached=None)


def changes_without(scenario: Scenario, *names: str) -> tuple[Change, ...]:
    """Its changes, but for what they do to these parameters."""
    rules = {name.removeprefix(OF_THE_WORLD): None for name in names if "." in name}
    kept = []
    for change in scenario.changes:
        own = {name: to for name, to in change.set.items() if change.at or name not in names}
        change = structs.replace(change, set=own, **rules)
        if change.set or change.parts() or change.move is not None:
            kept.append(change)
    return tuple(kept)


def world_axes(world: World) -> list[Axis]:
    """Those that would change something in it."""
    idle = {"gusts": not world.rules.wind, "trap_cost": PIT not in world.surface}
    return [Axis(name) for name, each in _of_world(world).items() if not idle.get(each.name)]


def _of_world(world: World) -> dict[str, Parameter]:
    return {
        OF_THE_WORLD + name: Parameter(0.0, "", *NUMBERS.get(name, SIZE), name=name)
        for name in _USUAL_RANGES
        if name in world.edits
    }


def _usual(declared: Parameter, name: str) -> tuple[Setting, ...]:
    if declared.choices:
        return declared.choices
    low, high = declared.low, declared.high
    if name.startswith(OF_THE_WORLD):
        low, high = _USUAL_RANGES[declared.name]
    if declared.logarithmic:  # 1, 3, 10, ... round the default
        middle = math.floor(math.log10(float(declared.default) or min(high, 100) / 100))
        values = [float(f"{lead}e{middle + by}") for by in range(-2, 3) for lead in (1, 3)]
        values = [0.0, *values[:-1]]
    else:  # at round numbers, where the range begins just above 0
        first = 0 if 0 < low <= high / 100 else low
        values = _spaced(first, high, _USUAL_COUNT)
    values = [round(each) for each in values] if declared.whole else values
    return tuple(each for each in values if low <= each <= high)


def _evenly(text: str) -> list[Setting]:
    try:
        first, last, count = map(float, text.split(":"))
    except ValueError:
        first = last = count = math.nan
    if not (math.isfinite(last - first) and count.is_integer() and 2 <= count <= MAX_VALUES):
        raise InputError(f"write {text!r} as FIRST:LAST:COUNT, with 2 to {MAX_VALUES} values")
    return [*_spaced(first, last, int(count))]


def _spaced(first: float, last: float, count: int) -> list[float]:
    values = np.linspace(first, last, count)
    values[np.abs(values) < 1e-14 * abs(last - first)] = 0
    return [float(f"{each:.12g}") for each in values]


def _number_or_word(word: str) -> Setting:
    try:
        return float(word)
    except ValueError:
        return word
