"""The menu of agents, through the window's own event loop."""

import pytest

from engine import AGENTS


@pytest.mark.parametrize("size", [(1024, 640), (1920, 1080)])
def test_every_agent_is_in_sight_at_once_and_a_click_picks_one(window, size):
    lab = window("maze", ["ql"], size=size)
    lab.pause()
    lab.key("A")
    rows = [lab.zone(f"item {kind.title}").rect for kind in AGENTS.values()]
    assert all(row.height == lab.ui.px(37) and len(row.collidelistall(rows)) == 1 for row in rows)
    assert len({row.x for row in rows}) == 2
    lab.click("item Random walk")
    lab.pause()
    assert lab.frame.scenario.agents == ("random",)


def test_keys_cross_the_columns_and_reach_the_last_agent_of_a_menu_that_scrolls(window):
    lab = window("maze", ["sfw"], size=(1366, 850))
    lab.pause()
    lab.key("A", "→", "Enter")
    lab.pause()
    assert lab.frame.scenario.agents == ("q",)
    small = window("maze", ["sfw"], size=(1024, 640), text_scale=2.0)
    small.pause()
    small.key("A", "↑", "↑", "Enter")
    small.pause()
    assert small.frame.scenario.agents == ("random",)
