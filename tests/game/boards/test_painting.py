"""Editing chance and rewards with the pointer and the keys."""

from itertools import combinations

import pygame
import pytest

import engine
from game.boards.layers import edge_facts, place_facts, shown
from game.panels.message import _message

ALL_LAYERS = """
agents = ["{agent}"]
[world]
maze = '''
S....
...H.
....G
'''
discount = 0.9
ice = [[2, 2, 0.5]]
wind = [[3, 1, 0, 1]]
portals = [[1, 2, 5, 1, 3]]
rewards = [[3, 3, 2]]
worth = [[5, 3, 10], [4, 2, -4]]
"""


def world(lab):
    lab.settle()
    return lab.window.lane.world


def enter(lab, *texts):
    """Type into each field of what has just opened."""
    for index, text in enumerate(texts):
        lab.key(*["Tab"] * (index > 0), "Backspace")
        lab.type(text)
    lab.key("Enter")
    lab.settle()


def stroke(lab, tool, *places):
    lab.key(tool)
    lab.drag(*map(lab.at, places))
    lab.settle()


def slowly(lab, *places):
    """A drag of which each part is applied before the next."""
    lab.post(pygame.MOUSEBUTTONDOWN, pos=tuple(map(round, lab.at(places[0]))), button=1)
    for place in places[1:]:
        lab.point(lab.at(place))
        lab.settle()
    lab.post(pygame.MOUSEBUTTONUP, pos=lab.ui.input.pointer, button=1)
    lab.settle()


def shift_click(lab, place):
    pygame.key.set_mods(pygame.KMOD_LSHIFT)
    lab.drag(lab.at(place))
    pygame.key.set_mods(0)
    lab.settle()


@pytest.fixture
def layered(window, tmp_path):
    def open_it(agent="q"):
        (path := tmp_path / "layers.toml").write_text(ALL_LAYERS.format(agent=agent))
        lab = window(str(path))
        lab.run_to(0)
        return lab

    return open_it


def test_the_4x3_world_is_built_from_new(window):
    lab = window("maze", ["q"])
    lab.key("Ctrl+N")
    lab.click("item Empty maze")
    lab.click("Width")
    enter(lab, "4", "3")
    stroke(lab, "W", (1, 1), (1, 3))
    stroke(lab, "W", (4, 3), (4, 1))
    stroke(lab, "W", (2, 2))
    stroke(lab, "T", (4, 2))
    for cell, worth in ((4, 2), "-1"), ((4, 1), "1"):
        lab.drag(lab.at(cell))
        enter(lab, worth)
    lab.key("Shift+W")
    enter(lab, "0.2", "1", "−0,04")
    assert world(lab).rules == engine.load_world("russell-norvig").rules
    assert -world(lab).optimum == pytest.approx(0.70530822, abs=1e-8)


def test_the_step_rewards_slider_shows_all_nine_policies_while_it_is_held(window):
    lab = window("russell-norvig", size=(1024, 640))
    rect, policies = lab.zone("world step reward").rect, set()
    lab.post(pygame.MOUSEBUTTONDOWN, pos=rect.midleft, button=1)
    for x in range(rect.left, rect.right, 4):
        lab.point((x, rect.centery))
        if world(lab).rules.step_reward < 0:
            policies.add(lab.window.lane.arrows(true=True).weights.tobytes())
    assert len(policies) == 9
    assert "earns for ever" in _message(lab.space).text
    lab.post(pygame.MOUSEBUTTONUP, pos=rect.midright, button=1)
    lab.key("Ctrl+Z")
    assert world(lab).rules.step_reward == -0.04


def test_each_paint_is_laid_typed_erased_and_undone(window):
    lab = window("empty@5x4", ["q"])
    stroke(lab, "Z", (1, 1), (2, 1))
    stroke(lab, "Z", (2, 1))
    enter(lab, "1/4")
    stroke(lab, "Z", (3, 1))
    stroke(lab, "Y", (2, 3), (2, 2))
    stroke(lab, "Y", (2, 4), (2, 3))
    stroke(lab, "Y", (3, 2))
    enter(lab, "-1", "2")
    stroke(lab, "J", (1, 3), (4, 1))
    stroke(lab, "J", (1, 3))
    enter(lab, "-2")
    stroke(lab, "X", (4, 2))
    enter(lab, "-3")
    stroke(lab, "X", (4, 3), (5, 3))
    rules = world(lab).rules
    assert rules.ice == {(1, 1): (0.5,), (2, 1): (0.25,), (3, 1): (0.25,)}
    assert rules.wind == {(2, 2): (0, -1), (2, 3): (0, -2), (2, 4): (0, -1), (3, 2): (2, 1)}
    assert rules.portals == {(1, 3): (4, 1, -2)}
    assert rules.rewards == dict.fromkeys([(4, 2), (4, 3), (5, 3)], (-3,))
    stroke(lab, "E", (5, 1), (1, 1), (1, 2), (5, 2), (5, 3), (1, 3), (1, 4), (3, 4))
    assert world(lab).is_sure
    lab.key("Ctrl+Z")
    assert world(lab).rules == rules


@pytest.mark.parametrize("text", ["2", "-0.1", "nan", "1/0", "", "icy"])
def test_a_bad_number_changes_nothing_and_is_named(layered, text):
    lab = layered()
    stroke(lab, "Z", (2, 2))
    enter(lab, text)
    assert f"from 0 to 1, and {text!r} is not" in lab.window.messages.notice.text
    assert (lab.frame.scenario.changes, lab.window.editor.ice_slip) == ((), 0.5)


