"""ql and qlm beside tests/references/li_ql.py.

For the figures of all 975 mazes: python -m tests.engine.agents.tabular.test_reference
"""

import numpy as np
import pytest

from engine import Outcome, Run, paper_maze
from engine.worlds.world import WALL
from tests.references import li_ql

AGENTS = "ql", "qlm"


def obstacles(maze):
    return {maze.place(state) for state in np.flatnonzero(maze.ground == WALL)}


def our_run(number, agent, seed):
    episodes = Run(paper_maze(number), agent, seed=seed).play(li_ql.EPISODES)
    is_shortest = episodes["greedy_cost"][-1] == episodes["optimum"][-1]
    return episodes["steps"].sum(), (episodes["outcome"] == Outcome.TRAP).sum(), is_shortest


def both_sides(agent, mazes):
    """The reference's measures by maze, and ours by seed and maze."""
    numbers = range(1, mazes + 1)
    theirs = [li_ql.run(obstacles(paper_maze(n)), n, memory=agent == "qlm") for n in numbers]
    ours = [[our_run(n, agent, seed) for n in numbers] for seed in range(10)]
    return np.array(theirs, float), np.array(ours, float)


def gaps(theirs, ours):
    """For each measure, our mean less the reference's, in standard errors. Mazes are paired."""
    differences = ours.mean(axis=0) - theirs
    return differences.mean(axis=0) / differences.std(axis=0, ddof=1) * np.sqrt(len(theirs))


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize("number", [25, 908])
def test_on_the_same_moves_both_learn_the_same_values_to_the_bit(agent, number):
    maze = paper_maze(number)
    run, reference, walls = Run(maze, agent), li_ql.QLearner(agent == "qlm"), obstacles(maze)
    cell = li_ql.START
    while run.finished < li_ql.EPISODES:
        assert run.place == cell
        run.step()
        move = maze.action_name(run.walk.last_action)
        next_cell = li_ql.step(walls, cell, move)
        reference.learn(cell, move, next_cell)
        cell = li_ql.START if next_cell in li_ql.REWARDS else next_cell

    assert max(reference.q[li_ql.START].values()) > 0  # the reward has come all the way back
    for cell, values in reference.q.items():
        usable = filter(run.agent.usable.item, run.agent.actions(maze.state(cell)))
        assert {maze.action_name(action): run.agent.q[action] for action in usable} == values


@pytest.mark.parametrize("agent", AGENTS)
def test_whole_runs_agree_in_steps_falls_and_routes(agent):
    assert (abs(gaps(*both_sides(agent, mazes=60))) < 3).all()


if __name__ == "__main__":
    for agent in AGENTS:
        theirs, ours = both_sides(agent, mazes=975)
        rows = ("steps a maze", 1), ("falls a maze", 1), ("mazes on a shortest route", 975)
        for index, (measure, scale) in enumerate(rows):
            seeds = scale * ours[..., index].mean(axis=1)
            print(  # noqa: T201
                f"{agent}, {measure}: reference {scale * theirs[:, index].mean():.2f}, "
                f"ours {seeds.mean():.2f} ({seeds.min():.2f} to {seeds.max():.2f}), "
                f"{gaps(theirs, ours)[index]:+.1f} standard errors"
            )
