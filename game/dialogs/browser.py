"""Choosing a file to open, or a name to save under."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from pygame import Rect

from game.dialogs.frames import Cursor, Item, ask, buttons, row, sheet
from game.state.window_state import WindowState
from game.ui.canvas import SMALL, cut
from game.ui.input import TABS, Entry
from game.ui.widgets import Look, Ui

_ROW = 28
_KINDS = (
    (".png", ".svg", ".pdf", ".gif"),
    (".csv", ".tsv", ".graphml"),
)  # one may be typed for another
_UNREADABLE = ".svg", ".pdf"
Listing = list[tuple[str, Item]]  # each with its icon


class Browser:
    """With a `name` it saves. `places` are further lists to choose from, by their titles."""

    folder = Path()  # the last one looked at

    def __init__(
        self,
        window: WindowState,
        ui: Ui,
        title: str,
        take: Callable[[Path], object],
        name: str = "",
        places: dict[str, Callable[[], list[Item]]] | None = None,
    ) -> None:
        self._window, self._ui, self._title, self._take = window, ui, title, take
        self._suffix, self._is_saving = Path(name).suffix, bool(name)
        self._places, self._place = places or {}, ""
        self._listing: Listing = []
        self._entry = Entry("name", name, self._confirm, keep_on_leaving=False)
        self._cursor = Cursor("files")
        self._typed = name  # as last drawn; typing takes Enter back from the list
        self._trouble = ""
        self._enter(Browser.folder)
        self._show()

    def _show(self) -> None:
        self._window.open_dialog(self._draw)
        self._ui.input.entry = self._entry

    def _enter(self, folder: Path) -> None:
        try:
            folder = folder.resolve()
            with os.scandir(folder) as found:
                entries = [(not each.is_dir(), each.name) for each in found if each.name[0] != "."]
        except OSError as error:
            self._trouble = f"{folder}: {error.strerror}"
            return
        Browser.folder, self._place, self._trouble = folder, "", ""
        listing = [
            ("file" if is_file else "open", Item(name, partial(self._pick, folder / name)))
            for is_file, name in sorted(entries, key=lambda each: (each[0], each[1].casefold()))
            if not is_file or self._concerns(name.casefold())
        ]
        self._list(listing)

    def _list(self, listing: Listing) -> None:
        self._listing, self._cursor.index, self._ui.scrolls["files"] = listing, -1, 0

    def _concerns(self, name: str) -> bool:
        return name.endswith(self._suffix) if self._is_saving else not name.endswith(_UNREADABLE)

    def _visit(self, place: str) -> None:
        self._place = place
        self._list([("file", item) for item in self._places[place]()])

    def _next_place(self, by: int) -> None:
        places = ["", *self._places]
        place = places[(places.index(self._place) + by) % len(places)]
        self._visit(place) if place else self._enter(Browser.folder)

    def _confirm(self, text: str) -> None:
        """Enter takes the row that the keys have reached, or else what is typed."""
        index, self._cursor.index = self._cursor.index, -1
        if index >= 0 and text == self._typed and (action := self._listing[index][1].action):
            self._show()
            action()
        else:
            self._accept(text)

    def _pick(self, path: Path) -> None:
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir can raise)
            self._enter(path)
        elif self._is_saving:
            self._entry.text = path.name
        else:
            self._finish(path)

    def _accept(self, text: str) -> None:
        self._show()
        if not (text := text.strip().strip('"').replace("\0", "")):
            return
        path = Browser.folder / os.path.expanduser(text)  # noqa: PTH111
        if os.path.isdir(path):  # noqa: PTH112
            self._entry.text = ""
            self._enter(path)
            return
        kinds = next((kinds for kinds in _KINDS if self._suffix in kinds), (self._suffix,))
        if self._is_saving and path.suffix.casefold() not in kinds:
            path = path.with_name(path.name + self._suffix)
        if self._is_saving and os.path.exists(path):  # noqa: PTH110
            replace = Item("Replace", partial(self._finish, path))
            back = Item("Back", self._show)
            ask(self._window, "Replace the file?", f"{path} exists already.", replace, back)
        else:
            self._finish(path)

    def _finish(self, path: Path) -> None:
        self._window.close_dialog()
        self._take(path)

    def _draw(self, ui: Ui) -> None:
        room = sheet(ui, self._window, self._title, 660, 540)
        bar = ui.take(room, "top", 30)
        for place in [*self._places][::-1]:
            look: Look = "chosen" if place == self._place else "filled"
            rect = cut(bar, "right", ui.button_width(place))
            ui.button(place, rect, partial(self._visit, place), place, look=look)
            ui.take(bar, "right", 6)
        up = partial(self._enter, Browser.folder if self._place else Browser.folder.parent)
        tip = "Back to the files" if self._place else "The folder above"
        icon = "open" if self._place else "up"
        ui.button("up", ui.take(bar, "left", 32), up, icon=icon, look="filled", tip=tip)
        ui.input.keys |= {key: partial(self._next_place, by) for key, by in TABS.items()}
        if self._cursor.index >= 0 or not self._entry.text:
            ui.input.keys["←"] = up
        where = self._trouble or self._place or str(Browser.folder)
        while ui.width(where, SMALL) > bar.width - ui.px(16) and len(where) > 2:
            where = "…" + where[2:]
        ink = ui.theme.bad if self._trouble else ui.theme.muted
        ui.text(where, ui.inset(bar, 8, 0), SMALL, ink)

        foot = ui.take(room, "bottom", 32)
        accept = partial(self._accept, self._entry.text) if self._entry.text.strip() else None
        buttons(ui, foot, [Item("Save" if self._is_saving else "Open", accept)])
        ui.field("name", foot, self._entry.text, self._accept, align="left")
        if not self._entry.text:
            hint = "A name" if self._is_saving else "Type a path, or drop a file on the window"
            ui.text(hint, ui.inset(foot, 12, 0), colour=ui.theme.disabled)
        self._draw_listing(ui, ui.inset(room, 0, 8))

    def _draw_listing(self, ui: Ui, rect: Rect) -> None:
        ui.box(rect, ui.theme.panel, 6, ui.theme.rule)
        if not self._listing:
            ui.text("Nothing here", rect, colour=ui.theme.muted, align="centre")
        if self._entry.text != self._typed:
            self._typed, self._cursor.index = self._entry.text, -1
        self._cursor.listen(ui, len(self._listing))
        with ui.scrolling("files", ui.inset(rect, 1, 4), 8) as column:
            for index, (icon, item) in enumerate(self._listing):
                place = ui.take(column, "top", _ROW)
                is_reached = self._cursor.is_on(ui, index, place)
                if place.colliderect(rect):
                    row(ui, place, item, is_reached, icon)


def when_changed(path: Path) -> str:
    with suppress(OSError):
        return time.strftime("%d %b, %H:%M", time.localtime(path.stat().st_mtime))
    return ""
