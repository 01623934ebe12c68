"""The learners where the world is not sure, against its exact values and against Gymnasium."""

import math
from dataclasses import replace

import gymnasium
import numpy as np
import pytest
from pytest import approx

from engine import AGENTS, Change, Graph, Outcome, Run, Scenario, load, load_world, save
from engine.agents.catalog import parse_spec
from engine.agents.tabular.learner import Learner
from engine.formats.mazes.text import read_maze_text

pytestmark = pytest.mark.long

TUNED = [name for name in AGENTS if issubclass(AGENTS[name], Learner) and name not in ("ql", "qlm")]
LAKE = read_maze_text("S...\n.H.H\n...H\nH..G")
SLIPPERY = LAKE.edited(Change(slip=0.2))


def start_value(run):
    return run.agent.max_q[run.world.start]


@pytest.mark.parametrize("agent", TUNED)
def test_its_defaults_find_a_nearly_optimal_policy(agent):
    for name in "russell-norvig", "book-grid":
        world = load_world(name)
        values = [-Run(world, agent, seed=s).play(2000)["greedy_cost"][-1] for s in range(11)]
        assert np.median(values) == approx(-world.optimum, rel=0.03), name


@pytest.mark.parametrize("agent", ["q", "dyna-q:planning=5", "prioritized-sweeping:planning=5"])
@pytest.mark.parametrize("name", ["russell-norvig", "discount-grid", "teleports", "lost trips"])
def test_q_comes_to_q_star_in_the_worlds_own_units(agent, name):
    lost_trips = SLIPPERY.edited(Change(step_reward=-50, starts=[(1, 1), (3, 1)]))
    run = Run(lost_trips if name == "lost trips" else load_world(name), agent)
    run.tune(epsilon=0.5)
    run.step(200_000)
    assert start_value(run) == approx(-run.world.optimal.to_go[run.world.start], rel=0.05)


@pytest.mark.parametrize("agent", ["q", "dyna-q:planning=5"])
def test_a_free_loop_does_not_hold_it(agent):
    values = [
        -Run(load_world("frozen-lake"), agent, seed=s).play(5000)["greedy_cost"][-1]
        for s in range(3)
    ]
    assert np.median(values) == approx(14 / 17, abs=0.05)
    edges = [("s", "a", 0), ("a", "s", 0), ("a", "g", 1)]
    ring = Graph.from_edges(edges, start="s", targets=["g"], directed=True)
    run = Run(ring.edited(Change(trap_worth=-5)), agent)
    assert run.play(300)["greedy_cost"][-1] == 1


@pytest.mark.parametrize(("steps", "weights"), [("1/n", [1, 1, 1]), ("h/n,horizon=2", [1, 2, 3])])
def test_a_shrinking_step_averages_the_targets(steps, weights):
    coin = Graph.from_edges([("s", "g", 5)], start="s", targets=["g"]).edited(Change(noise=1))
    run = Run(coin, f"q:step_size={steps}")
    returns = run.play(3)["return"]
    assert start_value(run) == approx(np.average(returns, weights=weights))


def test_a_given_gamma_discounts_the_worth_of_an_ending_too():
    corridor = read_maze_text("S.G").edited(Change(step_reward=-2, worth=[(3, 1, 100)]))
    for agent in "q:alpha=1,gamma=0.5", "prioritized-sweeping:gamma=0.5":
        run = Run(corridor, agent)
        run.play(50)
        assert start_value(run) == approx(-2 + 0.5 * (-2 + 0.5 * 100))


def test_defaults_follow_the_world_and_what_is_given_stays():
    left, given, paper = (Run(LAKE, spec) for spec in ("q", "q:alpha=1,gamma=1", "ql"))
    for run in left, given, paper:
        run.step(50)
        run.edit(slip=0.2)
    assert left.spec.settings["step_size"] == "h/n" and given.agent.alpha_of(0) == 1
    assert paper.spec == parse_spec("ql")
    for run in left, given, paper:
        run.edit(discount=0.7)
    assert [run.agent.gamma for run in (left, given, paper)] == [0.7, 1, 0.7]
    assert paper.spec.settings["reward"] == "cost"
    left.edit(slip=0, discount=1)
    assert left.spec == parse_spec("q") and left.agent.epsilon == 0.01
    left.edit(slip=0.2)
    left.tune(alpha=0.5)
    assert left.agent.next_alpha(0) == 0.5


