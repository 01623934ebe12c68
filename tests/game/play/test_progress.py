import datetime
from dataclasses import replace

import pytest

from engine import InputError
from engine.doors.play import Answer, Attempt, Result, load_level
from game.play.state.progress import Progress
from game.state.storage import attempts_folder, home


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("WANDERLAB_HOME", str(tmp_path / "home"))


def keep(progress, level, score, stars):
    progress.keep(Attempt(level, 0, Answer()), Result(score, stars))


def test_two_windows_and_damaged_files_lose_no_star():
    explore, outwit = load_level("level:1"), load_level("level:3")
    one, other = Progress(), Progress()
    keep(one, explore, 9, 2)
    keep(other, outwit, 5, 2)
    keep(one, outwit, 6, 2)
    keep(other, explore, float("inf"), 0)
    keep(other, explore, 7, 2)
    for path in attempts_folder().iterdir():
        path.write_bytes(b"\0")
    (attempts_folder() / ".a draft that a crash left.toml").touch()
    later = Progress()
    assert (later.best(explore), later.best(outwit), later.tries(explore)) == ((7, 2), (6, 2), 3)


def test_stars_that_cannot_be_written_last_for_the_sitting():
    home().touch()
    progress, level = Progress(), load_level("level:1")
    with pytest.raises(InputError):
        keep(progress, level, 0, 3)
    progress.read()
    assert progress.stars(level) == 3


def test_the_first_finish_of_a_day_counts_and_a_missed_day_ends_the_streak():
    progress = Progress()
    for day, stars in (1, 3), (3, 1), (4, 2), (4, 3):
        keep(progress, replace(load_level("level:1"), name=f"daily:2030-01-0{day}"), 0, stars)
    assert progress.of_day(datetime.date(2030, 1, 4)).stars == 2
    assert [progress.streak(datetime.date(2030, 1, day)) for day in (1, 4, 5, 6)] == [1, 2, 2, 0]
