"""Colours, read from assets/themes."""

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli

Colour = tuple[int, int, int]
ASSETS = Path(__file__).parents[2] / "assets"  # as in the engine, which is slow to import


@dataclass(frozen=True, eq=False)
class Theme:
    backdrop: Colour
    panel: Colour
    control: Colour
    hover: Colour
    rule: Colour
    ink: Colour
    muted: Colour
    disabled: Colour
    accent: Colour
    on_accent: Colour
    good: Colour
    bad: Colour

    floor: Colour
    grid: Colour
    fog: Colour
    wall: Colour
    edge: Colour
    mud: Colour
    trap: Colour
    ice: Colour
    wind: Colour
    portal: Colour
    target: Colour
    regions: tuple[Colour, ...]
    lanes: tuple[Colour, ...]
    heat_strength: float  # how much of the heat map's colour covers the floor

    def ink_on(self, colour: Colour) -> Colour:
        """The ink, or the panel's colour where that stands out clearly better."""
        ink, panel = (abs(_lightness(each) - _lightness(colour)) for each in (self.ink, self.panel))
        return self.panel if panel > 1.35 * ink else self.ink

    def lane(self, index: int) -> Colour:
        return self.lanes[index % len(self.lanes)]


@functools.cache
def load_theme(name: str) -> Theme:
    table = tomli.loads((ASSETS / "themes" / f"{name}.toml").read_text("utf-8"))
    return Theme(**{key: _parsed(value) for key, value in table.items()})


def _lightness(colour: Colour) -> float:
    return 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2]


def _parsed(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_parsed, value))
    return tuple(bytes.fromhex(value[1:])) if isinstance(value, str) else value


@functools.lru_cache(maxsize=1024)
def mix(base: Colour, other: Colour, share: float) -> Colour:
    """`base`, with this share of `other`."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(base, other, strict=True))
    return red, green, blue
