"""Each update rule, on numbers worked out from its equation. The methods run uncompiled here."""

import math
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from pytest import approx

from engine import Graph, Outcome, Run, paper_graph, paper_maze
from engine.agents.catalog import parse_spec
from engine.agents.insight import Step
from engine.agents.tabular.sarsa_lambda import MOST_TRACES
from engine.formats.mazes.text import read_maze_text

UP, RIGHT, DOWN, LEFT = range(4)
ONGOING, TARGET, TRAP, TIMEOUT = Outcome
CORRIDOR = read_maze_text("S..GH")  # the action of state s and move m is 4 s + m
PLAIN = {
    **{"alpha": 0.5, "gamma": 0.9, "reward": "goal", "optimism": 0},
    **{"selection": "epsilon-greedy", "epsilon": 0, "decay": 0},
}


def born(name, q=None, world=CORRIDOR, **settings):
    """An agent that has seen every state, with some values set: {(state, move): Q}."""
    spec = parse_spec(name).updated(PLAIN | settings)
    agent = spec.kind(world, 0, spec.settings)
    agent.offered[:] = True
    for state in range(world.states):
        agent.notice(state)
    for (state, move), value in (q or {}).items():
        agent.set_q(state, 4 * state + move, value)
    return agent


def learn(agent, state, move, next_state, outcome=ONGOING, cost=1.0):
    agent.learn(state, 4 * state + move, cost, next_state, outcome)


def table(agent):
    return {divmod(int(action), 4): agent.q[action] for action in np.flatnonzero(agent.q)}


def test_the_papers_agents_keep_its_settings():
    for name in "ql", "qlm":
        settings = parse_spec(name).settings
        assert settings.items() >= (PLAIN | {"alpha": 0.01, "epsilon": 0.1}).items()


@pytest.mark.parametrize("name", ["ql", "qlm", "q"])
def test_q_learning(name):
    agent = born(name, {(0, RIGHT): 0.2, (1, RIGHT): 0.6, (1, LEFT): 0.3})
    learn(agent, 0, RIGHT, 1)  # 0.2 + 0.5 (0.9 × 0.6 − 0.2)
    learn(agent, 2, RIGHT, 3, TARGET)  # 0.5 × 1
    learn(agent, 2, DOWN, 4, TRAP)  # 0.5 × −1
    assert agent.q[[1, 9, 10]] == approx([0.37, 0.5, -0.5])


def test_naming_a_parameter_picks_the_selection_that_uses_it():
    for text, selection in [
        ("sarsa:epsilon=0.3", "epsilon-greedy"),
        ("ql:temperature=0.3", "softmax"),
        ("ql:temperature=0.3,selection=epsilon-greedy", "epsilon-greedy"),
        ("sarsa:selection=ucb,epsilon=0.3", "ucb"),
        ("ql:temperature=0.3,confidence=2", "epsilon-greedy"),
    ]:
        spec = parse_spec(text)
        assert spec.settings["selection"] == selection
        assert parse_spec(spec.text()) == spec


def test_a_dear_move_is_discounted_as_that_many_moves():
    agent = born("ql", {(1, RIGHT): 1.0}, alpha=1)
    learn(agent, 0, RIGHT, 1, cost=3)
    learn(agent, 2, RIGHT, 3, TARGET, cost=3)
    assert agent.q[[1, 9]] == approx([0.729, 0.81])


@pytest.mark.parametrize(
    ("gamma", "cost", "outcome", "expected"),
    [
        (1, 3, ONGOING, -3 - 2),
        (1, 3, TARGET, -3),
        (1, 3, TRAP, -3 - 5 * 3),  # five states, at the dearest cost met
        (0.5, 1, ONGOING, -1 - 0.5 * 2),
        (0.5, 2, TARGET, -1 - 0.5),
    ],
)
def test_reward_as_minus_the_cost(gamma, cost, outcome, expected):
    agent = born("q", {(1, move): -2 for move in range(4)}, alpha=1, gamma=gamma, reward="cost")
    learn(agent, 0, RIGHT, 1, outcome, cost)
    assert agent.q[1] == approx(expected)


