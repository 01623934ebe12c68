"""The cheapest choice among actions at a given entropy (Achbany et al. 2005, Eqs. 3.1 and 3.3)."""

import math

import numpy as np

from engine.compiled import Floats, Ints, kernel

TIE = 1e-12  # costs that differ by less than this share count as equal
_TOLERANCE = 1e-12
_FIRST_GUESS = 2.0  # theta times the gap between the two best costs
_LAST_STRIDE = 3e-7
_PATIENCE = 400
_LOGS = np.log(np.arange(32).clip(1))


@kernel
def softmax_at_entropy(costs: Floats, entropy: float, guess: float, chances: Floats) -> float:
    """Fill `chances` by Eq. 3.1, and return the theta that gives them `entropy` (Eq. 3.3).

    An infinite cost rules an action out; at least one must be finite. Tied best actions share
    alike, so entropy cannot fall below the log of their number: theta is then infinite. `guess`
    is where the search begins, unless it is far off.
    """
    least, most, admissible = np.inf, -np.inf, 0
    for cost in costs:
        if cost < np.inf:
            least, most, admissible = min(least, cost), max(most, cost), admissible + 1
    tied_below, ties, second = least + TIE * abs(least), 0, most
    for cost in costs:
        ties += int(cost <= tied_below)
        second = min(second, cost if cost > tied_below else most)
    if ties == admissible or entropy <= _log(ties) + _TOLERANCE:
        return _share(costs, tied_below, ties, chances, np.inf)
    if entropy >= _log(admissible) - _TOLERANCE:
        return _share(costs, most, admissible, chances, 0.0)

    # Halley's method on log theta, kept inside a bracket. Entropy falls as theta rises.
    near = guess * (most - least) > 0.01 and guess * (second - least) < 30
    theta = guess if near else _FIRST_GUESS / (second - least)
    low, high, total, mean, stride = 0.0, np.inf, 1.0, 0.0, 0.0
    for _ in range(_PATIENCE):
        others = mean = square = cube = 0.0
        for index in range(len(costs)):
            gap = theta * (costs[index] - least) if costs[index] > tied_below else 0.0
            weight = chances[index] = 1.0 if gap == 0 else math.exp(-gap) if gap < 700 else 0.0
            if 0 < gap < 700:
                others, mean = others + weight, mean + weight * gap
                square, cube = square + weight * gap * gap, cube + weight * gap * gap * gap
        total = ties + others
        mean, square, cube = mean / total, square / total, cube / total
        log_total = math.log(total) if others > 1e-3 else _log(ties) + math.log1p(others / ties)
        excess, variance = log_total + mean - entropy, max(square - mean * mean, 1e-300)
        stride = excess / variance
        if abs(stride) < _LAST_STRIDE or abs(excess) < 1e-15 * entropy:
            break
        low, high = (theta, high) if excess > 0 else (low, theta)
        skew = cube - mean * (3 * square - 2 * mean * mean)
        bend = 1 + stride * (1 - skew / (2 * variance))
        theta *= math.exp(min(max(stride / min(max(bend, 0.5), 4.0), -3.0), 3.0))
        if not low < theta < high:
            theta = math.sqrt(low) * math.sqrt(high)
    # So short a stride is taken to first order, with no more exponentials.
    stride = stride if abs(stride) < _LAST_STRIDE else 0.0
    for index in range(len(costs)):
        if chances[index] > 0:
            gap = theta * (costs[index] - least) if costs[index] > tied_below else 0.0
            chances[index] *= (1 - stride * (gap - mean)) / total
    return theta * (1 + stride)


@kernel
def _log(count: int) -> float:
    return _LOGS[count] if count < len(_LOGS) else math.log(count)


@kernel
def _share(costs: Floats, up_to: float, count: int, chances: Floats, theta: float) -> float:
    for index in range(len(costs)):
        chances[index] = 1.0 / count if costs[index] <= up_to else 0.0
    return theta


@kernel
def expectation(costs: Floats, chances: Floats) -> float:
    """Eq. 3.2."""
    total = 0.0
    for index in range(len(costs)):
        if chances[index] > 0:
            total += chances[index] * costs[index]
    return total


def entropy_by_state(chances: Floats, origin: Ints, states: int) -> Floats:
    """Eq. 2.4."""
    terms = -chances * np.log(np.where(chances > 0, chances, 1))
    return np.bincount(origin, terms, states).astype(np.float64)
