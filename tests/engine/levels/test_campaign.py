"""Every bundled level can be won, and only by doing what it is about."""

import datetime

import pytest

from engine.compiled import Rng
from engine.experiments.level_check import check_level
from engine.levels.attempt import Attempt, judged, walked
from engine.levels.catalog import campaign, load_level
from engine.levels.daily import daily_level
from engine.levels.expedition import Expedition
from engine.levels.file import level_files
from engine.levels.level import Answer
from engine.levels.wayfarer import Temper, wander


@pytest.mark.parametrize("name", level_files())
def test_the_solution_earns_three_stars_and_doing_nothing_none(name):
    assert check_level(name, random_plays=0) == []


@pytest.mark.long
@pytest.mark.parametrize("name", level_files())
def test_random_play_seldom_earns_two_stars(name):
    level = load_level(name)
    assert check_level(level, random_plays=6 if level.kind == "explore" else 40) == []


def test_the_kinds_are_mixed_and_each_level_has_its_own_words():
    levels = campaign()
    assert len(levels) >= 24
    for first in range(len(levels) - 6):
        assert len({level.kind for level in levels[first : first + 7]}) == 3
    for words in zip(*((x.title, x.task.text, x.hint, x.shows) for x in levels), strict=True):
        assert all(words) and len(set(words)) == len(levels)


def test_the_wall_that_beats_sfw_is_not_the_one_that_beats_q_learning():
    sfw, q = load_level("level:roadblock"), load_level("level:creature-of-habit")
    assert (sfw.deals[0].scenario.world.surface == q.deals[0].scenario.world.surface).all()
    for level, other in (sfw, q), (q, sfw):
        assert judged(Attempt(level, 0, other.deals[0].solution)).stars < 2


def test_the_daily_level_is_the_same_everywhere():
    level = daily_level(datetime.date(2030, 1, 31))
    assert (level.fingerprint, level.deals[0].marks) == ("d65e97c03ea2", (10,))
    assert load_level(" Daily: 2030-01-31") is level


@pytest.mark.parametrize(
    "days", [range(1), pytest.param(range(1, 8), marks=pytest.mark.long)], ids=str
)
def test_every_daily_level_can_be_won(days):
    for day in days:
        level = daily_level(datetime.date(2030, 1, 31) + datetime.timedelta(day))
        attempt = Attempt(level, 0, level.deals[0].solution)
        assert judged(attempt).stars == 3
        assert walked(attempt).rival.has_finished
        assert judged(Attempt(level, 0, Answer())).stars == 0


@pytest.mark.parametrize("name", ["long-game", "free-look", "knock-knock", "greener-grass"])
def test_where_exploring_is_the_lesson_the_first_route_found_seldom_earns_three_stars(name):
    level, content = load_level(f"level:{name}"), Temper(gloom=99, curious_for=0, knocks=False)
    walks = [wander(Expedition(level, n % len(level.deals)), content, Rng(n)) for n in range(9)]
    assert sum(level.stars(walk.you.score, walk.marks) == 3 for walk in walks) <= 2
