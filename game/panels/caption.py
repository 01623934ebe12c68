"""A lesson's caption, with its question or its task."""

from functools import partial

from pygame import Rect

from engine.doors.window import Lesson, Slide
from game.panels.workspace import Workspace
from game.ui.canvas import LABEL, Style, cut
from game.ui.widgets import Look, Ui

_MOST_OF_THE_ROOM = 0.62
_MARK = 24  # points


def _style(ui: Ui, bold: bool = False) -> Style:
    """Large, unless the whole window's type is."""
    height = ui.surface.height / ui.scale
    return Style(16 if height >= 500 else 13 if height >= 400 else 11, bold)


def draw_caption(space: Workspace, room: Rect, lesson: Lesson, slide: Slide) -> None:
    """Take its place off the top of `room`."""
    ui, teacher = space.ui, space.teacher
    name = f"caption {id(slide)}"
    length = max(ui.content_height(name), ui.px(46))
    rect = cut(room, "top", min(length + ui.px(46), int(room.height * _MOST_OF_THE_ROOM)))
    ui.take(room, "top", 6)
    ui.box(rect, ui.theme.panel, 10, ui.theme.rule)
    inside = ui.inset(rect, 2, 6)
    head = ui.inset(ui.take(inside, "top", 28), 6, 0)
    space.button("leave", ui.take(head, "right", 28))
    is_last = teacher.index == len(lesson.slides) - 1
    if is_last:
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
    count, head = f"{teacher.index + 1} / {len(lesson.slides)}", ui.inset(head, 8, 0)
    title = ui.first_fitting([f"{count}  ·  {lesson.title}".upper(), count], head, LABEL)
    ui.text(title, head, LABEL, ui.theme.muted)
    with ui.scrolling(name, inside, 14) as column:
        _draw_verdict(space, column, lesson)
        ui.paragraph(slide.caption, column, _style(ui))
        if slide.question:
            _draw_question(space, column, slide)
        if slide.task:
            ui.take(column, "top", 6)
            done = teacher.task_is_done
            text = f"{'Done' if done else 'Your task'}: {slide.task.text}"
            _draw_marked(space, column, text, done or None)
    if ui.content_height(name) != length and ui.content_height(name) > ui.px(46):
        space.window.screen.redraw = True


def _draw_verdict(space: Workspace, column: Rect, lesson: Lesson) -> None:
    index = space.teacher.index - 1
    asked = lesson.slides[index]
    if index >= 0 and asked.answer is not None:
        guess, answer = space.teacher.guesses.get(index), asked.options[asked.answer]
        lead = {None: "The answer", asked.answer: "Right"}.get(guess, "Not quite. The answer")
        ui, verdict, words = space.ui, f"{lead}: {answer}", column.copy()
        style, gap = _style(ui), ui.px(12)
        width = ui.width(asked.question, style)
        if width + gap + ui.px(_MARK) + ui.width(verdict, _style(ui, True)) <= words.width:
            place = cut(cut(words, "left", width + gap), "top", ui.face(style).line)
            ui.text(asked.question, place, style, ui.theme.muted)
        _draw_marked(space, words, verdict, guess in (None, asked.answer))
        column.y = words.y
        ui.take(column, "top", 4)


def _draw_marked(space: Workspace, column: Rect, text: str, good: bool | None) -> None:
    ui = space.ui
    icon, colour = {
        True: ("check", ui.theme.good),
        False: ("close", ui.theme.bad),
        None: ("pointer", ui.theme.accent),
    }[good]
    ui.icon(icon, (column.x + ui.px(8), column.y + ui.face(_style(ui)).line / 2), colour, 17)
    words = column.copy()
    ui.take(words, "left", _MARK)
    ui.paragraph(text, words, _style(ui, True), colour)
    column.y = words.y


def _draw_question(space: Workspace, column: Rect, slide: Slide) -> None:
    """It has its room before it is asked, so that the boards stay put."""
    ui, teacher = space.ui, space.teacher
    style, bold = _style(ui), _style(ui, True)
    gap = style.size**2 / 36  # tight where the type is small for want of room
    ui.rule(ui.take(column, "top", gap), "bottom")
    ui.take(column, "top", gap)
    words = cut(column, "top", ui.height(slide.question, column.width, bold))
    ui.take(column, "top", gap * 0.8)
    widths = [ui.width(option, style) + ui.px(3 * style.size) for option in slide.options]
    places = ui.flow(column, widths, 2 * style.size)
    if not teacher.is_asking:
        ui.paragraph("Watch first. A question follows.", words, style, ui.theme.muted)
        return
    ui.paragraph(slide.question, words, bold)
    for index, (option, place) in enumerate(zip(slide.options, places, strict=True)):
        theme, is_chosen = ui.theme, teacher.guesses.get(teacher.index) == index
        look: Look = "primary" if is_chosen else "filled"
        guess = partial(teacher.guess, index)
        ui.button(f"option {index}", place, guess, look=look, tip=f"Key {index + 1}")
        key = ui.inset(ui.take(place, "left", 2.1 * style.size), 0.4 * style.size)
        ui.box(key, theme.panel, 4)
        ui.text(str(index + 1), key, LABEL, theme.muted, "centre")
        ui.text(option, place, style, theme.on_accent if is_chosen else theme.ink)
