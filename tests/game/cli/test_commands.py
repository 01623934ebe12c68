"""What all commands share: they harm no input, and say what is wrong."""

import json
from pathlib import Path

import pytest

import engine
from engine.race.lab import Lab

FILES = {
    "fork.csv": "from,to,cost,type\nS,A,1,directed\nA,G,1,directed\n",
    "based.toml": '[world]\nbase = "fork.csv"\nstart = "S"\ntargets = ["G"]\n',
    "own.py": "class Own:\n    def act(self, state, actions):\n        return actions[0]\n",
    "broken.py": "class Broken:\n    def act(self, state, actions):\n        return 1 / 0\n",
    "coded.toml": 'agents = ["broken.py"]\n[world]\nbase = "maze"\n',
    "sealed.txt": "S#G\n",
}


@pytest.fixture(autouse=True)
def files(lab):
    for name, text in FILES.items():
        Path(name).write_text(text)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve fork.csv --start S --target G --states fork.csv", "already uses that file"),
        ("export fork.csv --start S --target G --out ./fork.csv", "already uses that file"),
        ("run based.toml --csv fork.csv", "already uses that file"),
        ("run maze --agent own.py --csv own.py", "already uses that file"),
        ("solve graph --states a.csv --edges a.csv", "two outputs have this name"),
        ("solve graph --states -", "standard output"),
        ("record maze --out nowhere/a.gif", "its folder does not exist"),
        ("record maze --agent broken.py --out a.png", "broken.py, line 3: ZeroDivisionError"),
        ("league --agent broken.py --family still --worlds 1", "broken.py, line 3"),
        ("run lesson:3", "opens in the window: wanderlab lesson:3"),
        ("run own.py", "goes after --agent"),
        ("run maze --agent own", "did you mean 'own.py'"),
        ("rnu maze", "No such command 'rnu'"),
    ],
)
def test_a_mistake_ends_with_status_2_and_changes_no_file(lab, line, message):
    status, _, err = lab(line)
    assert status == 2 and message in err
    assert {path.name: path.read_text() for path in Path().glob("*.*")} == FILES


def test_solve_and_export_take_a_saved_world_as_it_was_left(lab):
    drawn = Lab(engine.load("empty@4"))
    drawn.change(engine.Change(wall=[(2, 1), (2, 2)]))
    drawn.aim(50)
    drawn.change(engine.Change(targets=[(3, 1)]))
    drawn.change(engine.Change(episode=900, clear=[(2, 1)]))
    engine.save(drawn.race.saved(), "drawn.toml")
    assert json.loads(lab("solve drawn.toml --json")[1])["shortest_cost"] == 6
    assert lab("export drawn.toml --out drawn.txt")[0] == 0
    assert Path("drawn.txt").read_text().split() == ["S#G.", ".#..", "....", "...."]


def test_other_agents_need_no_trust_in_a_scenarios_own(lab):
    assert lab("run coded.toml")[0] == 2
    assert lab("run coded.toml --agent sfw")[0] == 0


def test_waste_is_not_zero_but_absent_where_there_is_no_route(lab):
    status, out, _ = lab("run sealed.txt --episodes 2 --max-steps 7")
    assert status == 0 and out.splitlines()[-1].split()[3:5] == ["14", "-"]


def test_a_route_is_judged_by_the_world_as_it_ends(lab):
    Path("a.toml").write_text('[world]\nmaze = "S...G"\n[[changes]]\nstep = 2\ntargets = [[3, 1]]')
    assert lab("run a.toml --agent oracle --episodes 1")[1].endswith("1 of 1\n")
