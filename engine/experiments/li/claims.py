"""What Li et al. (2019) claim, judged on our runs."""

from collections.abc import Iterator

import numpy as np

from engine.compiled import Flags, Floats
from engine.experiments.li.runs import AGENTS, EPISODES, MOVED, WALLED, Findings, Records
from engine.experiments.reports.report import Claim, tally, verdict
from engine.experiments.statistics import mean, paired_difference, proportion

_LEARNERS = AGENTS[1:]


def claims(found: Findings) -> list[Claim]:
    return [*_speed(found), *_routes(found), *_change(found), *_computation(found)]


def censored(records: Records, field: str) -> Floats:
    """An episode that never came counts as the one after the last."""
    return np.where(np.isnan(records[field]), EPISODES + 1, records[field])


def milliseconds(records: Records) -> float:
    """The median of a run, with no interval: a busy computer slows many runs together."""
    return 1000 * float(np.median(records["cpu_seconds"]))


def _count(flags: Flags) -> str:
    share = proportion(flags)
    return f"{tally(flags)} mazes ({share.low:.1%} to {share.high:.1%})"


def _of_every_maze(source: str, statement: str, measured: str, true: Flags) -> Claim:
    rule = "Holds if so in every maze; partly if in 95% of them."
    return Claim(source, statement, measured, verdict(true.all(), true.mean() >= 0.95), rule)


def _settles(records: Records) -> Flags:
    """It ends up walking a shortest route in every episode."""
    return np.asarray((records["shortest"] == 1) & ~np.isnan(records["repetition"]))


def _speed(found: Findings) -> Iterator[Claim]:
    sfw, ql, qlm = (found.still[agent] for agent in AGENTS)
    settled, stops = _settles(sfw), censored(sfw, "repetition")
    yield _of_every_maze(
        "Theorem 1",
        "SFW's exploration converges to a shortest route",
        f"It ends up repeating a shortest route in {_count(settled)}.",
        settled,
    )
    yield _of_every_maze(
        "Section 5.2.2",
        "SFW converges after no more than 20 episodes",
        f"It stops exploring by episode 20 in {_count(stops <= 20)}: at episode "
        f"{np.median(stops):g} in the median, and {stops.max():g} at the latest.",
        stops <= 20,
    )
    leads = [paired_difference(censored(other, "convergence"), stops) for other in (ql, qlm)]
    yield Claim(
        "Figs. 9 and 10",
        "SFW converges sooner than ql and qlm",
        f"It stops exploring {leads[0]:.1f} episodes before ql's greedy route is final, "
        f"and {leads[1]:.1f} before qlm's.",
        verdict(*(lead.low > 0 for lead in leads)),
        "Holds if both paired intervals lie above 0.",
    )
    slow = [~(found.longer[agent]["convergence"] <= EPISODES) for agent in _LEARNERS]
    yield Claim(
        "Section 5.2.2",
        "ql and qlm need as many as 100+ episodes",
        f"In runs of {2 * EPISODES}, the greedy route is not final by episode {EPISODES} in "
        f"{_count(slow[0])} for ql, and in {_count(slow[1])} for qlm.",
        verdict(*(flags.any() for flags in slow)),
        "Holds if each of them does in some maze.",
    )
    saved = [paired_difference(a["steps"], b["steps"]) for a, b in ((qlm, sfw), (ql, qlm))]
    yield Claim(
        "Figs. 5 and 6",
        "SFW takes fewer steps than qlm, and qlm than ql",
        f"In a maze SFW takes {saved[0]:,.0f} fewer than qlm, and qlm {saved[1]:,.0f} "
        "fewer than ql.",
        verdict(*(steps.low > 0 for steps in saved)),
        "Holds if both paired intervals lie above 0.",
    )
    gains = [
        paired_difference(a["efficiency"], b["efficiency"]) for a, b in ((sfw, qlm), (qlm, ql))
    ]
    yield Claim(
        "Figs. 7, 8 and 13",
        "SFW explores more efficiently than qlm, and qlm than ql",
        "States seen per step at convergence: "
        + "; ".join(f"{a} {mean(found.still[a]['efficiency']):.4f}" for a in AGENTS)
        + ".",
        verdict(*(gain.low > 0 for gain in gains)),
        "Holds if the paired intervals of both differences lie above 0.",
    )


