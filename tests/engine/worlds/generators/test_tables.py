"""The numbered bandits and deep seas."""

import numpy as np
import pytest
from scipy import stats

from engine import InputError, load_world


def test_the_means_of_the_arms_are_standard_normal_and_so_is_the_noise():
    arms = load_world("bandit:3@1000").dynamics
    assert stats.kstest(arms.branch_cost, "norm").pvalue > 0.05
    assert (arms.noise == 1).all()


def test_a_number_always_means_the_same_bandit():
    assert load_world("bandit:15").optimum == pytest.approx(-1.53, abs=0.005)


def test_one_way_down_a_deep_sea_pays():
    sea = load_world("sea:4@7").dynamics
    ways = np.zeros(len(sea.ending))
    ways[sea.start] = 1
    for action, state in enumerate(sea.origin):
        ways[sea.aim[action]] += ways[state]
    assert ways[-2:].tolist() == [2**7 - 1, 1]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("bandit@1", "from 2"), ("sea@999999", "to 200 deep"), ("sea@3x3", "its depth")],
)
def test_a_bad_size_is_refused_by_name(name, cause):
    with pytest.raises(InputError, match=cause):
        load_world(name)
