"""A file is previewed before it is taken, and worlds pass through the clipboard."""

import pygame
import pytest

import engine
from game.state.storage import recent_work

TOLLS = "from,to,lanes,toll\nAyr,Oban,2,5\nPerth,Oban,1,3\nAyr,Perth,4,12\n"
STARS = "*****\n*a..*\n***.*\n*b..*\n*****\n"


@pytest.fixture
def clipboard(monkeypatch):
    """Not the real one, which belongs to whoever runs the tests."""
    held = [""]
    monkeypatch.setattr(pygame.scrap, "get_text", lambda: held[0])
    monkeypatch.setattr(pygame.scrap, "put_text", lambda text: held.__setitem__(0, text))
    return held


def previewing(window, path, text, **options):
    path.write_text(text)
    lab = window(**options)
    lab.drop(path)
    lab.settle()
    return lab


def pick(lab, name, option):
    lab.click(name)
    lab.click(f"item {option}")
    lab.settle()


def opened(lab):
    lab.until(lambda: not lab.window.question and not lab.window.worker.has_jobs)
    lab.pause()
    return lab.window.lane.world


def test_each_open_question_must_be_answered_and_the_answers_are_saved(window, tmp_path):
    lab = previewing(window, tmp_path / "tolls.csv", TOLLS)
    for answer in (
        lambda: lab.click("Both ways"),
        lambda: lab.drag(lab.at("Ayr")),
        lambda: lab.drag(lab.at("Perth")),
        lambda: pick(lab, "cost", "toll"),
    ):
        lab.key("Enter")
        lab.settle()
        assert lab.window.question
        assert not lab.zone("Open").click
        answer()
        lab.settle()
    lab.click("Open")
    assert opened(lab).optimum == 8
    (tmp_path / "tolls.csv").unlink()
    lab.choose_file("Ctrl+S", "mine")
    lab.settle()
    assert engine.load_world(tmp_path / "mine.toml").optimum == 8


def test_the_keys_alone_answer_all_in_a_small_window(window, tmp_path):
    lab = previewing(window, tmp_path / "tolls.csv", TOLLS, size=(1024, 640), text_scale=2)
    for keys in ("↓", "↓", "→"), ("↓", "→"):  # both ways, and the first cost on offer
        lab.key(*keys)
        lab.settle()
    for name in "Ayr", "Perth":
        lab.settle()
        lab.key("Tab")
        lab.type(name)
    lab.key("Enter")
    assert opened(lab).optimum == 3


def test_a_symbol_can_be_given_another_meaning_even_after_opening(window, tmp_path):
    lab = previewing(window, tmp_path / "stars.txt", STARS)
    pick(lab, "symbol b", "Start")
    pick(lab, "symbol a", "Target")
    lab.key("Enter")
    maze = opened(lab)
    assert (maze.place(maze.start), maze.optimum) == ((2, 4), 6)
    assert "'*' wall" in lab.window.messages.notice.text
    lab.click("offer")
    lab.settle()
    pick(lab, "symbol *", "Floor")
    lab.click("Open")
    assert opened(lab).optimum == 2


def test_a_choice_that_fails_says_why_and_can_be_taken_back(window, tmp_path):
    lab = previewing(window, tmp_path / "lake.txt", "SFF\nHHF\nGFF\n")
    pick(lab, "format", "GML")
    assert not lab.zone("Open").click
    pick(lab, "format", "Grid")
    lab.click("Open")
    assert opened(lab).optimum == 6


def test_a_start_on_a_guessed_wall_is_refused(window, tmp_path):
    lab = previewing(window, tmp_path / "stars.txt", STARS)
    lab.key("Tab")
    lab.type("1,1")
    lab.key("Enter")
    lab.settle()
    assert lab.window.question
    assert lab.window.messages.notice.text == "1,1 is a wall"
    lab.key("Tab")
    lab.type("4,2")
    lab.key("Enter")
    assert opened(lab).optimum == 4


def test_a_file_that_is_refused_can_be_read_as_something_else(window, tmp_path):
    lab = previewing(window, tmp_path / "near.txt", "a b\nb c d\nc e\ne a\n")
    assert "--format adjacency" in lab.window.messages.notice.text
    lab.click("offer")
    lab.settle()
    pick(lab, "format", "Adjacency list")
    assert lab.window.lane.world.names == ("a", "b", "c", "d", "e")


def test_pasting_loses_no_work(window, clipboard):
    lab = window()
    lab.drag(lab.at((3, 1)))
    lab.settle()
    edited = lab.window.lane.world.ground.tolist()
    assert edited != engine.load_world("maze").ground.tolist()
    for clipboard[0] in "", "Dear all,\nsee you on Monday", STARS:  # nothing, no world, a preview
        lab.key("Ctrl+V")
        lab.settle()
        lab.key("Esc")
        lab.settle()
        assert lab.window.lane.world.ground.tolist() == edited
    clipboard[0] = "#####\r\n#A B#\r\n#####"
    lab.key("Ctrl+V")
    assert opened(lab).optimum == 2
    lab.key("Ctrl+Z")
    lab.settle()
    assert lab.window.lane.world.ground.tolist() == edited
    lab.app.close()
    kept = [engine.load_world(path).ground.tolist() for path in recent_work()]
    assert edited in kept
    assert 15 in map(len, kept)


@pytest.mark.parametrize("name", ["braided:2@5x4", "graph", "frozen-lake"])
def test_what_is_copied_pastes_as_the_same_world(window, clipboard, name):
    lab = window(name)
    world = lab.window.lane.world
    lab.key("Ctrl+C")
    lab.settle()
    lab.key("Ctrl+V")
    pasted = opened(lab)
    assert lab.frame.scenario.title == "Pasted text"
    assert (pasted.states, pasted.start, pasted.optimum) == (
        world.states,
        world.start,
        world.optimum,
    )
