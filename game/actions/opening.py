"""Opening worlds, scenarios, lessons and agents, and asking what a file leaves open."""

import os
import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from engine import InputError, OpenQuestionError, Scenario, UntrustedError, load
from engine.doors.play import is_attempt, is_level
from engine.doors.window import (
    MAX_LANES,
    PAPER_MAZES,
    Choices,
    Lab,
    Lesson,
    Member,
    agent_file,
    is_lesson,
    is_scenario,
    is_world_file,
    load_lesson,
    located,
    members,
    parse_toml,
    read_path,
    scenario_from_table,
    scenario_read,
)
from game.actions.clipboard import pasted_text
from game.actions.scenarios import Scenarios
from game.dialogs.browser import Browser, when_changed
from game.dialogs.frames import Item, ask, closing
from game.dialogs.preview import PreviewPanel
from game.state.frame import grid_of
from game.state.preview import Preview
from game.state.storage import recent_work, title_of_work
from game.state.teacher import Teacher
from game.state.window_state import WindowState
from game.state.worker import Failed, LabJob
from game.ui.widgets import Ui

_PASTED = Path("Pasted text")


class Opening:
    def __init__(self, ui: Ui, window: WindowState, teacher: Teacher) -> None:
        self._ui, self._window, self._teacher = ui, window, teacher
        self.scenarios = Scenarios(window)
        self.tell: Callable[[Scenario], object] = lambda _: None  # hears of each file that is read
        self._left: dict[bool, Scenario] = {}  # the last maze (True) and the last graph

    @property
    def member(self) -> Member | None:
        """The numbered world that is open, if it is one."""
        with suppress(InputError):
            return next(iter(members(self._window.frame.scenario.name[:64])), None)
        return None

    def begin(
        self, world: str | None, agents: Sequence[str], choices: dict[str, Any], refuse: Failed
    ) -> None:
        """Open what the command line names, or else the maze, with an offer of the last work."""
        self.open(world or "maze", agents, refuse, **choices)
        # Something must be on the boards while a question about that file is asked.
        worker = self._window.worker
        worker.ask(LabJob(lambda: worker.has_lab or is_lesson(world or ""), self._fall_back))
        for path in [] if world else recent_work()[:1]:
            offer = "Reopen", partial(self.open, path)
            self._window.messages.say(f"Your last work was kept ({when_changed(path)}).", offer)

    def _fall_back(self, has_world: bool) -> None:
        worker = self._window.worker
        if not has_world:
            worker.ask(LabJob(lambda: worker.open(load("maze"))))

    def open(
        self,
        world: str | Path,
        agents: Sequence[str] = (),
        refuse: Failed | None = None,
        in_lesson: bool = False,
        **choices: Any,
    ) -> None:
        """Open any WORLD, lesson or agent's file. `choices` are those of `load`.

        With `in_lesson`, open the work that was saved in the lesson which has just begun.
        """
        window = self._window

        def read() -> Scenario:
            scenario = load(world, **choices)
            return scenario.with_agents(agents) if agents else scenario

        def failed(error: InputError) -> None:
            again = partial(self.open, world, agents, None, in_lesson, **choices)
            without = "Open without them", partial(again, skip_code=True, trust=False)
            if isinstance(error, UntrustedError):
                names = ", ".join(map(str, error.files))
                text = f"This scenario uses {names}. Python code can do anything on your computer."
                run_it = Item("Run the code", partial(again, trust=True))
                if all(agent_file(str(file)) for file in error.files):
                    ask(window, "Run its agents' code?", text, Item(*without), run_it)
                else:  # the world itself needs the code
                    ask(window, "Run its code?", text, Item("Cancel", None), run_it)
            elif choices.get("trust"):
                window.messages.complain(str(error), without)
            elif refuse:
                refuse(error)
            else:
                window.messages.complain(str(error))

        def opened() -> None:
            self._teacher.set_the_scene() if in_lesson else self._teacher.end()
            if choices:  # the user's answers are work too
                window.worker.do(Lab.count_as_work)

        def teach(lesson: Lesson) -> None:
            self._teacher.begin(lesson, lesson.source.saved_at or 0)
            if lesson.source.saved_at is not None:
                self.open(world, in_lesson=True)

        window.screen.in_play = is_level(world) or is_attempt(world)
        if window.screen.in_play:
            window.screen.level_asked = world, refuse
        elif agent_file(str(world)) and refuse:  # there is no race to join yet
            self.open("maze", [*agents, str(world)], refuse, **choices)
        elif agent_file(str(world)):
            self.add_agent(str(world))
        elif is_lesson(world) and not in_lesson:
            window.worker.ask(LabJob(partial(load_lesson, world), teach, refuse))
        elif not is_world_file(world):
            self.scenarios.open(read, opened, failed)
        elif refuse:
            self._open_or_preview(Path(world), Choices(**choices), agents, refuse)
        else:
            preview = self._preview(Path(world), Choices(**choices), agents)
            preview.show(partial(self._offer_preview, preview))

    def add_agent(self, spec: str) -> None:
        """Beside the others, or in place of the one in focus if there is no room."""
        count = len(self._window.frame.lanes)
        self.scenarios.set_agent(count if count < MAX_LANES else self._window.lane.index, spec)

    def switch(self, to_maze: bool) -> None:
        """To the other layout, as it was left."""
        if bool(grid_of(self._window.lane.world)) == to_maze and not self._teacher.lesson:
            return
        in_lesson, worker = bool(self._teacher.lesson), self._window.worker

        def other() -> Scenario:
            if not in_lesson:
                scenario = worker.lab.race.saved()
                self._left[bool(grid_of(scenario.world))] = scenario
            return self._left.get(to_maze) or load("maze" if to_maze else "graph")

        self.scenarios.open(other, self._teacher.end, playing=True)

    def go_to_number(self, number: int | str) -> None:
        if not (member := self.member):
            return
        if not (str(number).strip().isdecimal() and int(number) >= 1):
            trouble = f"Worlds are numbered from 1, and {number!r} is no such number."
            self._window.messages.complain(trouble)
            return
        self.new_world(str(member._replace(number=int(number))))

    def roll(self) -> None:
        """Another world of this family, or another maze."""
        is_maze = grid_of(self._window.lane.world)
        member = self.member or members("maze" if is_maze else "roads")[0]
        others = [number for number in range(1, PAPER_MAZES + 1) if number != member.number]
        self.new_world(str(member._replace(number=random.choice(others))))

    def new_world(self, name: str, failed: Failed | None = None) -> None:
        """With the present agents and seed, running or paused as they are."""
        window = self._window
        agents, seed = [lane.spec.text() for lane in window.frame.lanes], window.frame.scenario.seed

        def make() -> Scenario:
            return replace(load(name).with_agents(agents), seed=seed)

        self.scenarios.open(make, self._teacher.end, failed, playing=window.worker.playing)

    def browse(self) -> None:
        def item(label: str, world: str | Path, note: str) -> Item:
            return Item(label, closing(self._window, partial(self.open, world)), note)

        places = {
            "Recent work": lambda: [
                item(title_of_work(p), p, when_changed(p)) for p in recent_work()
            ],
        }
        Browser(self._window, self._ui, "Open", self.open, places=places)

    def paste(self) -> None:
        """Open the text on the clipboard, or the file that it names."""
        if not (text := pasted_text()).strip():
            self._window.messages.refuse("There is no text to paste. Copy a maze or a graph first.")
        elif os.path.isfile(name := text.strip().strip('"')):  # noqa: PTH113 (Path's can raise)
            self.open(Path(name))
        elif is_scenario(_PASTED, data := text.encode(errors="replace")):
            self._take(lambda: scenario_from_table(parse_toml(text), Path()), is_work=True)
        else:
            self._open_or_preview(_PASTED, Choices(), data=data)

    def _open_or_preview(
        self,
        path: Path,
        choices: Choices,
        agents: Sequence[str] = (),
        refuse: Failed | None = None,
        data: bytes | None = None,
    ) -> None:
        """At once if nothing is left open, with an offer to change how it was read."""
        preview = self._preview(path, choices, agents, data)

        def read() -> Scenario:
            with located(path):
                scenario = scenario_read(read_path(path, choices, data), path)
            return scenario.with_agents(agents) if agents else scenario

        def failed(error: InputError) -> None:
            if isinstance(error, OpenQuestionError):
                preview.show()
            elif refuse:
                refuse(error)
            else:
                self._offer_preview(preview, error)

        self._take(read, preview, failed, is_work=data is not None or choices != Choices())

    def _preview(
        self, path: Path, choices: Choices, agents: Sequence[str], data: bytes | None = None
    ) -> Preview:
        def take(make: Callable[[], Scenario], preview: Preview) -> None:
            def chosen() -> Scenario:
                return make().with_agents(agents) if agents else make()

            is_work = data is not None or preview.has_answers
            self._take(chosen, preview, is_work=is_work)

        return Preview(self._window, path, choices, take, PreviewPanel(), data)

    def _offer_preview(self, preview: Preview, error: InputError) -> None:
        text = f"{preview.path.name}: {str(error).removeprefix(f'{preview.path}: ')}"
        self._window.messages.complain(text, ("Read it as…", preview.show))

    def _take(
        self,
        make: Callable[[], Scenario],
        preview: Preview | None = None,
        failed: Failed | None = None,
        *,
        is_work: bool,
    ) -> None:
        """The user's answers are work too, and so is a text that is in no file."""
        window, made = self._window, []

        def read() -> Scenario:
            made.append(make())
            return made[0]

        def opened() -> None:
            self._teacher.end()
            if is_work:
                window.worker.do(Lab.count_as_work)
            if preview:
                self.tell(made[0])
                line = made[0].read_as.replace(str(preview.path), preview.path.name, 1)
                window.messages.say(f"{line}.", ("Change", preview.show))

        self.scenarios.open(read, opened, failed)
