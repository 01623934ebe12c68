"""The board of a level under way: the player's fog, or the agent's maze with the pieces on it."""

import math
import time
from collections.abc import Sequence
from functools import partial
from itertools import accumulate

import numpy as np
import pygame
from pygame import Rect, Vector2

from engine import Maze
from engine.doors.play import LETTERS, Footstep, change_of
from engine.doors.window import number
from game.boards.symbols import gem, symbol
from game.play.pictures import sprites
from game.play.pictures.maze_view import MazeView
from game.play.pictures.motion import (
    LINGERS,
    WAYS,
    Pose,
    draw_burst,
    draw_character,
    draw_word,
    popped,
    seconds_of,
)
from game.play.state.puzzle import Puzzle
from game.play.state.walk import Walk
from game.ui.icons import icon
from game.ui.input import Press
from game.ui.theme import Colour, mix
from game.ui.widgets import Ui

_LIFTING, _LANDING = 0.25, 0.22  # seconds
_LONGEST_SHOW = 9.0  # seconds; a longer walk is hurried
_ROSE = 214, 64, 132


def draw_fog_board(ui: Ui, walk: Walk, rect: Rect, hat: str) -> bool:
    """Return whether it is still moving."""
    expedition, theme, now = walk.expedition, ui.theme, time.monotonic()
    view, steps = MazeView(ui, rect, expedition.you.world), expedition.you.steps
    view.draw_tray()
    for cell in range(view.maze.states):
        if world := expedition.memory.get(cell):
            view.draw_cell(world, cell)
        if (lifted := (now - walk.met_at.get(cell, -math.inf)) / _LIFTING if world else 0) < 1:
            view.draw_fog(cell, lifted)
    trail = [step.state for step in expedition.you.trip(expedition.you.lane.run.finished)]
    plain = [c for c in trail if c != view.maze.start and expedition.memory[c].toll[c] == 1]
    view.draw_dots(plain, mix(sprites.floor_colour(theme), theme.accent, 0.35))

    def click(press: Press) -> None:
        if (cell := view.cell_at(press.at)) is not None:
            walk.walk_to(cell)

    pointed = view.cell_at(ui.input.pointer) if ui.zone("board", view.area, press=click) else None
    way = "" if pointed is None or walk.planned else expedition.way_to(pointed, through_fog=True)
    if pointed is not None and way:
        moves = map(LETTERS.index, way)
        cells = accumulate(moves, lambda c, m: expedition.around(c)[m], initial=expedition.state)
        view.draw_dots([*cells][1:-1], theme.accent, 0.16)
        view.outline(pointed, theme.accent)
    age = now - walk.moved_at[-1] if steps else math.inf
    if (balked_for := now - walk.balked[1]) < min(age, LINGERS):
        lean = Vector2(gaze := WAYS[walk.balked[0]]) * math.sin(math.pi * min(balked_for / 0.15, 1))
        pose = Pose(view.centre(expedition.state) + lean * view.size * 0.08, gaze)
        draw_character(ui, pose, view.size * 0.68, theme.accent, hat)
    else:
        view.draw_walker(walk.last_step, age, theme.accent, hat)
    for cell in expedition.memory:
        if traps := expedition.warning(cell):
            view.draw_warning(cell, traps)
    recent = [(step, now - at) for step, at in zip(steps[-8:], walk.moved_at[-8:], strict=True)]
    for step, its_age in recent:
        _draw_sparks(view, step, its_age)
    for step, its_age in recent[::-1]:  # only the latest word, so that none covers another
        word, colour = _word_for(view, step)
        if walk.surprise and step is steps[-1]:
            word, colour = walk.surprise, theme.portal
        if word:
            at = view.centre(step.met) - (0, view.size * 0.45)
            draw_word(ui, word, at, its_age, colour, ui.inset(view.tray, -6))
            break
    return min(age, balked_for) < 1.5 * LINGERS


def _draw_sparks(view: MazeView, step: Footstep, age: float) -> None:
    ui, theme, at = view.ui, view.theme, view.centre(step.met)
    if step.event == "arrival":
        draw_burst(ui, at, age - 0.08, view.size * 0.95, theme.target, "star")
    elif step.event == "fall":
        draw_burst(ui, at, age - 0.1, view.size * 0.6, theme.trap, "disc")
    if step.slipped:
        draw_burst(ui, view.centre(step.state), age, view.size * 0.6, theme.ice, "ice")


