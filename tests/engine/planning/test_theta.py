import math

import numpy as np
import pytest
from scipy.stats import entropy

from engine.planning.theta import softmax_at_entropy


def spread_of(costs, asked, guess=math.nan):
    chances = np.empty(len(costs))
    return softmax_at_entropy(np.array(costs, float), asked, guess, chances), chances


def test_two_actions_worked_by_hand():
    theta, chances = spread_of([1, 3], entropy([0.8, 0.2]))
    assert chances == pytest.approx([0.8, 0.2])
    assert theta == pytest.approx(math.log(4) / 2)


def test_ties_share_alike_and_hold_the_entropy_up():
    theta, chances = spread_of([2, 5, 2, math.inf], 0.1)
    assert (theta, list(chances)) == (math.inf, [0.5, 0, 0.5, 0])


def test_the_greatest_entropy_is_blind():
    theta, chances = spread_of([1, 100, math.inf], math.log(2))
    assert (theta, list(chances)) == (0, [0.5, 0.5, 0])


def test_entropy_is_met_at_any_scale_and_from_any_guess():
    dice = np.random.default_rng(0)
    for _ in range(1000):
        count, scale = dice.integers(2, 40), 10.0 ** dice.integers(-8, 9)
        costs = scale * (1 + np.append(0, 10 ** dice.uniform(-10, 6, count - 1)))
        asked = dice.choice([1e-6, dice.random(), 1 - 1e-6]) * math.log(count)
        theta, chances = spread_of(costs, asked, 10 ** dice.uniform(-20, 20))
        weights = np.exp(-theta * (costs - costs.min()))
        assert entropy(chances) == pytest.approx(asked, abs=1e-10)
        assert chances == pytest.approx(weights / weights.sum(), abs=1e-9)
        assert chances.sum() == pytest.approx(1, abs=1e-13)
