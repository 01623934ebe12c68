"""Li et al. (2019), section 5: every figure and table, and a verdict on each claim."""

import numpy as np

from engine.experiments.li import figures
from engine.experiments.li.claims import censored, claims, milliseconds
from engine.experiments.li.runs import (
    AGENTS,
    EPISODES,
    LATE_MAZES,
    MOVED,
    WALLED,
    Findings,
    Record,
    Records,
    measure,
)
from engine.experiments.reports.report import Progress, Report, tally, unwatched
from engine.experiments.statistics import mean
from engine.formats.loading import load
from engine.simulation import measures
from engine.simulation.scenario import Scenario
from engine.worlds.generators.papers import PAPER_MAZES

_MEASURING = 0.6  # its share of the time
_PAPER_TABLE_7 = {"sfw": (4.9307, 74.135), "ql": (0.5382, 61.024), "qlm": (0.8472, 61.5)}  # s, MB


def reproduce(progress: Progress = unwatched, mazes: int = PAPER_MAZES) -> Report:
    found = measure(mazes, lambda share, doing: progress(share * _MEASURING, doing))
    report = Report(
        "Li et al. (2019), reproduced",
        "H. Li, T. Chen, H. Teng and Y. Jiang, “A Graph-Based Reinforcement Learning Method with "
        "Converged State Exploration and Exploitation”. The authors' mazes are not published, so "
        f"these are {mazes} of our own, made to their description. Each agent plays {EPISODES} "
        "episodes in each. Brackets hold 95% confidence intervals over mazes. In a mean of episode "
        f"numbers, one that never came counts as {EPISODES + 1}.",
        claims(found),
    )
    changes = _walls, _target, _shortcut, _late_changes
    parts = _single_mazes, _all_mazes, _selection, *changes, _computation
    for index, part in enumerate(parts):
        progress(_MEASURING + (1 - _MEASURING) * index / len(parts), "drawing")
        part(report, found)
    tables = {("still", agent): records for agent, records in found.still.items()}
    tables |= {("still, longer", agent): records for agent, records in found.longer.items()}
    tables |= {(kind, "sfw"): records for kind, records in found.scheduled.items()}
    tables |= {(f"{kind} late", agent): records for (kind, agent), records in found.late.items()}
    tables |= {("shortcut opened", agent): records for agent, records in found.opened.items()}
    rows = (
        (*key, *(int(value) if value.is_integer() else value for value in row))
        for key, records in tables.items()
        for row in records.tolist()
    )
    report.data("mazes", ("experiment", "agent", *Record._fields), rows)
    return report


def _single_mazes(report: Report, found: Findings) -> None:
    report.section("Single mazes")
    caption = "Fig. 4. Each has 16×16 cells, 46 walls and four traps. A shortest route is drawn."
    report.figure("fig-04", figures.sample_mazes(), caption)
    for first, what, y, of in (
        (5, "Steps per episode", "Steps", lambda episodes: episodes["steps"]),
        (7, "Exploration efficiency", "States seen per step", measures.exploration_efficiency),
    ):
        for number, maze in enumerate((25, 908), first):
            name = f"li-maze-{maze}"
            figure = figures.by_episode(f"{what} in maze {maze}", y, load(name), of)
            note = "A short episode may be one that ended in a trap."
            if first == 7:
                note = "Distinct states so far, over steps so far."
            report.figure(f"fig-{number:02}", figure, f"Fig. {number}. {note} Scenario: {name}.")


