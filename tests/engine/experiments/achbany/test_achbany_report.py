import csv

import pytest

from engine import load
from engine.experiments.achbany.reproduce import reproduce
from engine.experiments.reports.report import Verdict


def test_the_report_holds_every_figure_and_verdicts_that_follow_from_the_data(tmp_path):
    report = reproduce(seeds=2, graphs=4)
    page = report.write(tmp_path).read_text("utf-8")
    for name in "fig-6.1", "table-6.1", "fig-6.2", "fig-6.3", "sweeps", "ad-hoc":
        assert (tmp_path / f"{name}.png").is_file()
    assert page.count("data:image/png") == 6
    assert "The text does not give the inner edges: these 18 are ours" in page
    assert "Fig. 6.1" not in (tmp_path / "fig-6.1.svg").read_text("utf-8")

    verdicts = {claim.statement: claim.verdict for claim in report.claims}
    assert verdicts["At 0%, the cost stays at 12 after the drop"] == Verdict.HOLDS
    assert verdicts["At 10% to 50%, the cost falls from 12 to 4"] == Verdict.HOLDS
    assert verdicts["Ad hoc exploration is sub-optimal"] == Verdict.HOLDS
    assert verdicts["From Eqs. 3.4 and 3.5, V falls to the optimum"] == Verdict.PARTLY

    with (tmp_path / "traffic.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            assert float(row["observed"]) == pytest.approx(float(row["expected"]), abs=0.05)


@pytest.mark.parametrize("name", ["graph-traffic", "graph-drop", "graph-sweeps", "graph-dial"])
def test_each_scenario_races_agents_that_differ(name):
    scenario = load(name)
    runs = [scenario.run(lane) for lane in range(len(scenario.agents))]
    assert 2 <= len(runs) <= 4
    minds = {(run.play(300)["cost"].sum(), run.agent.value[0]) for run in runs}
    assert len(minds) == len(runs)
