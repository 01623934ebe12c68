"""Editing worlds with the pointer while agents run."""

import time

import numpy as np
import pygame
import pytest

import engine
from engine.agents.insight import Flow, Marks
from engine.planning.iteration import Plan
from engine.race.history import History
from engine.worlds.world import FREE, PIT, WALL


def ground(lab, place):
    return lab.window.lane.world.surface[lab.window.lane.world.state(place)]


def test_it_opens_on_sfw_exploring_the_first_maze(window):
    lab = window()
    assert "Wanderlab" in lab.display.title
    assert (lab.frame.scenario.name, lab.frame.scenario.agents) == ("maze:1", ("sfw",))
    lab.key("Space")
    lab.until(lambda: lab.frame.clock > 3)


def test_the_window_and_a_headless_run_have_the_same_episodes(window):
    lab = window("maze:8", ["sfw", "ql"])
    lab.run_to(900)
    lab.drag(lab.at((3, 1)), lab.at((3, 2)))
    lab.key("Alt+3", *"]" * 12, "Space")
    lab.until(lambda: lab.frame.clock > 5000)
    lab.pause()
    moved_at = lab.frame.clock
    lab.drag(lab.at((9, 9)), lab.at((1, 16), lane=0))
    lab.key("Enter", ".", ".")
    lab.settle()
    for lane in lab.frame.lanes:
        run, history = engine.Run(engine.paper_maze(8), lane.spec.text()), History()
        run.step(900)
        run.edit(wall=[(3, 1), (3, 2)])
        run.step(moved_at - 900)
        run.edit(targets=[(1, 16)])
        run.step(lab.frame.clock - moved_at)
        history.add(run.episodes)
        assert history.episodes > 5
        assert (lane.history.checksum, lane.state) == (history.checksum, run.state)


def test_sfw_reroutes_round_a_painted_wall_that_is_marked_until_it_is_met(window):
    lab = window("empty@8x6")
    lab.run_to(3000)
    lab.drag(lab.at((4, 2)), lab.at((4, 6)))
    lab.drag(lab.at((6, 1)), lab.at((6, 5)))
    lab.settle()
    assert lab.window.lane.first(Marks).actions.any()
    lab.key("U")
    lab.until(lambda: lab.frame.clock > 3000 and not lab.window.worker.playing)
    lab.settle()
    assert lab.window.lane.history.greedy_cost == lab.window.lane.world.optimum == 12


def test_a_fast_stroke_has_no_gaps_and_undoes_as_one(window):
    lab = window("empty@12x12")
    lab.drag(lab.at((1, 9)), lab.at((12, 2)))
    lab.settle()
    assert lab.window.lane.world.optimum == np.inf
    lab.key("Ctrl+Z")
    lab.settle()
    assert (lab.window.lane.world.surface == FREE).all()
    lab.key("Ctrl+Y")
    lab.settle()
    assert (lab.window.lane.world.surface == WALL).sum() == 12 + 7


def test_traps_mud_fences_and_the_eraser(window):
    lab = window("empty@4x2")
    lab.key("T")
    lab.drag(lab.at((2, 2)))
    lab.key("M", "7")
    lab.drag(lab.at((2, 1)))
    lab.settle()
    assert (ground(lab, (2, 2)), lab.window.lane.world.optimum) == (PIT, 10)
    lab.key("B")
    half = lab.window.screen.boards[0].size / 2
    lab.drag(np.add(lab.at((3, 1)), (half, 2 - half)), np.add(lab.at((3, 2)), (half, half - 2)))
    lab.settle()
    assert lab.window.lane.world.optimum == np.inf
    lab.key("E")
    lab.drag(lab.at((2, 1)), lab.at((4, 1)))
    lab.settle()
    assert lab.window.lane.world.optimum == 4


def test_an_edit_can_be_scheduled_for_a_later_episode(window):
    lab = window("empty@5x5")
    lab.key("C")
    lab.click("later episode")
    lab.type("50")
    lab.key("Enter")
    lab.drag(lab.at((3, 3)))
    lab.settle()
    assert ground(lab, (3, 3)) == FREE
    assert [(c.episode, c.wall) for c in lab.frame.scenario.changes] == [(50, ((3, 3),))]
    lab.run_to(5000)
    assert (ground(lab, (3, 3)), lab.window.lane.edited_in) == (WALL, (50,))


