"""Many runs: each agent in each world, with each seed."""

import itertools
import threading
import time
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.agents.catalog import parse_spec
from engine.errors import InputError, located
from engine.formats.choices import Choices
from engine.formats.loading import load
from engine.simulation.change import FOREVER, whole
from engine.simulation.loop import EPISODE, Episodes
from engine.simulation.scenario import DEFAULT_EPISODES, Scenario
from engine.stride import Stride
from engine.worlds.generators.families import Member, members
from engine.worlds.world import World

MAX_JOBS = 256
_TASK_SECONDS = 0.03  # long enough to hide the cost of handing a task over
_TASK_EPISODES = 1 << 19  # how far a thread may get ahead of the reader: 40 MB

Source = str | Path | World | Scenario


class Result(NamedTuple):
    """A run, or a stretch of one."""

    world: str
    agent: str
    seed: int
    episodes: Episodes  # fewer than asked if a person ran out of moves
    lane: int = 0  # the agent's index
    last: bool = True  # the run ends here
    optimum: float | None = None  # at its end, if the world was edited or the agent stopped
    unplayed: int = 0  # episodes that were asked for, and that it stopped short of
    stream: int = 0  # the world's; runs with one seed and one stream share their random numbers
    caveat: str = ""  # what the agent wrongly assumes of the world, as it is at the end


class _Trial(NamedTuple):
    world: str
    scenario: Scenario
    member: Member | None  # of a range: it is made where it is played, and replaces the world
    lane: int
    seed: int


def world_range(world: str) -> list[Member]:
    """The worlds of a range such as "maze:1-975"; none for any other WORLD."""
    return members(world) if "-" in world and not Path(world).is_file() else []


