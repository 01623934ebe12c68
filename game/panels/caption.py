"""A lesson's caption, with the last slide's answer over it, and its question or task under it."""

import functools
from functools import partial
from typing import NamedTuple

import pygame
from pygame import Rect

from engine.doors.window import Lesson, Slide
from game.panels.prose import draw_centred, draw_prose, prose_size
from game.panels.workspace import Workspace
from game.ui.canvas import LABEL, Canvas, Style, cut
from game.ui.theme import Theme, mix
from game.ui.widgets import Look, flow

_SIZES = 20, 19, 18, 17, 16, 15, 14, 13, 12, 11  # points
_MOST_OF_THE_ROOM = 0.62
_HEAD, _MARGIN, _BUTTONS = 30, 16, 330  # points
_LONGEST_LEAD = "Not quite. The answer"


class _Sizing(NamedTuple):
    """The sizes that follow from that of the type, in points."""

    size: int

    @property
    def plain(self) -> Style:
        return Style(self.size)

    @property
    def bold(self) -> Style:
        return Style(self.size, True)

    @property
    def answer(self) -> Style:
        return Style(min(self.size, 17), True)

    @property
    def gap(self) -> float:
        return self.size**2 / 48  # tight where the type is small for want of room

    @property
    def mark(self) -> float:
        return 1.5 * self.size


class Caption(NamedTuple):
    rect: Rect
    sizing: _Sizing


def place_caption(
    space: Workspace, room: Rect, lesson: Lesson, share: float, *, hugs: bool = False
) -> Caption:
    """Take its place off the top of `room`: this share of it at most, if small type can do that.

    So that no board moves, it is as tall as the longest slide needs, unless it `hugs` this one.
    """
    ui, sizing, height = space.ui, _Sizing(_SIZES[-1]), 0
    if space.teacher.is_typeset:
        largest = max(ui.surface.width / ui.scale / 56, 16)
        boards = lesson.slides[space.teacher.index].boards
        allowed = room.width, int(room.height * share)
        sizing, height = _fit(lesson, boards, allowed, largest, ui.scale, ui.theme)
        if hugs:
            height = _height(ui, lesson, space.teacher.index, room.width, sizing)
    most = int(room.height * max(share, _MOST_OF_THE_ROOM))
    rect = cut(room, "top", min(height + ui.px(_HEAD + 16), most))
    ui.take(room, "top", 6)
    return Caption(rect, sizing)


def draw_caption(space: Workspace, caption: Caption, lesson: Lesson, slide: Slide) -> None:
    ui, teacher, (rect, sizing) = space.ui, space.teacher, caption
    ui.box(rect, ui.theme.panel, 10, ui.theme.rule)
    inside = ui.inset(rect, 2, 6)
    head = ui.inset(ui.take(inside, "top", _HEAD), 6, 0)
    ui.take(inside, "top", 3)
    _draw_buttons(space, head, lesson)
    head = ui.inset(head, 8, 0)
    count = f"{teacher.index + 1} / {len(lesson.slides)}"
    asked = _asked_before(lesson, teacher.index) if teacher.is_typeset else None
    is_in_head = asked and _answer_fits_head(ui, asked, rect.width, sizing)
    if asked and is_in_head:
        cut(head, "left", ui.text(count, head, LABEL, ui.theme.muted) + ui.px(12))
        _draw_answer(space, head, asked, sizing)
    else:
        title = ui.first_fitting([f"{count}  ·  {lesson.title}".upper(), count], head, LABEL)
        ui.text(title, head, LABEL, ui.theme.muted)
    if not teacher.is_typeset:
        return
    with ui.scrolling(f"caption {id(slide)}", inside, _MARGIN - 2) as column:
        if asked and not is_in_head:
            row = cut(column, "top", _answer_height(ui, asked, column.width, sizing))
            _draw_answer(space, row, asked, sizing)
            ui.take(column, "top", sizing.gap)
        draw_prose(ui, slide.caption, column, sizing.plain)
        if slide.question:
            _draw_question(space, column, slide, sizing)
        if slide.task:
            _draw_task(space, column, slide.task.text, sizing)


