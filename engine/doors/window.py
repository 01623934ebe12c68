"""What the window, its lessons and its recordings need."""

from engine.agents.agent import Told
from engine.agents.baselines.human import Human
from engine.agents.catalog import Spec, agent_file, parse_spec, reread
from engine.agents.parameters import Parameter, Setting
from engine.disk import decode, read_bytes, replacing, write_text
from engine.errors import located
from engine.experiments.luck import SEEDS, Band, rerun
from engine.experiments.reports import figures
from engine.experiments.reports.figures import Curve
from engine.experiments.reports.report import made_folder
from engine.experiments.reports.sweep_chart import sweep_chart
from engine.experiments.sweep import Sweep, sweep
from engine.formats.choices import Choices
from engine.formats.export import world_as_text
from engine.formats.graphs.costs import NO_COST
from engine.formats.loading import (
    bundled_scenarios,
    format_titles,
    is_scenario,
    is_world_file,
    read_path,
    scenario_from_table,
    scenario_read,
)
from engine.formats.mazes.legend import MEANINGS, parsed_legend
from engine.formats.reading import Question, Reading
from engine.formats.results.episodes_csv import export_episodes
from engine.formats.scenario.file import parse_toml
from engine.lessons.draft import Draft, DraftSlide, Take, pointers
from engine.lessons.file import (
    bundled_lessons,
    is_lesson,
    load_lesson,
    own_text,
    read_lesson,
    save_lesson,
)
from engine.lessons.lesson import Cue, Lesson, Pointer, Slide
from engine.lessons.markup import Span, check_formulas, spans, typeset
from engine.lessons.writing import write_lesson
from engine.planning.solver import SWEEP_WATCHER
from engine.race.gauge import Gauge, gauge_for, running_mean
from engine.race.history import RECENT, History, Trace
from engine.race.lab import Lab
from engine.race.lane import Lane
from engine.race.race import MAX_LANES, Race
from engine.race.revision import from_the_top
from engine.readable import number, short
from engine.simulation.alike import alike, shared
from engine.simulation.change import checked
from engine.simulation.timing import due_at, is_due
from engine.simulation.variation import Axis, changes_without, world_axes
from engine.worlds.edit import LAYERS, LOSES_THE_TRIP, MAX_COST, WHOLES, Cell, split_row
from engine.worlds.generators.families import FAMILIES, Member, members
from engine.worlds.generators.papers import PAPER_MAZES
from engine.worlds.maze import EAST, MOVES, SOUTH
from engine.worlds.rules import CHANCE, NUMBERS, PUSH, REWARD, SIZE, Limits
from engine.worlds.world import FREE, PIT, REMOVED, WALL
