"""The textbooks' worlds give the values that a linear program gave for them."""

from itertools import pairwise

import numpy as np
import pytest

from engine import Edit, load_world
from engine.formats.mazes.text import read_maze_text


@pytest.mark.parametrize(
    ("name", "edit", "value"),
    [
        ("russell-norvig", {}, 0.70530822),
        ("book-grid", {}, 0.49068396),
        ("bridge-grid", {}, -17.28),
        ("discount-grid", {}, 2.92891023),
        ("teleports", {}, 24.41942810),
        ("windy", {}, -15),
        ("windy", {"gusts": 2 / 3}, -20.62825789),
        ("frozen-lake", {}, 14 / 17),
        ("frozen-lake", {"discount": 0.99}, 0.54202593),
    ],
)
def test_the_value_of_the_start(name, edit, value):
    assert -load_world(name).edited(Edit(**edit)).optimum == pytest.approx(value, abs=1e-7)


def test_a_kings_moves_in_the_wind():
    assert load_world("windy", moves=8).optimum == pytest.approx(7)


def test_a_trap_with_no_worth_loses_the_trip():
    lake = read_maze_text("S...\n.H.H\n...H\nH..G")
    optima = [lake.edited(Edit(slip=slip)).optimum for slip in (0, 1e-9, 0.2)]
    assert optima == pytest.approx([6, 6, 8.659946], abs=1e-6)


def test_the_policy_of_the_4x3_world_turns_at_eight_step_rewards():
    world = load_world("russell-norvig")
    turns = [-1.649707, -1.564259, -0.731138, -0.452624, -0.084989, -0.044833, -0.027357, -0.022145]

    def arrows(step_reward):
        is_best = world.edited(Edit(step_reward=step_reward)).optimal.regret == 0
        return tuple(is_best[world.surface.repeat(4) == 0])

    edges = [-3, *turns, -1e-4]
    stretches = [{*map(arrows, np.linspace(a + 2e-6, b - 2e-6, 12))} for a, b in pairwise(edges)]
    assert [len(stretch) for stretch in stretches] == [1] * 9
    assert len(set().union(*stretches)) == 9


@pytest.mark.parametrize(("slip", "way"), [(0.016954, "right"), (0.016956, "left")])
def test_the_bridge_is_crossed_only_on_a_sure_foot(slip, way):
    world = load_world("bridge-grid", slip=slip)
    assert world.action_name(world.optimal.policy[world.start]) == way


def test_a_lost_trip_is_worth_what_the_start_is_even_if_that_is_an_ending():
    edit = Edit(slip=0, start=(4, 2), targets=((4, 2),), trap=((1, 3),))
    world = load_world("russell-norvig").edited(edit)
    assert world.optimal.values[world.state((1, 2))] == pytest.approx(-0.04 - 1)
