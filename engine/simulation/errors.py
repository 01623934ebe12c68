"""How far an agent's values and policy are from the true ones, which it is not told."""

import inspect
import math

import numpy as np

from engine.agents.agent import Agent, Told
from engine.agents.baselines.human import Human
from engine.agents.insight import Heat, Overlay
from engine.agents.tabular.rewards import GOAL, Rewards
from engine.agents.tabular.table import QTable
from engine.compiled import NONE, Flags, Floats, Ints, entry
from engine.mdp.dynamics import ONGOING
from engine.simulation.run import Run
from engine.worlds.world import FREE, World

_MOST_ASKED = 2500  # states: an agent with a map may search it once for each
_ROUNDING = 1e-9  # of the largest value


def has_a_value(world: World) -> Flags:
    """The states in which an agent can stand and choose, and from which some policy ends."""
    is_open = (world.surface == FREE) & (world.dynamics.ending == ONGOING)
    if world.noun == "table":  # it may have states that no move leads to
        action, successor, *_ = world.chance_dynamics.branches
        is_entered = np.zeros(world.states, np.bool_)
        is_entered[successor[successor != world.dynamics.origin[action]]] = True
        is_entered[world.starts] = True
        is_open &= is_entered
    return np.asarray(is_open & np.isfinite(world.optimal.to_go))


def has_values(agent: Agent, overlays: list[Overlay]) -> bool:
    """Whether it has values that can be set against V*. A reward for arriving alone may not do."""
    if isinstance(agent, Rewards) and agent.reward == GOAL:
        return agent.gamma < 1 and not agent.objective.is_stated
    return any(each.name == "Values" for each in overlays)


def has_policy(agent: Agent, world: World) -> bool:
    is_quick = isinstance(agent, QTable) or world.states <= _MOST_ASKED
    return is_quick and type(agent).greedy is not Agent.greedy and not isinstance(agent, Human)


def values_of(agent: Agent) -> Floats | None:
    """Its V in the world's own units, with a cost below 0. NaN where it has none yet."""
    if not has_values(agent, overlays := agent.overlays()):
        return None
    if isinstance(agent, Rewards):
        values = np.where(agent.options > 0, agent.max_q, np.nan)
        return values if agent.objective.is_stated else 0.0 - _implied_costs(agent, values)
    heat = next(each for each in overlays if each.name == "Values").make()
    assert isinstance(heat, Heat)
    return 0.0 - heat.values if heat.is_cost else heat.values


def _implied_costs(agent: Rewards, values: Floats) -> Floats:
    """In a sure world a learner's value is a function of the route's cost. This undoes it."""
    with np.errstate(divide="ignore", invalid="ignore"):
        if agent.gamma == 1:
            moves = 0.0 - values
        elif agent.reward == GOAL:
            moves = 1 + np.log(values) / math.log(agent.gamma)
        else:
            moves = np.log1p((1 - agent.gamma) * values) / math.log(agent.gamma)
    return np.where(np.isfinite(moves), moves * agent.cost_unit, np.nan)


def value_errors(agent: Agent, world: World, unknown: float = math.nan) -> Floats:
    """V − V* in each state that has a value. `unknown` stands in for a V that it lacks."""
    if (values := values_of(agent)) is None:
        return np.full(world.states, np.nan)
    true = np.where(has_a_value(world), world.optimal.values, np.nan)
    gaps = np.where(np.isnan(values), unknown, values) - true
    gaps[np.abs(gaps) <= _ROUNDING * np.nanmax(np.abs(true), initial=0)] = 0
    return gaps


def value_error(agent: Agent, world: World) -> float:
    """The root mean square of V − V* over all states. A value that it lacks counts as 0."""
    gaps = value_errors(agent, world, unknown=0.0)
    gaps = gaps[~np.isnan(gaps)]
    return math.sqrt(gaps @ gaps / len(gaps)) if len(gaps) else math.nan


def next_measured(finished: int) -> int:
    """The next episode after which that is charted: 1, 2, ... 100, 110, ... 1,000, 1,100, ..."""
    unit: int = 10 ** max(len(str(finished)) - 2, 0)
    return (finished // unit + 1) * unit


def greedy_moves(run: Run) -> Ints:
    """In each state that it knows, the action that it would take without exploring; else NONE."""
    world, agent = run.world, run.agent
    asked = has_a_value(world) & (run.walk.seen | (Told.TRUTH in agent.told))
    if isinstance(agent, QTable):
        return np.where(asked, agent.best, NONE)
    twin, actions = agent.copy(), np.full(world.states, NONE, np.int32)
    ask = _ask_greedy if twin.compiled else twin.hosted(inspect.unwrap(_ask_greedy))
    ask(twin, asked, actions)
    return actions


def policy_errors(run: Run) -> Floats:
    """In each state, the regret of the move that it would take without exploring, if any."""
    world, actions = run.world, greedy_moves(run)
    regrets = np.full(world.states, np.nan)
    regrets[actions != NONE] = world.optimal.regret[actions[actions != NONE]]
    return regrets


@entry
def _ask_greedy(agent: Agent, asked: Flags, actions: Ints) -> None:
    for state in range(len(asked)):
        if asked[state]:
            actions[state] = agent.greedy(state)
