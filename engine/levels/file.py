"""The level file: a scenario's world, with a goal, the player's means and the marks."""

import functools
import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from engine.agents.baselines.human import Human
from engine.agents.catalog import Spec, agent_file, parse_spec
from engine.bundled import ASSETS
from engine.errors import InputError, located, unknown
from engine.formats.loading import UntrustedError, scenario_from_table
from engine.formats.scenario.file import parse_toml, toml_pairs
from engine.formats.scenario.world_table import describe_world
from engine.lessons.claims import Claim, Quantity
from engine.lessons.lesson import Task
from engine.levels.level import Answer, Deal, Kind, Level, Node, Piece, Share
from engine.simulation.change import Count, checked, plain
from engine.simulation.scenario import Scenario
from engine.worlds.edit import Cell, Edit
from engine.worlds.graph import Graph
from engine.worlds.maze import Maze
from engine.worlds.world import World

MAX_SIDE, MAX_NODES = 32, 40
MAX_WORK = 200_000_000  # steps that one answer may take to score
Tables = tuple[dict[str, Any], ...]
Notches = Annotated[tuple[float | int | str, ...], Meta(min_length=2, max_length=21)]

_PARS = re.compile(r"^[ \t]*\[\[ *par *\]\].*?(?=^[ \t]*\[(?!\[ *par)|\Z)", re.M | re.S)
_ONLY_FOR = {
    "explore": {"steps", "sees", "warns", "deals"},
    "outwit": {"pieces", "spot", "split"},
    "coach": {"sliders"},
}
_NO_RULES = {"title", "chapter", "goal", "hint", "shows", "label", "par", "world", "deals"}


class _File(Struct):
    kind: Kind
    goal: str
    world: str | dict[str, Any] = {}
    agent: str = "sfw"
    format: int = 2
    title: str = ""
    chapter: str = ""
    hint: str = ""
    shows: str = ""
    score: str = "wasted"
    label: str = "waste"
    aim: Literal["least", "most"] | None = None
    needs: str | tuple[str, ...] = ()

    episodes: Annotated[int, Meta(ge=1, le=5000)] = 3
    after: Annotated[int, Meta(ge=0, le=5000)] = 0
    steps: Annotated[int, Meta(ge=1, le=2000)] = 200
    max_steps: Annotated[int, Meta(ge=1, le=100_000)] = 2000
    seed: Count = 0
    seeds: Annotated[int, Meta(ge=1, le=100)] = 20
    sees: Literal["fog", "star", "map"] = "fog"
    warns: bool = False
    pieces: dict[Piece, Annotated[int, Meta(ge=1, le=20)]] = {}
    sliders: Annotated[dict[str, Notches], Meta(max_length=4)] = {}
    spot: Cell | None = None
    split: Annotated[tuple[tuple[Node, Node, float], ...], Meta(max_length=4)] = ()
    changes: Tables = ()
    deals: Annotated[Tables, Meta(max_length=12)] = ()
    par: Tables = ()


class _Par(Answer, frozen=True, kw_only=True):
    marks: tuple[float, ...]
    seed: Count | None = None
    by: str = ""


@functools.cache
def level_files() -> dict[str, Path]:
    """The bundled ones, by name, in the order of the campaign."""
    found = sorted((ASSETS / "levels").glob("*.toml"))
    return {f"level:{file.stem.partition('-')[2]}": file for file in found}


def read_level(text: str, name: str, folder: Path = Path()) -> Level:
    table = parse_toml(text)
    for key in "kind", "sees", "aim":
        if isinstance(table.get(key), str):
            table[key] = table[key].strip().casefold()
    if isinstance(kind := table.get("kind"), str) and kind not in _ONLY_FOR:
        raise unknown("kind", kind, _ONLY_FOR)
    file = checked(_File, table)
    for kind, keys in _ONLY_FOR.items():
        for key in keys & table.keys() if kind != file.kind else ():
            raise InputError(f"{key} belongs in a level of the kind {kind}")
    if agent_file(file.agent):
        raise InputError(f"{file.agent}: a level never runs a Python file; name a built-in agent")
    if (agent := parse_spec(file.agent)).kind is Human:
        raise InputError("agent: name the agent that the player meets, not human")
    if file.par and len(file.par) != len(file.deals or [{}]):
        raise InputError("there must be one [[par]] for each deal, or none at all")
    deals = tuple(_deals(file, folder))
    _check_means(file, agent, deals[0].scenario.world)
    with located("needs"):
        needs = [file.needs] if isinstance(file.needs, str) else file.needs
        goal = tuple(Claim(claim, [agent]) for claim in needs)
    with located("score"):
        score = Quantity(_miss(file.split) if file.split else file.score, [agent])
    if any(each.is_over_seeds for each in (*goal, score)):
        raise InputError("a level has no use for over_seeds: its score is a mean over seeds")
    rules = {key: value for key, value in table.items() if key not in _NO_RULES}
    worlds = [(describe_world(each.world), each.changes, each.seed) for each, *_ in deals]
    facts = msgspec.json.encode([rules, worlds], enc_hook=plain, order="sorted")
    return Level(
        name=name,
        fingerprint=hashlib.blake2b(facts, digest_size=6).hexdigest(),
        title=file.title or Path(name).stem,
        kind=file.kind,
        chapter=file.chapter,
        task=Task(_one_line(file.goal), goal),
        hint=_one_line(file.hint),
        shows=_one_line(file.shows),
        score=score,
        label=file.label,
        aim=file.aim or ("most" if file.kind == "outwit" and not file.split else "least"),
        deals=deals,
        episodes=file.episodes,
        after=file.after,
        steps=file.steps,
        seeds=file.seeds,
        sees=file.sees,
        warns=file.warns,
        pieces=file.pieces,
        sliders={
            key: tuple(map(agent.kind.parameters()[key].checked, notches))
            for key, notches in file.sliders.items()
        },
        spot=file.spot,
        split=tuple(Share(*share) for share in file.split),
    )


