"""A Gymnasium environment that has a `P` table, as a world."""

import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from typing import Any

import numpy as np

from engine.errors import InputError
from engine.formats.tables.endings import Transition, with_ending_states
from engine.worlds.edit import Edit
from engine.worlds.table import Table, check_size

PREFIX = "gym:"
_ACTIONS = {
    "FrozenLakeEnv": ("left", "down", "right", "up"),
    "CliffWalkingEnv": ("up", "right", "down", "left"),
    "TaxiEnv": ("down", "up", "right", "left", "pick up", "drop off"),
}
_SLIPPERY = "FrozenLakeEnv", "CliffWalkingEnv"  # they list the move as meant second of three


def table_from_id(name: str) -> Table:
    try:
        import gymnasium
    except ImportError:
        raise InputError("this needs Gymnasium: pip install gymnasium") from None
    try:
        with warnings.catch_warnings(action="ignore"):
            env = gymnasium.make(name, disable_env_checker=True)
    except Exception as error:  # an environment's own code may raise anything
        raise InputError(f"Gymnasium cannot make it: {error}") from None
    with closing(env):
        return table_from_gymnasium(env)


def table_from_gymnasium(env: Any) -> Table:
    """States keep their numbers. One that ends only some episodes gets a twin for those."""
    inner = _unwrapped(env)
    kind = next((each.__name__ for each in type(inner).__mro__ if each.__name__ in _ACTIONS), "")
    try:
        keys = [key for key, _ in _items(inner.P)]
        names = {key: _taxi_name(inner, key) if kind == "TaxiEnv" else str(key) for key in keys}
        entries = [*_entries(inner.P, names, kind)]
    except InputError:
        raise
    except (TypeError, ValueError, LookupError):
        raise InputError(
            "its P[state][action] must list (chance, next state, reward, terminated), "
            "where each next state is in P too"
        ) from None
    if len({*names.values()}) < len(names):
        raise InputError("two of its states have the same name as text")
    starts = _start_weights(inner, names)
    rows, ending = with_ending_states([e[0] for e in entries], [e[1] for e in entries], starts)
    targets = _targets(inner, [*names.values()], [row for row, ends in entries if ends and row[3]])
    table = Table.from_transitions(
        rows, targets=[ending[name] for name in targets], states=[*names.values(), *ending.values()]
    )
    weights, discount = tuple(starts.values()), getattr(inner, "discount", None)
    table = table.edited(Edit(starts=tuple(starts), start_weights=weights, discount=discount))
    return replace(table, columns=_columns(inner, len(names)))


def _unwrapped(env: Any) -> Any:
    inner = getattr(env, "unwrapped", env)
    if not hasattr(inner, "P"):
        raise InputError(f"a {type(inner).__name__} has no table of transitions, named P")
    if getattr(inner, "fickle_passenger", False):
        raise InputError("its table P leaves out what a fickle passenger does")
    while env is not inner:
        if {"RewardWrapper", "ActionWrapper"} & {each.__name__ for each in type(env).__mro__}:
            raise InputError(f"its table P leaves out what {type(env).__name__} does")
        env = env.env
    return inner


def _items(listed: Any) -> Any:
    return listed.items() if isinstance(listed, Mapping) else enumerate(listed)


def _entries(table: Any, names: Mapping[Any, str], kind: str) -> Iterator[tuple[Transition, bool]]:
    check_size(sum(len(own) for _, actions in _items(table) for _, own in _items(actions)))
    words = dict(enumerate(_ACTIONS.get(kind, ())))
    for state, actions in _items(table):
        for action, own in _items(actions):
            move = names[state], words.get(action, str(action))
            own = [own[1], own[0], own[2]] if kind in _SLIPPERY and len(own) == 3 else own
            for chance, successor, reward, ends in own:
                yield (*move, names[successor], float(chance), float(reward), 0.0), bool(ends)


def _start_weights(env: Any, names: Mapping[Any, str]) -> dict[str, float]:
    """From its initial distribution, or else from where a thousand resets put it."""
    try:
        given = getattr(env, "initial_state_distrib", getattr(env, "isd", None))
        if given is None:
            drawn = Counter(env.reset(seed=seed)[0] for seed in range(1000))
            return {names[key]: float(count) for key, count in drawn.items()}
        weights = zip(names.values(), np.ravel(given).tolist(), strict=True)
        return {name: float(weight) for name, weight in weights if weight}
    except Exception as error:  # as above
        raise InputError(f"it does not say where it starts: {error}") from None


def _targets(env: Any, names: list[str], last_moves: list[Transition]) -> list[str]:
    """The endings that its map marks G, or that pay on entry, or else that cost the least."""
    pays = {row[2]: row[4] for row in sorted(last_moves, key=lambda row: row[4])}  # at the most
    letters = np.ravel(getattr(env, "desc", ())).astype(str)
    if len(letters) == len(names) and "G" in letters:
        return [names[at] for at in np.flatnonzero(letters == "G") if names[at] in pays]
    best = max(pays.values(), default=0.0)
    return [name for name in names if name in pays and (pays[name] > 0 or pays[name] == best)]


def _columns(env: Any, states: int) -> int:
    shape = getattr(env, "shape", (getattr(env, "nrow", 0), getattr(env, "ncol", 0)))
    return int(shape[1]) if np.shape(shape) == (2,) and shape[0] * shape[1] == states else 0


def _taxi_name(env: Any, state: int) -> str:
    row, column, passenger, destination = env.decode(state)
    trip = f"{[*'RGYB', 'aboard'][passenger]} to {'RGYB'[destination]}"
    return f"{state}: at {column + 1},{row + 1}, {trip}"
