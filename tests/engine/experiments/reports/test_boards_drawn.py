"""Boards on matplotlib axes."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import engine
from engine.experiments.reports.boards.figure import draw_boards
from engine.experiments.reports.boards.picture import Picture
from engine.simulation.views import Views


def drawn(picture):
    figure = Figure((5, 4), dpi=80)
    draw_boards(axes := figure.add_subplot(), [picture])
    (canvas := FigureCanvasAgg(figure)).draw()
    return axes, np.asarray(canvas.buffer_rgba())[::-1, :, :3].astype(int)


def test_on_any_axes_a_cell_is_a_unit_and_the_best_move_is_yellow():
    run = engine.Run(engine.load_world("empty@3x1"), "oracle")
    axes, pixels = drawn(Picture.of(run, ["true q values"]))

    def yellowness(x, y):
        column, row = axes.transData.transform((x, y)).astype(int)
        red, green, blue = pixels[row, column]
        return red + green - 2 * blue

    right, *others = (yellowness(*at) for at in ((1.95, 0.75), (1.05, 0.75), (1.25, 0.95)))
    assert right > 200 > max(others)


@pytest.mark.long
@pytest.mark.parametrize(
    ("world", "agent"),
    [
        ("maze:1@7x5", "sfw"),
        ("graph", "entropy"),
        ("teleports", "value-iteration"),
        ("river-swim", "q"),
        ("gym:FrozenLake-v1", "q"),
    ],
)
def test_every_overlay_that_has_something_to_show_changes_the_picture(world, agent):
    run = engine.Run(engine.load_world(world), agent)
    run.step(60)
    bare = drawn(Picture.of(run, []))[1]
    for overlay in Views(run).overlays():
        pixels = drawn(Picture.of(run, [overlay.name]))[1]
        may_be_empty = overlay.name in ("Stale beliefs", "Plan", "Backup", "Fog")
        assert may_be_empty or (pixels != bare).any(), overlay.name
