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
from engine.worlds.world import FREE, PIT, WALL

LETTERS = "URDL"  # a maze's moves, in their order
_IN_FOG = 1.5  # so that a way keeps to what is known where that is as short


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

    def around(self, cell: int) -> list[int]:
        """Where each move points. At the rim, that is the cell itself."""
        return [*map(int, self.you.world.heading[4 * cell : 4 * cell + 4])]

    def warning(self, cell: int) -> int | None:
        """How many traps were next to a cell when the person last stood there, if they are told."""
        world = self.memory.get(cell)
        if not (self.level.warns and world) or world.surface[cell] != FREE or cell in world.targets:
            return None
        return sum(int(world.surface[other] == PIT) for other in self.around(cell))

    def is_suspect(self, cell: int) -> bool:
        """Whether a cell in the fog may be a trap of which there has been a warning."""

        def is_trap(other: int) -> bool:
            return other in self.memory and self.memory[other].surface[other] == PIT

        unexplained = [
            count - sum(map(is_trap, self.around(other)))
            for other in self.around(cell)
            if (count := self.warning(other)) is not None
        ]
        return cell not in self.memory and min(unexplained, default=0) > 0

    def is_futile(self, letter: str) -> bool:
        """Whether the move is sure to bump, and could show nothing new."""
        cell, run = self.around(self.state)[LETTERS.index(letter)], self.you.lane.run
        if run.world.has_chance:  # it may slip to where the person wants
            return False
        if cell == self.state:
            return True
        opens = any(change.clear for change in self.level.deals[self.deal].scenario.changes)
        is_fresh = any(step.met == cell for step in self.you.trip(run.finished))
        is_wall = cell in self.memory and self.memory[cell].surface[cell] == WALL
        return is_wall and (is_fresh or not opens)

    def way_to(self, goal: int, through_fog: bool = False) -> str:
        """The cheapest moves over ground that is remembered, and then as few as may be in fog."""
        ends, frontier, done = self.known_stars(), [(0.0, self.state, "")], set()
        while frontier:
            cost, cell, moves = heapq.heappop(frontier)
            if cell == goal:
                return moves
            was = self.memory.get(cell)
            is_open = was.surface[cell] == FREE and cell not in ends if was else through_fog
            if cell in done or (moves and not is_open):
                continue
            done.add(cell)
            for there, letter in zip(self.around(cell), LETTERS, strict=True):
                toll = int(self.memory[there].toll[there]) if there in self.memory else _IN_FOG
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
