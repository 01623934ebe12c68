"""A map learned by walking: what each move did when last tried, and how long ago that was."""

import numpy as np

from engine.agents.model import Model, Predecessors
from engine.compiled import (
    NONE,
    Codes,
    Compiled,
    Counts,
    Flags,
    Floats,
    Ints,
    entry,
    inline,
    per_action,
    per_state,
)
from engine.mdp.dynamics import ONGOING, TARGET, TRAP

# What is believed of a move. A FACING one is untried, and the move back was blocked.
UNTRIED, OPEN, BLOCKED, FACING, ABSENT = range(5)
PREMIUM = 1e-9  # in typical costs: of two routes as cheap, the surer one wins
_CONTAGION = 0.25
SURE_ENOUGH = 0.02  # a wall that is likelier than this to be only slips is no proof of anything


class ChangeRecord(Compiled):
    """The evidence on how often one kind of belief goes wrong."""

    exposure: float  # the ages of all beliefs when they were tested, after a head start
    surprises: float
    stirred_at: int  # when it last found a change for the better

    def __init__(self) -> None:
        self.exposure, self.surprises, self.stirred_at = 100.0, 0.0, 0

    @inline
    def note(self, age: int, surprised: bool) -> None:
        self.exposure += age
        self.surprises += surprised

    @inline
    def rate(self, suspicion: float) -> float:
        """The chance that a belief goes wrong in an episode: the mean of a gamma posterior."""
        return (suspicion + self.surprises) / self.exposure

    @inline
    def chance(self, suspicion: float, tested_at: int, now: int) -> float:
        """The chance that a belief is wrong by now. Changes seldom come alone."""
        least = _CONTAGION if tested_at < self.stirred_at else 0.0
        return min(1.0, max(least, self.rate(suspicion) * (now - tested_at)))