def test_optimism_is_the_first_value_and_never_returns():
    agent = born("q", optimism=2)
    learn(agent, 0, UP, 0)  # 2 + 0.5 (0.9 × 2 − 2)
    agent.notice(0)
    assert agent.q[:4] == approx([1.9, 2, 2, 2])


def test_qlm_rules_out_bumps_and_falls():
    agent = born("qlm", epsilon=1)
    learn(agent, 1, UP, 1)
    learn(agent, 1, DOWN, 4, TRAP)
    assert {agent.act(1) - 4 for _ in range(100)} == {RIGHT, LEFT}


def test_sarsa_uses_the_move_that_it_makes_next():
    values = {(0, RIGHT): 0.2, (1, UP): 0.1, (1, RIGHT): 0.6, (1, DOWN): -0.2, (1, LEFT): 0.4}
    expected = {UP: 0.145, RIGHT: 0.37, DOWN: 0.01, LEFT: 0.28}  # 0.2 + 0.5 (0.9 Q' − 0.2)
    agent, found = born("sarsa", values, epsilon=1), {}
    for _ in range(40):
        agent.set_q(0, 1, 0.2)
        learn(agent, 0, RIGHT, 1)
        move = agent.act(1) - 4
        found[move] = agent.q[1]
    assert found == approx(expected)


def test_sarsa_finishes_its_update_at_a_time_out_and_carries_nothing_over():
    agent = born("sarsa", {(1, RIGHT): 0.6})
    learn(agent, 0, RIGHT, 1)
    agent.end(1, TIMEOUT)
    agent.act(0)
    assert table(agent) == approx({(0, RIGHT): 0.27, (1, RIGHT): 0.6})


def test_expected_sarsa():
    agent = born("expected-sarsa", {(1, RIGHT): 0.6, (1, LEFT): 0.2}, epsilon=0.2)
    learn(agent, 0, RIGHT, 1)  # 0.5 × 0.9 (0.85 × 0.6 + 0.05 × 0.2)
    assert agent.q[1] == approx(0.234)


def walk(agent, *moves):
    """Sarsa's updates for these (state, move) pairs, of which the last arrives."""
    for (state, move), (after, next_move) in pairwise(moves):
        learn(agent, state, move, after)
        agent.update(ONGOING, agent.q[4 * after + next_move])
    learn(agent, *moves[-1], 3, TARGET)
    agent.end(3, TARGET)


def test_traces_fade_by_gamma_lambda_and_replace_a_states_other_moves():
    agent = born("sarsa-lambda", trace=0.8)
    walk(agent, (0, RIGHT), (1, UP), (1, RIGHT), (2, RIGHT))
    traced = {(2, RIGHT): 0.5, (1, RIGHT): 0.5 * 0.72, (0, RIGHT): 0.5 * 0.72**3}
    assert table(agent) == approx(traced)
    walk(agent, (2, DOWN))  # a new episode has no old traces
    assert table(agent) == approx(traced | {(2, DOWN): 0.5})


def test_traces_are_bounded():
    states = MOST_TRACES + 50
    agent = born("sarsa-lambda", world=read_maze_text("S" + "." * states), trace=1, gamma=1)
    walk(agent, *((state, RIGHT) for state in range(states)))
    assert table(agent) == {(state, RIGHT): 0.5 for state in range(50, states)}


def test_sarsa_lambda_without_traces_is_sarsa():
    settings = ",".join(f"{key}={value}" for key, value in (PLAIN | {"epsilon": 0.1}).items())
    plain = Run(paper_maze(), f"sarsa:{settings}").play(50)
    traced = Run(paper_maze(), f"sarsa-lambda:{settings},trace=0").play(50)
    assert plain.tobytes() == traced.tobytes()


