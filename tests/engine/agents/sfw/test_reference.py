"""SFW beside the plain reference, on the same mazes.

For the figures of all 975: python -m tests.engine.agents.sfw.test_reference
"""

import random

import numpy as np

from engine import Outcome, Run, paper_maze
from engine.worlds.world import WALL
from tests.references import sfw

TRAPS = {(4, 4), (12, 4), (4, 12), (12, 12)}


def reference(number):
    maze = paper_maze(number)
    cells = {maze.place(state) for state in np.flatnonzero(maze.ground != WALL).tolist()}

    def env(cell, move):
        ahead = cell[0] + move[0], cell[1] + move[1]
        return ahead if ahead in cells else cell

    log = sfw.play(env, (1, 1), (9, 9), TRAPS, 100, random.Random(number))
    falls = sum(end in TRAPS for _, end in log)
    return log[-1] == (maze.optimum, (9, 9)), sum(steps for steps, _ in log), falls


def ours(number):
    log = Run(paper_maze(number)).play(100)
    falls = (log["outcome"] == Outcome.TRAP).sum()
    return log["cost"][-1] == log["optimum"][-1], log["steps"].sum(), falls


def test_it_agrees_with_the_reference_on_the_numbered_mazes():
    found, expected = (np.array([play(n) for n in range(1, 61)]) for play in (ours, reference))
    assert found[:, 0].all() and expected[:, 0].all()
    gaps = (found - expected)[:, 1:]
    assert (abs(gaps.mean(0)) < 3 * gaps.std(0) / len(gaps) ** 0.5).all()


if __name__ == "__main__":
    for play in ours, reference:
        shortest, steps, falls = np.mean([play(n) for n in range(1, 976)], axis=0)
        line = f"{play.__name__}: {shortest:.1%} shortest, {steps:.0f} steps, {falls:.2f} falls"
        print(line)  # noqa: T201
