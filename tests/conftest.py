"""Settings for all tests: no display, the same examples on every run, and which are long."""

import os

import pytest
from hypothesis import settings

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("SDL_AUDIODRIVER", "dummy")

settings.register_profile("wanderlab", derandomize=True, deadline=None, database=None)
settings.load_profile("wanderlab")

# Compiling is most of the tests' time, so these agents are left to the long tests.
LONG_AGENTS = {"double-q", "dyna-q", "dyna-q+", "expected-sarsa", "freespace", "mbie-eb"}
LONG_AGENTS |= {"monte-carlo", "policy-iteration", "prioritized-sweeping", "psrl", "r-max"}
LONG_AGENTS |= {"sarsa-lambda", "value-iteration"}


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(items):
    for item in items:
        values = item.callspec.params.values() if hasattr(item, "callspec") else ()
        names = {value.partition(":")[0] for value in values if isinstance(value, str)}
        if names & LONG_AGENTS and not item.get_closest_marker("exhaustive"):
            item.add_marker(pytest.mark.long)
