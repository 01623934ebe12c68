"""How near to V* each tuned learner's greedy policy comes, where the world is not sure.

    python -m benchmarks.learners

The defaults were chosen on seeds below 12 and on mazes 1 to 8, which this does not use.
"""

import numpy as np

from engine import AGENTS, Change, Run, load_world
from engine.agents.tabular.learner import Learner

WORLDS = "russell-norvig", "book-grid", "bridge-grid", "discount-grid", "teleports", "windy"
HARDER = "frozen-lake", "six-arms", "river-swim", "deep-sea"
NUMBERS = range(101, 111)
EPISODES, CUT_OFF = 2000, 500


def cut_off_cost(run: Run) -> float:
    """Of the greedy policy, stopped after so many steps: a rare loop then counts for little."""
    world = run.world.chance_dynamics
    flat, action, chance = world.flattened
    policy = np.zeros(len(world.origin))
    for state in np.flatnonzero(world.ending == 0).tolist():
        options = range(*world.first[state : state + 2])
        chosen = [run.agent.greedy(state)] if run.walk.seen[state] else [*options]
        policy[chosen] = 1 / max(len(chosen), 1)
    costs, weight = np.zeros(len(world.ending)), policy[action] * chance
    for _ in range(CUT_OFF):
        by_branch = weight * (flat.cost + costs[flat.successor])
        costs = np.bincount(flat.origin, by_branch, len(costs)).astype(np.float64)
    return world.at_start(costs)


def near(costs: list[float], optima: list[float]) -> int:
    return int(np.isclose(costs, optima, rtol=0.05, atol=0).sum())


def main() -> None:
    mazes = [load_world(f"maze:{number}").edited(Change(slip=0.2)) for number in NUMBERS]
    print("runs of 10 within 5% of V*:", *WORLDS, *HARDER, "mazes", "mazes, cut off", sep=" | ")
    for name, kind in AGENTS.items():
        if not (issubclass(kind, Learner) and kind.unsure):
            continue
        row = []
        for worlds in *([load_world(each)] * len(NUMBERS) for each in WORLDS + HARDER), mazes:
            runs = [Run(world, name, seed=n) for world, n in zip(worlds, NUMBERS, strict=True)]
            optima = [world.optimum for world in worlds]
            row.append(near([run.play(EPISODES)["greedy_cost"][-1] for run in runs], optima))
        print(name, *row, near([*map(cut_off_cost, runs)], optima), sep=" | ", flush=True)


if __name__ == "__main__":
    main()
