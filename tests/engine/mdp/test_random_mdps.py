"""Random MDPs, against a linear program and against simulation."""

import random
import re

import numpy as np
import pytest
from scipy.optimize import linprog

import engine
from engine import Change, Edit, InputError, Outcome, Run, Scenario, Table
from engine.mdp.policies import arrival_chances, policy_costs


def random_rows(seed, scale=1.0, endings=2):
    """With free loops, rewards of both signs, and for some seeds a state that nothing can leave."""
    draw = random.Random(seed)
    states, rows = draw.randint(2, 9), []
    for state in range(states):
        for action in range(draw.randint(1, 3)):
            successors = draw.sample(range(states + endings), draw.randint(1, min(3, states)))
            weights = [draw.randint(1, 4) for _ in successors]
            is_free = draw.random() < 0.3
            for successor, weight in zip(successors, weights, strict=True):
                most = 5 if successor >= states else 0.3
                reward = 0 if is_free else draw.uniform(-5, most) * scale
                rows.append((state, action, successor, weight / sum(weights), reward))
    if seed % 3 == 0:
        rows += [
            (0, "risk", "pit", 0.1, 0),
            (0, "risk", 1, 0.9, scale),
            ("pit", 0, "pit", 1, -scale),
        ]
    return rows


def linear_program(table, scale):
    """The least V with V >= r + discount P V, over the moves after which an ending is sure."""
    discount, moves = table.rules.discount, {}
    for state, action, successor, chance, reward in table.transitions:
        moves.setdefault((state, action), []).append((successor, chance, reward / scale))
    inner = {state for state, _ in moves}
    while discount == 1:
        ending = set(table.names) - inner
        for _ in table.names:
            ending |= {s for (s, _), own in moves.items() if any(t in ending for t, *_ in own)}
        kept = {key: own for key, own in moves.items() if all(t in ending for t, *_ in own)}
        if kept == moves:
            break
        moves = kept
    if not (solved := sorted({state for state, _ in moves})):
        return {}
    matrix, bounds = np.zeros((len(moves), len(solved))), np.zeros(len(moves))
    for row, ((state, _), own) in enumerate(moves.items()):
        matrix[row, solved.index(state)] -= 1
        for successor, chance, reward in own:
            bounds[row] -= chance * reward
            if successor in solved:
                matrix[row, solved.index(successor)] += discount * chance
    result = linprog(np.ones(len(solved)), matrix, bounds, bounds=(None, None))
    return dict(zip(solved, result.x * scale, strict=True)) if result.success else None


@pytest.mark.parametrize("scale", [1e-8, 1, 1e8])
@pytest.mark.parametrize("discount", [1, 0.9])
def test_the_best_values_are_a_linear_programs(discount, scale):
    compared = refused = 0
    for seed in range(150):
        table = Table.from_transitions(random_rows(seed, scale)).edited(Edit(discount=discount))
        if (expected := linear_program(table, scale)) is None:
            assert "earns for ever" in table.flaw, seed
            refused += 1
        elif not table.flaw:
            values = table.optimal.values
            for state, value in expected.items():
                assert values[table.state(state)] == pytest.approx(value, abs=1e-7 * scale), seed
            assert not (table.optimal.regret < 0).any()
            if "pit" in table.names and discount == 1:
                assert values[table.state("pit")] == -np.inf
            compared += bool(expected)
    assert compared > 110 and (refused > 0) == (discount == 1)


def solvable_tables():
    tables = (Table.from_transitions(random_rows(seed)) for seed in range(1, 60) if seed % 3)
    return [t for t in tables if np.isfinite(t.optimal.values).all() and not t.is_endless]


def within_sampling_error(samples, mean):
    return abs(samples.mean() - mean) <= 4.5 * samples.std() / len(samples) ** 0.5 + 1e-9


def test_simulated_returns_are_the_policys_value_and_regret_makes_up_the_rest():
    checked = 0
    for table in solvable_tables():
        table = table.edited(
            Edit(noise=0.5, worth=[(table.names[t], 2) for t in table.targets[:1]])
        )
        uniform = 1 / np.diff(table.first)[table.origin]
        cost = policy_costs(table.dynamics, uniform, table.optimal)[table.start]
        episodes = Run(table, "random", max_steps=2000).play(2000)
        if episodes["completed"].all():
            checked += 1
            assert within_sampling_error(episodes["return"], -cost)
            assert within_sampling_error(episodes["return"] + episodes["regret"], -table.optimum)
            assert (episodes["regret"] >= 0).all()
    assert checked > 20


def test_the_oracle_has_no_regret_and_ends_even_where_a_loop_is_free():
    for table in solvable_tables():
        episodes = Run(table, "oracle").play(1000)
        assert not episodes["regret"].any()
        assert (episodes["greedy_cost"] == table.optimum).all()
        if table.optimum:
            assert episodes["completed"].all()
            assert within_sampling_error(episodes["return"], -table.optimum)


