"""Making a new world: its family, size and number."""

from collections.abc import Callable
from functools import partial

from engine import InputError
from engine.doors.window import FAMILIES
from game.dialogs.frames import Cursor, Item, buttons, closing, row, sheet
from game.state.window_state import WindowState
from game.state.worker import Failed
from game.ui.canvas import SMALL, cut
from game.ui.widgets import Ui


def ask_new_world(window: WindowState, open_world: Callable[[str, Failed], object]) -> None:
    family, trouble = "maze", ""
    typed = {"Width": "16", "Height": "16", "Number": "1"}

    def sides() -> tuple[str, ...]:
        return FAMILIES[family].sides

    def choose(index: int) -> None:
        nonlocal family
        family, cursor.index = list(FAMILIES)[index], index
        typed.update(zip(sides(), map(str, FAMILIES[family].size), strict=True))

    cursor = Cursor("families", list(FAMILIES).index(family), choose)

    def create() -> None:
        size = "x".join(typed[side].strip() for side in sides())
        open_world(f"{family}:{typed['Number'].strip()}@{size}", ask_again)

    def ask_again(error: InputError) -> None:
        nonlocal trouble
        trouble = str(error)
        window.open_dialog(draw)

    def draw(ui: Ui) -> None:
        room = sheet(ui, window, "New world", 560, 148 + 30 * len(FAMILIES))
        foot = ui.take(room, "bottom", 32)
        ui.text(trouble, ui.take(room, "bottom", 24), SMALL, ui.theme.bad)
        buttons(ui, foot, [Item("Create", closing(window, create))])
        for label in *sides(), "Number":
            ui.text(label, cut(foot, "left", ui.width(label) + ui.px(6)), colour=ui.theme.muted)
            keep = partial(typed.__setitem__, label)
            ui.field(label, ui.take(foot, "left", 56), typed[label], keep)
            ui.take(foot, "left", 12)
        cursor.listen(ui, len(FAMILIES))
        with ui.scrolling("families", ui.inset(room, -8, 4), 8) as column:
            for index, each in enumerate(FAMILIES.values()):
                rect = ui.take(column, "top", 30)
                is_chosen = cursor.is_on(ui, index, rect)
                item = Item(each.title, partial(choose, index), each.summary, chosen=is_chosen)
                row(ui, rect, item, is_chosen)

    window.open_dialog(draw)