def with_routes(level: Level) -> Level:
    """It is no part of reading, since the map must show at once, and this may have to compile."""
    for deal in level.deals:
        world = deal.scenario.world
        if world.is_cut_off or not world.targets or world.flaw:
            raise InputError(world.flaw or "no route leads to a star")
    return level


def with_pars(text: str, level: Level, deals: Sequence[Deal]) -> str:
    """A level's text as its author wrote it, with these marks and solutions at its end."""
    lines = [_PARS.sub("", text.replace("\r\n", "\n")).rstrip()]
    for deal in deals:
        marks = [int(mark) if mark.is_integer() else mark for mark in map(float, deal.marks)]
        seed = deal.scenario.seed if level.kind == "explore" else None
        par = {"marks": marks, "by": deal.marked_by or None, "seed": seed}
        lines += ["", "[[par]]", *toml_pairs(par | msgspec.to_builtins(deal.solution))]
    return "\n".join(lines) + "\n"


def _deals(file: _File, folder: Path) -> Iterator[Deal]:
    world = {"base": file.world} if isinstance(file.world, str) else file.world
    for index, own in enumerate(file.deals or [{}]):
        with located(f"par {index + 1}"):
            par = checked(_Par, file.par[index]) if file.par else None
            if par and len(par.marks) != (count := 1 if file.kind == "explore" else 3):
                raise InputError(f"marks: a level of the kind {file.kind} has {count}")
        described = world | {key: own[key] for key in own if key != "changes"}
        if file.kind == "explore":  # or to fall would be the quick way to finish
            described["trap_restarts"] = True
        table = {
            "title": file.title,
            "agents": [file.agent],
            "seed": par.seed if par and par.seed is not None else file.seed,
            "max_steps": file.steps + 1 if file.kind == "explore" else file.max_steps,
            "world": described,
            "changes": own.get("changes", file.changes),
        }
        with located(f"deal {index + 1}") if file.deals else nullcontext():
            scenario = _scenario(table, folder)
        if par:
            solution = Answer(**{key: getattr(par, key) for key in Answer.__struct_fields__})
            yield Deal(scenario, par.marks, solution, par.by)
        else:
            yield Deal(scenario)


def _scenario(table: dict[str, Any], folder: Path) -> Scenario:
    try:
        scenario = scenario_from_table(table, folder).as_script()
    except UntrustedError as error:
        raise InputError(f"{error.files[0]}: a level never runs Python code") from None
    world = scenario.world
    if any(change.episode is None or change.set for change in scenario.changes):
        raise InputError("a level's changes are edits of the world, each at an episode")
    for change in (Edit(), *scenario.changes):
        _check_world(world := world.edited(change))
    return scenario


def _check_world(world: World) -> None:
    """Play draws less than the lab does."""
    if isinstance(world, Maze):
        if max(world.width, world.height) > MAX_SIDE:
            raise InputError(f"a level's maze is at most {MAX_SIDE}×{MAX_SIDE}")
        rules = world.rules
        if world.moves != 4 or world.fences.any() or rules.wind or rules.portals or rules.starts:
            raise InputError("a level's maze has 4 moves, 1 start, and no fence, wind or portal")
    elif not isinstance(world, Graph) or world.states > MAX_NODES:
        raise InputError(f"a level is a maze, or a graph of at most {MAX_NODES} nodes")


def _check_means(file: _File, agent: Spec, world: World) -> None:
    is_graph = isinstance(world, Graph)
    if file.kind == "explore":
        if is_graph or file.after + file.episodes > 12:
            raise InputError("explore needs a maze, and at most 12 episodes in all")
        if file.aim == "most":
            raise InputError("aim: in explore the lesser score wins")
    elif file.seeds * (file.after + file.episodes) * file.max_steps > MAX_WORK:
        raise InputError(f"seeds × episodes × max_steps is past the limit of {MAX_WORK:,}")
    if file.kind == "outwit" and not file.pieces:
        raise InputError("give the player pieces, such as pieces = { wall = 2 }")
    if any((piece == "toll") != is_graph for piece in file.pieces):
        raise InputError("pieces: tolls are for a graph, and all others for a maze")
    if file.pieces.get("star", 1) > 1 or ("star" in file.pieces and len(world.targets) > 1):
        raise InputError("pieces: the star can be moved only where there is just one")
    if file.kind == "coach" and not file.sliders:
        raise InputError("give the player sliders, such as sliders = { epsilon = [0, 0.1, 1] }")
    with located("sliders"):
        for key, notches in file.sliders.items():
            for notch in notches:
                agent.updated({key: notch})
            if agent.suited(world).settings[key] not in notches:
                own = agent.suited(world).settings[key]
                raise InputError(f"{key} must have the agent's own setting, {own}, among its own")
    with located("spot"):
        world.numbers([file.spot] if file.spot else [])
    for tail, head, _ in file.split:
        if world.action_between(world.state(tail), world.state(head)) is None:
            raise InputError(f"split: no edge leads from {tail} to {head}")


def _miss(split: Sequence[tuple[Node, Node, float]]) -> str:
    """The points of per cent by which the traffic is off, in all."""
    return "+".join(f"abs(100*traffic({a!r},{b!r})-{share:g})" for a, b, share in split)


def _one_line(text: str) -> str:
    return " ".join(text.split())
