"""An agent's parameters as data, from which come the sliders, the SPEC parser and `list`."""

import functools
import math
from dataclasses import dataclass, replace
from typing import Any

from engine.errors import InputError, unknown

Setting = float | str
AUTO = "auto"  # in a SPEC, for a parameter that `adapts`: as if it were not given


@dataclass(frozen=True)
class Parameter:
    """A number in a range, or one of a few words. A whole default means whole numbers only."""

    default: Setting
    help: str
    low: float = 0
    high: float = 1
    choices: tuple[str, ...] = ()
    logarithmic: bool = False  # how a slider spreads the range
    by_state: bool = False  # a state may have a value of its own
    only_if: tuple[str, str] | None = None  # it counts only while another has this value
    adapts: bool = False  # unless it is given, a world that is not sure has its own default
    is_technical: bool = False  # the window keeps it folded away at first
    name: str = ""

    @property
    def whole(self) -> bool:
        return isinstance(self.default, int)

    @property
    def range(self) -> str:
        return " | ".join(self.choices) or f"{self.low:g} to {self.high:g}"

    def checked(self, value: object) -> Setting:
        """`value`, typed as text or not, as a valid setting."""
        if self.choices:
            word = str(value).strip().casefold()
            if self.choices == ("no", "yes"):
                word = {"false": "no", "0": "no", "true": "yes", "1": "yes"}.get(word, word)
            if word not in self.choices:
                raise unknown(self.name, str(value), self.choices)
            return word
        try:
            number = float(str(value))
        except ValueError:
            number = math.nan
        if not self.low <= number <= self.high or (self.whole and not number.is_integer()):
            kind = "a whole number" if self.whole else "a number"
            raise InputError(f"{self.name} must be {kind} from {self.range}, not {value}")
        return int(number) if self.whole else number

    def stored(self, setting: Setting) -> float:
        """A setting as the agent's field holds it: a word becomes its index."""
        return self.choices.index(setting) if isinstance(setting, str) else setting


def parameter(default: float, low: float, high: float, help: str, **options: Any) -> Any:
    """Declare a number. `options` are the other fields of `Parameter`."""
    return Parameter(default, help, low, high, **options)


def choice(choices: tuple[str, ...], help: str, default: str = "", **options: Any) -> Any:
    """Declare one of a few words, the first unless said. The field holds its index."""
    return Parameter(default or choices[0], help, choices=choices, **options)


def switch(default: bool, help: str, **options: Any) -> Any:
    """Declare a yes or a no."""
    return choice(("no", "yes"), help, "yes" if default else "no", **options)


@functools.cache
def parameters_of(cls: type) -> dict[str, Parameter]:
    """The parameters that a class declares or inherits, by name."""
    declared = {name: value for base in cls.__mro__[::-1] for name, value in vars(base).items()}
    return {
        name: replace(value, name=name)
        for name, value in declared.items()
        if isinstance(value, Parameter)
    }


@functools.lru_cache(maxsize=256)
def stored_settings(cls: type, *settings: tuple[str, Setting]) -> dict[str, float]:
    """Each parameter of a class as its field holds it: the setting given, or else the default."""
    given = dict(settings)
    return {
        name: declared.stored(given.get(name, declared.default))
        for name, declared in parameters_of(cls).items()
    }
