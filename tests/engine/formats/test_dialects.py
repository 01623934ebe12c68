"""However a world is written, it opens as that world or the lab asks. It never opens as another."""

import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from engine import InputError, Maze, OpenQuestionError
from engine.formats.choices import Choices
from engine.formats.world_file import read_world
from engine.worlds.world import WALL
from tests.engine.formats import dialects

SEEDS = [pytest.param(range(500), id="few"), pytest.param(range(500, 5000), marks=pytest.mark.long)]


def outcome(content, answers, is_right, **given):
    """Read it as a user would: with no flag, and then with the answer to each question."""
    keys = {"direction": "directed", "target": "targets"}
    for asked in range(7):
        try:
            world = read_world(Path("file"), content, Choices(**given))
        except OpenQuestionError as question:
            key = keys.get(question.missing, question.missing)
            key = "legend" if "--legend" in str(question) else key
            if key in answers and key not in given:
                given[key] = answers[key]
                continue
        except InputError:
            pass
        else:
            assert is_right(world), (content, given)
            return "asked" if asked else "opened"
        break
    assert is_right(read_world(Path("file"), content, Choices(**answers))), content
    return "refused"


@pytest.mark.parametrize("seeds", SEEDS)
def test_a_maze_is_never_read_as_another(seeds):
    outcomes = Counter()
    for dice in map(random.Random, seeds):
        cells = dialects.random_maze(dice)
        write = dialects.drawn_maze if dice.random() < 0.1 else dialects.written_maze
        content, answers = write(cells, dice)

        def is_right(maze, cells=cells):
            if not isinstance(maze, Maze):
                return False
            found = (maze.ground == WALL).astype(int)
            found[maze.start], found[list(maze.targets)] = 2, 3
            return np.array_equal(found.reshape(-1, maze.width), cells) and maze.toll.max() == 1

        outcomes[outcome(content, answers, is_right)] += 1
    assert min(outcomes["opened"], outcomes["asked"]) > 0.3 * len(seeds)
    assert outcomes["refused"] < 0.03 * len(seeds), outcomes


@pytest.mark.parametrize("seeds", SEEDS)
def test_a_graph_is_never_read_as_another(seeds, arcs):
    outcomes = Counter()
    for dice in map(random.Random, seeds):
        graph = dialects.random_graph(dice)
        content, answers, names = dialects.written_graph(graph.copy(), dice)
        ways = graph.to_directed().edges(data="cost")
        meant = {(names[tail], names[head]): cost for tail, head, cost in ways}
        ends = {"start": names[1], "targets": [names[2]]}

        def is_right(world, meant=meant):
            return world.noun == "graph" and arcs(world) == meant

        given = ends if dice.random() < 0.7 else {}
        outcomes[outcome(content, answers | ends, is_right, **given)] += 1
    assert min(outcomes["opened"], outcomes["asked"]) > 0.2 * len(seeds)
    assert outcomes["refused"] < 0.03 * len(seeds), outcomes
