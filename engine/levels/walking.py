"""A lane's steps as a player sees them: where each went, and what happened on the way."""

import math
from typing import Literal, NamedTuple

from engine.agents.insight import Step
from engine.mdp.dynamics import TARGET
from engine.race.lane import Lane
from engine.worlds.maze import Maze
from engine.worlds.world import PIT, WALL, World

Event = Literal["step", "bump", "fall", "arrival"]


class Footstep(NamedTuple):
    episode: int  # from 0
    state: int
    action: int
    made: int  # the action that came of it, which is another after a slip
    met: int  # the state that it entered or bumped into; its own at the rim of a maze
    next_state: int  # where it stands afterwards: the start, after a fall or an arrival
    event: Event
    cost: float
    regret: float

    @property
    def slipped(self) -> bool:
        return self.made != self.action


def take_footstep(lane: Lane) -> Footstep | None:
    """None if it took a step of the clock without a move."""
    episode = lane.run.finished
    lane.take_explained_step()
    if (step := lane.step) is None:
        return None
    world = lane.stepped_in
    made = _made(world, step)
    met = int(world.heading[made]) if isinstance(world, Maze) else step.next_state
    event: Event = "step"
    if step.outcome == TARGET:
        event = "arrival"
    elif world.surface[met] == PIT:
        event = "fall"
    elif step.next_state == step.state:
        event = "bump"
    regret = float(world.optimal.regret[step.action])
    regret = regret if math.isfinite(regret) else 0.0
    where = step.state, step.action, made, met, lane.run.state
    return Footstep(episode, *where, event, step.cost, regret)


def _made(world: World, step: Step) -> int:
    if not (step.slipped and isinstance(world, Maze)):
        return step.action

    def landing(action: int) -> int:
        cell = int(world.heading[action])
        if world.surface[cell] == PIT and world.trap_restarts:
            return world.start
        return step.state if world.surface[cell] == WALL else cell

    sides = [4 * step.state + (step.action + turn) % 4 for turn in (1, 3)]
    return min(sides, key=lambda side: landing(side) != step.next_state)
