"""Wanderlab's engine. These names are its public API; docs/python.md shows them at work."""

from engine.agents.catalog import AGENTS
from engine.agents.parameters import choice, parameter, switch
from engine.errors import InputError
from engine.experiments.batch import Batch
from engine.formats.choices import OpenQuestionError
from engine.formats.export import export_world
from engine.formats.loading import UntrustedError, load, load_world
from engine.formats.objects import graph_from_matrix, graph_from_networkx, maze_from_array
from engine.formats.scenario.file import save
from engine.mdp.dynamics import Outcome
from engine.planning.solution import Solution
from engine.planning.solver import evaluate, iterate, solve
from engine.simulation.change import Change
from engine.simulation.run import Run
from engine.simulation.scenario import Scenario
from engine.worlds.edit import Edit
from engine.worlds.generators.papers import paper_graph, paper_maze
from engine.worlds.graph import Graph
from engine.worlds.maze import Maze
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
    "UntrustedError",
    "World",
    "choice",
    "evaluate",
    "export_world",
    "graph_from_matrix",
    "graph_from_networkx",
    "iterate",
    "load",
    "load_world",
    "maze_from_array",
    "paper_graph",
    "paper_maze",
    "parameter",
    "save",
    "solve",
    "switch",
]
