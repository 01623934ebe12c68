import csv
from pathlib import Path

from engine.doors.play import Answer, Attempt, load_level, save_attempt


def hand_in(name, level, answer):
    Path("class").mkdir(exist_ok=True)
    save_attempt(Attempt(load_level(level), 0, answer), path := Path("class", name))
    return path


def test_a_level_and_a_lesson_hold(lab):
    assert lab("check level:3 lesson:2") == (0, "level:3: it holds\nlesson:2: it holds\n", "")


def test_attempts_are_replayed_and_one_that_cheats_is_refused(lab):
    hand_in("=ann.toml", "level:1", Answer(moves="RDRRRD" * 2))
    hand_in("bob.toml", "level:1", Answer(moves="RD"))
    assert lab("check class")[0] == 0
    hand_in("cat.toml", "level:3", Answer(wall=((9, 5), (8, 5))))
    boast = hand_in("dan.toml", "level:1", Answer())
    boast.write_text(boast.read_text("utf-8") + "stars = 3\n", "utf-8")
    Path("class/eve.toml").write_bytes(b"\xff\x00")
    status, table, errors = lab("check class --csv scores.csv")
    assert status == 1 and len(table.splitlines()) == 6 and errors.count("refused") == 3
    with Path("scores.csv").open(encoding="utf-8", newline="") as file:
        rows = [(row["score"], row["stars"], row["refused"]) for row in csv.DictReader(file)]
    assert rows[:3] == [
        ("0.0", "3", ""),
        ("", "0", ""),
        ("", "", "wall: the level allows 1, not 2"),
    ]
    assert "unknown key 'stars'" in rows[3][2] and "UTF-8" in rows[4][2]


def test_a_mistake_in_the_command_is_named(lab):
    for words, cause in ("level:99", "level:1 to level:"), ("ann.toml", "no such file"):
        status, _, errors = lab(f"check {words}")
        assert status == 2 and cause in errors
