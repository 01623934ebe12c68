"""statisticalrl's PSRL or UCRL2 on a table that comes as JSON. It prints its seconds a step.

That library pins old packages, so this file runs in an environment of its own, and imports nothing
of ours. The world is stepped by bare Python, which is quicker than the library's own environments.
"""

import importlib
import json
import random
import sys
import time


def main(learner: str, steps: str) -> None:
    table = json.load(sys.stdin)  # by state and action: the chances, next states and rewards
    module = importlib.import_module(f"statisticalrl_learners.MDPs_discrete.{learner}")
    times = []
    for _ in range(3):
        began, state = time.process_time(), 1
        agent = getattr(module, learner)(len(table), len(table[0]), 0.05)
        agent.reset(state)
        for _ in range(int(steps)):
            action = agent.play(state)
            draw = random.random()
            for chance, ahead, reward in table[state][action]:  # noqa: B007
                if (draw := draw - chance) < 0:
                    break
            agent.update(state, action, reward, ahead)
            state = ahead
        times.append(time.process_time() - began)
    print(min(times) / int(steps))


if __name__ == "__main__":
    main(*sys.argv[1:])
