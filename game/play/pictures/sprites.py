"""Tiles and characters, drawn once for each size and theme."""

import functools
from typing import Literal

import pygame
from pygame import Rect

from engine.doors.play import Kind
from game.ui.canvas import Canvas
from game.ui.icons import icon
from game.ui.theme import Colour, Theme, mix

Mood = Literal["calm", "hurt", "glad"]
WHITE, DARK = (255, 255, 255), (24, 30, 44)
_PUFFS = (  # for each pattern of fog: across, down and size, as shares of a tile
    ((0.36, 0.56, 0.3), (0.54, 0.46, 0.38), (0.68, 0.58, 0.26)),
    ((0.3, 0.4, 0.22), (0.45, 0.35, 0.3), (0.58, 0.42, 0.2)),
    (),
    ((0.48, 0.7, 0.2), (0.62, 0.63, 0.28), (0.75, 0.71, 0.18)),
    (),
)
_SPLASHES = (
    (0.5, 0.5, 0.5),
    (0.33, 0.6, 0.3),
    (0.66, 0.42, 0.32),
    (0.76, 0.74, 0.11),
    (0.24, 0.27, 0.09),
)
_HAT_COLOURS = {
    "party hat": (232, 90, 155),
    "cap": (230, 96, 40),
    "top hat": (122, 92, 200),
    "crown": (245, 197, 24),
}


def kind_colour(kind: Kind, theme: Theme) -> Colour:
    return {"explore": theme.accent, "outwit": theme.portal, "coach": theme.good}[kind]


def fog_colour(theme: Theme) -> Colour:
    return mix(theme.fog, theme.accent, 0.3 if _is_light(theme) else 0.1)


def ground_colour(theme: Theme) -> Colour:
    """Between the tiles."""
    return mix(theme.fog, theme.grid, 0.5) if _is_light(theme) else mix(theme.fog, (0, 0, 0), 0.35)


def floor_colour(theme: Theme) -> Colour:
    return theme.floor if _is_light(theme) else mix(theme.floor, theme.ink, 0.1)


def _is_light(theme: Theme) -> bool:
    return sum(theme.panel) > sum(theme.ink)


def _blank(size: int, theme: Theme) -> Canvas:
    return Canvas(pygame.Surface((size, size), pygame.SRCALPHA), theme, 1)


def _face_of_tile(size: int) -> Rect:
    gap = max(round(size * 0.03), 1) if size > 8 else 0
    return Rect(gap, gap, size - 2 * gap, size - 2 * gap)


@functools.lru_cache(maxsize=256)
def tile(size: int, colour: Colour, theme: Theme) -> pygame.Surface:
    canvas = _blank(size, theme)
    canvas.box(_face_of_tile(size), colour, size * 0.13)
    return canvas.surface


@functools.lru_cache(maxsize=32)
def fog(size: int, pattern: int, theme: Theme) -> pygame.Surface:
    colour = mix(fog_colour(theme), WHITE, 0.025 * (pattern % 3) * (1 + 2 * _is_light(theme)) / 2)
    canvas = Canvas(tile(size, colour, theme).copy(), theme, 1)
    cloud = mix(colour, WHITE, 0.25 if _is_light(theme) else 0.04)
    for across, down, share in _PUFFS[pattern % len(_PUFFS)]:
        canvas.icon("disc", (across * size, down * size), cloud, share * size)
    return canvas.surface


