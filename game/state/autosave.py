"""Keeping a copy of each piece of work, so that neither a quit nor a crash loses any."""

import time
from pathlib import Path

from engine import InputError, Scenario, save
from engine.doors.window import Lab, made_folder
from game.state.storage import last_look_file, new_work_file

_AFTER_A_CHANGE, _WHILE_RUNNING = 0.3, 3.0  # seconds between copies


class Autosave:
    def __init__(self) -> None:
        self.armed = False  # once the user has done anything: a mere glance leaves no copy
        self._paths: dict[object, Path] = {}  # by `Lab.work`
        self._unwritten: dict[Path, Scenario] = {}
        self._noted: tuple[object, int, object] = None, 0, None
        self._kept_at = self._took = 0.0
        self._failing = False

    def is_behind(self, lab: Lab) -> bool:
        scenario, clock, work = self._noted
        has_moved = lab.scenario is not scenario or (lab.race.clock, lab.work) != (clock, work)
        return bool(self._unwritten) or (self.armed and has_moved)

    def note(self, lab: Lab) -> None:
        """Take a copy, which the next `keep` writes."""
        if lab.work not in self._paths:
            self._paths[lab.work] = new_work_file() if lab.work else last_look_file()
        copy = lab.race.saved() if lab.race.arrived else lab.scenario
        self._unwritten.pop(self._paths[lab.work], None)  # so that the newest is written last
        self._unwritten[self._paths[lab.work]] = copy

    def keep(self, lab: Lab, *, now: bool = False) -> str:
        """Write the copies if that is due. Return what went wrong, the first time that it does."""
        pause = _WHILE_RUNNING if lab.scenario is self._noted[0] else _AFTER_A_CHANGE
        now = now or bool(self._unwritten and not self._failing)  # work has left the window
        due = now or time.monotonic() - self._kept_at > max(pause, 10 * self._took)
        if not (due and self.is_behind(lab)):
            return ""
        began, trouble = time.monotonic(), ""
        self.note(lab)
        for path, copy in [*self._unwritten.items()]:
            try:
                made_folder(path.parent)
                save(copy, path)
                del self._unwritten[path]
            except InputError as error:
                trouble = f"No copy of your work is being kept: {error}"
        self._noted, self._kept_at = (lab.scenario, lab.race.clock, lab.work), time.monotonic()
        self._took = self._kept_at - began
        was_failing, self._failing = self._failing, bool(trouble)
        return "" if was_failing else trouble
