"""An agent's values and policy, set against the true ones."""

import math

import numpy as np
import pytest

import engine
from engine import Change, Scenario
from engine.experiments.series import measured
from engine.race.gauge import Gauge, running_mean
from engine.race.race import Race
from engine.simulation.errors import value_error
from engine.simulation.views import Views


def layer(run, name):
    return next(each for each in Views(run).overlays() if each.name == name).make().values


def test_the_errors_of_a_corridor_are_those_worked_out_by_hand():
    run = engine.Run(engine.load_world("empty@4x1"), "q")
    assert value_error(run.agent, run.world) == pytest.approx(math.sqrt((9 + 4 + 1) / 3))
    run.step()  # one move is now worth -1, and the start's best is still 0
    assert layer(run, "Value error")[0] == 3
    assert np.sort(layer(run, "Q values")[:4]).tolist() == [-1, 0, 0, 0]
    assert layer(run, "True Q values")[:4].tolist() == [4, 3, 4, 4]  # up, right, down, left
    run.play(30)
    assert value_error(run.agent, run.world) == 0
    assert layer(run, "Policy error")[:3].tolist() == [0, 0, 0]


@pytest.mark.parametrize("settings", ["reward=goal,gamma=0.9", "reward=cost,gamma=0.95", "gamma=1"])
def test_values_are_compared_in_the_worlds_units_whatever_the_learner_counts_in(settings):
    run = engine.Run(engine.load_world("graph"), f"q:epsilon=1,{settings}")
    run.play(3)
    assert value_error(run.agent, run.world) > 0
    run.play(400)
    assert value_error(run.agent, run.world) == 0


def test_value_iteration_ends_with_the_true_q():
    run = engine.Run(engine.load_world("russell-norvig"), "value-iteration")
    run.play(1)
    true = layer(run, "True Q values")
    assert true[4 * run.world.start] == pytest.approx(0.705, abs=5e-4)  # the book's, going up
    assert layer(run, "Q values")[true == true] == pytest.approx(true[true == true], abs=1e-5)


def test_an_agent_with_no_values_has_only_a_policy_error():
    run = engine.Run(engine.load_world("empty@4x1"), "sfw")
    run.play(8)
    assert "Value error" not in [each.name for each in Views(run).overlays()]
    assert layer(run, "Policy error")[:3].tolist() == [0, 0, 0]
    run.edit(start=(3, 1), targets=[(1, 1)])
    assert np.nanmax(layer(run, "Policy error")) == 2  # it would still go right


def test_charting_the_value_error_replays_the_race_and_changes_no_episode():
    changes = (Change(episode=50, slip=0.1),)
    scenario = Scenario(engine.load_world("russell-norvig"), ("q",), changes=changes)
    race = Race(scenario)
    race.seek(3000)
    checksum = race.lanes[0].history.checksum
    race.measure_error(True)
    race.seek(1000)
    race.seek(3000)
    history = race.lanes[0].history
    trace = history.trace(Gauge.VALUE_ERROR)
    assert history.checksum == checksum
    assert trace.episode[:102].tolist() == [*range(1, 101), 110, 120]
    straight = measured(scenario.run(0), Gauge.VALUE_ERROR, int(trace.episode[-1]))
    assert trace.mean.tolist() == straight.values.tolist()


def test_totals_and_arrivals_are_exact_among_any_number_of_episodes():
    scenario = Scenario(engine.load_world("russell-norvig"), ("random",))
    race = Race(scenario)
    race.seek(100_000)
    history = race.lanes[0].history
    log = scenario.run(0).play(history.episodes)
    assert history.width > 1
    for field in "cost", "return", "regret":
        for recent in False, True:
            trace = history.trace(Gauge.named(f"Total_{field}"), recent=recent)
            assert trace.mean == pytest.approx(log[field].cumsum()[trace.episode.astype(int) - 1])
    best = history.trace(Gauge.TOTAL_REWARD)
    assert best.optimum == pytest.approx(0.70530822 * best.episode)
    arrived = (log["outcome"][:2048] == engine.Outcome.TARGET).reshape(-1, 2).mean(1)
    assert history.trace(Gauge.ARRIVAL, last=2048).mean == pytest.approx(100 * arrived)


def test_a_running_mean_passes_over_what_is_unknown():
    means = running_mean(np.array([2, 4, np.nan, 9, 1]), 2)
    assert np.array_equal(means, [2, 3, np.nan, 6.5, 5], equal_nan=True)
