"""What the quick commands need: run, solve, export and list."""

from engine.disk import check_writable, replacing, sparing_files_in_use
from engine.errors import located
from engine.experiments.batch import Result, world_range
from engine.experiments.reports.figures import format_of, save_chart
from engine.experiments.reports.report import Progress
from engine.experiments.summary import LearningCurves, Totals, returns_add_up, stays_sure
from engine.formats.choices import Choices
from engine.formats.loading import bundled_scenarios, open_world
from engine.formats.results.episodes_csv import HEADER, episode_rows
from engine.formats.results.solution_csv import write_edges, write_states
from engine.formats.scenario.file import parse_toml
from engine.race.history import replays_alike
from engine.worlds.generators.families import FAMILIES
from engine.worlds.world import solvable
