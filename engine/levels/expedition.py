"""Explore: a person and a rival in the same fog, a step each at a time."""

import heapq
import math
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, cast

from engine.errors import InputError
from engine.lessons.claims import Scene
from engine.lessons.measures import Stretch
from engine.levels.level import Answer, Level
from engine.levels.rules import world_at
from engine.levels.walking import Footstep, take_footstep
from engine.race.lane import Lane
from engine.simulation.change import Change
from engine.simulation.scenario import Scenario
from engine.worlds.maze import MOVES, Maze
from engine.worlds.world import FREE

LETTERS = "URDL"  # a maze's moves, in their order


class Loss(NamedTuple):
    """A stretch of wasteful moves."""

    steps: tuple[Footstep, ...]

    @property
    def regret(self) -> float:
        return math.fsum(step.regret for step in self.steps)


class Explorer:
    """One side's run, and what it has made of the level so far."""

    def __init__(self, level: Level, scenario: Scenario) -> None:
        self._level, self.lane = level, Lane(scenario, 0)
        self._before = self.lane.copy()
        self.steps: list[Footstep] = []

    @property
    def world(self) -> Maze:
        return cast(Maze, self.lane.run.world)

    @property
    def has_finished(self) -> bool:
        return self.lane.run.finished >= self._level.after + self._level.episodes

    @property
    def is_over(self) -> bool:
        return self.has_finished or self.lane.run.clock >= self._level.steps

    @property
    def score(self) -> float:
        """Infinite if it has not finished, or has not done what the level needs."""
        score = self._level.scored([Scene([Stretch(self.lane, self._before)])])
        return score if self.has_finished and not math.isnan(score) else math.inf

    def step(self) -> None:
        if step := take_footstep(self.lane):
            self.steps.append(step)
        if self._before.run.finished < self.lane.run.finished <= self._level.after:
            self._before = self.lane.copy()

    def played_out(self) -> "Explorer":
        while not self.is_over:
            self.step()
        return self

    def trip(self, episode: int) -> list[Footstep]:
        return [step for step in self.steps if step.episode == episode]

    def worst_loss(self, episode: int) -> Loss | None:
        """The run of moves that gave up the most. Two good moves in a row end a run."""
        steps = self.trip(episode)
        is_lost = [step.regret > 0 for step in steps]
        is_within = [
            lost or (0 < n < len(steps) - 1 and is_lost[n - 1] and is_lost[n + 1])
            for n, lost in enumerate(is_lost)
        ]
        runs = groupby(zip(steps, is_within, strict=True), lambda pair: pair[1])
        losses = [Loss(tuple(step for step, _ in run)) for within, run in runs if within]
        return max(losses, key=lambda loss: loss.regret, default=None)


class Expedition:
    """The rival's run depends on nothing that the person does, so it is played at once."""

    def __init__(self, level: Level, deal: int) -> None:
        self.level, self.deal, self.moves = level, deal, ""
        self.you = Explorer(level, replace(level.deals[deal].scenario, agents=("human",)))
        # For each cell, the world in which the person last met it: a memory can be out of date.
        self.memory: dict[int, Maze] = {}
        self._worlds: dict[int, Maze] = {}
        self._look()

    @cached_property
    def rival(self) -> Explorer:
        return Explorer(self.level, self.level.deals[self.deal].scenario).played_out()

    @property
    def state(self) -> int:
        return self.you.lane.run.state

    @property
    def answer(self) -> Answer:
        return Answer(moves=self.moves)

    @property
    def marks(self) -> tuple[float, ...]:
        """To finish, to waste no more than the rival, and to match the best agent."""
        third = self.level.deals[self.deal].marks
        return math.inf, max((self.rival.score, *third)), *third

    @property
    def least_cost(self) -> float:
        """Of all the scored trips, for someone who knows the world."""
        trips = range(self.level.after, self.level.after + self.level.episodes)
        return math.fsum(self.world_of(trip).optimum for trip in trips)

    def world_of(self, trip: int) -> Maze:
        if trip not in self._worlds:
            self._worlds[trip] = cast(Maze, world_at(self.level.deals[self.deal].scenario, trip))
        return self._worlds[trip]

    def scenario(self) -> Scenario:
        """Both runs, for the lab."""
        dealt = self.level.deals[self.deal].scenario
        changes = *dealt.changes, *self.you.lane.script.by_step
        return replace(dealt, agents=("human", *dealt.agents), changes=changes)

    def move(self, letter: str) -> Footstep:
        if len(letter) != 1 or letter not in LETTERS:
            raise InputError(f"a move is one of U, R, D and L, not {letter!r}")
        if self.you.is_over:
            raise InputError(f"the level is over after {len(self.moves)} moves, and there are more")
        self.moves += letter
        name = [*MOVES][LETTERS.index(letter)]
        move = Change(step=len(self.moves), agent=1, move=name, live=True)
        script = self.you.lane.script
        self.you.lane.follow(script._replace(by_step=[*script.by_step, move]))
        world = self.you.world
        self.you.step()
        step = self.you.steps[-1]
        self.memory[step.met] = world
        self._look()
        return step

    def known_stars(self) -> list[int]:
        return [cell for cell, world in self.memory.items() if cell in world.targets]

    def worth(self, star: int) -> float:
        world = self.memory[star]
        return 0.0 if world.is_sure else float(world.chance_dynamics.worth[star])

    def way_to(self, goal: int) -> str:
        """The cheapest moves over ground that is remembered. Only the last may be into the fog."""
        world, ends = self.you.world, self.known_stars()
        frontier, done = [(0.0, self.state, "")], set()
        while frontier:
            cost, cell, moves = heapq.heappop(frontier)
            if cell == goal:
                return moves
            was = self.memory.get(cell)
            if cell in done or (moves and (not was or was.surface[cell] != FREE or cell in ends)):
                continue
            done.add(cell)
            for move, letter in enumerate(LETTERS):
                there = int(world.heading[4 * cell + move])
                toll = int(self.memory[there].toll[there]) if there in self.memory else 1
                heapq.heappush(frontier, (cost + toll, there, moves + letter))
        return ""

    def way_to_star(self) -> str:
        """To the known star that pays best, for what the way there costs."""

        def price(star: int, moves: str) -> float:
            world, cell, total = self.memory[star], self.state, 0.0
            for letter in moves:
                cell = int(world.heading[4 * cell + LETTERS.index(letter)])
                total += world.cost_unit * int(self.memory[cell].toll[cell])
            return total - self.worth(star)

        ways = [(star, moves) for star in self.known_stars() if (moves := self.way_to(star))]
        return min(ways, key=lambda way: price(*way), default=(0, ""))[1]

    def _look(self) -> None:
        world, sees = self.you.world, self.level.sees
        shown = range(world.states) if sees == "map" else world.targets if sees == "star" else ()
        stale = self.known_stars() if sees == "star" else ()
        self.memory |= dict.fromkeys([*stale, *shown, self.state], world)
