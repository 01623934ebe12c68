"""The claims about the method itself (Achbany et al. 2005, sections 1, 3 and 4, Appendix C)."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.compiled import Floats, Rng
from engine.experiments.achbany.beyond import AGREE, discounting, distance
from engine.experiments.reports.figures import label, legend, new_figure
from engine.experiments.reports.palette import INK, MARKERS, colour
from engine.experiments.reports.report import Claim, Report, tally, verdict
from engine.experiments.statistics import Estimate, mean
from engine.mdp.dynamics import frozen
from engine.planning.ad_hoc import compare, epsilon_greedy_policy, softmax_policy
from engine.planning.solution import Solution
from engine.planning.solver import DIALS, iterate, solve
from engine.worlds.generators.papers import paper_graph
from engine.worlds.graph import Graph

RIVALS = {"softmax on immediate costs": softmax_policy, "ε-greedy": epsilon_greedy_policy}
_STARTS = {"from-policy": "from Eqs. 3.4 and 3.5", "from-zero": "from Eq. 3.8"}
_RATES = (0.3, 0.6, 0.9)
_FREE_SHARE = 0.2  # of the edges, in the costings that have edges of cost 0
_FEWER = 20  # costings, for each in which every pair of nodes is solved
_SWEEPS_SHOWN = 15


def add_to(report: Report, graphs: int) -> None:
    costings = [_costing(number) for number in range(graphs)]
    with_free_edges = [_costing(number, _FREE_SHARE) for number in range(graphs)]
    report.section(
        "The method",
        f"These claims are tried on {graphs} random costings of our graph, in which each "
        "edge costs from 1 to 6. The scenarios graph-sweeps and graph-dial show the iteration and "
        "Dial's procedure.",
    )
    _add_sweeps(report)
    report.claims += [
        _limits(costings),
        _descent(costings),
        _settling(costings, with_free_edges),
        _backward_pass(costings),
        _add_rivals(report, costings),
        discounting(costings),
        distance(costings[::_FEWER]),
    ]


def _costing(number: int, free_share: float = 0) -> Graph:
    graph, rng = paper_graph(), Rng(number, "costs")
    costs = [(1 + 5 * rng.uniform()) * (rng.uniform() >= free_share) for _ in graph.costs]
    return replace(graph, costs=frozen(np.array(costs)))


def _error(values: Floats, reference: Floats) -> float:
    """The largest difference, over the states that have a value."""
    known = np.isfinite(reference)
    return float(np.abs(values[known] - reference[known]).max())


def _limits(graphs: Sequence[Graph]) -> Claim:
    from scipy.sparse.csgraph import dijkstra

    shortest = blind = 0.0
    for graph in graphs:
        costs = np.zeros((graph.states, graph.states))
        costs[graph.dynamics.origin, graph.heading] = graph.listed_cost
        costs[:, graph.start] = costs[graph.targets[0]] = 0
        chances = (costs > 0) / np.maximum((costs > 0).sum(axis=1, keepdims=True), 1)
        walk = np.linalg.solve(np.eye(graph.states) - chances, (chances * costs).sum(axis=1))
        distances = dijkstra(costs.T, indices=graph.targets, min_only=True)
        shortest = max(shortest, _error(solve(graph, 0, method="from-zero").values, distances))
        blind = max(blind, _error(solve(graph, 1, method="from-zero").values, walk))
    return Claim(
        "Section 3.3",
        "Rate 0 gives the shortest path, and rate 1 a random walk",
        f"The iteration's V differs by at most {shortest:.1g} from Dijkstra's distances, and "
        f"{blind:.1g} from the walk's first-passage costs",
        verdict(shortest < AGREE, blind < AGREE),
        f"Within {AGREE:g}, in every state of every costing.",
    )


def _reaches_optimum(solution: Solution, rate: float) -> bool:
    optimum = solve(solution.world, rate).values
    return solution.converged and _error(solution.values, optimum) < AGREE


def _descent(graphs: Sequence[Graph]) -> Claim:
    def descends(graph: Graph, rate: float) -> bool:
        steps = list(iterate(graph, rate, method="from-policy"))
        falls = (b.values <= a.values * (1 + 1e-9) for a, b in itertools.pairwise(steps))
        return _reaches_optimum(steps[-1], rate) and all(map(np.all, falls))

    problems = list(itertools.product(graphs, _RATES))
    computable = [
        (graph, rate)
        for graph, rate in problems
        if not np.isnan(solve(graph, rate, method="from-policy", sweeps=0).expected_cost)
    ]
    exploring = list(itertools.starmap(descends, computable))
    greedy = [descends(graph, 0) for graph in graphs]
    return Claim(
        "Section 3.2, Appendix C",
        "From Eqs. 3.4 and 3.5, V falls to the optimum",
        f"It does in {tally(exploring)} problems at 30%, 60% and 90%, and in {tally(greedy)} at "
        "0%. The proof needs the policy of Eq. 3.4 to arrive, which at 0% it need not",
        verdict(all(exploring), all(greedy)),
        "No V rises in any sweep, and the last is the optimum: with exploration, and without. "
        f"Left out, as Eq. 3.5 is past floating point: {len(problems) - len(computable)}.",
    )


def _settling(graphs: Sequence[Graph], with_free_edges: Sequence[Graph]) -> Claim:
    positive, free = (
        [
            _reaches_optimum(solve(graph, rate, method="from-zero"), rate)
            for graph, rate in itertools.product(costings, (0, *_RATES))
        ]
        for costings in (graphs, with_free_edges)
    )
    return Claim(
        "Section 3.2",
        "From Eq. 3.8, the iteration has no convergence problem",
        f"It reaches the optimum in {tally(positive)} problems at 0% to 90%, and in "
        f"{tally(free)} where {_FREE_SHARE:.0%} of the edges cost 0, as section 2.1 allows",
        verdict(all(positive), all(free)),
        "It always does: with costs above 0, and with cycles of cost 0.",
    )


def _backward_pass(graphs: Sequence[Graph]) -> Claim:
    worst = max(
        _error(*(solve(graph, 0.6, dial=dial, method=m).values for m in ("from-zero", "fastest")))
        for graph, dial in itertools.product(graphs, DIALS)
    )
    return Claim(
        "Section 4.2",
        "After Dial's procedure, one backward pass is enough",
        f"At 60% and in both orders, its V differs by at most {worst:.1g} from the iteration's",
        verdict(worst < AGREE),
        f"Within {AGREE:g}, on the same acyclic graph.",
    )


def _add_sweeps(report: Report) -> None:
    title = "The two initialisations, sweep by sweep"
    figure, panels = new_figure(title, 1, len(_RATES), (11, 4.4))
    graph, rows = paper_graph(), []
    for axes, rate in zip(panels, _RATES, strict=True):
        for lane, (method, name) in enumerate(_STARTS.items()):
            costs = [step.expected_cost for step in iterate(graph, rate, method=method)]
            shown = costs[: _SWEEPS_SHOWN + 1]
            axes.plot(shown, marker=MARKERS[lane], markersize=4, color=colour(lane), label=name)
            rows += [(rate, method, *row) for row in enumerate(costs)]
        optimum = solve(graph, rate).expected_cost
        axes.axhline(optimum, color=INK, linestyle="--", linewidth=1.2, label="optimum")
        axes.set(ylim=(0, None), xticks=range(0, _SWEEPS_SHOWN + 1, 5))
        label(axes, "Sweep", "V of node 1" * (axes is panels[0]), f"Rate {rate:.0%}")
    legend(figure)
    report.figure("sweeps", figure, "On our graph, sweeping the nodes from 1 to 14.")
    report.data("sweeps", ("rate", "method", "sweep", "expected_cost"), rows)


def _add_rivals(report: Report, graphs: Sequence[Graph]) -> Claim:
    title = "What ad hoc exploration costs, at equal entropy"
    figure, panels = new_figure(title, 1, len(RIVALS), (10, 5))
    rates, measured, checks = [tenths / 10 for tenths in range(1, 11)], [], []
    rows: list[Sequence[object]] = []
    for lane, (axes, (name, rival)) in enumerate(zip(panels, RIVALS.items(), strict=True)):
        costs = np.array([[compare(g, rival(g, rate)) for g in graphs] for rate in rates])
        ratios = costs[..., 0] / costs[..., 1]
        rows += [(name, rates[r], n, *costs[r, n]) for r, n in np.ndindex(ratios.shape)]
        low, middle, high = np.nanpercentile(ratios, (10, 50, 90), axis=1)
        percent = 100 * np.array(rates)
        axes.plot(percent, middle, marker=MARKERS[lane], color=colour(lane), linewidth=2)
        axes.fill_between(percent, low, high, color=colour(lane), alpha=0.2, linewidth=0)
        axes.axhline(1, color=INK, linestyle="--", linewidth=1.2, label="the paper's policy")
        axes.set_yscale("log" if high.max() > 10 else "linear")
        label(axes, "Exploration rate (%)", "Expected cost ÷ optimum", name)
        tried = ratios[[rates.index(rate) for rate in _RATES]]
        computable = ~np.isnan(tried).any(axis=0)
        logarithm = mean(np.log(tried[:, computable]).mean(axis=0))
        typical = Estimate._make([*np.exp(logarithm[:3]), logarithm.samples])
        dearer = (tried[~np.isnan(tried)] > 1 + AGREE).tolist()
        measured.append(
            f"{name} is dearer in {tally(dearer)} problems, by a factor of {typical:.2f} over the "
            f"{typical.samples} of {len(graphs)} costings whose costs can all be computed"
        )
        checks.append(not (ratios < 1 - AGREE).any() and typical.mean > 1 + AGREE)
    legend(figure)
    report.figure(
        "ad-hoc",
        figure,
        "Exact costs: the median over the costings, and the band from the 10th to the 90th "
        "percentile. ε-greedy knows the true shortest routes, and each state's ε gives it the "
        "rate. The optimum has, in every state, the entropy that its rival has there.",
    )
    report.data("ad-hoc", ("policy", "rate", "costing", "expected_cost", "optimum"), rows)
    return Claim(
        "Section 1",
        "Ad hoc exploration is sub-optimal",
        f"At 30%, 60% and 90%, {'; '.join(measured)}",
        verdict(*checks),
        "At equal entropy each is never cheaper, and is dearer by the geometric mean. Costs past "
        "floating point are left out.",
    )
