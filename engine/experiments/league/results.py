"""A league's results as tables, CSV and a report."""

import math

from engine.agents.agent import Told
from engine.experiments.league.families import LEAGUE_FAMILIES
from engine.experiments.league.figure import figure
from engine.experiments.league.play import League, Standing
from engine.experiments.league.scores import (
    REGRET,
    REGRET_PER_ARRIVAL,
    REWARD,
    WASTE_PER_ARRIVAL,
    Score,
)
from engine.experiments.reports.report import Report
from engine.experiments.statistics import FEWEST_SAMPLES, Estimate
from engine.simulation.measures import waste_per_arrival

KEY = (
    "Agents are ranked by the first score. Waste is cost above the optimum, and regret is what the "
    "moves made were expected to lose against the best ones, each over a whole run. Per arrival, "
    "all of an agent's is divided by all its arrivals. Recovery is the episodes from a change, "
    "or in a still world from birth, until the greedy route is a cheapest one for good. "
    f"Differences are paired by world. With {FEWEST_SAMPLES} worlds or more, brackets hold their "
    "95% interval."
)
_VERSUS = "vs leader"
_BESIDE = {  # the columns that follow the score by which a family is ranked
    WASTE_PER_ARRIVAL: ("waste", "arrival %", _VERSUS, "recovery", _VERSUS, "ends cheapest %"),
    REGRET_PER_ARRIVAL: ("regret", "arrival %", _VERSUS),
    REGRET: ("arrival %", _VERSUS),
    REWARD: ("regret",),
}


def header(family: str) -> tuple[str, ...]:
    ranking = LEAGUE_FAMILIES[family].ranking
    return "agent", "told", ranking.title, _VERSUS, *_BESIDE[ranking]


def table(league: League, family: str) -> list[list[str]]:
    """The rows that go under the family's `header`."""
    told = told_in(league, family)
    return [
        [row.agent, told[row.agent], *_cells(row, header(family)[2:])]
        for row in league.standings(family)
    ]


def notes(league: League) -> list[str]:
    """Who is told what, beyond what it finds out."""
    kinds = dict.fromkeys(told for told in league.told.values() if told)
    return [
        f"Told {told.describe()}: {', '.join(a for a in league.told if league.told[a] == told)}."
        for told in kinds
    ]


def report(league: League) -> Report:
    page = Report("Wanderlab league", f"{league.worlds:,} worlds of each family. {KEY}")
    page.section("All families", *notes(league))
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
        page.table(f"table-{family}", header(family), table(league, family), "")
    _add_standings(page, league)
    _add_runs(page, league)
    return page


def _add_standings(page: Report, league: League) -> None:
    def columns(*measures: str) -> list[str]:
        parts = "", "_low", "_high", "_difference", "_difference_low", "_difference_high"
        return [measure + part for measure in measures for part in parts]

    def numbers(row: Standing, *measures: str) -> list[float]:
        return [x for each in measures for x in row.means[each][:3] + row.differences[each][:3]]

    first, last = ("waste", "arrival", "recovery"), [ranking.name for ranking in _BESIDE]
    told = {family: told_in(league, family) for family in league.families}
    rows = (
        [
            *(family, row.agent, int(row.leads), *numbers(row, *first)),
            *(row.means["ends_on_cheapest"].mean, *numbers(row, *last)),
            *(LEAGUE_FAMILIES[family].ranking.name, told[family][row.agent]),
        ]
        for family in league.families
        for row in league.standings(family)
    )
    names = ["family", "agent", "leads", *columns(*first), "ends_on_cheapest", *columns(*last)]
    page.data("league", [*names, "ranked_by", "told"], rows)


def _add_runs(page: Report, league: League) -> None:
    runs = (
        (
            *(family, world, agent, score.waste, score.arrival, score.recovery),
            *(int(score.ends_on_cheapest), score.arrivals, score.worst_recovery),
            *(waste_per_arrival(score.waste, score.arrivals), score.regret, score.reward),
            score.steps,
        )
        for (family, agent), scores in league.scores.items()
        for world, score in enumerate(scores, 1)
    )
    names = [*Score._fields]
    names.insert(names.index("regret"), WASTE_PER_ARRIVAL.name)
    page.data("runs", ("family", "world", "agent", *names), runs)


def told_in(league: League, family: str) -> dict[str, str]:
    """In a few words, what each agent is told in the worlds of this family."""
    world = LEAGUE_FAMILIES[family].scenario(1).world
    return {agent: _in_brief(told.within(world)) for agent, told in league.told.items()}


def _in_brief(told: Told) -> str:
    return ", ".join(str(fact.name).lower().replace("_", " ") for fact in told) or "nothing"


def _cells(standing: Standing, columns: tuple[str, ...]) -> list[str]:
    cells = []
    for column in columns:
        if column != _VERSUS:
            name = column.removesuffix(" %").replace(" ", "_").replace("ends_", "ends_on_")
            scale = 100 if column.endswith("%") else 1
            own = scale * standing.means[name].mean
            style = _style(name, own)
            cells.append(f"{own:{style}}" if own != math.inf else "no arrival")
            continue
        middle, low, high, samples = standing.differences[name]
        difference = Estimate(scale * middle, scale * low, scale * high, samples)
        shown = f"{difference:+{style}}" if math.isfinite(middle) else "-"
        cells.append("leader" if standing.leads else shown)
    return cells


def _style(measure: str, value: float) -> str:
    if measure.endswith("per_arrival"):
        return ",.2f" if value < 100 else ",.0f"
    return {"arrival": ".1f", "recovery": ",.1f", "ends_on_cheapest": ".4g"}.get(measure, ",.0f")
