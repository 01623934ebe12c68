import csv
import statistics
import textwrap
from dataclasses import replace
from pathlib import Path

import networkx as nx
import pytest

from engine import InputError, Run, load_world
from engine.experiments.league.families import LEAGUE_FAMILIES
from engine.experiments.league.play import play_league
from engine.experiments.league.scores import score
from engine.experiments.statistics import paired_difference
from game.cli import main

pytestmark = pytest.mark.long

STUDENT = """
    import random
    class Walker:
        def act(self, state, actions):
            {}
            return random.choice(actions)
"""


def cheapest(world):
    dynamics, network = world.dynamics, nx.DiGraph()
    for tail, head, cost in zip(dynamics.origin, dynamics.successor, dynamics.cost, strict=True):
        if dynamics.ending[tail] == 0:
            network.add_edge(tail, head, weight=cost)
    return nx.dijkstra_path_length(network, world.start, world.targets[0])


def run_cli(*arguments):
    with pytest.raises(SystemExit) as ending:
        main(["league", *map(str, arguments)])
    return ending.value.code


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("number", [*range(1, 9), 1_000_001])
def test_each_change_does_what_its_family_says(number):
    ratios, targets = {}, {}
    for name in "blocked", "shortcut", "moved", "drop":
        scenario = LEAGUE_FAMILIES[name].scenario(number)
        (change,) = scenario.changes
        assert scenario.episodes / 3 < change.episode <= 2 * scenario.episodes / 3
        after = scenario.world.edited(change)
        ratios[name] = cheapest(after) / cheapest(scenario.world)
        targets[name] = after.targets == scenario.world.targets
    assert ratios["blocked"] >= 1.25 and ratios["shortcut"] <= 0.8 and ratios["drop"] == 4 / 12
    assert targets == {"blocked": True, "shortcut": True, "moved": False, "drop": True}


def test_a_number_always_means_the_same_changes():
    for family in LEAGUE_FAMILIES.values():
        assert family.scenario(3).changes == family.scenario(3).changes
        assert (family.scenario(3).changes != family.scenario(4).changes) == family.changing


def test_an_agent_that_misses_the_shortcut_is_charged_all_that_follows():
    scenario = LEAGUE_FAMILIES["shortcut"].scenario(1)
    (change,) = scenario.changes
    left = scenario.episodes - change.episode + 1
    saving = cheapest(scenario.world) - cheapest(scenario.world.edited(change))
    missed, unchanged = score("sfw", scenario), score("sfw", replace(scenario, changes=()))
    assert missed.recovery == left and not missed.ends_on_cheapest
    assert missed.waste == unchanged.waste + left * saving


def test_scout_wastes_less_than_sfw_in_every_sure_family():
    sure = [name for name, family in LEAGUE_FAMILIES.items() if family.scenario(1).world.is_sure]
    league = play_league(["sfw", "scout"], families=sure, worlds=20)
    assert len(sure) == 7
    for family in sure:
        scout, sfw = league.standings(family)
        assert (scout.agent, scout.leads) == ("scout", True)
        assert sfw.differences["waste_per_arrival"].low > 0


def test_results_depend_on_neither_jobs_nor_the_other_agents():
    alone = play_league(["scout"], families=["drift", "moved"], worlds=4)
    together = play_league(["sfw", "scout"], families=["Moved", "drift"], worlds=4, jobs=3)
    assert alone.scores.items() <= together.scores.items()


def test_the_files_hold_paired_intervals(tmp_path, capsys):
    agents = ["--agent", "sfw", "--agent", "scout", "--agent", "oracle"]
    assert run_cli(*agents, "--family", "blocked", "--worlds", 20, "--out", tmp_path) == 0
    wastes = {
        agent: [float(run["waste"]) for run in rows(tmp_path / "runs.csv") if run["agent"] == agent]
        for agent in ("sfw", "scout")
    }
    oracle, scout, sfw = rows(tmp_path / "league.csv")
    assert [row["leads"] for row in (oracle, scout, sfw)] == ["0", "1", "0"]
    assert float(sfw["waste"]) == pytest.approx(statistics.fmean(wastes["sfw"]))
    interval = paired_difference(wastes["sfw"], wastes["scout"])[1:3]
    bounds = float(sfw["waste_difference_low"]), float(sfw["waste_difference_high"])
    assert bounds == pytest.approx(tuple(interval))
    assert (tmp_path / "league.png").read_bytes().startswith(b"\x89PNG")
    assert "Told where each move points and the largest reward: scout." in capsys.readouterr().out


