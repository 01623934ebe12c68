"""Changes timed by step and by episode, which fall in another order for each agent."""

from dataclasses import replace

import pytest
from msgspec import structs

import engine
from engine import Change, InputError, Scenario
from engine.race.race import Race

STRAIGHT = "class Mine:\n    def act(self, state, actions):\n        return 1\n"
WALL_AND_ERASER = Change(episode=3, wall=[(3, 1)]), Change(step=10, clear=[(3, 1)])


@pytest.mark.parametrize("adding", ["episode", "step"])
def test_a_change_brings_forward_the_node_and_the_edge_that_it_needs(adding):
    using = "step" if adding == "episode" else "episode"
    changes = (
        Change(**{adding: 5000}, nodes=[("x", 0, 0)], connect=[(1, "x", 9), ("x", 13, 1)]),
        Change(**{using: 3}, costs=[(1, "x", 1), ("x", 13, 1)]),
    )
    run = engine.Run(engine.paper_graph(), "entropy", changes=changes)
    assert run.play(20)["optimum"][[0, -1]].tolist() == [4, 2]


def test_a_change_that_nothing_makes_good_is_refused():
    changes = Change(step=9, nodes=[("x", 0, 0)]), Change(step=3, costs=[(1, "x", 1)])
    with pytest.raises(InputError, match="before step 3: there is no edge"):
        engine.Run(engine.paper_graph(), "entropy", changes=changes).play(20)


@pytest.mark.parametrize("recorded", [True, False])
@pytest.mark.parametrize("agent", ["oracle", "random", "mine.py"])
def test_a_saved_world_has_the_changes_in_the_order_that_they_came(agent, recorded, tmp_path):
    (tmp_path / "mine.py").write_text(STRAIGHT)
    spec = str(tmp_path / agent) if agent == "mine.py" else agent
    race = Race(Scenario(engine.Maze.empty(5, 1), (spec,), changes=WALL_AND_ERASER))
    race.seek(2000)
    saved = race.saved()
    saved = saved if recorded else replace(saved, reached=structs.replace(saved.reached, met=()))
    engine.save(saved, tmp_path / "saved.toml")
    (tmp_path / "mine.py").unlink()
    if agent == "mine.py" and not recorded:
        with pytest.raises(InputError, match="save it again"):
            engine.load_world(tmp_path / "saved.toml")
    else:
        optimum = float("inf") if agent == "random" else 4  # only a slow one meets the wall last
        assert engine.load_world(tmp_path / "saved.toml").optimum == optimum
        assert race.lanes[0].run.world.optimum == optimum
