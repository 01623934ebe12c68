"""Icons and smooth shapes, drawn at the size that is asked for."""

import functools
import math

import pygame
import tomli

from game.ui.theme import ASSETS, Colour

_GRID = 24


@functools.cache
def _strokes() -> dict[str, str]:
    return tomli.loads((ASSETS / "icons.toml").read_text("utf-8"))


@functools.lru_cache(maxsize=2048)
def icon(
    name: str, size: int, colour: Colour, turn: int = 0, weight: float = 1.9
) -> pygame.Surface:
    """A square icon, turned clockwise by `turn` degrees."""
    side = max(size, 1) * (4 if size < 96 else 2)  # drawn large and shrunk, for smooth edges
    image = pygame.Surface((side, side), pygame.SRCALPHA)
    image.fill((*colour, 0))
    unit, middle = side / _GRID, pygame.Vector2(_GRID / 2)
    for stroke in _strokes()[name].split(";"):
        kind, *words = stroke.split()
        numbers = list(map(float, words))
        points = [pygame.Vector2(pair) for pair in zip(numbers[::2], numbers[1::2], strict=False)]
        if kind in ("ring", "arc", "disc"):
            begin, end = numbers[3:] or (0, 360)
            spoke = pygame.Vector2(numbers[2], 0)
            points = [points[0] + spoke.rotate(begin + (end - begin) * n / 64) for n in range(65)]
        points = [((point - middle).rotate(turn) + middle) * unit for point in points]
        if kind in ("fill", "disc"):
            pygame.draw.polygon(image, colour, points)
        else:
            _stroke(image, colour, points, weight * unit / 2)
    return pygame.transform.smoothscale(image, (size, size))


def _stroke(
    image: pygame.Surface, colour: Colour, points: list[pygame.Vector2], radius: float
) -> None:
    for here, there in zip(points, [*points[1:], points[-1]], strict=True):
        pygame.draw.circle(image, colour, here, radius)
        if length := math.dist(here, there):
            side = (there - here).rotate(90) * radius / length
            pygame.draw.polygon(
                image, colour, [here + side, there + side, there - side, here - side]
            )


@functools.lru_cache(maxsize=512)
def corners(radius: int, colour: Colour) -> list[pygame.Surface]:
    """The quarters of a disc: top left, top right, bottom left, bottom right."""
    disc = icon("disc", 2 * radius, colour)
    return [disc.subsurface((x, y, radius, radius)) for y in (0, radius) for x in (0, radius)]
