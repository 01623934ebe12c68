"""Choosing a lesson: one of the lab's, or of the user's own."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pygame import Rect

from engine.doors.window import bundled_lessons, load_lesson
from game.dialogs.frames import Cursor, closing, sheet
from game.state.author import Author
from game.state.own_lessons import FileWatch, lessons_folder, own_lessons
from game.state.window_state import WindowState
from game.ui.canvas import SMALL, STRONG, TITLE, cut
from game.ui.widgets import Ui

_TWO_COLUMNS_FROM = 860  # points


class _Row(NamedTuple):
    name: str | Path
    title: str
    summary: str


def ask_lesson(window: WindowState, author: Author, begin: Callable[[str | Path], object]) -> None:
    ours = [_Row(name, each.title, each.summary) for name, each in bundled_lessons().items()]
    yours, folder = own_lessons(), FileWatch(lessons_folder())
    cursor = Cursor("lessons")

    def draw_row(ui: Ui, rect: Rect, index: int, row: _Row) -> None:
        teach, number = closing(window, partial(begin, row.name)), index + 1
        ui.input.keys[str(number)] = teach
        if is_reached := cursor.is_on(ui, index, rect):
            ui.input.keys["Enter"] = teach
        edit = closing(window, partial(author.edit, partial(load_lesson, row.name)))
        tip = "Edit it" if index >= len(ours) else "Edit a copy of it"
        pencil = ui.inset(ui.take(rect, "right", 38), 5, (rect.height / ui.scale - 28) / 2)
        if ui.zone(f"lesson {number}", rect, click=teach) or is_reached:
            ui.box(rect, ui.theme.control)
        ui.button(f"edit lesson {number}", pencil, edit, icon="pencil", tip=tip)
        mark = ui.take(rect, "left", 44)
        if index < len(ours):
            ui.text(str(number), mark, TITLE, ui.theme.accent, "centre")
        else:
            ui.icon("file", mark.center, ui.theme.accent)
        ui.take(rect, "top", 6)
        ui.text(row.title, ui.take(rect, "top", 21), STRONG)
        ui.paragraph(row.summary[:300], rect, SMALL, ui.theme.muted)

    def draw_rows(ui: Ui, column: Rect, rows: list[_Row], first: int) -> None:
        across = 2 if column.width >= ui.px(_TWO_COLUMNS_FROM) else 1
        width, down = column.width // across, -(-len(rows) // across)
        for line in range(down):
            indices = range(line, len(rows), down)
            tall = max(ui.height(rows[n].summary[:300], width - ui.px(84), SMALL) for n in indices)
            strip = cut(column, "top", tall + ui.px(34))
            for index in indices:
                draw_row(ui, cut(strip, "left", width), first + index, rows[index])

    def draw(ui: Ui) -> None:
        if folder.has_changed():
            yours[:] = own_lessons()
        length = ui.content_height("lessons")
        room = sheet(ui, window, "Lessons", 1080, 112 + max(length / ui.scale, 50))
        foot, new = ui.take(room, "bottom", 32), closing(window, author.begin)
        ui.take(room, "bottom", 8)
        place = cut(foot, "right", ui.button_width("Make a lesson", "plus"))
        ui.button("new lesson", place, new, "Make a lesson", "plus", "primary", "N")
        ui.input.keys["N"] = new
        where = f"Yours are kept in {lessons_folder()}"
        ui.zone("lessons folder", foot, tip=where)
        ui.text(where, ui.inset(foot, 8, 0), SMALL, ui.theme.muted)
        cursor.listen(ui, len(ours) + len(yours))
        with ui.scrolling("lessons", room) as column:
            if yours:
                ui.heading(column, "Yours")
                draw_rows(ui, column, [_Row(*each) for each in yours], len(ours))
                ui.heading(column, "The lab's")
            draw_rows(ui, column, ours, 0)
        window.screen.redraw |= ui.content_height("lessons") != length

    window.open_dialog(draw)
