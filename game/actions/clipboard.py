"""Copying the world as text, and taking text to open."""

from functools import partial

import pygame

from engine.doors.window import world_as_text
from game.state.window_state import WindowState
from game.state.worker import LabJob


def copy_world(window: WindowState) -> None:
    """As it is now, with its edits."""
    world = window.lane.world

    def put(text: str) -> None:
        try:
            pygame.scrap.put_text(text)
        except (pygame.error, ValueError) as error:
            window.messages.complain(f"The {world.noun} could not be copied: {error}")
        else:
            window.messages.say(f"Copied the {world.noun} as text.")

    window.worker.ask(LabJob(partial(world_as_text, world), put, doing="Copying"))


def pasted_text() -> str:
    try:
        return pygame.scrap.get_text()
    except (pygame.error, UnicodeError):
        return ""
