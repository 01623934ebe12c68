"""Prioritized sweeping: planning backwards from wherever a value has changed."""

from typing import ClassVar

import numpy as np

from engine.agents.insight import Arrows, overlay
from engine.agents.parameters import parameter
from engine.agents.tabular.dyna_q import ModelLearner
from engine.compiled import NONE, Growth, Ints, inline, per_action, per_state
from engine.mdp.frontier import Frontier


class Agenda(Frontier):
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
        vars(self).update(vars(Agenda(growth.states, growth.actions)), waiting=0, reached_count=0)
        for action, priority in waiting:
            self.add(growth.renumbered[action], priority)


class PrioritizedSweeping(ModelLearner):
    """The real move is updated at once, so that a long queue cannot keep it bumping a wall."""

    name = "prioritized-sweeping"
    title = "Prioritized sweeping"
    summary = "Replays first the remembered moves whose values are most out of date."
    defaults: ClassVar = {"alpha": 1, "gamma": 1, "reward": "cost", "epsilon": 0.01}

    threshold: float = parameter(1e-6, 0, 1, "The least error worth a replay", logarithmic=True)

    agenda: Agenda
    # For each state, a linked list of the actions that are known to lead there.
    first_way_in: Ints = per_state(NONE, holds_actions=True)
    next_way_in: Ints = per_action(NONE, holds_actions=True)

    @inline
    def learn(self, state: int, action: int, cost: float, next_state: int, outcome: int) -> None:
        if self.leads_to[action] != next_state:
            self._relink(action, next_state)
        self.remember(action, cost, next_state, outcome)
        self._sweep(action)
        self.planned = 0
        while self.planned < self.planning and self.agenda.waiting > 0:
            self._sweep(self.agenda.take())
            self.planned += 1

    def _sweep(self, action: int) -> None:
        state = self.origin[action]
        self.nudge(state, action, self.foreseen(action))
        way_in = self.first_way_in[state]
        while way_in != NONE:
            error = abs(self.foreseen(way_in) - self.q[way_in])
            if error > self.threshold:
                self.agenda.add(way_in, error)
            way_in = self.next_way_in[way_in]

    def _relink(self, action: int, next_state: int) -> None:
        old = self.leads_to[action]
        if old != NONE:
            way_in = self.first_way_in[old]
            if way_in == action:
                self.first_way_in[old] = self.next_way_in[action]
            else:
                while self.next_way_in[way_in] != action:
                    way_in = self.next_way_in[way_in]
                self.next_way_in[way_in] = self.next_way_in[action]
        self.next_way_in[action] = self.first_way_in[next_state]
        self.first_way_in[next_state] = action

    @overlay("Queue")
    def queue(self) -> Arrows:
        priority = np.maximum(-self.agenda.distance, 0.0)
        return Arrows("priority of a replay", priority / (priority.max(initial=0) or 1))
