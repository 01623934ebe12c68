"""A bounded cache of lanes as they once were. It makes rewinding quick, and changes no result."""

from typing import NamedTuple

from engine.race.lane import Lane, Script

MAX_BYTES = 48 * 2**20
_WORLD_BYTES_AN_ACTION = 13


class _Snapshot(NamedTuple):
    lane: Lane
    size: int
    owner: int  # the lane's index
    saves: float  # seconds of work since the snapshot before


class Snapshots:
    def __init__(self, max_bytes: int = MAX_BYTES) -> None:
        self._max_bytes = max_bytes
        self._kept: list[_Snapshot] = []
        self._size = 0

    def keep(self, lane: Lane, owner: int, saves: float) -> None:
        run, history = lane.run, lane.history
        changes = len(run.applied)
        size = sum(part.size() for part in (run.agent, run.walk, run.last_seen) if part)
        size += history.buckets.nbytes + history.recent.nbytes + 16 * changes
        if changes:  # it may be all that keeps an edited world alive
            size += _WORLD_BYTES_AN_ACTION * run.world.actions
        if size <= self._max_bytes // 2:
            while self._size + size > self._max_bytes:
                self._thin()
            self._kept.append(_Snapshot(lane.copy(), size, owner, saves))
            self._size += size

    def latest(self, script: Script, after: int, clock: int) -> Lane | None:
        """A copy of the latest lane past the step `after` that leads to `clock` by `script`."""
        within = [each.lane for each in self._kept if after < each.lane.run.walk.clock <= clock]
        within.reverse()  # of two at one step, the newer has more edits behind it
        within.sort(key=lambda lane: -lane.run.walk.clock)
        return next((lane.copy() for lane in within if lane.leads_to(script, clock)), None)

    def _thin(self) -> None:
        """Drop a tenth: those that save the least work, for their size and their age."""
        kept = self._kept
        worth = [
            each.saves / each.size / (len(kept) + 9 - age) ** 0.5 for age, each in enumerate(kept)
        ]
        line = sorted(worth)[len(kept) // 10]
        self._kept, bereft = [], dict[int, float]()
        for each, value in zip(kept, worth, strict=True):
            # Never two of one lane running: the next now saves the work of both.
            if value <= line and each.owner not in bereft:
                bereft[each.owner] = each.saves
                self._size -= each.size
            else:
                self._kept.append(each._replace(saves=each.saves + bereft.pop(each.owner, 0.0)))
