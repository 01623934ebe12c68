import math

import numpy as np
import pytest

from engine import Edit, Maze, Outcome, Run, paper_graph, paper_maze
from engine.planning.solver import solve


def layers(run):
    return {overlay.name: overlay.make() for overlay in run.agent.overlays()}


def test_simulated_mean_cost_meets_v(graphs):
    for graph in [g for g in graphs if g.optimum < math.inf][:15]:
        costs = Run(graph, "planner:rate=0.6").play(4000)["cost"]
        error = costs.std() / math.sqrt(len(costs))
        assert costs.mean() == pytest.approx(solve(graph, 0.6).expected_cost, abs=4 * error + 1e-9)


@pytest.mark.parametrize("world", [paper_graph(), paper_maze(2)], ids=["graph", "maze"])
def test_observed_traffic_meets_the_expected(world):
    run = Run(world, "planner:rate=0.6")
    run.play(20_000)
    expected = layers(run)["Expected traffic"]
    assert expected.predicted
    assert run.walk.traffic / 20_000 == pytest.approx(expected.crossings, abs=0.03)


def test_the_policy_depends_on_the_present_alone():
    run = Run(paper_graph(), "planner:rate=0.9")
    run.play(3)
    run.edit(nodes=[("new", 0, 0)], connect=[(1, "new", 1), ("new", 13, 1)])
    run.tune(rate=0.2, discount=0.5)
    run.tune(at=["new", 3], rate=1)
    run.tune(discount=1)
    fresh = solve(run.world, 0.2, rates={"new": 1, 3: 1})
    assert (run.agent.chance == fresh.policy).all()
    assert run.agent.status() == f"expected cost {fresh.expected_cost:.5g}"
    assert run.play(1)["greedy_cost"] == 2


def test_a_copy_keeps_its_policy_when_the_run_is_tuned():
    run = Run(paper_graph(), "planner:rate=0")
    run.play(1)
    twin = run.copy()
    run.tune(rate=1)
    assert set(twin.play(50)["cost"]) == {4}


def test_stepping_the_papers_iteration():
    run = Run(paper_graph(), "planner:method=from-zero,sweeps=0")
    assert np.nanmax(layers(run)["Values"].values) == 0
    run.tune(sweeps=2)
    assert run.agent.status() == "not converged after 2 sweeps"
    run.tune(sweeps=100)
    assert run.agent.status().startswith("expected cost 4.8331, settled")


def test_it_never_takes_a_pruned_move():
    run = Run(paper_graph(3, 1), "planner:rate=1,dial=destination")
    run.play(500)
    pruned = layers(run)["Pruned"].actions
    assert pruned.any()
    assert not run.walk.traffic[pruned].any()


def test_it_goes_back_through_the_start_when_an_edit_leaves_no_other_way():
    corridor = Maze.empty(5, 1).edited(Edit(start=(2, 1)))
    run = Run(corridor, "planner:rate=0")
    run.step(2)
    run.edit(targets=[(1, 1)])
    assert "No move is admissible" in run.explained_step()[2].reason
    assert run.play(1)["steps"] == 5


def test_without_a_route_it_wanders_until_one_opens():
    run = Run(Maze.empty(4, 1).edited(Edit(wall=((3, 1),))), "planner", max_steps=50)
    assert run.agent.status() == "no route"
    assert run.play(1)["outcome"] == Outcome.TIMEOUT
    run.edit(clear=[(3, 1)])
    assert run.play(1)["outcome"] == Outcome.TARGET


@pytest.mark.parametrize("discount", [1, 0.8])
def test_its_explanation_adds_up_to_v(discount):
    run = Run(paper_graph(), f"planner:discount={discount}")
    for _ in range(30):
        _, step, explanation = run.explained_step()
        drawn = [choice for choice in explanation.choices if choice.chance > 0]
        assert sum(c.chance * c.value for c in drawn) == pytest.approx(run.agent.value[step.state])
        assert explanation.explored == (step.action != min(drawn, key=lambda c: c.value).action)
