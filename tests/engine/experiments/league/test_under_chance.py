"""The families that have chance or rewards."""

import csv
from dataclasses import replace

import numpy as np
import pytest

from engine import Run, load_world
from engine.agents.agent import Told
from engine.experiments.league import results as league_report
from engine.experiments.league.families import LEAGUE_FAMILIES
from engine.experiments.league.play import play_league, told_at_most
from engine.experiments.league.scores import score
from engine.worlds.generators.deep_sea import deep_sea

pytestmark = pytest.mark.long

UNSURE = "slippery", "ice", "delays", "deep-sea", "river-swim", "six-arms"


def cost_of_walking(policy, world):
    """By a dense linear solve, in which a fall leads back to the start."""
    action, successor, chance, cost, _ = world.dynamics.branches
    origin, taken = world.dynamics.origin[action], np.isin(action, policy)
    ahead = np.where(np.isnan(world.dynamics.worth[successor]), world.start, successor)
    moves = np.zeros((world.states, world.states))
    np.add.at(moves, (origin[taken], ahead[taken]), chance[taken])
    costs = np.bincount(origin[taken], (chance * cost)[taken], world.states)
    return np.linalg.solve(np.eye(world.states) - moves, costs)[world.start]


@pytest.mark.parametrize("number", [1, 2, 3, 1_000_001])
def test_the_ice_makes_the_old_policy_a_quarter_dearer_and_chance_is_no_news(number):
    scenario = LEAGUE_FAMILIES["ice"].scenario(number)
    before, after = scenario.world, scenario.world.edited(*scenario.changes)
    assert before.has_chance
    assert cost_of_walking(before.optimal.policy, before) == pytest.approx(before.optimum)
    assert cost_of_walking(before.optimal.policy, after) >= 1.25 * after.optimum


def test_each_road_has_its_own_uncertainty():
    dynamics = LEAGUE_FAMILIES["delays"].scenario(1).world.dynamics
    shares = dynamics.noise / dynamics.branch_cost
    assert 0.09 < shares.min() < 0.15 and 0.35 < shares.max() < 0.41


def test_the_seas_grow_and_differ_and_the_shallowest_is_the_bundled_one_but_for_its_labels():
    worlds = [LEAGUE_FAMILIES["deep-sea"].scenario(number).world for number in range(1, 7)]
    assert [len(world.route.actions) for world in worlds] == [10, 15, 20, 25, 30, 10]
    assert [world.optimum for world in worlds] == pytest.approx([-0.99] * 6)
    assert worlds[0].transitions != worlds[5].transitions

    def unlabelled(world):
        return sorted((row[0], row[2], round(row[4], 9)) for row in world.transitions)

    assert unlabelled(deep_sea(7, 10)) == unlabelled(load_world("deep-sea"))


@pytest.mark.parametrize("family", ["river-swim", "six-arms"])
def test_the_classic_problems_run_for_5000_steps(family):
    scenario = replace(LEAGUE_FAMILIES[family].scenario(1), agents=("q",))
    episodes = scenario.run().play(scenario.episodes)
    assert episodes["clock"][-1] == 5000
    assert score("q", scenario).reward == episodes["return"].sum()


def test_the_oracle_is_first_by_each_familys_own_score_and_the_tables_say_who_is_told(tmp_path):
    league = play_league(["q", "entropy", "oracle"], families=UNSURE, worlds=2)
    for family in UNSURE:
        rows = league_report.table(league, family)
        assert rows[0][:2] == ["oracle", "truth"]
        assert all(len(row) == len(league_report.header(family)) for row in rows)
        told = dict(row[:2] for row in rows)
        is_table = family in UNSURE[3:]
        assert told["entropy"] == ("nothing" if is_table else "headings, first costs")
    league_report.report(league).write(tmp_path)
    for row in csv.DictReader((tmp_path / "league.csv").read_text("utf-8").splitlines()):
        assert (float(row["regret"]) == 0) == (row["agent"] == "oracle")
        assert float(row[row["ranked_by"]]) >= 0


@pytest.mark.parametrize("agent", ["scout", "scout:headings=no", "freespace", "r-max", "q"])
def test_the_tables_say_just_what_an_agent_is_told_of_the_largest_reward(agent):
    mind = Run(load_world("six-arms"), agent).agent
    assert (Told.LARGEST_REWARD in told_at_most(agent)) == (mind.largest_reward == 6000)
