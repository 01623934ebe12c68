"""All that the panels draw from, in one place."""

from collections.abc import Callable
from pathlib import Path

from pygame import Rect

from game.actions.commands import Commands
from game.actions.opening import Opening
from game.actions.saving import Saving
from game.state.author import Author
from game.state.background import Work
from game.state.luck import Luck
from game.state.teacher import Teacher
from game.state.window_state import WindowState
from game.ui.canvas import BODY, Style
from game.ui.widgets import Look, Ui


class Workspace:
    def __init__(
        self, ui: Ui, window: WindowState, record: Callable[["Workspace", Path], Work]
    ) -> None:
        self.ui, self.window = ui, window
        self.luck = Luck(window)
        self.teacher = Teacher(window, self.luck, ui.input)
        self.author = Author(window, self.teacher, ui.input)
        self.opening = Opening(ui, window, self.teacher)
        self.scenarios = self.opening.scenarios
        saving = Saving(
            ui, window, self.luck, self.teacher, self.author, lambda path: record(self, path)
        )
        self.commands = Commands(
            ui, window, self.luck, self.teacher, self.author, self.opening, saving
        )

    def button(
        self,
        name: str,
        rect: Rect,
        label: str = "",
        look: Look = "plain",
        icon: str | None = None,
        style: Style = BODY,
    ) -> None:
        """A button for a command."""
        command = self.commands[name]
        icon = command.icon if icon is None else icon
        self.ui.button(name, rect, command.action, label, icon, look, command.tip, style)