@pytest.mark.parametrize(
    "agent",
    ["q", "q:alpha=1", "sarsa:epsilon=0.01", "sarsa:selection=auto,epsilon=0.2", "ql:gamma=0.9"],
)
def test_a_saved_agent_replays_as_chance_comes_and_goes(agent, tmp_path):
    changes = Change(step=200, slip=0.2), Change(step=400, discount=0.8)
    changes += (Change(step=600, slip=0, discount=1),)
    scenario = Scenario(LAKE, (agent,), changes=changes)
    save(scenario, tmp_path / "saved.toml")
    runs = [each.run() for each in (scenario, load(tmp_path / "saved.toml"))]
    runs.append(replace(scenario, agents=(parse_spec(agent).text(),)).run())
    assert len({run.step(900).tobytes() for run in runs}) == 1


@pytest.mark.parametrize("agent", ["q", "dyna-q+:planning=5", "prioritized-sweeping:planning=5"])
def test_it_goes_on_through_chance_and_growth(agent):
    edges = [("s", "a", 100), ("a", "g", 100), ("s", "g", 900)]
    run = Run(Graph.from_edges(edges, start="s", targets=["g"]), agent)
    run.play(20)
    run.edit(noise=10)
    assert start_value(run) == approx(-200, rel=0.05)
    run.play(20)
    run.edit(slip=0.1, nodes=[("b", 0, 0)], connect=[("s", "b", 10), ("b", "g", 10)])
    twin = run.copy()
    assert run.play(500).tobytes() == twin.play(500).tobytes()
    assert run.episodes["greedy_cost"][-1] == run.world.optimum
    run.edit(slip=0, noise=0)
    assert run.play(200)["greedy_cost"][-1] == 20


def test_the_counts_are_the_chances_and_old_tries_fade():
    run = Run(
        read_maze_text("...\n.S.\n..G").edited(Change(slip=0.4)), "dyna-q:planning=0,epsilon=1"
    )

    def chances(action):
        counts = run.agent.counts
        own = np.flatnonzero(counts.action[: counts.branches] == action)
        return {int(counts.successor[branch]): counts.chance(branch) for branch in own}

    up = run.world.first[run.world.start]
    run.step(200_000)
    assert chances(up) == approx({1: 0.6, 3: 0.2, 5: 0.2}, abs=0.04)
    run.edit(slip=0.1)
    run.step(200_000)
    assert chances(up) == approx({1: 0.9, 3: 0.05, 5: 0.05}, abs=0.04)


def test_those_that_assume_what_is_untrue_say_so():
    assert "sure moves" in Run(SLIPPERY, "qlm").agent.caveat()
    assert "ignores" in Run(load_world("book-grid"), "q:reward=goal").agent.caveat()
    assert not Run(LAKE, "qlm").agent.caveat() and not Run(SLIPPERY, "ql").agent.caveat()
    assert (Run(SLIPPERY, "qlm").play(200)["outcome"] != Outcome.TIMEOUT).any()


def plain_q_learning(env, seed, episodes, alpha, gamma, epsilon):
    """The return of each episode, with nothing of the lab's."""
    rng, returns = np.random.default_rng(seed), []
    q = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]
    env.reset(seed=seed)
    for _ in range(episodes):
        (state, _), total, is_over = env.reset(), 0, False
        while not is_over:
            least = -math.inf if rng.random() < epsilon else max(q[state])
            options = [action for action, value in enumerate(q[state]) if value >= least]
            action = options[int(rng.random() * len(options))]
            ahead, reward, has_ended, is_late, _ = env.step(action)
            target = reward + (0 if has_ended else gamma * max(q[ahead]))
            q[state][action] += alpha * (target - q[state][action])
            state, total, is_over = ahead, total + reward, has_ended or is_late
        returns.append(total)
    return returns


@pytest.mark.parametrize(
    ("name", "episodes", "seeds"), [("FrozenLake-v1", 1000, 12), ("Taxi-v4", 400, 6)]
)
def test_it_earns_what_a_plain_q_learner_earns_in_gymnasium(name, episodes, seeds):
    env, world = gymnasium.make(name, disable_env_checker=True), load_world(f"gym:{name}")
    spec, limit = "q:alpha=0.5,gamma=0.95,epsilon=0.1", env.spec.max_episode_steps
    theirs = [plain_q_learning(env, seed, episodes, 0.5, 0.95, 0.1) for seed in range(seeds)]
    ours = [Run(world, spec, seed=s, max_steps=limit).play(episodes)["return"] for s in range(100)]
    # Early and late, with the spread of the hundred runs for both.
    theirs, ours = (np.reshape(each, (len(each), 2, -1)).mean(axis=2) for each in (theirs, ours))
    error = ours.std(axis=0, ddof=1) * math.sqrt(1 / seeds + 1 / 100)
    assert (abs(ours.mean(axis=0) - theirs.mean(axis=0)) < 3 * error).all()
    assert (ours[:, 1].mean() - ours[:, 0].mean()) > 3 * error[1]