@dataclass(frozen=True)
class Batch:
    """Iterate over it for the runs, by world, then agent, then seed. Nothing is kept.

    A world is anything that `load` takes, a range such as "maze:1-975", a World or a Scenario.
    What is not given here comes from each scenario. No result depends on `jobs` or `executor`.
    If an agent in a file fails, an InputError names the file and the line.
    """

    worlds: Source | Iterable[Source]
    agents: Sequence[str] = ()
    episodes: int | None = None
    seed: int | None = None
    seeds: int = 1
    max_steps: int | None = None
    choices: Choices = field(default_factory=Choices)
    jobs: int = 1  # threads; or, with an executor, how many workers it has
    executor: Executor | None = None
    trust: bool = False  # a scenario file may run the Python files that it names as agents

    def __post_init__(self) -> None:
        if isinstance(self.agents, str):
            object.__setattr__(self, "agents", (self.agents,))
        for agent in self.agents:
            parse_spec(agent)
        for name in "episodes", "seed", "seeds", "max_steps", "jobs":
            low, high = int(name != "seed"), MAX_JOBS if name == "jobs" else FOREVER
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, whole(name.replace("_", " "), value, low, high))

    def __iter__(self) -> Iterator[Result]:
        held = []
        for piece in self.pieces():
            held.append(piece.episodes)
            if piece.last:
                yield piece if len(held) == 1 else piece._replace(episodes=np.concatenate(held))
                held = []

    def pieces(self) -> Generator[Result, None, None]:
        """The same runs with the long ones in stretches, so that memory stays small."""
        if self.executor is not None:
            yield from self._handed_out(self.executor)
        elif self.jobs == 1:
            yield from self._play(self._trials())
        else:
            with ThreadPoolExecutor(self.jobs) as threads:
                yield from self._handed_out(threads)

    def scenario(self, source: Source) -> Scenario:
        """One world, with this batch's settings in place of its own."""
        if isinstance(source, str | Path):
            is_unused = bool(self.agents) and not self.trust
            scenario = load(source, trust=self.trust, skip_code=is_unused, **vars(self.choices))
        else:
            scenario = Scenario(source) if isinstance(source, World) else source
            if (world := self.choices.applied_to(scenario.world)) is not scenario.world:
                scenario = replace(scenario, world=world)
        if self.agents and scenario.changes:
            scenario = scenario.with_agents(self.agents)
        saved = scenario.reached.episodes if scenario.reached else ()
        return replace(
            scenario,
            agents=tuple(self.agents) or scenario.agents,
            episodes=self.episodes or scenario.episodes or max([DEFAULT_EPISODES, *saved]),
            seed=scenario.seed if self.seed is None else self.seed,
            max_steps=self.max_steps or scenario.max_steps,
        )

    def _trials(self) -> Iterator[_Trial]:
        sources = [self.worlds] if isinstance(self.worlds, Source) else self.worlds
        for number, source in enumerate(sources, 1):
            ranged = world_range(source) if isinstance(source, str) else []
            # The first of a range lends the others its agents and its seed.
            first = self.scenario(str(ranged[0]) if ranged else source)
            name = str(source) if isinstance(source, str | Path) else first.name or first.title
            for member in ranged or (None,):
                for lane in range(len(first.agents)):
                    for seed in range(first.seed, first.seed + self.seeds):
                        label = str(member or name or f"world {number}")
                        yield _Trial(label, first, member, lane, seed)

    def _play(self, trials: Iterable[_Trial]) -> Iterator[Result]:
        made = None
        for world, given, member, lane, seed in trials:
            if member is None:
                scenario, made = given, None
            elif member is not made:
                with located(world):
                    scenario = replace(given, world=self.choices.applied_to(member.make()))
                made = member
            run, agent = scenario.run(lane, seed), scenario.agents[lane]
            wanted = scenario.episodes or DEFAULT_EPISODES
            result = Result(world, agent, seed, np.empty(0, EPISODE), lane, stream=run.world.stream)
            if flaw := run.world.flaw:
                raise InputError(f"{world}: {flaw}")
            run.evaluate_after(wanted)
            for episodes in run.advance(finished=wanted):
                if fault := run.agent.fault or run.world.flaw:
                    raise InputError(f"{world}, seed {seed}: {fault}")
                last = run.finished == wanted
                is_edited = last and run.walk.edits and run.walk.edits == episodes["edits"][-1]
                optimum = run.world.optimum if is_edited else None
                caveat = run.agent.caveat() if last else ""
                yield result._replace(episodes=episodes, last=last, optimum=optimum, caveat=caveat)
            if run.finished < wanted:
                yield result._replace(optimum=run.world.optimum, unplayed=wanted - run.finished)

    def _handed_out(self, executor: Executor) -> Iterator[Result]:
        """Keep a few tasks under way, each with as many runs as make it worth sending."""
        stop = threading.Event() if isinstance(executor, ThreadPoolExecutor) else None
        settings = replace(self, worlds=(), executor=None)
        depth = 2 * (self.jobs if self.jobs > 1 else getattr(executor, "_max_workers", 4))
        trials, stride = self._trials(), Stride(_TASK_SECONDS)
        pending: deque[Future[tuple[Iterable[Result], float]]] = deque()
        try:
            while True:
                while len(pending) < depth and (
                    task := list(itertools.islice(trials, stride.size))
                ):
                    pending.append(executor.submit(settings._work, task, stop))
                if not pending:
                    return
                pieces, seconds_a_run = pending.popleft().result()
                stride.note(stride.size, stride.size * seconds_a_run)
                yield from pieces
        finally:
            if stop:
                stop.set()
            for future in pending:
                future.cancel()

    def _work(
        self, trials: list[_Trial], stop: threading.Event | None
    ) -> tuple[Iterable[Result], float]:
        """A process plays all the trials. A thread may leave the rest for the reader to play."""
        began, stream = time.perf_counter(), self._play(trials)
        done, room = [], _TASK_EPISODES
        for piece in stream:
            done.append(piece)
            room -= len(piece.episodes)
            if stop and (room <= 0 or stop.is_set()):
                return itertools.chain(done, stream), _TASK_SECONDS
        return done, (time.perf_counter() - began) / len(trials)
