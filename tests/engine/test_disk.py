"""Files on disk, on any system."""

import os
import tracemalloc
from pathlib import Path

import pytest

import engine
from engine import InputError, Scenario
from engine.disk import check_writable, read_bytes, sparing_files_in_use

STRAIGHT = "class Mine:\n    def act(self, state, actions):\n        return 1\n"


def test_an_agent_in_a_subfolder_is_found_on_any_system(tmp_path):
    (tmp_path / "sub").mkdir()
    (agent := tmp_path / "sub" / "b.py").write_text(STRAIGHT)
    engine.save(Scenario(engine.Maze.empty(5, 1), (str(agent),)), path := tmp_path / "a.toml")
    assert '"sub/b.py"' in path.read_text()
    path.write_text(path.read_text().replace("sub/", "sub\\\\"))
    assert engine.load(path, trust=True).run().play()["cost"][0] == 4


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    (path := tmp_path / "maze.txt").write_text("mine")
    path.chmod(0o444)
    if os.access(path, os.W_OK):  # root may write anything
        monkeypatch.setattr(os, "access", lambda file, mode: Path(file).stat().st_mode & 0o200)
    with pytest.raises(InputError, match="read-only"):
        engine.export_world(engine.Maze.empty(2, 2), path)
    assert path.read_text() == "mine"


def test_an_input_is_spared_under_any_of_its_names(tmp_path):
    (path := tmp_path / "Towns.csv").write_text("a,b")
    if not (other := tmp_path / "towns.csv").exists():  # where letter case counts
        other.hardlink_to(path)
    with sparing_files_in_use(), pytest.raises(InputError, match="already uses"):
        read_bytes(path)
        check_writable(other)


def test_reading_a_small_file_takes_little_memory(tmp_path):
    (path := tmp_path / "small.txt").write_text("SG")
    tracemalloc.start()
    data, peak = read_bytes(path), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert data == b"SG" and peak < 1e6
