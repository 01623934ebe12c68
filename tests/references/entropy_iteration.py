"""The iteration of Achbany et al. (2005, section 3.2) in plain Python.

It shares no code with the engine. `costs[k][j]` is the cost of the move from state k to state j.
"""

import math


def logit(outlook, theta):
    """Eq. 3.6."""
    weights = [math.exp(-theta * (each - min(outlook))) for each in outlook]
    return [weight / sum(weights) for weight in weights]


def chances_at(outlook, entropy):
    """Eq. 3.3, by bisection on the logarithm of theta."""
    low, high = -30.0, 30.0
    for _ in range(55):
        middle = (low + high) / 2
        chances = logit(outlook, math.exp(middle))
        if -sum(p * math.log(p) for p in chances if p) > entropy:
            low = middle
        else:
            high = middle
    return chances


def expected_costs(costs, start, target, rate):
    """V of each state: Eq. 3.8, and then Eqs. 3.6 and 3.7 until it settles."""
    value, change = dict.fromkeys([*costs, target], 0.0), math.inf
    while change > 1e-10:
        change = 0.0
        for state in (state for state in costs if state != target):
            # Section 2.1: no move leads back to the start.
            outlook = [cost + value[to] for to, cost in costs[state].items() if to != start]
            chances = chances_at(outlook, rate * math.log(len(outlook)))  # Eq. 2.5
            new = sum(p * each for p, each in zip(chances, outlook, strict=True))
            change, value[state] = max(change, abs(new - value[state])), new
    return value