@functools.lru_cache(maxsize=64)
def wall(size: int, colour: Colour, theme: Theme) -> pygame.Surface:
    """A block of bricks."""
    canvas, face = _blank(size, theme), _face_of_tile(size)
    mortar = mix(colour, (0, 0, 0), 0.3)
    canvas.box(face, mortar, size * 0.13)
    face.height -= round(size * 0.08)
    canvas.box(face, mix(colour, WHITE, 0.08), size * 0.13)
    joint = max(round(size * 0.025), 1)
    for row, shares in enumerate([(0.5,), (0.25, 0.75), (0.5,)] if size >= 20 else []):
        top, bottom = (face.y + face.height * n // 3 for n in (row, row + 1))
        if row:
            canvas.fill((face.x, top, face.width, joint), mortar)
        for share in shares:
            canvas.fill((face.x + round(face.width * share), top, joint, bottom - top), mortar)
    return canvas.surface


@functools.lru_cache(maxsize=64)
def puddle(size: int, colour: Colour, theme: Theme) -> pygame.Surface:
    canvas = _blank(size, theme)
    for across, down, share in _SPLASHES:
        canvas.icon("disc", (across * size, down * size), colour, share * size)
    return canvas.surface


@functools.lru_cache(maxsize=16)
def pit(size: int, theme: Theme) -> pygame.Surface:
    canvas, middle = _blank(size, theme), (size / 2, size / 2)
    canvas.icon("disc", middle, theme.trap, size * 0.78)
    canvas.icon("disc", middle, mix(theme.trap, DARK, 0.85), size * 0.62)
    canvas.stamp(icon("close", max(round(size * 0.5), 1), theme.trap, 0, 3), middle)
    return canvas.surface


@functools.lru_cache(maxsize=64)
def glow(size: int, colour: Colour) -> pygame.Surface:
    image = pygame.Surface((32, 32), pygame.SRCALPHA)
    image.fill((*colour, 0))
    for radius in range(15, 0, -1):
        pygame.draw.circle(image, (*colour, round(230 * (1 - radius / 16))), (16, 16), radius)
    return pygame.transform.smoothscale(image, (size, size))


@functools.lru_cache(maxsize=256)
def character(
    size: int, colour: Colour, gaze: tuple[int, int], mood: Mood, is_agent: bool, theme: Theme
) -> pygame.Surface:
    """A person is round, and an agent is square and has an aerial."""
    canvas, middle = _blank(size, theme), size / 2
    if is_agent:
        body = Rect(0, 0, size * 0.8, size * 0.68)
        body.midbottom = round(middle), round(size * 0.94)
        canvas.line(colour, (middle, size * 0.1), body.midtop, size * 0.06)
        canvas.icon("disc", (middle, size * 0.1), colour, size * 0.17)
        canvas.box(body.inflate(size * 0.08, size * 0.08), mix(colour, DARK, 0.45), size * 0.24)
        canvas.box(body, colour, size * 0.2)
    else:
        canvas.icon("disc", (middle, middle), mix(colour, DARK, 0.45), size * 0.94)
        canvas.icon("disc", (middle, middle - size * 0.015), colour, size * 0.84)
    for side in -1, 1:
        x = middle + size * (0.17 * side + 0.06 * gaze[0])
        y = middle + size * (0.06 * gaze[1] + (0.07 if is_agent else -0.04))
        if mood == "calm":
            canvas.icon("disc", (x, y), WHITE, size * 0.28)
            pupil = x + size * 0.05 * gaze[0], y + size * 0.05 * gaze[1]
            canvas.icon("disc", pupil, DARK, size * 0.14)
        else:
            shape, turn = ("close", 0) if mood == "hurt" else ("down", 180)
            canvas.stamp(icon(shape, max(round(size * 0.36), 1), WHITE, turn, 4.2), (x, y))
    return canvas.surface


@functools.lru_cache(maxsize=128)
def hatted(body: pygame.Surface, hat: str, theme: Theme) -> pygame.Surface:
    """On a larger square, with the body still in its middle."""
    size, colour = body.width, _HAT_COLOURS[hat]
    canvas = _blank(size + 2 * round(size * 0.35), theme)
    x, y = canvas.surface.get_rect().center
    canvas.stamp(body, (x, y))
    at, side = (x + size * 0.1, y - size * 0.52), max(round(size * 0.62), 1)
    canvas.stamp(icon(hat, side + 2 * max(size // 24, 1), mix(colour, DARK, 0.55), 12), at)
    canvas.stamp(icon(hat, side, colour, 12), at)
    return canvas.surface
