"""SFW in plain Python, from Tables 1 and 2 of Li et al. (2019), for a maze that does not change.

It shares no code with the engine. A maze is a function from a cell and a move to the next cell.
"""

MOVES = (0, -1), (1, 0), (0, 1), (-1, 0)


def play(env, start, target, traps, episodes, rng):
    """Return the steps and the last cell of each episode."""
    edges, explored, fallen, log = {}, set(), set(), []  # GU and SE

    def outside(state):
        """Lines 11 and 16. Bumps stay in SE, and known traps are no way out."""
        return [a for a, to in edges[state].items() if to not in explored and to not in fallen]

    def decide(state):
        known = edges.setdefault(state, {})
        if to_target := [a for a in known if known[a] == target]:  # 01
            return to_target[:1]
        if state not in explored:  # 03
            return [rng.choice([a for a in MOVES if a not in known])]
        chains, queue = {state: []}, [state]
        for near in queue:  # 10 and 14: a breadth-first search stands in for DIST and NEXT
            if exits := outside(near):
                return [*chains[near], rng.choice(exits)]  # 12, or 17 to 19
            for action, to in edges[near].items():
                if to in explored and to not in chains:
                    chains[to] = [*chains[near], action]
                    queue.append(to)
        raise ValueError("no route")

    for _ in range(episodes):
        state, steps = start, 0
        while state != target and state not in traps:
            for action in decide(state):
                edges[state][action] = env(state, action)  # Table 2, 03 to 06
                if len(edges[state]) == len(MOVES):  # 07 to 09
                    explored.add(state)
                state, steps = edges[state][action], steps + 1
        fallen |= {state} & traps
        log.append((steps, state))
    return log
