"""The numbers that a lesson's claims can name."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.agents.insight import Chain, Flow, Heat, Layer, Marks, Regions
from engine.compiled import Counts, Floats
from engine.errors import InputError, unknown
from engine.mdp.dynamics import ONGOING, same_cost
from engine.race.gauge import Gauge
from engine.race.lane import Lane
from engine.simulation.errors import greedy_moves, policy_errors, value_error
from engine.simulation.views import Views
from engine.worlds.edit import Place
from engine.worlds.world import PIT, WALL


class Stretch(NamedTuple):
    """A lane as it is now, and as it was when the slide began."""

    now: Lane
    before: Lane

    @property
    def episodes(self) -> int:
        return self.now.history.episodes - self.before.history.episodes

    def summed_up(self, summary: Callable[[Floats], float], gauge: Gauge = Gauge.COST) -> float:
        """Of the slide's episodes, as far back as the lane keeps them one by one."""
        values = self.now.history.trace(gauge, recent=True).mean
        return summary(values[-self.episodes :]) if self.episodes > 0 else math.nan

    def crossings(self) -> Counts:
        now, before = (Views(lane.run).crossings() for lane in self)
        if len(now) != len(before):
            raise InputError("moves cannot be counted on a slide that adds edges")
        return now - before

    def traffic(self) -> Floats:
        """Crossings per episode: as the agent expects them if it does, or else as counted."""
        for overlay in self.now.run.agent.overlays():
            if overlay.kind is Flow and isinstance(flow := overlay.make(), Flow) and flow.predicted:
                return flow.crossings
        return self.crossings() / max(self.episodes, 1)

    def move(self, place: Place, other: Place) -> int:
        world = self.now.run.world
        if (action := world.action_between(world.state(place), world.state(other))) is None:
            raise InputError(f"no move leads from {place} to {other}")
        return action

    def named_move(self, place: Place, name: str) -> int:
        world = self.now.run.world
        state = world.state(place)
        moves = {world.action_name(each): each for each in range(*world.first[state : state + 2])}
        if name not in moves:
            raise unknown("move", str(name), moves)
        return moves[name]

    def added(self, ground: int) -> int:
        now, before = (np.flatnonzero(lane.run.world.surface == ground) for lane in self)
        return len(np.setdiff1d(now, before, assume_unique=True))

    def layer(self, name: str) -> Layer:
        offered = {overlay.name: overlay for overlay in Views(self.now.run).overlays()}
        if (name := overlay_name(name)) not in offered:
            raise unknown("overlay", name, offered)
        return offered[name].make()


def overlay_name(typed: object) -> str:
    return str(typed).strip().capitalize().replace(" q ", " Q ")


def _mean_of(stretch: Stretch, first: int, last: int) -> float:
    """As the chart has it: past 1,024 episodes, to the nearest bucket of them."""
    if not (isinstance(first, int) and isinstance(last, int)):
        raise InputError("mean_of takes two episode numbers")
    trace = stretch.now.history.trace()
    costs = trace.mean[(first <= trace.episode) & (trace.episode <= last)]
    return float(costs.mean()) if len(costs) and last <= stretch.now.history.episodes else math.nan


def _streak(stretch: Stretch) -> float:
    """The slide's latest episodes in a row that arrived by a cheapest route.

    With chance or rewards, those in which every move was a best one.
    """
    if stretch.now.run.world.is_sure:
        trace = stretch.now.history.trace(recent=True)
        perfect = (trace.failed == 0) & same_cost(trace.mean, trace.optimum)
    else:
        perfect = stretch.now.history.trace(Gauge.REGRET, recent=True).mean == 0
    return min(int(np.cumprod(perfect[::-1]).sum()), stretch.episodes)


def _visits(stretch: Stretch, place: Place) -> float:
    """Under chance a move need not go where it aims, so the moves from the place are counted."""
    world = stretch.now.run.world
    state, moves = world.state(place), world.dynamics
    if world.has_chance and moves.ending[state] != ONGOING:
        raise InputError("under chance, visits to an ending are not counted: use arrivals")
    there = (moves.origin if world.has_chance else moves.aim) == state
    return float(stretch.crossings()[there].sum())


def _picks(stretch: Stretch, place: Place, move: str) -> float:
    action, run = stretch.named_move(place, move), stretch.now.run
    return bool(greedy_moves(run)[run.world.state(place)] == action)


def _is_best(stretch: Stretch, place: Place, move: str) -> float:
    return bool(stretch.now.run.world.optimal.regret[stretch.named_move(place, move)] == 0)


def _shown(stretch: Stretch, name: str, place: Place) -> float:
    if not isinstance(layer := stretch.layer(name), Heat):
        raise InputError(f"the overlay {name!r} has no number for a place")
    return float(layer.values[stretch.now.run.world.state(place)])


def _count(stretch: Stretch, name: str, label: str = "") -> float:
    match stretch.layer(name):
        case Heat(values=values):
            return float(np.isfinite(values).sum())
        case Chain(actions=chain):
            return len(chain)
        case Marks(actions=actions, states=states):
            return float(actions.sum() + states.sum())
        case Regions(labels, region):
            if label not in labels:
                raise unknown("label", str(label), labels)
            return float((region == labels.index(label)).sum())
    raise InputError(f"the overlay {name!r} has nothing to count")


MEASURES: dict[str, Callable[..., float]] = {
    # Since the run began
    "episode": lambda s: s.now.history.episodes,
    "clock": lambda s: s.now.run.clock,
    "waste": lambda s: s.now.history.waste,
    "regret": lambda s: s.now.history.regret,
    "seen": lambda s: s.now.run.walk.seen_count,
    "mean_of": _mean_of,
    # Now
    "cost": lambda s: s.now.history.last_cost,
    "route": lambda s: s.now.history.greedy_cost,
    "has_route": lambda s: math.isfinite(s.now.history.greedy_cost),
    "optimum": lambda s: s.now.run.world.optimum,
    "reward": lambda s: 0.0 - s.now.history.last_cost,
    "value": lambda s: 0.0 - s.now.history.greedy_cost,
    "best_value": lambda s: 0.0 - s.now.run.world.optimum,
    "at": lambda s, place: s.now.run.state == s.now.run.world.state(place),
    "value_error": lambda s: value_error(s.now.run.agent, s.now.run.world),
    "wrong_moves": lambda s: (policy_errors(s.now.run) > 0).sum(),
    "picks": _picks,
    "is_best": _is_best,
    "shown": _shown,
    "count": _count,
    # Since the slide began
    "episodes": lambda s: s.episodes,
    "arrivals": lambda s: s.now.history.arrivals - s.before.history.arrivals,
    "wasted": lambda s: s.now.history.waste - s.before.history.waste,
    "regretted": lambda s: s.now.history.regret - s.before.history.regret,
    "mean_reward": lambda s: s.summed_up(np.mean, Gauge.REWARD),
    "mean": lambda s: s.summed_up(np.mean),
    "best": lambda s: s.summed_up(np.min),
    "worst": lambda s: s.summed_up(np.max),
    "streak": _streak,
    "visits": _visits,
    "crossings": lambda s, place, other: s.crossings()[s.move(place, other)],
    "traffic": lambda s, place, other: s.traffic()[s.move(place, other)],
    "new_places": lambda s: s.now.run.walk.seen_count - s.before.run.walk.seen_count,
    "new_walls": lambda s: s.added(WALL),
    "new_traps": lambda s: s.added(PIT),
}
