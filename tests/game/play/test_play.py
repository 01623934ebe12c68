"""Play, through the real event loop."""

import itertools
import time

import pygame
import pytest

from engine.doors.play import judged, level_files, load_attempt
from game.play.controls import ARROWS
from game.play.pictures import motion
from game.play.screens.level_map import draw_thumbnail
from game.play.state.progress import Progress


def ready(lab):
    campaign = lab.app.play.campaign
    lab.until(lambda: not (lab.window.screen.level_asked or campaign.jobs.running))
    lab.point((0, 0))
    return campaign.sitting


def walk(lab, moves):
    lab.key(*(ARROWS["URDL".index(letter)] for letter in moves))


def cell(lab, column, row):
    board, maze = lab.zone("board").rect, ready(lab).level.deals[0].scenario.world
    size = board.width / maze.width
    return board.x + (column - 0.5) * size, board.y + (row - 0.5) * size


def to_the_result(lab):
    sitting = ready(lab)
    sitting.ended_at -= 10
    lab.point((1, 0))
    return sitting.result


def test_a_level_is_won_with_the_keys_and_the_lab_is_left_as_it_was(window):
    lab = window()
    lab.drag(lab.at((5, 5)))
    lab.settle()
    before = lab.frame
    lab.key("F6", "Enter")
    sitting = ready(lab)
    walk(lab, "RRDRRRD")
    lab.key("Space")
    lab.until(lambda: sitting.result)
    assert to_the_result(lab) == (1, 3) == Progress().best(sitting.level)
    lab.key("R")
    assert ready(lab).expedition.deal == 1
    lab.key("Esc", "→", "Enter")
    assert ready(lab).level.name == "level:hide-and-seek"
    lab.key("F1")
    lab.settle()
    assert not lab.window.screen.in_play
    assert (lab.frame.scenario, lab.frame.clock) == (before.scenario, before.clock)

    lab.key("F6")
    walk(lab, ready(lab).level.deals[0].solution.moves)
    score = to_the_result(lab).score
    lab.key("L")
    lab.until(lambda: lab.frame.human and lab.frame.human.history.episodes == 3)
    assert lab.frame.human.history.waste == score
    lab.key("Ctrl+Z")
    lab.settle()
    assert lab.frame.scenario == before.scenario


def test_a_held_key_walks_until_something_happens(window):
    lab = window("level:1")
    sitting = ready(lab)
    lab.post_key("→", release=False)
    lab.app.turn()
    assert sitting.expedition.state == 1  # in the very next frame
    lab.until(lambda: len(sitting.expedition.moves) == 2)
    bumped_at = time.monotonic()
    lab.until(lambda: time.monotonic() > bumped_at + 0.25)
    assert sitting.expedition.moves == "RR"
    lab.post(pygame.KEYUP, key=pygame.K_RIGHT, mod=0)
    lab.key("→", "↑")  # a wall that it has met, and the rim
    assert sitting.expedition.moves == "RR"
    lab.drag(cell(lab, 4, 2))  # far in the fog
    lab.until(lambda: not sitting.planned)
    assert sitting.expedition.moves == "RRDRR"


def test_the_fog_shows_nothing_of_what_is_under_it(window, tmp_path):
    lab, pictures, thumbnails = window(), [], []
    for maze in "S..\\n..G\\n...", "S#G\\n5H.\\n...":
        text = f'kind = "explore"\ngoal = "Go."\n[world]\nmaze = "{maze}"\n[[par]]\nmarks = [1]'
        (tmp_path / "mine.toml").write_text(text, "utf-8")
        lab.drop(tmp_path / "mine.toml")
        level, board = ready(lab).level, lab.zone("board").rect
        pictures.append(pygame.image.tobytes(lab.ui.surface.subsurface(board), "RGB"))
        draw_thumbnail(lab.ui, board, level)
        thumbnails.append(pygame.image.tobytes(lab.ui.surface.subsurface(board), "RGB"))
    assert pictures[0] == pictures[1] and thumbnails[0] == thumbnails[1]


def test_the_mouse_alone_outwits_coaches_and_saves(window, tmp_path):
    lab = window()
    lab.click("campaign")
    lab.click("level 3")
    puzzle = ready(lab)
    lab.drag(cell(lab, 11, 5))
    assert puzzle.answer.wall == () and "route" in puzzle.refusal
    for column in 5, 10:  # with none left, the wall moves
        lab.drag(cell(lab, column, 5))
    lab.click("finish")
    assert to_the_result(lab).stars == 3
    lab.choose_file("Ctrl+S", tmp_path / "ann.toml")
    assert judged(load_attempt(tmp_path / "ann.toml")) == puzzle.result
    lab.click("next")
    coached = ready(lab)
    lab.drag(lab.zone("alpha").rect.move(-2, 0).midright)
    lab.drag(lab.zone("epsilon").rect.move(15, 0).center)
    lab.click("finish")
    assert to_the_result(lab).stars == 3 and coached.answer.set == {"alpha": 1, "epsilon": 0.4}
    lab.drop(tmp_path / "ann.toml")
    assert ready(lab).result == puzzle.result and Progress().tries(puzzle.level) == 1


def test_a_bad_level_gets_a_message(window, tmp_path):
    lab = window("level:1")
    sitting = ready(lab)
    (tmp_path / "bad.toml").write_text('kind = "explore"', "utf-8")
    lab.drop(tmp_path / "bad.toml")
    assert ready(lab) is sitting and "goal" in lab.app.play.campaign.messages.notice.text


def test_a_step_a_bump_a_fall_a_slip_and_an_arrival_each_look_different():
    def centre(state):
        return pygame.Vector2(state % 3, state // 3) * 100

    steps = [
        motion.Footstep(0, 4, 17, made, met, then, event, 1, 0)
        for made, met, then, event in [
            (17, 5, 5, "step"),
            (17, 5, 4, "bump"),
            (17, 5, 0, "fall"),
            (18, 7, 7, "step"),
            (17, 5, 0, "arrival"),
        ]
    ]
    midway = [motion.pose_after(step, 0.2, centre, 100) for step in steps]
    assert all(one != other for one, other in itertools.combinations(midway, 2))
    for step in steps:
        assert motion.pose_after(step, 0, centre, 100).at == centre(4)
        assert motion.pose_after(step, 0.75, centre, 100).at == centre(step.next_state)


@pytest.mark.long
def test_every_level_is_won_in_a_small_window_with_large_text(window):
    lab = window("level:1", size=(1024, 640), text_scale=2)
    for _ in level_files():
        sitting = ready(lab)
        solution = sitting.level.deals[0].solution
        if solution.moves:
            walk(lab, solution.moves)
        for piece in "wall", "trap", "mud", "door", "star":
            for place in getattr(solution, piece):
                lab.drag(cell(lab, *place))
        for tail, head, toll in solution.toll:
            for _ in range(toll):
                lab.click(f"{tail} to {head}")
        for key, notches in sitting.level.sliders.items():
            lab.key(*"←" * len(notches), *"→" * notches.index(solution.set[key]), "↓")
        lab.key(*["Enter"] * (not solution.moves))
        assert to_the_result(lab).stars == 3, sitting.level.name
        lab.key("Enter")
    assert ready(lab) is None and lab.app.play.campaign.stars == 3 * len(level_files())
