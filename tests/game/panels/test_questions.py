"""A lesson's question is asked at its slide's pause."""

import pytest


def options(lab):
    return [zone.name for zone in lab.ui.input.zones if zone.name.startswith("option")]


@pytest.mark.parametrize(("size", "text_scale"), [((1366, 850), 1), ((1024, 640), 2)])
def test_a_question_waits_for_the_pause_and_moves_no_board(window, size, text_scale):
    lab = window("lesson:2", size=size, text_scale=text_scale)
    teacher = lab.space.teacher
    teacher.go(5)
    lab.pause()
    cue = teacher.lesson.cue(5)
    lab.run_to(cue.ends - 1)
    lab.key("2")
    assert (options(lab), teacher.guesses) == ([], {})
    places = [board.rect for board in lab.window.screen.boards]

    lab.key(".")
    lab.settle()
    lab.key("3")
    assert (len(options(lab)), teacher.guesses) == (3, {5: 2})
    assert [board.rect for board in lab.window.screen.boards] == places


def test_going_back_a_slide_does_not_flash_its_question(window):
    lab = window("lesson:2")
    teacher = lab.space.teacher
    teacher.go(6)
    lab.pause()
    lab.run_to(teacher.lesson.cue(6).ends)
    lab.key("PgUp")
    seen, cue = [], teacher.lesson.cue(5)
    lab.until(lambda: seen.extend(options(lab)) or cue.begins < lab.frame.clock < cue.ends)
    assert seen == []


def test_a_still_asks_at_once(window):
    lab = window("lesson:7")
    teacher = lab.space.teacher
    slides = teacher.lesson.slides
    teacher.go(next(index for index, slide in enumerate(slides) if slide.question))
    lab.pause()
    assert len(options(lab)) == len(teacher.slide.options) > 0


def test_next_goes_to_the_question_before_it_goes_to_the_answer(window):
    lab = window("lesson:8")
    lab.run_to(5)
    lab.key("PgDn")
    lab.settle()
    assert (lab.space.teacher.index, len(options(lab))) == (0, 3)
    lab.key("PgDn")
    assert lab.space.teacher.index == 1
