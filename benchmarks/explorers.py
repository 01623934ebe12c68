"""A step of each model-based explorer on RiverSwim, beside statisticalrl's.

Set STATISTICALRL to the Python of an environment that has `statisticalrl-learners`.
"""

import json
import os
import subprocess
import time
import timeit
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Row
from engine import Run, World, load_world

# The library has no R-max or MBIE-EB. UCRL2 is its quickest optimist.
PEERS = {"r-max": "UCRL2", "mbie-eb": "UCRL2", "psrl": "PSRL"}


def rows() -> Iterator[Row]:
    river = load_world("river-swim")
    for steps in 5000, 100_000:
        theirs = {peer: _theirs(river, peer, steps) for peer in set(PEERS.values())}
        for agent, peer in PEERS.items():
            job = f"a step of `{agent}`, over {steps:,}"
            ours = _ours(river, agent, steps)
            yield Row(job, ours, "ns", f"statisticalrl's {peer}", theirs[peer], 20)


def _ours(world: World, agent: str, steps: int) -> float:
    """As the league plays, with no solve for the value of the greedy policy along the way."""

    def play() -> None:
        run = Run(world, agent)
        run.has_checkpoints = False
        run.step(steps)

    return 1e9 * min(timeit.repeat(play, timer=time.process_time, number=1, repeat=6)) / steps


def _theirs(world: World, learner: str, steps: int) -> float | None:
    if not (python := os.environ.get("STATISTICALRL")):
        return None
    action, successor, chance, cost, _ = world.chance_dynamics.branches
    reward = cost / cost.min()  # from 0 to 1, as the library needs
    results = [*zip(chance.tolist(), successor.tolist(), reward.tolist(), strict=True)]
    table = [
        [
            [result for result, of in zip(results, action, strict=True) if of == each]
            for each in range(*world.first[state : state + 2])
        ]
        for state in range(world.states)
    ]
    program = Path(__file__).parent / "peers" / "in_statisticalrl.py"
    printed = subprocess.check_output(
        [python, "-P", program, learner, str(steps)], input=json.dumps(table).encode()
    )
    return 1e9 * float(printed.split()[-1])
