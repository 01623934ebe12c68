"""Levels that a teacher writes: their scores against sums done by hand, and their rules."""

import math
import re
from dataclasses import replace

import pytest

from engine import InputError
from engine.compiled import Rng
from engine.experiments.level_check import check_level
from engine.levels.attempt import Attempt, judged, save_attempt, walked
from engine.levels.catalog import is_attempt, is_level, load_attempt, load_level
from engine.levels.expedition import Expedition
from engine.levels.file import read_level, with_routes
from engine.levels.level import Answer
from engine.levels.marks import random_answer, rewrite_marks
from engine.race.lab import Lab

EXPLORE = '''
kind = "explore"
goal = "Go."
episodes = 2
steps = 60
[world]
maze = """
S3G
.#.
H..
"""
'''
OUTWIT = '''
kind = "outwit"  # a comment
goal = "Stop it."
after = 20
seeds = 3
pieces = { wall = 2, door = 1 }
[world]
maze = """
S.....G
.#####.
.......
"""
'''
COACH = """
kind = "coach"
goal = "Tune."
agent = "q"
sliders = { alpha = [0.1, 1] }
world = "empty@3x3"
"""


def level_of(text, head=""):
    return with_routes(read_level(head + text, "mine.toml"))


def test_waste_is_what_the_moves_cost_beyond_the_cheapest_route():
    # Two bumps, a step and a fall lead back to the start. Then each trip costs 4.
    expedition = walked(Attempt(level_of(EXPLORE), 0, Answer(moves="UDRD RR rr")))
    you = expedition.you
    assert [step.event for step in you.trip(0)] == [
        "bump",
        "step",
        "bump",
        "fall",
        "step",
        "arrival",
    ]
    assert (you.score, expedition.least_cost) == (4, 8)
    assert (you.worst_loss(0).regret, len(you.worst_loss(0).steps)) == (4, 3)
    assert you.worst_loss(1) is None


def test_the_review_and_the_lab_agree_with_the_score_of_any_walk():
    level, rng = level_of(EXPLORE.replace("60", "400")), Rng(1)
    for _ in range(5):
        expedition = Expedition(level, 0)
        for letter in random_answer(level, rng).moves:
            if not expedition.you.is_over:
                expedition.move(letter)
        lab = Lab(expedition.scenario())
        lab.race.seek(len(expedition.moves))
        lost = sum(step.regret for step in expedition.you.steps)
        assert expedition.you.score == lost == lab.race.lanes[0].history.waste


def test_a_player_knows_only_what_they_last_met():
    expedition = Expedition(
        level_of(EXPLORE + "[[changes]]\nepisode = 2\nwall = [[2, 1]]\nclear = [[2, 2]]"), 0
    )
    assert [*expedition.memory] == [0] and expedition.way_to(2) == expedition.way_to_star() == ""
    for letter in "RR":
        expedition.move(letter)
    assert expedition.way_to_star() == "RR"
    assert expedition.move("R").event == "bump"
    assert expedition.way_to_star() == ""


def test_a_warning_counts_traps_and_a_wall_is_worth_a_knock_only_if_one_may_open():
    expedition = Expedition(level_of(EXPLORE, "warns = true"), 0)
    for letter in "DR":
        expedition.move(letter)
    assert [expedition.warning(cell) for cell in (0, 3, 4, 6)] == [0, 1, None, None]
    assert [cell for cell in range(9) if expedition.is_suspect(cell)] == [6]
    for text, is_futile in ("", True), ("[[changes]]\nepisode = 9\nclear = [[2, 2]]", False):
        expedition = walked(Attempt(level_of(EXPLORE + text), 0, Answer(moves="RD")))
        assert expedition.is_futile("D") and expedition.is_futile("U")
        for letter in "RR":
            expedition.move(letter)
        assert expedition.is_futile("D") == is_futile


def test_a_slip_does_not_show_the_wall_that_the_move_aimed_at():
    text = EXPLORE.replace("S3G\n.#.\nH..", "..G\nS#.\n...") + "slip = 1"
    expedition = Expedition(level_of(text), 0)
    step = expedition.move("R")
    assert step.slipped and step.next_state in (0, 6)
    assert {*expedition.memory} == {3, step.next_state}


def test_a_door_that_is_never_found_wastes_its_saving_on_every_scored_trip():
    level = level_of(OUTWIT.replace("G\n.#####.\n.", ".\n######.\nG"))
    assert judged(Attempt(level, 0, Answer(door=((1, 2),)))).score == 3 * (14 - 2)
    assert judged(Attempt(level, 0, Answer())).score == 0