@functools.lru_cache(maxsize=32)
def _fit(
    lesson: Lesson, boards: int, room: tuple[int, int], largest: float, scale: float, theme: Theme
) -> tuple[_Sizing, int]:
    """The largest type in which the slides with so many boards fit, and the longest's height."""
    ui = Canvas(pygame.Surface((0, 0)), theme, scale)
    alike = [index for index, slide in enumerate(lesson.slides) if slide.boards == boards]
    for sizing in (_Sizing(size) for size in _SIZES if size <= largest):
        height = max(_height(ui, lesson, n, room[0], sizing) for n in alike)
        if height + ui.px(_HEAD + 16) <= room[1] * (1 if sizing.size > 14 else 1.3):
            break
    return sizing, height


def _height(ui: Canvas, lesson: Lesson, index: int, whole_width: int, sizing: _Sizing) -> int:
    slide, asked = lesson.slides[index], _asked_before(lesson, index)
    column = ui.inset(ui.inset(Rect(0, 0, whole_width, 0), 2, 0), _MARGIN - 2, 0)
    if asked and not _answer_fits_head(ui, asked, whole_width, sizing):
        column.y += _answer_height(ui, asked, column.width, sizing) + ui.px(sizing.gap)
    column.y += prose_size(ui, slide.caption, column.width, sizing.plain)[1]
    if slide.question:
        _question_places(ui, column, slide, sizing)
    if slide.task:
        words = f"Your task: {slide.task.text}"
        column.y += prose_size(ui, words, column.width - ui.px(sizing.mark), sizing.bold)[1]
        column.y += ui.px(sizing.gap)
    return column.y


def _draw_buttons(space: Workspace, head: Rect, lesson: Lesson) -> None:
    ui, teacher = space.ui, space.teacher
    space.button("leave", ui.take(head, "right", 28))
    if teacher.index == len(lesson.slides) - 1:
        place = cut(head, "right", ui.button_width("More lessons"))
        space.button("lessons", place, "More lessons", "primary")
    else:
        space.button("next", ui.take(head, "right", 60), "Next", "primary", "")
    ui.take(head, "right", 4)
    space.button("previous", ui.take(head, "right", 28))
    if teacher.has_strayed:
        place = cut(head, "right", ui.button_width("Return", "icon"))
        space.button("again", place, "Return", "chosen")
    else:
        space.button("again", ui.take(head, "right", 28))
    if not space.window.screen.presenting:
        look: Look = "chosen" if space.author.has_made(lesson) else "plain"
        space.button("edit", ui.take(head, "right", 28), look=look)


def _asked_before(lesson: Lesson, index: int) -> Slide | None:
    """The slide whose answer is revealed on this one."""
    return (
        lesson.slides[index - 1] if index and lesson.slides[index - 1].answer is not None else None
    )


def _verdict(asked: Slide, lead: str = _LONGEST_LEAD) -> str:
    return f"{lead}: {asked.options[asked.answer or 0]}"


def _answer_fits_head(ui: Canvas, asked: Slide, whole_width: int, sizing: _Sizing) -> bool:
    width = whole_width - ui.px(_BUTTONS + 50)
    return width > 0 and _answer_height(ui, asked, width, sizing) <= ui.px(_HEAD)


def _answer_height(ui: Canvas, asked: Slide, width: int, sizing: _Sizing) -> int:
    width -= ui.px(sizing.mark + 12)
    return prose_size(ui, _verdict(asked), width, sizing.answer)[1] + ui.px(4)


