import hashlib
import math
import pickle
import random
from dataclasses import replace

import numpy as np
import pytest

from engine import Edit, Graph, InputError, Maze, Outcome, paper_graph, paper_maze
from engine.formats.mazes.text import read_maze_text, write_maze_text
from engine.worlds.maze import MOVES
from engine.worlds.world import PIT, WALL


def maze(rows, **fields):
    return replace(read_maze_text(rows.replace(" ", "\n")), **fields)


def move(world, place, name):
    """Where a move leads, what it costs, and how it leaves the episode."""
    state, moves = world.state(place), world.dynamics
    actions = range(moves.first[state], moves.first[state + 1])
    (action,) = (a for a in actions if moves.present[a] and world.action_name(a) == name)
    after = moves.successor[action]
    return world.place(after), moves.cost[action], Outcome(moves.ending[after]).name


@pytest.mark.parametrize(
    ("place", "name", "expected"),
    [
        ((1, 1), "right", ((2, 1), 1, "ONGOING")),
        ((1, 1), "up", ((1, 1), 1, "ONGOING")),
        ((1, 2), "left", ((1, 2), 1, "ONGOING")),
        ((2, 1), "right", ((2, 1), 1, "ONGOING")),
        ((1, 1), "down", ((1, 2), 5, "ONGOING")),
        ((1, 2), "up", ((1, 1), 1, "ONGOING")),
        ((2, 1), "down", ((2, 2), 1, "TRAP")),
        ((3, 2), "down", ((3, 3), 1, "TARGET")),
    ],
)
def test_moves_bumps_mud_traps_and_targets(place, name, expected):
    assert move(maze("S.# 5H. ..G"), place, name) == expected


def test_a_thin_wall_blocks_both_ways_until_it_is_joined():
    world = maze("S. .G").edited(Edit(cut=[((2, 1), (1, 1))]))
    assert move(world, (1, 1), "right")[0] == (1, 1)
    assert move(world, (2, 1), "left")[0] == (2, 1)
    assert move(world, (1, 2), "right")[0] == (2, 2)
    assert move(world.edited(Edit(join=[((1, 1), (2, 1))])), (1, 1), "right")[0] == (2, 1)


def test_a_diagonal_costs_root_two_and_cuts_no_corner():
    assert maze("S. .G", moves=8).optimum == math.sqrt(2)
    assert maze("S# .G", moves=8).optimum == 2
    assert maze("S# #G", moves=8).optimum == math.inf
    assert maze("S. .G", moves=8).edited(Edit(cut=[((1, 2), (2, 2))])).optimum == 2


def test_the_cliff_sends_the_agent_back_at_a_price():
    cliff = maze(".... SHHG", trap_cost=99.0, trap_restarts=True)
    assert move(cliff, (2, 1), "down") == ((1, 2), 100, "ONGOING")
    assert cliff.optimum == 5


@pytest.mark.parametrize("seed", range(30))
def test_every_move_of_a_random_maze_follows_the_rules(seed, true_cost):
    draw = random.Random(seed)
    width, height = draw.randint(1, 7), draw.randint(2, 7)
    cells = [(x, y) for x in range(1, width + 1) for y in range(1, height + 1)]
    walls = {cell for cell in cells[1:-1] if draw.random() < 0.2}
    mud = {cell: draw.randint(1, 9) for cell in cells if cell not in walls}
    pairs = [(a, b) for a in cells for b in cells if a < b and math.dist(a, b) == 1]
    fences = [pair for pair in pairs if draw.random() < 0.15]
    edit = Edit(wall=list(walls), mud=[(*cell, cost) for cell, cost in mud.items()], cut=fences)
    world = replace(Maze.empty(width, height), moves=8).edited(edit)

    def is_open(a, b):
        return b in mud and tuple(sorted((a, b))) not in fences

    for x, y in mud:
        for name, (across, down) in MOVES.items():
            goal, corners = (x + across, y + down), [(x + across, y), (x, y + down)]
            if across and down:
                passes = all(is_open((x, y), c) and is_open(c, goal) for c in corners)
            else:
                passes = is_open((x, y), goal)
            place, cost, _ = move(world, (x, y), name)
            assert place == (goal if passes else (x, y))
            assert cost == pytest.approx(math.hypot(across, down) * (mud[goal] if passes else 1))
    assert world.optimum == pytest.approx(true_cost(world))


def test_an_edit_makes_a_new_world():
    world = maze("S.. ... ..G")
    edit = Edit(wall=[(2, 1)], trap=[(2, 2)], mud=[(1, 2, 4)], start=(1, 3), targets=[(3, 1)])
    assert write_maze_text(world.edited(edit)).split() == [".#G", "4H.", "S.."]
    assert write_maze_text(world).split() == ["S..", "...", "..G"]


def test_an_edit_is_the_same_value_however_it_is_written():
    ways = [[[2, 1]], {(2, 1)}, np.array([[2, 1]]), zip([2], [np.int64(1)], strict=True)]
    assert {Edit(wall=way) for way in ways} == {Edit(wall=((2, 1),))}


