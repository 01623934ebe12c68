"""The built-in agents, and the SPEC that names one, or a user's file, with its settings."""

import functools
import importlib
import os
import re
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from engine.agents.agent import Agent
from engine.agents.parameters import AUTO, Setting
from engine.disk import portable
from engine.errors import InputError, located, unknown
from engine.worlds.world import World

_FIRST = ("sfw", "ql", "qlm", "entropy", "planner", "scout")
_FILE = re.compile(r"\s*(.*\.py)\s*(:[^/\\]*)?", re.I | re.S)  # a path may hold : and , too


class _Catalog(Mapping[str, type[Agent]]):
    """Every class in the folders here that has a name of its own, imported when it is wanted."""

    def __init__(self) -> None:
        files = sorted(Path(__file__).parent.glob("*/[!_]*.py"))
        # Those for users' agents wait until a file is named.
        self._modules = [(f.parent.name, f.stem) for f in files if f.parent.name != "user"]

    def __getitem__(self, name: str) -> type[Agent]:
        word = str(name).replace("-", "_")
        for folder, stem in sorted(self._modules, key=lambda m: (m[1] != word, m[0] != word)):
            if kind := _agents_in(folder, stem).get(name):
                return kind
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        names = {name for module in self._modules for name in _agents_in(*module)}
        return iter([*_FIRST, *sorted(names.difference(_FIRST))])

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return repr(dict(self))


@functools.cache
def _agents_in(folder: str, stem: str) -> dict[str, type[Agent]]:
    members = vars(importlib.import_module(f"engine.agents.{folder}.{stem}")).values()
    kinds = (kind for kind in members if isinstance(kind, type) and issubclass(kind, Agent))
    return {kind.name: kind for kind in kinds if "name" in vars(kind)}


AGENTS: Mapping[str, type[Agent]] = _Catalog()
_FROM_FILES: dict[Path, type[Agent]] = {}


@dataclass(frozen=True)
class Spec:
    """An agent's class, and a value for each of its parameters."""

    kind: type[Agent]
    settings: Mapping[str, Setting]
    auto: frozenset[str] = frozenset()  # those that adapt to the world, since nobody has set them

    def updated(self, values: Mapping[str, object], *, by_state: bool = False) -> "Spec":
        """With other settings. Those `by_state` are checked, but are no part of a SPEC."""
        declared = self.kind.parameters()
        settings = dict(self.settings)
        for name, value in values.items():
            if not declared:
                raise InputError(f"{self.kind.name} has no parameters")
            if name not in declared:
                raise unknown("parameter", name, declared)
            if by_state and not declared[name].by_state:
                raise InputError(f"a state cannot have its own {name}")
            settings[name] = declared[name].checked(value)
        return self if by_state else Spec(self.kind, settings, self.auto.difference(values))

    def suited(self, world: World) -> "Spec":
        """With this world's defaults for what is `auto`."""
        declared, given = self.kind.parameters(), self._given()
        own = {} if world.is_sure else self.kind.defaults_in(world, given)
        own |= {name: word for name, word in _implied(self.kind, given).items() if name in own}
        defaults = {name: own.get(name, declared[name].default) for name in self.auto}
        return Spec(self.kind, {**self.settings, **defaults}, self.auto)

    def loosened(self) -> "Spec":
        """With each setting that equals its default left to the world."""
        declared = self.kind.parameters().values()
        usual = {p.name for p in declared if p.adapts and p.default == self.settings[p.name]}
        return Spec(self.kind, self.settings, self.auto | usual)

    def text(self, *, with_defaults: bool = False) -> str:
        declared, shown = self.kind.parameters(), set(self._given())
        for name, word in _implied(self.kind, shown).items():
            if word != (declared[name].default if name in self.auto else self.settings[name]):
                shown.add(name)
        pairs = ",".join(
            f"{name}={AUTO if name in self.auto else str(value).removesuffix('.0')}"
            for name, value in self.settings.items()
            if with_defaults or name in shown
        )
        return f"{self.kind.name}:{pairs}" if pairs else self.kind.name

    def _given(self) -> dict[str, Setting]:
        """The settings that the agent's name alone would not bring."""
        declared = self.kind.parameters()
        return {
            name: value
            for name, value in self.settings.items()
            if name not in self.auto and (declared[name].adapts or value != declared[name].default)
        }


def _implied(kind: type[Agent], given: Container[str]) -> dict[str, Setting]:
    """The choices without which the `given` parameters would do nothing, where that is clear."""
    needs = {each.only_if for name, each in kind.parameters().items() if name in given}
    wanted = [need for need in needs if need and "|" not in need[1]]
    return {name: word for name, word in wanted if sum(name == other for other, _ in wanted) == 1}


def parse_spec(text: str) -> Spec:
    """Read NAME, or NAME:key=value,key=value. A path to a .py file as NAME runs that file."""
    return _parsed(text, agent_file(text))


def agent_file(text: str) -> Path | None:
    """The Python file that a SPEC names, if any. This reads nothing and runs nothing."""
    match = _FILE.fullmatch(text)
    return _path(match[1], Path()) if match else None


def relocated(text: str, folder: Path) -> str:
    """The SPEC with the full path of its file, which is sought from `folder`."""
    match = _FILE.fullmatch(text)
    return f"{_path(portable(match[1]), folder)}{match[2] or ''}" if match else text


def named_from(text: str, folder: Path) -> str:
    """The SPEC with its file named from `folder`, if it lies within, as any system reads it."""
    if not (match := _FILE.fullmatch(text)):
        return text
    file, root = _path(match[1], Path()), _path(str(folder), Path())
    file = file.relative_to(root) if file.is_relative_to(root) else file
    return f"{file.as_posix()}{match[2] or ''}"


def reread(text: str) -> None:
    """Read a SPEC's file afresh, if it names one. Runs that have begun keep their code."""
    if file := agent_file(text):
        from engine.agents.user.agent import read_agent

        _FROM_FILES[file] = read_agent(file)
        _parsed.cache_clear()


def _path(typed: str, folder: Path) -> Path:
    if "\0" in typed:
        raise InputError(f"{typed!r} is not a path")
    return Path(os.path.abspath(folder / os.path.expanduser(typed)))  # noqa: PTH100, PTH111


@functools.lru_cache(maxsize=256)
def _parsed(text: str, file: Path | None) -> Spec:
    kind: type[Agent] | None
    if file and (match := _FILE.fullmatch(text)):
        if file not in _FROM_FILES:
            reread(text)
        kind, pairs = _FROM_FILES[file], (match[2] or "")[1:]
    else:
        name, _, pairs = text.partition(":")
        if (kind := AGENTS.get(name.strip().casefold())) is None:
            raise unknown("agent", name, [*AGENTS, *(file.name for file in Path().glob("*.py"))])
    defaults = {key: declared.default for key, declared in kind.parameters().items()}
    spelling = {key.casefold(): key for key in defaults}
    with located(f"agent {text!r}"):
        values = {}
        for pair in filter(str.strip, pairs.split(",")):
            key, equals, value = map(str.strip, pair.partition("="))
            if not equals:
                raise InputError(f"write {pair!r} as key=value")
            values[key if key in defaults else spelling.get(key.casefold(), key)] = value
        adapting = frozenset(key for key, each in kind.parameters().items() if each.adapts)
        given = {k: v for k, v in values.items() if k not in adapting or v.casefold() != AUTO}
        implied = _implied(kind, given).items()
        needed = {key: word for key, word in implied if key not in values and word != defaults[key]}
        return Spec(kind, defaults, adapting).updated(needed | given)
