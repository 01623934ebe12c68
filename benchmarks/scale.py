"""Large worlds and long scenarios."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from benchmarks.measure import Row, python, seconds
from engine import Change, Graph, Outcome, Run, Scenario, World, load, load_world, paper_maze, save
from engine.mdp.shortest import cheapest_route

_SETTLE = """
import resource, sys, time
import engine
engine.Run(engine.paper_maze(), sys.argv[1]).play()
run, began = engine.Run(engine.paper_maze(1, 512, 512), sys.argv[1]), time.perf_counter()
while (run.play(10)["waste"] != 0).any():
    pass
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(time.perf_counter() - began, peak / (2**20 if sys.platform == "darwin" else 2**10))
"""
# A child inherits its parent's peak memory, so a small process stands between.
_AFRESH = "import subprocess, sys; subprocess.run([sys.executable, *sys.argv[1:]])"


def rows() -> Iterator[Row]:
    roads = cast(Graph, load_world("roads@30000"))
    yield _optimum(paper_maze(1, 512, 512), "512×512")
    yield _optimum(roads, "30,000 nodes")
    for side in 512, 1024:
        maze = paper_maze(1, side, side)
        yield _edit(f"add a wall, {side}×{side}", maze, lambda n: {"wall": [(n, 7)]})
    edge = roads.names[roads.tails[0]], roads.names[roads.heads[0]]
    edits: dict[str, Callable[[int], dict[str, Any]]] = {
        "move a node": lambda n: {"nodes": [(edge[0], n, n)]},
        "change a cost": lambda n: {"costs": [(*edge, n)]},
        "add an edge": lambda n: {"connect": [(edge[0], roads.names[-n], n)]},
    }
    for job, edit in edits.items():
        yield _edit(f"{job}, 30,000 nodes", roads, edit)

    for count in 2_000, 20_000:
        edited = _with_changes(count)
        took = seconds(lambda s=edited, n=count: s.run().step(10 * n), 1)
        yield Row(f"one of {count:,} edits in a run, 16×16", 1e6 * took / count, "µs")
    scenarios = {
        "1024×1024": Scenario(maze),
        "30,000 nodes": Scenario(roads),
        "20,000 edits": edited,
    }
    with TemporaryDirectory() as folder:
        file = Path(folder, "scenario.toml")
        for size, scenario in scenarios.items():
            yield Row(f"save, {size}", 1e3 * seconds(partial(save, scenario, file), 2), "ms")
            yield Row(f"load, {size}", 1e3 * seconds(partial(load, file), 2), "ms")

    for agent in "sfw", "scout":
        took, megabytes = map(float, python("-c", _AFRESH, "-c", _SETTLE, agent).split())
        yield Row(f"`{agent}` settles, 512×512", took, "s")
        yield Row(f"`{agent}` settles, 512×512: peak memory", megabytes, "MB", "budget", 1000, 1)


def _optimum(world: World, size: str) -> Row:
    """scipy is handed its matrix ready made, and told how far it need search."""
    moves = world.dynamics
    usable = moves.present & (moves.ending[moves.origin] == Outcome.ONGOING)
    usable &= moves.successor != moves.origin
    ends = moves.origin[usable], moves.successor[usable]
    matrix = csr_array((moves.cost[usable], ends), (world.states, world.states))
    theirs = partial(dijkstra, matrix, indices=world.start, limit=world.optimum * (1 + 1e-9))
    np.testing.assert_allclose(theirs()[list(world.targets)].min(), world.optimum)
    ours = 1e3 * seconds(partial(cheapest_route, moves), 9)
    return Row(
        f"find the cheapest route, {size}", ours, "ms", "scipy's Dijkstra", 1e3 * seconds(theirs, 9)
    )


def _edit(job: str, world: World, edit: Callable[[int], dict[str, Any]]) -> Row:
    """In the middle of a run, with the new optimum."""
    run, numbers = Run(world, "ql"), itertools.count(2)
    run.step(100)
    return Row(job, 1e3 * seconds(lambda: run.edit(**edit(next(numbers))), 5), "ms")


def _with_changes(count: int) -> Scenario:
    changes = [
        Change(step=10 * n + 2, **{("clear", "wall")[n % 2]: [(5, 5 + n // 2 % 5)]})
        for n in range(count)
    ]
    return Scenario(paper_maze(), ("ql",), changes=tuple(changes))
