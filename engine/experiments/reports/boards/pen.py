"""Shapes, icons and text on matplotlib axes, all sized in the world's units, with y down.

So a drawing keeps its proportions at any size, and is all paths in an SVG or a PDF.
"""

import functools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import tomli
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from engine.bundled import ASSETS
from engine.compiled import FloatGrid
from engine.experiments.reports.figures import printable

Colour = ArrayLike  # red, green and blue, from 0 to 255
_ICON_GRID, _TYPE = 24, 100
_WHITE, _DARK = (255, 255, 255), (43, 53, 69)


class _Patch(PathPatch):
    width = 0.0  # of its outline

    def draw(self, renderer: Any) -> None:
        pixels = self.width * abs(self.get_transform().get_matrix()[0, 0])
        self.set_linewidth(pixels / renderer.points_to_pixels(1))
        super().draw(renderer)


class Pen:
    """What is drawn later lies on top."""

    def __init__(self, axes: Axes, theme: str, point: float, origin: ArrayLike = (0, 0)) -> None:
        """A `point` is so many units. It says how fine a detail can still be read."""
        self._axes, self.point, self.theme = axes, point, colours_of(theme)
        self._transform = Affine2D().translate(*np.asarray(origin)) + axes.transData

    def ink_on(self, colour: Colour) -> Colour:
        """The ink, or the panel's colour where that stands out clearly better."""
        inks = self.theme["ink"], self.theme["panel"]
        ink, panel = (abs(np.dot(each - np.asarray(colour), (0.3, 0.59, 0.11))) for each in inks)
        return np.asarray(inks[int(panel > 1.35 * ink)])

    def fill(self, shapes: ArrayLike, colour: Colour) -> None:
        """Polygons, each with as many corners."""
        if np.size(shapes):
            self._add(Path.make_compound_path_from_polys(np.asarray(shapes)), colour)

    def tile(self, shapes: FloatGrid, colours: FloatGrid) -> None:
        """Polygons that meet with no seam, each in its own colour."""
        codes = np.rint(colours) @ (65536, 256, 1)
        for code, first in zip(*np.unique(codes, return_index=True), strict=True):
            path = Path.make_compound_path_from_polys(shapes[codes == code])
            self._add(path, colours[first], colours[first], min(0.3 * self.point, 0.03))

    def lines(self, lines: Iterable[ArrayLike], colour: Colour, width: float) -> None:
        if parts := [np.asarray(line) for line in lines]:
            codes = np.full(sum(map(len, parts)), Path.LINETO)
            codes[np.cumsum([0, *map(len, parts[:-1])])] = Path.MOVETO
            self._add(Path(np.concatenate(parts), codes), None, colour, width)

    def ribbons(self, starts: FloatGrid, ends: FloatGrid, widths: ArrayLike, ink: Colour) -> None:
        """Straight lines, each of its own width."""
        aside = unit(ends - starts)[:, ::-1] * (-0.5, 0.5) * np.reshape(widths, (-1, 1))
        self.fill(np.stack([starts + aside, ends + aside, ends - aside, starts - aside], 1), ink)

    def icons(
        self,
        name: str,
        centres: ArrayLike,
        size: ArrayLike,
        colour: Colour,
        ways: ArrayLike = (1, 0),
        weight: float = 1.9,
    ) -> None:
        """One of the window's, at each centre, turned to point the given way."""
        at = np.reshape(centres, (-1, 2)) @ (1, 1j)
        turns = unit(np.reshape(ways, (-1, 2))) @ (1, 1j) * np.asarray(size) / _ICON_GRID
        for is_filled, points in _strokes(name) if len(at) else ():
            placed = at[:, None] + turns[:, None] * points
            shapes = np.stack([placed.real, placed.imag], axis=-1)
            if is_filled:
                self.fill(shapes, colour)
            else:
                self.lines(shapes, colour, weight * float(np.max(size)) / _ICON_GRID)

    def discs(self, centres: ArrayLike, size: float, colour: Colour) -> None:
        circle = Path.unit_circle()
        points = np.reshape(centres, (-1, 1, 2)) + np.asarray(circle.vertices) * size / 2
        if len(points):
            codes = np.tile(np.asarray(circle.codes), len(points))
            self._add(Path(points.reshape(-1, 2), codes), colour)

    def symbols(self, name: str, centres: ArrayLike, size: float, ways: ArrayLike = (1, 0)) -> None:
        """One of target, trap, start, stale, ice, envelope and best move."""
        theme = self.theme
        if name == "target":
            self.icons("star", centres, size, theme["target"])
            self.icons("outline", centres, size, _DARK, weight=1.2)
        elif name == "best move":
            self.icons("arrow", centres, size, theme["target"], ways)
            self.icons("arrow rim", centres, size, _DARK, ways, 0.9)
        elif name == "trap":
            self.discs(centres, size, theme["trap"])
            self.icons("close", centres, size * 0.86, _WHITE, weight=3)
        elif name == "stale":
            self.discs(centres, size * 0.84, theme["ink"])
            self.icons("alert", centres, size * 0.7, theme["panel"], weight=3.4)
        elif name == "ice":
            self.discs(centres, size, mix(theme["floor"], theme["ice"], 0.3))
            self.icons("ice", centres, size * 0.86, mix(theme["ice"], theme["ink"], 0.35))
        elif name == "envelope":
            self.icons("ring", centres, size, mix(theme["regions"][2], theme["good"], 0.8))
        else:
            self.icons(name, centres, size, theme["ink"])

    def width(self, text: str, size: float, bold: bool = False) -> float:
        return _letters(text, bold)[1] * size

    def write(self, words: Iterable[tuple[str, ArrayLike, float, bool, Colour]]) -> None:
        """Each text with its centre, its size, whether it is bold, and its colour."""
        by_ink: dict[tuple[float, ...], list[Path]] = {}
        for text, centre, size, bold, colour in words:
            if text.strip():
                path, width = _letters(text, bold)
                points = (np.asarray(path.vertices) - (width / 2, 0.36)) * (size, -size) + centre
                by_ink.setdefault((*np.asarray(colour),), []).append(Path(points, path.codes))
        for ink, paths in by_ink.items():
            self._add(Path.make_compound_path(*paths), ink)

    def text(self, text: str, centre: ArrayLike, size: float, colour: Colour) -> None:
        self.write([(text, centre, size, False, colour)])

    def tag_size(self, text: str, size: float) -> FloatGrid:
        return np.array([max(self.width(text, size) + 0.7 * size, 1.4 * size), 1.4 * size])

    def tag(
        self, text: str, centre: ArrayLike, size: float, fill: Colour, rim: Colour | None = None
    ) -> None:
        """A text on a ground with round ends."""
        width, height = self.tag_size(text, size)
        ends = np.asarray(centre) + np.array([[-0.5, 0], [0.5, 0]]) * (width - height + 1e-6 * size)
        if rim is not None:
            self.lines([ends], rim, height + 0.16 * size)
        self.lines([ends], fill, height)
        self.text(text, centre, size, self.ink_on(fill))

    def _add(
        self, path: Path, face: Colour | None, edge: Colour | None = None, width: float = 0
    ) -> None:
        shades = ["none" if c is None else tuple(np.asarray(c) / 255) for c in (face, edge)]
        look: dict[str, Any] = {"capstyle": "round", "joinstyle": "round", "snap": False}
        patch = _Patch(path, facecolor=shades[0], edgecolor=shades[1], clip_on=False, **look)
        patch.width = width
        patch.set_transform(self._transform)
        patch.set_in_layout(False)
        self._axes.add_artist(patch)