def _draw_answer(space: Workspace, row: Rect, asked: Slide, sizing: _Sizing) -> None:
    """On a band of its own, after its question if there is room for that."""
    ui, theme, guess = space.ui, space.ui.theme, space.teacher.guesses.get(space.teacher.index - 1)
    lead = {None: "The answer", asked.answer: "Right"}.get(guess, _LONGEST_LEAD)
    icon, colour = ("close", theme.bad) if lead == _LONGEST_LEAD else ("check", theme.good)
    verdict, recalled = _verdict(asked, lead), Style(min(sizing.size, 15))
    width, height = prose_size(ui, verdict, row.width - ui.px(sizing.mark + 12), sizing.answer)
    width += ui.px(sizing.mark + 12)
    before, tall = prose_size(ui, asked.question, row.width, recalled)
    fits = width + before + ui.px(10) <= row.width and tall <= row.height
    band = cut(row.copy(), "left", min(width + (before + ui.px(10)) * fits, row.width))
    band.inflate_ip(0, min(max(height + ui.px(4), ui.px(_HEAD)) - band.height, 0))
    ui.box(band, mix(theme.panel, colour, 0.13), 7)
    ui.take(band, "left", 4)
    if fits:
        ui.take(band, "left", 6)
        draw_centred(ui, asked.question, cut(band, "left", before + ui.px(4)), recalled, theme.ink)
    ui.icon(icon, ui.take(band, "left", sizing.mark).center, colour, sizing.answer.size)
    draw_centred(ui, verdict, band, sizing.answer, colour)


def _draw_task(space: Workspace, column: Rect, text: str, sizing: _Sizing) -> None:
    ui, is_done = space.ui, space.teacher.task_is_done
    icon, colour = ("check", ui.theme.good) if is_done else ("pointer", ui.theme.accent)
    ui.take(column, "top", sizing.gap)
    words = column.copy()
    mark = cut(ui.take(words, "left", sizing.mark), "top", ui.face(sizing.bold).line)
    ui.icon(icon, (mark.x + ui.px(sizing.size / 2), mark.centery), colour, sizing.size)
    draw_prose(ui, f"{'Done' if is_done else 'Your task'}: {text}", words, sizing.bold, colour)
    column.y = words.y


def _question_places(ui: Canvas, column: Rect, slide: Slide, sizing: _Sizing) -> list[Rect]:
    """For the question, and for each option: on one line, if they fit there."""
    ui.take(column, "top", 2 * sizing.gap)
    key, gap = ui.px(2.6 * sizing.size), ui.px(6)
    sizes = [prose_size(ui, option, column.width - key, sizing.plain) for option in slide.options]
    widths = [width + key for width, _ in sizes]
    tall = max([ui.px(1.75 * sizing.size), *(height for _, height in sizes)])
    width, height = prose_size(ui, slide.question, column.width, sizing.bold)
    if width + ui.px(16) + sum(widths) + gap * len(widths) <= column.width:
        row = cut(column, "top", max(tall, height))
        return [cut(row, "left", width + ui.px(16)), *flow(row, widths, row.height, gap)]
    words = cut(column, "top", height)
    ui.take(column, "top", sizing.gap / 2)
    places = flow(column, widths, tall, gap)
    column.y -= gap * bool(places)
    return [words, *places]


def _draw_question(space: Workspace, column: Rect, slide: Slide, sizing: _Sizing) -> None:
    ui = space.ui
    teacher, theme = space.teacher, ui.theme
    ui.rule(ui.take(column.copy(), "top", sizing.gap), "bottom")
    words, *places = _question_places(ui, column, slide, sizing)
    if not teacher.is_asking:
        words.width = column.width
        ui.text("Watch first. A question follows.", words, sizing.plain, theme.muted)
        return
    draw_centred(ui, slide.question, words, sizing.bold, theme.ink)
    for index, (option, place) in enumerate(zip(slide.options, places, strict=True)):
        is_chosen = teacher.guesses.get(teacher.index) == index
        look: Look = "primary" if is_chosen else "filled"
        guess = partial(teacher.guess, index)
        ui.button(f"option {index}", place, guess, look=look, tip=f"Key {index + 1}")
        key = Rect(0, 0, *[ui.px(1.15 * sizing.size)] * 2)
        key.center = ui.take(place, "left", 1.9 * sizing.size).center
        ui.box(key, theme.panel, 4)
        ui.text(str(index + 1), key, Style(0.72 * sizing.size, True), theme.muted, "centre")
        draw_centred(ui, option, place, sizing.plain, theme.on_accent if is_chosen else theme.ink)
