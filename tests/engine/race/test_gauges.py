"""What is charted, scored and claimed where the world is not sure."""

import numpy as np
import pytest

import engine
from engine import Change, Scenario
from engine.experiments.luck import rerun
from engine.lessons.measures import MEASURES, Stretch
from engine.race.gauge import Gauge, gauge_for
from engine.race.race import Race


def raced(world, agents, clock, *changes):
    race = Race(Scenario(engine.load_world(world), tuple(agents), changes=changes))
    race.seek(clock)
    return race.lanes


@pytest.mark.parametrize(
    ("world", "edit", "gauge"),
    [
        ("maze:1", {}, Gauge.COST),
        ("windy", {"gusts": 0.5}, Gauge.COST),
        ("russell-norvig", {}, Gauge.REWARD),
        ("book-grid", {}, Gauge.REGRET),
        ("river-swim", {}, Gauge.REGRET),
        ("empty@4x4", {"slip": 0.2, "trap": ((2, 2),)}, Gauge.REGRET),
    ],
)
def test_the_oracle_scores_the_charted_optimum_in_the_mean(world, edit, gauge):
    world = engine.load_world(world).edited(Change(**edit))
    assert gauge_for(world) is gauge
    scores = gauge.of(engine.Run(world, "oracle").play(3000))
    assert abs(scores.mean() - gauge.optimum(world)) <= 4 * scores.std() / np.sqrt(3000)


def test_buckets_hold_rewards_below_zero_and_regrets():
    (lane,) = raced("russell-norvig", ["random"], 100_000)
    episodes = engine.Run(lane.run.world, "random").play(2048)
    for gauge in Gauge.COST, Gauge.REWARD, Gauge.REGRET:
        trace, pairs = lane.history.trace(gauge, last=2048), gauge.of(episodes).reshape(-1, 2)
        assert np.allclose(
            [trace.mean, trace.least, trace.most], [pairs.mean(1), pairs.min(1), pairs.max(1)]
        )
    assert lane.history.trace(Gauge.REWARD).optimum == pytest.approx(0.70530822)


def test_no_optimum_is_drawn_beside_the_sums_of_a_discounted_stretch():
    changes = Change(episode=11, discount=0.9), Change(episode=21, discount=1.0)
    (lane,) = raced("russell-norvig", ["oracle"], 500, *changes)
    optimum = lane.history.trace(Gauge.REWARD).optimum
    assert np.flatnonzero(np.isnan(optimum)).tolist() == [*range(10, 20)]


def test_the_stretches_of_an_endless_world_are_no_failures():
    oracle, walker = raced("river-swim", ["oracle", "random"], 1050)
    world = oracle.run.world
    assert not walker.history.trace().failed.any() and walker.history.completed == 10
    assert oracle.history.waste_per_arrival(world, 1050) == 0
    assert walker.history.waste_per_arrival(world, 1050) == pytest.approx(
        walker.history.regret / 10
    )
    *_, (_, (band,)) = rerun(Scenario(world, ("oracle",)), 3, 22, Gauge.REGRET)
    assert not band.failed.any() and band.mean.tolist() == [0, 0, 0]


def test_neither_dying_nor_a_free_loop_after_a_lucky_episode_wins():
    oracle, walker = raced("frozen-lake", ["oracle", "random"], 20_000)
    world = oracle.run.world
    best = oracle.history.waste_per_arrival(world, 20_000, oracle.run.walk.regret)
    assert best == 0 and walker.history.waste_per_arrival(world, 20_000) > 0.7
    (lucky,) = raced(
        "frozen-lake", ["oracle"], int(engine.Run(world, "oracle").play(1)["clock"][0])
    )
    assert lucky.history.waste < 0 == lucky.history.waste_per_arrival(world, lucky.run.clock)
    assert lucky.history.waste_per_arrival(world, 20_000) > 1


def test_a_policy_has_not_settled_until_it_is_evaluated_again():
    run = engine.Run(
        engine.load_world("russell-norvig"),
        "oracle",
        changes=[edit := Change(episode=131, slip=0.1)],
    )
    clocks = run.play(200)["clock"].tolist()
    settled = [
        raced("russell-norvig", ["oracle"], clocks[n], edit)[0].history.settled for n in (198, 199)
    ]
    assert settled == [False, True]


def test_a_lesson_can_speak_of_reward_value_and_regret():
    def measures(agent):
        stretch = Stretch(*(raced("russell-norvig", [agent], clock)[0] for clock in (900, 0)))
        names = "reward", "mean_reward", "value", "best_value", "regret", "regretted", "streak"
        return stretch, {name: MEASURES[name](stretch) for name in names}

    stretch, found = measures("oracle")
    assert found["value"] == found["best_value"] == pytest.approx(0.70530822)
    assert (found["regret"], found["streak"]) == (0, stretch.episodes)
    stretch, found = measures("random")
    episodes = engine.Run(stretch.now.run.world, "random").step(900)
    assert found["reward"] == episodes["return"][-1]
    assert found["mean_reward"] == pytest.approx(episodes["return"].mean())
    assert found["regretted"] == pytest.approx(episodes["regret"].sum())
