"""A slip in Python gets the result that was meant, or an InputError that says what to write."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import engine
from engine import Batch, Edit, Graph, InputError, Run, Scenario, paper_graph

MISTAKES = {
    "write load_world": lambda: Run("maze:1"),
    "needs a World, not a Scenario": lambda: engine.solve(engine.load("graph")),
    r"write \['13'\]": lambda: paper_graph().edited(Edit(targets="13")),
    r"write \['12'\]": lambda: Graph.from_edges([(1, 2, 1), (2, 12, 5)], start=1, targets="12"),
    r"write \[13\]": lambda: engine.load_world("graph", targets=13),
    "an edge is": lambda: Graph.from_edges([("a", "b")], start="a", targets=["b"]),
    "seed must be a whole number": lambda: Run(paper_graph(), seed=None),
    "steps must be a whole number": lambda: Run(paper_graph()).step(1.5),
    "max_steps must be at most": lambda: Run(paper_graph(), max_steps=2**63),
    "save takes a Scenario": lambda: engine.save(paper_graph(), "nowhere/a.toml"),
    "seed must be at least 0": lambda: engine.save(Scenario(paper_graph(), seed=-1), "nowhere/a"),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_it_says_what_is_wrong(message):
    with pytest.raises(InputError, match=message):
        MISTAKES[message]()


def test_counts_may_be_written_as_floats_and_one_agent_needs_no_list():
    graph = paper_graph()
    expected = Run(graph, "ql", seed=1).play(10).tobytes()
    assert Scenario(graph, agents="ql", seed=1.0).run().play(1e1).tobytes() == expected
    (result,) = Batch(graph, "ql", episodes=1e1, seed=1)
    assert (result.world, result.episodes.tobytes()) == ("world 1", expected)


def test_a_users_own_assets_module_hides_none_of_our_data(tmp_path):
    (tmp_path / "assets.py").write_text("")
    script = "import engine, game.ui.theme as t; engine.load('cliff'); t.load_theme('dark')"
    root = str(Path(engine.__file__).parents[1])
    subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": root},
        check=True,
    )
