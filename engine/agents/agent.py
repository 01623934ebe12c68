"""What the step loop asks of an agent, and all that it tells one."""

from collections.abc import Callable, Mapping, Sequence
from enum import Flag, auto
from typing import ClassVar, Self, cast

import numpy as np

from engine.agents.insight import Explanation, Namer, Overlay, Step, overlays_of
from engine.agents.parameters import Parameter, Setting, parameters_of, stored_settings
from engine.compiled import (
    NONE,
    Compiled,
    Flags,
    Floats,
    Ints,
    Memory,
    P,
    R,
    Rng,
    per_action,
    streamed,
)
from engine.mdp.dynamics import ONGOING, frozen
from engine.worlds.world import World

FREE_MOVE = 0.01  # typical costs that a learner charges for a cost of 0, or circling loses nothing
_NO_INTS, _NO_FLOATS = frozen(np.empty(0, np.int32)), frozen(np.empty(0))


class Told(Flag):
    """What an agent knows without finding out, beyond the world's size and its typical cost."""

    NOTHING = 0
    EVENNESS = auto()
    HEADINGS = auto()
    FIRST_COSTS = auto()
    LARGEST_REWARD = auto()
    TRUTH = auto()

    def describe(self) -> str:
        phrases = {
            Told.EVENNESS: "whether all moves cost the same",
            Told.HEADINGS: "where each move points",
            Told.FIRST_COSTS: "the first costs",
            Told.LARGEST_REWARD: "the largest reward",
            Told.TRUTH: "the whole world, and every change",
        }
        return " and ".join(phrases[fact] for fact in self) or "nothing"

    def within(self, world: World) -> "Told":
        """A table's actions point nowhere, and where there are only costs no reward is largest."""
        told = self & ~(Told.HEADINGS | Told.FIRST_COSTS) if world.noun == "table" else self
        return told if world.states_rewards else told & ~Told.LARGEST_REWARD


class Objective(Compiled):
    """What the world says that an agent is to maximise. Every agent is told this much."""

    is_stated: bool = False  # if not, the world is sure: the rest is as it stands here
    states_rewards: bool = False  # there is more to it than arriving at the least cost
    has_chance: bool = False
    has_wind: bool = False
    discount: float = 1.0
    loses_trip: bool = True  # the ending that it has just met is worth what the start is
    worth: float = np.nan  # or else this

    def read(self, world: World) -> None:
        self.is_stated, self.has_chance = not world.is_sure, world.has_chance
        self.states_rewards, self.discount = world.states_rewards, world.rules.discount
        self.loses_trip, self.has_wind = True, bool(world.rules.wind)

    def move_cost(self, cost: float, outcome: int) -> float:
        """The cost that `learn` was just given, without the worth of an ending."""
        return cost if outcome == ONGOING or self.loses_trip else cost + self.discount * self.worth


