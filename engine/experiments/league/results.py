"""A league's results as tables, CSV and a figure."""

import math
from pathlib import PurePath
from typing import TYPE_CHECKING

from engine.agents.agent import Told
from engine.agents.catalog import agent_file
from engine.experiments.league.families import LEAGUE_FAMILIES
from engine.experiments.league.play import RANKED_BY, League, Standing
from engine.experiments.league.scores import Score
from engine.experiments.reports.figures import label, new_figure, printable
from engine.experiments.reports.palette import BLUE, INK, MUTED, VERMILION
from engine.experiments.reports.report import Report
from engine.experiments.statistics import FEWEST_SAMPLES, Estimate
from engine.readable import number, short
from engine.simulation.measures import waste_per_arrival

if TYPE_CHECKING:
    from matplotlib.figure import Figure

HEADER = (
    *("agent", "waste per arrival", "vs leader", "waste", "arrival %", "vs leader"),
    *("recovery", "vs leader", "ends cheapest %"),
)
KEY = (
    "Agents are ranked by waste per arrival: all their waste, over all their arrivals. Waste is "
    "cost above the optimum, over a whole run. Recovery is the episodes from a change, "
    "or in a still world from birth, until the greedy route is a cheapest one for good. "
    f"Differences are paired by world. With {FEWEST_SAMPLES} worlds or more, brackets hold their "
    "95% interval."
)


def table(league: League, family: str) -> list[list[str]]:
    """The rows that go under HEADER."""
    return [_row(standing) for standing in league.standings(family)]


def notes(league: League) -> list[str]:
    """Who is told what, beyond what it finds out."""
    kinds = dict.fromkeys(told for told in league.told.values() if told)
    return [
        f"Told {told.describe()}: {', '.join(a for a in league.told if league.told[a] == told)}."
        for told in kinds
    ]


def report(league: League) -> Report:
    page = Report("Wanderlab league", f"{league.worlds:,} worlds of each family. {KEY}")
    page.section("Waste per arrival", *notes(league))
    if league.scores:
        page.figure("league", figure(league), "A line through a mark is its 95% interval.")
    if league.faults:
        page.table("faults", ("agent", "fault"), league.faults.items(), "Agents that failed")
    else:
        page.data("faults", ("agent", "fault"), ())
    if league.left_out:
        page.table("not-played", ("path", "reason"), league.left_out.items(), "Not played")
    for family in league.families:
        page.section(LEAGUE_FAMILIES[family].title)
        page.table(f"table-{family}", HEADER, table(league, family), "")
    parts = ("", "_low", "_high", "_difference", "_difference_low", "_difference_high")
    measures = "waste", "arrival", "recovery"
    header = ["family", "agent", "leads", *(m + part for m in measures for part in parts)]
    header += ["ends_on_cheapest", *(RANKED_BY + part for part in parts)]
    rows = (
        [
            *(family, row.agent, int(row.leads)),
            *(value for measure in measures for value in _numbers(row, measure)),
            *(row.means["ends_on_cheapest"].mean, *_numbers(row, RANKED_BY)),
        ]
        for family in league.families
        for row in league.standings(family)
    )
    page.data("league", header, rows)
    runs = (
        (
            *(family, world, agent, score.waste, score.arrival, score.recovery),
            *(int(score.ends_on_cheapest), score.arrivals, score.worst_recovery),
            waste_per_arrival(score.waste, score.arrivals),
        )
        for (family, agent), scores in league.scores.items()
        for world, score in enumerate(scores, 1)
    )
    page.data("runs", ("family", "world", "agent", *Score._fields, RANKED_BY), runs)
    return page


def figure(league: League) -> "Figure":
    """A panel for each family, and a row for each agent, the best over all families first."""
    from matplotlib.ticker import NullLocator

    standings = {family: league.standings(family) for family in league.families}
    places: dict[str, list[int]] = {}
    for rows in standings.values():
        for place, row in enumerate(rows):
            places.setdefault(row.agent, []).append(place)
    agents = sorted(places, key=lambda agent: sum(places[agent]) / len(places[agent]))
    names = _names(agents)
    margin = 1.5 + 0.09 * max(map(len, names))
    size = margin + 1.9 * max(len(standings), 2), min(1.7 + 0.3 * len(agents), 100)
    drawn, panels = new_figure("Who wastes least to arrive", 1, len(standings), size, sharey=True)
    drawn.set_layout_engine("constrained", wspace=0.06)
    for axes, (family, rows) in zip(panels, standings.items(), strict=True):
        for row in rows:
            waste, y = row.means[RANKED_BY], agents.index(row.agent)
            if not 0 < waste.mean < math.inf:  # which a logarithmic axis cannot show
                x, side = (0.97, "right") if waste.mean > 0 else (0.03, "left")
                text, where = "no arrival" if waste.mean > 0 else "0", axes.get_yaxis_transform()
                axes.text(x, y, text, transform=where, ha=side, va="center", color=MUTED)
                continue
            sees = Told.TRUTH in league.told[row.agent]
            shade = VERMILION if row.leads else MUTED if sees else BLUE
            axes.plot([max(waste.low, waste.mean / 10), waste.high], [y, y], color=shade)
            axes.plot(waste.mean, y, "D" if row.leads else "o", color=shade, markersize=5.5)
        means = (row.means[RANKED_BY].mean for row in rows)
        wastes = [waste for waste in means if 0 < waste < math.inf] or [1]
        axes.set_xlim(min(wastes) / 3.2, max(wastes) * 3.2)
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter(lambda x, _: short(x) if x >= 1 else number(x))
        axes.xaxis.set_minor_locator(NullLocator())
        label(axes, title=LEAGUE_FAMILIES[family].title)
    panels[0].set_yticks(range(len(agents)), names)
    panels[0].set_ylim(len(agents) - 0.5, -0.5)
    drawn.supxlabel("Waste per arrival (◆ the leader)", fontsize=12.5, color=INK)
    return drawn


def _names(agents: list[str]) -> list[str]:
    """The SPECs, without the folder that all the files share."""
    files = [PurePath(agent) for agent in agents if agent_file(agent)]
    folders = files[0].parents if files else ()
    shared = next((f for f in folders if all(f in file.parents for file in files)), None)
    names = (PurePath(a).relative_to(shared) if shared and agent_file(a) else a for a in agents)
    return [printable(str(name)) for name in names]


def _numbers(standing: Standing, measure: str) -> tuple[float, ...]:
    return *standing.means[measure][:3], *standing.differences[measure][:3]


def _row(standing: Standing) -> list[str]:
    def beside_leader(measure: str, style: str, scale: int = 1) -> list[str]:
        middle, low, high, samples = standing.differences[measure]
        difference = Estimate(scale * middle, scale * low, scale * high, samples)
        shown = f"{difference:+{style}}" if math.isfinite(middle) else "-"
        own = scale * standing.means[measure].mean
        return [
            f"{own:{style}}" if own < math.inf else "no arrival",
            "leader" if standing.leads else shown,
        ]

    return [
        standing.agent,
        *beside_leader(RANKED_BY, ",.2f" if standing.means[RANKED_BY].mean < 100 else ",.0f"),
        f"{standing.means['waste'].mean:,.0f}",
        *beside_leader("arrival", ".1f", 100),
        *beside_leader("recovery", ",.1f"),
        f"{100 * standing.means['ends_on_cheapest'].mean:.4g}",
    ]
