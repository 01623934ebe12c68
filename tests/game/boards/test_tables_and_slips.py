"""Chance as the window shows it: tables, slips, verdicts and the chart."""

import numpy as np
import pygame
import pytest

import engine
from engine.doors.insight import TRUE_MOVES, Heat
from game.boards import slip, table_diagram
from game.panels import chart

TABLES = ["river-swim", "six-arms", "deep-sea", "gym:FrozenLake-v1", "gym:Taxi-v4"]


def texts(lab, monkeypatch):
    """All that the next frame writes with `ui.text`, and on the tags of boards."""
    drawn = []
    with monkeypatch.context() as patch:
        for owner, name in (lab.ui, "text"), (table_diagram, "tag"), (slip, "tag"):
            draw = getattr(owner, name)
            patch.setattr(
                owner,
                name,
                lambda text, *a, draw=draw, **k: (drawn.append(text), draw(text, *a, **k))[1],
            )
        lab.point((1, 1))
    return drawn


def step_until(lab, condition):
    for _ in range(300):
        lab.key(".")
        lab.settle()
        if condition(lab.window.lane):
            return lab.window.lane
    raise AssertionError("it never happened")


def test_every_branch_of_the_river_bears_its_chance(window, monkeypatch):
    drawn = texts(window("river-swim", ["oracle"], size=(1600, 900)), monkeypatch)
    counts = {
        text: drawn.count(text) for text in ("10%", "30%", "60%", "70%", "30%  +10,000", "left  +5")
    }
    assert [*counts.values()] == [4, 5, 4, 2, 1, 1]


