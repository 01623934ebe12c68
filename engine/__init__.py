"""Wanderlab's engine. These names are its public API; docs/python.md shows them at work."""

from importlib import import_module
from typing import TYPE_CHECKING

from engine.agents.catalog import AGENTS
from engine.agents.parameters import choice, parameter, switch
from engine.errors import InputError
from engine.experiments.batch import Batch
from engine.formats.choices import OpenQuestionError
from engine.formats.loading import UntrustedError, load, load_world
from engine.formats.scenario.file import save
from engine.mdp.dynamics import Outcome
from engine.simulation import measures
from engine.simulation.change import Change
from engine.simulation.run import Run
from engine.simulation.scenario import Scenario
from engine.worlds.edit import Edit
from engine.worlds.generators.papers import paper_graph, paper_maze
from engine.worlds.graph import Graph
from engine.worlds.maze import Maze
from engine.worlds.table import Table
from engine.worlds.world import World

__all__ = [
    "AGENTS",
    "Batch",
    "Change",
    "Edit",
    "Graph",
    "InputError",
    "Maze",
    "OpenQuestionError",
    "Outcome",
    "Run",
    "Scenario",
    "Solution",
    "Table",
    "UntrustedError",
    "World",
    "check_lesson",
    "choice",
    "compare",
    "epsilon_greedy_policy",
    "evaluate",
    "export_world",
    "graph_from_matrix",
    "graph_from_networkx",
    "iterate",
    "load",
    "load_world",
    "maze_from_array",
    "mean",
    "measures",
    "paper_graph",
    "paper_maze",
    "parameter",
    "save",
    "solve",
    "switch",
    "table_from_arrays",
    "typicality",
]

# Imported when first asked for: they would slow every start, and gymnasium is an extra.
# WanderlabEnv is not in __all__, so that `from engine import *` works without it.
if TYPE_CHECKING:
    from engine.experiments.lesson_check import check_lesson, typicality
    from engine.experiments.statistics import mean
    from engine.formats.export import export_world
    from engine.formats.objects import graph_from_matrix, graph_from_networkx, maze_from_array
    from engine.formats.tables.arrays import table_from_arrays
    from engine.gymnasium_env import WanderlabEnv as WanderlabEnv
    from engine.planning.ad_hoc import compare, epsilon_greedy_policy
    from engine.planning.solution import Solution
    from engine.planning.solver import evaluate, iterate, solve
else:
    _LATE = {
        "experiments.lesson_check": ("check_lesson", "typicality"),
        "experiments.statistics": ("mean",),
        "formats.export": ("export_world",),
        "formats.objects": ("graph_from_matrix", "graph_from_networkx", "maze_from_array"),
        "formats.tables.arrays": ("table_from_arrays",),
        "gymnasium_env": ("WanderlabEnv",),
        "planning.ad_hoc": ("compare", "epsilon_greedy_policy"),
        "planning.solution": ("Solution",),
        "planning.solver": ("evaluate", "iterate", "solve"),
    }

    def __getattr__(name: str) -> object:
        for module, names in _LATE.items():
            if name in names:
                return getattr(import_module(f"engine.{module}"), name)
        raise AttributeError(f"module 'engine' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
