"""A picture of the lab at one step. The worker makes it, and the window draws nothing else."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from engine import Change, Graph, Scenario, Table, World
from engine.compiled import Counts, Flags
from engine.doors.insight import (
    ERRORS,
    TRUTHS,
    Explanation,
    Layer,
    Layered,
    Overlay,
    Step,
    Verdict,
    Views,
    fills,
    judged,
)
from engine.doors.insight import grid_of as grid_of
from engine.doors.window import (
    Gauge,
    History,
    Human,
    Lab,
    Lane,
    Parameter,
    Race,
    Spec,
    Told,
    Trace,
    due_at,
    gauge_for,
    number,
    shared,
)
from game.ui.terms import plain

_SMALL_WORLD = 20_000  # actions: up to here, hovering works out the hidden overlays too


class Spot(NamedTuple):
    """A state or an action on one agent's board."""

    lane: int
    state: int | None = None
    action: int | None = None


class Wanted(NamedTuple):
    """What the window asks to see."""

    overlays: Mapping[str, bool] = MappingProxyType({})  # newest last; "*": the usual ones
    spot: Spot | None = None
    recent: bool = False  # chart the latest episodes only
    gauge: Gauge | None = None  # None for the one that suits the world
    smoothing: int | None = None  # points of a running mean; likewise


class Toggle(NamedTuple):
    name: str
    on: bool
    fills: bool  # it colours whole states, and a board has room for one such


@dataclass(frozen=True)
class LaneView(Layered):
    index: int
    world: World
    spec: Spec
    title: str
    telling: str  # the settings that tell it from others of its kind
    settings: str  # those, and any that are not the defaults
    told: str
    status: str
    fault: str
    caveat: str  # what the agent assumes that is untrue of this world
    is_human: bool
    own_settings: Mapping[tuple[str, int], float | str]  # by parameter and state
    state: int
    steps: int  # of the episode under way
    regret: float  # likewise, where the world is not sure
    step: Step | None
    stepped_in: World
    explanation: Explanation | None
    verdict: Verdict | None  # on the step; none in a person's fog
    history: History
    trace: Trace
    edited_in: tuple[int, ...]
    toggles: tuple[Toggle, ...]
    layers: tuple[Layer, ...]
    tried: Flags | None  # while a person plays: the actions whose results may be shown
    bumped: Flags | None  # likewise, those that show a wall which is in their way

    @property
    def moves(self) -> list[str]:
        """The names of those that it has where it stands."""
        actions = range(*self.world.first[self.state : self.state + 2])
        return [*map(self.world.action_name, actions)]

    @property
    def shows_slip(self) -> bool:
        """In a person's fog, a slip that went nowhere would tell that the way ahead is open."""
        step, world = self.step, self.stepped_in
        if step is None or not step.slipped or (isinstance(world, Table) and not world.columns):
            return False
        return self.tried is None or step.next_state != step.state

    @property
    def parameters(self) -> dict[str, Parameter]:
        """Those that count at its present settings."""
        return {
            name: each
            for name, each in self.spec.kind.parameters().items()
            if not each.only_if or self.spec.settings[each.only_if[0]] in each.only_if[1].split("|")
        }


class GhostView(NamedTuple):
    lane: int
    trace: Trace
    is_human: bool


@dataclass(frozen=True)
class Frame:
    scenario: Scenario
    clock: int
    horizon: int
    progress: float  # of a replay towards the clock
    gauge: Gauge  # of the traces
    smoothing: int
    lanes: tuple[LaneView, ...]
    ghosts: tuple[GhostView, ...]
    can_undo: bool
    can_redo: bool
    spot: Spot | None
    facts: tuple[tuple[str, str], ...]
    made_at: float = field(default_factory=time.monotonic)

    @cached_property
    def changed_at(self) -> Counts:
        """The steps of the edits and the changes of parameters."""
        timed = (c for c in self.scenario.changes if c.episode is None and c.move is None)
        return np.array([due_at(change) for change in timed], np.int64)

    @cached_property
    def scheduled(self) -> dict[str, list[Change]]:
        """The scheduled edits and changes of parameters, by their moment."""
        changes = (c for c in self.scenario.changes if not c.live and (c.set or c.parts()))
        found: dict[str, list[Change]] = {}
        for change in sorted(changes, key=lambda c: (c.episode is None, due_at(c))):
            found.setdefault(change.moment, []).append(change)
        return found

    @property
    def shares_parameters(self) -> bool:
        """Whether any two of its agents could be given the same setting."""
        return any(shared(one.spec, other.spec) for one, other in combinations(self.lanes, 2))

    @property
    def human(self) -> LaneView | None:
        return next((lane for lane in self.lanes if lane.is_human), None)


