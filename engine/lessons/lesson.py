"""A lesson: slides that each play a stretch of a race, and follow from the file alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import RLock
from typing import Literal, NamedTuple

from msgspec import Struct, structs

from engine.errors import InputError, located
from engine.lessons.claims import Claim, Scene
from engine.lessons.markup import check_formulas
from engine.lessons.measures import Stretch
from engine.race.gauge import Gauge
from engine.race.lab import Lab
from engine.race.lane import Lane, Script
from engine.simulation.change import Change
from engine.simulation.scenario import Scenario
from engine.simulation.timing import is_due
from engine.simulation.variation import Axis
from engine.worlds.edit import Place

MAX_STEPS = 20_000_000  # of one slide
MAX_STEPS_UNTIL = 20_000  # these are taken one at a time

About = Literal["board", "chart"]


@dataclass(frozen=True)
class Cue:
    """Open `scenario` at step `begins` and play to `ends`, or freely if that is None."""

    scenario: Scenario
    begins: int
    ends: int | None
    first: tuple[Lane, ...] = field(default=(), compare=False, repr=False)  # at `begins`
    last: tuple[Lane, ...] = field(default=(), compare=False, repr=False)  # at `ends`

    @property
    def scene(self) -> Scene:
        return Scene([*map(Stretch, self.last, self.first)])


class Pointer(Struct, frozen=True, omit_defaults=True):
    """What a slide points at: a place, an edge, or a number that stands beside the boards."""

    at: Place | None = None
    edge: tuple[Place, Place] | None = None
    number: str | int | float | None = None
    label: str = ""
    agent: int | None = None  # on whose board, from 1; by default the one in focus

    @property
    def places(self) -> tuple[Place, ...]:
        return self.edge or (() if self.at is None else (self.at,))


@dataclass(frozen=True)
class Task:
    text: str
    goal: tuple[Claim, ...]
    solution: tuple[Change, ...] = ()  # one way to do it, for the check
    sliders: tuple[str, ...] = ()  # parameters of the agent in focus, or of the world

    def done(self, lab: Lab, cue: Cue) -> bool:
        """Whether the goal holds now, for the slide's own agents."""
        lanes = lab.race.lanes
        if [type(x.run.agent) for x in lanes] != [type(x.run.agent) for x in cue.first]:
            return False
        scene = Scene([*map(Stretch, lanes, cue.first)])
        try:
            return all(claim.holds(scene) for claim in self.goal)
        except InputError:  # the class has taken away a place that the goal names
            return False


@dataclass(frozen=True, kw_only=True)
class Slide:
    caption: str
    question: str = ""
    options: tuple[str, ...] = ()
    answer: int | None = None  # an index of `options`
    task: Task | None = None
    expect: tuple[Claim, ...] = ()  # what is true at the pause

    speed: float | None = None  # steps a second
    show: tuple[str, ...] | None = None  # overlays; None for the usual ones
    focus: int = 0  # a lane's index
    why: bool = False
    luck: bool = False
    chart: Gauge | None = None  # None for the one that suits the world
    smooth: int | None = None  # points of a running mean; likewise
    sweep: Axis | None = None  # the chart plots against this, and not by episode
    tool: str | None = None
    paused: bool = False  # it waits to be started
    about: About | None = None  # what gets the room
    pointers: tuple[Pointer, ...] = ()
    boards: int = 1

    opening: Callable[[], Scenario] | None = None  # None goes on from the slide before
    changes: tuple[Change, ...] = ()  # those with no time are made as the slide begins
    skip: int = 0  # steps that are taken unseen, before it begins
    free: bool = False  # the class is in charge
    is_played: bool = False  # by a person
    # Where it pauses. With none of these, the slide is a still.
    steps: int = 0
    episode: int = 0
    episodes: int = 0
    until: tuple[Claim, ...] = ()

    @property
    def texts(self) -> list[str]:
        """All that may be marked up."""
        task, labels = self.task.text if self.task else "", (each.label for each in self.pointers)
        return [self.caption, self.question, *self.options, task, *labels]


