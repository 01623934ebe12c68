"""The window's frames, its pace flat out, rewinding, and memory over a long run.

Frames are drawn through the real event loop. With no display, SDL's dummy driver stands in, and
showing a finished frame then costs nothing. For the long run: python -m benchmarks.window 600
"""

import itertools
import os
import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import pygame

import engine
from benchmarks.measure import Row, once
from engine.race.race import Race
from game.state.worker import FLAT_OUT
from game.window import app
from tests.game.driver import Driver

_FOUR = ["sfw", "ql", "entropy", "scout"]
_SECONDS = 5.0


def rows() -> Iterator[Row]:
    yield from _four_agents()
    yield from _large_worlds()
    for agents in ["sfw"], _FOUR:
        yield _seeking(agents)


@contextmanager
def opened(world: str, agents: list[str]) -> Iterator[Driver]:
    interval = sys.getswitchinterval()
    with tempfile.TemporaryDirectory() as home:
        os.environ["WANDERLAB_HOME"] = home
        app.favour_frames()
        driver = Driver(world, agents, size=(1920, 1080))
        driver.run_to(3000)
        try:
            yield driver
        finally:
            driver.close()
            sys.setswitchinterval(interval)


def _frames(
    driver: Driver, each: Callable[[int], object], seconds: float = _SECONDS
) -> list[float]:
    """The milliseconds that each drawing took, while the loop ran as it does for a user."""
    times, draw = [], app.draw
    app.draw = lambda space: times.append(1000 * once(lambda: draw(space)))
    try:
        deadline = time.perf_counter() + seconds
        for turn in itertools.count():
            if time.perf_counter() > deadline:
                break
            each(turn)
            driver.app.turn()
            driver.app.wait()
    finally:
        app.draw = draw
    return times


def _four_agents() -> Iterator[Row]:
    with opened("maze:1", _FOUR) as driver:
        window_state = driver.window
        names = {toggle.name for lane in driver.frame.lanes for toggle in lane.toggles}
        window_state.worker.want(overlays=dict.fromkeys(sorted(names), True))

        def paint(frame: int) -> None:
            """A cell a frame, in strokes of 14 that build and clear by turns."""
            x, y = driver.at((2 + frame % 14, 14 + frame // 14 % 3))
            place = round(x), round(y)
            driver.post(pygame.MOUSEMOTION, pos=place)
            if kind := {0: pygame.MOUSEBUTTONDOWN, 13: pygame.MOUSEBUTTONUP}.get(frame % 14):
                driver.post(kind, pos=place, button=1)

        window_state.playback.set_speed(120)
        window_state.playback.play()
        _frames(driver, paint, 1.0)
        for doing, each in ("running", lambda frame: None), ("painting", paint):
            slow = float(np.percentile(_frames(driver, each), 99))
            job = f"draw 4 agents, all overlays, {doing}: 99th percentile"
            yield Row(job, slow, "ms", "half a frame", 1000 / 120, 1)

        window_state.playback.set_speed(FLAT_OUT)
        _frames(driver, lambda frame: None, 1.0)
        clock = driver.frame.clock
        count = len(_frames(driver, lambda frame: None))
        pace = 1e9 * _SECONDS / (driver.frame.clock - clock)
        yield Row(
            "flat out: time between frames", 1000 * _SECONDS / count, "ms", "60 Hz", 1000 / 60, 0.98
        )
        driver.pause()
        runs = [lane.run.copy() for lane in window_state.worker.lab.race.lanes]
        steps = 2_000_000
        headless = once(
            lambda: [sum(1 for _ in run.advance(clock=run.clock + steps)) for run in runs]
        )
        yield Row(
            "flat out: one step of all 4 agents",
            pace,
            "ns",
            "no window",
            1e9 * headless / steps,
            0.4,
        )

        _frames(driver, lambda frame: None, 2.5)
        used = time.process_time()
        _frames(driver, lambda frame: None)
        yield Row("paused and untouched", 100 * (time.process_time() - used) / _SECONDS, "% CPU")


def _large_worlds() -> Iterator[Row]:
    for world, name in ("maze:7@512", "512×512 maze"), ("roads:7@30000", "30,000 nodes"):
        with opened(world, ["ql"]) as driver:
            driver.run_to(300_000)
            driver.window.playback.play()

            def roam(frame: int, driver: Driver = driver) -> None:
                x, y = driver.window.screen.boards[0].rect.center
                driver.post_drag((x, y), (x + 15 * (-1) ** (frame // 7), y + 4), button=3)
                driver.window.camera.zoom_by(1.08 ** (-1) ** (frame // 40))

            gap = 1000 * _SECONDS / len(_frames(driver, roam))
            yield Row(
                f"pan and zoom, {name}: time between frames", gap, "ms", "30 Hz", 1000 / 30, 1
            )


def _seeking(agents: list[str]) -> Row:
    race, rng = Race(engine.load("maze:1").with_agents(agents)), random.Random(0)
    race.seek(100)
    race.seek(10_000_000)
    slowest = max(once(lambda: race.seek(rng.randrange(10_000_000))) for _ in range(100))
    job = f"jump to any of 10 million steps of {', '.join(agents)}: slowest of 100"
    return Row(job, 1000 * slowest, "ms", "budget", 100, 1)


def long_run(seconds: float) -> Row:
    with opened("maze:1", _FOUR) as driver:
        driver.window.playback.set_speed(FLAT_OUT)
        driver.window.playback.play()
        _frames(driver, lambda frame: None, seconds)
        job = f"{seconds:g} s flat out, 4 agents, {driver.frame.clock:,} steps: peak memory"
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return Row(job, peak / (2**20 if sys.platform == "darwin" else 2**10), "MB", "budget", 500, 1)


if __name__ == "__main__":
    for row in [long_run(float(sys.argv[1]))] if sys.argv[1:] else rows():
        print(f"{row.job}: {row.ours:.3g} {row.unit} ({row.peer} {row.theirs or 0:.3g})")
