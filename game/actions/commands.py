"""Every command, with its keys. Buttons, tooltips, menus and the sheet of keys all come from here."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from engine import AGENTS
from engine.doors.window import MAX_LANES, SEEDS, agent_file
from game.actions.opening import Opening
from game.actions.saving import Saving
from game.boards.tools import TOOLS, Tool, hint
from game.dialogs.browser import Browser
from game.dialogs.frames import Item, menu
from game.dialogs.keys import show_keys
from game.dialogs.lessons import ask_lesson
from game.dialogs.new_world import ask_new_world
from game.state.camera import Camera
from game.state.desk import Desk, Page
from game.state.luck import Luck
from game.state.teacher import Teacher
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


class Commands:
    def __init__(
        self, ui: Ui, desk: Desk, luck: Luck, teacher: Teacher, opening: Opening, saving: Saving
    ) -> None:
        self._ui, self._desk, self._teacher, self._opening = ui, desk, teacher, opening
        self.groups = self._table(luck, saving)
        self._named = {name: each for group in self.groups.values() for name, each in group.items()}

    def __getitem__(self, name: str) -> Command:
        return self._named[name]

    def for_key(self, key: str) -> Action | None:
        """Of commands that share a key, the first that is enabled has it."""
        actions = (each.action for each in self._named.values() if key in each.keys)
        return next(filter(None, actions), None)

    def _table(self, luck: Luck, saving: Saving) -> dict[str, dict[str, Command]]:
        desk, teacher, opening, worker, do = (
            self._desk,
            self._teacher,
            self._opening,
            self._desk.worker,
            partial,
        )

        def in_past() -> bool:
            return desk.frame.clock < desk.frame.horizon

        def has_room() -> bool:
            return len(desk.frame.lanes) < MAX_LANES

        # fmt: off
        return {
            "Lessons": {
                "lessons": Command("Lessons", ("F3",), do(ask_lesson, desk, teacher)),
                "next": Command("Next slide", ("PgDn", "→"), do(teacher.turn, 1), "step", lambda: teacher.lesson),
                "previous": Command("Previous slide", ("PgUp", "←"), do(teacher.turn, -1), "back", lambda: teacher.lesson),
                "again": Command("Play this slide again", ("Backspace",), do(teacher.turn, 0), "restart", lambda: teacher.lesson),
                "leave": Command("Leave the lesson", ("Shift+L",), teacher.end, "close", lambda: teacher.lesson),
                "present": Command("Present on the full screen", ("F5", "F11"), self._present, "present"),
            },
            "Time": {
                "play": Command("Play or pause", ("Space",), lambda: desk.play(not worker.playing), "play"),
                "step": Command("One step", (".", "→"), do(desk.step, 1), "step"),
                "back": Command("One step back", (",", "←"), do(desk.step, -1), "back", lambda: desk.frame.clock),
                "episode": Command("To the end of the episode", ("Enter",), desk.finish_episode, "episode"),
                "settle": Command("Run until settled", ("U",), do(desk.play, until_settled=True), "settle"),
                "rewind": Command("Rewind to the beginning", ("Home",), do(desk.seek, 0), "rewind", lambda: desk.frame.clock),
                "present time": Command("Back to the latest step", ("End",), lambda: desk.seek(desk.frame.horizon), "", in_past),
                "restart": Command("Start afresh, keeping the edits", ("R",), desk.restart, "restart"),
                "slower": Command("Slower", ("[",), do(self._change_speed, -1)),
                "faster": Command("Faster", ("]",), do(self._change_speed, 1)),
                "undo": Command("Undo", ("Ctrl+Z",), desk.undo, "undo", lambda: desk.frame.can_undo),
                "redo": Command("Redo", ("Ctrl+Y", "Ctrl+Shift+Z"), desk.redo, "redo", lambda: desk.frame.can_redo),
            },
            "Worlds and files": {
                "maze": Command("The maze", ("F1",), do(opening.switch, True)),
                "graph": Command("The graph", ("F2",), do(opening.switch, False)),
                "roll": Command("Roll a new world", ("D",), opening.roll, "dice"),
                "next world": Command("Next number", (">",), do(self._count_worlds, 1), "step", lambda: opening.member),
                "previous world": Command("Previous number", ("<",), do(self._count_worlds, -1), "back", lambda: opening.member and opening.member.number > 1),
                "new": Command("New world", ("Ctrl+N",), do(ask_new_world, desk, opening.new_world), "new"),
                "open": Command("Open", ("Ctrl+O",), opening.browse, "open"),
                "save": Command("Save", ("Ctrl+S",), saving.save, "save"),
                "export": Command("Export", ("Ctrl+E",), saving.export, "export"),
            },
            "Tools": {
                **{
                    f"{tool.name} tool": Command(tool.label, (tool.key,), do(setattr, desk, "tool", tool.name), tool.icon, do(self._has_use, tool))
                    for tool in TOOLS
                },
                "later": Command("Edit now, or at a later episode", ("C",), self._toggle_later, "clock"),
            },
            "Agents": {
                "agent": Command("Pick the agent", ("A",), lambda: self.pick_agent(desk.lane.index)),
                "add": Command("Add an agent to the race", ("Shift+A",), lambda: self.pick_agent(len(desk.frame.lanes)), "plus", has_room),
                "remove": Command("Remove the agent", ("Shift+X",), lambda: desk.set_agent(desk.lane.index, None), "close", lambda: len(desk.frame.lanes) > 1),
                "focus": Command("Look at the next agent", ("Tab",), self._next_lane),
                "human": Command("Play yourself, in the fog", ("P",), do(opening.add_agent, "human"), "person", lambda: has_room() and not desk.frame.human),
                "reload": Command("Read agents' files again", ("Ctrl+R",), desk.reload_agents, "restart", lambda: any(map(agent_file, desk.frame.scenario.agents))),
                "seed": Command("Type a seed", ("Shift+S",), self._type_seed),
                "luck": Command(f"Was that luck? Run {SEEDS} seeds", ("K",), luck.toggle),
            },
            "View": {
                "zoom in": Command("Zoom in", ("+", "="), lambda: desk.camera.zoom_by(1.5), "plus"),
                "zoom out": Command("Zoom out", ("-",), lambda: desk.camera.zoom_by(1 / 1.5), "minus"),
                "fit": Command("Show the whole world", ("F",), lambda: setattr(desk, "camera", Camera()), "fit"),
                "recent": Command("Chart the latest episodes, or all", ("O",), lambda: worker.want(recent=not worker.wanted.recent)),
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
        desk, lanes = self._desk, self._desk.frame.lanes
        present = lanes[index].spec if index < len(lanes) else None
        items = [
            Item(
                kind.title,
                partial(desk.set_agent, index, name),
                name,
                kind.summary,
                bool(present and present.kind is kind),
            )
            for name, kind in AGENTS.items()
            if name != "human" or not desk.frame.human
        ]
        if present is None:
            items.insert(
                0,
                Item(
                    f"Another {desk.lane.title}",
                    partial(desk.set_agent, index, desk.lane.spec.text()),
                ),
            )
        browse = partial(
            Browser,
            desk,
            self._ui,
            "Open your own agent",
            lambda path: desk.set_agent(index, str(path)),
        )
        items.append(Item("Your own…", browse, ".py", "A Python file with an agent of your own."))
        menu(desk, self._ui, f"agent {index}" if present else "add", items)

    def set_seed(self, text: str) -> None:
        if text.strip().isdecimal() and len(text.strip()) <= 18:
            self._desk.restart(seed=int(text))
        else:
            self._desk.complain(f"A seed is a whole number from 0 up, and {text!r} is not.")

    def _type_seed(self) -> None:
        self._desk.hidden_pages.discard("side")
        self._desk.page, self._desk.presenting = "side", False
        self._desk.folded.discard("agents")
        self._ui.input.entry = Entry("seed", str(self._desk.frame.scenario.seed), self.set_seed)

    def _has_use(self, tool: Tool) -> bool:
        return bool(hint(tool, self._desk.lane.world))

    def _count_worlds(self, by: int) -> None:
        if member := self._opening.member:
            self._opening.go_to_number(member.number + by)

    def _change_speed(self, by: int) -> None:
        self._desk.set_speed(_next_of(SPEEDS, self._desk.worker.speed, by))

    def _change_text(self, by: int) -> None:
        preferences = self._desk.preferences
        preferences.text_scale = _next_of(TEXT_SCALES, preferences.text_scale, by)
        self._desk.say(f"Text at {preferences.text_scale:.0%}")

    def _switch_theme(self) -> None:
        preferences = self._desk.preferences
        preferences.theme = "dark" if preferences.theme == "light" else "light"

    def _present(self) -> None:
        self._desk.presenting, self._desk.page = not self._desk.presenting, "boards"

    def _turn_to(self, page: Page) -> None:
        desk = self._desk
        if page in desk.crowded_out:
            desk.page = "boards" if desk.page == page else page
        else:
            desk.hidden_pages ^= {page}

    def _next_lane(self) -> None:
        self._desk.focus = (self._desk.lane.index + 1) % len(self._desk.frame.lanes)

    def _toggle_later(self) -> None:
        desk = self._desk
        under_way = max(lane.history.episodes for lane in desk.frame.lanes) + 1
        desk.later = None if desk.later else math.ceil((under_way + 10) / 10) * 10
        if desk.later:
            desk.play(False)

    def _show_keys(self) -> None:
        rows = {
            title: [(each.label, "  ".join(each.keys[:2])) for each in group.values()]
            for title, group in self.groups.items()
        }
        show_keys(self._desk, dict(sorted(rows.items(), key=lambda each: -len(each[1]))))

    def _escape(self) -> None:
        desk = self._desk
        if desk.worker.can_cancel:
            desk.worker.cancel()
        elif desk.question:
            desk.ask_for(None)
        elif desk.notice or desk.later or desk.selected is not None or desk.background.running:
            for job in desk.background.running:
                job.cancel()
            desk.notice = desk.later = desk.selected = None
        else:
            desk.presenting, desk.page = False, "boards"


def _next_of(values: tuple[float, ...], present: float, by: int) -> float:
    beyond = [value for value in values[::by] if (value > present if by > 0 else value < present)]
    return beyond[0] if beyond else present
