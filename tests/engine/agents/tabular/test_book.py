"""Sutton and Barto's findings, on the bundled scenarios. docs/agents.md has the full figures."""

import numpy as np
import pytest

from engine import Run, load, load_world

pytestmark = pytest.mark.long

SEEDS = range(20)


def test_on_the_cliff_q_learning_learns_the_edge_and_sarsa_pays_less():
    cliff = load("cliff")
    q, sarsa = (np.stack([cliff.run(lane, seed).play(500) for seed in SEEDS]) for lane in (0, 1))
    assert (q["greedy_cost"][:, -1] == 13).all()
    assert np.nanmin(sarsa["greedy_cost"][:, -1]) > 13
    assert sarsa["cost"][:, 100:].mean() < 0.75 * q["cost"][:, 100:].mean()


def after_the_change(name, lane, change, end):
    for seed in SEEDS:
        run = load(name).run(lane, seed)
        run.step(change)
        yield run.step(end - change)


def test_in_the_blocking_maze_dyna_q_plus_recovers_sooner():
    plain, plus = (list(after_the_change("blocking-maze", lane, 1000, 3000)) for lane in (0, 1))
    assert sum(map(len, plus)) > sum(map(len, plain))
    assert all(episodes["optimum"][-1] == 16 for episodes in plus)


def test_only_dyna_q_plus_takes_the_shortcut():
    plain, plus = (after_the_change("shortcut-maze", lane, 3000, 6000) for lane in (0, 1))
    assert not any(episodes["cost"].min() < 16 for episodes in plain)
    assert all(episodes["cost"].min() == 10 for episodes in plus)


def test_q_learning_falls_for_the_maximisation_bias_and_double_q_learning_does_not():
    scenario = load("maximisation-bias")
    single, double = (
        np.mean([scenario.run(lane, seed).play(300)["steps"] == 2 for seed in range(300)], axis=0)
        for lane in (0, 1)
    )
    assert single[21] == pytest.approx(0.94, abs=0.04)
    assert single[-20:].mean() == pytest.approx(0.12, abs=0.03)
    assert double.max() < 0.57 and double[-20:].mean() == pytest.approx(0.07, abs=0.015)


def test_on_the_ten_armed_testbed_more_exploring_finds_the_best_arm_more_often():
    bandits = [load_world(f"bandit:{number}") for number in range(1, 601)]
    shares = [
        np.mean([Run(bandit, agent).play(1000)["regret"][900:] == 0 for bandit in bandits])
        for agent in load("ten-armed-testbed").agents
    ]
    assert shares == pytest.approx([0.79, 0.59, 0.35], abs=0.04)
