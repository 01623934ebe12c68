"""The tools down the left."""

from functools import partial

from pygame import Rect

from game.boards.tools import hint, tools_for
from game.panels.workspace import Workspace
from game.ui.canvas import TINY, cut


def draw_toolbox(space: Workspace, rect: Rect) -> None:
    window = space.window
    looks = window.lane.world.noun, window.editor.tool, window.editor.mud_cost, window.editor.later
    space.ui.steady("toolbox", rect, looks, partial(_draw_all, space))


def _draw_all(space: Workspace, rect: Rect) -> None:
    ui, window = space.ui, space.window
    ui.fill(rect, ui.theme.panel)
    ui.rule(rect, "right")
    room, tools = ui.inset(rect, 5, 4), tools_for(window.lane.world)
    height = min(room.height // (len(tools) + 1), ui.px(54))
    for tool in tools:
        label = f"Mud {window.editor.mud_cost}" if tool.name == "mud" else tool.label
        tip = f"{tool.label} ({tool.key}). {hint(tool, window.lane.world)}"
        is_chosen = tool.name == window.editor.tool
        _draw(space, f"{tool.name} tool", cut(room, "top", height), label, is_chosen, tip)
    later = space.commands["later"]
    is_chosen = bool(window.editor.later)
    _draw(space, "later", cut(room, "bottom", height), "Later", is_chosen, later.tip)


def _draw(space: Workspace, name: str, rect: Rect, label: str, chosen: bool, tip: str) -> None:
    ui, command = space.ui, space.commands[name]
    rect = ui.inset(rect, 0, 1)
    ui.button(name, rect, command.action, look="chosen" if chosen else "plain", tip=tip)
    ink = ui.theme.accent if chosen else ui.theme.ink
    if rect.height >= ui.px(42):
        words = ui.take(rect, "bottom", 20).move(0, -ui.px(2))
        ui.text(label, words, TINY, ui.theme.accent if chosen else ui.theme.muted, "centre")
        rect.y += ui.px(2)
    ui.icon(command.icon, rect.center, ink, min(20, 0.85 * rect.height / ui.scale))
