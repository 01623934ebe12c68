"""Text that is being typed, with its caret and its selection."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

import pygame

_LONGEST = 1000


@dataclass
class Entry:
    """At first all of it is selected."""

    name: str
    text: str
    accept: Callable[[str], object]
    keep_on_leaving: bool = True  # a click elsewhere accepts it
    is_live: bool = False  # every change is accepted as it is made
    rows: list[int] = field(default_factory=list)  # where each line began when it was last drawn
    # Both are counted back from the end, so that they stay there when `text` is replaced.
    _caret: int = 0
    _anchor: int = 2**31
    _undo: list[tuple[str, int]] = field(default_factory=list)

    @property
    def caret(self) -> int:
        return max(len(self.text) - self._caret, 0)

    @property
    def selection(self) -> slice:
        return slice(*sorted((self.caret, max(len(self.text) - self._anchor, 0))))

    @property
    def row(self) -> int:
        return max(sum(start <= self.caret for start in self.rows) - 1, 0)

    def select_all(self) -> None:
        self._caret, self._anchor = 0, 2**31

    def go_to(self, index: int, selecting: bool = False) -> None:
        self._caret = len(self.text) - min(max(index, 0), len(self.text))
        self._anchor = self._anchor if selecting else self._caret

    def type(self, text: str) -> None:
        """In place of the selection."""
        before, after = self.text[: self.selection.start], self.text[self.selection.stop :]
        if self.text[self.selection] or len(text) != 1 or text == " " or not self._undo:
            self._undo.append((self.text, self.caret))
        text = text[: max(_LONGEST - len(before + after), 0)]
        self._become(before + text + after, len(before + text))

    def press(self, key: str) -> None:
        """Do what the key does to a text, if anything."""
        bare, selected = key.replace("Shift+", ""), self.text[self.selection]
        if bare.endswith(("Backspace", "Del")):
            way = bare.replace("Backspace", "←").replace("Del", "→")
            if not selected:
                self.go_to(self._places().get(way, self.caret), selecting=True)
            self.type("")
        elif key in ("←", "→") and selected:
            self.go_to(self.selection.start if key == "←" else self.selection.stop)
        elif bare in (places := self._places()):
            self.go_to(places[bare], selecting=bare != key)
        elif key == "Ctrl+A":
            self.select_all()
        elif key == "Ctrl+V":
            self.type(re.sub(r"\s*\n\s*", " ", pygame.scrap.get_text().strip()))
        elif key in ("Ctrl+C", "Ctrl+X") and selected:
            pygame.scrap.put_text(selected)
            if key == "Ctrl+X":
                self.type("")
        elif key == "Ctrl+Z" and self._undo:
            self._become(*self._undo.pop())

    def _places(self) -> dict[str, int]:
        """Where each key takes the caret."""
        text, caret, row = self.text, self.caret, self.row
        word = re.match(r"\s*\S*", text[caret:])
        places = {"←": caret - 1, "→": caret + 1, "Home": 0, "End": len(text)}
        for modifier in "Ctrl+", "Alt+":
            places[f"{modifier}←"] = text[:caret].rstrip().rfind(" ") + 1
            places[f"{modifier}→"] = caret + (word.end() if word else 0)
        if len(rows := self.rows) > 1:
            places["↑"] = min(caret - rows[row] + rows[row - 1], rows[row] - 1) if row else 0
            places["↓"] = caret - rows[row] + rows[row + 1] if row + 1 < len(rows) else len(text)
        return places

    def _become(self, text: str, caret: int) -> None:
        self.text = text
        self.go_to(caret)
        if self.is_live:
            self.accept(text)
