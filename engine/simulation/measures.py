"""What a run's episodes say about the agent."""

import math

import numpy as np

from engine.compiled import Flags, Floats
from engine.mdp.dynamics import TARGET
from engine.simulation.loop import Episodes

_ROUNDING = 1e-9  # equal costs may have been summed in different orders


def same_cost(costs: Floats | float, cost: Floats | float) -> Flags:
    """Whether costs are equal but for rounding. A cost that does not exist equals none."""
    return np.asarray(np.abs(costs - cost) <= _ROUNDING * cost)


def waste_per_arrival(waste: float, arrivals: float) -> float:
    """What agents are ranked by. With no arrival it is infinite.

    Waste alone favours an agent that dies at once over one that pays to learn. Here an episode
    that fails adds to the waste, and nothing to what that is divided by.
    """
    return waste / arrivals if arrivals else math.inf


def stretches(episodes: Episodes) -> list[Episodes]:
    """The episodes, split wherever the world was edited."""
    return np.split(episodes, np.flatnonzero(np.diff(episodes["edits"])) + 1)


def since_last_edit(episodes: Episodes) -> Episodes:
    """The episodes that ended in the world as it last was."""
    edits = episodes["edits"]
    return episodes[edits.searchsorted(edits[-1]) :] if len(edits) and edits[-1] else episodes


def final_route_cost(episodes: Episodes) -> float:
    """The cost of the route that the agent would take in the end without exploring, or NaN."""
    return float(episodes["greedy_cost"][-1]) if len(episodes) else math.nan


def ends_on_cheapest(episodes: Episodes, optimum: float | None = None) -> bool:
    """Whether that route is a cheapest one. `optimum` is as for `recovery_time`."""
    return recovery_time(episodes[-1:], optimum) is not None


def convergence_episode(episodes: Episodes) -> int | None:
    """The first episode since the last edit from which the greedy route keeps its final cost.

    None if that route does not reach a target. Use `stretches` for the earlier edits.
    """
    recent = since_last_edit(episodes)
    return _holds_from(recent, same_cost(recent["greedy_cost"], final_route_cost(recent)))


def repetition_episode(episodes: Episodes) -> int | None:
    """The first episode since the last edit from which it also walks at just that cost.

    This is when exploration ends (Li et al., Definition 3).
    """
    recent = since_last_edit(episodes)
    repeats = same_cost(recent["cost"], final_route_cost(recent)) & (recent["outcome"] == TARGET)
    return _holds_from(recent, repeats)


def recovery_time(episodes: Episodes, optimum: float | None = None) -> int | None:
    """The episodes since the last edit (or birth) until the greedy route is a cheapest for good.

    It is 1 if that is so when the first of them ends, and None if it is not so in the end.
    Give the present `optimum` if the last edit may have come during the last episode.
    """
    if not len(recent := since_last_edit(episodes)):
        return None
    cheapest = recent["optimum"][-1] if optimum is None else optimum
    if not math.isfinite(cheapest):
        return None
    episode = _holds_from(recent, same_cost(recent["greedy_cost"], cheapest))
    return episode and episode - int(recent["episode"][0]) + 1


def exploration_efficiency(episodes: Episodes) -> Floats:
    """After each episode of a whole run, the distinct states seen over the steps taken."""
    return np.asarray(episodes["seen"] / np.maximum(episodes["steps"].cumsum(), 1))


def _holds_from(episodes: Episodes, holds: Flags) -> int | None:
    """The first episode of the unbroken run of `holds` that lasts to the end."""
    if not len(holds) or not holds[-1]:
        return None
    return int(episodes["episode"][-int(holds[::-1].argmin())])
