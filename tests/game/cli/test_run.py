import csv
import math
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

import engine
from engine.formats.loading import bundled_scenarios
from engine.formats.results.episodes_csv import export_episodes
from engine.lessons.file import bundled_lessons
from engine.race.history import History
from engine.simulation.scenario import Reached

ROOT = Path(__file__).parents[3]


def started(*arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, *arguments], cwd=ROOT, **pipes)


def rows_of(text):
    return list(csv.DictReader(text.splitlines()))


def test_standard_output_holds_the_csv_alone_with_names_as_typed(lab):
    line = (
        "run MAZE maze:2-3 --agent QL:alpha=0.5,gamma=0.8 --episodes 3 --seed 4 --seeds 2 --csv -"
    )
    status, out, err = lab(line)
    assert status == 0 and "maze:2-3 (2 worlds, 3 episodes, seeds 4 to 5)" in err
    assert out.startswith(
        "world,agent,seed,episode,steps,cost,outcome,optimum,waste,greedy_cost,return,regret\n"
    )
    assert [tuple(row.values())[:4] for row in rows_of(out)] == [
        (world, "QL:alpha=0.5,gamma=0.8", seed, episode)
        for world in ("MAZE", "maze:2", "maze:3")
        for seed in "45"
        for episode in "123"
    ]
    assert lab(f"{line} --jobs 2") == (status, out, err)


def test_the_summary_of_a_corridor(lab):
    Path("one.toml").write_text(
        '[world]\nedges = [["a", "b", 2], ["b", "c", 3]]\n'
        'directed = true\nstart = "a"\ntargets = ["c"]'
    )
    status, out, err = lab("run one.toml --episodes 10 --plot cost.png")
    assert (status, err) == (0, "") and "one.toml (10 episodes, seed 0, optimum 5)" in out
    assert " ".join(out.splitlines()[-1].split()) == "sfw 100.0% 0 20 0 0 1 5 1 of 1"
    assert Image.open("cost.png").format == "PNG"


def test_a_final_route_that_does_not_arrive_is_not_averaged_away(lab):
    runs = engine.Batch("maze:1-20", "q", episodes=60)
    lost = sum(math.isnan(run.episodes["greedy_cost"][-1]) for run in runs)
    row = lab("run maze:1-20 --agent q --episodes 60")[1].splitlines()[-1]
    assert 0 < lost < 20 and f" none in {lost} " in row and " >= " in row


@pytest.mark.parametrize(
    ("worlds", "has_band"),
    [
        ("maze:1-20", True),
        ("maze:1-19", False),
        ("maze:1-10 perfect:1-10", False),
        ("maze:1-10 --agent ql", False),
        (" ".join(["a.txt"] * 30), False),
        ("a.txt a.txt --seeds 20", True),
    ],
)
def test_a_band_needs_enough_runs_with_random_numbers_of_their_own(lab, worlds, has_band):
    Path("a.txt").write_text("S..\n..G\n")
    assert lab(f"run {worlds} --agent ql --episodes 3 --plot c.svg")[0] == 0
    figure = Path("c.svg").read_text("utf-8")
    assert ("95% interval" in figure, "opacity: 0.2" in figure) == (has_band, has_band)


