"""Any world, with its timed changes, as a Gymnasium environment. It needs the gymnasium extra."""

import functools
import math
from pathlib import Path
from typing import Any, cast

import gymnasium
import numpy as np
from msgspec import structs

from engine.agents.baselines.human import Human
from engine.compiled import NONE, Codes, Floats
from engine.errors import InputError, unknown
from engine.formats.loading import load
from engine.mdp.dynamics import ONGOING, TARGET, TIMEOUT, TRAP, Outcome
from engine.simulation.loop import Episodes
from engine.simulation.run import Run
from engine.simulation.scenario import Scenario
from engine.worlds.edit import Edit
from engine.worlds.world import World, solvable

Info = dict[str, Any]
Transitions = dict[int, dict[int, list[tuple[float, int, float, bool]]]]


class WanderlabEnv(gymnasium.Env[int, int]):
    """An observation is a state's number. Actions count from 0 within each state.

    `reset()` goes on to the next episode, and `reset(seed=...)` back to before every change.
    The seed is the world's too. Where there is no ending, an episode goes on from the last.
    """

    def __init__(
        self,
        world: str | Path | World | Scenario = "maze",
        *,
        reward: str = "cost",
        max_steps: int | None = None,
        render_mode: None = None,
    ) -> None:
        if reward not in ("cost", "goal"):
            raise unknown("reward", reward, ("cost", "goal"))
        if isinstance(world, str | Path):
            world = load(world)
        scenario = Scenario(world) if isinstance(world, World) else world
        edits = [
            structs.replace(change, agent=None, set={}, at=None, move=None)
            for change in scenario.changes
            if change.parts()
        ]
        self._reward = reward
        self._new_run = functools.partial(
            Run,
            solvable(scenario.world),
            Human.name,
            changes=edits,
            max_steps=scenario.max_steps if max_steps is None else max_steps,
        )
        self.run = self._new_run(seed=int(self.np_random.integers(2**62)))
        self._is_reset = False  # and has taken no step since
        self._listed: tuple[World, Transitions] | None = None

        growth = Edit(
            nodes=tuple(node for edit in edits for node in edit.nodes),
            connect=tuple(edge for edit in edits for edge in edit.connect),
        )
        last = scenario.world.edited(growth)  # edits never take a number away
        self._moves = int(np.diff(last.dynamics.first).max(initial=1))
        self._states = last.states
        self.observation_space = cast(Any, gymnasium.spaces.Discrete(last.states))
        self.action_space = cast(Any, gymnasium.spaces.Discrete(self._moves))

    @property
    def discount(self) -> float:
        """The one with which the best policy here is the world's."""
        return self.run.world.rules.discount

    @property
    def initial_state_distrib(self) -> Floats:
        truth = self.run.world.chance_dynamics
        return np.bincount(truth.starts, truth.start_chance, self._states).astype(np.float64)

    @property
    def P(self) -> Transitions:  # noqa: N802 (Gymnasium's name)
        """P[state][action] lists (chance, next state, mean reward, terminated), as things stand."""
        world = self.run.world
        if self._listed is None or self._listed[0] is not world:
            self._listed = world, self._transitions(world)
        return self._listed[1]

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[int, Info]:
        super().reset(seed=seed)
        if seed is not None:
            self.run = self._new_run(seed=seed)
        elif self.run.walk.steps:
            self._time_out()
        elif self._is_reset and not self.run.world.is_sure:
            self.run.walk.start_draw = self.np_random.random()
        self._is_reset = True
        return self.run.state, {"action_mask": self._mask(self.run.state)}

    def step(self, action: int) -> tuple[int, float, bool, bool, Info]:
        """An action that the mask rules out is a bump, which is never the best move."""
        if not 0 <= action < self._moves:
            raise InputError(f"an action is a number from 0 to {self._moves - 1}, not {action}")
        run, world, state = self.run, self.run.world, self.run.state
        truth, self._is_reset = world.dynamics, False
        move = int(truth.first[state] + action)
        legal = move < truth.first[state + 1] and truth.present[move]
        cast(Human, run.agent).wish = move if legal else NONE
        ended = run.step()
        if truth.ending[state] != ONGOING:  # an edit had put a target or a trap under its feet
            cost = 0.0 if world.is_sure else -float(np.nan_to_num(truth.worth_of(state)))
        elif legal:
            state, cost = run.walk.state, run.walk.last_cost
        else:
            cost = _bump_cost(world)
            ended = self._bump(cost)

        outcome = int(ended["outcome"][0]) if len(ended) else ONGOING
        info: Info = {"action_mask": self._mask(state), "cost": cost}
        if outcome != ONGOING:
            info |= {"outcome": Outcome(outcome).name.lower(), "waste": float(ended["waste"][0])}
            info["regret"] = float(ended["regret"][0])
        reward = self._reward_for(world, cost, state, outcome)
        return state, reward, outcome in (TARGET, TRAP), outcome == TIMEOUT, info

    def action_masks(self) -> np.ndarray[Any, np.dtype[np.bool_]]:
        """The present mask, under the name that maskable learners ask for."""
        return self._mask(self.run.state).astype(np.bool_)

    def _reward_for(self, world: World, cost: float, state: int, outcome: int) -> float:
        """`cost` holds the discounted worth of an ending, where the world states one."""
        if self._reward == "goal":
            return {TARGET: 1.0, TRAP: -1.0}.get(outcome, 0.0)
        if outcome == TRAP and (world.is_sure or math.isnan(world.chance_dynamics.worth[state])):
            cost += _lost_trip(world)
        return 0.0 - cost

    def _transitions(self, world: World) -> Transitions:
        truth = world.chance_dynamics
        endings, firsts = truth.ending.tolist(), truth.first.tolist()
        costs = truth.branch_cost - truth.discount * np.nan_to_num(truth.worth)[truth.next_state]
        branches = [
            (chance, to, self._reward_for(world, cost, to, endings[to]), endings[to] != ONGOING)
            for chance, to, cost in zip(
                truth.chance.tolist(), truth.next_state.tolist(), costs.tolist(), strict=True
            )
        ]
        table: Transitions = {}
        bump = self._reward_for(world, _bump_cost(world), NONE, ONGOING)
        for state in range(self._states):
            is_over = state >= world.states or endings[state] != ONGOING
            stay = 1.0, state, 0.0 if is_over else bump, is_over
            table[state] = {action: [stay] for action in range(self._moves)}
            for move in () if is_over else range(firsts[state], firsts[state + 1]):
                if truth.present[move]:
                    low, high = truth.first_branch[move : move + 2]
                    table[state][move - firsts[state]] = branches[low:high]
        return table

    def _mask(self, state: int) -> Codes:
        truth, mask = self.run.world.dynamics, np.zeros(self._moves, np.int8)
        present = truth.present[truth.first[state] : truth.first[state + 1]]
        mask[: len(present)] = present
        return mask

    def _bump(self, cost: float) -> Episodes:
        """Charge for the step that the run has just spent waiting."""
        walk, world = self.run.walk, self.run.world
        if not world.is_sure and math.isfinite(to_go := world.optimal.to_go[walk.state]):
            walk.regret += cost - (1 - world.rules.discount) * to_go
        walk.steps, walk.cost = walk.steps + 1, walk.cost + cost
        return self._time_out() if walk.steps >= walk.max_steps else self.run.step(0)

    def _time_out(self) -> Episodes:
        walk = self.run.walk
        limit, walk.max_steps = walk.max_steps, walk.steps
        ended = self.run.play()
        walk.max_steps = limit
        return ended


@functools.lru_cache(maxsize=1)
def _lost_trip(world: World) -> float:
    """What a trap with no stated worth costs. It must not be the cheap way out."""
    if not world.is_sure and math.isfinite(world.optimum):
        return world.rules.discount * world.optimum  # it is worth what the start is
    return world.states * float(world.listed_cost.max(initial=world.cost_unit))


@functools.lru_cache(maxsize=1)
def _bump_cost(world: World) -> float:
    """A typical move's; or more, if to wait for ever at that price would beat going on."""
    if world.is_sure:
        return world.cost_unit
    to_go = world.optimal.to_go
    dearest = float(to_go[np.isfinite(to_go)].max(initial=0))
    return world.cost_unit + (1 - world.rules.discount) * dearest


gymnasium.register("Wanderlab-v0", f"{__name__}:WanderlabEnv")
