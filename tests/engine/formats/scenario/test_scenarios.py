import itertools
import random
import re
import tomllib
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest

from engine import (
    Change,
    Edit,
    Graph,
    InputError,
    Scenario,
    UntrustedError,
    load,
    load_world,
    paper_graph,
    paper_maze,
    save,
)
from engine.formats.loading import bundled_scenarios
from engine.formats.scenario.file import write_scenario
from engine.simulation.scenario import Reached

EXAMPLE = '''format = 1
title = "A wall, then a moved target"
seed = 0
episodes = 60
agents = ["sfw", "ql:alpha=0.1"]

[world]
maze = """
S..#.
.#.H.
....G
"""

[[changes]]
episode = 18
wall = [[3, 1]]

[[changes]]
episode = 30
targets = [[1, 3]]
'''
AWKWARD = [
    'a "b"',
    "c\\d",
    "",
    " ",
    "é€😀",
    "line\nbreak",
    "\0\x7f",
    "=1+1",
    "'''",
    "1",
    "1.0",
    "#",
]
MAZE_CHANGES = (
    Change(step=5, wall=[(2, 2)], clear=[(3, 3)], trap=[(4, 2)], mud=[(1, 2, 7)]),
    Change(episode=2, cut=[((1, 1), (2, 1))], join=[((5, 5), (5, 6))], start=(1, 3)),
    Change(episode=3, agent=2, set={"alpha": 0.5, "selection": "softmax"}),
    Change(step=900, targets=[]),
    Change(step=950, targets=[(6, 6), (2, 7)], move="up", agent=3),
)
GRAPH_CHANGES = (
    Change(step=3, nodes=[("x", 0.5, -1e9)], connect=[("1", "x", 1e-8)], costs=[(1, 2, 1e8)]),
    Change(step=30, cut=[("x", "1")], remove=["9"], wall=["4"], connect=[("3", "7", 0.1)]),
    Change(episode=9, set={"rate": 0.7}, at=["3", "4"]),
)
SCENARIOS = {
    "maze": Scenario(
        paper_maze(4, 9, 8), ("sfw", "ql", "human"), 7, 20, 500, MAZE_CHANGES, 'A "b"\n', "m"
    ),
    "odd maze": Scenario(
        replace(paper_maze(1, 8, 8), moves=8, trap_cost=2.5, trap_restarts=True).edited(
            Edit(wall=[(1, 1)], mud=[(5, 5, 3)], cut=[((2, 2), (2, 3)), ((2, 2), (3, 2))])
        ),
        reached=Reached(5, (0,), ("abc",)),
    ),
    "graph": Scenario(paper_graph(), ("ql", "planner"), changes=GRAPH_CHANGES),
    "edited graph": Scenario(
        paper_graph().edited(Edit(cut=[(3, 7)], remove=[8], trap=[5], connect=[(2, 11, 3)])),
        ("ql",),
        changes=(Change(step=20, connect=[(3, 7, 1), (8, 3, 1)]),),
    ),
    "awkward names": Scenario(
        replace(
            Graph.from_edges(
                [(a, b, 1 / 3) for a, b in itertools.pairwise(AWKWARD)],
                start=AWKWARD[0],
                targets=AWKWARD[-1:],
                directed=True,
                nodes=["alone"],
            ),
            aliases={"other": 2},
            zones=np.arange(len(AWKWARD) + 1) == 1,
        )
    ),
}


@pytest.fixture
def written(tmp_path):
    def write(text, name="scenario.toml"):
        (path := tmp_path / name).write_bytes(text.encode())
        return path

    return write


@pytest.mark.parametrize(
    "text", [EXAMPLE, "\ufeff" + EXAMPLE.replace("\n", "\r\n"), EXAMPLE.replace("\n", "\r")]
)
@pytest.mark.parametrize("name", ["a.toml", "a.txt"])
def test_the_example(written, text, name):
    scenario = load(written(text, name))
    assert (scenario.title, scenario.agents) == (
        "A wall, then a moved target",
        ("sfw", "ql:alpha=0.1"),
    )
    episodes = scenario.run().play(scenario.episodes)
    assert episodes["optimum"].tolist() == [6] * 29 + [2] * 31
    assert episodes["edits"].tolist() == [0] * 17 + [1] * 12 + [2] * 31
    assert episodes["cost"][[28, 59]].tolist() == [6, 2]


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_saved_scenario_comes_back_the_same(name, tmp_path):
    scenario = SCENARIOS[name]
    save(scenario, tmp_path / "saved.toml")
    again = load(tmp_path / "saved.toml")
    for field in fields(scenario.world):
        if field.name != "later_edges":
            np.testing.assert_equal(*(getattr(s.world, field.name) for s in (scenario, again)))
    for field in "seed", "episodes", "changes", "name", "reached":
        assert getattr(again, field) == getattr(scenario, field)
    assert again.title == (scenario.title or "saved")
    assert again.run().step(1500).tobytes() == scenario.run().step(1500).tobytes()


