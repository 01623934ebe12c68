"""The expected cost to come from each state, kept up to date a little at each step."""

import numpy as np

from engine.compiled import Flags, Floats, Ints, Memory, inline, per_action, per_state


class Values(Memory):
    """States whose values may be out of date wait in a queue for their backups."""

    to_go: Floats = per_state()
    q: Floats = per_action(np.inf)  # as of its state's last backup
    loses_trip: Flags = per_state(False)
    start: int = 0

    is_stale: Flags = per_state(False)
    queue: Ints = per_state()
    head: int = 0
    waiting: int = 0

    @inline
    def of(self, state: int) -> float:
        return float(self.to_go[self.start if self.loses_trip[state] else state])

    @inline
    def mark(self, state: int) -> None:
        if not self.is_stale[state]:
            place = self.head + self.waiting
            self.queue[place if place < len(self.queue) else place - len(self.queue)] = state
            self.is_stale[state] = True
            self.waiting += 1

    @inline
    def take(self) -> int:
        state = int(self.queue[self.head])
        self.head = self.head + 1 if self.head + 1 < len(self.queue) else 0
        self.is_stale[state] = False
        self.waiting -= 1
        return state

    def mark_all(self) -> None:
        for state in range(len(self.queue)):
            self.queue[state], self.is_stale[state] = state, True
        self.head, self.waiting = 0, len(self.queue)
