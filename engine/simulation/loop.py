"""The one step loop. The window, the command line and the tests all advance this function."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.agents.agent import Agent
from engine.compiled import (
    NONE,
    Counts,
    Flags,
    Floats,
    Growth,
    Memory,
    Rng,
    entry,
    inline,
    kernel,
    per_action,
    per_state,
    rarely,
)
from engine.mdp.chance import AnyDynamics
from engine.mdp.dynamics import ONGOING, TARGET, TIMEOUT, TRAP, frozen, same_cost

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
        ("return", np.float64),  # its rewards, and the stated worth of its ending
        ("regret", np.float64),  # the sum of V*(s) - Q*(s, a) over its moves
        ("completed", np.int32),  # 0 if it timed out short of an ending, or lost the trip
        ("state", np.int32),  # where it ended
    ]
)
Episodes = NDArray[Any]  # of EPISODE
_NO_REGRETS = frozen(np.empty(0))
_BACKUPS_A_CALL = 1 << 17


class Walk(Memory):
    """Where an agent is in its run."""

    clock: int = 0  # steps in all; an episode that ends with no move, or a wait, takes one too
    thoughts: int = 0  # the steps in which it thought: they are no part of any episode
    finished: int = 0  # episodes
    max_steps: int = 0
    edits: int = 0
    optimum: float = np.nan
    waiting: bool = False
    rng: Rng  # the world's own
    start_draw: float = 0.0  # picks among several starts
    is_endless: bool = False
    regret_of: Floats = _NO_REGRETS  # per action, where the world is not sure
    greedy_cost: float = np.nan  # as last worked out
    greedy_edits: int = NONE  # `edits` at that time
    timed_out: bool = False  # an episode in the log has

    # The episode under way. Until its first step it follows the start and the optimum.
    state: int = NONE
    steps: int = 0
    cost: float = 0.0
    first_optimum: float = np.nan

    regret: float = 0.0
    # In a sure world regret adds up to the cost so far, and the least to come, less this.
    least_cost: float = np.nan
    has_begun: bool = False
    last_action: int = NONE
    last_cost: float = 0.0
    traffic: Counts = per_action()  # since the last change
    seen: Flags = per_state(False)
    seen_count: int = 0
    unchecked: Flags = per_state(True)  # it has not been there since the last edit

    def grow(self, growth: Growth) -> None:
        super().grow(growth)
        self.last_action = growth.action(self.last_action)

    @inline
    def whereabouts(self, world: AnyDynamics) -> int:
        """Where the agent stands, or will once its episode begins."""
        if self.steps or (self.is_endless and self.finished):
            return self.state
        return world.start_for(self.start_draw)


@entry
def take_steps(agent: Agent, world: AnyDynamics, walk: Walk, log: Episodes, last_clock: int) -> int:
    """Step until the clock reads `last_clock` or `log` is full. Return the episodes logged.

    With no room in `log`, it does only what comes before a step.
    """
    logged, walk.waiting = 0, False
    while True:
        _take_bearings(agent, world, walk)
        if len(log) == 0:
            return 0
        if _think_on(agent, walk, last_clock):
            return logged
        outcome = int(world.ending[walk.state])
        if outcome == ONGOING:
            budget = min(last_clock - walk.clock, walk.max_steps - walk.steps)
            outcome = _walk_on(agent, world, walk, budget)
        else:
            walk.clock, walk.last_action = walk.clock + 1, NONE
            walk.cost -= _worth_met(agent, world, walk.state)
        if outcome == ONGOING and walk.steps >= walk.max_steps:
            outcome = TIMEOUT
        if outcome != ONGOING:
            agent.end(walk.state, outcome)
            if world.is_sure() and (agent.has_turned() or walk.greedy_edits != walk.edits):
                walk.greedy_cost, walk.greedy_edits = greedy_cost(agent, world, None), walk.edits
            _log_episode(log[logged], agent, world, walk, outcome)
            logged += 1
        if walk.clock >= last_clock or logged == len(log) or walk.waiting:
            return logged


@kernel
@inline
def _take_bearings(agent: Agent, world: AnyDynamics, walk: Walk) -> None:
    """What comes before a step. Doing it twice is the same as doing it once."""
    if walk.steps == 0:
        start = walk.whereabouts(world)
        walk.has_begun = walk.has_begun and start == walk.state
        walk.state, walk.first_optimum, walk.least_cost = start, walk.optimum, walk.optimum
    if walk.unchecked[walk.state]:
        _look_around(agent, world, walk, walk.state)
    if not walk.has_begun:
        walk.has_begun = True
        agent.begin(walk.state)


@kernel
@inline
def _think_on(agent: Agent, walk: Walk, last_clock: int) -> bool:
    """Return whether it thought at all. Thoughts can be long, and compiled code is deaf."""
    backups = 0
    while walk.clock < last_clock and backups < _BACKUPS_A_CALL:
        made = agent.think()
        if made == 0:
            break
        walk.clock, walk.thoughts, walk.last_action = walk.clock + 1, walk.thoughts + 1, NONE
        backups += made
    return backups > 0


@kernel
@inline
def _walk_on(agent: Agent, world: AnyDynamics, walk: Walk, budget: int) -> int:
    state, total, steps = walk.state, walk.cost, 0
    action, outcome, cost, is_stated = NONE, ONGOING, 0.0, not world.is_sure()
    while steps < budget and outcome == ONGOING:
        action = agent.act(state)
        if action == NONE:
            walk.waiting = True
            break
        next_state, cost = world.take(action, walk.rng)
        outcome, total = int(world.ending[next_state]), total + cost
        if is_stated:
            worth = _worth_met(agent, world, next_state)
            cost, total = cost - agent.objective.discount * worth, total - worth
            walk.regret += walk.regret_of[action]
        if rarely(walk.unchecked[next_state]):
            _look_around(agent, world, walk, next_state)
        agent.objective.is_stated = is_stated  # said again, so that the other case compiles away
        agent.learn(state, action, cost, next_state, outcome)
        walk.traffic[action] += 1
        state, steps = next_state, steps + 1
    walk.state, walk.cost, walk.last_action, walk.last_cost = state, total, action, cost
    walk.steps += steps
    walk.clock += steps
    return outcome


@kernel
@inline
def _worth_met(agent: Agent, world: AnyDynamics, state: int) -> float:
    """The stated worth of the ending at a state, or 0. The agent learns whether there is one."""
    worth = world.worth_of(state)
    agent.objective.worth = worth
    agent.objective.loses_trip = is_lost = math.isnan(worth)
    return 0.0 if is_lost else worth


@kernel
def _look_around(agent: Agent, world: AnyDynamics, walk: Walk, state: int) -> None:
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
def greedy_cost(agent: Agent, world: AnyDynamics, route: list[int] | None) -> float:
    """In a sure world, the cost of the route that the agent would take without exploring, or NaN.

    It adds the states on the way to any `route`.
    """
    state, cost, steps, landmark = world.start, 0.0, 0, world.start
    while world.ending[state] == ONGOING:
        action = agent.greedy(state)
        if action == NONE or not world.present[action]:
            return np.nan
        state, price = world.take(action, agent.rng)  # which a sure world draws nothing from
        cost, steps = cost + price, steps + 1
        if route is not None:
            route.append(state)
        if state == landmark:  # Brent's test for a cycle
            return np.nan
        if steps & (steps - 1) == 0:
            landmark = state
    return cost if world.ending[state] == TARGET else np.nan


@kernel
@inline
def _log_episode(row: Any, agent: Agent, world: AnyDynamics, walk: Walk, outcome: int) -> None:
    optimum, cost, regret = walk.first_optimum, walk.cost, walk.regret
    completed = walk.is_endless or not (
        outcome == TIMEOUT or math.isnan(world.worth_of(walk.state))
    )
    if world.is_sure():  # after a time-out, `Run` adds the least cost that was still to come
        cost_in_all = cost + walk.optimum if outcome == TRAP else cost
        regret += _excess(cost_in_all, walk.least_cost)
    else:
        walk.start_draw = walk.rng.uniform()
    waste = _excess(cost, optimum) if completed else cost + abs(optimum)
    if agent.objective.discount < 1 or walk.is_endless:  # a plain sum says nothing of the optimum
        waste = regret
    walk.finished += 1
    row["episode"], row["steps"], row["cost"] = walk.finished, walk.steps, cost
    row["outcome"], row["optimum"], row["greedy_cost"] = outcome, optimum, walk.greedy_cost
    row["waste"], row["return"], row["regret"] = waste, 0.0 - cost, regret
    row["seen"], row["clock"], row["edits"] = walk.seen_count, walk.clock, walk.edits
    row["completed"], row["state"] = completed, walk.state
    walk.steps, walk.cost, walk.regret, walk.has_begun = 0, 0.0, 0.0, False
    walk.timed_out = walk.timed_out or outcome == TIMEOUT


@kernel
@inline
def _excess(cost: float, least: float) -> float:
    return 0.0 if same_cost(cost, least) else cost - least
