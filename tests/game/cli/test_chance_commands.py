"""The commands in worlds with chance and rewards."""

import csv
import io
import re
from pathlib import Path

import pytest

from engine import Batch, Run, load_world
from engine.experiments.reports.figures import Curve, chart
from engine.simulation.greedy import greedy_policy_cost

EARNER = "state,action,next,chance,reward\na,stay,a,1,1\n"


def cells(summary, agent):
    return re.split(r"\s\s+", next(x for x in summary.splitlines() if x.startswith(f"{agent} ")))


def test_the_summary_agrees_with_the_episodes(lab):
    _, out, summary = lab("run russell-norvig --agent oracle --agent random --seeds 2 --csv -")
    assert "best value 0.70531" in summary
    assert cells(summary, "oracle")[5:] == ["0", "0", "0.70531", "2 of 2"]
    rows = [row for row in csv.DictReader(io.StringIO(out)) if row["agent"] == "random"]
    returns, regret = (sum(float(row[key]) for row in rows) for key in ("return", "regret"))
    shown = [*map(float, cells(summary, "random")[4:7])]
    assert shown == pytest.approx([returns / 200, regret / 2, regret / 200], rel=1e-4)


def test_an_episode_that_times_out_for_free_does_not_rank(lab):
    _, out, _ = lab("run frozen-lake --agent oracle --max-steps 1")
    assert cells(out, "oracle")[5:7] == ["0", "none completed"]


def test_an_endless_world_has_no_arrivals_to_count(lab):
    _, out, _ = lab("run river-swim --agent oracle --plot chart.svg")
    assert "target" not in out and "discounted by 0.95" in out
    assert cells(out, "oracle")[3:] == ["0", "8,027", "1 of 1"]
    drawn = Path("chart.svg").read_text("utf-8")
    assert "Regret" in drawn and "optimum" not in drawn and "Failed" not in drawn


def test_a_chart_shows_values_below_zero():
    low, high = chart([Curve("a", [1, 2], [-5, 3], 0)]).axes[0].get_ylim()
    assert low < -5 and high > 3


def test_the_last_episode_tells_of_the_final_policy():
    world = load_world("russell-norvig")
    (result,) = Batch(world, "q", episodes=19)
    run = Run(world, "q")
    stale = run.play(19)["greedy_cost"][-1]
    fresh = greedy_policy_cost(run.agent, world, run.walk.seen)
    assert result.episodes["greedy_cost"][-1] == fresh != stale


def test_a_caveat_is_given_once(lab):
    command = "run maze:1-2@6x6 --agent sfw --seeds 2 --episodes 2"
    assert lab(command)[2] == ""
    status, _, err = lab(f"{command} --slip 0.1")
    assert status == 0 and err.count("warning") == 1


@pytest.mark.parametrize(
    "command", ["run", "solve", "export --out out.csv", "record --out out.png --episodes 1"]
)
def test_a_loop_that_earns_needs_a_discount(lab, command):
    Path("earner.csv").write_text(EARNER)
    status, out, err = lab(f"{command} earner.csv")
    assert (status, out) == (2, "") and "loop through a earns for ever" in err
    if "record" not in command:
        assert lab(f"{command} earner.csv --discount 0.5")[0] == 0


def test_an_export_keeps_the_flags(lab):
    assert lab("export maze:3@6x6 --slip 0.25 --discount 0.5 --out maze.txt")[0] == 0
    rules = load_world("maze.txt").rules
    assert (rules.slip, rules.discount) == (0.25, 0.5)
