"""Making a lesson in the window."""

from pathlib import Path

import pytest

from engine.lessons.file import bundled_lessons, load_lesson
from game.state.own_lessons import lessons_folder


def begun(window, *arguments, **options):
    lab = window(*arguments or ["maze:25", ["ql"]], **options)
    lab.key("F4")
    lab.type("Walls")
    lab.key("Enter")
    lab.settle()
    return lab


def add(lab, caption):
    lab.click("add slide")
    lab.type(caption)
    lab.key("Enter")
    lab.settle()


def kept():
    (path,) = lessons_folder().glob("*.toml")
    return load_lesson(path)


def captions(lesson):
    return [slide.caption for slide in lesson.slides]


def test_a_lesson_is_made_played_and_opened_by_somebody_else(window, tmp_path, monkeypatch):
    lab = begun(window)
    lab.run_to(50)
    lab.click("add slide")
    for text in "It **wanders**.", "Will it arrive?", "Yes", "No":
        lab.type(text)
        lab.key("Tab")
    lab.click("answer 2")
    lab.drag(lab.at((2, 1)))
    lab.run_to(120)
    add(lab, "A wall.")
    lab.click("point")
    lab.drag(lab.at((2, 1)))
    state = lab.frame.lanes[0].state
    lab.choose_file("Ctrl+S", tmp_path / "shared.toml")
    lab.click("play lesson")
    lab.until(lambda: lab.space.teacher.lesson)
    assert kept().source.path.name == "walls.toml"

    monkeypatch.setenv("WANDERLAB_HOME", str(tmp_path / "colleague"))
    other = window("shared.toml")
    first, second = (lesson := other.space.teacher.lesson).slides
    assert (lesson.title, first.caption, first.question) == (
        "Walls",
        "It **wanders**.",
        "Will it arrive?",
    )
    assert (first.options, first.answer) == (("Yes", "No"), 1)
    assert [each.at for each in second.pointers] == [(2, 1)]
    cue = lesson.cue(1)
    assert (cue.begins, cue.ends, cue.last[0].run.state) == (50, 120, state)
    assert [change.wall for change in cue.scenario.changes] == [((2, 1),)]


def test_slides_are_reordered_deleted_retaken_and_brought_back(window):
    lab = begun(window)
    for clock, caption in (10, "a"), (20, "b"), (30, "c"):
        lab.run_to(clock)
        add(lab, caption)
    lab.drag(lab.zone("slide chip 3").rect.center, lab.zone("slide chip 1").rect.center)
    lab.click("slide later")
    lab.settle()
    assert captions(kept()) == ["a", "c", "b"]
    lab.click("slide chip 3")
    lab.settle()
    assert (lab.frame.clock, lab.space.author.has_strayed) == (20, False)
    lab.run_to(44)
    assert lab.space.author.has_strayed
    lab.click("retake")
    lab.settle()
    assert [kept().cue(index).ends for index in range(3)] == [10, 30, 44]
    lab.click("delete slide")
    lab.settle()
    assert captions(kept()) == ["a", "c"]
    lab.click("undo slide")
    lab.settle()
    assert captions(kept()) == ["a", "c", "b"]


def test_what_was_being_typed_survives_a_quit_and_is_listed(window):
    lab = begun(window)
    lab.click("add slide")
    lab.type(r"Half a $\gama$ and")
    lab.settle()
    assert "unknown symbol" in lab.space.author.trouble
    lab.type(" more")
    lab.app.close()

    again = window()
    again.key("F3")
    again.click(f"lesson {len(bundled_lessons()) + 1}")
    again.until(lambda: again.space.teacher.lesson)
    assert again.space.teacher.slide.caption.endswith("and more")


def test_a_caption_is_mended_in_the_middle(window):
    lab = begun(window)
    lab.click("add slide")
    lab.type("one tree four")
    lab.key("Ctrl+←", "Ctrl+←")
    lab.type("two ")
    lab.key("→")
    lab.type("h")
    lab.key("End", "Ctrl+Shift+←", "Backspace", "Backspace", "Ctrl+A")
    lab.type("x")
    lab.key("Ctrl+Z")
    box = lab.zone("caption").rect
    lab.drag((box.x + 3, box.y + 8))
    lab.type("zero ")
    lab.settle()
    assert captions(kept()) == ["zero one two three"]


def test_editing_a_bundled_lesson_makes_a_copy_with_the_first_change(window):
    lab = window("lesson:2")
    lab.key("F4")
    lab.settle()
    assert lab.space.author.is_open
    assert not lessons_folder().exists()
    lab.click("delete slide")
    lab.settle()
    assert captions(kept()) == captions(load_lesson("lesson:2"))[1:]


def test_what_was_written_by_hand_is_never_overwritten(window, monkeypatch):
    monkeypatch.setattr("game.state.own_lessons._LOOK_EVERY", 0)
    lab = begun(window)
    add(lab, "First.")
    path = kept().source.path
    by_hand = "# Ask Monday's class.\n" + path.read_text("utf-8").replace("First.", "By hand.")
    path.write_text(by_hand, "utf-8")
    lab.until(lambda: lab.space.author.slide.keys["caption"] == "By hand.")
    add(lab, "Second.")
    assert captions(kept()) == ["By hand.", "Second."]
    assert [each.read_text("utf-8") for each in lessons_folder().glob("*.bak")] == [by_hand]


def test_a_folder_that_cannot_be_written_loses_nothing(window):
    lab = begun(window)
    lessons_folder().parent.mkdir(exist_ok=True)
    lessons_folder().write_text("in the way")
    add(lab, "Kept.")
    assert "not being kept" in lab.window.messages.notice.text
    lab.key("F4")
    lab.settle()
    assert lab.space.author.is_open
    lab.choose_file("Ctrl+S", Path("elsewhere.toml").resolve())
    lab.settle()
    assert captions(load_lesson("elsewhere.toml")) == ["Kept."]


@pytest.mark.parametrize(("size", "text_scale"), [((1024, 640), 1), ((1024, 640), 2)])
def test_its_controls_are_all_in_view_and_apart(window, size, text_scale):
    lab = begun(window, size=size, text_scale=text_scale)
    add(lab, "One.")
    lab.click("question")
    lab.type("Why?")
    lab.settle()
    controls = [z for z in lab.ui.input.zones if z.rect and (z.click or z.press)]
    assert {"caption", "option 4", "add slide", "play lesson"} <= {z.name for z in controls}
    rects = [zone.rect for zone in controls]
    assert [z.name for z in controls if len(z.rect.collidelistall(rects)) > 1] == []


def test_the_full_screen_shows_the_lesson_and_the_pencil_leads_back(window):
    lab = begun(window)
    add(lab, "One.")
    add(lab, "Two.")
    lab.key("F5")
    lab.until(lambda: lab.space.teacher.lesson)
    lab.key("PgDn", "F4")
    lab.settle()
    assert (lab.space.author.slide.keys["caption"], lab.window.screen.presenting) == ("Two.", False)
    assert lab.space.author.can_undo
