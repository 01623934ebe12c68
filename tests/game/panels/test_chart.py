"""The chart hides nothing, judged by its pixels."""

import numpy as np
import pygame
import pytest

import engine
from game.panels import chart

RARE_TRAP = "S.....G\n.......\n.......\n......H\n"


def painted(lab, rect, lane):
    """For each pixel, by column and row, whether it has the lane's colour."""
    pixels = pygame.surfarray.array3d(lab.ui.surface.subsurface(rect)).astype(int)
    return np.abs(pixels - lab.ui.theme.lane(lane)).max(2) < 48


@pytest.fixture
def charts(monkeypatch):
    drawn, draw = [], chart.Chart.draw
    monkeypatch.setattr(chart.Chart, "draw", lambda self: (drawn.append(self), draw(self)))
    return drawn


def strip(lab, drawn):
    area = lab.zone("chart area").rect
    top = drawn._axes.plot.bottom + lab.ui.px(5)
    return painted(lab, pygame.Rect(area.x, top, area.width + 1, area.bottom - top), 0)


def test_each_fall_of_the_random_walk_has_a_cross_and_a_bar(window, charts, monkeypatch):
    lab = window("lesson:1")
    lab.space.teacher.go(3)
    lab.pause()
    cue = lab.space.teacher.lesson.cue(3)
    lab.run_to(cue.ends)
    failed = cue.scenario.run(0).play(100)["outcome"] != engine.Outcome.TARGET
    assert failed.sum() > 85
    middles = charts[-1]._axes.x(np.arange(1, 101))
    bars = strip(lab, charts[-1])[middles.astype(int) - 1 - charts[-1]._axes.plot.x].any(1)
    assert bars.tolist() == failed.tolist()

    scattered = []
    monkeypatch.setattr(lab.ui, "scatter", lambda image, at: scattered.extend(at[:, 0]))
    charts[-1]._draw_lines()
    assert scattered == middles[failed].tolist()


@pytest.mark.parametrize("episodes", [900, 50_000])
def test_a_rare_failure_shows_among_any_number_of_episodes(window, charts, tmp_path, episodes):
    (path := tmp_path / "rare.txt").write_text(RARE_TRAP)
    agent = "ql:alpha=0.5,epsilon=0.3"
    log = engine.load(path).with_agents([agent]).run(0).play(episodes)
    falls = log["episode"][log["outcome"] != engine.Outcome.TARGET]
    assert 0 < len(falls) < episodes / 20
    lab = window(str(path), [agent])
    lab.run_to(int(log["clock"][-1]))
    bars = np.flatnonzero(strip(lab, charts[-1]).any(1)) + charts[-1]._axes.plot.x
    apart = np.abs(np.subtract.outer(charts[-1]._axes.x(falls), bars))
    assert apart.min(1).max() <= 2  # each fall has a bar
    assert apart.min(0).max() <= 3  # and each bar a fall


@pytest.mark.parametrize("text_scale", [0.75, 1, 1.5])
def test_four_equal_curves_all_show(window, charts, text_scale):
    lab = window("empty@4x4", ["oracle"] * 4, size=(1920, 1200), text_scale=text_scale)
    lab.run_to(6 * 18)
    left, right = charts[-1]._axes.x(np.array([2, 8])).astype(int).tolist()
    plot = charts[-1]._axes.plot
    stretch = pygame.Rect(left, plot.y, right - left, plot.height)
    shares = [painted(lab, stretch, lane).any(1).mean() for lane in range(4)]
    assert min(shares) > 0.3
