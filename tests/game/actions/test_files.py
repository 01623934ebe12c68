"""Opening, saving and exporting in the window, and losing nothing."""

import csv
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import engine
from engine.bundled import ASSETS
from game.state.storage import read_preferences, recent_work

ROOT = Path(__file__).parents[3]


def checksums(lab):
    return [lane.history.checksum for lane in lab.frame.lanes]


def race_with_a_branch(window):
    lab = window("maze:8", ["sfw", "ql", "entropy"])
    lab.run_to(2000)
    lab.drag(lab.at((2, 1)))
    lab.run_to(4000)
    lab.click("timeline")
    lab.key(",", ",")
    lab.settle()
    lab.drag(lab.at((2, 2)))
    lab.run_to(5000)
    return lab


def test_a_branch_leaves_ghosts_and_a_saved_file_resumes_it(window, tmp_path):
    lab = race_with_a_branch(window)
    assert [change.wall for change in lab.frame.scenario.changes] == [((2, 2),)]
    assert len(lab.frame.ghosts) == 3
    lab.choose_file("Ctrl+S", "mine")
    lab.settle()
    saved = checksums(lab)
    lab.key("D")
    lab.pause()
    lab.choose_file("Ctrl+O", tmp_path / "mine.toml")
    lab.settle()
    assert (lab.frame.clock, checksums(lab)) == (5000, saved)
    assert not lab.window.messages.notice.is_trouble


def test_work_that_was_never_saved_is_offered_at_the_next_start(window):
    crashed = race_with_a_branch(window)
    crashed.until(lambda: not crashed.window.worker.autosave.is_behind(crashed.window.worker.lab))
    lab = window()
    lab.click("offer")
    lab.settle()
    assert (lab.frame.clock, checksums(lab)) == (5000, checksums(crashed))


def test_rolling_a_new_maze_can_be_undone_and_keeps_a_copy_of_the_edited_one(window):
    lab = window("maze:8")
    lab.run_to(700)
    lab.drag(lab.at((2, 1)))
    lab.key("D")
    lab.pause()
    assert lab.frame.scenario.name != "maze:8"
    assert any(engine.load(path).changes for path in recent_work())
    lab.key("Ctrl+Z")
    lab.settle()
    assert (lab.frame.scenario.name, lab.frame.clock) == ("maze:8", 700)
    assert len(lab.frame.scenario.changes) == 1


def test_a_file_that_no_longer_replays_alike_says_so(window, tmp_path):
    lab = window()
    lab.run_to(2000)
    lab.choose_file("Ctrl+S", "run.toml")
    lab.settle()
    path = tmp_path / "run.toml"
    path.write_text(path.read_text().replace("seed = 0", "seed = 1"))
    lab.drop(path)
    lab.settle()
    assert "differ" in lab.window.messages.notice.text


def test_a_bad_file_or_a_failed_save_gets_a_message_and_the_world_stays(window, tmp_path):
    lab = window("maze:3")
    (tmp_path / "ragged.txt").write_text("S..\n.G\n")
    lab.drop(tmp_path / "ragged.txt")
    lab.settle()
    assert "ragged.txt: line 2" in lab.window.messages.notice.text
    lab.choose_file("Ctrl+S", "nowhere/run.toml")
    lab.settle()
    assert "cannot write" in lab.window.messages.notice.text
    assert lab.frame.scenario.name == "maze:3"


def test_saving_asks_before_it_replaces_a_file(window, tmp_path):
    (tmp_path / "old.toml").write_text("mine")
    lab = window()
    lab.choose_file("Ctrl+S", "old")
    lab.settle()
    assert (tmp_path / "old.toml").read_text() == "mine"
    lab.click("Replace")
    lab.settle()
    assert engine.load(tmp_path / "old.toml").name == "maze:1"


