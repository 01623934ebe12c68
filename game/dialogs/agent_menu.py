"""The menu of agents: in groups, with a line on each, and in two columns where they fit."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from pygame import Rect

from engine import AGENTS
from game.dialogs.frames import Cursor, Item, beside, closing, cover
from game.state.window_state import WindowState
from game.ui.canvas import LABEL, SMALL, STRONG, TINY, cut
from game.ui.widgets import Ui

Groups = Mapping[str, Sequence[Item]]  # an item's tip is its line

OTHERS = "Others"  # where an agent goes that no group names
_GROUPS = {
    "From the two papers": ("sfw", "ql", "qlm", "entropy"),
    "Explorers that plan": ("scout", "freespace", "r-max", "mbie-eb", "psrl"),
    "Told the whole world": ("planner", "value-iteration", "policy-iteration", "oracle"),
    "Learners of Q": ("q", "double-q", "sarsa", "expected-sarsa", "sarsa-lambda", "monte-carlo"),
    "Learners that replay a model": ("dyna-q", "dyna-q+", "prioritized-sweeping"),
}
_ROW, _HEADING, _MARGIN, _PADDING = 37, 24, 6, 8  # in points


def agent_groups(
    choose: Callable[[str], object], chosen: str, without: Sequence[str] = ()
) -> dict[str, list[Item]]:
    listed = {name for names in _GROUPS.values() for name in names}
    groups = {**_GROUPS, OTHERS: [name for name in AGENTS if name not in listed]}
    return {
        heading: [
            Item(kind.title, partial(choose, name), name, kind.summary, name == chosen)
            for name in names
            if name not in without and (kind := AGENTS.get(name))
        ]
        for heading, names in groups.items()
    }


def agent_menu(window: WindowState, ui: Ui, anchor_name: str, groups: Groups) -> None:
    """Open it under a zone. The arrow keys and Enter work it too. A heading may be empty."""
    zones = (zone.rect for zone in ui.input.zones if zone.name == anchor_name)
    anchor = next(zones, Rect(ui.surface.width // 3, ui.px(48), 0, 0))
    items = [item for group in groups.values() for item in group]
    cursor = Cursor("menu", next((index for index, item in enumerate(items) if item.chosen), -1))
    ui.scrolls["menu"] = 0

    def draw(ui: Ui) -> None:
        cover(ui, window)
        width = max(ui.width(item.tip, TINY) for item in items) + 2 * ui.px(_PADDING) + ui.px(4)
        has_room = 2 * width + 2 * ui.px(_MARGIN + 4) <= ui.surface.width
        columns = _halves(groups) if has_room else [groups]
        height = max(_height(column, ui.px) for column in columns)
        margins = 2 * ui.px(_MARGIN)
        box = beside(ui, anchor, len(columns) * width + margins, height + margins)
        cursor.listen(ui, len(items))
        _cross_by_keys(ui, cursor, columns)
        with ui.scrolling("menu", ui.inset(box, 0, _MARGIN), _MARGIN) as room:
            left = cut(room, "top", height)
            for column in columns:
                draw_column(ui, cut(left, "left", room.width // len(columns)), column)

    def draw_column(ui: Ui, room: Rect, column: Groups) -> None:
        for heading, group in column.items():
            if heading:
                line = ui.inset(ui.take(room, "top", _HEADING), _PADDING, 0)
                ui.take(line, "top", 6)
                ui.text(heading.upper(), line, LABEL, ui.theme.muted)
            for item in group:
                rect, index = ui.take(room, "top", _ROW), items.index(item)
                item = item._replace(action=item.action and closing(window, item.action))
                _draw_row(ui, rect, item, cursor.is_on(ui, index, rect))
                if item.action and index == cursor.index:
                    ui.input.keys["Enter"] = item.action

    window.open_dialog(draw)


def _height(groups: Groups, px: Callable[[float], int] = round) -> int:
    return sum(px(_HEADING) * bool(name) + px(_ROW) * len(each) for name, each in groups.items())


def _halves(groups: Groups) -> list[Groups]:
    """Split between two groups, as evenly as can be."""
    pairs = [*groups.items()]
    splits: list[list[Groups]] = [[dict(pairs[:at]), dict(pairs[at:])] for at in range(len(pairs))]
    return min(splits, key=lambda halves: max(map(_height, halves)))


def _cross_by_keys(ui: Ui, cursor: Cursor, columns: Sequence[Groups]) -> None:
    if len(columns) == 2:
        left, right = (sum(map(len, column.values())) for column in columns)

        def cross() -> None:
            at = max(cursor.index, 0)
            cursor.index = left + min(at, right - 1) if at < left else min(at - left, left - 1)

        ui.input.keys |= {"←": cross, "→": cross}


def _draw_row(ui: Ui, rect: Rect, item: Item, is_lit: bool) -> None:
    theme = ui.theme
    is_hovered = ui.zone(f"item {item.label}", rect, click=item.action)
    if is_lit or (is_hovered and rect.collidepoint(ui.input.pointer)):
        ui.box(rect, theme.control, 5)
    room = ui.inset(rect, _PADDING, 2)
    top = ui.take(room, "top", 18)
    cut(top, "left", ui.text(item.label, top, STRONG, theme.accent if item.chosen else theme.ink))
    ui.take(top, "left", 8)
    ui.text(item.note, top, SMALL, theme.muted)
    ui.text(item.tip, room, TINY, theme.muted)
