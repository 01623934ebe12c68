from math import nan

import numpy as np
import pytest

from engine.simulation import measures
from engine.simulation.loop import EPISODE


def episodes(greedy_cost, **columns):
    rows = np.zeros(len(greedy_cost), EPISODE)
    given = {"episode": np.arange(len(rows)) + 1, "optimum": 4, "outcome": 1} | columns
    for name, values in (given | {"greedy_cost": greedy_cost}).items():
        rows[name] = values
    return rows


@pytest.mark.parametrize(
    ("greedy", "converged", "recovered"),
    [
        ([], None, None),
        ([4, 4, 4], 1, 1),
        ([nan, 4, 6, 4, 4], 4, 4),
        ([4, 4, nan], None, None),
        ([nan, 6, 6], 2, None),
        ([6, 4 + 1e-14, 4], 2, 2),
    ],
)
def test_convergence_and_recovery_in_a_still_world(greedy, converged, recovered):
    assert measures.convergence_episode(episodes(greedy)) == converged
    assert measures.recovery_time(episodes(greedy)) == recovered
    assert measures.ends_on_cheapest(episodes(greedy)) == (recovered is not None)


def test_an_edit_starts_the_count_again():
    rows = episodes([6, 4, 4, nan, 7, 5, 5], edits=[0, 0, 0, 2, 2, 2, 2], optimum=[4] * 4 + [5] * 3)
    assert [measures.convergence_episode(part) for part in measures.stretches(rows)] == [2, 6]
    assert (measures.convergence_episode(rows), measures.recovery_time(rows)) == (6, 3)
    assert measures.recovery_time(rows, optimum=np.inf) is None


def test_a_fall_of_the_right_length_is_no_repetition():
    rows = episodes([4] * 4, cost=[9, 4, 4, 4], outcome=[1, 2, 1, 1])
    assert measures.repetition_episode(rows) == 3


def test_efficiency_is_states_over_steps_so_far():
    rows = episodes([nan] * 3, steps=[10, 10, 20], seen=[5, 8, 8])
    assert measures.exploration_efficiency(rows).tolist() == [0.5, 0.4, 0.2]
