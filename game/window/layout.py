"""Laying out the window, and drawing it."""

from pygame import Rect

from game.boards.tools import tools_for
from game.panels import scoreboard
from game.panels.caption import draw_caption
from game.panels.chart import Chart
from game.panels.message import draw_message
from game.panels.side import draw_side
from game.panels.stage import Stage, draw_hover
from game.panels.toolbox import draw_toolbox
from game.panels.top_bar import draw_top_bar
from game.panels.transport import draw_transport
from game.panels.workspace import Workspace
from game.ui.canvas import cut

# In points. With less room than these, the side panel and the chart become pages of their own.
_SIDE_FROM, _CHART_FROM = 800, 500
_SIDE, _NARROW_SIDE, _RESULTS = 312, 276, 256
_WIDE_FROM = 1250
_BOTH_FROM = 320  # a caption and the controls of time


def draw(space: Workspace) -> None:
    ui, window = space.ui, space.window
    ui.begin()
    window.screen.redraw = False
    if window.editor.tool not in [tool.name for tool in tools_for(window.lane.world)]:
        window.editor.tool = "pointer"
    room = ui.surface.get_rect()
    window.screen.crowded_out = set()
    is_wide = room.width >= ui.px(_WIDE_FROM)
    has_controls = not (window.screen.presenting or window.question)
    if room.width < ui.px(_SIDE_FROM):
        window.screen.crowded_out.add("side")
    if room.height < ui.px(_CHART_FROM - 100 * window.screen.presenting):
        window.screen.crowded_out.add("chart")
    page = window.screen.page if window.screen.page in window.screen.crowded_out else "boards"
    absent = window.screen.crowded_out | window.screen.hidden_pages

    if not window.screen.presenting:
        draw_top_bar(space, ui.take(room, "top", 46))
    wants_side = has_controls or (window.screen.presenting and space.teacher.needs_side)
    if "side" not in absent and wants_side:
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
        _draw_middle(space, ui.inset(room, 10, 8), "chart" not in absent and not window.question)
    if page != "boards":
        window.screen.boards, window.spot = [], None
        draw_message(space, ui.inset(room, 6), hints=False)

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


def _draw_middle(space: Workspace, room: Rect, with_chart: bool) -> None:
    teacher = space.teacher
    if teacher.lesson and teacher.slide:
        draw_caption(space, room, teacher.lesson, teacher.slide)
    screen = space.window.screen
    if teacher.lesson or screen.presenting or "chart" in screen.crowded_out:
        over = room.copy()  # passing messages must not push the boards about
    else:
        draw_message(space, room, hints=True)
        over = None
    stage = Stage(space)
    if with_chart:
        room, results = _share(space, stage, room)
        _draw_results(space, results)
    stage.draw(room)
    if over:
        draw_message(space, over, hints=False)


def _share(space: Workspace, stage: Stage, room: Rect) -> tuple[Rect, Rect]:
    """Room for the boards, and for the results under or beside them: whichever suits the boards."""
    ui = space.ui
    under = min(max(room.height * 3 // 10, ui.px(150)), ui.px(260))
    beside = max(ui.px(_RESULTS), room.width * 3 // 10)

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
