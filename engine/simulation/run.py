"""One agent in one world, with the changes that befall it."""

import copy
import inspect
import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from time import perf_counter
from typing import Any, Self
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np

from engine.agents.agent import Told
from engine.agents.baselines.human import Human
from engine.agents.catalog import parse_spec
from engine.agents.insight import Explanation, Marks, Step
from engine.compiled import NONE, Growth, Rng, streamed
from engine.errors import InputError, located
from engine.mdp.dynamics import Outcome, same_cost
from engine.mdp.shortest import cost_to_go
from engine.simulation.change import FOREVER, Change, checked, whole
from engine.simulation.greedy import greedy_policy_cost, next_checkpoint
from engine.simulation.last_seen import LastSeen, no_marks, note_experience
from engine.simulation.loop import EPISODE, Episodes, Walk, take_steps
from engine.simulation.timing import additions, completed, due_at
from engine.stride import Stride
from engine.worlds.edit import Edit, Place
from engine.worlds.world import World, checked_world

_FIRST_STRIDE, _CALL_SECONDS = 1 << 15, 0.05  # compiled code is deaf to Ctrl-C
_STRETCH = 100  # the steps that count as an episode, where there is no ending
_NO_CHANCE = Rng(0)  # a sure world draws nothing, so its runs need none of their own
_EPISODES_A_CALL = 1 << 14


def default_max_steps(world: World) -> int:
    return _STRETCH if world.is_endless else max(100_000, 20 * world.actions)


