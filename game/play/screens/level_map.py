"""The map: every level with its stars, and the level of the day."""

import datetime
import math
import time
from functools import partial

from pygame import Rect, Vector2

from engine import Maze
from engine.doors.play import Level
from game.play.controls import ROW, Controls
from game.play.pictures.maze_view import MazeView
from game.play.pictures.motion import Pose, draw_character, eased
from game.play.pictures.roads import draw_plan
from game.play.pictures.sprites import DARK, kind_colour
from game.play.screens.parts import (
    FIGURE,
    HEADLINE,
    KINDS,
    draw_bar,
    draw_kind,
    draw_star,
    draw_stars,
    figure,
    is_cramped,
)
from game.play.state.campaign import Campaign
from game.play.state.hats import HATS, next_hat
from game.ui.canvas import BODY, LABEL, SMALL, STRONG, TITLE, Style, cut
from game.ui.fonts import Face, rendered
from game.ui.icons import icon
from game.ui.theme import mix
from game.ui.widgets import Ui

_HOP, _REST = 0.25, 0.12  # seconds
_LEAST_BAND = 122  # points


class LevelMap:
    def __init__(self, ui: Ui, campaign: Campaign, controls: Controls) -> None:
        self._ui, self._campaign, self._controls = ui, campaign, controls
        self._left, self._reached, self._hopped_at = campaign.chosen, -1, -math.inf
        self._is_pointing = False
        self._centres: dict[int, Vector2] = {}

    def draw(self, room: Rect) -> bool:
        """Return whether it is still moving."""
        ui, campaign = self._ui, self._campaign
        # A pointer that passes on its way to the side panel, or lies parked, chooses nothing.
        rested_for = time.monotonic() - ui.input.rested_at
        self._is_pointing = _REST < rested_for < 2 * _REST
        if is_cramped(ui):
            self._draw_strip(ui.take(room, "bottom", 40))
        else:
            self._draw_side(ui.take(room, "right", 312))
        levels = campaign.levels
        rows = [range(n, min(n + ROW, len(levels))) for n in range(0, len(levels), ROW)]
        height = max((room.height - ui.px(12)) // len(rows), ui.px(_LEAST_BAND + 10))
        with ui.scrolling("map", room, 12) as column:
            ui.take(column, "top", 12)
            for numbers in rows:
                band = cut(column, "top", height)
                band.height -= ui.px(10)
                size = self._draw_band(band, numbers)
                if campaign.chosen in numbers and campaign.chosen != self._reached:
                    self._left = campaign.chosen if self._reached < 0 else self._reached
                    self._reached, self._hopped_at = campaign.chosen, time.monotonic()
                    ui.scrolls["map"] += band.y - band.clamp(room).y
            share = min((time.monotonic() - self._hopped_at) / _HOP, 1)
            at = self._centres[self._left].lerp(self._centres[self._reached], eased(share))
            at += Vector2(0.62, -0.2 - 0.5 * math.sin(math.pi * share)) * size
            draw_character(ui, Pose(at, (-1, 1)), size * 0.56, ui.theme.accent, campaign.hat)
        return share < 1 or 0 < rested_for < 2 * _REST

    def _draw_band(self, band: Rect, numbers: range) -> int:
        """Return the size of its medals."""
        ui, theme, campaign = self._ui, self._ui.theme, self._campaign
        levels, stars = campaign.levels, campaign.progress.stars
        ui.box(band, theme.panel, 14, theme.rule)
        room = ui.inset(band, 14, 6)
        head = ui.take(room, "top", 22)
        earned = sum(stars(levels[n]) for n in numbers)
        cut(head, "left", ui.text(levels[numbers[0]].chapter.upper(), head, LABEL, theme.muted))
        draw_star(ui, ui.take(head, "left", 26).move(ui.px(4), 0).center, ui.px(14), bool(earned))
        ui.text(f"{earned} / {3 * len(numbers)}", head, SMALL, theme.muted)
        pitch = room.width / ROW
        size = 2 * round(min(room.height - ui.px(46), pitch * 0.62, ui.px(68)) / 2)
        swing = min(max(room.height - size - ui.px(46), 0) / 2, ui.px(11))

        def on_trail(along: float) -> Vector2:
            down = swing * math.cos(math.pi * (along + numbers[0]))
            return Vector2(room.x + pitch * (along + 0.5), room.centery - ui.px(16) + down)

        dots = max(round(pitch / ui.px(11)), 1)
        for dot in range(dots * (len(numbers) - 1)):
            colour = theme.target if stars(levels[numbers[dot // dots]]) else theme.hover
            x, y = on_trail(dot / dots)
            ui.icon("disc", (x, y), colour, 5)
        for place, index in enumerate(numbers):
            self._centres[index] = on_trail(place)
            self._draw_medal(index, size, round(pitch))
        return size

    def _draw_medal(self, index: int, size: int, pitch: int) -> None:
        ui, theme, campaign = self._ui, self._ui.theme, self._campaign
        level, centre = campaign.levels[index], self._centres[index]
        x, y = round(centre.x), round(centre.y)
        colour, stars = kind_colour(level.kind, theme), campaign.progress.stars(level)
        place = Rect(x - pitch / 2, y - size / 2, pitch, size + ui.px(36))
        ui.zone(f"level {index + 1}", place, click=partial(campaign.begin, level))
        is_pointed = place.clip(ui.surface.get_clip()).collidepoint(ui.input.pointer)
        if is_pointed and self._is_pointing:
            campaign.chosen = index
        if index == campaign.chosen:
            ui.stamp(icon("disc", size + 2 * ui.px(5), mix(theme.panel, colour, 0.3)), (x, y))
        face = colour if stars else mix(theme.panel, colour, 0.13)
        ink = theme.on_accent if stars else colour
        ui.stamp(icon("disc", size, mix(colour, DARK, 0.35) if stars else colour), (x, y))
        ui.stamp(icon("disc", size - 2 * ui.px(2), face), (x, y))
        ui.stamp(icon(KINDS[level.kind][0], round(size * 0.3), ink), (x, y - size * 0.2))
        digits = rendered(str(index + 1), Face(round(size * 0.34), True), ink)
        ui.stamp(digits, (x, y + size * 0.16))
        draw_stars(ui, (x, y + size / 2 + ui.px(12)), ui.px(15), stars)
        name = Rect(place.x, y + size / 2 + ui.px(20), pitch, ui.px(17))
        if ui.width("Creature of habit", Style(11)) <= pitch:
            style = Style(11 + (pitch > ui.px(125)), index == campaign.chosen)
            ui.text(level.title, name, style, align="centre")

    def _draw_strip(self, rect: Rect) -> None:
        """In place of the side panel."""
        ui, campaign = self._ui, self._campaign
        ui.fill(rect, ui.theme.panel)
        ui.rule(rect, "top")
        row = ui.inset(rect, 10, 5)
        self._controls.button("begin", ui.take(row, "right", 74), "Play", "primary")
        ui.take(row, "right", 6)
        self._controls.button("daily", ui.take(row, "right", 84), "Daily")
        draw_star(ui, ui.take(row, "left", 22).center, ui.px(18), True)
        ui.text(str(campaign.stars), ui.take(row, "left", 34), STRONG)
        level = campaign.levels[campaign.chosen]
        draw_kind(ui, row, level.kind)
        ui.text(level.title, ui.inset(row, 8, 0), STRONG)

    def _draw_side(self, rect: Rect) -> None:
        ui, theme, campaign = self._ui, self._ui.theme, self._campaign
        ui.fill(rect, theme.panel)
        ui.rule(rect, "left")
        room = ui.inset(rect, 18, 14)
        row, most = ui.take(room, "top", 40), 3 * len(campaign.levels)
        draw_star(ui, ui.take(row, "left", 34).center, ui.px(34), True)
        ui.take(row, "left", 8)
        cut(row, "left", ui.text(str(campaign.stars), row, FIGURE) + ui.px(8))
        ui.text(f"of {most} stars", row.move(0, ui.px(5)), BODY, theme.muted)
        draw_bar(ui, ui.inset(ui.take(room, "top", 16), 0, 4), campaign.stars / most, theme.target)
        if hat := next_hat(campaign.stars):
            face = Vector2(row.right - ui.px(14), row.centery + ui.px(5))
            draw_character(ui, Pose(face), ui.px(26), theme.accent, hat)
            text = f"{HATS[hat] - campaign.stars} more for a {hat}"
            ui.text(text, ui.take(room, "top", 16), SMALL, theme.muted, "right")
        self._draw_daily(ui.take(room, "bottom", 62))
        ui.take(room, "bottom", 12)
        ui.take(room, "top", 8)
        self._draw_chosen(room, campaign.levels[campaign.chosen])

    def _draw_chosen(self, room: Rect, level: Level) -> None:
        ui, theme, campaign = self._ui, self._ui.theme, self._campaign
        row = ui.take(room, "top", 26)
        draw_kind(ui, row, level.kind)
        if best := campaign.progress.best(level):
            text = f"best: {figure(best.score)} {level.label}"
            ui.text(text, row, SMALL, theme.muted, "right")
        ui.text(f"{campaign.chosen + 1}. {level.title}", ui.take(room, "top", 38), HEADLINE)
        words = ui.take(room, "top", 60)
        ui.paragraph(level.task.text, words, BODY)
        height = min(room.height - ui.px(60), ui.px(200))
        if height > ui.px(50):
            draw_thumbnail(ui, ui.inset(cut(room, "top", height), 0, 6), level)
        ui.take(room, "top", 8)
        self._controls.button("begin", ui.take(room, "top", 42), "Play", "primary", TITLE)
        if room.height > ui.px(130):
            ui.take(room, "top", 20)
            for kind, (_, what) in KINDS.items():
                ui.icon(
                    KINDS[kind][0],
                    (room.x + ui.px(9), room.y + ui.px(17)),
                    kind_colour(kind, theme),
                )
                line = ui.take(room, "top", 35).move(ui.px(28), 0)
                ui.text(kind.title(), ui.take(line, "top", 17), STRONG)
                ui.text(what, line, SMALL, theme.muted)

    def _draw_daily(self, rect: Rect) -> None:
        ui, theme, progress = self._ui, self._ui.theme, self._campaign.progress
        today, command = datetime.date.today(), self._controls["daily"]
        is_hovered = ui.zone("daily", rect, click=command.action, tip=command.tip)
        ui.box(rect, mix(theme.panel, theme.target, 0.32 if is_hovered else 0.18), 12)
        room = ui.inset(rect, 12, 10)
        ui.icon("calendar", ui.take(room, "left", 28).center, theme.ink, 28)
        ui.take(room, "left", 10)
        result, streak = progress.of_day(today), progress.streak(today)
        draw_stars(ui, ui.take(room, "right", 54).center, ui.px(17), result.stars if result else 0)
        ui.text("Today's level", cut(room, "top", room.height // 2), STRONG)
        run = f"{streak} day{'s' * (streak > 1)} in a row" if streak else "the same for everyone"
        ui.text(run, room, SMALL, theme.muted)


def draw_thumbnail(ui: Ui, rect: Rect, level: Level) -> None:
    world = level.deals[0].scenario.world
    if not isinstance(world, Maze):
        draw_plan(ui, world, rect)
        return
    view = MazeView(ui, rect, world)
    view.draw_tray()
    is_foggy = level.kind == "explore" and level.sees != "map"
    shown = world.start, *(world.targets if level.sees == "star" else ())
    for cell in range(world.states):
        view.draw_fog(cell) if is_foggy and cell not in shown else view.draw_cell(world, cell)
    view.draw_walker(
        None, 0, kind_colour(level.kind, ui.theme), "" if level.kind == "explore" else None
    )
