"""What scout learns about slipping: one chance for the whole world, and ice where that fails."""

from engine.agents.scout.beliefs import BLOCKED, FACING, OPEN, Beliefs
from engine.compiled import NONE, Floats, Memory, inline, per_action, per_state

_MEMORY, _MEMORY_OF_ICE = 2000, 50  # tries
_ICE, _ICE_NEARBY = 0.02, 0.3  # the odds that a state is ice, before any evidence on it
_NO_ICE = 0.4 * _ICE  # at these odds its evidence is dropped, so that new ice soon shows
_WALL = 0.2  # the chance that an untried move is blocked
_NEW_WALL = 0.002  # and that a move is, which was open when last made
_WALL_SHOWN, _NEW_WALL_SHOWN = 0.6, 0.98  # the chances at which it puts those on its map


class Slips(Memory):
    """Bayes' rule shares the blame for each bump between a wall ahead and a slip into a wall."""

    slips: float = 0.5
    tries: float = 4.0
    own_slips: Floats = per_state(1)
    own_tries: Floats = per_state(2)
    ice_odds: Floats = per_state(_ICE)
    wall_chance: Floats = per_action(NONE)  # NONE until it has bumped there

    @inline
    def shared(self) -> float:
        return self.slips / self.tries

    @inline
    def is_ice(self, state: int) -> bool:
        return bool(self.ice_odds[state] > 1)

    @inline
    def chance(self, state: int) -> float:
        if self.is_ice(state):
            return float(self.own_slips[state] / self.own_tries[state])
        return self.shared()

    def note(self, beliefs: Beliefs, state: int, if_firm: float, if_slipped: float) -> None:
        """Take in a result, given how likely it is without a slip, and with one."""
        shared, own = self.shared(), self.own_slips[state] / self.own_tries[state]
        by_shared = (1 - shared) * if_firm + shared * if_slipped
        by_own = (1 - own) * if_firm + own * if_slipped
        was_ice = self.is_ice(state)
        if not was_ice:
            kept = 1 - 1 / _MEMORY
            self.slips = kept * self.slips + shared * if_slipped / by_shared
            self.tries = kept * self.tries + 1
        kept = 1 - 1 / _MEMORY_OF_ICE
        self.own_slips[state] = kept * self.own_slips[state] + own * if_slipped / by_own
        self.own_tries[state] = kept * self.own_tries[state] + 1
        self.ice_odds[state] = min(self.ice_odds[state] * by_own / by_shared, 1 / _ICE**2)
        if self.ice_odds[state] < _NO_ICE:
            self.suppose(state, _ICE, 0.5)
        elif self.is_ice(state) and not was_ice:  # ice comes in patches
            for action in range(beliefs.first[state], beliefs.first[state + 1]):
                if self.ice_odds[beliefs.aim[action]] < _ICE_NEARBY:
                    self.suppose(beliefs.aim[action], _ICE_NEARBY, own)

    def suppose(self, state: int, ice_odds: float, slip: float) -> None:
        """Put a guess in the place of the evidence on a state."""
        self.ice_odds[state], self.own_slips[state], self.own_tries[state] = ice_odds, 2 * slip, 2

    def thaw(self, state: int) -> None:
        if self.is_ice(state):
            self.suppose(state, _ICE_NEARBY, self.chance(state))

    def note_bump(self, beliefs: Beliefs, action: int, cost: float) -> None:
        state = int(beliefs.origin[action])
        low, high = beliefs.first[state], beliefs.first[state + 1]
        ahead, aside, sides = self.wall(beliefs, action), 0.0, 0
        for other in range(low, high):
            if beliefs.is_side(action, other):
                aside, sides = aside + self.wall(beliefs, other), sides + 1
        slip = self.chance(state) if sides else 0.0
        aside /= max(sides, 1)
        likelihood = (1 - slip) * ahead + slip * aside
        for move in range(low, high):
            if move == action or beliefs.is_side(action, move):
                share, wall = 1 - slip if move == action else slip / sides, self.wall(beliefs, move)
                wall = self.wall_chance[move] = wall * (1 + share * (1 - wall) / likelihood)
                shown = _NEW_WALL_SHOWN if beliefs.status[move] == OPEN else _WALL_SHOWN
                if wall > shown and (move == action or beliefs.status[move] != BLOCKED):
                    beliefs.bump(move, cost, 1 - wall)
        if sides:
            self.note(beliefs, state, ahead, aside)

    def wall(self, beliefs: Beliefs, action: int) -> float:
        """The chance that a move is blocked."""
        aim = beliefs.aim[action]
        if aim == beliefs.origin[action]:
            return 1.0
        if self.wall_chance[action] != NONE:
            return float(self.wall_chance[action])
        if beliefs.status[action] == OPEN:
            return _NEW_WALL
        if beliefs.status[action] == BLOCKED:
            return 1 - _NEW_WALL
        back = beliefs.move_back(action) if beliefs.on_grid else NONE
        if back != NONE and beliefs.status[back] == OPEN:
            return _NEW_WALL
        if beliefs.thin_walls:
            return 1 - _WALL if beliefs.status[action] == FACING else _WALL
        if beliefs.ending[aim] != NONE:  # so no wall fills that cell
            return _WALL / 4
        return 1 - _WALL if beliefs.bumped[aim] else _WALL
