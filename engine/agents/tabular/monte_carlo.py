"""On-policy first-visit Monte Carlo control."""

from typing import Self

from engine.agents.insight import Arrows, Step, overlay
from engine.agents.tabular.learner import UNSURE_ON_POLICY, Learner, term
from engine.compiled import NONE, Counts, Flags, Floats, Growth, Ints, inline, per_action
from engine.mdp.dynamics import TIMEOUT


class MonteCarlo(Learner, alpha=0.1, selection="ucb", epsilon=0.2, decay=0.001):
    """It keeps an episode as stretches from one first visit to the next, so any length fits."""

    name = "monte-carlo"
    title = "Monte Carlo"
    summary = "Waits for the episode to end, then averages the return that followed each move."
    unsure = UNSURE_ON_POLICY

    return_count: Counts = per_action()  # how many it has averaged
    taken: Flags = per_action(False)  # in this episode
    latest: int = NONE  # the move that began the present stretch
    earlier: Ints = per_action(NONE, holds_actions=True)  # the one that began the stretch before
    stretch_reward: Floats = per_action()
    stretch_discount: Floats = per_action()
    last_return: Floats = per_action()
    last_step_size: Floats = per_action()

    @inline
    def learn(self, state: int, action: int, cost: float, next_state: int, outcome: int) -> None:
        if not self.taken[action]:
            self.taken[action], self.earlier[action], self.latest = True, self.latest, action
            self.stretch_reward[action], self.stretch_discount[action] = 0.0, 1.0
        reward, discount = self.reward_and_discount(cost, outcome)
        self.stretch_reward[self.latest] += self.stretch_discount[self.latest] * reward
        self.stretch_discount[self.latest] *= discount
        self.last_reward = reward

    def end(self, state: int, outcome: int) -> None:
        # G is the return. A time-out hides the rest of it, so an estimate stands in.
        g = self.max_q[state] if outcome == TIMEOUT else 0.0
        while self.latest != NONE:  # each first visit, from the last one back
            action, self.latest = self.latest, int(self.earlier[self.latest])
            g = self.stretch_reward[action] + self.stretch_discount[action] * g
            self.return_count[action] += 1
            # A plain average at first. With alpha above 0, old returns then fade.
            step_size = max(self.next_alpha(action), 1 / float(self.return_count[action]))
            q = self.q[action]
            self.set_q(self.origin[action], action, q + step_size * (g - q))
            self.last_return[action], self.last_step_size[action] = g, step_size
            self.taken[action] = False
        self.decay_exploration()

    def grow(self, growth: Growth) -> None:
        super().grow(growth)
        self.latest = growth.action(self.latest)

    @overlay("This episode")
    def awaiting(self) -> Arrows:
        return Arrows("moves that await their return", self.taken.astype(float))

    def describe_update(self, before: Self, step: Step) -> list[str]:
        action, old = step.action, before.q[step.action]
        if self.taken[action]:
            return [f"r = {self.last_reward:.3g}. Q stays {old:.3g} until the episode ends."]
        return [
            "Q ← Q + max(α, 1/n) (G − Q), for each move of the episode",
            f"= {old:.3g} + {self.last_step_size[action]:.3g} × "
            f"({self.last_return[action]:.3g} − {term(old)})",
            f"= {self.q[action]:.3g}",
        ]
