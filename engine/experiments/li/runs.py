"""The experiments of Li et al. (2019), section 5."""

import itertools
import math
import time
import tracemalloc
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.experiments.league.families import LEAGUE_FAMILIES
from engine.experiments.reports.report import Progress
from engine.mdp.dynamics import TARGET, TRAP
from engine.simulation import measures
from engine.simulation.change import Change
from engine.simulation.loop import Episodes, greedy_cost
from engine.simulation.run import Run
from engine.worlds.edit import Edit, Place
from engine.worlds.generators.papers import paper_maze
from engine.worlds.maze import Maze
from engine.worlds.world import FREE

EPISODES = 100  # Table 3
AGENTS = ("sfw", "ql", "qlm")
VARIANTS = ("ql:epsilon=0.9", "qlm:epsilon=0.9", "ql:selection=softmax")
# Table 5: the episode, how many cells, and how far along the route the paper's lie
WALLS = ((18, 1, 0.5), (24, 2, 0.35), (29, 2, 1.0))
MOVE = Change(episode=18, targets=((1, 16),))  # Table 6
MEMORY_MAZES = 62  # as in section 5.4
LATE_MAZES = 40  # a lost Q-learner takes millions of steps in each
SHORTCUT_MAZES = 200

Plan = Callable[[Maze], list[Change]]
Records = NDArray[Any]  # a row for each maze, with the fields of a Record as floats


class Record(NamedTuple):
    """One agent in one maze, since the last change. What does not exist is NaN."""

    maze: int
    optimum: float
    final_route: float
    shortest: bool
    last_walk: float  # the steps of the last episode, exploring and all, if it arrived
    convergence: float
    repetition: float
    efficiency: float  # at convergence, or else in the end
    steps: int
    traps: int
    waste: float
    cpu_seconds: float  # by the wall clock, since a CPU clock may tick less often than a run ends


def record(maze: int, episodes: Episodes, cpu_seconds: float = math.nan) -> Record:
    recent, converged = measures.since_last_edit(episodes), measures.convergence_episode(episodes)
    return Record(
        maze,
        episodes["optimum"][-1],
        measures.final_route_cost(episodes),
        measures.ends_on_cheapest(episodes),
        episodes["steps"][-1] if episodes["outcome"][-1] == TARGET else math.nan,
        converged or math.nan,
        measures.repetition_episode(episodes) or math.nan,
        measures.exploration_efficiency(episodes[:converged])[-1],
        recent["steps"].sum(),
        int(np.count_nonzero(recent["outcome"] == TRAP)),
        recent["waste"].sum(),
        cpu_seconds,
    )


def stacked(records: Iterable[Record]) -> Records:
    return np.array(list(records), [(name, np.float64) for name in Record._fields])


def still(mazes: dict[int, Maze], agent: str, episodes: int = EPISODES) -> Records:
    """Section 5.2."""
    Run(paper_maze(), agent).play()  # compiling is no part of the time

    def timed(number: int, maze: Maze) -> Record:
        maze.optimum  # noqa: B018 (nor is solving the maze)
        began = time.perf_counter()
        played = Run(maze, agent).play(episodes)
        return record(number, played, time.perf_counter() - began)

    return stacked(timed(number, maze) for number, maze in mazes.items())


def memory(mazes: dict[int, Maze], agent: str) -> tuple[float, float]:
    """Table 7, in bytes: the mean size of the agent's tables, and the mean peak of a run."""
    sizes, traced = [], tracemalloc.is_tracing()
    tracemalloc.start()
    try:
        for maze in mazes.values():
            before = tracemalloc.get_traced_memory()[0]
            tracemalloc.reset_peak()
            run = Run(maze, agent)
            run.play(EPISODES)
            sizes.append((run.agent.size(), tracemalloc.get_traced_memory()[1] - before))
            del run
    finally:
        if not traced:
            tracemalloc.stop()
    tables, peak = np.mean(sizes, axis=0)
    return tables, peak


def greedy_route(run: Run) -> list[int]:
    """The states that the agent would pass without exploring; none if it would not arrive."""
    route = [run.world.start]
    return [] if math.isnan(greedy_cost(run.agent, run.world.dynamics, route)) else route


