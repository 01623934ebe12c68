import csv
import io
import math
import re
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from engine import InputError, load
from engine.experiments.reports.figures import Curve, chart, save_chart
from engine.experiments.reports.report import Claim, Report, Verdict, verdict
from engine.formats.results.episodes_csv import HEADER, episode_rows, export_episodes
from engine.formats.safe_csv import as_text
from engine.simulation.loop import EPISODE

NAMES = st.text(st.characters(exclude_categories=["Cs"]) | st.sampled_from('=,"\n\r][ null'))
COSTS = st.floats(allow_infinity=False)


@settings(derandomize=True, deadline=None)
@given(NAMES, NAMES, st.lists(st.tuples(COSTS, st.integers(1, 3)), max_size=4))
def test_the_csv_module_reads_back_every_name_and_number(world, agent, rows):
    episodes = np.zeros(len(rows), EPISODE)
    episodes["greedy_cost"], episodes["outcome"] = [r[0] for r in rows], [r[1] for r in rows]
    text = (HEADER + episode_rows(world, agent, 2**62, episodes)).decode()
    for row, (cost, outcome) in zip(csv.DictReader(io.StringIO(text, "")), rows, strict=True):
        assert (row["world"], row["agent"]) == (as_text(world), as_text(agent))
        assert (row["seed"], row["outcome"]) == (
            str(2**62),
            ["target", "trap", "timeout"][outcome - 1],
        )
        assert row["greedy_cost"] == "" if math.isnan(cost) else float(row["greedy_cost"]) == cost


def test_only_what_could_be_a_formula_is_marked_as_text():
    for text in "=A1", "+A1", "-A1", "@x", "\tx", " =1", "-1+2":
        assert as_text(text) == f"'{text}"
    for text in "maze:1", "dyna-q+", "-5", "-1.5", "":
        assert as_text(text) == text


def test_an_export_stops_at_the_clock(tmp_path):
    scenario = load("li-walls")
    shares = list(export_episodes(tmp_path / "e.csv", scenario, 3000))
    assert shares == sorted(shares) and shares[-1] == 1
    cancelled = export_episodes(tmp_path / "e.csv", scenario, 10**9)
    next(cancelled)
    cancelled.close()
    assert len(list(tmp_path.iterdir())) == 1
    rows = list(csv.DictReader((tmp_path / "e.csv").read_text().splitlines()))
    assert [(row["world"], row["agent"], int(row["steps"])) for row in rows] == [
        ("maze:8", agent, steps)
        for lane, agent in enumerate(scenario.agents)
        for steps in scenario.run(lane).step(3000)["steps"]
    ]


def test_a_chart_keeps_names_as_text_and_draws_in_any_thread(tmp_path):
    curves = [Curve(r"_$\frac$", [1, 2], [3, 900], 0, [-1, 2], [4, 950]), Curve("b", [], [], 9)]
    optimum = [Curve("", [1, 2], [3, math.nan], 0)]
    with ThreadPoolExecutor(1) as thread:
        for name in "c.PNG", "c.svg":
            thread.submit(save_chart, tmp_path / name, curves, optimum, [(0, 1.5)], "$^$").result()
    assert Image.open(tmp_path / "c.PNG").format == "PNG"
    for text in r"_$\frac$", "$^$", "optimum", "change":
        assert text in (tmp_path / "c.svg").read_text()
    with pytest.raises(InputError, match=r"must end in \.png, \.svg or \.pdf"):
        save_chart(tmp_path / "c.jpg", curves)


def test_control_characters_leave_a_figure_and_a_page_well_formed(tmp_path):
    text = "a\0\x01\t\x1b\x85\ud800\uffff--b"
    report = Report(text, text)
    report.figure("f", chart([Curve(text, [1], [2], 0)], title=text), text)
    page = report.write(tmp_path).read_text("utf-8")
    assert ElementTree.parse(tmp_path / "f.svg").getroot().tag.endswith("svg")
    assert page.replace("\n", "").isprintable()


def test_a_chart_shows_the_failures_that_make_its_costs_cheap():
    costs, failures = chart([Curve("a", [1, 2], [3, 9], 0, failed=[0.75, 0])]).axes
    assert [axes.lines[0].get_ydata().tolist() for axes in (costs, failures)] == [[3, 9], [75, 0]]


def test_a_long_curve_is_drawn_as_the_means_of_blocks():
    x = np.arange(3001)
    (line,) = chart([Curve("a", x, 2 * x, 0)]).axes[0].lines
    assert line.get_xydata()[[0, -1]].tolist() == [[1, 2], [3000, 6000]]


def test_a_verdict_follows_from_its_checks():
    assert [verdict(1, 1), verdict(1, 0), verdict(0, 0)] == list(Verdict)


def test_a_report_stands_alone_and_keeps_text_as_text(tmp_path):
    report = Report("<i>$title", "<i>", [Claim("<i>", "<i>", "<i>", verdict(False), "<i>")])
    report.section("<i>", "<i>")
    report.table("t", ["<i>", "n"], [["=<i>", math.nan]], "<i>")
    report.figure("f", chart([]), '"<i>')
    page = report.write(tmp_path / "new" / "folder")
    html = page.read_text("utf-8")
    assert "<i>" not in html and "does not hold" in html
    assert re.findall(r'(?:src|href)="(\w+)', html) == ["data"]
    assert (page.parent / "t.csv").read_text().splitlines() == ["<i>,n", "'=<i>,"]
    names = {file.name for file in page.parent.iterdir()}
    assert names == {"report.html", "claims.csv", "t.csv", "f.png", "f.svg"}