def _all_mazes(report: Report, found: Findings) -> None:
    report.section(
        "All mazes",
        "The paper does not say when Q-learning has converged. Here an agent has converged once "
        "its greedy route, the one that it would take without exploring, reaches the target and "
        "keeps its length to the end. SFW then explores on until it has ruled out a shorter "
        "route; the episode from which it only repeats itself is the paper's Definition 3.",
    )
    _overview(report, found, "still", AGENTS)
    sfw = found.still["sfw"]
    for lane, agent in enumerate(AGENTS[1:], 1):
        series = {
            f"{agent}: greedy route is final": (lane, censored(found.still[agent], "convergence")),
            "sfw: stops exploring": (5, censored(sfw, "repetition")),
            "sfw: greedy route is final": (0, censored(sfw, "convergence")),
        }
        report.figure(
            f"fig-{8 + lane:02}",
            figures.by_maze(f"Convergence: {agent} and SFW", "Episode", series),
            f"Fig. {8 + lane}. An agent with no route in the end stands at {EPISODES + 1}.",
        )
    for lane, agent in enumerate(AGENTS[1:], 1):
        routes = found.still[agent]["final_route"]
        series = {agent: (lane, routes), "sfw": (0, sfw["final_route"])}
        report.figure(
            f"fig-{10 + lane}",
            figures.by_maze(f"The final route: {agent} and SFW", "Steps", series),
            f"Fig. {10 + lane}. The greedy route after {EPISODES} episodes. Lengths are even "
            f"numbers; the two agents are drawn a little apart. Mazes where {agent} has no route, "
            f"which are left out: {np.isnan(routes).sum()}.",
        )
    series = {agent: (lane, found.still[agent]["efficiency"]) for lane, agent in enumerate(AGENTS)}
    title, y = "Exploration efficiency at convergence", "States seen per step"
    caption = "Fig. 13. Distinct states over steps, when the greedy route became final."
    report.figure("fig-13", figures.by_maze(title, y, series, logarithmic=True), caption)


def _selection(report: Report, found: Findings) -> None:
    report.section(
        "How Q-learning picks a move",
        "Table 4 gives “ε-greedy 0.9”. By Eq. 1 that is the chance of a random move; we take it as "
        "the chance of the greedy one, which is epsilon=0.1 here. Both readings follow, beside "
        "softmax (Eq. 3), for which the paper gives no temperature: ours is 0.001. Values far "
        "from the target stay well below that, so softmax there is nearly a random walk.",
    )
    agents = tuple(sorted(found.still.keys() - {"sfw"}, key=lambda agent: agent.split(":")))
    _overview(report, found, "selection", agents)
    title = f"Ways to pick a move in maze 25, mean of {figures.SEEDS} seeds"
    figure = figures.learning_curves(load("li-selection"), figures.SEEDS, title)
    report.figure("selection", figure, "Bands are 95% intervals. Scenario: li-selection.")


def _overview(report: Report, found: Findings, name: str, agents: tuple[str, ...]) -> None:
    header = "agent", "ends on a shortest route", "steps", "episodes in a trap", "converges at"
    rows = (
        (
            agent,
            tally((records := found.still[agent])["shortest"] == 1),
            f"{mean(records['steps']):,.0f}",
            f"{mean(records['traps']):.1f}",
            f"{mean(censored(records, 'convergence')):.1f}",
        )
        for agent in agents
    )
    report.table(name, header, rows, "Means over the mazes.")


def _walls(report: Report, found: Findings) -> None:
    report.section(
        "Walls on the route",
        "The episodes and the numbers of cells are the paper's. Our maze 8 is not theirs, so each "
        "wall falls on the route that SFW has then: half way, a third of the way, and at its end.",
    )
    scenario = load("li-walls")
    stops = _changes_table(report, "table-5", scenario, (16, 18, 25, 34), found.scheduled[WALLED])
    first, second, third = (change.episode or 0 for change in scenario.changes)
    after = 1, stops[0], first, stops[1], second, stops[2], third, stops[3]
    _changes_figures(report, 14, "li-walls", after)


def _target(report: Report, found: Findings) -> None:
    report.section("A moved target", "The target moves from the centre to the lower left corner.")
    scenario = load("li-target")
    stops = _changes_table(report, "table-6", scenario, (14, 21), found.scheduled[MOVED])
    after = 1, stops[0], scenario.changes[0].episode or 0, stops[1]
    _changes_figures(report, 15, "li-target", after)


