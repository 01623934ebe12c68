"""The reward per step in the long run, against a linear program and a plain iteration."""

import math
import random

import numpy as np
import pytest
from scipy.optimize import linprog

from engine import Edit, InputError, Maze, Run, Table, load_world, solve
from tests.engine.planning.test_chance import plain_choice


def random_table(seed, scale=1.0):
    """With no ending. Few branches, mostly onward, make many of them multichain or periodic."""
    draw = random.Random(seed)
    states, rows = draw.randint(2, 9), []
    for state in range(states):
        for action in range(draw.randint(1, 3)):
            ahead = range(max(state - seed % 3, 0), states)
            successors = draw.sample(ahead, min(draw.choice([1, 1, 2]), len(ahead)))
            weights = [draw.randint(1, 4) for _ in successors]
            for successor, weight in zip(successors, weights, strict=True):
                reward = draw.choice([-2, -1, 1, draw.uniform(-5, 5)]) * scale
                rows.append((state, action, successor, weight / sum(weights), reward))
    return Table.from_transitions(rows, states=range(states))


def arrays(table, scale=1.0):
    """For each action: its state, where it leads, and its reward."""
    moves = {}
    for state, action, successor, chance, reward in table.transitions:
        row = moves.setdefault((int(state), action), np.zeros(table.states + 1))
        row[[int(successor), -1]] += chance, chance * reward / scale
    rows = np.array([*moves.values()])
    return np.eye(table.states)[[state for state, _ in moves]], rows[:, :-1], rows[:, -1]


def linear_program(here, there, reward):
    """The least g with g >= P g and g + h >= r + P h (Puterman, section 9.3)."""
    matrix = np.block([[there - here, 0 * here], [-here, there - here]])
    weights = np.repeat([1, 0], here.shape[1])
    found = linprog(weights, matrix, np.append(0 * reward, -reward), bounds=(None, None))
    return found.x[: here.shape[1]]


def gain_of(policy, here, there, reward):
    chain = (np.eye(here.shape[1]) + here.T @ (policy[:, None] * there)) / 2
    for _ in range(60):
        chain = chain @ chain
        chain /= chain.sum(axis=1, keepdims=True)
    return (chain @ here.T @ (policy * reward))[0]


@pytest.mark.parametrize("scale", [1e-8, 1, 1e8])
def test_the_gain_at_rate_0_is_a_linear_programs(scale):
    multichain = 0
    for seed in range(80):
        table = random_table(seed, scale)
        solution, gains = solve(table, average=True), linear_program(*arrays(table, scale))
        assert solution.converged, seed
        assert solution.gain / scale == pytest.approx(gains[0], abs=1e-7), seed
        assert gain_of(solution.policy, *arrays(table, scale)) == pytest.approx(gains[0], abs=1e-7)
        multichain += np.ptp(gains) > 1e-6
    assert multichain > 20


@pytest.mark.parametrize("rate", [0.1, 0.5, 0.8, 1])
def test_the_gain_at_a_rate_is_the_limit_of_the_discounted_values(rate):
    for seed in range(40):
        table = random_table(seed)
        solution = solve(table, rate, average=True)
        assert solution.converged, seed
        assert (solution.entropy >= rate * np.log(np.diff(table.first)) - 1e-9).all()
        assert gain_of(solution.policy, *arrays(table)) == pytest.approx(solution.gain, abs=1e-7)
        nearly = -1e-7 * solve(table, rate, discount=1 - 1e-7).expected_cost
        assert solution.gain == pytest.approx(nearly, abs=0.02), seed


def test_the_gain_at_a_rate_is_a_plain_iterations():
    here, there, reward = arrays(table := random_table(8))
    h = np.zeros(table.states)
    for _ in range(150):
        costs = [(there @ h - reward)[own > 0] for own in here.T]
        rise = np.array([plain_choice(q, 0.6 * math.log(len(q))) @ q for q in costs]) - h
        h += 0.7 * rise
    assert solve(table, 0.6, average=True).gain == pytest.approx(-rise[0], abs=1e-6)


def test_after_an_ending_the_next_episode_begins():
    world = load_world("russell-norvig")
    episodes = Run(world, "random", max_steps=10**6).play(20_000)
    simulated = episodes["return"].sum() / episodes["steps"].sum()
    assert solve(world, 1, average=True).gain == pytest.approx(simulated, abs=1e-3)
    corridor = Maze.empty(5, 1).edited(Edit(worth=[(5, 1, 10)]))
    assert solve(corridor, average=True).gain == pytest.approx((10 - 4) / 4)


@pytest.mark.parametrize(("name", "gain"), [("river-swim", 668.807339), ("six-arms", 6000)])
def test_the_reference_worlds(name, gain):
    gains = [solve(load_world(name), rate, average=True).gain for rate in (0, 0.2, 0.6, 1)]
    assert gains[0] == pytest.approx(gain, abs=1e-6) and gains == sorted(gains, reverse=True)


@pytest.mark.parametrize("second", [5, 5.001])
def test_rewards_so_far_apart_that_no_walk_goes_from_one_to_the_other(second):
    def gain(*rewards):
        world = Maze.empty(60, 3).edited(Edit(targets=[], rewards=rewards, slip=0.1))
        solution = solve(world, 0.1, average=True)
        assert solution.converged
        return solution.gain

    assert gain((2, 2, 5), (59, 2, second)) == pytest.approx(gain((2, 2, second)))


@pytest.mark.parametrize("given", [{"discount": 0.9}, {"dial": "origin"}, {"method": "from-zero"}])
def test_what_does_not_apply_is_refused(given):
    with pytest.raises(InputError, match=f"{next(iter(given))} does not apply to the average"):
        solve(load_world("teleports"), average=True, **given)
