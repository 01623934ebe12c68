"""What the window shows of an agent's mind: its overlays and its reasons."""

from engine.agents.insight import (
    ActionHeat,
    AnyHeat,
    Arrows,
    Chain,
    Choice,
    Explanation,
    Flow,
    Focus,
    Fog,
    Heat,
    Layer,
    Marks,
    Overlay,
    Regions,
    Step,
)
from engine.experiments.reports import grids
from engine.experiments.reports.grids import grid_of
from engine.experiments.reports.heat import SHADES, HeatScale, heat_colours, shared_scale
from engine.simulation.last_seen import OUTDATED
from engine.simulation.verdict import Verdict, judged
from engine.simulation.views import ERRORS, TRUE_MOVES, TRUE_ROUTE, TRUTHS, Views
