"""What Play needs, in the window and in `check`."""

from engine.experiments.level_check import check_level
from engine.formats.safe_csv import write_table
from engine.levels.attempt import Attempt, Result, judged, save_attempt, walked
from engine.levels.catalog import (
    campaign,
    is_attempt,
    is_level,
    load_attempt,
    load_level,
    names_a_level,
    with_marks,
)
from engine.levels.expedition import LETTERS, Expedition, Explorer, Loss
from engine.levels.file import level_files
from engine.levels.level import Answer, Kind, Level, Piece
from engine.levels.marks import rewrite_marks
from engine.levels.rules import MUD_COST, ON_CELLS, board_of, change_of, used, why_not
from engine.levels.trial import Trial, replayed, tried
from engine.levels.walking import Footstep
