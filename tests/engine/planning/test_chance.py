"""The solver where a world is not sure, against a plain implementation."""

import math
import random

import numpy as np
import pytest
from scipy.optimize import brentq

import engine
from engine import Edit, InputError, Table, evaluate, iterate, load_world, solve
from engine.planning.ad_hoc import compare, epsilon_greedy_policy, softmax_policy


def random_table(seed, scale=1.0):
    """Free loops and both signs; by seed, a state that cannot end, a trap, or several starts."""
    draw = random.Random(seed)
    states, rows = draw.randint(2, 6), []
    for state in range(states):
        for action in range(draw.randint(1, 4)):
            successors = draw.sample(range(states + 2), draw.randint(1, 2))
            weights = [draw.randint(1, 4) for _ in successors]
            is_free = draw.random() < 0.3
            for successor, weight in zip(successors, weights, strict=True):
                reward = 0 if is_free else draw.uniform(-5, 5 if successor >= states else 0.3)
                rows.append((state, action, successor, weight / sum(weights), reward * scale))
    rows += [(0, "out", states, 0.5, -scale), (0, "out", "trap", 0.5, -3 * scale)]
    if seed % 3 == 0:
        rows += [(0, "risk", "pit", 0.1, 0), (0, "risk", 1, 0.9, 0), ("pit", 0, "pit", 1, -scale)]
    table = Table.from_transitions(rows)
    table = table.edited(Edit(targets=[t for t in map(table.place, table.targets) if t != "trap"]))
    if seed % 2:
        table = table.edited(Edit(worth=[("trap", -2 * scale)]))
    return table.edited(Edit(starts=[0, 1], start_weights=[1, 3])) if seed % 5 == 0 else table


def plain_choice(costs, entropy):
    gaps = np.round(costs - costs.min(), 10)

    def chances(log_theta):
        weights = np.exp(-math.exp(log_theta) * gaps)
        return weights / weights.sum()

    def excess(log_theta):
        return -sum(p * math.log(p) for p in chances(log_theta) if p) - entropy

    if excess(40) >= -1e-12:
        return chances(40)
    return chances(-40 if excess(-40) <= 1e-12 else brentq(excess, -40, 40, xtol=1e-13))


def plain_values(table, rate, scale):
    """Dense policy iteration from the blind walk, over the moves after which an ending is sure."""
    discount, size = table.rules.discount, table.states
    starts = np.zeros(size)
    for name, (weight,) in (table.rules.starts or {table.names[table.start]: (1,)}).items():
        starts[table.state(name)] = weight
    moves = {}
    for state, action, successor, chance, reward in table.transitions:
        row = moves.setdefault((table.state(state), action), np.zeros(size + 1))
        (worth,) = table.rules.worth.get(successor, (0,))
        row[-1] -= chance * (reward + discount * worth) / scale
        if successor == "trap" and "trap" not in table.rules.worth:
            row[:-1] += chance * starts / starts.sum()
        else:
            row[table.state(successor)] += chance
    endings = {*range(size)} - {state for state, _ in moves}
    for _ in range(size * (discount == 1)):
        safe = {*endings}
        for _ in range(size):
            safe |= {state for (state, _), row in moves.items() if row[[*safe]].any()}
        moves = {key: row for key, row in moves.items() if {*row[:-1].nonzero()[0]} <= safe}
    own = {s: np.array([row for key, row in moves.items() if key[0] == s]) for s, _ in moves}
    values, chain = np.zeros(size), np.zeros((size, size + 1))
    for rounds in range(60):
        for state, rows in own.items():
            costs = rows[:, -1] + discount * rows[:, :-1] @ values
            entropy = (rate if rounds else 1) * math.log(len(rows))
            chain[state] = plain_choice(costs, entropy) @ rows
        last, values = (
            values,
            np.linalg.solve(np.eye(size) - discount * chain[:, :-1], chain[:, -1]),
        )
        if rounds and np.abs(last - values).max() < 1e-10:
            break
    return {state: values[state] * scale for state in own}