def test_monte_carlo_averages_the_returns_of_first_visits():
    agent = born("monte-carlo", alpha=0, reward="cost", gamma=1)
    for step in (0, RIGHT, 1), (1, LEFT, 0), (0, RIGHT, 1), (1, RIGHT, 2), (2, RIGHT, 3, TARGET):
        learn(agent, *step)
        assert not table(agent)
    agent.end(3, TARGET)
    assert table(agent) == {(0, RIGHT): -5, (1, LEFT): -4, (1, RIGHT): -2, (2, RIGHT): -1}
    learn(agent, 0, RIGHT, 3, TARGET, cost=2)
    agent.end(3, TARGET)
    assert agent.q[1] == -3.5


def test_monte_carlo_discounts_and_forgets_at_the_rate_alpha():
    agent = born("monte-carlo", alpha=0.75)
    for bumps in 2, 0:
        for step in (0, RIGHT, 1), *[(1, UP, 1)] * bumps, (1, RIGHT, 3, TARGET):
            learn(agent, *step)
        agent.end(3, TARGET)
    assert agent.q[[1, 4]] == approx([0.729 + 0.75 * (0.9 - 0.729), 0.81])


def test_dyna_q_plans_with_the_moves_that_it_has_made():
    agent = born("dyna-q", planning=1000)
    for step in (0, RIGHT, 1), (1, UP, 1), (1, RIGHT, 2), (2, RIGHT, 3, TARGET):
        learn(agent, *step)
    assert table(agent) == approx({(0, RIGHT): 0.81, (1, UP): 0.81, (1, RIGHT): 0.9, (2, RIGHT): 1})


def test_dyna_q_makes_as_many_updates_as_it_is_told():
    agent = born("dyna-q", planning=2)
    learn(agent, 2, RIGHT, 3, TARGET)
    assert agent.q[9] == 1 - 0.5**3


def test_dyna_q_plus_adds_a_bonus_in_plans_and_imagines_untried_moves():
    agent = born("dyna-q+", planning=0, kappa=0.01, alpha=1)
    for _ in range(5):
        learn(agent, 2, RIGHT, 3, TARGET)
    assert table(agent) == {(2, RIGHT): 1}
    for _ in range(4):
        learn(agent, 0, UP, 0)
    for _ in range(100):
        agent.plan(2)
    untried = 0.9 * 1.02 + 0.01 * math.sqrt(9)
    assert agent.q[8:12] == approx([untried, 1 + 0.01 * math.sqrt(4), untried, untried])


def test_prioritized_sweeping_replays_the_largest_error_first():
    agent = born("prioritized-sweeping", planning=1, alpha=1, threshold=0.5)
    learn(agent, 0, DOWN, 2, cost=2)  # these will be off by 0.81, 0.9 and 0.43
    learn(agent, 1, RIGHT, 2)
    learn(agent, 4, LEFT, 2, cost=8)
    learn(agent, 2, RIGHT, 3, TARGET)
    assert table(agent) == approx({(2, RIGHT): 1, (1, RIGHT): 0.9})
    learn(agent, 3, UP, 3)
    learn(agent, 3, UP, 3)
    assert table(agent) == approx({(2, RIGHT): 1, (1, RIGHT): 0.9, (0, DOWN): 0.81})


def test_prioritized_sweeping_follows_a_move_that_now_leads_elsewhere():
    agent = born("prioritized-sweeping", alpha=1)
    for step in (0, UP, 1), (0, RIGHT, 1), (0, DOWN, 1), (0, RIGHT, 2), (1, RIGHT, 3, TARGET):
        learn(agent, *step)
    learn(agent, 2, RIGHT, 3, TARGET, cost=2)
    assert agent.q[:4] == approx([0.9, 0.81, 0.9, 0])


@pytest.mark.parametrize(
    ("settings", "chances"),
    [
        ({"epsilon": 0.2}, [0.45, 0.45, 0.05, 0.05]),
        ({"selection": "softmax", "temperature": 1 / math.log(3)}, [3 / 8, 3 / 8, 1 / 8, 1 / 8]),
        ({"selection": "softmax", "temperature": 1e-9}, [0.5, 0.5, 0, 0]),
    ],
)
def test_it_draws_moves_with_the_chances_that_it_shows(settings, chances):
    agent = born("q", {(0, UP): 1, (0, RIGHT): 1}, **settings)
    assert list(agent.chances(0).values()) == approx(chances)
    drawn = Counter(agent.act(0) for _ in range(4000))
    assert [drawn[move] / 4000 for move in range(4)] == approx(chances, abs=0.025)


