"""How often our 95% intervals hold the long-run mean. --log-cli-level=INFO shows the figures."""

import functools
import logging

import numpy as np
import pytest
from scipy import stats

from engine import Batch, load
from engine.agents.agent import Told
from engine.experiments.league.families import LEAGUE_FAMILIES
from engine.experiments.league.play import League
from engine.experiments.league.scores import Score, score
from engine.experiments.statistics import RunningMeans, mean, proportion
from engine.experiments.summary import LearningCurves

pytestmark = pytest.mark.long

LEAST = 0.93  # 95%, less the noise of a few hundred trials


@functools.cache
def population(world, agent, seeds):
    return np.array([run.episodes for run in Batch(world, agent, episodes=100, seeds=seeds)])


def samples(rows, size, trials):
    return rows[np.random.default_rng(0).integers(len(rows), size=(trials, size))]


def coverage(name, bounds, truth):
    """Of the intervals that exist."""
    low, high = np.moveaxis(np.array(bounds), 1, 0)
    share = ((low <= truth) & (truth <= high)).sum() / (low < high).sum()
    logging.getLogger(__name__).info("%s: %.1f%%", name, 100 * share)
    return share


def band(rows):
    means = RunningMeans()
    for row in rows:
        means.add(row)
    return means.intervals()[1:]


CASES = [
    *(("maze:1-1500", agent, 1) for agent in ("ql", "sfw")),
    *(("maze", agent, 1500) for agent in ("q", "qlm", "sfw")),
    *(("li-walls", "ql", 1000), ("cliff", "q", 1500), ("graph", "entropy", 1500)),
]


@pytest.mark.parametrize("size", [20, 100])
@pytest.mark.parametrize("case", CASES, ids=str)
def test_the_bands_of_plots_and_of_the_window(case, size):
    costs = population(*case)["cost"]
    bounds = [band(rows) for rows in samples(costs, size, 100)]
    assert coverage(f"bands, {case}, {size} runs", bounds, costs.mean(axis=0)) >= LEAST
    assert np.nanmin(bounds) >= 0


def test_the_band_over_a_range_on_one_seed():
    truth = population("maze:1-40", "ql", 100)["cost"][:, :10].mean(axis=0)
    bounds = []
    for seed in range(1000, 1060):
        curves = LearningCurves()
        for run in Batch("maze:1-40", "ql", episodes=10, seed=seed):
            curves.add(run)
        (curve,) = curves.costs()
        bounds.append((curve.low, curve.high))
    assert coverage("bands over a range, on one seed", bounds, truth) >= LEAST


@pytest.mark.parametrize("size", [20, 100])
@pytest.mark.parametrize("case", CASES, ids=str)
def test_the_means_of_whole_runs_in_reports(case, size):
    totals = population(*case)["cost"].sum(axis=1)
    bounds = [mean(sample)[1:3] for sample in samples(totals, size, 500)]
    assert coverage(f"means, {case}, {size} runs", bounds, totals.mean()) >= LEAST


def test_the_band_of_blocks_of_trips_round_the_cost_drop():
    runs = Batch(load("graph-drop"), "entropy:rate=0.1,period=100", episodes=9000, seeds=200)
    blocks = np.array([run.episodes["cost"].reshape(-1, 100).mean(axis=1) for run in runs])
    bounds = [band(rows) for rows in samples(blocks, 20, 100)]
    assert coverage("bands of blocks", bounds, blocks.mean(axis=0)) >= LEAST


@pytest.mark.parametrize("family", ["still", "shortcut"])
def test_the_leagues_means_and_differences(family):
    agents = "scout", "sfw", "q", "random"
    worlds = [LEAGUE_FAMILIES[family].scenario(number) for number in range(1, 301)]
    scores = {agent: [score(agent, world) for world in worlds] for agent in agents}

    def estimates(chosen):
        rows = {(family, agent): [scores[agent][at] for at in chosen] for agent in agents}
        league = League((family,), len(chosen), rows, {}, dict.fromkeys(agents, Told.NOTHING), {})
        standings = sorted(league.standings(family), key=lambda row: row.agent)
        assert [row.agent for row in standings if row.leads] == ["scout"]
        return np.array(
            [
                [part[measure] for row in standings for part in (row.means, row.differences)]
                for measure in measures
            ]
        )

    measures = "waste_per_arrival", "waste", "arrival", "recovery"
    truth = estimates(range(len(worlds)))[..., 0]
    for size in 20, 50:
        found = np.array([estimates(chosen) for chosen in samples(np.arange(300), size, 100)])
        for index, measure in enumerate(measures):
            bounds = found[:, index, :, 1:3].swapaxes(1, 2)
            assert coverage(f"{family}, {measure}, {size} worlds", bounds, truth[index]) >= LEAST


def test_recovery_where_a_rare_run_never_recovers():
    scores = [Score(1, 1, 7500 if run == 0 else 100 + run, True, 1, 7500) for run in range(100)]
    bounds = []
    for chosen in samples(np.arange(100), 20, 100):
        rows = {("drop", "a"): [scores[at] for at in chosen]}
        (row,) = League(("drop",), 20, rows, {}, {"a": Told.NOTHING}, {}).standings("drop")
        bounds.append(row.means["recovery"][1:3])
    assert coverage("rare failures", bounds, np.mean([run.recovery for run in scores])) >= LEAST


@pytest.mark.parametrize("count", [5, 40, 975])
def test_proportions_at_every_share(count):
    trues = np.arange(count + 1)
    low, high = np.array([proportion(trues[:-1] < true)[1:3] for true in trues]).T
    shares = np.linspace(0.0005, 0.9995, 1000)[:, None]
    covered = stats.binom.pmf(trues, count, shares) * ((low <= shares) & (shares <= high))
    assert covered.sum(axis=1).min() >= 0.95


def test_an_interval_is_not_needlessly_wide():
    normal = np.random.default_rng(0).normal(size=(200, 100))
    widths = [estimate.high - estimate.low for estimate in map(mean, normal)]
    assert np.mean(widths) < 1.25 * 2 * 1.96 / 10
