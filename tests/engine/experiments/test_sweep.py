import numpy as np
import pytest

import engine
from engine import Change, InputError, Scenario
from engine.experiments.sweep import sweep
from engine.race.gauge import Gauge
from engine.simulation.variation import Axis


def swept(scenario, *axes, **how):
    *_, (share, found) = sweep(scenario, [*map(Axis.parse, axes)], **how)
    assert share == 1
    return found


def test_each_score_is_that_of_a_plain_run_at_those_settings():
    world = engine.load_world("russell-norvig")
    scenario = Scenario(
        world, ("q", "oracle"), seed=7, changes=(Change(episode=3, set={"epsilon": 1}),)
    )
    found = swept(
        scenario, "epsilon=0.1,0.5", "Slip=0:0.4:3", gauge=Gauge.TOTAL_REGRET, episodes=9, seeds=2
    )
    assert len(found.points) == 6 and not found.scores[1].any()
    for point, scores in zip(found.points, found.scores[0], strict=True):
        slippery = world.edited(Change(slip=point["world.slip"]))
        runs = (engine.Run(slippery, f"q:epsilon={point['epsilon']}", seed=seed) for seed in (7, 8))
        assert scores == pytest.approx([run.play(9)["regret"].sum() for run in runs])


def test_the_planners_swept_cost_brackets_the_solvers():
    scenario = Scenario(engine.load_world("graph"), ("planner",))
    found = swept(scenario, "rate=0:1:5")
    true = [engine.solve(scenario.world, rate).expected_cost for rate in found.axes[0].values]
    _, low, high = found.intervals[:, 0]
    assert (low <= true).all() and (true <= high).all() and (high < 1.1 * np.array(true)).all()


def test_a_swept_epsilon_counts_for_an_agent_that_chose_otherwise():
    scenario = Scenario(engine.load_world("empty@3x3"), ("sarsa:selection=ucb",))
    calm, wild = swept(scenario, "epsilon=0,1", episodes=30, seeds=1).scores[0, :, 0]
    assert wild > 2 * calm


def test_a_world_that_earns_for_ever_has_no_score():
    scenario = Scenario(engine.load_world("russell-norvig"), ("oracle",))
    scores = swept(scenario, "step_reward=-1,1", episodes=2, seeds=1).scores[0, :, 0]
    assert np.isnan(scores).tolist() == [False, True]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (" Alpha = 0.5, 0.1 ,", (0.1, 0.5)),
        ("epsilon=0:0.3:4", (0, 0.1, 0.2, 0.3)),
        ("step_reward=−0.2:0.1:4", (-0.2, -0.1, 0, 0.1)),
        ("selection", ("epsilon-greedy", "softmax", "ucb")),
    ],
)
def test_an_axis_is_read_as_typed_and_written_back(text, values):
    scenario = Scenario(engine.load_world("empty@3x3"), ("q",))
    axis = Axis.parse(text).checked(scenario)
    assert axis.values == values and Axis.parse(str(axis)).checked(scenario) == axis


def test_every_parameter_has_usual_values():
    world = engine.load_world("empty@3x3")
    for name, kind in engine.AGENTS.items():
        for parameter in kind.parameters():
            assert len(Axis(parameter).checked(Scenario(world, (name,))).values) > 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("alfa=1", "alpha"),
        ("alpha=2", "must be a number from"),
        ("alpha=0:1", "FIRST:LAST:COUNT"),
        ("alpha=0:1:1e9", "2 to 201"),
        ("alpha=", "NAME=A,B,C"),
        ("slip=nan", "slip must be"),
    ],
)
def test_a_bad_axis_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        swept(Scenario(engine.load_world("empty@3x3"), ("q",)), text)
