import pickle
import random
from dataclasses import replace

import pytest

from engine import Batch, InputError, Run, Scenario, load, load_world, paper_maze, save
from engine.compiled import Rng
from engine.worlds.edit import Edit
from engine.worlds.generators.families import FAMILIES

WALKER = """import random
class Walker:
    def __init__(self):
        self.first = random.random()
    def act(self, state, actions):
        return random.choice(actions)
"""


def steps(world, agent="ql", seed=0):
    return Run(world, agent, seed=seed, max_steps=3000).play(8)["steps"].tolist()


@pytest.mark.parametrize("family", FAMILIES)
def test_a_numbered_world_keeps_its_own_stream(family, tmp_path):
    assert load_world(family).stream == 0
    world = load_world(f"{family}:7")
    save(Scenario(world), tmp_path / "saved.toml")
    edited = world.edited(Edit(wall=[world.place(2)]) if "wall" in world.edits else Edit(noise=1))
    kept = world, edited, edited.tidied(), pickle.loads(pickle.dumps(world))
    assert [each.stream for each in kept] == [6] * 4
    assert steps(load_world(tmp_path / "saved.toml")) == steps(world)


def test_streams_differ_for_every_kind_of_agent_and_stream_0_is_the_seed_itself(tmp_path):
    (file := tmp_path / "walker.py").write_text(WALKER)
    maze = paper_maze()
    for agent in "ql", file:
        runs = [steps(replace(maze, stream=n), agent, seed) for n in range(3) for seed in range(3)]
        assert len(set(map(tuple, runs))) == 9
    assert Run(maze, "random", seed=5).agent.rng.state == Rng(5).state
    assert Run(maze, file, seed=5).agent._guest.instance.first == _after_numpys_seed(5)


def _after_numpys_seed(seed):
    dice = random.Random(seed)
    dice.getrandbits(32)
    return dice.random()


def test_a_world_of_a_range_runs_as_it_does_alone():
    ranged = {run.world: run for run in Batch("maze:24-26", "ql", episodes=8, max_steps=3000)}
    assert ranged["maze:25"].seed == 0
    assert ranged["maze:25"].episodes["steps"].tolist() == steps(paper_maze(25))
    assert steps(load_world("maze:25")) == steps(paper_maze(25))


def test_a_file_has_stream_0_unless_it_gives_one(tmp_path):
    file = tmp_path / "a.toml"
    for line, stream in ("", 0), ("stream = 3", 3):
        file.write_text(f'[world]\nbase = "maze:25"\n{line}')
        assert load_world(file).stream == stream
        save(load(file), file)
        assert ("stream" in file.read_text()) == bool(stream)


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("method", ["__init__(self)", "end(self, outcome)"])
def test_a_batch_names_the_line_at_which_an_agent_fails(tmp_path, jobs, method):
    (file := tmp_path / "mine.py").write_text(f"{WALKER}    def {method}:\n        1 / 0\n")
    with pytest.raises(InputError, match=r"maze:2, seed 0: mine\.py, line 8: ZeroDivisionError"):
        list(Batch("maze:2-3", [str(file)], episodes=1, jobs=jobs))
