"""Q on the board, the chart's measures, and sweeps, as a user asks for them."""

import numpy as np
import pytest

from engine.race.gauge import Gauge
from game.boards.board import HEAT, palette
from game.boards.heat import heat_scales


@pytest.mark.parametrize("world", ["russell-norvig", "gym:FrozenLake-v1"])
def test_each_triangle_has_the_colour_and_the_number_of_its_own_move(window, monkeypatch, world):
    lab = window(world, ["oracle"], size=(1366, 1000))
    lab.run_to(1)
    lab.window.worker.want(overlays={"*": False, "True Q values": True})
    lab.settle()
    lane, board, written = lab.window.lane, lab.window.screen.boards[0], {}
    monkeypatch.setattr(type(board), "write", lambda _, text, at, *more: written.update({text: at}))
    lab.point((0, 0))
    state, scale = 2, heat_scales([lane])[0][lane.heat.label]
    ways = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}
    for action in range(*lane.world.first[state : state + 2]):
        q = lane.world.optimal.q[action]
        at = board.centre(state) + 0.44 * board.size * np.array(
            ways[lane.world.action_name(action)]
        )
        colour = palette(lab.ui.theme)[HEAT + int(scale.shades(np.array([q]))[0])]
        assert tuple(lab.ui.surface.get_at(at.astype(int).tolist()))[:3] == colour
        assert f"{q:.2g}" in written


def test_every_measure_is_a_click_away_alone_and_over_seeds(window):
    lab = window("empty@4x4", ["q", "sfw"])
    lab.run_to(600)
    for gauge in Gauge:
        lab.click("gauge")
        lab.click(f"item {gauge.title}")
        lab.settle()
        assert lab.frame.gauge is gauge and np.isfinite(lab.frame.lanes[0].trace.mean).all()
    errors = lab.frame.lanes[0].trace.mean
    assert errors[-1] < errors[0] / 2 and np.isnan(lab.frame.lanes[1].trace.mean).all()
    lab.key("Shift+O")
    lab.click("item Smooth over 5")
    lab.key("K")
    lab.settle()
    band = lab.space.luck.bands[0]
    assert lab.frame.smoothing == 5 and (band.low < band.high).any()


def test_a_sweep_stands_while_its_own_slider_moves_and_follows_an_edit(window):
    lab = window("graph", ["planner"])
    lab.click("rate name")
    lab.click("sweep range")
    lab.type("0:2:3")
    lab.key("Enter")
    assert lab.window.dialog  # it says what is wrong, and keeps what was typed
    lab.key("Ctrl+A")
    lab.type("0,1")
    lab.key("Enter")
    lab.settle()
    found = lab.window.sweeping.found
    assert found.intervals[0, 0] == pytest.approx([4, 46.2], rel=0.05) and found.seeds == 20
    lab.click("rate")
    lab.settle()
    assert lab.window.sweeping.found is found
    lab.window.editor.change(costs=[("1", "2", 1.5)])
    lab.until(lambda: lab.window.sweeping.found not in (found, None))
    lab.settle()
    assert lab.window.sweeping.found.intervals[0, 0, 0] == 4.5
    lab.click("end sweep")
    assert lab.zone("recent") and not lab.window.sweeping.axis


def test_the_lesson_on_entropy_plots_cost_against_rate(window):
    lab = window("lesson:5")
    lab.space.teacher.go(4)
    lab.pause()
    lab.until(lambda: (found := lab.window.sweeping.found) and found.seeds == 20)
    costs = lab.window.sweeping.found.intervals[0, 0]
    assert costs[[0, 10, 20]] == pytest.approx([4, 6, 46.2], rel=0.06)
    lab.space.teacher.go(0)
    lab.pause()
    assert not lab.window.sweeping.axis