class Beliefs(Model):
    """`price` is the map to plan on: a move not yet tried is as cheap as it could well be."""

    first: Ints
    origin: Ints
    cost_unit: float = 1.0
    on_grid: bool = False  # so walls block both ways, and no move is cheaper than a typical one
    has_headings: bool = False
    one_way: bool = False  # the moves that it is told of may have no way back
    now: int = 0  # in episodes

    aim: Ints = per_action(NONE)  # where a move leads if nothing is in the way
    back: Ints = per_action(NONE, holds_actions=True)  # as `move_back` last found it
    status: Codes = per_action(UNTRIED)
    price: Floats = per_action()
    tried_at: Counts = per_action()
    misread: Floats = per_action()  # of a BLOCKED move: the chance that its bumps were slips
    predecessors: Predecessors  # by `aim`

    met_at: Counts = per_state(NONE)
    bumped: Flags = per_state(False)  # a move into it was blocked since it last stood there
    misread_cell: Floats = per_state()  # `misread`, of the last move into it that was blocked
    thin_walls: bool = False  # it has stood on both sides of a wall
    even_costs: bool = True

    ground: ChangeRecord  # walls, traps, targets and edges
    costs: ChangeRecord
    falls: float = 0.0  # the sum of the changes of cost, each as a share of the greater cost
    squared_falls: float = 0.0

    news: int = 1  # rises whenever a belief changes
    good_news: bool = True  # a route may be cheaper than the last survey found
    bad_news: bool = False  # the plan may not be walkable

    def __init__(self, states: int, actions: int) -> None:
        super().__init__(states, actions)
        self.ground, self.costs = ChangeRecord(), ChangeRecord()

    def shape(self, first: Ints, origin: Ints, heading: Ints | None, offered: Flags) -> None:
        """Take the actions of a new or grown world, and where they point if that is told."""
        self.first, self.origin, self.has_headings = first, origin, heading is not None
        crossed = np.where(self.status == OPEN, self.successor, np.int32(NONE))
        self.aim[:] = crossed if heading is None else heading
        self.status[(self.ending[origin] != NONE) & ~offered] = ABSENT
        self.predecessors.first[:] = NONE
        _index(self)

    def look_around(self, state: int, offered: Flags) -> None:
        """Take in which of a state's edges are there."""
        changed = False
        for action in range(self.first[state], self.first[state + 1]):
            if offered[action] == (self.status[action] == ABSENT):
                changed = True
                self.good_news = self.good_news or offered[action]
                self._believe(action, UNTRIED if offered[action] else ABSENT)
        self.bad_news = self.bad_news or changed
        self.ground.note(0, changed and self.ending[state] != NONE)

    @inline
    def cross(self, action: int, cost: float, next_state: int) -> None:
        """Take in a move."""
        status, age = self.status[action], self.now - self.tried_at[action]
        moved = next_state != self.origin[action]
        if moved and not self.has_headings and self.aim[action] != next_state:
            self._aim_at(action, next_state)
        through = moved and next_state == self.aim[action]
        if status in (OPEN, BLOCKED):
            self.ground.note(age, through and status == BLOCKED)
        if through and status == OPEN:
            self.costs.note(age, cost != self.cost[action])
        if status != (OPEN if through else BLOCKED) or cost != self.cost[action]:
            self._revise(action, cost, through)
        self.successor[action], self.tried_at[action] = next_state, self.now
        if self.on_grid and not moved:
            self._face(action)

    def bump(self, action: int, cost: float, misread: float) -> None:
        """Take in a move that seems to be blocked."""
        self.misread[action] = self.misread_cell[self.aim[action]] = misread
        self.cross(action, max(cost, 0.0), self.origin[action])

    @inline
    def mirror(self, action: int, back: int) -> None:
        """Take it that the move back is like the one just made."""
        if self.status[back] in (UNTRIED, OPEN):
            self.successor[back], self.tried_at[back] = self.origin[action], self.now
            if self.status[back] != OPEN or self.cost[back] != self.cost[action]:
                self.cost[back] = self.cost[action]
                self._believe(back, OPEN)

    def retract(self, action: int, tolerance: float) -> None:
        """Take back a wall that may have been no more than slips. The world has not changed."""
        if self.status[action] == BLOCKED and self.misread[action] > tolerance:
            self._believe(action, UNTRIED)
            self.good_news, self.bumped[self.aim[action]] = True, False
            back = self.move_back(action)
            if back != NONE and self.status[back] == FACING:
                self._believe(back, UNTRIED)

    def reestimate(self, action: int, cost: float) -> None:
        """Take a better estimate of a noisy cost. The world has not changed."""
        if self.status[action] == OPEN and cost != self.cost[action]:
            self.cost[action] = cost
            self._believe(action, OPEN)

    @inline
    def meet(self, state: int, ending: int) -> None:
        """Take in what is where it stands."""
        self.met_at[state] = self.now
        if self.bumped[state]:
            self._find_thin_walls(state)
        if self.ending[state] != ending:
            self._revise_ending(state, ending)

    @inline
    def is_trap(self, state: int) -> bool:
        return bool(state != NONE and self.ending[state] == TRAP)

    @inline
    def is_goal(self, state: int) -> bool:
        """Whether to plan as if `state` were a target.

        Doubts look for a second target by detours, which need a way back to the first. Where
        there may be none, it hopes for a target in each state that it has not met.
        """
        ending = self.ending[state]
        return bool(ending == TARGET or (self.one_way and ending == NONE))

    @inline
    def is_blocked(self, action: int) -> bool:
        status = self.status[action]
        return bool(status == BLOCKED or (status == FACING and self.thin_walls))

    @inline
    def is_walkable(self, state: int) -> bool:
        return bool(self.ending[state] == NONE or self.ending[state] == ONGOING)

    @inline
    def move_back(self, action: int) -> int:
        back, aim, state = int(self.back[action]), self.aim[action], self.origin[action]
        if aim < 0 or aim == state:
            return NONE
        if back != NONE and self.origin[back] == aim and self.aim[back] == state:
            return back
        for back in range(self.first[aim], self.first[aim + 1]):
            if self.aim[back] == state:
                self.back[action] = back
                return back
        return NONE

    @inline
    def is_side(self, action: int, other: int) -> bool:
        """Whether a slip could make `other` of `action`, which is a move from the same state."""
        if self.on_grid:
            left, right = self.sides(action)
            return other in (left, right)
        return bool(other != action and self.status[other] != ABSENT)

    @inline
    def sides(self, action: int) -> tuple[int, int]:
        """On a grid, a move's neighbours on the compass. Diagonals come after the other moves."""
        up, turn = int(self.first[self.origin[action]]), action & 3
        if self.first[1] == 4:
            return up + ((turn + 3) & 3), up + ((turn + 1) & 3)
        if action < up + 4:
            return up + 4 + ((turn + 3) & 3), up + 4 + turn
        return up + turn, up + ((turn + 1) & 3)

    @inline
    def least_cost(self) -> float:
        return self.cost_unit if self.on_grid else 0.0

    @inline
    def untried_cost(self) -> float:
        return self.cost_unit if self.even_costs else self.least_cost()

    def reprice_all(self) -> None:
        for action in range(len(self.price)):
            self._reprice(action)
        self.news += 1
        self.good_news = True

    def _revise(self, action: int, cost: float, through: bool) -> None:
        status, old = self.status[action], self.cost[action]
        if through and status == OPEN:
            fall = (old - cost) / max(cost, old)
            self.falls += fall
            self.squared_falls += fall**2
            if cost < old:
                self.costs.stirred_at = self.now
        self.cost[action] = cost
        if through and status == BLOCKED:
            self._reopen(action)
        self._believe(action, OPEN if through else BLOCKED)
        if not through:
            self.bad_news = True
        elif self.even_costs and cost != self.cost_unit:
            self.even_costs = False
            self.reprice_all()

    def _reopen(self, action: int) -> None:
        """A wall has gone. If walls fill cells, it has gone from every side of its cell."""
        cell = self.aim[action]
        self.good_news, self.bumped[cell], self.ground.stirred_at = True, False, self.now
        other = int(self.predecessors.first[cell])
        while self.on_grid and other != NONE:
            if other == action or not self.thin_walls:
                back = self.move_back(other)
                if back != NONE and self.status[back] == FACING:
                    self._believe(back, UNTRIED)
                if self.status[other] == BLOCKED:
                    self._believe(other, UNTRIED)
            other = int(self.predecessors.next[other])

    def _face(self, action: int) -> None:
        """After a bump, the move back is suspect."""
        back = self.move_back(action)
        if back != NONE:
            self.bumped[self.aim[action]], self.tried_at[back] = True, self.now
            if self.status[back] != BLOCKED:
                self._believe(back, FACING)

    def _find_thin_walls(self, state: int) -> None:
        """It stands in a cell that it has bumped into."""
        action, is_walled = int(self.predecessors.first[state]), False
        while action != NONE and not self.thin_walls:
            self.retract(action, SURE_ENOUGH / 10)  # to see thin walls wrongly would cost it dear
            is_walled |= self.status[action] == BLOCKED and self.origin[action] != state
            action = int(self.predecessors.next[action])
        self.bumped[state] = False
        if is_walled:
            self.thin_walls = self.bad_news = True
            self.reprice_all()

    def _revise_ending(self, state: int, ending: int) -> None:
        old, self.ending[state] = self.ending[state], ending
        self.news += 1
        self.ground.note(0, old != NONE)
        if old != NONE or ending != ONGOING:
            self.good_news = self.good_news or old != NONE or ending != TRAP
            action = int(self.predecessors.first[state])
            while action != NONE:
                self._reprice(action)
                action = int(self.predecessors.next[action])

    def _aim_at(self, action: int, state: int) -> None:
        self.good_news = self.good_news or self.aim[action] != NONE
        self.predecessors.move(action, self.aim[action], state)
        self.aim[action] = state
        self._reprice(action)
        self.news += 1

    def _believe(self, action: int, status: int) -> None:
        self.status[action] = status
        self.news += 1
        self._reprice(action)

    def _reprice(self, action: int) -> None:
        status, aim = self.status[action], self.aim[action]
        if aim == self.origin[action] or self.is_trap(aim):
            self.price[action] = np.inf
        elif status == OPEN:
            self.price[action] = self.cost[action]
        elif status == UNTRIED or (status == FACING and not self.thin_walls):
            self.price[action] = self.untried_cost() + PREMIUM * self.cost_unit
        else:
            self.price[action] = np.inf


@entry
def _index(beliefs: Beliefs) -> None:
    for action in range(len(beliefs.aim)):
        beliefs.predecessors.move(action, NONE, beliefs.aim[action])
    beliefs.reprice_all()
