"""Sutton and Barto's findings, on the bundled scenarios. docs/agents.md has the full figures."""

import numpy as np

from engine import load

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
