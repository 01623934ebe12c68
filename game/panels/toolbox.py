"""The tools down the left."""

import math
from functools import partial

from pygame import Rect

from game.boards.tools import hint, tools_for
from game.panels.workspace import Workspace
from game.ui.canvas import TINY, cut

_LABELLED_FROM, _LEAST_ROW = 37, 24  # points of a tool's height


def draw_toolbox(space: Workspace, room: Rect) -> None:
    """Take its place off the left of `room`: two columns, where one would be too tight."""
    ui, window = space.ui, space.window
    row = (room.height / ui.scale - 8) / (len(tools_for(window.lane.world)) + 1)
    columns = 1 if row >= _LEAST_ROW else 2
    rect = ui.take(room, "left", 62 if row >= _LABELLED_FROM else 12 + 30 * columns)
    looks = window.lane.world.noun, window.editor.tool, window.editor.mud_cost, window.editor.later
    ui.steady("toolbox", rect, looks, partial(_draw_all, space, columns))


def _draw_all(space: Workspace, columns: int, rect: Rect) -> None:
    ui, window = space.ui, space.window
    ui.fill(rect, ui.theme.panel)
    ui.rule(rect, "right")
    room, tools = ui.inset(rect, 5, 4), tools_for(window.lane.world)
    height = min(room.height // math.ceil((len(tools) + 1) / columns), ui.px(54))
    width = room.width // columns
    for index, tool in enumerate(tools):
        label = f"Mud {window.editor.mud_cost}" if tool.name == "mud" else tool.label
        tip = f"{tool.label} ({tool.key}). {hint(tool, window.lane.world)}"
        row, column = divmod(index, columns)
        place = Rect(room.x + column * width, room.y + row * height, width, height)
        _draw(space, f"{tool.name} tool", place, label, tool.name == window.editor.tool, tip)
    place = cut(cut(room, "bottom", height), "right", width)
    _draw(space, "later", place, "Later", bool(window.editor.later), space.commands["later"].tip)


def _draw(space: Workspace, name: str, rect: Rect, label: str, chosen: bool, tip: str) -> None:
    ui, command = space.ui, space.commands[name]
    rect = ui.inset(rect, 0, 1)
    ui.button(name, rect, command.action, look="chosen" if chosen else "plain", tip=tip)
    ink = ui.theme.accent if chosen else ui.theme.ink
    if rect.height >= ui.px(_LABELLED_FROM - 3) and rect.width >= ui.px(46):
        words = ui.take(rect, "bottom", min(20, 0.38 * rect.height / ui.scale)).move(0, -ui.px(2))
        ui.text(label, words, TINY, ui.theme.accent if chosen else ui.theme.muted, "centre")
        rect.y += ui.px(2)
    ui.icon(command.icon, rect.center, ink, min(20, 0.85 * rect.height / ui.scale))