class Run:
    """Its episodes depend on the world, the agent's SPEC, the seed and the changes alone."""

    has_checkpoints = (
        True  # without them, a run under chance is spared its solves for `greedy_cost`
    )
    _walked_in: World
    _checkpoint: int
    _also_after = 0

    def __init__(
        self,
        world: World,
        agent: str | Path = "sfw",
        *,
        seed: int = 0,
        changes: Iterable[Change] = (),
        max_steps: int | None = None,
    ) -> None:
        self.world, self.seed = checked_world(world), whole("seed", seed, most=2 * FOREVER)
        self.spec = self._first_spec = parse_spec(str(agent))
        self._max_steps = (
            default_max_steps(world) if max_steps is None else whole("max_steps", max_steps, 1)
        )
        self._log: list[Episodes] = []
        self._applied: list[Change] = []
        self.met: dict[int, int] = {}  # the clock at which each episode's changes were made
        self._instructions: tuple[Change, ...] = ()  # the settings and moves before the first step
        self._stride = _FIRST_STRIDE
        self._reset()
        self.schedule(changes)

    @property
    def applied(self) -> tuple[Change, ...]:
        """The changes so far. With the first world, the SPEC and the seed, they replay the run."""
        return tuple(self._applied)

    @property
    def clock(self) -> int:
        """Steps taken in all."""
        return self.walk.clock

    @property
    def finished(self) -> int:
        """Episodes finished."""
        return self.walk.finished

    @property
    def state(self) -> int:
        return self.walk.whereabouts(self.world.dynamics)

    @property
    def place(self) -> Place:
        """Where the agent stands."""
        return self.world.place(self.state)

    @property
    def episodes(self) -> Episodes:
        """A row for each episode that `step` and `play` have finished."""
        self._log = [_joined(self._log)]
        return self._log[0]

    def step(self, steps: int = 1) -> Episodes:
        """Take some steps, and return the episodes that ended on the way."""
        return self._logged(self.advance(clock=self.clock + whole("steps", steps)))

    def play(self, episodes: int = 1) -> Episodes:
        """Finish some more episodes, and return them."""
        return self._logged(self.advance(finished=self.finished + whole("episodes", episodes)))

    def edit(self, **parts: Any) -> None:
        """Edit the world now, in the words of the scenario file. The agent is not told."""
        self._apply_now(checked(Change, {**parts, "step": self.clock + 1}))

    def tune(self, at: Iterable[Place] | None = None, **settings: float | str) -> None:
        """Change the agent's parameters now: everywhere, or `at` some states."""
        places = None if at is None else list(at)
        self._apply_now(checked(Change, {"set": settings, "at": places, "step": self.clock + 1}))

    def schedule(self, changes: Iterable[Change]) -> None:
        """Replace the changes that are still to come."""
        self._by_episode: list[Change] = []  # the next one last
        self._by_step: list[Change] = []
        self._additions: list[Change] = []
        if changes := sorted(changes, key=due_at) if changes else ():
            self._additions = additions(changes)
            for change in reversed(changes):
                (self._by_step if change.episode is None else self._by_episode).append(change)
            self._apply_due()

    def check(self) -> None:
        """Raise if the agent has failed, or the world has no best policy."""
        if fault := self.agent.fault or (not self.world.is_sure and self.world.flaw):
            raise InputError(fault)

    def evaluate_after(self, episode: int) -> None:
        """Make `greedy_cost` fresh in the episode at which the run is going to stop."""
        self._also_after = episode

    def outdated(self) -> Marks:
        """What the agent last experienced, or was told, that is no longer true."""
        if self.last_seen is None:
            return no_marks(self.world.dynamics)
        return self.last_seen.outdated(self.agent, self.world.dynamics, self.walk)

    def advance(self, *, clock: int = FOREVER, finished: int = FOREVER) -> Iterator[Episodes]:
        """Go on until either count is reached, yielding episodes in batches and keeping none."""
        while (walk := self.walk).clock < clock and walk.finished < finished:
            last_clock = min(clock, due_at(self._by_step[-1]) if self._by_step else FOREVER)
            last = min(finished, due_at(self._by_episode[-1]) if self._by_episode else FOREVER)
            if self.has_checkpoints and not self.world.is_sure:
                last = min(last, self._checkpoint)
            room = min(last - walk.finished, last_clock - walk.clock, _EPISODES_A_CALL)
            log = np.empty(room, EPISODE)
            logged = self._take_steps(log, last_clock)
            if walk.timed_out or not self.world.is_sure:
                self._complete(log[:logged])
            if walk.waiting and last_clock < FOREVER:
                walk.clock = last_clock
            try:
                if self._by_step or self._by_episode:
                    self._apply_due()
            finally:  # a change that fails loses no episode
                yield log[:logged]
            if walk.waiting and last_clock == FOREVER:
                return

    def explained_step(self) -> tuple[Episodes, Step | None, Explanation | None]:
        """Take one step, as `advance` does, and have the agent account for it or its thought."""
        world, dynamics = self.world, self.world.dynamics
        self._take_steps(np.empty(0, EPISODE), self.clock)
        before, state, thoughts = self.agent.copy(), self.walk.state, self.walk.thoughts
        # The changes that follow the step wait until it is explained.
        held, self._by_step, self._by_episode = (self._by_step, self._by_episode), [], []
        try:
            episodes = _joined(list(self.advance(clock=self.clock + 1)))
        finally:
            self._by_step, self._by_episode = held
        step = explanation = None
        if (action := self.walk.last_action) != NONE:
            next_state, aim = self.walk.state, int(dynamics.aim[action])
            outcome = Outcome(dynamics.ending[next_state])
            step = Step(state, action, self.walk.last_cost, next_state, outcome, next_state != aim)
            explanation = self.agent.explain(before, step, world.name)
        elif self.walk.thoughts > thoughts:
            explanation = self.agent.explain_thought(before, world.name)
        self._apply_due()
        return episodes, step, explanation

    def copy(self) -> Self:
        """A twin that goes on exactly as this run would."""
        twin = copy.copy(self)
        twin.agent, twin.walk = self.agent.copy(), self.walk.copy()
        twin.last_seen = self.last_seen and self.last_seen.copy()
        twin._log, twin._by_step = self._log[:], self._by_step[:]
        twin._by_episode, twin._applied = self._by_episode[:], self._applied[:]
        twin.met = self.met.copy()
        return twin

    def _take_steps(self, log: Episodes, last_clock: int) -> int:
        agent, walk = self.agent, self.walk
        if self._walked_in is not self.world:
            self._carry_regret()
        loop = take_steps if agent.compiled else agent.hosted(inspect.unwrap(take_steps))
        began, stride_end = perf_counter(), walk.clock + self._stride
        logged: int = loop(agent, self.world.dynamics, walk, log, min(last_clock, stride_end))
        if walk.clock == stride_end:
            stride = Stride(_CALL_SECONDS, self._stride)
            stride.note(self._stride, perf_counter() - began)
            self._stride = stride.size
        return logged

    def _complete(self, episodes: Episodes) -> None:
        """Fill in what takes a solver, which the loop does without."""
        walk, world = self.walk, self.world
        if walk.timed_out and world.is_sure:
            late = episodes["outcome"] == Outcome.TIMEOUT
            regrets = episodes["regret"][late] + world.optimal.to_go[episodes["state"][late]]
            is_rounding = regrets < 1e-11 * episodes["cost"][late]
            episodes["regret"][late] = np.where(is_rounding, 0, regrets)
        walk.timed_out = False
        is_checkpoint = self.has_checkpoints and walk.finished >= self._checkpoint
        is_due = is_checkpoint or walk.finished == self._also_after
        if len(episodes) and not world.is_sure and is_due:
            walk.greedy_cost = greedy_policy_cost(self.agent, world, walk.seen)
            episodes["greedy_cost"][-1] = walk.greedy_cost
            self._checkpoint = next_checkpoint(walk.finished)

    def _carry_regret(self) -> None:
        """Across an edit in mid-episode: each move is judged in the world that it was made in."""
        walk, old, new = self.walk, self._walked_in, self.world
        if walk.steps and old.is_sure:
            to_come = cost_to_go(old.sure_dynamics, walk.state, old.optimum)
            if not same_cost(walk.cost + to_come, walk.least_cost):
                walk.regret += walk.cost + to_come - walk.least_cost
        if walk.steps and new.is_sure:
            to_come = cost_to_go(new.sure_dynamics, walk.state, new.optimum)
            walk.least_cost = walk.cost + to_come if math.isfinite(to_come) else math.nan
        self._walked_in = new

    def _logged(self, batches: Iterable[Episodes]) -> Episodes:
        before = len(self._log)
        self.check()
        for episodes in batches:  # one by one, so that Ctrl-C keeps what was done
            if len(episodes):
                self._log.append(episodes)
        self.check()
        return _joined(self._log[before:])

    def _reset(self) -> None:
        world = self.world
        self.agent = self._first_spec.kind(world, self.seed, self._first_spec.settings)
        self.walk = Walk(world.states, world.actions)
        self.walk.max_steps = self._max_steps
        self._walked_in = world
        self.walk.rng, self._was_always_sure = _NO_CHANCE, True
        self._checkpoint = 1  # the episode after which the greedy policy is next evaluated
        self.last_seen: LastSeen | None = None
        for change in self._instructions:
            self._instruct(change)
        self._take_in_world()
        for change in self._instructions:  # only now is it known which start was drawn
            self._note_move(change)

    def _apply_due(self) -> None:
        edited = False
        try:
            for pending, now in (self._by_episode, self.finished), (self._by_step, self.clock):
                while pending and due_at(pending[-1]) <= now:
                    change = pending.pop()
                    with located(f"the change before {change.moment}"):
                        edited |= self._apply(change)
                    if change.episode is not None:
                        self.met[due_at(change) + 1] = self.clock
        finally:
            if edited:
                self._settle()

    def _apply_now(self, change: Change) -> None:
        if self._apply(change):
            self._settle()

    def _settle(self) -> None:
        """Before its first step an agent has met nothing, so it is told of the edited world."""
        if self.clock == 0:
            self._reset()
        else:
            self._take_in_world()

    def _apply(self, change: Change) -> bool:
        """Make a change, or fail with nothing changed. Return whether `_settle` must follow."""
        change = completed(change, self.world, self._additions)
        old, world = self.world, _edited(self.world, change)
        world.numbers(change.at or ())
        if change.set:
            self.spec = self.spec.updated(change.set, by_state=change.at is not None)
        self.world = world
        self._applied.append(change)
        if self.clock == 0:
            if change.set or change.move is not None:
                self._instructions += (change,)
            return True
        alters_world = change.alters_world
        if alters_world or change.set:
            self.last_seen = self.last_seen or LastSeen(old.states, old.actions)
            was = old.dynamics
            note_experience(self.last_seen, was.outcomes, was.cost, was.ending, self.walk)
        if (world.states, world.actions) != (old.states, old.actions):
            self._grow(old)
        if alters_world:
            self.walk.edits, self._checkpoint = self.walk.edits + 1, self.finished + 1
            self.walk.unchecked.fill(True)
        self._instruct(change)
        self._note_move(change)
        return change.move is None or world is not old

    def _instruct(self, change: Change) -> None:
        states = None if change.at is None else self.world.numbers(change.at)
        for name, value in change.set.items():
            self.agent.tune(name, self.agent.parameters()[name].checked(value), states)

    def _note_move(self, change: Change) -> None:
        if change.move is not None and isinstance(self.agent, Human):
            actions = range(*self.world.first[self.state : self.state + 2])
            named = (a for a in actions if self.world.action_name(a) == change.move)
            self.agent.wish = next(named, NONE)

    def _take_in_world(self) -> None:
        optimum = self.world.optimum
        self.walk.optimum = optimum if math.isfinite(optimum) else math.nan
        if self.spec.auto and not (self.world.is_sure and self.spec is self._first_spec):
            self.spec = self.spec.suited(self.world)
            for name in sorted(self.spec.auto):
                self.agent.tune(name, self.spec.settings[name], None)
        if not (self.world.is_sure and self._was_always_sure):
            self._take_in_rules()
        if self.last_seen:
            self.last_seen.note_mistold(self.agent, self.world)
        if Told.TRUTH in self.agent.told:
            self.agent.reveal(self.world)

    def _take_in_rules(self) -> None:
        walk, world = self.walk, self.world
        if self._was_always_sure:
            walk.rng, self._was_always_sure = Rng(streamed(self.seed, world.stream), "world"), False
            walk.start_draw = walk.rng.uniform()
        walk.is_endless = world.is_endless
        self.agent.restate(world)
        if not world.is_sure:
            walk.regret_of = world.optimal.regret

    def _grow(self, old: World) -> None:
        # A node's new actions come after its old ones.
        was, now = old.dynamics, self.world.dynamics
        shift = now.first[was.origin] - was.first[was.origin]
        renumbered = np.arange(old.actions, dtype=np.int32) + shift
        growth = Growth(self.world.states, self.world.actions, renumbered)
        for memory in self.agent, self.walk, self.last_seen:
            if memory:
                memory.grow(growth)
        self.agent.brief(self.world, renumbered)


def _joined(batches: list[Episodes]) -> Episodes:
    if len(batches) > 1:
        # As bytes, since numpy would copy one field at a time.
        return np.concatenate([batch.view(np.uint8) for batch in batches]).view(EPISODE)
    return batches[0] if batches else np.empty(0, EPISODE)


_EDITED: WeakKeyDictionary[World, WeakValueDictionary[object, World]] = WeakKeyDictionary()


def _edited(world: World, edit: Edit) -> World:
    """Runs that make the same edit of the same world share the result, and its optimum."""
    if not (key := tuple((part, getattr(edit, part)) for part in edit.parts())):
        return world
    made = _EDITED.setdefault(world, WeakValueDictionary())
    if (result := made.get(key)) is None:
        result = made[key] = world.edited(edit)
    return result