@pytest.mark.parametrize(
    ("text", "answer", "cause"),
    [
        (OUTWIT, Answer(wall=((2, 1), (3, 1), (4, 1))), "allows 2, not 3"),
        (OUTWIT, Answer(wall=((2, 1), (1, 2))), "route to the star must remain"),
        (OUTWIT, Answer(wall=((2, 1), (2, 1))), "two pieces"),
        (OUTWIT, Answer(wall=((7, 1),)), "plain, empty cell"),
        (OUTWIT, Answer(wall=((9, 9),)), "outside the maze"),
        (OUTWIT, Answer(door=((2, 1),)), "needs a wall"),
        (OUTWIT, Answer(star=((2, 1),)), "allows 0"),
        (OUTWIT, Answer(set={"planner": "search"}), "no slider"),
        (OUTWIT, Answer(moves="R"), "no moves"),
        (COACH, Answer(set={"alpha": 0.5}), "no setting 0.5"),
        (EXPLORE, Answer(moves="RRRRR"), "over after 4 moves"),
        (EXPLORE, Answer(moves="U" * 61), "over after 60 moves"),
        (EXPLORE, Answer(moves="X"), "U, R, D and L"),
        (EXPLORE, Answer(moves="RR", door=((2, 2),)), "nothing else"),
    ],
)
def test_an_answer_that_breaks_a_rule_is_refused(text, answer, cause):
    with pytest.raises(InputError, match=cause):
        judged(Attempt(level_of(text), 0, answer))


def test_a_score_earns_nothing_unless_what_the_level_needs_holds():
    level = level_of(OUTWIT, 'needs = "optimum = 6"')
    assert math.isnan(judged(Attempt(level, 0, Answer(wall=((6, 1),)))).score)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('agent = "evil.py"' + OUTWIT, "never runs a Python file"),
        (COACH.replace("empty@3x3", "gym:os:Lake"), "never runs Python code"),
        ('score = "__import__(1)"' + OUTWIT, "unknown measure"),
        ("steps = 5" + OUTWIT, "steps belongs in a level of the kind explore"),
        (OUTWIT.replace("outwit", "outwitt"), "did you mean 'outwit'"),
        (OUTWIT.replace("door", "toll"), "tolls are for a graph"),
        (OUTWIT.replace("seeds = 3", "seeds = 100\nepisodes = 5000"), "past the limit"),
        (OUTWIT.replace("S..", "S#.").replace("\n.#", "\n##"), "no route"),
        (COACH.replace("0.1, 1", "0.1, 0.2"), "own setting"),
        (COACH.replace("3x3", "33x3"), "at most 32×32"),
        (EXPLORE + "[[par]]\nmarks = [1, 2, 3]", "has 1"),
        (EXPLORE + "[[changes]]\nstep = 3\nwall = [[1, 2]]", "each at an episode"),
    ],
)
def test_a_mistake_in_a_level_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        level_of(text)


def test_marks_are_found_by_play_and_written_under_the_authors_text(tmp_path):
    path, text = tmp_path / "mine.toml", OUTWIT.replace("wall = 2, door = 1", "wall = 1")
    path.write_bytes(
        ("\ufeff" + text.lstrip().replace("outwit", "Outwit")).replace("\n", "\r\n").encode()
    )
    assert is_level(path) and "no marks" in check_level(path)[0]
    for _ in range(2):
        rewrite_marks(load_level(path), path)
    written = path.read_text("utf-8")
    assert "# a comment" in written and written.count("[[par]]") == 1
    assert load_level(path).deals[0].solution == Answer(wall=((6, 1),))
    assert check_level(path) == []
    path.write_text(re.sub(r"marks = .*", "marks = [0, 0, 99]", written), "utf-8")
    assert [fault[:12] for fault in check_level(path, 4)] == [
        "doing nothin",
        "the solution",
        "random play ",
    ]


def test_an_attempt_is_judged_only_by_the_rules_that_it_was_played_by(tmp_path):
    level, handed_in = tmp_path / "mine.toml", tmp_path / "ann.toml"
    text = OUTWIT + "[[par]]\nmarks = [1, 2, 3]"
    level.write_text(text, "utf-8")
    save_attempt(Attempt(load_level(level), 0, Answer(wall=((6, 1),))), handed_in)
    assert is_attempt(handed_in) and not is_level(handed_in) and not is_attempt(level)
    level.write_text(text.replace("Stop it.", "Other words."), "utf-8")
    assert load_attempt(handed_in, [load_level(level)]).answer == Answer(wall=((6, 1),))
    for others in [], [level_of(OUTWIT.replace("S.....G", "S....G."))]:
        with pytest.raises(InputError, match="needs its level, mine"):
            load_attempt(handed_in, others)
    save_attempt(Attempt(replace(load_level("level:3"), fingerprint="0"), 0, Answer()), handed_in)
    with pytest.raises(InputError, match="other rules"):
        load_attempt(handed_in)