def test_ucb_tries_each_move_and_then_takes_the_highest_bound():
    agent = born("q", {(0, UP): 0.5, (0, LEFT): 0.1}, selection="ucb", confidence=1)
    assert sorted(agent.act(0) for _ in range(4)) == [UP, RIGHT, DOWN, LEFT]
    # 0.5 + √(ln 4) = 1.68; 0.5 + √(ln 5 / 2) = 1.40 > 1.37; 0.5 + √(ln 6 / 3) = 1.27 < 1.44
    assert [agent.act(0) for _ in range(3)] == [UP, UP, LEFT]


def test_decay_shrinks_epsilon_each_episode():
    agent = born("q", {(0, UP): 1}, epsilon=0.8, decay=0.5)
    agent.end(3, TARGET)
    agent.end(4, TRAP)
    assert agent.chances(0)[DOWN] == approx(0.2 / 4)


def test_an_update_is_explained_in_its_own_numbers():
    agent = born("ql", {(0, RIGHT): 0.2, (1, RIGHT): 0.6})
    before = agent.copy()
    learn(agent, 0, RIGHT, 1)
    assert agent.explain(before, Step(0, 1, 1.0, 1, ONGOING), str).update == [
        "Q ← Q + α (r + γ max Q' − Q)",
        "= 0.2 + 0.5 × (0 + 0.9 × 0.6 − 0.2)",
        "= 0.37",
    ]


@pytest.mark.parametrize("name", ["q", "expected-sarsa", "sarsa"])
def test_the_number_shown_is_the_number_stored(name):
    run = Run(paper_graph(), f"{name}:optimism=3,alpha=0.5,epsilon=0.3")
    for _ in range(60):
        waiting = getattr(run.agent, "pending", None)
        _, step, explanation = run.explained_step()
        action = step.action if waiting is None or step.outcome != ONGOING else waiting
        if action >= 0:
            assert explanation.update[-1] == f"= {run.agent.q[action]:.3g}"


@pytest.mark.parametrize("name", ["sarsa", "sarsa-lambda"])
def test_at_a_time_out_sarsa_explains_the_update_that_it_made_last(name):
    run = Run(CORRIDOR, f"{name}:alpha=0.5", max_steps=1)
    for _ in range(20):
        _, step, explanation = run.explained_step()
        assert explanation.update[0].startswith("Time ran out")
        assert explanation.update[3] == f"= {run.agent.q[step.action]:.3g}"


@pytest.mark.parametrize("name", ["dyna-q", "prioritized-sweeping"])
def test_planning_does_not_hide_the_numbers_of_the_real_update(name):
    agent = born(name, planning=1000)
    learn(agent, 2, RIGHT, 3, TARGET)
    before = agent.copy()
    old, ahead = agent.q[8], agent.max_q[2]
    learn(agent, 2, UP, 2)
    lines = agent.explain(before, Step(2, 8, 1.0, 2, ONGOING), str).update
    assert lines[2] == f"= {old + 0.5 * (0.9 * ahead - old):.3g}"
    assert lines[3].endswith(f"left it at {0.9 * ahead:.3g}")


def test_a_random_walk_costs_what_the_chain_says():
    # From one end of a path of n edges, a walk needs n² steps on average to reach the other.
    path = Graph.from_edges([(n, n + 1, 1) for n in range(5)], start=0, targets=[5])
    assert Run(path, "random").play(20_000)["steps"].mean() == approx(25, rel=0.02)


def test_the_oracle_wastes_nothing_and_turns_when_the_world_changes():
    assert not any(Run(paper_maze(n), "oracle").play(1)["waste"] for n in range(1, 30))
    run = Run(read_maze_text("S...G\n....."), "oracle")
    run.step(2)
    run.edit(wall=[[4, 1]])
    assert run.play(1)["steps"] == 6
