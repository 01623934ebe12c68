"""The overlays that every agent has, made from where it has walked, and the numbers of a place."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

import numpy as np

from engine.agents.agent import Told
from engine.agents.insight import (
    ActionHeat,
    Arrows,
    Chain,
    Flow,
    Fog,
    Heat,
    Layer,
    Marks,
    Overlay,
    Regions,
    overlay,
    overlays_of,
)
from engine.agents.tabular.learner import Learner
from engine.compiled import NONE, Counts, Ints
from engine.errors import unknown
from engine.readable import number
from engine.simulation import errors
from engine.simulation.run import Run
from engine.worlds.maze import Maze
from engine.worlds.table import Table
from engine.worlds.world import FREE, World

TRUE_ROUTE, TRUE_MOVES = "a truly cheapest route", "optimal moves"
ERRORS = "Value error", "Policy error"
# The overlays that give the world away.
TRUTHS = "Best route", "Optimal moves", "True values", "True Q values", *ERRORS


class Views:
    def __init__(self, run: Run) -> None:
        self.run = run

    def overlays(self) -> list[Overlay]:
        """The agent's own, and then the common ones."""
        agent, common = self.run.agent, overlays_of(self)
        if Told.TRUTH in agent.told:
            common = [each for each in common if each.name not in ("Fog", "Stale beliefs")]
        if self.run.world.is_sure:
            common = [
                each._replace(shown_on=()) if each.name in TRUTHS else each for each in common
            ]
        own = agent.overlays()
        lacks = {
            "Value error": not errors.has_values(agent, own),
            "Policy error": not errors.has_policy(agent, self.run.world),
        }
        return [*own, *(each for each in common if not lacks.get(each.name))]

    def shown(
        self, chosen: Mapping[str, bool], offered: list[Overlay] | None = None
    ) -> list[Overlay]:
        """`chosen` turns overlays on and off, the newest last. "*" stands for the usual ones."""
        layout, usual = "graph" if self.run.world.noun == "graph" else "maze", chosen.get("*", True)
        offered = self.overlays() if offered is None else offered
        on = [each for each in offered if chosen.get(each.name, usual and layout in each.shown_on)]
        age = {name: position for position, name in enumerate(chosen)}
        fill = max(filter(fills, on), key=lambda each: age.get(each.name, -1), default=None)
        return [each for each in on if each is fill or not fills(each)]

    def crossings(self) -> Counts:
        """Of each action, in all."""
        walk, last_seen = self.run.walk, self.run.last_seen
        return walk.traffic + last_seen.earlier_traffic if last_seen else walk.traffic.copy()

    @overlay("Visits")
    def visits(self) -> Heat:
        world = self.run.world
        visits = np.bincount(world.dynamics.origin, self.crossings(), world.states)
        counts = np.where(visits > 0, visits, np.nan)
        return Heat("visits", counts, logarithmic=True, is_neutral=True)

    @overlay("Traffic", "graph")
    def traffic(self) -> Flow:
        walk, last_seen = self.run.walk, self.run.last_seen
        episodes = (
            walk.finished - (last_seen.earlier_episodes if last_seen else 0) + (walk.steps > 0)
        )
        label = "traffic since the last change" if last_seen else "traffic"
        return Flow(label, walk.traffic / max(episodes, 1))

    @overlay("Fog", "maze", "graph")
    def fog(self) -> Fog:
        hidden = ~self.run.walk.seen
        hidden[self.run.world.start] = False
        if self.run.world.trap_restarts:  # it never stands in such a trap
            hidden[self._stepped_into()] = False
        return Fog("not yet seen", hidden)

    def _stepped_into(self) -> Ints:
        """The states that its moves have entered, even if it was sent back from them."""
        world, last_seen = self.run.world, self.run.last_seen
        landings, now = _landings(world), world.dynamics
        entered = landings[self.run.walk.traffic > 0]
        if last_seen is None:
            return entered
        # A fall from the start ends where it began, like a bump, but costs more.
        was_no_bump = (last_seen.successor != now.origin) | (last_seen.cost > world.listed_cost)
        is_unchanged = (last_seen.successor == now.outcomes) & (last_seen.cost == now.cost)
        earlier = np.where(was_no_bump, world.heading, np.where(is_unchanged, landings, now.origin))
        return np.concatenate([entered, earlier[last_seen.earlier_traffic > 0]])

    @overlay("Stale beliefs", "maze", "graph")
    def stale_beliefs(self) -> Marks:
        """In a maze, also the cells that have changed, until it has met one from any side."""
        marks, world = self.run.outdated(), self.run.world
        if isinstance(world, Maze) and marks.actions.any():
            heading = world.heading
            is_passable = world.dynamics.aim == heading
            changed = marks.actions & (is_passable | (world.surface[heading] != FREE))
            known = (self.crossings() > 0) & ~marks.actions & (heading != world.dynamics.origin)
            unmet = np.zeros(world.states, np.bool_)
            unmet[heading[changed]] = True
            unmet[heading[known]] = False
            marks.states[unmet] = True
        return marks

    @overlay("Best route")
    def best_route(self) -> Chain:
        return Chain(TRUE_ROUTE, self.run.world.route.actions.tolist())

    @overlay("Optimal moves", "maze", "graph")
    def best_moves(self) -> Arrows:
        """All that are tied."""
        world = self.run.world
        is_best = (world.optimal.regret == 0) & errors.has_a_value(world)[world.dynamics.origin]
        return Arrows(TRUE_MOVES, is_best.astype(np.float64))

    @overlay("True values")
    def true_values(self) -> Heat:
        return true_values(self.run.world)

    @overlay("True Q values")
    def true_action_values(self) -> ActionHeat:
        world = self.run.world
        exists = errors.has_a_value(world)[world.dynamics.origin] & world.dynamics.present
        cost = world.optimal.action_cost
        cost = np.where(exists & np.isfinite(cost), cost, np.nan)
        if world.states_rewards:
            return ActionHeat("true Q*", 0.0 - cost)
        return ActionHeat("true cost by this move", cost, is_cost=True)

    @overlay("Value error")
    def value_errors(self) -> Heat:
        gaps = errors.value_errors(self.run.agent, self.run.world)
        return Heat("error of its value", np.abs(gaps), is_cost=True)

    @overlay("Policy error")
    def policy_errors(self) -> Heat:
        return Heat("regret of its best move", errors.policy_errors(self.run), is_cost=True)

    def facts_of_state(self, state: int, layers: Iterable[Layer]) -> Iterator[tuple[str, str]]:
        world, agent = self.run.world, self.run.agent
        actions = range(*world.dynamics.first[state : state + 2])[:8]
        is_learner = isinstance(agent, Learner)
        for layer in layers:
            if isinstance(layer, Heat) and not math.isnan(value := layer.values[state]):
                yield layer.label, number(value)
            elif isinstance(layer, ActionHeat) and not (is_learner and layer.label == "Q"):
                for action in (a for a in actions if not math.isnan(layer.values[a])):
                    name = layer.label.replace("this move", "").strip()
                    yield f"{name} {world.action_name(action)}", number(layer.values[action])
            elif isinstance(layer, Regions) and layer.region[state] != NONE:
                yield layer.labels[layer.region[state]], ""
            elif isinstance(layer, Fog | Marks):
                here = layer.hidden if isinstance(layer, Fog) else layer.states
                if here[state] or (isinstance(layer, Marks) and layer.actions[actions].any()):
                    yield layer.label, ""
            elif isinstance(layer, Arrows) and layer.label == TRUE_MOVES:
                if best := [world.action_name(a) for a in actions if layer.weights[a]]:
                    yield layer.label, ", ".join(best)
            elif isinstance(layer, Arrows) and not is_learner:
                for action in actions:
                    if layer.weights[action] > 0:
                        yield world.action_name(action), number(layer.weights[action])
        if isinstance(agent, Learner):
            for action in agent.actions(state)[:8]:
                yield f"Q {world.action_name(action)}", number(agent.q[action])

    def facts_of_edge(self, action: int, layers: Iterable[Layer]) -> Iterator[tuple[str, str]]:
        """Of an action and the one that leads back."""
        world = self.run.world
        back = world.action_between(world.heading[action], world.dynamics.origin[action])
        ways = [action] if back in (None, action) or isinstance(world, Table) else [action, back]
        for layer in layers:
            for way in ways:
                if isinstance(layer, Flow):
                    kind = "expected" if layer.predicted else "observed"
                    yield f"{kind} {world.action_name(way)}", number(layer.crossings[way])
                elif isinstance(layer, Marks) and layer.actions[way]:
                    yield f"{layer.label}: {world.action_name(way)}", ""


def chosen_overlays(typed: Iterable[str] | None, offered: Iterable[str]) -> dict[str, bool]:
    """For `Views.shown`: these alone, or with None the usual ones."""
    names, chosen = {name.casefold(): name for name in offered}, {"*": typed is None}
    for name in typed or ():
        key = " ".join(name.casefold().replace("_", " ").replace("-", " ").split())
        if key not in names:
            raise unknown("overlay", name, names.values())
        chosen[names[key]] = True
    return chosen


def true_values(world: World) -> Heat:
    to_go = np.where(errors.has_a_value(world), world.optimal.to_go, np.nan)
    if world.states_rewards:
        return Heat("true value V*", 0.0 - to_go)
    return Heat("true cost to go", to_go, is_cost=True)


def fills(overlay: Overlay) -> bool:
    """Whether it colours whole states. A board has room for one such."""
    return overlay.kind in (Heat, ActionHeat, Regions)


@lru_cache(maxsize=4)
def _landings(world: World) -> Ints:
    """For each action, where it leads before any trap sends the agent back."""
    return replace(world, trap_restarts=False).dynamics.aim
