"""A maze as Play draws it: tiles on a tray."""

from collections.abc import Sequence

import pygame
from pygame import Rect, Vector2

from engine import Maze
from engine.doors.play import Footstep
from engine.doors.window import PIT, WALL, number
from game.boards.symbols import amount, symbol
from game.play.pictures import sprites
from game.play.pictures.motion import WAYS, Pose, draw_character, eased, pose_after
from game.ui.fonts import Face, rendered
from game.ui.icons import icon
from game.ui.input import Pixel
from game.ui.theme import Colour, mix
from game.ui.widgets import Ui

_LARGEST, _RIM = 132, 6  # points
_WORDS_FROM = 22  # pixels to a cell


def tile_size(ui: Ui, rect: Rect, maze: Maze) -> int:
    room = ui.inset(rect, _RIM)
    return max(min(room.width // maze.width, room.height // maze.height, ui.px(_LARGEST)), 2)


class MazeView:
    def __init__(self, ui: Ui, rect: Rect, maze: Maze) -> None:
        self.ui, self.theme, self.maze, self.size = ui, ui.theme, maze, tile_size(ui, rect, maze)
        self.area = Rect(0, 0, self.size * maze.width, self.size * maze.height)
        self.area.center = rect.center
        self.tray = ui.inset(self.area, -_RIM)

    def centre(self, cell: int) -> Vector2:
        return Vector2(self.rect_of(cell).topleft) + (self.size / 2, self.size / 2)  # noqa: RUF005

    def rect_of(self, cell: int) -> Rect:
        (row, column), size = divmod(cell, self.maze.width), self.size
        return Rect(self.area.x + column * size, self.area.y + row * size, size, size)

    def cell_at(self, at: Pixel) -> int | None:
        column, row = (at[0] - self.area.x) // self.size, (at[1] - self.area.y) // self.size
        return row * self.maze.width + column if self.area.collidepoint(at) else None

    def stamp(self, image: pygame.Surface, at: Vector2) -> None:
        self.ui.stamp(image, (at.x, at.y))

    def scaled(self, share: float) -> int:
        return max(round(self.size * share), 1)

    def draw_tray(self) -> None:
        radius = min(_RIM + 0.14 * self.size / self.ui.scale, 20)
        self.ui.box(self.tray, sprites.ground_colour(self.theme), radius)

    def draw_cell(self, world: Maze, cell: int, tint: tuple[Colour, float] | None = None) -> None:
        theme, size, at = self.theme, self.size, self.centre(cell)
        if world.surface[cell] == WALL:
            self.stamp(sprites.wall(size, mix(theme.wall, theme.fog, 0.15), theme), at)
            return
        toll, floor = int(world.toll[cell]), sprites.floor_colour(theme)
        (slip,) = world.rules.ice.get(world.place(cell), (world.rules.slip,))
        floor = mix(floor, theme.ice, 0.2 + 0.4 * slip) if slip else floor
        floor = mix(floor, theme.mud, 0.2 + toll / 25) if toll > 1 else floor
        self.stamp(sprites.tile(size, mix(floor, *tint) if tint else floor, theme), at)
        if world.surface[cell] == PIT:
            self.stamp(sprites.pit(size, theme), at)
        elif cell in world.targets:
            self.draw_star(world, cell)
        elif cell == world.start:
            self.stamp(icon("start", self.scaled(0.46), theme.muted), at)
        elif toll > 1:
            self.stamp(sprites.puddle(size, mix(floor, theme.mud, 0.55), theme), at)
            self._mark("", str(toll), at, theme.ink_on(mix(floor, theme.mud, 0.55)))
        elif slip:
            own = f"{slip:.0%}" * (slip != world.rules.slip)
            self._mark("ice", own, at, mix(theme.ice, theme.ink, 0.55 if own else 0.0))
        if cell not in world.targets and (reward := world.rules.rewards.get(world.place(cell))):
            self.draw_amount(f"{reward[0]:+g}", at, theme.good if reward[0] > 0 else theme.bad)

    def draw_star(self, world: Maze, cell: int) -> None:
        at = self.centre(cell)
        self.stamp(sprites.glow(self.scaled(1), self.theme.target), at)
        self.stamp(symbol("target", self.scaled(0.72), self.theme), at)
        if worth := world.rules.worth.get(world.place(cell)):
            self.draw_amount(number(float(worth[0])), at, None)

    def draw_amount(self, text: str, at: Vector2, colour: Colour | None) -> None:
        if self.size >= _WORDS_FROM:
            pixels = max(min(self.scaled(0.2), self.ui.px(16)), 9)
            self.stamp(amount(text, pixels, colour, self.theme), at + Vector2(0, self.size * 0.3))

    def draw_warning(self, cell: int, traps: int) -> None:
        size = max(self.scaled(0.3), 12)
        at = Vector2(self.rect_of(cell).topright) + Vector2(-0.66, 0.66) * size
        self.stamp(icon("disc", size, self.theme.trap), at)
        self.stamp(rendered(str(traps), Face(round(size * 0.66), True), sprites.WHITE), at)

    def draw_fog(self, cell: int, lifted: float = 0) -> None:
        row, column = divmod(cell, self.maze.width)
        image = sprites.fog(self.size, (7 * column + 3 * row + row * column) % 5, self.theme)
        if lifted:
            side = self.scaled(1 - 0.6 * eased(lifted))
            image = pygame.transform.smoothscale(image, (side, side))
            image.set_alpha(round(255 * (1 - eased(lifted))))
        self.stamp(image, self.centre(cell))

    def outline(self, cell: int, colour: Colour) -> None:
        width, radius = max(self.scaled(0.045), 2), self.scaled(0.16)
        pygame.draw.rect(self.ui.surface, colour, self.rect_of(cell), width, radius)

    def draw_dots(
        self, cells: Sequence[int], colour: Colour, share: float = 0.12, clear_of_mud: bool = False
    ) -> None:
        for cell in cells:
            aside = Vector2(0.3, -0.3) * self.size * bool(self.maze.toll[cell] > 1 and clear_of_mud)
            self.stamp(icon("disc", max(self.scaled(share), 3), colour), self.centre(cell) + aside)

    def draw_route(self, steps: Sequence[Footstep], colour: Colour, wasteful: Colour) -> None:
        """Each move keeps to its right, so that the way there and the way back both show."""
        width = max(self.size * 0.05, 1.5)
        for step in steps:
            is_bad = step.regret or (step.event == "fall" and not step.slipped)
            way, ink = Vector2(WAYS[step.made % 4]), wasteful if is_bad else colour
            start = self.centre(step.state) + way.rotate(90) * self.size * 0.13
            if step.event == "bump":
                cross = icon("close", max(self.scaled(0.26), 7), ink, 0, 4)
                self.stamp(cross, self.centre(step.state) + way * self.size * 0.37)
                continue
            (x, y), (to_x, to_y) = start + way * self.size * 0.15, start + way * self.size * 0.72
            self.ui.line(ink, (x, y), (to_x, to_y), width)
            head = icon("arrow", max(self.scaled(0.27), 7), ink, 90 * (step.made - 1) % 360)
            if step.event == "fall":  # or it would vanish into the trap
                head = icon("arrow", head.width, sprites.WHITE, 90 * (step.made - 1) % 360)
            self.stamp(head, start + way * self.size * 0.75)

    def draw_walker(
        self, step: Footstep | None, age: float, colour: Colour, hat: str | None
    ) -> None:
        pose = Pose(self.centre(self.maze.start))
        pose = pose_after(step, age, self.centre, self.size) if step else pose
        draw_character(self.ui, pose, self.size * 0.68, colour, hat)

    def _mark(self, shape: str, text: str, at: Vector2, colour: Colour) -> None:
        if self.size < _WORDS_FROM:
            return
        lift = Vector2(0, self.size * 0.17 * bool(text and shape))
        if shape:
            self.stamp(icon(shape, self.scaled(0.34), colour, 0, 1.7), at - lift)
        if text:
            self.stamp(rendered(text, Face(max(self.scaled(0.25), 9), True), colour), at + lift)
