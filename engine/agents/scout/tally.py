"""Counts of each move's results, which start again when the move's chances have changed."""

import math

from engine.agents.counts import CountModel
from engine.compiled import NONE, Floats, per_action, per_state

_USUAL_SHOCK, _ALARM = 1.0, 8.0  # in nats
_NOVELTY, _TRUST = 0.5, 4.0  # before any evidence; and how much evidence a wider estimate is worth


class Tally(CountModel):
    """A move's n-th try brings a new result with a chance of about `novelty` ÷ n."""

    shock: Floats = per_action()  # Page's cumulative sum of how unlikely its last results were
    novelties: Floats = per_state()
    chances: Floats = per_state()  # for those: the sum of 1 ÷ n
    all_novelties: float = 0.0
    all_chances: float = 0.0

    def weigh(self, state: int, action: int, successor: int) -> None:
        """See how a result fits the counts, before it is recorded."""
        tries, count, most, branch = self.tries[action], 0.0, 0.0, self.first_out[action]
        if tries == 0:
            return
        while branch != NONE:
            count += self.count[branch] * (self.successor[branch] == successor)
            most, branch = max(most, self.count[branch]), self.next_out[branch]
        self.novelties[state] += count == 0
        self.chances[state] += 1 / tries
        self.all_novelties += count == 0
        self.all_chances += 1 / tries
        shock = self.shock[action] + math.log((most + 1) / (count + 1)) - _USUAL_SHOCK
        self.shock[action] = max(shock, 0.0)
        if shock > _ALARM:
            self.shock[action] = 0
            self.fade(action, 1 / tries)

    def novelty(self, state: int) -> float:
        """A state that has had few tries is taken to be like the others."""
        usual = (self.all_novelties + _TRUST * _NOVELTY) / (self.all_chances + _TRUST)
        return float((self.novelties[state] + _TRUST * usual) / (self.chances[state] + _TRUST))
