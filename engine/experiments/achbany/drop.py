"""The second experiment: the inner costs drop half way (Achbany et al. 2005, section 6.2)."""

from typing import NamedTuple, cast

import numpy as np

from engine.compiled import FloatGrid, Floats
from engine.experiments.batch import Batch
from engine.experiments.reports.figures import Curve, draw_curve, label, legend, new_figure
from engine.experiments.reports.palette import BLUE, INK, MUTED, ORANGE
from engine.experiments.reports.report import Claim, Report, verdict
from engine.experiments.statistics import Estimate, RunningMeans, mean
from engine.formats.loading import load

RATES = (0, 0.1, 0.2, 0.3, 0.5)
_BLOCK = 100  # trips between updates
_SETTLING = 10  # blocks at the start in which V is still far from its value
_LAST = 10  # blocks at the end that give the final cost
_WEAK = 0.25  # the widest range, as a share of the mean, that counts as weak


class Drop(NamedTuple):
    """What the agents of one rate paid, with a row for each seed."""

    rate: float
    blocks: FloatGrid  # the mean cost of each block of trips
    final_routes: Floats  # the cost of the route that it would take in the end without exploring
    optimum: Floats  # in each block

    @property
    def before(self) -> FloatGrid:
        return self.blocks[:, self.optimum == self.optimum[0]]

    @property
    def final(self) -> Estimate:
        return mean(self.blocks[:, -_LAST:].mean(axis=1))

    def extent(self, first_block: int = 0) -> tuple[float, float, float]:
        """The least, the mean and the greatest block before the drop, each averaged over seeds."""
        blocks = self.before[:, first_block:]
        return blocks.min(axis=1).mean(), blocks.mean(), blocks.max(axis=1).mean()


def add_to(report: Report, seeds: int) -> None:
    results = [_simulate(rate, seeds) for rate in RATES]
    report.claims += _claims(results)
    report.section(
        "Second experiment: a change that only exploration finds",
        "Outer edges cost 3. Inner edges cost 6 for 7,500 trips, and then 1, so that the cheapest "
        "route falls from 12 to 4. An agent learns a new cost only by crossing that edge. To "
        "watch it, open the scenario graph-drop.",
    )
    _add_costs_in_time(report, results)
    _add_costs_by_rate(report, results)


def _simulate(rate: float, seeds: int) -> Drop:
    agent = f"entropy:rate={rate},period={_BLOCK}"
    runs = np.array([run.episodes for run in Batch(load("graph-drop"), [agent], seeds=seeds)])
    blocks = cast(FloatGrid, runs["cost"].reshape(seeds, -1, _BLOCK).mean(axis=2))
    return Drop(rate, blocks, runs["greedy_cost"][:, -1], runs["optimum"][0, ::_BLOCK])


def _add_costs_in_time(report: Report, results: list[Drop]) -> None:
    figure, (axes,) = new_figure("Fig. 6.2: the cost of a trip, before and after the drop")
    optimum = results[0].optimum
    trips, rows = _BLOCK * np.arange(1, len(optimum) + 1), []
    for lane, result in enumerate(results):
        middle, low, high = RunningMeans(result.blocks).intervals()
        draw_curve(axes, Curve(f"rate {result.rate:.0%}", trips, middle, lane, low, high))
        rows += [(result.rate, *row) for row in zip(trips, middle, low, high, strict=True)]
    axes.step(trips, optimum, "--", where="pre", color=INK, linewidth=1.2, label="cheapest route")
    axes.set(xlim=(0, trips[-1]), ylim=(0, 2 * optimum[0]), yticks=range(0, 25, 4))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    label(axes, "Trip", f"Mean cost of {_BLOCK} trips")
    legend(figure, 3)
    caption = "Means over the seeds, with 95% intervals. The first trips are off the scale."
    report.figure("fig-6.2", figure, caption)
    report.data("fig-6.2", ("rate", "trip", "mean_cost", "low", "high"), rows)


def _add_costs_by_rate(report: Report, results: list[Drop]) -> None:
    figure, panels = new_figure("Fig. 6.3: cost by exploration rate", 1, 2, (10, 5))
    rates, trips = [100 * result.rate for result in results], results[0].before.shape[1] * _BLOCK
    rows = []
    for axes, first_block in zip(panels, (0, _SETTLING), strict=True):
        least, middle, most = np.transpose([result.extent(first_block) for result in results])
        axes.plot(rates, most, "^--", color=ORANGE, label="maximum")
        axes.plot(rates, middle, "o-", color=BLUE, linewidth=2, label="average")
        axes.plot(rates, least, "v--", color=MUTED, label="minimum")
        axes.set(xticks=rates)
        span = f"{first_block * _BLOCK + 1:,} to {trips:,}"
        label(axes, "Exploration rate (%)", f"Mean cost of {_BLOCK} trips", f"Trips {span}")
        rows += [(span, *row) for row in zip(RATES, least, middle, most, strict=True)]
    legend(figure)
    report.figure(
        "fig-6.3",
        figure,
        f"The paper does not say what its extremes range over. Here it is blocks of {_BLOCK} trips "
        "before the drop: all of them on the left, and on the right those after V has settled.",
    )
    report.data("fig-6.3", ("trips", "rate", "minimum", "average", "maximum"), rows)


def _claims(results: list[Drop]) -> list[Claim]:
    none, *exploring = results
    old, new = none.optimum[[0, -1]]
    found = [(result.final_routes == new).mean() for result in exploring]
    averages = [mean(result.before.mean(axis=1)) for result in results]
    ranges = [
        np.array([(most - least) / middle for least, middle, most in extents])
        for extents in ([result.extent(first) for result in results] for first in (0, _SETTLING))
    ]
    grows_weakly = [(np.diff(shares) > 0).all() and shares.max() < _WEAK for shares in ranges]
    return [
        Claim(
            "Section 6.2.2, Fig. 6.2",
            "At 0%, the cost stays at 12 after the drop",
            f"The last {_LAST * _BLOCK:,} trips cost {none.final:.2f}",
            verdict((none.blocks[:, none.optimum == new] == old).all()),
            "Every block of trips after the drop costs 12, with every seed.",
        ),
        Claim(
            "Section 6.2.2, Fig. 6.2",
            "At 10% to 50%, the cost falls from 12 to 4",
            f"The last {_LAST * _BLOCK:,} trips cost "
            + "; ".join(f"{result.final:.2f} at {result.rate:.0%}" for result in exploring)
            + f". {np.mean(found):.0%} of the runs end on a route of cost 4",
            verdict(*(share == 1 for share in found)),
            "At each rate, every seed ends with a greedy route of cost 4.",
        ),
        Claim(
            "Section 6.2.2, Fig. 6.3",
            "The average cost rises with the exploration rate",
            "; ".join(f"{cost:.2f} at {r:.0%}" for r, cost in zip(RATES, averages, strict=True)),
            verdict(*np.diff([cost.mean for cost in averages]) > 0),
            "Over the first 7,500 trips, it rises from each rate to the next.",
        ),
        Claim(
            "Section 6.2.2, Fig. 6.3",
            "The range of costs grows with the rate, but stays small",
            "Maximum less minimum, as a share of the average: "
            + ", ".join(f"{share:.0%}" for share in ranges[0])
            + f". After trip {_SETTLING * _BLOCK:,}: "
            + ", ".join(f"{share:.0%}" for share in ranges[1]),
            verdict(*grows_weakly),
            f"It rises from each rate to the next and stays under {_WEAK:.0%}. Partly if that is "
            "so only once V has settled.",
        ),
    ]
