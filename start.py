"""Set Wanderlab up in .venv, once, and run it.

    python start.py [ARGUMENTS]         is the command wanderlab
    python start.py --test [ARGUMENTS]  is pytest

Its syntax is plain enough for any Python to get as far as the check of its version.
"""

import os
import signal
import subprocess
import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("Wanderlab needs Python 3.11 or newer, and this is " + sys.version.split()[0] + ".")

from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
INSTALLED, UNFINISHED = VENV / "wanderlab-installed", VENV / "wanderlab-unfinished"


def has_python():
    check = [PYTHON, "-c", "import sys; sys.exit(sys.version_info < (3, 11))"]
    return Path(PYTHON).exists() and subprocess.call(check, stderr=subprocess.DEVNULL) == 0


def step(command, advice):
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The set-up did not finish. " + advice + ", and run this command again.")


def set_up():
    wanted = bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    if not has_python():
        step([sys.executable, "-m", "venv", "--clear", "--without-pip", VENV], "Mend the above")
    if INSTALLED.exists() and INSTALLED.read_bytes() == wanted and not UNFINISHED.exists():
        return
    sys.stderr.write("Installing Wanderlab in " + str(VENV) + ". This takes a few minutes, once.\n")
    # An install that was cut short leaves packages that only look whole.
    afresh = ["--ignore-installed"] if UNFINISHED.exists() else []
    UNFINISHED.touch()
    step([PYTHON, "-m", "ensurepip"], "On Debian or Ubuntu, install python3-venv")
    install = [PYTHON, "-m", "pip", "install", "--prefer-binary", "--editable", ".[test]"]
    step(install + afresh, "Mend what pip reports above")
    # On Windows, Python 3.11 misreads this link if a folder's name is not ASCII.
    for link in VENV.rglob("*wanderlab.pth"):
        link.write_text(os.path.relpath(ROOT, link.parent))
    INSTALLED.write_bytes(wanted)
    UNFINISHED.unlink()


def run(arguments):
    program = ["game"]
    if arguments[:1] == ["--test"]:
        program, arguments = ["pytest", "-n", "auto", "--dist", "worksteal"], arguments[1:]
        os.chdir(ROOT)
    command = [PYTHON, "-P", "-m"] + program + arguments  # noqa: RUF005
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda number, frame: None)  # Ctrl-C is the child's to answer
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    try:
        set_up()
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        sys.exit("The set-up did not finish: " + str(error))
    run(sys.argv[1:])