def test_a_world_without_a_route_times_out_with_empty_costs(lab):
    Path("shut.txt").write_text("S#G\n")
    status, out, _ = lab("run shut.txt --episodes 2 --max-steps 9 --csv out.csv --plot out.svg")
    assert status == 0 and "no route" in out
    row = rows_of(Path("out.csv").read_text())[1]
    assert list(row.values())[3:] == ["2", "9", "9.0", "timeout", "", "", "", "-9.0", ""]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run missing.txt", "missing.txt: cannot read it"),
        ("run maze ragged.txt --csv -", "ragged.txt: line 2"),
        ("run maze --agent sfx", "did you mean 'sfw'"),
        ("run maze --agent ql:alpha=2", "alpha must be a number from 0 to 1"),
        ("run maze:9-3", "numbers run upwards"),
        ("run maze --seed -1", "seed must be at least 0"),
        ("run maze --target 40,1", "outside the maze"),
        ("run maze:1-99 --start 3,3 --csv old.csv", "3,3 is a wall"),
        ("run maze --plot a.jpg", "must end in .png, .svg or .pdf"),
        ("run maze --csv no/a.csv", "its folder does not exist"),
        ("run maze --agent faulty.py --csv old.csv", "faulty.py, line 3"),
        ("reproduce lee --out new", "unknown paper 'lee'"),
        ("reproduce li --out old.csv", "cannot make this folder"),
    ],
)
def test_bad_input_gets_one_message_and_loses_nothing(lab, line, cause):
    files = {
        "ragged.txt": "S..\n.G\n...\n",
        "old.csv": "kept",
        "faulty.py": "class Mine:\n    def act(self, state, actions):\n        return 1 / 0\n",
    }
    for name, text in files.items():
        Path(name).write_text(text)
    status, out, err = lab(line)
    assert (status, out, err.count("\n")) == (2, "", 1) and cause in err
    assert {file.name: file.read_text() for file in Path().iterdir()} == files


def test_a_saved_run_replays_as_exported_and_warns_only_if_it_differs(lab):
    agents, history = ("sfw",), History()
    scenario = replace(engine.load("li-walls"), agents=agents, episodes=None)
    history.add(episodes := scenario.run().step(4000))
    list(export_episodes("saved.csv", replace(scenario, name="a.toml"), 4000))
    for checksum, warned in (history.checksum, False), ("0", True):
        reached = Reached(4000, (len(episodes),), (checksum,))
        engine.save(replace(scenario, reached=reached), "a.toml")
        status, _, err = lab("run a.toml --csv run.csv")
        assert (status, "differ" in err) == (0, warned)
        assert Path("run.csv").read_text() == Path("saved.csv").read_text()
    assert lab("run a.toml --seed 1")[2] == ""


def test_a_scenario_runs_code_only_when_trusted(lab):
    Path("mine.py").write_text(
        "open('ran', 'w').close()\n"
        "class Mine:\n    def act(self, state, actions):\n        return actions[0]\n"
    )
    Path("a.toml").write_text('agents = ["mine.py"]\nmax_steps = 5\n[world]\nbase = "maze"')
    status, _, err = lab("run a.toml")
    assert status == 2 and "--trust" in err and not Path("ran").exists()
    assert lab("run a.toml --trust")[0] == 0 and Path("ran").exists()


def test_a_person_stops_when_the_moves_run_out(lab):
    status, out, _ = lab("run maze --agent human --agent ql --plot a.svg")
    assert status == 0 and "human ran out of moves after 0 of 100 episodes" in out


def test_list_names_all_that_can_be_typed(lab):
    status, out, _ = lab("list")
    assert status == 0
    for name, kind in engine.AGENTS.items():
        assert f"\n{name}: " in out and kind.told.describe() in out
        assert all(f"  {key}=" in out for key in kind.parameters())
    assert all(f"  {name} " in out for name in [*bundled_scenarios(), *bundled_lessons(), "maze"])


def test_help_imports_nothing_heavy():
    out, err = started("-X", "importtime", "-m", "game", "--help").communicate()
    imported = {line.split()[-1] for line in err.decode().splitlines()}
    assert b"reproduce" in out and not imported & {"engine", "numpy", "pygame", "rich"}


def test_a_closed_pipe_is_quiet():
    with started("-m", "game", "run", "graph", "--episodes", str(10**12), "--csv", "-") as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGINT to send")
def test_ctrl_c_stops_the_threads_without_a_traceback():
    line = f"-m game run maze:1-9 --agent ql --episodes {10**12} --jobs 2 --csv -"
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job passes on SIG_IGN
    with started(*line.split()) as process:
        process.stdout.read(1000)
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1].strip(), process.returncode) == (b"", 130)
