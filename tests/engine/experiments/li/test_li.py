import time
from dataclasses import replace

import numpy as np
import pytest

from engine import load, paper_maze
from engine.experiments.li import reproduce as li
from engine.experiments.li import runs as li_runs
from engine.experiments.li.claims import claims
from engine.experiments.reports import report
from engine.experiments.reports.report import Verdict

MAZES = {number: paper_maze(number) for number in range(1, 976)}


@pytest.fixture(scope="module")
def found():
    return li_runs.measure(6, report.unwatched)


@pytest.mark.parametrize(
    ("agent", "shortest", "steps", "traps"),
    [("sfw", 975, 2206, 9.6), ("ql", 807, 10643, 21.5), ("qlm", 812, 8112, 9.6)],
)
def test_the_975_mazes_agree_with_an_independent_implementation(agent, shortest, steps, traps):
    records = li_runs.still(MAZES, agent)
    for field, expected in ("shortest", shortest / 975), ("steps", steps), ("traps", traps):
        error = records[field].std() * np.sqrt(2 / 975)  # of the difference of two such means
        assert abs(records[field].mean() - expected) <= 3 * error


@pytest.mark.parametrize("plan", li_runs.PLANS.values())
def test_sfw_settles_on_a_shortest_route_after_the_papers_changes(plan):
    records = li_runs.scheduled({number: MAZES[number] for number in range(1, 201)}, plan)
    assert len(records) > 140
    assert (records["last_walk"] == records["optimum"]).all()
    assert (records["final_route"] == records["optimum"]).all()


def test_the_bundled_changes_are_those_of_the_rule():
    walls, target = load("li-walls"), load("li-target")
    assert list(walls.changes) == li_runs.walls_for(walls.world, walls.seed)
    assert list(target.changes) == li_runs.move_for(target.world)


def test_the_report_tells_of_the_shortcut_that_sfw_misses(found):
    (claim,) = (claim for claim in claims(found) if "shortcut" in claim.statement)
    assert claim.verdict == Verdict.FAILS and "sfw in 0 of 6 mazes" in claim.measured
    assert (found.opened["sfw"]["final_route"] >= 1.25 * found.opened["sfw"]["optimum"]).all()


def test_routes_that_do_not_arrive_are_counted(found):
    still = {agent: records.copy() for agent, records in found.still.items()}
    still["ql"]["final_route"] = [np.nan, np.nan, *still["sfw"]["final_route"][2:]]
    measured = {claim.statement: claim.measured for claim in claims(replace(found, still=still))}
    assert "not arrive at all in 2 of 6" in measured["The routes of ql and qlm are much longer"]
    assert "not arrive, in 2 of 6" in measured["In quite a few mazes they are twice as long"]


def test_runs_are_timed_where_the_cpu_clock_ticks_slowly(monkeypatch):
    for clock in "thread_time", "process_time":
        monkeypatch.setattr(time, clock, lambda: 0.0)
    assert li_runs.still({1: MAZES[1]}, "sfw")["cpu_seconds"][0] > 0


def test_verdicts_follow_the_data(found):
    def judged(findings):
        return {claim.statement: claim.verdict for claim in claims(findings)}

    doubled = {agent: records.copy() for agent, records in found.still.items()}
    for agent in "ql", "qlm":
        doubled[agent]["final_route"] = 2 * doubled["sfw"]["final_route"]
    doubled["sfw"]["shortest"] = 0
    real, forged = judged(found), judged(replace(found, still=doubled))
    twice = "In quite a few mazes they are twice as long"
    theorem = "SFW's exploration converges to a shortest route"
    assert (real[twice], forged[twice]) == (Verdict.FAILS, Verdict.HOLDS)
    assert (real[theorem], forged[theorem]) == (Verdict.HOLDS, Verdict.FAILS)


def test_the_report_has_every_figure_and_table(found, monkeypatch, tmp_path):
    monkeypatch.setattr(li, "measure", lambda *_: found)
    monkeypatch.setattr(li.figures, "SEEDS", 3)
    monkeypatch.setattr(report, "rendered", lambda figure, kind: b"")  # slow, and tested apart
    html = li.reproduce(mazes=6).write(tmp_path).read_text("utf-8")
    for number in range(4, 16):
        assert f"Fig. {number}." in html and (tmp_path / f"fig-{number:02}.png").exists()
    for number in 5, 6, 7:
        assert f"Table {number}." in html and (tmp_path / f"table-{number}.csv").exists()
    assert (tmp_path / "mazes.csv").read_text().count("\nstill,sfw,") == 6
