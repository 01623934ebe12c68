"""What the screen keeps from one drawing to the next."""

from pathlib import Path
from typing import Any, Literal

from pygame import Rect

from game.state.worker import Failed
from game.ui.input import Action

Page = Literal["boards", "side", "chart"]


class Screen:
    def __init__(self) -> None:
        self.page: Page = "boards"  # in a window too small for all three
        self.hidden_pages: set[Page] = set()
        self.crowded_out: set[Page] = set()
        self.folded = {"world", "traps"}
        self.typing_world = False  # the next drawing begins an entry in the World section
        self.follows_why = False  # from a single step until the side panel is scrolled by hand
        self.side_scroll = 0  # where following left it
        self.presenting = False
        self.in_play = False  # Play has the window, and the lab waits
        self.level_asked: tuple[str | Path, Failed | None] | None = None  # for Play to open

        self.boards: list[Any] = []  # as they were last drawn
        self.numbers: list[tuple[str, Rect]] = []  # likewise, while a slide may point at one
        self.after_panels: list[Action] = []  # what is drawn over all else
        self.after_drawing: list[Action] = []
        self.redraw = False  # the last drawing asks for another
