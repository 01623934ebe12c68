"""The linear equations of a fixed policy: x = b + discount P x, and their transpose.

BiCGSTAB solves them, preconditioned by a modified incomplete LU factorisation. With the states in
order of their distance from the end, that is exact on trees and on acyclic graphs, and close
wherever the policy has a drift. Where BiCGSTAB stalls, a sparse LU takes over.
"""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from engine.compiled import Compiled, Floats, Ints, entry, kernel
from engine.mdp.dynamics import Dynamics

# The share of the dropped fill that joins the diagonal. The first is the faster, but leaves small
# pivots where the policy runs against the order of the states, as it can on edges of cost 0.
_LUMPED = (0.97, 0.0)
_LEAST_PIVOT = 0.02  # as a share of the diagonal


class Triangle(Compiled):
    """The entries of a strictly triangular matrix T, row by row."""

    rows: Ints
    columns: Ints
    weights: Floats
    count: int = 0

    def __init__(self, room: int) -> None:
        self.rows, self.columns = np.empty(room, np.int32), np.empty(room, np.int32)
        self.weights = np.empty(room)

    def add(self, row: int, column: int, weight: float) -> None:
        count = self.count
        self.rows[count], self.columns[count], self.weights[count] = row, column, weight
        self.count = count + 1

    def substitute(self, x: Floats, transposed: bool, backwards: bool) -> None:
        """Replace x by the solution y of y = x + T y, taking the entries in an order that works."""
        rows = self.columns if transposed else self.rows
        columns = self.rows if transposed else self.columns
        for count in range(self.count):
            # An unsigned index spares the test for a negative one.
            index = np.uint32(self.count - 1 - count if backwards else count)
            x[np.uint32(rows[index])] += self.weights[index] * x[np.uint32(columns[index])]


class LinearSystem(Compiled):
    """I - discount P for the states of an excerpt, as pivots × (diagonal - down - up)."""

    down: Triangle  # moves to earlier states
    up: Triangle  # moves to later ones
    pivots: Floats
    diagonal: Floats

    def __init__(self, world: Dynamics, chances: Floats, discount: float) -> None:
        self.down, self.up = Triangle(len(chances)), Triangle(len(chances))
        self.pivots, self.diagonal = np.empty((2, len(world.ending) - 1))
        self._policy, self._untried = (world, chances, discount), list(_LUMPED)
        _factorise(self, *self._policy, self._untried[0])

    def solve(self, b: Floats, reduction: float, *, transposed: bool = False) -> Floats:
        """The x whose residual is about `reduction` times b. It is NaN if there is none."""
        if not (size := np.abs(b).max(initial=0)):
            return b
        with np.errstate(all="ignore"):
            x = b / size if transposed else b / size / self.pivots
            if not self._untried:
                x = self._direct(x, transposed)
            elif not _bicgstab(self, x, reduction, 50 + 2 * math.isqrt(len(b)), transposed):
                del self._untried[0]
                if self._untried:
                    _factorise(self, *self._policy, self._untried[0])
                return self.solve(b, reduction, transposed=transposed)
            return np.asarray(size * (x / self.pivots if transposed else x))

    @functools.cached_property
    def _direct(self) -> Callable[[Floats, bool], Floats]:
        from scipy.sparse import coo_array, diags_array
        from scipy.sparse.linalg import splu

        matrix: Any = diags_array(self.diagonal).tocsc()
        for part in self.down, self.up:
            places = part.rows[: part.count], part.columns[: part.count]
            matrix -= coo_array((part.weights[: part.count], places), matrix.shape).tocsc()
        try:
            factors: Any = splu(matrix, permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0)
        except RuntimeError:  # singular
            return lambda b, _: b * np.nan
        return lambda b, transposed: factors.solve(b, "T" if transposed else "N")

    def precondition(self, v: Floats, result: Floats, spare: Floats, transposed: bool) -> None:
        """Multiply v by (I - up)⁻¹ (diagonal - down - up) (I - down)⁻¹, by Eisenstat's trick."""
        for index in range(len(v)):
            spare[index] = v[index]
        self.substitute(spare, False, transposed)
        for index in range(len(v)):
            result[index] = v[index] + (self.diagonal[index] - 2) * spare[index]
        self.substitute(result, True, transposed)
        for index in range(len(v)):
            result[index] += spare[index]

    def substitute(self, x: Floats, left: bool, transposed: bool) -> None:
        part = self.down if left == transposed else self.up
        part.substitute(x, transposed, left)


