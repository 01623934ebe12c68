"""Play each bundled lesson, and see that what its captions say really happens."""

import subprocess
import sys

import pytest

from engine.bundled import ASSETS
from engine.experiments.lesson_check import check_lesson, typicality
from engine.formats.loading import bundled_scenarios
from engine.lessons.file import bundled_lessons, load_lesson
from engine.race.lab import Lab
from engine.worlds.generators.families import FAMILIES

LESSONS = bundled_lessons()
NAMES = [*LESSONS]
LATER = {name: [pytest.mark.long] * (name in NAMES[8:]) for name in NAMES}  # they need more agents
each_lesson = pytest.mark.parametrize(
    "lesson", [pytest.param(LESSONS[name], id=name, marks=LATER[name]) for name in NAMES]
)


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=LATER[name]) for name in NAMES],
)
def test_claims_hold_and_tasks_can_be_done(name):
    assert check_lesson(name) == []


@pytest.mark.parametrize(
    "name", [*NAMES[:7], *(pytest.param(name, marks=pytest.mark.long) for name in NAMES[8:])]
)
def test_each_slide_holds_on_most_other_seeds(name):
    """The lesson on luck says so."""
    assert min(typicality(name)) > 0.5


@each_lesson
def test_slides_suit_a_projector(lesson):
    assert 5 <= len(lesson.slides) <= 9
    for index, slide in enumerate(lesson.slides):
        cue = lesson.cue(index)
        assert len(slide.caption) <= 200
        assert len(slide.question) <= 100
        assert all(len(option) <= 36 for option in slide.options)
        if cue.ends not in (None, cue.begins, cue.begins + 1):
            assert 2 <= (cue.ends - cue.begins) / slide.speed <= 15, f"slide {index + 1}"


@each_lesson
def test_each_answer_is_borne_out_on_the_next_slide(lesson):
    asking = [index for index, slide in enumerate(lesson.slides) if slide.question]
    assert asking
    for index in asking:
        assert lesson.slides[index].answer is not None
        assert lesson.slides[index + 1].expect


@each_lesson
def test_the_window_reaches_the_state_that_was_checked(lesson):
    lab = Lab(lesson.cue(0).scenario)
    for index in reversed(range(len(lesson.slides))):
        cue = lesson.cue(index)
        lab.open(cue.scenario)
        for clock, lanes in (cue.begins, cue.first), (cue.ends or cue.begins, cue.last):
            lab.aim(clock)
            lab.race.work()
            assert [(x.history.checksum, x.run.state) for x in lab.race.lanes] == [
                (x.history.checksum, x.run.state) for x in lanes
            ]


def test_they_pass_the_checks_of_a_teachers_file():
    found = sorted((ASSETS / "lessons").iterdir(), key=lambda file: int(file.name.split("-")[0]))
    assert [load_lesson(file).title for file in found] == [x.title for x in LESSONS.values()]
    assert all(any(slide.task for slide in LESSONS[name].slides) for name in NAMES[8:])


def test_no_lesson_hides_a_world_of_the_same_name():
    assert not LESSONS.keys() & {*FAMILIES, *bundled_scenarios()}


def test_listing_them_builds_no_world():
    script = (
        "from engine.lessons import file as f;"
        "f.scenario_from_table = None;"
        "print(len(f.bundled_lessons()))"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert int(result.stdout) == len(LESSONS)
