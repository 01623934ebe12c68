"""Any world, with its timed changes, as a Gymnasium environment. It needs the gymnasium extra."""

import functools
from pathlib import Path
from typing import Any, cast

import gymnasium
import numpy as np
from msgspec import structs

from engine.agents.baselines.human import Human
from engine.compiled import NONE, Codes
from engine.errors import InputError, unknown
from engine.formats.loading import load
from engine.mdp.dynamics import ONGOING, TARGET, TIMEOUT, TRAP, Outcome
from engine.simulation.loop import Episodes
from engine.simulation.run import Run
from engine.simulation.scenario import Scenario
from engine.worlds.edit import Edit
from engine.worlds.world import World

Info = dict[str, Any]


class WanderlabEnv(gymnasium.Env[int, int]):
    """An observation is a state's number. Actions count from 0 within each state.

    `reset()` goes on to the next episode, and `reset(seed=...)` back to before every change.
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
            scenario.world,
            Human.name,
            changes=edits,
            max_steps=scenario.max_steps if max_steps is None else max_steps,
        )
        self.run = self._new_run()

        growth = Edit(
            nodes=tuple(node for edit in edits for node in edit.nodes),
            connect=tuple(edge for edit in edits for edge in edit.connect),
        )
        last = scenario.world.edited(growth)  # edits never take a number away
        self._moves = int(np.diff(last.dynamics.first).max(initial=1))
        self.observation_space = cast(Any, gymnasium.spaces.Discrete(last.states))
        self.action_space = cast(Any, gymnasium.spaces.Discrete(self._moves))

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[int, Info]:
        super().reset(seed=seed)
        if seed is not None:
            self.run = self._new_run()
        elif self.run.walk.steps:
            self._time_out()
        return self.run.state, {"action_mask": self._mask(self.run.state)}

    def step(self, action: int) -> tuple[int, float, bool, bool, Info]:
        """An action that the mask rules out is a bump, at the cost of a typical move."""
        if not 0 <= action < self._moves:
            raise InputError(f"an action is a number from 0 to {self._moves - 1}, not {action}")
        run, world, state = self.run, self.run.world, self.run.state
        truth = world.dynamics
        move = int(truth.first[state] + action)
        legal = move < truth.first[state + 1] and truth.present[move]
        cast(Human, run.agent).wish = move if legal else NONE
        ended = run.step()
        if truth.ending[state] != ONGOING:  # an edit had put a target or a trap under its feet
            cost = 0.0
        elif legal:
            state, cost = run.walk.state, run.walk.last_cost
        else:
            cost = world.cost_unit
            ended = self._bump(cost)

        outcome = int(ended["outcome"][0]) if len(ended) else ONGOING
        info: Info = {"action_mask": self._mask(state), "cost": cost}
        if outcome != ONGOING:
            info |= {"outcome": Outcome(outcome).name.lower(), "waste": float(ended["waste"][0])}
        if self._reward == "goal":
            reward = {TARGET: 1.0, TRAP: -1.0}.get(outcome, 0.0)
        else:  # a fall costs more than any route, or it would be the cheap way out
            reward = -cost - (_dearest_route(world) if outcome == TRAP else 0.0)
        return state, reward, outcome in (TARGET, TRAP), outcome == TIMEOUT, info

    def action_masks(self) -> np.ndarray[Any, np.dtype[np.bool_]]:
        """The present mask, under the name that maskable learners ask for."""
        return self._mask(self.run.state).astype(np.bool_)

    def _mask(self, state: int) -> Codes:
        truth, mask = self.run.world.dynamics, np.zeros(self._moves, np.int8)
        present = truth.present[truth.first[state] : truth.first[state + 1]]
        mask[: len(present)] = present
        return mask

    def _bump(self, cost: float) -> Episodes:
        """Charge for the step that the run has just spent waiting."""
        walk = self.run.walk
        walk.steps, walk.cost = walk.steps + 1, walk.cost + cost
        return self._time_out() if walk.steps >= walk.max_steps else self.run.step(0)

    def _time_out(self) -> Episodes:
        walk = self.run.walk
        limit, walk.max_steps = walk.max_steps, walk.steps
        ended = self.run.play()
        walk.max_steps = limit
        return ended


@functools.lru_cache(maxsize=1)
def _dearest_route(world: World) -> float:
    return world.states * float(world.listed_cost.max(initial=world.cost_unit))


gymnasium.register("Wanderlab-v0", f"{__name__}:WanderlabEnv")