def _word_for(view: MazeView, step: Footstep) -> tuple[str, Colour]:
    theme, world = view.theme, view.maze
    if step.event == "arrival":
        worth = world.rules.worth.get(world.place(step.met))
        return f"Worth {number(float(worth[0]))}!" if worth else "Star!", theme.target
    if step.event == "fall":
        return "Slipped in!" if step.slipped else "Trap! Back to the start", theme.bad
    if step.slipped or step.event == "bump":
        return ("Slip!", theme.ice) if step.slipped else ("Bump", theme.muted)
    return f"Mud costs {world.toll[step.met]}" * bool(world.toll[step.met] > 1), theme.mud


def draw_puzzle_board(ui: Ui, puzzle: Puzzle, rect: Rect) -> bool:
    """Return whether it is still moving."""
    level, theme, now = puzzle.level, ui.theme, time.monotonic()
    trial, steps, since = puzzle.shown
    world = puzzle.board.edited(change_of(level, puzzle.answer)) if level.pieces else trial.world
    assert isinstance(world, Maze)
    view = MazeView(ui, rect, world)
    view.draw_tray()
    visits = trial.traffic.reshape(-1, 4).sum(axis=1)
    warmth = np.sqrt(visits / max(visits.max(), 1.0))
    for cell in range(world.states):
        view.draw_cell(world, cell, (_ROSE, round(12 * warmth[cell]) / 32))
        _draw_piece(view, puzzle, cell, now - puzzle.placed_at.get(cell, -math.inf))
    if level.spot:
        view.stamp(gem(view.scaled(0.5), True, theme), view.centre(world.state(level.spot)))
    if level.pieces and not puzzle.result:
        _draw_cursor(view, puzzle)
    colour = sprites.kind_colour(level.kind, theme)
    step, age = _step_at(steps if puzzle.is_scored else (), now - since - 0.3)
    view.draw_walker(step, age, colour, hat=None)
    if step:
        _draw_sparks(view, step, age)
    at, refused_for = view.centre(puzzle.cursor), (now - puzzle.refused_at) / 5
    if level.pieces:
        draw_word(ui, puzzle.refusal, at, refused_for, theme.bad, rect)
    return min(age, refused_for) < LINGERS or not puzzle.is_scored


def _step_at(steps: Sequence[Footstep], elapsed: float) -> tuple[Footstep | None, float]:
    """The step that is under way, and its age."""
    if not steps or elapsed < 0:
        return None, 0 if steps else math.inf
    seconds = [seconds_of(step) + 0.03 for step in steps]
    elapsed *= min(max(sum(seconds) / _LONGEST_SHOW, 1), 3)
    for step, takes in zip(steps[:-1], seconds, strict=False):
        if elapsed < takes:
            return step, elapsed
        elapsed -= takes
    return steps[-1], elapsed


def _draw_piece(view: MazeView, puzzle: Puzzle, cell: int, age: float) -> None:
    """The player's own stand out from the level's."""
    theme, at, piece = view.theme, view.centre(cell), puzzle.piece_on(cell)
    if piece == "wall":
        view.stamp(sprites.tile(view.size, sprites.floor_colour(theme), theme), at)
        block = sprites.wall(view.size, theme.accent, theme)
        view.stamp(
            pygame.transform.smoothscale(block, [view.scaled(popped(age / _LANDING))] * 2), at
        )
    elif piece:
        view.outline(cell, theme.accent)
    if piece == "door":
        view.stamp(icon("door", view.scaled(0.5), theme.accent), at)
    if piece:
        draw_burst(view.ui, at, 1.5 * age, view.size * 0.75, theme.accent, "disc")
    if puzzle.answer.star and cell in puzzle.board.targets:
        view.stamp(icon("outline", view.scaled(0.6), theme.muted, 0, 1.2), at)


def _draw_cursor(view: MazeView, puzzle: Puzzle) -> None:
    ui, theme = view.ui, view.theme

    def click(press: Press) -> None:
        if (cell := view.cell_at(press.at)) is not None:
            puzzle.shows_cursor = False
            puzzle.toggle(cell)

    pointed = view.cell_at(ui.input.pointer) if ui.zone("board", view.area, press=click) else None
    if (cell := puzzle.cursor if puzzle.shows_cursor else pointed) is None:
        return
    if puzzle.can_take(cell) and not puzzle.piece_on(cell):
        make = {
            "wall": partial(sprites.wall, view.size, theme.accent, theme),
            "trap": partial(sprites.pit, view.size, theme),
            "mud": partial(sprites.tile, view.size, theme.mud, theme),
            "door": partial(sprites.tile, view.size, theme.floor, theme),
            "star": partial(symbol, "target", view.scaled(0.72), theme),
        }
        ghost = make[str(puzzle.piece)]().copy()
        ghost.set_alpha(110)
        view.stamp(ghost, Vector2(view.centre(cell)))
    view.outline(cell, theme.ink)