@pytest.mark.parametrize("at_start", [False, True])
def test_it_asks_for_the_direction_the_start_and_the_target(window, tmp_path, at_start):
    (tmp_path / "roads.csv").write_text("from,to,cost\nAlba,Brae,2\nCove,Brae,3\nAlba,Cove,9\n")
    lab = window("roads.csv") if at_start else window()
    if not at_start:
        lab.drop(tmp_path / "roads.csv")
    lab.settle()
    lab.click("Both ways")
    for node in "Cove", "Alba":
        lab.settle()
        lab.drag(lab.at(node))
    lab.settle()
    lab.click("Open")
    lab.until(lambda: not lab.window.question)
    lab.pause()
    world = lab.window.lane.world
    assert (world.name(world.start), world.optimum, lab.window.question) == ("Cove", 5, None)


def test_a_dropped_agent_races_and_its_fault_pauses_it_alone(window, tmp_path):
    source = (ASSETS / "agents/my_agent.py").read_text("utf-8")
    path = tmp_path / "mine.py"
    path.write_text(
        "class Mine:\n  def act(self, state, actions): 1 / 0\n  def learn(*step): pass\n"
    )
    lab = window()
    lab.drop(path)
    lab.pause()
    lab.run_to(1500)
    assert "mine.py" in lab.frame.lanes[1].fault
    assert lab.frame.lanes[0].history.episodes > 10
    path.write_text(source, "utf-8")
    lab.click("offer")
    lab.run_to(3000)
    assert not lab.frame.lanes[1].fault
    assert lab.frame.lanes[1].history.episodes > 0


def test_a_scenario_runs_no_python_file_unasked(window, tmp_path):
    (tmp_path / "sly.py").write_text("open('ran', 'w').close()\n")
    (tmp_path / "sly.toml").write_text('agents = ["sly.py"]\n[world]\nbase = "maze"\n')
    lab = window()
    lab.drop(tmp_path / "sly.toml")
    lab.settle()
    assert lab.window.dialog
    lab.key("Enter")
    lab.pause()
    assert lab.frame.scenario.agents == ("sfw",) and not (tmp_path / "ran").exists()


def test_a_hundred_seeds_lay_their_mean_on_the_chart_and_all_exports_work(window, tmp_path):
    lab = window("maze:2")
    lab.run_to(1200)
    lab.key("K")
    lab.settle()
    (band,) = lab.space.luck.bands
    firsts = np.concatenate([engine.Run(engine.paper_maze(2), seed=s).play() for s in range(100)])
    assert band.mean[0] == pytest.approx(firsts["cost"].mean())
    assert band.failed[0] == pytest.approx(np.mean(firsts["outcome"] != engine.Outcome.TARGET))
    for kind in "Episodes (CSV)", "Chart…", "Screenshot (PNG)", "Slide (PNG)", "Maze (TXT)":
        lab.key("Ctrl+E")
        lab.click(f"item {kind}")
        if kind == "Chart…":
            lab.click("SVG")
        lab.key("Enter")
        lab.settle()
    rows = list(csv.DictReader((tmp_path / "maze-2-episodes.csv").read_text().splitlines()))
    assert [float(row["cost"]) for row in rows] == lab.window.lane.trace.mean.tolist()
    assert "Failed, %" in (tmp_path / "maze-2-chart.svg").read_text("utf-8")
    for name, size in ("screenshot", (1366, 850)), ("slide", (1280, 720)):
        with Image.open(tmp_path / f"maze-2-{name}.png") as image:
            assert image.size == size
    assert (engine.load_world("maze-2-maze.txt").ground == engine.paper_maze(2).ground).all()


def test_the_theme_the_scale_and_the_size_are_remembered(window):
    lab = window()
    lab.display.size = 1200, 700
    lab.key("Ctrl+D", "Ctrl++")
    kept = read_preferences()
    assert (kept.theme, kept.text_scale, kept.size) == ("dark", 1.1, (1200, 700))


