"""Search for each agent's best single setting, on worlds that the league does not use.

    python -m benchmarks.tune [--on FAMILIES]... [--sound] [--epsilon-greedy] [AGENT]...

Every agent gets the same search: each parameter in turn, random settings, and each parameter again.
A setting's score is the geometric mean, over the families, of the score that ranks each.
With --sound, a learner counts costs undiscounted, and no setting wins that does worse on long or
dear routes.
"""

import argparse
import functools
import itertools
import math
import statistics
import time
from collections.abc import Iterator, Mapping, Sequence

from engine import Graph, InputError, Maze, Outcome, Run, Scenario, World
from engine.compiled import Rng
from engine.experiments.league.families import FIRST_TUNING_NUMBER, GROUPS, LEAGUE_FAMILIES
from engine.experiments.league.scores import Score, score
from engine.simulation.change import FOREVER

Grid = Mapping[str, Sequence[float | str]]  # the search starts from each first value
Setting = dict[str, float | str]

RANDOM_SETTINGS = 10
# A challenger plays on so many worlds of each family, while it stays within a ratio of the best.
ROUNDS = ((2, 1.15), (5, 1.03), (12, 0.99))
# A family has so many runs for each world of the others: these are long, or short and noisy.
RUNS = {"drop": 0.25, "river-swim": 4, "six-arms": 16}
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
EXPLORER: Grid = {
    "gamma": ("auto", 0.99, 0.98, 0.95, 0.9),
    "forget": (0, 1e-5, 3e-5, 1e-4, 3e-4, 1e-3),
    "memory": (10_000, 100, 30, 10),
}
GRIDS: dict[str, Grid] = {
    "r-max": {"m": (1, 2, 4, 8, 12, 16, 24), **EXPLORER},
    "mbie-eb": {"beta": (0.1, 0.01, 0.03, 0.2, 0.3, 0.5, 0.8, 1.2, 2), **EXPLORER},
    "psrl": {
        "prior": (0.01, 1e-4, 1e-3, 0.03, 0.1, 0.3, 1),
        "period": (100, 10, 20, 50, 1000),
        **EXPLORER,
    },
    "double-q": {**LEARNER, "alpha": (0.9, 1, 0.8, 0.7, 0.5, 0.3)},
    "scout": {
        "budget": (0.02, 0.01, 0.04),
        "suspicion": (2, 3, 5),  # with less it scores as well, but misses many shortcuts
        "swing": (0.35, 0.2, 0.55),
        "luck": (0.04, 0.02, 0.1),
        "optimism": (0.5, 0, 1),
        "hopes": (0.15, 0.1, 0.3),
        "persistence": (1, 0.5, 2),
    },
    "freespace": {
        "prior": (3, 0.3, 1, 10),
        "hopes": (0.3, 0.1, 0.2, 0.5, 1),
        "patience": (2, 1, 3),
        "trust": (20, 5, 10, 50),
        "memory": (1000, 10, 30, 100),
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
# Where no family is sure, the table learners average their targets, and count in the world's units.
AVERAGER: Grid = {
    "horizon": (30, 3, 10, 100),
    "gamma": ("auto", 0.99, 0.95),
    "optimism": (0, 1, 1e4, 3e4, 1e5),
    "epsilon": (0.05, 0, 0.01, 0.3),
}
REPLAYER: Grid = {**AVERAGER, "planning": (50, 200), "memory": (1000, 100, 30, 10)}
GRIDS_UNDER_CHANCE: dict[str, Grid] = GRIDS | {
    **dict.fromkeys(("q", "double-q", "sarsa", "expected-sarsa", "sarsa-lambda"), AVERAGER),
    **dict.fromkeys(("prioritized-sweeping", "dyna-q"), REPLAYER),
    "dyna-q+": {**REPLAYER, "kappa": (1e-3, 1e-4, 0.01, 1, 100)},
}
_edited_worlds: set[World] = set()  # held, so that each edit is made only once


@functools.cache
def scenario(family: str, index: int) -> Scenario:
    return LEAGUE_FAMILIES[family].scenario(FIRST_TUNING_NUMBER + index)


def spec(agent: str, setting: Setting) -> str:
    unused = {name for name, way in SELECTION.items() if way != setting.get("selection", way)}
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


class Search:
    def __init__(self, agent: str, grid: Grid, families: Sequence[str], sound: bool) -> None:
        self.agent, self.grid, self.families, self.sound = agent, grid, families, sound
        self.best = {name: values[0] for name, values in self.grid.items()}
        self.played: dict[tuple[str, str, int], Score | None] = {}  # None for a hopeless run

    def challengers(self) -> Iterator[Setting]:
        rng = Rng(0, "tune")
        yield from self.neighbours()
        for _ in range(RANDOM_SETTINGS):
            yield {name: values[rng.below(len(values))] for name, values in self.grid.items()}
        yield from self.neighbours()

    def neighbours(self) -> Iterator[Setting]:
        for name, values in self.grid.items():
            way = {"selection": SELECTION[name]} if name in SELECTION else {}
            way = way if "selection" in self.grid else {}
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
        """Less is better."""
        logs = []
        for family in self.families:
            if not math.isfinite(figure := self.figure(setting, family, worlds)):
                return math.inf
            logs.append(LEAGUE_FAMILIES[family].ranking.sign * math.log(max(figure, 1e-9)))
        return math.exp(statistics.fmean(logs))

    def figure(self, setting: Setting, family: str, worlds: int) -> float:
        """The score that ranks the family, or NaN if a run is hopeless."""
        ranking, total, divisor = LEAGUE_FAMILIES[family].ranking, 0.0, 0
        for index in range(math.ceil(worlds * RUNS.get(family, 1))):
            if not (played := self.play(setting, family, index)):
                return math.nan
            total += getattr(played, ranking.total)
            divisor += played.arrivals if ranking.is_per_arrival else 1
        return total / divisor if divisor else math.nan

    def play(self, setting: Setting, family: str, index: int) -> Score | None:
        key = spec(self.agent, setting), family, index
        if key not in self.played:
            best = self.play(self.best, family, index) if setting != self.best else None
            limit = HOPELESS * best.steps if best else FOREVER
            try:
                self.played[key] = score(key[0], scenario(family, index), _edited_worlds, limit)
            except InputError:
                self.played[key] = None
        return self.played[key]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agents", nargs="*", metavar="AGENT", help=", ".join(GRIDS))
    parser.add_argument(
        "--on",
        action="append",
        choices=[*GROUPS, *LEAGUE_FAMILIES],
        help="a search for each; unless given, one on all families",
    )
    parser.add_argument("--epsilon-greedy", action="store_true", help="try no other selection")
    parser.add_argument("--sound", action="store_true", help="try only what suits any route")
    options = parser.parse_args()
    if foreign := set(options.agents) - GRIDS.keys():
        parser.error(f"there is nothing to tune in {', '.join(sorted(foreign))}")
    for agent, on in itertools.product(options.agents or GRIDS, options.on or ["all"]):
        families = GROUPS.get(on, (on,))
        has_sure = not set(families).isdisjoint(GROUPS["sure"])
        grid = dict((GRIDS if has_sure else GRIDS_UNDER_CHANCE)[agent])
        if options.epsilon_greedy and "selection" in grid:
            grid["selection"] = ("epsilon-greedy",)
            del grid["temperature"], grid["confidence"]
        if options.sound and "reward" in grid:  # a discount hides what is far, or dear
            grid |= {"reward": ("cost",), "gamma": (1,), "optimism": LEARNER["optimism"]}
        began, search = time.process_time(), Search(agent, grid, families, options.sound)
        search.run()
        figures = (f"{f} {search.figure(search.best, f, ROUNDS[-1][0]):.4g}" for f in families)
        print(
            f"{on}: {spec(agent, search.best)}\n    {', '.join(figures)}; "
            f"{len({key[0] for key in search.played})} settings, "
            f"{time.process_time() - began:.0f} s",
            flush=True,
        )


if __name__ == "__main__":
    main()
