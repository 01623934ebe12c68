"""Choosing a lesson."""

from functools import partial

from engine.doors.window import bundled_lessons
from game.dialogs.frames import Cursor, closing, sheet
from game.state.teacher import Teacher
from game.state.window_state import WindowState
from game.ui.canvas import SMALL, STRONG, TITLE, cut
from game.ui.widgets import Ui


def ask_lesson(window: WindowState, teacher: Teacher) -> None:
    lessons = list(bundled_lessons().values())
    cursor = Cursor("lessons")

    def draw(ui: Ui) -> None:
        tall = 72 + max(ui.content_height("lessons") / ui.scale, 50)
        room = sheet(ui, window, "Lessons", 680, tall)
        cursor.listen(ui, len(lessons))
        with ui.scrolling("lessons", room) as column:
            for number, lesson in enumerate(lessons, 1):
                height = ui.height(lesson.summary, column.width - ui.px(64), SMALL) + ui.px(36)
                rect = cut(column, "top", height)
                begin = closing(window, partial(teacher.begin, lesson))
                ui.input.keys[str(number)] = begin
                if is_reached := cursor.is_on(ui, number - 1, rect):
                    ui.input.keys["Enter"] = begin
                if ui.zone(f"lesson {number}", rect, click=begin) or is_reached:
                    ui.box(rect, ui.theme.control)
                ui.text(str(number), ui.take(rect, "left", 44), TITLE, ui.theme.accent, "centre")
                ui.take(rect, "right", 20)
                ui.take(rect, "top", 7)
                ui.text(lesson.title, ui.take(rect, "top", 22), STRONG)
                ui.paragraph(lesson.summary, rect, SMALL, ui.theme.muted)

    window.open_dialog(draw)
