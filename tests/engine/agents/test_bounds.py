"""Compiled code does what plain Python does, and that stays inside its arrays."""

from dataclasses import replace

import numpy as np
import pytest

from engine import AGENTS, Change, Graph, Run, paper_graph, paper_maze
from engine.compiled import Compiled
from tests.engine.agents.test_contract import CHANCY, VARIANTS, random_edits, rule_edits, stepped

ONE_WAY = [(node, (node * step + 1) % 9, 1 + node % 3) for node in range(9) for step in (1, 2)]
WORLDS = {
    "maze": paper_maze(3, 6, 6),
    "cliff": replace(paper_maze(4, 6, 6), moves=8, trap_restarts=True, trap_cost=3.0),
    "graph": paper_graph(),
    "one-way": Graph.from_edges(ONE_WAY, start=0, targets=[5, 8], directed=True),
    **{f"chancy {name}": CHANCY[name] for name in ("maze", "graph", "rewards", "endless table")},
}


class Strict(np.ndarray):
    """numpy refuses an index past the end. This refuses NONE too."""

    def __getitem__(self, index):
        return super().__getitem__(from_the_start(index))

    def __setitem__(self, index, value):
        super().__setitem__(from_the_start(index), value)


def from_the_start(index):
    for part in index if type(index) is tuple else (index,):
        if isinstance(part, int | np.integer) and part < 0:
            raise IndexError(f"index {part}")
    return index


def view_arrays_as(kind, owner):
    for name, value in vars(owner).items():
        if isinstance(value, Compiled):
            view_arrays_as(kind, value)
        elif isinstance(value, np.ndarray):
            vars(owner)[name] = value.view(kind)


def strictly(_, loop):
    def checked_loop(*args):
        owners = [arg for arg in args if isinstance(arg, Compiled)]
        for owner in owners:
            view_arrays_as(Strict, owner)
        try:
            with np.errstate(all="ignore"):
                return loop(*args)
        finally:
            for owner in owners:
                view_arrays_as(np.ndarray, owner)

    return checked_loop


def history(world, agent, seed):
    changes = (rule_edits if world in CHANCY.values() else random_edits)(world, seed, count=8)
    if agent == "human":
        moves = [world.action_name(step * 7 % world.actions) for step in range(250)]
        changes += [Change(step=step, move=move) for step, move in enumerate(moves, 1)]
    run = Run(world, agent, seed=seed, changes=changes, max_steps=40)
    episodes = stepped(run, 250)
    assert run.walk.traffic.any() or len(episodes) or run.walk.thoughts
    columns = [episodes[name] for name in episodes.dtype.names]
    return columns, run.walk.traffic, run.walk.thoughts, run.agent.rng.state


@pytest.mark.parametrize("agent", [*AGENTS, *VARIANTS])
@pytest.mark.parametrize("world", WORLDS.values(), ids=WORLDS)
def test_plain_python_stays_in_bounds_and_agrees_with_compiled_code(world, agent, monkeypatch):
    kind = AGENTS[agent.partition(":")[0]]
    if "planning" in kind.parameters():
        agent += ":planning=5"
    seeds = (1,) if world in CHANCY.values() else (1, 2)
    compiled = [history(world, agent, seed) for seed in seeds]
    monkeypatch.setattr(kind, "compiled", False)
    monkeypatch.setattr(kind, "hosted", strictly)
    np.testing.assert_equal([history(world, agent, seed) for seed in seeds], compiled)
