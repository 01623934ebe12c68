"""Expected Sarsa: Sarsa with the next move averaged out."""

from engine.agents.tabular.learner import TUNED, UNSURE_ON_POLICY, Learner
from engine.compiled import inline
from engine.mdp.dynamics import ONGOING


class ExpectedSarsa(Learner, **TUNED):
    name = "expected-sarsa"
    title = "Expected Sarsa"
    summary = "Learns from the average of the moves that it might make next."
    next_q_symbol = "Σ π Q'"
    unsure = UNSURE_ON_POLICY

    @inline
    def learn(self, state: int, action: int, cost: float, next_state: int, outcome: int) -> None:
        reward, discount = self.reward_and_discount(cost, outcome)
        q, next_q = self.q[action], self.expected_q(next_state) if outcome == ONGOING else 0.0
        td_target = reward + discount * next_q
        self.set_q(state, action, q + self.next_alpha(action) * (td_target - q))
        self.record(reward, discount, next_q)

    @inline
    def expected_q(self, state: int) -> float:
        """Σ π(a | state) Q(state, a), where π is how it chooses."""
        total, weights, peak = 0.0, 0.0, self.peak(state)
        for action in range(self.first[state], self.first[state + 1]):
            weight = self.weight(state, action, peak)
            total += weight * self.q[action]
            weights += weight
        return total / weights
