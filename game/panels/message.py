"""The line over the boards: trouble, news, progress, or else a hint."""

import math
import time
from collections.abc import Iterator
from typing import NamedTuple

from pygame import Rect

from game.boards.tools import TOOLS, hint
from game.panels.workspace import Workspace
from game.state.frame import Frame, grid_of
from game.state.messages import Notice
from game.ui.canvas import cut
from game.ui.input import Action
from game.ui.theme import mix

PATIENCE = 0.3  # seconds of waiting before it is worth a word
_MOST_LINES = 4


class Message(NamedTuple):
    text: str
    tone: str = "news"  # or "hint", "done", "trouble", "caveat", "later"
    offer: tuple[str, Action] | None = None
    dismiss: Action | None = None
    share: float | None = None  # of a job that is done


def draw_message(space: Workspace, room: Rect, *, hints: bool) -> None:
    """Take its place off the top of `room`. With no `hints` it lies over the bottom."""
    ui, theme, message = space.ui, space.ui.theme, _message(space)
    if message.tone == "hint" and not hints:
        return
    controls = ui.px(30) * bool(message.dismiss) + ui.px(190) * (message.tone == "later")
    controls += ui.button_width(message.offer[0]) + ui.px(8) if message.offer else 0
    lines = ui.lines(message.text, room.width - controls - ui.px(48))
    if len(lines) > _MOST_LINES:
        lines = *lines[: _MOST_LINES - 1], " ".join(lines[_MOST_LINES - 1 :])
    rect = cut(room, "top" if hints else "bottom", ui.px(12) + ui.px(18) * len(lines))
    ui.take(room, "top", 4)
    if message.tone == "hint":
        for line in lines:
            row = ui.take(rect, "top", 18).move(0, ui.px(6))
            ui.text(line, row, colour=theme.muted, align="centre")
        return
    tint = theme.bad if message.tone == "trouble" else theme.accent
    ui.box(rect, mix(theme.panel, tint, 0.13))
    if message.share is not None:
        done = Rect(rect.topleft, (rect.width * message.share, rect.height))
        ui.box(done, mix(theme.panel, tint, 0.28))
    row = Rect(rect.x, rect.y + ui.px(3), rect.width - ui.px(3), ui.px(24))
    if message.dismiss:
        place = ui.take(row, "right", 26)
        ui.button("dismiss", place, message.dismiss, icon="close", tip="Dismiss (Esc)")
        ui.take(row, "right", 4)
    if message.offer:
        label, action = message.offer
        ui.button("offer", cut(row, "right", ui.button_width(label)), action, label, look="primary")
    if message.tone == "later":
        _draw_episode_field(space, row)
    icon = {"trouble": "warning", "caveat": "warning", "done": "check"}.get(message.tone, "clock")
    ui.icon(icon, ui.take(row, "left", 34).center, tint, 16)
    for number, line in enumerate(lines):
        ui.text(line, row.move(0, number * ui.px(18)))


def _draw_episode_field(space: Workspace, row: Rect) -> None:
    ui, window = space.ui, space.window

    def accept(text: str) -> None:
        if text.strip().isdecimal() and 1 < int(text) < 10**15:
            window.editor.later = int(text)
        else:
            window.messages.complain(f"{text!r} is not a later episode.")

    ui.field("later episode", ui.take(row, "right", 76), str(window.editor.later), accept)
    ui.text("at episode", ui.take(row, "right", 76))


def _message(space: Workspace) -> Message:
    window, frame, now = space.window, space.window.frame, time.monotonic()
    notice = window.messages.expire(now)
    faulty = next((lane for lane in frame.lanes if lane.fault), None)
    if notice and (notice.is_trouble or not faulty) and not window.worker.can_cancel:
        offer = notice.offer and (notice.offer[0], window.messages.take_offer)
        tone = "trouble" if notice.is_trouble else "done"
        return Message(notice.text, tone, offer, window.messages.dismiss)
    if now - window.worker.busy_since > PATIENCE:
        if window.worker.can_cancel:
            return Message(window.worker.doing, offer=("Cancel", window.worker.cancel))
        return Message(window.worker.doing + "." * (1 + int(now * 2) % 3))
    if window.question:
        return Message("A preview. Your world stays as it is until you press Open.", "hint")
    is_running_on = window.worker.playing and frame.clock == frame.horizon
    if frame.progress < 1 and not is_running_on and now - window.caught_up_at > PATIENCE:
        return Message(f"Replaying to step {frame.clock:,}", share=frame.progress)
    for job in window.background.running:
        return Message(job.doing, offer=("Cancel", job.cancel), share=job.share)
    if faulty:
        text = f"{faulty.title} has stopped: {faulty.fault}"
        return Message(text, "trouble", ("Reload", space.scenarios.reload_agents))
    if window.editor.later:
        text = "The edits that you make now will happen later,"
        return Message(text, "later", dismiss=space.commands["later"].run)
    if not space.ui.input.held.startswith(
        "board"
    ):  # a longer line would move the board in mid-stroke
        window.messages.standing = next(_amiss(frame, window.messages.heard), None)
    if standing := window.messages.standing:
        if standing.is_trouble:
            return Message(standing.text, "trouble")
        return Message(standing.text, "caveat", dismiss=window.messages.hear_caveat)
    if frame.human and window.editor.tool == "pointer":
        aim = "Earn all you can" if frame.human.world.states_rewards else "Find the target"
        if frame.human.world.noun == "table" and not grid_of(frame.human.world):
            return Message(f"{aim}: pick a move with its button, or with the keys 1 to 9.", "hint")
        return Message(f"{aim}: move with the arrow keys, or click a neighbour.", "hint")
    if frame.clock < frame.horizon:
        return Message("You are in the past. Play on, or edit here to try another future.", "hint")
    tool = next(tool for tool in TOOLS if tool.name == window.editor.tool)
    return Message(hint(tool, window.lane.world), "hint")


def _amiss(frame: Frame, heard: frozenset[str]) -> Iterator[Notice]:
    """With the world, and then with what an agent assumes of it."""
    for world in (lane.world for lane in frame.lanes):
        if world.flaw:
            yield Notice(f"There is no best policy: {world.flaw}. The run goes on.", True)
        elif world.is_cut_off:
            yield Notice("No route leads from the start to a target. The run goes on.", True)
        elif world.targets and math.isinf(world.optimum):
            yield Notice("With bad luck, any policy is stuck for ever. The run goes on.", True)
    yield from (Notice(lane.caveat) for lane in frame.lanes if lane.caveat not in ("", *heard))
