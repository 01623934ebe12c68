"""Discounted values, kept so that states far from a target can still be told apart.

There V is all but C / (1 - discount), the cost of never arriving, and the little that a route gains
on that would be lost in rounding. So V is held as a baseline less a gain. Eq. 5.3 holds for gains
too, with a bonus in place of each cost, and where costs are even the bonus is exactly 0.
"""

import math

import numpy as np

from engine.compiled import Compiled, Counts, Flags, Floats, Ints, entry, inline, kernel
from engine.mdp.dynamics import Dynamics
from engine.planning.theta import TIE, softmax_at_entropy

_NO_POWER = -(2**60)  # of 0
_LOG_2 = math.log(2)
_HALVES = np.append(0.5 ** np.arange(1000.0), 0.0)
_WIDEST = 100  # powers of 2; a gap this far from the one that sets theta acts as 0, or as infinite


class Amounts(Compiled):
    """Each is share × size × 2 ** power, which never underflows.

    size × 2 ** power is what its terms add up to without their signs, and so bounds its rounding.
    """

    share: Floats
    size: Floats
    power: Counts

    def __init__(self, amounts: Floats, sizes: Floats) -> None:
        self.share = amounts / np.where(sizes > 0, sizes, 1)
        self.size, power = np.frexp(sizes)
        self.power = np.where(sizes > 0, power.astype(np.int64), _NO_POWER)

    def rounded(self) -> Floats:
        return np.asarray(np.ldexp(self.share * self.size, self.power.clip(-2000).astype(np.int32)))

    def forget(self, which: Flags) -> None:
        self.share[which], self.size[which], self.power[which] = 0, 0, _NO_POWER

    @inline
    def put(self, index: int, amount: float, size: float, power: int) -> None:
        self.size[index], shift = math.frexp(size)
        self.share[index] = amount / size if size else 0.0
        self.power[index] = power + shift if size else _NO_POWER

    @inline
    def size_in(self, index: int, power: int) -> float:
        """In units of 2 ** power, which must be no less than its own."""
        return float(self.size[index] * _HALVES[min(power - self.power[index], len(_HALVES) - 1)])


class Gains(Compiled):
    """What each state and each action of an excerpt gains on the baseline."""

    world: Dynamics
    discount_size: float
    discount_power: int
    bonus: Amounts  # for each action
    gain: Amounts  # for each state

    # For the actions of one state.
    outlook: Amounts  # bonus + discount × the next gain
    onward: Floats  # the part of that size which comes from the next gain
    gap: Floats  # to the best outlook
    gap_power: Counts
    guess: Floats  # for each state: theta, in the unit that its gaps last had

    def __init__(self, world: Dynamics, discount: float, ambient: Floats) -> None:
        """A state's baseline is its `ambient` cost, paid for ever. V begins at 0."""
        self.world, self.baseline = world, ambient / (1 - discount)
        self.discount_size, self.discount_power = math.frexp(discount)
        here = ambient[world.origin]
        now, later = (
            here - world.cost,
            (here - ambient[world.successor]) * discount / (1 - discount),
        )
        self.bonus = Amounts(now + later, np.abs(now) + np.abs(later))
        self.gain = Amounts(self.baseline, self.baseline)
        self.onward, self.gap, blank = np.zeros((3, np.diff(world.first).max()))
        self.outlook, self.gap_power = Amounts(blank, blank), np.zeros(len(blank), np.int64)
        self.guess = np.full(len(ambient), np.nan)

    def look(self, state: int) -> None:
        """Work out the outlook of each of a state's actions."""
        bonus, gain, low = self.bonus, self.gain, self.world.first[state]
        for action in range(low, self.world.first[state + 1]):
            ahead = self.world.successor[action]
            power = max(bonus.power[action], gain.power[ahead] + self.discount_power)
            now = bonus.size_in(action, power)
            later = self.discount_size * gain.size_in(ahead, power - self.discount_power)
            amount = now * bonus.share[action] + later * gain.share[ahead]
            self.outlook.put(action - low, amount, now + later, power)
            self.onward[action - low] = later / (now + later) if later else 0.0

    def choose(self, state: int, entropy: float, chances: Floats) -> float:
        """Eq. 3.6, for the state last looked at. Return theta."""
        count, best = len(chances), 0
        for index in range(1, count):
            if self._lead(index, best)[0] > 0:
                best = index
        for index in range(count):
            lead, power = self._lead(best, index)
            self.gap[index], shift = math.frexp(max(lead, 0.0))
            self.gap_power[index] = power + shift if lead > 0 else _NO_POWER
        unit = _deciding_power(self.gap_power[:count], math.exp(entropy))
        for index in range(count):
            shift = min(max(self.gap_power[index] - unit, -_WIDEST), _WIDEST)
            self.gap[index] *= _HALVES[_WIDEST - shift] / _HALVES[_WIDEST]
        theta = self.guess[state] = softmax_at_entropy(
            self.gap[:count], entropy, self.guess[state], chances
        )
        return math.ldexp(theta, min(-unit, 2000))

    def expect(self, chances: Floats) -> tuple[float, float, int]:
        """Eq. 3.7, for the state last looked at: an amount, its size, and their power."""
        outlook, amount, size, power = self.outlook, 0.0, 0.0, _NO_POWER
        for index in range(len(chances)):
            if chances[index] > 0:
                power = max(power, outlook.power[index])
        for index in range(len(chances)):
            if chances[index] > 0:
                part = chances[index] * outlook.size_in(index, power)
                amount, size = amount + part * outlook.share[index], size + part
        return amount, size, power

    @inline
    def _lead(self, one: int, other: int) -> tuple[float, int]:
        """By how much one outlook is above another, and the power of that. A tie gives 0."""
        outlook = self.outlook
        power = max(outlook.power[one], outlook.power[other])
        ours, theirs = outlook.size_in(one, power), outlook.size_in(other, power)
        lead = ours * outlook.share[one] - theirs * outlook.share[other]
        return lead if abs(lead) > TIE * max(ours, theirs) else 0.0, power


