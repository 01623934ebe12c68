"""After an Explore level: both routes on the lifted fog, and where the player lost the most."""

import time
from functools import partial

from pygame import Rect

from engine.doors.play import Explorer, Loss
from game.play.pictures.maze_view import MazeView, tile_size
from game.play.pictures.motion import draw_word
from game.play.screens.parts import agent_name, figure, is_cramped
from game.play.state.walk import Walk
from game.ui.canvas import BODY, SMALL, STRONG, cut
from game.ui.theme import mix
from game.ui.widgets import Look, Ui

_LIFTING, _TRACING = 0.7, 1.6  # seconds


def draw_review(ui: Ui, walk: Walk, room: Rect) -> bool:
    """Return whether it is still moving."""
    expedition, is_small = walk.expedition, is_cramped(ui)
    words = 0 if is_small else ui.px(64)
    tabs, head, gap = ui.px(30 if is_small else 42), ui.px(18 if is_small else 26), ui.px(14)
    world, width, height = expedition.you.world, room.width, room.height - tabs - words
    beside = Rect(0, 0, (width - gap) // 2, height - head)
    stacked = Rect(0, 0, width, height // 2 - head)
    board = max(beside, stacked, key=lambda rect: tile_size(ui, rect, world))
    size = MazeView(ui, board, world).tray.size
    whole = Rect(0, 0, room.width, tabs + words + (size[1] + head) * (1 + (board is stacked)))
    whole.center = room.center
    _draw_tabs(ui, walk, cut(whole, "top", tabs))
    if words:
        _draw_words(ui, walk, cut(whole, "bottom", words))
    first = Rect(0, whole.y + head, *size).move_to(centerx=whole.centerx)
    if board is beside:
        first.x -= (size[0] + gap) // 2
    second = first.move((size[0] + gap, 0) if board is beside else (0, size[1] + head))
    for explorer, rect in (expedition.you, first), (expedition.rival, second):
        _draw_side(ui, walk, explorer, rect, Rect(rect.x, rect.y - head, rect.width, head))
    return time.monotonic() - walk.trip_shown_at < _LIFTING + _TRACING


def _draw_tabs(ui: Ui, walk: Walk, row: Rect) -> None:
    trips = range(walk.trips_begun)
    width = min(row.width // len(trips), ui.px(92))
    row = Rect(0, row.y, width * len(trips), row.height - ui.px(8)).move_to(centerx=row.centerx)
    ui.box(row, ui.theme.panel, 9, ui.theme.rule)
    for trip in trips:
        look: Look = "primary" if trip == walk.trip else "plain"
        place = ui.inset(cut(row, "left", width), 3)
        label = ui.first_fitting([f"Trip {trip + 1}", str(trip + 1)], ui.inset(place, 6, 0))
        show = partial(walk.review, trip)
        ui.button(f"trip {trip + 1}", place, show, label, look=look, tip="Review it (← →)")


def _draw_side(ui: Ui, walk: Walk, explorer: Explorer, rect: Rect, head: Rect) -> None:
    theme, now, is_rival = ui.theme, time.monotonic(), explorer is walk.expedition.rival
    colour, steps = theme.portal if is_rival else theme.accent, explorer.trip(walk.trip)
    world = walk.expedition.world_of(walk.trip)
    lost = f"wasted {figure(walk.lost_on(explorer, walk.trip))}" if steps else "never set out"
    head = ui.inset(head, 4, 0)
    head.width -= ui.text(lost, head, SMALL if is_cramped(ui) else BODY, theme.muted, "right")
    ui.text(agent_name(walk.level) if is_rival else "You", head, STRONG, colour)
    view, loss = MazeView(ui, rect, world), None if is_rival else explorer.worst_loss(walk.trip)
    view.draw_tray()
    dearest = {cell for step in loss.steps for cell in (step.state, step.met)} if loss else ()
    for cell in range(world.states):
        view.draw_cell(world, cell, (theme.bad, 0.2) if cell in dearest else None)
    best = world.heading[world.route.actions[:-1]].tolist()
    view.draw_dots(best, mix(theme.target, theme.ink, 0.1), 0.15, clear_of_mud=True)
    traced = (now - walk.trip_shown_at - 0.3) / _TRACING
    view.draw_route(steps[: max(round(len(steps) * min(traced, 1)), 0)], colour, theme.bad)
    if loss and traced > 1:
        at = view.centre(loss.steps[0].state) - (0, view.size * 0.42)
        draw_word(ui, f"−{figure(loss.regret)}", at, 0, theme.bad, rect)
    for cell in range(world.states):
        wave = (cell % world.width + cell // world.width) / (world.width + world.height)
        lifted = (now - walk.ended_at - wave * _LIFTING) / 0.25
        if lifted < 1 and (is_rival or cell not in walk.expedition.memory):
            view.draw_fog(cell, max(lifted, 0))


def _draw_words(ui: Ui, walk: Walk, room: Rect) -> None:
    theme = ui.theme
    ui.take(room, "top", 12)
    loss = walk.expedition.you.worst_loss(walk.trip)
    ui.text(_verdict(walk, loss), ui.take(room, "top", 24), STRONG, align="centre")
    legend = [
        ("arrow", theme.accent, "your good move"),
        ("arrow", theme.portal, "its good move"),
        ("arrow", theme.bad, "wasteful"),
        ("close", theme.bad, "bump"),
        ("disc", theme.target, "best route"),
    ]
    widths = [ui.width(text, SMALL) + ui.px(30) for *_, text in legend]
    row = Rect(0, room.y, sum(widths), room.height).move_to(centerx=room.centerx)
    for (shape, colour, text), width in zip(legend, widths, strict=True):
        place = cut(row, "left", width)
        ui.icon(shape, ui.take(place, "left", 20).center, colour, 9 if shape == "disc" else 15)
        ui.text(text, place, SMALL, theme.muted)


def _verdict(walk: Walk, loss: Loss | None) -> str:
    if walk.trip < walk.level.after:
        return "This trip was free."
    if not loss:
        return "A perfect trip: every move was a best one."
    events = {step.event for step in loss.steps}
    cause = "a detour" if len(loss.steps) > 1 else "one wrong turn"
    if "fall" in events:
        cause = "a fall"
    elif "arrival" in events:
        cause = "settling for a poorer end"
    elif events == {"bump"}:
        cause = "bumping"
    elif any(step.cost > 1 for step in loss.steps):
        cause = "mud"
    return f"You wasted the most on the shaded cells: {figure(loss.regret)}, by {cause}."