def test_students_who_fail_or_exit_are_reported_and_the_rest_finish(tmp_path, capsys):
    folder = tmp_path / "class 3"
    folder.mkdir()
    lines = {
        "chatty": "if state == 1: import os; os.write(1, b'[1, 2]\\n')",
        "divides": "1 / 0",
        "exits": "import os; os._exit(3)",
    }
    for name, line in lines.items():
        (folder / f"{name}.py").write_text(textwrap.dedent(STUDENT.format(line)))
    (folder / "_shared.py").write_text("raise SystemExit")
    options = ["--family", "still", "--worlds", 1, "--jobs", 2]
    assert run_cli("--agent", folder, "--agent", "sfw", *options) == 0
    shown = capsys.readouterr()
    assert "\nsfw " in shown.out and f"\n{folder / 'chatty.py'} " in shown.out
    shared, divides, exits = shown.err.splitlines()
    assert "_shared.py was not played" in shared
    assert "failed in Still mazes 1: divides.py, line 5: ZeroDivisionError" in divides
    assert "exits.py" in exits and "status 3" in exits


def test_a_class_is_played_through_its_subfolders_and_nothing_is_skipped_in_silence(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    agent = textwrap.dedent(STUDENT.format("pass"))
    files = {
        "zoe/agent.py": f"import tools\n{agent}",
        "zoe/tools.py": "SIZE = 1",
        "yan/hand in/agent.py": f"from lib import tools\n{agent}",
        "yan/hand in/lib/tools.py": "SIZE = 2",
        "xia/agent.ipynb": "",
        "wim/agent.py": "class Misspelt:\n    def atc(self): ...",
        "wim/.venv/site.py": "",
    }
    for name, text in files.items():
        Path("class", name).parent.mkdir(parents=True, exist_ok=True)
        Path("class", name).write_text(text)
    assert run_cli("--agent", "class", "--family", "still", "--worlds", 1, "--out", "out") == 0

    def named(table, column):
        return {
            Path(row[column]).relative_to("class").as_posix() for row in rows(Path("out", table))
        }

    assert named("league.csv", "agent") == {"zoe/agent.py", "yan/hand in/agent.py"}
    assert named("faults.csv", "agent") == {"wim/agent.py"}
    helpers = {"zoe/tools.py", "yan/hand in/lib/tools.py"}
    assert named("not-played.csv", "path") == {*helpers, "xia", "wim/.venv"}
    assert capsys.readouterr().err.count("was not played") == 4
    assert f"<!-- {Path('zoe/agent.py')} -->" in Path("out/league.svg").read_text("utf-8")


def test_two_students_each_get_their_own_package_of_one_name(tmp_path):
    for action in 0, 1:
        (tmp_path / f"{action}/lib").mkdir(parents=True)
        (tmp_path / f"{action}/lib/tools.py").write_text(f"ACTION = {action}")
        (file := tmp_path / f"{action}/agent.py").write_text(
            "from lib import tools\nclass Mine:\n    def act(self, *_): return tools.ACTION"
        )
        run = Run(load_world("empty"), file)
        run.step()
        assert run.walk.last_action == action


def test_a_student_who_hangs_is_stopped(tmp_path):
    file = tmp_path / "sleeps.py"
    file.write_text(textwrap.dedent(STUDENT.format("import time; time.sleep(600)")))
    league = play_league([str(file), "sfw"], families=["still"], worlds=2, time_limit=1)
    assert league.faults == {str(file): "Still mazes 1: it was still running after 1 s"}
    assert [row.agent for row in league.standings("still")] == ["sfw"]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"agents": ["scuot"]}, "did you mean 'scout'"),
        ({"agents": ["human"]}, "a person cannot play"),
        ({"agents": ["absent.py"]}, "no such file"),
        ({"agents": ["absent/"]}, "neither a folder"),
        ({"agents": ["."]}, "holds no .py file"),
        ({"families": ["drfit"]}, "did you mean 'drift'"),
        ({"worlds": 0}, "worlds must be from 1"),
        ({"time_limit": float("nan")}, "time limit"),
    ],
)
def test_bad_input_is_refused_by_name(given, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=message):
        play_league(**given)
