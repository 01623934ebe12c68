"""A step is judged for its choice and for its luck, and the true overlays tell the truth."""

import numpy as np
import pytest

import engine
from engine import Change, Run
from engine.simulation.verdict import judged
from engine.simulation.views import Views


def verdicts(world, steps):
    """Of a random walk: for each episode, its row and the steps with their verdicts."""
    run, own = Run(world, "random"), []
    for _ in range(steps):
        episodes, step, _ = run.explained_step()
        own.append((step, judged(world, step)))
        if len(episodes):
            yield episodes[0], own
            own = []


@pytest.mark.parametrize("noise", [0, 0.3])
def test_a_return_is_the_value_of_the_start_less_the_regrets_plus_the_luck(noise):
    world = engine.load_world("russell-norvig").edited(Change(noise=noise))
    played = [*verdicts(world, 600)]
    assert len(played) > 10
    for episode, steps in played:
        regret = sum(verdict.regrets[step.action] for step, verdict in steps)
        luck = sum(verdict.luck for _, verdict in steps)
        assert regret == pytest.approx(episode["regret"])
        assert episode["return"] == pytest.approx(0.70530822 - regret + luck)


def test_luck_evens_out_with_a_discount_and_traps_that_lose_the_trip():
    world = engine.load_world("book-grid").edited(Change(worth=(((4, 2), "start"),)))
    seen = {}
    for _, steps in verdicts(world, 4000):
        for step, verdict in steps:
            seen.setdefault(step.action, {})[step.next_state] = verdict.chance, verdict.luck
    known = [np.array([*each.values()]).T for each in seen.values()]
    whole = [(chances, luck) for chances, luck in known if chances.sum() == pytest.approx(1)]
    assert len(whole) > 25 and any(luck.any() for _, luck in whole)
    assert [chances @ luck for chances, luck in whole] == pytest.approx([0] * len(whole), abs=1e-9)


def test_in_a_sure_world_a_bump_and_a_step_back_are_regretted_and_nothing_is_luck():
    world = engine.load_world("empty@3x1")
    (_, verdict), *_ = (
        pair for _, steps in verdicts(world, 60) for pair in steps if pair[0].state == 1
    )
    regrets = {world.action_name(action): own for action, own in verdict.regrets.items()}
    assert (regrets, verdict.luck) == ({"up": 1, "right": 0, "down": 1, "left": 2}, 0)


def best_moves(world):
    moves = {}
    for action in np.flatnonzero(Views(Run(world, "random")).best_moves().weights):
        moves.setdefault(world.name(world.dynamics.origin[action]), []).append(
            world.action_name(action)
        )
    return moves


def test_the_optimal_moves_are_the_books_and_all_that_tie():
    rows = ["right right right -", "up - up -", "up left left left"]
    expected = {
        f"{column},{row}": [move]
        for row, moves in enumerate(rows, 1)
        for column, move in enumerate(moves.split(), 1)
        if move != "-"
    }
    assert best_moves(engine.load_world("russell-norvig")) == expected
    assert best_moves(engine.load_world("empty@2x2"))["1,1"] == ["right", "down"]
