"""The bar along the top: the world, files, and the look of the window."""

from collections.abc import Callable
from functools import partial

from pygame import Rect

from engine.doors.window import FAMILIES
from game.actions.commands import Command
from game.dialogs.frames import Item, menu
from game.panels.workspace import Workspace
from game.state.frame import grid_of
from game.ui.canvas import STRONG, Style, cut
from game.ui.widgets import Look, Ui

_MODES = {"maze": "Maze", "graph": "Graph", "lessons": "Lessons", "campaign": "Play"}
_FILES = {"examples": "Examples", "new": "New", "open": "Open", "save": "Save", "export": "Export"}
_OTHERS = ("undo", "redo"), ("smaller", "larger", "theme", "present", "help")
_LABELS_FROM, _NAME_FROM, _ICONS_FROM = 1290, 1080, 930  # the bar's width, in points


def draw_top_bar(space: Workspace, rect: Rect) -> None:
    window, frame = space.window, space.window.frame
    world = (
        frame.scenario.title,
        frame.scenario.name,
        grid_of(window.lane.world),
        space.teacher.lesson,
    )
    pages = window.screen.page, {*window.screen.crowded_out}, {*window.screen.hidden_pages}
    looks = world, pages, frame.can_undo, frame.can_redo
    space.ui.steady("top bar", rect, looks, partial(_draw, space))


def _draw(space: Workspace, rect: Rect) -> None:
    ui, window = space.ui, space.window
    layout = "maze" if grid_of(window.lane.world) else "graph"
    mode = "lessons" if space.teacher.lesson else layout
    width, room = rect.width / ui.scale, _draw_modes(ui, rect, space.commands.__getitem__, mode)

    for page in "side", "chart":
        if page in window.screen.crowded_out or page in window.screen.hidden_pages:
            is_shown = window.screen.page == page and page in window.screen.crowded_out
            space.button(page, ui.take(room, "right", 32), look="chosen" if is_shown else "plain")
    if width < _ICONS_FROM:
        names = [*_FILES, *_OTHERS[0], *_OTHERS[1]]
        commands = [space.commands[name] for name in names]

        def open_menu() -> None:
            items = [Item(each.label, each.action, each.keys[0]) for each in commands]
            menu(window, ui, "menu", items)

        ui.button("menu", ui.take(room, "right", 32), open_menu, icon="menu", tip="More")
    else:
        for group in _OTHERS[::-1]:
            for name in group[::-1]:
                space.button(name, ui.take(room, "right", 32))
            ui.rule(ui.inset(ui.take(room, "right", 13), 6, 6), "left")
        for name, label in reversed(_FILES.items()):
            label = label if width >= _LABELS_FROM else ""
            space.button(name, cut(room, "right", ui.button_width(label, "icon")), label)
    _draw_world(space, ui.inset(room, 6, 0))


def draw_play_bar(ui: Ui, rect: Rect, commands: Callable[[str], Command]) -> None:
    """Play has commands of its own, and no use for most of the lab's."""
    room = _draw_modes(ui, rect, commands, "campaign")
    for name in "help", "present", "theme", "larger", "smaller", "open":
        command, place = commands(name), ui.take(room, "right", 32)
        ui.button(name, place, command.action, icon=command.icon, tip=command.tip)


def _draw_modes(ui: Ui, rect: Rect, commands: Callable[[str], Command], present: str) -> Rect:
    """Begin the bar, and return the room that is left on it."""
    ui.fill(rect, ui.theme.panel)
    ui.rule(rect, "bottom")
    room = ui.inset(rect, 8, 7)
    if rect.width >= ui.px(_NAME_FROM):
        ui.icon("logo", ui.take(room, "left", 34).center, ui.theme.accent, 22)
        ui.text("Wanderlab", ui.take(room, "left", 98), Style(15, True))
    strip = cut(room, "left", sum(map(ui.button_width, _MODES.values())))
    ui.box(strip, ui.theme.control)
    for name, label in _MODES.items():
        look: Look = "primary" if name == present else "filled"
        command, place = commands(name), cut(strip, "left", ui.button_width(label))
        ui.button(name, place, command.action, label, look=look, tip=command.tip)
    return room


def _draw_world(space: Workspace, room: Rect) -> None:
    ui, scenario, member = space.ui, space.window.frame.scenario, space.opening.member
    if space.teacher.lesson:
        return
    ui.take(room, "left", 6)
    if not member or scenario.title != member.title:
        room.width -= ui.px(38)
        _draw_name(space, room, scenario.title)
    else:
        title = FAMILIES[member.family].title
        if ui.width(title, STRONG) + ui.px(150) <= room.width:
            _draw_name(space, room, title)
        space.button("previous world", ui.take(room, "left", 24))
        field, tip = ui.inset(ui.take(room, "left", 52), 1, 2), "Type its number"
        ui.field("number", field, str(member.number), space.opening.go_to_number, tip)
        space.button("next world", ui.take(room, "left", 24))
    space.button("roll", ui.take(room, "left", 32))


def _draw_name(space: Workspace, room: Rect, name: str) -> None:
    ui, command = space.ui, space.commands["rename"]
    place = cut(room, "left", max(min(ui.width(name, STRONG), room.width), 0))
    is_lit = ui.zone("rename", place, click=command.run, tip=command.tip)
    ui.text(name, place, STRONG, ui.theme.accent if is_lit else None)
    ui.take(room, "left", 5)
