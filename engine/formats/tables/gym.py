"""A Gymnasium environment that has a `P` table, as a world."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from engine.errors import InputError
from engine.worlds.edit import Edit
from engine.worlds.table import Table, check_size

PREFIX = "gym:"
_ACTIONS = {
    "FrozenLakeEnv": ("left", "down", "right", "up"),
    "CliffWalkingEnv": ("up", "right", "down", "left"),
    "TaxiEnv": ("down", "up", "right", "left", "pick up", "drop off"),
}
_SLIPPERY = "FrozenLakeEnv", "CliffWalkingEnv"  # they list the move as meant second of three


class _Entry(NamedTuple):
    state: int
    action: str
    successor: int
    chance: float
    reward: float
    ends: bool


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
        numbers = {key: number for number, (key, _) in enumerate(_items(inner.P))}
        entries = [entry for entry in _entries(inner.P, numbers, kind) if entry.chance != 0]
    except InputError:
        raise
    except (TypeError, ValueError, LookupError):
        raise InputError(
            "its P[state][action] must list (chance, next state, reward, terminated), "
            "where each next state is in P too"
        ) from None
    weights = _start_weights(inner, numbers)
    names = [_taxi_name(inner, key) if kind == "TaxiEnv" else str(key) for key in numbers]
    if len(set(names)) < len(names):
        raise InputError("two of its states have the same name as text")

    ended = {entry.successor for entry in entries if entry.ends}
    passed = {e.successor for e in entries if not e.ends and e.successor != e.state} | {*weights}
    ending = {at: f"{names[at]} (end)" if at in passed else names[at] for at in sorted(ended)}
    entries = [e for e in entries if e.state in passed or e.state not in ended]
    table = Table.from_transitions(
        (
            (names[e.state], e.action, (ending if e.ends else names)[e.successor], *e[3:5])
            for e in entries
        ),
        targets=[ending[state] for state in _targets(inner, entries)],
        states=[*names, *ending.values()],
    )
    starts = tuple(names[state] for state in weights)
    table = table.edited(Edit(starts=starts, start_weights=tuple(weights.values())))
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


def _entries(table: Any, numbers: Mapping[Any, int], kind: str) -> Iterator[_Entry]:
    check_size(sum(len(own) for _, actions in _items(table) for _, own in _items(actions)))
    words = dict(enumerate(_ACTIONS.get(kind, ())))
    for state, actions in _items(table):
        for action, own in _items(actions):
            name = words.get(action, str(action))
            own = [own[1], own[0], own[2]] if kind in _SLIPPERY and len(own) == 3 else own
            for chance, successor, reward, ends in own:
                yield _Entry(
                    numbers[state], name, numbers[successor], float(chance), float(reward), ends
                )


def _start_weights(env: Any, numbers: Mapping[Any, int]) -> dict[int, float]:
    """From its initial distribution, or else where a thousand resets put it."""
    try:
        given = getattr(env, "initial_state_distrib", getattr(env, "isd", None))
        if given is None:
            given = np.bincount([numbers[env.reset(seed=seed)[0]] for seed in range(1000)])
        weights = np.asarray(given, np.float64).ravel()
    except Exception as error:  # as above
        raise InputError(f"it does not say where it starts: {error!r}") from None
    if len(weights) > len(numbers):
        raise InputError("its initial_state_distrib is longer than its table P")
    return {int(state): float(weights[state]) for state in np.flatnonzero(weights)}


def _targets(env: Any, entries: list[_Entry]) -> list[int]:
    """The endings that its map marks G, or that pay on entry, or else that cost the least."""
    pays: dict[int, float] = {}
    for entry in entries:
        if entry.ends:
            pays[entry.successor] = max(entry.reward, pays.get(entry.successor, entry.reward))
    letters = np.ravel(getattr(env, "desc", ())).astype(str)
    if len(letters) == len(env.P) and {"G", "H"} & {*letters}:
        return [state for state in sorted(pays) if letters[state] == "G"]
    best = max(pays.values(), default=0.0)
    return [state for state in sorted(pays) if pays[state] > 0 or pays[state] == best]


def _columns(env: Any, states: int) -> int:
    shape = getattr(env, "shape", (getattr(env, "nrow", 0), getattr(env, "ncol", 0)))
    return int(shape[1]) if np.shape(shape) == (2,) and shape[0] * shape[1] == states else 0


def _taxi_name(env: Any, state: int) -> str:
    row, column, passenger, destination = env.decode(state)
    trip = f"{[*'RGYB', 'aboard'][passenger]} to {'RGYB'[destination]}"
    return f"{state}: at {column + 1},{row + 1}, {trip}"
