"""The first experiment: where 15,000 trips go (Achbany et al. 2005, section 6.1)."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np

from engine.agents.catalog import parse_spec
from engine.compiled import FloatGrid
from engine.experiments.reports.figures import legend, new_figure
from engine.experiments.reports.pictures import draw_graph
from engine.experiments.reports.report import Claim, Report, verdict
from engine.experiments.statistics import Estimate, mean
from engine.formats.loading import load
from engine.planning.solution import Solution
from engine.planning.solver import solve
from engine.simulation.scenario import Scenario
from engine.worlds.graph import Graph

SHORTEST, SECOND = (1, 2, 6, 12, 13), (1, 5, 9, 10, 14, 13)  # no other route costs 4, or 5
_SIGNIFICANT = 0.05  # of the trips


class Traffic(NamedTuple):
    """What the agents of one rate did, with a row for each seed."""

    rate: float
    costs: FloatGrid  # of each trip
    crossings: FloatGrid  # of each action, for one trip
    solution: Solution

    def on(self, route: Sequence[int]) -> Estimate:
        """The share of the trips that took just this route."""
        world = self.solution.world
        return mean((self.costs == world.dynamics.cost[self._actions(route)].sum()).mean(axis=1))

    def off_shortest(self) -> Estimate:
        """The share of the moves that are no part of the shortest route."""
        along = self.crossings[:, self._actions(SHORTEST)].sum(axis=1)
        return mean(1 - along / self.crossings.sum(axis=1))

    def prefers_shortest(self) -> bool:
        """Whether, with every seed, each move of the shortest route is its node's busiest."""
        origin = self.solution.world.dynamics.origin
        return all(
            (self.crossings[:, move] == self.crossings[:, origin == origin[move]].max(axis=1)).all()
            for move in self._actions(SHORTEST)
        )

    def _actions(self, route: Sequence[int]) -> list[int]:
        world = self.solution.world
        pairs = itertools.pairwise(world.numbers(route))
        return [cast(int, world.action_between(*pair)) for pair in pairs]


def add_to(report: Report, seeds: int) -> None:
    scenario = load("graph-traffic")
    graph = cast(Graph, scenario.world)
    results = [_simulate(scenario, lane, seeds) for lane in range(len(scenario.agents))]
    report.claims += _claims(*results)
    report.section(
        "First experiment: where the traffic goes",
        f"{scenario.episodes:,} agents travel from node 1 to node 13. V and P start as in Eq. 3.8, "
        "and are updated by Eqs. 3.6 and 3.7 after every 100 trips. To watch it, open the scenario "
        "graph-traffic.",
    )
    title = "Our graph: the paper's outer edges, and inner edges of our own"
    figure, (axes,) = new_figure(title, size=(8, 6.2))
    draw_graph(axes, graph)
    legend(figure)
    caption = (
        "This stands in for the paper's Fig. 6.1, whose inner edges the text does not give. Outer "
        "edges cost 1 and inner edges 2. All run both ways."
    )
    report.figure("fig-6.1", figure, caption)

    figure, panels = new_figure("Table 6.1: traffic through the edges", 2, 2, (11, 8.8))
    loads = [result.crossings.mean(axis=0) for result in results]
    by_edge = np.array([np.bincount(graph.edge_of, load) for load in loads])
    for axes, letter, result, crossings in zip(panels, "abcd", results, by_edge, strict=True):
        title = f"exploration rate {result.rate:.0%}: mean cost {result.costs.mean():.2f}"
        draw_graph(axes, graph, 11 * crossings / by_edge.max(), f"({letter}) {title}")
    legend(figure)
    caption = "An edge's width is its crossings, both ways together, on one scale for all four."
    report.figure("table-6.1", figure, caption)
    report.table(
        "table-6.1",
        ("rate", "mean cost", "solver's cost", "trips on the shortest route", "moves off it"),
        (
            (
                f"{result.rate:.0%}",
                f"{mean(result.costs.mean(axis=1)):.3f}",
                f"{result.solution.expected_cost:.3f}",
                f"{result.on(SHORTEST):.1%}",
                f"{result.off_shortest():.1%}",
            )
            for result in results
        ),
        "The mean cost includes the first trips, before V has settled.",
    )
    ends = [[graph.name(state) for state in end] for end in (graph.dynamics.origin, graph.heading)]
    report.data(
        "traffic",
        ("rate", "from", "to", "observed", "expected"),
        (
            (result.rate, *row)
            for result, crossings in zip(results, loads, strict=True)
            for row in zip(*ends, crossings, result.solution.traffic, strict=True)
        ),
    )


def _simulate(scenario: Scenario, lane: int, seeds: int) -> Traffic:
    costs, crossings = [], []
    for seed in range(seeds):
        run = scenario.run(lane, seed)
        costs.append(run.play(cast(int, scenario.episodes))["cost"])
        crossings.append(run.walk.traffic / run.finished)
    rate = float(parse_spec(scenario.agents[lane]).settings["rate"])
    return Traffic(rate, np.array(costs), np.array(crossings), solve(scenario.world, rate))


def _claims(none: Traffic, low: Traffic, middle: Traffic, high: Traffic) -> list[Claim]:
    strays = np.flatnonzero((none.costs != none.solution.shortest_cost).any(axis=0))
    last_stray = int(strays.max(initial=-1)) + 1
    off = [result.off_shortest() for result in (none, low, middle, high)]
    return [
        Claim(
            "Section 6.1.2, graph (a)",
            "At 0%, the shortest route is the only one used",
            f"{none.on(SHORTEST):.1%} of the trips take it: all after trip {last_stray:,}",
            verdict(last_stray < none.costs.shape[1] / 2, last_stray == 0),
            "Partly if it is so only once V has settled, from its start at 0.",
        ),
        Claim(
            "Section 6.1.2, graph (b)",
            "At 30%, the shortest route leads, and the second is well used",
            f"{low.on(SHORTEST):.1%} of the trips take the shortest, and {low.on(SECOND):.1%} the "
            "second shortest",
            verdict(low.prefers_shortest(), low.on(SECOND).mean >= _SIGNIFICANT),
            "Each move of the shortest route is its node's busiest, and at least "
            f"{_SIGNIFICANT:.0%} of the trips take the second.",
        ),
        Claim(
            "Section 6.1.2, graph (c)",
            "At 60%, the shortest route is still preferred",
            f"{middle.on(SHORTEST):.1%} of the trips take it, and {middle.on(SECOND):.1%} the "
            "second shortest",
            verdict(middle.prefers_shortest()),
            "Each of its moves is its node's busiest, with every seed.",
        ),
        Claim(
            "Section 6.1.2, graph (d)",
            "At 90%, exploration is favoured over exploitation",
            f"{off[-1]:.1%} of the moves are off the shortest route",
            verdict(off[-1].mean > 0.5),
            "More than half of the moves are.",
        ),
        Claim(
            "Table 6.1",
            "Exploration grows with the exploration rate",
            f"Moves off the shortest route: {', '.join(f'{share.mean:.1%}' for share in off)}",
            verdict(*(less.mean < more.mean for less, more in itertools.pairwise(off))),
            "The share rises from each rate to the next.",
        ),
    ]