def test_a_wall_under_a_marker_waits_until_the_marker_moves():
    world = maze("S.G").edited(Edit(wall=[(1, 1), (3, 1)]))
    assert world.optimum == 2
    assert move(world.edited(Edit(targets=[(1, 1)], start=(2, 1))), (2, 1), "right")[0] == (2, 1)


@pytest.mark.parametrize(
    ("world", "edit", "message"),
    [
        (paper_maze(), Edit(wall=[(17, 1)]), "outside the maze"),
        (paper_maze(), Edit(wall=[(1.5, 1)]), "not a cell"),
        (paper_maze(), Edit(wall=[(1, 2, 3)]), "not a cell"),
        (paper_maze(), Edit(cut=[((16, 1), (1, 2))]), "not side by side"),
        (paper_maze(), Edit(mud=[(2, 2, 0)]), "from 1 to 9"),
        (paper_maze(), Edit(remove=["1"]), "does not apply to a maze"),
        (paper_graph(), Edit(costs=[(1, 13, 1)]), "no edge"),
        (paper_graph(), Edit(costs=[(1, 2, -1)]), "a cost must be"),
        (paper_graph(), Edit(connect=[(1, 13, math.nan)]), "a cost must be"),
        (paper_graph(), Edit(nodes=[("x", math.inf, 0)]), "finite"),
        (paper_graph(), Edit(start="113"), "did you mean"),
    ],
)
def test_a_bad_edit_names_its_cause(world, edit, message):
    with pytest.raises(InputError, match=message):
        world.edited(edit)


def test_the_numbered_mazes_never_change_and_are_all_solvable():
    checksum = hashlib.sha256()
    for number in range(1, 976):
        world = paper_maze(number)
        assert np.bincount(world.ground)[[WALL, PIT]].tolist() == [46, 4]
        assert 16 <= world.optimum < math.inf
        checksum.update(write_maze_text(world).encode())
    assert checksum.hexdigest()[:16] == "6ac3cde684e77dd8"


@pytest.mark.parametrize("size", [(4, 4), (9, 31), (4, 20_000), (20_000, 4), (8, 20_000)])
def test_numbered_mazes_of_any_shape_are_solvable(size):
    assert all(paper_maze(number, *size).optimum < math.inf for number in (1, 2, 3))


def test_the_graph_has_the_costs_that_the_paper_states():
    assert [paper_graph(*costs).optimum for costs in [(1, 2), (3, 6), (3, 1)]] == [4, 12, 4]


def test_routes_are_cheapest_on_random_graphs_and_mazes(random_graph, true_cost):
    for world in [*map(random_graph, range(200)), *map(paper_maze, range(1, 21))]:
        assert world.optimum == pytest.approx(true_cost(world))
        if world.optimum < math.inf:
            moves, actions = world.dynamics, world.route.actions
            stops = [world.start, *moves.successor[actions]]
            assert stops[:-1] == moves.origin[actions].tolist() and stops[-1] in world.targets
            assert moves.cost[actions].sum() == pytest.approx(world.optimum)


def test_graph_edits():
    world = Graph.from_edges([("a", "b", 1), ("b", "c", 1)], start="a", targets=["c"])
    story = [
        (Edit(costs=[("c", "b", 4)]), 5),
        (Edit(nodes=[("d", 0, 0)], connect=[("a", "d", 1), ("d", "c", 2)]), 3),
        (Edit(cut=[("d", "a")]), 5),
        (Edit(connect=[("d", "a", 0)]), 2),
        (Edit(wall=["d"]), 5),
        (Edit(remove=["b"]), math.inf),
        (Edit(clear=["d"]), 2),
        (Edit(trap=["d"]), math.inf),
    ]
    for edit, optimum in story:
        world = world.edited(edit)
        assert (world.optimum, world.tidied().optimum) == (optimum, optimum)


def test_what_an_edit_carries_over_is_what_a_fresh_world_works_out(random_graph):
    for seed in range(40):
        draw, world = random.Random(seed), random_graph(seed)
        for _ in range(12):
            edge, (a, b) = draw.randrange(len(world.tails)), draw.choices(world.names, k=2)
            ends = world.names[world.tails[edge]], world.names[world.heads[edge]]
            edits = [
                *(Edit(nodes=[(name, 1, seed)]) for name in (a, f"new {world.states}")),
                *(Edit(connect=[(a, b, 2)]), Edit(costs=[(*ends, 9)]), Edit(cut=[ends])),
                *(Edit(remove=[a]), Edit(wall=[a]), Edit(start=a)),
            ]
            edit, before = draw.choice(edits), world.positions
            world = world.edited(edit)
            fresh = pickle.loads(pickle.dumps(world, protocol=4))
            assert "dynamics" not in vars(fresh) and not fresh.costs.flags.writeable
            np.testing.assert_equal(vars(world.dynamics), vars(fresh.dynamics))
            assert (world.optimum, world.cost_unit) == (fresh.optimum, fresh.cost_unit)
            assert world.numbers(world.names) == list(range(world.states))
            np.testing.assert_equal(world.positions, fresh.positions)
            assert edit.nodes or np.array_equal(world.positions, before)


def test_moving_a_node_rebuilds_nothing():
    world = paper_graph()
    route = world.route
    assert world.edited(Edit(nodes=[("3", 0, 0)])).route is route
