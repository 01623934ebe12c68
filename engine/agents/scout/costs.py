"""What each move costs on average, where costs are noisy, and how sure that average is."""

import math

from engine.compiled import Floats, Memory, inline, per_action

_MEMORY = 200  # tries
_CHANGE = 4.0  # in standard deviations: a cost so far from the mean is no noise
_FEW = 10  # repeats: with no more than these, it knows too little of the noise to be so sure
_BORROWED = 3.0  # the weight, in tries, of all moves' noise in the estimate of one move's


class Costs(Memory):
    mean: Floats = per_action()
    tries: Floats = per_action()
    squares: Floats = per_action()  # the sum of the squared deviations
    repeats: Floats = per_action()  # how many those are
    all_squares: float = 0.0
    all_repeats: float = 0.0

    def note(self, action: int, cost: float) -> bool:
        """Return whether the move's cost has changed, so that its average begins again."""
        tries, miss = self.tries[action], cost - self.mean[action]
        has_changed = False
        if tries:
            square = miss**2 * tries / (tries + 1)
            bar = _CHANGE**2 * self.variance(action) * (1 + _FEW / (self.repeats[action] + 1))
            has_changed = bool(square > bar and self.all_repeats > _FEW)
            self.squares[action] += square
            self.repeats[action] += 1
            self.all_squares, self.all_repeats = self.all_squares + square, self.all_repeats + 1
        self.tries[action] = 1 if has_changed else min(tries + 1, _MEMORY)
        self.mean[action] += miss / self.tries[action]
        return has_changed

    @inline
    def variance(self, action: int) -> float:
        pooled = self.all_squares / max(self.all_repeats, 1.0)
        return float(
            (self.squares[action] + _BORROWED * pooled) / (self.repeats[action] + _BORROWED)
        )

    @inline
    def error(self, action: int) -> float:
        """The standard error of the mean."""
        if self.all_squares == 0:
            return 0.0
        return math.sqrt(self.variance(action) / max(self.tries[action], 1.0))
