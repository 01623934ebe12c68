"""Making a lesson in the window. Every change is written to its file at once."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from engine import InputError
from engine.doors.window import (
    Draft,
    DraftSlide,
    Lesson,
    Slide,
    Take,
    check_formulas,
    load_lesson,
    pointers,
    read_lesson,
    write_lesson,
    write_text,
)
from game.state.own_lessons import FileWatch, OwnFile, lessons_folder
from game.state.teacher import Teacher
from game.state.window_state import WindowState
from game.state.worker import COMPILING, LabJob
from game.ui.entry import Entry
from game.ui.input import Input

COVER = -1  # the page of the title and the summary
UNTITLED = "My lesson"


class Author:
    def __init__(self, window: WindowState, teacher: Teacher, input: Input) -> None:
        self._window, self._worker, self._teacher = window, window.worker, teacher
        self._input = input
        self.is_open = self.is_pointing = self.is_folded = False
        self.draft, self.index = Draft(), COVER
        self.trouble = ""  # with a formula of this slide
        self.typeset_caption = ""  # the last that can be drawn with no wait
        self._file = OwnFile()
        self._watch: FileWatch | None = None
        self._is_unkept = False  # the last change is in no file
        self._undo: list[tuple[Draft, int]] = []
        self._typing_in = ""  # all that is typed into one field undoes together
        self._shown: object = None  # the scene as it was when it was this slide's

    @property
    def slide(self) -> DraftSlide | None:
        return self.draft.slides[self.index] if self.is_open and self.index != COVER else None

    @property
    def can_undo(self) -> bool:
        return self.is_open and bool(self._undo)

    @property
    def has_strayed(self) -> bool:
        """Whether the lab shows something else than the slide does."""
        return bool(self.slide and self._shown and self._shown != self._scene())

    def has_made(self, lesson: Lesson) -> bool:
        return (self._file.text, self._file.path) == (lesson.source.text, lesson.source.path)

    def toggle(self) -> None:
        """Close the editor, or open it: on the lesson that is being taught, or on a new one."""
        if self.is_open:
            self.close()
        elif lesson := self._teacher.lesson:
            self.edit(lambda: lesson, self._teacher.index)
        else:
            self.begin()

    def begin(self) -> None:
        self._open(Draft(UNTITLED), OwnFile(), COVER)
        self._window.playback.play(False)
        self._input.entry = Entry("title", UNTITLED, partial(self.type, "title"), is_live=True)

    def edit(self, read: Callable[[], Lesson], index: int = 0) -> None:
        """One's own lesson in place. Any other becomes one's own with its first change."""

        def prepare() -> tuple[Draft, OwnFile]:
            lesson = read()
            if self.has_made(lesson):
                return self.draft, self._file
            draft, path = Draft.of(lesson), lesson.source.path
            file = OwnFile(path if path and path.parent == lessons_folder().resolve() else None)
            file.text = write_lesson(draft)  # if the file differs, writing it would lose something
            return draft, file

        def opened(made: tuple[Draft, OwnFile]) -> None:
            self._open(*made, index)

        self._worker.ask(LabJob(prepare, opened, doing=COMPILING))

    def _open(self, draft: Draft, file: OwnFile, index: int) -> None:
        self._teacher.end(offer_return=False)
        if file is not self._file:
            self._undo, self._is_unkept = [], False
        self.is_open, self.is_folded, self.draft, self._file = True, False, draft, file
        self._window.screen.presenting, self._window.screen.page = False, "boards"
        self.select(index)

    def close(self) -> None:
        def tell(path: Path | None) -> None:
            if path:
                self._window.messages.say(f"“{self.draft.title}” is in Lessons, and in {path}")

        if self._is_unkept:
            offer = "Close anyway", partial(self._finish, lambda _: None, tell)
            self._window.messages.complain(
                "The lesson is in no file yet. Save a copy first.", offer
            )
        else:
            self._finish(lambda path: path, tell)

    def play(self, index: int = 0) -> None:
        draft = self.draft

        def read(path: Path | None) -> Lesson:
            return read_lesson(write_lesson(draft), path)

        self._finish(read, lambda lesson: self._teacher.begin(lesson, max(index, 0)))

    def _finish(self, work: Callable[[Path | None], Any], then: Callable[[Any], object]) -> None:
        file, title = self._file, self.draft.title

        def finish() -> Any:
            file.name_after(title or UNTITLED)
            return work(file.path)

        self.is_open = self.is_pointing = False
        self._input.entry = None
        self._worker.ask(LabJob(finish, then))

    def save_as(self, path: Path) -> None:
        draft = self.draft

        def saved(_: None) -> None:
            self._is_unkept = False
            self._window.messages.say(f"Wrote {path}")

        self._worker.do(lambda _: write_text(path, write_lesson(draft)), then=saved)

    def watch(self) -> None:
        """Call it often. It notices another lesson, the full screen, and a change of the file."""
        self.is_open = self.is_open and not self._teacher.lesson
        if self.is_open and self._window.screen.presenting and self.draft.slides:
            self.play()
        file = self._file
        if not (self.is_open and file.path):
            return
        if not self._watch or self._watch.path != file.path:
            self._watch = FileWatch(file.path)

        def read(path: Path) -> Draft | None:
            return None if file.read() == file.text else Draft.of(load_lesson(path))

        def adopt(draft: Draft | None) -> None:
            if draft and self.is_open and self._file is file:
                self._undo.append((self.draft, self.index))
                self.draft = draft
                self.select(self.index)
                self._window.messages.say("The lesson's file has changed, and was read again.")

        if self._watch.has_changed():
            self._worker.ask(LabJob(partial(read, file.path), adopt))

    def select(self, index: int) -> None:
        """Show the slide as it is at its pause."""
        self._go(index)
        draft, index, worker, window = self.draft, self.index, self._worker, self._window
        if index == COVER:
            return

        def show() -> tuple[Slide, bool]:
            take, slide = draft.slides[index].take, read_lesson(write_lesson(draft)).slides[index]
            is_new_world = worker.lab.scenario.world is not take.scenario.world
            worker.playing, worker.stop_at = False, None
            worker.open(take.scenario)
            worker.lab.aim(take.ends)
            self._teacher.set_the_view(slide)
            return slide, is_new_world

        def shown(result: tuple[Slide, bool]) -> None:
            slide, is_new_world = result
            window.focus = slide.focus
            window.sweeping.begin(slide.sweep)
            if is_new_world:
                window.leave_world()
            if self.index == index:
                self._shown = self._scene()
                self._check()

        worker.ask(LabJob(show, shown, doing=COMPILING, supersedes="select"))

    def _go(self, index: int) -> None:
        self.index = min(max(index, COVER), len(self.draft.slides) - 1)
        self._input.entry, self._shown, self.is_pointing = None, None, False
        self.trouble = self.typeset_caption = self._typing_in = ""

    def add(self) -> None:
        """A slide of the present scene, after this one."""
        if take := self._take():
            index = self.index + 1 if self.index != COVER else len(self.draft.slides)
            view = self._teacher.view_as_keys() | {"speed": self._worker.speed}
            self._change(self.draft.with_new(index, take, view))
            self._go(index)
            self._shown, self.is_folded = self._scene(), False
            self._input.entry = Entry("caption", "", partial(self.type, "caption"), is_live=True)

    def retake(self) -> None:
        if take := self._take():
            self._change(self.draft.with_take(self.index, take, self._teacher.view_as_keys()))
            self._shown = self._scene()

    def _take(self) -> Take | None:
        frame = self._window.frame
        self._window.playback.seek(frame.clock)
        try:
            return Take.up_to(frame.scenario, frame.clock)
        except InputError as error:
            self._window.messages.complain(str(error))
            return None

    def _scene(self) -> object:
        frame = self._window.frame
        return frame.scenario, frame.clock, self._teacher.view_as_keys()

    def move(self, index: int, to: int) -> None:
        self._change(self.draft.moved(index, to))
        if index == self.index:  # the lab may be on its way to a new scene
            self.index = to
        else:
            self.select(to)

    def remove(self) -> None:
        self._window.messages.say(f"Slide {self.index + 1} is deleted.")
        self._change(self.draft.without(self.index))
        self.select(self.index)

    def set_motion(self, plays: bool) -> None:
        self._change(self.draft.with_motion(self.index, plays))

    def set(self, **keys: Any) -> None:
        self._change(self.draft.with_keys(self.index, **keys))

    def point(self, target: dict[str, Any]) -> None:
        """Or stop pointing at it."""
        old = pointers(self.draft.slides[self.index].keys)
        others = [each for each in old if any(each.get(key) != target[key] for key in target)]
        self.set(point=[*old, target] if others == old else others)

    def type(self, field: str, text: str) -> None:
        """The field is a key, or "option 1" to "option 4", or the last pointer's "label"."""
        draft = self.draft
        if field in ("title", "summary"):
            draft = replace(draft, title=text) if field == "title" else replace(draft, summary=text)
        elif self.slide:
            draft = draft.with_keys(self.index, **_typed(self.slide.keys, field, text))
        self._change(draft, typing_in=field)

    def undo(self) -> None:
        if self.can_undo:
            self.draft, index = self._undo.pop()
            self._keep()
            self.select(index)

    def _change(self, draft: Draft, typing_in: str = "") -> None:
        if not typing_in or typing_in != self._typing_in:
            self._undo.append((self.draft, self.index))
        self.draft, self._typing_in = draft, typing_in
        self.index = min(self.index, len(draft.slides) - 1)
        self._keep()
        self._check()

    def _keep(self) -> None:
        draft, file, messages = self.draft, self._file, self._window.messages

        def write(_: object) -> Path | InputError | None:
            text = write_lesson(draft)
            try:
                read_lesson(text)
            except InputError as error:  # such as a task about an agent that has gone
                return error
            return file.write(text, draft.title or UNTITLED)

        def written(result: Path | InputError | None) -> None:
            if isinstance(result, InputError):
                if self.draft is draft:
                    self.undo()
                messages.complain(f"That cannot be done: {result}")
                return
            self._is_unkept = False
            if result:
                messages.say(f"The file as it was written by hand is kept as {result}")

        def failed(error: InputError) -> None:
            self._is_unkept = True
            messages.complain(f"The lesson is not being kept, so save it elsewhere: {error}")

        if draft.slides:
            self._worker.do(write, then=written, failed=failed, supersedes="draft")

    def _check(self) -> None:
        """Typeset the slide's formulas, out of the window's way."""
        if not (slide := self.slide):
            return
        keys = slide.keys
        texts = [keys["caption"], keys.get("question") or "", *(keys.get("options") or ())]
        if not any("$" in text for text in texts):
            self.trouble, self.typeset_caption = "", keys["caption"]
            return

        def tell(trouble: str) -> None:
            if self.slide is slide:
                self.trouble, self.typeset_caption = trouble, keys["caption"]

        check = LabJob(
            lambda: [*map(check_formulas, texts)], lambda _: tell(""), lambda e: tell(str(e))
        )
        self._worker.ask(check)


def _typed(keys: Mapping[str, Any], field: str, text: str) -> dict[str, Any]:
    if field.startswith("option"):
        options = [*(keys.get("options") or ()), "", "", "", ""][:4]
        options[int(field[-1]) - 1] = text
        return {"options": options}
    if field == "label":
        *others, last = pointers(keys)
        return {"point": [*others, last | {"label": text}]}
    return {field: keys["task"] | {"text": text} if field == "task" else text}
