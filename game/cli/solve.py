"""wanderlab solve"""

import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from game.cli.bad_input import check_outputs, refusing_bad_input
from game.cli.options import Trust
from game.cli.tables import print_table
from game.cli.world_flags import Flags, open_world, with_world_flags

if TYPE_CHECKING:
    from engine import Solution

_ROUTE_SHOWN = 20  # states


@with_world_flags
def solve(
    world: Annotated[
        str, typer.Argument(metavar="WORLD", help="A name, such as graph, or a file.")
    ],
    rate: Annotated[
        float, typer.Option(metavar="R", help="Entropy as a share of its maximum, from 0 to 1.")
    ] = 0.0,
    rate_at: Annotated[
        list[str] | None,
        typer.Option(metavar="STATE=R", help="A state's own rate; may be repeated."),
    ] = None,
    entropy_at: Annotated[
        list[str] | None,
        typer.Option(metavar="STATE=E", help="A state's own entropy, in nats; may be repeated."),
    ] = None,
    discount: Annotated[
        float | None,
        typer.Option(metavar="A", help="What a cost counts, one step later; else the world's."),
    ] = None,
    average: Annotated[
        bool, typer.Option("--average", help="Seek the highest reward per step in the long run.")
    ] = False,
    dial: Annotated[
        str | None,
        typer.Option(metavar="origin|destination", help="Keep only Dial's efficient moves."),
    ] = None,
    method: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="fastest, or the paper's iteration: from-policy (Eq. 3.4) or from-zero (Eq. 3.8).",
        ),
    ] = "fastest",
    sweeps: Annotated[
        int, typer.Option(metavar="N", help="Stop the paper's iteration after this many.")
    ] = 100_000,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    states: Annotated[
        Path | None,
        typer.Option(metavar="FILE.csv", help="Write each state's value, entropy and theta."),
    ] = None,
    edges: Annotated[
        Path | None,
        typer.Option(metavar="FILE.csv", help="Write each move's chance and expected traffic."),
    ] = None,
    trust: Trust = False,
    *,
    flags: Flags,
) -> None:
    """Find the cheapest policy at a fixed exploration rate."""
    with refusing_bad_input():
        from engine import solve as solve_world
        from engine.doors.commands import write_edges, write_states

        loaded = open_world(world, flags, trust)
        check_outputs(states, edges)
        solution = solve_world(
            loaded,
            rate,
            rates=_by_state("--rate-at", rate_at),
            entropy=_by_state("--entropy-at", entropy_at) or None,
            discount=discount,
            average=average,
            dial=dial and dial.casefold(),
            method=method.casefold(),
            sweeps=sweeps,
        )
        if states:
            write_states(states, solution)
        if edges:
            write_edges(edges, solution)
        route = [solution.world.name(state) for state in solution.world.numbers(solution.route)]
        if as_json:
            typer.echo(json.dumps(_facts(solution, route)))
        else:
            print_table((), _summary(solution, route), words=2, title=f"{world} at rate {rate:g}")
        if solution.failure:
            typer.echo(f"wanderlab: this is not the optimum: {solution.failure}", err=True)


def _by_state(flag: str, pairs: list[str] | None) -> dict[str, float]:
    from engine import InputError

    numbers = {}
    for pair in pairs or ():
        state, _, number = pair.rpartition("=")
        try:
            numbers[state] = float(number if state else "")
        except ValueError:
            raise InputError(f"{flag}: write {pair!r} as STATE=NUMBER") from None
    return numbers


def _facts(solution: "Solution", route: list[str]) -> dict[str, object]:
    numbers = {
        "expected_cost": solution.expected_cost,
        "shortest_cost": solution.shortest_cost,
        "value": 0.0 - solution.expected_cost,
        "arrival": solution.arrival,
        **({} if solution.gain is None else {"gain": solution.gain}),
    }
    return {
        **{name: each if math.isfinite(each) else None for name, each in numbers.items()},
        "route": route,
        "arrives": solution.arrives,
        "converged": solution.converged,
        "sweeps": solution.sweeps,
        "failure": solution.failure or None,
    }


def _summary(solution: "Solution", route: list[str]) -> list[tuple[str, str]]:
    if solution.gain is not None:
        endings = "" if solution.world.chance_dynamics.is_endless else ", episode after episode"
        gain = f"{_number(solution.gain)} a step{endings}"
        return [("gain", gain), ("sweeps", f"{solution.sweeps:,}")]
    if not solution.world.is_sure:
        return _summary_under_chance(solution)
    rows = [("expected cost", _number(solution.expected_cost))]
    if not route:
        return [*rows, ("cheapest route", "none: no target can be reached")]
    length = f"{solution.shortest_cost:,.7g}, in {len(route) - 1:,} move{'s' * (len(route) != 2)}"
    if len(route) > _ROUTE_SHOWN:
        route = [*route[: _ROUTE_SHOWN // 2], "...", *route[-_ROUTE_SHOWN // 2 :]]
    rows += [("shortest cost", length), ("cheapest route", " > ".join(route))]
    if pruned := solution.pruned.sum():
        rows.append(("pruned", f"{pruned:,} of {pruned + solution.admissible.sum():,} moves"))
    if not solution.arrives:
        rows.append(("arrives", "not always"))
    return [*rows, ("sweeps", f"{solution.sweeps:,}")]


def _summary_under_chance(solution: "Solution") -> list[tuple[str, str]]:
    world = solution.world
    if math.isinf(solution.shortest_cost):
        advice = "give a --discount below 1, or --average"
        return [("value", f"none: no policy is sure to end; {advice}")]
    name, sign = ("value", -1) if world.states_rewards else ("expected cost", 1)
    rows = [
        (name, _number(sign * solution.expected_cost)),
        ("at rate 0", _number(sign * solution.shortest_cost)),
    ]
    if world.rules.discount < 1:
        rows.append(("discount", f"{world.rules.discount:g}"))
    if world.targets:
        rows.append(("chance of arriving", _number(solution.arrival)))
    return [*rows, ("sweeps", f"{solution.sweeps:,}")]


def _number(number: float) -> str:
    return f"{number + 0.0:,.7g}" if math.isfinite(number) else "none"
