"""A race as a person works on it: live edits, branches that leave ghosts, undo and redo."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from msgspec import structs

from engine.agents.baselines.human import Human
from engine.errors import InputError
from engine.race.history import History
from engine.race.race import Race
from engine.race.revision import from_the_top, joined, without
from engine.simulation.change import Change
from engine.simulation.scenario import Scenario
from engine.simulation.timing import additions, due_at, is_due, world_after

_UNDO_DEPTH, _BRANCHES_SHOWN = 100, 2


class Ghost(NamedTuple):
    """A lane's episodes in a future that is not the present one, or a person's earlier score."""

    lane: int
    history: History
    is_human: bool


class Moment(NamedTuple):
    """All that undo brings back."""

    scenario: Scenario
    clock: int
    horizon: int = 0  # the furthest step reached
    future: tuple[Ghost, ...] = ()  # the lanes at the horizon, while the clock is before it
    branches: tuple[tuple[Ghost, ...], ...] = ()  # futures that an edit in the past has left
    scores: tuple[Ghost, ...] = ()
    work: object = None  # one mark for as long as nothing made is dropped; None for a mere look


class Lab:
    """Methods only set the race's clock: call `race.work` to bring the lanes there."""

    def __init__(
        self, scenario: Scenario, on_leaving: Callable[["Lab"], object] = lambda lab: None
    ) -> None:
        """`on_leaving` has a last look at each piece of work, before another takes its place."""
        self.race, self._on_leaving = Race(scenario), on_leaving
        self._undo: deque[Moment] = deque(maxlen=_UNDO_DEPTH)
        self._redo: list[Moment] = []
        self._now = Moment(scenario, 0)
        self._go(_opening(scenario))

    @property
    def scenario(self) -> Scenario:
        return self.race.scenario

    @property
    def horizon(self) -> int:
        return max(self._now.horizon, self.race.clock)

    @property
    def ghosts(self) -> list[Ghost]:
        now = self.moment
        return [*now.scores, *(ghost for branch in now.branches for ghost in branch), *now.future]

    @property
    def moment(self) -> Moment:
        clock = self.race.clock
        future = self._now.future if clock < self.horizon else ()
        return self._now._replace(clock=clock, horizon=self.horizon, future=future)

    @property
    def work(self) -> object:
        return self._now.work

    @property
    def fresh_agents(self) -> list[str]:
        """The SPECs with which a restart would begin."""
        return [*from_the_top(self.scenario).agents]

    def is_ahead(self, change: Change) -> bool:
        """Whether no agent has met the change."""
        return not is_due(change, self.race.clock, max(x.run.finished for x in self.race.lanes))

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def aim(self, clock: int) -> None:
        """Go to a step, earlier or later."""
        now = self.moment
        if clock < now.clock == now.horizon:
            if self.race.arrived:
                now = now._replace(future=self._present_ghosts())
            elif now.scenario.reached is None:  # it never got there
                reached = (lane.run.clock for lane in self.race.lanes)
                now = now._replace(horizon=max(clock, self._now.horizon, *reached))
        self._now = now
        self.race.aim(clock)

    def open(self, scenario: Scenario, *, continuing: bool = False) -> None:
        """Go to another scenario, where it was saved. `continuing` is as in `change`."""
        self._go_undoably(_opening(scenario), continuing)

    def count_as_work(self) -> None:
        """For a scenario that took some effort to open."""
        self._now = self._now._replace(work=self.work or object())

    def rename(self, title: str) -> None:
        now = self.moment
        scenario = replace(now.scenario, title=title)
        self._go_undoably(now._replace(scenario=scenario, work=now.work or object()))

    def restart(self, agents: Sequence[str] | None = None, seed: int | None = None) -> None:
        """Fresh agents, in the world with all its edits: those that were rewound past too."""
        now = self.moment
        scenario = from_the_top(now.scenario)
        if agents is not None:
            scenario = scenario.with_agents(agents)
        scenario = replace(scenario, seed=scenario.seed if seed is None else seed)
        scores = tuple(g for g in self._present_ghosts() if g.is_human and g.history.episodes)
        work = now.work or (None if (agents, seed) == (None, None) else object())
        if scenario.changes != now.scenario.changes:  # their timing is gone, or a person's moves
            work = object()
        self._go_undoably(Moment(scenario, 0, scores=scores or now.scores, work=work))

    def change(self, change: Change, *, continuing: bool = False) -> None:
        """Make a change now, or at its `episode`. One that is `continuing` undoes with the last.

        In the past it starts a branch, and the future that there was becomes a ghost.
        """
        self.race.work()
        now = self._branch()
        changes = [*now.scenario.changes]
        if change.episode is None:
            changes.append(structs.replace(change, step=now.clock + 1, live=True))
        else:
            self._check_later(change, changes)
            changes = joined(changes, change)
        scenario = replace(now.scenario, changes=tuple(changes))
        self._go_undoably(now._replace(scenario=scenario), continuing)

    def unschedule(self, moment: str) -> None:
        """Drop what is scheduled for a `Change.moment`, if no agent has met it."""
        self.race.work()
        now = self._branch()
        dropped = [c for c in now.scenario.changes if c.moment == moment and not c.live]
        if not all(map(self.is_ahead, dropped)):
            raise InputError(f"an agent has reached {moment} already: rewind, or restart")
        scenario = without(now.scenario, dropped)
        has_others = len(scenario.changes) + len(dropped) < len(now.scenario.changes)
        self._go_undoably(
            now._replace(scenario=scenario, work=object() if has_others else now.work)
        )

    def move(self, action_name: str) -> None:
        """A person's move. Every other agent takes a step with it."""
        for index, lane in enumerate(self.race.lanes):
            if isinstance(lane.run.agent, Human):
                self.change(Change(agent=index + 1, move=action_name), continuing=True)
                self.aim(self.race.clock + 1)
                return

    def undo(self) -> None:
        """Go back to just before the last edit, opening or restart."""
        if self._undo:
            now = self.moment
            self._go(self._undo.pop())
            self._redo.append(now)

    def redo(self) -> None:
        if self._redo:
            now = self.moment
            self._go(self._redo.pop())
            self._undo.append(now)

    def _branch(self) -> Moment:
        """The present, without what was rewound past."""
        now = self.moment
        future = [c for c in now.scenario.changes if c.live and due_at(c) > now.clock]
        branches = (*now.branches, now.future)[-_BRANCHES_SHOWN:] if now.future else now.branches
        work = object() if future else now.work or object()
        return Moment(without(now.scenario, future), now.clock, 0, (), branches, now.scores, work)

    def _check_later(self, change: Change, changes: Sequence[Change]) -> None:
        runs = [lane.run for lane in self.race.lanes]
        if not self.is_ahead(change):
            episode = max(run.finished for run in runs) + 1
            raise InputError(
                f"an agent is in episode {episode:,} already: pick a later one, or restart"
            )
        for index, run in enumerate(runs):
            world_after(run.world, change, additions(changes))
            if change.agent == index + 1:
                run.spec.updated(change.set, by_state=change.at is not None)

    def _go_undoably(self, moment: Moment, continuing: bool = False) -> None:
        now = self.moment
        self._go(moment)
        self._redo.clear()
        if not continuing:
            self._undo.append(now)

    def _go(self, moment: Moment) -> None:
        now = self.moment
        if now.work not in (None, moment.work):
            self._on_leaving(self)
        try:
            self.race.revise(moment.scenario, moment.clock)
        except InputError:
            self.race.lanes.clear()  # some may have taken the change that another refused
            self.race.revise(now.scenario, now.clock)
            raise
        self._now = moment

    def _present_ghosts(self) -> tuple[Ghost, ...]:
        return tuple(
            Ghost(index, lane.history.copy(), isinstance(lane.run.agent, Human))
            for index, lane in enumerate(self.race.lanes)
        )


def _opening(scenario: Scenario) -> Moment:
    horizon = max((due_at(change) for change in scenario.changes if change.live), default=0)
    return Moment(scenario, scenario.reached.step if scenario.reached else 0, horizon)
