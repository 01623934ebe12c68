import csv
import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from game.cli import app


def solve(*arguments):
    return CliRunner().invoke(app, ["solve", *map(str, arguments)])


def rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_json():
    facts = json.loads(solve("graph", "--rate", 0.3, "--json").stdout)
    assert facts["expected_cost"] == pytest.approx(4.833115, abs=1e-6)
    assert (facts["shortest_cost"], facts["route"]) == (4, ["1", "2", "6", "12", "13"])
    assert facts["converged"] and facts["arrives"]


def test_no_route(tmp_path):
    (maze := tmp_path / "sealed.txt").write_text("S#G\n")
    facts = json.loads(solve(maze, "--json").stdout)
    assert (facts["expected_cost"], facts["shortest_cost"], facts["route"]) == (None, None, [])
    assert "no target can be reached" in solve(maze).stdout


def test_it_says_when_it_has_not_converged():
    result = solve("graph", "--rate", 0.3, "--method", "from-zero", "--sweeps", 2)
    assert "not converged after 2 sweeps" in result.stderr


def test_the_tables_keep_names_as_text(tmp_path):
    (graph := tmp_path / "g.csv").write_text("from,to,cost\ns,t,1\ns,=a,1\n=a,t,2\n")
    states, edges = tmp_path / "states.csv", tmp_path / "edges.csv"
    ends = "--start", "s", "--target", "t", "--directed"
    solve(graph, *ends, "--rate-at", "s=1", "--states", states, "--edges", edges)
    assert {row["state"]: float(row["value"]) for row in rows(states)} == {"s": 2, "t": 0, "'=a": 2}
    assert [float(row["traffic"]) for row in rows(edges)] == pytest.approx([0.5] * 3)


@pytest.mark.parametrize(
    "flags", [("--rate", 2), ("--rate-at", "3"), ("--rate-at", "x=1"), ("--dial", "both")]
)
def test_bad_input(flags):
    result = solve("graph", *flags)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)


def test_it_imports_nothing_heavy():
    code = (
        "import sys; from game.cli import app; "
        "app(['solve', 'graph', '--rate', '0.3'], standalone_mode=False); "
        "print({'pygame', 'matplotlib', 'networkx', 'scipy.sparse'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.endswith("set()\n")
