"""How a step, a bump, a fall, a slip and an arrival look. Each is a function of its age."""

import math
from collections.abc import Callable
from typing import NamedTuple

import pygame
from pygame import Rect, Vector2

from engine.doors.play import Footstep
from game.play.pictures.sprites import Mood, character, hatted
from game.ui.canvas import Canvas, Point
from game.ui.fonts import Face, rendered
from game.ui.icons import icon
from game.ui.theme import Colour
from game.ui.widgets import Ui

WAYS = (0, -1), (1, 0), (0, 1), (-1, 0)
LINGERS = 1.0  # seconds, after which nothing of a step is left to animate
_GLIDE, _SLIDE, _BUMP, _SINK, _CHEER, _RETURN = 0.1, 0.3, 0.26, 0.36, 0.42, 0.2


class Pose(NamedTuple):
    at: Vector2
    gaze: tuple[int, int] = (0, 0)
    mood: Mood = "calm"
    stretch: tuple[float, float] = (1, 1)
    turn: float = 0  # degrees


def eased(share: float) -> float:
    share = min(max(share, 0), 1)
    return share * (2 - share)


def popped(share: float) -> float:
    """From 0 to 1, by way of a little more."""
    share = min(max(share, 0), 1) - 1
    return 1 + 2.7 * share**3 + 1.7 * share**2


def seconds_of(step: Footstep) -> float:
    going = _SLIDE if step.slipped else _GLIDE
    after = {"step": 0, "bump": _BUMP - going, "fall": _SINK + _RETURN, "arrival": _CHEER + _RETURN}
    return going + after[step.event]


def pose_after(step: Footstep, age: float, centre: Callable[[int], Vector2], size: int) -> Pose:
    gaze, way = WAYS[step.action % 4], Vector2(WAYS[step.made % 4])
    start, going = centre(step.state), _SLIDE if step.slipped else _GLIDE
    if age >= seconds_of(step):
        return Pose(centre(step.next_state), gaze if step.event in ("step", "bump") else (0, 0))
    spin = 360 * eased(age / going) if step.slipped else 0
    if step.event == "bump":
        push = math.sin(math.pi * eased(age / _BUMP))
        squash = 1 + 0.22 * push * (abs(way.y) - abs(way.x))
        return Pose(start + way * size * 0.24 * push, gaze, "hurt", (squash, 1 / squash), spin)
    met = centre(step.met)
    if age < going:
        share = eased(age / going)
        bend = start.lerp(start + Vector2(gaze) * size, 0.5)  # a slip sets out as it meant to
        at = start.lerp(bend, share).lerp(bend.lerp(met, share), share)
        return Pose(at, gaze, "hurt" if step.slipped else "calm", turn=spin)
    age, staying = age - going, _SINK if step.event == "fall" else _CHEER
    if age >= staying:
        grown = popped((age - staying) / _RETURN)
        return Pose(centre(step.next_state), stretch=(grown, grown))
    share = age / staying
    if step.event == "fall":
        return Pose(met, mood="hurt", stretch=(1 - share, 1 - share), turn=540 * share**2)
    return Pose(met - (0, size * 0.3 * math.sin(math.pi * share)), mood="glad")


def draw_character(ui: Ui, pose: Pose, size: float, colour: Colour, hat: str | None) -> None:
    """A person has a `hat`, which may be "". An agent has None."""
    is_agent = hat is None
    image = character(max(round(size), 6), colour, pose.gaze, pose.mood, is_agent, ui.theme)
    image = hatted(image, hat, ui.theme) if hat else image
    if pose.stretch != (1, 1):
        sides = [max(round(image.width * each), 1) for each in pose.stretch]
        image = pygame.transform.smoothscale(image, sides)
    if pose.turn:
        image = pygame.transform.rotozoom(image, pose.turn, 1)
    ui.stamp(image, (pose.at.x, pose.at.y))


def draw_burst(ui: Ui, at: Vector2, age: float, reach: float, colour: Colour, shape: str) -> None:
    if 0 < (share := age / 0.6) < 1:
        for index in range(10):
            far = reach * (1 if index % 2 else 0.65) * eased(share)
            x, y = at + Vector2(far, 0).rotate(36 * index + 12)
            ui.stamp(icon(shape, 2 * round(reach * 0.13 * (1 - share)) + 2, colour), (x, y))


def draw_word(ui: Ui, text: str, at: Vector2, age: float, colour: Colour, within: Rect) -> None:
    """It rises and fades."""
    if 0 <= (share := age / LINGERS) < 1:
        words = rendered(text, Face(ui.px(14), True), ui.theme.ink_on(colour))
        image = pygame.Surface((words.width + ui.px(16), words.height + ui.px(4)), pygame.SRCALPHA)
        Canvas(image, ui.theme, ui.scale).box(image.get_rect(), colour, 12)
        image.blit(words, words.get_rect(center=image.get_rect().center))
        image.set_alpha(round(255 * min(3 * (1 - share), 1)))
        place = image.get_rect(center=at - (0, ui.px(22) * eased(share)))
        ui.surface.blit(image, place.clamp(within))


def draw_confetti(ui: Ui, rect: Rect, age: float) -> bool:
    """Return whether any is still falling."""
    theme = ui.theme
    colours = theme.target, theme.accent, theme.good, theme.portal, theme.target, theme.trap
    for index in range(90 if 0 < age < 2.6 else 0):
        across, late, speed = (index * each % 1 for each in (0.618034, 0.754878, 0.569840))
        fallen = (age - 0.7 * late) * (0.55 + 0.4 * speed)
        sway = ui.px(18) * math.sin(5 * age + index)
        at: Point = rect.x + across * rect.width + sway, rect.y + fallen * rect.height
        if 0 < fallen < 1:
            turn = round(age * 8 + index) % 6 * 15
            shape = icon("wall" if index % 3 else "star", ui.px(14), colours[index % 6], turn)
            ui.stamp(shape, at)
    return age < 2.6
