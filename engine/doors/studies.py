"""What the long commands need: league and reproduce."""

from engine.errors import unknown
from engine.experiments.achbany.reproduce import reproduce as reproduce_achbany
from engine.experiments.league import results as league_report
from engine.experiments.league.families import LEAGUE_FAMILIES
from engine.experiments.league.play import play_league
from engine.experiments.li.reproduce import reproduce as reproduce_li
from engine.experiments.reports.report import made_folder
