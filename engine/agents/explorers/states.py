"""Collections of states, each of which holds a state at most once."""

from engine.compiled import NONE, Flags, Ints, Memory, inline, per_state


class StateList(Memory):
    holds: Flags = per_state(False)
    members: Ints = per_state()
    count: int = 0

    def add(self, state: int) -> None:
        if not self.holds[state]:
            self.holds[state], self.members[self.count] = True, state
            self.count += 1


class StateQueue(Memory):
    """First in, first out."""

    holds: Flags = per_state(False)
    behind: Ints = per_state(NONE)
    head: int = NONE
    tail: int = NONE

    @inline
    def add(self, state: int) -> None:
        if not self.holds[state]:
            self.holds[state], self.behind[state] = True, NONE
            if self.head == NONE:
                self.head = state
            else:
                self.behind[self.tail] = state
            self.tail = state

    @inline
    def take(self) -> int:
        state = self.head
        self.holds[state], self.head = False, self.behind[state]
        return state
