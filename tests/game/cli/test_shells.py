"""The command line as a shell sees it, on any system."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


def started(line, folder, **environment):
    return subprocess.Popen(
        [sys.executable, "-m", "game", *line.split()],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT)} | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )


def test_names_go_through_a_pipe_whole(tmp_path):
    (tmp_path / "towns.csv").write_text("from,to\nŁukasz,Ωmega\n", "utf-8")
    line = "solve towns.csv --directed --start Łukasz --target Ωmega"
    printed, _ = started(line, tmp_path, PYTHONIOENCODING="cp1252").communicate()
    assert "Łukasz > Ωmega" in printed.decode()
    _, error = started("solve Łódź.csv", tmp_path, PYTHONIOENCODING="cp1252").communicate()
    assert "Łódź.csv" in error.decode()


@pytest.mark.skipif(sys.platform != "win32", reason="elsewhere the shell expands them")
def test_stars_and_the_home_folder_are_expanded(tmp_path):
    (home := tmp_path / "home").mkdir()
    for name in "one.txt", "two.txt":
        (tmp_path / name).write_text("S.G\n")
    line = "run *.txt --agent ql --episodes 1 --csv ~/e.csv"
    started(line, tmp_path, USERPROFILE=str(home)).communicate()
    _, first, second = (home / "e.csv").read_text().splitlines()
    assert "one.txt" in first and "two.txt" in second


@pytest.mark.skipif(sys.platform == "win32", reason="it ends a process without a signal")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_command_that_is_ended_leaves_no_draft(tmp_path, name):
    number = getattr(signal, name)
    if signal.getsignal(number) == signal.SIG_IGN:
        pytest.skip("it is ignored, as under nohup")
    (older := tmp_path / "e.csv").write_text("older")
    with started(f"run maze --agent ql --episodes {10**12} --csv e.csv", tmp_path) as process:
        while process.poll() is None and not any(p.stat().st_size for p in tmp_path.glob(".e.*")):
            time.sleep(0.01)
        process.send_signal(number)
        assert (process.communicate()[1].strip(), process.returncode) == (b"", -number)
    assert [*tmp_path.iterdir()] == [older]
    assert older.read_text() == "older"
