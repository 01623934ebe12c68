"""Whole processes, from the command to the last line of output."""

import os
from collections.abc import Iterator
from functools import partial
from tempfile import TemporaryDirectory

from benchmarks.measure import Row, once, python, seconds

# It comes before the engine is imported, so nothing that is compiled has a part in it.
_FIRST_PICTURE = """
import os, sys
os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
LATE = "game.window.app"
sys.addaudithook(lambda event, args: event == "import" and args[0] == LATE and os._exit(0))
from game.cli import main
main(["maze:2"])
"""


def rows() -> Iterator[Row]:
    yield Row("`wanderlab --help`", _milliseconds("-m", "game", "--help"), "ms", "budget", 200, 1)
    yield Row(
        "the window's first picture", _milliseconds("-c", _FIRST_PICTURE), "ms", "budget", 1000, 1
    )
    libraries = _milliseconds("-c", "import numba")
    yield Row(
        "`import engine`", _milliseconds("-c", "import engine"), "ms", "importing numba", libraries
    )
    for worlds in "maze:1", "maze:1-975":
        took = _milliseconds("-m", "game", "run", worlds, "--agent", "ql")
        yield Row(f"`wanderlab run {worlds} --agent ql`", took, "ms")
    with TemporaryDirectory() as cache:
        cold = os.environ | {"NUMBA_CACHE_DIR": cache}
        for agent, job in (
            ("sfw", "the very first run, of `sfw`"),
            ("ql", "the first run of `ql` after that"),
        ):
            run = partial(python, "-m", "game", "run", "maze", "--agent", agent, environment=cold)
            yield Row(f"{job}, compiling", once(run), "s")


def _milliseconds(*arguments: str) -> float:
    return 1e3 * seconds(partial(python, *arguments), 5)
