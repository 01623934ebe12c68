"""What a user's agent can learn of a world's objective."""

import numpy as np
from pytest import approx

from engine import Change, Run, load_world
from engine.bundled import ASSETS
from engine.formats.mazes.text import read_maze_text


def test_learn_is_given_the_facts_that_it_requires_by_name(tmp_path, capsys):
    (file := tmp_path / "mine.py").write_text(
        "class Mine:\n"
        "    def act(self, state, actions): return 1\n"
        "    def learn(self, *step, discount, loses_trip='mine'):\n"
        "        print(step[2], discount, loses_trip)\n"
    )
    run = Run(read_maze_text("SHG"), file)
    run.step()
    run.edit(discount=0.5, trap_worth=-10)
    run.step()
    assert capsys.readouterr().err.splitlines() == ["1.0 1.0 mine", "6.0 0.5 mine"]


def test_the_example_learns_discounts_worths_and_lost_trips():
    lake = read_maze_text("S...\n.H.H\n...H\nH..G").edited(Change(slip=0.2))
    for world, episodes in (
        (load_world("russell-norvig"), 500),
        (load_world("teleports"), 50),
        (lake, 1000),
    ):
        runs = [
            Run(world, f"{ASSETS / 'agents/my_agent.py'}:epsilon=0.3", seed=s) for s in range(3)
        ]
        costs = [run.play(episodes)["greedy_cost"][-1] for run in runs]
        assert np.median(costs) == approx(world.optimum, rel=0.1)
