"""Long jobs that need no lab, each in a thread of its own, with progress and cancel."""

import threading
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from engine import InputError
from game.ui.input import Action

Work = Generator[float, None, None]  # yields the share that is done


def in_one_go(write: Callable[..., object], *arguments: object) -> Work:
    """Work that has no progress to tell of."""
    yield 0.0
    write(*arguments)


@dataclass(eq=False)
class BackgroundJob:
    doing: str
    share: float = 0.0
    cancelled: bool = False

    def cancel(self) -> None:
        self.cancelled = True


class BackgroundJobs:
    def __init__(self, reply: Callable[[Action], None], complain: Callable[[str], None]) -> None:
        self.running: list[BackgroundJob] = []
        self._reply, self._complain = reply, complain

    def start(self, doing: str, work: Work, then: Action | None = None) -> BackgroundJob:
        job = BackgroundJob(doing)
        self.running.append(job)
        threading.Thread(target=self._run, args=(job, work, then), daemon=True).start()
        return job

    def _run(self, job: BackgroundJob, work: Work, then: Action | None) -> None:
        try:
            with closing(work):
                for share in work:
                    if job.cancelled:
                        return
                    job.share = share
            if then:
                self._reply(then)
        except InputError as error:
            self._reply(partial(self._complain, str(error)))
        except Exception as error:
            self._reply(partial(_raise, error))
        finally:
            self._reply(partial(self.running.remove, job))


def _raise(error: Exception) -> None:
    raise error
