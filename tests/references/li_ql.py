"""ql and qlm of Li et al. (2019), in plain Python that shares no code with the engine.

A cell is (column, row), from 1. docs/li.md gives our readings of what the paper leaves unsaid.
"""

import random
from collections import defaultdict

SIZE, START, TARGET, EPISODES = 16, (1, 1), (9, 9), 100  # section 5.1 and Table 3
TRAPS = {(4, 4), (12, 4), (4, 12), (12, 12)}
REWARDS = {TARGET: 1} | dict.fromkeys(TRAPS, -1)  # each of these ends the episode
ALPHA, GAMMA, EPSILON = 0.01, 0.9, 0.1  # Table 4, whose 0.9 is the chance of a greedy move
MOVES = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}


def step(obstacles, cell, move):
    column, row = cell[0] + MOVES[move][0], cell[1] + MOVES[move][1]
    is_open = 1 <= column <= SIZE and 1 <= row <= SIZE and (column, row) not in obstacles
    return (column, row) if is_open else cell


class QLearner:
    """With `memory` it is qlm, which drops each move that has bumped or fallen."""

    def __init__(self, memory=False):
        self.q = defaultdict(lambda: dict.fromkeys(MOVES, 0.0))
        self.memory = memory

    def best_moves(self, cell):  # Eq. 2
        highest = max(self.q[cell].values())
        return [move for move, value in self.q[cell].items() if value == highest]

    def choose(self, cell, rng):  # Eq. 1
        return rng.choice(list(self.q[cell]) if rng.random() < EPSILON else self.best_moves(cell))

    def learn(self, cell, move, next_cell):
        target = REWARDS.get(next_cell, 0) + GAMMA * max(self.q[next_cell].values())
        self.q[cell][move] += ALPHA * (target - self.q[cell][move])
        if self.memory and (next_cell == cell or next_cell in TRAPS):
            del self.q[cell][move]


def shortest_length(obstacles):
    reached, length = {START}, 0
    while TARGET not in reached:
        reached |= {step(obstacles, cell, move) for cell in reached for move in MOVES} - TRAPS
        length += 1
    return length


def run(obstacles, seed, memory=False):
    """A run's steps, its episodes that end in a trap, and whether it ends on a shortest route."""
    learner, rng = QLearner(memory), random.Random(seed)
    steps = falls = 0
    for _ in range(EPISODES):
        cell = START
        while cell not in REWARDS:
            move = learner.choose(cell, rng)
            next_cell = step(obstacles, cell, move)
            learner.learn(cell, move, next_cell)
            cell, steps = next_cell, steps + 1
        falls += cell in TRAPS

    cell = START
    for _ in range(shortest_length(obstacles)):
        if cell not in REWARDS:
            cell = step(obstacles, cell, learner.best_moves(cell)[0])
    return steps, falls, cell == TARGET
