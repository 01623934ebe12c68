"""Plays a user's agent in a process of its own, which can hang or die and harm no other.

There it is a `Guest`, as anywhere: the process adds only what no guard within one can give.
The child answers in lines of JSON: null as each run begins, then its score, or else a fault.
"""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any

from engine.errors import InputError
from engine.experiments.league.families import LEAGUE_FAMILIES
from engine.experiments.league.scores import Score, score

_SET_UP_SECONDS = 300  # for our own code, which may have to compile
_POLL_SECONDS = 0.1


def scores_from_child(
    agent: str, families: Sequence[str], worlds: int, time_limit: float, stop: threading.Event
) -> Iterator[Score]:
    """The scores by family, then world. Any failure is raised as an InputError."""
    root = str(Path(__file__).parents[3])
    path = os.pathsep.join(filter(None, (root, os.environ.get("PYTHONPATH"))))
    # -P keeps a student's random.py in the working folder from shadowing a module.
    command = [sys.executable, "-P", "-m", __name__, agent, str(worlds), *families]
    child = subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": path},
    )
    lines: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_relay, args=(child.stdout, lines), daemon=True).start()

    def answer(seconds: float) -> Any:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and not stop.is_set():
            with suppress(Empty):
                if not (line := lines.get(timeout=_POLL_SECONDS)):
                    raise InputError(f"its process ended, with status {child.wait()}")
                if isinstance(message := json.loads(line), str):
                    raise InputError(message)
                return message
        raise InputError(f"it was still running after {seconds:g} s")

    try:
        for _ in range(len(families) * worlds):
            answer(_SET_UP_SECONDS)
            yield Score(*answer(time_limit))
    finally:
        child.kill()
        child.wait()
        if child.stdin:
            child.stdin.close()


def _relay(stream: IO[bytes], lines: SimpleQueue[bytes]) -> None:
    with stream:
        for line in stream:
            lines.put(line)
    lines.put(b"")


def _end_with_parent(lifeline: int) -> None:
    os.read(lifeline, 1)
    os._exit(1)


def _serve(agent: str, worlds: str, *families: str) -> None:
    # The agent may print, and may wait for input: it gets neither pipe.
    threading.Thread(target=_end_with_parent, args=(os.dup(0),), daemon=True).start()
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    for stream in 0, 1:
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    try:
        for family in families:
            for number in range(1, int(worlds) + 1):
                scenario = LEAGUE_FAMILIES[family].scenario(number)
                _ = scenario.world.optimum  # compiles on our time, not the agent's
                answers.write("null\n")
                answers.write(json.dumps(score(agent, scenario)) + "\n")
    except InputError as error:
        answers.write(json.dumps(str(error)) + "\n")


if __name__ == "__main__":
    _serve(*sys.argv[1:])
