"""From a WORLD, as users name it, to a scenario."""

import functools
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Protocol

from engine.agents.catalog import agent_file, relocated, reread
from engine.bundled import ASSETS
from engine.disk import decode, portable, read_bytes
from engine.errors import InputError, located, unknown
from engine.formats.scenario.file import (
    parse_toml,
    read_scenario,
    scenario_in,
    without_code,
    world_reached,
)
from engine.formats.scenario.world_table import WorldTable
from engine.formats.tables import gym
from engine.formats.world_file import Choices, read_world
from engine.simulation.run import Run
from engine.simulation.scenario import Scenario
from engine.worlds.edit import Place
from engine.worlds.generators.families import FAMILIES, members
from engine.worlds.generators.papers import paper_graph
from engine.worlds.world import World

_MAX_BASES = 8
_A_LESSON = "this is a lesson, which opens in the window: wanderlab {}"
_SCENARIO = re.compile(rb"^[ \t]*(\[world\]|world\.\w+ *=|format *= *\d)", re.M)


class Environment(Protocol):
    """Gymnasium's, with a table `P`."""

    @property
    def unwrapped(self) -> Any: ...


class UntrustedError(InputError):
    """A world or a scenario names Python code, and nobody has said that it may run."""

    def __init__(self, message: str, files: list[Path]) -> None:
        super().__init__(message)
        self.files = files

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (str(self), self.files)


def load(
    world: str | Path | Environment,
    *,
    start: Place | None = None,
    targets: Sequence[Place] | None = None,
    moves: int | None = None,
    directed: bool | None = None,
    slip: float | None = None,
    discount: float | None = None,
    trust: bool = False,
    skip_code: bool = False,
) -> Scenario:
    """Open "maze:25", "graph", "gym:Taxi-v4", a bundled scenario, a file, or an environment.

    Only with `trust` may a Gymnasium id name a module, or a scenario name agents in Python files,
    which are then run. With `skip_code` such agents are left out.
    """
    return _Opener(trust=trust, skip_code=skip_code).open(
        world, Choices(start, targets, moves, directed, slip, discount)
    )


def load_world(
    world: str | Path | Environment,
    *,
    start: Place | None = None,
    targets: Sequence[Place] | None = None,
    moves: int | None = None,
    directed: bool | None = None,
    slip: float | None = None,
    discount: float | None = None,
    trust: bool = False,
) -> World:
    """As `load`, for the world alone: as it was saved, or else as it is at the first step.

    It never runs an agent's Python file.
    """
    choices = Choices(start, targets, moves, directed, slip, discount)
    return _Opener(trust=trust, world_only=True).open(world, choices).world


@functools.cache
def bundled_scenarios() -> dict[str, Path]:
    found = sorted((ASSETS / "scenarios").glob("*.toml"), key=lambda file: file.name)
    return {file.stem: file for file in found}


@functools.cache
def lesson_files() -> dict[str, Path]:
    """The bundled ones, by name, in teaching order."""
    found = sorted(
        (ASSETS / "lessons").glob("*.toml"), key=lambda file: int(file.stem.split("-")[0])
    )
    return {file.stem.partition("-")[2]: file for file in found}


def scenario_from_table(table: dict[str, Any], folder: Path) -> Scenario:
    """Read a parsed scenario file. A `base` that is a file is sought in `folder`."""
    return _Opener(folder).read(table)


def names_a_lesson(name: str) -> bool:
    """Whether it is a bundled lesson's name, or "lesson:" and a number."""
    key = name.strip().casefold()
    return key in lesson_files() or key.startswith("lesson:")


def _work_in(table: dict[str, Any], name: str | Path) -> dict[str, Any]:
    """A scenario's table, or that of the work which was saved in a lesson."""
    if "slides" not in table:
        return table
    if not isinstance(saved := table.get("saved"), dict):
        raise InputError(_A_LESSON.format(name))
    return {key: saved[key] for key in saved if key not in ("slide", "folder")}


