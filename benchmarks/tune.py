"""Search for each agent's best single setting, on worlds that the league does not use.

    python -m benchmarks.tune [--sound] [--epsilon-greedy] [AGENT]...

Every agent gets the same search: each parameter in turn, random settings, and each parameter again.
A setting's score is the geometric mean, over the families, of its waste per arrival.
With --sound, a learner counts costs undiscounted, and no setting wins that does worse on long or
dear routes.
"""

import argparse
import functools
import math
import statistics
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine import Graph, Maze, Outcome, Run, Scenario, World
from engine.compiled import Rng
from engine.experiments.league.families import FIRST_TUNING_NUMBER, LEAGUE_FAMILIES
from engine.simulation.measures import waste_per_arrival

Grid = Mapping[str, Sequence[float | str]]  # the search starts from each first value
Setting = dict[str, float | str]

RANDOM_SETTINGS = 30
# A challenger plays on so many worlds of each family, while it stays within a ratio of the best.
ROUNDS = ((2, 1.2), (8, 1.03), (24, 0.995))
LONG_RUNS = {"drop": 4}  # this family has one world for every four of the others
HOPELESS = 8  # times the best setting's steps on the same world

FERRY = [("s", "a", 1), ("a", "b", 1), ("b", "c", 1), ("c", "t", 1000), ("s", "t", 5000)]

LEARNER: Grid = {
    "alpha": (1, 0.9, 0.7, 0.5, 0.3, 0.1),
    "reward": ("cost", "goal"),
    "gamma": (1, 0.99, 0.95, 0.9),
    "optimism": (0, 1),
    "selection": ("epsilon-greedy", "softmax", "ucb"),
    "epsilon": (0.01, 0, 0.001, 0.003, 0.03, 0.1),
    "temperature": (0.1, 0.003, 0.03, 0.2, 0.4),
    "confidence": (0.3, 0.01, 0.1, 1, 3),
    "decay": (0, 0.001, 0.02),
}
SELECTION = {"epsilon": "epsilon-greedy", "temperature": "softmax", "confidence": "ucb"}
GRIDS: dict[str, Grid] = {
    "scout": {
        "budget": (0.1, 0.02, 0.05, 0.2),
        "suspicion": (3, 2, 5, 10),  # with less it scores as well, but misses many shortcuts
        "swing": (0.4, 0.2, 0.3, 0.55, 0.7, 1),
        "luck": (0.1, 0.01, 0.03, 0.05, 0.2),
    },
    "entropy": {"rate": (0.3, 0, 0.01, 0.02, 0.05, 0.1, 0.2), "period": (0, 1, 10)},
    "qlm": LEARNER,
    "q": LEARNER,
    "sarsa": {
        **LEARNER,
        "reward": ("goal", "cost"),
        "gamma": (0.95, 1, 0.99, 0.9),
        "optimism": (1, 0),
    },
    "expected-sarsa": LEARNER,
    "sarsa-lambda": {**LEARNER, "trace": (0.5, 0.1, 0.3, 0.7, 0.9)},
    "monte-carlo": {
        **LEARNER,
        "alpha": (0.1, 0.03, 0.3, 0.5, 1),
        "reward": ("goal", "cost"),
        "gamma": (0.95, 1, 0.99, 0.9),
        "epsilon": (0.2, 0.01, 0.03, 0.1, 0.3),
    },
    "prioritized-sweeping": {**LEARNER, "planning": (50, 10, 200), "threshold": (1e-6, 0.01, 0.3)},
    "dyna-q": {**LEARNER, "planning": (50, 10, 100)},
    "dyna-q+": {
        **LEARNER,
        "planning": (50, 10, 100),
        "kappa": (1e-3, 1e-5, 1e-4, 3e-4, 3e-3, 0.01),
    },
}
_edited_worlds: set[World] = set()  # held, so that each edit is made only once


@functools.cache
def scenario(family: str, index: int) -> Scenario:
    return LEAGUE_FAMILIES[family].scenario(FIRST_TUNING_NUMBER + index)


def spec(agent: str, setting: Setting) -> str:
    unused = {name for name, way in SELECTION.items() if way != setting.get("selection")}
    pairs = (f"{name}={value}" for name, value in setting.items() if name not in unused)
    return f"{agent}:{','.join(pairs)}"


