"""Files as released versions saved them. Never edit or regenerate them: each must always open."""

import tomllib
from pathlib import Path

import pytest

import engine
from engine.agents.catalog import parse_spec
from engine.race.history import replays_alike

FOLDER = Path(__file__).parent
each_file = pytest.mark.parametrize("name", sorted(path.name for path in FOLDER.glob("*.toml")))


@each_file
def test_nothing_in_it_is_lost_by_opening_and_saving(name, tmp_path):
    engine.save(engine.load(FOLDER / name), tmp_path / name)
    old, new = (tomllib.loads((folder / name).read_text("utf-8")) for folder in (FOLDER, tmp_path))
    for change in new["changes"]:
        assert change.pop("live", False) == ("step" in change)
    for was, now in zip(old.pop("agents"), new.pop("agents"), strict=True):
        assert parse_spec(now).settings == parse_spec(was).settings  # with any new parameters
    assert new == old | {"format": 2}


@each_file
def test_it_gives_the_episodes_that_it_was_saved_with(name):
    scenario = engine.load(FOLDER / name)
    assert min(scenario.reached.episodes[:2]) > 20
    has_scout = any(agent.startswith("scout") for agent in scenario.agents)  # its rule is new
    assert replays_alike(scenario) != has_scout


@pytest.mark.parametrize(
    ("name", "first", "last"), [("format-1-maze.toml", 8, 7), ("format-1-graph.toml", 3.5, 1)]
)
def test_its_world_and_its_edits_mean_what_they_did(name, first, last):
    scenario = engine.load(FOLDER / name)
    run = scenario.run()
    run.step(scenario.reached.step)
    assert (scenario.world.optimum, run.world.optimum) == (first, last)


def test_a_wall_that_came_later_and_was_erased_is_gone():
    assert engine.load_world(FOLDER / "format-1-erased-wall.toml").optimum == 4


def test_an_edge_that_came_later_has_the_cost_that_it_was_given():
    graph = engine.load_world(FOLDER / "format-1-later-edge.toml")
    assert graph.listed_cost[graph.action_between(*graph.numbers([1, 15]))] == 3