def command(*arguments, **environment):
    bare = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
    return subprocess.run(
        [sys.executable, "-m", "game", *map(str, arguments)],
        capture_output=True,
        text=True,
        env=bare | environment,
    )


def test_record_writes_an_animation_with_no_display(tmp_path):
    out = tmp_path / "race.gif"
    done = command(
        "record",
        "maze:3",
        "--episodes",
        2,
        "--size",
        "640x360",
        "--out",
        out,
        SDL_VIDEODRIVER="none",
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    with Image.open(out) as image:
        assert image.size == (640, 360)
        assert image.n_frames > 10


@pytest.mark.parametrize(
    ("arguments", "words"), [(["gone.txt"], "gone.txt"), (["--agent", "sfx"], "'sfw'")]
)
def test_bad_input_opens_no_window(arguments, words):
    done = command(*arguments)
    assert done.returncode == 2
    assert words in done.stderr
    assert done.stderr.count("\n") == 1


def test_opening_an_agent_again_reads_its_file_again(window, tmp_path):
    lab, path = window(), tmp_path / "mine.py"
    for title in "First", "Second":
        path.write_text(f"class Mine:\n  title = {title!r}\n  def act(self, s, a): return a[0]\n")
        lab.drop(path)
        lab.pause()
        assert lab.frame.lanes[-1].title == title


def test_work_opens_without_an_agent_whose_file_has_gone(window, tmp_path):
    path = tmp_path / "mine.py"
    path.write_text("class Mine:\n  def act(self, state, actions): return actions[0]\n")
    lab = window("maze:2", [str(path), "ql"])
    lab.run_to(300)
    lab.drag(lab.at((5, 1)))
    lab.window.editor.change(agent=2, set={"alpha": 0.5})
    lab.run_to(2000)
    lab.choose_file("Ctrl+S", tmp_path / "work.toml")
    lab.settle()
    before = checksums(lab)
    path.unlink()
    lab.drop(tmp_path / "work.toml")
    lab.settle()
    lab.click("Run the code")
    lab.settle()
    assert "cannot read it" in lab.window.messages.notice.text
    lab.click("offer")
    lab.settle()
    assert (checksums(lab), lab.frame.clock, lab.window.messages.notice) == (before[1:], 2000, None)


def test_a_world_that_imports_a_module_opens_only_with_leave(window, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "class_lakes.py").write_text("")
    (tmp_path / "lake.toml").write_text('[world]\nbase = "gym:class_lakes:FrozenLake-v1"')
    lab = window("maze:2", ["ql"])
    for answer, states in ("Cancel", 256), ("Run the code", 16):
        assert "class_lakes" not in sys.modules
        lab.drop(tmp_path / "lake.toml")
        lab.settle()
        lab.click(answer)
        lab.pause()
        assert lab.frame.lanes[0].world.states == states
    assert sys.modules.pop("class_lakes")


def test_a_cancelled_import_leaves_the_old_graph_in_view(window, tmp_path):
    (tmp_path / "far.csv").write_text("from,to,cost,type\na,b,1,directed\nb,c,1,directed\n")
    lab = window("graph")
    place = lab.at("13")
    lab.drop(tmp_path / "far.csv")
    lab.settle()
    assert lab.window.question.missing == "start"
    lab.key("Esc")
    lab.settle()
    assert lab.at("13") == place


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("no.txt", "no.txt: cannot read it"),
        ("maze --agent swf", "'sfw'"),
        ("lesson:99", "lesson:16"),
    ],
)
def test_bad_input_closes_the_window_with_status_2(tmp_path, words, message):
    settings = {"WANDERLAB_HOME": str(tmp_path), "SDL_VIDEODRIVER": "dummy"}
    command = [sys.executable, "-m", "game", *words.split()]
    done = subprocess.run(
        command, env=os.environ | settings, cwd=ROOT, capture_output=True, text=True, timeout=240
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and message in done.stderr
