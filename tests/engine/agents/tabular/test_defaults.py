"""No learner's defaults fail because routes are long or dear, and it shows all that it learns."""

import numpy as np
import pytest

from engine import AGENTS, Graph, Maze, Outcome, Run, load
from engine.agents.tabular.learner import Learner

TUNED = [name for name in AGENTS if issubclass(AGENTS[name], Learner) and name not in ("ql", "qlm")]


@pytest.mark.parametrize("agent", TUNED)
def test_it_learns_the_cheaper_of_two_dear_routes(agent):
    edges = [("s", "a", 1), ("a", "b", 1), ("b", "c", 1), ("c", "t", 1000), ("s", "t", 5000)]
    ferry = Graph.from_edges(edges, start="s", targets=["t"])
    routes = [Run(ferry, agent, seed=seed).play(5000)["greedy_cost"][-1] for seed in range(5)]
    assert routes == [1003] * 5


# Monte Carlo learns nothing until a walk arrives by chance.
@pytest.mark.parametrize("agent", [name for name in TUNED if name != "monte-carlo"])
def test_it_learns_to_arrive_along_a_long_corridor(agent):
    outcomes = Run(Maze.empty(1000, 1), agent).play(100)["outcome"]
    assert (outcomes[50:] == Outcome.TARGET).all()


@pytest.mark.parametrize("agent", ["sarsa", "q", "prioritized-sweeping"])
@pytest.mark.parametrize(("optimism", "place"), [(1, (12, 3)), (0.95, (11, 3))])
def test_a_learned_value_is_shown_though_it_equals_the_first(agent, optimism, place):
    cliff = load("cliff").world
    settings = f"alpha=1,reward=goal,gamma=0.95,optimism={optimism},epsilon=0"
    run = Run(cliff, f"{agent}:{settings}")
    run.step(1)
    assert np.isnan(run.agent.values().values).all()
    run.play(300)
    state = cliff.state(place)
    assert run.agent.values().values[state] == optimism
    assert run.agent.policy().weights[run.agent.greedy(state)] == 1


def test_a_value_that_no_reward_has_reached_is_not_shown():
    run = Run(Maze.empty(30, 30), "ql")
    run.step(40)
    assert np.isnan(run.agent.values().values).all()