def block(run: Run, cells: int, along: float) -> tuple[Place, ...]:
    """Cells in a row on the agent's route, as near `along` it as leaves the maze solvable."""
    inner = [run.world.place(state) for state in greedy_route(run)[1:-1]]
    spots = range(len(inner) - cells + 1)
    for spot in sorted(spots, key=lambda spot: abs(spot - along * spots[-1])):
        wall = tuple(inner[spot : spot + cells])
        if run.world.edited(Edit(wall=wall)).optimum < math.inf:
            return wall
    return ()


def walls_for(maze: Maze, seed: int = 0) -> list[Change]:
    """Table 5's changes, on the route that SFW has at the time. None, if one cannot be placed."""
    run, changes = Run(maze, "sfw", seed=seed), []
    for episode, cells, along in WALLS:
        run.play(episode - 1 - run.finished)
        if not (wall := block(run, cells, along)):
            return []
        run.edit(wall=wall)
        changes.append(Change(episode=episode, wall=wall))
    return changes


def move_for(maze: Maze) -> list[Change]:
    """Table 6's change. None, if the corner is a wall or sealed off."""
    (corner,) = maze.numbers(MOVE.targets or ())
    return [MOVE] if maze.ground[corner] == FREE and maze.edited(MOVE).optimum < math.inf else []


def scheduled(mazes: dict[int, Maze], plan: Plan) -> Records:
    """Section 5.3: SFW under the paper's changes, in every maze that allows them."""
    runs = ((n, Run(maze, changes=changes)) for n, maze in mazes.items() if (changes := plan(maze)))
    return stacked(record(number, run.play(EPISODES)) for number, run in runs)


def opened(numbers: Iterable[int], agent: str) -> Records:
    """What the paper does not try: a door opens in a barrier, as in the league."""
    records = []
    for number in numbers:
        scenario = LEAGUE_FAMILIES["shortcut"].scenario(number).with_agents([agent])
        records.append(record(number, scenario.run().play(scenario.episodes or EPISODES)))
    return stacked(records)


def changed_late(mazes: dict[int, Maze], agent: str, moved: bool) -> Records:
    """A change once Q-learning has had its 100 episodes, and then as many again.

    The target moves, or else a wall falls on the middle of the agent's own route.
    """
    records = []
    for number, maze in mazes.items():
        run = Run(maze, agent)
        run.play(EPISODES)
        edit = {"targets": MOVE.targets} if moved else {"wall": block(run, 1, 0.5)}
        if move_for(maze) if moved else edit["wall"]:
            run.edit(**edit)
            run.play(EPISODES)
            records.append(record(number, run.episodes))
    return stacked(records)


@dataclass(frozen=True)
class Findings:
    """All that the claims rest on."""

    still: dict[str, Records]  # by agent, the variants too
    longer: dict[str, Records]  # ql and qlm over twice the episodes
    scheduled: dict[str, Records]  # by kind of change
    late: dict[tuple[str, str], Records]  # by kind of change and agent
    opened: dict[str, Records]  # by agent
    memory: dict[str, tuple[float, float]]


def measure(count: int, progress: Progress) -> Findings:
    """Run everything on the first `count` mazes."""
    done = itertools.count()

    def noted(doing: str, mazes: int = count) -> dict[int, Maze]:
        progress(next(done) / _STAGES, doing)
        return dict(itertools.islice(every.items(), mazes))

    every = {number: paper_maze(number) for number in range(1, count + 1)}
    return Findings(
        {agent: still(noted(f"{agent} in still mazes"), agent) for agent in AGENTS + VARIANTS},
        {agent: still(noted(f"{agent} for longer"), agent, 2 * EPISODES) for agent in AGENTS[1:]},
        {kind: scheduled(noted(f"sfw, {kind}"), plan) for kind, plan in PLANS.items()},
        {
            (kind, agent): changed_late(noted(f"{agent}, {kind}", LATE_MAZES), agent, kind == MOVED)
            for kind in PLANS
            for agent in AGENTS
        },
        {agent: opened(noted(f"{agent}, a shortcut", SHORTCUT_MAZES), agent) for agent in AGENTS},
        {agent: memory(noted(f"{agent}'s memory", MEMORY_MAZES), agent) for agent in AGENTS},
    )


WALLED, MOVED = "walls added", "target moved"
PLANS: dict[str, Plan] = {WALLED: walls_for, MOVED: move_for}
_STAGES = len(VARIANTS) + len(PLANS) + len(AGENTS) * (4 + len(PLANS)) - 1
