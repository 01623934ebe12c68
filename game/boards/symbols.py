"""The marks that boards and their legend share. Each has a shape as well as a colour."""

import functools

import pygame

from game.ui.canvas import Canvas
from game.ui.fonts import Face, rendered, width_of
from game.ui.icons import icon
from game.ui.theme import Colour, Theme, mix

_WHITE, _DARK = (255, 255, 255), (43, 53, 69)


def _stacked(*images: pygame.Surface) -> pygame.Surface:
    result = images[0].copy()
    for image in images[1:]:
        result.blit(image, image.get_rect(center=result.get_rect().center))
    return result


def _part(size: int, share: float) -> int:
    """A smaller size that centres exactly."""
    return max(size - 2 * round(size * (1 - share) / 2), 1)


@functools.lru_cache(maxsize=256)
def symbol(name: str, size: int, theme: Theme) -> pygame.Surface:
    """One of target, trap, start, ice, stale and envelope."""
    if name == "target":
        return _stacked(icon("star", size, theme.target), icon("outline", size, _DARK, 0, 1.2))
    if name == "trap":
        cross = icon("close", _part(size, 0.86), _WHITE, 0, 3)
        return _stacked(icon("disc", size, theme.trap), cross)
    if name == "stale":
        rim, heart = icon("disc", size, theme.panel), icon("disc", _part(size, 0.84), theme.ink)
        return _stacked(rim, heart, icon("alert", _part(size, 0.7), theme.panel, 0, 3.4))
    if name == "ice":
        flake = icon("ice", _part(size, 0.86), mix(theme.ice, theme.ink, 0.35), 0, 1.7)
        return _stacked(icon("disc", size, mix(theme.floor, theme.ice, 0.3)), flake)
    if name == "envelope":
        return icon("ring", size, mix(theme.regions[2], theme.good, 0.8))
    return icon("start", size, theme.ink)


@functools.lru_cache(maxsize=256)
def token(size: int, colour: Colour, rim: Colour, text: str) -> pygame.Surface:
    """An agent."""
    parts = [icon("disc", size, rim), icon("disc", _part(size, 0.82), colour)]
    if text and size >= 16:
        parts.append(rendered(text, Face(round(size * 0.5), True), rim))
    return _stacked(*parts)


@functools.lru_cache(maxsize=1024)
def node(size: int, colour: Colour, rim: Colour) -> pygame.Surface:
    inner = size - 2 * max(round(size / 24), 1)
    return _stacked(icon("disc", size, rim), icon("disc", inner, colour))


@functools.lru_cache(maxsize=2048)
def tag(
    text: str, size: tuple[int, int], face: Face, border: Colour | None, theme: Theme, scale: float
) -> pygame.Surface:
    """A label of a graph."""
    canvas = Canvas(pygame.Surface(size, pygame.SRCALPHA), theme, scale)
    rect = canvas.surface.get_rect()
    canvas.box(rect, theme.panel, min(5, face.pixels / scale / 2.5), border)
    canvas.text(text, rect, face, theme.ink, "centre")
    return canvas.surface


@functools.lru_cache(maxsize=1024)
def amount(text: str, pixels: int, colour: Colour | None, theme: Theme) -> pygame.Surface:
    """A reward on its colour, or with none a worth."""
    face, height = Face(pixels, True), round(pixels * 1.35)
    size = max(width_of(text, face) + round(pixels * 0.8), height), height
    canvas = Canvas(pygame.Surface(size, pygame.SRCALPHA), theme, 1)
    rect = canvas.surface.get_rect()
    canvas.box(rect, colour or theme.panel, height // 2, None if colour else theme.ink)
    canvas.text(text, rect, face, theme.panel if colour else theme.ink, "centre")
    return canvas.surface


@functools.lru_cache(maxsize=1024)
def shaded_tag(text: str, pixels: int, colour: Colour, theme: Theme) -> pygame.Surface:
    """A number on the colour that stands for it."""
    face = Face(pixels, True)
    size = width_of(text, face) + round(pixels * 0.7), round(pixels * 1.35)
    canvas = Canvas(pygame.Surface(size, pygame.SRCALPHA), theme, 1)
    canvas.box(rect := canvas.surface.get_rect(), colour, pixels // 2)
    canvas.text(text, rect, face, theme.ink_on(colour), "centre")
    return canvas.surface


@functools.lru_cache(maxsize=64)
def gem(size: int, is_gain: bool, theme: Theme) -> pygame.Surface:
    """A reward, where there is no room for its number."""
    sign = icon("plus" if is_gain else "minus", _part(size, 0.7), theme.panel, 0, 3.4)
    return _stacked(icon("gem", size, theme.good if is_gain else theme.bad), sign)


@functools.lru_cache(maxsize=64)
def portal(name: str, size: int, theme: Theme) -> pygame.Surface:
    """Its rim or its exit, edged so that it shows on any heat."""
    weight = min(2.2, 0.5 + 30 / size)
    edging = icon(name, size, theme.floor, 0, weight + min(1, 48 / size))
    return _stacked(edging, icon(name, size, theme.portal, 0, weight))


@functools.lru_cache(maxsize=128)
def streaks(strength: int, size: int, degrees: int, theme: Theme) -> pygame.Surface:
    """Wind, faint enough not to be taken for an agent's arrows."""
    image = icon(f"wind {strength}", size, theme.wind, degrees, min(1.6, 0.25 + 20 / size)).copy()
    image.set_alpha(160)
    return image


def pointer(size: int, colour: Colour, degrees: float) -> pygame.Surface:
    """An arrowhead, turned clockwise from the right."""
    return icon("arrow", size, colour, round(degrees / 5) * 5 % 360)


@functools.lru_cache(maxsize=512)
def best_pointer(size: int, theme: Theme, degrees: int) -> pygame.Surface:
    """A truly best move, in the colours of the star."""
    turn, fill = degrees % 360, mix(theme.target, _WHITE, 0.15)
    return _stacked(icon("arrow", size, fill, turn), icon("arrow rim", size, _DARK, turn, 0.9))
