"""numba's public API gives what its internals give."""

import pickle
import subprocess

import numpy as np
import pytest

from engine import AGENTS, load_world, solve
from engine.compiled import classes
from tests.engine.agents.test_bounds import WORLDS, history
from tests.engine.agents.test_contract import VARIANTS
from tests.engine.compiled.back_ends import PRELUDES, both_back_ends, script


def histories(name):
    specs = [spec for spec in (name, *VARIANTS) if spec.partition(":")[0] == name]
    return [history(world, spec, 1) for spec in specs for world in WORLDS.values()]


def solutions():
    worlds = map(load_world, ["maze:3@8x8", "braided:2@7x7", "roads:4@25"])
    return [solve(world, 0.3, discount=d).values for world in worlds for d in (1, 0.9)]


PUBLICLY = """
import pickle, sys
from tests.engine.compiled import test_back_ends
result = test_back_ends.{}
assert not [name for name in sys.modules if name.startswith("engine.compiled.fast")]
sys.stdout.write(pickle.dumps(result).hex())
"""


def publicly(call, folder):
    text = PRELUDES["public"] + PUBLICLY.format(call)
    return pickle.loads(bytes.fromhex(subprocess.check_output(**script(folder / "run.py", text))))


def effort(name):
    return pytest.mark.long if name in ("ql", "entropy") else pytest.mark.exhaustive


@pytest.mark.parametrize("name", [pytest.param(name, marks=effort(name)) for name in AGENTS])
def test_an_untested_numba_gives_the_same_episodes(name, tmp_path):
    np.testing.assert_equal(publicly(f"histories({name!r})", tmp_path), histories(name))


@pytest.mark.long
def test_an_untested_numba_gives_the_same_solutions(tmp_path):
    np.testing.assert_equal(publicly("solutions()", tmp_path), solutions())


FIELDS = """
from tests.engine.compiled import test_compiled as tests
tests.test_numbers_are_written_back_and_arrays_are_shared()
tests.test_keyword_arguments_count_and_unknown_ones_raise()
tests.test_a_missing_or_mistyped_field_is_an_error()
print("passed")
"""


def test_an_untested_numba_treats_fields_and_arguments_alike(tmp_path):
    how = script(tmp_path / "fields.py", PRELUDES["public"] + FIELDS)
    assert subprocess.check_output(**how).split() == ["passed"]


SWAP = """
import numpy as np
from engine.compiled import NONE, Compiled, Counts, entry, inline
class Row(Compiled):
    cells: Counts
    @inline
    def move(self, origin, to):
        self.cells[to] = self.cells[origin]
@entry
def move(row, origin, to):
    row.move(origin, to)
for origin, to in (np.int32(NONE), 0), (0, NONE), (0, 3):
    row, memory = Row(), np.arange(5)
    row.cells = memory[1:4]
    try:
        move(row, origin, to)
        print(*memory, sep="")
    except IndexError:
        print("refused")
"""


@both_back_ends
def test_an_index_means_what_it_does_in_python_or_is_refused(prelude, tmp_path):
    is_fast = not prelude and classes.dispatcher.__module__.endswith("fast")
    negative = ["refused"] * 2 if is_fast else ["03234", "01214"]
    # The second run loads what the first compiled. The third must not.
    for checks, past_the_end in ("0", "01231"), ("0", "01231"), ("1", "refused"):
        how = script(tmp_path / "swap.py", prelude + SWAP, NUMBA_BOUNDSCHECK=checks)
        assert subprocess.check_output(**how).split() == [*negative, past_the_end]
