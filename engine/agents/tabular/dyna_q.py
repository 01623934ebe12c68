"""Dyna-Q: Q-learning from each real move, and from remembered ones between moves."""

from typing import Self

from engine.agents.counts import CountModel
from engine.agents.insight import Arrows, Step, overlay
from engine.agents.model import Model
from engine.agents.parameters import parameter
from engine.agents.tabular.learner import TUNED, UNSURE
from engine.agents.tabular.ql import QLearning
from engine.agents.tabular.step_size import CONSTANT
from engine.compiled import NONE, Codes, Flags, Ints, inline, per_action, per_state, rarely, usually
from engine.worlds.world import World


class ModelLearner(QLearning):
    """Q-learning with a model: what each action last did, or if the world is not sure, counts."""

    unsure = UNSURE

    planning: int = parameter(50, 0, 1000, "Planning updates after each move", logarithmic=True)
    memory: int = parameter(
        1000, 1, 1_000_000, "Under chance: how many tries of a move it counts", logarithmic=True
    )

    model: Model
    counts: CountModel
    last_outcome: Codes = per_action()  # a move keeps its own, until it is tried again
    unplanned_q: float = 0.0  # what the real update made of the last move
    planned: int = 0  # updates, after the last move

    def restate(self, world: World) -> None:
        if self.objective.is_stated == world.is_sure:  # neither model can stand in for the other
            self.forget_model()
        super().restate(world)
        if not world.is_sure:
            self.counts.make_room(world)
            self.counts.memory = float(self.memory)

    def forget_model(self) -> None:
        self.model.successor.fill(NONE)
        self.counts = CountModel(len(self.max_q), len(self.q))

    @inline
    def remember(self, action: int, cost: float, next_state: int, outcome: int) -> None:
        self.model.record(action, cost, next_state)
        self.last_outcome[action], self.unplanned_q = outcome, self.q[action]
        if self.objective.is_stated:
            own_cost = self.objective.move_cost(cost, outcome)
            self.counts.record(action, own_cost, next_state, outcome, self.objective.worth)

    @inline
    def td_target(self, action: int) -> float:
        """Q-learning's target, with the model in place of the world."""
        if rarely(self.objective.is_stated):
            return self.expected_target(action)
        cost, next_state = self.model.cost[action], self.model.successor[action]
        reward, discount = self.reward_and_discount(cost, self.last_outcome[action])
        return float(reward + discount * self.max_q[next_state])

    def expected_target(self, action: int) -> float:
        """Σ p (r + γ max Q'), over the ways in which the move has turned out."""
        counts, total = self.counts, 0.0
        branch = counts.first_out[action]
        while branch != NONE:
            ahead = counts.successor[branch]
            outcome, worth = counts.ending[ahead], counts.worth[ahead]
            reward, discount = self.appraise(counts.cost[branch], outcome, worth)
            total += counts.chance(branch) * (reward + discount * self.max_q[ahead])
            branch = counts.next_out[branch]
        return total

    @inline
    def td_update(self, state: int, action: int, td_target: float) -> None:
        """An update in a plan. Its target has no luck in it, so its step need not shrink."""
        alpha = self.alpha if usually(self.step_size == CONSTANT) else 1.0
        self.set_q(state, action, self.q[action] + alpha * (td_target - self.q[action]))

    @overlay("Model")
    def known_moves(self) -> Arrows:
        successor = self.model.successor
        moves = self.usable & (successor != NONE) & (successor != self.origin)
        counts, met = self.counts, slice(self.counts.branches)
        actions = counts.action[met][counts.successor[met] != self.origin[counts.action[met]]]
        moves[actions] = self.usable[actions]
        return Arrows("moves known to lead on", moves.astype(float))

    def describe_update(self, before: Self, step: Step) -> list[str]:
        planning = f"Then planning, ×{self.planned}, left it at {self.q[step.action]:.3g}"
        real = self.describe_td_update(step.action, before.q[step.action], self.unplanned_q)
        return [*real, planning]


class DynaQ(ModelLearner, **TUNED, optimism=1, planning=100):
    name = "dyna-q"
    title = "Dyna-Q"
    summary = "Q-learning that also replays remembered moves, picked at random."

    acted_in: Flags = per_state(False)
    known_states: Ints = per_state()
    known_count: int = 0

    @inline
    def learn(self, state: int, action: int, cost: float, next_state: int, outcome: int) -> None:
        self.q_learning_update(state, action, cost, next_state, outcome)  # direct learning
        self.remember(action, cost, next_state, outcome)  # model learning
        if not self.acted_in[state]:
            self.acted_in[state], self.known_states[self.known_count] = True, state
            self.known_count += 1
        for _ in range(self.planning):  # each from a random state that it has acted in
            self.plan(self.known_states[self.rng.below(self.known_count)])
        self.planned = self.planning

    learn_and_plan = learn  # for Dyna-Q+

    def forget_model(self) -> None:
        super().forget_model()
        self.acted_in.fill(False)
        self.known_count = 0

    @inline
    def plan(self, state: int) -> None:
        """Update a random action of those that it has taken in `state`."""
        action = self.any_action(state)
        while not self.model.knows(action):
            action = self.any_action(state)
        self.td_update(state, action, self.td_target(action))

    @inline
    def any_action(self, state: int) -> int:
        return int(self.first[state] + self.rng.below(self.first[state + 1] - self.first[state]))
