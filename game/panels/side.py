"""The panel on the right: the agents, their overlays, their reasons, and what is scheduled."""

from functools import partial

from pygame import Rect

from engine import Change
from engine.doors.insight import TRUTHS
from engine.doors.window import (
    LAYERS,
    LOSES_THE_TRIP,
    WHOLES,
    agent_file,
    is_due,
    number,
    split_row,
)
from game.panels.parameters import draw_parameters
from game.panels.why import draw_why
from game.panels.workspace import Workspace
from game.panels.world import draw_world
from game.ui.canvas import LABEL, SMALL, cut
from game.ui.terms import explain, meaning
from game.ui.widgets import Look


def draw_side(space: Workspace, rect: Rect) -> None:
    ui, window = space.ui, space.window
    ui.fill(rect, ui.theme.panel)
    ui.rule(rect, "left")
    with ui.scrolling("side panel", rect, 14) as column:
        frame, slide = window.frame, space.teacher.slide
        if not window.screen.presenting or (slide and slide.task):
            if _section(space, column, "world", "World"):
                draw_world(space, column)
            agents = [(lane.spec, lane.own_settings) for lane in frame.lanes], frame.scenario.seed
            selected = None if window.selected is None else window.lane.world.place(window.selected)
            layout = {*window.screen.folded}, window.screen.presenting
            focused = window.lane.index, window.lane.toggles, selected
            looks = agents, focused, layout, window.sweeping.axis, {**window.editor.awaited}
            ui.steady("agents", column, looks, partial(_draw_controls, space))
            _draw_scheduled(space, column)
        heading = column.y
        if is_open := _section(space, column, "why", "Why this move?"):
            draw_why(ui, window, column)
        ui.take(column, "top", 10)
    _follow_why(space, min(column.y - rect.bottom, heading - rect.y) * is_open)


def _follow_why(space: Workspace, hidden: int) -> None:
    """Whoever takes single steps wants to read why, so scroll down by what is `hidden` of it."""
    screen, scrolls = space.window.screen, space.ui.scrolls
    if space.window.worker.playing or (hidden > 0 and scrolls["side panel"] != screen.side_scroll):
        screen.follows_why = False
    if screen.follows_why:
        scrolls["side panel"] += max(hidden, 0)
        screen.side_scroll, screen.redraw = scrolls["side panel"], screen.redraw or hidden > 0


def _draw_controls(space: Workspace, column: Rect) -> None:
    if _section(space, column, "agents", "Agents"):
        _draw_agents(space, column)
    if _section(space, column, "show", "Show"):
        _draw_toggles(space, column)


def _section(space: Workspace, column: Rect, name: str, title: str) -> bool:
    """Draw a heading that folds what is under it, and return whether that is open."""
    ui, folded = space.ui, space.window.screen.folded
    if name != "world" and not space.window.screen.presenting:
        ui.rule(ui.take(column, "top", 5), "bottom")
    row = ui.take(column, "top", 30 if name == "world" else 36)
    if name == "agents":
        field, seed = ui.inset(ui.take(row, "right", 76), 0, 6), space.window.frame.scenario.seed
        tip = "The seed of the agents' random choices. A new one starts them afresh. (Shift+S)"
        ui.field("seed", field, str(seed), space.commands.set_seed, tip)
        ui.text("seed", ui.take(row, "right", 36), SMALL, ui.theme.muted)
    fold = partial(folded.symmetric_difference_update, {name})
    hovered = ui.zone(f"{name} heading", row, click=fold, tip=meaning(f"{name} heading"))
    ink = ui.theme.ink if hovered else ui.theme.muted
    ui.icon("step" if name in folded else "down", ui.take(row, "left", 10).center, ink, 13)
    ui.text(title.upper(), ui.inset(row, 6, 0), LABEL, ink)
    return name not in folded


