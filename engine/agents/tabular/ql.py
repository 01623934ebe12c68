"""Q-learning, as Li et al. (2019) run it: the defaults are their Table 4."""

from engine.agents.tabular.learner import Learner
from engine.compiled import inline


class QLearning(Learner):
    name = "ql"
    title = "Q-learning"
    summary = "Q-learning with the settings of Li et al. (2019)."
    next_q_symbol = "max Q'"

    @inline
    def learn(self, state: int, action: int, cost: float, next_state: int, outcome: int) -> None:
        alpha = self.next_alpha(action)
        reward, discount = self.reward_and_discount(cost, outcome)
        self.record(reward, discount, self.max_q[next_state])
        td_target = reward + discount * self.max_q[next_state]
        self.set_q(state, action, self.q[action] + alpha * (td_target - self.q[action]))

    q_learning_update = learn  # for subclasses, since compiled code has no super()
