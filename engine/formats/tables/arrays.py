"""A table from arrays P and R, as the toolboxes for MDPs hold them."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from engine.compiled import Floats
from engine.errors import InputError, unknown
from engine.worlds.edit import Edit, Place
from engine.worlds.table import Table, check_size

Axes = Literal["action,state,next", "state,action,next", "state,next,action"]
_AXES = "action,state,next", "state,action,next", "state,next,action"


def table_from_arrays(
    chances: Any,
    rewards: Any,
    *,
    axes: Axes | None = None,
    discount: float | None = None,
    start: Place | None = None,
    targets: Sequence[Place] | None = None,
    states: Sequence[object] | None = None,
    actions: Sequence[object] | None = None,
) -> Table:
    """`chances` is P: three axes, or a sparse matrix for each action. Its shape tells its `axes`.

    `rewards` is R: by state, by state and action, or in the shape of P. An action is not on offer
    where its reward is minus infinity, or where its chances and its reward are all 0.
    Unless `states` and `actions` name them, both are numbered from 0.
    """
    p, r = _stacked("P", chances), _stacked("R", rewards)
    order = _order(p, axes)
    count, moves = p.shape[order.index("state")], p.shape[order.index("action")]
    names, labels = _names("states", states, count), _names("actions", actions, moves)
    entries = sum(m.nnz for m in p.matrices) if isinstance(p, _Sparse) else np.count_nonzero(p)
    check_size(max(int(entries), count * moves))
    where = p.nonzero()
    state, action, successor = (where[order.index(axis)] for axis in ("state", "action", "next"))
    chance, number = p[where], state * moves + action

    if r.shape == p.shape:
        reward = r[where]
    else:
        by_action = _by_action(r, p.shape, count, moves).ravel()
        # A reward with nowhere to go would be lost. As a row, it gets the error for its chances.
        unpaid = np.setdiff1d(np.flatnonzero(by_action), number)
        number = np.append(number, unpaid)
        successor, chance = (np.pad(each, (0, len(unpaid))) for each in (successor, chance))
        reward = by_action[number]
    rows = np.column_stack([number, successor, chance, reward, np.zeros(len(number))])
    origin = np.arange(count, dtype=np.int32).repeat(moves)
    table = Table.from_arrays(names, origin, labels * count, rows[reward != -np.inf])
    return table.with_endings(start, targets).edited(Edit(discount=discount))


class _Sparse:
    """A matrix for each action, with as much of an array's manner as is needed here."""

    def __init__(self, matrices: list[Any]) -> None:
        self.matrices, self.shape = matrices, (len(matrices), *matrices[0].shape)

    def nonzero(self) -> tuple[Any, ...]:
        pairs = [matrix.nonzero() for matrix in self.matrices]
        action = np.arange(len(pairs)).repeat([len(rows) for rows, _ in pairs])
        return action, *np.concatenate(pairs, axis=1, dtype=np.int64)

    def __getitem__(self, where: tuple[Any, ...]) -> Floats:
        action, row, column = where
        values = np.zeros(len(action))
        for number in np.unique(action):
            own = action == number
            values[own] = self.matrices[number][row[own], column[own]]
        return values


def _stacked(name: str, given: Any) -> Any:
    from scipy.sparse import csr_array, issparse

    try:
        is_list = isinstance(given, list | tuple) or getattr(given, "dtype", None) == "object"
        if not (is_list and any(map(issparse, given))):
            dense = given.toarray() if hasattr(given, "toarray") else [*given] if is_list else given
            return np.asarray(dense, np.float64)
        matrices = [csr_array(matrix, dtype=np.float64) for matrix in given]
        if len({matrix.shape for matrix in matrices}) == 1:
            return _Sparse(matrices)
    except (TypeError, ValueError):
        pass
    raise InputError(f"{name} must hold numbers, in rows of one length")


def _order(p: Any, axes: str | None) -> list[str]:
    if axes is not None and axes not in _AXES:
        raise unknown("axes", str(axes), _AXES)
    possible = _AXES[:1] if isinstance(p, _Sparse) else _AXES
    orders = [each.split(",") for each in possible if axes in (None, each)]
    if len(p.shape) != 3 or 0 in p.shape:
        orders = []
    orders = [o for o in orders if p.shape[o.index("state")] == p.shape[o.index("next")]]
    if not orders:
        raise InputError(f"P has the shape {p.shape}, which is not {axes or ' or '.join(possible)}")
    if len(orders) > 1:
        raise InputError(
            f"P has the shape {p.shape}, with as many actions as states, so its axes may be in "
            f"any order; give {' or '.join(f'axes={each!r}' for each in _AXES)}"
        )
    return orders[0]


def _by_action(r: Any, shape: tuple[int, ...], count: int, moves: int) -> Floats:
    """A square one is by state and action, as in every toolbox."""
    if r.shape in ((count,), (count, 1), (count, moves)):
        return np.broadcast_to(r.reshape(count, -1), (count, moves))
    if r.shape == (moves, count):
        return np.asarray(r.T)
    raise InputError(
        f"R has the shape {r.shape}, and needs {(count,)}, {(count, moves)} or {shape}"
    )


def _names(what: str, given: Sequence[object] | None, count: int) -> list[str]:
    names = list(map(str, range(count) if given is None else given))
    if not len(names) == len(set(names)) == count:
        raise InputError(f"{what} needs {count} different names")
    return names
