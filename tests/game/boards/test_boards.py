"""What the boards show: colours, fog, labels and the agent's number."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pygame
import pytest

import engine
from engine.agents.insight import Fog, Heat
from engine.experiments.reports.boards.heat import SHADES, shared_scale
from engine.simulation.views import Views
from game.boards.board import HEAT
from game.boards.heat import heat_scales


def scale_of(values, **kind):
    return shared_scale([Heat("x", np.array(values, float), **kind)])


def test_the_cell_by_the_target_is_yellow_for_a_value_and_for_a_cost(window, tmp_path):
    (tmp_path / "row.txt").write_text("S.....G\n")
    lab = window("row.txt", ["ql:alpha=0.5", "planner", "oracle"])
    lab.window.show("Values", True)
    lab.run_to(3000)
    for lane, board in enumerate(lab.window.screen.boards):
        (far_red, far_green, _), (red, green, blue) = (
            lab.ui.surface.get_at(np.add(lab.at(cell, lane), board.size * 0.44).astype(int))[:3]
            for cell in [(1, 1), (6, 1)]
        )
        assert min(red, green) > blue + 40
        assert far_green < far_red < red


def test_values_in_other_units_do_not_flatten_a_board(window):
    agents = ["q:reward=cost,gamma=1", "ql:alpha=0.5", "ql:alpha=1"]
    lab = window("empty@6x6", agents)
    lab.run_to(20_000)
    costs, first, second = (each["max Q"] for each in heat_scales(lab.frame.lanes))
    assert first is second
    assert costs.high < 0 < first.low
    assert all(
        np.ptp(board._fills[board._fills >= HEAT]) > SHADES / 3
        for board in lab.window.screen.boards
    )


def test_the_legend_puts_the_better_end_last_and_a_count_has_other_colours():
    values = [1, 2, 3, 4]
    assert scale_of(values).ends == ("1", "4")
    assert scale_of(values, is_cost=True).ends == ("4", "1")
    assert scale_of(values, is_neutral=True).shades(np.array(values)).min() >= SHADES


@pytest.mark.parametrize("count", [5, 30, 100_000])
@pytest.mark.parametrize(
    ("outlier", "logarithmic", "sign"), [(3e-7, True, "≤"), (-1e6, False, "≤"), (1e9, False, "≥")]
)
def test_an_outlier_leaves_the_others_apart_and_is_owned_up_to(count, outlier, logarithmic, sign):
    usual = np.linspace(0.3, 1, count)
    scale = scale_of([*usual, outlier], logarithmic=logarithmic)
    assert np.ptp(scale.shades(usual)) > SHADES / 3
    assert [end[0] for end in scale.ends if end[0] in "≤≥"] == [sign]


@pytest.mark.parametrize("values", [[1, 1, 1, 1, 1, 9], [1e-300, 1e-200, 1e200, 1e300], [2, 7]])
def test_a_scale_with_no_bulk_to_spread_keeps_its_range(values):
    assert scale_of(values, logarithmic=True)[:2] == (min(values), max(values))


def ledge(tmp_path, trap_cost):
    (path := tmp_path / "ledge.toml").write_text(
        f'format = 1\nagents = ["human"]\n[world]\ntrap_restarts = true\ntrap_cost = {trap_cost}\n'
        'maze = """\n..H.\nSH.G\n"""\n'
    )
    return path


@pytest.mark.parametrize("trap_cost", [0, 99])
def test_a_person_sees_a_trap_that_restarts_once_fallen_into(window, tmp_path, trap_cost):
    lab = window(str(ledge(tmp_path, trap_cost)))

    def shown_after(*keys):
        for key in keys:
            lab.key(key)
            lab.settle()
        board = lab.window.screen.boards[0]
        return [board.is_shown(board.world.state(trap)) for trap in [(2, 2), (3, 1)]]

    assert shown_after("←") == [False, False]
    assert shown_after("→") == [True, False]
    assert shown_after("↑", "→", "→") == [True, True]
    lab.window.editor.change(wall=[(4, 1)])
    lab.settle()
    assert shown_after() == [True, True]
    lab.window.editor.change(clear=[(3, 1)])
    lab.settle()
    assert shown_after() == [True, True]


def test_a_trap_behind_a_fence_stays_unseen(tmp_path):
    run = engine.Run(engine.load_world(ledge(tmp_path, 0)), "random")
    run.edit(cut=[((1, 2), (2, 2)), ((1, 2), (1, 1))])
    run.step(200)
    assert (~Views(run).fog().hidden).sum() == 1


def test_the_cliff_is_seen_and_the_episodes_count_only_where_it_stood(window):
    lab = window("cliff")
    lab.run_to(20_000)
    assert not lab.frame.lanes[0].first(Fog).hidden.any()
    assert engine.load("cliff").run(0).play(500)["seen"][-1] == 48 - 10


def distance(point, start, end):
    along = end - start
    share = np.clip((point - start) @ along / (along @ along), 0, 1)
    return np.hypot(*(start + share * along - point))


@pytest.mark.parametrize("text_scale", [0.75, 1, 1.5, 2])
@pytest.mark.parametrize("size", [(1024, 640), (1366, 850), (1920, 1080), (2560, 1440)])
def test_every_cost_is_on_its_own_edge_alone(window, size, text_scale):
    lab = window("graph", size=size, text_scale=text_scale)
    board = lab.window.screen.boards[0]
    world, ends = board.world, board.points[np.column_stack([board.world.tails, board.world.heads])]
    for rect, action in board.labels:
        distances = [distance(np.array(rect.center), *pair) for pair in ends]
        assert distances.pop(world.edge_of[action]) < 1
        assert min(distances) > min(rect.size) / 3
    assert not any(
        a.rect.inflate(2, 2).colliderect(b.rect) for a, b in combinations(board.labels, 2)
    )
    assert len(board.labels) == len(ends)


def test_the_values_of_nodes_push_no_cost_off_a_small_board(window):
    lab = window("graph", ["sfw", "ql", "entropy", "qlm"])
    lab.run_to(300)
    assert [len(board.labels) for board in lab.window.screen.boards] == [27] * 4


def test_a_long_value_stays_inside_the_agents_disc(window):
    lab = window("lesson:2")
    lab.space.teacher.go(3)
    lab.pause()
    lab.run_to(lab.space.teacher.lesson.cue(3).ends)
    lab.until(lambda: not lab.app._is_moving())
    board = lab.window.screen.boards[0]
    assert len(board._value_text(board.lane.state)) == 6
    radius = pygame.Vector2(board.size * 0.74 * 0.385, 0)  # just inside the rim
    edge = [radius.rotate(turn) + board.centre(board.lane.state) for turn in range(360)]
    assert {lab.ui.surface.get_at(at)[:3] for at in edge} == {board.colour}


def test_a_trap_that_restarts_is_seen_on_a_graph_too():
    edges = [("s", "pit", 1), ("s", "t", 1), ("pit", "beyond", 1)]
    world = replace(engine.Graph.from_edges(edges, start="s", targets=["t"]), trap_restarts=True)
    run = engine.Run(world, "random")
    run.edit(trap=["pit"])
    run.play(20)
    assert np.flatnonzero(Views(run).fog().hidden).tolist() == [world.state("beyond")]