def _draw_agents(space: Workspace, column: Rect) -> None:
    ui, window, lanes = space.ui, space.window, space.window.frame.lanes
    for lane in lanes:
        row = ui.take(column, "top", 30)
        ui.take(column, "top", 4)
        focus = partial(setattr, window, "focus", lane.index)
        if len(lanes) > 1:
            remove = partial(space.scenarios.set_agent, lane.index, None)
            place, tip = ui.take(row, "right", 26), space.commands["remove"].tip
            ui.button(f"remove {lane.index}", place, remove, icon="close", tip=tip)
            ui.badge(ui.take(row, "left", 20).center, lane.index)
            ui.take(row, "left", 6)
        if lane is not window.lane:
            if ui.zone(f"agent {lane.index}", row, click=focus, tip=space.commands["focus"].tip):
                ui.box(row, ui.theme.control)
            words = ui.inset(row, 8, 0)
            cut(words, "left", ui.text(lane.title, words) + ui.px(8))
            texts = [lane.settings, lane.telling]
            ui.text(ui.first_fitting(texts, words, SMALL), words, SMALL, ui.theme.muted)
            continue
        pick = partial(space.commands.pick_agent, lane.index)
        ui.dropdown(f"agent {lane.index}", row, lane.title, pick, space.commands["agent"].tip)
        told = "" if lane.is_human else f" {lane.told}"
        ui.paragraph(lane.spec.kind.summary + told, column, SMALL, ui.theme.muted)
        ui.take(column, "top", 4)
        draw_parameters(ui, window, lane, column)
        ui.take(column, "top", 6)
    if window.frame.shares_parameters:
        _draw_alike(space, column)
    extras = {"add": "Add agent", "human": "Play yourself"}
    if any(map(agent_file, window.frame.scenario.agents)):
        extras["reload"] = "Reload"
    places = ui.flow(column, [ui.button_width(label, "icon") for label in extras.values()], 28)
    for (name, label), place in zip(extras.items(), places, strict=True):
        space.button(name, place, label, "filled")


def _draw_alike(space: Workspace, column: Rect) -> None:
    ui, labels = space.ui, {"by the book": "Textbook", "alike": f"As {space.window.lane.index + 1}"}
    words = "Same settings:"
    widths = [
        ui.width(words, SMALL) + 2,
        *(ui.button_width(x, style=SMALL) for x in labels.values()),
    ]
    label, *places = ui.flow(column, widths, 26, 5)
    explain(ui, "same settings", label)
    ui.text(words, label, SMALL, ui.theme.muted)
    for (name, text), place in zip(labels.items(), places, strict=True):
        space.button(name, place, text, "filled", style=SMALL)


def _draw_toggles(space: Workspace, column: Rect) -> None:
    ui, window = space.ui, space.window
    numbered = [*enumerate(window.lane.toggles, 1)]
    for is_truth in False, True:
        toggles = [(count, each) for count, each in numbered if (each.name in TRUTHS) == is_truth]
        if is_truth and toggles:
            row = ui.take(column, "top", 20)
            explain(ui, "the truth", row)
            ui.text("What only the lab knows", row, SMALL, ui.theme.muted)
        widths = [ui.width(each.name, SMALL) + ui.px(18) for _, each in toggles]
        for (count, each), place in zip(toggles, ui.flow(column, widths, 24, 5), strict=True):
            tip = meaning(f"show {each.name}") or f"{'Hide' if each.on else 'Show'} it"
            tip += f" (Alt+{count})" if count < 10 else ""
            switch = partial(window.show, each.name, not each.on)
            look: Look = "primary" if each.on else "filled"
            ui.button(f"show {each.name}", place, switch, each.name, "", look, tip, SMALL)


def _draw_scheduled(space: Workspace, column: Rect) -> None:
    ui, window, frame = space.ui, space.window, space.window.frame
    if not (frame.scheduled and _section(space, column, "scheduled", "Scheduled")):
        return
    finished = max(lane.history.episodes for lane in frame.lanes)
    for moment, changes in frame.scheduled.items():
        row = ui.take(column, "top", 24)
        if row.colliderect(ui.surface.get_clip()):
            is_done = is_due(changes[0], frame.clock, finished)
            drop = None if is_done else partial(window.editor.unschedule, moment)
            place = ui.take(row, "right", 24)
            ui.button(f"drop {moment}", place, drop, icon="close", tip="Call it off")
            parts = {
                _brief(part, change)
                for change in changes
                for part in change.parts()
                if part != "start_weights"
            }
            parts |= {name for change in changes for name in change.set}
            when = f"Done at {moment}" if is_done else moment.capitalize()
            text = f"{when}: {', '.join(sorted(parts))}"
            ui.zone(f"at {moment}", row, tip=text)
            ui.text(text, row, SMALL, ui.theme.muted if is_done else ui.theme.ink)


def _brief(part: str, change: Change) -> str:
    """A part of an edit, with its value, its place or their number."""
    value = getattr(change, part)
    if part == "trap_restarts":
        return "traps lead to the start" if value else "traps end the episode"
    if part in WHOLES - {"start", "starts", "targets"}:
        return (
            "traps lose the trip"
            if value == LOSES_THE_TRIP
            else f"{part.replace('_', ' ')} {number(value)}"
        )
    places = [value] if part == "start" else value
    if part in LAYERS:
        places = [*{split_row(part, row)[0] for row in value}]
    if len(places) != 1 or part not in (
        "wall",
        "trap",
        "clear",
        "remove",
        "targets",
        "start",
        *LAYERS,
    ):
        return f"{part} in {len(places):,} place{'s' * (len(places) != 1)}"
    return f"{part} {','.join(map(str, places[0])) if isinstance(places[0], tuple) else places[0]}"
