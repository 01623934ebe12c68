"""Every command, with its keys. Buttons, tooltips, menus and the sheet of keys all come from here."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from engine.doors.window import MAX_LANES, SEEDS, agent_file
from game.actions.clipboard import copy_world
from game.actions.opening import Opening
from game.actions.saving import Saving
from game.boards.tools import TOOLS, Tool, hint
from game.dialogs.agent_menu import OTHERS, agent_groups, agent_menu
from game.dialogs.browser import Browser
from game.dialogs.form import ask_texts
from game.dialogs.frames import Item
from game.dialogs.gallery import show_gallery
from game.dialogs.keys import show_keys
from game.dialogs.lessons import ask_lesson
from game.dialogs.measures import ask_measure
from game.dialogs.new_world import ask_new_world
from game.dialogs.places import ask_worth, is_ending
from game.dialogs.sweep import ask_parameter
from game.state.author import Author
from game.state.camera import Camera
from game.state.luck import Luck
from game.state.screen import Page
from game.state.teacher import Teacher
from game.state.window_state import WindowState
from game.state.worker import FLAT_OUT
from game.ui.input import Action, Entry
from game.ui.widgets import Ui

SPEEDS = (1, 2, 4, 8, 15, 30, 60, 120, 300, 1000, 3000, 10_000, 30_000, 100_000, 1e6, FLAT_OUT)
TEXT_SCALES = (0.75, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0)


class Command(NamedTuple):
    label: str
    keys: tuple[str, ...]
    run: Action
    icon: str = ""
    enabled: Callable[[], object] = lambda: True

    @property
    def tip(self) -> str:
        return f"{self.label} ({self.keys[0]})"

    @property
    def action(self) -> Action | None:
        return self.run if self.enabled() else None


class CommandTable:
    """Commands in groups, found by name or by key."""

    def __init__(self, groups: dict[str, dict[str, Command]]) -> None:
        self.groups = groups
        self._named = {name: each for group in self.groups.values() for name, each in group.items()}

    def __getitem__(self, name: str) -> Command:
        return self._named[name]

    def for_key(self, key: str) -> Action | None:
        """Of commands that share a key, the first that is enabled has it."""
        actions = (each.action for each in self._named.values() if key in each.keys)
        return next(filter(None, actions), None)


class Commands(CommandTable):
    def __init__(
        self,
        ui: Ui,
        window: WindowState,
        luck: Luck,
        teacher: Teacher,
        author: Author,
        opening: Opening,
        saving: Saving,
    ) -> None:
        self._ui, self._window, self._teacher, self._opening = ui, window, teacher, opening
        self._scenarios = opening.scenarios
        self._author = author
        super().__init__(self._table(luck, saving))

    def _table(self, luck: Luck, saving: Saving) -> dict[str, dict[str, Command]]:
        window, teacher, opening, do = self._window, self._teacher, self._opening, partial
        worker, playback, scenarios = window.worker, window.playback, self._scenarios
        author = self._author

        def in_past() -> bool:
            return window.frame.clock < window.frame.horizon

        def has_room() -> bool:
            return len(window.frame.lanes) < MAX_LANES

        # fmt: off
        return {
            "Lessons": {
                "lessons": Command("Lessons", ("F3",), do(ask_lesson, window, author, opening.open)),
                "next": Command("Next slide", ("PgDn", "→"), do(teacher.turn, 1), "step", lambda: teacher.lesson),
                "previous": Command("Previous slide", ("PgUp", "←"), do(teacher.turn, -1), "back", lambda: teacher.lesson),
                "again": Command("Play this slide again", ("Backspace",), do(teacher.turn, 0), "restart", lambda: teacher.lesson),
                "leave": Command("Leave the lesson", ("Shift+L",), teacher.end, "close", lambda: teacher.lesson),
                "present": Command("Present on the full screen", ("F5", "F11"), self._present, "present"),
            },
            "Making a lesson": {
                "edit": Command("Open or close the lesson editor", ("F4",), author.toggle, "pencil"),
                "add slide": Command("Add a slide of this scene", ("Ctrl+Enter",), author.add, "plus", lambda: author.is_open),
                "retake": Command("Give the slide this scene", ("Ctrl+U",), author.retake, "camera", lambda: author.slide),
                "point": Command("Point at something, or stop", ("Ctrl+P",), lambda: setattr(author, "is_pointing", not author.is_pointing), "pointer", lambda: author.slide),
                "edit next": Command("Edit the next slide", ("Ctrl+PgDn",), lambda: author.select(author.index + 1), "", lambda: author.is_open),
                "edit previous": Command("Edit the previous slide", ("Ctrl+PgUp",), lambda: author.select(author.index - 1), "", lambda: author.slide),
                "slide earlier": Command("Move the slide earlier", ("Shift+PgUp",), lambda: author.move(author.index, author.index - 1), "earlier", lambda: author.slide and author.index),
                "slide later": Command("Move the slide later", ("Shift+PgDn",), lambda: author.move(author.index, author.index + 1), "later", lambda: author.slide and author.index + 1 < len(author.draft.slides)),
                "delete slide": Command("Delete the slide", ("Ctrl+Del",), author.remove, "bin", lambda: author.slide and len(author.draft.slides) > 1),
                "undo slide": Command("Undo in the lesson", ("Alt+Z",), author.undo, "undo", lambda: author.can_undo),
                "play lesson": Command("Play the lesson", ("Shift+F5",), author.play, "play", lambda: author.is_open and author.draft.slides),
                "play slide": Command("Play from this slide", ("Ctrl+F5",), lambda: author.play(author.index), "play", lambda: author.slide),
            },
            "Time": {
                "play": Command("Play or pause", ("Space",), lambda: playback.play(not worker.playing), "play"),
                "step": Command("One step", (".", "→"), do(self._step, 1), "step"),
                "back": Command("One step back", (",", "←"), do(self._step, -1), "back", lambda: window.frame.clock),
                "episode": Command("To the end of the episode", ("Enter",), lambda: playback.finish_episode(window.focus), "episode"),
                "settle": Command("Run until settled", ("U",), do(playback.play, until_settled=True), "settle"),
                "rewind": Command("Rewind to the beginning", ("Home",), do(playback.seek, 0), "rewind", lambda: window.frame.clock),
                "present time": Command("Back to the latest step", ("End",), lambda: playback.seek(window.frame.horizon), "", in_past),
                "restart": Command("Start afresh, keeping the edits", ("R",), scenarios.restart, "restart"),
                "slower": Command("Slower", ("[",), do(self._change_speed, -1)),
                "faster": Command("Faster", ("]",), do(self._change_speed, 1)),
                "undo": Command("Undo", ("Ctrl+Z",), scenarios.undo, "undo", lambda: window.frame.can_undo),
                "redo": Command("Redo", ("Ctrl+Y", "Ctrl+Shift+Z"), scenarios.redo, "redo", lambda: window.frame.can_redo),
            },
            "Worlds and files": {
                "maze": Command("The maze", ("F1",), do(opening.switch, True)),
                "graph": Command("The graph", ("F2",), do(opening.switch, False)),
                "campaign": Command("Play the levels", ("F6",), do(setattr, window.screen, "in_play", True)),
                "roll": Command("Roll a new world", ("D",), opening.roll, "dice"),
                "next world": Command("Next number", (">",), do(self._count_worlds, 1), "step", lambda: opening.member),
                "previous world": Command("Previous number", ("<",), do(self._count_worlds, -1), "back", lambda: opening.member and opening.member.number > 1),
                "new": Command("New world", ("Ctrl+N",), do(ask_new_world, window, opening.new_world), "new"),
                "open": Command("Open", ("Ctrl+O",), opening.browse, "open"),
                "examples": Command("Examples", ("F7",), do(show_gallery, window, opening.open), "gallery"),
                "rename": Command("Rename the world", ("Shift+N",), self._rename, "", lambda: not teacher.lesson),
                "save": Command("Save", ("Ctrl+S",), saving.save, "save"),
                "export": Command("Export", ("Ctrl+E",), saving.export, "export"),
                "copy": Command("Copy the world as text", ("Ctrl+C",), do(copy_world, window)),
                "paste": Command("Open a copied maze or graph", ("Ctrl+V",), opening.paste),
            },
            "Tools": {
                **{
                    f"{tool.name} tool": Command(tool.label, (tool.key,), do(setattr, window.editor, "tool", tool.name), tool.icon, do(self._has_use, tool))
                    for tool in TOOLS
                },
                "worth": Command("Type the worth of a star or a trap", ("Shift+G",), self._type_worth),
                "world": Command("Type slip, discount and the rest", ("Shift+W",), self._type_world),
                "trap restarts": Command("A fall ends the episode, or not", ("Shift+T",), self._switch_traps),
                "later": Command("Edit now, or at a later episode", ("C",), self._toggle_later, "clock"),
            },
            "Agents": {
                "agent": Command("Pick the agent", ("A",), lambda: self.pick_agent(window.lane.index)),
                "add": Command("Add an agent to the race", ("Shift+A",), lambda: self.pick_agent(len(window.frame.lanes)), "plus", has_room),
                "remove": Command("Remove the agent", ("Shift+X",), lambda: scenarios.set_agent(window.lane.index, None), "close", lambda: len(window.frame.lanes) > 1),
                "focus": Command("Look at the next agent", ("Tab",), self._next_lane),
                "human": Command("Play yourself, in the fog", ("P",), do(opening.add_agent, "human"), "person", lambda: has_room() and not window.frame.human),
                "reload": Command("Read agents' files again", ("Ctrl+R",), scenarios.reload_agents, "restart", lambda: any(map(agent_file, window.frame.scenario.agents))),
                "by the book": Command("Give all the textbook's settings", ("Shift+B",), do(scenarios.make_alike, by_the_book=True), "", lambda: window.frame.shares_parameters),
                "alike": Command("Give all this agent's settings", ("Shift+E",), do(scenarios.make_alike, by_the_book=False), "", lambda: window.frame.shares_parameters),
                "seed": Command("Type a seed", ("Shift+S",), self._type_seed),
                "luck": Command(f"Was that luck? Run {SEEDS} seeds", ("K",), luck.toggle),
                "sweep": Command("Sweep a parameter", ("Shift+K",), do(ask_parameter, window, self._ui)),
            },
            "View": {
                "zoom in": Command("Zoom in", ("+", "="), lambda: window.camera.zoom_by(1.5), "plus"),
                "zoom out": Command("Zoom out", ("-",), lambda: window.camera.zoom_by(1 / 1.5), "minus"),
                "fit": Command("Show the whole world", ("F",), lambda: setattr(window, "camera", Camera()), "fit"),
                "recent": Command("Chart the latest episodes, or all", ("O",), lambda: worker.want(recent=not worker.wanted.recent)),
                "gauge": Command("Choose what the chart plots", ("Shift+O",), do(ask_measure, window, self._ui)),
                "side": Command("Show or hide the agents' panel", ("I",), do(self._turn_to, "side"), "side"),
                "chart": Command("Show or hide the chart", ("H",), do(self._turn_to, "chart"), "chart"),
                "smaller": Command("Smaller text", ("Ctrl+-",), do(self._change_text, -1), "smaller"),
                "larger": Command("Larger text", ("Ctrl++", "Ctrl+="), do(self._change_text, 1), "larger"),
                "theme": Command("Light or dark", ("Ctrl+D",), self._switch_theme, "theme"),
                "help": Command("All keys", ("?",), self._show_keys, "help"),
                "escape": Command("Cancel", ("Esc",), self._escape),
            },
        }
        # fmt: on

    def pick_agent(self, index: int) -> None:
        window, lanes = self._window, self._window.frame.lanes
        present = lanes[index].spec if index < len(lanes) else None
        choose = partial(self._scenarios.set_agent, index)
        without = ["human"] if window.frame.human else []
        groups = agent_groups(choose, present.kind.name if present else "", without)
        browse = partial(Browser, window, self._ui, "Open your own agent", lambda p: choose(str(p)))
        own = Item("Your own…", browse, ".py", "A Python file with an agent of your own.")
        groups[OTHERS].append(own)
        if not present:
            twin = partial(choose, window.lane.spec.text())
            line = "The same agent again, to compare two settings."
            groups = {"": [Item(f"Another {window.lane.title}", twin, tip=line)], **groups}
        agent_menu(window, self._ui, f"agent {index}" if present else "add", groups)

    def set_seed(self, text: str) -> None:
        if text.strip().isdecimal() and len(text.strip()) <= 18:
            self._scenarios.restart(seed=int(text))
        else:
            trouble = f"A seed is a whole number from 0 up, and {text!r} is not."
            self._window.messages.complain(trouble)

    def _rename(self) -> None:
        fields, answers = (
            {"Name": self._window.frame.scenario.title},
            {"Rename": self._scenarios.rename},
        )
        ask_texts(self._window, self._ui, "Rename the world", fields, answers)

    def _step(self, steps: int) -> None:
        screen = self._window.screen
        screen.follows_why, screen.side_scroll = True, self._ui.scrolls.get("side panel", 0)
        self._window.playback.step(steps)

    def _unfold(self, *sections: str) -> None:
        screen = self._window.screen
        screen.hidden_pages.discard("side")
        screen.page, screen.presenting = "side", False
        screen.folded -= {*sections}
        screen.follows_why = False
        self._ui.scrolls["side panel"] = 0

    def _type_world(self) -> None:
        self._unfold("world", "traps")
        self._window.screen.typing_world = True

    def _type_worth(self) -> None:
        """Of the ending under the pointer, or else of the first target."""
        window, spot, world = self._window, self._window.spot, self._window.lane.world
        pointed = (
            [spot.state] if spot and spot.state is not None and spot.state < world.states else []
        )
        boards = window.screen.boards[window.lane.index :][:1]
        for state in *pointed, *world.targets:
            if is_ending(world, state) and all(board.is_shown(state) for board in boards):
                ask_worth(window, self._ui, world, state)
                return
        window.messages.refuse("Point at a star or a trap first.")

    def _switch_traps(self) -> None:
        window = self._window
        restarts = not window.editor.setting(window.frame, window.lane.world, "trap_restarts")
        window.editor.set_world("trap_restarts", restarts)
        if not window.editor.later:
            window.messages.say(
                f"A fall {'leads to the start' if restarts else 'ends the episode'}."
            )

    def _type_seed(self) -> None:
        self._unfold("agents")
        self._window.screen.folded.add("traps")  # or the field may be out of sight
        self._ui.input.entry = Entry("seed", str(self._window.frame.scenario.seed), self.set_seed)

    def _has_use(self, tool: Tool) -> bool:
        return bool(hint(tool, self._window.lane.world))

    def _count_worlds(self, by: int) -> None:
        if member := self._opening.member:
            self._opening.go_to_number(member.number + by)

    def _change_speed(self, by: int) -> None:
        self._window.playback.set_speed(_next_of(SPEEDS, self._window.worker.speed, by))

    def _change_text(self, by: int) -> None:
        preferences = self._window.preferences
        preferences.text_scale = _next_of(TEXT_SCALES, preferences.text_scale, by)
        self._window.messages.say(f"Text at {preferences.text_scale:.0%}")

    def _switch_theme(self) -> None:
        preferences = self._window.preferences
        preferences.theme = "dark" if preferences.theme == "light" else "light"

    def _present(self) -> None:
        screen = self._window.screen
        screen.presenting, screen.page = not screen.presenting, "boards"

    def _turn_to(self, page: Page) -> None:
        window = self._window
        if page in window.screen.crowded_out:
            window.screen.page = "boards" if window.screen.page == page else page
        else:
            window.screen.hidden_pages ^= {page}

    def _next_lane(self) -> None:
        self._window.focus = (self._window.lane.index + 1) % len(self._window.frame.lanes)

    def _toggle_later(self) -> None:
        window = self._window
        under_way = max(lane.history.episodes for lane in window.frame.lanes) + 1
        window.editor.later = None if window.editor.later else math.ceil((under_way + 10) / 10) * 10
        if window.editor.later:
            window.playback.play(False)

    def _show_keys(self) -> None:
        rows = {
            title: [(each.label, "  ".join(each.keys[:2])) for each in group.values()]
            for title, group in self.groups.items()
        }
        show_keys(self._window, dict(sorted(rows.items(), key=lambda each: -len(each[1]))))

    def _escape(self) -> None:
        window, jobs = self._window, self._window.background.running
        if window.worker.can_cancel:
            window.worker.cancel()
        elif window.question:
            window.ask_for(None)
        elif window.messages.notice or window.editor.later or window.selected is not None or jobs:
            for job in jobs:
                job.cancel()
            window.messages.notice = window.editor.later = window.selected = None
        elif window.messages.standing and not window.messages.standing.is_trouble:
            window.messages.hear_caveat()
        else:
            window.screen.presenting, window.screen.page = False, "boards"


def _next_of(values: tuple[float, ...], present: float, by: int) -> float:
    beyond = [value for value in values[::by] if (value > present if by > 0 else value < present)]
    return beyond[0] if beyond else present