class Agent(Memory):
    """The loop calls `notice`, `begin`, `think`, `act`, `learn`, `end` and `greedy`, compiled.

    Actions are numbered across the world: state s owns first[s] up to first[s + 1].
    """

    name: ClassVar[str]  # as typed in a SPEC
    title: ClassVar[str]
    summary: ClassVar[str]
    compiled: ClassVar[bool] = True
    told: Told = Told.NOTHING
    fault: str = ""  # why it has stopped acting, for the user

    rng: Rng
    objective: Objective
    first: Ints
    origin: Ints
    offered: Flags = per_action(False)  # as it saw them when it was last in their state
    cost_unit: float
    even_costs: bool = False  # Told.EVENNESS
    heading: Ints = _NO_INTS  # Told.HEADINGS; in a table, each action's own state
    first_cost: Floats = _NO_FLOATS  # Told.FIRST_COSTS: when the agent first heard of the action
    largest_reward: float = 0.0  # Told.LARGEST_REWARD: at birth; 0 if no move pays

    def __init__(self, world: World, seed: int, settings: Mapping[str, Setting]) -> None:
        super().__init__(world.states, world.actions)
        self.rng = Rng(streamed(seed, world.stream))
        self.cost_unit, self.objective = world.cost_unit, Objective()
        if not world.is_sure:
            self.objective.read(world)
        vars(self).update(stored_settings(cast(type, type(self)), *settings.items()))
        self.prepare(world.noun)
        if Told.EVENNESS in self.told:
            self.even_costs = bool(world.even_costs)
        if Told.LARGEST_REWARD in self.told and world.states_rewards:
            moves = world.chance_dynamics.flattened.world  # whose costs hold the endings' worths
            self.largest_reward = 0.0 - float(moves.cost[moves.present].min(initial=0))
        self.brief(world, _NO_INTS)

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        return parameters_of(cast(type, cls))

    @classmethod
    def defaults_in(cls, world: World, given: Mapping[str, Setting]) -> dict[str, Setting]:
        """For the parameters that are declared `adapts`, in a world that is not sure."""
        return {}

    def prepare(self, layout: str) -> None:
        """Set up, once the parameters are known, for a "maze" or a "graph"."""

    def brief(self, world: World, known: Ints) -> None:
        """Take in the actions of a new or grown world. It had heard of `known` before."""
        self.first, self.origin = world.dynamics.first, world.dynamics.origin
        if world.noun == "table":  # whose actions point nowhere, and have no listed cost
            self.heading, self.first_cost = self.origin, frozen(np.zeros(world.actions))
            self.told = self.told.within(world)
        if Told.HEADINGS in self.told:
            self.heading = world.heading
        if Told.FIRST_COSTS in self.told:
            first_cost = world.listed_cost
            first_cost[known] = self.first_cost
            self.first_cost = frozen(first_cost)
        self.briefed()

    def briefed(self) -> None:
        """`first`, `origin` and what it is told are new: at birth, and when a graph has grown."""

    def restate(self, world: World) -> None:
        """Read the objective, at first and after each change, once the world has not been sure."""
        self.objective.read(world)

    def reveal(self, world: World) -> None:
        """With Told.TRUTH: the world, before the first step and after each change of any kind."""

    def hosted(self, function: Callable[P, R]) -> Callable[P, R]:
        """Wrap a stretch of the loop, for an agent that is not compiled."""
        return function

    def tune(self, name: str, setting: Setting, states: Sequence[int] | None) -> None:
        """Change a parameter. Extend it to take `states`, for one that is declared `by_state`."""
        setattr(self, name, self.parameters()[name].stored(setting))

    def notice(self, state: int) -> None:
        """It has arrived where it never was, or where `offered` has just changed."""

    def begin(self, state: int) -> None:
        """An episode begins."""

    def think(self) -> int:
        """Spend a step of the clock on a thought, and return its backups; or 0, to move instead.

        It is asked after each change and each episode, until it returns 0.
        """
        return 0

    def act(self, state: int) -> int:
        """One of the state's offered actions, or NONE to wait for the next timed change."""
        return NONE

    def learn(self, state: int, action: int, cost: float, next_state: int, outcome: int) -> None:
        """Take in a step. The outcome is ONGOING, TARGET or TRAP: a time-out ends nothing here.

        The cost is minus the reward, and holds the discounted worth of an ending that has one.
        """

    def end(self, state: int, outcome: int) -> None:
        """The episode is over, maybe with no move: by TIMEOUT, or by an edit under its feet."""

    def greedy(self, state: int) -> int:
        """The action that it would take without exploring, or NONE. It must draw no rng."""
        return NONE

    def has_turned(self) -> bool:
        """Whether `greedy` may have changed anywhere since this was last asked."""
        return True

    def status(self) -> str:
        """A few words to show over its board."""
        return ""

    def caveat(self) -> str:
        """What it assumes that its `objective` says is untrue of this world, as a sentence."""
        return ""

    def overlays(self) -> list[Overlay]:
        return overlays_of(self)

    def explain(self, before: Self, step: Step, name: Namer) -> Explanation:
        """Account for `step`. `before` is a copy of the agent from just before it chose."""
        return Explanation(False, "This agent gives no reasons.")

    def explain_thought(self, before: Self, name: Namer) -> Explanation:
        """Account for its last thought. `before` is a copy of the agent from just before it."""
        raise NotImplementedError

    def random_action(self, state: int) -> int:
        """One of a state's offered actions, each as likely, or NONE."""
        picked, count = NONE, 0
        for action in range(self.first[state], self.first[state + 1]):
            count += int(self.offered[action])
            if self.offered[action] and self.rng.below(count) == 0:
                picked = action
        return picked

    def actions(self, state: int) -> list[int]:
        """A state's offered actions, for code that is not compiled."""
        return [a for a in range(self.first[state], self.first[state + 1]) if self.offered[a]]
