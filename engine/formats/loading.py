"""From a WORLD, as users name it, to a scenario."""

import functools
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Protocol

from engine.agents.catalog import agent_file, relocated, reread
from engine.bundled import ASSETS
from engine.disk import decode, portable, read_bytes
from engine.errors import InputError, located, unknown
from engine.formats.choices import Choices, Legend, OpenQuestionError, settled
from engine.formats.reading import Reading
from engine.formats.scenario.file import (
    parse_toml,
    read_scenario,
    scenario_in,
    without_code,
    world_reached,
)
from engine.formats.scenario.world_table import WorldTable
from engine.formats.tables import gym
from engine.simulation.run import Run
from engine.simulation.scenario import Scenario
from engine.worlds.edit import Place
from engine.worlds.generators.families import FAMILIES, members
from engine.worlds.generators.papers import paper_graph
from engine.worlds.world import World

_MAX_BASES = 8
_TOP = 4096  # bytes that show whether a file is a scenario
_A_LESSON = "this is a lesson, which opens in the window: wanderlab {}"
_OF_PLAY = "this belongs to Play, which opens in the window: wanderlab {}"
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
    format: str | None = None,
    cost: str | None = None,
    legend: Legend | None = None,
    trust: bool = False,
    skip_code: bool = False,
) -> Scenario:
    """Open "maze:25", "graph", "gym:Taxi-v4", a bundled scenario, a file, or an environment.

    Only with `trust` may a Gymnasium id name a module, or a scenario name agents in Python files,
    which are then run. With `skip_code` such agents are left out. The scenario's `read_as` says how
    a file was read.
    """
    choices = Choices(start, targets, moves, directed, slip, discount, format, cost, legend)
    return _Opener(trust=trust, skip_code=skip_code).open(world, choices)


def load_world(
    world: str | Path | Environment,
    *,
    start: Place | None = None,
    targets: Sequence[Place] | None = None,
    moves: int | None = None,
    directed: bool | None = None,
    slip: float | None = None,
    discount: float | None = None,
    format: str | None = None,
    cost: str | None = None,
    legend: Legend | None = None,
    trust: bool = False,
) -> World:
    """As `load`, for the world alone: as it was saved, or else as it is at the first step.

    It never runs an agent's Python file.
    """
    choices = Choices(start, targets, moves, directed, slip, discount, format, cost, legend)
    return open_world(world, choices, trust=trust).world


def open_world(world: str | Path | Environment, choices: Choices, *, trust: bool) -> Scenario:
    """What `load_world` takes its world from."""
    return _Opener(trust=trust, world_only=True).open(world, choices)


def is_world_file(world: str | Path) -> bool:
    """Whether this WORLD is the file of a maze, a graph or a table. It reads only the top."""
    with suppress(OSError, ValueError):
        if Path(world).is_file() and not (isinstance(world, str) and _is_built_in(world)):
            with Path(world).open("rb") as file:
                return not is_scenario(Path(world), file.read(_TOP))
    return False


def read_path(path: Path, choices: Choices, data: bytes | None = None) -> Reading[World]:
    """As the file would be read, or `data` in its place, with whatever that leaves open."""
    from engine.formats.world_file import read_file  # most starts need no reader

    return read_file(path, read_bytes(path) if data is None else data, choices)


def format_titles() -> dict[str, str]:
    from engine.formats.world_file import FORMATS

    return {name: each.title for name, each in FORMATS.items()}


def is_scenario(path: Path, data: bytes) -> bool:
    return path.suffix.casefold() == ".toml" or bool(_SCENARIO.search(data[:_TOP]))


def scenario_read(reading: Reading[World], path: Path) -> Scenario:
    """Or an OpenQuestionError."""
    scenario = scenario_in(settled(reading), title=path.name)
    return replace(scenario, read_as=f"{path}: {reading.account}")


def _is_built_in(name: str) -> bool:
    key = name.strip().casefold()
    return (
        key in ("graph", *bundled_scenarios()) or key.startswith(gym.PREFIX) or bool(members(name))
    )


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
    if table.keys() & {"kind", "attempt"}:
        raise InputError(_OF_PLAY.format(name))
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
            choices.refuse_those_for_files()
            return scenario_in(choices.applied_to(gym.table_from_gymnasium(world)))
        named = self._built_in(world) if isinstance(world, str) else None
        with located(world):
            if named is None:
                if isinstance(world, str) and names_a_lesson(world) and not Path(world).is_file():
                    raise InputError(_A_LESSON.format(world))
                if isinstance(world, str) and world.casefold().startswith(("level:", "daily:")):
                    raise InputError(_OF_PLAY.format(world))
                path = self._find(world)
                data = read_bytes(path)
                if not is_scenario(path, data):
                    return scenario_read(read_path(path, choices, data), path)
                table = _work_in(parse_toml(decode(data)), world)
                named = replace(self, folder=path.parent).read(table)
                named = replace(named, title=named.title or path.stem)
            choices.refuse_those_for_files()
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
        keys = "start", "targets", "moves", "directed", "format", "cost", "legend"
        choices = Choices(**{key: getattr(described, key) for key in keys})
        try:
            return replace(self, depth=self.depth + 1).open(portable(described.base or ""), choices)
        except OpenQuestionError as error:
            error.args = (f"{error} (here, as keys of [world])",)
            raise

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
