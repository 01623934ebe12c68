"""100 episodes on each of the 975 numbered mazes."""

import shutil
import subprocess
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.measure import Row, python, seconds
from benchmarks.peers import EPISODES, MAZE, MOVES
from engine import AGENTS, Batch, Outcome, Run, World, paper_maze

ALL = "maze:1-975"
# Each with the module that it needs, and the least ratio wanted.
PEERS = {"Gymnasium": ("gymnasium", 1000), "plain Python": ("python", None), "JAX": ("jax", 2)}


def rows() -> Iterator[Row]:
    mazes = [paper_maze(number) for number in range(1, 976)]
    ql = seconds(lambda: _steps(mazes, "ql"), 9)
    pace = 1e9 * ql / _steps(mazes, "ql")
    for peer, theirs, target in _peers(mazes):
        yield Row("one step of `ql`", pace, "ns", peer, 1e9 * theirs, target)
    sfw = seconds(lambda: _steps(mazes, "sfw"), 5)
    yield Row("one maze with `sfw`", 1e6 * sfw / 975, "µs", "`ql`", 1e6 * ql / 975, 1 / 3)

    alone = 1e3 * seconds(lambda: _drain(Batch(ALL, "ql")), 5)
    yield Row("`Batch` of `ql`, making the mazes too", alone, "ms")
    for episodes in EPISODES, 10 * EPISODES:
        one, two = (
            1e3 * seconds(lambda n=n, e=episodes: _drain(Batch(ALL, "ql", e, jobs=n)), 5)
            for n in (1, 2)
        )
        yield Row(f"two threads, {episodes:,} episodes", two, "ms", "one thread", one, 1.7)
    with ProcessPoolExecutor(2) as processes:
        two = 1e3 * seconds(lambda: _drain(Batch(ALL, "ql", executor=processes)), 5)
    yield Row("two processes, 100 episodes", two, "ms", "one thread", alone)

    for name in AGENTS:
        if name not in ("ql", "sfw", "human"):
            took = seconds(lambda name=name: _steps(mazes[:50], name), 2)
            yield Row(f"one maze with `{name}`", 1e6 * took / 50, "µs")


def _steps(mazes: list[World], agent: str) -> int:
    steps = 0
    for maze in mazes:
        run = Run(maze, agent)
        run.play(EPISODES)
        steps += run.clock
    return steps


def _drain(batch: Batch) -> None:
    for _ in batch:
        pass


def _peers(mazes: list[World]) -> Iterator[tuple[str, float, float | None]]:
    """The seconds a step of each peer that is installed."""
    packed = np.zeros(len(mazes), MAZE)
    for row, maze in zip(packed, mazes, strict=True):
        ending = maze.dynamics.ending
        row["successor"] = maze.dynamics.successor.reshape(-1, MOVES)
        row["reward"] = np.select([ending == Outcome.TARGET, ending == Outcome.TRAP], [1, -1])
    with TemporaryDirectory() as folder:
        file, program = Path(folder, "mazes"), Path(folder, "in_c")
        packed.tofile(file)
        if compiler := shutil.which("cc"):
            source = Path(__file__).parent / "peers" / "in_c.c"
            subprocess.run([compiler, "-O3", source, "-o", program], check=True)
            yield "a tuned C loop", float(subprocess.check_output([program, file])), 0.6
        for peer, (module, target) in PEERS.items():
            if module == "python" or find_spec(module):
                yield peer, float(python("-m", f"benchmarks.peers.in_{module}", str(file))), target