@pytest.mark.parametrize("scale", [1e-8, 1, 1e8])
@pytest.mark.parametrize("discount", [1, 0.9])
def test_random_tables_have_the_values_of_a_plain_implementation(discount, scale):
    compared = 0
    for seed in range(60):
        table, rate = random_table(seed, scale), (0, 0.05, 0.3, 0.6, 0.9, 1, 0.5)[seed % 7]
        if (edited := table.edited(Edit(discount=discount))).flaw:
            continue
        solution, expected = (
            solve(table, rate, discount=discount),
            plain_values(edited, rate, scale),
        )
        assert solution.converged, seed
        near = pytest.approx([*expected.values()], abs=1e-7 * scale)
        assert solution.values[[*expected]].tolist() == near, seed
        assert evaluate(table, solution.policy, discount=discount)[[*expected]].tolist() == near
        for method in "from-zero", "from-policy":
            swept = solve(edited, rate, method=method, sweeps=2000)
            assert swept.failure or swept.values[[*expected]].tolist() == near, (seed, method)
        compared += bool(expected)
    assert compared > 45


@pytest.mark.parametrize("method", ["fastest", "from-zero", "from-policy"])
@pytest.mark.parametrize(("rate", "value"), [(0, 0.70530822), (0.3, 0.67222512), (0.5, 0.62246896)])
def test_russell_and_norvigs_world(rate, value, method):
    solution = solve(load_world("russell-norvig"), rate, method=method)
    assert solution.converged and -solution.expected_cost == pytest.approx(value, abs=1e-8)


@pytest.mark.parametrize("name", ["book-grid", "teleports", "windy", "frozen-lake"])
def test_rate_0_is_the_worlds_optimum_and_rivals_cost_more(name):
    world = load_world(name)
    assert solve(world).expected_cost == world.optimum
    assert solve(world, 1e-9).expected_cost == pytest.approx(world.optimum, abs=1e-6)
    assert [*iterate(world)][-1].expected_cost == pytest.approx(world.optimum, abs=1e-6)
    for rival in epsilon_greedy_policy, softmax_policy:
        ad_hoc, optimal = compare(world, rival(world, 0.5))
        assert world.optimum < optimal <= ad_hoc + 1e-9


def test_on_the_lake_the_value_is_the_chance_of_arriving():
    for rate in 0, 0.01, 0.3, 1:
        solution = solve(load_world("frozen-lake"), rate)
        assert solution.converged and not solution.arrives
        assert solution.arrival == pytest.approx(-solution.expected_cost)


def test_a_lost_trip_is_paid_for_until_one_arrives():
    edit = Edit(trap=[(2, 2)], slip=0.3, starts=[(1, 1), (3, 1)], start_weights=[1, 2])
    solution = solve(engine.Maze.empty(4, 4).edited(edit), 0.4)
    assert 0.5 < solution.arrival < 1
    assert solution.traffic.sum() / solution.arrival == pytest.approx(solution.expected_cost)


def test_a_loop_that_earns_is_refused_unless_the_discount_mends_it():
    world = engine.Maze.empty(4, 1).edited(Edit(rewards=[(2, 1, 2.5)]))
    with pytest.raises(InputError, match="earns for ever"):
        solve(world, 0.3)
    assert solve(world, 0.3, discount=0.9).converged
    with pytest.raises(InputError, match="earns for ever"):
        solve(load_world("teleports"), discount=1)


def test_dials_procedure_says_where_it_does_not_apply():
    with pytest.raises(InputError, match="Dial's procedure needs a world with no chance"):
        solve(load_world("windy"), dial="origin")


def test_a_free_loop_that_nothing_leaves_is_as_good_as_an_ending():
    rows = [("s", "a", "x", 1, -1), ("s", "b", "x", 1, -3), ("x", "on", "y", 1, 0)]
    rows += [("y", "on", "x", 1, 0), ("y", "pay", "x", 1, -1)]
    solution = solve(Table.from_transitions(rows), 1)
    assert solution.converged and solution.expected_cost == 2 and solution.arrival == 0
    assert solution.chances("s") == {"a": 0.5, "b": 0.5} and solution.chances("y") == {"on": 1}


@pytest.mark.parametrize("rate", [0, 0.3])
@pytest.mark.parametrize("step_reward", [-1, 0])
def test_far_from_the_target_a_discount_does_not_hide_the_way(step_reward, rate):
    def chances(length):
        edit = Edit(slip=0.2, discount=0.3, step_reward=step_reward, worth=[(length, 1, 1)])
        solution = solve(engine.Maze.empty(length, 1).edited(edit), rate)
        return solution.converged and solution.chances((5, 1))

    assert chances(200) == pytest.approx(chances(14), abs=1e-4) and chances(200)[6, 1] > 0.85
    assert not chances(700)  # past floating point


def test_sweeps_that_creep_are_not_called_converged():
    rows = [("s", "try", "s", 1 - 1e-13, 0), ("s", "try", "end", 1e-13, 1)]
    assert not solve(Table.from_transitions(rows), method="from-zero").converged
