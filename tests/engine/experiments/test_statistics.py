import math

import numpy as np
import pytest
from scipy import stats

from engine import Scenario, load
from engine.experiments.luck import rerun
from engine.experiments.statistics import RunningMeans, mean, paired_difference, proportion


@pytest.mark.parametrize("count", [20, 30, 1000])
def test_intervals_agree_with_scipy(count):
    def with_one_more(values):
        low, high = (np.append(values, extreme) for extreme in (values.min(), values.max()))
        return [stats.ttest_1samp(x, 0).confidence_interval()[n] for n, x in enumerate((low, high))]

    first, second = np.random.default_rng(count).exponential(size=(2, count))
    assert mean(first)[1:3] == pytest.approx(with_one_more(first))
    assert paired_difference(first, second)[1:3] == pytest.approx(with_one_more(first - second))
    for flags in first > 1, first > 0, first < 0:
        exact = stats.binomtest(int(flags.sum()), count).proportion_ci()
        assert proportion(flags)[1:3] == pytest.approx(exact)


def test_a_missing_sample_leaves_no_mean_and_too_few_or_equal_ones_no_interval():
    cases = [], [1, None, 3], [1, math.nan], [1, math.inf], [2], [0.1] * 50, range(19)
    shown = [f"{mean(values):.1f}" for values in cases]
    assert shown == ["none", "none", "none", "inf", "2.0", "0.1", "9.0"]
    assert all(math.isnan(mean(values).low) for values in cases)
    assert mean([0] * 19 + [1000]).low == 0


def test_runs_that_share_their_luck_are_one_sample():
    rows = np.random.default_rng(0).exponential(size=(20, 1))
    groups = [RunningMeans() for _ in rows]
    for group, row in zip(groups * 3, [*rows] * 3, strict=True):
        group.add(row)
    assert np.ravel(RunningMeans.of_groups(groups).intervals()) == pytest.approx(mean(rows)[:3])
    groups[0].add([100, 7])
    assert RunningMeans.of_groups(groups).means == pytest.approx([(3 * rows.sum() + 100) / 61, 7])


def test_running_means_take_ragged_rows_far_from_zero():
    random, means = np.random.default_rng(0), RunningMeans()
    rows = [1e9 + random.normal(size=length) for length in (3, 9, 5, 9, 1) * 6]
    for row in rows:
        means.add(row)
    for place, (middle, low, high) in enumerate(zip(*means.intervals(), strict=True)):
        alone = mean([row[place] for row in rows if place < len(row)])
        assert middle == pytest.approx(alone.mean, abs=1e-4, rel=0)
        assert np.isnan(low) == (place >= 3)
        assert place >= 3 or alone.low - 0.3 < low < alone.low + 1e-4 < alone.high - 1e-4 < high


def test_a_rerun_gives_the_band_so_far_after_each_seed_and_none_for_a_person():
    walls = load("li-walls")
    scenario = Scenario(walls.world, ("human", "ql"), seed=5, changes=walls.changes)
    stages = list(rerun(scenario, episodes=30, seeds=22))
    costs = np.array([scenario.run(1, seed).play(30)["cost"] for seed in range(5, 27)])
    assert stages[:19] == [(done, []) for done in range(1, 20)]
    for done, (person, band) in stages[19:]:
        assert person is None
        assert band.mean == pytest.approx(costs[:done].mean(axis=0))
    assert (band.low < band.mean).all() and (band.mean < band.high).all()