@pytest.mark.parametrize("later", [False, True])
def test_a_dragged_star_or_trap_keeps_its_worth_and_harms_nothing_on_its_way(layered, later):
    lab = layered()
    before = world(lab).rules
    lab.key("V", *["C"] * later)
    slowly(lab, (5, 3), (4, 2), (3, 3), (2, 2), (2, 3))
    slowly(lab, (4, 2), (3, 2), (2, 2), (3, 1), (4, 1))
    after = lab.frame.scenario.world
    for change in lab.frame.scenario.changes:
        after = after.edited(change)
    assert after.rules.worth == {(2, 3): (10,), (4, 1): (-4,)}
    assert (after.rules.ice, after.rules.rewards) == (before.ice, before.rewards)
    assert [after.place(s) for s in after.dynamics.ending.nonzero()[0]] == [(4, 1), (2, 3)]
    assert not later or len(lab.frame.scenario.changes) == 2


def test_a_traps_worth_can_be_taken_back_and_the_trap_removed(layered):
    lab = layered()
    stroke(lab, "T", (4, 2))
    enter(lab, "")
    assert place_facts(lab.window.screen.boards[0], 8) == [("a fall", "loses the trip")]
    stroke(lab, "T", (4, 2))
    lab.click("remove")
    assert not world(lab).ground.any()


def test_starts_are_added_carried_and_erased(window):
    lab = window("empty@4x4", ["q"])
    lab.key("S")
    shift_click(lab, (3, 1))
    stroke(lab, "W", (3, 1), (3, 2))
    assert [*world(lab).rules.starts] == [(1, 1), (3, 2)]
    stroke(lab, "E", (1, 1))
    assert (world(lab).is_sure, world(lab).place(world(lab).start)) == (True, (3, 2))


def test_paint_and_settings_wait_for_their_episode_and_can_be_called_off(window):
    lab = window("empty@4x3", ["q"])
    lab.key("C")
    stroke(lab, "Z", (2, 1), (2, 3))
    lab.key("Shift+T", "Shift+W")
    enter(lab, "0.3")
    [(moment, changes)] = lab.frame.scheduled.items()
    assert world(lab).is_sure
    assert lab.window.editor.setting(lab.frame, world(lab), "slip") == 0.3
    lab.run_to(2000)
    assert (len(world(lab).rules.ice), world(lab).rules.slip) == (3, 0.3)
    assert (world(lab).trap_restarts, len(changes)) == (True, 3)
    lab.run_to(0)
    lab.wheel(lab.zone("side panel").rect.center, -50)
    assert lab.zone(f"at {moment}").tip.endswith(
        "ice in 3 places, slip 0.3, traps lead to the start"
    )
    lab.click(f"drop {moment}")
    lab.settle()
    assert not lab.frame.scheduled


def test_a_graph_is_made_uncertain_and_erased_back_to_what_it_was(window):
    lab = window("graph", ["q"])
    optimum = world(lab).optimum
    lab.drag(lab.label("1", "2"))
    enter(lab, f"{world(lab).costs[0]}", "1.5")
    assert edge_facts(world(lab), 0)[1] == ("its standard deviation", "1.5")
    for tool, node, text in ("Z", "2", "0.4"), ("X", "3", "-2"), ("V", "13", "7"):
        stroke(lab, tool, node)
        enter(lab, text)
    rules = world(lab).rules
    assert (rules.ice, rules.rewards, rules.worth) == ({"2": (0.4,)}, {"3": (-2,)}, {"13": (7,)})
    for node in "2", "3", "13":
        stroke(lab, "E", node)
    lab.drag(lab.label("1", "2"))
    assert (world(lab).is_sure, world(lab).optimum, world(lab).live.all()) == (True, optimum, True)


def test_the_fog_hides_every_layer_from_a_person(layered):
    lab = layered("human")

    def facts():
        lab.settle()
        board = lab.window.screen.boards[0]
        return [fact for state in range(15) for fact in place_facts(board, state)]

    assert facts() == []
    board = lab.window.screen.boards[0]
    assert not any(len(shown(board, name).states) for name in ("ice", "wind", "rewards", "worth"))
    lab.key("↓")
    assert facts() == [("portal", "not yet taken")]
    lab.key("↓")
    assert facts() == [("portal", "to 5,1, for +3")]
    lab.window.show("Fog", False)
    assert len(facts()) == 6


def test_a_world_with_no_target_by_design_gets_no_banner(window):
    lab = window("teleports")
    lab.window.editor.change(discount=1.0, portals=[(2, 1, 2, 5, -1), (4, 1, 4, 3, -1)])
    lab.window.editor.change(step_reward=-1.0)
    assert world(lab).optimum == float("inf")
    assert _message(lab.space).tone == "hint"


def test_a_sealed_off_target_gets_its_banner_though_the_value_is_finite(window):
    lab = window("book-grid")
    stroke(lab, "W", (3, 1))
    assert abs(world(lab).optimum) < 1
    assert _message(lab.space).text.startswith("No route")


def test_an_agents_caveat_stands_until_it_is_dismissed(window):
    lab = window("russell-norvig", ["sfw"])
    assert _message(lab.space).text == lab.window.lane.caveat != ""
    lab.key("Esc")
    assert _message(lab.space).tone == "hint"


def test_every_tool_and_setting_has_room_in_a_small_window_with_large_text(window):
    lab = window("windy", size=(1024, 640), text_scale=2)
    tools = [z.rect for z in lab.ui.input.zones if z.name.endswith(" tool") or z.name == "later"]
    assert len(tools) == 13
    assert min(min(rect.size) for rect in tools) >= 48
    assert not any(a.colliderect(b) for a, b in combinations(tools, 2))
    lab.key("Shift+W")
    enter(lab, "0", "2/3")
    assert -world(lab).optimum == pytest.approx(-20.62825789)
