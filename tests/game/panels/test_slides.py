"""What a class sees of a slide."""

import time
from pathlib import Path

import pygame
import pytest

from game.ui import fonts
from game.ui.fonts import Face

HEAD = 'agents = ["ql:alpha=0.5"]\nseed = 2\n[world]\nmaze = "S...G"\n'


def lesson(*slides, head=HEAD):
    Path("mine.toml").write_text(head + "".join(f"[[slides]]\n{s}\n" for s in slides), "utf-8")
    return "mine.toml"


def to_the_pause(lab, index):
    teacher = lab.space.teacher
    teacher.go(index)
    lab.pause()
    lab.run_to(teacher.lesson.cue(index).ends or lab.frame.clock)


def ringed(lab):
    """The bounds of all that has the pointers' colour."""
    mask = pygame.mask.from_threshold(lab.ui.surface, lab.ui.theme.bad, (1, 1, 1, 255))
    rects = [rect for rect in mask.get_bounding_rects() if min(rect.size) > 18]
    return rects[0].unionall(rects) if rects else None


@pytest.mark.parametrize(
    ("size", "text_scale"),
    [pytest.param((1920, 1080), 1, marks=pytest.mark.long), ((1024, 640), 1), ((1024, 640), 2)],
)
@pytest.mark.parametrize("world", ['[world]\nmaze = "S...G"\n', 'world = "maze:3"\n'])
def test_the_board_keeps_its_place_from_slide_to_slide(window, world, size, text_scale):
    name = lesson(
        'caption = "Short."\nshow = []',
        f'caption = "{"Long. " * 30}"\nwhy = true\nsteps = 300\nquestion = "?"\n'
        'options = ["a", "b"]\nanswer = 1',
        'caption = "Again."\nseed = 5\nabout = "chart"\nshow = ["Visits", "Fog", "Best route"]',
        'caption = "Do."\ntask = { text = "Go.", goal = "cost = 1", sliders = ["epsilon"] }',
        head='agents = ["ql"]\n' + world,
    )
    lab, places = window(name, size=size, text_scale=text_scale), []
    for index in range(4):
        to_the_pause(lab, index)
        places.append(lab.window.screen.boards[0].area)
    assert places == places[:1] * 4
    assert places[0].width > 50


def test_a_task_shows_the_sliders_that_its_solution_moves(window):
    solution = "[{ set = { epsilon = 0 } }, { slip = 0.1 }]"
    task = f'task = {{ text = "Go.", goal = "epsilon = 1", solution = {solution} }}'
    lab = window(lesson(f'caption = "Do."\n{task}'))
    fields = {zone.name for zone in lab.ui.input.zones if zone.is_field}
    assert fields == {"epsilon value", "world slip value"}
    slider = lab.zone("epsilon").rect
    lab.drag(slider.center, slider.midright)
    lab.until(lambda: lab.space.teacher.task_is_done)


def test_a_slide_points_at_a_cell_an_edge_or_a_number_once_it_has_paused(window):
    lab = window(
        lesson(
            'caption = "A cell."\nepisode = 1\nwhy = true\npoint = { at = [4, 1] }',
            'caption = "An edge."\npoint = { edge = [[1, 1], [2, 1]] }',
            'caption = "A number."\nuntil = "count(\'Values\') = 2"\nwhy = true\n'
            "point = { number = 0.225 }",
        )
    )
    lab.run_to(1)
    assert ringed(lab) is None

    def inside():
        return [column for column in range(1, 6) if ringed(lab).collidepoint(lab.at((column, 1)))]

    to_the_pause(lab, 0)
    assert inside() == [4]
    to_the_pause(lab, 1)
    assert inside() == [1, 2]
    to_the_pause(lab, 2)
    (number,) = (rect for text, rect in lab.window.screen.numbers if text == "0.225")
    assert ringed(lab).contains(number)
    assert inside() == []


def test_a_pointer_that_lies_on_the_board_raises_nothing(window, monkeypatch):
    lab = window(lesson('caption = "One."', 'caption = "Two."'))
    monkeypatch.setattr("game.ui.input._SETTLING", 0)

    def is_answered():
        lab.settle()
        return lab.window.spot is not None

    lab.point(lab.at((2, 1)))
    assert is_answered()
    lab.key("PgDn")
    assert not is_answered()
    lab.point(lab.at((3, 1)))
    assert is_answered()
    lab.ui.input.rested_at = time.monotonic() - 60
    assert not is_answered()


@pytest.mark.parametrize("bold", [False, True])
def test_mathematical_signs_are_no_boxes(bold):
    def drawn(sign):
        return pygame.image.tobytes(fonts.rendered(sign, Face(20, bold), (0, 0, 0)), "RGBA")

    signs = "𝔼∇∈ℝ∑𝒮\U000e0fff"  # noqa: RUF001 (no font has the last)
    assert len({*map(drawn, signs)}) == len(signs)


def test_a_lesson_is_read_again_when_its_file_changes(window, monkeypatch):
    monkeypatch.setattr("game.state.own_lessons._LOOK_EVERY", 0)
    lab = window(lesson('caption = "One."', 'caption = "Two."'))
    teacher = lab.space.teacher
    lab.key("PgDn")
    lesson('caption = "One."', 'caption = "Mended."\nchanges = [{ wall = [[3, 1]] }]')
    lab.until(lambda: teacher.slide.caption == "Mended." and lab.frame.scenario.changes)

    lesson('caption = "One."', "caption = Broken")
    lab.until(lambda: lab.window.messages.notice.is_trouble)
    assert "not valid TOML" in lab.window.messages.notice.text
    assert teacher.slide.caption == "Mended."


def test_a_paused_slide_waits_and_next_starts_it(window):
    lab = window(lesson('caption = "One."', 'caption = "Two."\npaused = true\nsteps = 3'))
    lab.key("PgDn")
    lab.settle()
    assert (lab.space.teacher.index, lab.frame.clock) == (1, 0)
    lab.key("PgDn")
    lab.until(lambda: lab.frame.clock == 3)