@dataclass(frozen=True)
class _Opener:
    folder: Path = Path()
    trust: bool = False
    skip_code: bool = False
    world_only: bool = False
    depth: int = 0  # of bases

    def open(self, world: str | Path | Environment, choices: Choices) -> Scenario:
        if not isinstance(world, str | os.PathLike):
            return scenario_in(choices.applied_to(gym.table_from_gymnasium(world)))
        named = self._built_in(world) if isinstance(world, str) else None
        with located(world):
            if named is None:
                if isinstance(world, str) and names_a_lesson(world) and not Path(world).is_file():
                    raise InputError(_A_LESSON.format(world))
                path = self._find(world)
                data = read_bytes(path)
                if path.suffix.casefold() != ".toml" and not _SCENARIO.search(data[:4096]):
                    return scenario_in(read_world(path, data, choices), title=path.name)
                table = _work_in(parse_toml(decode(data)), world)
                named = replace(self, folder=path.parent).read(table)
                named = replace(named, title=named.title or path.stem)
            chosen = choices.applied_to(named.world)
        return named if chosen is named.world else replace(named, world=chosen, reached=None)

    def read(self, table: dict[str, Any]) -> Scenario:
        table = without_code(table) if self.skip_code else table
        scenario = read_scenario(table, self._open_base, None if self.world_only else self._admit)
        if self.world_only and not self.depth:
            return replace(scenario, world=world_reached(scenario, lambda: self._first_run(table)))
        return scenario

    def _first_run(self, table: dict[str, Any]) -> Run | None:
        """Of a file's first agent, if that needs no Python file."""
        if any(map(agent_file, table.get("agents", ())[:1])):
            return None
        return replace(self, world_only=False, skip_code=True).read(table).run()

    def _find(self, world: str | Path) -> Path:
        path = self.folder / world
        if path.suffix.casefold() == ".py":
            raise InputError("this is no world; an agent's file goes after --agent")
        if "\0" in str(world):
            raise InputError("that is not a path")
        if re.fullmatch(r"[\w-]{0,64}", str(world)) and not os.path.lexists(path):
            raise unknown("file or world", str(world), [*FAMILIES, "graph", *bundled_scenarios()])
        if self.depth and os.path.lexists(path) and not path.is_file():
            raise InputError("a base must be an ordinary file")
        return path

    def _built_in(self, name: str) -> Scenario | None:
        key = name.strip().casefold()
        if found := members(name):
            with located(name):
                if len(found) > 1:
                    raise InputError("name one world here, not a range")
                return Scenario(found[0].make(), title=found[0].title, name=str(found[0]))
        if key.startswith(gym.PREFIX):
            with located(name):
                return self._from_gymnasium(name.strip()[len(gym.PREFIX) :])
        if key == "graph":
            return Scenario(paper_graph(), ("entropy",), title="Achbany's graph", name=key)
        if key in bundled_scenarios():
            return self.read(parse_toml(bundled_scenarios()[key].read_text("utf-8")))
        return None

    def _from_gymnasium(self, name: str) -> Scenario:
        if ":" in name:  # Gymnasium imports the module that stands before it
            self._check_trust([Path(name.rpartition(":")[0])])
        return scenario_in(gym.table_from_id(name), title=name, name=gym.PREFIX + name)

    def _open_base(self, described: WorldTable) -> Scenario:
        if self.depth >= _MAX_BASES:
            raise InputError("its bases go round in a circle")
        choices = Choices(described.start, described.targets, described.moves, described.directed)
        return replace(self, depth=self.depth + 1).open(portable(described.base or ""), choices)

    def _admit(self, agents: Sequence[str]) -> list[str]:
        agents = [relocated(agent, self.folder) for agent in agents]
        code = list(dict.fromkeys(filter(None, map(agent_file, agents))))
        self._check_trust(code)
        for file in code:
            reread(str(file))
        return agents

    def _check_trust(self, code: list[Path]) -> None:
        if code and not self.trust:
            raise UntrustedError(
                f"it would run the Python code in {', '.join(map(str, code))}; "
                "if you trust that, give --trust",
                code,
            )
