"""Prioritized sweeping: planning backwards from wherever a value has changed."""

import numpy as np

from engine.agents.insight import Arrows, overlay
from engine.agents.model import Predecessors
from engine.agents.parameters import parameter
from engine.agents.tabular.dyna_q import ModelLearner
from engine.agents.tabular.learner import TUNED
from engine.compiled import NONE, Growth, inline
from engine.mdp.frontier import Frontier


class PriorityQueue(Frontier):
    """Actions, the most urgent first: a frontier whose distances are priorities, negated.

    It is never cleared, which keeps it a heap.
    """

    def __init__(self, states: int, actions: int) -> None:
        super().__init__(actions, 0)

    @inline
    def add(self, action: int, priority: float) -> None:
        """An action that is waiting already keeps the higher of its priorities."""
        self.offer(action, -priority, NONE)

    def take(self) -> int:
        action = self.settle()
        self.distance[action] = 0.0  # so that it can be added again
        return action

    def grow(self, growth: Growth) -> None:
        waiting = [(action, -self.distance[action]) for action in self.heap[: self.waiting]]
        empty = PriorityQueue(growth.states, growth.actions)
        vars(self).update(vars(empty), waiting=0, reached_count=0)
        for action, priority in waiting:
            self.add(growth.renumbered[action], priority)


class PrioritizedSweeping(ModelLearner, **TUNED):
    """The real move is updated at once, so that a long queue cannot keep it bumping a wall."""

    name = "prioritized-sweeping"
    title = "Prioritized sweeping"
    summary = "Replays first the remembered moves whose values are most out of date."

    threshold: float = parameter(1e-6, 0, 1, "The least error worth a replay", logarithmic=True)

    queue: PriorityQueue
    predecessors: Predecessors

    @inline
    def learn(self, state: int, action: int, cost: float, next_state: int, outcome: int) -> None:
        self.q_learning_update(state, action, cost, next_state, outcome)
        if self.model.successor[action] != next_state:
            self.predecessors.move(action, self.model.successor[action], next_state)
        self.remember(action, cost, next_state, outcome)
        if self.objective.is_stated:  # the real update followed one outcome of several
            self._queue(action)
        self._queue_predecessors(state)
        self.planned = 0
        while self.planned < self.planning and self.queue.waiting > 0:
            action = self.queue.take()
            self.td_update(self.origin[action], action, self.td_target(action))
            self._queue_predecessors(self.origin[action])
            self.planned += 1

    @inline
    def _queue_predecessors(self, state: int) -> None:
        if self.objective.is_stated:
            branch = self.counts.first_in[state]
            while branch != NONE:
                self._queue(self.counts.action[branch])
                branch = self.counts.next_in[branch]
        else:
            action = self.predecessors.first[state]
            while action != NONE:
                self._queue(action)
                action = self.predecessors.next[action]

    @inline
    def _queue(self, action: int) -> None:
        priority = abs(self.td_target(action) - self.q[action])
        if priority > self.threshold * self.reward_unit():
            self.queue.add(action, priority)

    def forget_model(self) -> None:
        super().forget_model()
        self.predecessors.first.fill(NONE)
        self.queue = PriorityQueue(len(self.max_q), len(self.q))

    @overlay("Queue")
    def priorities(self) -> Arrows:
        priority = np.maximum(-self.queue.distance, 0.0)
        return Arrows("priority of a replay", priority / (priority.max(initial=0) or 1))
