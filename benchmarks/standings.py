"""Play the league, and print the tables of docs/league.md.

python -m benchmarks.standings
"""

import math
import os

import numpy as np

from engine.agents.agent import Told
from engine.experiments.league.families import GROUPS, LEAGUE_FAMILIES
from engine.experiments.league.play import League, play_league
from engine.experiments.league.results import told_in
from engine.experiments.statistics import Estimate, mean, ratio_samples

WORLDS, CLASSIC_SEEDS = 30, 100
REWARDED = "deep-sea", *GROUPS["classic"]
_OURS = "scout", "freespace"
Leagues = dict[str, League]  # by family


def print_scores(leagues: Leagues, families: tuple[str, ...]) -> None:
    """An agent's tuned settings share a row, since each family has its own."""
    print("| Agent | Told |", " | ".join(families), "|\n| --- | --- |" + " ---: |" * len(families))
    rows: dict[str, dict[str, tuple[str, Estimate]]] = {}
    for family in families:
        league, ranking = leagues[family], LEAGUE_FAMILIES[family].ranking
        for row in league.standings(family):
            kind, _, settings = row.agent.partition(":")
            label = f"`{kind}`, tuned" if settings and kind != "scout" else f"`{row.agent}`"
            rows.setdefault(label, {}).setdefault(family, (row.agent, row.means[ranking.name]))
    for label, cells in sorted(rows.items(), key=lambda row: _place(leagues, row[1])):
        family, (agent, _) = next(iter(cells.items()))
        if Told.TRUTH not in leagues[family].told[agent]:
            shown = (_cell(leagues[f], f, *cells[f]) if f in cells else "" for f in families)
            print(
                f"| {label} | {told_in(leagues[family], family)[agent]} |", " | ".join(shown), "|"
            )
    print()


def _place(leagues: Leagues, cells: dict[str, tuple[str, Estimate]]) -> float:
    places = ([*_ranked(leagues[f], f)].index(agent) for f, (agent, _) in cells.items())
    return sum(places) / len(cells)


def _ranked(league: League, family: str) -> list[str]:
    return [row.agent for row in league.standings(family)]


def _cell(league: League, family: str, agent: str, score: Estimate) -> str:
    scale = 1e6 if family in GROUPS["classic"] else 1
    middle, reach = score.mean / scale, max(score.mean - score.low, score.high - score.mean) / scale
    if not math.isfinite(middle):
        return "no arrival"
    digits = max(2 - math.floor(math.log10(middle)), 0) if middle else 0
    text = f"{middle:,.{digits}f}"
    leader = next(row.agent for row in league.standings(family) if row.leads)
    text = f"**{text}**" if agent == leader else text
    return f"{text} ±{reach:,.{digits}f}" if reach > 0 else text


def best_untold(league: League, family: str) -> str:
    """Of the agents other than scout and freespace that know nothing of where moves lead."""
    world = LEAGUE_FAMILIES[family].scenario(1).world
    knows = Told.HEADINGS | Told.TRUTH
    rivals = (agent for agent in _ranked(league, family) if not agent.startswith(_OURS))
    return next(agent for agent in rivals if not league.told[agent].within(world) & knows)


def ratio(league: League, family: str, rival: str, measure: str) -> Estimate:
    """Scout's score over a rival's, paired by world."""
    own, theirs = (league.samples(family, agent)[measure] for agent in ("scout", rival))
    return mean(ratio_samples(float(np.mean(own) / np.mean(theirs)), own, theirs))


def print_ratios(leagues: Leagues) -> None:
    for family, league in leagues.items():
        name, untold = LEAGUE_FAMILIES[family].ranking.name, best_untold(league, family)
        freespace = next(agent for agent in _ranked(league, family) if "freespace" in agent)
        for measure in (name, "regret") if family == "slippery" else (name,):
            ratios = (
                f"{ratio(league, family, r, measure):.2f}, `{r}`" for r in (untold, freespace)
            )
            print(f"| {family}, {measure} |", " | ".join(ratios), "|")


def print_all(leagues: Leagues) -> None:
    for families in GROUPS["sure"], GROUPS["chance"], REWARDED:
        print_scores(leagues, families)
    print_ratios(leagues)


def main() -> None:
    counts = {f: CLASSIC_SEEDS if f in GROUPS["classic"] else WORLDS for f in LEAGUE_FAMILIES}
    jobs = min(os.cpu_count() or 1, 16)
    print_all({f: play_league(families=[f], worlds=n, jobs=jobs) for f, n in counts.items()})


if __name__ == "__main__":
    main()
