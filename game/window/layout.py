"""Laying out the window, and drawing it."""

from typing import NamedTuple

from pygame import Rect

from engine.doors.window import Lesson, Slide
from game.boards.tools import tools_for
from game.panels import scoreboard
from game.panels.caption import Caption, draw_caption, place_caption
from game.panels.chart import Chart
from game.panels.lesson_editor import draw_editor, draw_marks
from game.panels.message import draw_message
from game.panels.pointers import draw_pointers
from game.panels.side import draw_side
from game.panels.slide_pane import draw_controls, draw_reasons, draw_sliders
from game.panels.stage import Stage, draw_hover
from game.panels.toolbox import draw_toolbox
from game.panels.top_bar import draw_top_bar
from game.panels.transport import draw_transport
from game.panels.workspace import Workspace
from game.state.screen import Page
from game.ui.canvas import cut

# In points. With less room than these, the side panel and the chart become pages of their own.
_SIDE_FROM, _CHART_FROM = 800, 500
_SIDE, _NARROW_SIDE, _RESULTS = 312, 276, 256
_WIDE_FROM = 1250
_BOTH_FROM = 320  # a caption and the controls of time
_PANE_FROM = 110  # under a caption
_CAPTION_BESIDE, _CAPTION_BESIDE_FROM = 470, 700
_BOTH_BESIDE_FROM = 600  # a caption, and the reasons under it


class _Pane(NamedTuple):
    """The least share of the room that it takes, beside the boards or else under them."""

    beside: float
    under: float


class _Places(NamedTuple):
    caption: Caption
    boards: Rect
    pane: Rect | None


_NO_PANE, _SMALL_PANE = _Pane(0, 0), _Pane(0.3, 0.3)
_REASONS_PANE, _LARGE_PANE = _Pane(0.34, 0.5), _Pane(0.5, 0.55)


def draw(space: Workspace) -> None:
    ui, window = space.ui, space.window
    ui.begin()
    window.screen.redraw, window.screen.numbers = False, []
    if window.editor.tool not in [tool.name for tool in tools_for(window.lane.world)]:
        window.editor.tool = "pointer"
    room = ui.surface.get_rect()
    window.screen.crowded_out = set()
    has_controls = not (window.screen.presenting or window.question)
    if room.width < ui.px(_SIDE_FROM):
        window.screen.crowded_out.add("side")
    if room.height < ui.px(_CHART_FROM - 100 * window.screen.presenting):
        window.screen.crowded_out.add("chart")
    page = window.screen.page if window.screen.page in window.screen.crowded_out else "boards"
    page = "boards" if window.question else page
    absent = window.screen.crowded_out | window.screen.hidden_pages

    if not window.screen.presenting:
        draw_top_bar(space, ui.take(room, "top", 46))
    if has_controls and space.author.is_open:
        draw_editor(space, room)
    numbers = window.screen.numbers if space.author.slide else None
    with ui.noting_numbers(numbers):
        if room.height:
            _draw_lab(space, room.copy(), page, absent)
    if room.height and has_controls and page == "boards":
        draw_marks(space, room)
    if not room.height:
        window.screen.boards, window.spot = [], None
        draw_message(space, ui.inset(ui.surface.get_rect(), 6), hints=False)

    while window.screen.after_drawing:
        window.screen.after_drawing.pop()()
    if window.dialog:
        window.dialog(ui)
    else:
        draw_hover(ui, window)
    while window.screen.after_panels:
        window.screen.after_panels.pop()()
    ui.tooltip()
    window.worker.want(spot=None if window.question else window.spot)


def _draw_lab(space: Workspace, room: Rect, page: Page, absent: set[Page]) -> None:
    ui, window = space.ui, space.window
    is_wide = room.width >= ui.px(_WIDE_FROM)
    has_controls = not (window.screen.presenting or window.question)
    if window.question:
        window.question.panel(ui, room)
    if "side" not in absent and has_controls:
        draw_side(space, ui.take(room, "right", _SIDE if is_wide else _NARROW_SIDE))
    if has_controls and not (space.teacher.lesson and room.height < ui.px(_BOTH_FROM)):
        draw_transport(space, ui.take(room, "bottom", 44))
    if page == "side":
        draw_side(space, room)
    elif page == "chart":
        ui.fill(room, ui.theme.backdrop)
        _draw_results(space, ui.inset(room, 6))
    else:
        if has_controls:
            draw_toolbox(space, room)
        ui.fill(room, ui.theme.backdrop)
        middle, with_chart = ui.inset(room, 10, 8), "chart" not in absent and not window.question
        if not room.width:  # a preview has nothing to show
            window.screen.boards, window.spot = [], None
        elif space.teacher.lesson and space.teacher.slide and not window.question:
            _draw_slide(space, middle, space.teacher.lesson, space.teacher.slide, with_chart)
        else:
            _draw_middle(space, middle, with_chart)
    if page != "boards":
        window.screen.boards, window.spot = [], None
        draw_message(space, ui.inset(room, 6), hints=False)


def _draw_middle(space: Workspace, room: Rect, with_chart: bool) -> None:
    screen = space.window.screen
    if screen.presenting or "chart" in screen.crowded_out:
        over = room.copy()  # passing messages must not push the boards about
    else:
        draw_message(space, room, hints=True)
        over = None
    stage = Stage(space)
    if with_chart:
        room, results = _share(space, stage, room, _SMALL_PANE)
        _draw_results(space, results)
    stage.draw(room)
    if over:
        draw_message(space, over, hints=False)


