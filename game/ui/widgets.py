"""Controls. Each draws itself and leaves a zone that answers until the next drawing."""

import functools
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

import pygame
from pygame import Rect

from game.ui.canvas import BODY, LABEL, SMALL, STRONG, Align, Canvas, Style, cut
from game.ui.fonts import Face, fitting, line_starts
from game.ui.icons import icon
from game.ui.input import Action, Drag, Entry, Input, Pixel, Press, Zone
from game.ui.theme import Colour, Theme, mix

Look = Literal["plain", "filled", "primary", "chosen"]
TIP_DELAY = 0.45  # seconds
_UNBOUNDED = 1_000_000


class _Steady(NamedTuple):
    key: object
    image: pygame.Surface
    area: Rect
    zones: list[Zone]
    rest: Rect


class Ui(Canvas):
    def __init__(self, surface: pygame.Surface, theme: Theme, scale: float) -> None:
        super().__init__(surface, theme, scale)
        self.input = Input()
        self.hovered: Zone | None = None
        self.scrolls: dict[str, int] = {}
        self._lengths: dict[str, int] = {}
        self._steady: dict[str, _Steady] = {}

    def begin(self) -> None:
        self.hovered = None if self.input.is_parked else self.input.zone_at_pointer()
        self.input.zones, self.input.keys = [], {}

    def zone(self, name: str, rect: Rect, **answers: Any) -> bool:
        """Leave a zone, and return whether the pointer is on it."""
        self.input.zones.append(Zone(name, rect.clip(self.surface.get_clip()), **answers))
        return bool(self.hovered and self.hovered.name == name and self.input.held in ("", name))

    def steady(self, name: str, room: Rect, looks: object, draw: Callable[[Rect], object]) -> None:
        """Call `draw(room)`, or repeat what it did last time if `looks` and the input are the same.

        If it takes strips off the top or the left of `room`, those are what it drew on.
        """
        input, clip = self.input, self.surface.get_clip()
        last = self._steady.get(name)
        is_hovered = last and self.hovered and last.area.colliderect(self.hovered.rect)
        under_pointer = is_hovered and self.hovered and self.hovered.name
        key = looks, (*room, *clip), self.theme, self.scale, under_pointer
        if last and last.key == key and not input.entry and not (is_hovered and input.held):
            self.surface.blit(last.image, last.area)
            input.zones += last.zones
            room.update(last.rest)
            return
        area, count = room.copy(), len(input.zones)
        draw(room)
        if room.y > area.y:
            area.height = room.y - area.y
        elif room.x > area.x:
            area.width = room.x - area.x
        area = area.clip(clip)
        image = self.surface.subsurface(area).copy() if area else pygame.Surface((0, 0))
        is_passing = input.entry or (is_hovered and input.held)
        self._steady[name] = _Steady(
            None if is_passing else key, image, area, input.zones[count:], room.copy()
        )

    def button_width(self, label: str, icon: str = "", style: Style = BODY) -> int:
        if not label:
            return self.px(32)
        return self.width(label, style) + self.px(44 if icon else 22)

    def button(
        self,
        name: str,
        rect: Rect,
        click: Action | None,
        label: str = "",
        icon: str = "",
        look: Look = "plain",
        tip: str = "",
        style: Style = BODY,
    ) -> None:
        """With no `click` it is disabled."""
        theme, hovered = self.theme, self.zone(name, rect, click=click, tip=tip) and click
        fill, ink = {
            "plain": (theme.control if hovered else None, theme.ink),
            "filled": (theme.hover if hovered else theme.control, theme.ink),
            "primary": (mix(theme.accent, theme.ink, 0.2 * bool(hovered)), theme.on_accent),
            "chosen": (mix(theme.panel, theme.accent, 0.24 if hovered else 0.16), theme.accent),
        }[look]
        if not click:
            fill, ink = fill and theme.control, theme.disabled
        if fill:
            self.box(rect, fill)
        room = rect.copy()
        if icon and label:
            cut(room, "left", max((rect.width - self.button_width(label, icon, style)) // 2, 0))
            self.icon(icon, self.take(room, "left", 34).center, ink, 16)
            self.text(label, room.move(-self.px(2), 0), style, ink)
        elif icon:
            self.icon(icon, rect.center, ink, min(18, 0.7 * rect.height / self.scale))
        else:
            self.text(label, self.inset(room, 4, 0), style, ink, "centre")

    def flow(self, room: Rect, widths: Sequence[int], height: float, gap: float = 6) -> list[Rect]:
        """Places in rows that wrap, taken off the top of `room`."""
        return flow(room, widths, self.px(height), round(gap * self.scale))

    def dropdown(self, name: str, rect: Rect, label: str, click: Action, tip: str = "") -> None:
        hovered = self.zone(name, rect, click=click, tip=tip)
        self.box(rect, self.theme.hover if hovered else self.theme.control)
        room = self.inset(rect, 8, 0)
        self.icon("down", self.take(room, "right", 14).center, self.theme.muted, 14)
        self.text(label, room)

    def slider(
        self,
        name: str,
        rect: Rect,
        share: float,
        begin: Callable[[], Callable[[float], object]],
        colour: Colour | None = None,
        tip: str = "",
    ) -> Rect:
        """`share` is from 0 to 1. On a press, `begin` returns what to tell. Return the track."""
        track = Rect(0, 0, max(rect.width - self.px(16), 1), self.px(4))
        track.center = rect.center

        def press(press: Press) -> Drag:
            slide = begin()

            def move(at: Pixel) -> None:
                slide(min(max((at[0] - track.x) / track.width, 0), 1))

            move(press.at)
            return Drag(move)

        hovered = self.zone(name, rect, press=press, tip=tip) or self.input.held == name
        if self.input.held == name:
            share = (self.input.pointer[0] - track.x) / track.width
        colour, filled = colour or self.theme.accent, round(track.width * min(max(share, 0), 1))
        self.box(track, self.theme.hover, 2)
        self.box(Rect(track.topleft, (filled, track.height)), colour, 2)
        thumb = track.x + filled, track.y + track.height / 2
        self.icon("disc", thumb, colour, 16 if hovered else 14)
        self.icon("disc", thumb, self.theme.panel, 6)
        return track

    def field(
        self,
        name: str,
        rect: Rect,
        text: str,
        accept: Callable[[str], object],
        tip: str = "",
        align: Align = "centre",
        own: Entry | None = None,
    ) -> None:
        """A form that keeps what is typed from one field to the next gives each its `own`."""

        def edit() -> None:
            if (entry := self.input.entry) and entry.name == name:
                entry.go_to(len(entry.text))
            else:
                self.input.entry = own or Entry(name, text, lambda t: t == text or accept(t))

        theme, hovered = self.theme, self.zone(name, rect, click=edit, tip=tip, is_field=True)
        entry, room = self.input.entry, self.inset(rect, 4 if align == "centre" else 8, 0)
        if not entry or entry.name != name:
            self.box(rect, theme.panel, border=theme.muted if hovered else theme.rule)
            self.text(text, room, align=align)
            return
        self.box(rect, theme.panel, border=theme.accent)
        line = self._typed_line(entry, room)
        if align == "centre" and line.width < room.width:
            line.centerx = room.centerx
        with self.clipped(room):
            self._draw_typed(entry, 0, len(entry.text), line)

    def text_box(
        self, name: str, rect: Rect, text: str, change: Callable[[str], object], hint: str
    ) -> None:
        """For sentences, which wrap if it is tall enough. `change` hears of every letter."""
        theme, face, room = self.theme, self.face(BODY), self.inset(rect, 8, 4)
        typing = self.input.entry if self.input.entry and self.input.entry.name == name else None
        entry = typing or Entry(name, text, change, is_live=True)
        fits = max(room.height // face.line, 1)
        entry.rows = line_starts(entry.text, face, room.width) if fits > 1 else [0]
        ends = [*entry.rows[1:], len(entry.text)]
        first = self._typed_line(entry, room) if typing and fits == 1 else room.copy()
        if fits > 1:
            first.y -= face.line * max(entry.row + 1 - fits, 0) * bool(typing)
            first.height = face.line

        def point(at: Pixel, selecting: bool = True) -> None:
            row = min(max((at[1] - first.y) // first.height, 0), len(ends) - 1)
            line = entry.text[entry.rows[row] : ends[row] - (row + 1 < len(ends))]
            across = at[0] - first.x + face.pixels / 4
            entry.go_to(entry.rows[row] + fitting(line, face, across), selecting)

        def press(press: Press) -> Drag:
            self.input.entry = entry
            point(press.at, selecting=press.shift and bool(typing))
            return Drag(point)

        def reach() -> None:
            self.input.entry = entry
            entry.go_to(len(entry.text))

        hovered = self.zone(name, rect, click=reach, press=press, is_field=True)
        border = theme.accent if typing else theme.muted if hovered else theme.disabled
        self.box(rect, theme.panel, border=border)
        with self.clipped(self.inset(room, -1, 0 if fits > 1 else -3)):
            if not entry.text:
                self.text(
                    hint, first.move_to(width=room.width), colour=mix(theme.muted, theme.panel, 0.2)
                )
            for row, (start, end) in enumerate(zip(entry.rows, ends, strict=True)):
                line = first.move(0, row * face.line)
                if typing:
                    self._draw_typed(entry, start, end, line, has_caret=row == entry.row)
                else:
                    is_last = row == fits - 1  # it ends in an ellipsis if there is more
                    self.text(entry.text[start : None if is_last else end].rstrip(), line)

    def _typed_line(self, entry: Entry, room: Rect) -> Rect:
        """The place of a text on one line, moved left as far as shows its caret."""
        hidden = max(self.width(entry.text[: entry.caret]) + self.px(1) - room.width, 0)
        return Rect(room.x - hidden, room.y, self.width(entry.text), room.height)

    def _draw_typed(
        self, entry: Entry, start: int, end: int, line: Rect, has_caret: bool = True
    ) -> None:
        def x(index: int) -> int:
            return line.x + self.width(entry.text[start : min(max(index, start), end)])

        tall, chosen = self.face(BODY).line, entry.selection
        top, tint = line.centery - tall // 2, mix(self.theme.panel, self.theme.accent, 0.3)
        self.fill((x(chosen.start), top, x(chosen.stop) - x(chosen.start), tall), tint)
        if has_caret:
            self.fill((x(entry.caret), top, self.px(1), tall), self.theme.ink)
        self.text(entry.text[start:end], line.move_to(width=x(end) - line.x))

    def heading(self, room: Rect, text: str) -> None:
        self.text(text.upper(), self.take(room, "top", 28), LABEL, self.theme.muted)

    def badge(self, centre: tuple[float, float], lane: int, size: float = 18) -> None:
        """An agent's colour and number."""
        self.stamp(_badge(lane, self.px(size), self.theme), centre)

    @contextmanager
    def scrolling(self, name: str, rect: Rect, margin: float = 0) -> Iterator[Rect]:
        """Yield a column of any length, from whose top to take the content."""
        length = self._lengths.get(name, 0)
        spare = max(length - rect.height, 0)
        offset = self.scrolls[name] = min(max(self.scrolls.get(name, 0), 0), spare)

        def drag(at: Pixel) -> None:
            self.scrolls[name] = round((at[1] - rect.y) / rect.height * length - rect.height / 2)

        self.zone(name, rect, wheel=functools.partial(self.scroll, name))
        column = self.inset(Rect(rect.x, rect.y - offset, rect.width, _UNBOUNDED), margin, 0)
        with self.clipped(rect):
            yield column
        self._lengths[name] = column.y - rect.y + offset
        if (spare := self._lengths[name] - rect.height) > 0:
            gutter = self.take(rect.copy(), "right", 9)
            self.zone(f"{name} bar", gutter, press=lambda press: Drag(drag, drag))
            bar = self.inset(gutter, 2.5, 0)
            bar.height = max(rect.height**2 // self._lengths[name], self.px(24))
            bar.y += (rect.height - bar.height) * min(offset, spare) // spare
            self.box(bar, self.theme.disabled, 2)

    def scroll(self, name: str, notches: int) -> None:
        self.scrolls[name] -= notches * self.px(48)

    def content_height(self, name: str) -> int:
        """How long a scrolling column was when it was last drawn."""
        return self._lengths.get(name, 0)

    def card(self, title: str, facts: Sequence[tuple[str, str]]) -> None:
        """Labels and values beside the pointer."""
        widths = [self.width(label, SMALL) + self.width(value, SMALL) for label, value in facts]
        width = max([self.width(title, STRONG), *(each + self.px(18) for each in widths)])
        facts = facts[: (self.surface.height - self.px(50)) // self.px(18)]
        height = self.px(20) + len(facts) * self.px(18)
        room = self._beside_pointer(min(width, self.px(320)), height)
        self.text(title, self.take(room, "top", 20), STRONG)
        for label, value in facts:
            row = self.take(room, "top", 18)
            row.width -= self.text(value, row, SMALL, align="right")
            self.text(label, row, SMALL, self.theme.muted)

    def tooltip(self) -> None:
        if self.hovered and self.hovered.tip and not self.input.held and self.tip_is_due():
            width = min(self.width(self.hovered.tip, SMALL), self.px(280))
            room = self._beside_pointer(width, self.height(self.hovered.tip, width, SMALL))
            self.paragraph(self.hovered.tip, room, SMALL)

    def tip_is_due(self, delay: float = TIP_DELAY) -> bool:
        return time.monotonic() - self.input.rested_at > delay

    def _beside_pointer(self, width: int, height: int) -> Rect:
        box, (x, y) = self.inset(Rect(0, 0, width, height), -10, -7), self.input.pointer
        box.topleft = x + self.px(16), y + self.px(20)
        if box.right > self.surface.width:
            box.right = x - self.px(10)
        if box.bottom > self.surface.height:
            box.bottom = y - self.px(10)
        box.clamp_ip(self.surface.get_rect())
        self.box(box, self.theme.panel, 7, self.theme.disabled)
        return self.inset(box, 10, 7)


def flow(room: Rect, widths: Sequence[int], height: int, gap: int) -> list[Rect]:
    """As `Ui.flow`, in pixels."""
    places, row = [], Rect(0, 0, 0, 0)
    for width in widths:
        if width > row.width:
            row = cut(room, "top", height)
            cut(room, "top", gap)
        places.append(cut(row, "left", min(width, room.width)))
        cut(row, "left", gap)
    return places


@functools.lru_cache(maxsize=64)
def _badge(lane: int, size: int, theme: Theme) -> pygame.Surface:
    image, face = icon("disc", size, theme.lane(lane)).copy(), Face(round(size * 0.62), True)
    Canvas(image, theme, 1).text(str(lane + 1), image.get_rect(), face, theme.panel, "centre")
    return image
