"""What the window shows of an agent's mind: its overlays and its reasons, and their drawing."""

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
from engine.experiments.reports.boards import grids
from engine.experiments.reports.boards.branches import (
    Branch,
    Move,
    at_distance,
    branches_of,
    moves_of,
    name_of_move,
    reward_text,
    short_name,
)
from engine.experiments.reports.boards.figure import board_figure, snug_size
from engine.experiments.reports.boards.grids import grid_of
from engine.experiments.reports.boards.heat import SHADES, HeatScale, heat_colours, shared_scale
from engine.experiments.reports.boards.layers import (
    Painted,
    never_entered,
    own_noises,
    painted,
    percent,
    signed,
)
from engine.experiments.reports.boards.picture import Layered, Picture
from engine.experiments.reports.boards.survey import survey
from engine.experiments.reports.boards.thumbnail import thumbnail
from engine.simulation.last_seen import OUTDATED
from engine.simulation.verdict import Verdict, judged
from engine.simulation.views import (
    ERRORS,
    TRUE_MOVES,
    TRUE_ROUTE,
    TRUTHS,
    Views,
    chosen_overlays,
    fills,
)