def test_the_chance_of_arriving_is_the_share_that_does():
    lake = engine.load_world("frozen-lake")
    chance = arrival_chances(lake.dynamics, np.full(lake.actions, 0.25))[lake.start]
    arrived = Run(lake, "random").play(100_000)["outcome"] == Outcome.TARGET
    assert within_sampling_error(arrived, chance)


def test_chances_that_do_not_add_up_are_refused_by_place():
    rows = [("a", "go", "b", 0.5, 1), ("a", "go", "a", 0.4, 0)]
    with pytest.raises(InputError, match=re.escape("'a', action 'go': the chances add up to 0.9")):
        Table.from_transitions(rows)


def test_a_loop_that_earns_is_refused_by_place():
    world = engine.Maze.empty(4, 1).edited(Edit(rewards=[(2, 1, 2.5)]))
    with pytest.raises(InputError, match=r"a loop through [13],1 earns for ever"):
        Run(world, "q").play()
    assert not world.edited(Edit(rewards=[(2, 1, 2)])).flaw


@pytest.mark.parametrize("slip", [0, 0.3])
def test_regret_is_the_sum_over_the_moves_through_edits_falls_and_time_outs(slip):
    changes = [
        Change(step=40, wall=[(2, 1), (2, 2)]),
        Change(step=95, targets=[(1, 6)]),
        Change(step=150, slip=0.3 - slip),
        Change(step=260, slip=slip, mud=[(1, 2, 5)]),
    ]
    world = engine.Maze.empty(6, 6).edited(Edit(trap=[(4, 1), (1, 4)], slip=slip))
    run, total, regrets = Run(world, "random", changes=changes, max_steps=25), 0, []
    for _ in range(600):
        optimal = run.world.optimal
        ended, step, _ = run.explained_step()
        total += optimal.values[step.state] - optimal.q[step.action] if step else 0
        if len(ended):
            regrets.append(total)
            total = 0
    episodes = Run(world, "random", changes=changes, max_steps=25).step(600)
    assert {*episodes["outcome"]} == {Outcome.TARGET, Outcome.TRAP, Outcome.TIMEOUT}
    assert episodes["regret"] == pytest.approx(regrets, abs=1e-8)


def test_regret_is_waste_for_an_arrival_in_a_sure_world():
    episodes = Run(engine.paper_maze(4), "ql").play(100)
    arrivals = episodes[episodes["outcome"] == Outcome.TARGET]
    assert len(arrivals) > 50 and (arrivals["regret"] == arrivals["waste"]).all()


def test_a_world_with_no_ending_goes_on_from_where_the_agent_stands():
    ring = Table.from_transitions([(n, "on", (n + 1) % 7, 1, n) for n in range(7)])
    episodes = Run(ring.edited(Edit(discount=0.9)), "random").play(3)
    assert episodes["steps"].tolist() == [100] * 3
    assert episodes["state"].tolist() == [100 % 7, 200 % 7, 300 % 7]


WORLDS = {
    "maze": engine.paper_maze(2, 8, 8).edited(
        Edit(
            slip=0.1,
            ice=[(2, 1, 0.9)],
            wind=[(1, 2, 1, 0)],
            gusts=0.5,
            portals=[(3, 3, 1, 1, -2)],
            rewards=[(1, 3, 0.25)],
            worth=[(5, 5, 3)],
            noise=0.1,
            starts=[(1, 1), (8, 1)],
            start_weights=[1, 3],
            bump_reward=-2,
            trap_worth=-9,
        )
    ),
    "graph": engine.paper_graph().edited(
        Edit(
            slip=0.2, ice=[(3, 1)], uncertain=[(1, 2, 0.5)], trap=[7], starts=[1, 4], discount=0.95
        )
    ),
    "table": Table.from_transitions(random_rows(4), targets=[]).edited(Edit(discount=0.8)),
}


@pytest.mark.parametrize("name", WORLDS)
def test_a_saved_world_with_chance_replays_exactly(name, tmp_path):
    world = WORLDS[name]
    changes = (Change(step=50, noise=2, rewards=[(world.place(1), -1)]),)
    scenario = Scenario(world, ("q",), max_steps=30, changes=changes)
    engine.save(scenario, tmp_path / "saved.toml")
    again = engine.load(tmp_path / "saved.toml")
    assert again.world.rules == world.rules
    assert again.run().play(40).tobytes() == scenario.run().play(40).tobytes()


def test_a_slip_on_a_graph_takes_one_of_the_other_edges():
    edges = [("s", "a", 1), ("s", "b", 2), ("s", "c", 6)]
    graph = engine.Graph.from_edges(edges, start="s", targets=["a", "b", "c"], directed=True)
    assert graph.edited(Edit(slip=0.2)).optimum == pytest.approx(0.8 + 0.1 * 2 + 0.1 * 6)
    assert graph.edited(Edit(slip=0.2, cut=[("s", "b")])).optimum == pytest.approx(0.8 + 0.2 * 6)
