"""Lines such as `moves = 8` under a maze's picture, for what the picture cannot show."""

import json
import re
from dataclasses import replace
from typing import Any, Literal

import msgspec
import tomli

from engine.errors import InputError
from engine.formats.reading import Reading
from engine.worlds.edit import Cell, Edit, RuleEdit
from engine.worlds.maze import Maze
from engine.worlds.world import FREE

_TYPES: dict[str, Any] = {
    "moves": Literal[4, 8],
    "start": Cell,
    "targets": tuple[Cell, ...],
    **{field.name: field.type for field in msgspec.structs.fields(RuleEdit)},
}
SETTING = re.compile(rf"^[ \t]*+({'|'.join(_TYPES)})[ \t]*=.*", re.M)


def with_settings(reading: Reading[Maze], text: str, *, in_program: bool = False) -> Reading[Maze]:
    """A program's `start` is passed over: it may count from 0, or name the row first."""
    maze, keys = reading.world, set()
    notes: list[str] = []
    starts: dict[str, Any] = {}  # they and their weights are one edit
    for match in SETTING.finditer(text if "=" in text else ""):
        if (key := match[1]) == "start" and in_program:
            notes.append("not used: its line for the start")
            continue
        try:
            setting = {key: msgspec.convert(tomli.loads(match[0])[key], _TYPES[key])}
            if key in ("starts", "start_weights"):
                starts |= setting
            else:
                maze = replace(maze, **setting) if key == "moves" else maze.edited(Edit(**setting))
        except (ValueError, msgspec.ValidationError, RecursionError) as error:
            line = text.count("\n", 0, match.start()) + 1
            cause = str(error).partition(" (at line")[0].removeprefix(f"{key}: ")
            raise InputError(f"line {line}: {key}: {cause}") from None
        keys.add(key)
    maze = maze.edited(Edit(**starts)) if starts else maze
    doubts = reading.without(
        "start" if keys & {"start", "starts"} else None, "target" if "targets" in keys else None
    )
    notes += [f"its own lines set {', '.join(sorted(keys))}"] if keys else []
    return replace(reading, world=maze, doubts=doubts, notes=(*reading.notes, *notes))


def can_draw_ends(maze: Maze) -> bool:
    """Whether S and G can stand for the start and the targets without hiding anything."""
    marked = [maze.start, *maze.targets]
    plain = (maze.ground[marked] == FREE).all() and (maze.toll[marked] == 1).all()
    return bool(plain and maze.targets and maze.start not in maze.targets)


def settings_text(maze: Maze) -> str:
    settings: dict[str, object] = {
        key: getattr(maze, key)
        for key in ("moves", "trap_cost", "trap_restarts")
        if getattr(maze, key) != getattr(Maze, key)
    }
    if not can_draw_ends(maze):
        settings |= {"start": maze.place(maze.start), "targets": [*map(maze.place, maze.targets)]}
    settings |= maze.rules.described()
    return "".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items())