def mix(base: Colour, other: Colour, share: ArrayLike) -> FloatGrid:
    return np.asarray(np.add(base, np.multiply(np.subtract(other, base), share)))


def unit(vectors: FloatGrid) -> FloatGrid:
    return np.asarray(vectors / np.maximum(np.hypot(*vectors.T), 1e-12)[:, None])


def boxes(corners: ArrayLike, sizes: ArrayLike) -> FloatGrid:
    """Rectangles as polygons, from their top left corners."""
    shape = np.reshape(sizes, (-1, 1, 2)) * [(0, 0), (1, 0), (1, 1), (0, 1)]
    return np.asarray(np.reshape(corners, (-1, 1, 2)) + shape, np.float64)


@functools.cache
def colours_of(theme: str) -> dict[str, Any]:
    def parsed(value: Any) -> Any:
        if isinstance(value, list):
            return np.array([*map(parsed, value)])
        return np.array([*bytes.fromhex(value[1:])], float) if isinstance(value, str) else value

    table = tomli.loads((ASSETS / "themes" / f"{theme}.toml").read_text("utf-8"))
    return {name: parsed(value) for name, value in table.items()}


@functools.lru_cache(maxsize=4096)
def _letters(text: str, bold: bool) -> tuple[Path, float]:
    """At size 1, with their width."""
    font = FontProperties(family="DejaVu Sans", weight="bold" if bold else "normal")
    text = " ".join(printable(text).split()).replace("$", r"\$") or "."
    path = TextPath((0, 0), text, _TYPE, font)
    points = np.asarray(path.vertices) / _TYPE
    return Path(points, path.codes), float(points[:, 0].max(initial=0)) + 0.05


@functools.cache
def _icons() -> dict[str, str]:
    return tomli.loads((ASSETS / "icons.toml").read_text("utf-8"))


@functools.cache
def _strokes(name: str) -> Sequence[tuple[bool, np.ndarray]]:
    """Whether each is filled, and its points as complex numbers, from the icon's middle."""
    strokes = []
    for kind, *words in map(str.split, _icons()[name].split(";")):
        numbers = np.array(words, np.float64)
        if kind in ("ring", "arc", "disc"):
            begin, end = numbers[3:].tolist() or (0, 360)
            turns = np.radians(np.linspace(begin, end, 49))
            points = complex(*numbers[:2]) + numbers[2] * np.exp(1j * turns)
        else:
            points = numbers.view(np.complex128)
        strokes.append((kind in ("fill", "disc"), points - (1 + 1j) * _ICON_GRID / 2))
    return strokes
