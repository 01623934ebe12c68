"""Compiled classes, and the cases that numba's own cache gets wrong."""

import importlib
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import engine
from engine.compiled import Compiled, Floats, entry, inline
from engine.compiled.sources import source_of
from tests.engine.compiled.back_ends import both_back_ends


class Tally(Compiled):
    total: float = 0.0

    def add(self, amount: float, times: int = 1) -> None:
        self.total += amount * times


class Ledger(Compiled):
    amounts: Floats
    tally: Tally
    closed: bool = False

    @inline
    def last(self) -> float:
        return self.amounts[-1]


@entry
def close(ledger, index):
    ledger.tally.add(ledger.amounts[index])
    ledger.tally.add(times=10, amount=ledger.last())
    ledger.amounts[0], ledger.closed = 0.0, True


def test_numbers_are_written_back_and_arrays_are_shared():
    ledger = Ledger()
    ledger.amounts, ledger.tally = np.array([1.0, 2.0, 3.0]), Tally()
    references = sys.getrefcount(ledger.amounts), sys.getrefcount(ledger.tally)
    close(ledger, -2)
    assert (ledger.tally.total, ledger.closed, ledger.amounts[0]) == (32, True, 0)
    after = sys.getrefcount(ledger.amounts), sys.getrefcount(ledger.tally)
    assert after == references


@entry
def charge(tally, amount, times=1):
    tally.add(amount, times)


def test_keyword_arguments_count_and_unknown_ones_raise():
    charge(tally := Tally(), 2.0, times=10)
    charge(amount=3.0, tally=tally)
    assert tally.total == 23
    with pytest.raises(TypeError):
        charge(tally, 2.0, tims=10)


def test_a_missing_or_mistyped_field_is_an_error():
    ledger = Ledger()
    ledger.amounts = np.ones(3)
    with pytest.raises(AttributeError, match="tally"):
        close(ledger, 0)
    ledger.amounts, ledger.tally = np.ones(3, np.float32), Tally()
    with pytest.raises(TypeError):
        close(ledger, 0)


RULE = "from engine.compiled import kernel\n@kernel\ndef rule():\n    return {}\n"
PLAYER = """
from engine.compiled import Compiled
from rule import rule
class Worker(Compiled):
    def score(self):
        return rule() + {}
"""
LOOP = "from engine.compiled import entry\n@entry\ndef play(worker):\n    return worker.score()\n"
MAIN = """
import sys
from numba.core import event
import one, two
from engine.compiled.classes import dispatcher
from loop import play
with event.install_recorder("numba:compile") as compiling:
    scores = play(one.Worker()), play(two.Worker())
print(*scores, bool(compiling.buffer))
# The fast back end loads code without importing the compiler.
if not compiling.buffer and "fast" in dispatcher.__module__:
    assert "numba.np.arraymath" not in sys.modules
"""
LOADED, COMPILED = "False", "True"


@both_back_ends
def test_the_cache_follows_the_sources(prelude, tmp_path):
    code, home = tmp_path / "code", tmp_path / "home"
    code.mkdir()
    files = {"rule": RULE.format(1), "one": PLAYER.format(10), "two": PLAYER.format(20)}
    for name, text in (files | {"loop": LOOP, "main": prelude + MAIN}).items():
        (code / f"{name}.py").write_text(text)
    (code / "__pycache__").touch()  # as in a read-only install, even for root
    environment = {name: value for name, value in os.environ.items() if "NUMBA" not in name}
    # On Windows no variable moves the user's cache folder.
    places = ["NUMBA_CACHE_DIR"] if sys.platform == "win32" else ["HOME", "XDG_CACHE_HOME"]
    environment |= dict.fromkeys(places, str(home))
    environment["PYTHONPATH"] = str(Path(engine.__file__).parents[1])

    def outputs(count=1):
        command = [sys.executable, code / "main.py"]
        at_once = [
            subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)
            for _ in range(count)
        ]
        printed = [process.communicate()[0].split() for process in at_once]
        assert not any(process.returncode for process in at_once)
        return printed

    assert [output[:2] for output in outputs(2)] == [["11", "21"]] * 2
    assert outputs() == [["11", "21", LOADED]]

    old = set(home.rglob("*.nbc"))
    (code / "rule.py").write_text(RULE.format(2))
    assert outputs() == [["12", "22", COMPILED]]
    new = set(home.rglob("*.nbc"))
    assert len(new) == len(old) == 2 and not new & old

    cut, zeroed = sorted(new)
    cut.write_bytes(cut.read_bytes()[:100])
    with zeroed.open("r+b") as file:  # in the machine code, where it still unpickles
        file.seek(256)
        file.write(bytes(4096))
    damaged = {file.read_bytes() for file in new}
    assert outputs() == [["12", "22", COMPILED]]
    assert not damaged & {file.read_bytes() for file in new}
    assert outputs() == [["12", "22", LOADED]]


@pytest.mark.parametrize(
    "statement",
    [
        "from kit.parts.rule import score",
        "from kit.parts import rule",
        "from kit.parts import other as first, rule as second",
        "from kit.parts import (  # two (of three)\n    other,\n    rule,\n)",
        "from kit.parts import other, \\\n    rule",
        "import os, kit.parts.rule as rule",
        "import os; from kit.parts import rule",
        "from . import rule",
        "from .rule import *",
        "from ..parts.rule import score",
        "from kit.front import score",
        "from kit import front",
        "import kit.front.empty",
        "try:\n    from . import rule\nexcept ImportError:\n    pass",
        "def later():\n    from kit.parts import rule",
        "def later():\n    from ..front import score",
    ],
)
def test_every_kind_of_import_counts_among_the_sources(statement, tmp_path, monkeypatch):
    files = dict.fromkeys(["parts/__init__", "parts/other", "parts/unused", "front/empty"], "")
    files["parts/rule"], files["front/__init__"] = "score = 1", "from ..parts.rule import score"
    files["parts/user"] = f"{statement}\ndef play(): pass"
    for name, text in files.items():
        (file := tmp_path / "kit" / f"{name}.py").parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    monkeypatch.syspath_prepend(tmp_path)

    def digest(*imported_first):
        try:
            modules = [importlib.import_module(f"kit.parts.{n}") for n in (*imported_first, "user")]
            return source_of(modules[-1].play).digest
        finally:
            for name in [name for name in sys.modules if name.partition(".")[0] == "kit"]:
                del sys.modules[name]

    before = digest()
    (tmp_path / "kit/parts/unused.py").write_text("score = 3")
    assert digest("rule", "unused") == before
    (tmp_path / "kit/parts/rule.py").write_text("score = 22")
    assert digest() != before
