"""The sheet of keys."""

from collections.abc import Mapping, Sequence

from game.dialogs.frames import scroll_by_keys, sheet
from game.state.window_state import WindowState
from game.ui.canvas import SMALL, cut
from game.ui.widgets import Ui

Rows = Sequence[tuple[str, str]]
_COLUMN, _ROW = 280, 21  # points
_POINTER = [
    ("Zoom", "Wheel"),
    ("Pan", "Right drag"),
    ("Move a start, a star or a trap", "Drag it"),
    ("Type a star's or a trap's worth", "Click it"),
    ("Add a start or a target", "Shift+click"),
    ("Change a cost", "Click, drag, wheel"),
    ("Change all equal costs", "With Shift"),
    ("Move as a person", "Arrows, click"),
    ("Switch an overlay", "Alt+1 to Alt+9"),
]


def show_keys(window: WindowState, groups: Mapping[str, Rows], pointer: Rows = _POINTER) -> None:
    """`groups` hold labels and their keys."""

    def draw(ui: Ui) -> None:
        height = 76 + max(ui.content_height("keys") / ui.scale, 50)
        room = sheet(ui, window, "Keys", 3 * _COLUMN + 110, height)
        scroll_by_keys(ui, "keys")
        with ui.scrolling("keys", room) as page:
            count = max(page.width // ui.px(_COLUMN), 1)
            rest = page.copy()
            columns = [cut(rest, "left", page.width // count) for _ in range(count)]
            for title, rows in {**groups, "On a board": pointer}.items():
                column = min(columns, key=lambda each: each.y)
                ui.heading(column, title)
                for label, keys in rows:
                    line = ui.take(column, "top", _ROW)
                    ui.take(line, "right", 24)
                    line.width -= ui.text(keys, line, SMALL, ui.theme.accent, "right") + ui.px(6)
                    ui.text(label, line, SMALL)
                ui.take(column, "top", 8)
            page.y = max(column.y for column in columns)

    window.open_dialog(draw)
