"""What a run's episodes say about the agent."""

import math
from typing import Any, Self

import numpy as np

from engine.compiled import Compiled, Floats, entry
from engine.mdp.dynamics import TARGET, same_cost
from engine.simulation.loop import Episodes


class Settling(Compiled):
    """How the greedy route has fared since the last edit, taken in one episode at a time."""

    episodes: int = 0
    edits: int = 0
    edited_in: int = 0  # the first episode in the world as it last was
    greedy_cost: float = math.nan
    steady_since: int = 0  # the greedy route has kept its cost since this episode
    optimum: float = math.nan

    def add(self, episodes: Episodes) -> Self:
        _add(self, np.ascontiguousarray(episodes))
        return self

    def note(self, episode: Any) -> None:
        self.episodes, number = self.episodes + 1, episode["episode"]
        if episode["edits"] != self.edits or self.edited_in == 0:
            self.edits, self.edited_in, self.greedy_cost = episode["edits"], number, np.nan
        if not same_cost(episode["greedy_cost"], self.greedy_cost):
            self.steady_since = number
        self.greedy_cost, self.optimum = episode["greedy_cost"], episode["optimum"]

    @property
    def convergence(self) -> int | None:
        return None if math.isnan(self.greedy_cost) else self.steady_since

    def recovery(self, optimum: float | None = None) -> int | None:
        is_cheapest = same_cost(self.greedy_cost, self.optimum if optimum is None else optimum)
        return self.steady_since - self.edited_in + 1 if is_cheapest else None


@entry
def _add(settling: Settling, episodes: Episodes) -> None:
    for episode in episodes:
        settling.note(episode)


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
    return Settling().add(episodes).convergence


def repetition_episode(episodes: Episodes) -> int | None:
    """The first episode since the last edit from which it also walks at just that cost.

    This is when exploration ends (Li et al., Definition 3).
    """
    recent = since_last_edit(episodes)
    repeats = same_cost(recent["cost"], final_route_cost(recent)) & (recent["outcome"] == TARGET)
    return int(recent["episode"][-int(repeats[::-1].argmin())]) if repeats[-1:].any() else None


def recovery_time(episodes: Episodes, optimum: float | None = None) -> int | None:
    """The episodes since the last edit (or birth) until the greedy route is a cheapest for good.

    It is 1 if that is so when the first of them ends, and None if it is not so in the end.
    Give the present `optimum` if the last edit may have come during the last episode.
    """
    return Settling().add(episodes).recovery(optimum)


def exploration_efficiency(episodes: Episodes) -> Floats:
    """After each episode of a whole run, the distinct states seen over the steps taken."""
    return np.asarray(episodes["seen"] / np.maximum(episodes["steps"].cumsum(), 1))