@pytest.mark.parametrize(("rate", "moves"), [(0.3, True), (0, False)])
def test_traffic_moves_to_cheapened_edges_only_if_the_agent_explores(window, rate, moves):
    lab = window("graph", [f"entropy:rate={rate}"])
    for edge, cost in (("3", "7"), "6"), (("1", "2"), "3"):
        lab.drag(lab.label(*edge))
        lab.type(cost)
        lab.click("set alike")
        lab.settle()
    lab.key("R")
    lab.run_to(4000)
    assert lab.window.lane.world.optimum == 12
    lab.point(lab.label("3", "7"))
    lab.key("1", "Shift+Enter")
    lab.run_to(20_000)
    world = lab.window.lane.world
    (traffic,) = (flow for flow in lab.window.lane.all(Flow) if not flow.predicted)
    through_the_middle = traffic.crossings[world.action_between(*world.numbers(["11", "13"]))]
    assert world.optimum == 4
    assert through_the_middle > 0.8 if moves else through_the_middle == 0


def test_nodes_and_edges_can_be_added_moved_priced_and_removed(window):
    lab = window("graph", ["sfw"])
    lab.run_to(300)
    lab.key("N")
    lab.drag(np.add(lab.window.screen.boards[0].rect.topleft, 30))
    lab.settle()
    lab.key("L")
    lab.drag(lab.at("1"), lab.at("15"))
    lab.drag(lab.at("15"), lab.at("13"))
    lab.settle()
    lab.key("V")
    lab.wheel(lab.label("1", "15"), -1)
    lab.settle()
    assert lab.window.lane.world.optimum == 3
    there = np.add(lab.at("15"), (60, 10))
    lab.drag(lab.at("15"), there)
    lab.settle()
    assert lab.at("15") == pytest.approx(there, abs=2)
    lab.key("E")
    lab.drag(lab.at("15"))
    lab.settle()
    assert lab.window.lane.world.optimum == 4


def test_the_planner_solves_again_as_the_slider_moves_and_a_node_has_its_own_rate(window):
    lab = window("graph", ["planner"])
    track = lab.zone("rate").rect
    lab.post(pygame.MOUSEBUTTONDOWN, pos=track.center, button=1)
    lab.post(pygame.MOUSEMOTION, pos=(track.right + 50, track.centery))
    lab.settle()
    assert "46.2" in lab.window.lane.status  # with the button still down
    lab.post(pygame.MOUSEBUTTONUP, pos=track.center, button=1)
    lab.drag(lab.at("11"))
    lab.click("at 11 value")
    lab.type("0")
    lab.key("Enter")
    lab.settle()
    expected = engine.solve(engine.paper_graph(), 1, rates={"11": 0}).expected_cost
    assert f"{expected:.3g}" in lab.window.lane.status


def test_a_bad_value_gets_a_message_and_changes_nothing(window):
    lab = window("maze", ["ql"])
    lab.click("alpha value")
    lab.type("7")
    lab.key("Enter")
    assert "alpha must be a number from 0 to 1" in lab.window.messages.notice.text
    assert lab.frame.scenario.changes == ()


def test_a_person_plays_in_the_fog_and_their_score_stays(window):
    lab = window("empty@4x4")
    lab.key("P")
    lab.settle()
    assert not lab.window.screen.boards[1].is_shown(15)
    lab.key("↑", "→", "→", "→", "↓", "↓")
    lab.settle()
    lab.drag(lab.at((4, 4), lane=1))
    lab.settle()
    assert (lab.frame.human.history.last_cost, lab.frame.clock) == (7, 7)
    lab.key("Shift+X")
    lab.pause()
    assert [ghost.trace.mean.tolist() for ghost in lab.frame.ghosts] == [[7]]


def test_the_wheel_zooms_about_the_pointer(window):
    lab = window("maze:1@64")
    before = lab.at((20, 30))
    lab.wheel(before, 5)
    assert lab.window.screen.boards[0].size > 20
    assert lab.at((20, 30)) == pytest.approx(before, abs=16)


def test_on_a_graph_an_arrow_key_takes_the_edge_that_points_its_way(window):
    lab = window("graph", ["planner", "human"])
    for key, node in ("←", "1"), ("↑", "2"), ("→", "6"):
        lab.key(key)
        lab.settle()
        assert lab.frame.human.world.name(lab.frame.human.state) == node
    assert all(board.blind for board in lab.window.screen.boards)


def test_the_papers_iteration_can_be_cancelled(window, monkeypatch):
    lab = window("graph", ["planner"])
    lab.run_to(40)
    monkeypatch.setattr(Plan, "sweep", lambda *_: time.sleep(0.01) or 1.0)  # it never settles
    lab.window.editor.change(agent=1, set={"method": "from-zero", "sweeps": 100_000})
    lab.until(lambda: lab.window.worker.can_cancel)
    lab.key("Esc")
    lab.settle()
    assert "cancelled" in lab.window.messages.notice.text
    assert (lab.frame.scenario.changes, lab.frame.clock) == ((), 40)
