"""The table that wanderlab run prints."""

import math
from typing import TYPE_CHECKING, NamedTuple

import typer

from game.cli.tables import print_table

if TYPE_CHECKING:
    from engine import Scenario, World
    from engine.doors.commands import Totals

_HEADER: tuple[str, ...] = (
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
_UNDER_CHANCE: tuple[str, ...] = (
    *("agent", "reached\ntarget", "completed", "steps\na run", "return an\nepisode"),
    *("regret\na run", "regret per\ncompleted", "final greedy\nvalue", "ends on\na best"),
)


class Group(NamedTuple):
    """A WORLD as it was typed, which may be a range."""

    typed: str
    worlds: int
    scenario: "Scenario"  # the first
    totals: "list[Totals]"  # for each agent


def print_summary(groups: list[Group], seeds: int, err: bool) -> None:
    from engine.doors.commands import stays_sure

    for index, (typed, worlds, scenario, totals) in enumerate(groups):
        first, last, episodes = scenario.seed, scenario.seed + seeds - 1, scenario.episodes or 0
        facts = [f"{worlds:,} worlds"] * (worlds > 1)
        facts.append(f"{episodes:,} episode{'s' * (episodes > 1)}")
        facts.append(f"seed {first}" if seeds == 1 else f"seeds {first} to {last}")
        world, is_sure = scenario.world, stays_sure(scenario)
        if worlds == 1 and not scenario.changes:
            facts.append(_optimum(world))
        title = "\n" * bool(index) + f"{typed} ({', '.join(facts)})"
        header, row = (_HEADER, _row) if is_sure else (_UNDER_CHANCE, _row_under_chance)
        rows = [(agent, *row(total)) for agent, total in zip(scenario.agents, totals, strict=True)]
        if world.is_endless and not any(c.trap or c.targets for c in scenario.changes):
            header, *rows = [(line[0], *line[3:6], *line[7:]) for line in (header, *rows)]
        print_table(header, rows, title=title, err=err)
        if world.rules.discount < 1:
            note = f"A value is discounted by {world.rules.discount:g} a step; a return is not."
            typer.echo(note, err=err)
        elif world.is_endless and world.optimum == math.inf:
            typer.echo("For values and regret, give a --discount below 1.", err=err)
        for agent, total in zip(scenario.agents, totals, strict=True):
            if 0 < total.routeless < total.episodes:
                measure = "waste" if is_sure else "regret"
                left_out = f"{total.routeless:,} of {total.episodes:,} episodes"
                typer.echo(f"{agent}: {measure} leaves out the {left_out} with no route.", err=err)
            if total.episodes < total.runs * episodes:
                played = f"{total.episodes:,} of {total.runs * episodes:,} episodes"
                typer.echo(f"{agent} ran out of moves after {played}.", err=err)


def _optimum(world: "World") -> str:
    if world.optimum == math.inf:
        return "no route" if world.is_sure else "no policy is sure to end"
    if world.is_sure:
        return f"optimum {_cost(world.optimum)}"
    return f"best value {_cost(-world.optimum)}"


def _row_under_chance(totals: "Totals") -> tuple[str, ...]:
    if not (episodes := totals.episodes):
        return ("-",) * (len(_UNDER_CHANCE) - 1)
    runs, lost = totals.runs, totals.runs - totals.routes
    has_regret = totals.routeless < episodes
    per_completed = _cost(totals.regret_per_completed) if totals.completed else "none completed"
    return (
        f"{totals.arrivals / episodes:.1%}",
        f"{totals.completed / episodes:.1%}",
        f"{totals.steps / runs:,.0f}",
        _cost(totals.reward / episodes),
        _cost(totals.regret / runs) if has_regret else "-",
        per_completed if has_regret else "-",
        f"none in {lost:,}" if lost else _cost(-totals.route_cost / runs),
        f"{totals.cheapest:,} of {runs:,}",
    )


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
    return f"{cost:,.0f}" if 1000 <= abs(cost) < 1e12 else f"{cost + 0.0:.5g}"