@functools.cache
def failures(agent: str) -> set[str]:
    """Whether it misses the cheaper of two dear routes, or the end of a long corridor."""
    ferry = Graph.from_edges(FERRY, start="s", targets=["t"])
    routes = (Run(ferry, agent, seed=seed).play(5000)["greedy_cost"][-1] for seed in range(20))
    failed = {"dear"} if any(route != ferry.optimum for route in routes) else set()
    outcomes = Run(Maze.empty(1000, 1), agent).play(100)["outcome"]
    return failed | {"long"} if (outcomes[50:] != Outcome.TARGET).any() else failed


class Played(NamedTuple):
    waste: float  # infinite for a hopeless run
    arrivals: int
    steps: int


class Search:
    def __init__(self, agent: str, grid: Grid, sound: bool) -> None:
        self.agent, self.grid, self.sound = agent, grid, sound
        self.best = {name: values[0] for name, values in self.grid.items()}
        self.played: dict[tuple[str, str, int], Played] = {}

    def challengers(self) -> Iterator[Setting]:
        rng = Rng(0, "tune")
        yield from self.neighbours()
        for _ in range(RANDOM_SETTINGS):
            yield {name: values[rng.below(len(values))] for name, values in self.grid.items()}
        yield from self.neighbours()

    def neighbours(self) -> Iterator[Setting]:
        for name, values in self.grid.items():
            way = {"selection": SELECTION[name]} if name in SELECTION else {}
            for value in values:
                yield {**self.best, **way, name: value}

    def run(self) -> None:
        for setting in self.challengers():
            rounds = ((self.score(self.best, n) * ratio, n) for n, ratio in ROUNDS)
            wins = all(self.score(setting, worlds) < bar for bar, worlds in rounds)
            if wins and (not self.sound or self.is_as_sound(setting)):
                self.best = setting

    def is_as_sound(self, setting: Setting) -> bool:
        return failures(spec(self.agent, setting)) <= failures(spec(self.agent, self.best))

    def score(self, setting: Setting, worlds: int) -> float:
        logs = []
        for family in list(LEAGUE_FAMILIES)[:7]:
            waste, arrivals = 0.0, 0
            for index in range(math.ceil(worlds / LONG_RUNS.get(family, 1))):
                if (played := self.play(setting, family, index)).waste == math.inf:
                    return math.inf
                waste, arrivals = waste + played.waste, arrivals + played.arrivals
            logs.append(math.log(waste_per_arrival(waste, arrivals)))
        return math.exp(statistics.fmean(logs))

    def play(self, setting: Setting, family: str, index: int) -> Played:
        agent, trial = spec(self.agent, setting), scenario(family, index)
        if (agent, family, index) not in self.played:
            limit = 2**62
            if setting != self.best:
                limit = HOPELESS * self.play(self.best, family, index).steps
            run, waste, arrivals = replace(trial, agents=(agent,)).run(), 0.0, 0
            for episodes in run.advance(clock=limit, finished=trial.episodes or 0):
                waste += episodes["waste"].sum()
                arrivals += (episodes["outcome"] == Outcome.TARGET).sum()
                _edited_worlds.add(run.world)
            waste = waste if run.finished == trial.episodes else math.inf
            self.played[agent, family, index] = Played(waste, arrivals, run.clock)
        return self.played[agent, family, index]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agents", nargs="*", metavar="AGENT", help=", ".join(GRIDS))
    parser.add_argument("--epsilon-greedy", action="store_true", help="try no other selection")
    parser.add_argument("--sound", action="store_true", help="try only what suits any route")
    options = parser.parse_args()
    if foreign := set(options.agents) - GRIDS.keys():
        parser.error(f"there is nothing to tune in {', '.join(sorted(foreign))}")
    for agent in options.agents or GRIDS:
        grid = dict(GRIDS[agent])
        if options.epsilon_greedy and "selection" in grid:
            grid["selection"] = ("epsilon-greedy",)
            del grid["temperature"], grid["confidence"]
        if options.sound and "gamma" in grid:  # a discount hides what is far, or dear
            grid |= {"reward": ("cost",), "gamma": (1,), "optimism": LEARNER["optimism"]}
        began, search = time.process_time(), Search(agent, grid, options.sound)
        first = search.score(search.best, ROUNDS[-1][0])
        search.run()
        print(
            f"{spec(agent, search.best)}\n"
            f"    score {search.score(search.best, ROUNDS[-1][0]):.4g}, from {first:.4g}; "
            f"{len({key[0] for key in search.played})} settings, "
            f"{time.process_time() - began:.0f} s",
            flush=True,
        )


if __name__ == "__main__":
    main()
