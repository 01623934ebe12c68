"""The lesson editor: a strip of slides, and the words of the one that is chosen."""

from functools import partial
from typing import Any

from pygame import Rect

from engine.doors.window import DraftSlide, Pointer, Span, checked, pointers, spans
from game.dialogs.frames import Item, menu
from game.panels.pointers import draw_pointers
from game.panels.prose import draw_prose
from game.panels.workspace import Workspace
from game.state.author import COVER
from game.ui.canvas import SMALL, STRONG, Style, cut
from game.ui.input import Drag, Pixel, Press
from game.ui.widgets import Look

_ROW, _GAP = 28, 6  # points
_TWO_COLUMNS_FROM, _LABELS_FROM, _LEAST_FOR_BOARDS = 780, 900, 200
_ROOMY_FROM = 560
_PREVIEW = Style(15)
_PANES: dict[str, dict[str, Any]] = {
    "Chart": {"why": False, "about": None},
    "Large chart": {"why": False, "about": "chart"},
    "Why this move?": {"why": True, "about": None},
    "Board alone": {"why": False, "about": "board"},
}
_HOW = (
    "Set the scene as usual: choose a world and agents, edit, play, and pause where the slide "
    "should. Then press Add slide. The lesson is kept as you go, and is listed under Lessons."
)