class Source(NamedTuple):
    """What a lesson was read from."""

    text: str
    folder: Path | None  # of the files that it names; None for a bundled lesson
    saved_at: int | None  # the index of the slide, if work was saved in it
    path: Path | None = None


class Lesson:
    def __init__(self, title: str, summary: str, slides: Sequence[Slide], source: Source) -> None:
        self.title, self.summary, self.slides, self.source = title, summary, tuple(slides), source
        self._cues: dict[int, Cue] = {}
        self._lock = RLock()

    def check_formulas(self) -> None:
        for number, slide in enumerate(self.slides, 1):
            with located(f"slide {number}"):
                for text in slide.texts:
                    check_formulas(text)

    def cue(self, index: int) -> Cue:
        """What the slide plays. The first call simulates it, and the slides that lead to it."""
        index = range(len(self.slides))[index]
        with self._lock:
            if index not in self._cues:
                self._cues |= self.played(index, self._cues)
            return self._cues[index]

    def played(self, index: int, known: dict[int, Cue], seed_shift: int = 0) -> dict[int, Cue]:
        """The cues from the last fresh start up to a slide's, on a seed so much higher."""
        afresh = max(number for number in range(index + 1) if self.slides[number].opening)
        cues: dict[int, Cue] = {}
        for number, slide in enumerate(self.slides[afresh : index + 1], afresh):
            with located(f"slide {number + 1}"):
                if number in known:
                    cues[number] = known[number]
                elif slide.opening:
                    scenario = slide.opening()
                    scenario = replace(scenario, seed=scenario.seed + seed_shift)
                    lanes = [Lane(scenario, lane) for lane in range(len(scenario.agents))]
                    cues[number] = _play(slide, scenario, lanes)
                else:
                    cues[number] = _play(slide, cues[number - 1].scenario, cues[number - 1].last)
        return cues


def _play(slide: Slide, scenario: Scenario, lanes: Sequence[Lane]) -> Cue:
    reached, finished = lanes[0].run.clock, max(lane.run.finished for lane in lanes)
    begins, changes = reached + slide.skip, []
    for change in slide.changes:
        if change.episode is None and change.step is None:
            change = structs.replace(change, step=begins + 1, live=True)
        elif reached and is_due(change, reached - 1, finished):
            raise InputError("a change is set for a time that an agent has already reached")
        changes.append(change)
    scenario = replace(scenario, changes=(*scenario.changes, *changes))
    first = tuple(lane.copy() for lane in lanes)
    for index, lane in enumerate(first):
        lane.follow(Script.of(scenario, index))
    if slide.skip:
        _bring(first, begins)
    if slide.free:
        return Cue(scenario, begins, None, first, first)
    last = tuple(lane.copy() for lane in first)
    if slide.until:
        scene = Scene([*map(Stretch, last, first)])
        for clock in range(begins + 1, begins + MAX_STEPS_UNTIL + 1):
            _bring(last, clock)
            if all(claim.holds(scene) for claim in slide.until):
                return Cue(scenario, begins, clock, first, last)
        raise InputError(f"until: it does not come true within {MAX_STEPS_UNTIL:,} steps")
    ends = _pause(slide, first[slide.focus])
    _bring(last, ends)
    return Cue(scenario, begins, ends, first, last)


def _pause(slide: Slide, lane: Lane) -> int:
    if not (slide.episode or slide.episodes):
        return lane.run.clock + slide.steps
    run, episode = lane.run.copy(), slide.episode or lane.run.finished + slide.episodes
    if episode <= run.finished:
        raise InputError(f"episode {episode:,} is over when the slide begins")
    for _ in run.advance(clock=run.clock + MAX_STEPS, finished=episode):
        pass
    if run.finished < episode:
        raise InputError(f"episode {episode:,} does not end within {MAX_STEPS:,} steps")
    return run.clock


def _bring(lanes: Sequence[Lane], clock: int) -> None:
    for lane in lanes:
        lane.advance(clock)
