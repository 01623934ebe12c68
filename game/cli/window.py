"""wanderlab [WORLD]"""

import os
from contextlib import suppress
from typing import Annotated

import typer

from game.cli.bad_input import refusing_bad_input
from game.cli.options import Agents
from game.cli.world_flags import Flags, say_how_read, with_world_flags


@with_world_flags
def window(
    world: Annotated[
        str | None,
        typer.Argument(metavar="[WORLD]", help="A world, scenario, lesson, level or file."),
    ] = None,
    agents: Agents = None,
    *,
    flags: Flags,
) -> None:
    """Open the window. This is what wanderlab [WORLD] does."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    from game.state.storage import attempts_folder, read_preferences
    from game.ui.canvas import Canvas
    from game.ui.theme import load_theme
    from game.window.display import NoWindowError, draw_splash, open_window, scale_for

    preferences = read_preferences()
    try:
        display = open_window(preferences)
    except NoWindowError as error:
        _check(world or "maze", agents or [], flags)
        typer.echo(f"wanderlab: {error}", err=True)
        raise typer.Exit(2) from None
    scale = scale_for(display, preferences.text_scale)
    draw_splash(Canvas(display.get_surface(), load_theme(preferences.theme), scale), "Starting")
    display.flip()

    from game.window.app import App, favour_frames
    from game.window.warm_up import compile_in_background

    favour_frames()
    app = App(display, preferences)
    app.space.opening.tell = say_how_read
    app.space.opening.begin(world, agents or [], flags, app.give_up)
    if world is None and attempts_folder().is_dir() and not app.window.messages.notice:
        offer = "Play on", app.space.commands["campaign"].run
        app.window.messages.say("Your stars are kept, and there is a new level every day.", offer)
    compiler = compile_in_background()
    try:
        app.run()
    finally:
        if compiler:
            compiler.terminate()
    if app.refusal:
        with refusing_bad_input():
            raise app.refusal


def _check(world: str, agents: list[str], flags: Flags) -> None:
    """Where there is no window to try it in, a mistake in the command still comes first."""
    from engine import OpenQuestionError, UntrustedError, load
    from engine.doors.play import is_attempt, is_level, load_level
    from engine.doors.window import is_lesson, load_lesson, parse_spec

    with refusing_bad_input(), suppress(OpenQuestionError, UntrustedError):
        for agent in agents:
            parse_spec(agent)
        if is_level(world):
            load_level(world)
        elif not is_attempt(world):
            load_lesson(world) if is_lesson(world) else load(world, **flags)
