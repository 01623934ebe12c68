"""Leading the class through a lesson."""

import time
from dataclasses import replace
from functools import partial
from typing import Any

from engine import InputError
from engine.doors.window import Cue, Lab, Lesson, Slide, load_lesson, own_text
from game.state.editor import default_tool
from game.state.luck import Luck
from game.state.own_lessons import FileWatch
from game.state.window_state import WindowState
from game.state.worker import COMPILING, LabJob
from game.ui.input import Input

_PARKED_AFTER = 6  # seconds
_STAYS = "The lesson stays as it was."


class Teacher:
    def __init__(self, window: WindowState, luck: Luck, input: Input) -> None:
        self._window, self._luck, self._input = window, luck, input
        self.lesson: Lesson | None = None
        self.index = 0
        self.guesses: dict[int, int] = {}  # by slide
        self.task_is_done = False
        self.pane_heights: dict[object, float] = {}  # the most that each has needed, in points
        self._typeset: Lesson | None = None
        self._file: FileWatch | None = None
        self._cue: Cue | None = None
        self._script: object = None  # the scenario that the slide opened
        self._luck_is_due = False

    @property
    def slide(self) -> Slide | None:
        return self.lesson.slides[self.index] if self.lesson else None

    @property
    def has_strayed(self) -> bool:
        """Whether the class has left the script, on a slide that has one."""
        cue, frame = self._cue, self._window.frame
        if cue is None or cue.ends is None:
            return False
        return frame.scenario is not self._script or not cue.begins <= frame.clock <= cue.ends

    @property
    def is_typeset(self) -> bool:
        """Whether the lesson's formulas can be drawn with no wait."""
        return self._typeset is self.lesson

    @property
    def is_at_pause(self) -> bool:
        """Or past it. A slide that the class is in charge of is always there."""
        return bool(self._cue and self._window.frame.clock >= (self._cue.ends or 0))

    @property
    def is_asking(self) -> bool:
        """Whether the slide's question is put to the class, which it is from the pause on."""
        return bool(self.slide and self.slide.question and self.is_at_pause)

    def begin(self, lesson: Lesson, index: int = 0) -> None:
        self.lesson, self.guesses = lesson, {}
        self.pane_heights = {}
        self._file = FileWatch(lesson.source.path) if lesson.source.path else None
        self.go(index, is_turning=False)

    def end(self, *, offer_return: bool = True) -> None:
        if self.lesson:
            back = partial(self.begin, self.lesson, self.index)
            if offer_return and not self._window.messages.notice:
                text = f"You have left “{self.lesson.title}”."
                self._window.messages.say(text, ("Back to it", back))
            self.lesson = self._cue = self._window.worker.watch = self._window.worker.stop_at = None
            self._window.worker.want(overlays={}, gauge=None, smoothing=None)
            self._window.sweeping.begin(None)
            self._window.screen.folded, self._window.screen.hidden_pages = set(), set()

    def watch(self) -> None:
        """Call it often. It notices a pointer that was left lying, and a change of the file."""
        window, input = self._window, self._input
        is_left = time.monotonic() - input.rested_at > _PARKED_AFTER
        if is_left and (self.lesson or window.screen.presenting) and not window.dialog:
            input.park()
            window.screen.redraw = True
        if (lesson := self.lesson) and self._file and self._file.has_changed():
            read = partial(load_lesson, self._file.path)
            window.worker.ask(LabJob(read, partial(self._reread, lesson), self._cannot_reread))

    def _reread(self, old: Lesson, new: Lesson) -> None:
        if self.lesson is old and own_text(new) != own_text(old):  # not just work that was saved
            self.lesson = new
            self.go(min(self.index, len(new.slides) - 1), is_turning=False)
            self._window.messages.say("The lesson's file has changed, and was read again.")
        elif (notice := self._window.messages.notice) and notice.text.endswith(_STAYS):
            self._window.messages.dismiss()

    def _cannot_reread(self, error: InputError) -> None:
        self._window.messages.complain(f"{error}. {_STAYS}")

    def turn(self, slides: int) -> None:
        cue, slide = self._cue, self.slide
        is_unasked = slide and slide.question and not (self.is_asking or self.has_strayed)
        is_waiting = slide and slide.paused and cue and self._window.frame.clock == cue.begins
        if slides == 1 and is_waiting and cue and cue.ends not in (None, cue.begins):
            self._window.playback.play()
        elif slides == 1 and is_unasked and cue and cue.ends:
            # Or the next slide would answer a question that nobody saw.
            self._window.playback.seek(cue.ends)
        elif self.lesson and 0 <= self.index + slides < len(self.lesson.slides):
            self.go(self.index + slides)

    def guess(self, option: int) -> None:
        if self.is_asking:
            self.guesses[self.index] = option

    def go(self, index: int, *, is_turning: bool = True) -> None:
        if not (lesson := self.lesson):
            return
        window, worker, slide = self._window, self._window.worker, lesson.slides[index]
        self.index, self.task_is_done, self._cue = index, False, None
        self._input.park()

        def open_slide() -> tuple[Cue, object, bool]:
            lesson.check_formulas()
            self._typeset = lesson
            cue = lesson.cue(index)
            scenario = replace(cue.scenario, episodes=None, title=lesson.title)
            is_new_world = not worker.has_lab or worker.lab.scenario.world is not scenario.world
            worker.open(scenario, continuing=is_turning)
            worker.lab.aim(cue.begins)
            self.set_the_view(slide)
            worker.stop_at, worker.until_settled = cue.ends, False
            worker.playing = cue.ends != cue.begins and not (slide.is_played or slide.paused)
            worker.watch = (lambda lab: self._check(slide, lab, cue)) if slide.task else None
            return cue, scenario, is_new_world

        def opened(result: tuple[Cue, object, bool]) -> None:
            if self.slide is slide:
                self._cue, self._script, is_new_world = result
                if is_new_world:
                    window.leave_world()
                self.set_the_scene()
                # What an agent wrongly assumes is for the slide to say.
                window.messages.heard |= {lane.run.agent.caveat() for lane in self._cue.last}
                window.sweeping.begin(slide.sweep)
                window.screen.folded = {"agents", "show"} if slide.why and not slide.task else set()
                window.screen.hidden_pages = {"side"}
                self._luck_is_due = slide.luck

        worker.ask(LabJob(open_slide, opened, doing=COMPILING, supersedes="slide"))

    def set_the_view(self, slide: Slide) -> None:
        """For a job: the slide's speed, overlays and chart."""
        worker = self._window.worker
        shown = {} if slide.show is None else {"*": False, **dict.fromkeys(slide.show, True)}
        worker.speed = slide.speed or worker.speed
        worker.wanted = worker.wanted._replace(
            overlays=shown, recent=False, gauge=slide.chart, smoothing=slide.smooth
        )

    def view_as_keys(self) -> dict[str, Any]:
        """The keys of a slide that shows what the window does now. None stands for the usual."""
        window, wanted = self._window, self._window.worker.wanted
        on = {each.name: None for lane in window.frame.lanes for each in lane.toggles if each.on}
        age = {name: position for position, name in enumerate(wanted.overlays)}
        return {
            "show": sorted(on, key=lambda name: age.get(name, -1)) if wanted.overlays else None,
            "focus": window.lane.index + 1 if window.lane.index else None,
            "chart": wanted.gauge and wanted.gauge.value,
            "smooth": wanted.smoothing,
            "sweep": window.sweeping.axis and str(window.sweeping.axis),
        }

    def set_the_scene(self) -> None:
        """Give the slide its focus and its tool."""
        if (slide := self.slide) and self._cue:
            self._window.focus = slide.focus
            self._window.editor.tool = slide.tool or default_tool(self._cue.scenario)

    def follow(self) -> None:
        """Call it with each new frame."""
        frame, cue = self._window.frame, self._cue
        if self._luck_is_due and cue and frame.scenario is self._script and frame.progress == 1:
            self._luck_is_due = frame.clock < (cue.ends or 0)
            if not self._luck_is_due:
                self._luck.start()

    def _check(self, slide: Slide, lab: Lab, cue: Cue) -> None:
        if self.slide is slide and slide.task and lab.race.arrived and not self.task_is_done:
            self.task_is_done = slide.task.done(lab, cue)
