"""FrozenLake, given our walls, under the numpy loop that tutorials teach."""

import gymnasium
import numpy as np

from benchmarks.peers import ALPHA, CELLS, EPISODES, EPSILON, GAMMA, MOVES, read_mazes, report


def lake_of(maze: np.void) -> gymnasium.Env[int, int]:
    ice = ["S" + "F" * 15, *["F" * 16] * 15]
    lake = gymnasium.make("FrozenLake-v1", desc=ice, is_slippery=False, max_episode_steps=10**9)
    reward = maze["reward"].tolist()
    vars(lake.unwrapped)["P"] = [
        [[(1.0, after, reward[after], reward[after] != 0)] for after in successors]
        for successors in maze["successor"].tolist()
    ]
    return lake


LAKES = [lake_of(maze) for maze in read_mazes(3)]


def train() -> int:
    rng, steps = np.random.default_rng(1), 0
    for lake in LAKES:
        table = np.zeros((CELLS, MOVES))
        for _ in range(EPISODES):
            (cell, _), ended = lake.reset(), False
            while not ended:
                if rng.random() < EPSILON:
                    move = rng.integers(MOVES)
                else:
                    move = rng.choice(np.flatnonzero(table[cell] == table[cell].max()))
                after, reward, ended, *_ = lake.step(int(move))
                table[cell, move] += ALPHA * (
                    float(reward) + GAMMA * table[after].max() - table[cell, move]
                )
                cell, steps = after, steps + 1
    return steps


report(train)
