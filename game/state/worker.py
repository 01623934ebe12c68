"""The thread that owns the lab. Compiling, solving and replaying never hold up the window."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any, NamedTuple

from engine import InputError, Scenario
from engine.doors.window import SWEEP_WATCHER, Lab
from game.state.autosave import Autosave
from game.state.frame import Frame, Wanted, make_frame

FLAT_OUT = math.inf
COMPILING = "Getting ready. An agent is compiled the first time that it runs"
OPENING = "Opening. What runs for the first time is compiled first"
_FRAME, _LONGEST_WAIT = 1 / 60, 0.008  # seconds
_STEPPING = 0.0105  # of a frame: the rest goes on explaining a step, and waiting for the GIL
_QUICK = 100_000  # steps a second

Failed = Callable[[InputError], object]


class LabJob(NamedTuple):
    """The worker does these one at a time, in order, so each has the lab to itself."""

    do: Callable[[], Any]
    then: Callable[[Any], object] | None = None  # in the window's thread, with the result
    failed: Failed | None = None
    doing: str = "Working"
    supersedes: str = ""  # a waiting job of this kind, such as the last move of a slider


class Worker:
    """The window sets the public attributes and calls `ask`. Only jobs touch `lab`."""

    lab: Lab  # from the first job on

    def __init__(self, report: Callable[[str], object]) -> None:
        self.frame: Frame | None = None
        self.wanted, self.autosave = Wanted(), Autosave()
        self.playing = False
        self.speed = 30.0  # steps a second
        self.stop_at: int | None = None  # a step at which to pause
        self.until_settled = False
        self.watch: Callable[[Lab], object] | None = None  # sees the lab before each frame
        self.doing, self.busy_since = "", math.inf
        self.can_cancel = self._is_cancelled = False
        self.news = threading.Event()  # a frame or a reply is waiting
        self.replies: deque[Callable[[], object]] = deque()
        self.crash: BaseException | None = None

        self._report = report
        self._jobs: deque[LabJob] = deque()
        self._finished: list[Callable[[], object]] = []  # replies that wait for their frame
        self._wake, self._floor = threading.Condition(), threading.Lock()
        self._stale = self._closing = self._resting = self._is_doing_job = False
        self._owed, self._paid_at, self._frame_cost = 0.0, 0.0, 0.0
        self._thread = threading.Thread(target=self._run, name="worker", daemon=True)

    @property
    def has_lab(self) -> bool:
        return hasattr(self, "lab")

    @property
    def has_jobs(self) -> bool:
        return bool(self._jobs or self._finished or self.replies or self._is_doing_job)

    @property
    def idle(self) -> bool:
        """Whether all that was asked is done and shown."""
        with self._wake:
            return self._resting and not (self._jobs or self._stale or self.replies)

    @property
    def _is_hurrying(self) -> bool:
        """Its time then goes on compiled steps, which need no GIL."""
        is_quick = self.playing and (self.until_settled or self.speed >= _QUICK)
        return is_quick or (self.has_lab and not self.lab.race.arrived)

    def open(self, scenario: Scenario, *, continuing: bool = False) -> None:
        """For a job: go to a scenario, in the lab that there is or in a first one."""
        if self.has_lab:
            self.lab.open(scenario, continuing=continuing)
        else:
            self.lab = Lab(scenario, self.autosave.note)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        """Finish the jobs that wait, and keep a copy of the work."""
        self._closing = True
        self.refresh()
        self._thread.join(timeout=60 if self.autosave.armed else 0.2)

    def ask(self, job: LabJob) -> None:
        with self._wake:
            if job.supersedes and self._jobs and self._jobs[-1].supersedes == job.supersedes:
                self._jobs.pop()
            self._jobs.append(job)
            self._wake.notify()

    def do(self, work: Callable[[Lab], Any], **job: Any) -> None:
        """Do something to the lab for the user, whose work is kept from then on."""
        self.autosave.armed = True
        self.ask(LabJob(lambda: work(self.lab), **job))

    def refresh(self) -> None:
        """Have it notice a changed attribute."""
        with self._wake:
            self._stale = True
            self._wake.notify()

    def cancel(self) -> None:
        """Give up the job under way, if `can_cancel`."""
        self._is_cancelled = self.can_cancel

    def want(self, **changes: Any) -> None:
        if (wanted := self.wanted._replace(**changes)) != self.wanted or "overlays" in changes:
            self.wanted = wanted
            self.refresh()

    @contextmanager
    def held_back(self) -> Iterator[None]:
        """Take turns with it, if it is quick: two threads that share the GIL both finish late."""
        has_floor = self._floor.acquire(timeout=_LONGEST_WAIT)
        try:
            yield
        finally:
            if has_floor:
                self._floor.release()

    def reply(self, action: Callable[[], object]) -> None:
        self.replies.append(action)
        self.news.set()

    def _run(self) -> None:
        try:
            while not (self._closing and not self._jobs):
                began = time.monotonic()
                with nullcontext() if self._is_hurrying else self._floor:
                    self._turn()
                self._rest(began)
        except BaseException as error:
            self.crash = error
            self.news.set()
        if self.frame:
            self.autosave.keep(self.lab, now=True)

    def _turn(self) -> None:
        began = time.monotonic()
        with self._wake:
            changed, self._stale = self._stale, False
        while self._jobs and time.monotonic() - began < 2 * _FRAME:
            with self._wake:
                self._is_doing_job, job = True, self._jobs.popleft()
            self._do(job)
            self._is_doing_job = False
            changed = True
        if self.has_lab:
            is_new = any(lane.run.clock < 2 for lane in self.lab.race.lanes)
            self._busy(COMPILING if is_new else "Working")
            if changed and is_new:  # show the world while its agents are compiled
                self._publish()
            try:
                changed = self._advance() or changed
            except InputError as error:  # a scheduled change that no longer fits the world
                self.playing = False
                self.lab.aim(0)
                self.reply(partial(self._report, str(error)))
            if changed:
                self._publish()
            if trouble := self.autosave.keep(self.lab):
                self.reply(lambda: self._report(trouble))
        self._send_replies()
        self.busy_since = math.inf

    def _busy(self, doing: str) -> None:
        self.doing, self.busy_since = doing, min(self.busy_since, time.monotonic())

    def _do(self, job: LabJob) -> None:
        self._busy(job.doing)
        self._is_cancelled, watcher = False, SWEEP_WATCHER.set(self._watch_sweep)
        try:
            result = job.do()
        except InputError as error:
            failed = job.failed or (lambda error: self._report(str(error)))
            self.reply(partial(failed, error))
        else:
            if job.then:
                self._finished.append(partial(job.then, result))
        finally:
            SWEEP_WATCHER.reset(watcher)
            self.can_cancel = False

    def _watch_sweep(self, sweeps: int) -> None:
        self.doing, self.can_cancel = f"The paper's iteration has made {sweeps:,} sweeps", True
        if self._is_cancelled:
            self._is_cancelled = False
            raise InputError("The solve was cancelled, so nothing has changed.")

    def _advance(self) -> bool:
        lab, race, now = self.lab, self.lab.race, time.monotonic()
        elapsed, self._paid_at = min(now - self._paid_at, 0.25), now
        allowed = max(_STEPPING - self._frame_cost, 3 * self._frame_cost)
        if not race.arrived:
            race.work(allowed)
            return True
        if not self.playing:
            self._owed, self._paid_at = 1.0, math.inf  # so that play moves at once
            return False
        self._owed += self.speed * elapsed if elapsed > 0 else 0
        steps = int(min(self._owed, race.steps_in(allowed)))
        if self.until_settled:
            steps = min(race.steps_in(allowed), 32 + race.clock // 16)
        self._owed = min(self._owed - steps, 1.0) if self._owed >= steps else 0.0
        if not steps:
            return False
        goal = race.clock + steps
        if self.stop_at is not None and race.clock <= self.stop_at <= goal:
            goal, self.playing, self.stop_at = self.stop_at, False, None
        elif (last := lab.scenario.episodes) and race.clock < (
            end := race.clock_when(last, by=goal + 1)
        ) <= goal:
            goal, self.playing = end, False
        lab.aim(goal)
        race.work(allowed * 2)
        if self.until_settled and race.settled:
            self.playing = False
        return True

    def _publish(self) -> None:
        began = time.thread_time()
        if self.watch:
            self.watch(self.lab)
        self.frame = make_frame(self.lab, self.wanted, playing=self.playing)
        # A running mean, since on Windows this clock ticks only once a frame.
        self._frame_cost += (min(time.thread_time() - began, 0.1) - self._frame_cost) / 8
        self._send_replies()
        self.news.set()

    def _send_replies(self) -> None:
        while self._finished:
            self.reply(self._finished.pop(0))

    def _rest(self, began: float) -> None:
        if self.frame and not self.lab.race.arrived:
            return
        pause = None
        if self.frame and self.playing:
            until_due = 0.0 if self.until_settled else (1 - self._owed) / self.speed
            pause = min(max(until_due, began + _FRAME - time.monotonic()), 0.2)
            pause *= self.speed < FLAT_OUT
        elif self.frame and self.autosave.is_behind(self.lab):
            pause = 0.2
        with self._wake:
            if not (self._jobs or self._stale or self._closing):
                self._resting = not (self.frame and self.playing)
                self._wake.wait(pause)
                self._resting = False
