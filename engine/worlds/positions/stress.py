"""Positions in which distances on the page follow distances in the graph, counted in edges.

The first guess is pivot MDS (Brandes and Pich). Sparse stress majorization (Ortmann, Klimenta and
Brandes) improves it; in a small graph every node is a pivot, and that is plain stress.
"""

import math

import numpy as np

from engine.compiled import FloatGrid, IntGrid, Ints, Rng, entry, kernel

GAP = 0.5  # kept between nodes, in edge lengths
_SMALL = 300  # arcs of a component in which it pays to count crossings
_TRIES = 24
_CROWD = 12  # nodes of one square that a node is pushed away from in one pass


@entry
def place_components(
    rng: Rng, bounds: Ints, first: Ints, heads: Ints, pivots: int, rounds: int
) -> FloatGrid:
    """Lay out each component about the origin. Its nodes run from one of `bounds` to the next."""
    positions = np.zeros((len(first) - 1, 2))
    for component in range(len(bounds) - 1):
        low, high = int(bounds[component]), int(bounds[component + 1])
        own, nodes = first[low : high + 1], high - low
        if nodes <= 2:
            positions[low, 0] = 1 - nodes
            continue
        for arc in range(own[0], own[-1]):
            heads[arc] -= low
        centres, hops, shares = _survey(own, heads, min(pivots, nodes))
        trial, least = np.empty((nodes, 2)), math.inf
        small = own[-1] - own[0] <= _SMALL and len(positions) <= 10 * _SMALL
        for attempt in range(_TRIES if small else 1):
            _guess(rng, trial, hops, 3.0 if attempt else 0.05)
            stress = 0.0
            for _ in range(min(rounds, 10 * nodes)):
                stress = _relax(trial, own, heads, centres, hops, shares)
            _level(trial)
            _spread(rng, trial, rounds if nodes <= pivots else rounds // 4)
            score = stress * (1 + 0.25 * _crossings(trial, own, heads)) if small else 0.0
            if score < least:
                least = score
                for node in range(nodes):
                    positions[low + node, 0] = trial[node, 0]
                    positions[low + node, 1] = trial[node, 1]
    return positions


@kernel
def _survey(first: Ints, heads: Ints, pivots: int) -> tuple[Ints, IntGrid, Ints]:
    """Pivots far apart, each node's hops to each, and how many nodes each pivot stands for."""
    nodes = len(first) - 1
    centres, shares = np.zeros(pivots, np.int32), np.zeros(pivots, np.int32)
    hops, nearest = np.zeros((nodes, pivots), np.int32), np.zeros(nodes, np.int32)
    queue, depth = np.zeros(nodes, np.int32), np.zeros(nodes, np.int32)
    farthest = 0
    for pivot in range(pivots):
        for node in range(nodes):
            depth[node] = -1
        centres[pivot] = queue[0] = farthest
        depth[farthest], queued, most = 0, 1, -1
        for at in range(nodes):
            node = queue[at]
            for arc in range(first[node], first[node + 1]):
                if depth[heads[arc]] < 0:
                    depth[heads[arc]], queue[queued] = depth[node] + 1, heads[arc]
                    queued += 1
        for node in range(nodes):
            hops[node, pivot] = depth[node]
            if depth[node] < hops[node, nearest[node]]:
                nearest[node] = pivot
            if hops[node, nearest[node]] > most:
                most, farthest = hops[node, nearest[node]], node
    for node in range(nodes):
        shares[nearest[node]] += 1
    return centres, hops, shares


@kernel
def _guess(rng: Rng, positions: FloatGrid, hops: IntGrid, noise: float) -> None:
    """The two main axes of the doubly centred squared distances, by power iteration."""
    nodes, pivots = len(hops), min(hops.shape[1], 32)
    centred, means, reach = np.zeros((nodes, pivots)), np.zeros(pivots), 0
    for node in range(nodes):
        for pivot in range(pivots):
            means[pivot] += float(hops[node, pivot]) ** 2 / nodes
            reach = max(reach, hops[node, pivot])
    for node in range(nodes):
        mean = 0.0
        for pivot in range(pivots):
            centred[node, pivot] = float(hops[node, pivot]) ** 2 - means[pivot]
            mean += centred[node, pivot] / pivots
        for pivot in range(pivots):
            centred[node, pivot] -= mean
    for axis in range(2):
        direction = np.zeros(pivots)
        for pivot in range(pivots):
            direction[pivot] = rng.uniform() - 0.5
        for _ in range(12):
            turned, length = np.zeros(pivots), 1e-30
            for node in range(nodes):
                along = 0.0
                for pivot in range(pivots):
                    along += centred[node, pivot] * direction[pivot]
                for pivot in range(pivots):
                    turned[pivot] += centred[node, pivot] * along
                positions[node, axis] = along
            for pivot in range(pivots):
                length += turned[pivot] ** 2
            for pivot in range(pivots):
                direction[pivot] = turned[pivot] / math.sqrt(length)
        for node in range(nodes):
            for pivot in range(pivots):
                centred[node, pivot] -= positions[node, axis] * direction[pivot]
    widest = 1e-30
    for node in range(nodes):
        widest = max(widest, abs(positions[node, 0]))
    for node in range(nodes):
        for axis in range(2):
            positions[node, axis] *= reach / 2 / widest
            positions[node, axis] += noise * math.sqrt(reach) * (rng.uniform() - 0.5)


@kernel
def _relax(
    positions: FloatGrid, first: Ints, heads: Ints, centres: Ints, hops: IntGrid, shares: Ints
) -> float:
    """Move each node to where its neighbours and the pivots would have it. Return the stress."""
    stress, pivots = 0.0, len(centres)
    for node in range(len(hops)):
        x, y = positions[node, 0], positions[node, 1]
        shift_x, shift_y, total = 0.0, 0.0, 0.0
        for term in range(-pivots, first[node + 1] - first[node]):
            if term >= 0:
                other, wanted, weight = heads[first[node] + term], 1.0, 1.0
            elif hops[node, term] > 1:
                other, wanted = centres[term], float(hops[node, term])
                # Close by, a pivot stands only for the nodes around it.
                weight = min(shares[term], wanted * wanted / 4) / (wanted * wanted)
            else:
                continue
            across, down = x - positions[other, 0], y - positions[other, 1]
            apart = math.sqrt(across * across + down * down) + 1e-9
            pull = weight * (wanted / apart - 1)
            shift_x, shift_y, total = shift_x + pull * across, shift_y + pull * down, total + weight
            stress += weight * (wanted - apart) ** 2
        positions[node, 0], positions[node, 1] = x + shift_x / total, y + shift_y / total
    return stress


@kernel
def _level(positions: FloatGrid) -> None:
    """Lay the long axis across the page, and enlarge a graph too tight to hold its nodes."""
    nodes = len(positions)
    middle_x = middle_y = wide = tall = skew = 0.0
    for node in range(nodes):
        middle_x += positions[node, 0] / nodes
        middle_y += positions[node, 1] / nodes
    for node in range(nodes):
        x, y = positions[node, 0] - middle_x, positions[node, 1] - middle_y
        wide, tall, skew = wide + x * x, tall + y * y, skew + x * y
    angle = math.atan2(2 * skew, wide - tall) / 2
    scale = max(1.0, 0.7 * GAP * nodes / math.sqrt(wide + tall + 1e-9))
    cos, sin = scale * math.cos(angle), scale * math.sin(angle)
    for node in range(nodes):
        x, y = positions[node, 0] - middle_x, positions[node, 1] - middle_y
        positions[node, 0], positions[node, 1] = cos * x + sin * y, cos * y - sin * x


@kernel
def _spread(rng: Rng, positions: FloatGrid, passes: int) -> None:
    """Push apart nodes closer than GAP, which are found through a hash of squares."""
    nodes = len(positions)
    latest, earlier = np.zeros(2 * nodes + 1, np.int32), np.zeros(nodes, np.int32)
    for _ in range(passes):
        clear = True
        for slot in range(len(latest)):
            latest[slot] = -1
        for node in range(nodes):
            column, row = math.floor(positions[node, 0] / GAP), math.floor(positions[node, 1] / GAP)
            slot = 0
            for square in range(5, 14):  # the nine around it, its own last
                slot = (column + square % 3 + (row + square // 3 % 3) * 7919) % len(latest)
                other, met = latest[slot], 0
                while other >= 0 and met < _CROWD:
                    across = positions[node, 0] - positions[other, 0]
                    down = positions[node, 1] - positions[other, 1]
                    if across * across + down * down < GAP * GAP:
                        across += 0.01 * (rng.uniform() - 0.5)
                        down += 0.01 * (rng.uniform() - 0.5)
                        push = 0.55 * GAP / math.sqrt(across * across + down * down) - 0.5
                        positions[node, 0] += push * across
                        positions[node, 1] += push * down
                        positions[other, 0] -= push * across
                        positions[other, 1] -= push * down
                        clear = False
                    other, met = earlier[other], met + 1
            earlier[node], latest[slot] = latest[slot], node
        if clear:
            return


@kernel
def _crossings(positions: FloatGrid, first: Ints, heads: Ints) -> int:
    count = 0
    for one in range(len(positions)):
        for two in heads[first[one] : first[one + 1]]:
            for three in range(one + 1, len(positions) if two > one else 0):
                for four in heads[first[three] : first[three + 1]]:
                    count += (
                        four > three
                        and _straddle(positions, one, two, three, four)
                        and _straddle(positions, three, four, one, two)
                    )
    return count


@kernel
def _straddle(positions: FloatGrid, one: int, two: int, three: int, four: int) -> bool:
    """Whether the last two nodes lie on either side of the line through the first two."""
    x, y = positions[one, 0], positions[one, 1]
    across, down = positions[two, 0] - x, positions[two, 1] - y
    near = across * (positions[three, 1] - y) - down * (positions[three, 0] - x)
    far = across * (positions[four, 1] - y) - down * (positions[four, 0] - x)
    return bool(near * far < 0)
