"""A world given as a table of transitions: any finite MDP."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any, Self

import numpy as np

from engine.compiled import Codes, FloatGrid, Floats, Ints
from engine.errors import InputError
from engine.mdp.chance import Branches
from engine.mdp.dynamics import ONGOING, TARGET, TRAP, Dynamics, frozen
from engine.worlds.edit import MAX_COST, Edit, Place
from engine.worlds.named import NamedWorld
from engine.worlds.positions.layout import lay_out
from engine.worlds.world import COMMON_EDITS, PIT

MAX_TRANSITIONS = 1_000_000
_ROUNDING = 2e-5  # of chances that were written with a few digits


def check_size(transitions: int) -> None:
    if transitions > MAX_TRANSITIONS:
        raise InputError(f"it is past the limit of {MAX_TRANSITIONS:,} transitions")


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Table(NamedWorld):
    """Each action's likeliest branch comes first. A state with no action is an ending."""

    noun = "table"
    edits = COMMON_EDITS - {"wall", "cut", "slip", "ice"}

    action_names: tuple[str, ...]
    origin: Ints
    branches: Branches  # with their chances as they were given
    columns: int = 0  # if its first states are the cells of a grid, row by row

    @classmethod
    def from_transitions(
        cls,
        transitions: Iterable[Sequence[Any]],
        *,
        start: Place | None = None,
        targets: Iterable[Place] | None = None,
        states: Iterable[Place] = (),
    ) -> Self:
        """Rows are (state, action, next, chance, reward), and may end with the reward's noise.

        `states` gives their order. It starts in the first unless told. Every ending is a target,
        unless `targets` names some: the others are then traps that are worth 0.
        """
        numbers = {name: index for index, name in enumerate(dict.fromkeys(map(str, states)))}
        actions: dict[tuple[int, str], int] = {}
        rows, real = [], (float, int, Real)  # the last is slow to test
        for row in transitions:
            if len(row) not in (5, 6) or not all(isinstance(x, real) for x in row[3:]):
                raise InputError(
                    f"expected state, action, next state, chance and reward, not {[*row]}"
                )
            state = numbers.setdefault(str(row[0]), len(numbers))
            successor = numbers.setdefault(str(row[2]), len(numbers))
            action = actions.setdefault((state, str(row[1])), len(actions))
            rows.append((action, successor, *row[3:], 0.0)[:5])
        check_size(len(rows))
        if not rows:
            raise InputError("a table needs at least one transition")
        origin = np.array([state for state, _ in actions])
        labels = [name for _, name in actions]
        table = cls.from_arrays([*numbers], origin, labels, np.array(rows, np.float64))
        return table.with_endings(start, targets)

    @classmethod
    def from_arrays(
        cls, names: Sequence[str], origin: Ints, action_names: Sequence[str], rows: FloatGrid
    ) -> Self:
        """Each row is the numbers of an action and of a next state, a chance, a reward and noise.

        A state whose every action stays put for no reward is an ending, as toolboxes write one.
        """
        action, successor = rows[:, :2].T.astype(np.int32)
        chance, reward, noise = rows[:, 2:].T
        totals = np.bincount(action, chance, len(origin))
        checks = {
            "a chance must be from 0 to 1": (chance >= 0) & (chance <= 1 + _ROUNDING),
            f"a reward must be a number within ±{MAX_COST:g}": np.abs(reward) <= MAX_COST,
            "noise must be a number from 0 up": (noise >= 0) & (noise <= MAX_COST),
            "the chances add up to {:.6g}, not 1": (np.abs(totals - 1) <= _ROUNDING)[action],
        }
        for cause, holds in checks.items():
            for bad in action[~holds][:1]:
                place = f"state {names[origin[bad]]!r}, action {action_names[bad]!r}"
                raise InputError(f"{place}: {cause.format(totals[bad])}")
        does_something = (chance > 0) & (
            (successor != origin[action]) | (reward != 0) | (noise > 0)
        )
        is_kept = np.isin(origin, origin[action[does_something]]) & (totals > 0)
        kept = np.flatnonzero(is_kept)[np.argsort(origin[is_kept], kind="stable")]
        number = np.zeros(len(origin), np.int32)
        number[kept] = np.arange(len(kept))
        branches = Branches(number[action], successor, chance, 0.0 - reward, noise)
        branches = branches.taken(is_kept[action] & (chance > 0))
        branches = branches.taken(np.lexsort((-branches.chance.round(12), branches.action)))
        return cls(
            names=tuple(names),
            action_names=tuple(action_names[each] for each in kept),
            origin=frozen(origin[kept].astype(np.int32)),
            branches=branches,
            ground=frozen(np.zeros(len(names), np.int8)),
            start=0,
            targets=(),
        )

    def with_endings(self, start: Place | None, targets: Iterable[Place] | None) -> Self:
        """As `from_transitions` says."""
        endings = [self.names[state] for state in np.flatnonzero(np.diff(self.first) == 0)]
        table = self.edited(Edit(start=start, targets=endings if targets is None else targets))  # type: ignore[arg-type]
        settled = {*table.targets, *np.flatnonzero(self.ground == PIT).tolist()}
        traps = [name for name in endings if table.state(name) not in settled]
        worths = tuple((name, 0) for name in traps if name not in self.rules.worth)
        return table.edited(Edit(trap=tuple(traps), worth=worths))

    def __repr__(self) -> str:
        return f"<Table of {self.states} states and {self.actions} actions>"

    @cached_property
    def is_sure(self) -> bool:
        return False

    @property
    def states_rewards(self) -> bool:
        return True

    @cached_property
    def positions(self) -> FloatGrid:
        """Where to draw each state."""
        if self.given_positions is not None:
            return self.given_positions
        tails = self.origin[self.branches.action]
        return frozen(lay_out(self.states, tails, self.branches.successor))

    @cached_property
    def first(self) -> Ints:
        return frozen(np.searchsorted(self.origin, np.arange(self.states + 1)).astype(np.int32))

    @cached_property
    def heading(self) -> Ints:
        """The likeliest successor. It is for drawing: a table's actions point nowhere."""
        action, successor, *_ = self.branches
        return frozen(successor[np.searchsorted(action, np.arange(len(self.origin)))])

    @property
    def listed_cost(self) -> Floats:
        action, _, chance, cost, _ = self.branches
        return np.bincount(action, chance * cost, len(self.origin)).astype(np.float64)

    @cached_property
    def cost_unit(self) -> float:
        sizes = np.abs(self.branches.cost)
        return float(np.median(sizes[sizes > 0])) if sizes.any() else 1.0

    @property
    def even_costs(self) -> bool:
        return bool((self.branches.cost == self.cost_unit).all())

    @property
    def transitions(self) -> list[tuple[str | float, ...]]:
        """The rows from which `from_transitions` makes it again."""
        names, rows = self.names, zip(*(part.tolist() for part in self.branches), strict=True)
        return [
            (names[self.origin[a]], self.action_names[a], names[to], chance, 0.0 - cost, noise)[
                : 5 + (noise > 0)
            ]
            for a, to, chance, cost, noise in rows
        ]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        """A state such as "328: at 2,4" also goes by what stands before its colon."""
        numbered = [*enumerate(self.names)]
        short = {name.partition(": ")[0]: state for state, name in reversed(numbered)}
        return short | {name: state for state, name in numbered}

    def action_name(self, action: int) -> str:
        return self.action_names[action]

    def tidied(self) -> Self:
        return replace(self, ground=self.surface)

    def _dynamics(self) -> Dynamics:
        ends = (np.diff(self.first) == 0) | (self.surface == PIT)
        ending = np.where(ends, TRAP, ONGOING).astype(np.int8)
        ending[list(self.targets)] = TARGET
        present = frozen(np.ones(len(self.origin), np.bool_))
        moves = self.origin, self.heading, self.listed_cost, present
        return Dynamics(self.start, self.first, *moves, ending)

    def _branches(self, plain: Dynamics) -> Branches:
        action, successor, chance, cost, noise = self.branches
        chance = chance / np.bincount(action, chance)[action]
        return Branches(action, successor, chance, cost, np.maximum(noise, self.rules.noise))

    def _unaffected(self, edit: Edit, result: Self) -> list[str]:
        return ["positions", "_numbers", "first", "heading", "cost_unit"]

    def _edited_layout(self, edit: Edit, ground: Codes) -> dict[str, Any]:
        return {}