def _shortcut(report: Report, found: Findings) -> None:
    report.section(
        "A shortcut opens",
        "Each of the paper's changes breaks SFW's route, so SFW runs into it. Here a barrier makes "
        "the way at least a quarter longer, and a door opens in it between episodes 101 and 200 of "
        "300. The old route still works, so only an agent that still explores can find the door.",
    )
    header = "agent", "ends with a route", "with a shortest", "waste after the change"
    rows = ((agent, *_routes(r), f"{mean(r['waste']):,.0f}") for agent, r in found.opened.items())
    report.table("shortcut", header, rows, "These are the worlds of the league's shortcut family.")
    figure = figures.learning_curves(load("shortcut").with_agents(AGENTS))
    report.figure("shortcut", figure, "One run of each agent. Scenario: shortcut.")


def _changes_table(
    report: Report, name: str, scenario: Scenario, paper: tuple[int, ...], everywhere: Records
) -> list[int]:
    """Return the episode at which SFW stops exploring, or its last, in each state of the maze."""
    changes = [(1, "none yet")] + [
        (change.episode or 0, f"{kind} {', '.join(map(str, cells))}")
        for change in scenario.changes
        for kind, cells in (("wall on", change.wall), ("target to", change.targets))
        if cells
    ]
    stretches = measures.stretches(scenario.run().play(EPISODES))
    stops = [measures.repetition_episode(stretch) for stretch in stretches]
    rows = (
        (*change, int(part["optimum"][-1]), measures.convergence_episode(part), stop, theirs)
        for change, part, stop, theirs in zip(changes, stretches, stops, paper, strict=True)
    )
    header = "episode", "change", "shortest route", "route is final", "stops exploring", "the paper"
    caption = (
        f"{name.replace('-', ' ').title()}. SFW in {scenario.name.replace(':', ' ')}. A dash: not "
        f"before the next change. Over the {len(everywhere)} mazes that allow such changes, it "
        f"last stops exploring at episode {mean(censored(everywhere, 'repetition')):.1f}."
    )
    report.table(name, header, rows, caption)
    return [stop or int(part["episode"][-1]) for stop, part in zip(stops, stretches, strict=True)]


def _changes_figures(report: Report, number: int, name: str, after: tuple[int, ...]) -> None:
    scenario = load(name)
    report.figure(
        f"fig-{number}",
        figures.snapshots(scenario, after),
        f"Fig. {number}. In pairs: SFW after the first episode in each state of the maze, and once "
        f"it has settled there. The line is its greedy route, if that arrives. Scenario: {name}.",
    )
    figure = figures.learning_curves(scenario)
    report.figure(f"fig-{number}-costs", figure, "All three agents under the same changes.")


def _late_changes(report: Report, found: Findings) -> None:
    report.section(
        "Q-learning under change",
        "The paper shows only SFW under change, and by episode 18 Q-learning has no route to lose. "
        f"So here each agent first has {EPISODES} episodes. Then a wall falls on the middle of its "
        f"own route, or the target moves as above, and it has {EPISODES} more.",
    )
    header = "change", "agent", "ends with a route", "with a shortest", "steps after the change"
    rows = ((*key, *_routes(r), f"{r['steps'].mean():,.0f}") for key, r in found.late.items())
    caption = (
        f"Of the first {LATE_MAZES} mazes, since a lost Q-learner takes millions of steps: those "
        "in which the corner can be reached, or the agent has a route that a wall can fall on. A "
        "few lost runs make up most of the steps, so their mean has no interval that would hold."
    )
    report.table("late-changes", header, rows, caption)


def _routes(records: Records) -> tuple[str, str]:
    """How many end with a route, and with a shortest one."""
    return tally(records["final_route"] > 0), tally(records["shortest"] == 1)


def _computation(report: Report, found: Findings) -> None:
    report.section("Computation")
    times = "CPU a maze, ms", "the paper's, ms"
    header = "agent", *times, "tables, kB", "peak, kB", "the paper's, kB"
    rows = (
        (
            agent,
            f"{milliseconds(found.still[agent]):.3f}",
            round(seconds * 1000),
            *(round(size / 1000) for size in found.memory[agent]),
            round(megabytes * 1000),
        )
        for agent, (seconds, megabytes) in _PAPER_TABLE_7.items()
    )
    caption = (
        "Table 7. Our times are medians, of compiled code on this computer. Our memory is what one "
        "run allocates; the paper's figures are over 60 MB even for ql's small table, so they "
        "seem to be of the whole process."
    )
    report.table("table-7", header, rows, caption)
