"""Each job at its usual size and at ten times that. A ratio near 1 means that time follows size."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import Row, once, python, seconds
from benchmarks.window import opened
from engine import AGENTS, Batch, Run, export_world, load_world

_STEPS = 200_000


def rows() -> Iterator[Row]:
    for name in AGENTS:
        if name != "human":
            yield _agent(name)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        yield from _files(folder)
        yield from _commands(folder)
        yield from _window(folder)


def _grown(job: str, usual: float, tenfold: float) -> Row:
    return Row(job, 1e3 * tenfold, "ms", "ten jobs of a tenth the size", 1e4 * usual)


def _agent(name: str) -> Row:
    """A step should cost the same in a larger world."""

    def pace(size: str) -> float:
        worlds = [
            load_world(f"{family}:{n}@{size}") for family in ("maze", "rooms") for n in (7, 8)
        ]
        took = seconds(lambda: [Run(world, name).step(_STEPS) for world in worlds], 1)
        return 1e9 * took / (_STEPS * len(worlds))

    return Row(f"a step of `{name}`, 51×51", pace("51"), "ns", "a step in 16×16", pace("16"))


def _files(folder: Path) -> Iterator[Row]:
    kinds = [("rooms:7@{}", ".txt", (162, 512)), ("braided:7@{}", ".txt", (162, 512))]
    kinds += [("roads:7@{}", suffix, (10_000, 100_000)) for suffix in (".csv", ".graphml")]
    for name, suffix, sizes in kinds:
        file, written, read = folder / f"world{suffix}", [], []
        for size in sizes:
            world = load_world(name.format(size))
            written.append(seconds(lambda w=world, f=file: export_world(w, f), 1))
            read.append(seconds(lambda f=file: load_world(f), 1))
        yield _grown(f"export `{name.format(size)}` as {suffix}", *written)
        yield _grown(f"read `{name.format(size)}` from {suffix}", *read)
    times = (seconds(lambda n=n: [*Batch("graph", "entropy", n)], 1) for n in (10**5, 10**6))
    yield _grown("a million episodes in Python", *times)


def _commands(folder: Path) -> Iterator[Row]:
    lines = {
        "run maze:1-{} --agent ql --agent sfw --csv OUT/a.csv --plot OUT/a.png": (975, 9750),
        "run graph --episodes {} --csv OUT/a.csv": (10**5, 10**6),
        "solve roads:7@{} --rate 0.3 --states OUT/a.csv": (10_000, 100_000),
        "league --family still --worlds {} --out OUT": (5, 50),
        "record maze:7 --episodes {} --out OUT/a.gif": (30, 300),
    }
    for line, sizes in lines.items():
        times = [once(_command(line.format(size), folder)) for size in (sizes[0], *sizes)]
        yield _grown(
            f"`{line.format(sizes[1]).replace('OUT/', '').removesuffix(' --out OUT')}`", *times[1:]
        )
    for paper in "achbany", "li":
        yield Row(
            f"`reproduce {paper}`", once(_command(f"reproduce {paper} --out OUT", folder)), "s"
        )
    if os.name == "posix":
        yield Row("Ctrl-C ends a batch", 1e3 * _interrupted(), "ms")


def _command(line: str, folder: Path) -> Callable[[], object]:
    return lambda: python(
        "-m", "game", *(word.replace("OUT", str(folder)) for word in line.split())
    )


def _interrupted() -> float:
    words = ["run", "maze:1-975", "--agent", "dyna-q", "--seeds", "999", "--jobs", "2"]
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would ignore it
    batch = subprocess.Popen([sys.executable, "-m", "game", *words], stderr=subprocess.DEVNULL)
    time.sleep(3)
    batch.send_signal(signal.SIGINT)
    return once(batch.wait)


def _window(folder: Path) -> Iterator[Row]:
    """From the key or the drop until the result is drawn."""
    times: dict[str, list[float]] = {}
    with opened("maze", ["sfw"]) as lab:
        for run, side in enumerate((162, 162, 512)):
            export_world(load_world(f"rooms:7@{side}"), file := folder / "rooms.txt")
            saved = folder / f"saved-{run}.toml"
            jobs = {
                "open": lambda f=file: (lab.drop(f), lab.pause()),
                "take 4 steps for each cell": lambda n=side**2: lab.run_to(4 * n),
                "rewind half way": lambda n=side**2: lab.run_to(2 * n),
                "paint a wall": lambda: (
                    lab.drag(lab.at((40, 41)), lab.at((90, 41))),
                    lab.settle(),
                ),
                "save": lambda f=saved: (lab.choose_file("Ctrl+S", f), lab.settle()),
                "reopen": lambda f=saved: (lab.drop(f), lab.settle()),
            }
            for job, do in jobs.items():
                times.setdefault(job, []).append(once(do))
    for job, (_, usual, tenfold) in times.items():
        yield _grown(f"window, 512×512: {job}", usual, tenfold)
