"""What each way into the engine offers, and what it leaves unloaded."""

import subprocess
import sys

import pytest

import engine
from engine.experiments import lesson_check, statistics
from engine.gymnasium_env import WanderlabEnv


def loaded_by(program):
    command = [sys.executable, "-c", f"{program}\nimport sys\nprint(*sys.modules)"]
    return set(subprocess.run(command, capture_output=True, check=True, text=True).stdout.split())


@pytest.mark.parametrize(
    ("program", "spared"),
    [
        ("import game.cli, game.window.display", {"engine"}),
        ("import engine.doors.commands", {"engine.lessons", "gymnasium", "matplotlib"}),
        ("from engine import *", {"gymnasium"}),
    ],
)
def test_a_start_loads_only_what_it_needs(program, spared):
    assert not spared & loaded_by(program)


def test_the_late_names_of_the_engine_are_the_real_ones():
    assert engine.WanderlabEnv is WanderlabEnv
    assert engine.check_lesson is lesson_check.check_lesson
    assert engine.typicality is lesson_check.typicality
    assert engine.mean is statistics.mean
    assert not hasattr(engine, "no_such_name")
