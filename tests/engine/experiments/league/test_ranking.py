"""No ranking is won by dying, stalling or giving up."""

import csv
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from engine import Change, Graph, Run, Scenario, load_world
from engine.agents.agent import Told
from engine.bundled import ASSETS
from engine.experiments.batch import Batch
from engine.experiments.league import results as league_report
from engine.experiments.league.families import LEAGUE_FAMILIES
from engine.experiments.league.play import League
from engine.experiments.league.scores import WASTE_PER_ARRIVAL, score
from engine.experiments.summary import Totals
from engine.mdp.dynamics import TRAP
from engine.race.history import History

pytestmark = pytest.mark.long

# A cheat is told the whole world, so that it fails as cheaply as can be.
CHEAT = """
class Cheat:
    arrivals = 0
    def act(self, state, actions):
        plan = {arrive} if self.arrivals < {arrivals} else {fail}
        return plan.get(state, actions[0])
    def end(self, outcome):
        self.arrivals += 1
"""


def moves_along(world, actions):
    origins = world.dynamics.origin[actions]
    return dict(
        zip(origins.tolist(), (actions - world.dynamics.first[origins]).tolist(), strict=True)
    )


def stalling(world):
    """From each state, the cheapest move that ends no episode."""
    dynamics = world.dynamics
    costs = np.where(dynamics.ending[dynamics.successor], np.inf, dynamics.cost)
    return {
        state: int(own.argmin())
        for state, own in enumerate(np.split(costs, dynamics.first[1:-1]))
        if len(own)
    }


def dying(world):
    """The way to the nearest trap; where there is none, only a time-out ends an episode."""
    traps = tuple(np.flatnonzero(world.dynamics.ending == TRAP).tolist())
    return stalling(world) | moves_along(world, replace(world, targets=traps).route.actions)


def cheat(path, world, fail, arrivals):
    arrive = moves_along(world, world.route.actions)
    path.write_text(CHEAT.format(arrive=arrive, fail=fail(world), arrivals=arrivals))
    return str(path)


def league_of(family, scores):
    told = dict.fromkeys(scores, Told.NOTHING)
    return League((family,), 1, {(family, a): rows for a, rows in scores.items()}, {}, told, {})


SURE = [name for name, family in LEAGUE_FAMILIES.items() if family.ranking == WASTE_PER_ARRIVAL]


@pytest.mark.parametrize("family", SURE)
def test_dying_stalling_and_giving_up_rank_below_an_ordinary_learner(family, tmp_path):
    scenario = LEAGUE_FAMILIES[family].scenario(1)
    # An early time-out makes failing cheaper than the league does, and the test quick.
    brief = replace(scenario, max_steps=len(scenario.world.route.actions))
    scores = {
        f"{fail.__name__} after {arrivals}": [
            score(
                cheat(tmp_path / f"{fail.__name__}{arrivals}.py", brief.world, fail, arrivals),
                brief,
            )
        ]
        for fail in (dying, stalling)
        for arrivals in (0, 1, 10)
    }
    league = league_of(family, scores | {"q": [score("q", scenario)]})
    first, *others = league.standings(family)
    assert (first.agent, first.leads) == ("q", True)
    assert {row.agent for row in others[-2:]} == {"dying after 0", "stalling after 0"}
    assert league_report.table(league, family)[-1][2] == "no arrival"


def test_the_example_agent_with_no_fear_of_traps_wastes_least_and_does_not_lead(tmp_path):
    example = (ASSETS / "agents" / "my_agent.py").read_text("utf-8")
    (file := tmp_path / "fearless.py").write_text(example.replace("self.value(self.start)", "0"))
    worlds = [LEAGUE_FAMILIES["still"].scenario(number) for number in (1, 2, 3)]
    scores = {agent: [score(agent, world) for world in worlds] for agent in (str(file), "q")}
    league_report.report(league_of("still", scores)).write(tmp_path)
    q, fearless = csv.DictReader((tmp_path / "league.csv").read_text("utf-8").splitlines())
    assert (q["agent"], q["leads"]) == ("q", "1") and float(fearless["waste"]) < float(q["waste"])
    wastes, arrivals = zip(*((run.waste, 100 * run.arrival) for run in scores["q"]), strict=True)
    assert float(q["waste_per_arrival"]) == pytest.approx(sum(wastes) / sum(arrivals))


def test_nobody_leads_where_nobody_arrives(tmp_path):
    scenario = LEAGUE_FAMILIES["still"].scenario(1)
    agent = cheat(tmp_path / "dies.py", scenario.world, dying, 0)
    league = league_of("still", {agent: [score(agent, scenario)] * 20})
    assert [row.leads for row in league.standings("still")] == [False]
    assert "no arrival" in Path(league_report.report(league).write(tmp_path)).read_text("utf-8")


def test_a_summary_charges_a_person_for_the_episodes_not_played():
    world = Graph.from_edges([("s", "t", 5)], start="s", targets=["t"])
    scenario = Scenario(world, ("human",), changes=(Change(step=1, move=world.action_name(0)),))
    totals = Totals()
    for piece in Batch(scenario, episodes=10).pieces():
        totals.add(piece)
    assert (totals.arrivals, totals.waste, totals.waste_per_arrival) == (1, 0, 9 * 5)


@pytest.mark.parametrize("clock", [300, 999, 1003, 1010, 5000])
def test_a_race_charges_a_stall_on_free_moves_before_and_after_its_time_out(clock, tmp_path):
    edges = [("s", "a", 1), ("a", "t", 1), ("s", "b", 0), ("b", "s", 0)]
    world = Graph.from_edges(edges, start="s", targets=["t"], directed=True)

    def scored(agent):
        history = History()
        history.add(Run(world, agent, max_steps=1000).step(clock))
        return history.waste_per_arrival(world, clock)

    assert scored("oracle") == 0 and scored("human") == math.inf
    assert scored("q") < scored(cheat(tmp_path / "stalls.py", world, stalling, 1)) == clock - 4


def test_a_race_charges_nothing_for_the_time_without_a_route():
    world, history = load_world("empty@3x1"), History()
    run = Run(world, "oracle", changes=[Change(episode=3, wall=[(2, 1)])], max_steps=50)
    history.add(run.step(400))
    assert history.waste_per_arrival(run.world, run.clock) == 0
