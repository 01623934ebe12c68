"""On-policy first-visit Monte Carlo control."""

from typing import ClassVar, Self

from engine.agents.insight import Arrows, Step, overlay
from engine.agents.tabular.learner import Learner, term
from engine.compiled import NONE, Counts, Flags, Floats, Growth, Ints, inline, per_action
from engine.mdp.dynamics import ONGOING, TIMEOUT


class MonteCarlo(Learner):
    """It keeps an episode as stretches from one first visit to the next, so any length fits."""

    name = "monte-carlo"
    title = "Monte Carlo"
    summary = "Waits for the episode to end, then averages the return that followed each move."
    defaults: ClassVar = {"alpha": 0.1, "selection": "ucb", "epsilon": 0.2, "decay": 0.001}

    returns: Counts = per_action()  # how many it has averaged
    taken: Flags = per_action(False)  # in this episode
    latest: int = NONE  # the move that began the present stretch
    earlier: Ints = per_action(NONE, holds_actions=True)  # the one that began the stretch before
    stretch_reward: Floats = per_action()
    stretch_discount: Floats = per_action()
    last_return: Floats = per_action()

    @inline
    def learn(self, state: int, action: int, cost: float, next_state: int, outcome: int) -> None:
        if not self.taken[action]:
            self.taken[action], self.earlier[action], self.latest = True, self.latest, action
            self.stretch_reward[action], self.stretch_discount[action] = 0.0, 1.0
        stretch = self.latest
        reward = self.reward_for(cost, outcome)
        self.stretch_reward[stretch] += self.stretch_discount[stretch] * reward
        self.stretch_discount[stretch] *= self.discount_for(cost)

    def end(self, state: int, outcome: int) -> None:
        # A time-out hides the rest of the return, so its estimate stands in.
        following = self.top[state] if outcome == TIMEOUT else 0.0
        while self.latest != NONE:
            action, self.latest = self.latest, int(self.earlier[self.latest])
            following = self.stretch_reward[action] + self.stretch_discount[action] * following
            self.taken[action], self.last_return[action] = False, following
            self.returns[action] += 1
            change = self._step_size(action) * (following - self.q[action])
            self.set_q(self.origin[action], action, self.q[action] + change)
        self.cool()

    @inline
    def _step_size(self, action: int) -> float:
        """A plain average at first. With alpha above 0, old returns then fade."""
        return max(self.alpha, 1 / float(self.returns[action]))

    def grow(self, growth: Growth) -> None:
        super().grow(growth)
        self.latest = growth.action(self.latest)

    @overlay("This episode")
    def awaiting(self) -> Arrows:
        return Arrows("moves that await their return", self.taken.astype(float))

    def describe_update(self, before: Self, step: Step) -> list[str]:
        action, old = step.action, before.q[step.action]
        if step.outcome == ONGOING and self.taken[action]:
            reward = self.reward_for(step.cost, ONGOING)
            return [f"r = {reward:.3g}. Q stays {old:.3g} until the episode ends."]
        return [
            "Q ← Q + max(α, 1/n) (G − Q), for each move of the episode",
            f"= {old:.3g} + {self._step_size(action):.3g} × "
            f"({self.last_return[action]:.3g} − {term(old)})",
            f"= {self.q[action]:.3g}",
        ]
