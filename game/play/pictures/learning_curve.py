"""The chart of a Coach level."""

import math

import numpy as np
import pygame
from pygame import Rect

from game.play.state.puzzle import Puzzle
from game.ui.canvas import BODY, SMALL, TINY
from game.ui.widgets import Ui

_TICKS = 0, 1, 3, 10, 30, 100, 300, 1000, 3000, 10_000
_POINTS = 100  # of a curve; each is the mean of some trips


def draw_learning_curve(ui: Ui, puzzle: Puzzle, rect: Rect) -> None:
    """What each trip gives up, with the player's settings and with the first ones."""
    theme = ui.theme
    ui.box(rect, theme.panel, 12, theme.rule)
    plot = ui.inset(rect, 14, 8)
    head, foot = ui.take(plot, "top", 22), ui.take(plot, "bottom", 18)
    curves = [
        ("at first", puzzle.idle.trial.regrets, theme.muted),
        ("with your settings", puzzle.shown.trial.regrets, theme.good),
    ]
    for name, _, colour in curves[::-1]:
        head.width -= ui.text(name, head, SMALL, theme.muted, "right")
        ui.icon("minus", ui.take(head, "right", 24).center, colour, 20)
        ui.take(head, "right", 8)
    ui.text(f"{puzzle.level.label.capitalize()} on each trip", head, BODY)
    labels = ui.take(plot, "left", 42)
    ui.take(plot, "top", 8)
    most = max(float(values.max()) for _, values, _ in curves)
    top = math.log1p(next((tick for tick in _TICKS if tick >= max(most, 1)), most))
    last_y = -math.inf
    for tick in _TICKS[::-1]:
        y = round(plot.bottom - plot.height * math.log1p(tick) / top)
        if y >= plot.y and y - last_y > ui.px(15):
            ui.fill((plot.x, last_y := y, plot.width, 1), theme.rule)
            words = Rect(labels.x, y - ui.px(8), labels.width - ui.px(6), ui.px(16))
            ui.text(f"{tick:,}", words, TINY, theme.muted, "right")
    foot.x, foot.width = plot.x, plot.width
    ui.text("trip 1", foot, TINY, theme.muted)
    ui.text(f"trip {puzzle.level.episodes}", foot, TINY, theme.muted, "right")
    for _, values, colour in curves if puzzle.level.episodes > 1 else ():
        values = np.array([*map(np.mean, np.array_split(values, min(len(values), _POINTS)))])
        xs = np.linspace(plot.x, plot.right, len(values))
        ys = plot.bottom - plot.height * np.log1p(values.clip(0)) / top
        for lift in range(ui.px(2)):
            pygame.draw.aalines(
                ui.surface, colour, False, np.column_stack([xs, ys - lift]).tolist()
            )
