"""A picture or an animation of a race, for slides. It needs no display."""

from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pygame

from engine import InputError, Scenario
from engine.doors.window import Gauge, Lab, replacing
from game.actions.figures import Paper, save_boards, save_chart
from game.actions.saving import save_png
from game.panels.workspace import Workspace
from game.state.background import Work, in_one_go
from game.state.frame import Wanted, make_frame
from game.state.storage import Preferences
from game.state.window_state import WindowState
from game.ui.theme import load_theme
from game.ui.widgets import Ui
from game.window.layout import draw

if TYPE_CHECKING:
    from PIL import Image

SIZE = 1280, 720
_FRAMES, _FRAME_MS, _LAST_FRAME_MS = 150, 80, 2500
_POINTS = 1100, 620  # the picture's size in points, which sets how large its type is


def record(scenario: Scenario, clock: int, paper: Paper, wanted: Wanted) -> Work:
    """A PNG shows the race at `clock`, and a GIF the way there."""
    space = _studio(paper.pixels, paper.theme)
    space.window.worker.wanted = wanted
    return _record(space, scenario, clock, paper.path)


def record_figure(scenario: Scenario, clock: int, paper: Paper, wanted: Wanted, part: str) -> Work:
    """The "board" of each agent, or the "chart", as at `clock`."""
    lab = Lab(scenario)
    lab.race.measure_error(wanted.gauge is Gauge.VALUE_ERROR)
    lab.race.aim(clock)
    while not lab.race.work(0.1):
        yield lab.race.progress
    frame = make_frame(lab, wanted)
    save_chart(frame, paper) if part == "chart" else save_boards(frame.lanes, paper)


def record_window(shown: Workspace, path: Path) -> Work:
    """What the window shows now, with its theme, overlays and zoom."""
    space, frame = _studio(SIZE, shown.window.preferences.theme), shown.window.frame
    space.window.worker.wanted = shown.window.worker.wanted._replace(spot=None)
    space.window.camera, space.window.focus = copy(shown.window.camera), shown.window.focus
    if path.suffix.casefold() != ".png":
        return _record(space, frame.scenario, frame.clock, path)
    space.window.frame = frame  # with its ghosts, which no replay would have
    space.luck.adopt(shown.luck)
    space.window.sweeping.adopt(shown.window.sweeping)
    draw(space)
    return in_one_go(save_png, space.ui.surface, path)


def _studio(size: tuple[int, int], theme: str) -> Workspace:
    scale = min(size[0] / _POINTS[0], size[1] / _POINTS[1])
    ui = Ui(pygame.Surface(size, depth=32), load_theme(theme), max(scale, 0.7))
    window = WindowState(ui.input, Preferences())
    window.screen.presenting = True
    return Workspace(ui, window, record_window)


def _record(space: Workspace, scenario: Scenario, clock: int, path: Path) -> Work:
    if (suffix := path.suffix.casefold()) not in (".png", ".gif"):
        raise InputError(f"{path}: a recording's name must end in .png or .gif")
    lab, images = Lab(scenario), []
    lab.race.measure_error(space.window.worker.wanted.gauge is Gauge.VALUE_ERROR)
    # Slowly at first, when there is most to learn.
    shares = np.linspace(0, 1, _FRAMES) ** 1.6 if suffix == ".gif" else np.ones(1)
    clocks = np.unique(np.rint(shares * clock).astype(np.int64)).tolist()
    for index, moment in enumerate(clocks):
        lab.race.aim(moment)
        while not lab.race.work(0.1):
            yield (index + lab.race.progress) / len(clocks)
        space.window.frame = make_frame(lab, space.window.worker.wanted)
        draw(space)
        images.append(_as_image(space.ui.surface))
        yield (index + 1) / len(clocks)
    if suffix == ".png":
        save_png(space.ui.surface, path)
    else:
        _save_gif(images, path)


def _as_image(surface: pygame.Surface) -> "Image.Image":
    from PIL import Image

    return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))


def _save_gif(images: list["Image.Image"], path: Path) -> None:
    """With one palette and no dithering, a frame holds only what has changed."""
    from PIL import Image

    width, height = images[0].size
    sample = Image.new("RGB", (width, 3 * height))
    for row, image in enumerate((images[0], images[len(images) // 3], images[-1])):
        sample.paste(image, (0, row * height))
    palette = sample.quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    durations = [_FRAME_MS] * len(rest) + [_LAST_FRAME_MS]
    with replacing(path) as draft:
        duration = durations if rest else 0
        first.save(draft, "GIF", save_all=True, append_images=rest, duration=duration, loop=0)
