"""Layout, keys, lessons and the monkey."""

from itertools import combinations

import pytest

from engine.lessons.file import bundled_lessons
from tests.game.monkey import fence_in, pester


@pytest.mark.parametrize("text_scale", [0.75, 1, 2])
@pytest.mark.parametrize("size", [(1024, 640), (1920, 1080)])
@pytest.mark.parametrize("world", ["maze", "graph"])
def test_no_two_controls_overlap_and_every_board_has_room(window, world, size, text_scale):
    lab = window(world, ["sfw", "ql", "entropy", "qlm"], size=size, text_scale=text_scale)
    lab.run_to(500)
    controls = [z for z in lab.ui.input.zones if z.rect and (z.click or z.press)]
    overlapping = [
        (a.name, b.name) for a, b in combinations(controls, 2) if a.rect.colliderect(b.rect)
    ]
    assert overlapping == []
    assert len(lab.window.screen.boards) == 4
    assert min(min(board.rect.size) for board in lab.window.screen.boards) >= 120


def test_every_command_has_a_key_and_only_the_arrows_have_two_commands(window):
    groups = window().space.commands.groups.values()
    commands = [command for group in groups for command in group.values()]
    keys = [key for command in commands for key in command.keys]
    assert all(command.keys for command in commands)
    assert {key for key in keys if keys.count(key) > 1} == {"←", "→"}


def test_a_paused_and_untouched_window_draws_nothing(window, monkeypatch):
    lab = window()
    lab.until(lambda: not lab.app._is_moving())
    monkeypatch.setattr("game.window.app.draw", pytest.fail)
    for _ in range(20):
        lab.app.turn()
    assert lab.window.worker.idle


def test_hovering_gives_the_numbers_of_a_cell(window):
    lab = window("empty@4x4", ["ql"])
    lab.run_to(2000)
    lab.point(lab.at((4, 3)))
    lab.settle()
    q = lab.window.worker.lab.race.lanes[0].run.agent.q[4 * 11 + 2]
    assert q > 0
    assert dict(lab.frame.facts)["Q down"] == f"{q:.3g}"


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[pytest.mark.long] * (number > 8))
        for number, name in enumerate(bundled_lessons(), 1)
    ],
)
def test_a_clicker_moves_through_a_lesson(window, name):
    lab = window(name)
    teacher = lab.space.teacher
    for index, slide in enumerate(teacher.lesson.slides):
        lab.until(lambda: not lab.window.worker.has_jobs)
        cue = teacher.lesson.cue(index)
        if cue.ends is not None:
            lab.window.playback.set_speed(float("inf"))
            lab.window.playback.play(lab.frame.clock != cue.ends)
            lab.until(lambda: not lab.window.worker.playing)
            lab.settle()
            played = [lane.history.checksum for lane in lab.frame.lanes]
            assert played == [lane.history.checksum for lane in cue.last]
            assert not teacher.has_strayed
        offered = {toggle.name for lane in lab.frame.lanes for toggle in lane.toggles}
        assert (teacher.index, set(slide.show or ()) - offered) == (index, set())
        lab.key("PgDn")


def test_the_class_can_leave_the_script_and_return(window):
    lab = window("lesson:3")
    script = lab.frame.scenario.changes
    lab.drag(lab.at((2, 2)))
    lab.settle()
    assert lab.space.teacher.has_strayed
    lab.click("again")
    lab.pause()
    assert (lab.frame.scenario.changes, lab.space.teacher.has_strayed) == (script, False)


@pytest.mark.long
def test_a_monkey_raises_no_exception(window, tmp_path, monkeypatch):
    fence_in(tmp_path.resolve(), monkeypatch.setattr)
    assert pester(window(size=(1024, 640)), tmp_path, 2500, seed=1) >= 2500


def test_what_a_click_opens_reaches_the_screen_with_no_further_event(window, monkeypatch):
    lab, shown = window(), []
    real = lab.app.display

    class Watched:
        def __getattr__(self, name):
            return getattr(real, name)

        def flip(self):
            shown.append(bool(lab.window.dialog))

    monkeypatch.setattr(lab.app, "display", Watched())
    lab.click("add")
    assert shown == [True]


def test_a_move_keeps_its_name_when_a_new_edge_renumbers_the_moves(window):
    lab = window("graph")
    lab.window.playback.finish_episode(0)
    lab.settle()
    lab.window.editor.change(connect=[("2", "4", 1)])
    lab.settle()
    lane = lab.window.lane
    assert lane.stepped_in.action_name(lane.step.action) == "to 13"


def test_agents_of_one_kind_are_named_by_what_differs(window):
    frame = window("maze", ["ql:alpha=0.5,epsilon=0", "ql:alpha=0.5", "sfw"]).frame
    names = [lane.telling for lane in frame.lanes]
    assert names == ["epsilon 0", "epsilon 0.1", ""]


def test_a_lesson_that_was_left_by_a_stray_key_is_offered_back(window):
    lab = window("lesson:4")
    lab.key("PgDn")
    lab.pause()
    lab.key("D")
    lab.pause()
    assert lab.space.teacher.lesson is None
    lab.click("offer")
    lab.pause()
    assert (lab.space.teacher.lesson.title, lab.space.teacher.index) == ("The world changes", 1)


def test_work_begun_from_a_lesson_is_not_lost_by_going_back_to_it(window):
    lab = window("lesson:4")
    lab.key("Shift+L")
    lab.window.editor.change(wall=[(3, 1)])
    lab.pause()
    edited = lab.frame.scenario
    lab.click("offer")
    lab.pause()
    lab.key("Ctrl+Z")
    lab.settle()
    assert lab.frame.scenario is edited
