"""Play's commands, with their keys. Buttons, tooltips and the sheet of keys all come from here."""

import datetime
from collections.abc import Callable
from functools import partial
from pathlib import Path

from pygame import Rect

from engine import Graph, InputError, Maze
from engine.doors.play import LETTERS, save_attempt
from engine.doors.window import MOVES
from game.actions.commands import Command, CommandTable
from game.dialogs.browser import Browser
from game.dialogs.keys import show_keys
from game.panels.workspace import Workspace
from game.play.pictures.motion import WAYS
from game.play.state.campaign import Campaign
from game.play.state.puzzle import Puzzle
from game.play.state.sitting import Sitting
from game.play.state.walk import Walk
from game.ui.canvas import BODY, Style
from game.ui.input import Action
from game.ui.widgets import Look

ARROWS = "↑", "→", "↓", "←"  # in the order of a maze's moves
ROW = 7  # levels, on the map
_OF_THE_LAB = "open", "smaller", "larger", "theme", "present"


class Controls(CommandTable):
    def __init__(self, space: Workspace, campaign: Campaign, leave: Action) -> None:
        self._space, self._campaign, self._leave = space, campaign, leave
        super().__init__(self._table())

    def button(
        self, name: str, rect: Rect, label: str = "", look: Look = "filled", style: Style = BODY
    ) -> None:
        ui, command = self._space.ui, self[name]
        has_room = not label or ui.button_width(label, command.icon, style) <= rect.width
        icon = command.icon * has_room
        ui.button(name, rect, command.action, label, icon, look, command.tip, style)

    def _table(self) -> dict[str, dict[str, Command]]:
        campaign, lab, do = self._campaign, self._space.commands, partial

        def on_map() -> bool:
            return not campaign.sitting

        def has_result() -> bool:
            return bool(campaign.sitting and campaign.sitting.shows_result)

        def under_way(kind: type[Sitting] | None = None) -> Callable[[], bool]:
            def holds() -> bool:
                sitting = campaign.sitting
                return isinstance(sitting, kind or Sitting) and not sitting.result

            return holds

        def leaving(name: str) -> Command:
            return lab[name]._replace(run=lambda: (self._leave(), lab[name].run()))

        # fmt: off
        return {
            "On the map": {
                "begin": Command("Play the level", ("Enter", "Space"), lambda: campaign.begin(campaign.levels[campaign.chosen]), "play", on_map),
                "daily": Command("Today's level", ("D",), campaign.open_daily, "calendar", on_map),
                "campaign": Command("The map of levels", ("M", "F6"), campaign.show_map, "back"),
                "escape": Command("Back", ("Esc",), self._escape, "back"),
                **{name: leaving(name) for name in ("maze", "graph", "lessons")},
            },
            "In a level": {
                **{key: Command(name.title(), (key,), do(self._arrow, way)) for way, (key, name) in enumerate(zip(ARROWS, MOVES, strict=False))},
                "home": Command("Walk your best route", ("Space",), self._walk_to_star, "settle", lambda: under_way(Walk)() and self._knows_a_way()),
                "place": Command("Place or take back a piece", ("Space",), self._place, "", under_way(Puzzle)),
                "piece": Command("Next kind of piece", ("Tab",), self._next_piece, "", under_way(Puzzle)),
                "finish": Command("Finish with this answer", ("Enter",), self._finish, "check", under_way(Puzzle)),
                "hint": Command("Hint", ("H",), self._hint, "bulb", under_way()),
                "retry": Command("Start again", ("R",), self._retry, "restart", lambda: campaign.sitting),
            },
            "With a result": {
                "next": Command("Next level", ("Enter",), self._next, "step", has_result),
                "lab": Command("Open the run in the lab", ("L",), self._to_lab, "chart", has_result),
                "save": Command("Save the attempt, to hand in", ("Ctrl+S",), self._save, "save", has_result),
            },
            "View": {
                **{name: lab[name] for name in _OF_THE_LAB},
                "scroll up": Command("Scroll the panel up", ("PgUp",), do(self._scroll, 2)),
                "scroll down": Command("Scroll the panel down", ("PgDn",), do(self._scroll, -2)),
                "help": Command("All keys", ("?",), self._show_keys, "help"),
            },
        }
        # fmt: on

    def _arrow(self, way: int) -> None:
        campaign, (across, down) = self._campaign, WAYS[way]
        match sitting := campaign.sitting:
            case None:
                if 0 <= (chosen := campaign.chosen + across + ROW * down) < len(campaign.levels):
                    campaign.chosen = chosen
            case Walk(shows_result=True):
                sitting.review(sitting.trip + across + down)
            case Walk():
                sitting.move(LETTERS[way])
            case Puzzle(result=None, board=board, cursor=cursor):
                if sliders := sitting.level.sliders:
                    sitting.cursor = (cursor + down) % len(sliders)
                    sitting.set_notch(sitting.cursor, sitting.notch(sitting.cursor) + across)
                elif isinstance(board, Maze):
                    sitting.cursor = int(board.heading[4 * cursor + way])
                elif isinstance(board, Graph) and down:
                    sitting.change_toll(cursor, -down)
                elif isinstance(board, Graph) and sitting.shows_cursor:
                    sitting.cursor = (cursor + across) % len(board.tails)
                sitting.shows_cursor = True

    def _knows_a_way(self) -> bool:
        walk = self._campaign.sitting
        return isinstance(walk, Walk) and bool(walk.expedition.way_to_star())

    def _walk_to_star(self) -> None:
        if isinstance(walk := self._campaign.sitting, Walk):
            walk.walk_to_star()

    def _place(self) -> None:
        if isinstance(puzzle := self._campaign.sitting, Puzzle) and puzzle.piece:
            puzzle.shows_cursor = True
            cursor = puzzle.cursor
            puzzle.change_toll(cursor, 1) if puzzle.piece == "toll" else puzzle.toggle(cursor)

    def _next_piece(self) -> None:
        if isinstance(puzzle := self._campaign.sitting, Puzzle):
            puzzle.next_piece()

    def _finish(self) -> None:
        if isinstance(puzzle := self._campaign.sitting, Puzzle):
            puzzle.finish()

    def _hint(self) -> None:
        if sitting := self._campaign.sitting:
            sitting.shows_hint = not sitting.shows_hint

    def _retry(self) -> None:
        """From its result, a puzzle goes back to the answer as it was."""
        sitting = self._campaign.sitting
        if isinstance(sitting, Puzzle) and sitting.result:
            sitting.resume()
        else:
            self._campaign.retry()

    def _next(self) -> None:
        level = self._campaign.following()
        self._campaign.begin(level) if level else self._campaign.show_map()

    def _escape(self) -> None:
        campaign, screen = self._campaign, self._space.window.screen
        if campaign.messages.notice:
            campaign.messages.dismiss()
        elif campaign.sitting or campaign.loading:
            campaign.show_map()
        else:
            screen.presenting = False

    def _scroll(self, notches: int) -> None:
        for name in self._space.ui.scrolls.keys() & {"play panel", "result", "map"}:
            self._space.ui.scroll(name, notches)

    def _to_lab(self) -> None:
        """As with any opening, the work that was there is kept, and Undo brings it back."""
        space = self._space
        if sitting := self._campaign.sitting:
            scenario = sitting.scenario()

            def opened() -> None:
                space.teacher.end()
                if isinstance(sitting, Walk):
                    sides = sitting.expedition.you, sitting.expedition.rival
                    space.window.playback.seek(max(side.lane.run.clock for side in sides))
                text = f"This is your run of “{sitting.level.title}”. Drag the timeline to see it."
                space.window.messages.say(
                    text, ("Back to the level", space.commands["campaign"].run)
                )

            space.window.screen.in_play = False
            space.scenarios.open(lambda: scenario, opened)

    def _save(self) -> None:
        if not (sitting := self._campaign.sitting):
            return
        attempt, messages = sitting.attempt, self._campaign.messages

        def write(path: Path) -> None:
            try:
                save_attempt(attempt, path)
                messages.say(f"Saved {path.name}. wanderlab check replays it.")
            except InputError as error:
                messages.complain(str(error))

        name = f"{Path(attempt.level.name.rpartition(':')[2]).stem} {datetime.date.today()}.toml"
        Browser(self._space.window, self._space.ui, "Save the attempt", write, f"attempt {name}")

    def _show_keys(self) -> None:
        rows = {
            title: [(each.label, each.keys[0]) for each in group.values()]
            for title, group in self.groups.items()
        }
        pointer = [("Walk there", "Click a cell"), ("Place or take back", "Click a cell")]
        show_keys(self._space.window, rows, [*pointer, ("Add a toll", "Click a cost")])