def test_a_saved_file_holds_every_parameter():
    assert (
        "alpha=0.01,horizon=10,gamma=auto"
        in tomllib.loads(write_scenario(SCENARIOS["maze"]))["agents"][1]
    )


@pytest.mark.parametrize("name", bundled_scenarios())
def test_bundled_scenarios_open(name):
    assert load(name).world.optimum < np.inf


def test_a_base_lends_its_world_agents_and_changes(written):
    written(
        'agents = ["ql"]\nworld.base = "graph"\n[[changes]]\nepisode = 2\nnodes = [["x", 0, 0]]',
        "base.toml",
    )
    child = '[world]\nbase = "base.toml"\n[[changes]]\nstep = 9000\nconnect = [[1, "x", 1]]'
    scenario = load(written(child), targets=["12"])
    assert (scenario.agents, len(scenario.changes), scenario.world.optimum) == (("ql",), 2, 3)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (EXAMPLE, " \n", "the file is empty"),
        ("format = 1", "format = 9\nnovelty = 3", "format 9.*update Wanderlab"),
        ("episodes =", "Episodes =", "unknown key 'Episodes'; did you mean 'episodes'"),
        ("maze =", "mase =", r"\[world\]: unknown key 'mase'; did you mean"),
        ("wall =", "walls =", "change 1: unknown key 'walls'; did you mean 'wall'"),
        ("[[3, 1]]", "[[9, 1]]", "change 1: cell 9,1 is outside"),
        ("[[3, 1]]", "[3, 1]", "change 1: .*is not a cell"),
        ("episode = 30", "", "change 2: give either episode or step"),
        ("episode = 30", "episode = 30\nagent = 3", "there is no agent 3"),
        ("episode = 30", "episode = 30\nset = { alpha = 2 }", "alpha must be"),
        ("seed = 0", "seed = 0.5", "seed: expected a whole number"),
        ("seed = 0", "seed = ", "not valid TOML.*line 3"),
        ('"sfw"', '"swf"', "unknown agent 'swf'"),
        (".#.H.", ".#.H", "line 2"),
        ("[world]", '[world]\nbase = "graph"', "exactly one of"),
        (EXAMPLE, 'world.base = "scenario.toml"', "circle"),
        (EXAMPLE, 'world.base = "a\\u0000"', "not a path"),
        (EXAMPLE, 'world.base = "./"', "ordinary file"),
        (EXAMPLE, "a = " + "[" * 5000, "not valid TOML"),
    ],
    ids=lambda value: value[:24],
)
def test_a_mistake_names_the_file_the_place_and_the_cause(written, old, new, message):
    with pytest.raises(InputError, match=f"scenario.toml: .*{message}"):
        load(written(EXAMPLE.replace(old, new)))


def test_a_failed_save_leaves_the_old_file_whole(written, monkeypatch):
    path = written(EXAMPLE)

    def fill_the_disk(draft, text, **_):
        draft.write_bytes(text[:20].encode())
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_text", fill_the_disk)
    with pytest.raises(InputError, match="No space left"):
        save(SCENARIOS["maze"], path)
    assert [file.read_text() for file in path.parent.iterdir()] == [EXAMPLE]


def test_a_python_file_runs_only_with_trust(written, tmp_path):
    ran = tmp_path / "ran"
    agent = written(f"open({str(ran)!r}, 'w').close()", "mine.py")
    written('agents = ["ql", "mine.py:x=1"]\nworld.base = "maze:2"', "base.toml")
    for path in tmp_path / "base.toml", written('agents = ["ql"]\nworld.base = "base.toml"'):
        with pytest.raises(UntrustedError, match="--trust") as refusal:
            load(path)
        assert refusal.value.files == [agent]
        assert load_world(path).optimum == paper_maze(2).optimum
    assert not ran.exists()
    with pytest.raises(InputError):  # it holds no agent
        load(path, trust=True)
    assert ran.exists()


def test_a_mutated_file_runs_or_is_refused(written):
    draw, opened = random.Random(0), 0
    texts = [write_scenario(scenario) for scenario in SCENARIOS.values()]
    numbers = f"0 -1 1 2 13 0.5 1e100 1e308 nan inf {2**62} {10**30}".split()
    others = [
        '""',
        '"x"',
        '"S"',
        "[]",
        "[[]]",
        "{}",
        "true",
        "2020-01-01",
        "[1,2]",
        "[[1,1],[1,2]]",
        "#",
    ]
    kinds = [(r"\b[\d.]+", numbers), (r'"[^"\n]*"|[\w.+-]+|\[[^][\n]*\]', others), (".+", [""])]
    for _ in range(900):
        text, (pattern, values) = draw.choice(texts), draw.choice(kinds)
        word, other = draw.choices(list(re.finditer(pattern, text)), k=2)
        new = draw.choice([draw.choice(values), other[0]])
        try:
            scenario = load(written(text[: word.start()] + new + text[word.end() :]))
            scenario.run().step(200)
            write_scenario(scenario)
            opened += 1
        except InputError as error:
            assert str(error)
    assert 200 < opened < 700
