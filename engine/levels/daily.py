"""The level of the day. It is drawn from the date with whole numbers, so all machines agree."""

import datetime
import functools

from engine.compiled import Rng
from engine.formats.scenario.file import toml_pairs
from engine.levels.file import read_level
from engine.levels.level import Level
from engine.levels.marks import marked
from engine.levels.wayfarer import Temper
from engine.worlds.edit import Cell, Edit
from engine.worlds.maze import Maze

_WIDTH, _HEIGHT = 8, 6
_ROUTE = range(7, 13)  # moves of the cheapest one
# For each day of the week: a name, the walls, traps and mud, the trips, and what it sees.
_DAYS = (
    ("A light in the fog", 14, 0, 0, 3, "star"),
    ("Hide and seek", 11, 0, 0, 3, "fog"),
    ("Mind your step", 9, 4, 0, 3, "star"),
    ("Heavy going", 8, 0, 10, 5, "star"),
    ("Road works", 11, 0, 0, 5, "star"),
    ("Needle in a swamp", 8, 0, 7, 4, "fog"),
    ("All at once", 8, 3, 6, 5, "fog"),
)
_ROAD_WORKS = 4  # the day on which a wall falls


@functools.lru_cache(maxsize=8)
def daily_level(date: datetime.date) -> Level:
    """Its rival and its best agent finish it: a world in which they would not is never dealt."""
    title, walls, traps, mud, trips, sees = _DAYS[date.weekday()]
    rng = Rng(date.isoformat(), "daily")
    while True:
        cells = [(x + 1, y + 1) for y in range(_HEIGHT) for x in range(_WIDTH)]
        start, star = _drawn(cells, 2, rng)
        wall, trap = _drawn(cells, walls, rng), _drawn(cells, traps, rng)
        swamp = tuple((*cell, 3 + rng.below(3)) for cell in _drawn(cells, mud, rng))
        edit = Edit(start=start, targets=(star,), wall=wall, trap=trap, mud=swamp)
        maze = Maze.empty(_WIDTH, _HEIGHT).edited(edit)
        route = maze.route.actions
        if len(route) not in _ROUTE:
            continue
        blocked = maze.place(int(maze.heading[route[len(route) // 2]]))
        has_works = date.weekday() == _ROAD_WORKS
        if not has_works or maze.optimum < maze.edited(Edit(wall=(blocked,))).optimum < 20:
            break
    marks = {start: "S", star: "G"} | dict.fromkeys(wall, "#") | dict.fromkeys(trap, "H")
    marks |= {(x, y): str(cost) for x, y, cost in swamp}
    rows = ("".join(marks.get((x + 1, y + 1), ".") for x in range(_WIDTH)) for y in range(_HEIGHT))
    head = {
        "title": title,
        "kind": "explore",
        "goal": f"Reach the star {trips} times, for less than your rival. "
        "Only your first finish of the day counts.",
        "hint": "What you learn on the first trip is paid back on every later one.",
        "shows": "Everyone has this maze today, and there is another tomorrow. From now on, "
        "today's is only practice.",
        "warns": traps > 0,
        "episodes": trips,
        "steps": 600,
        "sees": sees,
    }
    lines = [*toml_pairs(head), "[world]", *toml_pairs({"maze": "\n".join([*rows, ""])})]
    if has_works:
        lines += ["[[changes]]", *toml_pairs({"episode": 3, "wall": [blocked]})]
    return marked(read_level("\n".join(lines), f"daily:{date}"), [Temper(1, 0, False)])


def _drawn(cells: list[Cell], count: int, rng: Rng) -> tuple[Cell, ...]:
    return tuple(cells.pop(rng.below(len(cells))) for _ in range(count))
