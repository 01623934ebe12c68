import random

from engine.agents.model import Predecessors
from engine.compiled import NONE


def test_predecessors_are_listed_newest_first():
    predecessors, draw, successors = Predecessors(4, 12), random.Random(0), {}
    for _ in range(300):
        action, new = draw.randrange(12), draw.choice([NONE, 0, 1, 2, 3])
        predecessors.move(action, successors.pop(action, NONE), new)
        successors[action] = new
        for state in range(4):
            listed = [predecessors.first[state]]
            while listed[-1] != NONE:
                listed.append(predecessors.next[listed[-1]])
            assert listed[:-1] == [a for a in reversed(successors) if successors[a] == state]
