import numpy as np
import pygame
import pytest

from game.boards.raster import draw_many

WHITE = 255, 255, 255


def inked(starts, ends, widths, clip=None):
    surface = pygame.Surface((200, 200), depth=32)
    surface.set_clip(clip)
    draw_many(surface, np.array(starts, float), np.array(ends, float), np.array(widths), WHITE)
    return pygame.surfarray.array_red(surface) / 255


def test_a_line_covers_its_length_times_its_width():
    dice = np.random.default_rng(0)
    for width in 0.5, 1, 2.3, 9:
        for turn in dice.uniform(0, 2 * np.pi, 12):
            half = 80 * np.array([np.cos(turn), np.sin(turn)])
            area = inked([100 - half], [100 + half], [width]).sum()
            assert area == pytest.approx(160 * width, rel=0.03)


def test_nothing_is_drawn_outside_the_clip_whatever_the_numbers():
    dice = np.random.default_rng(1)
    odd = [-1e300, -1e9, -5, 0, 49.9, 50, 120, 150, 199.5, 1e9, np.inf, np.nan]
    starts, ends = dice.choice(odd, (2, 3000, 2))
    image = inked(starts, ends, dice.uniform(0, 30, 3000), (50, 60, 100, 70))
    assert image.sum() == image[50:150, 60:130].sum() > 0
