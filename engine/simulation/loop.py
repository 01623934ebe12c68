"""The one step loop. The window, the command line and the tests all advance this function."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.agents.agent import Agent
from engine.compiled import (
    NONE,
    Counts,
    Flags,
    Growth,
    Memory,
    entry,
    inline,
    kernel,
    per_action,
    per_state,
)
from engine.mdp.dynamics import ONGOING, TARGET, TIMEOUT, Dynamics, same_cost

# A cost that does not exist is NaN.
EPISODE = np.dtype(
    [
        ("episode", np.int64),  # from 1
        ("steps", np.int64),
        ("cost", np.float64),
        ("outcome", np.int64),  # an Outcome
        ("optimum", np.float64),  # the cheapest cost when it began
        ("waste", np.float64),
        ("greedy_cost", np.float64),  # of the route that the agent would then take
        ("seen", np.int64),  # distinct states so far
        ("clock", np.int64),  # when it ended
        ("edits", np.int64),  # of the world, so far
    ]
)
Episodes = NDArray[Any]  # of EPISODE


class Walk(Memory):
    """Where an agent is in its run."""

    clock: int = 0  # steps in all; an episode that ends with no move, or a wait, takes one too
    finished: int = 0  # episodes
    max_steps: int = 0
    edits: int = 0
    optimum: float = np.nan
    waiting: bool = False

    # The episode under way. Until its first step it follows the start and the optimum.
    state: int = NONE
    steps: int = 0
    cost: float = 0.0
    first_optimum: float = np.nan

    last_action: int = NONE
    traffic: Counts = per_action()  # since the last change
    seen: Flags = per_state(False)
    seen_count: int = 0
    unchecked: Flags = per_state(True)  # it has not been there since the last edit

    def grow(self, growth: Growth) -> None:
        super().grow(growth)
        self.last_action = growth.action(self.last_action)


@entry
def take_steps(agent: Agent, world: Dynamics, walk: Walk, log: Episodes, last_clock: int) -> int:
    """Step until the clock reads `last_clock` or `log` is full. Return the episodes logged.

    With no room in `log`, it does only what comes before a step.
    """
    logged, walk.waiting = 0, False
    while True:
        _take_bearings(agent, world, walk)
        if len(log) == 0:
            return 0
        outcome = int(world.ending[walk.state])
        if outcome == ONGOING:
            budget = min(last_clock - walk.clock, walk.max_steps - walk.steps)
            outcome = _walk_on(agent, world, walk, budget)
        else:
            walk.clock, walk.last_action = walk.clock + 1, NONE
        if outcome == ONGOING and walk.steps >= walk.max_steps:
            outcome = TIMEOUT
        if outcome != ONGOING:
            agent.end(walk.state, outcome)
            _log_episode(log[logged], walk, outcome, greedy_cost(agent, world, None))
            logged += 1
        if walk.clock >= last_clock or logged == len(log) or walk.waiting:
            return logged


@kernel
def _take_bearings(agent: Agent, world: Dynamics, walk: Walk) -> None:
    """What comes before a step. Doing it twice is the same as doing it once."""
    if walk.steps == 0:
        walk.state, walk.first_optimum = world.start, walk.optimum
    if walk.unchecked[walk.state]:
        _look_around(agent, world, walk, walk.state)
    if walk.steps == 0:
        agent.begin(walk.state)


@kernel
@inline
def _walk_on(agent: Agent, world: Dynamics, walk: Walk, budget: int) -> int:
    state, total, steps = walk.state, walk.cost, 0
    action, outcome = NONE, ONGOING
    while steps < budget and outcome == ONGOING:
        action = agent.act(state)
        if action == NONE:
            walk.waiting = True
            break
        next_state, cost = int(world.successor[action]), world.cost[action]
        outcome = int(world.ending[next_state])
        if walk.unchecked[next_state]:
            _look_around(agent, world, walk, next_state)
        agent.learn(state, action, cost, next_state, outcome)
        walk.traffic[action] += 1
        state, total, steps = next_state, total + cost, steps + 1
    walk.state, walk.cost, walk.last_action = state, total, action
    walk.steps += steps
    walk.clock += steps
    return outcome


@kernel
def _look_around(agent: Agent, world: Dynamics, walk: Walk, state: int) -> None:
    """Show the agent the edges that are present where it stands."""
    news = not walk.seen[state]
    walk.seen_count += int(news)
    walk.seen[state], walk.unchecked[state] = True, False
    for action in range(world.first[state], world.first[state + 1]):
        news = news or agent.offered[action] != world.present[action]
        agent.offered[action] = world.present[action]
    if news:
        agent.notice(state)


@kernel
@inline
def greedy_cost(agent: Agent, world: Dynamics, route: list[int] | None) -> float:
    """The true cost of the route that the agent would take without exploring, or NaN.

    It adds the states on the way to any `route`.
    """
    state, cost, steps, landmark = world.start, 0.0, 0, world.start
    while world.ending[state] == ONGOING:
        action = agent.greedy(state)
        if action == NONE or not world.present[action]:
            return np.nan
        state, cost, steps = int(world.successor[action]), cost + world.cost[action], steps + 1
        if route is not None:
            route.append(state)
        if state == landmark:  # Brent's test for a cycle
            return np.nan
        if steps & (steps - 1) == 0:
            landmark = state
    return cost if world.ending[state] == TARGET else np.nan


@kernel
def _log_episode(row: Any, walk: Walk, outcome: int, greedy: float) -> None:
    optimum = walk.first_optimum
    excess = 0.0 if same_cost(walk.cost, optimum) else walk.cost - optimum
    walk.finished += 1
    row["episode"], row["steps"], row["cost"] = walk.finished, walk.steps, walk.cost
    row["outcome"], row["optimum"], row["greedy_cost"] = outcome, optimum, greedy
    row["waste"] = excess if outcome == TARGET else walk.cost + optimum
    row["seen"], row["clock"], row["edits"] = walk.seen_count, walk.clock, walk.edits
    walk.steps, walk.cost = 0, 0.0
