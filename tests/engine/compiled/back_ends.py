"""Running Python under either back end."""

import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
# What a script begins with. No list of tested releases holds this one.
PRELUDES = {"installed": "", "public": "import numba; numba.__version__ = '0.999.0'\n"}

both_back_ends = pytest.mark.parametrize(
    "prelude",
    [PRELUDES["installed"], pytest.param(PRELUDES["public"], marks=pytest.mark.long)],
    ids=PRELUDES,
)


def script(file, text, **variables):
    """Write a script, and return the arguments with which `subprocess` runs it."""
    file.write_text(text)
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | variables
    return {"args": [sys.executable, file], "env": environment, "text": True}
