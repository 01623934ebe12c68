"""Drawing a maze's ice, wind, portals, rewards and worths."""

import math

import numpy as np
import pygame

from engine import Maze
from engine.compiled import FloatGrid
from engine.doors.insight import grids, painted, signed
from engine.doors.window import FREE
from game.boards.board import Board
from game.boards.layers import knows_exit, shown
from game.boards.raster import draw_many
from game.boards.symbols import amount, gem, pointer, portal, streaks, symbol
from game.ui.fonts import Face
from game.ui.theme import Colour

_NUMBERS_FROM = 24  # points of a cell
_MOST_PORTALS = 200
_BOTTOM_LEFT, _TOP_RIGHT = np.array([-0.32, 0.32]), np.array([0.3, -0.3])


def tints(board: Board[Maze], with_symbols: bool) -> list[tuple[np.ndarray, Colour, float]]:
    """States, and the colour and the share of it that their floor takes."""
    theme = board.theme
    ice = shown(board, "ice")
    found = [(shown(board, "wind").states, theme.wind, 0.1 if with_symbols else 0.35)]
    found.append((ice.states[ice.values[:, 0] > 0], theme.ice, 0.3))
    if not with_symbols:
        states, rewards = shown(board, "rewards")
        found += [(states[rewards[:, 0] > 0], theme.good, 0.8)]
        found += [(states[rewards[:, 0] < 0], theme.bad, 0.8)]
        found += [(shown(board, "portals").states, theme.portal, 1)]
    return found


def draw_ground_layers(board: Board[Maze], is_crowded: bool) -> None:
    """What lies under all else. In a crowded cell the middle is left to numbers and arrows."""
    ui, theme, size = board.ui, board.theme, board.size
    winds = shown(board, "wind")
    for across, down in np.unique(winds.values, axis=0).tolist():
        states = winds.states[(winds.values == (across, down)).all(axis=1)]
        strength = min(int(max(abs(across), abs(down))), 3)
        turn = round(math.degrees(math.atan2(down, across)))
        ui.scatter(streaks(strength, round(size), turn, theme), board.centres(states))
    ice = shown(board, "ice").states
    is_aside = is_crowded | _is_taken(board, ice, "rewards", "portals") | (size >= ui.px(46))
    flake = symbol("ice", max(round(min(size * 0.34, 6 + size * 0.2)), 7), theme)
    ui.scatter(flake, board.centres(ice[is_aside]) + _BOTTOM_LEFT * size)
    ui.scatter(symbol("ice", round(size * 0.66), theme), board.centres(ice[~is_aside]))


def draw_endings(board: Board[Maze], name: str, states: np.ndarray, size: float) -> None:
    """Stars or traps. One that has a worth makes room for it."""
    has_numbers = board.size >= board.ui.px(_NUMBERS_FROM) and not board.world.is_sure
    if has_numbers:
        has_worth = np.isin(states, painted(board.world, "worth").states)
        centres = board.centres(states[has_worth]) - (0, board.size * 0.13)
        board.ui.scatter(symbol(name, round(size * 0.76), board.theme), centres)
        states = states[~has_worth]
    board.ui.scatter(symbol(name, round(size), board.theme), board.centres(states))


def draw_portals(board: Board[Maze]) -> None:
    ui, world = board.ui, board.world
    entry, way_out = (
        portal(name, max(round(board.size * 0.94), 7), board.theme)
        for name in ("portal rim", "exit")
    )
    states, values = shown(board, "portals")
    for state, (column, row, _) in zip(states[:_MOST_PORTALS].tolist(), values, strict=False):
        ui.stamp(entry, board.centre(state))
        if knows_exit(board, state):
            exit_ = board.centre(world.state((int(column), int(row))))
            ui.stamp(way_out, exit_)
            _draw_leap(board, np.array([board.centre(state), exit_]))
    if (linking := board.window.editor.linking) and linking[0] < world.states:
        ui.stamp(entry, board.centre(linking[0]))
        _draw_leap(board, np.array([board.centre(linking[0]), board.view.to_pixels(linking[1])]))


def draw_amounts(board: Board[Maze], is_crowded: bool) -> None:
    """Rewards and worths, over the stars and the traps."""
    ui, theme, size = board.ui, board.theme, board.size
    has_numbers = size >= ui.px(_NUMBERS_FROM)
    states, rewards = shown(board, "rewards")
    is_aside = is_crowded | _is_taken(board, states, "portals")
    for reward in np.unique(rewards).tolist():
        for aside in False, True:
            centres = board.centres(states[(rewards[:, 0] == reward) & (is_aside == aside)])
            if has_numbers:
                image = _amount(board, reward, theme.good if reward > 0 else theme.bad)
                shift = _in_the_corner(image, size)
            else:
                image = gem(round(size * (0.45 if aside else 0.75)), reward > 0, theme)
                shift = _TOP_RIGHT * size
            ui.scatter(image, centres + shift * aside)
    if not has_numbers:
        return
    for state, (*_, reward) in zip(*shown(board, "portals"), strict=True):
        if reward != board.world.rules.step_reward and knows_exit(board, state):
            image = _amount(board, reward, theme.portal)
            ui.scatter(image, board.centres([state]) + _in_the_corner(image, size))
    states, worths = shown(board, "worth")
    for worth in np.unique(worths).tolist():
        image = _amount(board, worth, None)
        below = 0, (size - image.height) / 2 - min(size * 0.04, 3)
        ui.scatter(image, board.centres(states[worths[:, 0] == worth]) + below)


def _in_the_corner(image: pygame.Surface, size: float) -> FloatGrid:
    """At the top right, from the middle of a cell."""
    return np.array([(size - image.width) / 2 - 1, (image.height - size) / 2 + 1])


def _is_taken(board: Board[Maze], states: np.ndarray, *layers: str) -> np.ndarray:
    """Whether something else is drawn in the middle of each: its ground, or one of these layers."""
    world = board.world
    ends = np.array([*world.targets, *world.starts])
    others = [ends, *(painted(world, layer).states for layer in layers)]
    is_plain = (world.surface[states] == FREE) & (world.toll[states] == 1)
    return np.asarray(~is_plain | np.isin(states, np.concatenate(others)))


def _amount(board: Board[Maze], value: float, colour: Colour | None) -> pygame.Surface:
    """As large as suits the cells, and no wider than one."""
    text, ui = signed(value), board.ui
    pixels = round(min(max(board.size * 0.17, ui.px(10)), ui.px(18), board.size * 0.27))
    while pixels > 7 and ui.width(text, Face(pixels, True)) + pixels * 0.8 > board.size:
        pixels -= 1
    return amount(text, pixels, colour, board.theme)


def _draw_leap(board: Board[Maze], ends: FloatGrid) -> None:
    """A bowed arrow between the rims of two cells."""
    size, colour = board.size, board.theme.portal
    path = grids.leap(ends, size)
    if len(path) > 1:
        width = min(max(size * 0.035, 1.3), board.ui.px(3))
        for ink, own in (board.theme.floor, width + 2), (colour, width):
            draw_many(board.ui.surface, path[:-1], path[1:], np.full(len(path) - 1, own), ink)
        across, down = (path[-1] - path[-2]).tolist()
        head = pointer(round(width * 7), colour, math.degrees(math.atan2(down, across)))
        board.ui.stamp(head, path[-1].tolist())
