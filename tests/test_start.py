"""The README's launcher, in a real virtual environment, with a stand-in for pip."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
PIP = """
import os, sys
print("pip", *sys.argv[1:])
sys.exit("CUT_SHORT" in os.environ)
"""
PROGRAM = "import sys; print(__spec__.name, sys.argv[1:]); sys.exit(7)"


def test_it_installs_once_recovers_and_passes_everything_on(tmp_path):
    checkout, stubs = tmp_path / "my lab", tmp_path / "stubs"
    checkout.mkdir()
    stubs.mkdir()
    for name in "start.py", "pyproject.toml":
        shutil.copy(ROOT / name, checkout)
    for name, text in {"pip": PIP, "ensurepip": "", "game": PROGRAM, "pytest": PROGRAM}.items():
        (stubs / f"{name}.py").write_text(text)

    def start(*arguments, **environment):
        return subprocess.run(
            [sys.executable, checkout / "start.py", *arguments],
            env=os.environ | {"PYTHONPATH": str(stubs)} | environment,
            capture_output=True,
            text=True,
        )

    cut = start(CUT_SHORT="1")
    assert (cut.returncode, cut.stdout) == (1, "")
    assert "run this command again" in cut.stderr and "--ignore-installed" not in cut.stderr
    again = start("run", "my maze.txt")
    assert (again.returncode, again.stdout) == (7, "game ['run', 'my maze.txt']\n")
    assert "--ignore-installed" in again.stderr
    tests = start("--test", "-q")
    assert (tests.stdout, tests.stderr) == (
        "pytest ['-n', 'auto', '--dist', 'worksteal', '-q']\n",
        "",
    )

    (own := checkout / ".venv/a package of my own").touch()
    with (checkout / "pyproject.toml").open("a") as file:
        file.write("# new needs\n")
    assert "pip install" in start().stderr
    assert own.exists()


def test_it_says_when_python_is_too_old():
    old = "import runpy, sys; sys.version_info = 3, 10; runpy.run_path('start.py')"
    ended = subprocess.run([sys.executable, "-c", old], cwd=ROOT, capture_output=True, text=True)
    assert ended.returncode == 1 and "needs Python 3.11 or newer" in ended.stderr
