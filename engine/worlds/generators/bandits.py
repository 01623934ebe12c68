"""Numbered bandits, as in Sutton and Barto's ten-armed testbed (section 2.3)."""

from dataclasses import replace

from engine.compiled import Rng
from engine.errors import InputError
from engine.worlds.table import Table

MAX_ARMS = 1000


def bandit(number: int = 1, arms: int = 10) -> Table:
    """Each arm's mean is drawn from N(0, 1), and it pays that with a noise of 1. A pull ends it."""
    if not 2 <= arms <= MAX_ARMS:
        raise InputError(f"a bandit has from 2 to {MAX_ARMS:,} arms")
    rng = Rng(number, "bandit")
    rows = [
        ("choose", f"arm {arm}", "paid", 1, round(rng.normal(), 3), 1) for arm in range(1, arms + 1)
    ]
    return replace(Table.from_transitions(rows), stream=number - 1)