@pytest.mark.parametrize("world", TABLES)
def test_a_table_can_be_looked_at_edited_saved_and_exported(window, world):
    lab = window(world, ["q", "random"], size=(1024, 640))
    lab.run_to(300)
    table = lab.window.lane.world
    for toggle in lab.window.lane.toggles:
        lab.window.show(toggle.name, True)
        lab.settle()
    goal = next(
        s
        for s in range(table.states // 2, table.states)
        if s not in table.starts and not table.dynamics.ending[s]
    )
    for _ in range(3):
        lab.wheel(lab.at(table.place(goal)), 4)
        lab.point(lab.at(table.place(goal)))
        lab.settle()
        assert lab.window.spot.state == goal and lab.frame.facts
    lab.key("S")
    lab.drag(lab.at(table.place(goal)))
    lab.run_to(400)
    assert lab.window.lane.world.starts == [goal]
    checksums = [lane.history.checksum for lane in lab.frame.lanes]

    lab.choose_file("Ctrl+S", "work")
    lab.settle()
    assert [*engine.load("work.toml").reached.checksums] == checksums
    lab.key("Ctrl+E")
    lab.click("item Table (CSV)")
    lab.type("table.csv")
    lab.key("Enter")
    lab.settle()
    assert engine.load_world("table.csv").optimum == pytest.approx(lab.window.lane.world.optimum)
    away, back = ("F2", "F1") if table.columns else ("F1", "F2")
    for key in away, back:
        lab.key(key)
        lab.pause()
    assert lab.window.lane.world.names == table.names and lab.window.lane.world.starts == [goal]
    lab.key("D")
    lab.pause()
    assert lab.window.lane.world.noun == ("maze" if table.columns else "graph")


def test_a_tables_start_can_be_dragged(window):
    lab = window("six-arms", ["oracle"])
    flag, _ = lab.window.screen.boards[0].badge(lab.window.lane.world.start, -1)
    lab.drag(flag, lab.at("room 6"))
    lab.settle()
    assert lab.window.lane.world.optimum == pytest.approx(-6000 / 0.05)


def test_a_person_plays_a_table_and_the_fog_gives_nothing_away(window, monkeypatch):
    lab = window("six-arms", ["human", "oracle"], size=(1366, 1200))
    lab.window.show("True values", True)
    lab.click("move arm 6")
    lab.settle()
    lab.key("1")
    lab.settle()
    lane = lab.window.lane
    assert lane.world.name(lane.state) == "room 1"
    drawn = " ".join(texts(lab, monkeypatch))
    assert "%" not in drawn and "room 6" not in drawn and "regret" not in drawn
    assert not any(
        each.all(Heat) or each.arrows(true=True) or each.verdict for each in lab.frame.lanes
    )
    for index in 0, 1:
        lab.point(lab.at("hub", index))
        lab.settle()
        assert lab.window.spot.lane == index
        assert not any(label == TRUE_MOVES or "V*" in label for label, _ in lab.frame.facts)
    lab.window.show("Fog", False)
    lab.settle()
    assert {"Bad move", "1%"} <= {*texts(lab, monkeypatch)}


@pytest.mark.parametrize("world", ["russell-norvig", "gym:FrozenLake-v1"])
def test_a_slip_is_drawn_to_where_it_went_and_is_no_fault_of_the_oracle(window, world, monkeypatch):
    lab = window(world, ["oracle"], size=(1366, 1200))
    lab.run_to(0)
    lane = step_until(
        lab, lambda x: x.step.slipped and x.step.state != x.step.next_state and x.verdict.luck < 0
    )
    assert {"slip", "Good move", "Bad luck"} <= {*texts(lab, monkeypatch)}
    board = lab.window.screen.boards[0]
    start, end = board.centres([lane.step.state, lane.step.next_state])
    lab.window.stepped_at -= 10
    lab.point((2, 2))
    on_the_way = lab.ui.surface.get_at((start + 0.4 * (end - start)).astype(int).tolist())
    assert on_the_way == pygame.Color(lab.ui.theme.bad)
    with monkeypatch.context() as patch:
        patch.setattr("game.boards.board.time.monotonic", lambda: lab.window.stepped_at + 0.159)
        assert np.allclose(board.agent_position(), end, atol=1)
    step_until(lab, lambda lane: not lane.step.slipped)
    assert "slip" not in texts(lab, monkeypatch)


def test_a_large_sure_world_is_not_solved_for_a_verdict_while_it_plays(window):
    lab = window("empty@80x80", ["random"])
    lab.key("Space")
    lab.drag(lab.at((5, 5)))
    lab.until(lambda: lab.window.lane.stepped_in.ground.any())
    assert "optimal" not in vars(lab.window.lane.stepped_in)
    lab.pause()
    assert min(lab.window.lane.verdict.regrets.values()) == 0


@pytest.mark.parametrize(
    ("world", "edit", "title"),
    [
        ("russell-norvig", {}, "Return"),
        ("gym:Taxi-v4", {}, "Return"),
        ("teleports", {}, "Regret"),
        ("empty@3x3", {"step_reward": 0}, "Return"),  # the optimum is 0
        ("russell-norvig", {"step_reward": 0.5}, "Return"),  # it earns for ever
        ("empty@3x3", {"slip": 0.1, "wall": [(2, 3), (3, 2)]}, "Cost"),  # there is no way
    ],
)
def test_the_chart_keeps_every_score_apart_and_in_order(window, monkeypatch, world, edit, title):
    charts, draw = [], chart.Chart.draw
    monkeypatch.setattr(chart.Chart, "draw", lambda self: (charts.append(self), draw(self)))
    lab = window(world, ["random"])
    lab.run_to(20_000)
    lab.window.editor.change(**edit)
    lab.run_to(250_000 if "wall" in edit else 21_000)
    for name in title, "Return" if title == "Regret" else "Regret":
        assert lab.frame.gauge.title == name
        axes, scores = charts[-1]._axes, lab.window.lane.trace.mean
        scores = np.unique(scores[np.isfinite(scores)].round(6))
        ys = axes.y(scores)
        assert (
            len(ys)
            and (np.diff(ys) < 0).all()
            and axes.plot.top <= ys[-1]
            and ys[0] <= axes.plot.bottom
        )
        lab.click("gauge")
        lab.click("item Return" if name == "Regret" else "item Regret")
        lab.settle()