@kernel
def _deciding_power(powers: Counts, choices: float) -> int:
    """That of the gap which sets theta: the least that takes in more than `choices` actions."""
    power = _NO_POWER
    while True:
        within, above = 0, -_NO_POWER
        for other in powers:
            within += int(other <= power)
            above = min(above, other) if other > power else above
        if within > choices or within == len(powers):
            return power
        power = above


@entry
def sweep_gains(
    gains: Gains,
    order: Ints,
    entropy: Floats,
    chance: Floats,
    theta: Floats,
    choose: bool,
    update: bool,
) -> float:
    """`choose` P and `update` the gains, in this order. Return their largest change, as a share."""
    gain, first, change = gains.gain, gains.world.first, 0.0
    for state in order:
        chances = chance[first[state] : first[state + 1]]
        gains.look(state)
        if choose:
            theta[state] = gains.choose(state, entropy[state], chances)
        amount, size, power = gains.expect(chances)
        common = max(power, gain.power[state])
        old, scale = gain.size_in(state, common), _HALVES[min(common - power, len(_HALVES) - 1)]
        if old or size:
            moved = abs(amount * scale - old * gain.share[state])
            change = max(change, moved / max(old, size * scale))
        if update:
            gain.put(state, amount, size, power)
    return change


@entry
def linearise(gains: Gains, chance: Floats, weights: Floats, rise: Floats, shift: Floats) -> None:
    """What a sweep would add to each log size and each share, and how these lean on the next."""
    gain, first = gains.gain, gains.world.first
    for state in range(len(rise)):
        low, high = first[state], first[state + 1]
        gains.look(state)
        amount, size, power = gains.expect(chance[low:high])
        if size and gain.size[state]:
            rise[state] = math.log(size / gain.size[state]) + (power - gain.power[state]) * _LOG_2
            shift[state] = amount / size - gain.share[state]
            for index in range(high - low):
                if chance[low + index] > 0:
                    part = chance[low + index] * gains.outlook.size_in(index, power)
                    weights[low + index] = part / size * gains.onward[index]


@entry
def correct(gain: Amounts, rise: Floats, shift: Floats) -> None:
    """Add to each log size and each share."""
    for state in range(len(rise)):
        doublings = round(rise[state] / _LOG_2)
        size = gain.size[state] * math.exp(rise[state] - doublings * _LOG_2)
        share = min(max(gain.share[state] + shift[state], -1.0), 1.0)
        gain.put(state, share * size, size, gain.power[state] + doublings)