def draw_editor(space: Workspace, room: Rect) -> None:
    """Take its place off the top of `room`, or all of it where the boards would have too little."""
    ui, author = space.ui, space.author
    length = ui.content_height("editor")
    is_crowded = room.height - length < ui.px(_LEAST_FOR_BOARDS) and not _is_folded(space)
    rect = cut(room, "top", room.height if is_crowded else min(length, room.height // 2))
    ui.fill(rect, ui.theme.panel)
    with ui.scrolling("editor", rect, 12) as column:
        ui.take(column, "top", _GAP)
        _draw_strip(space, column)
        if not _is_folded(space):
            _draw_form(space, column, author.slide) if author.slide else _draw_cover(space, column)
        ui.take(column, "top", 2)
    ui.rule(rect, "bottom")
    space.window.screen.redraw |= ui.content_height("editor") != length


def _is_folded(space: Workspace) -> bool:
    """To the strip alone: by request, or to uncover the board that is to be pointed at."""
    ui, author = space.ui, space.author
    return author.is_folded or (author.is_pointing and ui.surface.height < ui.px(_ROOMY_FROM))


def _draw_strip(space: Workspace, column: Rect) -> None:
    ui, author = space.ui, space.author
    is_wide = column.width >= ui.px(_LABELS_FROM)
    row = cut(column.copy(), "top", ui.px(_ROW))
    fold = partial(setattr, author, "is_folded", not author.is_folded)
    icon, tip = ("down", "Show the words") if author.is_folded else ("fold", "Show more of the lab")
    word = "" if ui.surface.height >= ui.px(_ROOMY_FROM) else "Words" if author.is_folded else "Lab"
    ui.button("fold", cut(row, "right", ui.button_width(word, icon)), fold, word, icon, tip=tip)
    for name, label in ("edit", "Done"), ("save", "Save a copy"), ("play lesson", "Play it"):
        label, icon = label * is_wide, "check" if name == "edit" else space.commands[name].icon
        ui.take(row, "right", 4)
        space.button(name, cut(row, "right", ui.button_width(label, icon)), label, "filled", icon)
    left = column.move_to(width=row.width - ui.px(10))
    count, add = len(author.draft.slides), "Add slide" if is_wide else "Add"
    widths = [ui.button_width("Title"), *[ui.px(_ROW)] * count, ui.button_width(add, "plus")]
    tools = "slide earlier", "slide later", "delete slide", "undo slide"
    places = ui.flow(left, [*widths, ui.px(26 * len(tools))], _ROW, 4)
    column.y = left.y + ui.px(2)
    look: Look = "chosen" if author.index == COVER else "filled"
    ui.button("cover", places[0], partial(author.select, COVER), "Title", look=look)
    _draw_chips(space, places[1:-2])
    space.button("add slide", places[-2], add, "primary")
    for name in tools:
        space.button(name, ui.take(places[-1], "left", 26))


def _draw_chips(space: Workspace, places: list[Rect]) -> None:
    """A click chooses a slide, and a drag moves it."""
    ui, author = space.ui, space.author

    def nearest(at: Pixel) -> int:
        gaps = [abs(at[0] - place.centerx) + abs(at[1] - place.centery) for place in places]
        return gaps.index(min(gaps))

    def press(index: int, _: Press) -> Drag:
        def drop(at: Pixel) -> None:
            if len(places) == len(author.draft.slides):
                author.select(index) if nearest(at) == index else author.move(index, nearest(at))

        return Drag(lambda at: None, drop)

    is_dragging = ui.input.held.startswith("slide chip")
    for index, (place, slide) in enumerate(zip(places, author.draft.slides, strict=True)):
        is_lit = index == (nearest(ui.input.pointer) if is_dragging else author.index)
        tip = slide.keys["caption"][:120] or "It has no caption yet."
        answers = {"press": partial(press, index), "tip": f"{tip} (Drag to move it)"}
        is_hovered = ui.zone(f"slide chip {index + 1}", place, **answers)
        theme = ui.theme
        ui.box(place, theme.ink if is_lit else theme.hover if is_hovered else theme.control)
        ui.text(str(index + 1), place, STRONG, theme.panel if is_lit else theme.ink, "centre")


def _draw_cover(space: Workspace, column: Rect) -> None:
    ui, draft = space.ui, space.author.draft
    row = _row(space, column)
    _box(space, "title", cut(row, "left", row.width // 3), draft.title, "Title")
    ui.take(row, "left", _GAP)
    _box(space, "summary", row, draft.summary, "What it teaches, in a line")
    ui.paragraph(_HOW, column, colour=ui.theme.muted)
    ui.take(column, "top", _GAP)


def _row(space: Workspace, column: Rect, height: float = _ROW) -> Rect:
    row = space.ui.take(column, "top", height)
    space.ui.take(column, "top", _GAP)
    return row


def _box(space: Workspace, field: str, rect: Rect, text: str, hint: str) -> None:
    space.ui.text_box(field, rect, text, partial(space.author.type, field), hint)


def _draw_form(space: Workspace, column: Rect, slide: DraftSlide) -> None:
    ui, author, keys = space.ui, space.author, slide.keys
    left = right = column
    if column.width >= ui.px(_TWO_COLUMNS_FROM):
        right = column.copy()
        left = cut(right, "left", column.width * 9 // 20)
        ui.take(right, "left", 10)
    hint = "Caption. It takes **bold** and $\\gamma^2$"
    _box(space, "caption", _row(space, left, 2 * _ROW + _GAP + 2), keys["caption"], hint)
    question = keys.get("question") or ""
    _box(space, "question", _row(space, right), question, "A question for the pause, if you like")
    if question:
        _draw_options(space, _row(space, right), slide)
    if keys.get("task"):
        _box(space, "task", _row(space, right), keys["task"]["text"], "The task")
    column.y = max(left.y, right.y)
    _draw_settings(space, column, slide)
    if author.trouble:
        ui.paragraph(f"The lab {author.trouble}", column, SMALL, ui.theme.bad)
        ui.take(column, "top", 4)
    elif spans(caption := author.typeset_caption) not in ([], [Span(caption)]):
        draw_prose(ui, caption, column, _PREVIEW)
        ui.take(column, "top", 4)


def _draw_options(space: Workspace, row: Rect, slide: DraftSlide) -> None:
    ui, author, width = space.ui, space.author, row.width // 4
    for number, option in enumerate([*(slide.keys.get("options") or ()), *[""] * 4][:4], 1):
        place, is_right = cut(row, "left", width), slide.keys.get("answer") == number
        mark = partial(author.set, answer=None if is_right else number) if option else None
        tick = ui.inset(ui.take(place, "left", 24), 1, 3)
        look: Look = "primary" if is_right else "filled"
        tip = "The right answer, which the next slide reveals. With none, it is a poll."
        ui.button(f"answer {number}", tick, mark, icon="check", look=look, tip=tip)
        ui.take(place, "right", _GAP if number < 4 else 1)
        _box(space, f"option {number}", place, option, f"Option {number}")


def _draw_settings(space: Workspace, column: Rect, slide: DraftSlide) -> None:
    ui, author, keys, take = space.ui, space.author, slide.keys, slide.take
    about = {"why": bool(keys.get("why")), "about": None if keys.get("why") else keys.get("about")}
    pane = next(name for name, its in _PANES.items() if its == about)
    steps, marked = take.ends - take.begins, pointers(keys)
    motion = (
        f"Plays steps {take.begins:,} to {take.ends:,}" if steps else f"Still at step {take.ends:,}"
    )
    point = "Click a cell, an edge or a number" if author.is_pointing else "Point at…"
    widths = [ui.button_width("Use this scene", "icon"), ui.width(motion) + ui.px(36)]
    widths += [ui.width(pane) + ui.px(36), ui.button_width(point, "icon")]
    retake, plays, beside, pointing, *label = ui.flow(
        column, widths + [ui.px(170)] * bool(marked), _ROW - 2, _GAP
    )
    space.button("retake", retake, "Use this scene", "primary" if author.has_strayed else "filled")
    choices = {"Play up to the pause": True, "Show only the pause": False}
    items = [Item(words, partial(author.set_motion, on)) for words, on in choices.items()]
    command = space.commands["play slide"]
    items.append(Item(command.label, command.action, command.keys[0]))
    ui.dropdown("motion", plays, motion, partial(menu, space.window, ui, "motion", items))
    panes = [Item(n, partial(author.set, **its), chosen=n == pane) for n, its in _PANES.items()]
    tip = "What the class sees beside the board"
    ui.dropdown("pane", beside, pane, partial(menu, space.window, ui, "pane", panes), tip)
    space.button("point", pointing, point, "chosen" if author.is_pointing else "filled")
    for place in label:
        _box(space, "label", place, marked[-1].get("label", ""), "The pointer's label")


def draw_marks(space: Workspace, room: Rect) -> None:
    """What the slide points at, over the lab in `room`. It takes the click that adds to that."""
    author = space.author
    if slide := author.slide:
        marked = [checked(Pointer, table) for table in pointers(slide.keys)]
        draw_pointers(space, marked, (slide.keys.get("focus") or 1) - 1, room, _PREVIEW.size)
    if slide and author.is_pointing:
        space.ui.zone("pointing", room, press=partial(_point_from, space))


def _point_from(space: Workspace, press: Press) -> Drag:
    def drop(at: Pixel) -> None:
        author = space.author
        author.is_pointing = False
        if author.slide and (target := _target(space, press.at, at)):
            author.point(target)

    return Drag(lambda at: None, drop)


def _target(space: Workspace, down: Pixel, up: Pixel) -> dict[str, Any] | None:
    """A drag from one place to another means the edge between them."""
    screen = space.window.screen
    for board in screen.boards:
        if board.rect.collidepoint(down) and (spot := board.spot_at(down)):
            world = board.world
            if spot.state is None:
                states = [world.dynamics.origin[spot.action], world.heading[spot.action]]
            else:
                states = [*dict.fromkeys([spot.state, board.state_at(up)])]
            places = [world.place(int(state)) for state in states if state is not None]
            places = [[*at] if isinstance(at, tuple) else at for at in places]
            target = {"at": places[0]} if len(places) == 1 else {"edge": places}
            return target | ({"agent": spot.lane + 1} if len(screen.boards) > 1 else {})
    hit = (text for text, rect in screen.numbers if rect.inflate(8, 4).collidepoint(down))
    return next(({"number": text} for text in hit), None)