def _routes(found: Findings) -> Iterator[Claim]:
    best = found.still["sfw"]["final_route"]
    within = (best >= 15) & (best <= 20)
    yield _of_every_maze(
        "Figs. 11 and 12",
        "SFW's routes are 15 to 20 steps long",
        f"They are in {_count(within)}, and range from {best.min():g} to {best.max():g}.",
        within,
    )
    ratios = [found.still[agent]["final_route"] / best for agent in _LEARNERS]
    lost = [np.isnan(ratio) for ratio in ratios]
    excess = [mean(ratio[~np.isnan(ratio)] - 1) for ratio in ratios]
    yield Claim(
        "Figs. 11 and 12",
        "The routes of ql and qlm are much longer",
        f"The greedy route does not arrive at all in {_count(lost[0])} for ql, and in "
        f"{_count(lost[1])} for qlm. In the others it is longer by {excess[0]:.1%} for ql, and by "
        f"{excess[1]:.1%} for qlm.",
        verdict(*(share.low > least for share in excess for least in (0, 0.25))),
        "Holds if both are longer by 25% where they arrive; partly if longer at all.",
    )
    doubled = [(ratio >= 2) | np.isnan(ratio) for ratio in ratios]
    walks = [found.still[agent]["last_walk"] >= 2 * best for agent in ("ql", "ql:epsilon=0.9")]
    yield Claim(
        "Section 5.2.2",
        "In quite a few mazes they are twice as long",
        f"The greedy route is so, or does not arrive, in {_count(doubled[0])} for ql, and in "
        f"{_count(doubled[1])} for qlm. With its random moves, ql's last episode arrives by "
        f"so long a walk in {walks[0].sum()} mazes, or in {walks[1].sum()} if 90% of its "
        "moves are random.",
        verdict(*(flags.mean() >= 0.02 for flags in doubled)),
        "Holds if the greedy route is so in 2% of the mazes for both.",
    )


def _change(found: Findings) -> Iterator[Claim]:
    for kind, source, statement, episode in (
        (WALLED, "Table 5, Fig. 14", "SFW converges again when walls block its route", 29),
        (MOVED, "Table 6, Fig. 15", "SFW converges again when the target moves", 18),
    ):
        records = found.scheduled[kind]
        settled = _settles(records)
        yield _of_every_maze(
            source,
            statement,
            f"It ends up repeating a shortest route in {_count(settled)}, from "
            f"{mean(censored(records, 'repetition') - episode):.1f} episodes after the last "
            "change.",
            settled,
        )
    finds = {agent: records["shortest"] == 1 for agent, records in found.opened.items()}
    yield _of_every_maze(
        "Beyond section 5.3, which opens no wall",
        "SFW adapts to a changing maze also when a shortcut opens",
        "100 to 200 episodes after a door opens, the greedy route is a shortest one for "
        + "; ".join(f"{agent} in {_count(flags)}" for agent, flags in finds.items())
        + ". SFW does not look at a known wall while it has a route.",
        finds["sfw"],
    )
    arrives = {
        (kind, agent): ~np.isnan(records["final_route"])
        for (kind, agent), records in found.late.items()
        if agent in _LEARNERS
    }
    yield Claim(
        "Section 6",
        "Q-learning fails to work in a changing maze",
        f"{EPISODES} episodes after a change, the greedy route reaches the target for "
        + "; ".join(f"{agent}, {kind}: {_count(f)}" for (kind, agent), f in arrives.items())
        + ".",
        verdict(*(proportion(flags).high < 0.5 for flags in arrives.values())),
        "Holds if all four intervals lie below one half; partly if some do.",
    )


def _computation(found: Findings) -> Iterator[Claim]:
    times = {agent: milliseconds(found.still[agent]) for agent in AGENTS}
    yield Claim(
        "Table 7",
        "SFW takes more CPU time than ql and qlm",
        "Milliseconds a maze: " + "; ".join(f"{a} {t:.3f}" for a, t in times.items()) + ".",
        verdict(*(times["sfw"] > times[agent] for agent in _LEARNERS)),
        "Holds if its median is greater than both of theirs.",
    )
    sfw, ql, qlm = (found.memory[agent][1] / 1000 for agent in AGENTS)
    yield Claim(
        "Table 7",
        "SFW takes more memory, and ql and qlm about the same",
        f"The peak of a run: sfw {sfw:,.0f} kB; ql {ql:,.0f} kB; qlm {qlm:,.0f} kB.",
        verdict(sfw > max(ql, qlm), abs(ql / qlm - 1) < 0.1),
        "Holds if SFW's is the largest and the others are within 10%.",
    )
