"""Play a lesson with no window, and see whether what it says really happens."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from engine.errors import InputError, located
from engine.experiments.luck import SEEDS
from engine.lessons.claims import Scene
from engine.lessons.file import load_lesson
from engine.lessons.lesson import Cue, Lesson, Task
from engine.race.lab import Lab

PATIENCE = 50_000  # steps for which a task is watched


def check_lesson(lesson: Lesson | str | Path) -> list[str]:
    """A line for each claim that is false and each task that is not sound. None is good news."""
    lesson = lesson if isinstance(lesson, Lesson) else load_lesson(lesson)
    reruns: list[dict[int, Cue]] = [{} for _ in range(SEEDS)]
    return [
        f"slide {index + 1}: {fault}"
        for index in range(len(lesson.slides))
        for fault in _faults(lesson, index, reruns)
    ]


def typicality(lesson: Lesson | str | Path, seeds: int = 20) -> list[float]:
    """For each slide, the share of so many other seeds on which all that it expects is true."""
    lesson = lesson if isinstance(lesson, Lesson) else load_lesson(lesson)
    true = [0] * len(lesson.slides)
    for shift in range(1, seeds + 1):
        cues: dict[int, Cue] = {}
        for index, slide in enumerate(lesson.slides):
            with suppress(InputError):  # such as a pause that never comes on this seed
                cues = lesson.played(index, cues, shift)
                claims = (claim for claim in slide.expect if not claim.is_over_seeds)
                true[index] += all(claim.holds(cues[index].scene) for claim in claims)
    return [count / seeds for count in true]


def _faults(lesson: Lesson, index: int, reruns: list[dict[int, Cue]]) -> Iterator[str]:
    @cache
    def other_seeds() -> list[Scene]:
        for shift, cues in enumerate(reruns):
            with located(f"seed {cue.scenario.seed + shift}"):
                reruns[shift] = lesson.played(index, cues, shift)
        return [cues[index].scene for cues in reruns]

    slide, cue = lesson.slides[index], lesson.cue(index)
    scene = cue.scene._replace(other_seeds=other_seeds)
    with located(f"slide {index + 1}"):
        for claim in slide.expect:
            if not claim.holds(scene):
                yield f"{claim.text!r} is false: {claim.readings(scene)}"
        if slide.task:
            yield from _task_faults(slide.task, cue)


def _task_faults(task: Task, cue: Cue) -> Iterator[str]:
    for claim in task.goal:
        claim.holds(cue.scene)  # `done` keeps quiet about a place that does not exist
    if _comes_about(task, _opened(cue), cue):
        yield "the task gets done with nobody doing anything"
    if not task.solution:
        yield "the task has no solution or moves to check it by"
        return
    lab = _opened(cue)
    with located("solution"):
        for change in task.solution:
            if change.move is None:
                lab.change(change)
            else:
                lab.move(change.move)
    if not _comes_about(task, lab, cue):
        yield f"the task is not done within {PATIENCE:,} steps of its solution"


def _opened(cue: Cue) -> Lab:
    lab = Lab(cue.scenario)
    lab.aim(cue.begins)
    return lab


def _comes_about(task: Task, lab: Lab, cue: Cue) -> bool:
    while (waited := lab.race.clock - cue.begins) <= PATIENCE:
        lab.race.work()
        if task.done(lab, cue):
            return True
        lab.aim(lab.race.clock + 1 + waited // 50)
    return False
