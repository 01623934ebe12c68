"""The figures, the table and the claims of Achbany et al. 2005."""

from engine.experiments.achbany import drop, method, traffic
from engine.experiments.reports.report import Progress, Report, unwatched
from engine.worlds.generators.papers import INNER_EDGES


def reproduce(progress: Progress = unwatched, *, seeds: int = 20, graphs: int = 200) -> Report:
    """Each simulation runs with `seeds` seeds, and the method is tried on `graphs` costings."""
    report = Report(
        "Achbany et al. 2005, reproduced",
        "“Managing the Exploration/Exploitation Trade-Off in Reinforcement Learning” fixes the "
        "entropy of each state's choice, and finds the cheapest policy that has it. The graph here "
        "has the nodes and the outer edges that section 6 describes. The text does not give the "
        f"inner edges: these {len(INNER_EDGES)} are ours, so our numbers may differ. "
        f"Each simulation ran with {seeds} seeds. Brackets hold 95% confidence intervals.",
    )
    progress(0.0, "the first experiment")
    traffic.add_to(report, seeds)
    progress(0.3, "the second experiment")
    drop.add_to(report, seeds)
    progress(0.6, "the method, on random costs")
    method.add_to(report, graphs)
    progress(1.0, "writing")
    return report
