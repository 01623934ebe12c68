"""The table that wanderlab run prints."""

import math
from typing import TYPE_CHECKING, NamedTuple

import typer

from game.cli.tables import print_table

if TYPE_CHECKING:
    from engine import Scenario
    from engine.doors.commands import Totals

_HEADER = (
    *(
        "agent",
        "reached\ntarget",
        "traps\na run",
        "steps\na run",
        "waste\na run",
        "waste per\narrival",
    ),
    *("converged\nat episode", "final\nroute", "ends on a\ncheapest"),
)


class Group(NamedTuple):
    """A WORLD as it was typed, which may be a range."""

    typed: str
    worlds: int
    scenario: "Scenario"  # the first
    totals: "list[Totals]"  # for each agent


def print_summary(groups: list[Group], seeds: int, err: bool) -> None:
    for index, (typed, worlds, scenario, totals) in enumerate(groups):
        first, last, episodes = scenario.seed, scenario.seed + seeds - 1, scenario.episodes or 0
        facts = [f"{worlds:,} worlds"] * (worlds > 1)
        facts.append(f"{episodes:,} episode{'s' * (episodes > 1)}")
        facts.append(f"seed {first}" if seeds == 1 else f"seeds {first} to {last}")
        if worlds == 1 and not scenario.changes:
            optimum = scenario.world.optimum
            facts.append(f"optimum {_cost(optimum)}" if optimum < math.inf else "no route")
        title = "\n" * bool(index) + f"{typed} ({', '.join(facts)})"
        rows = [(agent, *_row(total)) for agent, total in zip(scenario.agents, totals, strict=True)]
        print_table(_HEADER, rows, title=title, err=err)
        for agent, total in zip(scenario.agents, totals, strict=True):
            if 0 < total.routeless < total.episodes:
                left_out = f"{total.routeless:,} of {total.episodes:,} episodes"
                typer.echo(f"{agent}: waste leaves out the {left_out} with no route.", err=err)
            if total.episodes < total.runs * episodes:
                played = f"{total.episodes:,} of {total.runs * episodes:,} episodes"
                typer.echo(f"{agent} ran out of moves after {played}.", err=err)


def _row(totals: "Totals") -> tuple[str, ...]:
    runs, lost = totals.runs, totals.runs - totals.routes
    decimals = int(runs > 1)
    return (
        f"{totals.arrivals / totals.episodes:.1%}" if totals.episodes else "-",
        f"{totals.traps / runs:,.{decimals}f}",
        f"{totals.steps / runs:,.0f}",
        _cost(totals.waste / runs) if totals.routeless < totals.episodes else "-",
        _cost(totals.waste_per_arrival) if totals.arrivals else "no arrival",
        f"{'>= ' * bool(lost)}{totals.convergence / runs:,.{decimals}f}" if lost < runs else "-",
        f"none in {lost:,}" if lost else _cost(totals.route_cost / runs),
        f"{totals.cheapest:,} of {runs:,}",
    )


def _cost(cost: float) -> str:
    return f"{cost:,.0f}" if 1000 <= cost < 1e12 else f"{cost:.5g}"
