"""What the window shows of an agent's mind: its overlays and its reasons."""

from engine.agents.insight import (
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
from engine.simulation.last_seen import OUTDATED
from engine.simulation.verdict import Verdict, judged
from engine.simulation.views import TRUE_MOVES, TRUE_ROUTE, TRUTHS, Views