def make_frame(lab: Lab, wanted: Wanted, *, playing: bool = False) -> Frame:
    """To chart the value error, it may send the lanes back to replay their episodes."""
    race = lab.race
    race.measure_error(wanted.gauge is Gauge.VALUE_ERROR)
    in_fog = any(isinstance(lane.run.agent, Human) for lane in race.lanes)
    in_fog = in_fog and wanted.overlays.get("Fog", True)
    # Until the slowest has played the scenario's episodes, the quickest does not stretch the chart.
    last, slowest = lab.scenario.episodes, min(lane.run.finished for lane in race.lanes)
    last = last if last and slowest <= last else None
    world = race.lanes[0].run.world
    gauge = wanted.gauge or gauge_for(world)
    traces = (lane.history.trace(gauge, recent=wanted.recent, last=last) for lane in race.lanes)
    lanes = tuple(_view(race, n, wanted, in_fog, playing, trace) for n, trace in enumerate(traces))
    spot, is_there = wanted.spot, _exists(wanted.spot, lanes)
    facts = _facts(race.lanes[spot.lane], lanes[spot.lane], spot) if spot and is_there else ()
    ghosts = tuple(
        GhostView(ghost.lane, ghost.history.trace(gauge, last=last), ghost.is_human)
        for ghost in lab.ghosts
    )
    times = (
        race.clock,
        lab.horizon,
        race.progress,
        gauge,
        wanted.smoothing or gauge.smoothing(world),
    )
    return Frame(lab.scenario, *times, lanes, ghosts, lab.can_undo, lab.can_redo, spot, facts)


def _view(
    race: Race, index: int, wanted: Wanted, in_fog: bool, playing: bool, trace: Trace
) -> LaneView:
    lane = race.lanes[index]
    run, views = lane.run, Views(lane.run)
    agent, world = run.agent, run.world
    if isinstance(world, Graph | Table) and not grid_of(world):
        _ = world.positions  # a first layout can take seconds, which the window must not wait for
    offered = views.overlays()
    shown = views.shown(wanted.overlays, offered)
    gives_it_away = in_fog and Told.TRUTH in agent.told
    layers = (views.fog(),) if gives_it_away else _made(shown, in_fog)
    own, declared = run.spec.settings, run.spec.kind.parameters()
    twins = [each.run.spec.settings for each in race.lanes if each.run.spec.kind is run.spec.kind]
    telling = {name: to for name, to in own.items() if any(twin[name] != to for twin in twins)}
    unusual = {n: to for n, to in own.items() if to != declared[n].default or declared[n].by_state}
    unusual = {name: to for name, to in unusual.items() if name not in run.spec.auto}
    meeting_edit = (run.finished + 1,) if run.walk.edits != lane.history.edits else ()
    return LaneView(
        index=index,
        world=world,
        spec=run.spec,
        title=plain(agent.title) if len(race.lanes) == 1 else agent.title,
        telling=_in_words(telling),
        settings=_in_words(telling | unusual),
        told=f"It is told {agent.told.describe() if agent.told else 'nothing in advance'}.",
        status="stopped" if agent.fault else agent.status(),
        fault=agent.fault,
        caveat=agent.caveat(),
        is_human=isinstance(agent, Human),
        own_settings={
            (name, state): value
            for change in run.applied
            if change.at
            for name, value in change.set.items()
            for state in world.numbers(change.at)
        },
        state=run.state,
        steps=run.walk.steps,
        regret=run.walk.regret,
        step=lane.step if lane.explained else None,
        stepped_in=lane.stepped_in,
        explanation=lane.explanation if lane.explained else None,
        verdict=None if in_fog else _verdict(lane, playing),
        history=lane.history.copy(),
        trace=trace,
        edited_in=lane.edited_in + meeting_edit,
        toggles=tuple(Toggle(each.name, each in shown, fills(each)) for each in offered),
        layers=layers,
        tried=np.asarray(views.crossings() > 0) if in_fog else None,
        bumped=_bumped(views) if in_fog else None,
    )


def _bumped(views: Views) -> Flags:
    """Under chance, to have tried a move is not to have met what it aims at."""
    if isinstance(agent := views.run.agent, Human):
        return agent.bumped.copy()
    return np.asarray((views.crossings() > 0) & (not views.run.world.has_chance))


def _verdict(lane: Lane, playing: bool) -> Verdict | None:
    """A large sure world is not otherwise solved from every state, so that waits for a pause."""
    world = lane.stepped_in
    is_dear = playing and world.is_sure and world.actions > _SMALL_WORLD
    return judged(world, lane.step) if lane.explained and lane.step and not is_dear else None


def _made(overlays: list[Overlay], in_fog: bool) -> tuple[Layer, ...]:
    return tuple(each.make() for each in overlays if not (in_fog and each.name in TRUTHS))


def _in_words(settings: Mapping[str, float | str]) -> str:
    return ", ".join(
        f"{n} {to if isinstance(to, str) else number(to)}" for n, to in settings.items()
    )


def _exists(spot: Spot | None, lanes: tuple[LaneView, ...]) -> bool:
    if spot is None or spot.lane >= len(lanes):
        return False
    world = lanes[spot.lane].world
    return (spot.state or 0) < world.states and (spot.action is None or spot.action < world.actions)


def _facts(lane: Lane, view: LaneView, spot: Spot) -> tuple[tuple[str, str], ...]:
    views, layers = Views(lane.run), view.layers
    in_fog = view.tried is not None
    if view.world.actions <= _SMALL_WORLD and not (in_fog and Told.TRUTH in lane.run.agent.told):
        on = {each.name for each in view.toggles if each.on}
        lengthy = {*ERRORS, "True Q values"} - on
        layers = _made([each for each in views.overlays() if each.name not in lengthy], in_fog)
    if spot.action is not None:
        return tuple(views.facts_of_edge(spot.action, layers))
    return tuple(views.facts_of_state(spot.state or 0, layers))
