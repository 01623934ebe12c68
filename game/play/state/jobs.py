"""Work that may have to compile an agent, and so is kept off the window's thread."""

from collections.abc import Callable
from typing import TypeVar

from engine import InputError
from game.state.background import BackgroundJob, BackgroundJobs, in_one_go

Made = TypeVar("Made")


def make_aside(
    jobs: BackgroundJobs, make: Callable[[], Made], take: Callable[[Made | InputError], object]
) -> BackgroundJob:
    """`take` is called in the window's thread, with what was made or with why it was not."""
    made: list[Made | InputError] = []

    def work() -> None:
        try:
            made.append(make())
        except InputError as error:
            made.append(error)

    return jobs.start("", in_one_go(work), lambda: take(made[0]))