@entry
def _factorise(
    system: LinearSystem, world: Dynamics, chances: Floats, discount: float, lumped: float
) -> None:
    size, system.down.count, system.up.count = len(system.pivots), 0, 0
    # Of what moves up to a state, a share comes down again: most of it to one state, its parent.
    falls, falls_to_parent, parent = np.empty(size), np.empty(size), np.empty(size, np.int32)
    for row in range(size - 1, -1, -1):
        diagonal, falling, most, fill = 1.0, 0.0, -1.0, 0.0
        parent[row] = size
        for action in range(world.first[row], world.first[row + 1]):
            column, weight = world.successor[action], discount * chances[action]
            if column < row:
                falling += weight
                if weight > most:
                    most, parent[row] = weight, column
            elif column == row:
                diagonal -= weight
            elif column < size:
                exact = falls_to_parent[column] if parent[column] == row else 0.0
                fill += weight * (exact + lumped * (falls[column] - exact))
        pivot = max(diagonal - fill, _LEAST_PIVOT * diagonal)
        system.pivots[row], system.diagonal[row] = pivot, diagonal / pivot
        falls[row], falls_to_parent[row] = falling / pivot, most / pivot
    for action in range(len(chances)):
        row, column = world.origin[action], world.successor[action]
        if chances[action] > 0 and column != row and column < size:
            part = system.down if column < row else system.up
            part.add(row, column, discount * chances[action] / system.pivots[row])


@entry
def _bicgstab(
    system: LinearSystem, x: Floats, reduction: float, patience: int, transposed: bool
) -> bool:
    """Replace the right-hand side x by the solution (van der Vorst 1992). False if it stalls."""
    size = len(x)
    r, shadow, p = np.empty(size), np.empty(size), np.empty(size)
    v, t, spare = np.empty(size), np.empty(size), np.empty(size)
    system.substitute(x, True, transposed)
    for index in range(size):
        r[index] = p[index] = x[index]
        # Irregular, so that a sparse right-hand side does not break the recurrence down.
        shadow[index], x[index] = r[index] + 0.01 * (1 + index * 7919 % 101) / 101, 0.0
    goal, rho = reduction**2 * _dot(r, r), _dot(shadow, r)
    for _ in range(patience):
        system.precondition(p, v, spare, transposed)
        alpha = rho / _dot(shadow, v)
        left = _advance(x, r, alpha, p, v)
        if left > goal:
            system.precondition(r, t, spare, transposed)
            omega = _dot(t, r) / _dot(t, t)
            left = _advance(x, r, omega, r, t)
            previous, rho = rho, _dot(shadow, r)
            beta = rho / previous * alpha / omega
            for index in range(size):
                p[index] = r[index] + beta * (p[index] - omega * v[index])
        if not left > goal:
            system.substitute(x, False, transposed)
            return left <= goal
    return False


@kernel
def _advance(x: Floats, r: Floats, stride: float, direction: Floats, image: Floats) -> float:
    """Move x, and return the square of the new residual's length."""
    total = 0.0
    for index in range(len(x)):
        x[index] += stride * direction[index]
        r[index] -= stride * image[index]
        total += r[index] ** 2
    return total


@kernel
def _dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for index in range(len(a)):
        total += a[index] * b[index]
    return total
