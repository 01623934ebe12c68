"""A league's results as one figure."""

import math
from pathlib import PurePath
from typing import TYPE_CHECKING

from engine.agents.agent import Told
from engine.agents.catalog import agent_file
from engine.experiments.league.families import LEAGUE_FAMILIES
from engine.experiments.league.play import League, Standing
from engine.experiments.reports.figures import label, new_figure, printable
from engine.experiments.reports.palette import BLUE, INK, MUTED, VERMILION
from engine.readable import number, short

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_PANELS_ACROSS = 7


def figure(league: League) -> "Figure":
    """A panel for each family, and a row for each agent, the best over all families first."""
    standings = {family: league.standings(family) for family in league.families}
    places: dict[str, list[int]] = {}
    for rows in standings.values():
        for place, row in enumerate(rows):
            places.setdefault(row.agent, []).append(place)
    agents = sorted(places, key=lambda agent: sum(places[agent]) / len(places[agent]))
    names = _names(agents)
    across, down = min(len(standings), _PANELS_ACROSS), math.ceil(len(standings) / _PANELS_ACROSS)
    margin = 1.5 + 0.09 * max(map(len, names))
    size = margin + 1.9 * max(across, 2), min(0.8 + down * (1.1 + 0.3 * len(agents)), 100)
    drawn, panels = new_figure("Who explores best", down, across, size, sharey=True)
    drawn.set_layout_engine("constrained", wspace=0.06)
    for axes, (family, rows) in zip(panels, standings.items(), strict=False):
        _draw_family(axes, league, family, {agents.index(row.agent): row for row in rows})
    for axes in panels[len(standings) :]:
        axes.set_visible(False)
    panels[0].set_yticks(range(len(agents)), names)
    panels[0].set_ylim(len(agents) - 0.5, -0.5)
    drawn.supxlabel("◆ the leader. Less is better, except of reward", fontsize=12.5, color=INK)
    return drawn


def _draw_family(axes: "Axes", league: League, family: str, rows: dict[int, Standing]) -> None:
    from matplotlib.ticker import LogLocator, NullLocator

    ranking, shown = LEAGUE_FAMILIES[family].ranking, []
    for y, row in rows.items():
        score = row.means[ranking.name]
        if not 0 < score.mean < math.inf:  # which a logarithmic axis cannot show
            x, side = (0.97, "right") if score.mean > 0 else (0.03, "left")
            text, where = "no arrival" if score.mean > 0 else "0", axes.get_yaxis_transform()
            axes.text(x, y, text, transform=where, ha=side, va="center", color=MUTED)
            continue
        sees = Told.TRUTH in league.told[row.agent]
        shade = VERMILION if row.leads else MUTED if sees else BLUE
        axes.plot([max(score.low, score.mean / 10), score.high], [y, y], color=shade)
        axes.plot(score.mean, y, "D" if row.leads else "o", color=shade, markersize=5.5)
        shown.append(score.mean)
    axes.set_xlim(min(shown, default=1) / 3.2, max(shown, default=1) * 3.2)
    axes.set_xscale("log")
    axes.xaxis.set_major_locator(LogLocator(numticks=5))
    axes.xaxis.set_major_formatter(lambda x, _: short(x) if x >= 1 else number(x))
    axes.xaxis.set_minor_locator(NullLocator())
    label(axes, x=ranking.title, title=LEAGUE_FAMILIES[family].title)


def _names(agents: list[str]) -> list[str]:
    """The SPECs, without the folder that all the files share."""
    files = [PurePath(agent) for agent in agents if agent_file(agent)]
    folders = files[0].parents if files else ()
    shared = next((f for f in folders if all(f in file.parents for file in files)), None)
    names = (PurePath(a).relative_to(shared) if shared and agent_file(a) else a for a in agents)
    return [printable(str(name)) for name in names]