def _draw_slide(space: Workspace, room: Rect, lesson: Lesson, slide: Slide, charts: bool) -> None:
    """The slides that have as many boards all share out the room alike."""
    ui, teacher, screen = space.ui, space.teacher, space.window.screen
    pane = max(_pane_for(each, charts) for each in lesson.slides if each.boards == slide.boards)
    if slide.boards > 2 and "chart" in screen.crowded_out:  # no room to keep for another slide
        pane = _pane_for(slide, charts)
    stage = Stage(space, is_steady=True, zoom=1 if pane == _REASONS_PANE else 2)
    places = _caption_over(space, stage, room.copy(), lesson, pane)
    is_tall = pane != _REASONS_PANE or room.height >= ui.px(_BOTH_BESIDE_FROM)
    if room.width >= ui.px(_CAPTION_BESIDE_FROM) and is_tall:
        other = _caption_beside(space, stage, room.copy(), lesson, pane)
        if stage.board_width(other.boards) > 1.1 * stage.board_width(places.boards):
            places = other
    caption, boards, rect = places
    draw_caption(space, caption, lesson, slide)
    if rect:
        with ui.noting_numbers(screen.numbers if slide.pointers else None):
            _draw_pane(space, rect, slide, "chart" not in screen.hidden_pages)
    stage.draw(boards)
    if teacher.is_at_pause:
        draw_pointers(
            space, slide.pointers, slide.focus, boards.union(rect or boards), caption.sizing.size
        )
    draw_message(space, room, hints=False)


def _caption_over(
    space: Workspace, stage: Stage, room: Rect, lesson: Lesson, pane: _Pane
) -> _Places:
    caption = place_caption(space, room, lesson, 0.3)
    if pane == _NO_PANE or room.height < space.ui.px(_PANE_FROM):
        return _Places(caption, room, None)
    return _Places(caption, *_share(space, stage, room, pane))


def _caption_beside(
    space: Workspace, stage: Stage, room: Rect, lesson: Lesson, pane: _Pane
) -> _Places:
    """With the pane under it."""
    ui = space.ui
    least = max(min(ui.px(_CAPTION_BESIDE), room.width // 2), int(room.width * pane.beside))
    boards = room.move_to(width=room.width - least - ui.px(12))
    boards.width = max(
        min(stage.extent(boards).width + ui.px(16), boards.width), room.width * 2 // 5
    )
    cut(room, "left", boards.width + ui.px(12))
    caption = place_caption(space, room, lesson, 1 if pane == _NO_PANE else 0.5, hugs=True)
    has_pane = pane != _NO_PANE and room.height >= ui.px(_PANE_FROM)
    return _Places(caption, boards, room if has_pane else None)


def _pane_for(slide: Slide, charts: bool) -> _Pane:
    if slide.about == "chart" and (charts or slide.sweep):
        return _LARGE_PANE
    if slide.why:
        return _REASONS_PANE
    has_sliders = slide.task and not slide.tool and (slide.task.sliders or not slide.is_played)
    return _SMALL_PANE if has_sliders or (charts and slide.about != "board") else _NO_PANE


def _draw_pane(space: Workspace, rect: Rect, slide: Slide, charts: bool) -> None:
    if slide.task and slide.task.sliders:
        draw_sliders(space, rect, slide.task.sliders)
    elif slide.task and not (slide.tool or slide.is_played):
        draw_controls(space, rect)
        return
    if min(rect.size) < space.ui.px(_PANE_FROM - 20):
        return
    is_tall = rect.height >= space.ui.px(_PANE_FROM + 10)
    if slide.why:
        draw_reasons(space, rect)
    elif charts and slide.about != "board" and (slide.sweep or is_tall):
        _draw_results(space, rect)


def _share(space: Workspace, stage: Stage, room: Rect, pane: _Pane) -> tuple[Rect, Rect]:
    """Room for the boards, and for a pane under or beside them: whichever suits the boards."""
    ui = space.ui
    under = max(int(room.height * pane.under), ui.px(150))
    under = min(under, ui.px(260)) if pane == _SMALL_PANE else under
    beside = max(ui.px(_RESULTS), int(room.width * pane.beside))

    def split(side: str, pixels: int) -> tuple[Rect, Rect]:
        boards = room.copy()
        results = cut(boards, side, pixels)
        ui.take(boards, side, 12 if side == "right" else 6)
        return boards, results

    def width(side: str, pixels: int) -> int:
        return stage.board_width(split(side, pixels)[0])

    side, least, most = "bottom", under, room.height // 2
    if width("right", beside) > 1.04 * width("bottom", under):
        side, least, most = "right", beside, room.width * 6 // 11
    # The results take what the boards can spare.
    sizes = (least + (most - least) * quarters // 4 for quarters in (4, 3, 2, 1))
    size = next((n for n in sizes if n > least and width(side, n) == width(side, least)), least)
    boards, results = split(side, size)
    if side == "right" and (extent := stage.extent(boards)).height >= ui.px(_RESULTS + 100):
        results.y, results.height = extent.y, extent.height
    return boards, results


def _draw_results(space: Workspace, rect: Rect) -> None:
    """The chart, with the scoreboard under it or beside it if there is room."""
    ui = space.ui
    ui.box(rect, ui.theme.panel, 10, ui.theme.rule)
    room, tall = ui.inset(rect, 12, 7), scoreboard.height(len(space.window.frame.lanes))
    if room.height >= ui.px(tall + 120) and room.width < 2.2 * room.height + ui.px(100):
        scoreboard.draw_scoreboard(space, ui.take(room, "bottom", tall))
        ui.take(room, "bottom", 4)
    elif room.width >= ui.px(2 * _RESULTS - 50):
        width = min(ui.px(scoreboard.WIDTH), room.width * 44 // 100)
        scoreboard.draw_scoreboard(space, cut(room, "right", width))
        ui.take(room, "right", 16)
    Chart(space, room).draw()
