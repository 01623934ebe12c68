"""Gymnasium's tables, and the bundled ones, give the values that a linear program gave for them."""

import sys
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest

from engine import InputError, UntrustedError, load, load_world, save


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("river-swim", 8027.107046),
        ("six-arms", 19159.663866),
        ("deep-sea", 0.99),
        ("gym:FrozenLake-v1", 14 / 17),
        ("gym:FrozenLake8x8-v1", 1),
        ("gym:CliffWalking-v1", -13),
        ("gym:Taxi-v4", 7.93),
    ],
)
def test_the_value_of_the_start_outlasts_a_save(name, value, tmp_path):
    save(load(name), tmp_path / "saved.toml")
    for world in load_world(name), load_world(tmp_path / "saved.toml"):
        assert -world.optimum == pytest.approx(value, abs=1e-6)


@pytest.mark.parametrize(
    ("name", "options"), [("Taxi-v4", {"is_rainy": True}), ("FrozenLake8x8-v1", {})]
)
def test_each_state_keeps_its_number_and_its_value(name, options):
    env = gymnasium.make(name, **options)
    table = env.unwrapped.P
    rows = [(s, a, *entry) for s in table for a in table[s] for entry in table[s][a]]
    state, action, chance, successor, reward, ends = map(np.array, zip(*rows, strict=True))
    values = np.zeros(len(table))
    for _ in range(300):
        q = np.zeros((len(table), len(table[0])))
        np.add.at(q, (state, action), chance * (reward + 0.9 * ~ends * values[successor]))
        values = q.max(axis=1)
    world = load_world(env, discount=0.9)
    assert -world.optimal.to_go[: len(table)] == pytest.approx(values, abs=1e-8)


def test_a_lake_is_a_grid_whose_moves_aim_where_they_say():
    lake = load_world("gym:FrozenLake-v1")
    assert (lake.columns, lake.states, lake.targets) == (4, 16, (15,))
    moves = range(*lake.first[9:11])
    aims = {lake.action_name(move): lake.heading[move] for move in moves}
    assert aims == {"left": 8, "down": 13, "right": 10, "up": 5}


def test_a_taxis_state_is_spelled_out_and_goes_by_its_number():
    taxi = load_world("gym:Taxi-v4")
    assert (len(taxi.starts), len(taxi.targets)) == (300, 4)
    taxi = load_world("gym:Taxi-v4", start=328)
    assert [taxi.name(state) for state in taxi.starts] == ["328: at 2,4, Y to R"]


def test_a_state_that_ends_only_some_episodes():
    table = {
        0: {0: [(0.5, 1, 1, True), (0.5, 1, 0, False)], 1: [(1, 2, -3, True)]},
        1: {0: [(1, 0, 10, True)]},
        2: {},
    }
    world = load_world(SimpleNamespace(P=table, initial_state_distrib=[0.75, 0.25, 0]))
    assert -world.optimum == pytest.approx(0.75 * 5.5 + 0.25 * 10)
    assert [world.name(state) for state in world.targets] == ["0 (end)", "1 (end)"]


def test_an_id_that_imports_a_module_needs_trust(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "own_lakes.py").write_text("")
    name, scenario = "gym:own_lakes:FrozenLake-v1", tmp_path / "lake.toml"
    scenario.write_text(f'[world]\nbase = "{name}"')
    for source in name, scenario:
        for opener in load, load_world:
            with pytest.raises(UntrustedError, match="own_lakes"):
                opener(source)
    assert "own_lakes" not in sys.modules
    assert load_world(scenario, trust=True).columns == 4
    assert sys.modules.pop("own_lakes")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("gym:", "cannot make"),
        ("gym:FrozenLak-v1", "FrozenLake"),
        ("gym:Blackjack-v1", "no table"),
        (gymnasium.make("Taxi-v4", fickle_passenger=True), "fickle"),
        (gymnasium.wrappers.ClipReward(gymnasium.make("Taxi-v4"), 0, 1), "ClipReward"),
        (SimpleNamespace(P={0: {0: [(1, 7, 0, False)]}}), "next state"),
        (SimpleNamespace(P={0: {0: [(1, 0, 1, False)]}}), "where it starts"),
        (SimpleNamespace(P={0: {0: [(0.5, 0, 1, False)]}}, isd=[1]), "add up to 0.5"),
    ],
)
def test_what_has_no_true_table_is_refused(source, cause):
    with pytest.raises(InputError, match=cause):
        load_world(source)
