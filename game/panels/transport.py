"""The controls of time: play, step, speed and the timeline."""

from bisect import bisect_left
from functools import partial

from pygame import Rect

from engine.doors.window import short
from game.actions.commands import SPEEDS
from game.panels.workspace import Workspace
from game.state.worker import FLAT_OUT
from game.ui.canvas import SMALL, cut

_WORDS_FROM = 700  # the bar's width, in points


def draw_transport(space: Workspace, rect: Rect) -> None:
    ui, worker = space.ui, space.window.worker
    ui.fill(rect, ui.theme.panel)
    ui.rule(rect, "top")
    room, is_wide = ui.inset(rect, 8, 6), rect.width >= ui.px(_WORDS_FROM)
    looks = worker.playing, worker.speed, space.window.frame.clock > 0
    ui.steady("transport", room, looks, partial(_draw_controls, space, is_wide))
    _draw_timeline(space, room)


def _draw_controls(space: Workspace, is_wide: bool, room: Rect) -> None:
    ui, worker = space.ui, space.window.worker
    for name in "restart", "rewind", "back", "play", "step", "episode", "settle":
        if name == "play":
            place = ui.inset(ui.take(room, "left", 46), 2, 0)
            space.button(name, place, look="primary", icon="pause" if worker.playing else "play")
        else:
            space.button(name, ui.take(room, "left", 30 if is_wide else 26))
    ui.take(room, "left", 10 if is_wide else 2)

    def set_speed(share: float) -> None:
        space.window.playback.set_speed(SPEEDS[round(share * (len(SPEEDS) - 1))])

    share = bisect_left(SPEEDS, worker.speed) / (len(SPEEDS) - 1)
    words = "flat out"
    if worker.speed != FLAT_OUT:
        words = f"{short(worker.speed)} step{'s' * (worker.speed > 1)}/s"
    slider = ui.take(room, "left", 104 if is_wide else 76)
    ui.slider("speed", slider, share, lambda: set_speed, tip=f"Speed: {words} ([ and ])")
    if is_wide:
        ui.text(words, ui.take(room, "left", 88), SMALL, ui.theme.muted)
        ui.rule(ui.inset(ui.take(room, "left", 13), 6, 6), "left")


def _draw_timeline(space: Workspace, room: Rect) -> None:
    ui, window, frame = space.ui, space.window, space.window.frame
    horizon = max(frame.horizon, 1)
    widest = ui.width(f"step {max(frame.horizon, 9999):,}", SMALL) + ui.px(8)
    ui.text(f"step {frame.clock:,}", cut(room, "right", widest), SMALL, ui.theme.muted, "right")
    tip = "Drag to rewind. The marks are your changes."

    def seek(share: float) -> None:
        window.playback.seek(round(share * frame.horizon))

    track = ui.slider("timeline", room, frame.clock / horizon, lambda: seek, ui.theme.muted, tip)
    steps = frame.changed_at
    for x in {*(steps[steps <= frame.horizon] / horizon * track.width).astype(int).tolist()}:
        ui.fill((track.x + x - ui.px(1), track.y - ui.px(11), ui.px(2), ui.px(6)), ui.theme.bad)
